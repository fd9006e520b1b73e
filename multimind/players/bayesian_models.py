"""Belief models that are made of listeners, and learn nothing: the onlooker and the oracle."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from multimind.game import Act, Action, Game, Statement
from multimind.planner.decision import EMOTIONS
from multimind.players.listener import Listener
from multimind.players.listening import onlooker
from multimind.players.mind import Mind
from multimind.reasoner.seated import Talks
from multimind.reasoner.tokens import TURN

ACTIONS = list(Action)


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
    """

    deck: Sequence[str] | None = None
    listener: Any = "bayes"
    reports: bool = True

    def listeners(self, talk: Sequence[Statement], n_players: int) -> list[Listener]:
        heard = [self.heard(said) for said in talk]
        return [onlooker(heard, n_players, deck=self.deck, listener=self.listener)]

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
    """The planner's cache for listeners. A state is the acts that have been added so far.

    The order of acts about other players makes no difference, so each set is worked out once.
    """

    root: tuple[Act, ...] = ()
    ordered = False

    def __init__(
        self, listeners: list[Listener], talk: Sequence[Statement], opening: Statement
    ) -> None:
        self.listeners, self.talk, self.opening = listeners, talk, opening
        self.belief = _rows(listeners)
        self.opening_tokens = [(opening.speaker, TURN, opening.speaker, -1, -1)]
        self._reads_emotions = any(listener.tell for listener in listeners)
        self._opened: dict[tuple, list[Listener]] = {}
        self._found: dict[tuple, np.ndarray] = {}

    def extend(
        self,
        states: Sequence[tuple[Act, ...]],
        tokens: np.ndarray,
        follows: Sequence[int],
        wanted: Sequence[int],
    ) -> tuple[list[tuple[Act, ...]], np.ndarray]:
        rows, grown = tokens.tolist(), list[tuple[Act, ...]]()
        for state, earlier, (_, action, target, _, _) in zip(states, follows, rows, strict=True):
            before = grown[earlier] if earlier >= 0 else state
            grown.append(before if action == TURN else (*before, Act(ACTIONS[action], target)))
        return grown, np.array([self._belief(grown[row], *rows[row][3:]) for row in wanted])

    def _belief(self, acts: tuple[Act, ...], face: int, tone: int) -> np.ndarray:
        speaker = self.opening.speaker
        claims = tuple(act for act in acts if act.target == speaker)
        others = tuple(sorted(act for act in acts if act.target != speaker))
        start = (claims, face, tone) if self._reads_emotions else (claims, -1, -1)
        if (start, others) not in self._found:
            after = [each.also_said(speaker, others) for each in self._after_opening(*start)]
            self._found[start, others] = _rows(after)
        return self._found[start, others]

    def _after_opening(self, claims: tuple[Act, ...], face: int, tone: int) -> list[Listener]:
        if (key := (claims, face, tone)) not in self._opened:
            acts = (*(self.opening.acts or ()), *claims)
            said = replace(self.opening, acts=acts, face=EMOTIONS[face], tone=EMOTIONS[tone])
            self._opened[key] = [
                deepcopy(each).catch_up([*self.talk, said]) for each in self.listeners
            ]
        return self._opened[key]


def _rows(listeners: Sequence[Listener]) -> np.ndarray:
    rows = np.array([listener.suspicion() for listener in listeners])
    return np.broadcast_to(rows, (rows.shape[1],) * 2)
