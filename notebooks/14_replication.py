# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # The paper, on your own model
#
# This chapter is the experiment of the paper {cite:p}`zhang2025multimind` from end to end, with
# **LLM** players. We have not paid for it, so as published here it only works out the bill. With a
# key or a local server, one command runs it and fills in this page:
#
# ```bash
# multimind book replication --profile paper -p llm_model NAME -p second_model OTHER -p max_calls 1000000
# ```
#
# Add `-p estimate_only true` to see the cost first, `-p stages table1,table3` to choose, and
# `-p scale 0.02` to try it small. Stop it whenever you like: the same command goes on from there.

# %% tags=["parameters"]
seed = 0
stages = []  # the paper profile has them all
llm_model = ""
second_model = ""  # for transfer. With NAME:server=OTHER it is asked at OTHER_BASE_URL
seat_options = ""  # for every seat, such as ":temperature=0.7:max_tokens=4000"
estimate_only = False
max_calls = 0  # hard caps on all that the build's folder ever spends here. 0 is no cap
max_tokens = 0
at_once = 8  # games
scale = 1.0  # multiplies every number of games
selfplay_games = 5300
human_games = 149
table1_games = 400
arm_games = 50
transfer_games = 100
baselines = ["react", "belief", "llm-instructed", "rl-instructed"]
budget = 500
llm_reasoner_budget = 20
model_size = "paper"
epochs = 10
checkpoint = "auto"  # the best that the stages have made so far, or else the shipped `people`

# %% tags=["hide-input"]
import hashlib
import math
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pandas as pd
from sklearn.metrics import cohen_kappa_score, f1_score

from multimind.arena import (
    Cost,
    Table,
    announce,
    estimate,
    fallback_warning,
    play_games,
    rehearse,
    seat_rows,
    standings,
)
from multimind.corpora import part_folder, study_games
from multimind.display import interval, show
from multimind.exercises import check
from multimind.game import InputError, load_records, save_records, to_json
from multimind.llm import Asker, Client
from multimind.paths import out_folder
from multimind.perceiver import LABELS
from multimind.players import make_player, player
from multimind.players.llm.stages import label_game
from multimind.reasoner import (
    Reasoner,
    load_model,
    preset,
    save_model,
    train,
    validation_loss,
)

# %% [markdown]
# ## The stages
#
# | Stage | What it does | What the paper reports |
# |---|---|---|
# | `selfplay` | Five `belief` players, each asked after every statement whom it suspects, in private and for the table | 5,300 games |
# | `training` | Trains the reasoner on those games | |
# | `finetune` | The LLM fills in acts and suspicions for the games between people, and the reasoner trains on them | GPT-4o's labels |
# | `table1` | Mixed games, each seat's kind drawn at random | Wins 49.8% against 42.3%, in 400 games on Gemini-2.0-Flash |
# | `table2` | The Transformer against an LLM as the reasoner, at equal iterations, and with the far larger budget that still takes less time | It matches at equal iterations, and wins at equal time |
# | `table3` | Four searches at one budget | MCTS wins, in 50 games a condition |
# | `emotions` | Retrains without face, tone or both, and plays without both | Each raises the loss; dropping both lowers the wins |
# | `transfer` | `table1` on a second model, which made no training game | The gain holds |
# | `random-plans` | The same actor, given a random plan | This control is ours |
#
# We know those results from a review of the paper. It does not say who sat with the agent in the
# smaller tables, how many games tested transfer, or the LLM reasoner's budget, so those are our
# choices: the agent sits with one of each baseline, and all arms meet the same deals.

# %%
FOLDER = out_folder() / "llm"
MODELS = {name: FOLDER / f"{name}.safetensors" for name in ("finetuned", "trained")}


second_options = re.split(r":(?=\w+=)", f"model={second_model or 'second'}")
second = dict(option.split("=", 1) for option in second_options)


def scaled(games, least=1):
    return max(math.ceil(scale * games), least)


def table(kinds, suspicion=False, seating="rotate"):
    """Self-play, which asks for suspicion, gets other deals than the games that test the agent."""
    seats = [kind + seat_options for kind in kinds]
    return Table(seats, 2 * seed + suspicion, seating=seating, suspicion=suspicion)


def arms(model, no_emotions):
    """For each stage that plays: its tables by name, and how many games each plays."""
    agent = player("multimind-llm", checkpoint=model, budget=budget)

    def versus(**changes):
        return {
            name: table([player(agent, **change), *baselines]) for name, change in changes.items()
        }

    def mixed(**change):
        kinds = [player(kind, **change) for kind in (agent, *baselines)]
        return {"mixed": table(kinds, seating="random")}

    few, n = {"budget": llm_reasoner_budget}, scaled(arm_games)
    searches = {name: {"search": name} for name in ("random", "depth-first", "breadth-first")}
    labelled = table(["belief:perceiver=llm"] * 5, suspicion=True)
    return {
        "selfplay": ({"belief": labelled}, scaled(selfplay_games, least=3)),
        "table1": (mixed(), scaled(table1_games)),
        "table2": (versus(agent={}, transformer_few=few, llm_few=few | {"reasoner": "llm"}), n),
        "table3": (versus(agent={}, **searches), n),
        "emotions": (versus(agent={}, none={"emotions": "none", "checkpoint": no_emotions}), n),
        "transfer": (mixed(**second), scaled(transfer_games)),
        "random-plans": (versus(agent={}, random_plan={"search": "random", "budget": 1}), n),
    }


# %% [markdown]
# ## The bill
#
# We rehearse each table with a stand-in that calls nobody. The arm named `agent` is the same in three
# stages, and is paid for only once, so a whole run costs somewhat less than this sum. A model that
# thinks at length, or often has to be asked again, costs more.


# %% tags=["hide-input"]
def people():
    games = [game for part in ("youtube", "ego4d") for _, game in study_games(part)]
    order = np.random.default_rng(seed).permutation(len(games))
    return [games[i] for i in order if games[i].statements][: scaled(human_games, least=4)]


def cost_of(stage):
    if stage == "training":
        return Cost(0, 0, 0)
    if stage == "finetune":  # a simulated game as long as the people's average stands in
        game = Table(["bayes"] * 5, rounds=25).play()
        return rehearse(lambda llm: label_game(Asker(llm), game), scaled(human_games, least=4))
    tables, games = arms("people", "people")[stage]
    tries = 10 if stage in ("table1", "transfer") else 1
    return Cost(*np.sum([estimate(each, games, tries) for each in tables.values()], 0).tolist())


ORDER = "selfplay training finetune table1 table2 table3 emotions transfer random-plans".split()
if unknown := set(stages) - set(ORDER):
    raise InputError(f"unknown stage {min(unknown)!r}: choose from {', '.join(ORDER)}")
if len(baselines) != 4 or scale <= 0:
    raise InputError("baselines must name four kinds, and scale must be above 0")
bill = pd.DataFrame(
    {stage: cost_of(stage) for stage in ORDER if stage in (stages or ORDER)}, Cost._fields
).T
total = Cost(*bill.sum().tolist())
show(bill.astype(float).rename_axis("stage").reset_index(), digits=0)
if stages:
    announce(
        "\n".join([*(f"{s}: {Cost(*row)}." for s, row in bill.iterrows()), f"In all, {total}."])
    )

# %% [markdown]
# Before a call is made, we check that every chosen stage has what it needs.

# %% tags=["hide-input"]
running = [] if estimate_only else stages
SELFPLAY, LABELLED = FOLDER / "selfplay.jsonl", FOLDER / "people-model-labelled.jsonl"
has_games = "selfplay" in running or SELFPLAY.exists()
needs = {
    "name a model with -p llm_model NAME": set(running) - {"training"} and not llm_model,
    "transfer needs -p second_model NAME": "transfer" in running and not second_model,
    "training and emotions need the selfplay stage": {"training", "emotions"} & {*running}
    and not has_games,
    "finetune needs the corpus: run `multimind data fetch`": "finetune" in running
    and not part_folder("youtube").is_dir(),
}
if lacking := [need for need, lacks in needs.items() if lacks]:
    raise InputError("; ".join(lacking))
if running:
    caps = {"max_calls": max_calls or None, "max_tokens": max_tokens or None}
    llm = Client(llm_model, cache=FOLDER / "replies.sqlite", **caps)
    for stage, (tables, _) in arms("people", "people").items():
        for each in tables.values() if stage in running else ():
            each.models(llm)

# %% [markdown]
# ## Self-play, training and fine-tuning
#
# The optimiser's settings are those of the authors' code, except the learning rate, which is ours.
# The model has ten seats, so that it can also read the people's tables.


# %%
def named(*settings):
    """A name that changes with the settings, so that no run resumes from another's files."""
    return hashlib.sha256(repr(settings).encode()).hexdigest()[:10]


def play(table, games):
    folder = FOLDER / f"games-{named(table, table.models(llm))}"
    return list(play_games(table, games, workers=at_once, out=folder, llm=llm))


def fit(model, games, name):
    """Train on nine tenths of the deals or videos. Returns the loss on the rest."""
    groups = list(dict.fromkeys(game.group or game.id for game in games))[::10]
    split = [[g for g in games if ((g.group or g.id) in groups) == held] for held in (False, True)]
    start = float(model.head.weight.detach().sum())
    state = (
        FOLDER / f"state-{named(name, model.config, start, epochs, seed, [*map(to_json, games)])}"
    )
    settings = {"batch_size": 8, "warmup": min(500, len(games)), "epochs": epochs, "seed": seed}
    train(model, *split, learning_rate=0.05 / model.config.width, resume=state, **settings)
    save_model(model, FOLDER / f"{name}.safetensors")
    return validation_loss(model, split[1])


def without(games, *channels):
    blank = dict.fromkeys(channels)
    return [replace(g, statements=tuple(replace(s, **blank) for s in g.statements)) for g in games]


def from_scratch(name, *dropped):
    games = without(load_records(SELFPLAY), *dropped)
    return fit(Reasoner(preset(model_size, seats=10), seed=seed), games, name)


# %%
if "selfplay" in running:
    tables, games = arms("people", "people")["selfplay"]
    save_records(games := play(tables["belief"], games), SELFPLAY)
    print(f"{len(games):,} games of self-play.", fallback_warning(seat_rows(games)))
if "training" in running:
    print(f"Validation loss after self-play: {from_scratch('trained'):.3f}")


# %%
def label(game):
    labeller = make_player("react" + seat_options, np.random.default_rng(seed))
    labeller.connect(llm)
    return label_game(labeller.asker, game)


if "finetune" in running:
    with ThreadPoolExecutor(at_once) as pool:
        games, heard = zip(*pool.map(label, people()), strict=True)
    save_records(games, LABELLED)
    start = MODELS["trained"] if MODELS["trained"].exists() else "tables"
    print(
        f"Validation loss on people, model-labelled: {fit(load_model(start), games, 'finetuned'):.3f}"
    )
    agree = pd.DataFrame(
        {"label": name, "video": game.group, "model": line[k], "annotators": name in tags}
        for game, lines in zip(games, heard, strict=True)
        for line, tags in zip(lines, game.annotations or (), strict=False)
        for k, name in enumerate(LABELS)
        if line and line[k] is not None
    )
    show(
        pd.DataFrame(
            {"label": name, "lines": len(each)}
            | {"F1 against Lai et al.": f1_score(each.annotators, each.model, zero_division=0)}
            | {"kappa": cohen_kappa_score(each.annotators, each.model)}
            for name, each in agree.groupby("label")
        )
    )

# %% [markdown]
# ## The tables
#
# For the emotion ablation, the agent with both channels and the agent with neither are trained alike.

# %%
made = [path for path in MODELS.values() if path.exists()]
best = checkpoint if checkpoint != "auto" else made[0] if made else "people"
if "emotions" in running:
    drops = {"both": (), "face": ("tone",), "tone": ("face",), "none": ("face", "tone")}
    losses = {
        k: from_scratch(f"emotions-{k}" if drop else "trained", *drop) for k, drop in drops.items()
    }
    show(pd.DataFrame({"channels": losses.keys(), "validation loss": losses.values()}))


# %%
def mixed_table(games):
    seats = seat_rows(games)
    seats["player"] = seats.player.str.split(":").str[0]
    by_team = [standings(seats).assign(team="all"), standings(seats, ["player", "team"])]
    return (
        pd.concat(by_team)
        .sort_values(["player", "team"])
        .set_index(["player", "team"])
        .reset_index()
    )


def paired_table(played):
    """The agent's seat in each arm, and its difference from the first arm on the same deals."""
    mine = {
        name: seat_rows(games).iloc[[5 * i + i % 5 for i in range(len(games))]]
        for name, games in played.items()
    }
    found = standings(pd.concat(rows.assign(player=name) for name, rows in mine.items()))
    found["points over agent"] = [
        interval(100 * (rows.won - mine["agent"].won), digits=1) for rows in mine.values()
    ]
    found["LLM seconds a game"] = [
        np.mean([game.usage[i % 5].seconds for i, game in enumerate(games)])
        for games in played.values()
    ]
    return found.rename(columns={"player": "arm"})


for stage in (stage for stage in ORDER[3:] if stage in running):
    model = MODELS["trained"] if stage == "emotions" else best
    plain = FOLDER / "emotions-none.safetensors" if stage == "emotions" else model
    tables, games = arms(model, plain)[stage]
    played = {name: play(each, games) for name, each in tables.items()}
    everything = [game for each in played.values() for game in each]
    save_records(everything, FOLDER / f"{stage}.jsonl")
    print(f"{stage}: {games} games a table.", fallback_warning(seat_rows(everything)))
    show(mixed_table(everything) if "mixed" in played else paired_table(played))

# %% tags=["remove-cell"]
spent = llm.ledger.spent if running else (0, 0)
what = f"This run did {', '.join(running)}" if running else "This build ran no stage"

# %% [markdown]
# ## The answer
#
# The stages in the bill come to {eval}`total`. {eval}`what`, and has spent
# {eval}`f"{spent[0]:,}"` calls and {eval}`f"{spent[1]:,}"` tokens.
#
# Each stage leaves its games in `_build/llm`, as the same records that the simulated players leave.
# So the other chapters analyse them unchanged:
#
# ```bash
# multimind book training calibration -p games_file _build/llm/selfplay.jsonl
# multimind book tournament -p games_file _build/llm/table1.jsonl
# ```

# %% [markdown]
# ## Exercises
#
# :::{exercise} Predict
# Which stage takes most of the calls: the 400 games of Table 1, self-play, or labelling the
# people's games?
# :::

# %% tags=["solution", "hide-cell"]
# In self-play, all five players are asked whom they suspect after every statement.
shares = 100 * bill.calls / max(bill.calls.sum(), 1)
show(shares.rename("% of the calls").rename_axis("stage").reset_index(), digits=0)

# %% [markdown]
# :::{exercise} Write it
# Put a price on a bill.
# :::


# %% tags=["attempt", "remove-output"]
def price_of(cost, per_million_in, per_million_out):
    """`cost` has the fields `prompt_tokens` and `completion_tokens`."""
    return ...


check(price_of)


# %% tags=["solution", "hide-cell"]
def price_of(cost, per_million_in, per_million_out):
    """`cost` has the fields `prompt_tokens` and `completion_tokens`."""
    return (cost.prompt_tokens * per_million_in + cost.completion_tokens * per_million_out) / 1e6


check(price_of)

# %% [markdown]
# :::{exercise} Investigate
# [The chapter on significance](./11_significance.ipynb) finds that Table 3 needs about 1,450 games
# an arm. What would one such arm cost, at 0.10 and 0.40 a million tokens? Is there a cheaper
# design?
# :::

# %% tags=["solution", "hide-cell"]
# Pairing the deals saves games, and so does a finer measure than wins, such as votes received.
one_arm = estimate(arms("people", "people")["table3"][0]["agent"], 1450, 1)
print(f"{one_arm}, at a price of {price_of(one_arm, 0.10, 0.40):.0f}.")
