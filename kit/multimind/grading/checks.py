"""Running an assignment's tests on a notebook's variables: for the student, and for the grader."""

import inspect
import os
import traceback
import zlib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from multimind.errors import InputError
from multimind.extras import need
from multimind.own import LIBRARIES
from multimind.paths import HOME

NO_ID = ("", "your id")
RAISED = "Your code raised"
GRADING = "MULTIMIND_GRADING"  # set while a submission runs, which then skips its own checks
Tasks = dict[str, list[Any]]  # Otter's test cases, by task


class Hint(AssertionError):
    """A test has failed, and knows what to tell the student."""


class Raised(Exception):
    """The student's code raised an error in its own process. This has the error's text."""


def seed_of(student: object) -> int:
    """The seed of a student's own games. It warns if they have not put in their ID."""
    name = str(student).strip().lower()
    if name in NO_ID:
        print("Warning: set `student` to your own ID. Until then, these are not your games.")
    return zlib.crc32(name.encode())


def expect(condition: object, hint: str) -> None:
    """Fail a test with this hint for the student, unless the condition holds."""
    if not condition:
        raise Hint(hint)


def expect_close(
    found: Any, wanted: Any, slips: Mapping[str, Any] | None = None, tolerance: float = 1e-6
) -> None:
    """Fail a test unless an answer has the wanted numbers, in the wanted shape.

    `slips` has hints, each with the numbers that its mistake would give.
    """

    def numbers(value: Any) -> np.ndarray:
        return np.array(value.tolist() if hasattr(value, "tolist") else value, float)

    def matches(other: Any) -> bool:
        return np.allclose(numbers(found), numbers(other), rtol=0, atol=tolerance)

    if numbers(found).shape != numbers(wanted).shape:
        raise ValueError("the answer has another shape")
    if not matches(wanted):
        for hint, slipped in (slips or {}).items():
            expect(not matches(slipped), hint)
        expect(np.isfinite(numbers(found)).all(), "The answer has a None, a NaN or an infinity.")
        raise AssertionError


def check(assignment: str, task: str) -> None:
    """Run a task's visible tests on the notebook that calls this, and print a hint if one fails."""
    if os.environ.get(GRADING):
        return
    variables = inspect.stack(0)[1].frame.f_globals
    tasks = read_tests(HOME / f"assignments/visible/{assignment}.py")
    if task not in tasks:
        raise InputError(
            f"{assignment} has no task {task!r}, only {', '.join(tasks)}. If this notebook is from "
            "another handout, install the package that came with it, or start from the new notebook"
        )
    for case in tasks[task]:
        if hint := failure(case, lambda name: variables.get(name, ...), is_visible=True):
            print(f"Not yet. {hint}")
            return
    print("The visible checks pass.")


def read_tests(file: Path) -> Tasks:
    """A file of tests in Otter's exception format. Each one's name begins with `task: `."""
    otter = need("otter.test_files.exception_test", "grading", "an assignment")
    tasks: Tasks = {}
    for case in otter.ExceptionTestFile.from_string(file.read_text("utf-8"), str(file)).test_cases:
        tasks.setdefault(case.name.partition(":")[0], []).append(case)
    return tasks


def failure(case: Any, look_up: Callable[[str], Any], *, is_visible: bool = False) -> str:
    """What to tell the student if a test fails, and else nothing.

    `look_up` gives a variable of the notebook, or `...`. Of a hidden test, only its hints are told.
    """
    test, general = case.body.test_func, case.failure_message or "The answer is wrong."
    try:
        arguments = {name: look_up(name) for name in inspect.signature(test).parameters}
        if unset := [name for name, value in arguments.items() if value is ...]:
            return f"Your notebook does not yet set `{'` or `'.join(unset)}`."
        test(**arguments)
    except Hint as hint:
        return str(hint)
    except Raised as error:
        return f"{RAISED} {error}"
    except Exception as error:
        if is_visible and _own_frames(error, test.__code__.co_filename):
            return f"{RAISED} {error_text(error, test.__code__.co_filename)}"
        if isinstance(error, AssertionError):
            return f"{general}\n{str(error)[:500]}".strip() if is_visible else general
        return f"The answer does not have the form that the task asks for. {general}"
    return ""


def error_text(error: BaseException, tests: str = "") -> str:
    """An error, with the last line of the student's code that led to it."""
    text = f"{type(error).__name__}: {error}"[:200]
    if not (frames := _own_frames(error, tests)):
        return text
    last = frames[-1]
    place = "its cell" if tests else Path(last.filename).name  # a kernel's file names mean nothing
    return f"{text} ({place}, line {last.lineno}): {(last.line or '')[:120]}".removesuffix(": ")


def _own_frames(error: BaseException, tests: str) -> list[traceback.FrameSummary]:
    return [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if frame.filename not in (tests, "<string>")
        and not frame.filename.startswith(LIBRARIES)
        and "site-packages" not in frame.filename
    ]
