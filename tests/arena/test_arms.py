import numpy as np
import pandas as pd
import pytest
from multimind.display import change, effects_table, verdict
from scipy import stats

from multimind.arena import Table, compare, play_arm, recorded
from multimind.game import InputError


def arm(wins):
    return pd.DataFrame({"game": range(len(wins)), "won": wins})


def test_an_arm_follows_its_player_round_the_table():
    rows = play_arm("silent", "bayes", 7, seed=3)
    game = Table(["silent"] + ["bayes"] * 4, 3, suspicion=True).play(6)
    assert rows.seat.tolist() == [0, 1, 2, 3, 4, 0, 1] and game.kinds[1] == "silent"
    held = np.delete(np.array(game.suspicion[-1])[:, 1], 1).mean()
    assert rows.iloc[6][["won", "votes_received"]].tolist() == [
        game.replay().won(1),
        game.votes.count(1),
    ]
    assert rows.suspicion[6] == pytest.approx(held, abs=1e-3)
    assert play_arm("bayes", "random", 2).suspicion.isna().all()


def test_compare_is_the_paired_t_test_in_any_order():
    first, second = np.random.default_rng(0).integers(2, size=(2, 80))
    found, test = compare(arm(first), arm(second)[::-1]).loc["won"], stats.ttest_rel(first, second)
    assert (found.p, found.low, found.high) == pytest.approx(
        (test.pvalue, *test.confidence_interval())
    )


def test_a_difference_of_the_detectable_size_is_found_four_times_in_five():
    rng = np.random.default_rng(0)
    size = compare(arm(rng.normal(size=40000)), arm(np.zeros(40000))).detectable["won"] * 20
    found = stats.ttest_1samp(rng.normal(size, size=(3000, 100)), 0, axis=1).pvalue < 0.05
    assert found.mean() == pytest.approx(0.8, abs=0.03)


def test_verdicts_follow_the_interval():
    better = compare(arm([1] * 30 + [0] * 10), arm([0] * 40))
    assert verdict(change(better)) == "more" and effects_table({"x": better})["wins, %"][
        0
    ].startswith("+75.0")
    assert verdict(change(compare(arm([0, 1]), arm([0, 1]))), neither="undecided") == "undecided"


def test_arms_that_are_not_paired_are_refused():
    with pytest.raises(InputError, match="same seed"):
        compare(*(play_arm("random", "random", 3, seed=seed) for seed in (0, 1)))
    with pytest.raises(InputError, match="two arms at a time"):
        compare(recorded("retrained-labels"), arm([0, 1]))
