"""The fast way to score a tree for a model that is blind to the order of acts about others."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Protocol

import numpy as np

from multimind.game import Act

Acts = tuple[Act, ...]
Indexes = tuple[int, ...]  # into a decision's acts
Key = tuple[int, int, Indexes]  # a face, a tone and some acts


class UnorderedCache(Protocol):
    """A model that has heard the talk and an opening, and scores sets of acts to add to it."""

    reads_emotions: bool

    @property
    def belief(self) -> np.ndarray:
        """B after the talk."""

    def after(
        self, claims: Acts, acts: Acts, plans: Sequence[Indexes], face: int, tone: int
    ) -> np.ndarray:
        """B [plans, n, n] once the opening has gone on with the claims, and then with each plan.

        Claims are acts about the speaker. A plan is some of the `acts`, all about other players.
        """


class UnorderedScorer:
    """Gives one key to all the statements that the model cannot tell apart."""

    def __init__(self, cache: UnorderedCache, speaker: int, acts: Acts) -> None:
        self.cache, self.acts, self.tokens_read = cache, acts, 0
        self.claims = {i for i, act in enumerate(acts) if act.target == speaker}

    def keys(self, nodes: Sequence[Key]) -> Sequence[Key]:
        in_order = self._claims_first if self.claims else sorted
        if self.cache.reads_emotions:
            return [(face, tone, tuple(in_order(acts))) for face, tone, acts in nodes]
        return [(-1, -1, tuple(in_order(acts))) for _, _, acts in nodes]

    def _claims_first(self, acts: Indexes) -> list[int]:
        return sorted(acts, key=lambda act: -1 if act in self.claims else act)

    def beliefs(self, nodes: Sequence[Key]) -> np.ndarray:
        # Statements with the same face, tone and claims are heard together.
        groups: dict[Key, list[int]] = defaultdict(list)
        plans = []
        for row, (face, tone, acts) in enumerate(nodes):
            self.tokens_read += len(acts)
            claims: Indexes = ()
            if not self.claims.isdisjoint(acts):
                claims = tuple(act for act in acts if act in self.claims)
                acts = tuple(act for act in acts if act not in self.claims)
            groups[face, tone, claims].append(row)
            plans.append(acts)
        found = []
        for (face, tone, claims), rows in groups.items():
            claimed, its_plans = tuple(self.acts[i] for i in claims), [plans[row] for row in rows]
            found.append(self.cache.after(claimed, self.acts, its_plans, face, tone))
        if len(found) == 1:
            return found[0]
        return np.concatenate(found)[np.argsort(np.concatenate(list(groups.values())))]
