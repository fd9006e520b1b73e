import numpy as np
import pytest

from multimind import scoring
from multimind.arena import Table, promise
from multimind.errors import InputError
from multimind.scoring import correlation, score_model

SIMULATED = ["correlation", "wins over no plan"]


@pytest.fixture(autouse=True)
def no_corpus(tmp_path, monkeypatch):
    monkeypatch.setenv("MULTIMIND_DATA", str(tmp_path))


def no_idea(talks, n_players):
    return np.full((len(talks), n_players, n_players), 1 / n_players)


def test_our_own_model_differs_from_ours_in_nothing():
    scores = score_model("foresight-tables", 4, positions=24, n_players=4, rules="official")
    assert list(scores.index.unique("measure")) == SIMULATED
    assert scores["mean"].xs("difference", level="model").tolist() == [0, 0]
    assert scores.loc[("correlation", "yours"), "mean"] > 0.4


def test_a_model_with_no_idea_foresees_nothing_and_loses_what_chance_does(tmp_path, monkeypatch):
    (tmp_path / "onuw-gpt4").mkdir()
    games = [Table(["bayes"] * n).play(number) for number, n in enumerate((5, 5, 4))]
    monkeypatch.setattr(scoring, "study_games", lambda part: [(0, game) for game in games])
    scores = score_model(no_idea, 2, positions=10)
    assert scores.loc[("correlation", "yours"), "mean"] == 0
    yours, ours, difference = scores.loc["loss on GPT-4's votes", "mean"]
    assert yours == pytest.approx(np.log(4)) and difference == pytest.approx(yours - ours)
    assert scores.loc["loss on GPT-4's votes", "count"].tolist() == [10] * 3


def test_opponents_without_beliefs_give_no_correlation():
    scores = score_model("foresight", 2, opponents="gut")
    assert list(scores.index.unique("measure")) == ["wins over no plan"]


def test_one_game_gives_no_interval():
    with pytest.raises(InputError, match="at least 2"):
        score_model("foresight", 1)


def test_correlation():
    assert correlation(np.array([[1, 3], [2, 2], [3, 1]])) == pytest.approx(-1)
    assert correlation(np.array([[1, 3], [1, 2], [1, 1]])) == 0


def test_a_promise_is_made_at_the_table_that_was_asked_for():
    with pytest.raises(InputError, match="5 seats|5 players"):
        promise("multimind:checkpoint=selfplay:budget=5", 3, n_players=7)
    mixed = promise("multimind:budget=5", 3, opponents="gut,bayes:listener=deaf", n_players=4)
    assert mixed["true"] == pytest.approx(0, abs=1e-5)
