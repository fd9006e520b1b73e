# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Assignment 4: Audit a claim
#
# A friend believes that a deeper theory of mind wins more games. She seats three of chapter 4's
# levels beside level 0, picks the one that wins most, and reports its lead. If that is not clear,
# she means to play on until it is. Each of those steps gives luck another try. Chapter 11 warns of
# that, and here you will write three tools that allow for it, and audit her experiment. You need
# chapter 11, and chapter 12's section on how a search fools its model.
#
# There are four tasks, worth 2 points each, and two written questions, worth 1 each. After each
# task, `check` runs the visible tests and gives a hint. Hidden tests try other cases, so follow
# the text and not only the checks. A slip costs only the task that it is in: the later ones are
# marked with a right answer in its place.
#
# Put your student ID in the next cell: it gives you **simulated** games of your own. Hand in this
# notebook under that ID, as in `s1001.ipynb`. It must run from top to bottom, and no cell may take
# over 30 seconds. Keep each answer under its own heading: it is marked as it stands there.

# %% tags=["parameters"]
student = "your ID"

# %%
import numpy as np

from multimind.arena import play_arm
from multimind.grading import check, seed_of
from multimind.players import player

seed = seed_of(student)

# %% [markdown]
# ## Task 1: The best of several
#
# All the players meet the same deals, so the results make an array `wins`, with a row for each deal
# and a column for each player. An entry is 1 for a win, and otherwise 0. Column 0 is the control,
# and the others are the *variants*. The friend's *lead* is the most wins of any variant, less the
# wins of the control.
#
# How often would luck alone give such a lead? If the players are really all the same, it is an
# accident which of them got which result in a deal. So we shuffle each row, separately from the
# others, and find the lead again, choosing the best variant *anew*. The p-value is the share of
# shuffles in which the lead is at least the real one. This is called a *permutation test*.
#
# Take two deals, both with the row [0, 1, 0], so that the lead is 2. A shuffle puts each deal's one
# win in any of three columns, which makes nine equally likely tables. The lead is 2 if both wins go
# to the first variant, or both to the second. So p = 2/9. Had she named her variant beforehand, it
# would have been 1/9.
#
# `rng.permuted(wins, axis=1)` gives a copy in which every row is shuffled separately.


# %% tags=["attempt"]
def lead_of(wins):
    """The most wins of any variant, less the control's. It may be below zero."""
    return ...


def shuffled_p(wins, shuffles, rng):
    """The share of so many shuffles whose lead is at least that of `wins`."""
    return ...


# %% tags=["solution"]
def lead_of(wins):
    """The most wins of any variant, less the control's. It may be below zero."""
    totals = wins.sum(axis=0)
    return totals[1:].max() - totals[0]


def shuffled_p(wins, shuffles, rng):
    """The share of so many shuffles whose lead is at least that of `wins`."""
    leads = [lead_of(rng.permuted(wins, axis=1)) for _ in range(shuffles)]
    return np.mean(np.array(leads) >= lead_of(wins))


# %%
check("assignment4", "shuffles")

# %% [markdown]
# ## Task 2: What will the winner deliver?
#
# Even a real lead is apt to be too large, since the winner was chosen partly for its luck. That is
# the winner's curse. The cure is to choose on some deals, and to measure on others.
#
# So that no deal is wasted, we take turns. Cut the deals into *folds*: deal number `i` goes to fold
# `i % folds`. For each fold, choose the variant with the most wins in all the *other* folds, or the
# first such in a tie. Then note its result less the control's, in each deal of this fold. The answer
# is the mean of those gaps, over all the deals. Here are four deals in two folds.
#
# | Deal | Fold | Control | Variant 1 | Variant 2 | Chosen by the other fold | Gap |
# |---|---|---|---|---|---|---|
# | 0 | 0 | 0 | 1 | 0 | Variant 2 | 0 |
# | 1 | 1 | 0 | 0 | 1 | Variant 1 | 0 |
# | 2 | 0 | 0 | 1 | 1 | Variant 2 | 1 |
# | 3 | 1 | 1 | 0 | 0 | Variant 1 | −1 |
#
# The lead is 1 in 4 deals, which promises a gain of 0.25. The mean of the gaps is 0.


# %% tags=["attempt"]
def held_out_gain(wins, folds):
    """The mean gap over the control, of variants that were chosen without the deal in question."""
    return ...


# %% tags=["solution"]
def held_out_gain(wins, folds):
    """The mean gap over the control, of variants that were chosen without the deal in question."""
    fold_of, total = np.arange(len(wins)) % folds, 0
    for fold in range(folds):
        inside, outside = wins[fold_of == fold], wins[fold_of != fold]
        chosen = 1 + outside[:, 1:].sum(axis=0).argmax()
        total += (inside[:, chosen] - inside[:, 0]).sum()
    return total / len(wins)


# %%
check("assignment4", "curse")

# %% [markdown]
# ## Task 3: Looking early
#
# Now take one variant, and its gap over the control in each deal. The *score* of some gaps is the
# number of standard errors by which their mean is above zero. For 1, 0, 1, 0 the mean is 0.5, the
# standard deviation (with $n - 1$) is 0.577, and the standard error is 0.577 / √4 = 0.289. So the
# score is 1.73. With many deals, we usually call a result clear if its score is beyond ±1.96.
#
# That bar is for a single look. Someone who looks after 100 deals, and again after 200, and so on,
# will pass it by luck far more often than one time in twenty. But we need not forbid looking. We can
# raise the bar, and a simulation will tell us how far.
#
# Take many runs of an experiment in which there is nothing to find. In each, note the score that
# is furthest from zero at any look, without its sign. The bar is the value that only 5% of those
# exceed, which is `np.quantile(furthest, 0.95)`.
#
# Each look uses all the deals so far. If those gaps are all the same, there is no spread to judge
# by, so give that look a score of 0.


# %% tags=["attempt"]
def scores_at(gaps, looks):
    """For each number in the list `looks`, the score of that many gaps from the array's start."""
    return ...


def bar_for(runs, looks):
    """The bar that 5% of these runs pass at some look. `runs` is an array of gaps, [run, deal]."""
    return ...


# %% tags=["solution"]
def scores_at(gaps, looks):
    """For each number in the list `looks`, the score of that many gaps from the array's start."""
    scores = []
    for n in looks:
        error = gaps[:n].std(ddof=1) / np.sqrt(n)
        scores.append(gaps[:n].mean() / error if error > 0 else 0.0)
    return scores


def bar_for(runs, looks):
    """The bar that 5% of these runs pass at some look. `runs` is an array of gaps, [run, deal]."""
    furthest = [np.abs(scores_at(gaps, looks)).max() for gaps in runs]
    return np.quantile(furthest, 0.95)


# %%
check("assignment4", "looks")

# %% [markdown]
# ## Task 4: The audit
#
# Here is the friend's experiment, on 60 deals of your own. Each of the levels 0 to 3 takes one seat
# among four players of level 0, and level 0 is also the control.

# %%
listeners = ("credulous", "level-1", "level-2", "level-3")
levels = [player("script", bluff="best", listener=listener) for listener in listeners]
columns = [play_arm(level, levels[0], 60, seed=seed).won for level in levels]
wins = np.column_stack(columns).astype(int)
wins.sum(axis=0)

# %% [markdown]
# Those are the four players' wins. Set the numbers below, and do not round them.
#
# | Name | What it is |
# |---|---|
# | `promised` | The friend's lead, as a share of the deals |
# | `delivered` | The held-out gain, with five folds |
# | `p_value` | That of her lead, from 4,000 shuffles |
# | `bar` | The bar for a new experiment that looks after every 100 deals, up to 1,000 |
#
# For the bar, simulate 2,000 runs. With nothing to find, let a gap be 1 or −1 with a probability of
# 0.1 each, and otherwise 0. `rng.choice(values, shape, p=chances)` draws such an array.

# %% tags=["attempt"]
rng = np.random.default_rng(seed)
promised = ...
delivered = ...
p_value = ...
bar = ...

# %% tags=["solution"]
rng = np.random.default_rng(seed)
promised = lead_of(wins) / len(wins)
delivered = held_out_gain(wins, 5)
p_value = shuffled_p(wins, 4000, rng)
runs = rng.choice([1, -1, 0], (2000, 1000), p=[0.1, 0.1, 0.8])
bar = bar_for(runs, list(range(100, 1001, 100)))

# %%
check("assignment4", "audit")

# %% [markdown]
# ## Written questions
#
# Answer each in three or four sentences. You may add code cells above this heading to find the
# numbers.

# %% [markdown]
# ### Question 1
#
# Report the experiment as you would in a paper, with your numbers. What may the friend conclude
# about deeper minds, and what may she not?

# %% [markdown] tags=["attempt"]
# *Write your answer here.*

# %% [markdown] tags=["solution"]
# **Solution**
#
# A good report gives the design: 60 paired simulated deals, one seat among level 0, and the best of
# three variants. It gives the p-value that allows for the choice, and the held-out gain in place of
# the lead. With p above 0.05, the experiment is undecided, which does not show that the levels are
# equal. Even a clear lead would hold only against these opponents, since a level is a reply to one
# kind of mind. Give the point for a p-value that is read correctly, and a limit on the claim.

# %% [markdown]
# ### Question 2
#
# Plan her next experiment, so that a sceptic would accept its result. Say what she must fix before
# she starts, when she may stop, and what she pays for the right to stop early.

# %% [markdown] tags=["attempt"]
# *Write your answer here.*

# %% [markdown] tags=["solution"]
# **Solution**
#
# She should name one variant, her measure, her opponents and her looks beforehand, and use new
# deals, since the old ones chose the variant. She may stop at a look whose score passes the bar of
# about 2.55, or else at 1,000 deals. The price is power: a real gain that ends with a score between
# 1.96 and the bar would have been clear with a single look. Give the point for a plan that is fixed
# first, on new deals, with the higher bar and its price.
