"""Every search, behind one call."""

from collections.abc import Sequence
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
from multimind.planner.deferred import DeferredTree, search_until_settled
from multimind.planner.mcts import mcts
from multimind.planner.tree import Search, Tree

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

    talk = list(talk)

    def hear(statements: Sequence[Statement]) -> np.ndarray:
        return model.beliefs([[*talk, said] for said in statements], n_players)

    choices.update(speaker=opening.speaker, opening=opening, hear=hear)
    if hasattr(model, "attention_cache"):  # it offers a faster way to be asked
        depth = choices.get("depth", Decision.depth)
        cache = model.attention_cache(talk, opening, n_players, depth)
        choices["ordered"] = choices.get("ordered", True) and getattr(cache, "ordered", True)
        return Decision(belief=lambda: cache.belief, cache=cache, **choices)
    return Decision(belief=lambda: model.beliefs([list(talk)], n_players)[0], **choices)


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
    tree, stems = Tree(problem, budget), problem.stems

    def whole_search() -> Tree:
        if problem.acts or search is no_search:
            search(tree, rng)
        else:  # only the face and the tone are left to choose
            tree.score(stems)
        return tree

    if search is no_search or (len(stems) == 1 and not problem.acts):  # there is no choice
        return DeferredTree(problem, stems[0], whole_search)
    if problem.acts and search in SEARCHES.values():  # yours may do more than score statements
        return search_until_settled(problem, rng, search, budget) or whole_search()
    return whole_search()
