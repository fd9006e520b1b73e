"""Running one task's tests on a notebook's variables: for the student, and for the grader."""

import inspect
import json
import os
import zlib
from pathlib import Path
from typing import Any

from multimind.errors import one_of
from multimind.extras import need
from multimind.paths import HOME

NO_ID = ("", "your id")
GRADING = "MULTIMIND_GRADING"  # set while a submission runs, which then skips its own checks


def seed_of(student: object) -> int:
    """The seed of a student's own games. It warns if they have not put in their ID."""
    name = str(student).strip().lower()
    if name in NO_ID:
        print("Warning: set `student` to your own ID. Until then, these are not your games.")
    return zlib.crc32(name.encode())


def check(assignment: str, task: str) -> None:
    """Run a task's visible tests on the notebook that calls this, and print a hint if one fails."""
    if os.environ.get(GRADING):
        return
    variables = inspect.stack(0)[1].frame.f_globals
    tests = tests_for(HOME / f"assignments/visible/{assignment}.py", task)
    tests.run(variables)
    for result in tests.test_case_results:
        if not result.passed:
            print(f"Not yet. {result.test_case.failure_message}")
            print(result.message.rpartition("\n  ")[2].partition("\n")[2].strip()[:500])
            return
    print("The visible checks pass.")


def tests_for(file: Path, task: str = "") -> Any:
    """Otter's tests from a file. With a task, only those whose names begin with `task: `."""
    otter = need("otter.test_files.exception_test", "grading", "an assignment")
    tests = otter.ExceptionTestFile.from_string(file.read_text("utf-8"), str(file))
    if task:
        one_of({task_of(case): None for case in tests.test_cases}, task, "task")
        tests.test_cases = [case for case in tests.test_cases if task_of(case) == task]
    return tests


def task_of(case: Any) -> str:
    return case.name.partition(":")[0]


def passes(file: str, task: str, variables: dict[str, Any], owner: str) -> str:
    """Whether each of a task's tests passes, as JSON. The tests know whose games to expect."""
    tests = tests_for(Path(file), task)
    tests.run(variables | {"own_seed": seed_of(owner)})
    return json.dumps([result.passed for result in tests.test_case_results])
