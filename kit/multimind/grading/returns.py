"""What goes back: the files that Canvas and Moodle import, and each student's feedback."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from multimind.grading.checks import Tasks
from multimind.grading.gradebook import Gradebook, Row
from multimind.grading.marking import Result
from multimind.grading.roster import Roster
from multimind.grading.spreadsheets import column_key
from multimind.grading.submissions import Submission
from multimind.sheets import write_sheet

CANVAS = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]


def write_uploads(
    folder: Path,
    assignment: str,
    roster: Roster,
    submissions: Sequence[Submission],
    rows: Sequence[Row],
) -> list[str]:
    """Writes the marks that are final. Returns the students whose marks must be entered by hand."""
    # Canvas knows an assignment by the number in its column's name: `Assignment 1 (4711)`.
    ours = re.compile(rf"{re.escape(column_key(assignment))}(?!\d)")
    known = [each for each in roster.header if ours.match(column_key(each.rpartition(" (")[0]))]
    canvas: list[Sequence[object]] = [[*CANVAS, known[0] if len(known) == 1 else assignment]]
    canvas.append(["Points Possible", "", "", "", "", rows[0]["out of"]])
    moodle: list[Sequence[object]] = [["ID number", "Email address", assignment]]
    by_hand = []
    for submission, row in zip(submissions, rows, strict=True):
        if row["to mark"] or not (submission.file or row["points"]):
            continue
        listed = submission.listed.row if submission.listed and submission.is_certain else {}
        sender = submission.sender
        account = (
            sender.account if sender and sender.platform == "Canvas" else listed.get("canvasid", "")
        )
        if listed.get("canvasid", account) != account:  # the ID inside is another student's
            listed = {}
        if account or submission.is_certain:
            number = listed.get("sisuserid", "") if account else submission.student
            others = [listed.get("sisloginid", ""), listed.get("section", "")]
            canvas.append(
                [submission.name or submission.student, account, number, *others, row["points"]]
            )
        if submission.is_certain:
            email = listed.get("emailaddress") or listed.get("email", "")
            moodle.append([submission.student, email, row["points"]])
        elif not account:
            by_hand.append(submission.student)
    write_sheet(folder / "canvas.csv", canvas)
    write_sheet(folder / "moodle.csv", moodle)
    return by_hand


def write_feedback(
    book: Gradebook,
    submissions: Sequence[Submission],
    results: Sequence[Result | None],
    rows: Sequence[Row],
) -> None:
    """A text file for each student, under the name that their file came with."""
    taken: Counter[str] = Counter()
    for submission, result, row in zip(submissions, results, rows, strict=True):
        if not submission.file:
            continue
        lines = [f"Feedback for {submission.student}: {row['points']:g} of {row['out of']:g}"]
        lines += [row["comment"].removeprefix("'"), *row["notes"].split(" | ")]
        lines += _tasks(book.tasks, result, row) if result else []
        for name, question in book.questions.items():
            mark = row[f"{name}, points"]
            lines.append(
                f"\n{name}: "
                + ("not marked yet" if mark == "" else f"{mark:g} of {question.points:g}")
            )
        lines.append(f"\nAdjustment: {row['adjustment']:+g}" if row["adjustment"] else "")
        text = re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", "\n".join(filter(None, lines)))
        name = _file_name(submission.file)
        taken[name.casefold()] += 1
        path = book.path.parent / "feedback" / (name + "+" * (taken[name.casefold()] - 1) + ".txt")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text + "\n", "utf-8", errors="replace")


def _tasks(tasks: Tasks, result: Result, row: Row) -> list[str]:
    lines = []
    for task, cases in tasks.items():
        lines.append(f"\n{task}: {row[task]:g} of {sum(case.points for case in cases):g}")
        for case, hint in zip(cases, result["hints"][task], strict=True):
            about = case.name.partition(": ")[2]
            lines.append(f"  FAILED: {about}. {hint}" if hint else f"  passed: {about}")
    return lines


def _file_name(file: str) -> str:
    """A path that any system can write: short, at most three deep, and with no odd characters."""
    parts = [re.sub(r"[^\w .,()@'-]", "_", part) for part in PurePosixPath(file).parts]
    parts = [part.encode()[:180].decode(errors="ignore").strip(". ") or "_" for part in parts]
    folders = [re.sub(r"\.txt$", "_txt", part, flags=re.IGNORECASE) for part in parts[:-1][:2]]
    return "/".join([*folders, parts[-1]])
