# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 12. A Transformer that foresees what a statement does
#
# [The ceiling](./12_foresight.ipynb) showed that the plan's gain is lost in the belief model. Can a
# Transformer that hears only the public talk learn what a statement will do? And how good must it
# be before it wins games? All the games are **simulated**.

# %% tags=["parameters"]
seed = 0  # of the training. The deals of the tests are always the ceiling's
workers = 2
# The recorded experiments. Change one of these, and its experiments run now.
training_games = 12000
training_epochs = 7
trial_games = 3000
trial_epochs = 4
positions = 1500
games = 5000  # at most the ceiling's 5,000 can be paired
other_games = 2000
budget = 500
seats = [3, 4, 5, 6, 7, 8, 9, 10]  # the tables at which it goes on learning
seats_games = [1500, 2500, 6000, 1500, 2500, 300, 200, 200]  # at each of them
seats_epochs = 6
tested_seats = [4, 5, 6, 7]
tested_games = 4000  # at each of them

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Imports
from inspect import getsource

import numpy as np
import pandas as pd
from safetensors.numpy import load_file
from statsmodels.stats.multitest import multipletests

from multimind.arena import Table, play_arm, promise
from multimind.arena.seeds import seeded_difference
from multimind.display import (
    Interval,
    bootstrap_interval,
    figure,
    mean_interval,
    overturned,
    panel,
    plot_intervals,
    prose,
    show,
    use_style,
)
from multimind.exercises import check
from multimind.fitting import plan_examples, train_foresight
from multimind.fitting.foresight import foresight_loss
from multimind.formats import write_arrays
from multimind.paths import product
from multimind.players import player
from multimind.reasoner import Foresight
from multimind.results import made, recorded, results

use_style()

# %% [markdown]
# ## One position, many plans
#
# The paper's model learns from what was said. But a planner asks what would happen if something
# *else* were said. So at every turn we stop the speaker after its story, and try several plans on
# copies of the listeners. Each copy's exact row of probabilities is a label. All else is equal
# between the plans, so the differences between their labels are the plans' effects.
#
# `plan_examples` does that for every turn of some games. It tries eight plans: none, the opinions
# that the speaker really gave, and six random ones. One seat adds random plans to its real
# statements too, so that the model also meets a planner's earlier turns.

# %%
first = player("multimind", checkpoint="counterfactual", budget=budget)  # the ceiling's "ours"
explorer = player(first, search="random", budget=1)
for name, values in plan_examples(Table([explorer] + ["bayes"] * 4, seed), 2).items():
    print(name, values.shape)

# %% [markdown]
# Two games give 30 positions. Each has a table of who has said what of whom, its speaker, the eight
# plans as a mark for each target and action, and the belief matrix $B$ after each plan. The
# players' nights reach only those labels, and never the tables.


# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Keep the examples in a file, so that a stopped run finds them again
def gather(games, seed, file, reports=True, n_players=5, explorer=explorer):
    if not file.exists():
        table = Table([explorer] + ["bayes"] * (n_players - 1), seed)
        write_arrays(file, plan_examples(table, games, reports=reports, workers=workers), {})
    return load_file(file)


def first_games(examples, games):
    return {name: values[: 15 * max(games, 2)] for name, values in examples.items()}


# %% [markdown]
# ## A token for each seat
#
# `Foresight` departs from [the paper's Transformer](./07_transformer.ipynb) in four ways. All are
# **ours**.
#
# 1. **Its tokens are the seats**, and not the acts. What two players have said of each other is
#    added to the keys and values between them. No weight belongs to a seat's number, so what it
#    learns of one pair holds for every pair.
# 2. **It hears the stories** of the night, with the cards seen, and is told where two of them clash.
# 3. **It foresees every act at once.** Beside the scores that make $B$, it gives what each act
#    would add to them. A plan's effect is the sum of its acts' effects, as evidence adds in log odds.
# 4. **It ignores faces and tones**, as these listeners do.

# %% [markdown]
# The paper's loss is the divergence of $B$ from its label. Most of that is the listeners' secrets,
# which no public model can know, and an act's effect is tiny beside it. The secrets largely cancel
# in the difference between two plans, so we add a loss on those differences.

# %%
print(getsource(foresight_loss))

# %% [markdown]
# `train_foresight` minimises that loss. We run it three times on the same games, from different
# seeds. A fourth copy gets only a glimpse of them, and will be our mediocre model.

# %%
SEEDS = ["foresight", "foresight-2", "foresight-3"]
MODELS = [*SEEDS, "foresight-brief"]


def train_all(games, epochs, seed, work):
    examples, curves = gather(games, seed, work / "examples"), []
    for number, name in enumerate(MODELS):
        model = Foresight(seed=seed + number)
        data, passes = (examples, epochs) if name in SEEDS else (first_games(examples, 200), 4)
        options = {"epochs": passes, "seed": seed + number, "resume": work / name}
        curves.append(pd.DataFrame(train_foresight(model, [data], **options)))
        model.save(product(f"data/models/{name}.safetensors"))
    return pd.concat(curves, keys=MODELS, names=["model"]).reset_index("model")


settings = {"games": training_games, "epochs": training_epochs, "seed": seed + 6800}
files = [f"{name}.safetensors" for name in MODELS]
curves = results("foresight-training", train_all, settings, models=["counterfactual"], makes=files)
trained = {name: made(curves, name) for name in MODELS}

# %% [markdown]
# ## Does it foresee?
#
# Here it takes over three turns of games that it has never seen. Beside each statement is what it
# expects its plan to do to the others' suspicion of it, and what the plan truly does.

# %%
planners = {name: player(first, checkpoint=model) for name, model in trained.items()}
promises = pd.DataFrame(promise(planners["foresight"], number, 6702) for number in (3, 7, 11))

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Show the table
points = {"forecast": 100 * promises.plan_predicted, "truth": 100 * promises.plan_true}
show(promises[["says"]].assign(**points), digits=1, caption="Three plans, in points of suspicion.")

# %% [markdown]
# Three turns prove nothing. So we score it as the last chapter scored the other models, on the same
# random plans at the same positions.


# %%
def forecasts(positions, seed):
    random_plan = player("multimind", search="random", budget=1)
    return pd.DataFrame(
        {"model": name} | promise(player(random_plan, checkpoint=model), number, seed)
        for name, model in trained.items()
        for number in range(positions)
    )[["model", "position", "plan_predicted", "plan_true"]]


options = {"models": list(trained.values()), "sample": {"positions": 4}}
effects = results(
    "foresight-forecasts", forecasts, {"positions": positions, "seed": 6701}, **options
)


# %%
def correlation(rows):
    pairs = rows[["plan_predicted", "plan_true"]]
    return bootstrap_interval(
        lambda drawn: np.corrcoef(drawn.T)[0, 1], pairs, rows.position, draws=300, seed=0
    )


earlier = recorded("ceiling-forecasts").replace("ours", "counterfactual")
scored = pd.concat([earlier, effects], ignore_index=True).groupby("model", sort=False)
accuracy = {name: correlation(rows) for name, rows in scored}
show(
    pd.DataFrame({"model": list(accuracy), "correlation": list(accuracy.values())}),
    digits=2,
    caption="How well each model foresees what a random plan does to suspicion of the speaker.",
)

# %% [markdown]
# ## Does it win?
#
# It plays the ceiling's deals among `bayes`, whose minds it learned. It also plays among `cloned`,
# and among one player from each family of [the population](./16_beyond.ipynb), whom it has never
# met. The tests were [fixed before the run](./plan.md#foresight).


# %%
def nothing_added(tree, rng):
    tree.score(tree.problem.stems[:1])


ARMS = planners | {
    "no plan": player(first, search=nothing_added),
    "random plan": player(first, search="random", budget=1),
    "the paper's recipe": player(first, checkpoint="selfplay"),
}
OPPONENTS = {"bayes": "bayes", "cloned": "cloned"}
OPPONENTS["population"] = ["gut", "sleuth", "partisan", "lifelike"]


def play(arm, among, games, budget, work=None):
    return play_arm(ARMS[arm], OPPONENTS[among], games, seed=6700, workers=workers, out=work)


def played(arm, among="bayes"):
    settings = {"arm": arm, "among": among, "budget": budget}
    settings["games"] = games if among == "bayes" else other_games
    options = {"models": Table([ARMS[arm]] * 5).model_names(), "sample": {"games": 3}}
    return results(f"foresight-{among}-{list(ARMS).index(arm)}", play, settings, **options)


# %%
ours = {among: [played(name, among) for name in SEEDS] for among in OPPONENTS}
controls = {among: played("no plan", among) for among in ("cloned", "population")}
others = {arm: played(arm) for arm in ARMS if arm not in (*SEEDS, "no plan")}
CEILING = {"no plan": 1, "counterfactual": 2, "onlooker": 4, "oracle": 5}
others |= {arm: recorded(f"ceiling-{number}") for arm, number in CEILING.items()}
controls["bayes"] = others["no plan"]

# %% [markdown]
# A gain might be the luck of the deals, or of one training. These
# [intervals](./glossary.md#interval) cover both.


# %%
def lead(copies, control):
    """Points of wins over the control, for an arm with a copy from each seed; and its p-value."""
    shared = min(len(copies[0]), len(control))
    arm, other = ([100 * rows.won[:shared] for rows in side] for side in (copies, [control]))
    found = seeded_difference(np.array(arm), np.array(other))
    return Interval(found["difference"], found["low"], found["high"]), found["p"]


leads = {f"less no plan, among {among}": lead(ours[among], controls[among]) for among in OPPONENTS}
leads |= {f"less {arm}": lead(ours["bayes"], others[arm]) for arm in ("counterfactual", "onlooker")}
tests = pd.DataFrame(leads.values(), list(leads), ["points of wins", "p"])
tests["Holm"] = multipletests(tests.pop("p"), method="holm")[1]

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Show the table
shown = tests.assign(Holm=tests.Holm.map("{:.2g}".format)).rename_axis("Foresight").reset_index()
show(shown, digits=1, caption="The mean of three seeds. The last two rows are among bayes.")

# %% [markdown]
# ## How good must a theory of mind be?
#
# We now have models of every quality, from a random choice to the oracle. Each drives the same
# planner, on the same deals.

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
LABELS = {  # each with its offset, in points
    "random plan": ("a random\nplan", -4, 22, "right"),
    "the paper's recipe": ("the paper's recipe", 6, -14, "left"),
    "counterfactual": ("counterfactual", 0, 26, "center"),
    "foresight-brief": ("Foresight, briefly trained", 6, -3, "left"),
    "foresight": ("Foresight's three seeds", -6, 6, "right"),
    "onlooker": ("onlooker", -6, -10, "right"),
    "oracle": ("oracle", -6, -3, "right"),
}
games_of = others | dict(zip(SEEDS, ours["bayes"], strict=True))
exactness = {"random plan": 0, "oracle": 1} | {name: r.mean for name, r in accuracy.items()}
ax = panel(3.4)
for name, r in exactness.items():
    gain = lead([games_of[name]], others["no plan"])[0]
    colour = "C1" if name in MODELS else "C0"
    ax.errorbar(r, gain.mean, gain.high - gain.mean, marker="o", color=colour)
    words, *offset, side = LABELS.get(name, ("", 0, 0, "left"))
    place = {"xytext": offset, "textcoords": "offset points", "ha": side}
    ax.annotate(words, (r, gain.mean), fontsize="small", color=colour, **place)
ax.axhline(0, color="grey", lw=1)
ax.set_xlim(-0.22, 1.05)
ax.set(xlabel="correlation of forecast and true effect", ylabel="wins gained (points)")
figure(
    "accuracy",
    "What a plan adds to the win rate among bayes, by how well its model foresees. The bars are 95% intervals.",
)

# %% [markdown]
# ## Which parts of the recipe matter?
#
# We take out one part at a time, and train from three seeds on a quarter of the games. Each model is
# scored on held-out games of its own table, so these numbers compare only with each other.

# %%
TRIALS = {
    "all of it": {},
    "no loss on differences": {"differences": 0},
    "one random plan a position": {"plans": [0, 2]},
    "only what was really said": {"plans": [0, 1]},
    "no stories, only claims": {"reports": False},
    "a tenth of the games": {"share": 10},
    "one layer, of width 16": {"shape": (16, 1)},
}


def trial(games, epochs, seed, number, state, reports=True, share=1, shape=(32, 4), **options):
    file = state.with_name(f"examples-{reports}")
    examples = first_games(gather(games, seed, file, reports), games // share)
    options |= {"epochs": epochs * share, "seed": number, "resume": state, "progress": False}
    return train_foresight(Foresight(*shape, seed=number), [examples], **options)[-1]


def trials(games, epochs, seed, work):
    return pd.DataFrame(
        {"recipe": name, "seed": number}
        | trial(games, epochs, seed, number, work / f"{name} {number}", **changes)
        for name, changes in TRIALS.items()
        for number in range(3)
    )


settings = {"games": trial_games, "epochs": trial_epochs, "seed": seed + 6801}
tried = results("foresight-trials", trials, settings, models=["counterfactual"])

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
recipes = {
    name: mean_interval(rows.correlation) for name, rows in tried.groupby("recipe", sort=False)
}
plot_intervals(recipes, panel(3), "correlation", line=None)
figure(
    "recipes",
    "How well each recipe foresees, with 95% intervals over its seeds. Every part helps. The loss on differences and the plans that were not said help most.",
)

# %% [markdown]
# ## At any table
#
# So far Foresight has met only tables of five. But no weight belongs to a seat's number, so the
# same network can read a table of any size. We take the first seed's model, and let it go on
# learning at tables of 3 to 10. The result is the model that `multimind` plays with by default.


# %%
def widen(start, seats, games, epochs, seed, work):
    explorer = player("multimind", checkpoint=start, search="random", budget=1)
    examples = [
        gather(count, seed, work / f"examples-{n}", n_players=n, explorer=explorer)
        for n, count in zip(seats, games, strict=True)
    ]
    model, options = Foresight.load(start), {"epochs": epochs, "seed": seed}
    curve = train_foresight(model, examples, learning_rate=0.003, resume=work / "state", **options)
    model.save(product("data/models/foresight-tables.safetensors"))
    return pd.DataFrame(curve)


start = trained["foresight"]
settings = {"seats": seats, "games": seats_games, "epochs": seats_epochs, "seed": seed + 6810}
options = {"models": [start], "makes": ["foresight-tables.safetensors"]}
widened = results("foresight-widening", widen, {"start": start} | settings, **options)
anywhere = made(widened, "foresight-tables")

# %% [markdown]
# We seat it among `bayes` at four sizes of table, on fresh deals. Its control is the same speaker
# with no plan. This model was trained once, so these intervals cover only the luck of the deals.


# %%
def at_table(model, n_players, games, budget, work=None):
    planner = player("multimind", checkpoint=model, budget=budget)
    kinds = {"plan": planner, "no plan": player(planner, search=nothing_added)}
    table = {"seed": 6710, "n_players": n_players, "workers": workers}
    return pd.concat(
        play_arm(kind, "bayes", games, out=work and work / arm, **table).assign(arm=arm)
        for arm, kind in kinds.items()
    )


def gain_at(n_players):
    settings = {"model": anywhere, "n_players": n_players, "games": tested_games, "budget": budget}
    options = {"models": [anywhere], "sample": {"games": 2}}
    rows = results(f"foresight-seats-{n_players}", at_table, settings, **options)
    wins = 100 * rows.pivot(index="game", columns="arm", values="won")
    return mean_interval(wins["plan"] - wins["no plan"])


by_seats = {n: gain_at(n) for n in tested_seats}
show(
    pd.DataFrame({"seats": list(by_seats), "points of wins": list(by_seats.values())}),
    digits=1,
    caption="What the plan of multimind adds among bayes, with 95% intervals.",
)

# %% [markdown]
# ## The answer

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
found, clear = tests["points of wins"], tests.Holm < 0.05
home, cloned, strangers = (found[f"less no plan, among {among}"] for among in OPPONENTS)
script = lead([recorded("teams-script-alone")], others["no plan"])[0]
over_random = lead(ours["bayes"], others["random plan"])[0]
brief = lead([others[MODELS[-1]]], others["random plan"])[0]
overturned(
    {
        "it gains among bayes": clear["less no plan, among bayes"] and home.mean > 0,
        "only the good model clearly beats a random plan": brief.low < 0 < over_random.low,
        "it is level with the onlooker": not clear["less onlooker"],
        "it gains at every size of table": all(gain.low > 0 for gain in by_seats.values()),
        "it gains nothing clear among others": cloned.low < 0 and strangers.low < 0,
    }
)
sizes = ", ".join(f"{gain:.1f} at {n} seats" for n, gain in by_seats.items())
prose(f"""
Yes. From public talk alone, its forecasts correlate {accuracy["foresight"]:.2f} with the truth, where
the paper's recipe has {accuracy["the paper's recipe"]:.2f}. Among `bayes` its plan gains {home:.1f}
points, which is level with the onlooker, who is told how these listeners think. That takes a model:
[a script that only presses its doubts](./13_ablations.ipynb) gains {script:.1f} in this seat.

And the model has to be good. On these deals even a random plan gains a little, and Foresight beats it by
{over_random:.1f} points. The briefly trained copy, with a correlation of {accuracy[MODELS[-1]]:.2f},
beats it by only {brief:.1f}. [The ablations](./13_ablations.ipynb) ask how much the planner matters.

One model serves every table. Once it has met them all, its plan gains {sizes}.

**But it has a theory of one kind of mind.** Among `cloned` it gains {cloned:.1f} points, and among
the population {strangers:.1f}. It learned from `bayes` alone, with exact labels and copies of minds that no real
table offers. For gains among strangers, see [chapter 20](./16_beyond.ipynb).
""")

# %% [markdown]
# ## Exercises

# %% [markdown]
# ### Exercise 1: Predict
#
# `Foresight` adds up the effects of a plan's acts. Think of two acts for which that is wrong.

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Two that say nearly the same, such as opposing Bo and calling Bo a Werewolf, if a listener counts
# them once. Or two that cannot both be true, which are harmless apart and give a liar away together.
# Our listeners take most acts as separate evidence, so the sum suits them. It might not suit people.

# %% [markdown]
# ### Exercise 2: Write it
#
# Work out one listener's row of $B$ after a plan.


# %% tags=["attempt", "remove-output"]
def after_acts(row, effects):
    """`row` sums to one. `effects` has a row for each act, with what it adds to the log of each entry."""
    return ...


check(after_acts)

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Adding to a log is multiplying. So this is Bayes' rule, with each effect as a log likelihood.


# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
def after_acts(row, effects):
    """`row` sums to one. `effects` has a row for each act, with what it adds to the log of each entry."""
    weights = row * np.exp(effects.sum(0))
    return weights / weights.sum()


check(after_acts)

# %% [markdown]
# ### Exercise 3: Investigate
#
# Would more epochs have helped? `curves` has the held-out correlation after each.

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# A little. It was still rising by about 0.005 an epoch, though the learning rate had fallen to
# nothing by then. But it is already as good as the onlooker, so there may be little left to learn
# from public talk.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
show(curves.pivot(index="epoch", columns="model", values="correlation")[SEEDS].reset_index())
