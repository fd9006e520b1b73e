"""The perceiver and the reasoner together: from a game's public talk to beliefs and votes."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from multimind.forecast import Pooled, Talk
from multimind.forecast.counts import FEATURES, blended_forecast
from multimind.formats import read_arrays
from multimind.game import GameRecord, InputError, Source, Statement
from multimind.perceiver import perceive
from multimind.reasoner import belief_model, checkpoint_path, load_model, transformer_forecast
from multimind.reasoner.checkpoint import self_play_model

__all__ = ["follow", "load_forecaster", "predict", "predict_with_beliefs"]

# From perceived public talk and the players' names to the chance of each vote [voter, target].
Forecast = Callable[[Sequence[Statement], Sequence[str]], np.ndarray]

FORECASTERS = {Source.LLM: "pooled", Source.PEOPLE: "pooled"}
REMEMBERED = 300  # statements: a Transformer's window holds fewer


def predict(record: GameRecord, forecaster: Forecast | Pooled | None = None) -> np.ndarray:
    """[voter, target]: the chance of each vote, by default from the model for the game's source."""
    forecaster = forecaster or _default(record)
    if isinstance(forecaster, Pooled):
        return forecaster.votes(Talk(record))
    return forecaster(perceive(record.public()).statements, record.players)


def predict_with_beliefs(
    record: GameRecord, forecaster: Forecast | Pooled | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """The votes, and [statement, observer, target]: the chance of being its top suspect by then."""
    forecaster = forecaster or _default(record)
    if isinstance(forecaster, Pooled):
        talk = Talk(record)
        return forecaster.votes(talk), forecaster.beliefs(talk)[1:]
    said, n = perceive(record.public()).statements, len(record.players)
    so_far = (said[max(end - REMEMBERED, 0) : end] for end in range(1, len(said) + 1))
    beliefs = np.reshape([forecaster(part, record.players) for part in so_far], (-1, n, n))
    return forecaster(said, record.players), beliefs


def load_forecaster(name: str | Path) -> Forecast | Pooled:
    """The forecaster in a checkpoint, by a shipped model's name or a path. It runs on NumPy.

    That is a `Pooled`, or a reasoner, whose header may add weights for counts of the talk.
    """
    arrays, header = read_arrays(path := checkpoint_path(name))
    if "lexicon" in arrays:
        return Pooled.load(path)
    if "tally" not in header:
        return partial(transformer_forecast, belief_model(path))
    if unknown := header["tally"].keys() - FEATURES:
        raise InputError(f"{path} has a weight for the unknown feature {min(unknown)!r}")
    weights = np.array([header["tally"].get(feature, 0.0) for feature in FEATURES])
    return partial(blended_forecast, belief_model(path), weights, header.get("share", 1.0))


def follow(record: GameRecord) -> tuple[GameRecord, np.ndarray]:
    """The game with its talk perceived, and the self-play model's B before and after each line."""
    record, n = perceive(record), len(record.players)
    return record, _self_play_model(n).beliefs(record.statements, n)


def _default(record: GameRecord) -> Forecast | Pooled:
    return _shipped(FORECASTERS.get(record.source) or self_play_model(len(record.players)))


_shipped = cache(load_forecaster)


@cache
def _self_play_model(n_players: int) -> Any:
    return load_model(self_play_model(n_players))
