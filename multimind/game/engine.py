"""A game in progress, and what one seat may know of it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import numpy as np

from multimind.game.errors import IllegalMove, InputError, member
from multimind.game.night import Night, NightMove
from multimind.game.outcome import ABSTAIN, Outcome, decide
from multimind.game.record import GameRecord, Source, check_names
from multimind.game.roles import CARDS, Role, Rules, check_deck, check_table_size, default_deck
from multimind.game.statement import (
    MAX_STATEMENTS,
    Report,
    Statement,
    check_seat,
    check_statement,
)

NAMES = ("Ann", "Bo", "Cy", "Dee", "Eli", "Fay", "Gus", "Hal", "Ivy", "Jo")


class Phase(StrEnum):
    """Where a game stands."""

    NIGHT = "night"
    DAY = "day"
    VOTE = "vote"
    OVER = "over"


@dataclass(frozen=True, slots=True)
class View:
    """All that one seat may know. `options` are its night moves, while it has to choose."""

    seat: int
    players: tuple[str, ...]
    deck: tuple[Role, ...]
    rules: Rules
    rounds: int
    phase: Phase
    night: Report
    options: tuple[NightMove, ...]
    statements: tuple[Statement, ...]

    def __deepcopy__(self, memo: dict) -> "View":
        return self  # nothing in it can change

    def continues(self, earlier: "View") -> bool:
        """Whether this is the same seat's view of the same day, at that moment or a later one."""
        same_talk = self.statements[: len(earlier.statements)] == earlier.statements
        return same_talk and self.seat == earlier.seat and self.night == earlier.night

    @property
    def card(self) -> Role:
        """The card that this seat was dealt, which it may no longer hold."""
        return self.night.role

    @property
    def others(self) -> list[int]:
        return [seat for seat in range(len(self.players)) if seat != self.seat]


def recorded_view(record: GameRecord, seat: int, heard: int | None = None) -> View:
    """What a seat of a recorded game knew by day, after `heard` statements or after them all."""
    night = record.replay_night()
    deck = tuple(sorted((*night.dealt, *night.dealt_centre), key=CARDS.__getitem__))
    rounds = -(-len(record.statements) // len(record.players))
    rules, talk = record.rules or Rules.PAPER, record.public().statements[:heard]
    return View(seat, record.players, deck, rules, rounds, Phase.DAY, night.known[seat], (), talk)


class Game:
    """One night, `rounds` of talk in seat order, and one simultaneous vote.

    `players` is a number or a list of names. The deck is shuffled by `seed`; with
    `shuffle=False` it is dealt in the order given, and its last three cards are the centre.
    """

    def __init__(
        self,
        players: int | Sequence[str] = 5,
        *,
        deck: Iterable[Role | str] | None = None,
        rules: Rules | str = Rules.PAPER,
        rounds: int = 3,
        seed: int | np.random.SeedSequence = 0,
        shuffle: bool = True,
    ) -> None:
        if isinstance(players, int):
            check_table_size(players)
            players = NAMES[:players]
        check_names(players)
        self.players, self.rules, self.rounds = tuple(players), member(Rules, rules), rounds
        n = len(self.players)
        if not 0 <= rounds <= MAX_STATEMENTS // n:
            raise InputError(f"rounds must be 0 to {MAX_STATEMENTS // n}, not {rounds}")
        cards = default_deck(n) if deck is None else tuple(member(Role, card) for card in deck)
        self.deck = check_deck(cards, n, self.rules)
        if shuffle:
            order = np.random.default_rng(seed).permutation(len(cards)).tolist()
            cards = tuple(self.deck[i] for i in order)
        self._night = Night(cards[:n], cards[n:], self.rules)
        self._statements: tuple[Statement, ...] = ()
        self._spoken: list[Statement] = []  # with their speakers' plans
        self._votes: dict[int, int] = {}
        self._advance()

    def _advance(self) -> None:
        """Work out the phase and the turn, after a move."""
        n, heard = len(self.players), len(self._statements)
        self._turn: int | None = self._night.turn
        if self._turn is not None:
            self.phase = Phase.NIGHT
        elif heard < self.rounds * n:
            self.phase, self._turn = Phase.DAY, heard % n
        elif len(self._votes) < n:
            self.phase, self._turn = Phase.VOTE, min(range(n) - self._votes.keys())
        else:
            self.phase = Phase.OVER

    @property
    def turn(self) -> int:
        """The seat to move. Votes are secret, so they are also taken in any other order."""
        if self._turn is None:
            raise IllegalMove("the game is over: it is nobody's turn")
        return self._turn

    @property
    def cards(self) -> tuple[Role, ...]:
        """What each seat holds now. It is the table's secret, and in no view."""
        return tuple(self._night.cards)

    def view(self, seat: int) -> View:
        check_seat(seat, len(self.players))
        return View(
            seat,
            self.players,
            self.deck,
            self.rules,
            self.rounds,
            self.phase,
            self._night.known[seat],
            self._night.options if self._turn == seat else (),
            self._statements,
        )

    def act(self, seat: int, move: NightMove) -> None:
        """Play a night move, one of the seat's `view.options`."""
        self._expect(Phase.NIGHT, seat, "act at night")
        self._night.play(move)
        self._advance()

    def say(self, statement: Statement) -> None:
        try:
            check_statement(statement, len(self.players))
        except InputError as error:
            raise IllegalMove(str(error)) from None
        self._expect(Phase.DAY, statement.speaker, "speak")
        self._statements += (statement.public(),)
        self._spoken.append(statement)
        self._advance()

    def vote(self, seat: int, target: int) -> None:
        """Vote for a seat, or ABSTAIN."""
        self._expect(Phase.VOTE, seat, "vote")
        try:
            check_seat(seat, len(self.players))
            if target != ABSTAIN:
                check_seat(target, len(self.players))
        except InputError as error:
            raise IllegalMove(str(error)) from None
        if seat in self._votes:
            raise IllegalMove(f"{self.players[seat]} has already voted")
        if target == seat and self.rules is Rules.OFFICIAL:
            raise IllegalMove("the official rules forbid a vote for oneself")
        self._votes[int(seat)] = int(target)
        self._advance()

    def outcome(self) -> Outcome:
        if self.phase is not Phase.OVER:
            raise InputError(f"there is no outcome yet: the phase is {self.phase}")
        return decide(self._night.cards, [v for _, v in sorted(self._votes.items())], self.rules)

    def record(self, id: str = "game", **fields: Any) -> GameRecord:
        """The finished game, secrets and all, with any further fields of a record."""
        outcome, seats = self.outcome(), range(len(self.players))
        return GameRecord(
            id=id,
            players=self.players,
            statements=tuple(self._spoken),
            rules=self.rules,
            dealt=self._night.dealt,
            centre=self._night.dealt_centre,
            night=tuple(self._night.moves.get(seat) for seat in seats),
            votes=tuple(self._votes[seat] for seat in seats),
            final=outcome.final,
            winners=outcome.winners,
            source=fields.pop("source", Source.SIMULATED),
            **fields,
        )

    def _expect(self, phase: Phase, seat: int, verb: str) -> None:
        if self.phase is not phase:
            cause = "the game is over" if self.phase is Phase.OVER else f"the phase is {self.phase}"
            raise IllegalMove(f"cannot {verb}: {cause}")
        if seat != self._turn and phase is not Phase.VOTE:
            raise IllegalMove(f"seat {seat} cannot {verb}: it is not its turn")
