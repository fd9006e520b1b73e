import numpy as np
import pandas as pd
import pytest
from scipy import stats

from multimind.arena import Table, arm_results, arm_table, compare, compare_arms, play_arm
from multimind.arena.seeds import seeded_difference
from multimind.display import change, effects_table, verdict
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


def test_an_arm_is_the_same_with_and_without_its_records_and_however_it_is_spelt(tmp_path):
    table = {"seed": 2, "n_players": 4, "rules": "official"}
    kept = play_arm("script", "bayes,cloned", 6, out=tmp_path / "run", **table)
    pd.testing.assert_frame_equal(play_arm("script", "bayes,cloned", 6, **table), kept)
    assert arm_table("script", "bayes, cloned", **table).players[1:] == ["bayes", "cloned", "bayes"]
    arms = {"a": "multimind:search=none", "b": "multimind:budget=500:search=none:checkpoint=auto"}
    assert len(arm_results(arms, games=2)["b"]) == 2
    assert len(list((tmp_path / "out/data/results").glob("*.json"))) == 1


def test_a_few_equal_games_do_not_prove_that_two_arms_are_equal():
    found = compare(arm([0, 1] * 6), arm([0, 1] * 6)).loc["won"]
    assert found.high == pytest.approx(stats.binomtest(0, 12).proportion_ci().high)
    assert found.detectable > found.high == -found.low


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
        compare(pd.concat([arm([0, 1])] * 2), arm([0, 1]))


def test_with_one_seed_a_side_arms_get_the_paired_t_test(tmp_path):
    arms = {"quiet": "silent", "plain": "bayes", "wild": ["random"]}
    found = compare_arms(arms, "plain", games=40, seed=2, out=tmp_path).set_index("arm")
    paired = compare(*(play_arm(kind, games=40, seed=2) for kind in ("silent", "bayes"))).loc["won"]
    columns = ["difference", "low", "high", "p"]
    in_points = paired[columns] * [100, 100, 100, 1]
    assert found.loc["quiet", columns].tolist() == pytest.approx(in_points.tolist())
    assert list(found.index) == ["quiet", "wild"] and found.holm.min() == 2 * found.p.min()
    with pytest.raises(InputError, match="unknown control"):
        compare_arms(arms, "bayes")


@pytest.mark.parametrize("luck", [0, 0.1, 0.5])
def test_the_interval_covers_the_luck_of_training_where_one_over_deals_does_not(luck):
    rng, covered = np.random.default_rng(0), []
    for _ in range(600):
        deals = rng.normal(size=200)
        arm = deals + rng.normal(size=(3, 200)) + luck * rng.normal(size=(3, 1))
        control = deals + rng.normal(size=(1, 200))
        both = seeded_difference(arm, control), seeded_difference(arm.mean(0)[None], control)
        covered.append([each["low"] < 0 < each["high"] for each in both])
    ours, naive = np.mean(covered, 0)
    assert 0.91 < ours < 0.99 and (naive < 0.7) == (luck == 0.5)


def test_seeds_that_move_both_sides_alike_leave_a_finite_interval():
    rng = np.random.default_rng(0)
    control = rng.normal(size=(3, 20))
    control += rng.normal(size=(3, 1)) / 100 - control.mean(1, keepdims=True)
    gaps = rng.normal(size=20) / 1e4
    found = seeded_difference(control + gaps, control)
    two_degrees = 4.3027 * gaps.std(ddof=1) / np.sqrt(20)  # Student's t, for three seeds
    assert found["high"] - found["difference"] == pytest.approx(two_degrees, rel=1e-3)
