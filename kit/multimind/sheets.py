"""CSV files for a spreadsheet, in which text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from multimind.formats import replacing

LONGEST_CELL = 32_000  # Excel breaks the row at a longer one
# Where the list separator is a semicolon, Excel begins a new cell at one, even inside quotes.
FORMULA = re.compile(r"(?:^|(?<=[;\t\r\n]))(?=[\s\"]{0,99}[=+\-@])|^(?=\s+[=+\-@])")


def write_sheet(path: Path, rows: Iterable[Sequence[object]]) -> None:
    with replacing(path) as partial:
        partial.write_bytes(sheet_text(rows).encode())


def sheet_text(rows: Iterable[Sequence[object]]) -> str:
    """With the mark by which Excel knows UTF-8."""
    csv.writer(text := io.StringIO()).writerows([_inert(cell) for cell in row] for row in rows)
    return "\ufeff" + text.getvalue()


def _inert(cell: object) -> object:
    """An apostrophe goes before whatever a spreadsheet would take for a formula."""
    if not isinstance(cell, str):
        return cell
    text = cell.encode(errors="replace").decode().replace("\0", " ")
    return FORMULA.sub("'", text[:LONGEST_CELL])[:LONGEST_CELL]
