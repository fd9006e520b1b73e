"""A transcript that someone typed, as game records. Its players are its speakers."""

import io
import zipfile
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from multimind.corpora.files import Notes
from multimind.corpora.sheets import csv_turns, sheet_turns, xlsx_sheets
from multimind.corpora.typed import Turn, speaker_and_text, typed_turns
from multimind.corpora.vocabulary import BYSTANDERS, emotion_of, key
from multimind.game import MAX_PLAYERS, GameRecord, InputError, Source, Statement

EXPECTED = "expected lines of `Name: what they said`, or a speaker column and a text column"


def text_games(text: str, id: str, notes: Notes) -> dict[str, list[Turn]]:
    """The talk of each game in a text file, whether that holds typed lines or a table."""
    turns = csv_turns(text, notes, needs_header=True)
    if turns is None:
        start = [line.strip() for line in islice(filter(str.strip, io.StringIO(text)), 60)]
        spoken = sum(bool(speaker_and_text(line[:500])) for line in start)
        if spoken < len(start) / 2:
            turns = csv_turns(text, notes, needs_header=False)
        if turns is None and spoken:
            turns = typed_turns(io.StringIO(text), notes)
    if not turns:
        cause = "it has no talk" if turns == [] or not text.strip() else "unknown format"
        raise InputError(f"{cause}: {EXPECTED}")
    return _by_game(turns, id)


def xlsx_games(path: Path, notes: Notes) -> dict[str, list[Turn]]:
    """A workbook may have a game on each sheet."""
    try:
        sheets = {title: sheet_turns(rows, notes) for title, rows in xlsx_sheets(path)}
    except InputError:
        raise
    except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError, OSError, TypeError):
        raise InputError("unknown format: not an xlsx workbook, or cut short") from None
    talk = {title: turns for title, turns in sheets.items() if turns}
    if not talk:
        raise InputError("no sheet has a speaker column and a text column")
    notes.add("sheets with no talk, skipped", len(sheets) - len(talk))
    games: dict[str, list[Turn]] = {}
    for title, turns in talk.items():
        games |= _by_game(turns, path.stem if len(talk) == 1 else f"{path.stem}/{title}")
    return games


def transcript_record(
    id: str, turns: list[Turn], notes: Notes, silent: Sequence[str] = (), *, fill: bool = False
) -> GameRecord:
    """`silent` names players who may never speak. `fill` adds empty chairs, to make up three."""
    notes.add("lines by a moderator or a machine, skipped", sum(map(_bystander, turns)))
    turns = [turn for turn in turns if not _bystander(turn)]
    names: dict[str, str] = {}
    for name in [*(turn.speaker for turn in turns), *silent]:
        names.setdefault(key(name), name)
    if fill:
        names |= {name: name for name in islice(_chairs(), max(3 - len(names), 0))}
    if not 3 <= len(names) <= MAX_PLAYERS:
        shown = ", ".join(list(names.values())[: MAX_PLAYERS + 5])
        raise InputError(f"a game takes 3 to {MAX_PLAYERS} players, not {len(names)} ({shown})")
    seats = {name: seat for seat, name in enumerate(names)}
    statements = tuple(
        Statement(
            seats[key(t.speaker)],
            None,
            emotion_of(t.face, notes),
            emotion_of(t.tone, notes),
            t.text,
        )
        for t in turns
    )
    return GameRecord(id, Source.PEOPLE, tuple(names.values()), statements)


def _bystander(turn: Turn) -> bool:
    return key(turn.speaker) in BYSTANDERS


def _chairs() -> Iterator[str]:
    return (f"(empty chair {letter})" for letter in "ABC")


def _by_game(turns: list[Turn], id: str) -> dict[str, list[Turn]]:
    games: dict[str, list[Turn]] = {}
    for turn in turns:
        games.setdefault(turn.game, []).append(turn)
    return {id if len(games) == 1 else f"{id}/{game}": talk for game, talk in games.items()}
