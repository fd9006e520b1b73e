"""Marking a folder of submissions with an assignment's hidden tests."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path
from threading import Event
from typing import Any

import pandas as pd
from multimind.book.chapters import Chapter
from multimind.book.handout import without_solutions
from multimind.grading.checks import task_of, tests_for
from multimind.grading.kernel import Failed, Lost, new_kernel
from multimind.grading.submissions import Submission, read_submissions, written_answers
from multimind.sheets import write_sheet
from tqdm.auto import tqdm

from multimind.errors import InputError, one_of
from multimind.paths import HOME

MOST_OVERRUNS = 3  # of a notebook's cells, after which the rest are not run
Tasks = dict[str, list[Any]]  # Otter's test cases, by task


def grade(
    assignment: str,
    folder: str | Path,
    *,
    out: str | Path = "runs/grades",
    seconds: float = 30,
    workers: int = 2,
) -> pd.DataFrame:
    """Run each notebook in `folder`, and then the hidden tests on it. Returns the gradebook.

    A cell, or a task's tests, may take `seconds`. A new folder under `out` gets the gradebook,
    feedback for each student and the model answers. It is the frame's `attrs["folder"]`.
    """
    known = sorted(file.stem for file in HOME.glob("assignments/hidden/*.py"))
    if not known:
        raise InputError("this copy has no hidden tests: grade with the book itself, not a handout")
    name = re.sub(r"^(?=\d)", "assignment", Path(assignment).stem.lower())
    hidden = HOME / f"assignments/hidden/{one_of(known, name, 'assignment')}.py"
    if not 0 < seconds <= 3600:
        raise InputError(f"the time limit must be above 0 and at most 3600 seconds, not {seconds}")
    source = Chapter(HOME / f"assignments/{name}.py")
    if Path(out).resolve().is_relative_to(Path(folder).resolve()):
        raise InputError(f"{out} is among the submissions: choose an --out that is outside them")
    submissions = read_submissions(Path(folder), name, blank := without_solutions(source))
    tasks: Tasks = {}
    for case in tests_for(hidden).test_cases:
        tasks.setdefault(task_of(case), []).append(case)
    home = _new_folder(Path(out), name)
    answers = written_answers(source.read(), blank)
    stopping = Event()

    def mark(submission: Submission) -> dict[str, Any]:
        passed = _run(submission, hidden, tasks, seconds, stopping)
        feedback = home / "feedback" / f"{submission.file}.txt"
        feedback.parent.mkdir(parents=True, exist_ok=True)
        feedback.write_text(_feedback(submission, tasks, passed), "utf-8", errors="replace")
        return _row(submission, tasks, passed, list(answers))

    with ThreadPoolExecutor(workers) as pool:
        try:
            rows = list(tqdm(pool.map(mark, submissions), "grading", len(submissions), unit="file"))
        finally:
            stopping.set()
    write_sheet(home / "gradebook.csv", [list(rows[0]), *(list(row.values()) for row in rows)])
    model = [f"{q}\n{text.removeprefix('**Solution** ')}\n" for q, text in answers.items()]
    (home / "model-answers.txt").write_text("\n".join(model), "utf-8")
    gradebook = pd.DataFrame(rows)
    gradebook.attrs["folder"] = home
    return gradebook


def _new_folder(out: Path, name: str) -> Path:
    """An earlier gradebook may have marks typed into it, so none is ever written over."""
    names = (out / (name if number == 1 else f"{name}-{number}") for number in count(1))
    (folder := next(each for each in names if not each.exists())).mkdir(parents=True)
    return folder


def _run(
    submission: Submission, hidden: Path, tasks: Tasks, seconds: float, stopping: Event
) -> dict[str, list[bool]]:
    """For each task, which of its tests passed. What goes wrong is added to the notes."""
    passed = {task: [False] * len(cases) for task, cases in tasks.items()}
    if not submission.code or stopping.is_set():
        return passed
    place = "The kernel"
    try:
        with new_kernel(stopping) as kernel:
            overruns = 0
            for number, cell in enumerate(submission.code, 1):
                place = f"Code cell {number}"
                try:
                    kernel.run(cell, seconds)
                except Failed as error:
                    submission.notes.append(f"{place} {error}")
                    overruns += str(error).startswith("took")
                if overruns == MOST_OVERRUNS:
                    submission.notes.append("The cells after it were not run.")
                    break
            for task in tasks:
                place = f"The test of {task}"
                call = f"_passes({str(hidden)!r}, {task!r}, globals(), {submission.owner!r})"
                try:
                    code = "from multimind.grading.checks import passes as _passes"
                    passed[task] = json.loads(kernel.run(code, seconds, call))
                except Failed as error:
                    submission.notes.append(f"{place} {error}")
    except (Lost, Failed) as error:
        submission.notes.append(f"{place} {error}, so nothing after it was marked.")
    return passed


def _points(cases: list[Any], passed: list[bool]) -> float:
    return float(sum(case.points for case, ok in zip(cases, passed, strict=True) if ok))


def _row(
    submission: Submission, tasks: Tasks, passed: dict[str, list[bool]], questions: list[str]
) -> dict[str, Any]:
    points = {task: _points(cases, passed[task]) for task, cases in tasks.items()}
    most = float(sum(case.points for cases in tasks.values() for case in cases))
    row: dict[str, Any] = {"student": submission.owner, "file": submission.file, **points}
    row |= {"points": sum(points.values()), "out of": most, "notes": " | ".join(submission.notes)}
    for question in questions:
        row |= {question: submission.written.get(question, ""), f"{question}, points": ""}
    return row


def _feedback(submission: Submission, tasks: Tasks, passed: dict[str, list[bool]]) -> str:
    lines = [f"Feedback for {submission.owner}", *submission.notes]
    for task, cases in tasks.items():
        most = sum(case.points for case in cases)
        lines.append(f"\n{task}: {_points(cases, passed[task]):g} of {most:g}")
        for case, ok in zip(cases, passed[task], strict=True):
            about = case.name.partition(": ")[2]
            lines.append(
                f"  passed: {about}" if ok else f"  FAILED: {about}. {case.failure_message}"
            )
    return "\n".join([*lines, "\nYour written answers are marked by your teacher.\n"])
