# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Week 1 lab: What does a player know?
#
# You will follow one mind through a game, and then test whether such minds are calibrated. Put your
# student ID in the next cell: it gives you games of your own. All of them are simulated. Hand in
# this notebook, run from top to bottom.

# %% tags=["parameters"]
student = "your ID"

# %%

import numpy as np
import pandas as pd

from multimind.arena import Table, play_games
from multimind.display import mean_interval
from multimind.game import Role, recorded_view
from multimind.grading import seed_of
from multimind.players import BayesPlayer

seed = seed_of(student)
games = list(play_games(Table(["bayes"] * 5, seed), 400))


def chances(game, seat, heard):
    """That seat's probability that each player ends as a Werewolf, after so many statements."""
    return (
        BayesPlayer(np.random.default_rng(0))
        .listener(recorded_view(game, seat, heard))
        .werewolves()
    )


for said in games[0].statements:
    print(f"{games[0].players[said.speaker]}: {said.text}")
print("Ann's night:", recorded_view(games[0], 0).night)

# %% [markdown]
# ## Task 1
#
# In the game above, which statement, counting from 1, moves Ann's beliefs most? Measure a move as
# the sum of the absolute changes in `chances`. Explain the move in three sentences, from what Ann
# knew.

# %% tags=["solution"]
path = np.array([chances(games[0], 0, heard) for heard in range(16)])
largest = int(abs(np.diff(path, axis=0)).sum(1).argmax()) + 1

# %% [markdown]
# ## Task 2
#
# Over all your games, how often does Ann end on another team than that of the card she was dealt?
# Give a 95% interval. Which of these cases are false beliefs, in the sense of Sally and the marble?

# %% tags=["solution"]
# A Robber or an Insomniac sees the change. The others do not.
swapped = mean_interval([game.dealt[0].team != game.final[0].team for game in games])

# %% [markdown]
# ## Task 3
#
# When Ann gives another player more than 0.7 at the end of the talk, how often is that player a
# Werewolf? Compare that with her mean probability in those cases. Cluster your interval by game,
# and say why.

# %% tags=["solution"]
sure = pd.DataFrame(
    {"game": game.id, "said": p, "true": game.final[seat] is Role.WEREWOLF}
    for game in games
    for seat, p in enumerate(chances(game, 0, 15))
    if seat and p > 0.7
)
came_true = mean_interval(sure["true"], sure.game)

# %% tags=["solution"]
answers = pd.DataFrame(
    [
        {
            "statement": largest,
            "changes team": swapped.text(),
            "said": sure.said.mean(),
            "came true": came_true.text(),
        }
    ]
)
answers

# %% [markdown]
# ## Rubric
#
# | Task | Points | For full marks |
# |---|---|---|
# | 1 | 3 | The right statement, explained only from Ann's view |
# | 2 | 3 | The rate with its interval, and who is unaware |
# | 3 | 4 | Both numbers, a clustered interval, and a verdict on calibration |
#
# A sound method with a slip in it earns half. A result counts the same whichever way it falls.
