"""The fast way to score a tree: statements share their beginnings, which are read only once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from multimind.game import Act, Action, Statement
from multimind.planner.decision import EVERY_EMOTION, Decision, Node, Scorer

# Adds one token to each opaque state, and returns the new states with their B [batch, n, n].
# A token is (speaker, action, target, face, tone), in the enums' order, with -1 for missing.
# If a problem `chains`, a third argument gives the earlier row that each token follows, or -1.
Extend = Callable[..., tuple[Sequence[Any], np.ndarray]]

_ACTIONS = {action: code for code, action in enumerate(Action)}


class Cache(Protocol):
    """A model that has heard the talk, and can go on from there a token at a time."""

    root: Any  # the state after the talk
    belief: np.ndarray  # B in that state
    opening_tokens: Sequence[Sequence[int]]  # still to be read, under each face and tone

    def extend(
        self,
        states: Sequence[Any],
        tokens: np.ndarray,
        follows: Sequence[int] = (),
        wanted: Sequence[int] | None = None,
    ) -> tuple[Sequence[Any], np.ndarray]:
        """An `Extend` that chains. With `wanted`, it gives B only for those rows."""


@dataclass(frozen=True, init=False)
class Problem(Decision):
    """A decision whose statements are read a token at a time, by `extend`.

    If there is a `judge`, it gives B for a whole statement, and `extend` is not used.
    """

    extend: Extend
    root: Any
    judge: Callable[[Statement], np.ndarray] | None
    chains: bool  # whether `extend` takes a statement and its beginnings in one batch
    cache: Cache | None

    def __init__(
        self,
        extend: Extend,
        root: Any,
        belief: np.ndarray,
        speaker: int,
        reward: Callable[[np.ndarray], np.ndarray],
        depth: int = 3,
        faces: Sequence[int] = EVERY_EMOTION,
        tones: Sequence[int] = EVERY_EMOTION,
        judge: Callable[[Statement], np.ndarray] | None = None,
        chains: bool = False,
        allowed: tuple[Act, ...] | None = None,
        *,
        cache: Cache | None = None,
        **decision: Any,
    ) -> None:
        decision.setdefault("hear", None)
        decision.update(depth=depth, faces=faces, tones=tones, allowed=allowed)
        super().__init__(speaker=speaker, belief=belief, reward=reward, **decision)
        # The instance is frozen, so its fields cannot be assigned in the usual way.
        vars(self).update(extend=extend, root=root, judge=judge, chains=chains, cache=cache)

    def tokens(self) -> np.ndarray:
        """[act, 5]: each act's token, with the emotions left missing."""
        rows = [(self.speaker, _ACTIONS[action], target, -1, -1) for action, target in self.acts]
        return np.array(rows, np.int64).reshape(-1, 5)

    def scorer(self) -> Scorer:
        return IncrementalScorer(self)


Path = tuple[int, ...]  # a face, a tone, and then the numbers of some tokens


class IncrementalScorer(Scorer):
    """Keeps the model's state after every path that it has read."""

    problem: Problem

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        opening = problem.cache.opening_tokens if problem.cache else ()
        self._tokens = np.vstack([problem.tokens(), *opening])
        self._opening = tuple(range(len(problem.acts), len(self._tokens)))
        self._states: dict[Path, Any] = {}

    def beliefs(self, nodes: Sequence[Node]) -> np.ndarray:
        problem = self.problem
        if judge := problem.judge:
            said = map(problem.statement, nodes)
            return np.array([judge(each) if each.acts else problem.belief for each in said])
        states, opening = self._states, self._opening
        rows: dict[Path, int] = {}  # the paths to read, each after its beginnings
        starts, follows, asked = [], [], []
        for face, tone, acts in nodes:
            path = (face, tone) + opening + acts
            if len(path) > 2 and path not in rows:
                known = path[:-1]  # its longest beginning that has been read, or is about to be
                while len(known) > 2 and known not in states and known not in rows:
                    known = known[:-1]
                start = states.get(known, problem.root)
                earlier = -1 if known in states else rows.get(known, -1)
                for length in range(len(known) + 1, len(path) + 1):
                    starts.append(start)
                    follows.append(earlier)
                    earlier = rows[path[:length]] = len(rows)
            asked.append(rows.get(path, -1))
        # The row -1 is a statement with no token, which leaves the belief as it was.
        found, wanted = [problem.belief[None]], sorted(set(asked) - {-1})
        if rows:
            found.append(self._read(list(rows), starts, follows, wanted))
        return np.concatenate(found)[np.searchsorted([-1, *wanted], asked)]

    def _read(
        self, paths: list[Path], states: list[Any], follows: list[int], wanted: list[int]
    ) -> np.ndarray:
        self.tokens_read += len(paths)
        problem, tokens = self.problem, self._tokens.take([path[-1] for path in paths], 0)
        tokens[:, 3], tokens[:, 4] = [path[0] for path in paths], [path[1] for path in paths]
        if not problem.chains:
            return self._read_by_length(paths, tokens)[wanted]
        if problem.cache and problem.extend == problem.cache.extend:
            children, beliefs = problem.extend(states, tokens, follows, wanted)
        else:
            children, beliefs = problem.extend(states, tokens, follows)
            beliefs = beliefs[wanted]
        self._states.update(zip(paths, children, strict=True))
        return beliefs

    def _read_by_length(self, paths: list[Path], tokens: np.ndarray) -> np.ndarray:
        found = np.empty((len(paths), *self.problem.belief.shape))
        for length in sorted(set(map(len, paths))):
            rows = [row for row, path in enumerate(paths) if len(path) == length]
            states = [self._states.get(paths[row][:-1], self.problem.root) for row in rows]
            children, found[rows] = self.problem.extend(states, tokens[rows])
            self._states.update(zip([paths[row] for row in rows], children, strict=True))
        return found


def from_cache(cache: Cache, **decision: Any) -> Problem:
    """The decision after the talk that a cache has heard."""
    return Problem(cache.extend, cache.root, cache.belief, chains=True, cache=cache, **decision)
