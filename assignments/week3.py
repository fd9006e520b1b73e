# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Week 3 lab: Plan a statement
#
# You will write a search, and see whether a better score is a better statement. Put your student ID
# in the next cell: it gives you games of your own. All of them are simulated. Hand in this
# notebook, run from top to bottom.

# %% tags=["parameters"]
student = "your ID"

# %%
from dataclasses import replace

import numpy as np
import pandas as pd

from multimind.arena import Table, play_until
from multimind.display import mean_interval
from multimind.grading import seed_of
from multimind.players import Agent, BayesPlayer

seed = seed_of(student)
views = []  # the views of all five seats, at each of 90 decisions
for number in range(90):
    game, players, _ = Table(["bayes"] * 5, seed).deal(number)
    play_until(game, players, number % 15)
    views.append([game.view(seat) for seat in range(5)])


def think(search, budget):
    """A tree for each decision. A search is a name, or a function of a tree and a generator."""
    options = {"search": search, "budget": budget, "emotions": "fixed", "actor": "literal"}
    rngs = np.random.default_rng(seed).spawn(len(views))
    return [
        Agent(rng, checkpoint="selfplay", **options).think(v[len(v[0].statements) % 5])
        for rng, v in zip(rngs, views, strict=True)
    ]


# %% [markdown]
# ## Task 1
#
# How much higher is the reward that `climb` finds than that of `mcts`, at a budget of 150? Give a
# paired 95% interval.

# %% tags=["solution"]
climbed, searched = think("climb", 150), think("mcts", 150)
lead = mean_interval([a.reward - b.reward for a, b in zip(climbed, searched, strict=True)])

# %% [markdown]
# ## Task 2
#
# Write a search that scores every statement of one act, and nothing else. Use `tree.score`,
# `tree.problem.stems[0].then(i)` and `tree.problem.acts`. How much reward does it give up against
# `climb`?


# %% tags=["solution"]
def one_act(tree, rng):
    tree.score([tree.problem.stems[0].then(i) for i in range(len(tree.problem.acts))])


short = think(one_act, 150)
loss = mean_interval([a.reward - b.reward for a, b in zip(climbed, short, strict=True)])

# %% [markdown]
# ## Task 3
#
# Repeat task 2 with the *true* reward: minus the sum of the four listeners'
# `BayesPlayer(rng).suspicion(view)` of the speaker, once `tree.statement` is added to their views.
# Is the promised gap real? Explain.


# %% tags=["solution"]
# The wider search has more of the model's errors to choose from.
def true_reward(tree, seats):
    said = tree.statement
    heard = [replace(v, statements=(*v.statements, said)) for v in seats if v.seat != said.speaker]
    return -sum(BayesPlayer(np.random.default_rng(0)).suspicion(v)[said.speaker] for v in heard)


real = mean_interval(
    [true_reward(a, v) - true_reward(b, v) for a, b, v in zip(climbed, short, views, strict=True)]
)

# %% tags=["solution"]
answers = pd.DataFrame(
    [
        {
            "climb less mcts": lead.text(3),
            "climb less one act": loss.text(3),
            "the same, truly": real.text(3),
        }
    ]
)
answers

# %% [markdown]
# ## Rubric
#
# | Task | Points | For full marks |
# |---|---|---|
# | 1 | 2 | A paired interval |
# | 2 | 4 | A search that works, and its gap |
# | 3 | 4 | The true gap with its interval, and why it differs |
#
# A sound method with a slip in it earns half. A result counts the same whichever way it falls.
