"""The assignments, as students hand them in and a teacher marks them."""

import csv
import json

import nbformat
import pytest
from multimind.book.chapters import Chapter, tagged
from multimind.book.handout import without_solutions
from multimind.grading import grade, seed_of
from multimind.grading.checks import tests_for as cases_in
from multimind.grading.submissions import read_submissions

from multimind.paths import HOME

# Slips that a student might well make, as changes to the solution, and the tasks that they cost.
MISTAKES = {
    "assignment1": {
        "prior": ("count / ways.total()", "1 / len(ways)"),
        "likelihood": ("innocent.count(claim) / len(innocent)", "(claim != card) / len(innocent)"),
        "listener": ("if speaker != seat:", "if True:"),
        "numbers": ("for seat in range(1, 5):", "for seat in range(5):"),
    },
    "assignment2": {
        "attention": ("(back < 0) | (back >= window)", "back < 0"),
        "loss": ("(labels.sum(-1) > 0).sum()", "labels[..., 0].numel()"),
        "model": ("torch.cat([x, heard], -1)", "torch.cat([x, x], -1)"),
        "training": ("    optimiser.step()\n", ""),
    },
    "assignment3": {
        "select": ("math.log(parent.visits)", "parent.visits"),
        "steps": ("branch.total += found", "branch.total = found"),
        "search": ("return max(scores, key=scores.get)", "return state"),
        "numbers": ("max(rewards), np.mean(rewards)", "max(rewards), np.median(rewards)"),
    },
    "assignment4": {
        "interval": ("stats.t.ppf(0.975, len(gaps) - 1)", "1.96"),
        "size": ("math.ceil(", "int("),
        "holm": ("max(highest, (len", "max(0, (len"),
        "numbers": ("(noisy.won - plain.won).std()", "noisy.won.std()"),
    },
}


def handed_in(name, student, *, blank=False, changes=()):
    source = Chapter(HOME / f"assignments/{name}.py")
    notebook = without_solutions(source) if blank else source.read()
    tagged(notebook, "parameters").source = f"student = {student!r}"
    for old, new in changes:
        (cell,) = [each for each in notebook.cells if old in each.source + "\n"]
        cell.source = (cell.source + "\n").replace(old, new)
    return notebook


def save(notebook, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, path)


@pytest.mark.slow
@pytest.mark.parametrize("name", MISTAKES)
def test_only_a_students_own_right_answers_earn_marks(name, tmp_path):
    for file, notebook in {
        "right": handed_in(name, "right"),
        "blank": handed_in(name, "blank", blank=True),
        "copied": handed_in(name, "right"),
        "slips": handed_in(name, "slips", changes=MISTAKES[name].values()),
    }.items():
        save(notebook, tmp_path / f"in/{file}.ipynb")
    marks = grade(name, tmp_path / "in", out=tmp_path / "out", seconds=300).set_index("student")
    *functions, own = MISTAKES[name]
    assert (marks.points["right"], marks["out of"]["right"], marks.points["blank"]) == (8, 8, 0)
    assert marks.notes["right"] == marks.notes["blank"] == marks["Question 1"]["blank"] == ""
    assert marks.loc["copied", functions].sum() == 6 and marks[own]["copied"] < 2
    assert (marks.loc["slips", list(MISTAKES[name])] < 2).all()


@pytest.mark.slow
def test_a_bad_notebook_costs_only_its_own_marks_and_text_stays_text(run, tmp_path):
    formula = '=HYPERLINK("x", "Zoé")'
    written = handed_in("assignment4", "=ann", blank=True)
    next(c for c in written.cells if "Write your answer" in c.source).source = formula
    loop = [
        ("    corrected, highest =", "    while True: print('x' * 999)\n    corrected, highest =")
    ]
    quick = [("noisy, plain = (play_arm", "1 / 0\nnoisy, plain = (play_arm")]
    dies = [("noisy, plain = (play_arm", "import os; os._exit(1)\nnoisy, plain = (play_arm")]
    save(written, tmp_path / "in/=ann.ipynb")
    save(handed_in("assignment4", "bo", changes=loop + quick), tmp_path / "in/bo.ipynb")
    save(handed_in("assignment4", "cy", changes=dies), tmp_path / "in/cy.ipynb")
    (tmp_path / "in/dee.ipynb").write_text("{ not JSON")
    (earlier := tmp_path / "out/assignment4").mkdir(parents=True)

    status, rows, err = run(
        "grade", 4, tmp_path / "in", "--out", earlier.parent, "--seconds", 15, "--json"
    )
    assert status == 0 and [row["points"] for row in rows] == [0, 4, 0, 0]
    assert "ZeroDivisionError" in rows[1]["notes"] and "holm took over 15 s" in rows[1]["notes"]
    assert "ended its process" in err and "cannot be read" in err and not any(earlier.iterdir())
    folder = tmp_path / "out/assignment4-2"
    with open(folder / "gradebook.csv", encoding="utf-8-sig", newline="") as file:
        first = next(csv.DictReader(file))
    assert (first["student"], first["Question 1"]) == ("'=ann", f"'{formula}")
    assert "FAILED: steps down" in (folder / "feedback/bo.ipynb.txt").read_text("utf-8")
    assert (folder / "model-answers.txt").read_text("utf-8").count("Give the point") == 2


@pytest.mark.parametrize(
    "file, student, owner, is_noted",
    [
        ("s10.ipynb", "s10", "s10", False),
        ("S10/Assignment1.IPYNB", "s10", "s10", False),
        ("smith_j.s_late.ipynb", "j.s", "j.s", False),
        ("1001.ipynb", 1001, "1001", False),
        ("s10.ipynb", "s1", "s10", True),
        ("s10/assignment1.ipynb", "your ID", "s10", True),
    ],
)
def test_whose_a_file_is(tmp_path, file, student, owner, is_noted):
    save(notebook := handed_in("assignment1", student, blank=True), tmp_path / file)
    save(notebook, tmp_path / ".ipynb_checkpoints/old.ipynb")
    (found,) = read_submissions(tmp_path, "assignment1", notebook)
    assert (found.owner, bool(found.notes)) == (owner, is_noted)


@pytest.mark.parametrize("text", ["", "[]", "null", json.dumps({"cells": [3], "nbformat": 4})])
def test_a_broken_notebook_gets_a_note(tmp_path, text):
    (tmp_path / "a.ipynb").write_text(text)
    (found,) = read_submissions(tmp_path, "assignment1", nbformat.v4.new_notebook())
    assert not found.code and "cannot be read" in found.notes[0]


@pytest.mark.parametrize("name", MISTAKES)
def test_every_task_has_a_visible_check_that_a_blank_fails(name):
    blank = handed_in(name, "s1", blank=True)
    for task in MISTAKES[name]:
        assert any(cell.source == f'check("{name}", "{task}")' for cell in blank.cells)
        (tests := cases_in(HOME / f"assignments/visible/{name}.py", task)).run({})
        assert not any(result.passed for result in tests.test_case_results)


def test_wrong_arguments_are_named(run, tmp_path):
    assert "choose from assignment1" in run("grade", "week1", tmp_path)[2]
    assert "not a folder with notebooks" in run("grade", "assignment1", tmp_path)[2]
    assert "among the submissions" in run("grade", 1, tmp_path, "--out", tmp_path / "marks")[2]


def test_a_missing_id_is_warned_of(capsys):
    assert seed_of(" S1001") == seed_of("s1001") and not capsys.readouterr().out
    seed_of("your ID")
    assert "set `student`" in capsys.readouterr().out
