"""Time `multimind grade` on a class of sixty: python benchmarks/grading.py ASSIGNMENT

Most hand in the solution. Three are blank, two loop for ever and one ends its process.
"""

import shutil
import sys
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

import nbformat

from multimind.book.chapters import Chapter, tagged
from multimind.book.handout import without_solutions
from multimind.grading import grade
from multimind.grading.runner import Runner, _usage
from multimind.paths import HOME

FAULTS = {3: "while True: pass", 4: "while True: print('again')", 5: "import os; os._exit(1)"}


def write_class(assignment: str, folder: Path) -> None:
    """As Canvas names the files."""
    source = Chapter(HOME / f"assignments/{assignment}.py")
    folder.mkdir()
    for number in range(60):
        notebook = without_solutions(source) if number < 3 else source.read()
        tagged(notebook, "parameters").source = f"student = 's{1000 + number}'"
        notebook.cells.append(nbformat.v4.new_code_cell(FAULTS.get(number, "")))
        nbformat.write(notebook, folder / f"student_{number}_{500 + number}_{assignment}.ipynb")


def main(assignment: str) -> None:
    sandboxes, kill = [], Runner._kill

    def count_and_kill(runner: Runner, cause: str) -> list:
        """A sandbox's CPU time does not reach `getrusage` once it has been killed."""
        if not runner._cause:
            sandboxes.append(_usage(runner._family())[0])
        return kill(runner, cause)

    with tempfile.TemporaryDirectory() as name, patch.object(Runner, "_kill", count_and_kill):
        write_class(assignment, folder := Path(name, "class"))
        download = shutil.make_archive(str(folder), "zip", folder)
        wall, own = time.perf_counter(), time.process_time()
        marks = grade(assignment, download, out=Path(name, "out"))
        wall, own = time.perf_counter() - wall, time.process_time() - own
    print(f"{wall:.0f} s. CPU: {sum(sandboxes):.0f} s in the sandboxes, {own:.0f} s in the grader.")
    print(marks.points.value_counts().rename("students").to_string())


if __name__ == "__main__":
    main(sys.argv[1])
