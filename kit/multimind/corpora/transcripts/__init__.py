"""Transcripts as people have them. A file's format is recognised once, and read by its rules."""

import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from multimind.corpora.files import Notes
from multimind.corpora.transcripts import captions, office
from multimind.corpora.transcripts.chats import best_chat, chat_turns
from multimind.corpora.transcripts.columns import Row, find_layout
from multimind.corpora.transcripts.sheets import (
    SEPARATORS,
    csv_rows,
    markdown_rows,
    row_turns,
    sample,
    sheet_turns,
)
from multimind.corpora.transcripts.turns import Hints, Turn, within_limits
from multimind.corpora.transcripts.typed import best_style, spoken, typed_turns

from multimind.game import InputError

EXPECTED = "expected lines of `Name: what they said`, a sheet, captions or a chat's export"
OPENING = 200  # lines, from which the format is recognised
_COLOURS = re.compile(r"\x1b\[[0-9;]{0,40}[mK]")
_RULE = re.compile(r"^ ?\|? ?:?-{2,}:? ?\| ?:?-{2,}", re.M)  # under a Markdown table's header


class Transcript(NamedTuple):
    form: str
    games: dict[str, list[Turn]]  # by id


def text_transcript(text: str, id: str, hints: Hints, notes: Notes) -> Transcript:
    text = _COLOURS.sub("", text).replace("\xa0", " ").replace("\u202f", " ")
    form, turns = _recognise(text, hints, notes)
    return transcript(form, {id: turns})


def office_transcript(path: Path, hints: Hints, notes: Notes) -> Transcript:
    """A workbook may have a game on each sheet, and a document in each table."""
    with office.opened(path) as is_word:
        if not is_word:
            return _of_sheets("a workbook", path.stem, office.workbook_sheets(path), hints, notes)
        text, tables = office.word_contents(path)
    if len(text) < sum(len(cell) for rows in tables for _, cells in rows for cell in cells):
        numbered = ((str(number), rows) for number, rows in enumerate(tables, 1))
        return _of_sheets("tables in Word", path.stem, numbered, hints, notes)
    notes.add("tables beside the talk, skipped", len(tables))
    form, games = text_transcript(text, path.stem, hints, notes)
    return Transcript(f"{form}, in Word", games)


def transcript(form: str, parts: dict[str, Iterable[Turn]]) -> Transcript:
    """The turns of each part of a file, sorted into games."""
    games: dict[str, list[Turn]] = {}
    for id, turns in parts.items():
        found: dict[str, list[Turn]] = {}
        for turn in within_limits(turns):
            found.setdefault(turn.game or "1", []).append(turn)
        games |= {id if len(found) == 1 else f"{id}/{game}": talk for game, talk in found.items()}
    if not games:
        raise InputError(f"read as {form}, it has no talk")
    return Transcript(form, games)


def _recognise(text: str, hints: Hints, notes: Notes) -> tuple[str, Iterator[Turn]]:
    opening = "".join(line[:500].rstrip("\n") + "\n" for line in islice(io.StringIO(text), 2000))
    lines = list(islice(filter(str.strip, opening.split("\n")), OPENING))
    if not text.strip():
        raise InputError(f"it has no talk: {EXPECTED}")
    if captions.START.match(text):
        return "captions", captions.caption_turns(text, hints, notes)
    is_table = _RULE.search(opening) and sum("|" in line for line in lines) > len(lines) / 3
    if is_table and (turns := sheet_turns(markdown_rows(text), hints, notes)):
        return "a Markdown table", turns
    (style, named), (chat, headers) = best_style(lines), best_chat("\n".join(lines))
    if headers > max(len(lines) / 20, named / 3, 1):
        return chat.name, chat_turns(chat, text, notes)
    starts = {each: sample(csv_rows(text[:200_000], each, strict=False)) for each in SEPARATORS}
    for separator in ",;":
        is_column = _is_one_column(starts[separator], opening)
        if is_column and (turns := sheet_turns(csv_rows(text, separator), hints, notes)):
            return "typed text in a sheet", turns
    # In `Nora:,I am the Seer` the colon is part of a cell.
    cells = sum(bool((found := spoken(line)) and found["text"][:1] in (",", ";")) for line in lines)
    if named - cells < len(lines) / 2 or hints.text_column:
        for separator in sorted(SEPARATORS, key=lambda each: -_evenness(starts[each])):
            if _is_split(starts[separator]) and (layout := find_layout(starts[separator], hints)):
                turns = row_turns(csv_rows(text, separator), layout, notes, separator)
                return f"a sheet with {separator!r} between its columns", turns
    if not named:
        raise InputError(f"unknown format: {EXPECTED}")
    numbered = enumerate(io.StringIO(text), 1)
    return "typed text", typed_turns(numbered, hints, notes, style)


def _is_one_column(rows: list[Row], opening: str) -> bool:
    """Whether a spreadsheet saved these lines, and so added quotation marks or empty cells."""
    is_saved = bool(re.search(r'^"', opening, re.M)) or _is_split(rows)
    if not is_saved or any(sum(map(bool, cells)) > 1 for _, cells in rows):
        return False
    return best_style(["".join(cells) for _, cells in rows])[1] > len(rows) / 2


def _is_split(rows: list[Row]) -> bool:
    return sum(len(cells) > 1 for _, cells in rows) >= max(len(rows) / 2, 1)


def _evenness(rows: list[Row]) -> float:
    """The share of rows that a separator cuts into the commonest number of cells."""
    widths = Counter(len(cells) for _, cells in rows if len(cells) > 1)
    return max(widths.values(), default=0) / max(len(rows), 1)


def _of_sheets(form: str, id: str, sheets: Iterable, hints: Hints, notes: Notes) -> Transcript:
    found = {
        title: list(within_limits(sheet_turns(rows, hints, notes) or ())) for title, rows in sheets
    }
    talk = {title: turns for title, turns in found.items() if turns}
    if not talk:
        raise InputError(
            "no sheet has a speaker column and a text column: name them with --speaker-column "
            "and --text-column"
        )
    notes.add("sheets with no talk, skipped", len(found) - len(talk))
    return transcript(form, {id if len(talk) == 1 else f"{id}/{t}": talk[t] for t in talk})
