# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 27. The ceiling: where is the plan's gain lost?
#
# In [the tournament](./07_tournament.ipynb), a plan made with our Transformer wins no more than no
# plan. Is planning useless in this game, or is one of our parts too weak? To find out, we put a
# perfect part in place of one of ours, and see whether the gain appears. All the games are
# **simulated**.

# %% jupyter={"source_hidden": true} tags=["parameters", "hide-input"]
# Parameters
seed = 0
game_number = 1  # the game that we read
workers = 2
# The recorded experiments. Change one of these, and its experiments run now.
games = 5000
budget = 500
positions = 1500

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Imports
import numpy as np
import pandas as pd
from statsmodels.stats.multitest import multipletests

# ruff: noqa: F401
from multimind.arena import OracleTable, Table, arm_row, compare, play_games, promise
from multimind.display import (
    bootstrap_interval,
    change,
    figure,
    mean_interval,
    overturned,
    panel,
    percent_interval,
    plot_intervals,
    prose,
    show,
    use_style,
)
from multimind.exercises import check
from multimind.game import ACCUSATIONS, Action
from multimind.planner import plan
from multimind.players import player
from multimind.results import results

use_style()

# %% [markdown]
# ## Talk that a person could get away with
#
# First we close a loophole. The planner's actor keeps each statement coherent, but it has no
# memory. So the planner may trust a player in one turn and accuse them in the next, for no reason.
# Our listeners do not mind, and people would. A gain that came from such talk would be worthless.
#
# With `consistent=True` it keeps to three more rules:
#
# - It never backs a player whose story cannot be true with its own.
# - It changes sides on a player, or accuses a third, only after it has heard a story that is
#   theirs, names them, or clashes with theirs. Even then only its opinions may, and not its plan.
# - Its plan names no card for a player but the Werewolf, or the one that they claim.
#
# Here is all that it says in one game, without the rules and with them.

# %%
ours = player("multimind", budget=budget, consistent=True)
for kind in (player(ours, consistent=False), ours):
    game = Table([kind] + ["bayes"] * 4, seed).play(game_number)
    print(*(said.text for said in game.statements[game_number % 5 :: 5]), "", sep="\n")

# %% [markdown]
# ## Better parts
#
# The planner asks its belief model what the others would believe after each statement. Two models
# answer that with no training at all.
#
# - The **onlooker** is [the Bayesian listener](./01_listener.ipynb), with no night of its own. It
#   hears only the public talk, as the Transformer does, and takes everyone to believe what it does.
# - The **oracle** asks the other players' own minds, so it is always right. That is cheating, and
#   only an `OracleTable` allows it.
#
# For a perfect search, we let MCTS choose the face and the tone, and then score every plan.


# %%
def plans_after(node, problem):
    yield node
    if len(node.acts) < problem.depth:
        for act in set(range(len(problem.acts))) - set(problem.barred(node.acts)):
            yield from plans_after(node.then(act), problem)


def every_plan(tree, rng):
    found = plan(tree.problem, rng, search="mcts", budget=budget).best
    tree.score(list(plans_after(found._replace(acts=()), tree.problem)))


def no_plan(tree, rng):
    tree.score(tree.problem.stems[:1])


# %% [markdown]
# Each arm differs from `ours` in one part, but for `bayes` and the last. The control is the same
# consistent speaker with no plan. The arms, the deals and the tests were
# [fixed before the run](./plan.md).

# %%
ARMS = {
    "bayes": "bayes",
    "no plan": player(ours, search=no_plan),
    "ours": ours,
    "perfect search": player(ours, search=every_plan, budget=10**6),
    "onlooker": player(ours, reasoner="onlooker"),
    "oracle": player(ours, reasoner="oracle"),
    "oracle, for the win": player(ours, reasoner="oracle", objective="win"),
}


# %% [markdown]
# Every arm takes one seat among four `bayes` players, on the same deals. We also note how it talks.


# %%
def talk_of(game, seat):
    acts = [act for said in game.statements[seat::5] for act in said.acts if act.target != seat]
    accused = {act.target for act in acts if act.action in ACCUSATIONS}
    supported = {act.target for act in acts if act.action is Action.SUPPORT}
    return {"reverses": int(bool(accused & supported)), "accuses three": int(len(accused) >= 3)}


def play(arm, games, budget, seed, work=None):
    table = OracleTable([ARMS[arm]] + ["bayes"] * 4, seed, suspicion=True)
    played = play_games(table, games, workers=workers, out=work, progress=games > 50)
    return pd.DataFrame(arm_row(g, n % 5) | talk_of(g, n % 5) for n, g in enumerate(played))


# %%
settings = {"games": games, "budget": budget, "seed": seed + 6700}
options = {"models": ["counterfactual"], "sample": {"games": 4}}
arms = {
    arm: results(f"ceiling-{number}", play, {"arm": arm} | settings, **options)
    for number, arm in enumerate(ARMS)
}


# %%
def forecasts(positions, seed):
    models = {"the paper's recipe": "selfplay", "ours": "counterfactual", "onlooker": "onlooker"}
    random_plan = player("multimind", consistent=True, search="random", budget=1)
    return pd.DataFrame(
        {"model": name} | promise(player(random_plan, reasoner=model), number, seed)
        for name, model in models.items()
        for number in range(positions)
    )[["model", "position", "plan_predicted", "plan_true"]]


settings = {"positions": positions, "seed": seed + 6701}
options = {"models": ["selfplay", "counterfactual"], "sample": {"positions": 4}}
effects = results("ceiling-forecasts", forecasts, settings, **options)
