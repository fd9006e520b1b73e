# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 10. The ceiling: where is the plan's gain lost?
#
# [The last chapter's](./09_actor.ipynb) planner lowers suspicion only a little, and we shall see
# that it wins hardly more than no plan. Is planning useless in this game, or is one of our parts too weak? To find out, we put a
# perfect part in place of one of ours, and see whether the gain appears. All the games are
# **simulated**.

# %% tags=["parameters"]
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

from multimind.arena import OracleTable, Table, arm_row, compare, play_games, promise
from multimind.display import (
    bootstrap_interval,
    change,
    figure,
    mean_interval,
    overturned,
    panel,
    panels,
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
# So the agent keeps to three more rules:
#
# - It never backs a player whose story cannot be true with its own.
# - It changes sides on a player, or accuses a third, only after it has heard a story that is
#   theirs, names them, or clashes with theirs. Even then only its opinions may, and not its plan.
# - Its plan names no card for a player but the Werewolf, or the one that they claim.
#
# Here is all that it says in one game, without the rules and with them.

# %%
ours = player("multimind", checkpoint="counterfactual", budget=budget)
for kind in (player(ours, consistent=False), ours):
    game = Table([kind] + ["bayes"] * 4, seed).play(game_number)
    print(*(said.text for said in game.statements[game_number % 5 :: 5]), "", sep="\n")

# %% [markdown]
# ## Better parts
#
# The planner asks its belief model what the others would believe after each statement. Two models
# answer that with no training at all.
#
# - The **onlooker** is [the Bayesian listener](./03_listener.ipynb), with no night of its own. It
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
# The control is the same consistent speaker with no plan. The arms, the deals and the tests were
# [fixed before the run](./plan.md), but for the last arm. We added that after seeing the others,
# to ask what the rules of talk cost.

# %%
ARMS = {
    "bayes": "bayes",
    "no plan": player(ours, search=no_plan),
    "ours": ours,
    "perfect search": player(ours, search=every_plan, budget=10**6),
    "onlooker": player(ours, reasoner="onlooker"),
    "oracle": player(ours, reasoner="oracle"),
    "oracle, for the win": player(ours, reasoner="oracle", objective="win"),
    "ours, with no rules": player(ours, consistent=False),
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
HABITS = {"reverses": "both backs and accuses a player", "accuses three": "accuses three players"}
habits = pd.DataFrame(
    {"arm": arm} | {words: percent_interval(rows[habit]) for habit, words in HABITS.items()}
    for arm, rows in arms.items()
)
show(habits, digits=1, caption="The per cent of games in which each arm talks so.")

# %% [markdown]
# ## Where the gain is lost

# %%
over_no_plan = {arm: compare(arms[arm], arms["no plan"]) for arm in list(ARMS)[2:]}
wins = {arm: change(effect) for arm, effect in over_no_plan.items()}
gains = pd.DataFrame(
    {"arm": arm, "points of wins": wins[arm]}
    | {"votes received": change(effect, "votes_received").text(2)}
    | {"points of true suspicion": change(effect, "suspicion")}
    for arm, effect in over_no_plan.items()
)
show(gains, digits=1, caption="Each planner less the same speaker with no plan.")

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
plot_intervals(wins, panel(3), "wins gained (points)")
figure(
    "ceiling",
    "What a plan adds to the win rate, as each part is made better. The belief model matters, and the search does not.",
)

# %% [markdown]
# Two bars may overlap while their arms clearly differ, since they share the luck of the control.
# So we test each step by itself, and correct for the ten tests by
# [Holm's method](./glossary.md#holms-method).

# %%
PAIRS = [(arm, "no plan") for arm in list(ARMS)[2:7]] + [("no plan", "bayes")]
PAIRS += [(arm, "ours") for arm in ("perfect search", "onlooker", "oracle")]
PAIRS += [("oracle, for the win", "oracle")]
steps = {f"{arm} less {other}": compare(arms[arm], arms[other]) for arm, other in PAIRS}
holm = multipletests([effect.p["won"] for effect in steps.values()], method="holm")[1]

# %%
tests = pd.DataFrame({"points of wins": map(change, steps.values()), "Holm": holm}, list(steps))
shown = tests.assign(Holm=tests.Holm.map("{:.2g}".format)).rename_axis("comparison")
show(shown.reset_index(), digits=1, caption="The planned tests, with corrected p-values.")

# %% [markdown]
# ## What is wrong with our model?
#
# A planner does not need to know what the others believe. It needs to know how a statement will
# *change* that. So we take one turn of a game, draw a plan at random, and set each model's forecast
# of its effect beside what it truly does to the listeners.


# %%
def forecasts(positions, seed):
    models = {"the paper's recipe": "selfplay", "ours": "counterfactual", "onlooker": "onlooker"}
    random_plan = player("multimind", search="random", budget=1)
    return pd.DataFrame(
        {"model": name} | promise(player(random_plan, reasoner=model), number, seed)
        for name, model in models.items()
        for number in range(positions)
    )[["model", "position", "plan_predicted", "plan_true"]]


settings = {"positions": positions, "seed": seed + 6701}
options = {"models": ["selfplay", "counterfactual"], "sample": {"positions": 4}}
effects = results("ceiling-forecasts", forecasts, settings, **options)


# %%
def correlation(rows):
    pairs = rows[["plan_predicted", "plan_true"]]
    return bootstrap_interval(
        lambda drawn: np.corrcoef(drawn.T)[0, 1], pairs, rows.position, draws=300, seed=seed
    )


models = dict(list(effects.groupby("model", sort=False)))
correlations = {name: correlation(rows) for name, rows in models.items()}

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
for ax, (name, rows) in zip(panels(3, 3), models.items(), strict=True):
    ax.plot(100 * rows.plan_true, 100 * rows.plan_predicted, ".", alpha=0.3)
    ax.set(
        xlabel="true effect (points)", ylabel="forecast (points)", xlim=(-15, 15), ylim=(-15, 15)
    )
    ax.set_title(f"{name}\nr = {correlations[name]:.2f}")
figure(
    "forecast-effects",
    "A random plan's effect on the listeners' suspicion of the speaker, as forecast and in truth. Only the onlooker's dots follow the diagonal. A few lie outside the frame.",
)

# %% [markdown]
# ## The answer

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
found, clear = tests["points of wins"], tests.Holm < 0.05
rules = change(compare(arms["ours"], arms["ours, with no rules"]))
overturned(
    {
        "our plan gains a little": clear["ours less no plan"],
        "a perfect search adds nothing clear": not clear["perfect search less ours"],
        "better models add wins": clear["onlooker less ours"] and clear["oracle less ours"],
        "planning for the win loses": found["oracle, for the win less oracle"].high < 0,
        "the rules cost no clear loss": rules.high > 0,
    }
)
prose(f"""
In the belief model. On these deals our plan gains {found["ours less no plan"]:.1f} points, and a
perfect search adds only {found["perfect search less ours"]:.1f} to that. With the onlooker the
same planner gains {found["onlooker less no plan"]:.1f}, and with the oracle
{found["oracle less no plan"]:.1f}. The onlooker hears nothing secret, so its gain is one that a
Transformer could learn. Its forecasts correlate {correlations["onlooker"]:.2f} with the truth, and
ours {correlations["ours"]:.2f}. [The next chapter](./11_foresight.ipynb) closes that gap.

Our other objective does not help either. With the oracle, planning for the win in place of looking
innocent moves the win rate by {found["oracle, for the win less oracle"]:.1f} points.

Without the rules of talk, our plan gains {wins["ours, with no rules"]:.1f}. So the rules are worth
{rules:.1f} points: talking sense costs nothing, and may help. The next chapter finds that a random
plan, under the same rules, gains nearly as much as ours.

The oracle is a ceiling only for plans of this kind: three acts added to a fixed story, and judged
by their effect at once. A planner that also chose its story, or looked a turn ahead, might pass it.
""")

# %% [markdown]
# ## Exercises

# %% [markdown]
# ### Exercise 1: Predict
#
# Here is a model that knows exactly what every listener believes now, and expects no statement to
# change it. It would score well on the paper's loss. How much would its plan gain?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Nothing beyond what a blind choice gains. Every plan gets the same reward, so the search has no
# reason to prefer one. A loss on beliefs can be low while the model is of no use to a planner.

# %% [markdown]
# ### Exercise 2: Write it
#
# A planner says the plan whose *forecast* suspicion is lowest. What does a wrong forecast cost it?


# %% tags=["attempt", "remove-output"]
def lost_by(forecast, truth):
    """From two arrays with a suspicion for each plan: how much more it draws than it had to."""
    return ...


check(lost_by)

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Choose by the forecast, and pay by the truth. Only the order of the forecasts matters, so a model
# may be far off on every plan and lose nothing.


# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
def lost_by(forecast, truth):
    """From two arrays with a suspicion for each plan: how much more it draws than it had to."""
    return truth[forecast.argmin()] - truth.min()


check(lost_by)

# %% [markdown]
# ### Exercise 3: Investigate
#
# Who gains more from the oracle: a player who ends as a Werewolf, or one of the village?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# The Werewolf, though the intervals overlap. Both gain, so looking innocent helps even
# those who are. This split was not planned, and is only a hint.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
gap = 100 * (arms["oracle"].won - arms["no plan"].won)
by_team = gap.groupby(arms["oracle"].team)
show(pd.DataFrame({"team": team, "points": mean_interval(g)} for team, g in by_team), digits=1)
