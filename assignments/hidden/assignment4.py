"""The hidden tests of assignment 4, in Otter-Grader's format."""

from contextlib import redirect_stderr
from functools import cache
from io import StringIO

import numpy as np
from otter.test_files import test_case
from scipy import stats

from multimind.arena import play_arm
from multimind.grading import expect, expect_close

OK_FORMAT = False
name = "assignment4"


def true_interval(first, second):
    paired = stats.ttest_rel(first, second).confidence_interval()
    return np.array([np.mean(first) - np.mean(second), *paired])


def expect_interval(paired_interval, first, second, tolerance):
    wanted, gaps, n = true_interval(first, second), np.subtract(first, second), len(first)
    t, error = stats.t.ppf(0.975, n - 1), stats.sem(gaps)
    reaches = {
        "Work from each game's difference.": t * np.hypot(stats.sem(first), stats.sem(second)),
        "Use t with n - 1 degrees of freedom, and not 1.96.": 1.96 * error,
        "The sample standard deviation divides by n - 1.": t * stats.sem(gaps, ddof=0),
        "The standard error is the standard deviation over the root of n.": t * error * np.sqrt(n),
    }
    slips = {hint: gaps.mean() + np.array([0, -reach, reach]) for hint, reach in reaches.items()}
    slips["Subtract the second from the first."] = true_interval(second, first)
    expect_close(paired_interval(first, second), wanted, slips, tolerance)


@test_case("interval: is paired", 1, True, failure_message="Return (mean, low, high) of the gaps.")
def is_paired(paired_interval):
    luck, noise = np.random.default_rng(0).normal(size=(2, 2000))
    expect_interval(paired_interval, 5 * luck + noise + 1, 5 * luck, 1e-3)


@test_case("interval: suits few games", 1, True, failure_message="Use t, and divide by n - 1.")
def suits_few_games(paired_interval):
    expect_interval(paired_interval, [0, 2, 1, 0, 4], [1, 3, 1, 4, 3], 1e-4)


def expect_sizes(games_needed, questions):
    spread, difference, power = np.transpose(questions)

    def size(level=0.975, power=power):
        return ((stats.norm.ppf(level) + stats.norm.ppf(power)) * spread / difference) ** 2

    found = [games_needed(*question) for question in questions]
    slips = {
        "Round up, and not down.": np.floor(size()),
        "Round up, and not to the nearest.": np.round(size()),
        "Round up to a whole number of games.": size(),
        "The test is two-sided, so use 0.975.": np.ceil(size(level=0.95)),
        "The second term depends on the power.": np.ceil(size(power=0.8)),
    }
    expect_close(found, np.ceil(size()), slips, 0.01)


SIZE = "The standard error is spread / sqrt(n): solve for n, which squares the ratio."


@test_case("size: at a power of 0.8", 1, True, failure_message=SIZE)
def usual_power(games_needed):
    expect_sizes(games_needed, [(0.4, 0.03, 0.8), (1, -0.5, 0.8), (0.5, 0.05, 0.8)])


@test_case("size: at other powers", 1, True, failure_message=SIZE)
def other_powers(games_needed):
    expect_sizes(games_needed, [(0.5, 0.1, 0.5), (0.5, 0.1, 0.95)])


def expect_holm(holm, p_values):
    ranks = np.argsort(np.argsort(p_values))
    scaled = np.sort(p_values) * np.arange(len(p_values), 0, -1)
    raised = np.maximum.accumulate(scaled)
    slips = {
        "The factor falls by one at each step.": np.minimum(
            np.multiply(p_values, len(p_values)), 1
        ),
        "Put each value back where it came from.": np.minimum(raised, 1),
        "Raise each to the largest of those before it.": np.minimum(scaled, 1)[ranks],
        "Cap them at 1.": raised[ranks],
    }
    expect_close(holm(p_values), np.minimum(raised, 1)[ranks], slips)


@test_case("holm: steps down", 1, True, failure_message="The smallest is multiplied by m.")
def steps_down(holm):
    expect_holm(holm, [0.01, 0.3, 0.0001, 0.001])


@test_case(
    "holm: stays in order and below 1", 1, True, failure_message="Carry the highest on, and cap."
)
def stays_in_order(holm):
    for p_values in ([0.6, 0.011, 0.7, 0.01, 0.04], *np.random.default_rng(0).random((5, 7)) ** 2):
        expect_holm(holm, [float(each) for each in p_values])
    found = holm([0.02, 0.01, 0.02])
    expect(np.allclose(found, [0.04, 0.03, 0.04]), "Equal p-values get equal corrections.")


@cache
def own_pilot(seed):
    with redirect_stderr(StringIO()):  # its progress bars
        return [play_arm(kind, "bayes", 120, seed=seed) for kind in ("bayes:noise=0.5", "bayes")]


@test_case(
    "numbers: are those of your games",
    2,
    True,
    failure_message="Check your ID, and play 120 games of each with your `seed`.",
)
def own_numbers(wins, suspicion, needed, own_seed):
    noisy, plain = own_pilot(own_seed)

    def intervals(first, second):
        return np.array([true_interval(first[each], second[each]) for each in ("won", "suspicion")])

    slips = {
        "Take noisy less plain.": intervals(plain, noisy),
        "Do not round them.": intervals(noisy, plain).round(2),
    }
    expect_close([wins, suspicion], intervals(noisy, plain), slips, 1e-4)
    wanted = (2.8016 * (noisy.won - plain.won).std() / 0.03) ** 2
    expect(abs(needed / wanted - 1) < 0.02, "For `needed`, use the spread of the gaps in wins.")
