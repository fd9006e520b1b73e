"""The two halves of a vote forecaster, fitted to games that each come with the number of a fold."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from multimind.corpora.targets import Meaning
from multimind.forecast.counts import pair_features
from multimind.forecast.forecaster import first_part
from multimind.forecast.logit import fit_logit, logit_forecast
from multimind.game import GameRecord
from multimind.reasoner import Reasoner, train

Folded = Sequence[tuple[int, GameRecord]]
PENALTIES = (0.01, 0.03, 0.1)


def annotated(game: GameRecord, meanings: Sequence[Meaning]) -> GameRecord:
    """The game with suspicions made from its annotations, as in the paper's second stage.

    A player suspects, in equal shares, those whom it last accused. Until then it suspects all.
    """
    n = len(game.players)
    rows, matrices = [(1 / n,) * n] * n, []
    for statement, meaning in zip(game.statements, meanings, strict=True):
        if accused := {*meaning.werewolves, *meaning.liars}:
            rows[statement.speaker] = tuple((seat in accused) / len(accused) for seat in range(n))
        matrices.append(tuple(rows))
    return replace(game, suspicion=tuple(matrices))


def fine_tune(
    model: Reasoner, games: Folded, stop_on: int, epochs: int, seed: int = 0, labels: str = "vote"
) -> Reasoner:
    """Teach a model the votes, on the last 40% of each game, or else `private` suspicion.

    The fold `stop_on` is held out.
    """
    training = [game for fold, game in games if fold != stop_on]
    validation = [game for fold, game in games if fold == stop_on]
    settings: dict[str, Any] = {"patience": 6, "batch_size": 8, "warmup": 10}
    settings |= {"learning_rate": 1e-3, "device": "cpu", "progress": False}
    settings["skip"] = 0.6 if labels == "vote" else 0.0
    train(model, training, validation, labels=labels, epochs=epochs, seed=seed, **settings)
    return model


def fit_tally(games: Folded) -> np.ndarray:
    """Weights for the last fifth of the talk, with the penalty that does best on held-out folds."""
    data = [
        (fold, pair_features(first_part(game, share), len(game.players)), game.cast_votes())
        for fold, game in games
        for share in (0.8, 0.9, 1)
    ]

    def held_out_loss(penalty: float) -> float:
        loss = 0.0
        for out in {fold for fold, _ in games}:
            weights = fit_logit([(x, votes) for fold, x, votes in data if fold != out], penalty)
            for _, x, votes in (each for each in data if each[0] == out):
                forecast = logit_forecast(x, weights)
                loss -= sum(np.log(forecast[voter, target]) for voter, target in votes)
        return loss

    return fit_logit([(x, votes) for _, x, votes in data], min(PENALTIES, key=held_out_loss))
