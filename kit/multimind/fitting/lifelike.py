"""The weights of `lifelike`, fitted to games whose cards are known and whose talk has been read."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from multimind.forecast.logit import fit_logit
from multimind.game import GameRecord, recorded_view
from multimind.players.mind import Mind
from multimind.players.population.lifelike import EVIDENCE, FORMAT, evidence


def fit_lifelike(games: Sequence[GameRecord]) -> dict[str, Any]:
    """A conditional logit for the vote, from what each voter knew. It is stored as JSON."""
    data = []
    for game in games:
        views = [recorded_view(game, seat) for seat in range(len(game.players))]
        features = [evidence(Mind(np.random.default_rng(0)), view) for view in views]
        data.append((np.array(features), game.cast_votes()))
    weights = fit_logit(data, penalty=1e-3).round(4).tolist()
    return {"format": FORMAT, "evidence": EVIDENCE, "weights": weights}
