"""Belief models that are made of listeners, and learn nothing: the onlooker and the oracle."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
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
    """The listeners hear the opening once, and copies of them hear each plan."""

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
        opened, speaker = self._opened[key], self.opening.speaker
        opinions = (tuple(sorted(acts[i] for i in plan)) for plan in plans)
        return np.array([_rows([each.also_said(speaker, o) for each in opened]) for o in opinions])


def _rows(listeners: Sequence[Listener]) -> np.ndarray:
    rows = np.array([listener.suspicion() for listener in listeners])
    return np.broadcast_to(rows, (rows.shape[1],) * 2)
