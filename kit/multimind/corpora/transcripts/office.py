"""Word documents and Excel workbooks. Their limits are checked before anything is parsed."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from multimind.corpora.files import Notes, check_size
from multimind.corpora.transcripts.columns import MAX_COLUMNS, Row
from multimind.corpora.transcripts.labels import judge
from multimind.corpora.transcripts.sheets import sheet_turns
from multimind.corpora.transcripts.text import OPENING, text_transcript
from multimind.corpora.transcripts.turns import Hints, Transcript, Turn
from multimind.corpora.transcripts.typed import best_style
from multimind.game import InputError

MAX_SHEETS = 500
MAX_ROWS, MAX_CELLS = 1_048_576, 16_384  # Excel's own limits, for a sheet and for a row
MAX_XML_BYTES, MAX_TAGS = 20_000_000, 1_000_000
WORD_TEXT = "word/document.xml"
_MARGINS = re.compile(r"word/(?:comments|footnotes|endnotes|header\d*|footer\d*)\.xml")
NOT_IN_THE_TEXT = {
    "tracked deletions": "self::w:del or self::w:moveFrom or w:trPr/w:del",
    "hidden words": "self::w:r/w:rPr/w:vanish[not(@w:val='0' or @w:val='false')]",
    "text boxes and unfilled fields": "self::w:txbxContent or w:sdtPr/w:showingPlcHdr",
}


def workbook_sheets(
    path: Path, archive: ZipFile, notes: Notes
) -> Iterator[tuple[str, bool, list[Row]]]:
    """Each sheet's title, whether it is visible, and its rows. Formulas give their saved values."""
    import openpyxl

    names = [name for name in archive.namelist() if "/media/" not in name]
    if sum(name.startswith("xl/worksheets/sheet") for name in names) > MAX_SHEETS:
        raise InputError(f"the workbook is past the limit of {MAX_SHEETS} sheets")
    xml = _xml(archive, names)
    rows = (row.partition(b"sheetData")[0] for row in re.split(rb"[<:]row\b", xml))
    if any(len(re.findall(rb"[<:]c[\s/>]", row)) > MAX_CELLS for row in rows):
        raise InputError(f"a row is past the limit of {MAX_CELLS:,} cells")
    far = re.findall(rb'<c r="(?:C[W-Z]|[D-Z][A-Z]|[A-Z]{3})\d+"[^<>/]*>', xml)
    notes.add(f"cells past the first {MAX_COLUMNS} columns, not read", len(far))
    with path.open("rb") as file:
        sheets = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
        for sheet in sheets.worksheets:
            cells = list(_sheet_rows(sheet, MAX_ROWS // len(sheets.worksheets)))
            yield sheet.title, sheet.sheet_state == "visible", cells


def workbook_turns(path: Path, archive: ZipFile, hints: Hints, notes: Notes) -> list[Turn]:
    """The talk of the visible sheets, each a game."""
    talk = {}
    for title, is_visible, cells in workbook_sheets(path, archive, notes):
        if is_visible and (turns := sheet_turns(cells, hints, notes)):
            talk[title] = list(turns)
        else:
            notes.skip("sheets with no talk, skipped", *("".join(row) for _, row in cells))
    if not talk:
        raise InputError(
            "no sheet has talk: name the columns with --speaker-column and --text-column"
        )
    if len(talk) == 1:
        return talk.popitem()[1]
    return [
        turn._replace(game=f"{title}/{turn.game}".strip("/")).labelled(judge(title))
        for title, turns in talk.items()
        for turn in turns
    ]


def _sheet_rows(sheet: Any, most: int) -> Iterator[Row]:
    sheet.reset_dimensions()  # the size that a file states is often wrong
    characters, cells = 0, [""]
    for number, values in enumerate(sheet.iter_rows(max_col=MAX_COLUMNS, values_only=True), 1):
        if number > most:
            raise InputError(f"the sheet {sheet.title!r} is past the limit of {most:,} rows")
        if values.count(None) < len(values) or any(cells):  # of several empty rows, the first
            cells = ["" if value is None else str(value) for value in values]
            while len(cells) > 2 and not cells[-1]:
                cells.pop()
            check_size(characters := characters + sum(map(len, cells)), MAX_XML_BYTES)
            yield number, cells


def word_transcript(archive: ZipFile, hints: Hints, notes: Notes) -> Transcript:
    """The talk of the tables or else of the paragraphs, with tracked changes accepted."""
    from docx.oxml import parse_xml

    root: Any = parse_xml(_xml(archive, [WORD_TEXT]))
    if root.xpath("//w:altChunk"):
        raise InputError("it has another file inside it: open it in Word, and save it again")
    for what, condition in NOT_IN_THE_TEXT.items():
        for element in reversed(root.xpath(f"//w:*[{condition}]")):
            notes.skip(f"{what}, skipped", *element.itertext("{*}t", "{*}delText", with_tail=False))
            element.getparent().remove(element)
    for name in filter(_MARGINS.fullmatch, archive.namelist()):
        words = parse_xml(_xml(archive, [name])).itertext("{*}t", with_tail=False)
        notes.skip("comments, footnotes and page headers, skipped", *words)
    rows = list(_word_rows(root))
    text = "\n".join(cells[0] if len(cells) == 1 else "" for cells in rows)
    tables = "".join(cell for cells in rows if len(cells) > 1 for cell in cells)
    is_typed = len(text) > len(tables) and best_style(text.split("\n")[:OPENING])[1] > 2
    if tables and not is_typed and (turns := sheet_turns(enumerate(rows, 1), hints, notes)):
        return "tables in Word", turns
    notes.skip("tables beside the talk, skipped", tables)
    form, talk = text_transcript(text, hints, notes)
    return f"{form}, in Word", talk


def _word_rows(parent: Any) -> Iterator[list[str]]:
    """Each table row, and each paragraph as a row of one cell, even in a content control."""
    for child in parent.iterchildren("{*}*"):
        if child.tag.endswith("}p"):
            yield ["".join(run.text or "" for run in child.iter("{*}r"))]
        elif child.tag.endswith("}tr") and child.find(".//{*}tbl") is None:
            cells: list[str] = []
            for cell in child.iter("{*}tc"):
                if len(cells) + cell.grid_span > MAX_COLUMNS:
                    raise InputError(f"a table is past the limit of {MAX_COLUMNS} columns")
                cells.append("\n".join(row[0] for row in _word_rows(cell)))
                cells += [""] * (cell.grid_span - 1)
            yield cells
        else:
            yield from _word_rows(child)


def _xml(archive: ZipFile, names: list[str]) -> bytes:
    """These parts, end to end, if they are small enough to parse."""
    parts = [archive.getinfo(name) for name in names]
    check_size(sum(part.file_size for part in parts), MAX_XML_BYTES)
    xml = b"".join(archive.open(part).read(part.file_size) for part in parts)
    if xml.count(b"<") > MAX_TAGS:
        raise InputError(f"it is past the limit of {MAX_TAGS:,} XML tags: save the talk as text")
    return xml
