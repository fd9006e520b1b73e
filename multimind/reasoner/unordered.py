"""The planner's cache for any model that is blind to the order of acts about other players."""

from collections.abc import Sequence

import numpy as np

from multimind.game import Act, Action, Statement
from multimind.reasoner.tokens import TURN

ACTIONS = list(Action)
Acts = tuple[Act, ...]


class UnorderedCache:
    """A state is the acts that have been added so far. Each set of them is worked out once."""

    root: Acts = ()
    ordered = False

    def __init__(self, belief: np.ndarray, opening: Statement, reads_emotions: bool) -> None:
        self.belief, self.opening, self.reads_emotions = belief, opening, reads_emotions
        self.opening_tokens = [(opening.speaker, TURN, opening.speaker, -1, -1)]
        self._found: dict[tuple, np.ndarray] = {}

    def after(self, claims: Acts, opinions: Acts, face: int, tone: int) -> np.ndarray:
        """B once the opening has gone on with these acts, about its speaker and about others."""
        raise NotImplementedError

    def extend(
        self,
        states: Sequence[Acts],
        tokens: np.ndarray,
        follows: Sequence[int],
        wanted: Sequence[int],
    ) -> tuple[list[Acts], np.ndarray]:
        rows, grown = tokens.tolist(), list[Acts]()
        for state, earlier, (_, action, target, _, _) in zip(states, follows, rows, strict=True):
            before = grown[earlier] if earlier >= 0 else state
            grown.append(before if action == TURN else (*before, Act(ACTIONS[action], target)))
        return grown, np.array([self._belief(grown[row], *rows[row][3:]) for row in wanted])

    def _belief(self, acts: Acts, face: int, tone: int) -> np.ndarray:
        if not self.reads_emotions:
            face = tone = -1
        if (acts, face, tone) not in self._found:
            claims = tuple(act for act in acts if act.target == self.opening.speaker)
            opinions = tuple(sorted(act for act in acts if act not in claims))
            if (key := (claims + opinions, face, tone)) not in self._found:
                self._found[key] = self.after(claims, opinions, face, tone)
            self._found[acts, face, tone] = self._found[key]
        return self._found[acts, face, tone]
