"""The files that the platforms import."""

from pathlib import Path

import pytest

from multimind.grading import grade

CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,{}\nPoints Possible,,,,,{}\nAnn Lee,55,0101,a,A"
)


@pytest.fixture
def upload(ran, teacher, hand_in):
    """Marks files that earn 7 of 10, and gives the lines of one platform's file."""

    def upload(name, roster, files=None):
        for file, student in (files or {"0101.ipynb": "0101"}).items():
            hand_in(Path("in", file), student, last="earns = 5")
        Path("roster.csv").write_text(roster, "utf-8")
        grade("assignment1", "in", roster="roster.csv")
        teacher.marks_all()
        grade("assignment1", "in")
        return (teacher.folder / name).read_text("utf-8-sig").splitlines()

    return upload


@pytest.mark.parametrize(
    "headings, possible, heading, most, mark",
    [
        ("Assignment 1 (9)", "100.00", "Assignment 1 (9)", 100, 70),
        ("ASSIGNMENT 1（9）", "１００", "ASSIGNMENT 1(9)", 100, 70),
        ("Assignment 10 (8),Assignment 01 (9)", '5,"25,00"', "Assignment 01 (9)", 25, 17.5),
        ("Assignment 1 redo (8),Assignment 1 (9)", '5,"1,000.00"', "Assignment 1 (9)", 1000, 700),
        (
            "Quiz 1 (8),HW: see through the night (9)",
            "5,20",
            "HW: see through the night (9)",
            20,
            14,
        ),
        ("Quiz 1 (8),Assignment 1 Current Score", "5,(read only)", "assignment1", 10, 7),
    ],
)
def test_marks_are_on_the_scale_of_canvas(upload, headings, possible, heading, most, mark):
    lines = upload("canvas.csv", CANVAS.format(headings, possible))
    assert [line.rpartition(",")[2] for line in lines] == [heading, f"{most:.1f}", f"{mark:.1f}"]


def test_moodle_gets_its_own_scale_and_no_id_that_it_lacks(upload):
    roster = (
        "Identifier,Full name,ID number,Email address,Maximum Grade\n"
        "Participant 71,Ann Lee,0101,a@x.edu,100.00\nParticipant 72,Bo Ng,,b@x.edu,100.00\n"
    )
    senders = {"Ann Lee_71": "0101", "Bo Ng_72": "b", "Zed Roe_73": "0199"}
    files = {f"{who}_assignsubmission_file/a.ipynb": ids for who, ids in senders.items()}
    assert upload("moodle.csv", roster, files) == [
        "Email address,assignment1",
        "a@x.edu,70.0",
        "b@x.edu,70.0",
    ]


@pytest.mark.parametrize(
    "heading, mark", [("", 7), ("Assignment 1 Points Grade <Numeric MaxPoints:50 Weight:5>", 35)]
)
def test_brightspace_gets_its_own_layout(upload, samples, heading, mark):
    roster = (samples / "grading/brightspace.csv").read_text()
    roster = roster.replace("First Name,", f"First Name,{heading},").replace("Orla,", "Orla,,")
    files = {"4101-880 - Orla Fenn - Oct 9, 2026 926 PM/a.ipynb": "0071001"}
    heading = heading or "assignment1 Points Grade <Numeric MaxPoints:10>"
    assert upload("brightspace.csv", roster, files) == [
        f"OrgDefinedId,Username,{heading},End-of-Line Indicator",
        f"#0071001,#ofenn,{mark:.1f},#",
    ]


def test_an_id_that_two_rows_share_is_never_uploaded(upload, teacher):
    assert len(upload("moodle.csv", "0101", {"a.ipynb": "0101", "b.ipynb": "0101"})) == 1
    teacher.type_in({"0101": {"to settle": ""}})
    assert grade("assignment1", "in").attrs["by hand"] == ["0101", "0101"] and not teacher.moodle()
