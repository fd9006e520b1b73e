# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 11. A Transformer that foresees what a statement does
#
# [The ceiling](./10_ceiling.ipynb) showed that the plan's gain is lost in the belief model. Can a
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

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Imports
from copy import copy
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import torch
from safetensors.torch import load_file
from statsmodels.stats.multitest import multipletests

from multimind.arena import Table, play_arm, play_until, promise
from multimind.arena.seeds import seeded_difference
from multimind.arena.workers import map_games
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
from multimind.formats import write_arrays
from multimind.game import ACCUSATIONS, Action, Phase, possible_acts
from multimind.paths import product
from multimind.players import player
from multimind.reasoner import Foresight
from multimind.reasoner.effects import plan_table, story_alone
from multimind.reasoner.resuming import load_state, save_state
from multimind.reasoner.seat_table import public_table
from multimind.results import made, recorded, results

use_style()

# %% [markdown]
# ## One position, many plans
#
# The paper's model learns from what was said. But a planner asks what would happen if something
# *else* were said. So at every turn we stop the speaker after its story, and try several plans on
# copies of the listeners. Each copy's exact row of probabilities is a label. All else is equal
# between the plans, so the differences between their labels are the plans' effects.

# %%
STANCES = {*ACCUSATIONS, Action.SUPPORT}


def random_plans(speaker, rng):
    """Six plans of one to three acts. Stances matter most, so they are drawn most."""
    acts = [act for act in possible_acts(speaker, 5) if act.target != speaker]
    weights = np.array([4 if act.action in STANCES else 1 for act in acts])
    draw = partial(rng.choice, len(acts), replace=False, p=weights / weights.sum())
    return [[acts[i] for i in draw(size)] for size in (1, 1, 1, 2, 2, 3)]


def example(game, players, said, rng, reports):
    """The speaker's story with no plan, with its real opinions, and with each random plan."""
    speaker, talk = said.speaker, (*game.view(0).statements, story_alone(said))
    plans = [[], [act for act in said.acts if act.target != speaker], *random_plans(speaker, rng)]
    minds = [copy(p.listener(game.view(seat))).catch_up(talk) for seat, p in enumerate(players)]
    beliefs = [[mind.also_said(speaker, plan).suspicion() for mind in minds] for plan in plans]
    heard = talk if reports else [replace(each, report=None) for each in talk]
    return {
        "tables": public_table(heard, 5).astype(np.int8),
        "speakers": speaker,
        "plans": np.array([plan_table(plan, speaker, 5) for plan in plans], np.int8),
        "beliefs": np.array(beliefs, np.float32),
    }


# %% [markdown]
# One seat adds random plans to its real statements too, so that the model also meets a planner's
# earlier turns. The players' nights reach only the labels, and never the tables.


# %%
def game_examples(table, number, reports):
    game, players, _ = table.deal(number)
    rng, found = np.random.default_rng([table.seed, number]), []
    play_until(game, players, 0)
    while game.phase is Phase.DAY:
        said = players[game.turn].speak(game.view(game.turn))
        found.append(example(game, players, said, rng, reports))
        game.say(said)
    return found


def gather(games, seed, file, reports=True):
    """The examples of so many games, kept in a file so that a stopped run finds them again."""
    if not file.exists():
        table = Table([player(first, search="random", budget=1)] + ["bayes"] * 4, seed)
        played = map_games(partial(game_examples, reports=reports), table, games, workers)
        found = [each for examples in played for each in examples]
        write_arrays(file, {name: np.array([e[name] for e in found]) for name in found[0]}, {})
    return load_file(file)


first = player("multimind", checkpoint="counterfactual", budget=budget)  # the ceiling's "ours"

# %% [markdown]
# ## A token for each seat
#
# `Foresight` departs from [the paper's Transformer](./05_transformer.ipynb) in four ways. All are
# **ours**.
#
# 1. **Its tokens are the seats**, and not the acts. What two players have said of each other is
#    added to the keys and values between them. No weight belongs to a seat's number, so what it
#    learns of one pair holds for every pair.
# 2. **It hears the stories** of the night, with the cards seen, and is told where two of them clash.
# 3. **It foresees every act at once.** Beside the scores that make $B$, it gives what each act
#    would add to them. A plan's effect is the sum of its acts' effects, as evidence adds in log odds.
# 4. **It ignores faces and tones**, as these listeners do.


# %%
def predicted(model, batch):
    """log B after each plan: [example, plan, n, n]."""
    scores, effects = model(batch["tables"].float(), batch["speakers"])
    added = batch["plans"].float().flatten(2) @ effects.flatten(1, 2).flatten(2)
    return (scores[:, None] + added.unflatten(-1, (5, 5))).log_softmax(-1)


def effect_on_speaker(beliefs, speakers):
    """What each plan adds to the others' mean suspicion of the speaker: [example, plan]."""
    examples = torch.arange(len(speakers))
    held = beliefs[examples, :, :, speakers].sum(-1) - beliefs[examples, :, speakers, speakers]
    return (held[:, 1:] - held[:, :1]) / 4


# %% [markdown]
# The paper's loss is the divergence of $B$ from its label. Most of that is the listeners' secrets,
# which no public model can know, and an act's effect is tiny beside it. The secrets largely cancel
# in the difference between two plans, so we add a loss on those differences.


# %%
def loss_of(model, batch, differences):
    log_belief, truth = predicted(model, batch), batch["beliefs"]
    divergence = (torch.xlogy(truth, truth) - truth * log_belief).sum(-1).mean()
    error = log_belief.exp() - truth
    on_everyone = (error[:, 1:] - error[:, :1]).square().sum(-1).mean()
    on_speaker = effect_on_speaker(error, batch["speakers"]).square().mean()
    return divergence + differences * (on_everyone + 4 * on_speaker)


# %%
RANDOM = [0, 2, 3, 4, 5, 6, 7]  # no plan, and the random ones


def part_of(data, rows, plans=RANDOM):
    chosen = {name: values[rows] for name, values in data.items()}
    return chosen | {name: chosen[name][:, plans] for name in ("plans", "beliefs")}


def split(data):
    """The last 2% of the games are held out. A game has 15 examples."""
    cut = len(data["speakers"]) - 15 * max(len(data["speakers"]) // 15 // 50, 1)
    return {name: values[:cut] for name, values in data.items()}, part_of(data, slice(cut, None))


@torch.no_grad()
def correlation_of(model, held_out):
    both = predicted(model, held_out).exp(), held_out["beliefs"]
    effects = [effect_on_speaker(beliefs, held_out["speakers"]).flatten() for beliefs in both]
    return torch.corrcoef(torch.stack(effects))[0, 1].item()


# %%
def fit(model, training, held_out, epochs, seed, state, plans=RANDOM, differences=300):
    """Train in place, and go on from the file `state` if it is there. Returns a row an epoch."""
    optimiser = torch.optim.AdamW(model.parameters(), fused=True)
    history = load_state(state, model, optimiser)[0] if state.exists() else []
    for epoch in range(len(history), epochs):
        order = np.random.default_rng([seed, epoch]).permutation(len(training["speakers"]))
        batches = np.array_split(order, max(len(order) // 128, 1))
        for step, rows in enumerate(batches, epoch * len(batches)):
            rate = min(1, (step + 1) / 50) * (1 - step / (epochs * len(batches)))
            optimiser.param_groups[0]["lr"] = 0.006 * rate
            optimiser.zero_grad()
            loss_of(model, part_of(training, rows, plans), differences).backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimiser.step()
        history.append({"epoch": epoch + 1, "correlation": correlation_of(model, held_out)})
        save_state(state, model, optimiser, history)
    return pd.DataFrame(history)


# %% [markdown]
# We train it three times on the same games, from different seeds. A fourth copy gets only a
# glimpse of them, and will be our mediocre model.

# %%
SEEDS = ["foresight", "foresight-2", "foresight-3"]
MODELS = [*SEEDS, "foresight-brief"]


def train_all(games, epochs, seed, work):
    training, held_out = split(gather(games, seed, work / "examples"))
    glimpse = {name: values[: 15 * 200] for name, values in training.items()}
    curves = []
    for number, name in enumerate(MODELS):
        model = Foresight(seed=seed + number)
        data, passes = (training, epochs) if name in SEEDS else (glimpse, 4)
        curves.append(fit(model, data, held_out, passes, seed + number, work / name))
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
# and among one player from each family of [the population](./27_population.ipynb), whom it has never
# met. The tests were [fixed before the run](./plan.md#foresight).

# %%
ARMS = planners | {
    "no plan": player(first, search=lambda tree, rng: tree.score(tree.problem.stems[:1])),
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
    training, held_out = split(gather(games, seed, file, reports))
    training = {name: values[: len(values) // share] for name, values in training.items()}
    model = Foresight(*shape, seed=number)
    return fit(model, training, held_out, epochs * share, number, state, **options).iloc[-1]


def trials(games, epochs, seed, work):
    return pd.DataFrame(
        {"recipe": name, "seed": number}
        | dict(trial(games, epochs, seed, number, work / f"{name} {number}", **changes))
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
        "it gains nothing clear among others": cloned.low < 0 and strangers.low < 0,
    }
)
prose(f"""
Yes. From public talk alone, its forecasts correlate {accuracy["foresight"]:.2f} with the truth, where
the paper's recipe has {accuracy["the paper's recipe"]:.2f}. Among `bayes` its plan gains {home:.1f}
points, which is level with the onlooker, who is told how these listeners think. That takes a model:
[a script that only presses its doubts](./13_teams.ipynb) gains {script:.1f} in this seat.

And the model has to be good. On these deals even a random plan gains a little, and Foresight beats it by
{over_random:.1f} points. The briefly trained copy, with a correlation of {accuracy[MODELS[-1]]:.2f},
beats it by only {brief:.1f}. [The ablations](./14_ablations.ipynb) ask how much the planner matters.

**But it has a theory of one kind of mind.** Among `cloned` it gains {cloned:.1f} points, and among
the population {strangers:.1f}. It learned from `bayes` alone, with exact labels and copies of minds that no real
table offers. For gains among strangers, see [chapter 20](./20_beyond.ipynb).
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
