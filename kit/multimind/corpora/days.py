"""A game of Mafia lasts several days. Each becomes a record of the players who are still alive."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from multimind.corpora.files import Notes
from multimind.corpora.vocabulary import key
from multimind.game import GameRecord, InputError, Role, Source, Statement
from multimind.game.roles import MAX_PLAYERS, MIN_PLAYERS

MOST_DAYS = 50  # each day carries the talk of those before it
# The Doctor has no card in our game, and is on the village's side.
CARDS = {"mafia": Role.WEREWOLF, "werewolf": Role.WEREWOLF, "sheriff": Role.SEER, "seer": Role.SEER}
CARDS |= dict.fromkeys(("villager", "bystander", "doctor"), Role.VILLAGER)

Scores = Mapping[str, Mapping[str, float]]  # {observer: {target: how much it is suspected}}


class Member(NamedTuple):
    name: str
    card: Role | None
    kind: str


class Turn(NamedTuple):
    speaker: str
    text: str
    suspicion: Scores | None = None  # in private, once this was said


@dataclass
class Day:
    """All names are as `key` gives them."""

    number: int
    dead: frozenset[str]  # by dawn
    talk: list[Turn] = field(default_factory=list)
    votes: dict[str, str] = field(default_factory=dict)


def day_records(
    game: str, source: Source, members: Sequence[Member], days: Sequence[Day], notes: Notes
) -> Iterator[GameRecord]:
    """One record a day. A day of too few or too many players is skipped, and keeps its number."""
    if len(days) > MOST_DAYS:
        raise InputError(f"{len(days):,} days are past the limit of {MOST_DAYS}")
    earlier: list[Turn] = []
    for day in days:
        living = [member for member in members if key(member.name) not in day.dead]
        if MIN_PLAYERS <= len(living) <= MAX_PLAYERS:
            yield _record(game, source, living, day, earlier, notes)
        else:
            notes.add(f"days with under {MIN_PLAYERS} or over {MAX_PLAYERS} players, skipped")
        earlier += day.talk


def _record(
    game: str, source: Source, living: list[Member], day: Day, earlier: list[Turn], notes: Notes
) -> GameRecord:
    names = [key(member.name) for member in living]
    seats = {name: seat for seat, name in enumerate(names)}

    def statements(turns: list[Turn]) -> tuple[Statement, ...]:
        heard = (turn for turn in turns if turn.speaker in seats)
        return tuple(Statement(seats[turn.speaker], None, text=turn.text) for turn in heard)

    talk = [turn for turn in day.talk if turn.speaker in seats]
    notes.add("lines by someone who is not a living player, skipped", len(day.talk) - len(talk))
    votes = tuple(seats.get(day.votes.get(name, "")) for name in names)
    notes.add("votes that are unknown or for no seat, marked missing", votes.count(None))
    suspicion = tuple(
        tuple(_shares((turn.suspicion or {}).get(name, {}), name, names) for name in names)
        for turn in talk
    )
    cards = tuple(member.card for member in living)
    return GameRecord(
        f"{game}/day{day.number}",
        source,
        tuple(member.name for member in living),
        statements(talk),
        dealt=cards,
        final=cards,
        votes=votes if day.votes else None,
        kinds=tuple(member.kind for member in living),
        suspicion=suspicion if any(turn.suspicion for turn in talk) else None,
        group=game,
        earlier=statements(earlier),
    )


def _shares(scores: Mapping[str, float], me: str, names: list[str]) -> tuple[float, ...] | None:
    """The scores of the other living players, scaled to sum to 1."""
    row = [0.0 if name == me else scores.get(name, 0.0) for name in names]
    total = sum(row)
    return tuple(score / total for score in row) if total > 0 else None
