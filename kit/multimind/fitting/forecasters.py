"""Fine-tuning a reasoner on real games, each of which comes with the number of a fold."""

from collections.abc import Sequence
from typing import Any

from multimind.game import GameRecord
from multimind.reasoner import Reasoner, train

Folded = Sequence[tuple[int, GameRecord]]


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
