"""A Foresight that reads one seat's night, as a belief model for that seat at one moment."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Protocol

import numpy as np

from multimind.game import Statement, View
from multimind.planner import Standpoint
from multimind.reasoner.layers import softmax

Talks = Sequence[Sequence[Statement]]
MOST_CASES = 8  # of who the Werewolves are. Each has a forecast of its own


class Seat(Protocol):
    """What the model asks of its agent."""

    def seat_table(self, view: View, *said: Statement) -> np.ndarray: ...


class SeatedForesight:
    """Its B [talks, n, n, K] has the votes in each of the K cases of its `standpoint`.

    The standpoint is the listener's, corrected by what the model makes of how each player talks.
    """

    def __init__(self, network: Any, view: View, seat: Seat, me: Standpoint) -> None:
        assert me.werewolves is not None and me.chances is not None
        self.network, self.view, self.seat = network, view, seat
        self.table = seat.seat_table(view)
        _, [cards] = network.vote_head(*network.read_tables(self.table[None]))
        chances = softmax(np.log(me.chances) + me.werewolves @ cards)
        self.standpoint = replace(me, chances=chances).likeliest(MOST_CASES)

    def beliefs(self, talks: Talks, n_players: int) -> np.ndarray:
        """Each talk has to go on from the view's."""
        tables = np.stack([self._table_after(talk[len(self.view.statements) :]) for talk in talks])
        scores, _ = self.network.vote_head(*self.network.read_tables(tables))
        assert self.standpoint.werewolves is not None
        seats, wolves = np.arange(n_players), self.standpoint.werewolves.T
        scores[:, seats, seats] = -np.inf
        case = 2 * wolves[:, None] + wolves
        return softmax(scores[:, seats[:, None, None], seats[:, None], case], 2)

    def speech(self, *said: Statement) -> tuple[np.ndarray, np.ndarray]:
        """The scores of this seat's stances and stories, once it has said this much."""
        read = self.network.read_tables(self._table_after(said)[None])
        return self.network.speech_head(*read, self.view.seat)

    def _table_after(self, said: Sequence[Statement]) -> np.ndarray:
        return self.seat.seat_table(self.view, *said) if said else self.table
