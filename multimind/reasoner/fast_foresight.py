"""The network of `foresight.py` on NumPy alone."""

from collections.abc import Mapping

import numpy as np

from multimind.reasoner.effects import EffectModel
from multimind.reasoner.layers import Weights, linear, softmax
from multimind.reasoner.seat_table import clashes

HEADS = 4


class FastForesight(EffectModel):
    """A foresight model's weights, for playing. It cannot be trained."""

    def __init__(self, weights: Weights, shape: Mapping[str, int]) -> None:
        self.seats, self._depth, self._weights = shape["seats"], shape["layers"], weights
        names = {name.rpartition(".")[0] for name in weights}
        self._layers = {name: linear(weights, name) for name in names if "norm" not in name}

    def forecast(self, tables: np.ndarray, speakers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        layer = self._layers
        features = np.concatenate([tables, np.stack(clashes(tables), -1)], -1)
        said, heard = np.split(layer["read"](features), 2, -1)
        pairs = _relu(said + heard.swapaxes(1, 2))
        x = pairs.diagonal(0, 1, 2).mT + pairs.mean(2)
        for number in range(self._depth):
            x = self._block(f"blocks.{number}", x, pairs)
        of_seats = layer["of_seats"](self._norm("norm", x))
        observer, suspect, speaker, target, listener = np.split(of_seats, 5, -1)
        between, on_target, on_listener, among = np.split(layer["of_pairs"](pairs), 4, -1)
        scores = layer["score"](_relu(observer[:, :, None] + suspect[:, None] + between))[..., 0]

        own = np.arange(len(tables)), speakers
        targets = speaker[own][:, None] + target + on_target[own]
        triples = targets[:, :, None] + (listener + on_listener[own])[:, None] + among
        moves = layer["effect"](_relu(layer["hidden"](_relu(triples))))
        of_target, of_speaker = np.split(moves.mT[..., None], 2, 2)
        seats = np.eye(self.seats, dtype=np.float32)
        effects = of_target * seats[:, None, None] + of_speaker * seats[speakers, None, None, None]
        return scores, effects

    def _block(self, name: str, x: np.ndarray, pairs: np.ndarray) -> np.ndarray:
        parts = ("qkv", "relation", "mix", "up", "down")
        qkv, relate, mix, up, down = (self._layers[f"{name}.{part}"] for part in parts)
        queries, keys, values = np.split(qkv(self._norm(f"{name}.norm1", x)), 3, -1)
        relation, by_head = relate(pairs), (*pairs.shape[:3], HEADS, -1)
        products = (queries[:, :, None] * (keys[:, None] + relation)).reshape(by_head)
        attention = softmax(products.sum(-1, keepdims=True) * products.shape[-1] ** -0.5, 2)
        heard = attention * _relu(values[:, None] + relation).reshape(by_head)
        x = x + mix(heard.sum(2).reshape(x.shape))
        return x + down(_relu(up(self._norm(f"{name}.norm2", x))))

    def _norm(self, name: str, x: np.ndarray) -> np.ndarray:
        x = x - x.sum(-1, keepdims=True) / x.shape[-1]
        x /= np.sqrt(np.vecdot(x, x)[..., None] / x.shape[-1] + 1e-5)
        return x * self._weights[f"{name}.weight"] + self._weights[f"{name}.bias"]


def _relu(x: np.ndarray) -> np.ndarray:
    return np.maximum(x, 0)
