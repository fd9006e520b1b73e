"""The fast way to score a tree: statements share their beginnings, which are read only once."""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np

from multimind.game import Act
from multimind.game.statement import ACTION_CODES

Path = tuple[int, ...]  # a face, a tone, and then the numbers of some tokens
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
        self._states: dict[Path, Any] = {}

    def beliefs(self, nodes: Sequence[tuple[int, int, tuple[int, ...]]]) -> np.ndarray:
        states, opening = self._states, self._opening
        rows: dict[Path, int] = {}  # the paths to read, each after its beginnings
        starts, follows, asked = [], [], []
        for face, tone, acts in nodes:
            path = (face, tone) + opening + acts
            if len(path) > 2 and path not in rows:
                known = path[:-1]  # its longest beginning that has been read, or is about to be
                while len(known) > 2 and known not in states and known not in rows:
                    known = known[:-1]
                start = states.get(known, self.cache.root)
                earlier = NO_ROW if known in states else rows.get(known, NO_ROW)
                for length in range(len(known) + 1, len(path) + 1):
                    starts.append(start)
                    follows.append(earlier)
                    earlier = rows[path[:length]] = len(rows)
            asked.append(rows.get(path, NO_ROW))
        # A statement with no token has no row, and leaves the belief as it was.
        found, wanted = [self.cache.belief[None]], sorted(set(asked) - {NO_ROW})
        if rows:
            found.append(self._read(list(rows), starts, follows, wanted))
        return np.concatenate(found)[np.searchsorted([NO_ROW, *wanted], asked)]

    def _read(
        self, paths: list[Path], states: list[Any], follows: list[int], wanted: list[int]
    ) -> np.ndarray:
        self.tokens_read += len(paths)
        tokens = self._tokens.take([path[-1] for path in paths], 0)
        tokens[:, 3], tokens[:, 4] = [path[0] for path in paths], [path[1] for path in paths]
        children, beliefs = self.cache.extend(states, tokens, follows, wanted)
        self._states.update(zip(paths, children, strict=True))
        return beliefs
