"""The tree of statements that every search explores, and the budget that it spends there."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from heapq import nlargest
from typing import Any, NamedTuple

import numpy as np

from multimind.game import Act, Action, Emotion, InputError, Statement, possible_acts

# Adds one token to each opaque state, and returns the new states with their B [batch, n, n].
# A token is (speaker, action, target, face, tone), in the enums' order, with -1 for missing.
# If a problem `chains`, a third argument gives the earlier row that each token follows, or -1.
Extend = Callable[..., tuple[Sequence[Any], np.ndarray]]

EVERY_EMOTION = tuple(range(len(Emotion)))
_EMOTIONS = (*Emotion, None)
_ACTIONS = {action: code for code, action in enumerate(Action)}


class Node(NamedTuple):
    """A statement, as indexes: of two emotions, and into the problem's acts."""

    face: int
    tone: int
    acts: tuple[int, ...] = ()

    def then(self, act: int) -> "Node":
        return Node(self.face, self.tone, (*self.acts, act))

    @property
    def parent(self) -> "Node":
        return Node(self.face, self.tone, self.acts[:-1])


@dataclass(frozen=True)
class Problem:
    """One decision: what may be said, how it would be heard, and what is wanted."""

    extend: Extend
    root: Any  # the state after the talk so far
    belief: np.ndarray  # B [n, n] in that state
    speaker: int
    reward: Callable[[np.ndarray], np.ndarray]  # B [batch, n, n] to [batch]
    depth: int = 3
    faces: Sequence[int] = EVERY_EMOTION
    tones: Sequence[int] = EVERY_EMOTION
    judge: Callable[[Statement], np.ndarray] | None = None  # if set, it gives B, and not `extend`
    chains: bool = False  # whether `extend` takes a statement and its beginnings in one batch
    allowed: tuple[Act, ...] | None = None  # the acts to choose from; by default, all

    def __post_init__(self) -> None:
        if not 1 <= self.depth <= len(self.acts):
            raise InputError(f"depth must be 1 to {len(self.acts)}, not {self.depth}")

    @cached_property
    def acts(self) -> tuple[Act, ...]:
        return self.allowed or possible_acts(self.speaker, len(self.belief))

    @property
    def stems(self) -> list[Node]:
        """The root's children: each face and tone, with no act yet."""
        return [Node(face, tone) for face in self.faces for tone in self.tones]

    def tokens(self) -> np.ndarray:
        """[act, 5]: each act's token, with the emotions left missing."""
        return np.array([(self.speaker, _ACTIONS[a], target, -1, -1) for a, target in self.acts])

    def rewards(self, beliefs: np.ndarray) -> np.ndarray:
        if not np.isfinite(beliefs).all():
            raise InputError("the model returned NaN: its weights are broken")
        rewards = np.asarray(self.reward(beliefs), float)
        if rewards.shape != beliefs.shape[:1] or not np.isfinite(rewards).all():
            raise InputError("an objective must return one finite number for each belief matrix")
        return rewards

    def statement(self, node: Node) -> Statement:
        acts = tuple(self.acts[i] for i in node.acts)
        return Statement(self.speaker, acts, _EMOTIONS[node.face], _EMOTIONS[node.tone])


class Tree:
    """What a search has scored, in order. Asking for a statement costs one evaluation.

    Nodes share their ancestors' states, so the model reads each token of the tree once.
    """

    def __init__(self, problem: Problem, budget: int = 500) -> None:
        if budget < 1:
            raise InputError(f"the budget must be at least 1 evaluation, not {budget}")
        self.problem, self.budget = problem, budget
        self.trace: list[tuple[Node, float]] = []  # every evaluation
        self.scores: dict[Node, float] = {}
        self.expanded: list[Node] = []  # the nodes that MCTS grew, as opposed to rolled out
        self.silence = float(problem.rewards(problem.belief[None])[0])  # the reward for no act
        self._tokens = problem.tokens()
        self._known: dict[tuple, tuple[Any, np.ndarray, float]] = {}

    @property
    def left(self) -> int:
        return self.budget - len(self.trace)

    @property
    def tokens_read(self) -> int:
        return len(self._known)

    @property
    def best(self) -> Node:
        return max(self.scores, key=self.scores.__getitem__)

    @property
    def reward(self) -> float:
        return self.scores[self.best]

    @property
    def statement(self) -> Statement:
        return self.problem.statement(self.best)

    def shortlist(self, size: int = 5) -> list[tuple[Statement, float]]:
        """The best statements with their rewards, and no two with the same acts."""
        found: dict[frozenset[int], Node] = {}
        for node in nlargest(20 * size, self.scores, key=self.scores.__getitem__):
            found.setdefault(frozenset(node.acts), node)
        best = list(found.values())[:size]
        return [(self.problem.statement(node), self.scores[node]) for node in best]

    def belief(self, node: Node) -> np.ndarray:
        """B after a statement that has been scored."""
        return self._known[node][1] if node.acts else self.problem.belief

    def score(self, nodes: Sequence[Node]) -> list[float]:
        """The rewards of these statements, as far as the budget goes, computed together."""
        nodes = nodes[: self.left]
        self._compute(nodes)
        rewards = [self._known[node][2] if node.acts else self.silence for node in nodes]
        self.trace += zip(nodes, rewards, strict=True)
        self.scores.update(zip(nodes, rewards, strict=True))
        return rewards

    def _compute(self, nodes: Iterable[Node]) -> None:
        problem, known = self.problem, self._known
        if judge := problem.judge:  # it reads whole statements, and needs no parents
            for node in nodes:
                if node.acts and node not in known:
                    belief = judge(problem.statement(node))
                    known[node] = (None, belief, float(problem.rewards(belief[None])[0]))
            return
        new: dict[tuple, int] = {}  # each statement's row, after those of its new beginnings
        for face, tone, acts in nodes:
            for length in range(1, len(acts) + 1):
                if (key := (face, tone, acts[:length])) not in known:
                    new.setdefault(key, len(new))
        if problem.chains:
            self._read(new)
        else:
            for length in range(1, problem.depth + 1):
                self._read({key: -1 for key in new if len(key[2]) == length})

    def _read(self, rows: dict[tuple, int]) -> None:
        if not rows:
            return
        problem, known = self.problem, self._known
        faces, tones, paths = zip(*rows, strict=True)
        tokens = self._tokens[[acts[-1] for acts in paths]]
        tokens[:, 3], tokens[:, 4] = faces, tones
        parents = [(face, tone, acts[:-1]) for face, tone, acts in rows]
        states = [known[parent][0] if parent in known else problem.root for parent in parents]
        follows = [[rows.get(parent, -1) for parent in parents]] if problem.chains else []
        children, beliefs = problem.extend(states, tokens, *follows)
        rewards = problem.rewards(beliefs).tolist()
        known.update(zip(rows, zip(children, beliefs, rewards, strict=True), strict=True))
