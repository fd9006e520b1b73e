"""The search of `mcts.py`, scoring many leaves at once. With a batch of 1 the two are the same."""

from collections.abc import Iterator
from math import log, sqrt
from typing import Any

import numpy as np

from multimind.planner.mcts import STOP, moves_after, roll_out
from multimind.planner.tree import Node, Tree

BULK = 512


class Branch:
    """Most leaves are never visited again, so they start with these shared values."""

    stopped = False
    visits = 1  # counted on the way down, so that one batch spreads out
    returns = 0  # the visits whose rewards are in
    total = 0.0
    untried: list[int] | None = None
    children: list["Branch"]
    # For each child, until the next back-up: its mean reward, and 1 / sqrt(visits).
    statistics: np.ndarray | None = None

    def __init__(self, node: Node) -> None:
        self.node = node

    def most_promising(self, exploration: float) -> "Branch":
        children = self.children
        if self.statistics is None:
            usual = self.total / max(self.returns, 1)  # stands in while a reward is pending
            means = [child.total / child.returns if child.returns else usual for child in children]
            self.statistics = np.array([means, [child.visits**-0.5 for child in children]])
            self._weights = np.ones(2)
        self._weights[1] = exploration * sqrt(log(self.visits))
        best = int(self._weights.dot(self.statistics).argmax())
        self.statistics[1, best] = (children[best].visits + 1) ** -0.5
        return children[best]


class Dice:
    """A generator's `random()`, drawn in bulk. `close` leaves it as single draws would have."""

    def __init__(self, rng: np.random.Generator) -> None:
        self._rng, self._left = rng, iter(list[float]())
        self.random = self._draws().__next__

    def _draws(self) -> Iterator[float]:
        while True:
            self._state = self._rng.bit_generator.state
            self._left = iter(self._rng.random(BULK).tolist())
            yield from self._left

    def close(self) -> None:
        del self.random  # it refers back to this object, and would wait for the garbage collector
        if unused := len(list(self._left)):
            self._rng.bit_generator.state = self._state
            self._rng.random(BULK - unused)


def batched_mcts(
    tree: Tree,
    rng: np.random.Generator,
    *,
    exploration: float = 1.414,
    batch: int = 64,
    own_claims: bool = True,
) -> None:
    """Select, expand, roll out at random, and back up, for `batch` leaves at a time."""
    problem, stems = tree.problem, tree.problem.stems
    root = Branch(stems[0])
    root.untried, root.children, root.visits = rng.permutation(len(stems)).tolist(), [], 0
    dice: Any = Dice(rng)

    def select_and_expand() -> list[Branch]:
        path = [branch := root]
        while not branch.stopped:
            if branch.untried is None:
                branch.untried, branch.children = moves_after(branch.node, problem, own_claims), []
            if branch.untried:
                move = branch.untried.pop(int(dice.random() * len(branch.untried)))
                face, tone, acts = stems[move] if branch is root else branch.node
                if move != STOP and branch is not root:
                    acts += (move,)
                leaf = Branch(Node(face, tone, acts))
                leaf.stopped = move == STOP or len(acts) == problem.depth
                branch.children.append(leaf)
                tree.expanded.append(leaf.node)
                branch.visits += 1
                path.append(leaf)
                return path
            parent, branch = branch, branch.most_promising(exploration)
            parent.visits += 1
            path.append(branch)
        branch.visits += 1
        return path

    while tree.left:
        paths = [select_and_expand() for _ in range(min(batch, tree.left))]
        leaves = [path[-1] for path in paths]
        ends = [
            leaf.node if leaf.stopped else roll_out(leaf.node, problem, dice) for leaf in leaves
        ]
        for path, reward in zip(paths, tree.score(ends), strict=True):
            for branch in path:
                branch.returns += 1
                branch.total += reward
                branch.statistics = None
    dice.close()
