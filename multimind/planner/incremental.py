"""The fast way to score a tree: statements share their beginnings, which are read only once."""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np

from multimind.game import Act
from multimind.game.statement import ACTION_CODES

NO_ROW = -1


class Cache(Protocol):
    """A model that has heard the talk, and can go on from there a token at a time.

    A token is (speaker, action, target, face, tone), in the enums' order, with -1 for missing.
    A cache whose model is blind to the order of acts may say so, with `ordered = False`.
    """

    root: Any  # the state after the talk
    belief: np.ndarray  # B in that state
    opening_tokens: Sequence[Sequence[int]]  # still to be read, under each face and tone

    def extend(
        self,
        states: Sequence[Any],
        tokens: np.ndarray,
        follows: Sequence[int],
        wanted: Sequence[int],
    ) -> tuple[Sequence[Any], np.ndarray]:
        """Add one token [batch, 5] to each state. Returns the new states, and B [wanted, n, n].

        Where `follows[i]` is not -1, token i goes after that earlier row, and not after its state.
        """


class CachedScorer:
    """Finds B after a statement, and keeps the model's state after every path that it has read."""

    def __init__(self, cache: Cache, speaker: int, acts: Sequence[Act]) -> None:
        self.cache, self.tokens_read = cache, 0
        tokens = [(speaker, ACTION_CODES[action], target, -1, -1) for action, target in acts]
        self._tokens = np.array([*tokens, *cache.opening_tokens], np.int64).reshape(-1, 5)
        self._opening = tuple(range(len(acts), len(self._tokens)))
        # Every token that has been read has a number, from 1. The talk is 0.
        self._states = [cache.root]
        self._stems: dict[tuple[int, int], int] = {}  # the opening's last token, under each stem
        self._next: dict[tuple[int, int, int, int], int] = {}  # by face, tone, parent and token

    def beliefs(self, nodes: Sequence[tuple[int, int, tuple[int, ...]]]) -> np.ndarray:
        first, steps, asked = len(self._states), list[tuple[int, int, int, int]](), []
        following = self._next
        for face, tone, acts in nodes:
            at = self._stems.get((face, tone), 0) if acts else 0
            if not at:
                for token in self._opening:
                    if (step := (face, tone, at, token)) not in following:
                        following[step] = first + len(steps)
                        steps.append(step)
                    at = following[step]
                self._stems[face, tone] = at
            for token in acts:
                if not (at := following.get(step := (face, tone, at, token), 0)):
                    at = following[step] = first + len(steps)
                    steps.append(step)
            if 0 < at < first:  # read on the way to another statement, so B was not kept
                at = first + len(steps)
                steps.append(step)
            asked.append(at)
        # A statement with no token leaves the belief as it was.
        found, wanted = [self.cache.belief[None]], sorted(set(asked) - {0})
        if steps:
            found.append(self._read(steps, [at - first for at in wanted]))
        return np.concatenate(found)[np.searchsorted([0, *wanted], asked)]

    def _read(self, steps: list[tuple[int, int, int, int]], wanted: list[int]) -> np.ndarray:
        faces, tones, parents, numbers = zip(*steps, strict=True)
        first, known = len(self._states), self._states
        tokens = self._tokens.take(numbers, 0)
        tokens[:, 3], tokens[:, 4] = faces, tones
        states = [known[at if at < first else 0] for at in parents]
        follows = [NO_ROW if at < first else at - first for at in parents]
        children, beliefs = self.cache.extend(states, tokens, follows, wanted)
        self._states += children
        self.tokens_read += len(steps)
        return beliefs
