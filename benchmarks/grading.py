"""Time `multimind grade` on a class of sixty: python benchmarks/grading.py ASSIGNMENT

Most hand in the solution. Three are blank, two loop for ever and one ends its process.
"""

import sys
import tempfile
import time
from pathlib import Path

import nbformat
from multimind.book.chapters import Chapter, tagged
from multimind.book.handout import without_solutions
from multimind.grading import grade

from multimind.paths import HOME

FAULTS = {3: "while True: pass", 4: "while True: print('again')", 5: "import os; os._exit(1)"}


def main(assignment: str) -> None:
    source = Chapter(HOME / f"assignments/{assignment}.py")
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as out:
        for number in range(60):
            notebook = without_solutions(source) if number < 3 else source.read()
            tagged(notebook, "parameters").source = f"student = 's{1000 + number}'"
            notebook.cells.append(nbformat.v4.new_code_cell(FAULTS.get(number, "")))
            nbformat.write(notebook, Path(folder, f"s{1000 + number}.ipynb"))
        start = time.perf_counter()
        marks = grade(assignment, folder, out=out)
    print(f"{time.perf_counter() - start:.0f} s. Students, by their points:")
    print(marks.points.value_counts().to_string())


if __name__ == "__main__":
    main(sys.argv[1])
