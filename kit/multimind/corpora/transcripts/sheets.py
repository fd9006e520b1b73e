"""Talk in rows: CSV, a Markdown table, a table in Word, or a sheet of a workbook."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from multimind.corpora.files import Notes
from multimind.corpora.transcripts.columns import Layout, Row, find_layout
from multimind.corpora.transcripts.turns import NEW_GAME, PRIVATE, Hints, Turn, tidy
from multimind.corpora.transcripts.typed import best_style, typed_turns
from multimind.corpora.vocabulary import key

from multimind.game import MAX_CHARACTERS, InputError

SEPARATORS = "\t;|,"  # where two fit alike, the one that is rarer in talk
MAX_COLUMNS = 100  # any further ones are not looked at
SAMPLE = 60  # rows, from which the columns are worked out
PUBLIC = frozenset({"", "all", "everyone", "everybody", "public", "table", "group"})


def csv_rows(text: str, separator: str, *, strict: bool = True) -> Iterator[Row]:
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


def markdown_rows(text: str) -> Iterator[Row]:
    """A line outside the table is a row of one cell, since it may begin a new game."""
    for number, line in enumerate(map(str.strip, io.StringIO(text)), 1):
        if line.strip("|-:# \t"):
            cells = re.split(r"(?<!\\)\|", line.removeprefix("|").removesuffix(" |"))
            yield number, [cell.replace("\\|", "|").strip(" *#") for cell in cells]


def sample(rows: Iterable[Row]) -> list[Row]:
    return [(line, cells[:MAX_COLUMNS]) for line, cells in islice(rows, SAMPLE)]


def sheet_turns(rows: Iterable[Row], hints: Hints, notes: Notes) -> Iterator[Turn] | None:
    """None if the rows are not talk. A single column may hold typed lines."""
    rows = (row for row in rows if any(map(str.strip, row[1])))
    start = sample(rows)
    if all(sum(map(bool, map(str.strip, cells))) == 1 for _, cells in start):
        style, fits = best_style(["".join(cells) for _, cells in start])
        lines = ((line, " ".join(cells)) for line, cells in chain(start, rows))
        return typed_turns(lines, hints, notes, style) if fits > len(start) / 2 else None
    layout = find_layout(start, hints)
    return row_turns(chain(start, rows), layout, notes) if layout else None


def row_turns(
    rows: Iterable[Row], layout: Layout, notes: Notes, separator: str = ""
) -> Iterator[Turn]:
    at, header, speaker, game = layout.columns, None, "", ""
    notes.add(f"sheets whose {layout.summary}", bool(layout.summary))
    for line, cells in rows:
        filled = [cell.strip() for cell in cells if cell.strip()]
        if len(filled) == 1 and (new := NEW_GAME.fullmatch(filled[0][:200])):
            game = new["game"]
            continue
        if line <= layout.header_line:
            notes.add("title lines, skipped", line < layout.header_line)
            header = filled
            continue
        if separator and any(map(str.strip, cells[layout.width :])):
            if at["text"] != layout.width - 1:
                raise InputError(f"line {line}: more cells than columns; put the text in quotes")
            notes.add("texts with a separator and no quotes, joined up again")
            cells = [*cells[: at["text"]], f"{separator} ".join(cells[at["text"] :])]
        cell = {column: tidy(cells[i]) if i < len(cells) else "" for column, i in at.items()}
        game = cell.get("game") or game
        if filled == header or not cell["text"]:
            notes.add("rows with no text or a repeated header, skipped")
            continue
        if not cell["speaker"] and not speaker:
            raise InputError(f"line {line}: there is text but no speaker")
        notes.add("rows with no speaker, given to the speaker above", not cell["speaker"])
        speaker = cell["speaker"].rstrip(":. ") or speaker
        if key(cell.get("to", "")) in PUBLIC:
            yield Turn(line, speaker, cell["text"], cell.get("face"), cell.get("tone"), game)
        else:
            notes.add(PRIVATE)
