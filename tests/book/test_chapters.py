import ast
import os
import re
import shutil
from pathlib import Path
from statistics import median

import nbformat
import pytest

from multimind.book import build, chapters
from multimind.book.chapters import Chapter, convert, settings_for, with_values
from multimind.cli import parser
from multimind.game import InputError
from multimind.paths import HOME

BOOK = chapters()
LESSONS = {name: chapter for name, chapter in BOOK.items() if chapter.title[0].isdigit()}


@pytest.mark.parametrize("chapter", BOOK.values(), ids=BOOK)
def test_no_cell_overwrites_a_parameter_and_each_is_used(chapter):
    cells = [cell for cell in chapter.read().cells if cell.cell_type == "code"]
    tree = ast.parse(
        "\n".join(c.source for c in cells if "parameters" not in c.metadata.get("tags", ()))
    )
    outside = [
        node for top in tree.body if not isinstance(top, ast.FunctionDef) for node in ast.walk(top)
    ]
    stored = {n.id for n in outside if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    assert not stored & chapter.defaults.keys()
    assert "seed" in chapter.defaults or chapter.name == "scorecard"  # which only quotes
    assert chapter.defaults.keys() <= {n.id for n in ast.walk(tree) if isinstance(n, ast.Name)}


def is_folded(cell):
    return {"hide-input", "remove-input", "hide-cell"} & set(cell.metadata.get("tags", ()))


def test_most_code_is_in_view_in_short_cells():
    cells = [cell for chapter in BOOK.values() for cell in chapter.read().cells]
    shown = [c.source.count("\n") + 1 for c in cells if c.cell_type == "code" and not is_folded(c)]
    folded = [c.source.count("\n") + 1 for c in cells if c.cell_type == "code" and is_folded(c)]
    assert median(shown) <= 12 and max(shown) <= 30 and sum(folded) < sum(shown)


@pytest.mark.parametrize("chapter", BOOK.values(), ids=BOOK)
def test_a_chapter_needs_nothing_but_plain_jupyter_to_be_read(chapter):
    for cell in chapter.read().cells:
        assert not re.search(r"\{(eval|cite|exercise)|:::|\[\]\(|^# \|", cell.source, re.M)
        if cell.cell_type == "code" and is_folded(cell):
            assert cell.metadata["jupyter"]["source_hidden"]
            assert cell.source.startswith("# ") or "solution" in cell.metadata["tags"]


def test_the_chapters_are_numbered_in_order():
    numbers = [c.title.split(".")[0] for c in BOOK.values() if c.title[0].isdigit()]
    assert numbers == [str(number) for number in range(1, len(BOOK) - 2)]


@pytest.mark.parametrize(
    "typed, default, value",
    [
        ("137", 5, 137),
        ("1", 0.5, 1.0),
        ("1e2", 5, 100),
        ("-1e-1", 0.5, -0.1),
        ("False", True, False),
        ("TRUE", False, True),
        ("007", "name", "007"),
        ("[1, 2]", [0], [1, 2]),
        ("1,2", [0], [1, 2]),
        ("3", [0], [3]),
        ("bayes, random", ["a"], ["bayes", "random"]),
        ("[bayes,random]", ["a"], ["bayes", "random"]),
        ('["Ann: yes, no"]', ["a"], ["Ann: yes, no"]),
    ],
)
def test_a_typed_value_takes_the_type_of_its_default(typed, default, value):
    assert repr(convert("x", typed, default)) == repr(value)


def test_values_go_into_the_cell_as_values():
    source, text = 'a = "é"; b: int = 1  # why\nc = [\n  1,\n]', "'\nimport os #"
    exec(changed := with_values(source, {"a": text, "b": 2, "c": []}), found := {})
    assert (found["a"], found["b"], found["c"]) == (text, 2, []) and "# why" in changed


def test_the_user_goes_over_the_profile():
    settings = settings_for(list(BOOK.values()), {"n_games": "137"}, "smoke", HOME)
    assert (settings["training"]["n_games"], settings["training"]["epochs"]) == (137, 2)
    assert "n_games" not in settings["theory"]
    assert parser().parse_args(["book", "-p", "x", "-1e-1"]).parameter == [["x", "-1e-1"]]


KNOBS = {"seed", "n_games", "n_players", "rules", "deck", "opponents", "checkpoint"}


@pytest.mark.parametrize("chapter", LESSONS.values(), ids=LESSONS)
def test_a_chapter_takes_each_usual_knob_or_says_why_not(chapter):
    assert chapter.defaults.keys() ^ chapter.refusals.keys() >= KNOBS
    for name, reason in chapter.refusals.items():
        with pytest.raises(InputError, match=re.escape(reason)):
            settings_for([chapter], {name: "1"}, "default", HOME)


def test_a_merged_chapter_names_its_new_home():
    with pytest.raises(InputError, match="tournament is now a part of significance"):
        build(["tournament"])


def test_no_node_is_a_message_and_not_a_hang(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError, match="install Node.js"):
        build(["game"])


def test_later_edits_in_a_chapters_notebook_are_not_ignored(tmp_path):
    chapter = Chapter(Path(shutil.copy(BOOK["game"].source, tmp_path)))
    os.utime(chapter.source, (0, 0))
    nbformat.write(notebook := chapter.read(), twin := chapter.source.with_suffix(".ipynb"))
    chapter.check_current()
    notebook.cells[0].source += " An edit."
    nbformat.write(notebook, twin)
    with pytest.raises(InputError, match="has edits that 02_game.py lacks"):
        chapter.check_current()
