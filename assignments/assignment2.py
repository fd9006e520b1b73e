# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Assignment 2: Bluff a listener who learns
#
# In chapter 4, only the Werewolf lied, and each listener was born knowing whom to expect. Here
# everyone may lie, and the listener has to *learn* how deeply the speaker thinks. That opens up a
# new kind of bluff: a lie that is told for what it will teach the listener. You will build the
# ladder of minds, the listener who learns, and the Werewolf who plans against it. You need chapter
# 4, and the first section of chapter 5.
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
import math  # noqa: F401  (these two may help you)

import numpy as np
from scipy.special import softmax  # noqa: F401

from multimind.grading import check, seed_of

seed = seed_of(student)

# %% [markdown]
# ## The game
#
# A speaker holds a card, and claims one. To keep things small, it holds a Werewolf, a Villager or
# the Seer, with the probabilities in `PRIOR`, and it claims to be a Villager or the Seer. Since any
# of them may lie, a *speaker* is now a table of probabilities, with a row for each card and a column
# for each claim. Row 0 is always the Werewolf's.
#
# `NAIVE` is the speaker of level 0: the innocent tell the truth, and the Werewolf tosses a coin.
# `COSTS` has the same shape, and says how much each holder dislikes making each claim. An innocent
# player pays 0.3 for a lie. A Werewolf has to lie, and pays nothing.

# %%
PRIOR = np.array([0.25, 0.5, 0.25])  # Werewolf, Villager, Seer
NAIVE = np.array([[0.5, 0.5], [1.0, 0.0], [0.0, 1.0]])  # [card, claim]
COSTS = np.array([[0.0, 0.0], [0.0, 0.3], [0.3, 0.0]])

# %% [markdown]
# Your functions must work for any number of cards and of claims. The tables and the prior are
# always NumPy arrays.
#
# ## Task 1: Two minds
#
# The listener applies Bayes' rule to the speaker whom it expects. Suppose that this is like `NAIVE`,
# except that the Seer hides as a Villager one time in five.
#
# | Card | Prior | Claims "Villager" | Product | Claims "Seer" | Product |
# |---|---|---|---|---|---|
# | Werewolf | 0.25 | 0.5 | 0.125 | 0.5 | 0.125 |
# | Villager | 0.5 | 1 | 0.5 | 0 | 0 |
# | Seer | 0.25 | 0.2 | 0.05 | 0.8 | 0.2 |
#
# The *suspicion* of a claim is the Werewolf's share of its products. For "Villager" that is 0.125 /
# 0.675 = 0.185, and for "Seer" it is 0.125 / 0.325 = 0.385.
#
# Now the speaker. Whatever its card, it would rather not be suspected. It scores each claim by
# minus the sum of the suspicion and its own cost, multiplies by its rationality, and takes a
# softmax. With a rationality of 5, the Seer scores "Villager" at −5 × (0.185 + 0.3) = −2.43, and
# "Seer" at −5 × 0.385 = −1.92. So it tells the truth with probability 0.62, and otherwise hides.
#
# `table.sum(axis=0)` adds up each column, and `softmax(table, axis=1)` works on each row.


# %% tags=["attempt"]
def suspicion_of(speaker, prior):
    """An array with, for each claim, the probability that it came from a Werewolf."""
    return ...


def reply_to(suspicion, costs, rationality):
    """The speaker, as an array [card, claim], who talks to a listener with this suspicion."""
    return ...


# %% tags=["solution"]
def suspicion_of(speaker, prior):
    """An array with, for each claim, the probability that it came from a Werewolf."""
    return prior[0] * speaker[0] / (prior @ speaker)


def reply_to(suspicion, costs, rationality):
    """The speaker, as an array [card, claim], who talks to a listener with this suspicion."""
    return softmax(-rationality * (suspicion + costs), axis=1)


# %%
check("assignment2", "replies")

# %% [markdown]
# ## Task 2: The ladder
#
# A speaker of level $k$ replies to a listener who expects a mix of the levels 0 to $k - 1$. Each of
# those replies to a mix of the levels below *it*, and so on down to level 0.
#
# Chapter 4 mixed the lower levels evenly. But among people, deep thinkers are rare. Camerer and his
# colleagues give level $j$ a weight of $\tau^j / j!$, as in a Poisson distribution, and find that
# $\tau = 1.5$ suits many games. Levels 0, 1 and 2 then weigh 1, 1.5 and 1.125, which add up to
# 3.625. So the speaker of level 3 imagines a listener who expects the table
#
# $$ 0.276 \, S_0 + 0.414 \, S_1 + 0.310 \, S_2 , $$
#
# where $S_j$ is the speaker of level $j$. Notice that we mix the *speakers*, and then apply Bayes'
# rule once. You may use a loop or recursion, but 30 levels must not take long, so do not work out
# the same level over and over.


# %% tags=["attempt"]
def ladder_of(naive, prior, costs, rationality, tau, top):
    """A list of the speakers of the levels 0 to `top`. The first is `naive`."""
    return ...


# %% tags=["solution"]
def ladder_of(naive, prior, costs, rationality, tau, top):
    """A list of the speakers of the levels 0 to `top`. The first is `naive`."""
    speakers = [naive]
    for level in range(1, top + 1):
        weights = [tau**lower / math.factorial(lower) for lower in range(level)]
        expected = np.average(speakers, axis=0, weights=weights)
        speakers.append(reply_to(suspicion_of(expected, prior), costs, rationality))
    return speakers


# %%
check("assignment2", "ladder")

# %% [markdown]
# ## Task 3: Whom am I facing?
#
# A listener who meets the same speaker in game after game can learn its level, as we learned Wes's
# mind from his steps. Its *belief* is a probability for each level. After a game, it multiplies
# each by the likelihood of the claim that it heard, and scales the results to sum to one.
#
# Suppose that it is torn evenly between two speakers, `NAIVE` and one whose three rows are all
# [0.9, 0.1]. It hears "Seer". What it learns depends on whether the card is shown afterwards.
#
# | The card | Likelihood for `NAIVE` | For the other | New belief |
# |---|---|---|---|
# | Is shown to be the Werewolf | 0.5 | 0.1 | 0.83, 0.17 |
# | Stays hidden | 0.25 × 0.5 + 0.5 × 0 + 0.25 × 1 = 0.375 | 0.1 | 0.79, 0.21 |
#
# If the card stays hidden, the listener has to weigh every card that it may have been.


# %% tags=["attempt"]
def belief_after(belief, speakers, prior, games):
    """An array with the probability of each level. It does not change `belief`.

    `speakers` is a list of tables, one for each level. `games` is a list of (card, claim), both as
    numbers. The card is None if it stayed hidden.
    """
    return ...


# %% tags=["solution"]
def belief_after(belief, speakers, prior, games):
    """An array with the probability of each level. It does not change `belief`.

    `speakers` is a list of tables, one for each level. `games` is a list of (card, claim), both as
    numbers. The card is None if it stayed hidden.
    """
    weights = np.array(belief, float)
    for card, claim in games:
        for level, speaker in enumerate(speakers):
            weights[level] *= prior @ speaker[:, claim] if card is None else speaker[card, claim]
    return weights / weights.sum()


# %%
check("assignment2", "learning")

# %% [markdown]
# ## Task 4: The double bluff
#
# Now take the other chair. You know that you will hold the Werewolf in each of the next few games.
# The listener does not, and uses `prior` every time. Some games matter more than others, so each
# has a *stake*. A game goes like this.
#
# 1. The listener expects the mix of the speakers that its belief gives.
# 2. You make a claim, and pay its suspicion times the stake.
# 3. Your card is shown, and the listener updates its belief about your level.
#
# You want the lowest total. The *greedy* way is to make the least suspect claim in each game. But a
# claim also changes the listener's model of you, so it can pay to look bad now, in order to be
# misjudged later. You are reasoning about its reasoning about how you reason.
#
# The problem has a smaller copy of itself inside it. With no games left, there is nothing to pay.
# Otherwise a claim costs what you pay now, plus the lowest total for the other games, from the
# belief that it leads to.
#
# Take two games, with stakes of 1 and 10. The listener is torn evenly between two speakers, who
# differ from `NAIVE` only in their Werewolves. One claims "Villager" nine times in ten, and the
# other claims "Seer" as often. Whatever you say first, it will expect the same again, so you should
# then say the other.
#
# | First claim | Costs now | The listener then expects it | The other claim costs | Total |
# |---|---|---|---|---|
# | "Villager" | **0.200** | 82% of the time | 10 × 0.153 | 1.73 |
# | "Seer" | 0.333 | 82% of the time | 10 × 0.083 | **1.16** |
#
# The greedy way starts with "Villager". It is better to save that claim for the game that counts.
#
# Write `best_bluffs`. Then build the ladder of our game up to level 3, with a rationality of 20 and
# $\tau = 1.5$. Your own listener starts from `start`. Set `lowest` to the lowest total against
# it for the games in `STAKES`, and `greedy` to the total of the greedy way. Do not round them.

# %%
STAKES = [1, 1, 1, 1, 10]
start = np.random.default_rng(seed).dirichlet([4, 4, 4, 4])  # its belief in each level
start


# %% tags=["attempt"]
def best_bluffs(belief, speakers, prior, stakes):
    """The lowest total for a list of stakes, and a list of the claims that get it, as numbers."""
    return ...


lowest = ...
greedy = ...


# %% tags=["solution"]
def best_bluffs(belief, speakers, prior, stakes):
    """The lowest total for a list of stakes, and a list of the claims that get it, as numbers."""
    if not stakes:
        return 0.0, []
    plans = []
    suspicion = suspicion_of(np.average(speakers, axis=0, weights=belief), prior)
    for claim, now in enumerate(suspicion):
        taught = belief_after(belief, speakers, prior, [(0, claim)])
        later, claims = best_bluffs(taught, speakers, prior, stakes[1:])
        plans.append((stakes[0] * now + later, [claim, *claims]))
    return min(plans)


speakers = ladder_of(NAIVE, PRIOR, COSTS, 20, 1.5, 3)
lowest, plan = best_bluffs(start, speakers, PRIOR, STAKES)
greedy, belief = 0.0, start
for stake in STAKES:
    paid, [claim] = best_bluffs(belief, speakers, PRIOR, [stake])
    greedy, belief = greedy + paid, belief_after(belief, speakers, PRIOR, [(0, claim)])

# %%
check("assignment2", "bluffs")

# %% [markdown]
# ## Written questions
#
# Answer each in three or four sentences. You may add code cells above this heading to find the
# numbers.

# %% [markdown]
# ### Question 1
#
# What are the claims of your best plan? Say what it leads the listener to believe about you before
# the last game, and how it then uses that. Would the plan still work against a listener who had
# read this assignment?

# %% [markdown] tags=["attempt"]
# *Write your answer here.*

# %% [markdown] tags=["solution"]
# **Solution**
#
# For most students it is "Villager" four times, and then "Seer". The early games persuade the
# listener that it faces a level whose Werewolves nearly always make one claim, which is level 1 for
# "Villager" and level 2 for "Seer". So it trusts the other claim, just when the stake is high. A
# listener who expected this would suspect that last claim most: the plan works only because its
# model has no speaker who plans. Give the point for the false picture and its use, and for seeing
# that one more level defeats it.

# %% [markdown]
# ### Question 2
#
# Make lying free for everyone, with `0 * COSTS`, and look at the speaker of level 1. What does a
# listener who expects that speaker learn from a claim, and why? If the listener then ignores all
# claims, could any speaker gain by talking differently?

# %% [markdown] tags=["attempt"]
# *Write your answer here.*

# %% [markdown] tags=["solution"]
# **Solution**
#
# It learns nothing: both claims have a suspicion of 0.25, which is the prior. With no cost, the
# three holders want the same thing, so their rows are the same, and the likelihood cancels out. If
# claims are ignored, every claim scores alike, so no speaker gains by changing, and the listener
# loses nothing by ignoring them. That is an equilibrium in which talk means nothing. Give the point
# for the equal rows as the cause, and for seeing that nobody gains by changing.
