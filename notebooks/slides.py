# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Lectures: slides for a course
#
# There are eight lectures. Each has derivations that unfold a step at a time, questions for the
# class, and notes for every slide. Their tables, equations, code and figures are the chapters' own.
# [The teaching guide](./teaching.md) fits them into four weeks.
#
# | Lecture | Chapters |
# |---|---|
# | [1. Minds, and a game to test them in](./lectures/lecture1.md) | 1 and 2 |
# | [2. The Bayesian listener](./lectures/lecture2.md) | 3 |
# | [3. Levels of mind, and bluffing](./lectures/lecture3.md) | 4 and 5 |
# | [4. From words to beliefs](./lectures/lecture4.md) | 6 and 7 |
# | [5. Training a model, and judging its forecasts](./lectures/lecture5.md) | 8 and 14 |
# | [6. Searching for what to say](./lectures/lecture6.md) | 9 and 10 |
# | [7. Could it be luck?](./lectures/lecture7.md) | 11 |
# | [8. What earns a gain?](./lectures/lecture8.md) | 12, 13 and 17 |
#
# ## Presenting
#
# | To | Do this |
# |---|---|
# | Go on, or back | Press an arrow key, or swipe |
# | See your notes, the answers and the next slide | Press S. Keep the window that opens on your own screen |
# | Fill the screen | Press F |
# | See all the slides | Press O |
# | Print them | Run `multimind book --pdf` |
#
# ## What only the lectures show
#
# In lecture 1, the class looks for the Werewolves in this **simulated** game. Change `game_number`
# for another.

# %% jupyter={"source_hidden": true} tags=["parameters", "hide-input"]
# Parameters
seed = 0
game_number = 4

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# The replay
from multimind.arena import Table
from multimind.display import Replay, diagram
from multimind.predict import follow

game = Table(["multimind"] + ["bayes"] * 4, seed).play(game_number)
Replay(*follow(game))

# %% [markdown]
# Lecture 6 takes the four steps of [the search](./09_mcts.ipynb) one at a time.

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# A diagram
diagram(
    "select",
    "Walk down by UCT: the mean reward, plus a bonus for being little tried. Stop where a move is untried.",
)

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# A diagram
diagram("expand", "Add one untried move to the tree, as a node with no visits.")

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# A diagram
diagram(
    "roll-out",
    "Finish the statement at random, and ask the model for its reward. None of this joins the tree.",
)

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# A diagram
diagram(
    "back-up", "Give every node on the path one more visit, and the reward. Then repeat, 500 times."
)
