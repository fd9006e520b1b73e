"""Reading what a student handed in: whose it is, its code, and its written answers."""

import ast
import re
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import jupytext
from multimind.grading.checks import NO_ID
from nbformat import NotebookNode

from multimind.errors import InputError

MOST_BYTES = 50_000_000
QUESTION = re.compile(r"#+\s*(Question \d+)")


@dataclass
class Submission:
    file: str  # within the folder
    owner: str
    code: list[str] = field(default_factory=list)  # the cells
    written: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)  # what went wrong


def read_submissions(folder: Path, assignment: str, blank: NotebookNode) -> list[Submission]:
    """One for each student's file, even if it cannot be read. `blank` is the students' copy."""
    names = sorted(file.relative_to(folder) for file in folder.rglob("*") if file.is_file())
    names = [name for name in names if not any(part[0] in "._" for part in name.parts)]
    notebooks = {name.with_suffix("") for name in names if name.suffix.lower() == ".ipynb"}
    names = [n for n in names if n.suffix.lower() == ".ipynb" or n.with_suffix("") not in notebooks]
    if not any(name.suffix.lower() in (".ipynb", ".py") for name in names):
        raise InputError(f"{folder} is not a folder with notebooks in it")
    found = [_read(folder, name, assignment, blank) for name in names]
    for each in found:
        if sum(other.owner.lower() == each.owner.lower() for other in found) > 1:
            each.notes.append("Another file has the same ID.")
    return found


def written_answers(notebook: NotebookNode, blank: NotebookNode) -> dict[str, str]:
    """Under each question's heading, the lines of Markdown that the students' copy lacks."""
    given = {line.strip() for cell in blank.cells for line in cell.source.splitlines()}
    answers: dict[str, list[str]] = {}
    lines: list[str] = []
    for cell in notebook.cells:
        for line in cell.source.splitlines() if cell.cell_type != "code" else ():
            if heading := QUESTION.match(line):
                lines = answers.setdefault(heading[1], [])
            elif line.strip() not in given:
                lines.append(line.strip())
    return {question: " ".join(lines) for question, lines in answers.items()}


def _read(folder: Path, name: Path, assignment: str, blank: NotebookNode) -> Submission:
    in_own_folder = len(name.parts) > 1 and name.stem.lower() == assignment
    found = Submission(name.as_posix(), name.parent.name if in_own_folder else name.stem)
    try:
        notebook = _notebook(folder / name)
    except InputError as error:
        found.notes.append(str(error))
        return found
    found.code = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    found.written = written_answers(notebook, blank)
    declared = _declared_id(found.code)
    as_a_word = rf"(?<![^\W_]){re.escape(declared)}(?![^\W_])"
    if declared.lower() in NO_ID:
        found.notes.append("The notebook does not set `student` to an ID.")
    elif re.search(as_a_word, name.with_suffix("").as_posix(), re.IGNORECASE):
        found.owner = declared
    else:
        found.notes.append(f"The notebook has the ID {declared}, which its file's name does not.")
    return found


def _notebook(file: Path) -> NotebookNode:
    if not (kind := {".ipynb": "ipynb", ".py": "py:percent"}.get(file.suffix.lower())):
        raise InputError("This file is not a notebook.")
    try:
        if file.stat().st_size > MOST_BYTES:
            raise ValueError(f"it has over {MOST_BYTES:,} bytes")
        notebook = jupytext.reads(file.read_text("utf-8-sig"), kind)
        if not all(isinstance(cell.source, str) and cell.cell_type for cell in notebook.cells):
            raise ValueError("a cell has no text")
    except Exception as error:  # nbformat and jupytext raise many kinds
        raise InputError(f"This file cannot be read as a notebook: {error}"[:200]) from None
    return notebook


def _declared_id(cells: list[str]) -> str:
    """The last value given to `student`, so that papermill's parameters count too."""
    declared = ""
    for value in re.findall(r"^student\s*=(.+)", "\n".join(cells), re.MULTILINE):
        with suppress(ValueError, SyntaxError):
            declared = str(ast.literal_eval(value.strip())).strip()
    return declared
