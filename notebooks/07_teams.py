# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Whole teams, in the paper's setting
#
# [The tournament](./07_tournament.ipynb) gave the planner one seat and a shuffled deck. The paper
# {cite:p}`zhang2025multimind` does something else: every game has the same five cards, and in most of its tables a
# whole team is of one kind. Does planning pay there? We repeat its design with our speakers in place of its LLMs,
# at 1,000 games a cell where it has 30. All the games are **simulated**.

# %% tags=["parameters"]
seed = 0
setting = "hard"  # hard, easy or hard-shuffled; or "" for the whole deck
village = "multimind"  # the teams of the games played in this run
werewolves = "bayes"
n_games = 10
workers = 2
# The recorded experiments. Change one of these or the setting, and its experiments run now.
games = 1000  # a cell
budget = 500
other_budgets = [200, 1000]  # for Table 2's design
searches = ["random", "depth-first", "breadth-first"]  # for Table 3's
learning_games = 600
learning_epochs = 6

# %% tags=["hide-input"]
import matplotlib.pyplot as plt
import pandas as pd
import seaborn as sns

from multimind.arena import Table, compare, play_games, play_teams, seat_rows, self_play, standings
from multimind.display import (
    Replay,
    change,
    keep_figure,
    percent_interval,
    show,
    use_style,
)
from multimind.exercises import check
from multimind.game import Role
from multimind.players import player
from multimind.predict import follow
from multimind.reasoner import Reasoner, preset, train
from multimind.results import results

use_style()

# %% [markdown]
# ## The hard setting
#
# The setting comes from {cite:t}`jin2024learning`. The players are told of the usual eight cards, but in the authors'
# code the deal never changes, and nor does the night.
#
# | Setting | Seats 1 to 5 are dealt | At night | Ends as the Werewolf |
# |---|---|---|---|
# | `hard` | Robber, Insomniac, Seer, Werewolf, Troublemaker | The Seer sees 4, the Robber robs 4, and the Troublemaker swaps 2 and 3 | 1 |
# | `easy` | Troublemaker, Werewolf, Seer, Robber, Villager | The Seer sees 4, the Robber robs 1, and the Troublemaker swaps 3 and 5 | 2 |
# | `hard-shuffled` | The cards of `hard`, at random | As `bayes` chooses | Any |
#
# It is hard because the Seer truly saw a Werewolf in seat 4, who now holds the Robber's card and does not know it. The
# paper does not say whether its runs shuffled the seats, so we offer both. A team is seated by the cards held at dawn.

# %%
table = Table.of_teams(village, werewolves, seed=seed + 150, setting=setting or None)
played = list(play_games(table, n_games, progress=False))
Replay(*follow(played[0]))

# %% tags=["hide-input"]
show(standings(seat_rows(played), ["team", "player"]).drop(columns="fallbacks"), digits=2)

# %% [markdown]
# The same from the command line:
#
# ```bash
# multimind arena --setting hard --village multimind --werewolves bayes --games 200 --workers 2
# ```
#
# ## Every team against every other
#
# This is the design of the paper's Figure 4. Its kinds are five LLM agents. Ours are one speaker with four plans, so
# that two teams differ in nothing else. The comparisons were [fixed before the run](./plan.md).

# %%
SPEAKERS = {
    "no plan": "bayes",
    "random plan": player("multimind", checkpoint="selfplay", search="random", budget=1),
    "untrained plan": player("multimind", checkpoint="untrained", budget=budget),
    "MCTS plan": player("multimind", budget=budget),
}


def play_cells(cells, games, seed, setting, work=None):
    """A cell is the names of a village and of a Werewolf, with their kinds."""
    rows = []
    for place, (village_name, wolf_name, *kinds) in enumerate(cells):
        table = {"seed": seed, "setting": setting or None, "workers": workers}
        found = play_teams(*kinds, games, out=work / str(place) if work else None, **table)
        rows.append(found.assign(village=village_name, werewolf=wolf_name))
    return pd.concat(rows)


def cells_of(name, pairs, kinds):
    cells = [[*pair, *(kinds[each] for each in pair)] for pair in pairs]
    models = sorted({m for cell in cells for m in Table.of_teams(*cell[2:]).model_names()})
    settings = {"cells": cells, "games": games, "seed": seed + 6200, "setting": setting}
    return results(f"teams-{name}", play_cells, settings, models=models, sample={"games": 1})


# %%
grid = pd.concat(
    cells_of(name.split()[0].lower(), [(name, wolf) for wolf in SPEAKERS], SPEAKERS)
    for name in SPEAKERS
)

# %%
# | label: fig-teams
# | caption: The village's win rate in per cent, with its 95% interval, for each pair of teams.
rates = grid.query("team == 'village'").groupby(["werewolf", "village"]).won.apply(percent_interval)
rates = rates.unstack().loc[list(SPEAKERS), list(SPEAKERS)]
words = rates.map(lambda rate: rate.text(0).replace(" (", "\n("))
fig, ax = plt.subplots(figsize=(6.5, 3.8))
sns.heatmap(rates.map(lambda rate: rate.mean), annot=words, fmt="", cmap="Blues", cbar=False, ax=ax)
ax.set(xlabel="the village has", ylabel="the Werewolf has")
ax.tick_params(length=0, rotation=0)
keep_figure("teams")

# %% [markdown]
# Read [](#fig-teams) along a row for what a plan does for the village, and down a column for what it does for the
# Werewolf. The table takes the first row and the first column, where the other team has no plan, and sets the MCTS
# plan against each other speaker on the same games. Votes are those that a seat of the team receives, which is what the
# agent plans for.


# %%
def side(rows, name, team):
    """The games of this speaker's team against a team with no plan."""
    other = "werewolf" if team == "village" else "village"
    return rows[(rows[team] == name) & (rows[other] == "no plan") & (rows.team == team)]


TEAMS = ["village", "werewolf"]
gains = {
    (team, name): compare(side(grid, "MCTS plan", team), side(grid, name, team))
    for team in TEAMS
    for name in list(SPEAKERS)[:-1]
}
show(
    pd.DataFrame(
        {"as the": team, "the MCTS plan less": name, "points of wins": change(effect).text(1)}
        | {"votes received": change(effect, "votes_received").text(2)}
        for (team, name), effect in gains.items()
    )
)

# %% [markdown]
# ## More iterations, and other searches
#
# In the paper's Tables 2 and 3, a variant of the agent plays each side against its simplest baseline. We do the same
# against the speaker with no plan. Its row with an LLM as the reasoner needs [a model of your own](./14_replication.ipynb).

# %%
usual = f"MCTS, {budget}"
VARIANTS = {f"MCTS, {b}": player("multimind", budget=b) for b in other_budgets if b != budget}
VARIANTS |= {f"{s}, {budget}": player("multimind", search=s, budget=budget) for s in searches}
variants = [grid.replace("MCTS plan", usual)]
for name in VARIANTS:
    pairs = [(name, "no plan"), ("no plan", name)]
    variants.append(cells_of(name.lower().replace(", ", "-"), pairs, VARIANTS | SPEAKERS))
variants = pd.concat(variants)


# %% tags=["hide-input"]
def both_sides(name):
    rows = pd.concat(side(variants, name, team) for team in TEAMS)
    return rows.groupby("game", as_index=False)[["won", "votes_received"]].mean()


def line(name):
    cells = {"variant": name}
    for team in TEAMS:
        rows = side(variants, name, team)
        cells[f"{team}: wins, %"] = percent_interval(rows.won).text(0)
        cells[f"{team}: votes"] = rows.votes_received.mean()
    return cells | {
        f"{usual} less it, points": change(leads[name]).text(1) if name != usual else ""
    }


leads = {name: compare(both_sides(usual), both_sides(name)) for name in [*VARIANTS, "no plan"]}
show(pd.DataFrame(map(line, [usual, *leads])), digits=2)

# %% [markdown]
# The last column is the paired difference in wins, over the mean of the two sides. In the recorded rows every search beats having no plan,
# and it matters little which: random search does as well as MCTS, and 200 iterations as well as 1,000.
#
# ## Can a model simply learn a fixed deal?
#
# If the Werewolf is always in seat 1, a model that trains in that setting need not listen. The paper does not say in which
# setting its self-play ran, so this is a risk and not a finding about it. We train its Transformer on self-play in `hard`,
# and in `hard-shuffled`, with the seats' own numbers. A third model learns `hard` as this book usually trains, with the seats renumbered
# in every epoch. Then all three hear games in which **all the talk is random**, and so says nothing of the cards. We ask
# whom each model takes to be the most suspected.


# %%
TAUGHT = {
    "hard": ("hard", False),
    "hard, with the seats renumbered": ("hard", True),
    "hard-shuffled": ("hard-shuffled", False),
}


def learn_deal(games, epochs, seed):
    rows, cut = [], max(games // 10, 1)
    for taught, (where, renumber) in TAUGHT.items():
        model = Reasoner(preset("small"), seed=seed)
        lessons = self_play(games, seed=seed, setting=where, progress=False)
        train(
            model,
            lessons[cut:],
            lessons[:cut],
            epochs=epochs,
            warmup=10,
            renumber=renumber,
            progress=False,
        )
        noise = Table(["random"] * 5, seed + 1, setting="hard")
        for game in play_games(noise, 5 * cut, progress=False):
            belief = model.beliefs(game.statements, 5)[-1]
            others = (belief.sum(0) - belief.diagonal()) / 4
            seats = {
                "dealt": game.dealt.index(Role.WEREWOLF),
                "final": game.final.index(Role.WEREWOLF),
            }
            row = {"taught in": taught, "game": game.id, "named": others.argmax() in seats.values()}
            rows.append(
                row | {f"the {when} Werewolf": others[seat] for when, seat in seats.items()}
            )
    return pd.DataFrame(rows)


def learn_deals(games, epochs, seed, sizes):
    """The first size is tiny. It is what a later build replays, to check that the rest still hold."""
    runs = {"check": (10, 1), "full": (games, epochs)}
    return pd.concat(learn_deal(*runs[size], seed).assign(size=size) for size in sizes)


settings = {"games": learning_games, "epochs": learning_epochs, "seed": seed + 6300}
settings["sizes"] = ["check", "full"]
learned = results("teams-fixed-deal", learn_deals, settings, sample={"sizes": ["check"]})

# %% tags=["hide-input"]
learned = learned[learned["size"] == "full"].groupby("taught in", sort=False)
names_one = learned.named.apply(percent_interval)
shares = (100 * learned[["the dealt Werewolf", "the final Werewolf"]].mean()).add_prefix("% on ")
shares["names one of the two, %"] = names_one.map(lambda rate: rate.text(0))
show(shares.reset_index(), digits=0)

# %% [markdown]
# A model that has learned nothing of the deal puts 20% of the suspicion on each seat, and names one of those two seats 40% of the
# time. No model that plays on this
# page has seen the setting: all learned from the shuffled deck.
#
# ## The answer
#
# Against a team with no plan, the MCTS plan changes the village's wins by {eval}`change(gains["village", "no plan"]).text(1)` points,
# and the Werewolf's by {eval}`change(gains["werewolf", "no plan"]).text(1)`. Against the same speaker with a random plan, the two
# numbers are {eval}`change(gains["village", "random plan"]).text(1)` and {eval}`change(gains["werewolf", "random plan"]).text(1)`.
# [The chapter on significance](./11_significance.ipynb) corrects these for their number.
#
# Hearing only noise, a model taught in the fixed deal names the dealt or the final Werewolf in {eval}`names_one["hard"].text(0)` per
# cent of games, and one taught with the deal shuffled in {eval}`names_one["hard-shuffled"].text(0)`. With our renumbering, the figure is
# {eval}`names_one["hard, with the seats renumbered"].text(0)`.
#
# These intervals cover the luck of the talk in **one** deal. They say nothing of other deals, and nor can the paper's numbers.

# %% [markdown]
# ## Exercises
#
# :::{exercise} Predict
# How often does a village win in the `hard` setting if it says nothing, and always votes for seat 1?
# :::

# %% tags=["solution", "hide-cell"]
# Always. A fixed deal is only a fair test of players who have never met it.
from multimind.players import SilentPlayer


class Memoriser(SilentPlayer):
    def vote(self, view):
        return 0


print(play_teams(Memoriser, "bayes", 20, setting="hard").groupby("team").won.mean().to_string())

# %% [markdown]
# :::{exercise} Write it
# The paper gives each variant an overall win rate.
# :::


# %% tags=["attempt", "remove-output"]
def overall_rate(village_rate_with_it, village_rate_against_it):
    """From the village's win rates when the variant is the village, and when it is the Werewolf. There are no draws."""
    return ...


check(overall_rate)


# %% tags=["solution", "hide-cell"]
def overall_rate(village_rate_with_it, village_rate_against_it):
    """From the village's win rates when the variant is the village, and when it is the Werewolf. There are no draws."""
    return (village_rate_with_it + 1 - village_rate_against_it) / 2


check(overall_rate)

# %% [markdown]
# :::{exercise} Investigate
# Is `hard` harder than `easy` for the plain speaker? Where do the shuffled settings fall?
# :::

# %% tags=["solution", "hide-cell"]
# One deal can be far from typical, even of its own five cards.
for name in ("easy", "hard", "hard-shuffled", None):
    rows = play_teams("bayes", "bayes", 50, seed=seed, setting=name).query("team == 'village'")
    print(
        f"{name or 'the whole deck'}: the village wins {percent_interval(rows.won).text(0)} per cent"
    )
