"""An attention cache shared along a search tree, so that a node costs one token."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from multimind.game import InputError, Statement
from multimind.reasoner.fast import FastReasoner, Sight, fast_copy
from multimind.reasoner.tokens import last_window, tokens_for

ROOT = 0
MOST_AT_ONCE = 320  # tokens, so that a batch stays in the processor's cache


class CachedReasoner:
    """The belief model that a reasoner's checkpoint gives. It offers the planner its cache."""

    def __init__(self, fast: FastReasoner) -> None:
        self.fast = fast

    def beliefs(self, talks: Sequence[Sequence[Statement]], n_players: int) -> np.ndarray:
        cache = AttentionCache(self.fast, n_players, 0)
        return np.array([cache.hear(talk).belief for talk in talks])

    def attention_cache(
        self, talk: Sequence[Statement], opening: Statement, n_players: int, depth: int
    ) -> "AttentionCache":
        """Ready to add `depth` acts to a statement that begins with `opening`."""
        tokens, _ = tokens_for(self.fast.config, [opening])
        cache = AttentionCache(self.fast, n_players, len(tokens) + depth).hear(talk)
        cache.opening_tokens = tokens.tolist()
        return cache


class AttentionCache:
    """The keys and values of one game's talk, and of the statements tried out after it.

    `hear` moves on to the talk so far. `extend` then grows a tree of continuations, whose
    states are numbers, starting from `root`. A branch is at most `depth` tokens long. A model
    that has been changed in any way reads each branch whole, by its own `forward`.
    """

    root = ROOT
    opening_tokens: Sequence[Sequence[int]] = ()

    def __init__(self, model: Any, n_players: int, depth: int = 3) -> None:
        config = model.config
        if depth > config.window // 2:
            raise InputError(f"depth {depth} is past this model's limit of {config.window // 2}")
        self.model, self.n_players, self.depth = model, n_players, depth
        self.belief = config.prior(n_players)  # after the talk so far
        self.tokens_read = 0
        self._fast = fast_copy(model)
        # A slot for each token: first those of the talk, and then those of state 1, 2, ...
        self._talk = self._used = 0
        self._tokens = np.empty((0, 5), np.int64)
        self._parents = np.empty(0, np.int64)  # the slot before it in its branch, or -1
        self._store = np.empty((config.layers, 2, 0, config.width), np.float32)

    def hear(self, statements: Sequence[Statement]) -> "AttentionCache":
        """Take in the talk from the start of the day. Only what is new is computed."""
        config = self.model.config
        tokens = last_window(tokens_for(config, statements)[0], config.window, self.depth)
        known = self._talk
        if not np.array_equal(tokens[:known], self._tokens[:known]):
            known, self.belief = 0, config.prior(self.n_players)
        self._used, self._talk = known, len(tokens)
        if len(new := tokens[known:]):
            self._add(new, np.full(len(new), -1))
            no_paths = np.empty((0, len(new)), np.int64)
            [self.belief] = self._read(known, no_paths, np.array([len(new) - 1]))
        return self

    def extend(
        self,
        states: Sequence[int],
        tokens: np.ndarray,
        follows: Sequence[int] | np.ndarray = (),
        wanted: Sequence[int] | np.ndarray | None = None,
    ) -> tuple[list[int], np.ndarray]:
        """Add one token [batch, 5] to each state. Returns the new states and B [batch, n, n].

        Where `follows[i]` is not -1, token i goes after that earlier row, and not after its state.
        With `wanted`, B is only for those rows, which are in rising order.
        """
        if min(states) < 0:
            raise InputError(f"this cache holds branches of at most {self.depth} tokens")
        first = self._used
        parents = np.array(states) + (self._talk - 1)
        parents[parents < self._talk] = -1
        if len(follows):
            earlier = np.array(follows)
            parents = np.where(earlier >= 0, first + earlier, parents)
        self._add(tokens, parents)
        steps = [np.arange(first, self._used)]
        while (before := self._parents[steps[-1]]).max() >= 0:
            steps.append(before)
        paths = np.array(steps)  # [step, batch]: each token's slot, its parent's, and so on
        rows, beliefs = np.arange(len(tokens)) if wanted is None else np.array(wanted), []
        for start in range(0, len(tokens), MOST_AT_ONCE):
            end = start + MOST_AT_ONCE
            here = rows[rows.searchsorted(start) : rows.searchsorted(end)] - start
            beliefs.append(self._read(first + start, paths[:, start:end], here))
        can_grow = (paths >= 0).sum(0) < self.depth
        if not can_grow.any():
            self._used = first
        return np.where(can_grow, paths[0] - self._talk + 1, -1).tolist(), np.concatenate(beliefs)

    def _add(self, tokens: np.ndarray, parents: np.ndarray) -> None:
        first, end = self._used, self._used + len(tokens)
        if end >= len(self._tokens):  # the last slot stays empty, as the one that -1 leads to
            more = max(end + 1, 2048)
            self._tokens = np.concatenate([self._tokens, np.empty((more, 5), np.int64)])
            self._parents = np.concatenate([self._parents, np.full(more, -1)])
            layers, _, _, width = self._store.shape
            store = np.empty((layers, 2, len(self._tokens), width), np.float32)
            store[:, :, :first], store[:, :, -1] = self._store[:, :, :first], 0
            self._store = store
        self._tokens[first:end], self._parents[first:end], self._used = tokens, parents, end

    def _read(self, first: int, paths: np.ndarray, wanted: np.ndarray) -> np.ndarray:
        slots = np.arange(first, first + paths.shape[1])
        self.tokens_read += len(slots)
        if not self._fast:
            branches = [path[path >= 0][::-1] for path in paths.T[wanted]]
            talks = [self._tokens[[*range(self._talk), *branch]] for branch in branches]
            return self.model.after_tokens(talks, self.n_players)
        tokens = np.empty((len(slots), 6), np.int64)
        tokens[:, :5] = self._tokens[first : first + len(slots)]
        if len(paths):  # branches, which see all of the talk
            mask = np.zeros((self._talk + len(paths), len(slots)), np.float32)
            mask[self._talk :][paths < 0] = -np.inf
            tokens[:, 5] = (paths >= 0).sum(0) + (self._talk - 1)
        else:
            mask = np.where(np.arange(self._talk)[:, None] <= slots, np.float32(0), -np.inf)
            tokens[:, 5] = slots
        sight = Sight(first, self._talk, paths, mask)
        return self._fast.read(tokens, self._store, sight, wanted, self.n_players)
