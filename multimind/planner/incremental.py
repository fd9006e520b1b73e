"""The fast way to score a tree: statements share their beginnings, which are read only once."""

from collections.abc import Sequence
from math import prod
from typing import Any, Protocol

import numpy as np

from multimind.game import Act, Emotion
from multimind.game.statement import ACTION_CODES

NO_ROW = -1
SHOWN = len(Emotion) + 1  # the faces, or the tones, with -1 for none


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
        follows: np.ndarray,
        wanted: np.ndarray,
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
        self._opening = range(len(acts), len(self._tokens))
        # Every token that has been read has a number, from 1. The talk is 0.
        self._states = [cache.root]
        # A step is one integer, whose digits are its parent's number, a face, a tone and a token.
        self._digits = (SHOWN, SHOWN, len(self._tokens))
        self._numbers: dict[int, int] = {}  # by step
        self._stems: dict[int, int] = {}  # the opening's last token, under each face and tone

    def beliefs(self, nodes: Sequence[tuple[int, int, tuple[int, ...]]]) -> np.ndarray:
        first, numbers, stems = len(self._states), self._numbers, self._stems
        n_tokens, per_parent = len(self._tokens), prod(self._digits)
        steps, asked = list[int](), []
        for face, tone, acts in nodes:
            stem = ((face + 1) % SHOWN * SHOWN + (tone + 1) % SHOWN) * n_tokens
            if not acts or (at := stems.get(stem)) is None:
                at = 0
                for token in self._opening:
                    if (step := at * per_parent + stem + token) not in numbers:
                        numbers[step] = first + len(steps)
                        steps.append(step)
                    at = numbers[step]
                stems[stem] = at
            for token in acts:
                if not (at := numbers.get(step := at * per_parent + stem + token, 0)):
                    at = numbers[step] = first + len(steps)
                    steps.append(step)
            if 0 < at < first:  # read on the way to another statement, so B was not kept
                at = first + len(steps)
                steps.append(step)
            asked.append(at)
        # A statement with no token leaves the belief as it was.
        found, wanted = [self.cache.belief[None]], np.array(sorted({0, *asked}))
        if steps:
            found.append(self._read(np.array(steps), wanted[1:] - first))
        return np.concatenate(found)[wanted.searchsorted(asked)]

    def _read(self, steps: np.ndarray, wanted: np.ndarray) -> np.ndarray:
        first, known = len(self._states), self._states
        parents, faces, tones, rows = np.unravel_index(steps, (first + len(steps), *self._digits))
        tokens = self._tokens.take(rows, 0)
        tokens[:, 3], tokens[:, 4] = faces - 1, tones - 1
        states = [known[at] for at in (parents * (parents < first)).tolist()]
        follows = np.maximum(parents - first, NO_ROW)
        children, beliefs = self.cache.extend(states, tokens, follows, wanted)
        self._states += children
        self.tokens_read += len(steps)
        return beliefs
