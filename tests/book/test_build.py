"""The builder, on a little book of its own."""

import json
import re
import socket

import pytest

from multimind.book import build
from multimind.book.build import dry_run
from multimind.book.execute import Client
from multimind.game import InputError
from multimind.paths import COPY_MARK

pytestmark = pytest.mark.slow
START = '# %% [markdown]\n# # {0}\n\n# %% tags=["parameters"]\nseed = 0\nword = "plain"\n\n'


@pytest.fixture
def little(tmp_path):
    home = tmp_path / "my book"
    (home / "notebooks").mkdir(parents=True)
    toc = [{"file": f"notebooks/{name}.ipynb"} for name in ("00_first", "01_second")]
    (home / "myst.yml").write_text(
        json.dumps({"version": 1, "project": {"title": "T", "toc": toc}})
    )
    (home / "notebooks/00_first.py").write_text(START.format("First"))

    def make(cells, names=("second",), **parameters):
        (home / "notebooks/01_second.py").write_text(START.format("Second") + cells)
        page = build(names, parameters, out=tmp_path / "out put", home=home)
        return page.with_name("second.html").read_text("utf-8")

    return make


def test_a_kernel_whose_port_was_taken_is_started_again(little, monkeypatch):
    create, managers = Client.create_kernel_manager, []

    def unlucky(client):
        managers.append(manager := create(client))
        if len(managers) == 1:
            manager.cache_ports, manager.shell_port = False, taken.getsockname()[1]
        return manager

    monkeypatch.setattr(Client, "create_kernel_manager", unlucky)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "15241383936" in little("# %%\nprint(123456**2)\n")
    assert len(managers) == 2


def test_values_reach_the_prose_as_text_and_other_pages_are_kept(little, tmp_path):
    cells = "# %% [markdown]\n# It is {eval}`word`. See [](./00_first.ipynb).\n"
    page = little(cells, word="<b>'hi'</b>")
    assert "It is &lt;b&gt;'hi'&lt;/b&gt;." in page and '<a href="index.html">First</a>' in page
    assert "plain" not in page and str(tmp_path) not in page
    assert "was not run" in (tmp_path / "out put/html/index.html").read_text("utf-8")
    assert "It is &lt;b&gt;" in little(cells, ["first"])


@pytest.mark.parametrize(
    "cells, message",
    [
        ("# %%\n1 / 0\n", r"01_second.py, line 9: .*ZeroDivisionError"),
        ("# %%\nimport sys; sys.exit()\n", r"01_second.py, line 9: .*by exiting"),
        ('# %% tags=["parameters"]\nseed = 1\n', r"01_second.py has two cells tagged"),
        ("# %% [markdown]\n# {eval}`nope`\n", r"01_second.py, line 9: .*NameError"),
        ("# %% [markdown]\n# [](#fig-nope)\n", r"(?s)01_second.py.*fig-nope"),
        ("# %% [markdown]\n# {cite:p}`nobody`\n", r"(?s)01_second.py.*nobody"),
        ("# %% [markdown]\n# [a](./09_gone.ipynb)\n", r"(?s)01_second.py.*09_gone"),
    ],
)
def test_a_fault_fails_the_build_and_names_its_place(little, cells, message):
    with pytest.raises(InputError, match=message):
        little(cells)


EXPERIMENT = """# %%
import pandas as pd
from multimind.results import announce_run, results
def count(seed):
    return pd.DataFrame({"x": [seed + 100]})
rows = results("count", count, {"seed": seed})
# %%
print("found", rows.x[0])
# %%
announce_run("a long step", 600)
print("took the step")
"""


def test_a_long_run_is_announced_and_an_edit_runs_it_again(little, tmp_path, capsys):
    assert "took the step" in (page := little(EXPERIMENT)) and "found 100" in page
    said = capsys.readouterr().err
    assert re.search(r"(?s)a long step: about 10 min\n.*In all.*second: Computing count", said)
    assert "an earlier run: count" in little(EXPERIMENT.replace("def count", "# So\ndef count"))
    assert "found 200" in little(EXPERIMENT.replace("100", "200"))
    before = {file: file.read_bytes() for file in tmp_path.glob("out put/[ed]*/**/*.*")}
    lines = dry_run(["second"], {"seed": 5}, out=tmp_path / "out put", home=tmp_path / "my book")
    assert "  second: a long step: about 10 min" in lines and "count" in lines[1]
    assert {file: file.read_bytes() for file in tmp_path.glob("out put/[ed]*/**/*.*")} == before


def test_what_is_recorded_with_other_parameters_lasts(little, tmp_path, monkeypatch, capsys):
    (home := tmp_path / "my book").joinpath(COPY_MARK).touch()
    monkeypatch.chdir(home)
    (home / "notebooks/01_second.py").write_text(START.format("Second") + EXPERIMENT)
    build(["second"], {"seed": 7}, record=True, out=tmp_path / "first", home=home)
    page = build(["second"], out=tmp_path / "next", home=home).with_name("second.html")
    assert re.search(r"(?s)found 107", text := page.read_text("utf-8"))
    assert "Recorded rows: count" in text


def test_recording_with_redo_does_not_make_later_builds_redo(little, tmp_path, monkeypatch):
    (home := tmp_path / "my book").joinpath(COPY_MARK).touch()
    monkeypatch.chdir(home)
    start = re.sub(r"(?m)^seed =", "redo_llm = False\nseed =", START.format("Second"))
    (source := home / "notebooks/01_second.py").write_text(start + "# %%\nprint('redo', redo_llm)")
    given = {"seed": 7, "redo_llm": True}
    page = build(["second"], given, record=True, out=tmp_path / "out", home=home)
    assert "redo True" in page.with_name("second.html").read_text("utf-8")
    assert "redo_llm = False\nseed = 7" in source.read_text()


@pytest.mark.parametrize("name", ["html/a.html", "figures/loss.png", "data/models/a", "book.pdf"])
def test_a_file_of_the_users_own_is_not_replaced(little, tmp_path, name):
    (own := tmp_path / "out put" / name).parent.mkdir(parents=True)
    own.write_text("mine")
    with pytest.raises(InputError, match="another --out"):
        little("")
    assert own.read_text() == "mine"


@pytest.mark.parametrize("out", [".", "notebooks/..", "data", "data/models", "figures"])
def test_no_build_writes_among_a_books_own_files(little, run, tmp_path, monkeypatch, out):
    monkeypatch.chdir(home := tmp_path / "my book")
    (home / "executed").mkdir()
    (home / "executed/.multimind").touch()  # as an earlier release's `--out .` left it
    before = set(home.rglob("*"))
    status, _, err = run("book", "game", "--out", out)
    assert status == 1 and "only --record" in err and set(home.rglob("*")) == before
