import shutil
import sys

import nbformat
import pytest

from multimind.book.chapters import Chapter, tagged
from multimind.book.handout import without_solutions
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
    """Saves a student's notebook: the handout's, with the solutions typed into its blanks."""

    def hand_in(path, student, name="assignment1", *, blank=False, changes=(), first="", last=""):
        source = Chapter(HOME / f"assignments/{name}.py")
        notebook, solved = without_solutions(source), source.read().cells
        solutions = [cell for cell in solved if "solution" in cell.metadata.get("tags", ())]
        blanks = [cell for cell in notebook.cells if "attempt" in cell.metadata.get("tags", ())]
        for cell, solution in zip(blanks, solutions, strict=True):
            if cell.cell_type == "code" and not blank:
                cell.source = solution.source
        tagged(notebook, "parameters").source = f"student = {student!r}\n{first}"
        for old, new in changes:
            cell = next(each for each in notebook.cells if old in each.source)
            cell.source = cell.source.replace(old, new)
        notebook.cells.append(nbformat.v4.new_code_cell(last))
        path.parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(notebook, path)
        return path

    return hand_in
