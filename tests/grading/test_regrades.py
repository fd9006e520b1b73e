"""A mark never changes or moves in silence, whatever is run again and whatever is typed."""

import random
import shutil
from pathlib import Path

import pytest

from multimind.errors import InputError
from multimind.grading import course, grade

ROSTER = """Student,ID,SIS User ID,SIS Login ID,Section,Assignment 1 (901)
    Points Possible,,,,,10
"Lee, Ann",55,0101,alee,A,
"Ng, Bo",56,0102,bng,A,
"Roy, Cy",57,0103,croy,B,
"""
ANN, BO = "leeann_55_1_a.ipynb", "ngbo_56_2_a.ipynb"


@pytest.fixture
def again(ran, teacher, hand_in):
    """Ann has 10 and Bo has 2, with their written answers marked. This runs `grade` again."""
    hand_in(Path("in", ANN), "0101", changes=[("*Write your answer here.*", "Zoé; -1 ≠ 1")])
    hand_in(Path("in", BO), "0102", last="earns = 0")
    Path("roster.csv").write_text(ROSTER)

    def again(*folders, **options):
        marks = grade("assignment1", folders or "in", **{"roster": "roster.csv"} | options)
        assert marks.attrs["folder"] == teacher.folder
        return marks.set_index("student")

    again()
    teacher.marks_all()
    again()
    assert teacher.canvas() == {"55": 10, "56": 2}
    return again


def test_a_regrade_keeps_late_work_and_the_roster(again, teacher, hand_in, run):
    hand_in(Path("late/0102.ipynb"), "0102")
    assert "gave 0 for" in again("in", "late")["flags"]["0102"]
    shutil.move("late", "elsewhere")
    assert run("grade", "assignment1", "in", "--regrade", "bng")[0] == 0
    assert teacher.canvas() == {"55": 10, "56": 10}
    feedback = sorted(path.name for path in teacher.folder.glob("feedback/**/*.txt"))
    assert feedback == ["0102.ipynb.txt", f"{ANN}.txt"]


def test_late_work_alone_joins_its_class_and_a_new_download_does_not_undo_it(
    again, teacher, hand_in
):
    hand_in(Path("late/Cy Roy.ipynb"), "croy")
    hand_in(Path("late/0102.ipynb"), "0102", last="earns = 5")
    again("late", roster=None)
    teacher.marks_all()
    again(shutil.make_archive("fresh", "zip", "in"))
    assert teacher.canvas() == {"55": 10, "56": 7, "57": 10}


@pytest.mark.parametrize("saved", [(",", "utf-8-sig"), (";", "cp1252")])
@pytest.mark.parametrize("column, typed, total", [("night", "1,5", 3.5), ("points", "9", 9)])
def test_a_correction_stands_and_new_work_puts_it_in_doubt(
    again, teacher, hand_in, column, typed, total, saved
):
    teacher.type_in({"0102": {column: typed}}, *saved)
    for marks in (again(), again(regrade="0102")):
        assert teacher.canvas() == {"55": 10, "56": total} and column in marks["flags"]["0102"]
    hand_in(Path("late/0102.ipynb"), "0102")
    for marks in (again("in", "late"), again()):
        assert teacher.canvas() == {"55": 10} and column in marks["to settle"]["0102"]
    teacher.type_in({"0102": {column: ""}})
    again()
    assert teacher.canvas() == {"55": 10, "56": 10}


@pytest.mark.parametrize("typed, total", [({"to settle": ""}, 10), ({"night": ""}, 8)])
def test_the_same_file_never_loses_points_unless_the_teacher_agrees(
    again, teacher, monkeypatch, typed, total
):
    mark = course.mark

    def stricter(*given):
        result = mark(*given)
        return result | {"hints": result["hints"] | {"night": ["No.", "No."]}}

    monkeypatch.setattr(course, "mark", stricter)
    assert again(regrade="0101").points["0101"] == 10 and teacher.canvas() == {"56": 2}
    teacher.type_in({"0101": typed})
    again(), again()
    assert teacher.canvas() == {"55": total, "56": 2}


def test_a_total_may_be_typed_for_a_student_with_no_file(again, teacher):
    teacher.type_in({"0103": {"points": "7"}})
    again()
    assert teacher.canvas()["57"] == 7


@pytest.mark.parametrize("column", ["name", "flags", "notes", "Question 1", "to settle"])
def test_a_remark_in_any_cell_stays(again, teacher, column):
    before = teacher.rows()[0][column]
    teacher.type_in({"0101": {column: f"{before} 看过"}})
    first, second = again(), again()
    assert "看过" in first[column]["0101"] and first[column].equals(second[column])
    assert ("55" in teacher.canvas()) == (column != "to settle")


@pytest.mark.parametrize(
    "harm",
    [
        lambda rows: rows[1:],
        lambda rows: [{c: row[c] for c in row if "points" not in c} for row in rows],
        lambda rows: [{c: row[c] for c in row if c != "key"} for row in rows],
        lambda rows: [row | {"key": rows[i - 1]["key"]} for i, row in enumerate(rows)],
        lambda rows: [row | {"student": "1.01E+11"} for row in rows],
    ],
    ids=["a row", "the marks", "the keys", "keys out of order", "rounded IDs"],
)
def test_what_is_deleted_or_spoiled_comes_back(again, teacher, harm):
    before = teacher.rows()
    teacher.save(harm(before))
    again()
    assert teacher.rows() == before


def test_a_row_of_the_teachers_own_is_kept_and_never_uploaded(again, teacher):
    teacher.save([*teacher.rows(), {"student": "Total", "points": "112", "night": "-"}])
    again(), again()
    assert teacher.rows()[-1]["points"] == "112" and teacher.canvas() == {"55": 10, "56": 2}


def test_a_gradebook_that_was_open_during_a_run_undoes_nothing(again, teacher, hand_in):
    stale = teacher.rows()
    hand_in(Path("late/0102.ipynb"), "0102")
    again("in", "late")
    teacher.save([row | {"adjustment": "-1" * bool(row["file"])} for row in stale])
    again()
    assert teacher.canvas() == {"55": 9, "56": 9}


@pytest.mark.parametrize(
    "typed, cause",
    [
        ({"student": "0103"}, "the roster says whose"),
        ({"file": ANN}, "one of their own"),
        ({"out of": "100"}, "put `out of`"),
        ({"night": "3"}, "from 0 to 2"),
    ],
)
def test_an_edit_that_cannot_be_followed_stops_the_run(again, teacher, typed, cause):
    teacher.type_in({"0102": typed})
    before = teacher.rows()
    with pytest.raises(InputError, match=cause):
        again()
    assert teacher.rows() == before


def test_the_teacher_says_whose_a_file_is_and_which_one_counts(again, teacher, hand_in):
    hand_in(Path("late/Untitled.ipynb"), "0102")
    again("in", "late")
    assert teacher.canvas() == {"55": 10}
    teacher.type_in({"late/Untitled.ipynb": {"student": "0102"}})
    again(), again("in", "late")
    assert teacher.canvas() == {"55": 10, "56": 10} and len(teacher.rows()) == 3
    teacher.type_in({"0102": {"file": BO}})
    again(), again("in", "late")
    assert teacher.canvas() == {"55": 10, "56": 2}


def test_a_new_upload_after_late_work_is_in_doubt(again, teacher, hand_in):
    hand_in(Path("late/0102.ipynb"), "0102", last="earns = 5")
    again("in", "late")
    hand_in(Path("in/ngbo_56_9_a.ipynb"), "0102")
    assert "ngbo_56_9_a.ipynb" in again("in", "late")["to settle"]["0102"]
    teacher.type_in({"0102": {"file": "ngbo_56_9_a.ipynb"}})
    again()
    assert teacher.canvas() == {"55": 10, "56": 10}


def test_a_doubtful_file_that_is_taken_away_is_forgotten(again, teacher, hand_in):
    hand_in(stray := Path("in/Untitled.ipynb"), "0102")
    again()
    stray.unlink()
    assert len(again()) == len(teacher.rows()) == 3 and teacher.canvas() == {"55": 10, "56": 2}


def test_a_mark_for_an_answer_that_has_changed_waits_for_the_teacher(again, teacher, hand_in):
    hand_in(Path("late/0101.ipynb"), "0101")
    again("in", "late"), again()
    assert teacher.canvas() == {"56": 2}
    teacher.type_in({"0101": {"to settle": ""}})
    again()
    assert teacher.canvas() == {"55": 10, "56": 2}


def test_feedback_that_the_teacher_has_added_to_is_not_lost(again, teacher):
    (file := teacher.folder / f"feedback/{ANN}.txt").write_text("See me.")
    assert not again().attrs["copies"] and file.read_text() == "See me."
    teacher.type_in({"0101": {"adjustment": "-1"}})
    assert [copy.read_text() for copy in again().attrs["copies"]] == ["See me."]


SURNAMES = "Labelle Hwang Weeks Lee Ng O'Neill Müller Anon Late Link Homework 李".split()
NAMINGS = {
    "Canvas": "{squashed}_{account}_{serial}_{own}",
    "Blackboard": "Assignment 1_{login}_attempt_2026-10-{serial:02}-09-00-00_{own}",
    "Brightspace": "{account}-880 - {first} {last} - Oct {serial}, 2026 926 PM/{own}",
    "Moodle": "{first} {last}_{account}_assignsubmission_file/work ({serial}).ipynb",
}


@pytest.mark.parametrize("seed", range(20))
def test_everyone_ends_with_the_mark_of_their_own_last_attempt(ran, teacher, hand_in, seed):
    rng, platform = random.Random(seed), list(NAMINGS)[seed % len(NAMINGS)]
    people = [
        {"id": f"0{700 + n}", "account": 50 + n, "login": f"u{n}", "first": "Kim", "last": last}
        for n, last in enumerate(rng.sample(SURNAMES, 5))
    ]
    header = "LastName,FirstName,ID,SIS User ID,SIS Login ID"
    header = header if platform == "Canvas" else "Last name,First name,Room,ID number,Username"
    rows = ["{last},{first},{account},{id},{login}".format(**each) for each in people]
    Path("roster.csv").write_text("\n".join([header, *rows]), "utf-8")
    template, earned = hand_in(Path("a.ipynb"), "WHO", last="earns = WORK").read_text(), {}

    def submit(person, path, declared):
        earned[person["id"]] = rng.choice([0, 1, 2, 3, 4, 5, 6, 8])
        work = f"{earned[person['id']]}; place = {len(list(Path().rglob('*.ipynb')))}"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(template.replace("WHO", declared).replace("WORK", work))

    for serial in range(6, 14):
        person, declared = rng.choice(people), rng.choice([*people, {"id": "your ID"}])["id"]
        own = rng.choice([f"{declared}.ipynb", "hw_1_2_final.ipynb", "leeann_50_99_a.ipynb"])
        squashed = (person["last"] + person["first"]).lower().replace("'", "")
        name = NAMINGS[platform].format(**person, serial=serial, own=own, squashed=squashed)
        submit(person, Path("in", name), declared)
    folders = [rng.choice(["in", shutil.make_archive("in", "zip", "in")])]
    grade("assignment1", folders, roster="roster.csv")
    for late in ("later", "b", "a"):
        for person in rng.sample(people, 2):
            submit(person, Path(late, f"{person[rng.choice(['id', 'login'])]}.ipynb"), person["id"])
        grade("assignment1", [*(each for each in folders if rng.random() < 0.5), late])
        folders.append(late)
        teacher.marks_all()
        some = [each for each in folders if rng.random() < 0.5] or folders[:1]
        roster = rng.choice([None, "roster.csv"])
        grade("assignment1", some, roster=roster, regrade=rng.sample(sorted(earned), 2))
        assert teacher.moodle() == {student: points + 2 for student, points in earned.items()}
