"""One record for every game, whether simulated, imported or played."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from enum import StrEnum
from typing import NamedTuple

from multimind.game.errors import InputError, member
from multimind.game.night import PASS, Night, NightMove
from multimind.game.outcome import ABSTAIN, Outcome, decide
from multimind.game.roles import Role, Rules, Team, check_table_size
from multimind.game.statement import MAX_STATEMENTS, Statement, check_seat, check_statement

Matrix = tuple[tuple[float, ...] | None, ...]
MAX_NAME = 100  # characters


class Source(StrEnum):
    """Who did the talking."""

    SIMULATED = "simulated"
    LLM = "llm"
    PEOPLE = "people"


class Thought(NamedTuple):
    """What an LLM player wrote in private, once it had heard `heard` statements."""

    seat: int
    heard: int
    belief: str
    tactic: str | None = None


class Lapse(NamedTuple):
    """A step at which an LLM gave no usable reply. For one of MOVES, a fallback was played."""

    seat: int
    heard: int
    step: str
    cause: str


MOVES = ("night", "speech", "vote")


class Usage(NamedTuple):
    """What one seat asked of its LLM, whether or not a cache spared the cost.

    `given_up` names the settings that the server would not take for some of the calls.
    """

    model: str
    calls: int
    prompt_tokens: int
    completion_tokens: int
    seconds: float
    given_up: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class GameRecord:
    """A whole game. None marks what its source lacks; `docs/formats.md` has every field.

    Only `players`, `statements` and `earlier` are public. `final` and `winners` are what the
    source says happened, and `replay` works them out from the moves. A day of Mafia is a record
    too, and its `earlier` has what its players said on the days before.
    """

    id: str
    source: Source
    players: tuple[str, ...]
    statements: tuple[Statement, ...]
    rules: Rules | None = None
    dealt: tuple[Role | None, ...] | None = None
    centre: tuple[Role, ...] | None = None
    night: tuple[NightMove | None, ...] | None = None
    votes: tuple[int | None, ...] | None = None
    final: tuple[Role | None, ...] | None = None
    winners: tuple[Team, ...] | None = None
    kinds: tuple[str, ...] | None = None
    fallbacks: tuple[int, ...] | None = None
    suspicion: tuple[Matrix, ...] | None = None
    annotations: tuple[tuple[str, ...], ...] | None = None
    thoughts: tuple[Thought, ...] | None = None
    group: str | None = None
    stated: tuple[Matrix, ...] | None = None
    lapses: tuple[Lapse, ...] | None = None
    usage: tuple[Usage | None, ...] | None = None
    earlier: tuple[Statement, ...] | None = None

    def __post_init__(self) -> None:
        check_names(self.players)
        n, length = len(self.players), len(self.statements)
        talk = (*self.statements, *(self.earlier or ()))
        if len(talk) > MAX_STATEMENTS:
            raise InputError(f"{len(talk):,} statements are past the limit of {MAX_STATEMENTS:,}")
        sizes = dict.fromkeys(("dealt", "night", "votes", "final", "kinds", "fallbacks"), n)
        sizes |= {"usage": n} | dict.fromkeys(("suspicion", "stated", "annotations"), length)
        for name, size in sizes.items():
            if (value := getattr(self, name)) is not None and len(value) != size:
                raise InputError(f"{name} has {len(value)} entries, and needs {size}")
        for number, statement in enumerate(talk, 1):
            try:
                check_statement(statement, n)
            except InputError as error:
                raise InputError(f"statement {number}: {error}") from None
        for vote in self.votes or ():
            if vote is not None and vote != ABSTAIN:
                check_seat(vote, n)
        for matrix in (*(self.suspicion or ()), *(self.stated or ())):
            if len(matrix) != n or any(row is not None and len(row) != n for row in matrix):
                raise InputError(f"each suspicion matrix must be {n} by {n}")

    def __repr__(self) -> str:
        known = [f.name for f in fields(self)[4:] if getattr(self, f.name) is not None]
        return (
            f"<GameRecord {self.id!r}: {self.source}, {len(self.players)} players, "
            f"{len(self.statements)} statements; has {', '.join(known) or 'only the talk'}>"
        )

    def public(self) -> "GameRecord":
        """The game as an onlooker heard it: no card, vote, label or private word."""
        talk = tuple(statement.public() for statement in self.statements)
        earlier = self.earlier and tuple(statement.public() for statement in self.earlier)
        return GameRecord(self.id, self.source, self.players, talk, earlier=earlier)

    def cast_votes(self) -> list[tuple[int, int]]:
        """(voter, target) for each vote for another player: the votes that can be forecast."""
        return [
            (voter, target)
            for voter, target in enumerate(self.votes or ())
            if target is not None and target not in (ABSTAIN, voter)
        ]

    def replay(self, rules: Rules | str | None = None) -> Outcome:
        """Work out the result from the moves, under `rules` or else the game's own.

        Where the source has no night moves, its final cards are taken as they stand.
        """
        if self.earlier is not None:
            raise InputError("cannot be replayed: it is a day of Mafia, which has other rules")
        rules = member(Rules, rules or self.rules or Rules.PAPER)
        votes = [vote for vote in self.votes or () if vote is not None]
        if len(votes) < len(self.players):
            raise InputError("cannot be replayed: not every vote is known")
        final = self._every(self.final) if self.night is None else self.replay_night().cards
        return decide(final, votes, rules)

    def replay_night(self) -> Night:
        """The night, played again from the deal and the moves."""
        if self.night is None:
            raise InputError("cannot be replayed: the night's moves are not known")
        dealt = self._every(self.dealt)
        # The official night allows every move of the paper's, and a look moves no card.
        night = Night(dealt, self.centre or (), Rules.OFFICIAL)
        while (seat := night.turn) is not None:
            move = self.night[seat]
            if move is None and dealt[seat] not in (Role.WEREWOLF, Role.SEER):
                raise InputError(f"cannot be replayed: the {dealt[seat].title()}'s move is missing")
            night.play(move or PASS, recorded=self.source is not Source.SIMULATED)
        for seat, move in enumerate(self.night):
            if move not in (None, PASS) and seat not in night.moves:
                raise InputError(f"the {dealt[seat].title()} in seat {seat} has no night move")
        return night

    def _every(self, cards: Sequence[Role | None] | None) -> list[Role]:
        known = [card for card in cards or () if card is not None]
        if len(known) < len(self.players):
            raise InputError("cannot be replayed: not every card is known")
        return known


def check_names(players: Sequence[str]) -> None:
    if isinstance(players, str) or not all(isinstance(p, str) and p.strip() for p in players):
        raise InputError(f"players must be a list of names, not {players!r}")
    check_table_size(len(players))
    if max(map(len, players)) > MAX_NAME:
        raise InputError(f"a name is past the limit of {MAX_NAME} characters")
    if len({name.casefold() for name in players}) < len(players):
        raise InputError(f"two players share a name: {', '.join(players)}")
