"""A belief model that foresees each act's effect, and adds up those of a statement's acts."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from multimind.game import Act, Action, InputError, Statement, View
from multimind.game.statement import ACTION_CODES
from multimind.planner import Standpoint
from multimind.reasoner.layers import softmax
from multimind.reasoner.seat_table import public_table
from multimind.reasoner.seated import Seat, SeatedForesight, Talks
from multimind.reasoner.unordered import Acts, UnorderedCache


def story_alone(said: Statement) -> Statement:
    """A statement without its acts about other players."""
    return replace(said, acts=tuple(act for act in said.acts or () if act.target == said.speaker))


def plan_table(acts: Iterable[Act], speaker: int, n_players: int) -> np.ndarray:
    """[target, action]: 1 for each of these acts that is about another player."""
    table = np.zeros((n_players, len(Action)), np.float32)
    for action, target in acts:
        table[target, ACTION_CODES[action]] = target != speaker
    return table


class EffectModel:
    """What `Foresight` on torch and its copy on NumPy share. It reads no face and no tone."""

    night: bool  # whether it reads one seat's night

    def forecast(self, tables: np.ndarray, speakers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """B's scores [batch, n, n], and what each act adds [batch, target, action, n, n]."""
        raise NotImplementedError

    def on_numpy(self) -> Any:
        raise NotImplementedError

    def seated(self, view: View, seat: Seat, me: Standpoint) -> SeatedForesight:
        """A model that reads a night, as a belief model for one seat at one moment."""
        return SeatedForesight(self.on_numpy(), view, seat, me)

    def beliefs(self, talks: Talks, n_players: int) -> np.ndarray:
        if self.night:
            raise InputError("this model reads a seat's own night, and has only the public talk")
        found = np.full((len(talks), n_players, n_players), 1 / n_players, np.float32)
        for row, talk in enumerate(talks):
            if any(said.acts is None for said in talk):
                raise InputError("a statement is only text: run the perceiver on it first")
            if talk:
                found[row] = EffectCache(self, talk[:-1], talk[-1], found[row]).after((), ())
        return found

    def attention_cache(
        self, talk: Sequence[Statement], opening: Statement, n_players: int, depth: int
    ) -> "EffectCache":
        return EffectCache(self, talk, opening, self.beliefs([talk], n_players)[0])


class EffectCache(UnorderedCache):
    """One pass of the model serves every plan that claims no further card."""

    def __init__(
        self, model: EffectModel, talk: Sequence[Statement], opening: Statement, belief: np.ndarray
    ) -> None:
        super().__init__(belief, opening, reads_emotions=False)
        self.model, self.talk = model, talk
        self._forecasts: dict[Acts, tuple[np.ndarray, np.ndarray]] = {}

    def after(self, claims: Acts, opinions: Acts, face: int = -1, tone: int = -1) -> np.ndarray:
        n, speaker, acts = len(self.belief), self.opening.speaker, self.opening.acts or ()
        if claims not in self._forecasts:
            story = story_alone(replace(self.opening, acts=acts + claims))
            table = public_table([*self.talk, story], n)
            [scores], [effects] = self.model.forecast(table[None], np.array([speaker]))
            self._forecasts[claims] = scores, effects.reshape(-1, n * n)
        scores, effects = self._forecasts[claims]
        added = plan_table(acts + opinions, speaker, n).ravel() @ effects
        return softmax(scores + added.reshape(n, n))
