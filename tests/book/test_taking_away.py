"""Tables, the handout and downloaded notebooks, without a build."""

import re
import zipfile
from pathlib import Path

import nbformat
import pandas as pd
import pytest

from multimind.book import chapters, init
from multimind.book.handout import WHEEL, standing_alone, with_install_cell
from multimind.book.tables import as_latex, as_numbers
from multimind.display import Interval, prose, show
from multimind.game import InputError

LIGHT = ["00_opening", "00_scorecard", "01_theory", "02_game", "03_listener", "21_people"]
LIGHT += [f"assignment{number}" for number in (1, 2, 3, 4)]
ROWS = [["arm", "wins, %"], ["a_b & c", "−1.5 (−2.0 to 1,000.5)"], ["\\input{x}", ""]]


def test_an_interval_becomes_three_numbers():
    assert as_numbers(ROWS) == [
        ["arm", "wins, %", "wins, %, low", "wins, %, high"],
        ["a_b & c", -1.5, -2.0, 1000.5],
        ["\\input{x}", "", "", ""],
    ]


def test_text_stays_text_in_latex():
    latex = as_latex(ROWS, "50% of it")
    assert r"a\_b \& c & $-$1.5" in latex and r"\caption{50\% of it}" in latex
    assert r"\input" not in latex and r"{tabular}{lr}" in latex
    assert latex.count("{") - latex.count(r"\{") == latex.count("}") - latex.count(r"\}")


def test_a_table_marks_its_best_and_prose_keeps_html_as_text(monkeypatch):
    shown = []
    monkeypatch.setattr("multimind.display.text.display", lambda it: shown.append(it.data))
    losses = [Interval(-0.5, -1, 0), Interval(-10, -11, -9)]
    show(pd.DataFrame({"who": ["<i>", "b"], "loss": losses}), 1, best={"loss": min})
    prose("<script> {eval}`1`")
    assert "<b>−10.0 (−11.0 to −9.0)</b>" in shown[0] and shown[0].count("<b>") == 1
    assert "<i>" not in shown[0] and "<script" not in shown[1] and "{eval}" not in shown[1]


def test_a_notebook_alone_has_its_references_and_no_dead_link():
    text = "A [term](./glossary.md#act), by [Holm (1979)](./references.md#holm-1979)."
    alone = standing_alone(nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell(text)]))
    assert alone.cells[0].source == "A term, by Holm (1979)."
    assert "Sture Holm" in alone.cells[1].source


def test_the_handout_has_all_that_a_student_needs_and_no_answer(run, tmp_path):
    assert run("init", folder := tmp_path / "hand out", "--students")[0] == 0
    assert WHEEL in (folder / "README.md").read_text("utf-8")
    for file in folder.glob("*.ipynb"):
        nbformat.validate(notebook := nbformat.read(file, 4))
        assert "%pip install" in next(c for c in notebook.cells if c.cell_type == "code").source
        assert not any("solution" in cell.metadata.get("tags", ()) for cell in notebook.cells)
    assert {"01_theory.ipynb", "assignment4.ipynb", "glossary.md"} <= {
        f.name for f in folder.iterdir()
    }
    carried = [n for n in zipfile.ZipFile(folder / WHEEL).namelist() if "/assignments/" in n]
    assert len(carried) == 4 and all("/visible/" in name for name in carried)
    for chapter in chapters().values():
        source = zipfile.Path(folder / WHEEL, f"multimind/_book/notebooks/{chapter.source.name}")
        assert "**Solution**" not in (text := source.read_text("utf-8"))
        assert '"solution"' not in text and chapter.title in text
    for file in [*folder.glob("*.ipynb"), *folder.glob("*.md")]:
        links = re.findall(r"\]\((?!https?:|#)([^)#]+)", file.read_text("utf-8"))
        assert [link for link in links if not (folder / link).exists()] == [], file
    assert (folder / "README.md").read_text("utf-8").count(".ipynb)") == len(
        [*folder.glob("*.ipynb")]
    )
    assert "numpy==" in (folder / "constraints.txt").read_text("utf-8")
    about = zipfile.Path(folder / WHEEL, WHEEL.split("-py3")[0] + ".dist-info/METADATA").read_text(
        "utf-8"
    )
    assert re.search(r"torch\S+; extra == 'book'", about) and re.search(r"numpy[^;\n]+\n", about)
    assert not re.search(r"Requires-Dist: jupyter[-l][^;\n]+(; extra == 'book')?\n", about)
    assert re.search(r"seaborn\S+; extra == 'chapters'", about)
    assert not re.search(r"torch\S+; extra == 'chapters'", about)
    notebooks = sorted(folder.glob("*.ipynb"))
    light = [file.stem for file in notebooks if "'torch'" not in file.read_text("utf-8")]
    assert light == LIGHT
    with pytest.raises(InputError, match="not an empty folder"):
        init(tmp_path)


def test_an_install_cell_pins_only_what_is_missing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setattr("importlib.util.find_spec", lambda name: None)
    Path(WHEEL).touch()
    Path("constraints.txt").write_text("# Pins\nIPython==1\njupyter-client==1\nnot_here==2\n")
    (cell,) = with_install_cell(nbformat.v4.new_notebook()).cells
    before, command = cell.source.split("%pip")
    exec(before, names := {})
    assert '--constraint "{pins}"' in command
    assert re.findall(".+==.+", names["pins"].read_text()) == ["not_here==2"]
