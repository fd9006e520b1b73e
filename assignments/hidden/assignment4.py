"""The hidden tests of assignment 4, in Otter-Grader's format."""

from contextlib import redirect_stderr
from functools import cache
from io import StringIO

import numpy as np
from otter.test_files import test_case

from multimind.arena import play_arm
from multimind.grading import expect, expect_close
from multimind.players import player

OK_FORMAT = False
name = "assignment4"


def true_lead(wins):
    """Of one table, or of each in a stack."""
    totals = wins.sum(-2)
    return totals[..., 1:].max(-1) - totals[..., 0]


def shuffled(wins):
    return np.random.default_rng(0).permuted(np.tile(wins, (20_000, 1, 1)), axis=2)


@test_case("shuffles: the lead", 1, True, failure_message="Add up each column, and then compare.")
def the_lead(lead_of):
    tables = np.random.default_rng(0).integers(2, size=(20, 9, 4))
    slips = {"The control is not one of the variants.": true_lead(tables).clip(0)}
    expect_close([lead_of(wins) for wins in tables], true_lead(tables), slips)


@test_case("shuffles: the p-value", 1, True, failure_message="Shuffle each row separately.")
def the_p_value(shuffled_p):
    rows = [[0, 1, 0, 0, 0], [0, 1, 1, 0, 1], [0, 0, 0, 1, 0]]
    wins = np.array(rows + [[1] * 5, [0] * 5] * 6)
    tables, real = shuffled(wins), true_lead(wins)
    slips = {
        "Count the shuffles whose lead equals the real one too.": np.mean(true_lead(tables) > real),
        "Choose the best variant anew in each shuffle.": np.mean(
            true_lead(tables[..., :2]) >= real
        ),
    }
    found = shuffled_p(wins, 6000, np.random.default_rng(1))
    expect_close(found, np.mean(true_lead(tables) >= real), slips, 0.03)


def true_gain(wins, fold_of, chooses_on=np.not_equal, first=1):
    """`chooses_on` says, from two deals' folds, whether one has a say in the other's variant."""
    totals = chooses_on(fold_of[:, None], fold_of) @ wins
    chosen = first + totals[:, first:].argmax(1)
    return np.mean(wins[range(len(wins)), chosen] - wins[:, 0])


def expect_gains(held_out_gain, deals, folds):
    tables, fold_of = np.random.default_rng(1).integers(2, size=(12, deals, 4)), np.arange(deals)

    def gains(fold_of=fold_of % folds, **how):
        return [true_gain(wins, fold_of, **how) for wins in tables]

    slips = {
        "A fold must have no say in its own variant.": true_lead(tables) / deals,
        "Choose on the other folds, and not on this one.": gains(chooses_on=np.equal),
        "The control is not one of the variants.": gains(first=0),
        "Deal i goes to fold i % folds.": gains(fold_of * folds // deals),
    }
    expect_close([held_out_gain(wins, folds) for wins in tables], gains(), slips)


@test_case("curse: two folds", 1, True, failure_message="Variant 1 is in column 1, and not 0.")
def two_folds(held_out_gain):
    expect_gains(held_out_gain, 20, 2)


@test_case(
    "curse: uneven folds",
    1,
    True,
    failure_message="Choose on all the other folds. Take one mean over the deals, and not over the folds.",
)
def uneven_folds(held_out_gain):
    expect_gains(held_out_gain, 23, 5)


def true_scores(runs, looks, ddof=1):
    """[run, look]"""
    means = np.array([runs[:, :n].mean(1) for n in looks])
    errors = np.array([runs[:, :n].std(1, ddof=ddof) / np.sqrt(n) for n in looks])
    return (means / np.where(errors > 0, errors, np.inf)).T


@test_case("looks: the scores", 1, True, failure_message="Divide each mean by its standard error.")
def the_scores(scores_at):
    runs, looks = np.array([[-1, -1, -1, 0, 1, -1, 0, 0, -1, 1, 1, 1, 1, 0, 1]]), [3, 7, 9, 14]
    found = scores_at(runs[0], looks)
    expect(np.isfinite(np.array(found, float)).all(), "Gaps that are all the same score 0.")
    slips = {
        "The standard deviation divides by n - 1.": true_scores(runs, looks, 0)[0],
        "A score keeps its sign.": abs(true_scores(runs, looks)[0]),
    }
    expect_close(found, true_scores(runs, looks)[0], slips)


@test_case("looks: the bar", 1, True, failure_message="Take the 0.95 quantile over the runs.")
def the_bar(bar_for):
    runs, looks = np.random.default_rng(0).integers(-1, 2, (200, 60)), [15, 30, 45, 60]
    scores = true_scores(runs, looks)
    slips = {
        "A score far below zero passes the bar too.": np.quantile(scores.max(1), 0.95),
        "Take one number from each run: its furthest score.": np.quantile(abs(scores), 0.95),
        "Every look counts, and not only the last.": np.quantile(abs(scores[:, -1]), 0.95),
    }
    expect_close(bar_for(runs, looks), np.quantile(abs(scores).max(1), 0.95), slips)


@cache
def own_wins(seed):
    listeners = ("credulous", "level-1", "level-2", "level-3")
    kinds = [player("script", bluff="best", listener=listener) for listener in listeners]
    with redirect_stderr(StringIO()):  # its progress bars
        return np.array([play_arm(kind, kinds[0], 60, seed=seed).won for kind in kinds], int).T


@test_case("audit: your gains", 1, True, failure_message="Check your ID, and use five folds.")
def own_gains(promised, delivered, own_seed):
    wins = own_wins(own_seed)
    wanted = [true_lead(wins) / 60, true_gain(wins, np.arange(60) % 5)]
    slips = {"Give the lead as a share of the deals.": [true_lead(wins), wanted[1]]}
    expect_close([promised, delivered], wanted, slips)


@test_case("audit: your tests", 1, True, failure_message="Check your ID, and shuffle 4,000 times.")
def own_tests(p_value, bar, own_seed):
    wins = own_wins(own_seed)
    expect_close(p_value, np.mean(true_lead(shuffled(wins)) >= true_lead(wins)), tolerance=0.04)
    # Pocock's bar for ten looks is 2.555. One from 2,000 runs has a standard error of 0.04.
    expect(abs(bar - 2.555) < 0.2, "For `bar`, look ten times at runs with nothing to find.")
