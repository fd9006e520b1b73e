"""A program written against a release keeps working. Never regenerate `samples/release-*.json`."""

import ast
import json
import re
from pathlib import Path
from pkgutil import resolve_name

import pytest

from multimind.paths import HOME

released = {"__name__": "released"}
exec((Path(__file__).parent / "released.py").read_text("utf-8"), released)
RELEASES = sorted(Path(__file__).parent.glob("samples/release-*.json"))


@pytest.fixture(params=RELEASES, ids=lambda path: path.stem)
def then(request):
    return json.loads(request.param.read_text("utf-8"))


def breaks_in_call(old, new):
    """The old arguments keep their names, places and defaults, and no new one is required."""
    now = {name: (place, kind, default) for place, (name, kind, default) in enumerate(new)}
    for place, (name, kind, default) in enumerate(old):
        if name not in now:
            yield f"has lost {name}"
        elif kind not in ("KEYWORD_ONLY", "VAR_KEYWORD") and now[name][:2] != (place, kind):
            yield f"has moved {name}"
        elif default not in ("required", now[name][2]):
            yield f"has another default for {name}"
    for name, kind, default in new:
        if default == "required" and "VAR" not in kind and name not in [each[0] for each in old]:
            yield f"now needs {name}"


def breaks(name, old, new):
    yield from (
        f"{name} {b}"
        for b in breaks_in_call(old.get("call", []), new.get("call", []))
        if "call" in old
    )
    for member, outline in old.get("members", {}).items():
        if member in new.get("members", {}):
            yield from breaks(f"{name}.{member}", outline, new["members"][member])
        else:
            yield f"{name} has lost {member}"


def test_the_check_can_fail():
    def old(a, b=1, *, c=2): ...
    def new(b, a, d, *, c=3): ...

    assert len(list(breaks("f", *map(released["outline"], (old, new))))) == 4


def test_names_and_arguments_stay(then):
    now = released["snapshot"](then["names"])
    found = [
        b for name, old in then["names"].items() for b in breaks(name, old, now["names"][name])
    ]
    found += [b for k, old in then["kinds"].items() for b in breaks_in_call(old, now["kinds"][k])]
    assert found == []
    for name, home in then["homes"].items():
        assert resolve_name(home) is resolve_name(name), name
    assert set(then["names"]) <= set(released["public_names"]())


def test_flags_and_chapter_parameters_stay(then):
    now = json.loads(json.dumps(released["snapshot"]([])))
    for flag, (default, nargs, required, choices) in then["flags"].items():
        assert now["flags"][flag][:2] == [default, nargs] and now["flags"][flag][2] <= required, (
            flag
        )
        assert set(choices) <= set(now["flags"][flag][3]), flag
    for chapter, parameters in then["chapters"].items():
        kinds = {name: type(value) for name, value in now["chapters"][chapter].items()}
        assert {name: type(value) for name, value in parameters.items()}.items() <= kinds.items()


def test_chapters_and_examples_import_only_supported_names():
    page, public = (HOME / "notebooks/api.md").read_text("utf-8"), released["public_names"]()
    files = [
        f for part in ("notebooks", "assignments", "examples") for f in (HOME / part).rglob("*.py")
    ]
    imported = {
        f"{node.module}:{each.name}"
        for file in files
        for node in ast.walk(ast.parse(file.read_text("utf-8")))
        if isinstance(node, ast.ImportFrom) and node.module.startswith("multimind")
        for each in node.names
    }
    assert imported - set(public) == set()
    assert {name.split(":")[1] for name in public} <= set(re.findall(r"\w+", page))
