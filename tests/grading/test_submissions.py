"""From a platform's download to one submission for each student, without running any."""

import json
import os
import re
import shutil
import tomllib
import zipfile
from datetime import datetime, timedelta
from itertools import pairwise
from pathlib import Path, PurePosixPath

import pytest

from multimind.errors import InputError
from multimind.grading import downloads
from multimind.grading.attempts import combine, read_attempts
from multimind.grading.copies import flag_copies
from multimind.grading.course import Assignment
from multimind.grading.notebooks import Cell, declared_id, stops_of
from multimind.grading.platforms import senders
from multimind.grading.roster import Roster, read_roster
from multimind.grading.submissions import by_student
from multimind.grading.written import written_answers

MOODLE = "Ann Lee_71_assignsubmission_file"
BLACKBOARD = "Assignment 1_alee_attempt_2026-02-0"
METADATA = """submission_9: {":submitters": [{":name": Ann Lee, ":sid": 0101, ":email": a@x.edu}]}
submission_10:
  :submitters:
  - :name: Ann Lee
    :sid: '0101'
    :email: a@x.edu
  :created_at: !ruby/object:ActiveSupport::TimeWithZone {utc: 2026-02-02}
"""
# Two attempts of one student's, the later one last, and what else the download has.
DOWNLOADS = {
    "Canvas": (["leeann_55_999_z.ipynb", "leeann_LATE_55_1000_a-1.ipynb"], {}),
    "Canvas, anonymous": (["anon_x7Kp2_999_z.ipynb", "LATE_anon_x7Kp2_1000_a.ipynb"], {}),
    "Brightspace": (
        [
            f"4101-880 - Ann Lee - Oct {day}/a.ipynb"
            for day in ("9, 2026 926 PM", "12, 2026 805 AM")
        ],
        {"index.html": ""},
    ),
    "Brightspace, flat": (
        [
            f"4101-880 - Ann Lee - 9 October 2026 {at} - a 2026.ipynb"
            for at in ("1259 PM", "126 PM")
        ],
        {},
    ),
    "Moodle": ([f"{MOODLE}/a.ipynb", f"{MOODLE}/a (1).ipynb"], {f"{MOODLE}/notes.pdf": ""}),
    "Moodle, flat": ([f"{MOODLE}_a.ipynb", f"{MOODLE}_a (1).ipynb"], {}),
    "Blackboard": (
        [f"{BLACKBOARD}1-23-00-00_z.ipynb", f"{BLACKBOARD}2-01-00-00_a.ipynb.json"],
        {f"{BLACKBOARD}{day}.txt": "Name: Ann Lee (alee)" for day in ("1-23-00-00", "2-01-00-00")},
    ),
    "Gradescope": (
        ["export/submission_9/z.ipynb", "export/submission_10/a.ipynb"],
        {"export/submission_metadata.yml": METADATA},
    ),
    "by hand": (["0101.ipynb", "0101 (1).ipynb"], {"__MACOSX/._0101.ipynb": "", "0101.pdf": ""}),
}
ROSTERS = {
    "Canvas": "Student,ID,SIS User ID,SIS Login ID,Section\n    Points Possible,,,,\n"
    '"Lee, Ann",55,0101,alee,A\n"Ng, Bo",56,0102,bng,A\n"Student, Test",57,,f00d,A\n',
    "Moodle": "First name;Last name;ID number;Email address\r\n"
    "Ann;Lee;0101;alee@x.edu\r\n\r\nBo;Ng;0102;bng@x.edu\r\n",
    "Blackboard": "Last Name\tFirst Name\tUsername\tStudent ID\n"
    "Lee\tAnn\talee\t0101\nNg\tBo\tbng\t0102",
    "Canvas, two names": "LastName,FirstName,ID,SIS User ID,SIS Login ID,Section\n"
    "Points Possible,,,,,\nLee,Ann,55,0101,alee,A\nNg,Bo,56,0102,bng,A\nStudent,Test,57,,f00d,A\n",
    "Brightspace": "OrgDefinedId,Username,Last Name,First Name,End-of-Line Indicator\n"
    "#0101,#alee,Lee,Ann,#\n#0102,#bng,Ng,Bo,#\n",
    "titled": "AI 101\n\nNAME,Student No.,student id\nAnn Lee,1.0,0101.0\nBo Ng,2,0102\n",
    "plain, with a title and names": "AI 101\n0101,Ann Lee\n0102,Bo Ng\n",
    "plain": "0101\n0102\n",
    "plain, from a spreadsheet": "sep=;\n0101;\n0102;\n;\n",
}


@pytest.fixture(scope="module")
def blank():
    return Assignment("assignment1").blank


@pytest.fixture
def read(tmp_path, blank):
    def read(*names, roster=""):
        (tmp_path / "roster.csv").write_text(roster, "utf-16" if "\t" in roster else "utf-8")
        listed = read_roster(tmp_path / "roster.csv") if roster else Roster()
        paths = [(tmp_path / name).resolve() for name in names or ["in"]]
        given, files = list(map(str, paths)), read_attempts(paths, "assignment1", blank)
        return by_student(combine([], files, given, given), listed, "assignment1", blank)

    return read


@pytest.mark.parametrize("zipped", [False, True])
@pytest.mark.parametrize("attempts, others", DOWNLOADS.values(), ids=DOWNLOADS)
def test_the_last_attempt_counts(read, hand_in, tmp_path, attempts, others, zipped):
    for age, name in enumerate(attempts):
        os.utime(hand_in(tmp_path / "in" / name, "0101"), (10**9 - 9 * age,) * 2)
    for name, text in others.items():
        (path := tmp_path / "in" / name).parent.mkdir(exist_ok=True)
        path.write_text(text)
    (found,) = read(shutil.make_archive("in", "zip", "in") if zipped else "in")
    assert (found.student, found.file, found.notes) == ("0101", attempts[-1], [])
    assert f"Not marked: {attempts[0]}" in found.flags[0] and not found.doubts


@pytest.mark.parametrize("form", ["%b %d, %Y %I%M %p", "%d %B %Y %I_%M %p", "%Y-%m-%d %H%M"])
def test_brightspaces_dates_are_in_order_through_a_year(form):
    dates = (datetime(2026, 9, 1) + timedelta(minutes=547 * step) for step in range(1000))
    spelled = (re.sub(r" 0(?=\d)", " ", date.strftime(form)) for date in dates)
    files = [downloads.File(PurePosixPath(f"1-2 - A - {each}/a.ipynb")) for each in spelled]
    moments = [named[0].when for named in senders(files).values()]
    assert {later - earlier for earlier, later in pairwise(moments)} == {547 * 60}


@pytest.mark.parametrize("roster", ROSTERS.values(), ids=ROSTERS)
def test_a_roster_names_the_missing_and_the_strangers(read, hand_in, tmp_path, roster):
    hand_in(tmp_path / "in/a.ipynb", 101)
    hand_in(tmp_path / "in/b.ipynb", "nobody")
    ann, bo, stranger = read(roster=roster)
    assert (ann.student, ann.seed_id, bo.student, bo.file) == ("0101", "101", "0102", "")
    assert "not on the roster" in stranger.doubts[0] and not ann.doubts


@pytest.mark.parametrize(
    "roster, cause",
    [
        ("a,b\n1,2", "no column of IDs"),
        ("id,name\n1,A\n1,B", "both have"),
        ("id\n1.2E+11", "rounded"),
    ],
)
def test_a_roster_that_cannot_be_trusted_is_refused(read, roster, cause):
    with pytest.raises(InputError, match=cause):
        read(roster=roster)


@pytest.mark.parametrize(
    "file, declared, student, is_noted",
    [
        ("S10/Assignment1.IPYNB", "s10", "s10", False),
        ("smith_j.s_late.ipynb", "j.s", "j.s", False),
        ("1001.ipynb", 1001, "1001", False),
        ("Untitled.ipynb", "s1", "s1", False),
        ("assignment_1_2026_final.ipynb", "s1", "s1", False),
        ("ann.lee/assignment1.ipynb", "your ID", "ann.lee", True),
        ("a.ipynb", "\ud800", "?", False),
        (f"{BLACKBOARD}1-23-00-00_a.ipynb", "your ID", "alee", True),
    ],
)
def test_whose_a_file_is(read, hand_in, tmp_path, file, declared, student, is_noted):
    hand_in(tmp_path / "in" / file, declared)
    hand_in(tmp_path / "in/.ipynb_checkpoints/old.ipynb", "old")
    (found,) = read()
    assert (found.student, bool(found.notes)) == (student, is_noted)


@pytest.mark.parametrize(
    "code, declared",
    [
        ("student: str = ' s1 '  # me", "s1"),
        ("student = “s1”", "s1"),
        ("student = 'your ID'\nstudent = 's1'\nseed = seed_of(student)\nstudent = 't'", "s1"),
        ("student == 's1'", ""),
    ],
)
def test_the_id_is_the_one_that_drew_the_games(code, declared):
    assert declared_id([Cell(True, code)]) == declared


def test_a_classmates_id_never_takes_the_place_of_the_classmate(read, hand_in, tmp_path):
    for name in ("leeann_55_1_a.ipynb", "ngbo_56_2_0101.ipynb"):
        hand_in(tmp_path / "in" / name, "0101")
    assert ["also in" in each.doubts[0] for each in read()] == [True] * 2
    ann, bo = read(roster=ROSTERS["Canvas"])
    assert (ann.seed_id, bo.student, bo.seed_id) == ("0101", "0102", "0102")
    assert "the ID 0101, which is another" in bo.flags[0]


@pytest.mark.parametrize("roster", ["Canvas", "Canvas, two names"])
@pytest.mark.parametrize(
    "name", ["labellebo", "hwangbo", "weeksbo", "lab", "o_neillbo", "bo2", "leeann"]
)
def test_the_roster_says_whose_an_account_is(read, hand_in, tmp_path, name, roster):
    hand_in(tmp_path / f"in/{name}_56_2_0101.ipynb", "0101")
    hand_in(tmp_path / "in/test_student_57_3_0101.ipynb", "0101")
    ann, bo, stranger = read(roster=ROSTERS[roster])
    assert (ann.file, bo.student, bo.seed_id, bo.doubts) == ("", "0102", "0102", [])
    assert bo.file.startswith(name) and stranger.doubts and not stranger.listed


@pytest.mark.parametrize(
    "file",
    [
        "Zed Roe_72_assignsubmission_file/0101.ipynb",
        "4102-880 - Zed Roe - Oct 9, 2026 926 PM/0101.ipynb",
        "roezed_58_1_0101.ipynb",
        "0102.ipynb",
        "hw_0102_final.ipynb",
        "Bo Ng/0101.ipynb",
    ],
)
def test_an_id_that_something_speaks_against_is_in_doubt(read, hand_in, tmp_path, file):
    hand_in(tmp_path / "in" / file, "0101")
    assert [each.file for each in read(roster=ROSTERS["Moodle"]) if each.doubts] == [file]


def test_a_folder_around_a_download_is_no_account(read, hand_in, tmp_path):
    for name, student in (("leeann_55_1_a", "0101"), ("ngbo_56_2_a", "0102")):
        hand_in(tmp_path / f"in/export_2026_10_09/{name}.ipynb", student)
    assert [each.sender.account for each in read()] == ["55", "56"]


def test_a_name_with_the_assignments_number_is_not_from_canvas(read, hand_in, tmp_path):
    for student in ("0101", "0102"):
        hand_in(tmp_path / f"in/hw_1_{student}_final.ipynb", student)
    for roster in ("", ROSTERS["Canvas"]):
        found = read(roster=roster)
        assert [(each.student, each.doubts) for each in found if each.file] == [
            ("0101", []),
            ("0102", []),
        ]


@pytest.mark.parametrize(
    "names",
    [
        ["Ann 9 Oct/0101.ipynb", "Ann 12 Oct/0101.ipynb"],
        ["0101.ipynb", "0101 final.ipynb"],
        [f"4101-880 - Ann Lee - {day}.10.2026 2126/a.ipynb" for day in (9, 12)],
    ],
)
def test_attempts_that_cannot_be_ordered_are_in_doubt(read, hand_in, tmp_path, names):
    for number, name in enumerate(names):
        hand_in(tmp_path / "in" / name, "0101", last=f"x = {number}")
    (found,) = read()
    assert all(name in found.doubts[0] for name in names)


def test_a_link_or_a_text_is_its_students_and_an_anonymous_file_may_be_late(
    read, hand_in, tmp_path
):
    hand_in(tmp_path / "anonymous/LATE_anon_x7Kp2_9_a.ipynb", "0101")
    assert "was late" in read("anonymous")[0].flags[0]
    (tmp_path / "in").mkdir()
    for name in ("leeann_55_link.html", "ngbo_LATE_56_text.html"):
        (tmp_path / "in" / name).write_text("<html>")
    ann, bo = read(roster=ROSTERS["Canvas"])
    assert ann.file == "leeann_55_link.html" and "a link" in ann.notes[0] and ann.doubts
    assert "was late" in bo.flags[0]


def test_late_work_a_students_own_zip_and_a_wrong_file(read, hand_in, tmp_path):
    hand_in(tmp_path / "own/work/assignment1.ipynb", "s1")
    hand_in(tmp_path / "own/work/assignment2.ipynb", "your ID", "assignment2", blank=True)
    hand_in(tmp_path / "in/ngbo_56_1_a.ipynb", "s2")
    hand_in(tmp_path / "in/ngbo_56_2_a.ipynb", "s2", "assignment4")
    shutil.make_archive("in/leeann_55_1_all", "zip", "own")
    shutil.make_archive(
        "in/cy", "zip", hand_in(tmp_path / "own/work/assignment1.ipynb", "s3").parent
    )
    ann, bo, cy = read()
    assert (ann.file, cy.student) == ("leeann_55_1_all.zip/work/assignment1.ipynb", "s3")
    assert bo.file == "ngbo_56_1_a.ipynb" and "does not look like assignment1" in bo.flags[0]
    hand_in(tmp_path / "late/s2.ipynb", "s2")
    _, bo, _ = read("in", "late")
    assert (bo.file, bo.sender.account) == ("late/s2.ipynb", "56")


@pytest.mark.parametrize(
    "text", ["", "[]", "null", "[" * 10**5, json.dumps({"cells": [3]})], ids=len
)
def test_a_broken_notebook_gets_a_note(read, tmp_path, text):
    (tmp_path / "a.ipynb").write_text(text)
    (found,) = read("a.ipynb")
    assert not found.counted.cells and "cannot be read" in found.notes[0]


@pytest.mark.parametrize(
    "name, size, cause",
    [
        ("../a", 1, "outside"),
        ("/a", 1, "outside"),
        ("a\\..\\..\\b", 1, "outside"),
        ("a", 10**6, "unpack"),
    ],
)
def test_a_bad_zip_is_refused_and_a_students_costs_only_them(
    read, hand_in, tmp_path, monkeypatch, name, size, cause
):
    monkeypatch.setattr(downloads, "MOST_BYTES", 10**5)
    monkeypatch.setattr(downloads, "MOST_FILE_BYTES", 10**5)
    hand_in(tmp_path / "in/ann.ipynb", "ann")
    with zipfile.ZipFile("in/bo.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(f"{name}.ipynb", bytes(size))
    with pytest.raises(InputError, match=cause):
        read("in/bo.zip")
    ann, bo = read()
    assert ann.counted.cells and bo.student == "bo" and cause in bo.notes[0]


def test_a_copy_is_flagged_and_another_answer_is_not(read, hand_in, blank, tmp_path):
    words = "It rises, since there is only one Seer card, and so one of the two must be bluffing."
    hand_in(tmp_path / "in/ann.ipynb", "ann")
    renamed = hand_in(tmp_path / "in/bo.ipynb", "bo")
    names = r"(victims|bluffs|truth|weights|pairs|guess)\b"
    renamed.write_text(re.sub(names, r"my_\1", renamed.read_text()))
    hand_in(
        tmp_path / "in/cy.ipynb",
        "cy",
        changes=[("for game in games", "print(1)\nfor game in games")],
    )
    others = tomllib.loads(
        Path(__file__).with_name("answers").joinpath("assignment1.toml").read_text()
    )
    for way, student in enumerate(("fay", "gus")):
        own = "".join(task["right"][way] for task in others.values())
        hand_in(tmp_path / f"in/{student}.ipynb", student, blank=True, last=own)
    for student in ("dee", "eli"):
        written = [("*Write your answer here.*", words), ("return ...", "return {}")]
        hand_in(tmp_path / f"in/{student}.ipynb", student, blank=True, changes=written)
    work = Assignment("assignment1")
    for student, answer in (("hal", work.model_answers["Question 2"]), ("ivy", "No.")):
        pasted = [cell.source for cell in work.solved if "def posterior_of" in cell.source][-1]
        answers = [("*Write your answer here.*", text) for text in ("", answer)]
        last = pasted * (student == "ivy")
        hand_in(tmp_path / f"in/{student}.ipynb", student, blank=True, changes=answers, last=last)
    flag_copies(found := read(), blank, work.solved, work.model_answers)
    ours = [each.student for each in found if "the book's own" in " ".join(each.flags)]
    assert ours == ["ann", "bo", "cy", "hal", "ivy"]
    assert [[flag for flag in each.flags if "the same" in flag] for each in found] == [
        ["The code is the same, or nearly, as that of bo, cy."],
        *[["The code is the same, or nearly, as that of ann."]] * 2,
        ["Question 1 is the same, or nearly, as that of eli."],
        ["Question 1 is the same, or nearly, as that of dee."],
        *[[]] * 4,
    ]


ONE, TWO = "It goes up a lot, to a half.", "Question 1 had no swaps."


def markdown(text):
    return Cell(False, text)


@pytest.mark.parametrize(
    "arrange",
    [
        lambda q1, a1, q2: [q1, a1._replace(source=f"{a1.source} {ONE}"), q2],
        lambda q1, a1, q2: [
            markdown(q1.source.replace("Question 1", f"Question 1: {ONE}")),
            a1,
            q2,
        ],
        lambda q1, a1, q2: [markdown(" ".join(q1.source.split()) + f" {ONE}"), a1, q2],
        lambda q1, a1, q2: [q1, Cell(True, "x = 1"), Cell(True, f"# {ONE}"), q2],
        lambda q1, a1, q2: [q1, Cell(True, ONE), q2],
        lambda q1, a1, q2: [q1, markdown(ONE), markdown(q2.source.partition("\n")[2])],
        lambda q1, a1, q2: [a1._replace(source=ONE)],
        lambda q1, a1, q2: [markdown(f"**Q1.** {ONE}"), markdown("**question 2**")],
    ],
)
def test_a_written_answer_is_found_in_an_odd_place(blank, arrange):
    cells = [*blank[:-4], *arrange(*blank[-4:-1]), blank[-1]._replace(source=TWO)]
    assert written_answers(cells, blank).answers == {"Question 1": ONE, "Question 2": TWO}


def test_an_answer_that_is_not_found_is_flagged(blank):
    assert written_answers(blank, blank).flags == [
        f"Question {n}: no answer was found." for n in "12"
    ]
    merged = written_answers([*blank[:-3], markdown(ONE), markdown(TWO)], blank)
    assert merged.answers["Question 1"] == f"{ONE} {TWO}" and "heading is gone" in merged.flags[0]
    assert ONE in written_answers([markdown(ONE), *blank], blank).flags[-1]


def test_a_task_is_found_without_its_check_or_without_headings(blank):
    assert stops_of(blank, blank, "night") == [5]
    assert stops_of([cell for cell in blank if "check(" not in cell.source], blank, "night") == [4]
    assert stops_of([cell for cell in blank if cell.is_code], blank, "night") == [5, 13]
