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
# An agent that learns from one kind of opponent [gains nothing among another](./11_foresight.ipynb):
# it has learned to fool one listener. So [our agent](./20_beyond.ipynb) has to be tested on
# [kinds](./glossary.md#kind) of mind that it has not met. This chapter builds
# them. How do they differ, and does any play like a real player? All the games are
# **simulated**, but for GPT-4's.

# %% tags=["parameters"]
seed = 0
table = ["gut", "sleuth", "partisan", "lifelike", "bayes"]  # for the game that we follow
game_number = 0
workers = 2
# The recorded experiments. Change one of these, and its experiment runs now.
games = 600  # at each table
refit_lifelike = False  # this and the next two need the corpus
refit_cloned = False
all_gpt4_games = False  # all that you have fetched, and not only the book's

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
    overturned,
    panel,
    percent_interval,
    plot_intervals,
    prose,
    show,
    use_style,
)
from multimind.exercises import check
from multimind.fitting import fit_habits, fit_lifelike
from multimind.game import ACCUSATIONS, Role
from multimind.paths import product
from multimind.perceiver import perceive
from multimind.players import player
from multimind.players.notes import claim_in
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
# Two kinds are fitted to the **GPT-4** games of [Jin et al. (2024)](./references.md#jin-et-al-2024),
# as our perceiver reads them. `lifelike` learned its vote from three of their five folds. `cloned`
# learned from all of them, and has no posterior at all, only habits: how often it lies, what it says
# of each other player, and whom it votes for. Both are frozen, so that a better perceiver does not
# change the opponents.
#
# We seat five players of each kind together, and count the same things as in GPT-4's games.


# %%
def habits(game, kind):
    """A row for each time that a seat could show a habit, with whether it did."""
    outcome, votes = game.replay(), dict(game.cast_votes())
    found = [("the village wins", "village" in outcome.winners)]
    for seat, card in enumerate(game.dealt):
        said = [each for each in game.statements if each.speaker == seat]
        who = "a Werewolf" if card is Role.WEREWOLF else "another"
        found += [(f"{who} lies", role is not card) for role in filter(None, map(claim_in, said))][
            :1
        ]
        for each in said:
            found.append(
                ("a turn accuses", any(a in ACCUSATIONS and t != seat for a, t in each.acts))
            )
        if seat in votes and outcome.final[seat] is not Role.WEREWOLF:
            found.append(("a village vote hits", outcome.final[votes[seat]] is Role.WEREWOLF))
    rows = pd.DataFrame(found, columns=["habit", "shown"]).astype({"shown": int})
    return rows.assign(players=kind, deal=game.group or game.id)


# %%
def real_habits(lifelike, cloned, everything):
    found = [(fold, perceive(game)) for fold, game in study_games("gpt4", everything=everything)]
    if lifelike:
        weights = fit_lifelike([game for fold, game in found if fold < 3])
        product("data/models/lifelike.json").write_text(json.dumps(weights) + "\n", "utf-8")
    if cloned:
        weights = fit_habits([game for _, game in found])
        product("data/models/cloned.json").write_text(json.dumps(weights) + "\n", "utf-8")
    return pd.concat(habits(game, "GPT-4") for _, game in found)


def simulated_habits(kinds, games, seed):
    tables = {kind: play_games(Table([kind] * 5, seed), games, workers=workers) for kind in kinds}
    return pd.concat(habits(game, kind) for kind, played in tables.items() for game in played)


# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Run both
refits = {"lifelike": refit_lifelike, "cloned": refit_cloned}
real = results(
    "population-gpt4",
    real_habits,
    refits | {"everything": all_gpt4_games},
    models=["perceiver"],
    makes=[f"{kind}.json" for kind in refits if refits[kind]],
    corpora=[part_folder("gpt4")],
    sample=dict.fromkeys(refits, False),
)
settings = {"kinds": [*FAMILIES, "bayes", "cloned"], "games": games, "seed": seed + 9500}
ours = results(
    "population-habits", simulated_habits, settings, models=list(refits), sample={"games": 4}
)

# %%
everyone = pd.concat([real, ours]).groupby(["players", "habit"], sort=False)
rates = everyone.apply(lambda rows: percent_interval(rows.shown, rows.deal)).unstack(sort=False)
show(rates.reset_index(), 0, caption="Per cent, with 95% intervals that are clustered by deal.")

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
hits = dict(rates["a village vote hits"])
plot_intervals(hits, panel(2.7), "village votes that hit a Werewolf, %", line=None)
figure("population", "How well each kind finds Werewolves among its own kind, with 95% intervals.")

# %% [markdown]
# `gut` and `partisan` hardly think about the cards, and `cloned` has GPT-4's manners without its
# reasoning. They are here because talk moves them, and in other ways than it moves `bayes`.
#
# ## The answer

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
overturned(
    {
        "lifelike is near GPT-4": hits["GPT-4"].low < hits["lifelike"].mean < hits["GPT-4"].high,
        "cloned is far below GPT-4": hits["cloned"].high < hits["GPT-4"].low,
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
