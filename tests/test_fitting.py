"""Each shipped model's training finds what is known to be there."""

import json

import numpy as np
import pytest

from multimind.arena import Table, play_games
from multimind.corpora import study_games
from multimind.fitting import fine_tune, fit_habits
from multimind.paths import MODELS, digest
from multimind.perceiver import perceive
from multimind.reasoner import Reasoner, preset, validation_loss


def test_habits_are_recovered_from_the_games_that_they_gave(tmp_path):
    found = fit_habits(list(play_games(Table(["cloned"] * 5), 80, progress=False)))
    true = json.loads((MODELS / "cloned.json").read_text())
    for situation in ("guilty, silent at turn 1", "innocent, silent at turn 1"):
        assert found["claims"][situation] == pytest.approx(true["claims"][situation], abs=0.12)
    for part in ("vote", "stances"):
        assert np.corrcoef(np.ravel(found[part]), np.ravel(true[part]))[0, 1] > 0.5
    (file := tmp_path / "habits.json").write_text(json.dumps(found))
    assert len(Table([f"cloned:habits={file}"] * 5).play().cast_votes()) == 5


def test_cloned_stays_as_released():
    assert digest(MODELS / "cloned.json") == "1993b8a1680da5e6"


@pytest.mark.slow
def test_the_shipped_habits_come_from_the_corpus(corpora):
    """They are frozen, and the perceiver is not, so a new fit comes near and no more."""
    found = fit_habits([perceive(game) for _, game in study_games("gpt4")])
    shipped = json.loads((MODELS / "cloned.json").read_text())
    for part in ("vote", "stances"):
        assert np.corrcoef(np.ravel(found[part]), np.ravel(shipped[part]))[0, 1] > 0.95
    assert found["lies"] == pytest.approx(shipped["lies"], abs=0.05)


def test_fine_tuning_learns_the_votes_of_bayes(games):
    folded = [(number % 3, game) for number, game in enumerate(games)]
    untrained, held_out = Reasoner(preset("tiny", labels="vote")), games[::3]
    tuned = fine_tune(Reasoner(preset("tiny")), folded, stop_on=0, epochs=5)
    assert validation_loss(tuned, held_out) < validation_loss(untrained, held_out)
