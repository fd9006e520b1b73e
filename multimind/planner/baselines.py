"""Plain searches to measure MCTS against, and the enumeration that gives the true optimum."""

import math
from collections import deque
from collections.abc import Iterator
from itertools import islice, permutations
from typing import NamedTuple

import numpy as np

from multimind.game import InputError
from multimind.planner.batched import buffered
from multimind.planner.decision import Decision, Node
from multimind.planner.mcts import roll_out
from multimind.planner.tree import Tree

MOST_ENUMERATED = 50_000_000
CHUNK = 1024


def no_search(tree: Tree, rng: np.random.Generator) -> None:
    """Add nothing to the opening: the same speaker with no plan."""
    tree.score(tree.problem.stems[:1])


def random_search(tree: Tree, rng: np.random.Generator) -> None:
    """Nothing but roll-outs."""
    problem, stems = tree.problem, tree.problem.stems
    drawn = rng.integers(len(stems), size=tree.left).tolist()
    with buffered(rng) as draws:
        _score_in_turn(tree, (roll_out(stems[i], problem, draws) for i in drawn))


def depth_first(tree: Tree, rng: np.random.Generator) -> None:
    """Everything below one branch before the next, with the branches in random order."""

    def walk(node: Node) -> Iterator[Node]:
        for child in _children(node, tree.problem, rng):
            yield child
            yield from walk(child)

    stems = _shuffled_stems(tree.problem, rng)
    _score_in_turn(tree, (node for stem in stems for node in walk(stem)))


def breadth_first(tree: Tree, rng: np.random.Generator) -> None:
    """Every statement of one act before any of two, with the branches in random order."""

    def walk(queue: deque[Node]) -> Iterator[Node]:
        while queue:
            children = _children(queue.popleft(), tree.problem, rng)
            queue += children
            yield from children

    _score_in_turn(tree, walk(deque(_shuffled_stems(tree.problem, rng))))


def beam(tree: Tree, rng: np.random.Generator, *, width: int | None = None) -> None:
    """Under one face and tone, extend only the best statements of each length.

    By default the beam is as wide as the budget allows.
    """
    problem, n_acts = tree.problem, len(tree.problem.acts)
    width = width or max(1, (tree.left - n_acts) // (n_acts * max(problem.depth - 1, 1)))
    for stem in _shuffled_stems(problem, rng):
        kept = [stem]
        while kept and tree.left:
            nodes = [child for node in kept for child in _children(node, problem, rng)]
            kept = [nodes[i] for i in np.argsort(tree.score(nodes))[::-1][:width]]


def greedy(tree: Tree, rng: np.random.Generator) -> None:
    """A beam of one, started again under another face and tone while the budget lasts."""
    beam(tree, rng, width=1)


class Optimum(NamedTuple):
    """The best of all statements, as `exhaustive` finds it."""

    node: Node
    reward: float
    average: float  # over all statements
    statements: int


def exhaustive(problem: Decision) -> Optimum:
    """Score every statement: 3.3 million of them at a table of five. It takes no budget."""
    n_acts = len(problem.acts)
    count = len(problem.stems) * sum(math.perm(n_acts, k) for k in range(problem.depth + 1))
    if count > MOST_ENUMERATED:
        raise InputError(f"{count:,} statements are past the limit of {MOST_ENUMERATED:,}")

    def problem_allows(acts: tuple[int, ...]) -> bool:
        return not any(act in problem.barred(acts[:k]) for k, act in enumerate(acts))

    best, reward, total, count = problem.stems[0], -math.inf, 0.0, 0
    for stem in problem.stems:
        scorer = problem.scorer()  # a new one for each, so that memory stays flat
        for length in range(problem.depth + 1):
            orders = filter(problem_allows, permutations(range(n_acts), length))
            while nodes := [Node(stem.face, stem.tone, acts) for acts in islice(orders, CHUNK)]:
                rewards = problem.rewards(scorer.beliefs(nodes))
                total, count = total + rewards.sum(), count + len(nodes)
                if rewards.max() > reward:
                    best, reward = nodes[rewards.argmax()], float(rewards.max())
    return Optimum(best, reward, float(total / count), count)


def _score_in_turn(tree: Tree, nodes: Iterator[Node]) -> None:
    while batch := list(islice(nodes, min(tree.left, tree.problem.batch))):
        tree.score(batch)


def _shuffled_stems(problem: Decision, rng: np.random.Generator) -> list[Node]:
    stems = problem.stems
    return [stems[i] for i in rng.permutation(len(stems))]


def _children(node: Node, problem: Decision, rng: np.random.Generator) -> list[Node]:
    if len(node.acts) == problem.depth:
        return []
    order = rng.permutation(len(problem.acts)).tolist()
    barred = problem.barred(node.acts)
    return [node.then(act) for act in order if act not in barred]
