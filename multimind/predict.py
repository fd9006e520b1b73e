"""The perceiver and the reasoner together: from a game's public talk to beliefs and votes."""

from functools import cache
from typing import Any

import numpy as np

from multimind.game import GameRecord, Source
from multimind.perceiver import perceive
from multimind.players.planning import model_file
from multimind.reasoner import Forecaster, load_model

__all__ = ["follow", "predict"]

FORECASTERS = {Source.LLM: "votes-llm", Source.PEOPLE: "votes-people"}


def predict(record: GameRecord, forecaster: Forecaster | None = None) -> np.ndarray:
    """[voter, target]: the chance of each vote, by default from the model for the game's source."""
    talk = perceive(record.public()).statements
    name = FORECASTERS.get(record.source) or str(model_file("auto", len(record.players)))
    return (forecaster or _shipped(name))(talk, record.players)


def follow(record: GameRecord) -> tuple[GameRecord, np.ndarray]:
    """The game with its talk perceived, and the self-play model's B before and after each line."""
    record, n = perceive(record), len(record.players)
    return record, _self_play_model(n).beliefs(record.statements, n)


@cache
def _shipped(name: str) -> Forecaster:
    return Forecaster.load(name, trainable=False)


@cache
def _self_play_model(n_players: int) -> Any:
    return load_model(model_file("auto", n_players))
