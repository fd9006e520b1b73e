"""A search's choice is often known long before its budget is spent. The rest can wait."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from multimind.planner.decision import Decision, Node
from multimind.planner.tree import Search, Tree
from multimind.planner.unordered import Key, UnorderedScorer


class DeferredTree(Tree):
    """Knows its best statement, and runs the whole search only if it is asked for more."""

    def __init__(self, problem: Decision, best: Node, finish: Callable[[], Tree]) -> None:
        self.problem, self._best, self._finish = problem, best, finish

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") or "_finish" not in vars(self):
            raise AttributeError(name)
        vars(self).update(vars(self._finish()))
        del self._finish
        return getattr(self, name)

    @property
    def best(self) -> Node:
        return self._best if "_finish" in vars(self) else super().best


class _UntilOptimum(Tree):
    """Knows the reward of every plan, and has nothing `left` once the search has met the best."""

    def __init__(self, problem: Decision, budget: int, plans: list[Key]) -> None:
        super().__init__(problem, budget)
        self._optimum, self.found = max(self._rewards_of(plans)), False

    def score(self, nodes: Sequence[Node]) -> list[float]:
        rewards = super().score(nodes)
        if self._optimum in rewards:
            self.found = True
        return rewards

    @property
    def left(self) -> int:
        return 0 if self.found else super().left


def search_until_settled(
    problem: Decision, rng: np.random.Generator, search: Search, budget: int
) -> Tree | None:
    """The tree that `search` would give, or None if the model tells too many plans apart.

    A tree's choice is the first of its best statements. So once the search has scored a plan
    that no other beats, the rest of its budget cannot change what is said.
    """
    if not (plans := _every_plan(problem, budget)):
        return None
    state, begun = rng.bit_generator.state, _UntilOptimum(problem, budget, plans)
    search(begun, rng)

    def finish() -> Tree:
        tree, again = Tree(problem, budget), np.random.Generator(type(rng.bit_generator)())
        tree._known, tree._beliefs, tree._scorer = begun._known, begun._beliefs, begun._scorer
        tree._levels = begun._levels
        again.bit_generator.state = state
        search(tree, again)
        return tree

    return DeferredTree(problem, begun.best, finish)


def _every_plan(problem: Decision, most: int) -> list[Key]:
    """Each set of acts, if nothing else matters to the model and there are at most so many."""
    scorer = problem.scorer()
    if not isinstance(scorer, UnorderedScorer) or scorer.claims or scorer.cache.reads_emotions:
        return []
    plans: list[tuple[int, ...]] = [()]
    for acts in plans:  # which grows as we go
        if len(plans) > most:
            return []
        if len(acts) < problem.depth:
            barred, later = (
                problem.barred(acts),
                range(max(acts, default=-1) + 1, len(problem.acts)),
            )
            plans += [(*acts, act) for act in later if act not in barred]
    return [(-1, -1, acts) for acts in plans]
