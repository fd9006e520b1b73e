"""Gradebooks and notebooks of the tasks that 0.2.0 set. No mark is lost, and no zero is silent."""

import re
import shutil
from pathlib import Path

import pytest

from multimind.grading import course, grade
from multimind.grading.retired import RETIRED
from multimind.paths import HOME

ANN = "leeann_55_1_a.ipynb"


@pytest.fixture
def again(ran, teacher, samples):
    """In it Bo was late, Dee has the mark for Cy's file, and Ann's `prior` was then corrected."""
    shutil.copytree(samples / "grading/release-0.2", ".", dirs_exist_ok=True)
    teacher.folder = Path("grades/assignment1")
    return lambda *folders: grade("assignment1", folders, roster="roster.csv", out="grades")


@pytest.mark.parametrize("folders", [["in", "late"], ["in"]])
def test_a_gradebook_of_the_last_release_loses_no_mark(again, ran, teacher, folders):
    columns, answers = set(teacher.rows()[0]), (teacher.folder / "model-answers.txt").read_bytes()
    for _ in range(2):
        marks = again(*folders)
        assert list(marks.points) == [3.5, 10, 10, 0] and len(teacher.rows()) == 4
        assert list(marks.comment) == ["For 0101.", "For 0102.", "For 0104.", ""]
        assert (
            list(marks.prior) == [1.5, 2, 2, 0] and marks["Question 1"][0] == "The answer of leea."
        )
        assert teacher.canvas() == {"55": 3.5, "57": 10} | ({"56": 10} if folders[1:] else {})
    assert set(marks) - columns == {"to settle", "key"} and columns < set(marks) and not ran
    assert (teacher.folder / "model-answers.txt").read_bytes() == answers


def test_marks_that_are_typed_later_count_and_the_feedback_keeps_its_hints(again, teacher, run):
    teacher.type_in({"0101": {"Question 2, points": ""}})
    assert again("in", "late")["to mark"][0] == 1 and "55" not in teacher.canvas()
    teacher.type_in({"0101": {"Question 2, points": "0.5", "numbers": "2"}})
    assert "earlier handout's tasks" in run("grade", 1, "in", "--out", "grades")[2]
    assert teacher.canvas() == {"55": 5, "56": 10, "57": 10}
    told = (teacher.folder / f"feedback/{ANN}.txt").read_text("utf-8")
    assert told.startswith(
        "Feedback for 0101: 5 of 10\nFor 0101.\n\nprior: 1.5 of 2\n  passed: has"
    )
    assert "FAILED: of the others. They bluff" in told and "another handout" not in told


def test_a_gradebook_of_the_first_release_loses_no_mark(ran, teacher, samples):
    Path("in").mkdir()
    shutil.copy(samples / "grading/release-0.2/in" / ANN, "in/0101.ipynb")
    teacher.folder.mkdir(parents=True)
    old = (
        "student,file,prior,likelihood,listener,numbers,points,out of,notes,"
        'Question 1,"Question 1, points",Question 2,"Question 2, points"\r\n'
        "0101,0101.ipynb,2.0,2.0,2.0,0.0,6.0,8.0,,Up.,1,,0\r\n"
    ).encode("utf-8-sig")
    (teacher.folder / "gradebook.csv").write_bytes(old)
    marks = grade("assignment1", "in")
    assert marks[["points", "out of", "to mark", "Question 1"]].values.tolist() == [
        [7, 10, 0, "Up."]
    ]
    assert [file.read_bytes() for file in teacher.folder.glob("earlier/*")] == [old]
    assert teacher.moodle() == {"0101": 7}


@pytest.mark.parametrize("is_new", [False, True], ids=["old tasks", "new tasks"])
def test_late_work_waits_for_the_teacher_and_the_points_stay(again, teacher, hand_in, is_new):
    again("in", "late")
    late = hand_in(Path("late/0101.ipynb"), "0101")
    if not is_new:
        late.write_text(Path("in", ANN).read_text().replace("ways", "orders"))
    for marks in (again("in", "late"), again("in", "late")):
        assert "late/0101.ipynb cannot be marked" in marks["to settle"][0]
        assert marks.points[0] == 3.5 and teacher.canvas() == {"56": 10, "57": 10}
    teacher.type_in({"0101": {"points": "9", "to settle": ""}})
    again("in", "late")
    assert teacher.canvas() == {"55": 9, "56": 10, "57": 10}


def test_the_same_class_on_the_new_tasks_gets_a_gradebook_of_its_own(again, teacher, hand_in):
    before = (teacher.folder / "gradebook.csv").read_bytes()
    for name, student in ((ANN, "0101"), ("ngbo_56_2_a.ipynb", "0102")):
        hand_in(Path("new", name), student)
    for marks in (again("new"), again("new")):
        assert marks.attrs["folder"].name == "assignment1-2"
        assert list(marks.points) == [8, 8, 0, 0] and list(marks["to mark"]) == [2, 2, 0, 0]
    assert (teacher.folder / "gradebook.csv").read_bytes() == before
    assert again("in", "late").attrs["folder"] == teacher.folder


def test_an_old_notebook_in_a_new_class_is_held_back_with_the_reason(again, teacher, run, hand_in):
    teacher.folder = Path("runs/grades/assignment1")
    hand_in(Path("in/ngbo_56_2_a.ipynb"), "0102")
    reason = "This notebook is from another handout, whose assignment1 had other tasks"
    assert f"0101: {reason}" in run("grade", 1, "in", "--roster", "roster.csv")[2]
    teacher.marks_all()
    marks = grade("assignment1", "in")
    assert teacher.canvas() == {"56": 10} and "cannot be marked" in marks["to settle"][0]
    assert reason in (teacher.folder / f"feedback/{ANN}.txt").read_text("utf-8")


def test_a_copy_of_the_book_that_sets_those_tasks_runs_the_notebooks(again, ran, monkeypatch):
    again("in", "late")
    shutil.copytree(HOME / "assignments", "copy/assignments")
    for file in Path("copy").rglob("assignment1.py"):
        text = file.read_text("utf-8")
        for new, old in zip(
            ("night", "worlds", "stories", "minds"), RETIRED["assignment1"], strict=True
        ):
            text = re.sub(f'"{new}(?=[":])', f'"{old}', text)
        file.write_text(text, "utf-8")
    monkeypatch.setattr(course, "HOME", Path("copy"))
    marks = again("in")
    assert list(marks.points) == [9.5, 10, 10, 0] and len(ran) == 1 + 3
    assert "handout" not in " ".join(marks.notes) and "cannot" not in " ".join(marks["flags"])
