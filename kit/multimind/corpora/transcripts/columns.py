"""Which column of a sheet has the speakers and which the talk: by its header and what is in it."""

import re
from statistics import fmean
from typing import NamedTuple

from multimind.corpora.transcripts.turns import TIME, Hints
from multimind.corpora.vocabulary import key

from multimind.game import MAX_PLAYERS, InputError

Row = tuple[int, list[str]]  # its line, and its cells
HEADERS = {
    column: frozenset(names.split(","))
    for column, names in {
        "speaker": "speaker,speaker name,speakers,player,player name,name,who,person,student,from"
        ",author,sender,user,username,user name,participant",
        "text": "text,utterance,statement,message,said,what they said,speech,content,dialogue"
        ",transcript,transcription,talk,says,response,sentence",
        "perhaps text": "words,what,comment,quote,line,body",
        "face": "face",
        "tone": "tone",
        "game": "game,game id,game number,game no",
        "to": "to,recipient,visibility,visible to,audience",
    }.items()
}
_SENTENCE = re.compile(r"\w \w.{0,80}[.!?]$")


class Layout(NamedTuple):
    header_line: int
    width: int
    columns: dict[str, int]
    summary: str = ""  # of a choice that the headers alone did not make


class Column(NamedTuple):
    place: int
    header: str
    cells: list[str]  # those that are not empty

    @property
    def name(self) -> str:
        return _plain(self.header)

    @property
    def is_wordy(self) -> bool:
        return sum(map(_is_wordy, self.cells)) > len(self.cells) / 2

    @property
    def words(self) -> float:
        return fmean(len(cell.split()) for cell in self.cells) if self.is_wordy else 0

    @property
    def could_be_names(self) -> bool:
        return 0 < self.words <= 4 and 1 < len(set(map(key, self.cells))) <= 2 * MAX_PLAYERS


def find_layout(rows: list[Row], hints: Hints) -> Layout | None:
    """None if these rows are not talk, and an error if they are but the columns are in doubt."""
    wanted = {_plain(hints.speaker_column), _plain(hints.text_column)} - {""}
    known = HEADERS["speaker"] | HEADERS["text"] | HEADERS["perhaps text"] | wanted
    full = [place for place, (_, cells) in enumerate(rows) if _filled(cells) > 1]
    hits = {place: len(known.intersection(map(_plain, rows[place][1]))) for place in full}
    if headers := [place for place in full if hits[place] > 1]:
        return _layout_by_header(rows, headers[0], hints)
    # One known word could be a name or a remark, unless it is at the top and in no sentence.
    if full and hits[full[0]] and not any(map(_SENTENCE.search, rows[full[0]][1])):
        return _layout_by_header(rows, full[0], hints)
    return _layout_without_header(rows, hints)


def _layout_by_header(rows: list[Row], place: int, hints: Hints) -> Layout | None:
    line, header = rows[place]
    columns = _columns(header, [cells for _, cells in rows[place + 1 :] if cells != header])
    text = _given(columns, hints.text_column) or _text(columns, line)
    if text is None:
        return None
    rest = [column for column in columns if column is not text]
    speaker = _given(columns, hints.speaker_column) or _speaker(rest, line)
    if speaker is None:
        return None
    at = {"speaker": speaker.place, "text": text.place}
    extras = ("face", "tone", "game", "to")
    at |= {extra: c.place for extra in extras for c in columns if c.name in HEADERS[extra]}
    if "to" in at and not {"all", "everyone", "public"} & set(map(key, columns[at["to"]].cells)):
        del at["to"]  # it says who is spoken to, and not who can hear
    is_plain = (
        len(columns) == 2 and speaker.name in HEADERS["speaker"] and text.name in HEADERS["text"]
    )
    summary = f"speakers are in the column {speaker.header!r} and talk in {text.header!r}"
    return Layout(line, len(header), at, "" if is_plain else summary)


def _text(columns: list[Column], line: int) -> Column | None:
    sure = [c for c in columns if c.name in HEADERS["text"] and (c.is_wordy or not c.cells)]
    perhaps = [c for c in columns if c.name in HEADERS["perhaps text"] and c.is_wordy]
    longest = max((c.words for c in perhaps), default=2.5)
    unknown = [c for c in columns if c.words > longest and c.name not in HEADERS["speaker"]]
    return _only([c for c in sure if c.cells] or sure or perhaps + unknown, "text", line)


def _speaker(columns: list[Column], line: int) -> Column | None:
    named = [c for c in columns if c.name in HEADERS["speaker"]]
    known = set().union(*HEADERS.values())
    unknown = [c for c in columns if c.could_be_names and c.name not in known]
    wordy = [c for c in named if c.is_wordy]
    names = [c for c in wordy if not all(re.search(r"\d", cell) for cell in c.cells)]
    return _only(names or wordy or named + unknown, "speaker", line)


def _only(columns: list[Column], what: str, line: int) -> Column | None:
    if len(columns) > 1:
        shown = " and ".join(f"{c.header!r} (number {c.place + 1})" for c in columns[:2])
        raise InputError(
            f"line {line}: two columns could be the {what}, {shown}. Name one with --{what}-column"
        )
    return columns[0] if columns else None


def _given(columns: list[Column], choice: str) -> Column | None:
    if not choice:
        return None
    by_name = [column for column in columns if column.name == _plain(choice)]
    if found := by_name or [column for column in columns if str(column.place + 1) == choice]:
        return found[0]
    headers = ", ".join(column.header for column in columns if column.header)
    raise InputError(f"it has no column {choice!r}: give a number from 1, or one of {headers}")


def _layout_without_header(rows: list[Row], hints: Hints) -> Layout | None:
    """Just two columns of words are clear: the names are the short one."""
    body = [(line, cells) for line, cells in rows if _filled(cells) > 1]
    if len(body) < max(0.7 * len(rows), 2):
        return None
    line, first = body[0]
    columns = _columns(first, [cells for _, cells in body])
    wordy = sorted((c for c in columns if c.is_wordy), key=lambda c: sum(map(len, c.cells)))
    if hints.speaker_column and hints.text_column:
        speaker, text = _given(columns, hints.speaker_column), _given(columns, hints.text_column)
    elif len(wordy) < 2 or wordy[-1].words < 1.5 or not any(c.could_be_names for c in wordy[:-1]):
        return None
    elif len(wordy) > 2:
        raise InputError(
            "no header says which columns to read: give --speaker-column and --text-column, "
            "each as a header or a number from 1"
        )
    else:
        speaker, text = wordy
    assert speaker and text
    # A first row whose "speaker" never speaks again may be a header that we do not know.
    is_header = speaker.cells.count(speaker.header) == 1 and (
        re.fullmatch(r"\w+", text.header)
        or speaker.name.rpartition(" ")[2] in HEADERS["speaker"]
        or any(_is_wordy(c.header) and len(c.cells) > 2 and not c.is_wordy for c in columns)
    )
    at = {"speaker": speaker.place, "text": text.place}
    summary = f"speakers are in column {speaker.place + 1} and talk in column {text.place + 1}"
    return Layout(line if is_header else line - 1, len(first), at, summary)


def _columns(header: list[str], body: list[list[str]]) -> list[Column]:
    return [
        Column(i, name.strip(), [r[i].strip() for r in body if i < len(r) and r[i].strip()])
        for i, name in enumerate(header)
    ]


def _plain(header: str) -> str:
    return key(re.sub(r"\(.*\)|[\W_]", " ", header[:60]))


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _is_wordy(cell: str) -> bool:
    return any(map(str.isalpha, cell[:200])) and not re.fullmatch(TIME, cell, re.I)
