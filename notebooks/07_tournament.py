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
# what it says? This chapter gives the planner one seat, and [the next](./07_teams.ipynb) gives it
# whole teams. All the games that we play are **simulated**.

# %% jupyter={"source_hidden": true} tags=["parameters", "hide-input"]
# Parameters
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
win_budget = 100
workers = 2
# The recorded experiments. Change one of these or a setting above, and its experiment runs now.
arms = ["random", "silent", "bayes", "multimind", "multimind-win"]
controls = ["random-plan", "untrained", "paper-recipe", "literal", "insider"]
arm_games = 5000
mixed_players = ["multimind", "multimind-win", "bayes", "cloned", "silent"]
mixed_games = 800
habit_games = 1000
all_gpt4_games = False  # True fits `cloned` to all the games in your copy of the corpus
refit_cloned = False

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Imports
import json
import re
from itertools import cycle, islice

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from multimind.arena import (
    Table,
    arm_row,
    compare,
    fallback_warning,
    play_games,
    seat_rows,
    standings,
    table_size,
)
from multimind.corpora import part_folder, read_games, study_games
from multimind.display import (
    Interval,
    change,
    diagram,
    figure,
    interval,
    overturned,
    panels,
    percent_interval,
    plot_intervals,
    prose,
    show,
    use_style,
)
from multimind.exercises import check
from multimind.fitting import fit_habits
from multimind.game import ACCUSATIONS, Role, vote_forecast
from multimind.paths import product
from multimind.perceiver import perceive
from multimind.players import player
from multimind.players.signs import claim_in
from multimind.reasoner import belief_model
from multimind.results import made, results

use_style()

# %% [markdown]
# ## A first try
#
# | Player | Talks | Votes |
# |---|---|---|
# | `random` | at random | at random |
# | `silent` | not at all | on its posterior |
# | `bayes` | claims, bluffs and accuses by script | on its posterior |
# | `multimind` | as `bayes` does, plus what the paper's search plans, to be suspected least | on its posterior |
# | `multimind-win` | as [our planner](./12_beyond.ipynb) plans, for its team to win | as it plans |
#
# The obvious experiment seats one of each, and moves them on by a seat with every game. A draw
# counts as no win.

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Apply the parameters to each kind of player
USUAL = {
    "multimind": {"checkpoint": "auto", "budget": 500, "depth": 3, "emotions": "both"},
    "multimind-win": {"checkpoint": "auto", "budget": 100},
}
CHOSEN = {
    "multimind": {"checkpoint": checkpoint, "budget": budget, "depth": depth, "emotions": emotions},
    "multimind-win": {"checkpoint": win_checkpoint, "budget": win_budget},
}
size = table_size(n_players, deck)
CONTROLS = {
    "random-plan": {
        "checkpoint": "selfplay" if size == 5 else "tables",
        "search": "random",
        "budget": 1,
    },
    "untrained": {"checkpoint": "untrained"},
    "paper-recipe": {"checkpoint": "selfplay" if size == 5 else "tables"},
    "literal": {"actor": "literal"},
}


def seated(kind):
    """A kind of player, with any of its settings that you have changed."""
    if kind == "insider":
        return player(seated("multimind-win"), checkpoint="insider")
    if kind in CONTROLS:
        return player(seated("multimind"), **CONTROLS[kind])
    changes = {name: v for name, v in CHOSEN.get(kind, {}).items() if v != USUAL[kind][name]}
    return player(kind, **changes)


def filling(kinds):
    """One of each, unless you have asked for another table."""
    return list(kinds) if size == 5 and not deck else list(islice(cycle(kinds), size))


kinds = {seated(kind): kind for kind in players}
TABLE = {"rules": rules, "deck": deck or None, "setting": setting or None}

# %%
table = Table(filling([seated(kind) for kind in players]), seed + 100, **TABLE)
games = list(read_games(games_file) if games_file else play_games(table, n_games, workers=workers))
live = seat_rows(games).replace({"player": kinds})
ranking = standings(live)

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Show the standings
show(
    ranking.drop(columns="fallbacks"),
    digits=2,
    caption="A few games. Low and high are the ends of each win rate's 95% interval.",
)
if caution := fallback_warning(live):
    print(caution)

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
prose(f"""
After these {len(games)} games ({games[0].source}), the [intervals](./glossary.md#interval) are
about {100 * (ranking.high - ranking.low).mean():.0f} [points](./glossary.md#points) wide, and
the gain that we are looking for is 7.5. We need many more games, and a design that wastes none
of them. We also need opponents that the planner's model has never seen.
""")

# %% [markdown]
# ## A second kind of opponent
#
# The belief model learned from `bayes` players, so beating them proves little. `cloned` is fitted
# instead to the **GPT-4** games of [Jin et al. (2024)](./references.md#jin-et-al-2024), as our
# perceiver reads them. It has no posterior, only habits: how often it lies about its card, what it
# says of each other player, and whom it votes for. Those habits depend on simple signs, such as
# "claims another's card" or "accused me".
#
# The shipped habits are frozen, so that a better perceiver does not change the opponent. The
# parameter `refit_cloned` fits them anew.


# %% jupyter={"source_hidden": true} tags=["hide-input"]
# The experiments: count the habits of GPT-4, cloned and bayes
def habits_of(game, player):
    """One row for each seat: what it claimed, whom it accused, and how the vote went."""
    outcome, votes = game.replay(), dict(game.cast_votes())
    for seat, card in enumerate(game.dealt):
        said = [s for s in game.statements if s.speaker == seat]
        roles = list(filter(None, map(claim_in, said)))
        lied = float(roles[0] is not card) if roles else np.nan
        accusations = [a in ACCUSATIONS and t != seat for s in said for a, t in s.acts]
        village = seat in votes and outcome.final[seat] is not Role.WEREWOLF
        yield {
            "player": player,
            "game": game.id,
            "deal": game.group or game.id,
            "seat": seat,
            "claims a role": float(bool(roles)),
            "first claim false, dealt Werewolf": lied if card is Role.WEREWOLF else np.nan,
            "first claim false, others": np.nan if card is Role.WEREWOLF else lied,
            "accusations a statement": sum(accusations) / len(said),
            "village votes that hit a Werewolf": (
                float(outcome.final[votes[seat]] is Role.WEREWOLF) if village else np.nan
            ),
            "village wins": float("village" in outcome.winners),
        }


def clone(everything, fit):
    games = [perceive(game) for _, game in study_games("gpt4", everything=everything)]
    if fit:
        habits = fit_habits(games)
        product("data/models/cloned.json").write_text(json.dumps(habits) + "\n", "utf-8")
    return pd.DataFrame(row for game in games for row in habits_of(game, "GPT-4"))


def simulate(games, seed):
    tables = {kind: Table([seated(kind)] * 5, seed + 200) for kind in ("cloned", "bayes")}
    played = ((g, kind) for kind, t in tables.items() for g in play_games(t, games, progress=False))
    return pd.DataFrame(row for game, kind in played for row in habits_of(game, kind))


refit = refit_cloned or all_gpt4_games
real = results(
    "habits-gpt4",
    clone,
    {"everything": all_gpt4_games, "fit": refit},
    models=["perceiver", *([] if refit else ["cloned"])],
    makes=["cloned.json"] if refit else [],
    corpora=[part_folder("gpt4")],
    sample={"fit": False},
)
USUAL["cloned"], CHOSEN["cloned"] = {"habits": "cloned"}, {"habits": made(real, "cloned")}
settings = {"games": habit_games, "seed": seed}
ours = results(
    "habits-simulated", simulate, settings, models=[made(real, "cloned")], sample={"games": 5}
)

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Show the table
habits = pd.concat([real, ours]).melt(["player", "game", "deal", "seat"], var_name="habit").dropna()


def cell(rows):
    if rows.name[0] == "accusations a statement":
        return interval(rows.value, rows.deal)
    return percent_interval(rows.value, rows.deal).text(0)


cells = habits.groupby(["habit", "player"]).apply(cell)
cells = cells.unstack().loc[habits.habit.unique(), ["GPT-4", "cloned", "bayes"]].reset_index()
show(
    cells,
    caption="Three kinds of player. All rows but the accusations are in per cent, and intervals are clustered by deal.",
)

# %% [markdown]
# `cloned` talks much as GPT-4 does, as the first four rows show. The last two were not fitted, and
# there it falls well short: five clones are poor at finding a Werewolf. So it is no stand-in for
# GPT-4. It is a second kind of listener, which the paper's planner did not learn from.
#
# ## The paper's design
#
# The paper's Table 1 seats its five kinds at random, so that a game may have two of one kind and
# none of another. We do the same with ours.


# %% jupyter={"source_hidden": true} tags=["hide-input"]
# The experiment: mixed tables
def mixed_table(kinds, seed, n_players, **table):
    return Table(filling(kinds), seed, seating="random", **table)


def play_mixed(games, work=None, **settings):
    table, kinds = mixed_table(**settings), settings["kinds"]
    rows = seat_rows(play_games(table, games, workers=workers, out=work, progress=games > 50))
    return rows.replace({"player": kinds})


settings = {"kinds": {seated(kind): kind for kind in mixed_players}, "seed": seed + 6100}
settings |= {"n_players": size} | TABLE
models = mixed_table(**settings).model_names()
mixed = results(
    "table-1", play_mixed, settings | {"games": mixed_games}, models=models, sample={"games": 3}
)


# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Show the tables
def rate(rows):
    return percent_interval(rows.won, rows.game).text(0)


def line(kind, rows):
    cells = {"player": kind, "seats": len(rows), "wins, %": rate(rows)}
    for team, part in rows.groupby("team"):
        cells |= {f"as {team}": rate(part), f"votes as {team}": part.votes_received.mean()}
    return cells


order = mixed.groupby("player").won.mean().sort_values(ascending=False).index
standing = pd.DataFrame(line(kind, mixed[mixed.player == kind]) for kind in order)
wins = standing.drop(columns=standing.filter(like="votes").columns)
show(
    wins,
    best={"wins, %": max},
    caption=f"Win rates in {mixed_games:,} mixed games, overall and by the team that a seat ended on.",
)
show(
    standing.filter(regex="player|votes"),
    digits=2,
    caption="The votes that each kind received.",
    folded=True,
)
meetings = mixed.merge(mixed, on="game", suffixes=("", "_rival"))
meetings = meetings.query("team != team_rival and player != player_rival")
duels = pd.Series({pair: rate(rows) for pair, rows in meetings.groupby(["player", "player_rival"])})
duels = duels.unstack().reindex(index=order, columns=order)
caption = (
    "Head to head: how often the row's kind won, in per cent, when the two were on opposite teams."
)
show(
    duels.rename_axis(index="wins against", columns=None).reset_index(),
    caption=caption,
    folded=True,
)

# %% [markdown]
# The two planners come first. But `multimind` and `bayes` have intervals that overlap, because at
# a mixed table a player's luck includes its card and who else turned up.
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
# A planned speaker has to be compared with the same speaker unplanned, so these arms are all
# `bayes` underneath. The comparisons, their sizes and their seed were
# [fixed before the run](./plan.md).
#
# | Arm | Adds to what `bayes` would say |
# |---|---|
# | `bayes` | Nothing |
# | `random-plan` | Up to three coherent acts, at random |
# | `untrained` | The MCTS plan of a model with random weights, new in each game |
# | `paper-recipe` | The MCTS plan of `selfplay`, which was trained as the paper's model was |
# | `multimind` | The MCTS plan of [our model](./04_actor.ipynb) |
#
# Two more are here for later chapters. `literal` recites its plan and tells no story. `insider` is
# `multimind-win` with [a model that learned from `bayes` alone](./12_beyond.ipynb).


# %% jupyter={"source_hidden": true} tags=["hide-input"]
# The experiment: one arm
def scored(game, seat, scorers):
    """How well each model's last B forecasts the other players' votes."""
    voters = [voter for voter, _ in game.cast_votes() if voter != seat]
    votes = np.eye(size)[[game.votes[voter] for voter in voters]]
    possible, found = ~np.eye(size, dtype=bool)[voters], {}
    for name, model in scorers.items():
        chances = vote_forecast(belief_model(model).beliefs([game.statements], size)[0])[voters]
        found[f"{name} loss"] = round(-np.log(chances[votes == 1]).mean(), 2)
        ranks = rankdata(chances[possible].round(6))
        link = np.corrcoef(ranks, votes[possible])[0, 1] if np.ptp(ranks) else 0
        found[f"{name} rho"] = round(link, 2)
    return found


def one_arm(kind, opponent, games, n_players, scorers, work=None, **settings):
    table = Table([kind, *[opponent] * (n_players - 1)], suspicion=True, **settings)
    played = play_games(table, games, workers=workers, out=work, progress=games > 50)
    return pd.DataFrame(
        arm_row(game, number % n_players) | scored(game, number % n_players, scorers)
        for number, game in enumerate(played)
    )


def models_of(*kinds):
    return Table(list(islice(cycle(map(seated, kinds)), size))).model_names()


SCORERS = {kind: name for kind in ("paper-recipe", "multimind") for name in models_of(kind)}


def arm(kind, opponent):
    settings = {"kind": seated(kind), "opponent": seated(opponent), "games": arm_games}
    settings |= {"seed": seed + 6000, "n_players": size} | TABLE
    settings["scorers"] = SCORERS if kind in ("bayes", "multimind") else {}
    name = "arm-" + re.sub(r"\W+", "-", f"{kind.split(':')[0]}-{opponent}")
    models = sorted({*models_of(kind, opponent), *settings["scorers"].values()})
    rows = results(name, one_arm, settings, models=models, sample={"games": 4})
    return rows.assign(player=kind, opponent=opponent)


# %%
everyone = list(dict.fromkeys([*arms, *controls, "bayes"]))
seats = pd.concat([arm(kind, rival) for rival in ("bayes", "cloned") for kind in everyone])

# %%
by_arm = dict(list(seats.groupby(["opponent", "player"], sort=False)))


def lead(kind, other, opponent, measure="won"):
    """One arm less another, game by game, with its 95% interval."""
    return change(compare(by_arm[opponent, kind], by_arm[opponent, other]), measure)


# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
OPPONENTS = ["bayes", "cloned"]
for ax, opponent in zip(panels(2, 3.1, "x"), OPPONENTS, strict=True):
    gains = {kind: lead(kind, "bayes", opponent) for kind in everyone if kind != "bayes"}
    plot_intervals(gains, ax, "wins over bayes (points)")
    ax.set(title=f"among {opponent}")
figure(
    "tournament",
    f"Each player beside the unplanned speaker, on the same {arm_games:,} deals, with 95% intervals. The paper's planner sits on the line, with its controls.",
)

# %% [markdown]
# Talking matters: silence and random talk lose heavily. But the four arms that add a plan to
# `bayes` cannot be told from it. The votes that they receive are a finer measure, and are what
# they plan for.

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure, and fold the numbers
PLANS = [
    kind for kind in ("random-plan", "untrained", "paper-recipe", "multimind") if kind in everyone
]
for ax, opponent in zip(panels(2, 2, "x"), OPPONENTS, strict=True):
    votes = {kind: lead(kind, "bayes", opponent, "votes_received") for kind in PLANS}
    plot_intervals(votes, ax, "votes received, over bayes")
    ax.set(title=f"among {opponent}")
figure(
    "votes-received",
    "Any plan draws fewer votes than none, probably because it accuses others more. A trained model draws fewer still.",
)
numbers = pd.DataFrame(
    {"among": opponent, "player": kind, "wins %": 100 * rows.won.mean()}
    | {f"as {team}": 100 * part.won.mean() for team, part in rows.groupby("team")}
    | {"points over bayes": lead(kind, "bayes", opponent)}
    | {"votes over bayes": lead(kind, "bayes", opponent, "votes_received").text(2)}
    for (opponent, kind), rows in by_arm.items()
)
show(numbers, digits=1, caption="Both figures in numbers, with the wins by team.", folded=True)
differs = models_of("paper-recipe") != models_of("multimind")
if not differs:
    print("At this table `multimind` has the model of `paper-recipe`, so the two are one arm.")
tests = pd.DataFrame(
    {
        "among": opponent,
        "multimind less": other,
        "points of wins": lead("multimind", other, opponent),
    }
    | {"votes received": lead("multimind", other, opponent, "votes_received").text(2)}
    | {
        "true suspicion": lead("multimind", other, opponent, "suspicion")
        if opponent == "bayes"
        else ""
    }
    for opponent in OPPONENTS
    for other in ("bayes", "random-plan", "untrained", "paper-recipe", "silent")
    if {"multimind", other} <= set(everyone) and (other != "paper-recipe" or differs)
)
show(tests, digits=1, caption="The agent beside each of its controls.", folded=True)

# %% [markdown]
# ## Two checks
#
# If planning made the agent change its story, the arms would differ in more than the plan. It does
# not: every one of them claims a second card about as seldom as `bayes` does.
#
# A search also pushes its model to where it is most wrong, so the model might forecast worse in
# games where the planner plays. We turn each model's last belief matrix into a forecast of the
# others' votes, and score it by the [log loss](./glossary.md#log-loss), which
# [chapter 14](./08_calibration.ipynb) explains. The paper's recipe does get a little worse among
# `bayes`, and our model does not.

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Show both checks
counted = seats.dropna(subset="cards_claimed").groupby(["player", "opponent"], sort=False)
several = counted.cards_claimed.apply(lambda cards: percent_interval(cards > 1).text(1)).unstack()
show(
    several.add_prefix("% of games, among ").reset_index(),
    caption="How often the seat claims more than one card.",
    folded=True,
)
forecasts = pd.DataFrame(
    {"among": opponent, "the seat is": kind, "model": SCORERS[model]}
    | {
        "log loss": interval(rows[f"{model} loss"]),
        "rank correlation": interval(rows[f"{model} rho"]),
    }
    for (opponent, kind), rows in by_arm.items()
    for model in SCORERS
    if kind in ("bayes", "multimind")
)
show(
    forecasts,
    caption=f"How well each model forecasts the votes. A guess loses {np.log(size - 1):.2f}, and the correlation cannot pass {np.sqrt(3 * (size - 2)) / (size - 1):.2f}.",
    folded=True,
)

# %% [markdown]
# ## The answer


# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
def over_bayes(kind, opponent="bayes", measure="won"):
    not_run = Interval(0, -np.inf, np.inf)
    return lead(kind, "bayes", opponent, measure) if kind in everyone else not_run


plan_gains = [over_bayes("multimind", opponent) for opponent in OPPONENTS]
fewer = -over_bayes("multimind", measure="votes_received")
overturned(
    {
        "the plan draws fewer votes": fewer.low > 0,
        "it wins no more": all(gain.low < 0 < gain.high for gain in plan_gains),
        "it gains less than the paper's agent": all(gain.high < 7.5 for gain in plan_gains),
        "planning to win gains": over_bayes("multimind-win").low > 0,
    }
)
prose(f"""
Not for one player among these opponents. The plan does what it is asked to: the agent draws
{fewer:.2f} fewer votes a game among `bayes`. But its win rate moves by only {plan_gains[0]:.1f}
points there, and by {plan_gains[1]:.1f} among `cloned`. The paper's gain is 7.5. The
fault lies with our belief model, and not with planning: [chapter 27](./17_ceiling.ipynb) gives the
same planner a better one, and it gains.

What does win is to plan for the win. `multimind-win` gains {over_bayes("multimind-win"):.1f}
points among `bayes`, and {over_bayes("multimind-win", "cloned"):.1f} among `cloned`. It has met
both kinds, and [chapter 22](./12_beyond.ipynb) tests it on strangers.

The paper's authors could fairly object that our listeners are not LLMs. A `bayes` listener is
moved mostly by stories, which the plan leaves alone, and an LLM may be far easier to sway with
an accusation. So none of this ranks the paper's LLM agent: that takes
[a model of your own](./14_replication.ipynb).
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
# No. The teams differ in size and in luck, and a draw is a win for nobody.
alike = by_arm["bayes", "bayes"]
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
# With which cards does the literal actor fall furthest behind `bayes`? What do those cards have in
# common?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# It loses most with the Troublemaker, and then the Robber. Those are the players who moved cards,
# and the table needs to hear which. The eight actions cannot say that.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
# Look at whether a card gives its holder a night to report, which the eight actions cannot do.
script = by_arm["bayes", "bayes"]
planner = by_arm.get(("bayes", "literal"), script)
gaps = (100 * (planner.won - script.won)).groupby(script.dealt)
show(pd.DataFrame({"dealt": card, "points": interval(gap, digits=0)} for card, gap in gaps))
