# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 28. A Transformer that foresees what a statement does
#
# [The ceiling](./17_ceiling.ipynb) showed that the plan's gain is lost in the belief model. Can a
# Transformer that hears only the public talk learn what a statement will do? And how good must it
# be before it wins games? All the games are **simulated**.

# %% jupyter={"source_hidden": true} tags=["parameters", "hide-input"]
# Parameters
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

from multimind.arena import Table, play_arm, play_until, promise
from multimind.arena.workers import map_games
from multimind.display import use_style
from multimind.formats import write_arrays
from multimind.game import ACCUSATIONS, Action, Phase, possible_acts
from multimind.paths import product
from multimind.players import player
from multimind.reasoner import Foresight
from multimind.reasoner.effects import plan_table, story_alone
from multimind.reasoner.resuming import load_state, save_state
from multimind.reasoner.seat_table import public_table
from multimind.results import made, results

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


first = player("multimind", budget=budget, consistent=True)  # the ceiling's "ours"

# %% [markdown]
# ## A token for each seat
#
# `Foresight` departs from [the paper's Transformer](./02_transformer.ipynb) in four ways. All are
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


# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Choosing examples, and scoring a model on those held out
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


# %%
def forecasts(positions, seed):
    random_plan = player("multimind", consistent=True, search="random", budget=1)
    return pd.DataFrame(
        {"model": name} | promise(player(random_plan, checkpoint=model), number, seed)
        for name, model in trained.items()
        for number in range(positions)
    )[["model", "position", "plan_predicted", "plan_true"]]


options = {"models": list(trained.values()), "sample": {"positions": 4}}
effects = results(
    "foresight-forecasts", forecasts, {"positions": positions, "seed": 6701}, **options
)

# %% [markdown]
# ## Does it win?

# %%
planners = {name: player(first, checkpoint=model) for name, model in trained.items()}
ARMS = planners | {
    "no plan": player(first, search=lambda tree, rng: tree.score(tree.problem.stems[:1])),
    "random plan": player(first, search="random", budget=1),
    "the paper's recipe": player(first, checkpoint="selfplay"),
    "budget 50": player(planners["foresight"], budget=50),
    "budget 5": player(planners["foresight"], budget=5),
    "greedy search": player(planners["foresight"], search="greedy"),
    "one act": player(planners["foresight"], depth=1),
    "for the win": player(planners["foresight"], objective="win"),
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
