# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Assignment 3: Plan for the reply
#
# The planner of chapter 9 acts as if it had the last word. At a real table somebody speaks next,
# and a statement that clears you may invite a reply that sinks you. Here you will fit a model of a
# rival to its past replies, and write two searches that take it into account. You need chapter 9,
# and chapter 8 as far as "Train it".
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
import math  # noqa: F401  (it may help you)
from dataclasses import dataclass, field

import numpy as np
from scipy.special import softmax

from multimind.arena import Table
from multimind.game import Statement, possible_acts
from multimind.grading import check, seed_of
from multimind.reasoner import belief_model

seed = seed_of(student)

# %% [markdown]
# ## Task 1: Learn the rival
#
# Throughout, a *reward* is the speaker's, and its rival wants that to be low. Like Wes in chapter
# 1, the rival usually chooses well. It scores each reply by minus the reward that would follow,
# multiplies by its rationality, and takes a softmax. We do not know its rationality, but we have
# seen some of its replies, so we can fit that number as chapter 8 fitted weights.
#
# Suppose that two replies would leave the speaker with −0.2 and −0.6. At a rationality of 5 they
# score 1 and 3, and have the probabilities 0.119 and 0.881. The *loss* of a reply that we saw is
# $-\ln$ of its probability, which is 2.127 for the first and 0.127 for the second. If we saw the
# first once and the second three times, the mean loss is (2.127 + 3 × 0.127) / 4 = 0.627.
#
# Write that loss, and then find the rationality that makes it lowest. You could try every value on
# a fine grid, or use `minimize_scalar` from `scipy.optimize`.


# %% tags=["attempt"]
def reply_loss(rationality, rewards, chosen):
    """The mean loss. `rewards` is an array [case, reply], and `chosen` has each case's reply."""
    return ...


def fit_rival(rewards, chosen):
    """The rationality from 0 to 50 that has the lowest loss, to within 0.1."""
    return ...


# %% tags=["solution"]
def reply_loss(rationality, rewards, chosen):
    """The mean loss. `rewards` is an array [case, reply], and `chosen` has each case's reply."""
    chances = softmax(-rationality * rewards, axis=1)
    return -np.log(chances[np.arange(len(chosen)), chosen]).mean()


def fit_rival(rewards, chosen):
    """The rationality from 0 to 50 that has the lowest loss, to within 0.1."""
    grid = np.arange(0, 50.01, 0.05)
    losses = [reply_loss(rationality, rewards, chosen) for rationality in grid]
    return grid[np.argmin(losses)]


# %%
check("assignment3", "rival")

# %% [markdown]
# ## Task 2: What is a move worth?
#
# The speaker and the rival now take turns. A *state* is the tuple of the moves made so far, and the
# game starts from `()`. It is the speaker's turn when the length of the state is even, and the
# rival's when it is odd. `moves(state)` lists the moves that may follow. A state with none is
# *finished*, and only a finished state may be given to `reward(state)`.
#
# The *worth* of a state is the reward that the speaker can expect from there. A finished state is
# worth its reward. At the speaker's turn, a state is worth as much as the best state that it can
# move to. At the rival's, it is worth the mean of the next states' worths, weighted by the rival's
# softmax over those same worths. Here is a game with two moves, and two replies to each.
#
# | The speaker's move | Rewards after the two replies | Worth, at rationality 0 | At rationality 5 |
# |---|---|---|---|
# | Bold | −0.1, −0.9 | **−0.5** | 0.018 × −0.1 + 0.982 × −0.9 = −0.886 |
# | Safe | −0.5, −0.6 | −0.55 | 0.378 × −0.5 + 0.622 × −0.6 = **−0.562** |
#
# The right move depends on the other mind: be bold against a careless rival, and safe against a
# sharp one. Write the worth for a game of any length.


# %% tags=["attempt"]
def worth_of(state, moves, reward, rationality):
    """The reward that the speaker can expect from this state, if it plays as well as it can."""
    return ...


# %% tags=["solution"]
def worth_of(state, moves, reward, rationality):
    """The reward that the speaker can expect from this state, if it plays as well as it can."""
    options = moves(state)
    if not options:
        return reward(state)
    worths = np.array([worth_of((*state, move), moves, reward, rationality) for move in options])
    if len(state) % 2 == 0:
        return worths.max()
    return softmax(-rationality * worths) @ worths


# %%
check("assignment3", "worth")

# %% [markdown]
# ## Task 3: MCTS for two
#
# `worth_of` visits every state, which a long game does not allow. MCTS can look ahead on a budget.
# Three of its four steps are as in chapter 9, so we give them to you.


# %%
@dataclass(eq=False)
class Branch:
    state: tuple
    untried: list  # the moves that have no child yet
    children: list = field(default_factory=list)
    visits: int = 0
    total: float = 0.0  # of the speaker's rewards at or below it


def expand(branch, moves, rng):
    """Add a child for one of the untried moves, and return it."""
    state = (*branch.state, branch.untried.pop(rng.integers(len(branch.untried))))
    branch.children.append(Branch(state, list(moves(state))))
    return branch.children[-1]


def roll_out(state, moves, rng):
    """The finished state that random moves lead to from this one."""
    while options := moves(state):
        state = (*state, options[rng.integers(len(options))])
    return state


def back_up(path, found):
    for branch in path:
        branch.visits += 1
        branch.total += found


# %% [markdown]
# Two things have to change when there is a rival. The first is selection. Chapter 9's search takes
# the child that looks best for the speaker at every step, as if the rival would help. Where it is
# the rival's turn, judge the children as the rival would: by *minus* their mean reward, plus the
# usual bonus. Suppose that a branch has had ten visits, and that $c = 0.1$.
#
# | Child | Mean | Bonus | Bound at the speaker's turn | At the rival's turn |
# |---|---|---|---|---|
# | Nine visits | −0.5 | 0.05 | −0.5 + 0.05 = **−0.45** | 0.5 + 0.05 = 0.55 |
# | One visit | −0.7 | 0.15 | −0.7 + 0.15 = −0.55 | 0.7 + 0.15 = **0.85** |
#
# The second is the answer. The best state that was ever scored is of no use now, since the rival
# need not go there. Play the root's most visited move.
#
# In `first_move`, keep one tree, and make `budget` passes. Each pass selects a path, and adds one
# child to it if its last branch has an untried move. It then rolls out from the path's end, calls
# `reward` exactly once, and backs that up along the whole path. The tests follow the states that
# you score, and check that these steps could have led to them.


# %% tags=["attempt"]
def select_for_two(root, c):
    """The list of branches from the root to the first that has an untried move, or no children."""
    return ...


def first_move(moves, reward, budget, c, rng):
    """The move that the speaker should make from the state `()`."""
    return ...


# %% tags=["solution"]
def select_for_two(root, c):
    """The list of branches from the root to the first that has an untried move, or no children."""
    path = [root]
    while path[-1].children and not path[-1].untried:
        parent, bounds = path[-1], []
        sign = 1 if len(parent.state) % 2 == 0 else -1
        for child in parent.children:
            bonus = c * math.sqrt(math.log(parent.visits) / child.visits)
            bounds.append(sign * child.total / child.visits + bonus)
        path.append(parent.children[np.argmax(bounds)])
    return path


def first_move(moves, reward, budget, c, rng):
    """The move that the speaker should make from the state `()`."""
    root = Branch((), list(moves(())))
    for _ in range(budget):
        path = select_for_two(root, c)
        if path[-1].untried:
            path.append(expand(path[-1], moves, rng))
        back_up(path, reward(roll_out(path[-1].state, moves, rng)))
    return max(root.children, key=lambda child: child.visits).state[0]


# %%
check("assignment3", "duel")

# %% [markdown]
# ## Task 4: At the table
#
# Here is a game of your own, after seven statements. Cy, in seat 2, will say one act, and Dee, its
# rival, will reply with one. Each has 38 to choose from. We ask the book's belief model about every
# pair, so that `REWARDS[act, reply]` is minus the suspicion that the others would then hold of Cy.
# We also draw 200 of Dee's past replies, in positions like these.

# %%
talk = Table(["bayes"] * 5, seed).play(0).statements[:7]
CY, DEE = ([Statement(seat, (act,)) for act in possible_acts(seat, 5)] for seat in (2, 3))
beliefs = belief_model("selfplay").beliefs([[*talk, cy, dee] for cy in CY for dee in DEE], 5)
REWARDS = -beliefs[:, [0, 1, 3, 4], 2].astype(float).sum(1).reshape(38, 38)

rng = np.random.default_rng(seed)
past_rewards = REWARDS[rng.integers(38, size=200)]
past_chosen = (rng.gumbel(size=(200, 38)) - rng.uniform(5, 15) * past_rewards).argmax(1)


def acts_after(state):
    return list(range(38)) if len(state) < 2 else []


def reward_of(state):
    return REWARDS[state]


# %% [markdown]
# Set `fitted` to Dee's rationality, as fitted to `past_rewards` and `past_chosen`. Then compare two
# versions of Cy. The careless one picks the act that would be worth most if Dee replied at random.
# The wary one picks the act that is worth most against the fitted Dee. Set these three numbers, and
# do not round them.
#
# | Name | Whose act | Its worth against |
# |---|---|---|
# | `hoped` | The careless Cy's | A Dee who replies at random |
# | `careless` | The careless Cy's | The fitted Dee |
# | `wary` | The wary Cy's | The fitted Dee |

# %% tags=["attempt"]
fitted = ...
hoped = ...
careless = ...
wary = ...

# %% tags=["solution"]
fitted = fit_rival(past_rewards, past_chosen)
at_random = [worth_of((act,), acts_after, reward_of, 0) for act in range(38)]
hoped = max(at_random)
careless = worth_of((np.argmax(at_random),), acts_after, reward_of, fitted)
wary = worth_of((), acts_after, reward_of, fitted)

# %%
check("assignment3", "table")

# %% [markdown]
# ## Written questions
#
# Answer each in three or four sentences. You may add code cells above this heading to find the
# numbers.

# %% [markdown]
# ### Question 1
#
# Chapter 9's search, run on this game, would find the best pair in `REWARDS`, and promise that
# reward. Set it beside your `hoped`, `careless` and `wary`. What does each assume of Dee? In your
# game, did a model of Dee do more to improve Cy's *act*, or Cy's *forecast* of what would follow?

# %% [markdown] tags=["attempt"]
# *Write your answer here.*

# %% [markdown] tags=["solution"]
# **Solution**
#
# The best pair assumes that Dee helps, and `hoped` that she does not care. `careless` and `wary`
# both face the Dee who is really there, so they are the lowest. The act improves by `wary` less
# `careless`, which is often zero, and the forecast by `hoped` less `careless`, which in most games
# is far more. Give the point for the three assumptions, and for setting those two gaps side by side,
# whichever is the larger.

# %% [markdown]
# ### Question 2
#
# A friend gives Dee a separate rationality for each of Cy's 38 acts. On the 200 past replies, that
# model has a lower loss than yours. Is it the better model of Dee? Say why its loss had to be
# lower, and how you would find out.

# %% [markdown] tags=["attempt"]
# *Write your answer here.*

# %% [markdown] tags=["solution"]
# **Solution**
#
# That does not show it. The friend's model can set all 38 numbers to ours, so its best loss on the
# replies that it was fitted to cannot be higher. With about five replies for each number, it will
# mostly fit their luck, which is overfitting. Fit both models to some of the replies, and compare
# their losses on the others, reply by reply. Give the point for overfitting, with a test on replies
# that were held out.
