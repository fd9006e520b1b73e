"""What sits in a seat, and the simplest thing that can."""

from collections.abc import Sequence
from typing import Protocol, TypeVar

import numpy as np

from multimind.actor import voice
from multimind.game import PASS, Emotion, NightMove, Statement, View, possible_acts

T = TypeVar("T")
EMOTIONS = tuple(Emotion)


class Player(Protocol):
    """Plays one seat of one game, from that seat's view alone.

    `players.offers` declares what it may offer beyond these three moves.
    """

    def night(self, view: View) -> NightMove: ...

    def speak(self, view: View) -> Statement: ...

    def vote(self, view: View) -> int: ...


def pick(choices: Sequence[T], rng: np.random.Generator) -> T:
    """One of the choices, for one draw from the generator."""
    return choices[int(rng.random() * len(choices))]


def any_move_but_pass(view: View, rng: np.random.Generator) -> NightMove:
    return pick([move for move in view.options if move != PASS] or [PASS], rng)


def random_statement(view: View, rng: np.random.Generator, depth: int = 3) -> Statement:
    """One to `depth` different acts, a face and a tone, all at random."""
    acts = possible_acts(view.seat, len(view.players))
    chosen = rng.permutation(len(acts))[: rng.integers(1, depth + 1)]
    return Statement(
        view.seat, tuple(acts[i] for i in chosen), pick(EMOTIONS, rng), pick(EMOTIONS, rng)
    )


class RandomPlayer:
    """Acts, talks and votes at random."""

    def __init__(self, rng: np.random.Generator) -> None:
        self.rng = rng
        rng.random()  # `bayes` draws once before the night, so the two make the same night move

    def night(self, view: View) -> NightMove:
        return any_move_but_pass(view, self.rng)

    def speak(self, view: View) -> Statement:
        return voice(random_statement(view, self.rng), view.players, self.rng)

    def vote(self, view: View) -> int:
        return pick(view.others, self.rng)
