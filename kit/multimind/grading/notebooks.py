"""A file that was handed in, as cells: whose it says it is, and where each task stands in it."""

import ast
import json
import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import jupytext

from multimind.errors import InputError
from multimind.grading.checks import NO_ID
from multimind.grading.downloads import File

MOST_CHARACTERS = 1_000_000  # of code and text. Outputs and pictures do not count
MOST_CELLS = 2_000
PICTURE = re.compile(r"data:image/[\w+.-]{1,20};base64,[\w+/=]*")
IMPORT = re.compile(r"^(?:import|from) [^(#\n]*(?:\([^)]*\))?", re.MULTILINE)
STUDENT = re.compile(r"^student[ \t]*(?::[ \t]*\w+[ \t]*)?=(?!=)(.{1,200})", re.MULTILINE)


class Cell(NamedTuple):
    is_code: bool
    source: str
    tags: tuple[str, ...] = ()


def cells_of(notebook: Any) -> list[Cell]:
    """From the JSON of a notebook. The handout's cell that installs the package is left empty."""
    cells = []
    for cell in notebook["cells"]:
        tags = tuple(map(str, (cell.get("metadata") or {}).get("tags") or ()))
        source = "" if "install" in tags else PICTURE.sub("(a picture)", "".join(cell["source"]))
        source = source.encode(errors="replace").decode().replace("\r\n", "\n")
        cells.append(Cell(cell["cell_type"] == "code", source, tags))
    return cells


def read_cells(file: File) -> list[Cell]:
    """A notebook's cells, or InputError with the reason in words for the student."""
    name = file.path.name.lower()
    is_script = name.endswith(".py")
    if file.open and not (is_script or re.search(r"\.(ipynb([^a-z]{0,9}\.txt)?|json)$", name)):
        kind = "a link, typed text or a web page, and " if name.endswith(".html") else ""
        raise InputError(f"This file is {kind}not a notebook.")
    data = file.read()
    try:
        if is_script and len(data) > MOST_CHARACTERS:
            raise ValueError("it is too long")
        text = data.decode("utf-8-sig", errors="replace")
        cells = cells_of(jupytext.reads(text, "py:percent") if is_script else json.loads(data))
        if len(cells) > MOST_CELLS or sum(len(cell.source) for cell in cells) > MOST_CHARACTERS:
            raise ValueError(f"it has over {MOST_CELLS:,} cells or {MOST_CHARACTERS:,} characters")
    except Exception as error:  # any JSON can be handed in, and jupytext raises many kinds
        raise InputError(f"This file cannot be read as a notebook: {error}"[:200]) from None
    return cells


def code_of(cells: Iterable[Cell]) -> list[str]:
    return [cell.source for cell in cells if cell.is_code]


def added_lines(cells: Iterable[Cell], blank: Iterable[Cell]) -> list[str]:
    """The lines of code that the students' copy lacks, but for the one that sets the ID."""
    given = {line.strip() for source in code_of(blank) for line in source.splitlines()} | {""}
    lines = (line for source in code_of(cells) for line in source.splitlines())
    return [line for line in lines if line.strip() not in given and not STUDENT.match(line)]


def declared_id(cells: Iterable[Cell]) -> str:
    """What `student` holds when the seed is drawn from it. Empty if it has not been set."""
    code = "\n".join(code_of(cells))
    drawn = re.search(r"^seed\b.*seed_of\(", code, re.MULTILINE)
    values = STUDENT.findall(code, 0, drawn.start() if drawn else len(code))
    if not values:
        return ""
    try:
        declared = str(ast.literal_eval(values[-1].strip())).strip()
    except (ValueError, SyntaxError, TypeError):  # typed with no quotes, or with curly ones
        declared = values[-1].partition("#")[0].strip(" \t'\"‘’“”")
    return "" if declared.lower() in NO_ID else declared.encode(errors="replace").decode()


def checked_tasks(cells: Iterable[Cell], assignment: str) -> set[str]:
    """The tasks of this assignment for which a notebook calls `check`."""
    call = rf"""^check\(["']{re.escape(assignment)}["'],\s*["']([^"'\n]+)"""
    return set(re.findall(call, "\n".join(code_of(cells)), re.MULTILINE))


def headings(cell: Cell) -> list[str]:
    """Each heading's words, up to any colon: `task 2`."""
    lines = () if cell.is_code else cell.source.splitlines()
    return [line.strip("# ").partition(":")[0].lower() for line in lines if line.startswith("#")]


def stops_of(cells: Sequence[Cell], blank: Sequence[Cell], task: str) -> list[int]:
    """After how many code cells a task is tested: at its `check`, and at the end of its section."""
    call = re.compile(rf"""^check\([^,\n]*,\s*["']{re.escape(task)}["']""", re.MULTILINE)

    def checks(among: Sequence[Cell]) -> list[int]:
        return [i + 1 for i, cell in enumerate(among) if cell.is_code and call.search(cell.source)]

    place = max(checks(blank), default=len(blank))
    later = {heading for cell in blank[place:] for heading in headings(cell)}
    later -= {heading for cell in blank[:place] for heading in headings(cell)}
    end = next(
        (i for i, cell in enumerate(cells) if later.intersection(headings(cell))), len(cells)
    )
    return sorted({len(code_of(cells[:stop])) for stop in [*checks(cells[:end])[-1:], end]})


def solutions_of(solved: Sequence[Cell], tasks: Iterable[str]) -> dict[str, str]:
    """Each task's solution, after the notebook's imports, in the order of the notebook."""
    cells = [cell for cell in solved if cell.is_code]
    imports = IMPORT.findall("\n".join(code_of(cells)))
    found, start = {}, 0
    for end, task in sorted((stops_of(solved, solved, task)[0], task) for task in tasks):
        own = [cell.source for cell in cells[start:end] if "solution" in cell.tags]
        found[task], start = "\n".join([*imports, *own]), end
    return found
