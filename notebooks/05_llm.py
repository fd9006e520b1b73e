# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Players that talk through an LLM
#
# So far the agent has spoken from templates. In the paper {cite:p}`zhang2025multimind` an LLM reads
# and writes for it, and its four rivals are LLMs too. What do those five players ask of a model, what
# does that cost, and do they hold together on a real one? Building this page calls no server: the
# games were recorded, with a **small open LLM** that runs on a laptop.

# %% tags=["parameters"]
seed = 0
game_number = 0  # the recorded game that is replayed
price_in = 0.10  # for a million tokens, in your currency. These two are only examples
price_out = 0.40
# These need a server at OPENAI_BASE_URL. Change one, and its experiment calls that server.
small_model = "SmolLM2-1.7B-Instruct-q4_0"  # as served by: multimind serve --bits 4
llm_games = 5
llm_lines = 150  # of people's talk, labelled by the model; this needs the corpus too
llm_seed = 0
max_calls = 2000  # a hard cap on what the build's folder ever spends on this chapter
at_once = 1  # games
redo_llm = False  # True calls the server even for the recorded settings
# These need the GPT-4 logs and the llm extra.
policy_updates = 2000
policy_alpha = 4.0
policy_seed = 0

# %% tags=["hide-input"]
from importlib.util import find_spec

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.metrics import cohen_kappa_score, precision_recall_fscore_support

from multimind.arena import (
    Table,
    announce,
    estimate,
    fallback_warning,
    play_games,
    rate_interval,
    results,
    seat_rows,
    standings,
)
from multimind.corpora import DEVELOPMENT_FOLD, part_folder, study_games
from multimind.display import (
    Interval,
    Replay,
    bootstrap_interval,
    keep_figure,
    percent_interval,
    show,
    use_style,
)
from multimind.exercises import check
from multimind.game import from_json, to_json
from multimind.llm import Asker, Client, Rehearsal, Unreadable, load_prompts
from multimind.paths import out_folder, product
from multimind.perceiver import LABELS, perceive_lines
from multimind.players import player
from multimind.players.llm import tactics
from multimind.players.llm.stages import read_line
from multimind.predict import follow

use_style()

# %% [markdown]
# ## Five players
#
# The four baselines come from {cite:t}`jin2024learning`, by way of the authors' code. Each adds a step.
#
# | Kind | On its turn to speak |
# |---|---|
# | `react` | One call: think, then speak |
# | `belief` | First writes down what it believes of everyone's card |
# | `llm-instructed` | As `belief`, and the LLM picks one of six tactics |
# | `rl-instructed` | As `belief`, and a trained policy picks the tactic |
# | `multimind-llm` | The LLM reads the talk as triplets, the [planner](./04_planner.ipynb) chooses acts, and the LLM takes them as advice. In all else it is `belief` |
#
# ## What they are told
#
# The prompts are ours, and not the authors'. To see one whole, we *rehearse* a game: a stand-in
# answers every question with filler, and keeps what it was asked. This is the third speaker's turn.

# %%
KINDS = ["react", "belief", "llm-instructed", "rl-instructed", "multimind-llm"]

with Rehearsal() as rehearsal:
    Table(["bayes", "bayes", "react", "bayes", "bayes"], seed).play(0, rehearsal)
asked = (messages for messages in rehearsal.asked if '"speech"' in messages[1]["content"])
for message in next(asked):
    print(f"[{message['role']}]\n{message['content']}\n")

# %% [markdown]
# A prompt is made from one seat's view, so it cannot hold another's card or thoughts. What the others
# said is quoted as JSON, in which no line can close the `<talk>` tag or pose as ours. The other
# steps swap the last paragraph for one of these. All of them are in one file, `prompts.toml`, and a
# seat takes your changes with the option `:prompts=FILE`.

# %% tags=["hide-input"]
steps = [
    "night",
    "vote",
    "believe",
    "choose_tactic",
    "advise",
    "act",
    "suspect",
    "perceive",
    "reason",
    "label",
]
texts = [" ".join(load_prompts()[step].split("</talk>")[-1].split()) for step in steps]
show(pd.DataFrame({"step": steps, "prompt": texts}))

# %% [markdown]
# A reply that is unreadable, illegal, refused or cut off is asked for again, up to three tries in all.
# After that the seat plays a **fallback**, a random legal move or silence, which is marked in the
# record and counted. Trouble with the server is never papered over like that: it stops the run.
#
# ## A policy for tactics
#
# `rl-instructed` learns from the **GPT-4** logs, in which each statement has a tactic. Its state $s$
# is the talk and its own belief, each embedded by all-MiniLM-L6-v2. Its reward comes at the end: +1,
# 0 or −1 for the result, less its share of the votes. It never plays while it learns, so
# conservative Q-learning adds a penalty for favouring tactics that the logs do not show:
#
# $$ L = \text{TD error} + \alpha \Big( \ln \sum_{a'} e^{Q(s, a')} - Q(s, a) \Big) . $$ (eq-cql)


# %%
def learn_tactics(updates, alpha, seed, quick):
    """Train on four folds of deals, and give the policy's choices in the fifth."""
    found = [(f, g, step) for f, g in study_games("gpt4") for step in tactics.steps(g)]
    held = [(game, step) for fold, game, step in found if fold == DEVELOPMENT_FOLD]
    encode = tactics.encoder()
    if quick:  # a check of the shipped policy on a few of them
        policy, held = tactics.load_policy(), held[:30]
    else:
        logged = [step for fold, _, step in found if fold != DEVELOPMENT_FOLD]
        states = encode([step.texts for step in logged])
        policy = tactics.train_policy(states, logged, alpha=alpha, updates=updates, seed=seed)
        tactics.save_policy(policy, product("data/models/tactics.safetensors"))
    q = tactics.values(policy, encode([step.texts for _, step in held]))
    return pd.DataFrame(
        {"game": game.id, "deal": game.group, "value": row.max()}
        | {"logged": tactics.TACTICS[step.tactic], "chosen": tactics.TACTICS[row.argmax()]}
        for (game, step), row in zip(held, q, strict=True)
    )


# %%
settings = {"updates": policy_updates, "alpha": policy_alpha, "seed": policy_seed, "quick": False}
choices = results(
    "llm-tactics",
    learn_tactics,
    settings,
    makes=["tactics.safetensors"],
    corpora=[part_folder("gpt4")],
    sample={"quick": True},
    keep=not find_spec("sentence_transformers"),
)

# %% tags=["hide-input"]
shares = {"GPT-4 played, %": choices.logged, "the policy picks, %": choices.chosen}
shares = pd.DataFrame({k: 100 * v.value_counts(normalize=True) for k, v in shares.items()}).fillna(
    0
)
show(shares.rename_axis("tactic").reset_index(), digits=0)
same = percent_interval(choices.logged == choices.chosen, choices.deal).text(0)

# %% [markdown]
# On deals that it never saw, the policy picks GPT-4's own tactic in {eval}`same` per cent of turns.
# Always picking the commonest would get {eval}`f"{shares.iloc[:, 0].max():.0f}"`. With so heavy a
# penalty and so few games, it mostly imitates, and we have no evidence that it plays better.
#
# ## Games on a real model
#
# These {eval}`llm_games` games seat all five kinds on {eval}`small_model`. In them `multimind-llm` has
# the `literal` actor, which is told to say its whole plan.


# %%
PLAYED = [*KINDS[:4], player("multimind-llm", actor="literal")]


def client(model):
    return Client(model, cache=out_folder() / "llm/chapter.sqlite", max_calls=max_calls)


def play_llm(model, games, seed):
    table = Table(PLAYED, seed)
    announce(f"These games will take {estimate(table, games)}.")
    with client(model) as llm:
        return pd.DataFrame(
            {"record": map(to_json, play_games(table, games, workers=at_once, llm=llm))}
        )


# %%
settings = {"model": small_model, "games": llm_games, "seed": llm_seed}
played = results("llm-games", play_llm, settings, keep=True, redo=redo_llm)
games = list(map(from_json, played.record))
Replay(*follow(games[game_number]))

# %% tags=["hide-input"]
seats = seat_rows(games)
used = pd.DataFrame(usage for game in games for usage in game.usage)
table = standings(seats)[["player", "seats", "wins", "low", "high", "fallbacks"]]
table["calls a game"] = table.player.map(used.calls.groupby(seats.player).mean())
show(table.rename(columns={"low": "win rate from", "high": "to"}), digits=2)
if caution := fallback_warning(seats):
    print(caution)

# %% [markdown]
# **A few games on a tiny model rank nobody.** The intervals cover most of what is possible, and a
# model of this size loses track of its own card. These games show that the players work, and no more.
#
# ## Do the words carry the plan?
#
# In the authors' code the plan reaches the actor only as a hint, and nothing checks the result. We
# read each of `multimind-llm`'s statements back, with the LLM perceiver and with our offline one.


# %%
def read_back(game):
    lines = [(game.players[s.speaker], s.text) for s in game.statements]
    for said, offline in zip(game.statements, perceive_lines(lines, game.players), strict=True):
        for act in said.planned or ():
            yield {"game": game.id, "the LLM": act in said.acts, "the rules": act in offline.acts}


acts = pd.DataFrame([row for game in games for row in read_back(game)])
carried = {
    reader: Interval(acts[reader].mean(), *rate_interval(acts[reader], acts.game)).text()
    for reader in ("the LLM", "the rules")
}
show(pd.DataFrame({"read by": carried.keys(), "share of planned acts found": carried.values()}))

# %% [markdown]
# Those are {eval}`len(acts)` planned acts. A miss may be the actor's fault or the reader's, which is why
# we use two readers. A weak LLM reader can also score by luck, as it lists acts that were never said.
#
# ## How good are a model's labels?
#
# The paper makes suspicions from the annotations of people's games, and has GPT-4o fill the gaps. Two of the things that
# our LLM perceiver says of a line were also marked by the annotators of {cite:t}`lai2023werewolf`, so we
# can compare. Here are {eval}`llm_lines` lines of **people's** talk, drawn at random and **model-labelled**.


# %%
def label_lines(model, lines, seed):
    found = [(g, i) for _, g in study_games("youtube") for i in range(len(g.annotations or ()))]
    chosen = sorted(np.random.default_rng(seed).choice(len(found), lines, replace=False))
    announce(f"Labelling these lines will take about {lines:,} calls.")
    rows = []
    with client(model) as llm:
        for game, line in (found[i] for i in chosen):
            try:
                flags = read_line(Asker(llm), game.statements[: line + 1], game.players)[:2]
            except Unreadable:
                flags = (None, None)
            for label, flag in zip(LABELS, flags, strict=True):
                theirs = int(label in game.annotations[line])
                row = {"game": game.id, "video": game.group, "line": line, "label": label}
                rows.append(
                    row | {"annotators": theirs, "model": np.nan if flag is None else 1.0 * flag}
                )
    return pd.DataFrame(rows)


# %%
settings = {"model": small_model, "lines": llm_lines, "seed": llm_seed}
people = [part_folder("youtube")]
labelled = results("llm-labels", label_lines, settings, corpora=people, keep=True, redo=redo_llm)


# %% tags=["hide-input"]
def agreement(rows):
    """Cohen's kappa is 0 for chance and 1 for full agreement. Its interval resamples videos."""
    read = rows.dropna()
    labels = read[["annotators", "model"]].astype(int)
    pairs = labels.to_numpy()

    def kappa(chosen):
        return cohen_kappa_score(*chosen.T) if np.ptp(chosen) else 0.0

    found = bootstrap_interval(kappa, labels, read.video, draws=300, seed=seed)
    scores = precision_recall_fscore_support(*pairs.T, average="binary", zero_division=0)
    counts = {"unreadable": len(rows) - len(read), "marked by annotators": pairs[:, 0].sum()}
    return (
        counts
        | dict(zip(["precision", "recall", "F1"], scores, strict=False))
        | {"kappa": found.text()}
    )


agree = {label: agreement(rows) for label, rows in labelled.groupby("label")}
show(pd.DataFrame(agree.values(), agree.keys()).rename_axis("label").reset_index(), digits=2)

# %% [markdown]
# This says nothing of GPT-4o. It does say that a model's labels should be checked before they are
# trusted, and changing `small_model` checks yours.
#
# ## What the paper's runs cost
#
# A rehearsal also counts calls, and the length of every prompt. The paper plays 400 mixed games for
# its first table, and 5,300 of self-play. In self-play every player is asked whom it suspects after
# every statement, and that is most of the bill.

# %%
runs = {
    "400 mixed games": (Table(KINDS, seed, seating="random"), 400),
    "5,300 of self-play": (Table(["belief:perceiver=llm"] * 5, seed, suspicion=True), 5300),
}
costs = pd.DataFrame([estimate(*run) for run in runs.values()], list(runs))
costs["price"] = (costs.prompt_tokens * price_in + costs.completion_tokens * price_out) / 1e6
show(costs.astype(float).rename_axis("run").reset_index(), digits=0)

# %%
# | label: fig-cost
# | caption: Calls and tokens for one seat of one game, as rehearsed and as really used in the recorded games. A rehearsal counts no second tries, and guesses at the length of replies.
with Rehearsal() as rehearsal:
    trial = [
        Table(PLAYED, llm_seed).play(number, rehearsal) for number in range(min(llm_games, 10))
    ]
guessed = pd.DataFrame(usage for game in trial for usage in game.usage)
both = {
    "rehearsed": guessed.assign(kind=seat_rows(trial).player),
    "used": used.assign(kind=seats.player),
}
means = pd.concat(
    {
        k: v.groupby(v.kind.str.split(":").str[0]).mean(numeric_only=True).loc[KINDS]
        for k, v in both.items()
    },
    axis=1,
)
fig, axes = plt.subplots(1, 3, figsize=(8.5, 2.8), sharey=True)
for ax, column in zip(axes, ["calls", "prompt_tokens", "completion_tokens"], strict=True):
    means.xs(column, axis=1, level=1).plot.barh(ax=ax, legend=column == "calls", ylabel="")
    ax.set(xlabel=column.replace("_", " "))
axes[0].invert_yaxis()
keep_figure("cost")

# %% [markdown]
# ## The answer
#
# All five players finish their games on {eval}`small_model`, with {eval}`seats.fallbacks.sum()` fallback
# moves in {eval}`len(games)` games. Rerunning the paper's first table takes about
# {eval}`f"{costs.calls.iloc[0]:,}"` calls, and its self-play {eval}`f"{costs.calls.iloc[1]:,}"`. On this
# model, the share of the plan that the offline reader finds in the actor's words is
# {eval}`carried["the rules"]`. [](./14_replication.ipynb) runs the whole paper on a model of your choice.

# %% [markdown]
# ## Exercises
#
# :::{exercise} Predict
# A day has three rounds. About how many calls does one `react` seat make in a game, and one
# `belief` seat?
# :::

# %% tags=["solution", "hide-cell"]
# `react` makes three speeches, a vote and perhaps a night move. `belief` writes a note before most of those.
for kind in ("react", "belief"):
    print(kind, estimate(Table([kind] + ["random"] * 4), 100).calls / 100)

# %% [markdown]
# :::{exercise} Write it
# Write the penalty of [](#eq-cql), without its $\alpha$, for one state.
# :::


# %% tags=["attempt", "remove-output"]
def penalty_of(q, action):
    """`q` is an array with each tactic's value, and `action` is the index of the logged one."""
    return ...


check(penalty_of)


# %% tags=["solution", "hide-cell"]
def penalty_of(q, action):
    """`q` is an array with each tactic's value, and `action` is the index of the logged one."""
    return np.logaddexp.reduce(q) - q[action]


check(penalty_of)

# %% [markdown]
# :::{exercise} Investigate
# Every prompt repeats the talk so far. If the day is twice as long, is the bill twice as large?
# Rehearse it.
# :::

# %% tags=["solution", "hide-cell"]
# The calls grow with the rounds, and so does each prompt. So in the long run the tokens grow with the square.
days = {n: estimate(Table(["react"] * 5, rounds=n), 1) for n in (3, 6, 12)}
show(pd.DataFrame(days.values(), days).rename_axis("rounds").reset_index())
