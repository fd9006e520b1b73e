"""Forecasts of the vote from public talk."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from multimind.forecast.counts import FEATURES, pair_features
from multimind.forecast.logit import logit_forecast
from multimind.formats import read_arrays
from multimind.game import Act, GameRecord, InputError, Statement, vote_forecast
from multimind.reasoner.beliefs import belief_model, reads_night
from multimind.reasoner.checkpoint import checkpoint_path, load_model, write_tensors


@dataclass(frozen=True, eq=False)
class Forecaster:
    """The geometric mean of a Transformer's forecast, with weight `share`, and the tally's."""

    model: Any  # a belief model. Only a `Reasoner` can be saved
    weights: np.ndarray  # one for each of the tally's FEATURES
    share: float = 0.3

    def __call__(self, statements: Sequence[Statement], players: Sequence[str]) -> np.ndarray:
        """[voter, target], from perceived public talk."""
        tallied = logit_forecast(pair_features(statements, len(players)), self.weights)
        heard = transformer_forecast(self.model, statements, players)
        return vote_forecast(heard**self.share * tallied ** (1 - self.share))

    def save(self, path: str | Path) -> None:
        """A checkpoint like any other, with the tally in its header."""
        tally = dict(zip(FEATURES, self.weights.round(5).tolist(), strict=True))
        header = {"config": asdict(self.model.config), "tally": tally, "share": self.share}
        write_tensors(path, self.model.state_dict(), header)

    @classmethod
    def load(cls, name: str | Path, *, trainable: bool = True) -> "Forecaster":
        """A checkpoint with no tally forecasts by its Transformer alone.

        Unless it is `trainable`, it runs on NumPy.
        """
        _, header = read_arrays(path := checkpoint_path(name))
        tally = header.get("tally", {})
        if unknown := tally.keys() - FEATURES:
            raise InputError(f"{path} uses the feature {min(unknown)!r}: upgrade multimind")
        weights = np.array([tally.get(feature, 0.0) for feature in FEATURES])
        return cls(
            load_model(path) if trainable else belief_model(path), weights, header.get("share", 1.0)
        )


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
        raise InputError("an insider model reads a seat's own night, and a forecast may not")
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
