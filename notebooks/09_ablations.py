# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Which parts of the planner matter?
#
# The paper {cite:p}`zhang2025multimind` credits its wins to a tree search over a belief model. To
# test that, we change one part at a time: the search, its budget, the length of a plan, the actor, and
# the model itself. Every arm is one seat among four `bayes` players, on the same deals. Those
# players' beliefs are known exactly, so we can see what the paper could not: whether they really
# suspect the agent less. All the games are **simulated**.

# %% tags=["parameters"]
seed = 0
checkpoint = "auto"  # the default model of `multimind`
n_positions = 30  # planned against random statements, in this run
workers = 2
# The recorded experiments. Change one of these or a setting above, and its experiment runs now.
games = 1020  # an arm
searches = ["mcts", "random", "depth-first", "breadth-first", "climb"]
budget = 500  # the paper's
small_budget = 150  # for the depths and the controls
budgets = [50, 150]
depths = [1, 2, 3, 4, 5]
positions = 1000

# %% tags=["hide-input"]
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns

from multimind.arena import Table, compare, play_arm, promise, results
from multimind.display import (
    change,
    effects_table,
    interval,
    keep_figure,
    mean_interval,
    plot_effects,
    show,
    use_style,
)
from multimind.exercises import check
from multimind.players import player

use_style()

# %% [markdown]
# ## Does a planned statement work?
#
# Before whole games, one statement. Five `bayes` players talk until some point of the day. Then the next
# speaker adds to its own words either what the paper's search chooses, or a random plan. For each, we set
# the change in suspicion that the model **predicted** of the plan beside the **true** change in the four
# listeners' posteriors.


# %%
def planner(**options):
    return player("multimind", **{"checkpoint": checkpoint} | options)


def one_position(number, seed, checkpoint, budget):
    plans = {"planned": {"budget": budget}, "random": {"search": "random", "budget": 1}}
    for name, options in plans.items():
        found = promise(planner(checkpoint=checkpoint, **options), number, seed)
        yield {
            "position": number,
            "statement": name,
            "predicted": found["plan_predicted"],
            "true": found["plan_true"],
            "says": found["says"],
        }


# %%
def try_positions(positions, **settings):
    rows = pd.DataFrame(row for n in range(positions) for row in one_position(n, **settings))
    return rows.drop(columns="says")


MODELS = Table([planner()] * 5).model_names()
settings = {"seed": seed + 7100, "checkpoint": checkpoint, "budget": budget}
show(pd.DataFrame(one_position(7, **settings)).drop(columns="position"))

# %% [markdown]
# That is one position. Here are {eval}`n_positions` new ones, and then {eval}`f"{positions:,}"`.

# %%
live = try_positions(n_positions, **settings | {"seed": seed + 7101})
many = results(
    "ablation-positions",
    try_positions,
    {"positions": positions} | settings,
    models=MODELS,
    sample={"positions": 5},
)

# %% tags=["hide-input"]
show(
    pd.DataFrame(
        {"positions": len(rows), "statement": name}
        | {f"{c} change, points": interval(100 * rows[c], digits=1) for c in ("predicted", "true")}
        for frame in (live, many)
        for name, rows in frame.groupby("statement")
    )
)

# %%
# | label: fig-promises
# | caption: What a plan changes in the listeners' suspicion of the speaker, as predicted and as it truly was. Points above the line are plans that worked less well than the model promised.
fig, ax = plt.subplots(figsize=(6.5, 3.8))
points = many.assign(predicted=100 * many.predicted, true=100 * many.true)
sns.scatterplot(
    points, x="predicted", y="true", hue="statement", s=8, alpha=0.6, linewidth=0, ax=ax
)
ax.axline((0, 0), slope=1, color="grey", lw=1)
ax.set(xlabel="predicted change (points)", ylabel="true change (points)")
keep_figure("promises")

# %% tags=["remove-cell"]
wide = 100 * many.pivot(index="position", columns="statement")
promised, delivered = (
    mean_interval(wide[c].planned - wide[c].random) for c in ("predicted", "true")
)

# %% [markdown]
# Against a random plan in the same position, the model promises {eval}`promised.text(1)`
# points of suspicion, and the listeners deliver {eval}`delivered.text(1)`. A search that picks the
# best of hundreds of guesses also picks the most hopeful errors among them.
#
# ## Search and budget
#
# An arm is a name and a player with its options. Each plays {eval}`f"{games:,}"` games, a third of
# them on each of three table seeds.


# %%
def play_arms(arms, games, seed, work=None):
    rows = []
    for place, (name, kind) in enumerate(arms.items()):
        for k in range(3):
            out = work / f"{place}-{k}" if work else None
            played = play_arm(kind, "bayes", games // 3, seed=seed + k, workers=workers, out=out)
            rows.append(played.assign(arm=name))
    return pd.concat(rows)


def family(name, arms):
    settings = {"arms": arms, "games": games, "seed": seed + 7000}
    models = sorted({m for kind in arms.values() for m in Table([kind] * 5).model_names()})
    return results(f"ablation-{name}", play_arms, settings, models=models, sample={"games": 3})


# %%
arms = {
    f"{search}, {budget}": planner(search=search, budget=budget) for search in ["mcts", *searches]
}
by_search = family("search", arms)

# %%
arms = {f"{s}, {b}": planner(search=s, budget=b) for s in ("mcts", "climb") for b in budgets}
by_budget = family("budget", arms)

# %% [markdown]
# The first row is the paper's agent, and the others are paired differences from it. A difference
# whose interval covers zero is not proof of no effect: *could detect* is the smallest true
# difference in wins that these games would have found four times in five. Suspicion is the
# opponents' true suspicion of the agent at the end of the talk, where 20 is an even share.

# %%
paper = f"mcts, {budget}"
searched = pd.concat([by_search, by_budget[~by_budget.arm.isin(by_search.arm)]])
search_effects = {
    name: compare(rows, by_search[by_search.arm == paper])
    for name, rows in searched.groupby("arm", sort=False)
}
show(effects_table(search_effects, paper))

# %%
# | label: fig-search
# | caption: Each search and budget against the paper's, with 95% intervals. True suspicion responds to changes that are too small to show in wins.
plot_effects(search_effects, paper)
keep_figure("search")

# %% [markdown]
# ## Why three acts?
#
# The paper stops a plan at three acts, and does not say why. We let its search go from one
# to five, at {eval}`small_budget` evaluations.

# %%
arms = {
    f"depth {depth}": planner(budget=small_budget, depth=depth) for depth in sorted({3, *depths})
}
by_depth = family("depth", arms)

# %%
three = by_depth[by_depth.arm == "depth 3"]
depth_effects = {name: compare(rows, three) for name, rows in by_depth.groupby("arm")}
show(effects_table(depth_effects, "depth 3"))

# %% [markdown]
# ## How closely should the actor obey?
#
# The paper does not say. Our default, **advised**, adds the plan to its own opinions. An **obedient** actor keeps only its
# story, and a **literal** one says the plan and nothing else. All three get the same model and budget here.

# %%
[model] = MODELS or [checkpoint]
arms = {a: planner(checkpoint=model, budget=small_budget, actor=a) for a in ("obedient", "literal")}
by_actor = pd.concat([three.assign(arm="advised"), family("actor", arms)])

# %%
actor_effects = {name: compare(rows, three) for name, rows in by_actor.groupby("arm", sort=False)}
show(effects_table(actor_effects, "advised"))

# %% [markdown]
# ## Is it the belief model at all?
#
# A planner could gain just from saying more. So we give the same speaker a random plan, and the plan of a model that was
# never trained. Silence is the floor: an ablation says nothing of an agent that does no better than that.

# %%
arms = {
    "the paper's recipe": planner(checkpoint="selfplay", budget=small_budget),
    "untrained reasoner": planner(checkpoint="untrained", budget=small_budget),
    "a random plan": planner(search="random", budget=1),
    "no plan": "bayes",
    "silent": "silent",
}
controls = family("controls", arms)

# %%
both = pd.concat([three.assign(arm="trained reasoner"), controls])
control_effects = {name: compare(rows, three) for name, rows in both.groupby("arm", sort=False)}
show(effects_table(control_effects, "trained reasoner"))


# %% tags=["remove-cell"]
def of(effects, name, measure="won"):
    return change(effects[name], measure).text(1) if name in effects else "(not run)"


def widest(effects, reference):
    changes = {name: change(effect) for name, effect in effects.items() if name != reference}
    name = max(changes, key=lambda name: abs(changes[name].mean), default=None)
    return f"{changes[name].text(1)} points, for {name}" if name else "(not run)"


# %% [markdown]
# ## The answer
#
# **One statement.** Beside a random plan, the search's plan changes the listeners' suspicion of the speaker by
# {eval}`delivered.text(1)` points. The model had promised {eval}`promised.text(1)`.
#
# **The floor.** Silence changes the agent's wins by {eval}`of(control_effects, "silent")` points. With an obedient actor the change is
# {eval}`of(actor_effects, "obedient")`, and with a literal one {eval}`of(actor_effects, "literal")`.
#
# **The search.** In place of MCTS, random search changes the wins by {eval}`of(search_effects, f"random, {budget}")` points, depth-first by
# {eval}`of(search_effects, f"depth-first, {budget}")` and breadth-first by {eval}`of(search_effects, f"breadth-first, {budget}")`. The largest
# change from three acts to another length is {eval}`widest(depth_effects, "depth 3")`.
#
# **The model.** An untrained one changes the wins by {eval}`of(control_effects, "untrained reasoner")` points, and the listeners' true
# suspicion by {eval}`of(control_effects, "untrained reasoner", "suspicion")`. With no plan at all, the two are
# {eval}`of(control_effects, "no plan")` and {eval}`of(control_effects, "no plan", "suspicion")`.
#
# These arms are too small to see a difference in wins under about two points. This page also makes dozens of comparisons, so a few will
# look clear by luck, and [the chapter on significance](./11_significance.ipynb) corrects for that.

# %% [markdown]
# ## Exercises
#
# :::{exercise} Predict
# A thousand statements are truly all alike, and a model scores each with an error whose standard
# deviation is 1. What does it promise for its favourite of 10, and of 500? What is delivered?
# :::

# %% tags=["solution", "hide-cell"]
# Nothing is delivered. A larger budget only makes a larger promise.
errors = np.random.default_rng(seed).normal(size=(1000, 500))
print(errors[:, :10].max(1).mean().round(1), errors.max(1).mean().round(1))

# %% [markdown]
# :::{exercise} Write it
# Work out the column *could detect*, by the normal approximation.
# :::


# %% tags=["attempt", "remove-output"]
def detectable(spread, n):
    """The true difference that n paired games find 80% of the time at the 5% level, two-sided.

    `spread` is the standard deviation of one game's difference.
    """
    return ...


check(detectable)


# %% tags=["solution", "hide-cell"]
def detectable(spread, n):
    """The true difference that n paired games find 80% of the time at the 5% level, two-sided.

    `spread` is the standard deviation of one game's difference.
    """
    return (1.96 + 0.84) * spread / np.sqrt(n)


check(detectable)

# %% [markdown]
# :::{exercise} Investigate
# Is being suspected less the same as winning more? Correlate the two over the arms of this page,
# and then over the games of one arm, by team.
# :::

# %% tags=["solution", "hide-cell"]
# A villager who escapes suspicion may only have pushed it on to another villager.
means = pd.concat([searched, by_depth, controls]).groupby("arm")[["won", "suspicion"]].mean()
print("over arms:", round(means.won.corr(means.suspicion), 2))
for team, games_of in three.groupby("team"):
    print(f"over games, as {team}:", round(games_of.won.corr(games_of.suspicion), 2))
