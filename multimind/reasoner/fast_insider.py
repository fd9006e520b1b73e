"""The network of `insider.py` on NumPy alone."""

from collections.abc import Mapping, Sequence

import numpy as np

from multimind.reasoner.layers import Weights, linear
from multimind.reasoner.seat_table import clashes, vote_chances
from multimind.reasoner.seated import InsiderModel


class FastInsider(InsiderModel):
    """An insider's weights, laid out for playing. It cannot be trained."""

    def __init__(self, weights: Weights, shape: Mapping[str, int]) -> None:
        self._read, self._match, self.head = (linear(weights, k) for k in ("read", "match", "head"))
        self._layers: list[tuple] = [
            (weights[f"{layer}.norm.weight"], weights[f"{layer}.norm.bias"])
            + tuple(linear(weights, f"{layer}.{k}") for k in ("own", "players", "thirds", "out"))
            for layer in (f"layers.{k}" for k in range(shape["layers"]))
        ]

    def forecast(self, tables: np.ndarray, werewolves: np.ndarray | None) -> np.ndarray:
        """As `Insider.forecast`."""
        batch, n = tables.shape[:2]
        x = self.exchange(self.read(tables), n, [0.0] * len(self._layers))
        return vote_chances(self.head(x).reshape(batch, n, n, 4), werewolves)

    def read(self, tables: np.ndarray) -> np.ndarray:
        """Layers take rows [batch * n * n, width], as one product each."""
        x = self._read(tables.reshape(-1, tables.shape[-1]))
        x += self._match(np.stack(clashes(tables), -1).reshape(len(x), -1))
        return x

    def exchange(self, x: np.ndarray, n: int, nudges: Sequence[np.ndarray | float]) -> np.ndarray:
        """All the rounds of message passing, each with a nudge [n, width] for the speakers."""
        batch, width = len(x) // n**2, x.shape[1]
        for layer, nudge in zip(self._layers, nudges, strict=True):
            gain, bias, own, players, thirds, out = layer
            rows = x - np.einsum("bw->b", x)[:, None] / width
            rows = rows * (np.vecdot(rows, rows)[:, None] / width + 1e-5) ** -0.5 * gain + bias
            h, sent = rows.reshape(batch, n, n, width), own(rows).reshape(batch, n, n, -1)
            heard, mirror, left, right = np.split(sent, [width, 2 * width, 2 * width + 8], -1)
            means = np.einsum("bijw->bjw", h) / n, np.einsum("bijw->biw", h) / n
            summary = np.concatenate([h.diagonal(0, 1, 2).mT, *means], -1)
            row, column = np.split(players(summary), 2, -1)
            row += nudge
            both = (left.transpose(0, 3, 2, 1) @ right.transpose(0, 3, 1, 2)).transpose(0, 2, 3, 1)
            heard = heard + mirror.transpose(0, 2, 1, 3) + row[:, :, None] + column[:, None]
            x += out(np.maximum(heard.reshape(x.shape) + thirds(both.reshape(len(x), -1) / n), 0))
        return x
