"""The ToMnet in play: the network of `tomnet.py` on NumPy alone, and its use in one seat."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from multimind.game import Statement, View
from multimind.game.statement import ACTION_CODES
from multimind.planner import Standpoint
from multimind.reasoner.behaviour import (
    COUNTS_AS,
    ONCE,
    TIMES_ACCUSED,
    TIMES_SUPPORTED,
    TURNS,
    behaviour,
    history,
)
from multimind.reasoner.fast_insider import FastInsider
from multimind.reasoner.layers import Weights, linear, softmax
from multimind.reasoner.seat_table import FEATURES, WOLF, mark, vote_chances
from multimind.reasoner.seated import Inference, Posterior, Talks, seat_tables

SURE = 1e-3  # a chance is taken to be at least this far from 0 and 1
FITTING_ROUNDS = 3
MOST_DOUBT = 0.5  # the share of a forecast that is left to `common_sense`, for an unknown player
# The weights of `common_sense` are round guesses, and were fitted to nothing.
ACCUSED, SUPPORTED = 0.5, -0.2  # by anybody
I_ACCUSED, I_SUPPORTED, ACCUSED_ME = 0.7, -0.4, 0.2
# A villager leans towards a Werewolf, and a Werewolf away from one. The order is the insider's.
BY_CARDS = np.array([0, 0.5, 0, -0.5], np.float32)


def tomnet_tables(listener: Posterior, view: View, talks: Talks) -> np.ndarray:
    """What a ToMnet reads after each talk: the insider's table, and its history."""
    histories = np.stack([history(talk, len(view.players)) for talk in talks])
    return np.concatenate([seat_tables(listener, view, talks), histories], -1)


def common_sense(tables: np.ndarray) -> np.ndarray:
    """Vote scores [batch, voter, target, 4] with no training, for players of no known family."""
    accused = np.sqrt(tables[..., FEATURES + TIMES_ACCUSED] / ONCE)
    supported = np.sqrt(tables[..., FEATURES + TIMES_SUPPORTED] / ONCE)
    crowd = (ACCUSED * accused + SUPPORTED * supported).sum(1, keepdims=True)
    own = I_ACCUSED * accused + I_SUPPORTED * supported + ACCUSED_ME * accused.mT
    return (crowd + own)[..., None] + BY_CARDS


def listeners_odds(table: np.ndarray) -> np.ndarray:
    """[n]: the log odds that each seat ends as a Werewolf, by the Bayesian listener."""
    chances = table[..., WOLF].diagonal().clip(SURE, 1 - SURE)
    return np.log(chances / (1 - chances))


class FastToMnet:
    """A ToMnet's weights, laid out for playing. All the tables of a batch share their players."""

    coherent_talk = True  # it learned only from statements that keep to `players/coherence.py`

    def __init__(self, weights: Weights, shape: Mapping[str, Any]) -> None:
        inner = {name.removeprefix("insider."): array for name, array in weights.items()}
        self.insider, self.families = FastInsider(inner, shape), tuple(shape["families"])
        names = ("watch", "note", "character", "family", "history", "nudge", "cards", "hidden")
        self._layer = {name: linear(weights, name) for name in (*names, "mood")}
        self._members = [linear(weights, f"members.{k}") for k in range(shape["members"])]
        self._rounds = shape["layers"]

    def seated(
        self, view: View, listener: Posterior, me: Standpoint, inference: Inference
    ) -> "SeatedToMnet":
        """This model as a belief model for one seat at one moment."""
        return SeatedToMnet(self, view, listener, me, inference)

    def characters(self, behaviour: np.ndarray, seat: int) -> np.ndarray:
        """[n, CHARACTER], as seen from this seat."""
        layer, others = self._layer, (np.arange(len(behaviour)) != seat)[:, None]
        turns = layer["note"](layer["watch"](behaviour).clip(0)).clip(0) * behaviour[..., :1]
        each = turns.sum(1) / TURNS * others
        table = np.broadcast_to(each.sum(0) / (len(behaviour) - 1), each.shape)
        return np.tanh(layer["character"](np.hstack([each, table]))) * others

    def likeness(self, characters: np.ndarray) -> np.ndarray:
        """[n, family]: the chance that each player is of each family that it was trained on."""
        return softmax(self._layer["family"](characters))

    def votes(self, tables: np.ndarray, characters: np.ndarray) -> np.ndarray:
        """Each member's vote scores [member, batch, voter, target, 4]."""
        x, (batch, n) = self._trunk(tables, characters), tables.shape[:2]
        hidden = self._layer["hidden"](x).reshape(batch, n, n, -1)
        hidden += self._layer["mood"](characters)[:, None]
        parts = np.split(np.maximum(hidden, 0).reshape(len(x), -1), len(self._members), -1)
        own = np.stack([member(part) for member, part in zip(self._members, parts, strict=True)])
        return (self.insider.head(x) + own).reshape(-1, batch, n, n, 4)

    def cards(self, table: np.ndarray, characters: np.ndarray) -> np.ndarray:
        """[n]: the log odds that each seat ends as a Werewolf."""
        diagonal = self._trunk(table[None], characters)[:: len(table) + 1]
        scale, shift = self._layer["cards"](diagonal).T
        return listeners_odds(table) * (1 + np.tanh(scale)) + shift

    def _trunk(self, tables: np.ndarray, characters: np.ndarray) -> np.ndarray:
        x = self.insider.read(tables[..., :FEATURES])
        x += self._layer["history"](tables[..., FEATURES:].reshape(len(x), -1))
        nudges = np.split(self._layer["nudge"](characters), self._rounds, -1)
        return self.insider.exchange(x, tables.shape[1], nudges)


class SeatedToMnet:
    """A belief model for talks that go on from one view. B [talks, n, n, K] is as the insider's.

    Unless it `infers`, it is shown nobody's behaviour. If it is `wary`, it trusts its training
    less the more a player seems to be a hybrid, and so of no family that it knows.
    """

    def __init__(
        self,
        model: FastToMnet,
        view: View,
        listener: Posterior,
        me: Standpoint,
        inference: Inference,
    ) -> None:
        self.model, self.view, self.listener = model, view, listener
        watched = behaviour(view.statements if inference.infers else (), len(view.players))
        self.characters = model.characters(watched, view.seat)
        is_new = [inference.wary and family == "hybrid" for family in model.families]
        self.novelty = model.likeness(self.characters) @ np.array(is_new, np.float32)
        self.standpoint = inference.narrow(self.reweighed(me) if inference.reweighs else me)
        self._tables: dict[Statement, np.ndarray] = {}  # by the next statement, less its acts

    def reweighed(self, me: Standpoint) -> Standpoint:
        """The listener's cases, with chances that fit the model's odds for each seat.

        This is iterative proportional fitting. A case that the night rules out stays out.
        """
        assert me.werewolves is not None and me.chances is not None
        [table] = tomnet_tables(self.listener, self.view, [self.view.statements])
        doubt, chances = self.novelty[self.view.others].mean(), me.chances.copy()
        learned, plain = self.model.cards(table, self.characters), listeners_odds(table)
        odds = np.exp((1 - doubt) * learned + doubt * plain)
        for _ in range(FITTING_ROUNDS):
            for is_wolf, wanted in zip(me.werewolves.T == 1, odds, strict=True):
                yes, no = chances[is_wolf].sum(), chances[~is_wolf].sum()
                if yes and no:
                    chances[is_wolf] *= wanted * no / yes
                    chances /= chances.sum()
        return replace(me, chances=chances)

    def likeness(self) -> dict[str, np.ndarray]:
        """For each family that the model knows, the chance [n] that each player is of it."""
        return dict(zip(self.model.families, self.model.likeness(self.characters).T, strict=True))

    def beliefs(self, talks: Talks, n_players: int) -> np.ndarray:
        tables = np.stack([self._table(talk) for talk in talks])
        return self._with_doubt(self.model.votes(tables, self.characters).mean(0), tables)

    def each_member(self, talks: Talks) -> list[np.ndarray]:
        """B by each member of the ensemble alone."""
        tables = np.stack([self._table(talk) for talk in talks])
        return [self._with_doubt(own, tables) for own in self.model.votes(tables, self.characters)]

    def _with_doubt(self, scores: np.ndarray, tables: np.ndarray) -> np.ndarray:
        doubt = MOST_DOUBT * self.novelty[:, None, None]
        learned = vote_chances(scores, self.standpoint.werewolves)
        plain = vote_chances(common_sense(tables), self.standpoint.werewolves)
        return (1 - doubt) * learned + doubt * plain

    def _table(self, talk: Sequence[Statement]) -> np.ndarray:
        """Statements that differ only in their acts about others share most of a table."""
        if len(talk) != len(self.view.statements) + 1:
            return tomnet_tables(self.listener, self.view, [talk])[0]
        speaker, acts = talk[-1].speaker, talk[-1].acts or ()
        claims = tuple(act for act in acts if act.target == speaker)
        bare = Statement(speaker, claims, report=talk[-1].report)
        if bare not in self._tables:
            [self._tables[bare]] = tomnet_tables(self.listener, self.view, [[*talk[:-1], bare]])
        table = self._tables[bare].copy()
        for action, target in acts:
            if target != speaker:
                mark(table, speaker, ACTION_CODES[action], target)
                if action in COUNTS_AS:
                    table[speaker, target, FEATURES + COUNTS_AS[action]] += ONCE
        return table
