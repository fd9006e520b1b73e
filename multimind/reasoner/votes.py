"""A belief model's forecast of the vote, from public talk."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from multimind.game import Act, GameRecord, InputError, Statement, vote_forecast
from multimind.reasoner.beliefs import belief_model, reads_night


def first_part(record: GameRecord, share: float) -> tuple[Statement, ...]:
    """The first `share` of a game's statements."""
    return record.statements[: round(share * len(record.statements))]


def transformer_forecast(
    model: Any, statements: Sequence[Statement], players: Sequence[str]
) -> np.ndarray:
    """[voter, target] after this talk, by any belief model, however the players are listed.

    Seats are numbered by who speaks first, and the forecast is the mean over each rotation
    of those numbers, which evens out what the model has wrongly learned about any one seat.
    """
    n = len(players)
    spoke = dict.fromkeys(statement.speaker for statement in statements)
    order = [*spoke, *sorted(set(range(n)) - set(spoke), key=lambda s: players[s].casefold())]
    seat = np.argsort(order)
    if reads_night(model := belief_model(model)):
        raise InputError("this model reads a seat's own night, and a forecast may not")
    talk = [_renumber(statement, seat.tolist(), sort=True) for statement in statements]
    rotations = [np.roll(range(n), -k).tolist() for k in range(n)]
    beliefs = model.beliefs([[_renumber(s, moved) for s in talk] for moved in rotations], n)
    belief = np.mean([np.roll(each, -k, (0, 1)) for k, each in enumerate(beliefs)], 0)
    return vote_forecast(belief[np.ix_(seat, seat)])


def _renumber(statement: Statement, seat: Sequence[int], sort: bool = False) -> Statement:
    def moved(seats: Sequence[int]) -> tuple[int, ...]:
        return tuple(seat[old] for old in seats)

    report, acts = statement.report, statement.acts
    if report and report.seats:
        seats = moved(report.seats)
        report = report._replace(seats=tuple(sorted(seats)) if sort else seats)
    return replace(
        statement,
        speaker=seat[statement.speaker],
        acts=acts and tuple(Act(action, seat[target]) for action, target in acts),
        report=report,
        mentions=moved(statement.mentions),
        urges=moved(statement.urges),
    )
