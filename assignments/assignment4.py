# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Assignment 4: Run an experiment
#
# Someone claims that talking at random now and then costs nothing, since it makes you harder to
# read. You will write the statistics that such a claim needs, and then test it. Chapter 11 has
# the ideas.
#
# There are four tasks, worth 2 points each, and two written questions, worth 1 each. After each
# task, `check` runs the visible tests and gives a hint. Hidden tests try other cases, so follow
# the docstrings and not only the checks. A slip costs only the task that it is in: the later
# ones are marked with a right answer in its place.
#
# Put your student ID in the next cell: it gives you **simulated** games of your own. Hand in this
# notebook under that ID, as in `s1001.ipynb`. It must run from top to bottom, and no cell may take
# over 30 seconds.
#
# Keep each answer under its own heading: it is marked as it stands there.

# %% tags=["parameters"]
student = "your ID"

# %%
import math  # noqa: F401  (these three may help you)

import numpy as np  # noqa: F401
from scipy import stats  # noqa: F401

from multimind.arena import play_arm
from multimind.grading import check, seed_of

seed = seed_of(student)

# %% [markdown]
# ## Task 1: A paired interval
#
# Two players meet the same deals in the same order. Subtract their results game by game. The 95%
# interval of the mean difference reaches $t$ standard errors to each side, where $t$ is
# `stats.t.ppf(0.975, n - 1)`. Use the sample standard deviation, which divides by $n - 1$.


# %% tags=["attempt"]
def paired_interval(first, second):
    """(mean, low, high) of first less second. Each is a list or an array of numbers."""
    return ...


# %% tags=["solution"]
def paired_interval(first, second):
    """(mean, low, high) of first less second. Each is a list or an array of numbers."""
    gaps = np.subtract(first, second, dtype=float)
    reach = stats.t.ppf(0.975, len(gaps) - 1) * gaps.std(ddof=1) / np.sqrt(len(gaps))
    return gaps.mean(), gaps.mean() - reach, gaps.mean() + reach


# %%
check("assignment4", "interval")

# %% [markdown]
# ## Task 2: How many games?
#
# To be found with a given power, by a two-sided test at the 5% level, a true difference has to be
# `stats.norm.ppf(0.975) + stats.norm.ppf(power)` standard errors from zero, on either side. The
# standard error of $n$ games is `spread / sqrt(n)`, and $n$ is a whole number.


# %% tags=["attempt"]
def games_needed(spread, difference, power):
    """The fewest paired games that will do. `spread` is the standard deviation of one game's gap."""
    return ...


# %% tags=["solution"]
def games_needed(spread, difference, power):
    """The fewest paired games that will do. `spread` is the standard deviation of one game's gap."""
    errors = stats.norm.ppf(0.975) + stats.norm.ppf(power)
    return math.ceil((errors * spread / difference) ** 2)


# %%
check("assignment4", "size")

# %% [markdown]
# ## Task 3: Many tests
#
# Holm's method corrects $m$ p-values for their number. Multiply the smallest by $m$, the next by
# $m - 1$, and so on. Then raise each to the largest of those before it, so that they stay in
# order, and cap them at 1.


# %% tags=["attempt"]
def holm(p_values):
    """The corrected p-values, in the order in which they were given."""
    return ...


# %% tags=["solution"]
def holm(p_values):
    """The corrected p-values, in the order in which they were given."""
    corrected, highest = [0.0] * len(p_values), 0.0
    for rank, place in enumerate(np.argsort(p_values)):
        highest = max(highest, (len(p_values) - rank) * p_values[place])
        corrected[place] = min(highest, 1.0)
    return corrected


# %%
check("assignment4", "holm")

# %% [markdown]
# ## Task 4: Your pilot
#
# `play_arm(kind, "bayes", games, seed=seed)` seats one player among four `bayes` players, and
# returns a data frame with a row for each game. Play 120 games of `"bayes:noise=0.5"`, who talks
# at random half of the time, and 120 of `"bayes"`. Use your `seed` for both.
#
# Set `wins` to the paired interval of the column `won`, noisy less plain, and `suspicion` to that
# of the column `suspicion`. Set `needed` to the games that would find a difference in wins of 0.03
# with a power of 0.8, given the spread of the gaps in `won` in your pilot. Do not round the
# intervals.

# %% tags=["attempt"]
wins = ...
suspicion = ...
needed = ...

# %% tags=["solution"]
noisy, plain = (play_arm(kind, "bayes", 120, seed=seed) for kind in ("bayes:noise=0.5", "bayes"))
wins = paired_interval(noisy.won, plain.won)
suspicion = paired_interval(noisy.suspicion, plain.suspicion)
needed = games_needed((noisy.won - plain.won).std(), 0.03, 0.8)

# %%
check("assignment4", "numbers")

# %% [markdown]
# ## Written questions
#
# Answer each in three or four sentences.

# %% [markdown]
# ### Question 1
#
# Report your pilot as you would in a paper. What may you conclude about the claim, and what may
# you not?

# %% [markdown] tags=["attempt"]
# *Write your answer here.*

# %% [markdown] tags=["solution"]
# **Solution**
#
# A good report gives the design (120 paired simulated games, one seat among `bayes`), and the
# difference with its interval. If the interval covers zero, it says that the pilot is undecided,
# and how large a cost is still possible. It does not say that there is no effect. If the interval
# lies below zero, the claim fails against these opponents, which says nothing of people. Give the
# point for an interval that is read correctly, whichever way it fell.

# %% [markdown]
# ### Question 2
#
# You now run the full experiment. Why should it have a new seed, and why must you fix its size and
# its main measure before you start?

# %% [markdown] tags=["attempt"]
# *Write your answer here.*

# %% [markdown] tags=["solution"]
# **Solution**
#
# The pilot's games have already shaped the design, so using them again would count their luck
# twice. Stopping when the result looks clear, or choosing afterwards between wins and suspicion,
# gives chance several tries, so false findings come far more often than one time in twenty. Two
# measures call for Holm's correction. Give the point for both reasons.
