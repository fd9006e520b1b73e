"""An attention cache shared along a search tree, so that a node costs one token."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from multimind.game import InputError, Statement
from multimind.reasoner.model import Reasoner
from multimind.reasoner.tokens import tokenize, window_start

ROOT = 0


class AttentionCache:
    """The keys and values of one game's talk, and of the statements tried out after it.

    `hear` moves on to the talk so far. `extend` then grows a tree of continuations, whose
    states are numbers, starting from `root`. A branch is at most `depth` tokens long.
    """

    root = ROOT
    _paths: np.ndarray

    def __init__(self, model: Reasoner, n_players: int, depth: int = 3) -> None:
        config = model.config
        if depth > config.window // 2:
            raise InputError(f"depth {depth} is past this model's limit of {config.window // 2}")
        self.model, self.n_players, self.depth = model, n_players, depth
        self.belief = model.prior(n_players)  # after the talk so far
        self.tokens_read = 0
        self._heard = np.empty((0, 5), np.int64)
        self._split = (config.heads, config.width // config.heads)
        empty = torch.empty(2, config.heads, 0, self._split[1], device=model.device)
        self._past = [empty] * config.layers  # each [keys or values, head, token, d]
        self._forget_tree()

    @torch.inference_mode()
    def hear(self, statements: Sequence[Statement]) -> "AttentionCache":
        """Take in the talk from the start of the day. Only what is new is computed."""
        config, device = self.model.config, self.model.device
        tokens, _ = tokenize(statements, extended=config.extended)
        tokens = tokens[window_start(len(tokens) + self.depth - 1, config.window) :]
        if not np.array_equal(tokens, self._heard):
            known = len(self._heard)
            known *= np.array_equal(tokens[:known], self._heard)
            self._past = [past[:, :, :known] for past in self._past]
            self.belief = self.model.prior(self.n_players)
            if len(tokens):
                positions = torch.arange(len(tokens), device=device)
                attend = partial(self._attend_to_talk, positions <= positions[known:, None])
                self.belief = self._run(tokens[known:], positions[known:], attend)[-1]
            self._heard = tokens
        self._forget_tree()
        return self

    @torch.inference_mode()
    def extend(self, states: Sequence[int], tokens: np.ndarray) -> tuple[list[int], np.ndarray]:
        """Add one token [batch, 5] to each state. Returns the new states and B [batch, n, n]."""
        parents = np.asarray(states)
        if parents.min() < 0:
            raise InputError(f"this cache holds branches of at most {self.depth} tokens")
        paths = self._paths[parents]
        lengths = (paths != ROOT).sum(1)
        # A branch at full depth cannot grow, so its keys and values are not kept.
        kept = np.flatnonzero(lengths + 1 < self.depth)
        children = np.full(len(parents), -1)
        children[kept] = len(self._paths) + np.arange(len(kept))
        grown = paths[kept]
        grown[np.arange(len(kept)), lengths[kept]] = children[kept]
        self._paths = np.vstack([self._paths, grown])
        self._make_room()

        on_device = partial(torch.as_tensor, device=self.model.device)
        ancestors = on_device(paths[:, : lengths.max()])
        attend = partial(self._attend_along_branch, ancestors, on_device(kept))
        return children.tolist(), self._run(tokens, on_device(len(self._heard) + lengths), attend)

    def _run(
        self, tokens: np.ndarray, positions: Tensor, attend: Callable[[int, Tensor], Tensor]
    ) -> np.ndarray:
        self.tokens_read += len(tokens)
        model, n = self.model, self.n_players
        x = model.embed(torch.as_tensor(tokens, device=model.device), positions)
        for layer, block in enumerate(model.blocks):
            x = block(x, partial(attend, layer))
        return model.read_out(x, n)[:, :n, :n].exp().cpu().numpy()

    def _attend_to_talk(self, visible: Tensor, layer: int, qkv: Tensor) -> Tensor:
        split = qkv.unflatten(-1, (3, *self._split)).permute(1, 2, 0, 3)  # [3, head, token, d]
        self._past[layer] = keys, values = torch.cat([self._past[layer], split[1:]], 2)
        mixed = F.scaled_dot_product_attention(split[0], keys, values, visible)
        return mixed.transpose(0, 1).flatten(1)

    def _attend_along_branch(
        self, ancestors: Tensor, kept: Tensor, layer: int, qkv: Tensor
    ) -> Tensor:
        """Each new token attends to the shared talk, to its own ancestors and to itself."""
        split = qkv.unflatten(-1, (3, *self._split))  # [batch, 3, head, d]
        nodes, end = self._nodes[layer], len(self._paths)
        nodes[end - len(kept) : end] = split[kept, 1:]
        branch = [nodes.index_select(0, column) for column in ancestors.T] + [split[:, 1:]]
        query = split[:, 0] * self._split[1] ** -0.5
        past_keys, past_values = self._past[layer]
        shared = past_keys.shape[1]

        own = torch.stack([(query * node[:, 0]).sum(-1) for node in branch])  # [step, batch, head]
        own[:-1].masked_fill_((ancestors.T == ROOT).unsqueeze(-1), -torch.inf)
        scores = torch.cat([past_keys @ query.permute(1, 2, 0), own.permute(2, 0, 1)], 1)
        weights = scores.softmax(1)  # [head, token, batch]: long rows make this quick
        mixed = (weights[:, :shared].mT @ past_values).transpose(0, 1).contiguous()
        for weight, node in zip(weights[:, shared:].permute(1, 2, 0), branch, strict=True):
            mixed.addcmul_(weight.unsqueeze(-1), node[:, 1])
        return mixed.flatten(1)

    def _forget_tree(self) -> None:
        self._paths = np.zeros((1, self.depth), np.int64)  # each state's branch, padded with ROOT
        self._nodes = torch.zeros(len(self._past), 1, 2, *self._split, device=self.model.device)

    def _make_room(self) -> None:
        layers, room, *rest = self._nodes.shape
        if len(self._paths) > room:
            nodes = self._nodes.new_empty(layers, max(2 * len(self._paths), 512), *rest)
            nodes[:, :room] = self._nodes
            self._nodes = nodes
