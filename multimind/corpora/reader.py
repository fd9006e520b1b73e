"""Any file or folder of games, in any format that we read. Contents decide, not file names."""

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
from multimind.corpora.files import MAX_BYTES, Notes, check_size, encoding_of, parse_json, read_text
from multimind.corpora.transcript import text_games, transcript_record, xlsx_games
from multimind.game import GameRecord, InputError, from_dict, from_json

SUFFIXES = (".json", ".jsonl", ".txt", ".csv", ".tsv", ".xlsx")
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
    path: str | Path, notes: Notes | None = None, *, silent: Sequence[str] = (), fill: bool = False
) -> Iterator[GameRecord]:
    """The games in a file or a folder. `docs/real-games.md` lists the formats.

    With `notes`, a broken file or game is noted there and the rest is still read. Without,
    the first one raises InputError. `silent` names players of a transcript who never speak,
    and `fill` lets it have fewer than three speakers.
    """
    account = notes or Notes()

    def fail(place: str, error: Exception) -> None:
        message = f"{place}: {getattr(error, 'strerror', None) or error}"
        if notes is None:
            raise InputError(message) from None
        notes.errors.append(message)

    for file in _files(Path(path).expanduser(), account):
        account.file, entries = str(file), _entries(file, account, silent, fill)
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
        if mafiascope.LOG in names and _is_mafiascope(_opening(folder / mafiascope.LOG)[1]):
            return mafiascope.LOG
    return None


def _is_mafiascope(opening: str) -> bool:
    return bool(mafiascope.OPENING.match(opening.lstrip()))


def _opening(path: Path) -> tuple[bytes, str]:
    with path.open("rb") as file:
        start = file.read(4096)
    return start, start.decode(encoding_of(start), "ignore")


def _entries(path: Path, notes: Notes, silent: Sequence[str], fill: bool) -> Entries:
    start, opening = _opening(path)
    encoding, suffix = encoding_of(start), path.suffix.lower()
    if path.name == llmafia.CHAT or _is_mafiascope(opening):
        read = llmafia.read_llmafia if path.name == llmafia.CHAT else mafiascope.read_mafiascope
        yield from (("", partial(replace, day)) for day in read(path, notes))
        return
    if path.name == mafiascope.PROBES:
        raise InputError(f"these are private answers: give its folder, or the {mafiascope.LOG}")
    if start.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("an old Excel or Word file: save it as xlsx, CSV or text")
    if start.startswith(b"PK\x03\x04") or suffix == ".xlsx":
        games = xlsx_games(path, notes)
    elif _RECORD.match(opening) or (suffix == ".jsonl" and not _JSON_LIST.match(opening)):
        yield from _json_lines(path, encoding)
        return
    elif _JSON.match(opening) or suffix in (".json", ".jsonl"):
        yield from _json_document(path, notes)
        return
    else:
        games = text_games(read_text(path, notes), path.stem, notes)
    for id, turns in games.items():
        place = f", game {id}" if len(games) > 1 else ""
        yield place, partial(transcript_record, id, turns, notes, silent, fill=fill)


def _json_lines(path: Path, encoding: str) -> Entries:
    with path.open(encoding=encoding, errors="multimind-1252") as file:
        for number, line in enumerate(iter(partial(file.readline, MAX_BYTES + 1), ""), 1):
            check_size(len(line))
            if line.strip():
                yield f", line {number}", partial(from_json, line)


def _json_document(path: Path, notes: Notes) -> Entries:
    text = read_text(path, notes)
    if not text.strip():
        raise InputError("the file is empty")
    document = parse_json(text)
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
