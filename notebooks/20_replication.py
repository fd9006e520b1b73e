# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 20. Replication: the paper, on your own LLM
#
# The rest of this book tests the paper's ideas on simulated players. That cannot tell us whether
# its own result ([Zhang et al., 2025](./references.md#zhang-et-al-2025)) would come out again,
# since that result is about **LLMs**. To find out takes a *replication*: the same experiment, run
# anew by somebody else. What would one cost, and what has to be decided first?
#
# This appendix is the paper's experiment from end to end. We have not paid for it, so as published
# here it only works out the bill. With a key or a local server, one command runs it and fills in
# this page:
#
# ```bash
# multimind book replication --profile paper -p llm_model NAME -p selfplay_models A,B,C \
#   -p second_model OTHER -p max_calls 1000000
# ```
#
# Go in three steps. First add `-p estimate_only true`, which shows the cost and spends nothing.
# Then try it small with `-p scale 0.02`, read some of the games, and check that few moves were
# [fallbacks](./10_actor.ipynb). Only then run it whole, or choose stages with
# `-p stages table1,table3`. Stop it whenever you like: the same command goes on from there.
#
# The paper's tables were played by Gemini-2.0-Flash, which Google was due to retire in June 2026.
# So expect to use another model. You then test whether the paper's findings carry over, and its
# exact numbers may be out of anyone's reach.

# %% jupyter={"source_hidden": true} tags=["parameters", "hide-input"]
# Parameters
seed = 0
stages = []  # the paper profile has them all
llm_model = ""
selfplay_models = []  # drawn at random for each seat. By default, llm_model alone
second_model = ""  # for transfer. With NAME:server=OTHER a model is asked at OTHER_BASE_URL
setting = "hard"  # hard, easy or hard-shuffled; or "" for the whole deck
selfplay_setting = ""  # the paper does not say
seat_options = ""  # for every seat, such as ":temperature=0.7:max_tokens=4000"
llm_options = []  # the server's own, such as "reasoning_effort=low" or "MODEL:top_k=40"
estimate_only = False
max_calls = 0  # hard caps on all that the build's folder ever spends here. 0 is no cap
max_tokens = 0
at_once = 8  # games
scale = 1.0  # multiplies every number of games
selfplay_games = 5300
human_games = 199
table1_games = 400
figure4_games = 30  # a cell
arm_games = 50  # on each side
emotion_games = 20  # on each side, against each baseline
transfer_games = 100
baselines = ["react", "belief", "llm-instructed", "rl-instructed"]
budget = 500
llm_reasoner_budget = 200  # which the Transformer also gets, in one row of Table 2
large_budget = 1000
model_size = "paper"
epochs = 80
finetune_epochs = 35
learning_rate = 5e-5
checkpoint = "auto"  # the training stage's model if there is one, or else `selfplay`

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Imports
import hashlib
import math
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import permutations, product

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
from multimind.display import (
    interval,
    percent_interval,
    prose,
    show,
)
from multimind.exercises import check
from multimind.game import ACCUSATIONS, InputError, load_records, save_records, to_json
from multimind.llm import Asker, Client, parse_options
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
from multimind.results import refuse_parameters

refuse_parameters(
    globals(),
    n_games="each stage has the paper's own size: multiply them all with scale",
    n_players="it repeats the paper, whose settings have five seats",
    rules="it repeats the paper, by the paper's rules",
    deck="it repeats the paper: choose its deal with setting",
    opponents="its players are LLMs: name four kinds with baselines",
    workers="its games wait on a server: choose how many are played at_once",
)

# %% [markdown]
# ## The stages
#
# | Stage | What it does | In the paper |
# |---|---|---|
# | `selfplay` | Five `belief` players, each on a model drawn at random, and each asked after every statement whom it suspects | 5,000 + 300 games on GPT-4o, Qwen2.5-14B and Llama-3.1-8B |
# | `training` | Trains the reasoner on those games | Batches of 32, a rate of 5e-5, 80 epochs, early stopping |
# | `finetune` | Trains it further on people's games, labelled from their annotations and by the LLM. This model is for playing people | 184 + 15 games, 35 epochs |
# | `table1` | Mixed games, each seat's kind drawn at random | Table 1, 400 games on Gemini-2.0-Flash |
# | `figure4` | A whole team of each kind against each | Figure 4, 30 games a cell |
# | `table2` | MCTS with 200, 500 and 1,000 iterations, and with the LLM as its reasoner, as a whole team against ReAct | Table 2, 50 games on each side |
# | `table3` | Four searches at 500 iterations, likewise | Table 3 |
# | `emotions` | Retrains without face, tone or both, and plays with both and with neither against each baseline | Figure 5, 20 games on each side |
# | `transfer` | `table1` on a second model | **Ours.** The paper's case for transfer is that Gemini made none of its training games |
# | `random-plans` | The same agent, given a random plan | **Ours** |
#
# Games are in [the hard setting](./13_ablations.ipynb). The agent is the
# [`belief` player](./10_actor.ipynb), and takes its plan as advice. The paper's study with people
# has [a chapter of its own](./21_people.ipynb).
#
# No paper says everything, so a replication has to fill gaps. List them before you run it, since
# each is a possible reason for a different result. Here three things are our choices:
#
# - The paper does not say in which setting its [self-play](./glossary.md#self-play) ran. We
#   shuffle the whole deck, which a model cannot learn by heart.
# - It does not say how annotations became suspicions. We take a line that the annotators marked as
#   an accusation to mean that its speaker suspects whoever it accuses. Our copy of that corpus has
#   fewer games than the paper's.
# - The prompts are ours.
#
# The next cells turn that design into tables. The first has ways to scale a number of games, to put a
# player on a model, and to draw each seat's kind at random.

# %%
FOLDER = out_folder() / "llm"
TRAINED = FOLDER / "trained.safetensors"


def scaled(games, least=1):
    return max(math.ceil(scale * games), least)


def on_model(kind, name):
    """`name` may bring options with it, as in NAME:server=OTHER."""
    options = (option.split("=", 1) for option in re.split(r":(?=\w+=)", f"model={name}"))
    return player(kind, **dict(options))


def mixed(kinds, **table):
    return Table.of_mix([kind + seat_options for kind in kinds], **table)


# %% [markdown]
# Most stages play whole teams. A variant of the agent meets a baseline twice: once as the village, and once
# as the Werewolf.


# %%
def testing():
    return {"seed": 2 * seed, "setting": setting or None}


def teams(kinds, pairs):
    """Tables that are named (village, werewolf)."""
    seats = {name: kind + seat_options for name, kind in kinds.items()}
    return {(v, w): Table.of_teams(seats[v], seats[w], **testing()) for v, w in pairs}


def on_each_side(agent, opponents, **variants):
    kinds = {name: player(agent, **change) for name, change in ({"agent": {}} | variants).items()}
    pairs = [pair for name in kinds for other in opponents for pair in permutations([name, other])]
    return teams(kinds | dict(zip(opponents, opponents, strict=True)), pairs)


# %% [markdown]
# Now each stage is one line: its tables, and how many games each plays.


# %%
def arms(model, no_emotions, budget=budget, large_budget=large_budget):
    """For each stage that plays: its tables by name, and how many games each plays."""
    agent = player("multimind-llm", checkpoint=model, budget=budget, consistent=False)
    everyone = {"agent": agent} | dict(zip(baselines, baselines, strict=True))
    speakers = [on_model("belief:perceiver=llm", name) for name in selfplay_models]
    other_deals = {"seed": 2 * seed + 1, "setting": selfplay_setting or None, "suspicion": True}
    self_play = mixed(speakers or ["belief:perceiver=llm"], **other_deals)
    few, react, n = {"budget": llm_reasoner_budget}, baselines[:1], scaled(arm_games)
    sizes = {"transformer_few": few, "many": {"budget": large_budget}}
    searches = {name: {"search": name} for name in ("random", "depth-first", "breadth-first")}
    plain, blind = (
        {"emotions": "none", "checkpoint": no_emotions},
        {"search": "random", "budget": 1},
    )
    second = [on_model(kind, second_model or "second") for kind in everyone.values()]
    return {
        "selfplay": ({"mixed": self_play}, scaled(selfplay_games, least=3)),
        "table1": ({"mixed": mixed(everyone.values(), **testing())}, scaled(table1_games)),
        "figure4": (teams(everyone, product(everyone, repeat=2)), scaled(figure4_games)),
        "table2": (on_each_side(agent, react, **sizes, llm_few=few | {"reasoner": "llm"}), n),
        "table3": (on_each_side(agent, react, **searches), n),
        "emotions": (on_each_side(agent, baselines, none=plain), scaled(emotion_games)),
        "transfer": ({"mixed": mixed(second, **testing())}, scaled(transfer_games)),
        "random-plans": (on_each_side(agent, react, random_plan=blind), n),
    }


# %% [markdown]
# ## The bill
#
# An LLM is paid for by the *token*, which here means a piece of a word. There is one price for the
# tokens that we send, and a higher one for those that come back. So we can work out a bill before
# we spend anything.
#
# Take one made-up game. Five players speak three times each, which is 15 calls. Each prompt holds
# 600 tokens of rules and instructions, and 50 for each statement so far. So the first has 600, the
# second 650, and the last 600 + 14 × 50 = 1,300. Their mean is 950, and together they come to
# 14,250. For $n$ statements of $s$ tokens each, and $r$ tokens of rules,
#
# $$ \text{tokens sent} = n \, r + s \, \frac{n (n - 1)}{2} . $$
#
# If each reply has 150 tokens of thought and speech, 2,250 come back. At made-up prices of 0.10 and
# 0.40 a million, the talk costs 0.0014 + 0.0009 = 0.0023, and 400 such games cost 0.93. The night,
# the votes and any private questions come on top.
#
# For the real bill we do not guess at the prompts. We *rehearse* each table, with a stand-in that
# calls nobody and counts what it is asked. The arm named `agent` is the same in several stages, and
# its games are paid for only once, so a whole run costs somewhat less than this sum. A model that
# thinks at length, or often has to be asked again, costs more.


# %%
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
    # The Transformer's search calls no LLM, so a small budget costs the same, and is quicker.
    tables, games = arms("selfplay", "selfplay", budget=10, large_budget=10)[stage]
    tries = 10 if stage in ("table1", "transfer") else 1
    return Cost(*np.sum([estimate(each, games, tries) for each in tables.values()], 0).tolist())


# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Check the parameters, and show the bill
ORDER = (
    "selfplay training finetune table1 figure4 table2 table3 emotions transfer random-plans".split()
)
if unknown := set(stages) - set(ORDER):
    raise InputError(f"unknown stage {min(unknown)!r}: choose from {', '.join(ORDER)}")
if len(baselines) != 4 or scale <= 0:
    raise InputError("baselines must name four kinds, and scale must be above 0")
bill = pd.DataFrame(
    {stage: cost_of(stage) for stage in ORDER if stage in (stages or ORDER)}, Cost._fields
).T
total = Cost(*bill.sum().tolist())
show(
    bill.astype(float).rename_axis("stage").reset_index(),
    digits=0,
    caption="What each stage would ask of the model.",
)
if "selfplay" in stages and not selfplay_models:
    announce(
        "Self-play is on llm_model alone. The paper mixes three: name yours with selfplay_models."
    )
if stages:
    announce(
        "\n".join([*(f"{s}: {Cost(*row)}." for s, row in bill.iterrows()), f"In all, {total}."])
    )

# %% [markdown]
# Find the largest row, and ask whether your question needs it. Training asks nothing of an LLM, and
# the stages that play can use a shipped belief model if you skip self-play. That is far cheaper,
# but it tests our model's advice, and not that of a model which learned from LLMs.

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Before any call, check that each chosen stage has what it needs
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
    options = parse_options(llm_options)
    llm = Client(llm_model, cache=FOLDER / "replies.sqlite", options=options, **caps)
    for stage, (tables, _) in arms("selfplay", "selfplay").items():
        for each in tables.values() if stage in running else ():
            each.models(llm)

# %% [markdown]
# ## Self-play, training and fine-tuning
#
# These stages are [chapter 8](./08_training.ipynb) at the paper's size, with LLMs' answers as the
# labels. The settings are the paper's, with the warm-up of its authors' code. The model has ten
# seats, so that it can also read the people's tables. Each function keeps its work in a file that
# is named after its settings, so that a stopped run can go on.


# %%
def named(*settings):
    """A name that changes with the settings, so that no run resumes from another's files."""
    return hashlib.sha256(repr(settings).encode()).hexdigest()[:10]


def play(table, games):
    folder = FOLDER / f"games-{named(table, table.models(llm))}"
    return list(play_games(table, games, workers=at_once, out=folder, llm=llm))


def fit(model, games, name, epochs, held_out):
    """Stop early on a share `held_out` of the games or videos. Returns the loss on those."""
    groups = list(dict.fromkeys(game.group or game.id for game in games))[:: round(1 / held_out)]
    split = [[g for g in games if ((g.group or g.id) in groups) == held] for held in (False, True)]
    start = float(model.head.weight.detach().sum())
    settings = {"epochs": epochs, "learning_rate": learning_rate, "seed": seed}
    state = FOLDER / f"state-{named(name, model.config, start, settings, [*map(to_json, games)])}"
    train(model, *split, batch_size=32, warmup=min(500, len(games)), resume=state, **settings)
    save_model(model, FOLDER / f"{name}.safetensors")
    return validation_loss(model, split[1])


def without(games, *channels):
    blank = dict.fromkeys(channels)
    return [replace(g, statements=tuple(replace(s, **blank) for s in g.statements)) for g in games]


def from_scratch(name, *dropped):
    games = without(load_records(SELFPLAY), *dropped)
    return fit(Reasoner(preset(model_size, seats=10), seed=seed), games, name, epochs, 300 / 5300)


# %% [markdown]
# The first two stages play those games, and train on them.

# %%
if "selfplay" in running:
    tables, games = arms("selfplay", "selfplay")["selfplay"]
    save_records(games := play(tables["mixed"], games), SELFPLAY)
    print(f"{len(games):,} games of self-play.", fallback_warning(seat_rows(games)))
if "training" in running:
    print(f"Validation loss after self-play: {from_scratch('trained'):.3f}")

# %% [markdown]
# For [fine-tuning](./glossary.md#fine-tuning), the LLM labels people's games. Where the annotators
# marked an accusation, it overrides the LLM's guess. Labels that a model made need checking, so we
# set the LLM's own flags beside the annotators', by [F1](./glossary.md#f1) and by Cohen's *kappa*.
#
# Kappa is agreement, with the luck taken out. Suppose that each of two labellers flags 20 of 100
# lines, and that they share 12. They then differ on 16 lines, and agree on 0.84 of all. But two who
# flagged at random would agree on 0.2 × 0.2 + 0.8 × 0.8 = 0.68. Kappa is the share of the remaining
# distance that they cover, (0.84 − 0.68) / (1 − 0.68) = 0.5. It is 0 for chance, and 1 for full
# agreement.


# %%
def label(game):
    labeller = make_player("react" + seat_options, np.random.default_rng(seed))
    labeller.connect(llm)
    labelled, heard = label_game(labeller.asker, game)
    rows = [list(matrix) for matrix in labelled.suspicion]
    for said, tags, matrix in zip(labelled.statements, game.annotations or (), rows, strict=False):
        accused = {to for action, to in said.acts if action in ACCUSATIONS} - {said.speaker}
        if "Accusation" in tags and accused:
            matrix[said.speaker] = tuple((s in accused) / len(accused) for s in range(len(matrix)))
    return replace(labelled, suspicion=tuple(map(tuple, rows))), heard


if "finetune" in running:
    with ThreadPoolExecutor(at_once) as pool:
        games, heard = zip(*pool.map(label, people()), strict=True)
    save_records(games, LABELLED)
    start = load_model(TRAINED if TRAINED.exists() else "tables")
    loss = fit(start, games, "finetuned", finetune_epochs, 15 / 199)
    print(f"Validation loss on people, partly model-labelled: {loss:.3f}")

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Set its labels beside the annotators'
if "finetune" in running:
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
# When the playing stages run, their tables appear here. For the emotion
# [ablation](./glossary.md#ablation), the agent with both channels and the agent with neither are
# trained alike.

# %%
best = checkpoint if checkpoint != "auto" else TRAINED if TRAINED.exists() else "selfplay"
if "emotions" in running:
    drops = {"both": (), "face": ("tone",), "tone": ("face",), "none": ("face", "tone")}
    losses = {
        k: from_scratch(f"emotions-{k}" if drop else "trained", *drop) for k, drop in drops.items()
    }
    show(pd.DataFrame({"channels": losses.keys(), "validation loss": losses.values()}))


# %% jupyter={"source_hidden": true} tags=["hide-input"]
# The layout of each table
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


def village_rates(played):
    """Figure 4: a row for each kind of Werewolf, and a column for each kind of village."""
    wins = {pair: ["village" in game.winners for game in games] for pair, games in played.items()}
    rates = pd.Series({pair: percent_interval(won).text(0) for pair, won in wins.items()})
    return rates.unstack(0).rename_axis("village wins %, against").reset_index()


def both_sides(played):
    """Each variant's wins and votes on each side, and its difference from `agent` in the same games."""
    rows = pd.concat(
        seat_rows(games).query("team == @team").assign(arm=pair[k], opponent=pair[1 - k])
        for pair, games in played.items()
        for k, team in enumerate(["village", "werewolf"])
        if pair[k] not in baselines
    )
    games = rows.groupby(["arm", "team", "opponent", "game"])[["won", "votes_received"]].mean()
    for arm in rows.arm.unique():
        line, gain = {"arm": arm}, games.won[arm] - games.won["agent"]
        for team, each in games.loc[arm].groupby("team"):
            line[f"{team}: wins, %"] = percent_interval(each.won).text(0)
            line[f"{team}: votes"] = each.votes_received.mean()
        yield line | {"points over agent": interval(100 * gain, digits=1)}


# %% [markdown]
# Each chosen stage now plays its tables, saves its games, and shows them in the layout of the paper.

# %%
for stage in (stage for stage in ORDER[3:] if stage in running):
    model = TRAINED if stage == "emotions" else best
    plain = FOLDER / "emotions-none.safetensors" if stage == "emotions" else model
    tables, games = arms(model, plain)[stage]
    played = {name: play(each, games) for name, each in tables.items()}
    everything = [game for each in played.values() for game in each]
    save_records(everything, FOLDER / f"{stage}.jsonl")
    print(f"{stage}: {games} games a table.", fallback_warning(seat_rows(everything)))
    if "mixed" in played:
        show(mixed_table(everything))
    else:
        show(village_rates(played) if stage == "figure4" else pd.DataFrame(both_sides(played)))

# %% [markdown]
# ### Has it replicated?
#
# Decide beforehand what would count. To ask only whether your result is clear is a poor test:
# [chapter 11](./11_significance.ipynb) found that a repeat of Table 1 has under 60% power, even if
# the paper is exactly right. Compare the intervals instead. The paper's lead is 7.5 points, and
# here are three results that you might get.
#
# | Your interval | What it shows |
# |---|---|
# | 2 to 12 | A lead, and one that fits the paper's |
# | −3 to 4 | No clear lead, and with your LLM not one of 7.5 points |
# | −4 to 10 | Little, since it allows both no lead and the paper's |
#
# ## The answer

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
spent = llm.ledger.spent if running else (0, 0)
what = (
    f"This run did {', '.join(running)}, and has spent {spent[0]:,} calls and {spent[1]:,} tokens"
)
prose(f"""
The stages in the bill come to about {round(total.calls, -2):,} calls, which send
{total.prompt_tokens / 1e6:,.1f} million tokens and get {total.completion_tokens / 1e6:,.1f} million
back. {what if running else "This build ran no stage, and spent nothing"}.
""")

# %% [markdown]
# Each stage leaves its games in `_build/llm`, as the same records that the simulated players
# leave. So the other chapters analyse them unchanged:
#
# ```bash
# multimind book training calibration -p games_file _build/llm/selfplay.jsonl
# multimind book significance -p games_file _build/llm/table1.jsonl
# ```
#
# For any replication that costs money:
#
# - List what the paper leaves open, and what you chose.
# - Rehearse it for the bill, set a cap, and try it small.
# - Size it for the power that you need, which may take more games than the original had.
# - Judge it by its interval.
#
# ## Further reading
#
# - [Zhang et al. (2025)](./references.md#zhang-et-al-2025) describe these experiments in their
#   section 4.
# - Open Science Collaboration, "Estimating the reproducibility of psychological science" (2015),
#   repeat a hundred studies, and compare several ways to say whether one has replicated.
# - Cohen, "A Coefficient of Agreement for Nominal Scales" (1960), introduces kappa.

# %% [markdown]
# ## Exercises

# %% [markdown]
# ### Exercise 1: Predict
#
# Without looking back at the bill, which stage takes most of the calls: the 400 games of Table 1,
# self-play, or the LLM as the reasoner in Table 2? Why?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# At the paper's sizes it is self-play, in which all five players are asked whom they suspect after every
# statement. Table 2 comes second, since there every iteration of the search is a call. The headline
# result is among the cheapest.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
shares = 100 * bill.calls / max(bill.calls.sum(), 1)
show(shares.rename("% of the calls").rename_axis("stage").reset_index(), digits=0)

# %% [markdown]
# ### Exercise 2: Work it out
#
# Give our made-up game six rounds of talk in place of three. How many tokens does it send now?
# In that longer game, which would save more: to halve the rules, or to halve the length of each
# statement?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# With 30 statements, it sends 30 × 600 + 50 × 435 = 39,750, which is 2.8 times as many. The rules
# make up 18,000 of those and the talk 21,750, so shorter statements now save more. With three
# rounds it was the other way, at 9,000 against 5,250.

# %% [markdown]
# ### Exercise 3: Write it
#
# Put a price on a bill. The prompt is what goes in, and the completion is what comes out.


# %% tags=["attempt", "remove-output"]
def price_of(cost, per_million_in, per_million_out):
    """`cost` has the fields `prompt_tokens` and `completion_tokens`."""
    return ...


check(price_of)

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Prices are for a million tokens, and what goes in is cheaper than what comes out. Here the
# prompts still cost more in all, since each repeats the talk so far.


# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
def price_of(cost, per_million_in, per_million_out):
    """`cost` has the fields `prompt_tokens` and `completion_tokens`."""
    return (cost.prompt_tokens * per_million_in + cost.completion_tokens * per_million_out) / 1e6


check(price_of)

# %% [markdown]
# ### Exercise 4: Investigate
#
# Table 3 has 100 games an arm, which has little [power](./glossary.md#power) to find a gap of five
# points. Suppose that you want 1,500. The bill's row for `table3` covers four arms. About what
# would one larger arm cost, at 0.10 and 0.40 a million tokens? Is there a cheaper design?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# At the paper's sizes, take a quarter of that row and multiply by 15. The code asks `estimate`
# about the side on which the agent is the village, so its answer will differ somewhat. At those
# prices it costs less than a lunch, so the small samples are easy to mend. Pairing the deals would
# save games, and so would a finer measure than wins, such as votes received.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
one_arm = estimate(arms("selfplay", "selfplay")["table3"][0]["agent", baselines[0]], 1500, 1)
print(f"{one_arm}, at a price of {price_of(one_arm, 0.10, 0.40):.0f}.")
