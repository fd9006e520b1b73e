"""The Transformer of `model.py` on NumPy alone, for playing.

At these sizes a NumPy call costs as much as its arithmetic, so the weights are rearranged to need
few calls. The residual stream is kept reflected, so that its mean lies in column 0 alone. Layer
norm then only rescales the other columns, and column 0 is free to carry the next layer's bias.
"""

import sys
from typing import Any, NamedTuple

import numpy as np

from multimind.reasoner.config import Config
from multimind.reasoner.layers import GELU_SCALE, Linear, Weights, gelu, linear, softmax


class FastBlock(NamedTuple):
    query: np.ndarray
    key_value: np.ndarray  # [2, width, width]
    mix: Linear
    up: np.ndarray
    down: Linear


class Sight(NamedTuple):
    """Where a batch of tokens goes in the store, and what each of them attends to."""

    first: int  # the slot of the first token
    talk: int  # how many slots the talk has
    paths: np.ndarray  # [step, batch]: each token's slot, its parent's, and so on
    mask: np.ndarray  # [talk + step, batch]: 0 where it attends, and else minus infinity


class FastReasoner:
    """A reasoner's weights, laid out for playing. It cannot be trained."""

    def __init__(self, config: Config, weights: Weights) -> None:
        self.config, width = config, config.width
        # One table for all six embeddings. Each part starts with zeros, for what is missing.
        names = [*(f"tables.{k}" for k in range(5)), "position"]
        parts = [np.pad(weights[f"{name}.weight"], ((1, 0), (0, 0))) for name in names]
        self._table = _reflect(np.concatenate(parts))
        self._starts = 1 + np.cumsum([0, *map(len, parts[:-1])])[:, None]
        self._norm = _reflect(_after_norm(weights, "norm", Linear(np.eye(width), np.zeros(width))))
        self._blocks = [_block(weights, f"blocks.{k}", config) for k in range(config.layers)]
        head = linear(weights, "head")
        self._head = _reflect(head.weight.T).T
        # Nothing but the head reads the last layer's output, so the two make one smaller product.
        down = self._blocks[-1].down
        self._down_to_head = Linear(down.weight @ self._head, down.bias @ self._head + head.bias)
        # [head, width]: 1 where a feature belongs to a head.
        self._heads = np.eye(config.heads, dtype="f").repeat(width // config.heads, 1)

    def read(
        self, tokens: np.ndarray, store: np.ndarray, sight: Sight, wanted: np.ndarray, n: int
    ) -> np.ndarray:
        """Put the keys and values of tokens [batch, 6] in `store` [layer, 2, slot, width].

        The sixth column is the position. Returns B [wanted, n, n] after the `wanted` rows. The
        others skip most of the last layer, since no later token looks at its output.
        """
        first, talk, paths, mask = sight
        x = _normalise(self._table.take(tokens.T + self._starts, 0).sum(0)) @ self._norm
        for layer, block in enumerate(self._blocks):
            kept, is_last, normal = store[layer], block is self._blocks[-1], _normalise(x)
            np.matmul(normal, block.key_value, out=kept[:, first : first + len(tokens)])
            if is_last and len(wanted) < len(tokens):
                x, normal = x[wanted], normal[wanted]
                paths, mask = paths[:, wanted], mask[:, wanted]
            x += block.mix(self._attend(normal @ block.query, kept, talk, paths, mask))
            hidden = gelu(_normalise(x) @ block.up)
            if not is_last:
                x += block.down(hidden)
        # With the batch last, a softmax over rows this short is far quicker.
        logits, seats = x @ self._head + self._down_to_head(hidden), self.config.seats
        logits = logits.T.reshape(seats, seats, len(x))[:n, :n].copy()
        if self.config.labels == "vote":
            logits[range(n), range(n)] = -np.inf
        return softmax(logits, 1).transpose(2, 0, 1)

    def _attend(
        self, queries: np.ndarray, kept: np.ndarray, talk: int, paths: np.ndarray, mask: np.ndarray
    ) -> np.ndarray:
        """Queries [batch, width] meet the talk, which they share, and then their own branches."""
        (batch, width), heads = queries.shape, self.config.heads
        by_head = (heads, width // heads)
        shared = kept[:, :talk].reshape(2, talk, *by_head).transpose(0, 2, 1, 3)
        own = kept.take(paths, 1)  # [key or value, step, batch, width]
        scores = np.empty((len(mask), heads, batch), np.float32)
        on_talk, on_own = scores[:talk].transpose(1, 0, 2), scores[talk:]
        np.matmul(shared[0], queries.reshape(batch, *by_head).transpose(1, 2, 0), out=on_talk)
        np.multiply(own[0], queries, out=own[0])
        np.matmul(self._heads, own[0].mT, out=on_own)
        scores += mask[:, None]
        scores -= np.maximum.reduce(scores)
        np.exp(scores, out=scores)
        scores /= np.add.reduce(scores)
        heard = np.empty((batch, *by_head), np.float32)
        np.matmul(on_talk.mT, shared[1], out=heard.transpose(1, 0, 2))
        shares = np.matmul(on_own.mT, self._heads, out=own[0])
        return heard.reshape(batch, width) + np.einsum("sbw,sbw->bw", shares, own[1])


def _normalise(x: np.ndarray) -> np.ndarray:
    """Layer norm, but for what `_after_norm` has moved into the next weights."""
    spread = x[:, 1:]
    normal = x / np.sqrt(np.vecdot(spread, spread) + 1e-5 * x.shape[1])[:, None]
    normal[:, 0] = 1
    return normal


def _reflect(rows: np.ndarray) -> np.ndarray:
    """Householder's reflection of each row, which swaps the direction of the mean with axis 0."""
    width = rows.shape[-1]
    mirror = np.full(width, width**-0.5) + np.eye(1, width)[0]
    mirror = (mirror / np.linalg.norm(mirror)).astype(rows.dtype)
    return np.ascontiguousarray(rows - 2 * (rows @ mirror)[..., None] * mirror, np.float32)


def _after_norm(weights: Weights, norm: str, layer: Linear) -> np.ndarray:
    """One matrix for a layer norm's gain and bias and the layer after it. Row 0 is the bias."""
    gain, bias = weights[f"{norm}.weight"], weights[f"{norm}.bias"]
    merged = _reflect(layer.weight.T * gain * len(gain) ** 0.5).T.copy()
    merged[0] = bias @ layer.weight + layer.bias
    return merged


def _block(weights: Weights, name: str, config: Config) -> FastBlock:
    qkv, mix, up, down = (linear(weights, f"{name}.{k}") for k in ("qkv", "mix", "up", "down"))
    query, key, value = np.split(_after_norm(weights, f"{name}.norm1", qkv), 3, 1)
    return FastBlock(
        query * (config.width / config.heads) ** -0.5,
        np.stack([key, value]),
        Linear(_reflect(mix.weight), _reflect(mix.bias)),
        _after_norm(weights, f"{name}.norm2", up) * GELU_SCALE,
        Linear(_reflect(down.weight) / (2 * GELU_SCALE), _reflect(down.bias)),
    )


def fast_copy(model: Any) -> FastReasoner | None:
    """For a reasoner exactly as `model.py` has it. Any change to it might change its answers."""
    if isinstance(model, FastReasoner):
        return model
    if "multimind.reasoner.model" not in sys.modules:
        return None
    from torch import nn

    from multimind.reasoner.model import Block, Reasoner

    if type(model) is not Reasoner or model.device.type != "cpu":
        return None
    stock = (Reasoner, Block, nn.Linear, nn.LayerNorm, nn.Embedding, nn.Dropout, nn.ModuleList)
    for part in model.modules():
        patched = any(map(callable, vars(part).values()))
        if type(part) not in stock or patched or part._forward_hooks or part._forward_pre_hooks:
            return None
    if len(model.blocks) != model.config.layers:
        return None
    weights = {name: tensor.float().numpy() for name, tensor in model.state_dict().items()}
    return FastReasoner(model.config, weights)
