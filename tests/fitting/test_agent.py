"""Training the agent by policy gradient."""

import numpy as np
import pytest
import torch

from multimind.errors import InputError
from multimind.fitting import train_agent
from multimind.fitting.agent import play_batch
from multimind.fitting.opponents import Setting
from multimind.reasoner import Foresight


def scores(model, n, batches):
    with torch.no_grad():
        played = [
            play_batch(model, Setting(n), np.random.default_rng([5, k])) for k in range(batches)
        ]
    return {name: np.mean([batch[name] for batch in played]) for name in ("wins", "vote loss")}


def test_a_finished_run_is_found_again_and_another_is_refused(tmp_path):
    options = {"tables": {Setting(3): 1}, "resume": tmp_path / "state", "progress": False}
    history = train_agent(model := Foresight(8, 1, night=True), 1000, **options)
    assert train_agent(again := Foresight(8, 1, night=True), 1000, **options) == history
    assert torch.equal(model.stance.weight, again.stance.weight) and model.stance.weight.any()
    with pytest.raises(InputError, match="other games or settings"):
        train_agent(Foresight(8, 1, night=True), 2000, **options)
    with pytest.raises(InputError, match="night=True"):
        train_agent(Foresight(8, 1), 1000)


@pytest.mark.slow
def test_a_short_training_wins_more_and_forecasts_the_votes():
    before = scores(model := Foresight(16, 1, night=True), 3, 10)
    train_agent(model, 60_000, tables={Setting(3): 1}, learning_rate=0.01, progress=False)
    after = scores(model, 3, 10)
    assert after["wins"] > before["wins"] + 0.005 and after["vote loss"] < 0.9 * before["vote loss"]


def test_the_shipped_model_wins_more_than_an_untrained_one():
    assert scores(Foresight.load("win"), 5, 3)["wins"] > scores(Foresight(night=True), 5, 3)["wins"]
