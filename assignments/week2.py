# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Week 2 lab: Learn a mind from its talk
#
# You will train the belief model, and find out what it relies on. Put your student ID in the next
# cell: it gives you games of your own. All of them are simulated. Hand in this notebook, run from
# top to bottom.

# %% tags=["parameters"]
student = "your ID"

# %%
from dataclasses import replace

import pandas as pd

from multimind.arena import self_play
from multimind.display import mean_interval
from multimind.grading import seed_of
from multimind.reasoner import Reasoner, preset, train, validation_loss

seed = seed_of(student)
games = self_play(1100, seed=seed)
training, validation, test = games[:800], games[800:900], games[900:]


def fit(games):
    model = Reasoner(preset("small"), seed=seed)
    train(model, games, validation, epochs=6, seed=seed)
    return model


# %% [markdown]
# ## Task 1
#
# Fit one model to the first 200 training games and one to all 800. Report each one's
# `validation_loss` on `test`. Why not on `validation`?

# %% tags=["solution"]
# The validation games chose the epoch, so their loss is a little too good.
few, many = fit(training[:200]), fit(training)
losses = [pd.Series(validation_loss(model, [game]) for game in test) for model in (few, many)]

# %% [markdown]
# ## Task 2
#
# Is the difference real? Give a paired 95% interval over the test games. Name one kind of luck that
# your interval leaves out.

# %% tags=["solution"]
# It leaves out the luck of training: one seed and one set of games for each model.
more_games = mean_interval(losses[0] - losses[1])

# %% [markdown]
# ## Task 3
#
# Remove every face and tone from the test games, with `dataclasses.replace`, and score the larger
# model again. These faces are drawn at random. What can the result show about
# emotions, and what can it not? Describe a fair test.

# %% tags=["solution"]
# Nothing about real faces, since these are noise. And the model never met a missing one, so a
# fair test would train without faces too.
blank = [
    replace(g, statements=tuple(replace(s, face=None, tone=None) for s in g.statements))
    for g in test
]
no_faces = mean_interval(pd.Series(validation_loss(many, [game]) for game in blank) - losses[1])

# %% tags=["solution"]
answers = pd.DataFrame(
    [
        {
            "loss, 200": losses[0].mean(),
            "loss, 800": losses[1].mean(),
            "gain": more_games.text(3),
            "without faces": no_faces.text(3),
        }
    ]
)
answers

# %% [markdown]
# ## Rubric
#
# | Task | Points | For full marks |
# |---|---|---|
# | 1 | 3 | Both losses, and why the test games are kept apart |
# | 2 | 3 | A paired interval, and what it leaves out |
# | 3 | 4 | The change with its interval, and a test that is fair |
#
# A sound method with a slip in it earns half. A result counts the same whichever way it falls.
