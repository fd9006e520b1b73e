"""Finds which column of a sheet has the speakers and which the talk, by header and contents."""

import re
from statistics import fmean
from typing import NamedTuple

from multimind.corpora.transcripts.labels import has_word
from multimind.corpora.transcripts.layouts import fits
from multimind.corpora.transcripts.turns import Hints
from multimind.corpora.vocabulary import key
from multimind.game import MAX_PLAYERS, InputError

Row = tuple[int, list[str]]  # its line, and its cells
MAX_COLUMNS = 100
TALK_KINDS = ("speaker", "text", "loose_text")
KINDS = (*TALK_KINDS, "face", "tone", "game", "to")


class Column(NamedTuple):
    place: int
    header: str
    kind: str
    cells: list[str]  # those that are not empty
    words: float  # in a cell, on average, or 0 if most are numbers or times


def find_columns(rows: list[Row], hints: Hints) -> tuple[dict[str, int], Row] | None:
    """Each kind of column's place and the header, which may be blank. None if this is not talk."""
    full = [
        (n, cells[:MAX_COLUMNS]) for n, cells in rows if sum(bool(c.strip()) for c in cells) > 1
    ]
    wanted = {key(hints.speaker_column), key(hints.text_column)} - {""}
    hits = [sum(header_kind(c) in TALK_KINDS or key(c) in wanted for c in row) for _, row in full]
    top = next((place for place, count in enumerate(hits) if count > 1), 0)
    line, header = full[top]
    # One known word could be a name or a remark, unless its row has no sentence.
    has_header = hits[top] > any(re.search(r"\w \w.{0,80}[.!?]$", cell[-99:]) for cell in header)
    if not has_header and len(full) < max(0.7 * sum(any(cells) for _, cells in rows), 2):
        return None
    body = [cells for _, cells in full[top:] if cells != header or not has_header]
    columns = [_column(place, name, has_header, body) for place, name in enumerate(header)]
    text = _choose("text", hints.text_column, columns, _text_guesses(columns, has_header))
    rest = [column for column in columns if column is not text]
    guesses = _speaker_guesses(rest)
    is_guess = guesses[-1] and not guesses[1] and not hints.speaker_column
    if text and is_guess and sum(fits("named", c) for c in text.cells) > 0.8 * len(text.cells):
        inside = f"the speakers' names are inside the text, in column {text.place + 1}"
        raise InputError(f"{inside}: save that column alone, with only the public talk")
    speaker = text and _choose("speaker", hints.speaker_column, columns, guesses)
    if not text or not speaker:
        return None
    # A first row whose "speaker" never speaks again may be a header that we do not know.
    has_header |= speaker.cells.count(speaker.header) == 1 and bool(
        re.fullmatch(r"\w+", text.header)
        or header_kind(speaker.header.rpartition(" ")[2]) == "speaker"
        or any(_is_wordy(c.header) and len(c.cells) > 2 and not c.words for c in columns)
    )
    places = {c.kind: c.place for c in columns} | {"speaker": speaker.place, "text": text.place}
    return places, (line, header) if has_header else (line - 1, [""] * len(header))


def header_kind(header: str) -> str:
    plain = key(re.sub(r"\(.*\)|[\W_]", " ", header[:60]))
    return next((kind for kind in KINDS if fits(f"{kind}_header", plain)), "")


def _text_guesses(columns: list[Column], has_header: bool) -> list[list[Column]]:
    columns = [c for c in columns if not (has_header and has_word("unheard", c.header))] or columns
    sure = [c for c in columns if c.kind == "text" and (c.words or not c.cells)]
    loose = [c for c in columns if c.kind == "loose_text" and c.words]
    fewest = max((c.words for c in loose), default=2.5 if has_header else 1.4)
    wordy = [c for c in columns if not c.kind and c.words > fewest]
    longest = max(columns, key=lambda c: sum(map(len, c.cells)) if c.words else 0)
    varied = [c for c in wordy if c.words > 2.5 and len(set(c.cells)) > MAX_PLAYERS / 2]
    return [
        [c for c in sure if c.cells],
        sure,
        loose + [c for c in wordy if c is longest or c.words > 4 or c in varied],
    ]


def _speaker_guesses(columns: list[Column]) -> list[list[Column]]:
    headed = [c for c in columns if c.kind == "speaker"]
    wordy = [c for c in headed if c.words]
    no_ids = [c for c in wordy if not all(re.search(r"\d", cell) for cell in c.cells)]
    few = [c for c in columns if 1 < len(set(map(key, c.cells))) <= 2 * MAX_PLAYERS]
    return [no_ids, wordy, headed + [c for c in few if not c.kind and 0 < c.words <= 4]]


def _choose(
    what: str, choice: str, columns: list[Column], guesses: list[list[Column]]
) -> Column | None:
    """The user's choice, or else the one column of the first guess that has any."""
    given = [c for c in columns if key(choice) in (key(c.header), str(c.place + 1))][:1]
    found = given if choice else next(filter(None, guesses), [])
    if len(found) > 1 or (choice and not found):
        doubt = f"it has no column {choice!r}" if choice else f"two columns could be the {what}"
        shown = ", ".join(f"{c.place + 1} ({c.header[:40]!r})" for c in found or columns if c.cells)
        raise InputError(f"{doubt}. Give --{what}-column one of these numbers: {shown}")
    return found[0] if found else None


def _column(place: int, header: str, has_header: bool, body: list[list[str]]) -> Column:
    cells = [cell for row in body if place < len(row) and (cell := row[place].strip())]
    is_wordy = sum(map(_is_wordy, cells)) > len(cells) / 2
    words = fmean(len(cell.split()) for cell in cells) if is_wordy else 0
    return Column(place, header.strip(), header_kind(header) if has_header else "", cells, words)


def _is_wordy(cell: str) -> bool:
    return any(map(str.isalpha, cell[:200])) and not fits("time", cell)
