"""Marking a class's notebooks, from the platform's download to the files that go back to it."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import pandas as pd

from multimind.book.chapters import Chapter
from multimind.book.handout import without_solutions
from multimind.errors import InputError, one_of
from multimind.grading.checks import read_tests, seed_of
from multimind.grading.copies import flag_copies
from multimind.grading.gradebook import Gradebook
from multimind.grading.marking import Result, mark
from multimind.grading.notebooks import Cell, cells_of, code_of, stops_of
from multimind.grading.resuming import finish, key_of
from multimind.grading.returns import write_feedback, write_uploads
from multimind.grading.roster import Roster, id_key
from multimind.grading.runner import Confinement
from multimind.grading.sandbox import sandbox_command
from multimind.grading.submissions import read_submissions
from multimind.grading.written import questions_in, written_answers
from multimind.paths import HOME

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

    def job(
        self, cells: Sequence[Cell], student: str, seconds: float, confinement: Confinement
    ) -> tuple[str, Callable[[], Result]]:
        """The key under which a notebook's result is kept, and the function that gives it."""
        code, seed = code_of(cells), seed_of(student)
        stops = {task: stops_of(cells, self.blank, task) for task in self.tasks}
        key = key_of(self.hidden.read_bytes(), code, stops, seed, bool(confinement.command))
        return key, partial(mark, code, stops, self.tasks, seed, seconds, confinement)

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
    and the files to upload. Called again, it keeps the marks that you have typed in, and runs only
    the notebooks that are new or changed, and those of the students in `regrade`.

    Where there is no sandbox it raises an error, unless you `risk_my_files`.
    """
    work, out = Assignment(str(assignment)), Path(out)
    downloads = [Path(each) for each in ([folder] if isinstance(folder, str | Path) else folder)]
    if not 0 < seconds <= 3600:
        raise InputError(f"the time limit must be above 0 and at most 3600 seconds, not {seconds}")
    if any(out.resolve().is_relative_to(each.resolve()) for each in downloads):
        raise InputError(f"{out} is among the submissions: choose an --out that is outside them")
    listed = Roster(Path(roster) if roster else None)
    submissions = read_submissions(downloads, work.name, work.blank, listed)
    flag_copies(submissions, work.blank)
    again = {id_key(each) for each in ([regrade] if isinstance(regrade, str) else regrade)}
    if unknown := again - {id_key(each.student) for each in submissions}:
        raise InputError(f"there is no student {min(unknown)} to regrade")
    book = Gradebook.for_class(out, work.name, submissions, work.tasks, work.questions)
    book.check()

    private = [*downloads, out, *([Path(roster)] if roster else [])]
    confinement = Confinement(sandbox_command(private, risk_my_files=risk_my_files))
    work.rehearse(seconds, confinement, out / RESULTS)
    jobs = [
        work.job(each.cells, each.seed_id, seconds, confinement) if each.cells else None
        for each in submissions
    ]
    stale = {
        job[0]
        for each, job in zip(submissions, jobs, strict=True)
        if job and id_key(each.student) in again
    }

    def is_stale(key: str, result: Result) -> bool:
        return key in stale or 0 < result["overran"] < seconds

    done = finish(
        dict(filter(None, jobs)), out / RESULTS, workers, confinement.stopping, "grading", is_stale
    )
    results = [done[job[0]] if job else None for job in jobs]

    rows, home = book.update(submissions, results), book.path.parent
    write_feedback(book, submissions, results, rows)
    answers = written_answers(work.solved, work.blank).answers
    model = [
        f"{name}\n{text.partition('**Solution** ')[2] or text}\n" for name, text in answers.items()
    ]
    (home / "model-answers.txt").write_text("\n".join(model), "utf-8")
    frame = pd.DataFrame(rows)
    frame.attrs["folder"] = home
    frame.attrs["by hand"] = write_uploads(home, work.name, listed, submissions, rows)
    return frame


def _has_failed(key: str, result: Result) -> bool:
    return any(map(any, result["hints"].values()))
