# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Does planning win games?
#
# The paper {cite:p}`zhang2025multimind` reports that its agent wins 49.8% of its games, against
# 42.3% for the best of four LLM baselines. Those are the paper's numbers, for players with an LLM.
# Here we ask the question underneath: with everything else held fixed, does a speaker win more
# when a belief model plans what it adds? All the games that we play are **simulated**. This chapter gives the planner
# one seat and the whole deck, and [the next](./07_teams.ipynb) gives it whole teams in the paper's setting.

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

# %% tags=["hide-input"]
import json
import re
from itertools import cycle, islice

import matplotlib.pyplot as plt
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
    COLOURS,
    change,
    interval,
    keep_figure,
    mean_interval,
    percent_interval,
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
# ## One table
#
# | Player | Talks | Votes |
# |---|---|---|
# | `random` | at random | at random |
# | `silent` | not at all | on its posterior |
# | `bayes` | claims, bluffs and accuses by script | on its posterior |
# | `multimind` | as `bayes` does, plus what the paper's search plans, to be suspected least | on its posterior |
# | `multimind-win` | as [our planner](./12_beyond.ipynb) plans, for its team to win | as it plans |
#
# We start with one of each, moving on a seat with every game. A draw counts as no win.


# %%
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
table = Table(filling([seated(kind) for kind in players]), seed + 100, **TABLE)
games = list(read_games(games_file) if games_file else play_games(table, n_games, workers=workers))
live = seat_rows(games).replace({"player": kinds})
ranking = standings(live)
show(ranking)
if caution := fallback_warning(live):
    print(caution)

# %% [markdown]
# After these {eval}`len(games)` games ({eval}`games[0].source`), the intervals are about
# {eval}`f"{100 * (ranking.high - ranking.low).mean():.0f}"` points wide, and the paper's gain is 7.5.
# We need many more games, and a design that wastes none of them. We also need opponents that the
# planner's model has never seen.
#
# ## A second kind of opponent
#
# The belief model learned from `bayes` players, so beating them proves little. `cloned` is fitted
# instead to the **GPT-4** games of {cite:t}`jin2024learning`, as our perceiver reads them. It has no
# posterior, only three kinds of habit:
#
# - how often it tells the truth, lies or keeps quiet about its card;
# - a multinomial logit for what it says of each other player;
# - a conditional logit for its vote.
#
# Both logits read simple signs, such as "claims another's card" or "accused me". `fit_habits` fits all
# three. The shipped habits are frozen, so that a better perceiver does not change the opponent. `refit_cloned` fits them anew.


# %%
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


# %%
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

# %%
settings = {"games": habit_games, "seed": seed}
ours = results(
    "habits-simulated", simulate, settings, models=[made(real, "cloned")], sample={"games": 5}
)

# %% tags=["hide-input"]
habits = pd.concat([real, ours]).melt(["player", "game", "deal", "seat"], var_name="habit").dropna()


def cell(rows):
    if rows.name[0] == "accusations a statement":
        return interval(rows.value, rows.deal)
    return percent_interval(rows.value, rows.deal).text(0) + "%"


cells = habits.groupby(["habit", "player"]).apply(cell)
show(cells.unstack().loc[habits.habit.unique(), ["GPT-4", "cloned", "bayes"]].reset_index())

# %% tags=["remove-cell"]
means = habits.pivot_table("value", "habit", "player")
closer = ((means.cloned - means["GPT-4"]).abs() < (means.bayes - means["GPT-4"]).abs()).sum()
hits = means.loc["village votes that hit a Werewolf"]

# %% [markdown]
# Intervals are clustered by deal. `cloned` is nearer to GPT-4 than `bayes` is on {eval}`closer` of
# these {eval}`len(means)` counts. The last two rows were not fitted: they come out of five clones
# talking to each other. Their village finds a Werewolf with {eval}`f"{hits.cloned:.0%}"` of its
# votes, that of `bayes` with {eval}`f"{hits.bayes:.0%}"`, and GPT-4's with {eval}`f"{hits['GPT-4']:.0%}"`. On both of those rows
# `bayes` is the nearer to GPT-4. So `cloned` is no stand-in for it: it is a second kind of listener, which no planner's model learned from.
#
# ## The paper's Table 1, for our players
#
# The paper seats its five kinds at random, so that a game may have two of one kind and none of
# another. We do the same for {eval}`f"{mixed_games:,}"` games, and split the seats by the team
# that they ended on.


# %%
def mixed_table(kinds, seed, n_players, **table):
    return Table(filling(kinds), seed, seating="random", **table)


def play_mixed(games, work=None, **settings):
    table, kinds = mixed_table(**settings), settings["kinds"]
    rows = seat_rows(play_games(table, games, workers=workers, out=work, progress=games > 50))
    return rows.replace({"player": kinds})


# %%
settings = {"kinds": {seated(kind): kind for kind in mixed_players}, "seed": seed + 6100}
settings |= {"n_players": size} | TABLE
models = mixed_table(**settings).model_names()
mixed = results(
    "table-1", play_mixed, settings | {"games": mixed_games}, models=models, sample={"games": 3}
)


# %% tags=["hide-input"]
def rate(rows):
    return percent_interval(rows.won, rows.game).text(0)


def line(kind, rows):
    cells = {"player": kind, "seats": len(rows), "wins, %": rate(rows)}
    for team, part in rows.groupby("team"):
        cells |= {f"as {team}": rate(part), f"votes as {team}": part.votes_received.mean()}
    return cells


order = mixed.groupby("player").won.mean().sort_values(ascending=False).index
show(pd.DataFrame(line(kind, mixed[mixed.player == kind]) for kind in order), digits=2)

# %% [markdown]
# Head to head, we look only at pairs of seats that ended on opposite teams. A cell is how often the
# row's kind won such a meeting, in per cent. Intervals are clustered by game.

# %% tags=["hide-input"]
meetings = mixed.merge(mixed, on="game", suffixes=("", "_rival"))
meetings = meetings.query("team != team_rival and player != player_rival")
duels = pd.Series({pair: rate(rows) for pair, rows in meetings.groupby(["player", "player_rival"])})
duels = duels.unstack().reindex(index=order, columns=order)
show(duels.rename_axis(index="wins against", columns=None).reset_index())

# %% [markdown]
# ## One seat at a time
#
# At a mixed table a player's luck includes who else turned up. So for our main comparison each
# player in turn joins opponents who are all of one kind. Every arm meets the same
# {eval}`f"{arm_games:,}"` deals in the same seats, and makes the same night moves, so we can compare
# them game by game. The comparisons, their sizes and their seed were
# [fixed before the run](./plan.md).
#
# A planned speaker has to be compared with the same speaker unplanned, so these arms are all `bayes` underneath:
#
# | Arm | Adds to what `bayes` would say |
# |---|---|
# | `bayes` | Nothing |
# | `random-plan` | Up to three coherent acts, at random |
# | `untrained` | The MCTS plan of a model with random weights, new in each game |
# | `paper-recipe` | The MCTS plan of `selfplay`, which was trained as the paper's model was |
# | `multimind` | The MCTS plan of [our model](./04_actor.ipynb) |
#
# `literal` recites its plan and tells no story. It is not the paper's agent, and is here to show what an actor is for. `insider` is
# `multimind-win` with [a model that learned from `bayes` alone](./12_beyond.ipynb).


# %%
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
# | label: fig-tournament
# | caption: Win rate and votes received in one seat among opponents of one kind, with 95% intervals. Every arm plays the same deals.
fig, axes = plt.subplots(2, 2, figsize=(8, 6), sharey=True, sharex="col")
settings = {"bayes": "among bayes", "cloned": "among cloned"}
for pair, (opponent, title) in zip(axes, settings.items(), strict=True):
    for ax, column in zip(pair, ["won", "votes_received"], strict=True):
        for place, kind in enumerate(everyone):
            rows = seats[(seats.player == kind) & (seats.opponent == opponent)]
            found = percent_interval(rows.won) if column == "won" else mean_interval(rows[column])
            mean, low, high = found
            colour = COLOURS.get(kind.split(":")[0])
            ax.errorbar(mean, place, xerr=[[mean - low], [high - mean]], fmt="o", color=colour)
        ax.set(title=title, ylim=(len(everyone) - 0.5, -0.5))
        ax.set_yticks(range(len(everyone)), everyone)
axes[1, 0].set(xlabel="wins, %")
axes[1, 1].set(xlabel="votes received a game")
keep_figure("tournament")

# %% [markdown]
# The intervals in [](#fig-tournament) treat each arm alone. The paired differences from `bayes`
# are tighter, because the luck of the deal cancels. We also split the wins by the team that the
# seat ended on.

# %% tags=["hide-input"]
by_arm = dict(list(seats.groupby(["opponent", "player"], sort=False)))
over_bayes = {
    (opponent, kind): compare(rows, by_arm[opponent, "bayes"])
    for (opponent, kind), rows in by_arm.items()
}
show(
    pd.DataFrame(
        {"among": opponent, "player": kind, "wins %": 100 * rows.won.mean()}
        | {f"as {team}": 100 * part.won.mean() for team, part in rows.groupby("team")}
        | {
            title: ""
            if kind == "bayes"
            else change(over_bayes[opponent, kind], measure).text(digits)
            for title, measure, digits in [
                ("points over bayes", "won", 1),
                ("votes over bayes", "votes_received", 2),
            ]
        }
        for (opponent, kind), rows in by_arm.items()
    ),
    digits=1,
)


# %% [markdown]
# The plan's own tests set `multimind` against each of its controls. [The chapter on significance](./11_significance.ipynb) corrects
# them for their number.


# %% tags=["hide-input"]
def lead(kind, other, opponent, measure="won"):
    if (opponent, kind) not in by_arm or (opponent, other) not in by_arm:
        return "(not run)"
    effect = compare(by_arm[opponent, kind], by_arm[opponent, other])
    if measure not in effect.index:
        return ""
    return change(effect, measure).text(2 if measure == "votes_received" else 1)


MEASURES = {
    "points of wins": "won",
    "votes received": "votes_received",
    "true suspicion": "suspicion",
}
show(
    pd.DataFrame(
        {"among": opponent, "multimind less": other}
        | {
            title: lead("multimind", other, opponent, measure)
            for title, measure in MEASURES.items()
        }
        for opponent in ("bayes", "cloned")
        for other in ("bayes", "random-plan", "untrained", "paper-recipe", "silent")
    )
)

# %% [markdown]
# ## Is it still the same speaker?
#
# If planning made the agent change its story, the arms would differ in more than the plan. Here is how often the seat claims more than
# one card in a game.

# %% tags=["hide-input"]
counted = seats.dropna(subset="cards_claimed").groupby(["player", "opponent"], sort=False)
several = counted.cards_claimed.apply(lambda cards: percent_interval(cards > 1).text(1)).unstack()
show(several.add_prefix("% of games, among ").reset_index())

# %% [markdown]
# ## Does B still predict the votes?
#
# A search pushes its model to where it is most wrong, so a model may forecast worse in games where the planner plays. We turn each
# model's last $B$ into a forecast of the other players' votes, in the games of two arms. The **log loss** is minus the logarithm of the
# chance given to the real vote: lower is better, and at a table of five a guess gets 1.39. The rank correlation between the chances and the
# votes is taken game by game, and cannot pass 0.75. [The calibration chapter](./08_calibration.ipynb) explains both.

# %% tags=["hide-input"]
show(
    pd.DataFrame(
        {"among": opponent, "the seat is": kind, "model": SCORERS[model]}
        | {
            "log loss": interval(rows[f"{model} loss"]),
            "rank correlation": interval(rows[f"{model} rho"]),
        }
        for (opponent, kind), rows in by_arm.items()
        for model in SCORERS
        if kind in ("bayes", "multimind")
    )
)

# %% [markdown]
# ## The answer
#
# The agent is well off the floor: it beats silence by {eval}`lead("multimind", "silent", "bayes")` points among `bayes`.
#
# What it plans for is to escape suspicion. Beside the same speaker with no plan, the votes that it receives change by
# {eval}`lead("multimind", "bayes", "bayes", "votes_received")` a game among `bayes`, and by
# {eval}`lead("multimind", "bayes", "cloned", "votes_received")` among `cloned`. Part of that comes from merely saying more: for a random plan the
# two numbers are {eval}`lead("random-plan", "bayes", "bayes", "votes_received")` and {eval}`lead("random-plan", "bayes", "cloned", "votes_received")`.
#
# Fewer votes need not mean more wins. A villager who turns suspicion away may only turn it on to another villager. The plan changes the
# wins by {eval}`lead("multimind", "bayes", "bayes")` points among `bayes`, and by {eval}`lead("multimind", "bayes", "cloned")` among `cloned`. With the
# paper's recipe for the model, the two are {eval}`lead("paper-recipe", "bayes", "bayes")` and {eval}`lead("paper-recipe", "bayes", "cloned")`.
#
# `insider`, which plans for its team, is at {eval}`lead("insider", "bayes", "bayes")` points among `bayes` and
# {eval}`lead("insider", "bayes", "cloned")` among `cloned`. A model of other minds is a model of *some* minds, and the gap between
# those two numbers is how much of its skill belongs to the opponents that it learned from. `multimind-win` learned from many kinds, these two
# among them, and is at {eval}`lead("multimind-win", "bayes", "bayes")` and {eval}`lead("multimind-win", "bayes", "cloned")`. Its test among
# kinds that it has not met is in [its own chapter](./12_beyond.ipynb).
#
# The paper's authors could fairly object that our listeners are not LLMs. A `bayes` listener is moved mostly by stories, which the plan leaves
# alone, and an LLM may be far easier to sway with an accusation. So none of this ranks the paper's LLM agent: that takes
# [a model of your own](./14_replication.ipynb).

# %% [markdown]
# ## Exercises
#
# :::{exercise} Predict
# Five copies of one player share a table. Does each win half of its games? Work it out from the
# games of `bayes` among `bayes`.
# :::

# %% tags=["solution", "hide-cell"]
# No. The teams differ in size and in luck, and a draw is a win for nobody.
alike = by_arm["bayes", "bayes"]
print("It wins", percent_interval(alike.won).text(1), "per cent.")
show(alike.groupby("team").won.agg(seats="size", win_rate="mean").reset_index())

# %% [markdown]
# :::{exercise} Write it
# Give the standard error of a paired difference.
# :::


# %% tags=["attempt", "remove-output"]
def paired_error(first, second):
    """Two arrays of results, on the same deals in the same order."""
    return ...


check(paired_error)


# %% tags=["solution", "hide-cell"]
def paired_error(first, second):
    """Two arrays of results, on the same deals in the same order."""
    gaps = first - second
    return gaps.std(ddof=1) / np.sqrt(len(gaps))


check(paired_error)

# %% [markdown]
# :::{exercise} Investigate
# With which cards does the literal actor fall furthest behind `bayes`? What do those cards have
# in common?
# :::

# %% tags=["solution", "hide-cell"]
# Look at whether a card gives its holder a night to report, which the eight actions cannot do.
script = by_arm["bayes", "bayes"]
planner = by_arm.get(("bayes", "literal"), script)
gaps = (100 * (planner.won - script.won)).groupby(script.dealt)
show(pd.DataFrame({"dealt": card, "points": interval(gap, digits=0)} for card, gap in gaps))
