# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 17. Ablations: which parts of the planner matter?
#
# The paper ([Zhang et al., 2025](./references.md#zhang-et-al-2025)) credits its wins to a tree
# search over a belief model. An [ablation](./glossary.md#ablation) tests such a claim by changing
# one part at a time. We change the search, its budget, the length of a plan, the actor, and the
# model itself.
#
# Every [arm](./glossary.md#arm) is one seat among four **simulated** `bayes` players, on the same
# deals. Their beliefs are known exactly, so we can see what the paper could not: whether they
# really suspect the agent less.

# %% jupyter={"source_hidden": true} tags=["parameters", "hide-input"]
# Parameters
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

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Imports
import numpy as np
import pandas as pd

from multimind.arena import Table, compare, play_arm, promise, results
from multimind.display import (
    change,
    effects_table,
    figure,
    mean_interval,
    overturned,
    plot_effects,
    prose,
    show,
    use_style,
)
from multimind.exercises import check
from multimind.players import player

use_style()

# %% [markdown]
# ## One statement
#
# Before whole games, one turn. The speaker adds to its own words either what the search chooses,
# or a random plan. For each, we set the change in suspicion that the model **predicted** beside
# the **true** change among the listeners.


# %%
def planner(**options):
    return player("multimind", **{"checkpoint": checkpoint} | options)


# %% jupyter={"source_hidden": true} tags=["hide-input"]
# The experiment: try both plans in many positions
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


def try_positions(positions, **settings):
    rows = pd.DataFrame(row for n in range(positions) for row in one_position(n, **settings))
    return rows.drop(columns="says")


MODELS = Table([planner()] * 5).model_names()
settings = {"seed": seed + 7100, "checkpoint": checkpoint, "budget": budget}
live = try_positions(n_positions, **settings | {"seed": seed + 7101})
many = results(
    "ablation-positions",
    try_positions,
    {"positions": positions} | settings,
    models=MODELS,
    sample={"positions": 5},
)

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Show the table
changes = pd.DataFrame(
    {"positions": len(rows), "plan": name}
    | {column: mean_interval(100 * rows[column]) for column in ("predicted", "true")}
    for frame in (live, many)
    for name, rows in frame.groupby("statement")
)
show(
    changes,
    digits=1,
    caption="The change in suspicion of the speaker, in points. The first two rows are from this run, and the last two are recorded.",
)

# %% [markdown]
# A planned statement works, and a random one does not. But it takes hundreds of positions to see
# that, since the effect is under one point.
#
# ## Search and budget
#
# Now whole games. An arm is a name and a player with its options. It plays a third of its games on
# each of three seeds.


# %% jupyter={"source_hidden": true} tags=["hide-input"]
# The experiment: play a family of arms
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
arms = {f"{s}, {b}": planner(search=s, budget=b) for s in ("mcts", "climb") for b in budgets}
by_budget = family("budget", arms)

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
paper = f"mcts, {budget}"
searched = pd.concat([by_search, by_budget[~by_budget.arm.isin(by_search.arm)]])
search_effects = {
    name: compare(rows, by_search[by_search.arm == paper])
    for name, rows in searched.groupby("arm", sort=False)
}


def report(effects, reference, name, caption):
    """A figure of the wins and the votes, with every number folded under it."""
    plot_effects(
        {arm: effect.loc[["won", "votes_received"]] for arm, effect in effects.items()},
        reference,
        apart=True,
    )
    figure(name, caption)
    show(
        effects_table(effects, reference),
        caption="The same in numbers, under the reference's own levels.",
        folded=True,
    )


report(
    search_effects,
    paper,
    "search",
    "Each search and budget beside the paper's, with 95% intervals. None clearly changes the wins.",
)

# %% [markdown]
# An interval that covers zero is not proof of no effect. So each folded table has a column *could
# detect*: the smallest true difference that these games would have found four times in five. For
# wins it is about two [points](./glossary.md#points). The tables also have the opponents'
# [true suspicion](./glossary.md#true-suspicion) of the agent, where 20% is an even share.
#
# ## Why three acts?
#
# The paper stops a plan at three acts, and does not say why. We let the
# [depth](./glossary.md#depth) go from one to five, on a smaller budget.

# %%
arms = {
    f"depth {depth}": planner(budget=small_budget, depth=depth) for depth in sorted({3, *depths})
}
by_depth = family("depth", arms)

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
three = by_depth[by_depth.arm == "depth 3"]
depth_effects = {name: compare(rows, three) for name, rows in by_depth.groupby("arm")}
report(
    depth_effects,
    "depth 3",
    "depth",
    "Each length of plan beside three acts. Longer plans draw fewer votes, and win no more.",
)

# %% [markdown]
# ## How closely should the actor obey?
#
# Our default [actor](./04_actor.ipynb) is **advised**: it adds the plan to its own opinions. An
# **obedient** one keeps only its story, and a **literal** one says the plan and nothing else.

# %%
[model] = MODELS or [checkpoint]
arms = {a: planner(checkpoint=model, budget=small_budget, actor=a) for a in ("obedient", "literal")}
by_actor = pd.concat([three.assign(arm="advised"), family("actor", arms)])

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
actor_effects = {name: compare(rows, three) for name, rows in by_actor.groupby("arm", sort=False)}
report(
    actor_effects,
    "advised",
    "actors",
    "Two other actors beside the advised one. The agent can do without its opinions, but not without its story.",
)

# %% [markdown]
# ## Is it the belief model at all?
#
# A planner could gain just from saying more. So we give the same speaker a random plan, and the
# plan of a model that was never trained. Silence is the floor: an ablation says nothing of an
# agent that does no better than that.

# %%
arms = {
    "the paper's recipe": planner(checkpoint="selfplay", budget=small_budget),
    "untrained reasoner": planner(checkpoint="untrained", budget=small_budget),
    "a random plan": planner(search="random", budget=1),
    "no plan": "bayes",
    "silent": "silent",
}
controls = family("controls", arms)

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
both = pd.concat([three.assign(arm="trained reasoner"), controls])
control_effects = {name: compare(rows, three) for name, rows in both.groupby("arm", sort=False)}
report(
    control_effects,
    "trained reasoner",
    "controls",
    "Each control beside the trained model. Most draw a few more votes, and only silence clearly loses.",
)

# %% [markdown]
# ## The answer

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
wide = 100 * many.pivot(index="position", columns="statement")
promised, delivered = (
    mean_interval(wide[c].planned - wide[c].random) for c in ("predicted", "true")
)
literal, silent = change(actor_effects["literal"]), change(control_effects["silent"])
untrained = control_effects["untrained reasoner"]
others = [*search_effects.values(), *depth_effects.values()]
overturned(
    {
        "a planned statement works": delivered.high < 0,
        "no search or depth changes the wins": all(
            change(e).low <= 0 <= change(e).high for e in others
        ),
        "the story matters": literal.high < 0,
        "training lowers suspicion": change(untrained, "suspicion").low > 0,
    }
)
prose(f"""
**The story matters most.** An actor that drops it loses {-literal:.1f} points of win rate, and
silence loses {-silent:.1f}.

**The model matters a little.** Beside a random plan, a planned statement lowers suspicion by
{-delivered:.1f} points. With an untrained model, the agent ends the day
{change(untrained, "suspicion"):.1f} points more suspected. That is too little to show in the
wins, which change by {change(untrained):.1f}.

**The search does not seem to matter.** No other search, budget or length of plan wins clearly
more or less than the paper's. These arms are too small to see a difference of under about two
points. This page also makes dozens of comparisons, so a few will look clear by luck, and
[chapter 20](./11_significance.ipynb) corrects for that.
""")

# %% [markdown]
# ## Exercises

# %% [markdown]
# ### Exercise 1: Predict
#
# A thousand statements are truly all alike, and a model scores each with an error whose standard
# deviation is 1. What does it promise for its favourite of 10, and of 500? What is delivered?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# It promises about 1.5 and 3, and nothing is delivered. The best of many guesses is the most
# hopeful error among them, so a larger budget only makes a larger promise. This is called the
# optimiser's curse.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
# Nothing is delivered. A larger budget only makes a larger promise.
errors = np.random.default_rng(seed).normal(size=(1000, 500))
print(errors[:, :10].max(1).mean().round(1), errors.max(1).mean().round(1))

# %% [markdown]
# ### Exercise 2: Write it
#
# Work out the column *could detect*, by the normal approximation.


# %% tags=["attempt", "remove-output"]
def detectable(spread, n):
    """The true difference that n paired games find 80% of the time at the 5% level, two-sided.

    `spread` is the standard deviation of one game's difference.
    """
    return ...


check(detectable)

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# A difference is called clear at 1.96 standard errors. A true difference of just that size falls
# short of it half of the time. To pass it four times in five, it has to be 0.84 standard errors
# larger.


# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
def detectable(spread, n):
    """The true difference that n paired games find 80% of the time at the 5% level, two-sided.

    `spread` is the standard deviation of one game's difference.
    """
    return (1.96 + 0.84) * spread / np.sqrt(n)


check(detectable)

# %% [markdown]
# ### Exercise 3: Investigate
#
# Is being suspected less the same as winning more? Correlate the two over the arms of this page,
# and then over the games of one arm, by team.

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Over the arms they seem the same, but nearly all of that comes from one point, the silent arm.
# Within an arm the link is only moderate.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
means = pd.concat([searched, by_depth, controls]).groupby("arm")[["won", "suspicion"]].mean()
print("over arms:", round(means.won.corr(means.suspicion), 2))
for team, games_of in three.groupby("team"):
    print(f"over games, as {team}:", round(games_of.won.corr(games_of.suspicion), 2))
