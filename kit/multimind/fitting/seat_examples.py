"""What the insider and the ToMnet learn from: a day as one seat saw it, and how it ended."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from multimind.game import GameRecord, Role, recorded_view
from multimind.players import Mind
from multimind.reasoner.behaviour import behaviour
from multimind.reasoner.fast_tomnet import tomnet_tables


class SeatExamples(NamedTuple):
    """An example after each of a seat's turns, and one when the talk ends."""

    tables: np.ndarray  # [example, n, n, FEATURES + HISTORY]
    behaviour: np.ndarray  # [example, n, TURNS, BEHAVIOURS]
    werewolves: np.ndarray  # [example, n]
    votes: np.ndarray  # [example, n]
    families: np.ndarray  # [example, n]: the other seats' kinds, and "" for the seat itself
    games: np.ndarray  # [example]: a number for each game

    def then(self, more: "SeatExamples") -> "SeatExamples":
        return joined([self, more])


def joined(parts: Sequence[SeatExamples]) -> SeatExamples:
    return SeatExamples(*map(np.concatenate, zip(*parts, strict=True)))


def seat_examples(game: GameRecord, seat: int, mind: Mind, number: int) -> SeatExamples:
    """One game's examples, with the posterior of this mind in the seat."""
    n, length, rows = len(game.players), len(game.statements), []
    wolves = [card is Role.WEREWOLF for card in game.replay().final]
    families = [kind.split(":")[0] for kind in game.kinds or game.players]
    families[seat] = ""
    for heard in (*range(seat + 1, length + 1, n), length):
        view = recorded_view(game, seat, heard)
        [table] = tomnet_tables(mind.listener(view), view, [view.statements]).astype(np.float16)
        watched = behaviour(view.statements, n).astype(np.int8)
        rows.append((table, watched, wolves, game.votes, families, number))
    return SeatExamples(*map(np.array, zip(*rows, strict=True)))


def insider_lessons(games: Iterable[GameRecord]) -> SeatExamples:
    """The examples of the first player of a `Table`, who moves on a seat with every game."""
    mind = Mind(np.random.default_rng(0))
    return joined([seat_examples(g, k % len(g.players), mind, k) for k, g in enumerate(games)])
