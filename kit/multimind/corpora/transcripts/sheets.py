"""Talk in rows: CSV, a Markdown table, tables in Word, or a sheet of a workbook."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from multimind.corpora.files import MARKUP, Notes, tidy
from multimind.corpora.transcripts.columns import HEADERS, Columns, Row, find_columns, header_key
from multimind.corpora.transcripts.sections import NEW_GAME, public_games
from multimind.corpora.transcripts.turns import PRIVATE, TITLE, Hints, Turn
from multimind.corpora.transcripts.typed import best_style, parse_lines, typed_turns

from multimind.game import InputError

SAMPLE = 200  # rows, from which the columns are worked out
NO_TALK = "rows and cells that are not talk, skipped"
_UNHEARD = re.compile(
    r"(?i)private|whisper|secret|dm|direct message|night|(?:were)?wolves|yes|true"
)


def sheet_turns(
    rows: Iterable[Row], hints: Hints, notes: Notes, separator: str = ""
) -> Iterator[Turn] | None:
    """The talk, or None if the rows are not talk. A single column may hold typed lines."""
    start = list(islice(rows := iter(rows), SAMPLE))
    filled = [cells for _, row in start if (cells := list(filter(str.strip, row)))]
    if all(len(cells) == 1 for cells in filled):
        style, fits = best_style([cells[0] for cells in filled])
        lines = parse_lines(((n, " ".join(cells)) for n, cells in chain(start, rows)), style)
        return typed_turns(lines, hints, notes) if fits > len(filled) / 2 else None
    columns = find_columns(start, hints, notes)
    return columns and _spoken(_lines(chain(start, rows), columns, notes, separator), notes)


def _lines(rows: Iterable[Row], columns: Columns, notes: Notes, separator: str) -> Iterator[Turn]:
    """Each row of the talk's table, and each lone cell, which may be a heading."""
    (at, header_line, header), game, follows_gap, is_talk = columns, "", False, False
    for line, cells in rows:
        if separator and line > header_line and any(map(str.strip, cells[len(header) :])):
            if at["text"] != len(header) - 1:
                raise InputError(f"line {line}: more cells than columns; put the text in quotes")
            notes.add("texts with a separator and no quotes, joined up again")
            notes.characters[MARKUP] -= (len(cells) - len(header)) * len(separator.strip())
            cells = [*cells[: at["text"]], f"{separator} ".join(cells[at["text"] :])]
        cell = {
            name: tidy(cells[place]) if place < len(cells) else "" for name, place in at.items()
        }
        filled, speaker, text = list(filter(None, map(tidy, cells))), cell["speaker"], cell["text"]
        is_talk = is_talk or line <= header_line + 1
        if len(filled) == 1 and (line < header_line or len(cells) == 1 or not text):
            is_talk = is_talk or bool(NEW_GAME.fullmatch(filled[0][:200]))
            yield Turn(line, filled[0], "", filled[0], follows_gap=follows_gap)
        elif header_key(speaker) in HEADERS["speaker"] and re.fullmatch(
            r"(?:\w+ ?){1,3}", text[:30]
        ):
            is_talk = header_key(text) in {header_key(header[at["text"]]), *HEADERS["text"]}
            notes.skip(TITLE, *filled)
        elif line <= header_line or not is_talk or not text:
            notes.skip(NO_TALK, *filled)
        else:
            notes.skip(
                NO_TALK, *(c for i, c in enumerate(cells) if i not in (at["speaker"], at["text"]))
            )
            game, to = cell.get("game") or game, cell.get("to", "")
            is_private = any(_UNHEARD.fullmatch(each) for each in (to, cell.get("channel", "")))
            turn = Turn(
                line, speaker, text, f"{speaker} {text}", to, cell.get("face"), cell.get("tone")
            )
            yield turn._replace(game=game, follows_gap=follows_gap, is_private=is_private)
        follows_gap = not filled


def _spoken(lines: Iterable[Turn], notes: Notes) -> Iterator[Turn]:
    """The public rows. One with no speaker is by the speaker above, and as private."""
    speaker, is_private = "", False
    for row in chain.from_iterable(public_games(lines, notes)):
        is_private = row.is_private or (is_private and not row.speaker and not row.to)
        speaker = row.speaker.strip("* ").rstrip(":.* ") or speaker
        if is_private or not row.text:
            notes.skip(PRIVATE if is_private else NO_TALK, row.whole)
        else:
            notes.add("rows with no speaker, given to the speaker above", not row.speaker)
            yield row._replace(speaker=speaker)
