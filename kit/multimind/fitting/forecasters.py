"""Fine-tuning a reasoner on real games, each of which comes with the number of a fold."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from multimind.corpora.targets import Meaning
from multimind.game import GameRecord
from multimind.reasoner import Reasoner, train

Folded = Sequence[tuple[int, GameRecord]]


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
