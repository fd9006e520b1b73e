import csv
import re
import shutil
import sys
from pathlib import Path

import nbformat
import pytest

from multimind.book.chapters import Chapter, tagged
from multimind.book.handout import without_solutions
from multimind.grading import course
from multimind.paths import HOME


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    """The commands write to `runs` in the current folder."""
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def sandbox():
    if sys.platform != "linux" or not shutil.which("bwrap"):
        pytest.skip("needs Linux and bubblewrap")


@pytest.fixture
def no_sandbox(monkeypatch):
    """Call it, and this computer has no sandbox."""
    return lambda: monkeypatch.setenv("PATH", "")


@pytest.fixture
def hand_in():
    """Saves a student's notebook: the handout's, with the solutions typed into its blanks.

    `answers` has other code for the blanks.
    """

    def hand_in(
        path, student, name="assignment1", *, blank=False, answers=(), changes=(), first="", last=""
    ):
        source = Chapter(HOME / f"assignments/{name}.py")
        notebook, solved = without_solutions(source), source.read().cells
        solutions = [cell for cell in solved if "solution" in cell.metadata.get("tags", ())]
        blanks = [cell for cell in notebook.cells if "attempt" in cell.metadata.get("tags", ())]
        for cell, solution in zip(blanks, solutions, strict=True):
            if cell.cell_type == "code" and not blank:
                cell.source = solution.source
        for cell, answer in zip(blanks, answers, strict=False):
            cell.source = answer
        tagged(notebook, "parameters").source = f"student = {student!r}\n{first}"
        for old, new in changes:
            cell = next(each for each in notebook.cells if old in each.source)
            cell.source = cell.source.replace(old, new)
        notebook.cells.append(nbformat.v4.new_code_cell(last))
        path.parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(notebook, path)
        return path

    return hand_in


@pytest.fixture
def ran(monkeypatch):
    """No notebook is run: each gets 8 points, or N if it has `earns = N`. Lists their seeds."""
    seeds = []

    def mark(code, stops, tasks, seed, *limits):
        seeds.append(seed)
        left, hints = int([8, *re.findall(r"earns = (\d)", "".join(code))][-1]), {}
        for task, cases in tasks.items():
            hints[task] = []
            for case in cases:
                left -= case.points
                hints[task].append("No." if left < 0 else "")
        return {"hints": hints, "notes": [], "overran": 0}

    monkeypatch.setattr(course, "mark", mark)
    monkeypatch.setattr(course, "sandbox_command", lambda *given, **named: [])
    return seeds


class Teacher:
    """Reads and types in the files of assignment 1."""

    folder = Path("runs/grades/assignment1")

    def rows(self, name="gradebook.csv"):
        with open(self.folder / name, encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def save(self, rows, separator=",", encoding="utf-8-sig"):
        """As a spreadsheet does: sorted anew, and with no zero before a number."""
        path = self.folder / "gradebook.csv"
        with open(path, "w", encoding=encoding, errors="replace", newline="") as file:
            writer = csv.DictWriter(file, list(max(rows, key=len)), delimiter=separator)
            writer.writeheader()
            writer.writerows(row | {"student": row["student"].lstrip("0")} for row in rows[::-1])

    def type_in(self, cells, *how):
        """`cells` has, for a row's student or file, what to type in which column."""
        typed = {key.lstrip("0"): value for key, value in cells.items()}
        rows = [
            row | typed.get(row["student"].lstrip("0"), {}) | cells.get(row["file"], {})
            for row in self.rows()
        ]
        self.save(rows, *how)

    def marks_all(self):
        """Gives a point for each written answer."""
        both = {"Question 1, points": "1", "Question 2, points": "1"}
        self.type_in({row["file"]: both for row in self.rows() if row["file"]})

    def canvas(self):
        """The mark that each account would get."""
        return {row["ID"]: float([*row.values()][-1]) for row in self.rows("canvas.csv")[1:]}

    def moodle(self):
        rows = [[*row.values()] for row in self.rows("moodle.csv")]
        return {row[0]: float(row[-1]) for row in rows}


@pytest.fixture
def teacher():
    return Teacher()
