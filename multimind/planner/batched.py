"""The search of `mcts.py`, scoring many leaves at once. With a batch of 1 the two are the same."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from math import log, sqrt
from types import SimpleNamespace
from typing import Any

import numpy as np

from multimind.planner.decision import Node
from multimind.planner.mcts import STOP, moves_after, roll_out
from multimind.planner.tree import Tree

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


@contextmanager
def buffered(rng: np.random.Generator) -> Iterator[Any]:
    """A generator whose `random()` is drawn in bulk. `rng` ends as after single draws."""
    state, block = rng.bit_generator.state, iter(list[float]())

    def blocks() -> Iterator[Iterator[float]]:
        nonlocal state, block
        while True:
            state = rng.bit_generator.state
            block = iter(rng.random(BULK).tolist())
            yield block

    yield SimpleNamespace(random=chain.from_iterable(blocks()).__next__)
    if unused := len(list(block)):
        rng.bit_generator.state = state
        rng.random(BULK - unused)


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

    def select_and_expand() -> list[Branch]:
        path = [branch := root]
        while not branch.stopped:
            if branch.untried is None:
                branch.untried, branch.children = moves_after(branch.node, problem, own_claims), []
            if branch.untried:
                move = branch.untried.pop(int(draws.random() * len(branch.untried)))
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

    with buffered(rng) as draws:
        while tree.left:
            paths = [select_and_expand() for _ in range(min(batch, tree.left))]
            leaves = [path[-1] for path in paths]
            ends = [
                leaf.node if leaf.stopped else roll_out(leaf.node, problem, draws)
                for leaf in leaves
            ]
            for path, reward in zip(paths, tree.score(ends), strict=True):
                for branch in path:
                    branch.returns += 1
                    branch.total += reward
                    branch.statistics = None
