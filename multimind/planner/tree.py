"""The tree of statements that every search explores, and the budget that it spends there."""

from bisect import bisect
from collections.abc import Callable, Sequence
from functools import cached_property
from math import inf, isclose
from operator import itemgetter

import numpy as np

from multimind.game import InputError, Statement
from multimind.planner.decision import Decision, Node
from multimind.planner.unordered import Key, UnorderedScorer

ROUNDING = 1e-5  # rewards this close, for their size, are a tie: float32 sums vary by machine


class Tree:
    """What a search has scored, in order. Asking for a statement costs one evaluation."""

    def __init__(self, problem: Decision, budget: int = 500) -> None:
        if budget < 1:
            raise InputError(f"the budget must be at least 1 evaluation, not {budget}")
        self.problem, self.budget = problem, budget
        self.trace: list[tuple[Node, float]] = []  # every evaluation
        self.scores: dict[Node, float] = {}
        self.expanded: list[Node] = []  # the nodes that MCTS grew, as opposed to rolled out
        self._scorer = problem.scorer()
        self._known: dict[Key, float] = {}  # the reward of all that the model has been asked
        self._beliefs: list[np.ndarray] = []  # in batches, in the same order
        self._levels: list[float] = []  # the distinct rewards, rising

    def score(self, nodes: Sequence[Node]) -> list[float]:
        """The rewards of these statements, as far as the budget goes, computed together."""
        nodes = nodes[: self.budget - len(self.trace)]
        rewards = self._rewards_of(self._keys(nodes))
        scored = list(zip(nodes, rewards, strict=True))
        self.trace += scored
        self.scores.update(scored)
        return rewards

    def _keys(self, nodes: Sequence[Node]) -> Sequence[Key]:
        return self._scorer.keys(nodes) if isinstance(self._scorer, UnorderedScorer) else nodes

    def _rewards_of(self, keys: Sequence[Key]) -> list[float]:
        known = self._known
        if new := [key for key in dict.fromkeys(keys) if key not in known]:
            beliefs = self._scorer.beliefs(new)
            rewards = self.problem.rewards(beliefs).tolist()
            if not self.problem.ordered:  # many plans then tie, and rounding must not choose
                rewards = [self._level(reward) for reward in rewards]
            known.update(zip(new, rewards, strict=True))
            self._beliefs.append(beliefs)
        return [known[key] for key in keys]

    def _level(self, reward: float) -> float:
        """An earlier reward that ties with this one, or else this one."""
        place = bisect(self._levels, reward)
        for level in self._levels[max(place - 1, 0) : place + 1]:
            if isclose(reward, level, rel_tol=ROUNDING):
                return level
        self._levels.insert(place, reward)
        return reward

    @cached_property
    def silence(self) -> float:
        """The reward for saying nothing at all."""
        return float(self.problem.rewards(self.problem.belief[None])[0])

    @property
    def left(self) -> int:
        return self.budget - len(self.trace)

    @property
    def tokens_read(self) -> int:
        return self._scorer.tokens_read

    @property
    def best(self) -> Node:
        return max(self.scores.items(), key=itemgetter(1))[0]

    @property
    def reward(self) -> float:
        return self.scores[self.best]

    @property
    def statement(self) -> Statement:
        return self.problem.statement(self.best)

    def belief(self, node: Node) -> np.ndarray:
        """B after a statement. It costs none of the budget."""
        [key] = self._keys([node])
        if key not in self._known:
            return self._scorer.beliefs([key])[0]
        return np.concatenate(self._beliefs)[list(self._known).index(key)]

    def ranked(self, nodes: Sequence[Node]) -> list[Node]:
        """The best first, and the unscored last. Those that tie keep their order."""
        return sorted(nodes, key=lambda node: self.scores.get(node, -inf), reverse=True)

    def shortlist(self, size: int = 5) -> list[tuple[Statement, float]]:
        """The best statements with their rewards, and no two with the same acts."""
        found: dict[frozenset[int], Node] = {}
        for node in self.ranked(list(self.scores)):
            if len(found) == size:
                break
            found.setdefault(frozenset(node.acts), node)
        return [(self.problem.statement(node), self.scores[node]) for node in found.values()]


# A search spends a tree's budget on the statements of its choice.
Search = Callable[[Tree, np.random.Generator], None]
