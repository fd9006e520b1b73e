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
# A planner says whatever its belief model scores best, and that includes the model's mistakes. A
# model can guess beliefs well, as ours did in [chapter 8](./08_training.ipynb), and still give poor
# advice. So what must it know before a plan is worth making?
#
# When a system of several parts disappoints, it is tempting to improve whichever part we like best.
# This chapter teaches a better order of work. First catch a part in an error. Then put a perfect
# part in its place, to see how much mending it could gain. Only then build a new one. Ours will be
# a model that learns what a statement *does*. All the games are **simulated**, and the results are
# ours.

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
# *plan*, which is what the search adds to the speaker's own story and opinions. One is the change
# in the others' suspicion of the speaker that the model **promised**. The other is the change in
# their [true suspicion](./glossary.md#true-suspicion), which the plan **delivered**. If the plan
# takes the average listener from 0.25 to 0.23, it has delivered −2 [points](./glossary.md#points).
# We begin with [the paper's recipe](./08_training.ipynb) as the model.

# %%
recipe = player("multimind", checkpoint=self_play_model(seats))
turn = promise(recipe, 3, seed, listeners, **table)
print(turn["says"])
print(
    f"promised {100 * turn['plan_predicted']:+.1f}, delivered {100 * turn['plan_true']:+.1f} points"
)

# %% [markdown]
# A number below zero is good for the speaker. One turn proves nothing, so we repeat this at many
# positions, each from a fresh game. `try_positions` makes a row for each, and `promises_of` runs it
# or loads its recorded rows.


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
# If the model could be trusted, those two means would agree. There are two general reasons to
# expect a promise to be larger than what is delivered.
#
# ### The winner's curse
#
# Suppose that no plan does anything at all, and that the model's score for each is wrong by one
# point, up or down on the toss of a coin. Such a model is right on average. But the planner does
# not take an average plan. It takes the one with the lowest score. With two to choose from, there
# are four cases.
#
# | The two scores | +1, +1 | +1, −1 | −1, +1 | −1, −1 |
# |---|---|---|---|---|
# | The chosen plan promises | +1 | −1 | −1 | −1 |
# | It delivers | 0 | 0 | 0 | 0 |
#
# The mean promise is −0.5, and nothing is delivered. With $n$ plans, the planner finds a −1 unless
# all $n$ coins fall the other way, so the mean promise is $-1 + 2/2^n$. The next cell simulates
# that. It also tries errors that follow a bell curve with a standard deviation of one point, among
# which a long search can find much larger ones.

# %%
noise = np.random.default_rng(seed).normal(size=(4000, 500))  # [turn, plan]
for n in (1, 2, 500):
    coins, bell = np.sign(noise[:, :n]).min(1), noise[:, :n].min(1)
    print(f"best of {n:3}: coins {coins.mean():z.1f}, bell {bell.mean():z.1f}")

# %% [markdown]
# Two coins give our −0.5. With a bell curve and the paper's 500 tries, the search promises three
# points, though it has found nothing but the model's largest mistake. This is the
# [winner's curse](./glossary.md#winners-curse). It does most harm when the model's errors are large
# beside the true differences between plans, since the choice is then made mostly by error.
#
# ### Signs and causes
#
# The second reason is the confounding of [chapter 10](./10_actor.ipynb). Ordinary games teach a
# model what an act is a *sign* of, and a planner needs to know what it *does*. A player who backs
# the true Seer is usually innocent and usually ends up trusted, and the model may give the words
# all the credit. More games of the same kind would shrink the random errors, but would only make
# the model surer of this one.
#
# ## The ceiling: what would a perfect model gain?
#
# Before we mend the model, we should ask whether that could help. Perhaps no plan can do much in
# this game. Perhaps the search is at fault, or the reward. To find out, we put a perfect part in
# the model's place, and leave all else as it is. What the agent then gains is called a *ceiling*.
# If it is low, the trouble lies elsewhere, and we have been spared the work. We try two such parts.
#
# - The [oracle](./glossary.md#oracle) asks the other players' own minds, so it is always right.
#   That is cheating, since those minds know what they saw at night.
# - The [onlooker](./glossary.md#onlooker) is [the Bayesian listener](./03_listener.ipynb) with no
#   night of its own, and it takes everyone to believe what it does. It is not perfect, but it hears
#   only the public talk. So its gain is one that a model could hope to learn.
#
# Each [arm](./glossary.md#arm) takes one seat among the opponents, on the same deals. The control
# is the same speaker with no plan. The tests were [fixed before the run](./plan.md#foresight).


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
# An arm's gain is its wins less the control's, deal by deal, as in
# [the last chapter](./11_significance.ipynb). `gain` takes a *list* of copies of an arm, for a
# reason that will come later. With one copy, it is the paired t test.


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
# Read the table from the bottom up. The oracle's row, if your opponents allow one, is what perfect
# knowledge is worth to this planner. The onlooker's shows that at least so much can be had without
# secrets. If those lie well above the paper's recipe, then the search and the reward are good
# enough to gain, and the model is the part to work on.
#
# We try two ways to improve it. Both are **ours**, and both were trained once and for all among
# `bayes`, whatever the parameters of this run.
#
# ## First try: better examples
#
# To learn what an act does, a model must see the same position with the act and without it. At a
# real table only one of those can happen, and the other is a
# [counterfactual](./glossary.md#counterfactual). But we can copy our listeners, and have both. So
# we keep the paper's Transformer, and change what it learns from. We call the result
# `counterfactual`.
#
# 1. **Random plans.** Three speakers in five add a plan drawn at random, which is a sign of
#    nothing.
# 2. **Statements that were never made.** At every turn we also ask the listeners what they would
#    have believed had the speaker said nothing, or stopped after any act.
# 3. **A loss on the change.** We also penalise the error in how suspicion of the speaker changes
#    from each of those statements to the next. The next section shows why.
# 4. **More tokens,** for the start of each statement and for stories of the night. That makes the
#    talk longer and slower to read, so the model has two blocks and not three.
#
# The training is that of chapter 8. It takes a long time, so the cell loads its recorded result.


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
# equal between those plans, so the differences between their labels are the plans' effects. It is
# the idea of pairing again, used for teaching and not for testing.
#
# `plan_examples` tries eight plans at every turn of some games: none, the opinions that the speaker
# really gave, and six random ones. One seat adds random plans to its real statements too, so that
# the model also meets a planner's earlier turns. Here are the shapes of what it gives for two
# games.


# %%
def exploring_table(model, n_players, seed):
    explorer = player("multimind", checkpoint=model, search="random", budget=1)
    return Table([explorer] + ["bayes"] * (n_players - 1), seed)


for name, values in plan_examples(exploring_table("counterfactual", 5, seed), 2).items():
    print(name, values.shape)

# %% [markdown]
# Two games of five have 30 turns, so each array has 30 positions. A position has a table of who has
# said what of whom, its speaker, the eight plans as a mark for each target and action, and the
# belief matrix after each plan. The players' nights reach only those labels, and never the tables.
#
# ### A loss on differences
#
# Good examples are not enough, if the loss hardly cares about them. Take two made-up positions with
# the same public talk. In one, Bo saw Ann's Werewolf card in the night, and in the other he saw
# nothing. In both, a certain act of Ann's lowers his suspicion by 0.02. No public model can tell
# the two apart, so it has to guess in between. Here are two that do.
#
# | Bo's suspicion of Ann | Without the act | With it | The effect |
# |---|---|---|---|
# | The truth, if he saw her card | 0.80 | 0.78 | −0.02 |
# | The truth, if he did not | 0.10 | 0.08 | −0.02 |
# | A good model | 0.45 | 0.43 | −0.02 |
# | A bad model | 0.45 | 0.47 | +0.02 |
#
# To keep the sums easy, score each by its mean squared error. The good model is off by 0.35 in all
# four cases, and loses 0.35² = 0.1225. The bad one is off by 0.35, 0.35, 0.31 and 0.39, and loses
# 0.1233. It gives exactly the wrong advice, and its loss is not even 1% higher. Nearly all of the
# loss is Bo's secret.
#
# That loss is on the *levels* of suspicion, in the first two columns of numbers. Now score the
# effects alone. The secret cancels in the subtraction, so the good model loses 0, and the bad one
# 0.04² = 0.0016.

# %%
truth = np.array([[0.80, 0.78], [0.10, 0.08]])  # [position, plan]
for name, guess in {"good": [0.45, 0.43], "bad": [0.45, 0.47]}.items():
    levels, effects = guess - truth, np.diff(guess) - np.diff(truth)
    print(f"{name}: {np.mean(levels**2):.4f} and {np.mean(effects**2):.4f}")

# %% [markdown]
# The first number barely tells the models apart, and the second is about nothing else. So we train
# on both. Let $P^k$ be the true belief matrix after plan $k$, with plan 0 for none, and let $B^k$
# be the model's. We keep the [KL divergence](./glossary.md#kl-divergence) for the levels, and add
# the squared error of the effects, with a weight $\lambda$:
#
# $$ L = \operatorname{KL}(P, B) + \lambda \sum \left[ (B^k - B^0) - (P^k - P^0) \right]^2 . $$
#
# The sum is over the entries, and the plans are averaged. The module's `foresight_loss` also gives
# extra weight to suspicion of the speaker, since that is what the planner reads.
#
# ### The model
#
# The network that learns from this loss is [Foresight](./glossary.md#foresight). It departs from
# [the paper's Transformer](./07_transformer.ipynb) in four ways.
#
# 1. **Its tokens are the seats**, and not the acts. When Ann's token attends to Bo's, what the two
#    have said of each other is added to his key and value. No weight belongs to a seat's number, so
#    what it learns of one pair holds for every pair.
# 2. **It hears the stories** of the night, with the cards seen, and is told where two of them
#    clash.
# 3. **It foresees every act at once.** Beside the scores that make $B$, it gives what each act
#    would add to them. A plan's effect is the sum of its acts' effects, so one run of the network
#    serves a whole search.
# 4. **It ignores faces and tones**, as `bayes` does.
#
# Why should effects add? The scores go through a softmax, so adding to a score multiplies a
# probability. Take a row of [0.5, 0.3, 0.2], and an act that adds ln 2 to the second score. That
# doubles the second entry, which gives [0.5, 0.6, 0.2], or [0.38, 0.46, 0.15] after scaling. This
# is [Bayes' rule](./glossary.md#bayes-rule), with the effect as the log of a likelihood. A second
# act would multiply the row again, just as a second claim did in chapter 3.


# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Keep the examples in a file, so that a stopped run finds them again
def gather(table, games, file):
    if not file.exists():
        write_arrays(file, plan_examples(table, games, workers=workers), {})
    return load_file(file)


# %% [markdown]
# `train_foresight` runs the training loop on that loss. We run it three times on the same games,
# from different seeds. A fourth copy gets only 200 of the games, and will show us what a mediocre
# model is worth.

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
# Look at two things. A model that can be trusted has much the same number in both columns. A model
# that is *useful* has a low one in the second, whatever it promised. The two columns can agree in
# spite of the winner's curse, if a model's errors are small, or if it is cautious and shrinks all
# of its forecasts. The figure shows every position behind those means.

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
# Where the dots follow the line, a larger promise means a larger effect. Where they lie in a flat
# band, the promise tells us nothing.
#
# ### Correlation
#
# We can put a number on that. The [correlation](./glossary.md#correlation) of two quantities says
# how well they rise and fall together. Subtract each one's mean, so that we have deviations $x$ and
# $y$. Their product is positive when both are high or both are low, so add up the products, and
# divide by what makes the result lie between −1 and 1:
#
# $$ r = \frac{\sum x y}{\sqrt{\sum x^2 \, \sum y^2}} . $$
#
# Suppose that a model forecasts effects of −2, 0 and 2, and that the truth is −1, 1 and 0. Both
# means are already zero. The products add up to 2 + 0 + 0, and the squares to 8 and to 2. So $r$ =
# 2 / √16 = 0.5. The module's `correlation` takes a row for each pair.

# %%
print(round(correlation(np.array([[-2, -1], [0, 1], [2, 0]])), 2))

# %% [markdown]
# The oracle would score 1, and a model that knows nothing 0. To judge a model apart from any
# search, we draw one plan at *random* at each position, and correlate its forecast effect with its
# true one. A correlation is not a mean, so its interval comes from the
# [bootstrap](./glossary.md#bootstrap).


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
# The rows `foresight`, `foresight-2` and `foresight-3` are the three seeds, so their spread shows
# how much is the luck of training. `score_model`, from `multimind.scoring`, gives this number for a
# model of your own.
#
# ## Does foreseeing win games?
#
# Now every copy of Foresight plays the ceiling's deals. Our claim is about a way of training, and
# not about one lucky model, so the interval should cover the seeds as well as the deals. Suppose
# that three copies gain 2.0, 2.5 and 3.0 points. Their standard deviation is 0.5, so the seeds give
# the mean a standard error of 0.5 / √3 = 0.29. If the deals give it 0.45, the two together make
# about √(0.29² + 0.45²) = 0.54. More deals could never bring that below 0.29.
#
# `gain` does that when it is handed several copies, except that it leaves out any spread between
# them that the deals alone explain. We make the tests as one family, and correct them by
# [Holm's method](./glossary.md#holms-method).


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
# A corrected [p-value](./glossary.md#p-value) under 0.05 marks a clear difference. The first rows
# test the ceiling, and the last four set Foresight against each of its rivals.
#
# Each model has now driven the same planner on the same deals, so we can plot what a plan gains
# against how well its model foresees. We place the random plan at 0, and the oracle at 1. If
# foresight is what matters, the points should rise from left to right.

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
# Each row is a paired test of its own, on other deals and with another deck, and the rows make a
# second family.
#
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
    **A model must know what a statement does, and it can foresee that from public talk.**
    Foresight's plan wins more than no plan, a random plan, or the plan of the paper's recipe.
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
from copies of minds, which no real table offers. [A later chapter](./17_beyond.ipynb) builds an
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
# The method applies wherever a search consults a learned model.
#
# - Check what the *chosen* option delivers. A model that is right on average can still be too
#   hopeful about its favourite.
# - Before you improve a part, put an oracle in its place. That shows how much there is to gain.
# - To learn what an action does, vary the action and hold all else still.
# - Put the loss on what the decision needs. Here that is the difference between plans, which is
#   tiny beside the beliefs themselves.
#
# ## Further reading
#
# - Smith and Winkler, "The Optimizer's Curse: Skepticism and Postdecision Surprise in Decision
#   Analysis" (2006), work out how much the best of several estimates disappoints, and how to allow
#   for it.
# - Gao, Schulman and Hilton, "Scaling Laws for Reward Model Overoptimization" (2023), measure the
#   same thing when a language model is tuned against a learned score.
# - Pearl, Glymour and Jewell, *Causal Inference in Statistics: A Primer* (2016), give the
#   mathematics of interventions and counterfactuals.
#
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
# ### Exercise 2: Work it out
#
# There are two plans. One truly changes suspicion by $-d$, and the other does nothing. The model's
# score for each is off by one point, up or down on the toss of a coin. The planner takes the lower
# score. What is delivered on average if $d$ is 1? And if it is 3?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# With $d = 1$, the good plan scores −2 or 0, and the useless one −1 or +1. The useless one is
# chosen in one case of the four, when 0 meets −1. So the planner delivers −0.75, of a possible −1.
# With $d = 3$, the good plan scores −4 or −2 and is always chosen, so it delivers all of its −3.
# The model's errors were the same. What counts is their size beside the true differences.

# %% [markdown]
# ### Exercise 3: Write it
#
# A planner says the plan whose *forecast* suspicion is lowest. What does a wrong forecast cost it?
# An array's `argmin()` gives the place of its lowest entry.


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
# ### Exercise 4: Write it
#
# Work out one listener's row of $B$ after a plan, as Foresight does. Then think of two acts whose
# effects should *not* be added.


# %% tags=["attempt", "remove-output"]
def after_acts(row, effects):
    """`row` sums to one. `effects` has a row for each act, with what it adds to the log of each entry."""
    return ...


check(after_acts)

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Add up the acts' effects, multiply the row by their exponential, and scale it to sum to one.
#
# The sum is wrong for two acts that say nearly the same, such as opposing Bo and calling Bo a
# Werewolf, if a listener counts them once. It is also wrong for two that are harmless apart, and
# give a liar away together. `bayes` takes most acts as separate evidence, so the sum suits it. It
# might not suit people.


# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
def after_acts(row, effects):
    """`row` sums to one. `effects` has a row for each act, with what it adds to the log of each entry."""
    weights = row * np.exp(effects.sum(0))
    return weights / weights.sum()


check(after_acts)

# %% [markdown]
# ### Exercise 5: Investigate
#
# Who gains more from a plan: a player who ends as a Werewolf, or one of the village?
# `arms[agent_name]` and `arms["no plan"]` have a row for each deal, with the columns `won` and
# `team`.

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

# %% [markdown]
# ### Exercise 6: Think it over
#
# Foresight learned from copies of minds, and people cannot be copied. How could you measure what an
# act does to *human* listeners? Why would it take far more games?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Toss a coin at each turn to decide whether the speaker adds the act, and ask the listeners
# afterwards whom they suspect. The coin removes the confounding, so the two groups of turns differ
# on average only by the act's effect. But they are different positions, so the secrets no longer
# cancel. In our made-up case, an effect of 0.02 would have to be found under a spread of 0.35. By
# the last chapter's rule, that takes 2 × (2.8 × 0.35 / 0.02)², or about 4,800 turns in each group.
# Asking each listener both before and after the statement would win back much of the pairing.
