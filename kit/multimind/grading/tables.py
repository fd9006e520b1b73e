"""A contest's games. Every deal and every generator comes from a hash of the secret seed."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from multimind.actor import is_only_words
from multimind.errors import InputError
from multimind.game import Game, Phase
from multimind.grading.entries import Entry, Fault, RemotePlayer
from multimind.grading.runner import Cancelled, Confinement
from multimind.own import describe_error
from multimind.players import Kind, Player, RandomPlayer, make_player

Row = dict[str, Any]


def generator(seed: int, *purpose: object) -> np.random.Generator:
    """A generator from which neither the seed nor any other generator can be worked out."""
    digest = hashlib.sha256(repr((seed, *purpose)).encode()).digest()
    return np.random.default_rng(int.from_bytes(digest))


@dataclass(frozen=True)
class Series:
    """What all the games of a contest share."""

    seed: int
    rules: str
    seconds: float
    confinement: Confinement

    def play(
        self, table: Sequence[Entry | Kind], numbers: range, overruns: Sequence[int] = ()
    ) -> list[list[Row]]:
        """For each player of the table, a row for each game. They move on a seat every time.

        Each game has a deal of its own, so an entry learns nothing from those that it has played.
        """
        players: list[RemotePlayer | Kind] = [
            RemotePlayer(each, self.seconds, self.confinement, overruns[i] if overruns else 0)
            if isinstance(each, Entry)
            else each
            for i, each in enumerate(table)
        ]
        rows: list[list[Row]] = [[] for _ in table]
        try:
            for number in numbers:
                if self.confinement.stopping.is_set():
                    raise Cancelled
                order = [(seat - number) % len(table) for seat in range(len(table))]
                for i, row in zip(
                    order, self._game([players[i] for i in order], number), strict=True
                ):
                    rows[i].append(row)
        finally:
            for each in players:
                if isinstance(each, RemotePlayer):
                    each.close()
        return rows

    def _game(self, table: Sequence[RemotePlayer | Kind], number: int) -> list[Row]:
        """A row for each seat. A player who makes a fault has lost, and a random one takes over."""
        cards = np.random.SeedSequence(generator(self.seed, "deal", number).integers(2**63, size=2))
        game = Game(len(table), seed=cards, rules=self.rules)
        has_entries = any(isinstance(each, RemotePlayer) for each in table)
        players: dict[int, Player] = {}
        problems = [""] * len(table)

        def forfeit(seat: int, error: Exception) -> None:
            problems[seat] = f"game {number}, {error}"
            players[seat] = RandomPlayer(generator(self.seed, "stand-in", number, seat))

        for seat, kind in enumerate(table):
            rng = generator(self.seed, "seat", number, seat)
            if not isinstance(kind, RemotePlayer):  # it gets the generator that an entry would
                players[seat] = make_player(kind, np.random.default_rng(int(rng.integers(2**63))))
                continue
            try:
                players[seat] = kind.sit(rng)
            except Fault as error:
                forfeit(seat, error)
        while game.phase is not Phase.OVER:
            seat = game.turn
            try:
                _move(game, players[seat])
            except Exception as error:  # an illegal move, or our own player upset by an entry's
                if not has_entries or problems[seat]:
                    raise InputError(f"game {number}: {describe_error(error)}") from error
                forfeit(seat, error)
        record, outcome = game.record(), game.outcome()
        return [
            {
                "game": number,
                "won": int(outcome.won(seat) and not problems[seat]),
                "problem": problems[seat],
                "overruns": kind.overruns if isinstance(kind, RemotePlayer) else 0,
                "unheard": any(
                    is_only_words(said) for said in record.statements if said.speaker == seat
                ),
            }
            for seat, kind in enumerate(table)
        ]


def _move(game: Game, player: Player) -> None:
    view = game.view(game.turn)
    if game.phase is Phase.NIGHT:
        game.act(view.seat, player.night(view))
    elif game.phase is Phase.DAY:
        game.say(player.speak(view))
    else:
        game.vote(view.seat, player.vote(view))
