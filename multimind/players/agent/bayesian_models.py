"""Belief models that are made of listeners, and learn nothing: the onlooker and the oracle."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

import numpy as np

from multimind.game import Game, Statement
from multimind.planner.decision import EMOTIONS
from multimind.planner.unordered import Acts, Indexes
from multimind.players.listener import Listener, onlooker
from multimind.players.mind import Mind
from multimind.reasoner.seated import Talks


class ListenerModel:
    """Each row of B is a listener's suspicion. A subclass says who the `listeners` are."""

    def listeners(self, talk: Sequence[Statement], n_players: int) -> list[Listener]:
        """After this talk: a listener for each row, or one for all rows."""
        raise NotImplementedError

    def heard(self, said: Statement) -> Statement:
        return said

    def beliefs(self, talks: Talks, n_players: int) -> np.ndarray:
        return np.array([_rows(self.listeners(talk, n_players)) for talk in talks])

    def attention_cache(
        self, talk: Sequence[Statement], opening: Statement, n_players: int, depth: int
    ) -> "ListenerCache":
        return ListenerCache(self.listeners(talk, n_players), talk, self.heard(opening))


@dataclass(frozen=True)
class Onlooker(ListenerModel):
    """Takes every player to believe what a Bayesian would who heard only the public talk.

    With `reports=False` it hears only the paper's eight actions, and no story of the night.
    `tell` is the chance with which it takes a face or a tone to betray its speaker.
    """

    deck: Sequence[str] | None = None
    listener: Any = "bayes"
    reports: bool = True
    tell: float = 0.0

    def listeners(self, talk: Sequence[Statement], n_players: int) -> list[Listener]:
        heard = [self.heard(said) for said in talk]
        return [onlooker(heard, n_players, deck=self.deck, listener=self.listener, tell=self.tell)]

    def heard(self, said: Statement) -> Statement:
        return said if self.reports else replace(said, report=None)


@dataclass(frozen=True)
class Oracle(ListenerModel):
    """Asks the players' own minds, with their nights. It cheats, so only `OracleTable` seats it."""

    game: Game
    minds: Sequence[Mind]

    def listeners(self, talk: Sequence[Statement], n_players: int) -> list[Listener]:
        so_far = (mind.listener(self.game.view(seat)) for seat, mind in enumerate(self.minds))
        return [deepcopy(listener).catch_up(talk) for listener in so_far]


class ListenerCache:
    """The listeners hear the opening once, and then weigh each act of a plan."""

    ordered = False

    def __init__(
        self, listeners: list[Listener], talk: Sequence[Statement], opening: Statement
    ) -> None:
        self.listeners, self.talk, self.opening = listeners, talk, opening
        self.belief, self.reads_emotions = _rows(listeners), any(each.tell for each in listeners)
        self._opened: dict[tuple, list[Listener]] = {}

    def after(
        self, claims: Acts, acts: Acts, plans: Sequence[Indexes], face: int, tone: int
    ) -> np.ndarray:
        if (key := (claims, face, tone)) not in self._opened:
            told = (*(self.opening.acts or ()), *claims)
            said = replace(self.opening, acts=told, face=EMOTIONS[face], tone=EMOTIONS[tone])
            self._opened[key] = [
                deepcopy(each).catch_up([*self.talk, said]) for each in self.listeners
            ]
        speaker = self.opening.speaker
        rows = np.stack([_suspicions(each, speaker, acts, plans) for each in self._opened[key]], 1)
        return np.broadcast_to(rows, (len(plans), *self.belief.shape))


def _suspicions(
    listener: Listener, speaker: int, acts: Acts, plans: Sequence[Indexes]
) -> np.ndarray:
    """[plan, seat]: a listener's suspicion, if the last statement went on with each plan."""
    if type(listener) is not Listener:  # one of your own may not just multiply its evidence
        heard = (listener.also_said(speaker, sorted(acts[i] for i in plan)) for plan in plans)
        return np.array([each.suspicion() for each in heard])
    if speaker == listener.seat:
        return np.tile(listener.suspicion(), (len(plans), 1))
    before = listener.weights.clip(np.finfo(listener.weights.dtype).tiny)
    used = {i for plan in plans for i in plan}
    factors = {i: listener.also_said(speaker, [acts[i]]).weights / before for i in used}
    after = (reduce(np.multiply, map(factors.__getitem__, plan), before) for plan in plans)
    chances = np.array([listener.worlds.wolf.dot(weights) for weights in after], float)
    chances[~chances.any(1)] = 1  # no Werewolf is in play
    return chances / chances.sum(1, keepdims=True)


def _rows(listeners: Sequence[Listener]) -> np.ndarray:
    rows = np.array([listener.suspicion() for listener in listeners])
    return np.broadcast_to(rows, (rows.shape[1],) * 2)
