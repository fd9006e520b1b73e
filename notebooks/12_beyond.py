# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Can we plan for the win?
#
# The paper's planner wants to be suspected less, and plans neither its story of the night nor its vote. We start from the
# `literal` actor, which says only what is planned, and hand the planner one more thing at a time. The result is
# `multimind-win`. It keeps to two rules: it sees only what its seat sees, and it never asks an opponent what it would do. It does share
# the posterior and the script of `bayes`, so it starts out well fitted to that opponent. All the games
# here are **simulated**, and all are against `bayes`: the agent was frozen before it met `cloned`
# in [the tournament](./07_tournament.ipynb).

# %% tags=["parameters"]
seed = 0
game_number = 3  # the game that we follow
workers = 2
# The recorded experiments. Change one of these, and its experiments run now.
explored_games = 40000
explored_epochs = 6
own_games = 4000
own_epochs = 3
vote_games = 3000
vote_epochs = 10
games = 1020  # a step of the ladder
budget = 100

# %% tags=["hide-input"]
from functools import partial
from itertools import count

import numpy as np
import pandas as pd

from multimind.actor import voice
from multimind.arena import Table, compare, play_arm, play_games, play_until, self_play
from multimind.display import (
    change,
    effects_table,
    keep_figure,
    plot_effects,
    show,
    use_style,
    verdict,
)
from multimind.exercises import check
from multimind.fitting import Explorer, insider_lessons, train_insider
from multimind.game import Role
from multimind.paths import product
from multimind.players import player
from multimind.players.winning import WinPlayer
from multimind.reasoner import Insider, Reasoner, preset, save_model, train
from multimind.results import made, results

use_style()

# %% [markdown]
# ## A model of the votes, from inside one seat
#
# To plan for a win, an agent needs to know how the others will *vote*, in each way that the cards might
# lie. The paper's reasoner cannot say: it hears no story, and it does not know what the speaker knows.
# So we train another model, the **insider**. It reads the day as a table of who said what about whom,
# with the stories and this seat's own night. It treats all seats alike, so what it learns of one pair of
# players holds for every pair. It forecasts each vote for the four cases of whether the voter and the
# target end as Werewolves. The cards are shown only in training, once a game is over. In play the agent
# weighs the cases by its own posterior.
#
# A planner tries things that no sensible player says, so the model learns from a player who says them:
# the `Explorer` tells any story at any turn, with any acts about the others. Each of its games gives four
# lessons: the table after each of its turns and at the end, with the votes.


# %%
def lessons(kind, games, seed, out):
    table = Table([kind] + ["bayes"] * 4, seed)
    return insider_lessons(play_games(table, games, workers=workers, out=out))


# %%
def explore(games, epochs, seed, work):
    model, data = Insider(seed=seed), lessons(Explorer, games, seed, work / "explored")
    history = pd.DataFrame(train_insider(model, data, epochs, 8e-3, seed))
    model.save(product("data/models/insider-explored.safetensors"))
    return history


# %%
settings = {"games": explored_games, "epochs": explored_epochs, "seed": seed + 8000}
explored = results("beyond-explored", explore, settings, makes=["insider-explored.safetensors"])
first = made(explored, "insider-explored")

# %% [markdown]
# Then the agent plays with that model, and learns from **its own games**. There it meets the very
# statements on which the model was too hopeful. We mix in new explored games, so that it does not forget.


# %%
def retrain(games, epochs, seed, work):
    own = lessons(player("multimind-win", checkpoint=first, budget=40), games, seed, work / "own")
    others = lessons(Explorer, 2 * games, seed + 1, work / "explored")
    model, data = Insider.load(first), others.then(own)
    history = pd.DataFrame(train_insider(model, data, epochs, 1.5e-3, seed))
    model.save(product("data/models/insider.safetensors"))
    return history


# %%
settings = {"games": own_games, "epochs": own_epochs, "seed": seed + 8100}
retrained = results(
    "beyond-retrained", retrain, settings, models=[first], makes=["insider.safetensors"]
)
second = made(retrained, "insider")

# %% [markdown]
# Chance loses $\ln 4 = 1.39$ nats a vote. On explored games that it did not train on, the insider loses
# {eval}`f"{explored.loss.iloc[-1]:.2f}"`. On the agent's own games it loses {eval}`f"{retrained.loss.iloc[0]:.2f}"`
# before retraining, and {eval}`f"{retrained.loss.iloc[-1]:.2f}"` after.
#
# ## One decision
#
# The agent takes over a Werewolf's seat, at its first turn to speak.

# %%
for number in count(game_number):
    game, players, _ = Table(["bayes"] * 5, seed).deal(number)
    play_until(game, players, 3)
    if (view := game.view(game.turn)).card is Role.WEREWOLF:
        break
agent = WinPlayer(np.random.default_rng(seed), checkpoint=second, budget=budget)
for statement in (*view.statements, agent.speak(view)):
    print(f"{view.players[statement.speaker]}: {statement.text}")

# %% [markdown]
# It chose a story, and then the acts to go with it. These were its best few, with the chance of winning
# that it expected from each. Do not be surprised if it confesses. A Werewolf's card is often swapped away in
# the night, and then the truth is what wins for its new team.

# %% tags=["hide-input"]
worded = [(voice(said, view.players, agent.rng).text, chance) for said, chance in agent.considered]
show(pd.DataFrame(worded, columns=["it considered saying", "chance of winning"]), digits=2)

# %% [markdown]
# ## What each idea adds
#
# Each step of this ladder keeps what came before it, and changes one thing. All use the search `climb`, with
# {eval}`budget` evaluations, and play the same {eval}`f"{games:,}"` deals. Those are not the deals on which we
# developed the agent. The model with vote labels also has tokens for stories, which the next step needs.
# The last two steps are side branches, each from the shipped agent.

# %%
win = partial(player, "multimind-win")
shipped = "multimind-win" if second == "insider" else win(checkpoint=second)
AS_THE_PAPER = {"emotions": "both", "voting": "bayes"}
STEPS = {
    "bayes": "bayes",
    "the paper's reward": player("multimind", search="climb", actor="literal"),
    "the team's win": win(checkpoint="selfplay", **AS_THE_PAPER, reports="none"),
    "vote labels": win(checkpoint="VOTES", **AS_THE_PAPER, reports="none"),
    "scripted stories": win(checkpoint="VOTES", **AS_THE_PAPER, reports="script"),
    "the insider model": win(checkpoint=first, voting="bayes", reports="script"),
    "planned bluffs": win(checkpoint=first, voting="bayes"),
    "a planned vote": win(checkpoint=first),
    "its own games": shipped,
    "all stories planned": player(shipped, reports="plan"),
    "adapting": player(shipped, adapt=True),
}
SHIPPED = "its own games"
BRANCHES = ["all stories planned", "adapting"]


def vote_model(games, epochs, seed, work):
    if not (file := work / "votes.safetensors").exists():
        model = Reasoner(preset("small", extended=True), seed=seed)
        played, cut = self_play(games, seed=seed + 1, workers=workers), max(games // 10, 1)
        settings = {"epochs": epochs, "seed": seed, "resume": work / "state"}
        train(model, played[cut:], played[:cut], labels="vote", **settings)
        save_model(model, file)
    return file


def climb_ladder(steps, games, budget, vote_games, vote_epochs, seed, work=None):
    """`VOTES` stands for the paper's reasoner trained on votes, with our tokens for stories."""
    rows = []
    for place, (name, kind) in enumerate(steps.items()):
        if "checkpoint=VOTES" in kind:
            kind = player(kind, checkpoint=vote_model(vote_games, vote_epochs, seed, work))
        if kind != "bayes":
            kind = player(kind, budget=budget)
        table = {"seed": seed, "workers": workers, "out": work / str(place) if work else None}
        rows.append(play_arm(kind, "bayes", games, **table).assign(arm=name))
    return pd.concat(rows)


# %%
settings = {"steps": STEPS, "games": games, "budget": budget, "seed": seed + 8200}
settings |= {"vote_games": vote_games, "vote_epochs": vote_epochs}
few = {"steps": {SHIPPED: STEPS[SHIPPED]}, "games": 5}
ladder = results(
    "beyond-ladder",
    climb_ladder,
    settings,
    models=["selfplay", first, second],
    sample=few,
)

# %%
# | label: fig-ladder
# | caption: Each step of the ladder against the scripted bayes speaker, on the same deals, with 95% intervals.
arms = dict(list(ladder.groupby("arm", sort=False)))
over_bayes = {name: compare(rows, arms["bayes"]) for name, rows in arms.items()}
plot_effects(over_bayes, "bayes")
keep_figure("ladder")

# %% [markdown]
# The table sets each step against the one before it. Its first row is the paper's reward, with the literal actor,
# against `bayes`. That loss is the actor's, and says nothing of the paper's agent.

# %%
before = dict(zip(list(STEPS)[1:], STEPS, strict=False)) | dict.fromkeys(BRANCHES, SHIPPED)
steps = {name: compare(arms[name], arms[other]) for name, other in before.items()}
show(effects_table(steps).rename(columns={"arm": "step"}))

# %% [markdown]
# *Adapting* scores the model on each opponent as the game goes on, by how well it foresaw their accusations,
# and trusts its forecast of that opponent only so far. These opponents are the very kind that it learned, so
# there is little to adapt to. Here it can show what adapting costs. For what it gains, we need opponents
# that the model does not know, without using up `cloned`: `bayes` players who talk at random half of the time.


# %%
def among_strangers(games, budget, seed):
    kinds = {"fixed": False, "adapting": True}
    table = {"opponents": "bayes:noise=0.5", "games": games, "seed": seed, "workers": workers}
    return pd.concat(
        play_arm(player(shipped, budget=budget, adapt=on), **table).assign(arm=name)
        for name, on in kinds.items()
    )


settings = {"games": games, "budget": budget, "seed": seed + 8300}
strangers = results(
    "beyond-strangers", among_strangers, settings, models=[second], sample={"games": 10}
)

# %% tags=["hide-input"]
adapted = {
    name: compare(rows, strangers[strangers.arm == "fixed"])
    for name, rows in strangers.groupby("arm")
}
show(effects_table(adapted, "fixed"))


# %% tags=["remove-cell"]
def steps_that_win(word):
    return (
        ", ".join(name for name in list(steps)[1:] if verdict(change(steps[name])) == word)
        or "none"
    )


# %% [markdown]
# ## The answer
#
# On these deals the shipped agent wins {eval}`verdict(change(over_bayes[SHIPPED]), "more than", "less than", "neither clearly more nor less than")`
# `bayes`, by {eval}`change(over_bayes[SHIPPED]).text(1)` points. The steps that clearly help are:
# {eval}`steps_that_win("more")`. Those that clearly hurt: {eval}`steps_that_win("less")`. Among strangers, adapting changes the wins
# by {eval}`change(adapted["adapting"]).text(1)` points.
#
# All of it was learned from `bayes` at a table of five, and may be no more than a way to exploit `bayes`.
# [The tournament](./07_tournament.ipynb) has the test of that, with five times the games.

# %% [markdown]
# ## Exercises
#
# :::{exercise} Predict
# Which team gains more from planning its story: the village, or the Werewolves?
# :::

# %% tags=["solution", "hide-cell"]
# A villager's best story is nearly always the truth. A Werewolf has dozens of lies to choose from.
by_team = 100 * ladder.pivot_table("won", "arm", "team", sort=False)
show(by_team.reset_index(), digits=0)

# %% [markdown]
# :::{exercise} Write it
# Plan a vote, when the others' votes and the cards are known. All who have the most votes die, if
# that is two or more.
# :::


# %% tags=["attempt", "remove-output"]
def winning_votes(others, seat, wolves):
    """The seats for which a villager in `seat` can vote so that one of `wolves` dies. `others` are the other votes."""
    return ...


check(winning_votes)


# %% tags=["solution", "hide-cell"]
def winning_votes(others, seat, wolves):
    """The seats for which a villager in `seat` can vote so that one of `wolves` dies. `others` are the other votes."""
    seats, found = range(len(others) + 1), set()
    for target in set(seats) - {seat}:
        tally = [[*others, target].count(each) for each in seats]
        if max(tally) > 1 and any(tally[wolf] == max(tally) for wolf in wolves):
            found.add(target)
    return found


check(winning_votes)

# %% [markdown]
# :::{exercise} Investigate
# An agent that plans for its team need not mind being suspected. Find the steps at which wins and
# votes received move the same way. Would the paper's reward have taken them?
# :::

# %% tags=["solution", "hide-cell"]
# Where both rise, the paper's reward would have called a gain a loss.
moves = pd.DataFrame({name: effect.difference for name, effect in steps.items()}).T
show(moves[moves.won * moves.votes_received > 0].rename_axis("step").reset_index())
