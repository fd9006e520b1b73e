# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 27. A population of opponents: minds that work in other ways
#
# An agent that learns from one kind of opponent [can lose among another](./12_tournament.ipynb):
# it has learned to fool one listener. To do better, [our agent](./20_beyond.ipynb) has to meet
# many [kinds](./glossary.md#kind) of mind, and to be tested on kinds that it has not met. This
# chapter builds four families of opponent for that. How do they differ, and does any of them play
# like a real player? All the games are **simulated**, but for GPT-4's.

# %% jupyter={"source_hidden": true} tags=["parameters", "hide-input"]
# Parameters
seed = 0
table = ["gut", "sleuth", "partisan", "lifelike", "bayes"]  # for the game that we follow
game_number = 0
workers = 2
# The recorded experiments. Change one of these, and its experiment runs now.
games = 600  # at each table
refit_lifelike = False  # this needs the corpus

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Imports
import json

import numpy as np
import pandas as pd

from multimind.arena import Table, play_games
from multimind.corpora import part_folder, study_games
from multimind.display import (
    Replay,
    figure,
    interval,
    overturned,
    panel,
    percent_interval,
    plot_intervals,
    prose,
    show,
    use_style,
)
from multimind.exercises import check
from multimind.fitting import fit_lifelike
from multimind.game import ACCUSATIONS, Role
from multimind.paths import product
from multimind.perceiver import perceive
from multimind.players import player
from multimind.players.population import FAMILIES
from multimind.predict import follow
from multimind.results import results

use_style()

# %% [markdown]
# ## Four families
#
# Changing one player's numbers gives the same mind in another mood. These four differ in their
# *mechanism*.
#
# | Kind | Believes by | Talks by | Votes by |
# |---|---|---|---|
# | `gut` | One fading impression of each player | Hitting back, and claiming a card when pressed | A draw, tilted to its worst impression |
# | `sleuth` | Logic: it accepts each story that fits those before, and follows the doubted cards through the swaps | Telling its whole story at once, and pointing out broken ones | Its strongest case, with an occasional slip |
# | `partisan` | Sides: liking spreads from friend to friend | Backing a friend, and naming a card with no details | Following its friends |
# | `lifelike` | A Bayesian [posterior](./glossary.md#posterior), weighed against what the crowd says | Naming the player whom it most suspects | A [conditional logit](./glossary.md#conditional-logit), fitted to GPT-4's votes |
#
# Each player also draws four **traits**, anew for every game: how readily it `lies`, its
# `credulity`, its `conformity` and the `noise` in its vote. Each is from 0 to 1, and you can fix
# one, as in `gut:credulity=1`. Here is a game with one of each family. Can you tell them apart
# before you show the roles?

# %%
Replay(*follow(Table(table, seed).play(game_number)))

# %% [markdown]
# ## Beside real players
#
# `lifelike` learned from three of the five folds of the **GPT-4** games of
# [Jin et al. (2024)](./references.md#jin-et-al-2024), so that the other deals remain for testing
# an agent. Its weights are frozen. We seat five players of each kind together, and compare their
# games with all of GPT-4's.


# %% jupyter={"source_hidden": true} tags=["hide-input"]
# The experiments: count the habits of each kind
def habits(game, kind):
    """One row a game."""
    village = [
        target for voter, target in game.cast_votes() if game.final[voter] is not Role.WEREWOLF
    ]
    attacks = [a in ACCUSATIONS and t != s.speaker for s in game.statements for a, t in s.acts]
    return {"players": kind, "game": game.id, "deal": game.group or game.id} | {
        "village votes": len(village),
        "hits": sum(game.final[target] is Role.WEREWOLF for target in village),
        "village wins": float("village" in game.replay().winners),
        "accusations": sum(attacks) / len(game.statements),
    }


def real_habits(fit):
    found = [(fold, perceive(game)) for fold, game in study_games("gpt4")]
    if fit:
        weights = fit_lifelike([game for fold, game in found if fold < 3])
        product("data/models/lifelike.json").write_text(json.dumps(weights) + "\n", "utf-8")
    return pd.DataFrame(habits(game, "GPT-4") for _, game in found)


def simulated_habits(kinds, games, seed):
    many = workers if games > 30 else 1
    tables = {kind: play_games(Table([kind] * 5, seed), games, workers=many) for kind in kinds}
    return pd.DataFrame(habits(game, kind) for kind, played in tables.items() for game in played)


real = results(
    "population-gpt4",
    real_habits,
    {"fit": refit_lifelike},
    models=["perceiver"],
    makes=["lifelike.json"] if refit_lifelike else [],
    corpora=[part_folder("gpt4")],
    sample={"fit": False},
)
settings = {"kinds": [*FAMILIES, "bayes", "cloned"], "games": games, "seed": seed + 9500}
ours = results(
    "population-habits",
    simulated_habits,
    settings,
    models=["lifelike", "cloned"],
    sample={"games": 4},
)


# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
def hit_rate(rows):
    votes = rows.loc[rows.index.repeat(rows["village votes"])]
    return percent_interval(votes.groupby(level=0).cumcount() < votes.hits, votes.deal)


by_kind = dict(list(pd.concat([real, ours], ignore_index=True).groupby("players", sort=False)))
hits = {kind: hit_rate(rows) for kind, rows in by_kind.items()}
plot_intervals(hits, panel(2.7), "village votes that hit a Werewolf, %", line=29)
figure(
    "population",
    "How well each kind finds Werewolves among its own kind, with 95% intervals. The line is for voting at random.",
)
numbers = pd.DataFrame(
    {"players": kind, "village votes that hit a Werewolf, %": hits[kind]}
    | {"village wins, %": percent_interval(rows["village wins"], rows.deal)}
    | {"accusations a statement": interval(rows.accusations, rows.deal)}
    for kind, rows in by_kind.items()
)
show(numbers, digits=0, caption="The same in numbers, with two more habits.", folded=True)

# %% [markdown]
# `gut` and `partisan` do little better than chance, since they hardly think about the cards. They
# are here because talk moves them, and in other ways than it moves `bayes`.
#
# ## The answer

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
overturned(
    {
        "lifelike is near GPT-4": hits["GPT-4"].low < hits["lifelike"].mean < hits["GPT-4"].high,
        "cloned is not": hits["cloned"].high < hits["GPT-4"].low,
    }
)
prose(f"""
The families range from hardly finding Werewolves at all to finding them nearly as often as real
players do. GPT-4's villagers vote for one in {hits["GPT-4"]:.0f} per cent of cases, and
`lifelike`'s in {hits["lifelike"]:.0f}, where `cloned`'s manage {hits["cloned"]:.0f}. So
`lifelike` closes most of the gap, and may still fall short. Nor would one matching rate make it
a model of GPT-4: it speaks in acts, and not in arguments.

These families were fixed before [any agent met them](./20_beyond.ipynb).
""")

# %% [markdown]
# ## Exercises

# %% [markdown]
# ### Exercise 1: Predict
#
# Two players claim to be the Seer. Whom does a `sleuth` doubt? How could a Werewolf use that?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# It doubts the later of the two, if nothing else tells them apart, because it accepts each story
# that fits those before. So among sleuths it pays to bluff early.
# [The Bayesian listener](./03_listener.ipynb) does not care who spoke first.

# %% [markdown]
# ### Exercise 2: Write it
#
# Write one step of the `partisan`'s reasoning: I like those whom my friends like.


# %% tags=["attempt", "remove-output"]
def spread_liking(mine, ties):
    """`mine[j]` is how much I like j, and `ties[j, k]` how much j likes k. Add what I learn to `mine`."""
    return ...


check(spread_liking)

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Weigh each player's row of ties by how much I like that player, and add up the rows. Two dislikes
# multiply to a liking, so my enemy's enemy becomes my friend.


# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
def spread_liking(mine, ties):
    """`mine[j]` is how much I like j, and `ties[j, k]` how much j likes k. Add what I learn to `mine`."""
    return mine + mine @ ties


check(spread_liking)

# %% [markdown]
# ### Exercise 3: Investigate
#
# Does lying help the Werewolves at a table of `sleuth` players?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# It seems to, though a hundred games leave the intervals overlapping. But the trait also makes the
# innocent lie, and each of their lies breaks a true story. To find what a Werewolf's own lies are
# worth, you would have to change one seat alone.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
for lies in (0.0, 1.0):
    played = play_games(Table([player("sleuth", lies=lies)] * 5, seed), 100, progress=False)
    wins = np.array(["village" in game.winners for game in played])
    print(f"lies={lies}: the village wins {percent_interval(wins):.0f} per cent")
