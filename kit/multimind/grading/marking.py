"""Running one notebook, and putting each task's hidden tests to it where that task stands."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from functools import partial
from typing import Any, TypedDict

from multimind.grading import shell
from multimind.grading.checks import RAISED, Raised, Tasks, failure
from multimind.grading.runner import START_SECONDS, Confinement, Lost, Runner

MOST_LOSSES = 3  # of the process to a cell, after which the later cells are not run
MOST_NOTES = 10
WHOLE = 10  # all the cells together may take this many times the limit for one


class Result(TypedDict):
    hints: dict[str, list[str]]  # for each task, one for each test. It is empty if the test passed
    notes: list[str]  # what went wrong in the cells
    overran: float  # the time limit, if anything went past it, and else 0


class Session:
    """A notebook that is being run. If its process is lost, a new one catches up with it."""

    def __init__(
        self, cells: Sequence[str], seconds: float, confinement: Confinement, solutions: str = ""
    ) -> None:
        self.cells, self.seconds, self.confinement = list(cells), seconds, confinement
        self.solutions = solutions
        self.notes: dict[tuple[int, int], str] = {}  # by cell and statement
        self.fatal: list[tuple[int, int]] = []  # the statements that have cost a process
        self.overran = False
        self.runner: Runner | None = None
        self.done = 0  # the cells that this process has run
        self.used = 0.0  # seconds, in the cells that any of the processes finished

    def close(self) -> None:
        if self.runner:
            self.runner.close()
        self.runner = None

    def run_to(self, end: int) -> Runner:
        """The process, once it has run the first `end` cells."""
        while True:
            if not self.runner:
                self.runner, self.done = Runner(self.confinement), 0
                with self.runner.limit(START_SECONDS):
                    self.runner.call(shell.start, self.solutions)
            if self.done >= min(end, len(self.cells)):
                return self.runner
            if self.used > WHOLE * self.seconds:
                self.overran = True
                self._drop_from(self.done, f"The cells took over {WHOLE * self.seconds:g} s in all")
            else:
                self._run_cell(self.runner, self.done)

    def test(self, cases: Sequence[Any], end: int, seed: int) -> list[str]:
        """A hint for each of a task's tests, on the notebook as it stood after `end` cells."""
        runner, hints = self.run_to(end), list[str]()

        def look_up(name: str) -> Any:
            ours = {"own_seed": seed, "set_variable": partial(runner.call, shell.set_variable)}
            return ours[name] if name in ours else runner.call(shell.variable, name)

        try:
            with runner.judging(), runner.limit(self.seconds):
                for case in cases:
                    hints.append(failure(case, look_up))
        except Lost as error:
            self._lose(error)
            hints += [f"Your code {error}."] * (len(cases) - len(hints))
        return hints

    def _run_cell(self, runner: Runner, cell: int) -> None:
        """A statement that fails is noted, and the next one runs."""
        place = (cell, -1)  # while the cell is being parsed
        try:
            with runner.limit(self.seconds) as clock:
                count = self._try(runner, place, shell.load, cell + 1, self.cells[cell])
                for index in range(count if type(count) is int else 0):
                    self._try(runner, place := (cell, index), shell.run, index)
            self.done, self.used = cell + 1, self.used + clock.used
        except Lost as error:
            self._lose(error)
            self.notes[place] = f"Code cell {cell + 1} {error}."
            self.fatal.append(place)
            if len(self.fatal) >= MOST_LOSSES:
                self._drop_from(cell, f"The notebook had to be started again {MOST_LOSSES} times")

    def _try(self, runner: Runner, place: tuple[int, int], *call: Any) -> Any:
        try:
            return None if place in self.fatal else runner.call(*call)
        except Raised as error:
            if len(self.notes) < MOST_NOTES:
                self.notes[place] = f"Code cell {place[0] + 1} raised {error}"
            return None

    def _lose(self, error: Lost) -> None:
        self.overran |= str(error).startswith("took over")
        self.close()

    def _drop_from(self, cell: int, cause: str) -> None:
        if len(self.fatal) > 2 * MOST_LOSSES:  # it ends its process at random, or from a thread
            cell = 0
        del self.cells[cell:]
        self.notes[cell, -2] = f"{cause}, so from code cell {cell + 1} on it was not run."


def mark(
    cells: Sequence[str],
    stops: Mapping[str, Sequence[int]],
    tasks: Tasks,
    seed: int,
    seconds: float,
    confinement: Confinement,
    solutions: Mapping[str, str],
) -> Result:
    """Runs and tests a notebook.

    A task that falls short after another has is run again, with our solutions to the earlier
    ones. So a slip costs only the task that it is in.
    """
    with closing(Session(cells, seconds, confinement)) as session:
        hints = _test(session, stops, tasks, seed)
        session.run_to(len(cells))
    overran, wrong = session.overran, list[str]()
    for task, solution in solutions.items():
        if wrong and any(hints[task]):
            with closing(Session(cells, seconds, confinement, "\n".join(wrong))) as helped:
                again = _test(helped, stops, {task: tasks[task]}, seed)[task]
            overran |= helped.overran
            if points(tasks[task], again) >= points(tasks[task], hints[task]):
                # The student's code writes an error's text, and could put a solution in it.
                hints[task] = [
                    (first or f"{RAISED} an error.") if hint.startswith(RAISED) else hint
                    for first, hint in zip(hints[task], again, strict=True)
                ]
        if any(hints[task]):
            wrong.append(solution)
    notes = [note for _, note in sorted(session.notes.items())]
    return Result(hints=hints, notes=notes, overran=seconds if overran else 0)


def _test(
    session: Session, stops: Mapping[str, Sequence[int]], tasks: Tasks, seed: int
) -> dict[str, list[str]]:
    """Tests each task after so many cells as its `stops` say, and keeps its best result.

    A task that has earned nothing by then is tried once more, in case its answer is further down.
    """
    last, finished = len(session.cells), set()
    hints: dict[str, list[str]] = {}

    def test(task: str, end: int) -> None:
        found = session.test(tasks[task], end, seed)
        if task not in hints or points(tasks[task], found) > points(tasks[task], hints[task]):
            hints[task] = found
        if not any(found) or not session.runner or end == last:
            finished.add(task)

    for end, task in sorted((stop, name) for name in tasks for stop in stops[name]):
        if task not in finished:
            test(task, end)
    for task in tasks:
        if task not in finished and all(hints[task]):
            test(task, last)
    return hints


def points(cases: Sequence[Any], hints: Sequence[str]) -> float:
    return float(sum(case.points for case, hint in zip(cases, hints, strict=True) if not hint))
