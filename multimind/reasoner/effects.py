"""A belief model that foresees each act's effect, and adds up those of a statement's acts."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from multimind.game import Act, Action, InputError, Statement, View
from multimind.game.statement import ACTION_CODES
from multimind.planner import Standpoint
from multimind.planner.unordered import Acts, Indexes
from multimind.reasoner.layers import softmax
from multimind.reasoner.seat_table import public_table
from multimind.reasoner.seated import Seat, SeatedForesight, Talks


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
        self._check(talks)
        found = np.full((len(talks), n_players, n_players), 1 / n_players, np.float32)
        for row, talk in enumerate(talks):
            if talk:
                [found[row]] = EffectCache(self, talk[:-1], talk[-1], n_players).after((), (), [()])
        return found

    def attention_cache(
        self, talk: Sequence[Statement], opening: Statement, n_players: int, depth: int
    ) -> "EffectCache":
        self._check([talk])
        return EffectCache(self, talk, opening, n_players)

    def _check(self, talks: Talks) -> None:
        if self.night:
            raise InputError("this model reads a seat's own night, and has only the public talk")
        if any(said.acts is None for talk in talks for said in talk):
            raise InputError("a statement is only text: run the perceiver on it first")


class EffectCache:
    """One pass of the model, and one product, serve every plan that claims no further card."""

    ordered = reads_emotions = False

    def __init__(
        self, model: EffectModel, talk: Sequence[Statement], opening: Statement, n_players: int
    ) -> None:
        self.model, self.talk, self.opening, self.n = model, talk, opening, n_players
        self._forecasts: dict[Acts, tuple[np.ndarray, np.ndarray]] = {}

    @cached_property
    def belief(self) -> np.ndarray:
        return self.model.beliefs([self.talk], self.n)[0]

    def after(
        self, claims: Acts, acts: Acts, plans: Sequence[Indexes], face: int = -1, tone: int = -1
    ) -> np.ndarray:
        n, speaker, said = self.n, self.opening.speaker, self.opening.acts or ()
        if claims not in self._forecasts:
            story = story_alone(replace(self.opening, acts=said + claims))
            table = public_table([*self.talk, story], n)
            [scores], [effects] = self.model.forecast(table[None], np.array([speaker]))
            self._forecasts[claims] = scores, effects.reshape(-1, n * n)
        scores, effects = self._forecasts[claims]
        # [target and action, plan]. With the plans last, a softmax over rows this short is quick.
        made = plan_table(said, speaker, n).reshape(-1, 1).repeat(len(plans), 1)
        places = [target * len(Action) + ACTION_CODES[action] for action, target in acts]
        rows = [places[act] for plan in plans for act in plan]
        made[rows, np.arange(len(plans)).repeat([len(plan) for plan in plans])] = 1
        added = (effects.T @ made).reshape(n, n, -1)
        return softmax(scores[..., None] + added, 1).transpose(2, 0, 1)
