"""The search of `mcts.py`, scoring many leaves at once. With a batch of 1 the two are the same."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from heapq import heapify, heapreplace
from itertools import chain
from math import log, sqrt
from types import SimpleNamespace
from typing import Any

import numpy as np

from multimind.planner.decision import Node
from multimind.planner.mcts import STOP, moves_after, roll_out
from multimind.planner.tree import Tree

BULK = 256


@dataclass(slots=True, eq=False)
class Branch:
    node: Node
    stopped: bool  # whether the statement ends here
    visits: int = 1  # counted on the way down, so that one batch spreads out
    returns: int = 0  # the visits whose rewards are in
    total: float = 0.0
    # Most leaves are never visited again, so these two lists are made at the second visit.
    untried: Any = None
    children: Any = None
    # Until the next back-up: a heap of minus each child's upper bound, its place and its mean.
    bounds: list[tuple[float, int, float]] | None = None
    log_visits: float = 0.0

    def most_promising(self, exploration: float) -> "Branch":
        if self.bounds is None:
            self.log_visits = log(self.visits)
            usual = self.total / max(self.returns, 1)  # stands in while a reward is pending
            self.bounds = []
            for place, child in enumerate(self.children):
                mean = child.total / child.returns if child.returns else usual
                bonus = exploration * sqrt(self.log_visits / child.visits)
                self.bounds.append((-mean - bonus, place, mean))
            heapify(self.bounds)
        _, place, mean = self.bounds[0]
        child = self.children[place]
        bonus = exploration * sqrt(self.log_visits / (child.visits + 1))
        heapreplace(self.bounds, (-mean - bonus, place, mean))
        return child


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
    batch: int | None = None,
    own_claims: bool = True,
) -> None:
    """Select, expand, roll out at random, and back up, for `batch` leaves at a time."""
    problem, stems, depth = tree.problem, tree.problem.stems, tree.problem.depth
    batch = batch or problem.batch
    order = rng.permutation(len(stems)).tolist()
    root = Branch(stems[0], stopped=False, visits=0, untried=order, children=[])
    moves = cache(lambda acts: moves_after(Node(0, 0, acts), problem, own_claims))

    def select_and_expand() -> list[Branch]:
        path = [branch := root]
        while not branch.stopped:
            if (untried := branch.untried) is None:
                untried = branch.untried = moves(branch.node.acts).copy()
                branch.children = []
            if untried:
                move = untried.pop(int(draws.random() * len(untried)))
                if branch is root:
                    leaf = Branch(stems[move], False)
                elif move == STOP:
                    leaf = Branch(branch.node, True)
                else:
                    node = branch.node.then(move)
                    leaf = Branch(node, len(node.acts) == depth)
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
                    branch.bounds = None
