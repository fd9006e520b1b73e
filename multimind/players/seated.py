"""What only one seat knows, in the forms that objectives and the insider model need."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from multimind.game import Statement, View
from multimind.planner import Standpoint
from multimind.players.mind import Mind
from multimind.reasoner.seat_table import mark, tabulate


def standpoint(mind: Mind, view: View) -> Standpoint:
    """The worlds of a posterior, gathered into cases. A case's number has a bit for each fact."""
    listener, n = mind.listener(view), len(view.players)
    facts = np.vstack([listener.worlds.wolf, listener.worlds.wolf_team[view.seat]])
    bits = 2 ** np.arange(n + 1)
    chances = np.bincount((bits @ facts).astype(int), listener.weights)
    cases = np.flatnonzero(chances)
    flags = cases[:, None] // bits % 2
    return Standpoint(view.seat, flags[:, :n], flags[:, n], chances[cases], view.rules)


def seat_tables(mind: Mind, view: View, talks: Sequence[Sequence[Statement]]) -> np.ndarray:
    """What an insider model reads after each talk, given what this seat believes now."""
    listener, seats = mind.listener(view), range(len(view.players))
    credences = [None if seat == view.seat else listener.credence(seat) for seat in seats]
    werewolves = listener.werewolves()
    return np.stack([tabulate(view, talk, werewolves, credences) for talk in talks])


class SeatedInsider:
    """An insider model as a belief model. Its B [talks, n, n, K] has the votes in each case."""

    def __init__(self, model: Any, mind: Mind, view: View, werewolves: np.ndarray | None) -> None:
        self.model, self.mind, self.view, self.werewolves = model, mind, view, werewolves

    def beliefs(self, talks: Sequence[Sequence[Statement]], n_players: int) -> np.ndarray:
        return self.model.forecast(seat_tables(self.mind, self.view, talks), self.werewolves)

    def attention_cache(
        self, talk: Sequence[Statement], opening: Statement, n_players: int, depth: int
    ) -> "TableCache":
        return TableCache(self, seat_tables(self.mind, self.view, [[*talk, opening]])[0])


class TableCache:
    """A state is a table, and a token is one more mark on it."""

    opening_tokens: Sequence[Sequence[int]] = ()  # the root has them, since emotions play no part

    def __init__(self, insider: SeatedInsider, root: np.ndarray) -> None:
        self.insider, self.root = insider, root
        self.belief = insider.model.forecast(root[None], insider.werewolves)[0]

    def extend(
        self,
        states: Sequence[np.ndarray],
        tokens: np.ndarray,
        follows: Sequence[int] = (),
        wanted: Sequence[int] | None = None,
    ) -> tuple[list[np.ndarray], np.ndarray]:
        tables = np.stack(states)
        for row, (speaker, action, target, _, _) in enumerate(tokens.tolist()):
            if follows and follows[row] >= 0:
                tables[row] = tables[follows[row]]
            mark(tables[row], speaker, action, target)
        read = tables if wanted is None else tables[list(wanted)]
        return list(tables), self.insider.model.forecast(read, self.insider.werewolves)
