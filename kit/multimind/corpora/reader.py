"""Any file or folder of games, in any format that we read. Contents decide, not file names."""

import io
import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from itertools import filterfalse
from pathlib import Path

from multimind.corpora import llmafia, mafiascope
from multimind.corpora.among_us import Outcomes, read_among_us
from multimind.corpora.chatlog import read_chatlog
from multimind.corpora.files import MAX_BYTES, Notes, check_size, parse_json, read_text
from multimind.corpora.transcripts.archives import archive_transcripts
from multimind.corpora.transcripts.json_chats import chat_id, json_chat, slack_days
from multimind.corpora.transcripts.roster import transcript_games
from multimind.corpora.transcripts.text import text_transcript
from multimind.corpora.transcripts.turns import Hints
from multimind.game import GameRecord, InputError, from_dict, from_json

SUFFIXES = tuple(".json .jsonl .txt .md .csv .tsv .xlsx .docx .vtt .srt .sbv .rtf".split())
# The files of a folder that are read. A zip has to be named as WhatsApp or Slack names a download.
READABLE = re.compile(rf"(?:{'|'.join(map(re.escape, SUFFIXES))}|(?:whatsapp|slack).*\.zip)$", re.I)
STREAMED = 10_000_000  # bytes. A larger file of records is read a line at a time, as UTF-8
REFUSED = {
    "\xd0\xcf\x11\xe0": "an old Excel or Word file: save it as xlsx, docx, CSV or text",
    r"\{\\rtf": "this is RTF: save it as docx or plain text (in TextEdit: Format, Make Plain Text)",
    "%PDF": "this is a PDF: copy its text into a text file",
    "<!doctype html|<html": "this is a web page: export the chat as JSON, or save it as text",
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
    public: Sequence[str] | None = None,
) -> Iterator[GameRecord]:
    """The games in a file or a folder. `docs/real-games.md` lists the formats.

    With `notes`, a broken file or game is noted there and the rest is still read. Without,
    the first one raises InputError.

    The other arguments are for transcripts. `players` says who plays, `silent` adds some who never
    speak, and `fill` allows fewer than three. A column is a header, or a number from 1. Where it is
    not plain who heard a part of the talk, the error gives its label: `public` lists the labels of
    the parts that everyone heard, and the others are left out.
    """
    if any(isinstance(names, str) for names in (players, silent, public)):
        raise InputError("players, silent and public must each be a list, and not one text")
    hints = Hints(players, silent, str(speaker_column), str(text_column), fill, public)
    account = notes or Notes()
    for file in _files(Path(path).expanduser(), account):
        account.file = str(file)
        with _noted(str(file), account):
            for place, read in _entries(file, account, hints):
                with _noted(f"{file}{place}", account):
                    yield read()
                if account.errors and notes is None:
                    break
        if account.errors and notes is None:
            raise InputError(account.errors[0])


@contextmanager
def _noted(place: str, notes: Notes) -> Iterator[None]:
    try:
        yield
    except (InputError, OSError) as error:
        notes.errors.append(f"{place}: {getattr(error, 'strerror', None) or error}")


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
        if (days := slack_days(Path(top), notes)) is not None:
            folders[:], names = [], [str(day.relative_to(top)) for day in days]
        folders[:] = sorted(f for f in folders if not f.startswith((".", "__", "vote_outcome")))
        for name in sorted(filterfalse(_NOT_A_GAME.match, names)):
            if READABLE.search(name):
                found.append(Path(top, name))
            else:
                notes.add(f"files that are not {', '.join(SUFFIXES)}, skipped")
    if not found:
        raise InputError(f"{path}: the folder has no {', '.join(SUFFIXES)} files")
    return found


def _mafia_log(folder: Path, names: list[str]) -> str | None:
    if llmafia.CHAT in names:
        return llmafia.CHAT
    with suppress(OSError):
        if mafiascope.LOG in names and mafiascope.OPENING.match(_opening(folder / mafiascope.LOG)):
            return mafiascope.LOG
    return None


def _opening(path: Path) -> str:
    """Enough of a file's first ASCII characters to tell its kind, whatever its encoding."""
    with path.open("rb") as file:
        start = file.read(4096).replace(b"\0", b"")
    return start.lstrip(b"\xef\xbb\xbf\xfe\xff \t\r\n").decode("latin-1")


def _entries(path: Path, notes: Notes, hints: Hints) -> Entries:
    opening, suffix = _opening(path), path.suffix.lower()
    for start, advice in REFUSED.items():
        if re.match(start, opening, re.I):
            raise InputError(advice)
    if path.name == mafiascope.PROBES:
        raise InputError(f"these are private answers: give its folder, or the {mafiascope.LOG}")
    if path.name == llmafia.CHAT or mafiascope.OPENING.match(opening):
        read = llmafia.read_llmafia if path.name == llmafia.CHAT else mafiascope.read_mafiascope
        yield from (("", partial(replace, day)) for day in read(path, notes))
    elif opening.startswith("PK\x03\x04") or suffix in (".xlsx", ".docx"):
        for id, found in archive_transcripts(path, hints, notes):
            yield from transcript_games(id, found, hints, notes)
    elif _RECORD.match(opening) or (suffix == ".jsonl" and not _JSON_LIST.match(opening)):
        yield from _json_lines(path, notes)
    elif _JSON.match(opening) or suffix in (".json", ".jsonl"):
        yield from _json_document(path, notes, hints)
    else:
        found = text_transcript(read_text(path, notes), hints, notes)
        yield from transcript_games(path.stem, found, hints, notes)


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
    if chat := json_chat(document, path, notes):
        yield from transcript_games(chat_id(path), chat, hints, notes)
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
            id = f"{path.stem}/{number}" if len(games) > 1 else path.stem
            return read_chatlog(game, id, notes, hints.public)
        if isinstance(game, dict) and "format" not in game:
            return read_among_us(game, outcomes, notes)
        return from_dict(game)

    for number, game in enumerate(games, 1):
        yield f", game {number}" if len(games) > 1 else "", partial(read, game, number)
