"""Foresight's layers on NumPy alone."""

from collections.abc import Mapping
from functools import partial
from types import SimpleNamespace
from typing import Any

import numpy as np

from multimind.reasoner.effects import EffectModel
from multimind.reasoner.foresight_pass import ForesightPass
from multimind.reasoner.layers import Weights, linear, softmax


class FastForesight(ForesightPass, EffectModel):
    """A foresight model's weights, for playing. It cannot be trained."""

    softmax = staticmethod(softmax)

    def __init__(self, weights: Weights, shape: Mapping[str, Any]) -> None:
        self.night = shape.get("night", False)
        self.blocks = [SimpleNamespace() for _ in range(shape["layers"])]
        self._features = weights["read.weight"].shape[1]  # an earlier model has fewer
        for path in {name.rpartition(".")[0] for name in weights}:
            *place, name = path.split(".")
            scale, shift = weights[f"{path}.weight"], weights[f"{path}.bias"]
            layer = partial(_norm, scale, shift) if "norm" in name else linear(weights, path)
            setattr(self.blocks[int(place[1])] if place else self, name, layer)

    def relu(self, x: np.ndarray) -> np.ndarray:
        return np.maximum(x, 0)

    def split(self, x: np.ndarray, parts: int) -> list[np.ndarray]:
        size = x.shape[-1] // parts
        return [x[..., start : start + size] for start in range(0, x.shape[-1], size)]

    def eye(self, n: int) -> np.ndarray:
        return np.eye(n, dtype=np.float32)

    def forecast(self, tables: np.ndarray, speakers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return self.suspicion_head(*self.read_tables(tables[..., : self._features]), speakers)

    def on_numpy(self) -> "FastForesight":
        return self


def _norm(scale: np.ndarray, shift: np.ndarray, x: np.ndarray) -> np.ndarray:
    x = x - x.sum(-1, keepdims=True) / x.shape[-1]
    x /= np.sqrt(np.vecdot(x, x)[..., None] / x.shape[-1] + 1e-5)
    return x * scale + shift
