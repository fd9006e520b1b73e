"""Talk in rows: CSV, a Markdown table, tables in Word, or a sheet of a workbook."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from multimind.corpora.files import MARKUP, Notes, tidy
from multimind.corpora.transcripts.columns import MAX_COLUMNS, Row, find_columns, header_kind
from multimind.corpora.transcripts.headings import NO_LINE
from multimind.corpora.transcripts.labels import has_word
from multimind.corpora.transcripts.layouts import fits
from multimind.corpora.transcripts.sections import labelled_games
from multimind.corpora.transcripts.turns import Hints, Turn
from multimind.corpora.transcripts.typed import best_style, parse_lines, typed_turns
from multimind.game import InputError

SAMPLE = 200  # rows, from which the columns are worked out
NO_TALK = "rows and cells that are not talk, skipped"


def sheet_turns(
    rows: Iterable[Row], hints: Hints, notes: Notes, separator: str = ""
) -> Iterator[Turn] | None:
    """The talk, or None if the rows are not talk. A single column may hold typed lines."""
    start = list(islice(rows := iter(rows), SAMPLE))
    filled = [cells for _, row in start if (cells := list(filter(str.strip, row)))]
    if all(len(cells) == 1 for cells in filled):
        style, named = best_style([cells[0] for cells in filled])
        lines = parse_lines(((n, " ".join(cells)) for n, cells in chain(start, rows)), style)
        return typed_turns(lines, hints, notes) if named > len(filled) / 2 else None
    found = find_columns(start, hints)
    return found and _spoken(_lines(chain(start, rows), *found, notes, separator), hints, notes)


def _lines(
    rows: Iterable[Row], at: dict[str, int], top: Row, notes: Notes, separator: str
) -> Iterator[Turn]:
    """Each row of the talk's table, and each lone cell, which may be a heading."""
    (header_line, header), game, follows_gap, is_talk = top, "", False, True
    header = list(map(tidy, header))
    used = {at[kind] for kind in ("speaker", "text", "game", "to") if kind in at}
    names = {place: name for place, name in enumerate(header) if name and header.count(name) == 1}
    found = f"sheets with speakers in column {at['speaker'] + 1} and talk in {at['text'] + 1}"
    notes.add(found, [header_kind(name) for name in header] != ["speaker", "text"])
    for line, cells in rows:
        if separator.strip() and line > header_line and any(map(str.strip, cells[len(header) :])):
            if at["text"] != len(header) - 1:
                raise InputError(f"line {line}: more cells than columns; put the text in quotes")
            notes.add("texts with a separator and no quotes, joined up again")
            notes.characters[MARKUP] -= len(cells) - len(header)
            cells = [*cells[: at["text"]], f"{separator} ".join(cells[at["text"] :])]
        cells = list(map(tidy, cells))
        cell = {kind: cells[place] if place < len(cells) else "" for kind, place in at.items()}
        filled, text = list(filter(None, cells)), cell["text"]
        speaker = cell["speaker"].strip("* ").rstrip(":.* ")
        is_lone = len(filled) == 1 and (len(cells) == 1 or not text or line < header_line)
        is_header = header_kind(speaker) == "speaker" and (
            has_word("{list}|{vote}", text) or header_kind(text) or (follows_gap and text.isalpha())
        )
        if is_lone:
            is_talk = is_talk or fits("game", filled[0].strip("# "))
            yield Turn(line, "", f"[{filled[0]}]", filled[0], game=game, follows_gap=follows_gap)
        elif filled and line >= header_line and (is_header or cells == header):
            is_talk = cells == header or header_kind(text) == "text"
            notes.add_markup("".join(filled))
        elif fits(":?--+:?", speaker) and fits(":?--+:?", text):  # under Markdown's header
            notes.add_markup("".join(filled))
        elif filled and (line <= header_line or not is_talk or not text):
            yield Turn(line, "", "", "".join(filled), game=game)  # such as a row of the roles
        elif filled:
            others = [(i, c) for i, c in enumerate(cells[:MAX_COLUMNS]) if i not in used]
            rest = (c for i, c in enumerate(cells) if i not in (at["speaker"], at["text"]))
            notes.skip("other columns' cells, not taken for talk", *rest)
            yield Turn(line, speaker, text, cell["speaker"] + text)._replace(
                cells={names.get(i, f"column {i + 1}"): c for i, c in others},
                to=cell.get("to", ""),
                face=cell.get("face"),
                tone=cell.get("tone"),
                game=(game := cell.get("game") or game),
                follows_gap=follows_gap,
            )
        follows_gap = not filled


def _spoken(lines: Iterable[Turn], hints: Hints, notes: Notes) -> Iterator[Turn]:
    """The rows of talk. One with no speaker is by the speaker above, and to the same people."""
    above = named = NO_LINE
    for row in chain.from_iterable(labelled_games(lines, hints, notes)):
        if row.cells is None:
            notes.skip(NO_TALK, row.whole)
            continue
        if not row.speaker:
            notes.add("rows with no speaker, given to the speaker above")
            cells = (above.cells or {}) | {name: c for name, c in row.cells.items() if c}
            row = row._replace(speaker=above.speaker, to=row.to or above.to, cells=cells)
            row = row.labelled(*named.labels)
        else:
            named = row
        yield (above := row)
