import os
import re
import tomllib
from importlib.metadata import distributions

import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name
from packaging.version import Version

from multimind import needs
from multimind.book import runtime
from multimind.formats import read_arrays, replacing, write_arrays
from multimind.game import InputError
from multimind.paths import HOME, MODELS, digest


def test_a_python_or_a_system_that_the_pins_do_not_serve_is_told_what_to_do():
    assert [bool(needs.python_fault((3, minor))) for minor in (10, 11, 14, 15)] == [1, 0, 0, 1]
    assert needs.system_fault("Darwin", "arm64", (14, 2)) is None
    for system in [
        ("Darwin", "x86_64", (15,)),
        ("Darwin", "arm64", (13,)),
        ("Linux", "x86_64", ()),
    ]:
        assert "conda env create" in needs.system_fault(*system)


@pytest.mark.parametrize(
    "node, npm, fault",
    [
        ((20, 1), (10,), None),
        ((21,), (10,), "Node.js 21"),
        ((20,), None, "npm"),
        ((22,), (8, 5), "npm"),
    ],
)
def test_node_and_npm(monkeypatch, node, npm, fault):
    monkeypatch.setattr(needs, "_version_of", {"node": node, "npm": npm}.get)
    assert fault in needs.node_fault() if fault else needs.node_fault() is None


def test_the_workflow_tries_the_pythons_that_we_claim():
    oldest, newest = (".".join(map(str, version)) for version in needs.PYTHONS)
    assert f'["{oldest}", "{newest}"]' in (HOME / ".github/workflows/tests.yml").read_text("utf-8")


def test_the_site_is_not_published_without_its_game(tmp_path, monkeypatch):
    workflow = (HOME / ".github/workflows/pages.yml").read_text("utf-8")
    (needed,) = re.findall(r"test -f _build/html/(\S+)", workflow.split("upload-pages")[0])
    monkeypatch.setenv("MULTIMIND_RUNTIME", str(tmp_path / "nothing"))
    assert not runtime.write_runtime(tmp_path) and not (tmp_path / needed).exists()
    assert not Version(runtime.NUMPY.version).is_prerelease  # which may be withdrawn


def pins():
    lines = (HOME / "constraints.txt").read_text("utf-8").splitlines()
    pairs = (line.split("==") for line in lines if not line.startswith("#"))
    return {canonicalize_name(name): version for name, version in pairs}


def test_every_dependency_is_pinned_within_its_range():
    project = tomllib.loads((HOME / "pyproject.toml").read_text("utf-8"))["project"]
    for group in [project["dependencies"], *project["optional-dependencies"].values()]:
        for wanted in map(Requirement, group):
            assert pins()[canonicalize_name(wanted.name)] in wanted.specifier


@pytest.mark.parametrize("stage", ["quick", pytest.param("extras", marks=pytest.mark.slow)])
def test_the_pins_allow_every_python_that_the_readme_names(stage):
    """It reads the installed packages, so it runs again with the slow tests, which have all."""
    named = re.search(r"Python 3\.(\d+) to 3\.(\d+)", (HOME / "README.md").read_text("utf-8"))
    oldest, newest = map(int, named.groups())
    assert ((3, oldest), (3, newest)) == needs.PYTHONS
    pythons = [f"3.{minor}.{patch}" for minor in range(oldest, newest + 1) for patch in range(30)]
    pinned = pins()
    allowed = {
        each.name: SpecifierSet(each.metadata.get("Requires-Python", ""))
        for each in distributions()
        if pinned.get(canonicalize_name(each.name)) == each.version.split("+")[0]
    }
    assert allowed
    assert not [(name, v) for name in allowed for v in pythons if v not in allowed[name]]


def test_windows_line_endings_do_not_change_a_model_s_hash(tmp_path):
    ours = (MODELS / "cloned.json").read_bytes()
    (theirs := tmp_path / "cloned.json").write_bytes(ours.replace(b"\n", b"\r\n"))
    assert theirs.read_bytes() != ours and digest(theirs) == digest(MODELS / "cloned.json")


def test_a_checkpoint_of_nans_is_refused(tmp_path, run, transcript):
    arrays, header = read_arrays(MODELS / "people.safetensors")
    write_arrays(path := tmp_path / "a", {k: v * float("nan") for k, v in arrays.items()}, header)
    with pytest.raises(InputError, match="NaN"):
        read_arrays(path)
    assert run("predict", transcript, "--checkpoint", path)[0] == 1


def test_a_failed_write_names_its_file_and_keeps_the_old_one(tmp_path):
    (path := tmp_path / "page.html").write_text("old")
    with pytest.raises(OSError) as raised, replacing(path) as partial:
        partial.write_text("ne")
        raise OSError(28, os.strerror(28))
    assert raised.value.filename == str(path) and path.read_text() == "old"
