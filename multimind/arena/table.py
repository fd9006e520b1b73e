"""One game at a table of players."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from multimind.game import Game, GameRecord, InputError, Matrix, Phase
from multimind.players import Player, make_player

SEATINGS = ("rotate", "random")


@dataclass(frozen=True)
class Table:
    """The settings of a series of games. Game number i is fixed by these and by i alone.

    `players` has one kind for each seat. They move on a seat with every game, or with
    `seating="random"` each seat's kind is drawn from them, as in the paper. Tables with the
    same seed get the same deals and seats, so they can be compared game by game.
    """

    players: Sequence[str]
    seed: int = 0
    rules: str = "paper"
    rounds: int = 3
    deck: Sequence[str] | None = None
    seating: str = "rotate"
    suspicion: bool = False  # whether to record what each player believes after each statement

    def __post_init__(self) -> None:
        if isinstance(self.players, str):
            raise InputError(f"players must be a list of kinds, not the text {self.players!r}")
        if self.seating not in SEATINGS:
            raise InputError(f"unknown seating {self.seating!r}: choose from {', '.join(SEATINGS)}")
        if not isinstance(self.seed, int | np.integer) or self.seed < 0:
            raise InputError(f"the seed must be a whole number from 0 up, not {self.seed!r}")
        self.deal(0)  # so that a wrong kind, option or deck is refused before any game is played

    def deal(self, number: int) -> tuple[Game, list[Player], tuple[str, ...]]:
        """Game `number` before its night, with its players and their kinds."""
        n = len(self.players)
        cards, seating, *seats = np.random.SeedSequence([self.seed, number]).spawn(2 + n)
        game = Game(n, deck=self.deck, rules=self.rules, rounds=self.rounds, seed=cards)
        order = (np.arange(n) - number) % n
        if self.seating == "random":
            order = np.random.default_rng(seating).integers(n, size=n)
        kinds = tuple(self.players[i] for i in order.tolist())
        rngs = map(np.random.default_rng, seats)
        return game, list(map(make_player, kinds, rngs)), kinds

    def play(self, number: int = 0) -> GameRecord:
        game, players, kinds = self.deal(number)
        return play_out(game, players, self.suspicion, id=f"{self.seed}-{number}", kinds=kinds)


def play_until(game: Game, players: Sequence[Player], statements: int) -> None:
    """Play the night, and the day until that many statements have been made."""
    while game.phase is Phase.NIGHT:
        game.act(game.turn, players[game.turn].night(game.view(game.turn)))
    while game.phase is Phase.DAY and len((view := game.view(game.turn)).statements) < statements:
        game.say(players[view.seat].speak(view))


def play_out(
    game: Game, players: Sequence[Player], suspicion: bool = False, **fields: Any
) -> GameRecord:
    """Play a game to its end, showing each player only its view. `fields` go in the record."""
    beliefs = []
    play_until(game, players, 0)
    while game.phase is Phase.DAY:
        game.say(players[game.turn].speak(game.view(game.turn)))
        if suspicion:
            beliefs.append(_ask_everyone(game, players))
    for seat, player in enumerate(players):
        game.vote(seat, player.vote(game.view(seat)))
    labels = tuple(beliefs) if suspicion else None
    return game.record(suspicion=labels, fallbacks=(0,) * len(players), **fields)


def _ask_everyone(game: Game, players: Sequence[Player]) -> Matrix:
    askable = (getattr(player, "suspicion", None) for player in players)
    return tuple(
        tuple((np.rint(np.multiply(ask(game.view(seat)), 1e4)) / 1e4).tolist()) if ask else None
        for seat, ask in enumerate(askable)
    )
