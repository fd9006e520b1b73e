"""A generated player's weights, fitted to the votes of real games."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from multimind.forecast import scored_votes
from multimind.forecast.logit import Dataset, vote_as_choice
from multimind.game import GameRecord, recorded_view
from multimind.players import Mind
from multimind.players.population.cues import CUES, cues
from multimind.players.population.minds import FORMAT
from multimind.players.signs import guilty
from multimind.reasoner.seat_table import public_table

PENALTY = 0.02


def fit_minds(corpora: Mapping[str, Sequence[GameRecord]]) -> dict[str, Any]:
    """For each corpus of perceived games, the weights of an innocent voter and of a guilty one.

    Where a corpus lacks the nights, only the public cues count, and the two are the same. As JSON,
    this is the file from which some generated minds start.
    """
    return {"format": FORMAT, "corpora": {name: _fit(games) for name, games in corpora.items()}}


def _fit(games: Sequence[GameRecord]) -> list[dict[str, float]]:
    """A conditional logit, in which a guilty voter has an innocent's weights plus its own."""
    choices = []
    for game in games:
        public = public_table(game.public().statements, len(game.players))
        for voter, target in scored_votes(game):
            table, is_guilty = public, False
            if game.night:
                view = recorded_view(game, voter)
                mind = Mind(np.random.default_rng(0), listener="lenient")
                table, is_guilty = mind.seat_table(view), guilty(view.night)
            [seen] = cues(table[None], voter)
            choices.append(vote_as_choice(np.hstack([seen, seen * is_guilty]), voter, target))
    innocent, more = Dataset.of(choices).fit(PENALTY).reshape(2, -1)
    return [dict(zip(CUES, w.round(3).tolist(), strict=True)) for w in (innocent, innocent + more)]
