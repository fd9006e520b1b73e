"""Every search, behind one call."""

from collections.abc import Callable

import numpy as np

from multimind.game import InputError
from multimind.planner.climb import climb
from multimind.planner.mcts import authors, mcts
from multimind.planner.rivals import beam, breadth_first, depth_first, greedy, random_search
from multimind.planner.tree import Problem, Tree

# A search spends a tree's budget on the statements of its choice.
Search = Callable[[Tree, np.random.Generator], None]

SEARCHES: dict[str, Search] = {
    "climb": climb,
    "mcts": mcts,
    "authors": authors,
    "beam": beam,
    "greedy": greedy,
    "random": random_search,
    "depth-first": depth_first,
    "breadth-first": breadth_first,
}


def plan(
    problem: Problem,
    rng: np.random.Generator,
    *,
    search: str | Search = "climb",
    budget: int = 500,
) -> Tree:
    """Score at most `budget` statements. The tree's `statement` is the best of them."""
    if not callable(search) and search not in SEARCHES:
        raise InputError(f"unknown search {search!r}: choose from {', '.join(SEARCHES)}")
    tree = Tree(problem, budget)
    (search if callable(search) else SEARCHES[search])(tree, rng)
    return tree
