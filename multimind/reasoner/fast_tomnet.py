"""The network of `tomnet.py` on NumPy alone."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from multimind.reasoner.fast_insider import FastInsider
from multimind.reasoner.layers import Weights, linear, softmax
from multimind.reasoner.manners import TURNS
from multimind.reasoner.seat_table import FEATURES, WOLF

SURE = 1e-3  # a chance is taken to be at least this far from 0 and 1


def listeners_odds(table: np.ndarray) -> np.ndarray:
    """[n]: the log odds that each seat ends as a Werewolf, by the Bayesian listener."""
    chances = table[..., WOLF].diagonal().clip(SURE, 1 - SURE)
    return np.log(chances / (1 - chances))


class FastToMnet:
    """A ToMnet's weights, laid out for playing. All the tables of a batch share their players."""

    def __init__(self, weights: Weights, shape: Mapping[str, Any]) -> None:
        inner = {name.removeprefix("insider."): array for name, array in weights.items()}
        self.insider, self.families = FastInsider(inner, shape), tuple(shape["families"])
        names = ("watch", "note", "character", "family", "history", "nudge", "cards", "hidden")
        self._layer = {name: linear(weights, name) for name in (*names, "mood")}
        self._members = [linear(weights, f"members.{k}") for k in range(shape["members"])]
        self._rounds = shape["layers"]

    def characters(self, manners: np.ndarray, seat: int) -> np.ndarray:
        """[n, CHARACTER], as seen from this seat."""
        layer, others = self._layer, (np.arange(len(manners)) != seat)[:, None]
        turns = layer["note"](layer["watch"](manners).clip(0)).clip(0) * manners[..., :1]
        each = turns.sum(1) / TURNS * others
        table = np.broadcast_to(each.sum(0) / (len(manners) - 1), each.shape)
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
