# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 12. Foresight: what must a model know for a plan to win?
#
# A planner says whatever its belief model scores best, and that includes the model's mistakes. So
# what must a model know before a plan is worth making? In this chapter we watch a search fool the
# paper's model. We measure what a perfect model would gain in its place. Then we build a model that
# learns what a statement *does*, and see how near it comes. All the games are **simulated**.

# %% tags=["parameters"]
seed = 0
n_games = 4000  # for each arm
n_players = 5
rules = "paper"
deck = []  # three more cards than players
opponents = "bayes"
checkpoint = "auto"  # the model that multimind plans with
workers = 2
tested_seats = [4, 5, 6, 7]
redo_training = False  # over an hour

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Imports
from inspect import getsource

import numpy as np
import pandas as pd
from safetensors.numpy import load_file
from statsmodels.stats.multitest import multipletests

from multimind.arena import (
    Table,
    arm_results,
    arm_table,
    promise,
    table_size,
    training_examples,
)
from multimind.arena.seeds import seeded_difference
from multimind.arena.workers import map_games
from multimind.display import (
    Interval,
    bootstrap_interval,
    figure,
    mean_interval,
    overturned,
    panel,
    panels,
    prose,
    show,
    use_style,
)
from multimind.exercises import check
from multimind.fitting import plan_examples, train_foresight
from multimind.fitting.foresight import foresight_loss
from multimind.formats import write_arrays
from multimind.game import InputError
from multimind.paths import product
from multimind.players import Mind, player
from multimind.reasoner import Foresight, Reasoner, preset, save_model, train
from multimind.reasoner.checkpoint import self_play_model
from multimind.results import made, report_findings, results
from multimind.scoring import correlation

use_style()
if n_games < 2:
    raise InputError(f"an interval needs two games or more, and n_games is {n_games}")

# %% [markdown]
# ## How a search fools its model
#
# Our `bayes` listeners are programs, so we can ask a copy of each what it would believe after any
# statement. That lets us check a model's word. Players who keep no beliefs cannot be asked, so if
# those are your opponents, `bayes` stands in for them in these checks.

# %%
table = {"n_players": n_players, "rules": rules, "deck": deck}
seats = table_size(n_players, deck)
_, players, _ = arm_table("bayes", opponents, **table).deal(0)
keep_beliefs = all(isinstance(each, Mind) for each in players)
listeners = opponents if keep_beliefs else "bayes"
print(f"At {seats} seats, we ask listeners of this kind: {listeners}")

# %% [markdown]
# `promise` stops a game at one turn, and lets the agent speak. It reports two numbers for the
# *plan*, which is what the search adds to the speaker's own story and opinions. One is the change in
# the others' suspicion of the speaker that the model **promised**. The other is the change in their
# [true suspicion](./glossary.md#true-suspicion), which the plan **delivered**. We begin with
# [the paper's recipe](./08_training.ipynb) as the model.

# %%
recipe = player("multimind", checkpoint=self_play_model(seats))
turn = promise(recipe, 7, seed, listeners, **table)
print(turn["says"])
print(
    f"promised {100 * turn['plan_predicted']:+.1f}, delivered {100 * turn['plan_true']:+.1f} points"
)

# %% [markdown]
# A number below zero is good for the speaker. One turn proves nothing, so we repeat this at many
# positions, each from a fresh game.


# %%
def try_positions(kind, positions, seed, listeners, table):
    def at_position(_, number):
        return promise(kind, number, seed, listeners, **table)

    found = map_games(at_position, arm_table(kind, listeners, **table), positions, workers)
    rows = pd.DataFrame(found).rename(
        columns={"plan_predicted": "promised", "plan_true": "delivered"}
    )
    return (100 * rows[["promised", "delivered"]]).round(3)


def promises_of(name, kind):
    settings = {"kind": kind, "positions": max(n_games // 4, 8), "seed": seed + 6701}
    settings |= {"listeners": listeners, "table": table}
    needs = {"tables": [arm_table(kind, listeners, **table)], "size": settings["positions"] / 5}
    return results(f"promises-{name}", try_positions, settings, sample={"positions": 8}, **needs)


searched = {"the paper's recipe": promises_of("recipe", recipe)}
for measure, points in searched["the paper's recipe"].items():
    print(f"{measure} {mean_interval(points):+.1f} points")

# %% [markdown]
# Why might a promise be larger than what is delivered? Two things can make it so.
#
# The first is that a search picks the best of hundreds of scores. Suppose that no plan does anything
# at all, and that the model's score for each is just noise, with a spread of one point. The lowest
# of 500 such scores is about three points below zero. The search has found nothing but the model's
# largest mistake. This is known as the *winner's curse*.

# %%
noise = np.random.default_rng(seed).normal(size=(1000, 500))  # [turn, plan]
print(f"the best of 500 useless plans promises {noise.min(1).mean():.1f} points")

# %% [markdown]
# The second is that ordinary games teach a model what an act is a *sign* of, and a planner needs to
# know what it *does*. Umbrellas are a sign of rain, but opening one does not bring it. In the same
# way, a player who backs the true Seer is usually innocent and usually ends up trusted, and the
# model may give the words all the credit.
#
# ## The ceiling: what would a perfect model gain?
#
# Before we mend the model, we should ask whether that could help. Perhaps no plan can do much in
# this game. So we put a perfect part in the model's place, and leave all else as it is.
#
# - The [oracle](./glossary.md#oracle) asks the other players' own minds, so it is always right. That
#   is cheating, since those minds know what they saw at night.
# - The [onlooker](./glossary.md#onlooker) is [the Bayesian listener](./03_listener.ipynb) with no
#   night of its own. It hears only the public talk, as a Transformer does, and takes everyone to
#   believe what it does. So its gain is one that a model could learn.
#
# Each [arm](./glossary.md#arm) takes one seat among the opponents, on the same deals. The control is
# the same speaker with no plan. The tests were [fixed before the run](./plan.md#foresight).


# %%
def play(arms, **changes):
    return arm_results(
        arms, opponents, n_games, seed=seed + 11000, workers=workers, **table | changes
    )


kinds = {
    "no plan": "multimind:search=none",
    "a random plan": "multimind:search=random:budget=1",
    "the paper's recipe": recipe,
    "the onlooker": "multimind:reasoner=onlooker",
}
if keep_beliefs:  # or there are no minds for it to read
    kinds["the oracle"] = "multimind:reasoner=oracle"
arms = play(kinds)

# %% [markdown]
# An arm's gain is its wins less the control's, deal by deal. Later an arm will have several copies,
# trained from different seeds, and the [interval](./glossary.md#interval) will then cover the luck
# of training too.


# %%
def gain(copies, control):
    """Points of wins over the control, and the p-value."""
    wins = pd.concat([rows.won for rows in (*copies, control)], axis=1, join="inner")
    points = 100 * wins.to_numpy().T  # [copy, deal], with the control last
    found = seeded_difference(points[:-1], points[-1:])
    return Interval(found["difference"], found["low"], found["high"]), found["p"]


gains = {name: gain([arms[name]], arms["no plan"])[0] for name in arms if name != "no plan"}
ceiling = pd.DataFrame({"plan": list(gains), "points of wins over no plan": list(gains.values())})
show(ceiling, digits=1, caption=f"One seat among {opponents}, with 95% intervals.")

# %% [markdown]
# The gap between the paper's recipe and the onlooker is the room that a better model has. We try two
# ways to fill it. Both are **ours**, and both were trained once and for all among `bayes`, whatever
# the parameters of this run.
#
# ## First try: better examples
#
# To learn what an act does, a model must see the same position with the act and without it. So we
# keep the paper's Transformer, and change what it learns from. We call the result `counterfactual`.
#
# 1. **Random plans.** Three speakers in five add a plan drawn at random, which is a sign of nothing.
# 2. **[Counterfactual](./glossary.md#counterfactual) statements.** At every turn we also ask the
#    listeners what they would have believed had the speaker said nothing, or stopped after any act.
# 3. **A loss on the change.** We also penalise the error in how suspicion of the speaker changes
#    from each of those statements to the next.
# 4. **More tokens,** for the start of each statement and for stories of the night. Longer talks take
#    more time, so the model has two blocks and not three.


# %%
def from_random_plans(games, epochs, seed, work):
    shape = preset("small", layers=2, extended=True, turns=True)
    random_plan = "multimind:consistent=false:checkpoint=selfplay:search=random:budget=1"
    kinds = ["bayes", "bayes", random_plan, random_plan, player(random_plan, actor="obedient")]
    table = Table(kinds, seed, seating="random")
    examples = training_examples(table, games, shape, workers, counterfactual=True)
    model, cut = Reasoner(shape, seed=seed), max(games // 25, 1)
    options = {"epochs": epochs, "learning_rate": 4e-3, "changes": 30, "batch_size": 16}
    history = train(
        model, examples[cut:], examples[:cut], seed=seed, resume=work / "state", **options
    )
    save_model(model, product("data/models/counterfactual.safetensors"))
    return pd.DataFrame(history)


kept = {"tables": [Table(["bayes"] * 5)], "size": 12000, "keep": True, "redo": redo_training}
settings = {"games": 12000, "epochs": 14, "seed": 9100}
curve = results(
    "actor-training", from_random_plans, settings, makes=["counterfactual.safetensors"], **kept
)
counterfactual = made(curve, "counterfactual")

# %% [markdown]
# ## Second try: a model of effects
#
# We can go further, and try *several* plans at each turn, on copies of the listeners. All else is
# equal between those plans, so the differences between their labels are the plans' effects.
# `plan_examples` tries eight at every turn of some games: none, the opinions that the speaker really
# gave, and six random ones. One seat adds random plans to its real statements too, so that the model
# also meets a planner's earlier turns.


# %%
def exploring_table(model, n_players, seed):
    explorer = player("multimind", checkpoint=model, search="random", budget=1)
    return Table([explorer] + ["bayes"] * (n_players - 1), seed)


for name, values in plan_examples(exploring_table("counterfactual", 5, seed), 2).items():
    print(name, values.shape)

# %% [markdown]
# Two games of five give 30 positions. Each has a table of who has said what of whom, its speaker,
# the eight plans as a mark for each target and action, and the belief matrix $B$ after each plan.
# The players' nights reach only those labels, and never the tables.
#
# The model that reads them, [Foresight](./glossary.md#foresight), departs from
# [the paper's Transformer](./07_transformer.ipynb) in four ways.
#
# 1. **Its tokens are the seats**, and not the acts. What two players have said of each other is
#    added to the keys and values between them. No weight belongs to a seat's number, so what it
#    learns of one pair holds for every pair.
# 2. **It hears the stories** of the night, with the cards seen, and is told where two of them clash.
# 3. **It foresees every act at once.** Beside the scores that make $B$, it gives what each act
#    would add to them. A plan's effect is the sum of its acts' effects, as evidence adds in log odds.
# 4. **It ignores faces and tones**, as `bayes` does.
#
# The paper's loss is the divergence of $B$ from its label. Most of that is the listeners' secrets,
# which no public model can know, and an act's effect is tiny beside it. The secrets largely cancel
# in the difference between two plans, so we add a loss on those differences.

# %%
print(getsource(foresight_loss))


# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Keep the examples in a file, so that a stopped run finds them again
def gather(table, games, file):
    if not file.exists():
        write_arrays(file, plan_examples(table, games, workers=workers), {})
    return load_file(file)


# %% [markdown]
# `train_foresight` minimises that loss. We run it three times on the same games, from different
# seeds. A fourth copy gets only 200 of the games, and will show us what a mediocre model is worth.

# %%
SEEDS = ["foresight", "foresight-2", "foresight-3"]
COPIES = [*SEEDS, "foresight-brief"]


def train_all(games, epochs, seed, work):
    examples, curves = (
        gather(exploring_table("counterfactual", 5, seed), games, work / "examples"),
        [],
    )
    few = {name: values[: 15 * 200] for name, values in examples.items()}
    for number, name in enumerate(COPIES):
        model = Foresight(seed=seed + number)
        data, passes = (examples, epochs) if name in SEEDS else (few, 4)
        options = {"epochs": passes, "seed": seed + number, "resume": work / name}
        curves.append(pd.DataFrame(train_foresight(model, [data], **options)))
        model.save(product(f"data/models/{name}.safetensors"))
    return pd.concat(curves, keys=COPIES, names=["model"]).reset_index("model")


settings = {"games": 12000, "epochs": 7, "seed": 6800}
needs = {"models": ["counterfactual"], "makes": [f"{name}.safetensors" for name in COPIES]}
curves = results("foresight-training", train_all, settings, **needs, **kept)
copies = {name: player("multimind", checkpoint=made(curves, name)) for name in COPIES}

# %% [markdown]
# Those copies have met only tables of five. But since no weight belongs to a seat's number, the same
# network can read a table of any size. We let the first copy go on learning at tables of 3 to 10.
# The result is the model that `multimind` plans with, unless `checkpoint` names another.


# %%
def widen(start, seats, games, epochs, seed, work):
    examples = [
        gather(exploring_table(start, n, seed), count, work / f"examples-{n}")
        for n, count in zip(seats, games, strict=True)
    ]
    model, options = Foresight.load(start), {"epochs": epochs, "seed": seed}
    curve = train_foresight(model, examples, learning_rate=0.003, resume=work / "state", **options)
    model.save(product("data/models/foresight-tables.safetensors"))
    return pd.DataFrame(curve)


start = made(curves, "foresight")
settings = {"start": start, "seats": list(range(3, 11)), "epochs": 6, "seed": 6810}
settings["games"] = [1500, 2500, 6000, 1500, 2500, 300, 200, 200]
needs = {"models": [start], "makes": ["foresight-tables.safetensors"]}
widened = results("foresight-widening", widen, settings, **needs, **kept)
model = made(widened, "foresight-tables") if checkpoint == "auto" else checkpoint
agent = player("multimind", checkpoint=model)
agent_name = "Foresight for any table" if checkpoint == "auto" else f"your model ({checkpoint})"

# %% [markdown]
# ## Do they keep their promises?
#
# We return to the same positions, and let the search use each new model. `counterfactual` knows only
# tables of five, so it sits out at any other.

# %%
planners = {"the paper's recipe": ("recipe", recipe)}
if seats == 5:
    planners["counterfactual"] = ("counterfactual", player("multimind", checkpoint=counterfactual))
planners[agent_name] = ("agent", agent)
searched |= {name: promises_of(*planners[name]) for name in list(planners)[1:]}
delivered = {name: mean_interval(rows.delivered) for name, rows in searched.items()}
promised = {name: mean_interval(rows.promised) for name, rows in searched.items()}
show(
    pd.DataFrame(
        {"model": name, "promised": promised[name], "delivered": delivered[name]}
        for name in searched
    ),
    digits=1,
    best={"delivered": min},
    caption="What the chosen plan does to suspicion of the speaker, in points. Below zero is good for it.",
)

# %% [markdown]
# A model that can be trusted has much the same number in both columns. The figure shows every
# position behind those means.

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
for ax, (name, rows) in zip(panels(len(searched), share="xy"), searched.items(), strict=True):
    ax.scatter(rows.promised, rows.delivered, s=5, alpha=0.4, lw=0)
    ax.axline((0, 0), slope=1, color="grey", lw=1)
    ax.set(title=name, xlabel="promised (points)", ylabel="delivered (points)")
figure(
    "kept",
    "The chosen plan's effect on suspicion of the speaker, as promised and as delivered. A dot above the line is a plan that worked less well than its model said.",
)

# %% [markdown]
# To score a model apart from any search, we draw one plan at *random* at each position, and take the
# correlation between its forecast effect and its true one. That is 1 for the oracle, and 0 for a
# model that knows nothing. Its interval comes from the *bootstrap*: we draw the positions again at
# random, many times, and see how far the correlation moves.


# %%
def accuracy_of(name, kind):
    rows = promises_of(f"random-{name}", player(kind, search="random", budget=1))
    return bootstrap_interval(correlation, rows, rows.index.to_series(), draws=200, seed=seed)


planners |= {name: (name, kind) for name, kind in copies.items()}
planners["the onlooker"] = ("onlooker", kinds["the onlooker"])
accuracy = {name: accuracy_of(*planner) for name, planner in planners.items()}
show(
    pd.DataFrame({"model": list(accuracy), "correlation": list(accuracy.values())}),
    digits=2,
    best={"correlation": max},
    caption="How well each model foresees what a random plan does to suspicion of the speaker.",
)

# %% [markdown]
# `score_model`, from `multimind.scoring`, gives this number for a model of your own.
#
# ## Does foreseeing win games?
#
# Now every copy of Foresight plays the ceiling's deals. We test each step by itself, and correct for
# the number of tests by [Holm's method](./glossary.md#holms-method).


# %%
def holm_table(tested):
    found = pd.DataFrame(tested.values(), list(tested), ["points of wins", "p"])
    return found.assign(holm=multipletests(found.p, method="holm")[1])


arms |= play(copies | {agent_name: agent})
sides = {name: [rows] for name, rows in arms.items()}
sides["Foresight's three seeds"] = [arms[name] for name in SEEDS]
pairs = [
    ("the onlooker", "no plan"),
    ("the oracle", "no plan"),
    ("the oracle", "the paper's recipe"),
]
controls = ["no plan", "a random plan", "the paper's recipe", "the onlooker"]
pairs += [("Foresight's three seeds", control) for control in controls]
tests = holm_table({f"{a} less {b}": gain(sides[a], arms[b]) for a, b in pairs if a in sides})


# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Show the table
def show_tests(tests, first, caption):
    shown = tests[["points of wins"]].rename_axis(first).reset_index()
    shown["p, corrected by Holm's method"] = [f"{p:.2g}" for p in tests.holm]
    show(shown, digits=1, caption=caption)


show_tests(tests, "comparison", f"The planned tests, at {seats} seats among {opponents}.")

# %% [markdown]
# A corrected [p-value](./glossary.md#p-value) under 0.05 marks a clear difference. We now have models
# of every quality, each driving the same planner on the same deals. So we can plot what a plan gains
# against how well its model foresees.

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
gains = {name: gain([arms[name]], arms["no plan"])[0] for name in arms if name != "no plan"}
exactness = {"a random plan": 0, "the oracle": 1} | {k: r.mean for k, r in accuracy.items()}
legend = {name: name for name in gains if name not in SEEDS[1:]}
legend |= {"foresight": "Foresight's three seeds", "foresight-brief": "Foresight, briefly trained"}
ax = panel(4)
for name, found in gains.items():
    look = list(legend).index("foresight" if name in SEEDS else name)
    style = {"fmt": "osD^vPX"[look], "color": f"C{look}", "label": legend.get(name)}
    ax.errorbar(exactness[name], found.mean, found.high - found.mean, **style)
ax.axhline(0, color="grey", lw=1)
ax.set(xlabel="correlation of forecast and true effect", ylabel="wins gained (points)")
ax.legend(ncols=2, fontsize="small", loc="lower center", bbox_to_anchor=(0.5, 1))
figure(
    "accuracy",
    f"What a plan adds to the win rate among {opponents}, by how well its model foresees. The bars are 95% intervals.",
)

# %% [markdown]
# The bars share the luck of one control, so two may overlap while their arms clearly differ. Trust
# the table for that.
#
# ## At any table
#
# Last, we seat `multimind` at several sizes of table, each with its usual deck. Its model was trained
# once, so these intervals cover only the luck of the deals. A Transformer of the paper's kind has a
# fixed number of seats, so if that is your `checkpoint`, larger tables are left out.


# %%
def can_play_at(n):
    try:
        arm_table(agent, n_players=n).play(0)
    except InputError:
        return False
    return True


both = {"plan": agent, "no plan": kinds["no plan"]}
sizes = [n for n in tested_seats if can_play_at(n)] or [seats]
at_size = {n: play(both, n_players=n, deck=[]) for n in sizes}
by_seats = holm_table({n: gain([rows["plan"]], rows["no plan"]) for n, rows in at_size.items()})
show_tests(by_seats, "seats", f"Planning with {agent_name}, less no plan, among {opponents}.")

# %% [markdown]
# ## The answer

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
found = tests["points of wins"]
ahead = {name: row.holm < 0.05 and found[name].mean > 0 for name, row in tests.iterrows()}
paper, ours = "the paper's recipe", "Foresight's three seeds"
prose(f"""
With the paper's recipe, the search promises to change suspicion of the speaker by
{promised[paper]:+.1f} [points](./glossary.md#points) among `{listeners}`, and delivers
{delivered[paper]:+.1f}. With {agent_name} it promises {promised[agent_name]:+.1f}, and
delivers {delivered[agent_name]:+.1f}. Their forecasts correlate {accuracy[paper]:.2f} and
{accuracy[agent_name]:.2f} with the truth.
""")
shortfall = mean_interval(searched[paper].delivered - searched[paper].promised)
if not overturned({"the search fools the paper's recipe": shortfall.low > 0}):
    prose("So the search fools the paper's model: it finds plans that only seem to work.")

plans = [name for name in ("a random plan", paper, "the onlooker", "the oracle") if name in gains]
listed = ", ".join(f"{name} {gains[name]:+.1f}" for name in plans)
prose(f"""
At {seats} seats among `{opponents}`, in {n_games:,} games an arm, these are the points of wins over
no plan: {listed}. Foresight's three seeds have {found[f"{ours} less no plan"]:+.1f}. They differ
from a random plan by {found[f"{ours} less a random plan"]:+.1f}, and from the onlooker by
{found[f"{ours} less the onlooker"]:+.1f}.
""")
if not keep_beliefs:
    prose("Some of these opponents keep no beliefs, so this run has no oracle to set a ceiling.")
elif not overturned({"an oracle beats the paper's recipe": ahead[f"the oracle less {paper}"]}):
    prose("""
    A plan can win more than the paper's recipe lets it, and the belief model is what holds it back.
    The oracle is a ceiling only for plans of this kind: three acts added to a fixed story, and
    judged by their effect at once. A planner that chose its story, or looked ahead, might pass it.
    """)
if not overturned(
    {f"Foresight beats {each}": ahead[f"{ours} less {each}"] for each in controls[:3]}
):
    prose("""
    **A model must know what a statement does, and it can learn that from public talk.** Foresight's
    plan wins more than no plan, a random plan, or the plan of the paper's recipe.
    """)

listed = ", ".join(f"{each:+.1f} at {n} seats" for n, each in by_seats["points of wins"].items())
prose(f"Planning with {agent_name} changes the wins by {listed}.")
everywhere = all(
    row.holm < 0.05 and row["points of wins"].mean > 0 for _, row in by_seats.iterrows()
)
if not overturned({"one model gains at each of these tables": everywhere}):
    prose("So one model gains at each of these tables.")
prose("""
Foresight has a theory of only one kind of mind. It learned from `bayes` alone, with exact labels
from copies of minds, which no real table offers. [A later chapter](./16_beyond.ipynb) builds an
agent for strangers.
""")

by_size = by_seats.rename(lambda n: f"multimind less no plan, at {n} seats")
rows = [
    {"comparison": f"{name}, among bayes", "measure": "won", "games": n_games}
    | {"p": row.p, "holm": row.holm}
    | row["points of wins"]._asdict()
    for name, row in pd.concat([tests, by_size]).iterrows()
]
headlines = {"correlation": accuracy, "promised": promised, "delivered": delivered}
rows += [
    {"comparison": f"{name}, among bayes", "measure": measure, "games": len(searched[paper])}
    | value._asdict()
    for measure, values in headlines.items()
    for name, value in values.items()
]
report_findings("foresight", pd.DataFrame(rows))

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
# ### Exercise 3: Write it
#
# Work out one listener's row of $B$ after a plan, as Foresight does.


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
# ### Exercise 4: Predict
#
# Foresight adds up the effects of a plan's acts. Think of two acts for which that is wrong.

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Two that say nearly the same, such as opposing Bo and calling Bo a Werewolf, if a listener counts
# them once. Or two that cannot both be true, which are harmless apart and give a liar away together.
# `bayes` takes most acts as separate evidence, so the sum suits it. It might not suit people.

# %% [markdown]
# ### Exercise 5: Investigate
#
# Who gains more from a plan: a player who ends as a Werewolf, or one of the village?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Take the difference deal by deal, and group it by team. A Werewolf has more to gain from looking
# innocent, but a villager who draws no votes leaves more of them for the Werewolf. There are fewer
# Werewolves, so their interval is wider. This split was not planned, and is only a hint.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
gap = 100 * (arms[agent_name].won - arms["no plan"].won)
by_team = gap.groupby(arms[agent_name].team)
show(pd.DataFrame({"team": team, "points": mean_interval(g)} for team, g in by_team), digits=1)
