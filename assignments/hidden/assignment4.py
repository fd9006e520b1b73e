"""The hidden tests of assignment 4, in Otter-Grader's format."""

import numpy as np
from otter.test_files import test_case
from scipy import stats
from statsmodels.stats.multitest import multipletests

from multimind.arena import play_arm

OK_FORMAT = False
name = "assignment4"


def true_interval(first, second):
    return np.mean(first) - np.mean(second), *stats.ttest_rel(first, second).confidence_interval()


@test_case("interval: is paired", 1, True, failure_message="Work from each game's difference.")
def is_paired(paired_interval):
    luck, noise = np.random.default_rng(0).normal(size=(2, 2000))
    first, second = 5 * luck + noise + 1, 5 * luck
    assert np.allclose(paired_interval(first, second), true_interval(first, second), atol=1e-3)


@test_case("interval: suits few games", 1, True, failure_message="Use t, and divide by n - 1.")
def suits_few_games(paired_interval):
    first, second = [0, 2, 1, 0, 4], [1, 3, 1, 4, 3]
    assert np.allclose(paired_interval(first, second), true_interval(first, second))


@test_case("size: at a power of 0.8", 1, True, failure_message="Square the ratio, and round up.")
def usual_power(games_needed):
    assert [games_needed(0.4, 0.03, 0.8), games_needed(1, -0.5, 0.8)] == [1396, 32]


@test_case(
    "size: at other powers", 1, True, failure_message="The second term depends on the power."
)
def other_powers(games_needed):
    assert [games_needed(0.5, 0.1, power) for power in (0.5, 0.95)] == [97, 325]


@test_case("holm: steps down", 1, True, failure_message="The factor falls by one at each step.")
def steps_down(holm):
    assert np.allclose(holm([0.01, 0.3, 0.0001, 0.001]), [0.02, 0.3, 0.0004, 0.003])


@test_case(
    "holm: stays in order and below 1", 1, True, failure_message="Carry the highest on, and cap."
)
def stays_in_order(holm):
    for p_values in np.random.default_rng(0).random((5, 7)) ** 2:
        assert np.allclose(holm(list(p_values)), multipletests(p_values, method="holm")[1])


@test_case(
    "numbers: are those of your games", 2, True, failure_message="Check your ID, and all three."
)
def own_numbers(wins, suspicion, needed, own_seed):
    found = [*wins, *suspicion]
    a, b = (play_arm(kind, "bayes", 120, seed=own_seed) for kind in ("bayes:noise=0.5", "bayes"))
    wanted = [*true_interval(a.won, b.won), *true_interval(a.suspicion, b.suspicion)]
    assert np.allclose(found, wanted, rtol=0, atol=1e-4)
    assert abs(needed / (2.8016 * (a.won - b.won).std() / 0.03) ** 2 - 1) < 0.02
