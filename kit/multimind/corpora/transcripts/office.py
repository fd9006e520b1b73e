"""Word documents and Excel workbooks, as text and rows. Both are zip archives."""

import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from multimind.corpora.files import check_size
from multimind.corpora.transcripts.columns import Row
from multimind.corpora.transcripts.sheets import MAX_COLUMNS

from multimind.game import InputError

MAX_PARTS = 2_000  # files in an archive
MAX_SHEETS = 500
MAX_ROWS = 1_048_576  # Excel's own limit
MAX_WORD_BYTES = 20_000_000  # of a document's text and markup, which is held in memory
WORD_TEXT = "word/document.xml"


@contextmanager
def opened(path: Path) -> Iterator[bool]:
    """Checks the archive's limits, and gives whether it is Word's. Its damage becomes one error."""
    try:
        with zipfile.ZipFile(path) as archive:
            parts = archive.infolist()
        if len(parts) > MAX_PARTS:
            raise InputError(f"the archive is past the limit of {MAX_PARTS:,} parts")
        if sum(part.filename.startswith("xl/worksheets/sheet") for part in parts) > MAX_SHEETS:
            raise InputError(f"the workbook is past the limit of {MAX_SHEETS} sheets")
        check_size(sum(part.file_size for part in parts))
        with warnings.catch_warnings(action="ignore"):
            yield any(part.filename == WORD_TEXT for part in parts)
    except InputError:
        raise
    except Exception:  # the libraries have no one error for a broken file
        raise InputError(
            "not an xlsx workbook or a docx document, or damaged: save it again as one of those, "
            "or as CSV or text"
        ) from None


def workbook_sheets(path: Path) -> Iterator[tuple[str, Iterator[Row]]]:
    """Each visible sheet's name and rows. Formulas are never run: their saved values are read."""
    import openpyxl

    def rows(sheet: Any) -> Iterator[Row]:
        sheet.reset_dimensions()  # the size that a file states is often wrong
        found = islice(sheet.iter_rows(max_col=MAX_COLUMNS, values_only=True), MAX_ROWS)
        for number, values in enumerate(found, 1):
            if values.count(None) < len(values):
                yield number, ["" if value is None else str(value) for value in values]

    with path.open("rb") as file:
        book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
        yield from ((s.title, rows(s)) for s in book.worksheets if s.sheet_state == "visible")


def word_contents(path: Path) -> tuple[str, list[list[Row]]]:
    """The document's paragraphs as lines, and the rows of each of its tables."""
    from docx.document import Document
    from docx.oxml import parse_xml

    with zipfile.ZipFile(path) as archive:
        check_size(archive.getinfo(WORD_TEXT).file_size, MAX_WORD_BYTES)
        root: Any = parse_xml(archive.read(WORD_TEXT))
    if root.xpath("//w:ins//w:t"):  # the library would leave those words out
        raise InputError("it has tracked changes: accept or reject them, and save it again")
    document = Document(root, None)  # type: ignore[arg-type]  # its pictures and styles are not needed
    tables = [
        [(number, [cell.text for cell in row.cells]) for number, row in enumerate(table.rows, 1)]
        for table in document.tables
    ]
    return "\n".join(paragraph.text for paragraph in document.paragraphs), tables
