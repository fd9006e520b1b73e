"""Reading a roster or a gradebook, as a platform exports it or a spreadsheet saves it."""

import csv
import io
import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path

from multimind.corpora.files import Notes, read_text
from multimind.corpora.transcripts.office import workbook_sheets
from multimind.errors import InputError

MOST_TITLE_ROWS = 20


def column_key(header: str) -> str:
    """A column's name, without its letter case, spaces or punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", header).casefold())


def read_sheet(path: Path, is_header: Callable[[set[str]], bool]) -> list[list[str]] | None:
    """The rows from the header on, or None if `is_header` accepts no row's column keys."""
    for rows in readings(path):
        for start, header in enumerate(rows[:MOST_TITLE_ROWS]):
            if is_header(set(map(column_key, header))):
                for row in rows[start:]:
                    if any(row[len(header) :]):
                        raise InputError(
                            f"{path}: the row of {row[0]!r} has more cells than the header"
                        )
                return [
                    (row + [""] * len(header))[: len(header)]
                    for number, row in enumerate(rows[start:])
                    if number == 0 or row != header
                ]
    return None


def readings(path: Path) -> Iterator[list[list[str]]]:
    """The file's rows, less the empty ones, in each way that it can be read."""
    for rows in _split(path):
        yield [[cell.strip() for cell in row] for row in rows if column_key("".join(row))]


def _split(path: Path) -> Iterator[list[list[str]]]:
    """Each sheet of a workbook, or the text as each separator would split it."""
    try:
        if path.suffix.lower() == ".xlsx":
            with zipfile.ZipFile(path) as archive:
                for _, _, rows in workbook_sheets(path, archive, Notes()):
                    yield [cells for _, cells in rows]
            return
        text = read_text(path, Notes())
        for separator in ",;\t|":
            yield list(csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True))
    except (InputError, csv.Error, zipfile.BadZipFile, KeyError) as error:
        raise InputError(f"{path} cannot be read as a sheet: {error}") from None
