# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 22. LLM players: prompts, tactics and cost
#
# So far the agent has spoken from templates. In the paper
# ([Zhang et al., 2025](./references.md#zhang-et-al-2025)) a large language model, or
# [LLM](./glossary.md#llm), reads and writes for it, and its four baselines are LLMs too. What do
# those five players ask of a model, what does that cost, and do they hold together on a real one?
# This page calls no server: its games were [recorded](./glossary.md#recorded), with a **small open
# LLM** that runs on a laptop.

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

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Imports
from importlib.util import find_spec

import numpy as np
import pandas as pd
from sklearn.metrics import cohen_kappa_score, precision_recall_fscore_support

from multimind.arena import (
    Table,
    announce,
    estimate,
    fallback_warning,
    play_games,
    results,
    seat_rows,
    standings,
)
from multimind.corpora import DEVELOPMENT_FOLD, part_folder, study_games
from multimind.display import (
    Replay,
    bootstrap_interval,
    overturned,
    percent_interval,
    prose,
    show,
    use_style,
)
from multimind.exercises import check
from multimind.game import GameRecord, Statement, from_json, to_json
from multimind.llm import Asker, Client, Rehearsal, Unreadable, load_prompts
from multimind.paths import out_folder, product
from multimind.perceiver import LABELS, perceive
from multimind.players import player
from multimind.players.llm import tactics
from multimind.players.llm.stages import read_line
from multimind.predict import follow

use_style()

# %% [markdown]
# ## Five players
#
# The four [baselines](./glossary.md#baseline) come from
# [Jin et al. (2024)](./references.md#jin-et-al-2024), by way of the authors' code. Each adds a
# step.
#
# | Kind | On its turn to speak |
# |---|---|
# | `react` | One call: think, then speak |
# | `belief` | First writes down what it believes of everyone's card |
# | `llm-instructed` | As `belief`, and the LLM picks one of six tactics |
# | `rl-instructed` | As `belief`, and a trained policy picks the tactic |
# | `multimind-llm` | The LLM reads the talk as triplets, the [planner](./08_planner.ipynb) chooses acts, and the LLM takes them as advice. In all else it is `belief` |
#
# ## What they are told
#
# The prompts are ours, and not the authors'. To see one whole, we *rehearse* a game: a stand-in
# answers every question with filler, and keeps what it was asked.

# %%
KINDS = ["react", "belief", "llm-instructed", "rl-instructed", "multimind-llm"]

with Rehearsal() as rehearsal:
    Table(["bayes", "bayes", "react", "bayes", "bayes"], seed).play(0, rehearsal)

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Show the third speaker's prompt, and the other steps
asked = (messages for messages in rehearsal.asked if '"speech"' in messages[1]["content"])
rules, turn = next(asked)
print(turn["content"])
show(
    pd.DataFrame({"system message": [rules["content"]]}),
    caption="The rules, which come first.",
    folded=True,
)
steps = "night vote believe choose_tactic advise act suspect perceive reason label".split()
texts = [" ".join(load_prompts()[step].split("</talk>")[-1].split()) for step in steps]
show(
    pd.DataFrame({"step": steps, "prompt": texts}),
    caption="What the other steps ask in place of the last paragraph.",
    folded=True,
)

# %% [markdown]
# A prompt is made from one seat's [view](./glossary.md#view), so it cannot hold another's card or
# thoughts. What the others said is quoted as JSON, in which no line can pose as ours. All the
# prompts are in one file, and a seat takes your changes with the option `:prompts=FILE`.
#
# A reply that is unreadable or illegal is asked for again, up to three tries in all. After that
# the seat plays a **fallback**, a random legal move or silence, which is marked in the record and
# counted. If most of a model's moves are fallbacks, the run stops. A lasting error from the server
# is never a fallback: it stops the run too.
#
# ## A policy for tactics
#
# `rl-instructed` picks its tactic by reinforcement learning, from the logs of **GPT-4**'s games.
# It learns a value $Q(s, a)$ for each tactic $a$ in each state $s$. The state is the talk and its
# own belief, each embedded by all-MiniLM-L6-v2. The reward comes at the end: +1, 0 or −1 for the
# result, less its share of the votes.
#
# It never plays while it learns, so it could overrate a tactic that the logs never try.
# *Conservative* Q-learning guards against that. To the usual error in $Q$ it adds this penalty,
# times a weight $\alpha$:
#
# $$ \ln \sum_{a'} e^{Q(s, a')} - Q(s, a) $$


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

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Show the table
shares = {"GPT-4 played, %": choices.logged, "the policy picks, %": choices.chosen}
shares = pd.DataFrame({k: 100 * v.value_counts(normalize=True) for k, v in shares.items()}).fillna(
    0
)
shares = shares.rename(index=lambda tactic: tactic.replace("_", " "))
show(
    shares.rename_axis("tactic").reset_index(),
    digits=0,
    caption="The six tactics, on deals that the policy never saw.",
)

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
same = percent_interval(choices.logged == choices.chosen, choices.deal)
prose(f"""
The policy picks GPT-4's own tactic in {same:.0f} per cent of turns, and always picking the
commonest would get {shares.iloc[:, 0].max():.0f}. With so heavy a penalty and so few games, it
mostly imitates. We have no evidence that it plays better.
""")

# %% [markdown]
# ## Games on a real model
#
# These few games seat all five kinds on the small model that the parameters name. In them
# `multimind-llm` has the [literal actor](./09_actor.ipynb), which is told to say its whole plan.

# %%
PLAYED = [*KINDS[:4], player("multimind-llm", actor="literal", consistent=False)]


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

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Show the standings
seats = seat_rows(games)
used = pd.DataFrame(usage for game in games for usage in game.usage)
table = standings(seats)[["player", "seats", "wins", "low", "high", "fallbacks"]]
table["calls a game"] = table.player.map(used.calls.groupby(seats.player).mean())
show(
    table.rename(columns={"low": "win rate from", "high": "to"}),
    digits=2,
    caption="The standings. Their intervals cover most of what is possible.",
    folded=True,
)
if caution := fallback_warning(seats):
    print(caution)

# %% [markdown]
# **A few games on a tiny model rank nobody.** A model of this size loses track of its own card.
# These games show that the players work, and no more.
#
# ## Do the words carry the plan?
#
# In the authors' code the plan reaches the actor only as a hint, and nothing checks the result. We
# read each of `multimind-llm`'s statements back, with the LLM and with
# [our offline perceiver](./04_perceiver.ipynb). A miss may be the actor's fault or the reader's,
# which is why we use two readers.


# %%
def read_back(game):
    words = tuple(Statement(s.speaker, None, text=s.text) for s in game.statements)
    heard = perceive(GameRecord(game.id, game.source, game.players, words))
    for said, offline in zip(game.statements, heard.statements, strict=True):
        for act in said.planned or ():
            yield {"game": game.id, "the LLM": act in said.acts, "the rules": act in offline.acts}


# %%
acts = pd.DataFrame([row for game in games for row in read_back(game)])
carried = {reader: percent_interval(acts[reader], acts.game) for reader in ("the LLM", "the rules")}
found = pd.DataFrame({"read by": list(carried), "% found": list(carried.values())})
show(
    found,
    digits=0,
    caption=f"How many of {len(acts)} planned acts can be found in the actor's words.",
)

# %% [markdown]
# The rules find most of the plan, so the small model can say what it is told to. It is much worse
# at reading it back.
#
# ## How good are a model's labels?
#
# The paper makes suspicions from the annotations of people's games, and has GPT-4o fill the gaps.
# We can check a model at that kind of job, since the annotators of
# [Lai et al. (2023)](./references.md#lai-et-al-2023) marked two of the things that our LLM
# perceiver reports. These are lines of **people's** talk, drawn at random and **model-labelled**.
# Cohen's *kappa* is 0 for agreement by chance, and 1 for full agreement.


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


# %%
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
agreed = pd.DataFrame(agree.values(), agree.keys()).rename_axis("label").reset_index()
show(agreed, digits=2, caption="The small model's labels against the annotators'.")

# %% [markdown]
# The recorded model does no better than chance. That says nothing of GPT-4o. It does say that a
# model's labels should be checked before they are trusted, and changing `small_model` checks
# yours.
#
# ## What the paper's runs cost
#
# A rehearsal also counts the calls, and the length of every prompt. The paper plays 400 mixed
# games for its first table, and 5,300 of [self-play](./glossary.md#self-play).

# %%
runs = {
    "400 mixed games": (Table(KINDS, seed, seating="random"), 400),
    "5,300 of self-play": (Table(["belief:perceiver=llm"] * 5, seed, suspicion=True), 5300),
}
costs = pd.DataFrame([estimate(*run) for run in runs.values()], list(runs))

# %%
costs["price"] = (costs.prompt_tokens * price_in + costs.completion_tokens * price_out) / 1e6
show(
    costs.astype(float).rename_axis("run").reset_index(),
    digits=0,
    caption="The bill. Its price is in your currency, at the example prices in the parameters.",
)

# %% [markdown]
# ## The answer

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
overturned({"the words carry most of the plan": carried["the rules"].mean > 50})
prose(f"""
All five players finish their games, even on a small model: there were {seats.fallbacks.sum()}
fallback moves in {len(games)} games, and the actor's words carried {carried["the rules"]:.0f}
per cent of its plan.

Rerunning the paper's first table takes about {round(costs.calls.iloc[0], -3):,} calls, and its
self-play {round(costs.calls.iloc[1], -3):,}. Self-play is most of the bill because every player is asked whom it
suspects after every statement. [Chapter 29](./29_replication.ipynb) runs the whole paper on a
model of your choice.
""")

# %% [markdown]
# ## Exercises

# %% [markdown]
# ### Exercise 1: Predict
#
# A day has three rounds. About how many calls does one `react` seat make in a game, and one
# `belief` seat?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# `react` makes three speeches, a vote and sometimes a night move, so between four and five.
# `belief` writes a note before those, which doubles it.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
for kind in ("react", "belief"):
    print(kind, estimate(Table([kind] + ["random"] * 4), 100).calls / 100)

# %% [markdown]
# ### Exercise 2: Write it
#
# Write the penalty of conservative Q-learning, for one state.


# %% tags=["attempt", "remove-output"]
def penalty_of(q, action):
    """`q` is an array with each tactic's value, and `action` is the index of the logged one."""
    return ...


check(penalty_of)

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# The logarithm of a sum of exponentials overflows if it is written as it reads, so use
# `np.logaddexp`. The penalty is near zero only when the logged tactic has by far the highest
# value.


# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
def penalty_of(q, action):
    """`q` is an array with each tactic's value, and `action` is the index of the logged one."""
    return np.logaddexp.reduce(q) - q[action]


check(penalty_of)

# %% [markdown]
# ### Exercise 3: Investigate
#
# Every prompt repeats the talk so far. If the day is twice as long, is the bill twice as large?
# Rehearse it.

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# It is more than that. The calls grow with the rounds, and so does each prompt. So in the long run
# the tokens grow with the square of the length.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
# The calls grow with the rounds, and so does each prompt. So in the long run the tokens grow with the square.
days = {n: estimate(Table(["react"] * 5, rounds=n), 1) for n in (3, 6, 12)}
show(pd.DataFrame(days.values(), days).rename_axis("rounds").reset_index())
