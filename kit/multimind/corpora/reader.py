"""Any file or folder of games, in any format that we read. Contents decide, not file names."""

import io
import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from multimind.corpora import llmafia, mafiascope
from multimind.corpora.among_us import Outcomes, read_among_us
from multimind.corpora.chatlog import read_chatlog
from multimind.corpora.files import MAX_BYTES, Notes, check_size, parse_json, read_text
from multimind.corpora.transcripts import (
    Transcript,
    office_transcript,
    text_transcript,
    transcript,
)
from multimind.corpora.transcripts.chats import json_chat
from multimind.corpora.transcripts.roster import transcript_record
from multimind.corpora.transcripts.turns import Hints

from multimind.game import GameRecord, InputError, from_dict, from_json

SUFFIXES = tuple(".json .jsonl .txt .md .csv .tsv .xlsx .docx .vtt .srt .rtf".split())
STREAMED = 10_000_000  # bytes. A larger file of records is read a line at a time, as UTF-8
REFUSED = {
    "\xd0\xcf\x11\xe0": "an old Excel or Word file: save it as xlsx, docx, CSV or text",
    "{\\rtf": "this is RTF: save it as docx or plain text (in TextEdit: Format, Make Plain Text)",
    "%PDF": "this is a PDF: copy its text into a text file",
    "<!doctype html": "this is a web page: copy its text into a text file",
    "<html": "this is a web page: copy its text into a text file",
}
_NOT_A_GAME = re.compile(
    r"[.~]|(?:readme|licen[sc]e|consent)\b|(?:run|study|avalon)\.json$|replies\.sqlite|.*\.game$",
    re.I,
)
_JSON = re.compile(r'\s*(?:\{|\[\s*(?:[\[{\]"]|\d+\s*[,\]]\s*[\d\s,\]]*$|$))')
_JSON_LIST = re.compile(r"\s*(?:\[|$)")
_RECORD = re.compile(r'\s*\{.*"format"\s*:')

# Each game of a file, as its place there and a function that reads it.
Entries = Iterator[tuple[str, Callable[[], GameRecord]]]


def read_games(
    path: str | Path,
    notes: Notes | None = None,
    *,
    silent: Sequence[str] = (),
    fill: bool = False,
    players: Sequence[str] = (),
    speaker_column: str = "",
    text_column: str = "",
) -> Iterator[GameRecord]:
    """The games in a file or a folder. `docs/real-games.md` lists the formats.

    With `notes`, a broken file or game is noted there and the rest is still read. Without,
    the first one raises InputError.

    The other arguments are for transcripts. `players` says who plays, `silent` adds some who never
    speak, and `fill` allows fewer than three. A column is a header, or a number from 1.
    """
    if isinstance(players, str) or isinstance(silent, str):
        raise InputError("players must be a list of names, and not one text")
    hints = Hints(players, silent, str(speaker_column), str(text_column), fill)
    account = notes or Notes()

    def fail(place: str, error: Exception) -> None:
        message = f"{place}: {getattr(error, 'strerror', None) or error}"
        if notes is None:
            raise InputError(message) from None
        notes.errors.append(message)

    for file in _files(Path(path).expanduser(), account):
        account.file, entries = str(file), _entries(file, account, hints)
        while True:
            try:
                place, read = next(entries)
            except StopIteration:
                break
            except (InputError, OSError) as error:
                fail(str(file), error)
                break
            try:
                record = read()
            except InputError as error:
                fail(f"{file}{place}", error)
            else:
                yield record


def _files(path: Path, notes: Notes) -> list[Path]:
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    if not path.is_dir():
        return [path]
    found = []
    for top, folders, names in os.walk(path):
        if "split" in folders and any(name.startswith("vote_outcome") for name in folders):
            folders[:], names = ["split"], []  # Werewolf Among Us: all else there is no game
        if log := _mafia_log(Path(top), names):
            names = [log]  # the other files of its folder are private, or are read with it
        folders[:] = sorted(f for f in folders if not f.startswith((".", "__", "vote_outcome")))
        for name in sorted(names):
            if name.lower().endswith(SUFFIXES) and not _NOT_A_GAME.match(name):
                found.append(Path(top, name))
            elif not _NOT_A_GAME.match(name):
                notes.add(f"files that are not {', '.join(SUFFIXES)}, skipped")
    if not found:
        raise InputError(f"{path}: the folder has no {', '.join(SUFFIXES)} files")
    return found


def _mafia_log(folder: Path, names: list[str]) -> str | None:
    if llmafia.CHAT in names:
        return llmafia.CHAT
    with suppress(OSError):
        if mafiascope.LOG in names and _is_mafiascope(_opening(folder / mafiascope.LOG)):
            return mafiascope.LOG
    return None


def _is_mafiascope(opening: str) -> bool:
    return bool(mafiascope.OPENING.match(opening.lstrip()))


def _opening(path: Path) -> str:
    """Enough of a file's first ASCII characters to tell its kind, whatever its encoding."""
    with path.open("rb") as file:
        return (
            file.read(4096).lstrip(b"\xef\xbb\xbf\xfe\xff\0").replace(b"\0", b"").decode("latin-1")
        )


def _entries(path: Path, notes: Notes, hints: Hints) -> Entries:
    opening, suffix = _opening(path), path.suffix.lower()
    for start, advice in REFUSED.items():
        if opening[: len(start)].lower() == start.lower():
            raise InputError(advice)
    if path.name == mafiascope.PROBES:
        raise InputError(f"these are private answers: give its folder, or the {mafiascope.LOG}")
    if path.name == llmafia.CHAT or _is_mafiascope(opening):
        read = llmafia.read_llmafia if path.name == llmafia.CHAT else mafiascope.read_mafiascope
        yield from (("", partial(replace, day)) for day in read(path, notes))
    elif opening.startswith("PK\x03\x04") or suffix in (".xlsx", ".docx"):
        yield from _games(office_transcript(path, hints, notes), notes, hints)
    elif _RECORD.match(opening) or (suffix == ".jsonl" and not _JSON_LIST.match(opening)):
        yield from _json_lines(path, notes)
    elif _JSON.match(opening) or suffix in (".json", ".jsonl"):
        yield from _json_document(path, notes, hints)
    else:
        text = read_text(path, notes)
        yield from _games(text_transcript(text, path.stem, hints, notes), notes, hints)


def _games(found: Transcript, notes: Notes, hints: Hints) -> Entries:
    for id, turns in found.games.items():
        place = f", game {id}" if len(found.games) > 1 else ""
        yield place, partial(transcript_record, id, turns, found.form, hints, notes)


def _json_lines(path: Path, notes: Notes) -> Entries:
    is_large = path.stat().st_size > STREAMED
    with path.open("rb") if is_large else io.BytesIO(read_text(path, notes).encode()) as file:
        for number, line in enumerate(iter(partial(file.readline, MAX_BYTES + 1), b""), 1):
            check_size(len(line))
            if line.strip():
                yield f", line {number}", partial(from_json, line)


def _json_document(path: Path, notes: Notes, hints: Hints) -> Entries:
    text = read_text(path, notes)
    if not text.strip():
        raise InputError("the file is empty")
    document = parse_json(text)
    if chat := json_chat(document, notes):
        yield from _games(transcript(chat[0], {path.stem: chat[1]}), notes, hints)
        return
    games = document if isinstance(document, list) else [document]
    known = ("messages", "Dialogue", "format")
    if not any(isinstance(game, dict) and game.keys() & known for game in games):
        raise InputError(
            "unknown format: expected a log with `messages`, Werewolf Among Us games with "
            "`Dialogue`, or game records with `format`"
        )
    outcomes = Outcomes(path, notes)

    def read(game: object, number: int) -> GameRecord:
        if isinstance(game, dict) and "messages" in game:
            return read_chatlog(
                game, f"{path.stem}/{number}" if len(games) > 1 else path.stem, notes
            )
        if isinstance(game, dict) and "format" not in game:
            return read_among_us(game, outcomes, notes)
        return from_dict(game)

    for number, game in enumerate(games, 1):
        yield f", game {number}" if len(games) > 1 else "", partial(read, game, number)
