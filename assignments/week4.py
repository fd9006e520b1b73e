# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Week 4 lab: Test a claim
#
# Someone claims that talking at random now and then costs nothing, since it makes you harder to
# read. You will test that as it should be tested. Put your student ID in the next cell: it gives
# you games of your own. All of them are simulated. Hand in this notebook, run from top to bottom.

# %% tags=["parameters"]
student = "your ID"

# %%
import math

import pandas as pd

from multimind.arena import compare, play_arm
from multimind.display import change
from multimind.grading import seed_of
from multimind.players import player

seed = seed_of(student)
variant = player("bayes", noise=(0.1, 0.2, 0.3, 0.4)[seed % 4])
print("Your variant:", variant)

# %% [markdown]
# ## Task 1
#
# Run a pilot: 200 games each of your variant and of `bayes`, among `bayes`, with your `seed`.
# Report the paired difference in wins. What can you conclude, and what can you not?

# %% tags=["solution"]
pilot = compare(*(play_arm(kind, "bayes", 200, seed=seed) for kind in (variant, "bayes")))

# %% [markdown]
# ## Task 2
#
# From the pilot's `detectable`, how many games would detect 3 points four times in five? Before you
# go on, write down your one test, its size, and what you will say for each way that it could fall.

# %% tags=["solution"]
needed = math.ceil(200 * (pilot.detectable["won"] / 0.03) ** 2)

# %% [markdown]
# ## Task 3
#
# Run that experiment once, with `seed + 1` and at most 4,000 games an arm. Write a paragraph for a
# paper: the design, the result with its interval, and its limits. Why a new seed?

# %% tags=["solution"]
# The pilot's games set the size, so they are not reused.
final = compare(
    *(play_arm(kind, "bayes", min(needed, 4000), seed=seed + 1) for kind in (variant, "bayes"))
)

# %% tags=["solution"]
answers = pd.DataFrame(
    [
        {
            "variant": variant,
            "pilot": change(pilot).text(1),
            "games needed": needed,
            "final": change(final).text(1),
        }
    ]
)
answers

# %% [markdown]
# ## Rubric
#
# | Task | Points | For full marks |
# |---|---|---|
# | 1 | 2 | The difference, and no claim of “no effect” from a wide interval |
# | 2 | 4 | The size, and a plan written before the run |
# | 3 | 4 | One run, reported with its interval and its limits |
#
# A sound method with a slip in it earns half. A result counts the same whichever way it falls.
