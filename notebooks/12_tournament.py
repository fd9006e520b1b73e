# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 12. The tournament: does planning win games?
#
# The paper ([Zhang et al., 2025](./references.md#zhang-et-al-2025)) reports that its agent wins
# 49.8% of its games, against 42.3% for the best of four LLM baselines. Here we ask the question
# underneath: with everything else held fixed, does a speaker win more when a belief model plans
# what it says? This chapter gives the planner one seat, and [the next](./13_teams.ipynb) gives it
# whole teams. All the games that we play are **simulated**.

# %% tags=["parameters"]
seed = 0
n_games = 30  # played in this run
players = ["multimind", "multimind-win", "bayes", "silent", "random"]
games_file = ""  # games to rank instead of those, such as an LLM's
rules = "paper"  # paper or official
n_players = 5  # any other number repeats or cuts the lists of players
deck = []  # such as ["werewolf", "seer", …]: three more cards than players
setting = ""  # hard, easy or hard-shuffled, for one of the paper's
checkpoint = "auto"  # the model of `multimind`: a shipped name, a path, or FILE:NAME
budget = 500
depth = 3
emotions = "both"  # both, face, tone, none, fixed or random
win_checkpoint = "auto"  # the same for `multimind-win`
workers = 2
# The recorded experiments. Change one of these or a setting above, and its experiment runs now.
arms = ["silent", "bayes", "multimind"]
controls = ["random-plan", "paper-recipe"]  # or untrained, literal
arm_games = 3000
mixed_players = ["multimind", "multimind-win", "bayes", "cloned", "silent"]
mixed_games = 800

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Imports
import re
from itertools import cycle, islice

import numpy as np
import pandas as pd
from statsmodels.stats.weightstats import DescrStatsW

from multimind.arena import (
    Table,
    fallback_warning,
    play_arm,
    play_games,
    seat_rows,
    standings,
    table_size,
)
from multimind.corpora import read_games
from multimind.display import (
    Interval,
    diagram,
    figure,
    interval,
    mean_interval,
    overturned,
    panels,
    percent_interval,
    plot_intervals,
    prose,
    show,
    use_style,
)
from multimind.exercises import check
from multimind.game import vote_forecast
from multimind.players import player
from multimind.reasoner import belief_model
from multimind.reasoner.checkpoint import self_play_model
from multimind.results import results

use_style()

# %% [markdown]
# ## The players
#
# | Player | Talks | Votes |
# |---|---|---|
# | `random` | at random | at random |
# | `silent` | not at all | on its posterior |
# | `bayes` | claims, bluffs and accuses by script | on its posterior |
# | `multimind` | as `bayes` does, plus what the paper's search plans with [our model](./11_foresight.ipynb) | on its posterior |
# | `multimind-win` | as [our own agent](./20_beyond.ipynb) has learned to, for its team to win | as it plans |
#
# The rest are controls. Each is one of those with a single part changed.

# %%
size = table_size(n_players, deck)
TABLE = {"rules": rules, "deck": deck or None, "setting": setting or None}
# The recorded arms are of the Foresight that learned at five seats alone.
its_model = "foresight" if checkpoint == "auto" and size == 5 else checkpoint
agent = player("multimind", checkpoint=its_model, budget=budget, depth=depth, emotions=emotions)
winner = player("multimind-win", checkpoint=win_checkpoint)
PAPER_MODEL = self_play_model(size)  # trained as the paper's model was
KINDS = {
    "multimind": agent,
    "multimind-win": winner,
    "random-plan": player(agent, search="random", budget=1),
    "paper-recipe": player(agent, checkpoint=PAPER_MODEL),
    "untrained": player(agent, checkpoint="untrained"),
    "literal": player(agent, checkpoint=PAPER_MODEL, actor="literal"),
}


def seated(names):
    """One of each, repeated or cut to fit if you have asked for another table."""
    kinds = [KINDS.get(name, name) for name in names]
    return kinds if size == 5 and not deck else list(islice(cycle(kinds), size))


def named(rows, names):
    return rows.replace({"player": {KINDS.get(name, name): name for name in names}})


# %% [markdown]
# ## A first try
#
# The obvious experiment seats one of each, and moves them on by a seat with every game. A draw
# counts as no win.

# %%
table = Table(seated(players), seed + 100, **TABLE)
games = list(read_games(games_file) if games_file else play_games(table, n_games, workers=workers))
live = named(seat_rows(games), players)
ranking = standings(live)
show(ranking.drop(columns="fallbacks"), 2, caption="A few games, with 95% intervals.")

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
prose(f"""
After these {len(games)} games ({games[0].source}), the [intervals](./glossary.md#interval) are
about {100 * (ranking.high - ranking.low).mean():.0f} [points](./glossary.md#points) wide, and
the gain that we are looking for is 7.5. {fallback_warning(live) or ""}
""")

# %% [markdown]
# ## The paper's design
#
# The paper's Table 1 seats its five kinds at random, so that a game may have two of one kind and
# none of another. We do the same with ours. One of them, [`cloned`](./27_population.ipynb), has
# habits that were fitted to GPT-4's games.


# %%
def play_mixed(kinds, games, seed, n_players, work=None, **table):
    mix = Table(kinds, seed, seating="random", **table)
    return named(seat_rows(play_games(mix, games, workers=workers, out=work)), mixed_players)


settings = {"kinds": seated(mixed_players), "games": mixed_games, "seed": seed + 6100}
models = Table(settings["kinds"], **TABLE).model_names()
settings |= {"n_players": size} | TABLE
mixed = results("table-1", play_mixed, settings, models=models, sample={"games": 3})

rates = {kind: percent_interval(rows.won, rows.game) for kind, rows in mixed.groupby("player")}
standing = pd.DataFrame({"player": list(rates), "wins, %": list(rates.values())})
standing["votes received"] = mixed.groupby("player").votes_received.mean().to_numpy()
show(standing.sort_values("wins, %", ascending=False), 1, caption="Win rates at mixed tables.")

# %% [markdown]
# Those intervals are still wide, because at a mixed table a player's luck includes its card and who
# else turned up.
#
# ## Paired games
#
# We can take most of that luck out. Each player in turn joins opponents who are all of one kind,
# and its run of games is called an [arm](./glossary.md#arm). Every arm meets the same deals in the
# same seats, and makes the same night moves. So the games are [paired](./glossary.md#paired), and
# we can compare them one by one.

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# A diagram
diagram(
    "paired", "Paired games. A lucky deal helps both arms, and so it drops out of their difference."
)

# %% [markdown]
# The opponents are `bayes`, whom the models learned from, and `cloned`, whom they never met. The
# comparisons, their sizes and their seed were [fixed before the run](./plan.md#the-tournament).


# %%
def one_arm(kind, opponent, work=None, **settings):
    return play_arm(kind, opponent, workers=workers, out=work, **settings)


def arm(name, opponent):
    settings = {"kind": KINDS.get(name, name), "opponent": opponent, "games": arm_games}
    settings |= {"seed": seed + 6000, "n_players": size} | TABLE
    models = Table([settings["kind"], *[opponent] * (size - 1)], **TABLE).model_names()
    file = re.sub(r"\W+", "-", f"arm-{name}-{opponent}")
    rows = results(file, one_arm, settings, models=models, sample={"games": 4})
    return rows.assign(player=name, opponent=opponent)


OPPONENTS = ["bayes", "cloned"]
everyone = list(dict.fromkeys(["bayes", *arms, *controls, "multimind"]))
seats = pd.concat(arm(name, opponent) for opponent in OPPONENTS for name in everyone)

# %% [markdown]
# Lay the arms side by side, with a row for each game. Then a comparison is the mean of one column
# of differences, and the paired $t$ test asks whether that mean could be zero.

# %%
wins = 100 * seats.pivot(index=["opponent", "game"], columns="player", values="won")
votes = seats.pivot(index=["opponent", "game"], columns="player", values="votes_received")


def lead(scores, name, control, opponent):
    """One arm less another, game by game: the mean with its 95% interval, and a p-value."""
    gaps = DescrStatsW(scores.loc[opponent, name] - scores.loc[opponent, control])
    return Interval(gaps.mean, *gaps.tconfint_mean()), gaps.ttest_mean()[1] if gaps.std else 1


# %%
tests = pd.DataFrame(
    {"among": opponent, "multimind less": other, "points of wins": gain, "p": f"{p:.2g}"}
    | {"votes received": lead(votes, "multimind", other, opponent)[0].text(2)}
    for opponent in OPPONENTS
    for other in everyone
    if other != "multimind"
    for gain, p in [lead(wins, "multimind", other, opponent)]
)
show(tests, 1, caption="The agent beside each of the other arms.")

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
for ax, opponent in zip(panels(2, 2.4, "x"), OPPONENTS, strict=True):
    gains = {name: lead(wins, name, "bayes", opponent)[0] for name in everyone[1:]}
    plot_intervals(gains, ax, "wins over bayes (points)")
    ax.set(title=f"among {opponent}")
figure(
    "tournament",
    f"Each player beside the unplanned speaker, on the same {arm_games:,} deals, with 95% intervals.",
)

# %% [markdown]
# ## Does the planner mislead its own model?
#
# A search pushes its model to where it is most wrong, so the model might forecast worse in games
# where the planner plays. We turn its last belief matrix into a forecast of the others' votes, and
# score that by the [log loss](./glossary.md#log-loss).


# %%
def vote_loss(game, seat, model):
    chances = vote_forecast(belief_model(model).beliefs([game.statements], size)[0])
    return -np.mean([np.log(chances[vote]) for vote in game.cast_votes() if vote[0] != seat])


def forecasts(model, games, seed, n_players, **table):
    rows = []
    for name, kind in {"no plan": "bayes", "a plan": player(agent, checkpoint=model)}.items():
        played = play_games(Table([kind] + ["bayes"] * (size - 1), seed, **table), games)
        for number, game in enumerate(played):
            rows.append((name, number, vote_loss(game, number % size, model)))
    return pd.DataFrame(rows, columns=["seat has", "number", "loss"])


[model] = Table([agent] * size).model_names() or [checkpoint]
settings = {"model": model, "games": max(arm_games // 10, 2), "seed": seed + 6001}
settings |= {"n_players": size} | TABLE
losses = results("tournament-forecasts", forecasts, settings, models=[model], sample={"games": 2})
losses = losses.pivot(index="number", columns="seat has", values="loss")
worse = mean_interval(losses["a plan"] - losses["no plan"])

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
prose(f"""
A guess loses {np.log(size - 1):.2f} nats a vote. The model loses {losses["no plan"].mean():.2f} in
games with no planner, and the planner changes that by {worse:.2f}.
""")

# %% [markdown]
# ## The answer

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
home, abroad = (lead(wins, "multimind", "bayes", opponent)[0] for opponent in OPPONENTS)
recipe = [lead(wins, name, "bayes", "bayes")[0] for name in everyone if name == "paper-recipe"]
overturned(
    {
        "the plan gains among bayes": home.low > 0,
        "it gains less among cloned": abroad.mean < home.mean,
        "the gain is less than the paper's": max(home.high, abroad.high) < 7.5,
    }
)
prose(f"""
A little, among listeners that its model knows. The plan moves the win rate by {home:.1f} points
among `bayes`, and by {abroad:.1f} among `cloned`. The paper's gain is 7.5.
{"".join(f"With a model of the paper's recipe, it is {gain:.1f} among `bayes`." for gain in recipe)}

The paper's authors could fairly object that our listeners are not LLMs. A `bayes` listener is
moved mostly by stories, which the plan leaves alone, and an LLM may be far easier to sway with
an accusation. So none of this ranks the paper's LLM agent: that takes
[a model of your own](./29_replication.ipynb).
""")

# %% [markdown]
# ## Exercises

# %% [markdown]
# ### Exercise 1: Predict
#
# Five copies of one player share a table. Does each win half of its games? Work it out from the
# games of `bayes` among `bayes`.

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# No. The village has more seats than the Werewolves, and wins more often, so the average seat wins
# more than half. A draw is a win for nobody. That is why we compare with a control, and never with
# 50%.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
alike = seats.query("player == 'bayes' and opponent == 'bayes'")
print("It wins", percent_interval(alike.won).text(1), "per cent.")
show(alike.groupby("team").won.agg(seats="size", win_rate="mean").reset_index())

# %% [markdown]
# ### Exercise 2: Write it
#
# Give the standard error of a paired difference.


# %% tags=["attempt", "remove-output"]
def paired_error(first, second):
    """Two arrays of results, on the same deals in the same order."""
    return ...


check(paired_error)

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Subtract first, game by game, and then treat the differences as one sample. Combining the two
# arms' own errors would count the luck of the deal, which pairing has removed.


# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
def paired_error(first, second):
    """Two arrays of results, on the same deals in the same order."""
    gaps = first - second
    return gaps.std(ddof=1) / np.sqrt(len(gaps))


check(paired_error)

# %% [markdown]
# ### Exercise 3: Investigate
#
# With which cards does silence cost most? What do those cards have in common?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Look for the players who know something that the table needs, such as which cards were moved. A
# Werewolf pays too, since silence looks guilty.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
dealt = alike.set_index("game").dealt
gaps = wins.loc["bayes"].get("silent", wins.loc["bayes", "bayes"]) - wins.loc["bayes", "bayes"]
show(
    pd.DataFrame({"dealt": c, "points": interval(gap, digits=0)} for c, gap in gaps.groupby(dealt))
)
