"""An attention cache shared along a search tree, so that a node costs one token."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain
from typing import cast

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from multimind.game import InputError, Statement
from multimind.reasoner.model import Block, Reasoner
from multimind.reasoner.tokens import window_start

ROOT = 0
MOST_AT_ONCE = 192  # the tokens of a batch share one mask, whose size is the square of theirs


class AttentionCache:
    """The keys and values of one game's talk, and of the statements tried out after it.

    `hear` moves on to the talk so far. `extend` then grows a tree of continuations, whose
    states are numbers, starting from `root`. A branch is at most `depth` tokens long.
    """

    root = ROOT

    @torch.inference_mode()
    def __init__(self, model: Reasoner, n_players: int, depth: int = 3) -> None:
        config = model.config
        if depth > config.window // 2:
            raise InputError(f"depth {depth} is past this model's limit of {config.window // 2}")
        self.model, self.n_players, self.depth = model, n_players, depth
        self.belief = model.prior(n_players)  # after the talk so far
        self.tokens_read = 0
        self._heard = np.empty((0, 5), np.int64)
        self._tensor = partial(torch.as_tensor, device=model.device)
        self._embed = _embedding(model)
        self._blocks = [
            [_bare(layer) for layer in (b.norm1, b.qkv, b.mix, b.norm2, b.up, b.down)]
            for b in cast(Sequence[Block], model.blocks)
        ]
        # [layer, slot, key or value, head, d]: first the talk, and then state 1, 2, ...
        shape = (config.layers, 0, 2, config.heads, config.width // config.heads)
        self._slots = torch.empty(shape, device=model.device)
        self._branches: list[tuple[int, ...]] = [()]  # the slots on the way to each state

    @torch.inference_mode()
    def hear(self, statements: Sequence[Statement]) -> "AttentionCache":
        """Take in the talk from the start of the day. Only what is new is computed."""
        tokens, _ = self.model.tokenize(statements)
        tokens = tokens[window_start(len(tokens) + self.depth - 1, self.model.config.window) :]
        if not np.array_equal(tokens, self._heard):
            known = len(self._heard)
            known *= np.array_equal(tokens[:known], self._heard)
            self.belief = self.model.prior(self.n_players)
            if len(tokens):
                places = np.arange(len(tokens))
                new = places[known:]
                self.belief = self._run(tokens[known:], new, places, places <= new[:, None])[-1]
            self._heard = tokens
        self._branches = [()]
        return self

    @torch.inference_mode()
    def extend(
        self, states: Sequence[int], tokens: np.ndarray, follows: Sequence[int] = ()
    ) -> tuple[list[int], np.ndarray]:
        """Add one token [batch, 5] to each state. Returns the new states and B [batch, n, n].

        Where `follows[i]` is not -1, token i goes after that earlier row, and not after its state.
        """
        if min(states) < 0:
            raise InputError(f"this cache holds branches of at most {self.depth} tokens")
        children: list[int] = []
        beliefs, branches, talk = [], self._branches, len(self._heard)
        for start in range(0, len(states), MOST_AT_ONCE):
            rows, first = range(len(states))[start : start + MOST_AT_ONCE], len(branches)
            for row in rows:
                parent = children[follows[row]] if follows and follows[row] >= 0 else states[row]
                branches.append((*branches[parent], talk + len(branches) - 1))
                children.append(len(branches) - 1 if len(branches[-1]) < self.depth else -1)
            beliefs.append(self._run(tokens[start : rows.stop], *_sight(branches[first:], talk)))
            if max(children[start:]) < 0:  # none of them can grow, so their slots are free again
                del branches[first:]
        return children, np.concatenate(beliefs)

    def _run(
        self, tokens: np.ndarray, positions: np.ndarray, slots: np.ndarray, visible: np.ndarray
    ) -> np.ndarray:
        """B after each token. They fill the last of `slots`, and see those that are `visible`."""
        self.tokens_read += len(tokens)
        self._make_room(end := int(slots[-1]) + 1)
        mask = self._tensor(np.where(visible, np.float32(0), np.float32(-np.inf)))
        needed, x = self._tensor(slots), self._embed(tokens, positions)
        for store, block in zip(self._slots, self._blocks, strict=True):  # as `Block.forward`
            norm1, qkv, mix, norm2, up, down = block
            split = qkv(norm1(x)).view(len(x), 3, *store.shape[-2:])
            store[end - len(x) : end] = split[:, 1:]
            keys, values = store.index_select(0, needed).permute(1, 2, 0, 3).chunk(2)
            heard = F.scaled_dot_product_attention(
                split.permute(1, 2, 0, 3)[:1], keys, values, mask
            )
            x += mix(heard.transpose(1, 2).reshape(x.shape))
            x += down(F.gelu(up(norm2(x))))
        return _read_out(self.model, x, self.n_players)

    def _make_room(self, needed: int) -> None:
        layers, room, *rest = self._slots.shape
        if needed > room:
            slots = self._slots.new_empty(layers, max(2 * needed, 1024), *rest)
            slots[:, :room] = self._slots
            self._slots = slots


def _bare(layer: nn.Module) -> Callable[[Tensor], Tensor]:
    """A layer without the bookkeeping of a module's call, which costs as much as its arithmetic."""
    if isinstance(layer, nn.LayerNorm):
        settings = (layer.normalized_shape, layer.weight, layer.bias, layer.eps)
        return lambda x: torch.layer_norm(x, *settings)
    if isinstance(layer, nn.Linear):
        weight, bias = layer.weight.T, layer.bias
        return lambda x: torch.addmm(bias, x, weight)
    return layer


def _embedding(model: Reasoner) -> Callable[[np.ndarray, np.ndarray], Tensor]:
    """`model.embed` as one look-up, in one table that has a row of zeros for what is missing."""
    parts = [table.get_parameter("weight") for table in (*model.tables, model.position)]
    table = torch.cat([F.pad(part, (0, 0, 1, 0)) for part in parts])
    starts = 1 + np.cumsum([0, *(1 + len(part) for part in parts[:-1])])

    def embed(tokens: np.ndarray, positions: np.ndarray) -> Tensor:
        rows = np.concatenate([tokens, positions[:, None]], 1) + starts
        return model.norm(
            F.embedding_bag(torch.as_tensor(rows, device=table.device), table, mode="sum")
        )

    return embed


def _read_out(model: Reasoner, x: Tensor, n: int) -> np.ndarray:
    """`model.read_out`, as probabilities. With the batch last, rows this short are far quicker."""
    seats = model.config.seats
    logits = model.head(x).cpu().numpy().T.reshape(seats, seats, -1)[:n, :n].copy()
    if model.config.labels == "vote":
        logits[range(n), range(n)] = -np.inf
    weights = np.exp(logits - logits.max(1, keepdims=True))
    return (weights / weights.sum(1, keepdims=True)).transpose(2, 0, 1)


def _sight(branches: Sequence[tuple[int, ...]], talk: int) -> tuple[np.ndarray, ...]:
    """For the tips of these branches: their positions, the slots that they need, and which."""
    lengths = np.fromiter(map(len, branches), int)
    steps = np.fromiter(chain.from_iterable(branches), int)
    slots = np.array([*range(talk), *sorted(set(chain.from_iterable(branches)))])
    visible = np.zeros((len(branches), len(slots)), bool)
    visible[:, :talk] = True
    visible[np.arange(len(branches)).repeat(lengths), slots.searchsorted(steps)] = True
    return talk + lengths - 1, slots, visible
