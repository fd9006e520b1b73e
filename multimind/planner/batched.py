"""The search of `mcts.py`, scoring many leaves at once. With a batch of 1 the two are the same."""

from collections.abc import Iterator
from contextlib import contextmanager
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
ROOT, NO_PARENT = 0, -1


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
    moves = cache(lambda acts: moves_after(Node(0, 0, acts), problem, own_claims))
    # A branch is a number, and these lists hold what is known of it.
    nodes, parents, stopped = [stems[0]], [NO_PARENT], [False]
    visits = [0]  # counted on the way down, so that one batch spreads out
    returns, totals = [0], [0.0]  # of the visits whose rewards are in
    # Most leaves are never visited again, so these two are filled at the second visit.
    untried = {ROOT: rng.permutation(len(stems)).tolist()}
    children: dict[int, list[int]] = {ROOT: []}
    # Until the next back-up: the log of a parent's visits, and a heap of its children's bounds.
    heaps: dict[int, tuple[float, list[tuple[float, int, float]]]] = {}

    def most_promising(parent: int) -> int:
        if parent not in heaps:
            log_visits, bounds = heaps[parent] = log(visits[parent]), []
            usual = totals[parent] / max(returns[parent], 1)  # stands in while a reward is pending
            for child in children[parent]:
                mean = totals[child] / returns[child] if returns[child] else usual
                bounds.append((-mean - exploration * sqrt(log_visits / visits[child]), child, mean))
            heapify(bounds)
        log_visits, bounds = heaps[parent]
        _, child, mean = bounds[0]
        bonus = exploration * sqrt(log_visits / (visits[child] + 1))
        heapreplace(bounds, (-mean - bonus, child, mean))
        return child

    def select_and_expand() -> int:
        branch = ROOT
        while not stopped[branch]:
            if branch not in untried:
                untried[branch], children[branch] = moves(nodes[branch].acts).copy(), []
            if untried[branch]:
                visits[branch] += 1
                return expand(branch)
            parent, branch = branch, most_promising(branch)
            visits[parent] += 1
        visits[branch] += 1
        return branch

    def expand(branch: int) -> int:
        left, leaf, node = untried[branch], len(nodes), nodes[branch]
        move = left.pop(int(draws.random() * len(left)))
        if move != STOP:
            node = stems[move] if branch == ROOT else node.then(move)
        nodes.append(node)
        parents.append(branch)
        stopped.append(move == STOP or len(node.acts) == depth)
        visits.append(1)
        returns.append(0)
        totals.append(0.0)
        children[branch].append(leaf)
        return leaf

    with buffered(rng) as draws:
        while tree.left:
            leaves = [select_and_expand() for _ in range(min(batch, tree.left))]
            ends = [nodes[i] if stopped[i] else roll_out(nodes[i], problem, draws) for i in leaves]
            for branch, reward in zip(leaves, tree.score(ends), strict=True):
                while branch != NO_PARENT:
                    returns[branch] += 1
                    totals[branch] += reward
                    branch = parents[branch]
            heaps.clear()
    tree.expanded += nodes[1:]
