"""A model that reads one seat's night and posterior, as a belief model for that seat."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from multimind.game import Statement, View
from multimind.planner import Standpoint
from multimind.reasoner.seat_table import mark, tabulate

Talks = Sequence[Sequence[Statement]]


class Posterior(Protocol):
    """What a model asks of the seat's listener."""

    def werewolves(self) -> np.ndarray: ...

    def credence(self, speaker: int) -> float | None: ...


class Inference(NamedTuple):
    """How an agent uses its model. Only a ToMnet reads the three flags: see `WinPlayer`."""

    narrow: Callable[[Standpoint], Standpoint] = lambda me: me  # to the cases to plan for
    infers: bool = True
    reweighs: bool = False
    wary: bool = True


def seat_tables(listener: Posterior, view: View, talks: Talks) -> np.ndarray:
    """What an insider model reads after each talk, given what this seat believes now."""
    seats = range(len(view.players))
    credences = [None if seat == view.seat else listener.credence(seat) for seat in seats]
    werewolves = listener.werewolves()
    return np.stack([tabulate(view, talk, werewolves, credences) for talk in talks])


class InsiderModel:
    """What the insider on torch and its copy on NumPy share."""

    def forecast(self, tables: np.ndarray, werewolves: np.ndarray | None) -> np.ndarray:
        raise NotImplementedError

    def seated(
        self, view: View, listener: Posterior, me: Standpoint, inference: Inference
    ) -> "SeatedInsider":
        """This model as a belief model for one seat at one moment."""
        return SeatedInsider(self, view, listener, inference.narrow(me))


class SeatedInsider:
    """Its B [talks, n, n, K] has the votes in each of the K cases of its `standpoint`."""

    def __init__(
        self, model: InsiderModel, view: View, listener: Posterior, standpoint: Standpoint
    ) -> None:
        self.model, self.view, self.listener, self.standpoint = model, view, listener, standpoint

    def votes(self, tables: np.ndarray) -> np.ndarray:
        return self.model.forecast(tables, self.standpoint.werewolves)

    def beliefs(self, talks: Talks, n_players: int) -> np.ndarray:
        return self.votes(seat_tables(self.listener, self.view, talks))

    def attention_cache(
        self, talk: Sequence[Statement], opening: Statement, n_players: int, depth: int
    ) -> "TableCache":
        return TableCache(self.votes, seat_tables(self.listener, self.view, [[*talk, opening]])[0])


class TableCache:
    """The planner's cache for an insider. A state is a table, and a token is a mark on it."""

    opening_tokens: Sequence[Sequence[int]] = ()  # the root has them, since emotions play no part

    def __init__(self, votes: Callable[[np.ndarray], np.ndarray], root: np.ndarray) -> None:
        self.votes, self.root = votes, root
        self.belief = votes(root[None])[0]

    def extend(
        self,
        states: Sequence[np.ndarray],
        tokens: np.ndarray,
        follows: Sequence[int],
        wanted: Sequence[int],
    ) -> tuple[list[np.ndarray], np.ndarray]:
        tables = np.stack(states)
        for row, (speaker, action, target, _, _) in enumerate(tokens.tolist()):
            if follows[row] >= 0:
                tables[row] = tables[follows[row]]
            mark(tables[row], speaker, action, target)
        return list(tables), self.votes(tables[list(wanted)])
