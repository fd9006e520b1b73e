"""Talk in a CSV file or an xlsx sheet: a speaker column and a text column."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from multimind.corpora.files import Notes, check_size
from multimind.corpora.typed import TIME, Turn, check_limits, speaker_and_text
from multimind.corpora.vocabulary import key
from multimind.game import MAX_CHARACTERS, MAX_PLAYERS, InputError

Row = tuple[int, list[str]]  # its line, and its cells
SEPARATORS = ",;\t|"
HEADER_WITHIN = 30  # rows that are not empty
# The names that each column may have, the best first.
COLUMNS = {
    "speaker": "speaker,speaker name,speakers,player,player name,name,who,person,student,from",
    "text": "text,utterance,statement,message,said,what they said,speech,content,dialogue,words"
    ",transcript,talk,says,what,comment,quote,line",
    "face": "face",
    "tone": "tone",
    "game": "game,game id",
}


def csv_turns(text: str, notes: Notes, *, needs_header: bool) -> list[Turn] | None:
    """The talk, under whichever separator makes it a table of talk. None if none does."""
    starts = {
        s: list(islice(_csv_rows(text[:200_000], s, False), HEADER_WITHIN)) for s in SEPARATORS
    }
    for separator, start in starts.items():
        if layout := _header(start) if needs_header else _guess_columns(start):
            return _turns(_csv_rows(text, separator, True), *layout, notes, separator)
    return None


def xlsx_sheets(path: Path) -> Iterator[tuple[str, Iterator[Row]]]:
    """Each visible sheet's name and rows. Formulas are never run: their saved values are read."""
    import openpyxl

    def rows(sheet: "openpyxl.worksheet.worksheet.Worksheet") -> Iterator[Row]:
        sheet.reset_dimensions()  # the size that a file states is often wrong
        for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
            cells = ["" if value is None else str(value) for value in values]
            if any(map(str.strip, cells)):
                yield number, cells

    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
        check_size(sum(part.file_size for part in zipfile.ZipFile(file).infolist()))
        book = openpyxl.load_workbook(file, read_only=True, data_only=True)
        yield from ((s.title, rows(s)) for s in book.worksheets if s.sheet_state == "visible")


def sheet_turns(rows: Iterator[Row], notes: Notes) -> list[Turn] | None:
    start = list(islice(rows, HEADER_WITHIN))
    layout = _header(start) or _guess_columns(start)
    return _turns(chain(start, rows), *layout, notes) if layout else None


def _csv_rows(text: str, separator: str, strict: bool) -> Iterator[Row]:
    lines = io.StringIO(text)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    start = 1
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                yield start, cells
            start = reader.line_num + 1
    except csv.Error as error:
        cause = "a quotation mark is not closed, or text follows the closing one"
        if "limit" in str(error):
            cause = f"a cell is past the limit of {MAX_CHARACTERS:,} characters"
        if strict:
            raise InputError(f"line {start}: {cause}") from None


def _header(rows: list[Row]) -> tuple[int, dict[str, int]] | None:
    """The header's line, and where each column that we know is."""
    for line, cells in rows:
        names = [key(re.sub(r"\(.*\)|[\W_]", " ", cell[:60])) for cell in cells]
        best = {
            column: next((name for name in choices.split(",") if name in names), None)
            for column, choices in COLUMNS.items()
        }
        if best["speaker"] and best["text"]:
            for name in (best["speaker"], best["text"]):
                if names.count(name) > 1:
                    raise InputError(f"line {line}: two columns are called {name!r}; rename one")
            found = {column: names.index(name) for column, name in best.items() if name}
            return line, found | {"width": len(cells)}
    return None


def _guess_columns(rows: list[Row]) -> tuple[int, dict[str, int]] | None:
    """With no header, just two columns of words are clear: the names are the short one."""

    def wordy(cell: str) -> bool:
        return any(map(str.isalpha, cell)) and not re.fullmatch(TIME, cell.strip(), re.I)

    filled = [(line, cells, [i for i, c in enumerate(cells) if wordy(c)]) for line, cells in rows]
    body = [(line, cells, columns) for line, cells, columns in filled if len(columns) == 2]
    if len(body) < max(0.7 * len(rows), 2) or len({tuple(columns) for *_, columns in body}) > 1:
        return None
    speaker, text = sorted(body[0][2], key=lambda i: sum(len(cells[i]) for _, cells, _ in body))
    names = [key(cells[speaker]) for _, cells, _ in body]
    if len(set(names)) > MAX_PLAYERS + 1 or any(
        len(n.split()) > 4 or speaker_and_text(n) for n in names
    ):
        return None
    # A first row of two single words, whose "speaker" never speaks again, is some other header.
    heading = names.count(names[0]) == 1 and len(body[0][1][text].split()) == 1
    header_row = body[0][0] if heading else body[0][0] - 1
    return header_row, {"speaker": speaker, "text": text, "width": len(body[0][1])}


def _turns(
    rows: Iterable[Row], header_line: int, at: dict[str, int], notes: Notes, separator: str = ""
) -> list[Turn]:
    turns: list[Turn] = []
    header, count = None, 0
    for line, cells in rows:
        if line <= header_line:
            notes.add("title lines, skipped", line < header_line)
            header = cells
            continue
        if separator and any(map(str.strip, cells[at["width"] :])):
            if at["text"] != at["width"] - 1:
                raise InputError(f"line {line}: more cells than columns; put the text in quotes")
            notes.add("texts with a separator and no quotes, joined up again")
            cells = [*cells[: at["text"]], f"{separator} ".join(cells[at["text"] :])]
        cell = {column: " ".join("".join(cells[i : i + 1]).split()) for column, i in at.items()}
        if cells == header or not cell["text"]:
            notes.add("rows with no text or a repeated header, skipped")
            continue
        if not cell["speaker"] and not turns:
            raise InputError(f"line {line}: there is text but no speaker")
        notes.add("rows with no speaker, given to the speaker above", not cell["speaker"])
        speaker = cell["speaker"].rstrip(":. ") or turns[-1].speaker
        game = cell.get("game") or (turns[-1].game if turns else "")
        count = count + 1 if turns and turns[-1].game == game else 1
        turns.append(Turn(line, speaker, cell["text"], cell.get("face"), cell.get("tone"), game))
        check_limits(turns[-1], count)
    return turns
