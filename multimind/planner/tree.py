"""The tree of statements that every search explores, and the budget that it spends there."""

from collections.abc import Sequence
from math import inf, isclose

import numpy as np

from multimind.game import InputError, Statement
from multimind.planner.decision import Decision, Node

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
        self.silence = float(problem.rewards(problem.belief[None])[0])  # the reward for no act
        # A model that is blind to order gives many acts one reward, and rounding must not choose.
        self._tie = 0.0 if problem.ordered else ROUNDING
        self._scorer = problem.scorer()
        self._beliefs: list[np.ndarray] = []  # in batches, in the order of `scores`

    def score(self, nodes: Sequence[Node]) -> list[float]:
        """The rewards of these statements, as far as the budget goes, computed together."""
        nodes = nodes[: self.left]
        if new := [node for node in dict.fromkeys(nodes) if node not in self.scores]:
            beliefs = self._scorer.beliefs(new)
            self.scores.update(zip(new, self.problem.rewards(beliefs).tolist(), strict=True))
            self._beliefs.append(beliefs)
        rewards = [self.scores[node] for node in nodes]
        self.trace += zip(nodes, rewards, strict=True)
        return rewards

    @property
    def left(self) -> int:
        return self.budget - len(self.trace)

    @property
    def tokens_read(self) -> int:
        return self._scorer.tokens_read

    @property
    def best(self) -> Node:
        top = max(self.scores.values())
        return next(n for n in self.scores if isclose(self.scores[n], top, rel_tol=self._tie))

    @property
    def reward(self) -> float:
        return self.scores[self.best]

    @property
    def statement(self) -> Statement:
        return self.problem.statement(self.best)

    def belief(self, node: Node) -> np.ndarray:
        """B after a statement. It costs none of the budget."""
        if node not in self.scores:
            return self._scorer.beliefs([node])[0]
        return np.concatenate(self._beliefs)[list(self.scores).index(node)]

    def ranked(self, nodes: Sequence[Node]) -> list[Node]:
        """The best first, and the unscored last. Those that tie keep their order."""
        rewards, level = {node: self.scores.get(node, -inf) for node in nodes}, inf
        for node in sorted(rewards, key=rewards.__getitem__, reverse=True):
            if not isclose(rewards[node], level, rel_tol=self._tie):
                level = rewards[node]
            rewards[node] = level
        return sorted(nodes, key=rewards.__getitem__, reverse=True)

    def shortlist(self, size: int = 5) -> list[tuple[Statement, float]]:
        """The best statements with their rewards, and no two with the same acts."""
        found: dict[frozenset[int], Node] = {}
        for node in self.ranked(list(self.scores)):
            if len(found) == size:
                break
            found.setdefault(frozenset(node.acts), node)
        return [(self.problem.statement(node), self.scores[node]) for node in found.values()]
