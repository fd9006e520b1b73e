"""Every search, behind one call."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from multimind.errors import one_of
from multimind.game import Statement
from multimind.planner.baselines import (
    beam,
    breadth_first,
    depth_first,
    greedy,
    no_search,
    random_search,
)
from multimind.planner.batched import batched_mcts
from multimind.planner.climb import climb
from multimind.planner.decision import Decision
from multimind.planner.mcts import mcts
from multimind.planner.tree import Tree

# A search spends a tree's budget on the statements of its choice.
Search = Callable[[Tree, np.random.Generator], None]

SEARCHES: dict[str, Search] = {
    "climb": climb,
    "mcts": batched_mcts,
    "authors": partial(mcts, own_claims=False),  # their tree leaves one's own claims to roll-outs
    "beam": beam,
    "greedy": greedy,
    "random": random_search,
    "depth-first": depth_first,
    "breadth-first": breadth_first,
    "none": no_search,
}


def decision_after(
    model: Any, talk: Sequence[Statement], n_players: int, *, opening: Statement, **choices: Any
) -> Decision:
    """The decision of what to add to `opening` after this talk, as a belief model hears it.

    `choices` are the other fields of a `Decision`, such as `reward` and `depth`.
    """

    def hear(statements: Sequence[Statement]) -> np.ndarray:
        return model.beliefs([[*talk, said] for said in statements], n_players)

    choices.update(speaker=opening.speaker, opening=opening, hear=hear)
    if hasattr(model, "attention_cache"):  # it offers a faster way to be asked
        depth = choices.get("depth", Decision.depth)
        cache = model.attention_cache(talk, opening, n_players, depth)
        choices["ordered"] = choices.get("ordered", True) and getattr(cache, "ordered", True)
        return Decision(belief=cache.belief, cache=cache, **choices)
    return Decision(belief=model.beliefs([list(talk)], n_players)[0], **choices)


def plan(
    problem: Decision,
    rng: np.random.Generator,
    *,
    search: str | Search = "climb",
    budget: int = 500,
) -> Tree:
    """Score at most `budget` statements. The tree's `statement` is the best of them."""
    if not callable(search):
        search = SEARCHES[one_of(SEARCHES, search, "search")]
    tree = Tree(problem, budget)
    if problem.acts:
        search(tree, rng)
    else:  # only the face and the tone are left to choose
        tree.score(problem.stems)
    return tree
