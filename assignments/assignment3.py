# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Assignment 3: Write Monte Carlo tree search
#
# You will write MCTS, and use it to plan a statement. Chapter 9 builds the paper's. Yours is
# general: it is handed the moves and the reward as two functions, so it can search anything.
#
# There are four tasks, worth 2 points each, and two written questions, worth 1 each. After each
# task, `check` runs the visible tests and gives a hint. Hidden tests try other cases, so follow
# the docstrings and not only the checks. A slip costs only the task that it is in: the later
# ones are marked with a right answer in its place.
#
# Put your student ID in the next cell: it gives you a **simulated** game of your own. Hand in this
# notebook under that ID, as in `s1001.ipynb`. It must run from top to bottom, and no cell may take
# over 30 seconds.
#
# Keep each answer under its own heading: it is marked as it stands there.

# %% tags=["parameters"]
student = "your ID"

# %%
import math  # noqa: F401  (it may help you)
from dataclasses import dataclass, field

import numpy as np

from multimind.arena import Table
from multimind.game import Statement
from multimind.grading import check, seed_of
from multimind.planner import Node, Tree, decision_after
from multimind.reasoner import belief_model

seed = seed_of(student)

# %% [markdown]
# ## The tree
#
# A *state* is the tuple of the moves made so far, and the root's is `()`. `moves(state)` lists the
# moves that may follow. A state with none is *finished*, and only a finished state may be given to
# `reward(state)`.


# %%
@dataclass(eq=False)
class Branch:
    state: tuple
    untried: list  # the moves that have no child yet
    children: list = field(default_factory=list)
    visits: int = 0
    total: float = 0.0  # of the rewards found at or below it


# %% [markdown]
# ## Task 1: Select
#
# Walk down from the root. Stop at a branch that has an untried move, or that has no children.
# Otherwise go on to the child with the highest bound, where $N$ counts visits and $Q$ is the
# child's mean reward:
#
# $$ Q + c \sqrt{\ln N_\text{parent} / N_\text{child}} $$


# %% tags=["attempt"]
def select(root, c):
    """The list of branches from the root to where the walk stops. It changes nothing."""
    return ...


# %% tags=["solution"]
def select(root, c):
    """The list of branches from the root to where the walk stops. It changes nothing."""
    path = [root]
    while path[-1].children and not path[-1].untried:
        parent = path[-1]
        bounds = [
            child.total / child.visits + c * math.sqrt(math.log(parent.visits) / child.visits)
            for child in parent.children
        ]
        path.append(parent.children[np.argmax(bounds)])
    return path


# %%
check("assignment3", "select")

# %% [markdown]
# ## Task 2: Expand, roll out and back up
#
# Write the other three steps. A new child's state is its parent's with the move added, and all of
# its own moves are untried. Take all your random numbers from `rng`, as in `rng.integers(n)`.


# %% tags=["attempt"]
def expand(branch, moves, rng):
    """Take a random move out of `branch.untried`. Add a child for it, and return that child."""
    return ...


def roll_out(state, moves, rng):
    """The finished state that random moves lead to from this one."""
    return ...


def back_up(path, found):
    """Give each branch on the path one more visit, and this reward."""


# %% tags=["solution"]
def expand(branch, moves, rng):
    """Take a random move out of `branch.untried`. Add a child for it, and return that child."""
    state = (*branch.state, branch.untried.pop(rng.integers(len(branch.untried))))
    branch.children.append(Branch(state, list(moves(state))))
    return branch.children[-1]


def roll_out(state, moves, rng):
    """The finished state that random moves lead to from this one."""
    while options := moves(state):
        state = (*state, options[rng.integers(len(options))])
    return state


def back_up(path, found):
    """Give each branch on the path one more visit, and this reward."""
    for branch in path:
        branch.visits += 1
        branch.total += found


# %%
check("assignment3", "steps")

# %% [markdown]
# ## Task 3: The search
#
# Put the four steps in a loop, on one tree. Each pass selects a path with `c`, and adds one child to
# it if its last branch has an untried move. It then rolls out from the path's end, calls `reward`
# exactly once, and backs that up along the whole path. A reward may be below zero. The tests
# follow the states that you score, and check that these steps could have led to them.


# %% tags=["attempt"]
def search(moves, reward, budget, c, rng):
    """The best finished state that was scored in `budget` passes."""
    return ...


# %% tags=["solution"]
def search(moves, reward, budget, c, rng):
    """The best finished state that was scored in `budget` passes."""
    root, scores = Branch((), list(moves(()))), {}
    for _ in range(budget):
        path = select(root, c)
        if path[-1].untried:
            path.append(expand(path[-1], moves, rng))
        state = roll_out(path[-1].state, moves, rng)
        scores[state] = reward(state)
        back_up(path, scores[state])
    return max(scores, key=scores.get)


# %%
check("assignment3", "search")

# %% [markdown]
# ## Task 4: Plan a statement
#
# Here is a game of your own, after seven statements. Cy, in seat 2, is to say two different acts.
# The reward is minus the suspicion that the others will hold of Cy, by the book's belief model.

# %%
talk = Table(["bayes"] * 5, seed).play(0).statements[:7]
problem = decision_after(
    belief_model("selfplay"),
    talk,
    5,
    opening=Statement(2),
    reward=lambda beliefs: beliefs[:, 2, 2] - beliefs[:, :, 2].sum(1),
)
scorer = Tree(problem, budget=10**9)


def acts_after(state):
    return [] if len(state) == 2 else [i for i in range(len(problem.acts)) if i not in state]


def reward_of(state):
    return scorer.score([Node(-1, -1, tuple(state))])[0]


# %% [markdown]
# Set `planned` to the state that your search finds with a budget of 300 and `c = 0.3`. Then score
# every finished state, and set `optimum` to the best reward and `average` to the mean. The same
# two acts in the other order are another state. Do not round. `planned` must be among the best
# tenth of the states.

# %% tags=["attempt"]
planned = ...
optimum = ...
average = ...

# %% tags=["solution"]
planned = search(acts_after, reward_of, 300, 0.3, np.random.default_rng(seed))
rewards = [
    reward_of((first, second)) for first in acts_after(()) for second in acts_after((first,))
]
optimum, average = max(rewards), np.mean(rewards)

# %%
check("assignment3", "numbers")

# %% [markdown]
# ## Written questions
#
# Answer each in three or four sentences.

# %% [markdown]
# ### Question 1
#
# Repeat your search from twenty seeds with each of `c = 0`, `c = 0.3` and the paper's `c = 1.414`.
# Which comes nearest to the optimum, on average? From the spread of your rewards, explain what can
# go wrong at each end. `functools.cache(reward_of)` will keep the cell quick.

# %% [markdown] tags=["attempt"]
# *Write your answer here.*

# %% [markdown] tags=["solution"]
# **Solution**
#
# In most games 0.3 does best, by a little, but any of the three can. The rewards have a standard
# deviation of about 0.2, while with 1.414 the bonus is over 1. So the bonus decides, the visits
# spread evenly, and the search is little better than drawing statements at random. With 0 there is
# no bonus, so one unlucky roll-out can bury the best first act for good. Give the point for both
# faults, whichever way the numbers fell.

# %% [markdown]
# ### Question 2
#
# With a larger budget, the best reward found can only go up. Give a reason why the agent might
# still not be suspected any less, and say how you would find out.

# %% [markdown] tags=["attempt"]
# *Write your answer here.*

# %% [markdown] tags=["solution"]
# **Solution**
#
# The reward is the model's guess. The best of many guesses tends to be one on which the model errs
# in the speaker's favour, and a wider search has more errors to choose from. To find out, say the
# planned statement to simulated listeners and read their true suspicion, for a small budget and a
# large one in the same positions. Give the point for the model's error, with a test that does not
# rely on the model.
