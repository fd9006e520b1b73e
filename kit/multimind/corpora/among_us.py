"""Werewolf Among Us (Lai et al. 2023): people's games, from YouTube and Ego4D."""

import re
from collections import Counter
from difflib import get_close_matches
from functools import cache, partial
from pathlib import Path
from typing import Any

from multimind.corpora.files import Notes, expect, parse_json, read_text
from multimind.corpora.vocabulary import BYSTANDERS, key, role_of
from multimind.game import GameRecord, InputError, Role, Source, Statement

FEWEST_LINES = 3  # that make a speaker a player, in a game that lists none


class Outcomes:
    """The players, votes and cards of each game, from the folders beside a split file's."""

    def __init__(self, split_file: Path, notes: Notes) -> None:
        here = split_file.resolve().parent
        found = [path for top in (here, here.parent) for path in top.glob("vote_outcome*/*.json")]
        self._files = {letters(path.stem): path for path in found}
        self._load = cache(lambda path: expect(parse_json(read_text(path, notes)), dict, "it"))

    def of(self, video: str, game: str) -> dict[str, Any] | None:
        if (path := self._files.get(letters(video))) is None:
            return None
        try:
            entry = self._load(path).get(game)
            return None if entry is None else expect(entry, dict, game)
        except InputError as error:
            raise InputError(f"its votes in {path}: {error}") from None


def read_among_us(game: dict[str, Any], outcomes: Outcomes, notes: Notes) -> GameRecord:
    video = expect(game.get("video_name") or game.get("EG_ID"), str, "video_name or EG_ID")
    game_id = expect(game.get("Game_ID"), str, "Game_ID")
    lines = [
        expect(line, dict, "each line") for line in expect(game.get("Dialogue"), list, "Dialogue")
    ]
    outcome = outcomes.of(video, game_id) or game
    if listed := outcome.get("playerNames"):
        names = [expect(n, str, "each name").strip() for n in expect(listed, list, "playerNames")]
    else:
        notes.add("games with no list of players, seated by who speaks")
        names = _regular_speakers(lines)

    seat_of = cache(partial(_seat, [key(name) for name in names]))
    statements, annotations = [], []
    for number, line in enumerate(lines, 1):
        seat, repair = seat_of(key(line.get("speaker")))
        notes.add(repair, bool(repair))
        if seat is not None:
            text = expect(line.get("utterance") or "", str, f"line {number}: utterance")
            statements.append(Statement(seat, None, text=text))
            tags = line.get("annotation")
            annotations.append(tuple(map(str, tags)) if isinstance(tags, list) else ())
    notes.add("games with no talk", not statements)

    def column(field: str) -> list[Any] | None:
        values = outcome.get(field)
        fits = isinstance(values, list) and len(values) == len(names)
        notes.add(f"games with no {field} for each player, marked missing", not fits)
        return values if fits else None

    def cards(field: str) -> tuple[Role | None, ...] | None:
        return tuple(role_of(card, notes) for card in values) if (values := column(field)) else None

    ballots = column("votingOutcome") or ()
    return GameRecord(
        f"{video}/{game_id}",
        Source.PEOPLE,
        _told_apart(names),
        tuple(statements),
        dealt=cards("startRoles"),
        votes=tuple(_vote(v, seat, len(names), notes) for seat, v in enumerate(ballots)) or None,
        final=cards("endRoles"),
        annotations=tuple(annotations) if any("annotation" in line for line in lines) else None,
        group=video,
    )


def letters(title: str) -> str:
    """A title without the spaces and signs that differ between it and its file's name."""
    return re.sub(r"[\W_]", "", title.casefold())


def _seat(names: list[str], speaker: str) -> tuple[int | None, str]:
    """A speaker's seat, if it is clear, and what had to be done to find it."""
    exact = [seat for seat, name in enumerate(names) if name == speaker]
    short = [
        seat for seat, name in enumerate(names) if len(speaker) > 2 and name.startswith(speaker)
    ]
    close = get_close_matches(speaker[:50], names, cutoff=0.8)
    seats = exact or short or [seat for seat, name in enumerate(names) if name in close]
    if len(seats) > 1:
        return None, "lines whose speaker could be either of two players, skipped"
    if not seats:
        return None, "lines by someone who is not a player, skipped"
    return seats[0], "" if exact else "lines whose speaker was shortened or misspelt, repaired"


def _regular_speakers(lines: list[dict[str, Any]]) -> list[str]:
    counts = Counter(key(line["speaker"]) for line in lines if line.get("speaker"))
    spelling = {key(line.get("speaker")): str(line.get("speaker")).strip() for line in lines[::-1]}
    people = [n for n in counts if n not in BYSTANDERS and not re.search(r"speaker| and ", n)]
    regular = [name for name in people if counts[name] >= FEWEST_LINES]
    return [spelling[name] for name in (regular if len(regular) >= 3 else people)]


def _told_apart(names: list[str]) -> tuple[str, ...]:
    seen: Counter[str] = Counter()
    distinct = []
    for name in names:
        seen[key(name)] += 1
        distinct.append(name if seen[key(name)] == 1 else f"{name} ({seen[key(name)]})")
    return tuple(distinct)


def _vote(value: object, voter: int, n: int, notes: Notes) -> int | None:
    target = {str(seat): seat for seat in range(n)}.get(key(value).removesuffix(".0"))
    notes.add("votes that are unknown or for no seat, marked missing", target is None)
    notes.add("votes for oneself, kept but never scored", target == voter)
    return target
