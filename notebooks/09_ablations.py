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
# test that, we change one part at a time: the search, its budget, the length of a statement, and
# the model itself. Every arm is one seat among four `bayes` players, on the same deals. Those
# players' beliefs are known exactly, so we can see what the paper could not: whether they really
# suspect the agent less. All the games are **simulated**.

# %% tags=["parameters"]
seed = 0
checkpoint = "selfplay"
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
from dataclasses import replace

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns

from multimind.actor import voice
from multimind.arena import Table, compare, play_arm, play_until, results
from multimind.display import (
    change,
    effects_table,
    interval,
    keep_figure,
    mean_interval,
    plot_effects,
    show,
    use_style,
    verdict,
)
from multimind.exercises import check
from multimind.paths import out_folder
from multimind.players import BayesPlayer, make_player, player, random_statement
from multimind.reasoner import Reasoner, preset, save_model

use_style()

# %% [markdown]
# ## Does a planned statement work?
#
# Before whole games, one statement. Five `bayes` players talk until some point of the day. Then
# the next speaker says either what the paper's planner chooses, or something random. For each, we
# set the change in suspicion that the model **predicted** beside the **true** change in the four
# listeners' posteriors.


# %%
def true_suspicion(game, speaker, *said):
    """The others' mean suspicion of the speaker, if they heard these statements next."""
    views = [game.view(seat) for seat in game.view(speaker).others]
    heard = [replace(view, statements=(*view.statements, *said)) for view in views]
    return np.mean([BayesPlayer(np.random.default_rng(0)).suspicion(v)[speaker] for v in heard])


def one_position(number, seed, checkpoint, budget):
    game, players, _ = Table(["bayes"] * 5, seed).deal(number)
    play_until(game, players, number % 15)
    view, rng = game.view(game.turn), np.random.default_rng([seed, number])
    agent = make_player(player("multimind", checkpoint=checkpoint, budget=budget), rng)
    choices = {"planned": agent.think(view).statement, "random": random_statement(view, rng)}
    before = true_suspicion(game, view.seat)
    for name, said in choices.items():
        beliefs = agent.reasoner(view).beliefs([*view.statements, said], 5)[-2:]
        yield {
            "position": number,
            "statement": name,
            "predicted": np.diff(beliefs[:, view.others, view.seat].mean(1))[0],
            "true": true_suspicion(game, view.seat, said) - before,
            "says": voice(said, view.players, rng).text,
        }


# %%
def try_positions(positions, **settings):
    rows = pd.DataFrame(row for n in range(positions) for row in one_position(n, **settings))
    return rows.drop(columns="says")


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
    models=[checkpoint],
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
# | caption: The change in the listeners' suspicion of the speaker, as predicted and as it truly was. Points above the line are statements that worked less well than the model promised.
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
# Against a random statement in the same position, the model promises {eval}`promised.text(1)`
# points of suspicion, and the listeners deliver {eval}`delivered.text(1)`. A search that picks the
# best of hundreds of guesses also picks the most hopeful errors among them. And this model hears no
# stories, so it cannot know that a claim clashes with one.
#
# ## Search and budget
#
# An arm is a name and a player with its options. Each plays {eval}`f"{games:,}"` games, a third of
# them on each of three table seeds.


# %%
def play_arms(arms, games, seed, work=None):
    """`arms` maps a name to a player, or to one player for each of the three seeds."""
    rows = []
    for place, (name, kinds) in enumerate(arms.items()):
        for k in range(3):
            kind = kinds if isinstance(kinds, str) else kinds[k]
            out = work / f"{place}-{k}" if work else None
            played = play_arm(kind, "bayes", games // 3, seed=seed + k, workers=workers, out=out)
            rows.append(played.assign(arm=name))
    return pd.concat(rows)


def planner(**options):
    return player("multimind", **{"checkpoint": checkpoint} | options)


def family(name, arms):
    settings = {"arms": arms, "games": games, "seed": seed + 7000}
    return results(
        f"ablation-{name}", play_arms, settings, models=[checkpoint], sample={"games": 3}
    )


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
# The paper stops a statement at three acts, and does not say why. We let its search go from one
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
# ## Is it the belief model at all?
#
# A planner could gain from its actor's words, or just from saying a lot. So we give the same
# actor, search and budget a reasoner that was never trained, with three different sets of random
# weights. And the planner could lose to `bayes` only because `bayes` reports its night, which the
# paper's eight actions cannot. So we also take the reports away from `bayes`.


# %%
def play_controls(budget, games, seed, work=None):
    files = [(work or out_folder()) / f"untrained-{k}.safetensors" for k in range(3)]
    for k, file in enumerate(files):
        save_model(Reasoner(preset("small"), seed=seed + k), file)
    arms = {
        "untrained reasoner": [planner(checkpoint=file, budget=budget) for file in files],
        "random statements": "bayes:noise=1",
        "silent": "silent",
        "bayes, eight actions": "bayes:reports=false",
        "bayes": "bayes",
    }
    return play_arms(arms, games, seed, work)


# %%
settings = {"budget": small_budget, "games": games, "seed": seed + 7000}
controls = results("ablation-controls", play_controls, settings, sample={"games": 3})

# %%
both = pd.concat([three.assign(arm="trained reasoner"), controls])
control_effects = {name: compare(rows, three) for name, rows in both.groupby("arm", sort=False)}
show(effects_table(control_effects, "trained reasoner"))


# %% tags=["remove-cell"]
def said(effect, measure="won"):
    found = change(effect, measure)
    things = {"won": ("wins more", "wins less", "wins neither clearly more nor less")}
    things["suspicion"] = (
        "is suspected more",
        "is suspected less",
        "is suspected neither clearly more nor less",
    )
    return f"{verdict(found, *things[measure])}, at {found.text(1)} points"


def of(effects, name, measure="won"):
    return said(effects[name], measure) if name in effects else "was not run"


arm_of = dict(list(both.groupby("arm")))
reports = compare(arm_of["bayes"], arm_of["bayes, eight actions"])
trained = compare(three, arm_of["untrained reasoner"])
script = compare(three, arm_of["bayes, eight actions"])
better_depths = [name for name, effect in depth_effects.items() if change(effect).low > 0]

# %% [markdown]
# ## The answer
#
# **One statement.** A planned statement leaves the speaker
# {eval}`verdict(delivered, "more suspected than", "less suspected than", "neither clearly more nor less suspected than")` a
# random one does, by {eval}`delivered.text(1)` points. The model had promised
# {eval}`promised.text(1)`.
#
# **The search.** With random search in place of MCTS, the agent
# {eval}`of(search_effects, f"random, {budget}")`. Depth-first, it
# {eval}`of(search_effects, f"depth-first, {budget}")`, and breadth-first it
# {eval}`of(search_effects, f"breadth-first, {budget}")`. Depths that clearly win more than three
# acts do: {eval}`", ".join(better_depths) or "none"`.
#
# **The model.** With a trained reasoner in place of an untrained one, the agent
# {eval}`said(trained)`, and {eval}`said(trained, "suspicion")`.
#
# **The vocabulary.** With its night reports, `bayes` {eval}`said(reports)`. Held to the same eight
# actions as that script, the paper's planner {eval}`said(script)`.
#
# This page makes dozens of comparisons, so a few will look clear by luck.
# [The chapter on significance](./11_significance.ipynb) corrects for that.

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
