"""A teacher's week: grade, type in marks, grade again, and upload."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from multimind.errors import InputError
from multimind.grading import course, grade

BOOK = Path("runs/grades/assignment1")
ROSTER = """Student,ID,SIS User ID,SIS Login ID,Section,Assignment 1 (901),Assignment 10 (902)
    Points Possible,,,,,10,10
"Lee, Ann",55,0101,alee,A,,
"Ng, Bo",56,0102,bng,A,,
"Roy, Cy",57,0103,croy,B,,
"""
ANSWER = "*Write your answer here.*"


@pytest.fixture
def week(ran, hand_in, tmp_path):
    hand_in(tmp_path / "in/leeann_55_1_a.ipynb", "0101", changes=[(ANSWER, "Zoé; -1 ≠ 1")])
    hand_in(tmp_path / "in/ngbo_56_2_a.ipynb", "bng", blank=True)
    Path("roster.csv").write_text(ROSTER)
    return lambda **options: grade("assignment1", "in", roster="roster.csv", **options)


@pytest.mark.parametrize("saved", [(",", "utf-8-sig"), (";", "utf-8"), ("\t", "utf-16")])
def test_typed_marks_make_the_total_and_the_uploads(teacher, week, ran, saved):
    assert week()[["points", "out of", "to mark"]].values.tolist() == [[8, 10, 2]] * 2 + [
        [0, 10, 0]
    ]
    assert len(teacher.rows("canvas.csv")) == 1 and not teacher.rows("moodle.csv")
    marks = {"Question 1, points": "0,5", "Question 2, points": " 1", "adjustment": "-2"}
    teacher.type_in({"0101": marks | {"comment": "Well put.", "mine": "x"}}, *saved)
    ran.clear()
    first, second = week(), week()
    assert first.equals(second) and not ran and list(first.points) == [7.5, 8, 0]
    assert first.mine[0] == "x" and not first["to settle"][0]
    assert (BOOK / "canvas.csv").read_text("utf-8-sig").splitlines() == [
        "Student,ID,SIS User ID,SIS Login ID,Section,Assignment 1 (901)",
        "Points Possible,,,,,10.0",
        '"Lee, Ann",55,0101,alee,A,7.5',
    ]
    assert teacher.rows("moodle.csv") == [
        {"ID number": "0101", "Email address": "", "assignment1": "7.5"}
    ]
    feedback = (BOOK / "feedback/leeann_55_1_a.ipynb.txt").read_text("utf-8")
    assert "7.5 of 10\nWell put." in feedback and "Question 1: 0.5 of 1" in feedback
    assert (BOOK / "model-answers.txt").read_text("utf-8").count("Give the point") == 2


def test_regrading_keeps_the_teachers_marks(teacher, week, ran, hand_in, tmp_path):
    week()
    teacher.type_in({student: {"Question 1, points": "1"} for student in ("0101", "0102")})
    ran.clear()
    assert list(week(regrade=["0102"]).points) == [9, 9, 0] and len(ran) == 1
    hand_in(tmp_path / "in/leeann_55_3_b.ipynb", "0101", changes=[(ANSWER, "New")], last="1")
    for marks in (week(), week()):
        assert marks.points[0] == 9 and "has changed" in marks["to settle"][0] and len(ran) == 2
    (tmp_path / "in/ngbo_56_2_a.ipynb").unlink()
    kept = grade("assignment1", "in").iloc[1]
    assert (kept.student, kept.points) == ("0102", 9) and "has left its folder" in kept["flags"]


@pytest.mark.parametrize("typed", ["2", "good", "nan", "1/2"])
def test_a_mark_that_cannot_be_is_named_and_nothing_is_lost(teacher, week, typed):
    week()
    teacher.type_in({"0102": {"Question 2, points": typed}})
    before = (BOOK / "gradebook.csv").read_bytes()
    with pytest.raises(InputError, match="`Question 2, points` of 102 must be empty or a number"):
        week()
    assert (BOOK / "gradebook.csv").read_bytes() == before


def test_marks_saved_as_a_workbook_are_not_passed_over(week):
    week()
    (BOOK / "gradebook.xlsx").touch()
    os.utime(BOOK / "gradebook.csv", (0, 0))
    with pytest.raises(InputError, match="save it as gradebook.csv"):
        week()


def test_another_class_gets_another_folder(week, hand_in, tmp_path):
    week()
    hand_in(tmp_path / "other/dee.ipynb", "dee")
    assert grade("assignment1", "other").attrs["folder"].name == "assignment1-2"
    assert week().attrs["folder"] == BOOK


def test_students_text_stays_text(teacher, ran, run, hand_in, tmp_path):
    formula = '=HYPERLINK("x");@SUM(1)'
    hand_in(tmp_path / "in/a.ipynb", "=1+1\x1b[2J", changes=[(ANSWER, formula)])
    _, out, err = run("grade", 1, "in")
    (row,) = teacher.rows()
    assert row["Question 1"] == "'=HYPERLINK(\"x\");'@SUM(1)" and row["student"].startswith("'=")
    teacher.type_in({row["student"]: {"Question 1, points": "1", "Question 2, points": "0"}})
    run("grade", 1, "in")
    assert teacher.rows("moodle.csv")[0]["ID number"].startswith("'=")
    assert "\x1b" not in out + err + (BOOK / "feedback/a.ipynb.txt").read_text("utf-8")


def test_nothing_is_marked_if_the_solution_fails(week, monkeypatch):
    failed = {"hints": {"night": ["No."]}, "notes": [], "overran": 30}
    monkeypatch.setattr(course, "mark", lambda *given: failed)
    with pytest.raises(InputError, match="does not get full marks here. Raise --seconds"):
        week()
    assert not BOOK.exists()


def test_wrong_arguments_are_named(run, tmp_path):
    (tmp_path / "in").mkdir()
    assert "choose from assignment1" in run("grade", "week1", "in")[2]
    assert "not a folder with notebooks" in run("grade", "assignment1", "in")[2]
    assert "there is no gone.zip" in run("grade", 1, "gone.zip")[2]
    assert "among the submissions" in run("grade", 1, "in", "--out", "in/marks")[2]


@pytest.mark.slow
def test_a_run_that_is_killed_halfway_gives_the_same_gradebook(sandbox, hand_in, tmp_path):
    for number in range(4):
        changes = [("prior.get(world, 0) + share", "share")] * (number % 2)
        hand_in(tmp_path / f"in/s{number}.ipynb", f"s{number}", changes=changes)
    process = psutil.Popen(
        [sys.executable, "-m", "multimind", "grade", "1", "in", "--workers", "1"],
        stderr=subprocess.DEVNULL,
    )
    while len(kept := list(tmp_path.glob("runs/grades/.results/*.json"))) < 3 or not (
        workers := process.children(recursive=True)
    ):
        assert process.poll() is None
        time.sleep(0.02)
    process.kill()
    process.wait()
    assert not BOOK.exists() and not psutil.wait_procs(workers, timeout=30)[1]
    written = [file.stat().st_mtime_ns for file in kept]
    assert list(grade("assignment1", "in").points) == [8, 7, 8, 7]
    assert [file.stat().st_mtime_ns for file in kept] == written
    resumed = (BOOK / "gradebook.csv").read_bytes()
    shutil.rmtree("runs")
    grade("assignment1", "in")
    assert (BOOK / "gradebook.csv").read_bytes() == resumed
