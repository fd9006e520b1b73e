"""Marking a class's notebooks, from the platform's download to the files that go back to it."""

import re
from collections.abc import Callable, Sequence
from copy import deepcopy
from functools import partial
from pathlib import Path

import pandas as pd

from multimind.book.chapters import Chapter
from multimind.book.handout import without_solutions
from multimind.errors import InputError, one_of
from multimind.grading.attempts import combine, in_order, judge_content, read_attempts
from multimind.grading.checks import read_tests, seed_of
from multimind.grading.copies import flag_copies
from multimind.grading.gradebook import DOUBTS, Earned, Gradebook
from multimind.grading.marking import Result, mark, points
from multimind.grading.notebooks import Cell, cells_of, code_of, solutions_of, stops_of
from multimind.grading.platforms import IMPORTS
from multimind.grading.record import Row
from multimind.grading.resuming import finish, key_of
from multimind.grading.retired import told_before
from multimind.grading.returns import feedback, outcomes_of, write_returns
from multimind.grading.roster import Roster, read_roster
from multimind.grading.runner import Confinement
from multimind.grading.sandbox import sandbox_command
from multimind.grading.submissions import Submission, by_student
from multimind.grading.uploads import Target, find_target, upload_sheet
from multimind.grading.written import questions_in, written_answers
from multimind.paths import HOME
from multimind.sheets import sheet_text

RESULTS = ".results"


class Assignment:
    """An assignment's notebook, with and without its solutions, and its hidden tests."""

    def __init__(self, name: str) -> None:
        known = sorted(file.stem for file in HOME.glob("assignments/hidden/*.py"))
        if not known:
            raise InputError(
                "this copy has no hidden tests: grade with the book itself, not a handout"
            )
        name = re.sub(r"^(?=\d)", "assignment", Path(name).stem.lower())
        self.name = one_of(known, name, "assignment")
        source = Chapter(HOME / f"assignments/{name}.py")
        self.solved, self.blank = cells_of(source.read()), cells_of(without_solutions(source))
        self.hidden = HOME / f"assignments/hidden/{name}.py"
        self.tasks, self.questions = read_tests(self.hidden), questions_in(self.blank)
        self.title = self.blank[0].source.partition("\n")[0].rpartition(": ")[2].strip("# ")
        self.solutions = solutions_of(self.solved, self.tasks)
        self.model_answers = {
            name: text.partition("**Solution** ")[2] or text
            for name, text in written_answers(self.solved, self.blank).answers.items()
        }

    def job(
        self, cells: Sequence[Cell], student: str, seconds: float, confinement: Confinement
    ) -> tuple[str, Callable[[], Result]]:
        """The key under which a notebook's result is kept, and the function that gives it."""
        code, seed = code_of(cells), seed_of(student)
        stops = {task: stops_of(cells, self.blank, task) for task in self.tasks}
        tests = self.hidden.read_bytes(), self.solutions
        key = key_of(tests, code, stops, seed, bool(confinement.command))
        return key, partial(
            mark, code, stops, self.tasks, seed, seconds, confinement, self.solutions
        )

    def run(
        self,
        submissions: Sequence[Submission],
        again: Sequence[Submission],
        seconds: float,
        confinement: Confinement,
        folder: Path,
        workers: int,
    ) -> list[Result | None]:
        """Each notebook's result. One that `folder` has is used, unless it is to be run `again`."""
        self.rehearse(seconds, confinement, folder)
        jobs = [
            self.job(cells, each.seed_id, seconds, confinement)
            if (cells := each.counted.cells)
            else None
            for each in submissions
        ]
        stale = {
            job[0] for each, job in zip(submissions, jobs, strict=True) if job and each in again
        }

        def is_stale(key: str, result: Result) -> bool:
            return key in stale or 0 < result["overran"] < seconds

        done = finish(
            dict(filter(None, jobs)), folder, workers, confinement.stopping, "grading", is_stale
        )
        return [done[job[0]] if job else None for job in jobs]

    def earned(self, result: Result) -> Earned:
        return {task: points(cases, result["hints"][task]) for task, cases in self.tasks.items()}

    def rehearse(self, seconds: float, confinement: Confinement, folder: Path) -> None:
        """Raises InputError unless the solution gets full marks here. If not, nobody would."""
        cells = [
            cell._replace(source=f"{cell.source}\nstudent = 'teacher'")
            if "parameters" in cell.tags
            else cell
            for cell in self.solved
        ]
        key, job = self.job(cells, "teacher", seconds, confinement)
        key = key_of(key, float(seconds))
        result = finish({key: job}, folder, 1, confinement.stopping, is_stale=_has_failed)[key]
        if _has_failed(key, result):
            failed = [
                f"{task}: {hint}"
                for task, hints in result["hints"].items()
                for hint in hints
                if hint
            ]
            advice = (
                "Raise --seconds"
                if result["overran"]
                else "See 'Changing an assignment' in docs/grading.md"
            )
            raise InputError(
                f"nothing was marked, since the solution of {self.name} does not get full marks "
                f"here. {advice}.\n" + "\n".join([*result["notes"], *failed][:6])
            )


def grade(
    assignment: str,
    folder: str | Path | Sequence[str | Path],
    *,
    roster: str | Path | None = None,
    out: str | Path = "runs/grades",
    seconds: float = 30,
    workers: int = 2,
    regrade: Sequence[str] = (),
    risk_my_files: bool = False,
) -> pd.DataFrame:
    """Mark each student's last notebook, in a sandbox. Returns the gradebook.

    `folder` is a folder, a platform's zip, or a list of them. A cell, or a task's tests, may take
    `seconds`. A folder under `out`, the frame's `attrs["folder"]`, gets the gradebook, the feedback
    and the files to upload. It remembers every file and the roster. Called again, it keeps what you
    have typed, and runs only the notebooks that are new or changed, and those in `regrade`.

    Where there is no sandbox it raises an error, unless you `risk_my_files`.
    """
    work, out = Assignment(str(assignment)), Path(out)
    downloads = [Path(each) for each in ([folder] if isinstance(folder, str | Path) else folder)]
    if not 0 < seconds <= 3600:
        raise InputError(f"the time limit must be above 0 and at most 3600 seconds, not {seconds}")
    if any(out.resolve().is_relative_to(each.resolve()) for each in downloads):
        raise InputError(f"{out} is among the submissions: choose an --out that is outside them")
    book, listed, submissions = _gather(work, downloads, Path(roster) if roster else None, out)
    target = find_target(listed, work.name, work.title)
    again = {
        listed.key(each): each for each in ([regrade] if isinstance(regrade, str) else regrade)
    }
    if unknown := again.keys() - {listed.key(each.student) for each in submissions}:
        raise InputError(f"there is no student {again[unknown.pop()]} to regrade")

    if book.is_retired:
        earned = book.carry_over(submissions, listed)
        told = [told_before(book.path.parent, each.file, book.tasks) for each in submissions]
    else:
        flag_copies(submissions, work.blank, work.solved, work.model_answers)
        private = [*downloads, out, *([Path(roster)] if roster else [])]
        confinement = Confinement(sandbox_command(private, risk_my_files=risk_my_files))
        stale = [each for each in submissions if listed.key(each.student) in again]
        results = work.run(submissions, stale, seconds, confinement, out / RESULTS, workers)
        for found, result in zip(submissions, results, strict=True):
            found.notes += result["notes"] if result else []
        earned = [work.earned(result) if result else {} for result in results]
        told = [outcomes_of(work.tasks, result) if result else {} for result in results]

    rows, left = book.update(submissions, earned, listed)
    texts, uploaded, by_hand = _uploads(work.name, book, target, listed, submissions, rows)
    texts |= feedback(book.tasks, work.questions, told, rows)
    if not book.is_retired:  # which keeps the answers to its own questions
        answers = (f"{name}\n{answer}\n" for name, answer in work.model_answers.items())
        texts["model-answers.txt"] = "\n".join(answers)
    frame = pd.DataFrame(rows)
    frame.attrs["folder"], frame.attrs["target"] = book.path.parent, target
    frame.attrs["copies"] = write_returns(book.path.parent, texts, book.record)
    frame.attrs["by hand"] = by_hand + [row["student"] for row in left]
    frame.attrs["uploaded"], frame.attrs["has roster"] = uploaded, bool(listed.students)
    frame.attrs["is retired"] = book.is_retired
    return frame


def _gather(
    work: Assignment, downloads: Sequence[Path], roster: Path | None, out: Path
) -> tuple[Gradebook, Roster, list[Submission]]:
    """This class's gradebook, its roster, and its submissions from this run and all before it."""
    listed = read_roster(roster) if roster else Roster()
    new = read_attempts(downloads, work.name, work.blank)
    given = [str(each.resolve()) for each in downloads]
    group = partial(by_student, assignment=work.name, blank=work.blank)

    def alone(remembered: Roster) -> list[Submission]:
        return group(combine([], deepcopy(new), given, given), listed if roster else remembered)

    book = Gradebook.for_class(out, work.name, alone, work.tasks, work.questions)
    listed = listed if roster else Roster(book.record.roster)
    book.record.downloads = in_order(book.record.downloads, given)
    for kept in (each for each in book.record.attempts if each.cells):
        judge_content(kept, work.name, work.blank)  # the tasks may have changed since
    files = combine(book.record.attempts, new, given, book.record.downloads)
    book.follow(group(files, listed), listed)
    return book, listed, group(files, listed)


def _uploads(
    name: str,
    book: Gradebook,
    target: Target,
    roster: Roster,
    submissions: Sequence[Submission],
    rows: Sequence[Row],
) -> tuple[dict[str, str], int, list[str]]:
    """Each platform's file, how many marks they have, and whose finished marks none can take."""
    most = target.most or book.most
    finished = [
        (found, round(row["points"] * most / book.most, 4))
        for found, row in zip(submissions, rows, strict=True)
        if not (row["to mark"] or row[DOUBTS])
        and (found.file or row["points"] or any(row[column] != "" for column in book.marks))
    ]
    marks = [(found, mark) for found, mark in finished if found.listed or not roster.students]
    texts, placed = {}, set[int]()
    for file, layout in IMPORTS.items():
        sheet, named = upload_sheet(layout, marks, name, target.heading, most)
        texts[file], placed = sheet_text(sheet), placed | set(map(id, named))
    return texts, len(placed), [found.student for found, _ in finished if id(found) not in placed]


def _has_failed(key: str, result: Result) -> bool:
    return any(map(any, result["hints"].values()))
