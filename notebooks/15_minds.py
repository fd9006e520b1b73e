# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 15. Real minds: what LLMs privately believed
#
# The paper ([Zhang et al., 2025](./references.md#zhang-et-al-2025)) asks LLM players after every
# statement whom they suspect, and trains its model on the answers. Do such answers mean anything,
# and can a model learn them?
#
# The paper's games are not public, but MafiaScope's are
# ([Karpov, 2026](./references.md#karpov-2026)). In 57 of its games of Mafia, nearly all between
# copies of gpt-4o-mini, every player was asked in private after every statement how much it
# suspected each of the others. That is the paper's label, from **real LLM players**.

# %% tags=["parameters"]
seed = 0  # for the intervals
draws = 100
# The recorded experiments. They need the corpus.
corpus_folds = [0, 1, 2, 3, 4]
corpus_epochs = 60
corpus_seed = 0
fewer_games = [4, 12]  # to learn from, for the learning curve

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Imports
from dataclasses import replace
from functools import cache, partial
from itertools import permutations

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from multimind.corpora import FOLDS, part_folder, read_impressions, study_games
from multimind.display import (
    bootstrap_interval,
    figure,
    mean_interval,
    overturned,
    panel,
    percent_interval,
    plot_intervals,
    prose,
    show,
    use_style,
)
from multimind.exercises import check
from multimind.fitting import fine_tune, fit_pooled
from multimind.forecast import Talk, fit_keywords, top_suspects
from multimind.game import ACCUSATIONS, Role
from multimind.perceiver import Classifier, perceive
from multimind.players.planning import one_thread
from multimind.reasoner import Reasoner, load_model, preset, transformer_forecast
from multimind.results import results

use_style()
MAFIASCOPE = [part_folder("mafiascope")]

# %% [markdown]
# ## Thinking, saying and doing
#
# Two of the seven players are the Mafia, and know each other. On each day, those who are alive
# speak once, and then vote aloud in turn. A player's **top suspect** is the one to whom it gave
# the highest private score.
#
# If that is more than noise, it should agree with what the player then says and does. We take the
# top suspect just before a player speaks, and again at the end of the talk.
# [The perceiver](./06_perceiver.ipynb) reads whom it accused. All the intervals on this page are
# [clustered](./glossary.md#clustered-interval) by game.


# %%
@cache
def days():
    return study_games("mafiascope")


def agreements(game):
    suspects, votes = [{}, *map(dict, top_suspects(game))], dict(game.cast_votes())
    mafia = {seat for seat, card in enumerate(game.final) if card is Role.WEREWOLF}
    for heard, said in enumerate(perceive(game).statements):
        me = said.speaker
        accused = {target for action, target in said.acts if action in ACCUSATIONS} - {me}
        tests = {
            "votes for its top suspect": (suspects[-1].get(me), {votes.get(me)} - {None}),
            "accuses its top suspect": (suspects[heard].get(me), accused),
            "votes for one whom it accused": (votes.get(me), accused),
            "has a member of the Mafia as its top suspect": (suspects[-1].get(me), mafia - {me}),
        }
        about = {"group": game.group, "game": game.id, "seat": me}
        about["team"] = "Mafia" if me in mafia else "village"
        for test, (seat, among) in tests.items():
            if seat is not None and among:
                by_chance = len(among) / (len(game.players) - 1)
                yield about | {"test": test, "agrees": float(seat in among), "chance": by_chance}


# %%
def all_agreements(step):
    asked = [game for _, game in days() if game.suspicion]
    return pd.DataFrame(row for game in asked[::step] for row in agreements(game))


agreed = results(
    "minds-agreement",
    all_agreements,
    {"step": 1},
    models=["perceiver"],
    corpora=MAFIASCOPE,
    sample={"step": 10},
)

# %%
tests = dict(list(agreed.groupby(["test", "team"])))
agrees = {name: percent_interval(each.agrees, each.group) for name, each in tests.items()}
table = pd.DataFrame(
    {"a player": test, "team": team, "cases": len(each)}
    | {"% of cases": agrees[test, team], "% by chance": 100 * each.chance.mean()}
    for (test, team), each in tests.items()
)
show(table, digits=0, caption="How often a private answer agrees with what a player says and does.")

# %% [markdown]
# The three agree closely, and just as closely for the Mafia, who are supposed to be lying. The
# second test shows why. Asked whom it suspects, a member of the Mafia does not reliably name its
# partner, whom it *knows* to be guilty. It mostly names the player whom it is about to accuse. So
# the answer is less a belief than an intention. That suits a planner, which cares about votes.
#
# ## Can the paper's model learn them?
#
# We ask seven forecasters for each player's top suspect after each statement, from public talk
# alone, and score them by [cross-validation](./glossary.md#cross-validation).
#
# | Name | What it is |
# |---|---|
# | chance | Every other player alike |
# | keywords | [The baseline](./14_calibration.ipynb), fitted to these labels |
# | self-play alone | The paper's Transformer, trained only on our simulated games |
# | vote labels | That model, fine-tuned on the votes of all of MafiaScope's games |
# | paper's recipe | The Transformer, trained from scratch on the private answers |
# | self-play, then answers | The self-play model, fine-tuned on the private answers |
# | pooled | **Ours:** [the last chapter's forecaster](./14_calibration.ipynb), fitted to this corpus alone |
#
# As in the paper, a label is shared equally among a player's top suspects, and training stops
# early on [held-out](./glossary.md#held-out) games. Unlike the paper's, our Transformer is the
# `small` one, its acts come from our offline perceiver and not from an LLM, and it has a hundredth
# as many games. It hears the earlier days too.


# %%
def as_label(row):
    return row and tuple(np.equal(row, max(row)) / row.count(max(row)))


@cache
def whole_talk(number):
    """A day for the Transformer: perceived, after the earlier days' talk, with the paper's labels."""
    game = days()[number][1]
    unasked = [(None,) * len(game.players)] * len(game.earlier)
    labels = game.suspicion and (*unasked, *(tuple(map(as_label, m)) for m in game.suspicion))
    talk = (*game.earlier, *game.statements)
    return perceive(replace(game, statements=talk, earlier=None, suspicion=labels))


@cache
def talk_of(number):
    return Talk(days()[number][1])


# %% [markdown]
# Each Transformer is trained within four folds. For a learning curve, some get only a few games.


# %%
def transformers(fold, epochs, seed, sizes):
    """Each trained model, by name. After @ comes how many games it had, if not all."""
    stop_on = (fold + 1) % FOLDS
    games = [(f, whole_talk(number)) for number, (f, _) in enumerate(days()) if f != fold]
    asked = [(f, game) for f, game in games if game.suspicion]
    order = sorted({game.group for f, game in asked if f != stop_on})
    order = list(np.random.default_rng([seed, fold]).permutation(order))
    yield "vote labels", fine_tune(load_model("tables"), games, stop_on, epochs, seed)
    for size in [*sizes, None]:
        some = [(f, game) for f, game in asked if f == stop_on or game.group in order[:size]]
        starts = {"paper's recipe": Reasoner(preset("small", seats=10), seed=seed)}
        for name, model in (starts | {"self-play, then answers": load_model("tables")}).items():
            fine_tune(model, some, stop_on, epochs * (3 if size else 1), seed, labels="private")
            yield (f"{name} @{size}" if size else name), model


# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Give all the forecasters one form, and score them on the fifth fold
def forecasters(fold, epochs, seed, sizes, quick):
    """For each name, a function from a day's number to B [statement, observer, target]."""

    def by_statement(forecast, talk_for):
        def beliefs(number):
            game, talk = days()[number][1], talk_for(number).statements
            ends = range(len(talk) - len(game.statements) + 1, len(talk) + 1)
            return [forecast(talk[:end], game.players) for end in ends]

        return beliefs

    training = [(f, game, number) for number, (f, game) in enumerate(days()) if f != fold]
    keywords = fit_keywords(
        (game.statements[:heard], game.players, choices)
        for _, game, _ in training
        for heard, choices in enumerate(top_suspects(game), 1)
    )
    found = {"keywords": by_statement(keywords, lambda number: days()[number][1])}
    models = {"self-play alone": load_model("tables")}
    if not quick:
        models |= transformers(fold, epochs, seed, sizes)
        pooled = fit_pooled([(f, game, talk_of(k)) for f, game, k in training], Classifier.load())
        found["pooled"] = lambda number: pooled.beliefs(talk_of(number))[1:]
    for name, model in models.items():
        found[name] = by_statement(partial(transformer_forecast, model), whole_talk)
    return found


def answers(game):
    """One row for each statement, observer and target, with what the observer answered."""
    folder = MAFIASCOPE[0] / "logs" / game.group
    own = {each[:4]: each.suspected for each in read_impressions(folder)}
    names = [name.casefold() for name in game.players]
    for heard, (said, matrix) in enumerate(zip(game.statements, game.suspicion, strict=True), 1):
        for observer, target in permutations(range(len(names)), 2):
            if row := matrix[observer]:
                yield {"heard": heard, "speaker": said.speaker, "observer": observer} | {
                    "target": target,
                    "share": row[target],
                    "top": as_label(row)[target],
                    "chance": 1 / (len(names) - 1),
                    "own guess": own.get((game.id, heard, names[target], names[observer])),
                }


def read_minds(folds, epochs, seed, sizes, quick):
    tables = []
    for fold in folds:
        with one_thread():
            fitted = forecasters(fold, epochs, seed, sizes, quick)
            for number, (f, game) in enumerate(days()):
                if f == fold and game.suspicion:
                    rows = pd.DataFrame(answers(game)).assign(group=game.group, game=game.id)
                    for name, beliefs in fitted.items():
                        found = np.array(beliefs(number))[
                            rows.heard - 1, rows.observer, rows.target
                        ]
                        tables.append(
                            rows.assign(method=name, p=[float(f"{p:.3g}") for p in found])
                        )
    return pd.concat(tables)


settings = {"folds": corpus_folds, "epochs": corpus_epochs, "seed": corpus_seed}
rows = results(
    "minds-suspects",
    read_minds,
    settings | {"sizes": fewer_games, "quick": False},
    models=["tables", "perceiver"],
    corpora=MAFIASCOPE,
    sample={"folds": corpus_folds[:1], "quick": True},
)

# %% [markdown]
# A row is now one observer and one target, after one statement, with each method's chance that this is the
# top suspect.

# %%
KEYS = ["group", "game", "heard", "speaker", "observer", "target"]
METHODS = ["keywords", "self-play alone", "vote labels", "paper's recipe"]
METHODS += ["self-play, then answers", "pooled"]
truth = rows.drop_duplicates(KEYS).set_index(KEYS).drop(columns=["method", "p"])
cells = truth.join(rows.pivot(index=KEYS, columns="method", values="p")).reset_index()
sole = cells[cells.top == 1]


# %%
def loss(method):
    return -np.log(sole[method].clip(lower=1e-6))


def saves(method, over="keywords"):
    return mean_interval(loss(over) - loss(method), sole.group)


# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Show the table, and draw the figure
scores = pd.DataFrame(
    {"forecaster": method, "log loss": mean_interval(loss(method), sole.group)}
    | {"saves on keywords": saves(method) if method != "keywords" else None}
    for method in ["chance", *METHODS]
)
show(
    scores,
    digits=2,
    best={"log loss": min},
    caption="Forecasts of the private top suspect, in nats an answer. Lower is better.",
)
ax = panel(3.9)
all_games = round(cells.group.nunique() * (FOLDS - 2) / len(corpus_folds))
for name in ("paper's recipe", "self-play, then answers"):
    steps = [*(f"{name} @{size}" for size in fewer_games), name]
    mean, low, high = np.array([mean_interval(loss(step), sole.group) for step in steps]).T
    ax.errorbar([*fewer_games, all_games], mean, [mean - low, high - mean], fmt="o-", label=name)
for name, style in {"chance": ":", "keywords": "--", "pooled": "-"}.items():
    ax.axhline(loss(name).mean(), color="grey", ls=style, label=name)
ax.set(xscale="log", xlabel="games with private answers", ylabel="nats an answer", ylim=(0, None))
ax.set_xticks([*fewer_games, all_games], [*fewer_games, all_games])
ax.minorticks_off()
ax.legend(loc="lower center", bbox_to_anchor=(0.45, 1), ncols=2)
figure(
    "minds-curve",
    "Log loss by the number of games learned from, with 95% intervals. The Transformer is still improving when our games run out.",
)

# %% [markdown]
# The Transformer does learn real labels. Votes teach it less than private answers do, though there
# are four times as many games of them, and our simulator alone teaches it almost nothing. But the
# keywords do better. They read the words, where the Transformer has only the acts, and an LLM says
# much that fits none of the eight actions.
#
# ## Can it tell what one statement does?
#
# A planner does not need to know who is suspected. It needs to know what its next statement will
# *change*, above all in the others' suspicion of itself. So for each statement but a day's first,
# we take the change in how many listeners have each player as their top suspect. Then we correlate
# that with the change that a model predicts.


# %%
def changes(column):
    """For each statement and target, the mean change among the listeners."""
    ordered = cells.sort_values("heard")
    steps = ordered.groupby(["game", "observer", "target"])[["heard", column]].diff()
    moved = ordered.assign(change=steps[column])
    moved = moved[(steps.heard == 1) & (moved.observer != moved.speaker)]
    return moved.groupby(["group", "game", "heard", "speaker", "target"]).change.mean()


# %%
def correlation(method):
    both = pd.concat([changes(method), changes("top")], axis=1, keys=["said", "true"])
    own = both.reset_index().query("target == speaker")
    pairs = own[["said", "true"]]
    return bootstrap_interval(
        lambda p: np.corrcoef(p.T)[0, 1], pairs, own.group, draws=draws, seed=seed
    )


of_speaker = {method: correlation(method) for method in METHODS}

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
plot_intervals(of_speaker, panel(2.5), "correlation with the truth")
figure(
    "changes",
    "How well each model predicts what a statement does to suspicion of its speaker, with 95% intervals. The model from our simulator has next to no idea.",
)

# %% [markdown]
# Mind what this test cannot show. A planner compares many statements from *one* position, and here
# each position has only the statement that was made. [Chapter 9](./10_actor.ipynb) found that a
# model can do well on natural talk and still be fooled by a search.
#
# ## Who knows better: the model, or the LLM itself?
#
# In its Table 2, the paper swaps its Transformer for an LLM, and the agent does about as well. We
# can compare the two more directly. MafiaScope also asked each player how each of the others sees
# *it*. So for every pair we have the player's own guess, our models' guesses, and the other
# player's true answer.
#
# The score is the [AUC](./glossary.md#auc). Take one player who does suspect you and one who does
# not: the AUC is the chance that the first gets the higher guess. A coin gets 0.5. The LLM was
# asked who *suspects* it, which is milder than being the top suspect, so we try both meanings.

# %%
guessed = cells.dropna(subset="own guess")
MEANINGS = {
    "is the top suspect": guessed.top >= 0.5,
    "is suspected more than the average": guessed.share > guessed.chance + 1e-3,
}


def auc(method, meaning, less=None):
    """A method's AUC, or its lead over another's."""

    def score(values):
        first, *other = (roc_auc_score(values[:, 0], guess) for guess in values[:, 1:].T)
        return first - sum(other)

    values = pd.concat(
        [MEANINGS[meaning] * 1.0, guessed[[method, *([less] if less else [])]]], axis=1
    )
    return bootstrap_interval(score, values, guessed.group, draws=draws, seed=seed)


# %%
RIVALS = ["own guess", "self-play alone", "self-play, then answers", "pooled"]
aucs = {(method, meaning): auc(method, meaning) for method in RIVALS for meaning in MEANINGS}
ahead = {meaning: auc("self-play, then answers", meaning, "own guess") for meaning in MEANINGS}
guessers = pd.DataFrame(
    {"who guesses": method.replace("own guess", "the LLM itself")}
    | {meaning: aucs[method, meaning] for meaning in MEANINGS}
    for method in RIVALS
)
show(
    guessers,
    digits=2,
    best=dict.fromkeys(MEANINGS, max),
    caption="The AUC of guesses at who suspects a player. Every model beats the player itself.",
)

# %% [markdown]
# ## The answer

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
RECIPE, TUNED, TOP = "paper's recipe", "self-play, then answers", "is the top suspect"
overturned(
    {
        "votes follow top suspects": agrees["votes for its top suspect", "village"].low > 75,
        "the Transformer beats chance": saves(RECIPE, "chance").low > 0,
        "the keywords beat it": saves(RECIPE).high < 0,
        "it predicts changes": of_speaker[RECIPE].low > 0,
        "it knows better than the LLM": all(lead.low > 0 for lead in ahead.values()),
    }
)
prose(f"""
Reported suspicion means something. A villager votes for its private top suspect in
{agrees["votes for its top suspect", "village"]:.0f} per cent of cases.

The paper's recipe can learn it from a few dozen games, and saves {saves(RECIPE, "chance"):.2f}
[nats](./glossary.md#nat) an answer on chance. It is still {-saves(RECIPE):.2f} behind a count of
keywords. And it has only a weak grip on what a planner needs: its predicted change in suspicion
has a correlation of {of_speaker[RECIPE]:.2f} with the true one. The paper had 5,000 games and an
LLM for its perceiver, so its own model may well do better than this one.

On one point the paper's bet pays off clearly: a small trained model knows who suspects a player
far better than that player does. The fine-tuned Transformer has an AUC of
{aucs[TUNED, TOP]:.2f}, and the LLM {aucs["own guess", TOP]:.2f}. This LLM is a small one and was
asked in passing, and these players are copies of one model who tend to think alike. People would
be harder to read.
""")

# %% [markdown]
# ## Exercises

# %% [markdown]
# ### Exercise 1: Predict
#
# A forecaster always repeats a player's previous private answer. How would it do at naming the top
# suspect, and at the changes? Why is it not in our table?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# It would be right most of the time, and predict no change at all, so it would be useless to a
# planner. It is not in the table because it reads minds: an earlier private answer is not public
# talk.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
# It would be right most of the time and predict no change at all. It also reads minds, which a player cannot.
before = cells.sort_values("heard").groupby(["game", "observer", "target"]).top.shift()
kept = before[sole.index].dropna()
print(f"The top suspect was the same a statement earlier in {(kept > 0).mean():.0%} of cases.")

# %% [markdown]
# ### Exercise 2: Write it
#
# Write the AUC from its definition. A tie counts as half.


# %% tags=["attempt", "remove-output"]
def auc_of(positives, negatives):
    """From two lists of guesses: for the cases that were true, and for those that were not."""
    return ...


check(auc_of)

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Go through every pair of a true case and a false one, and take the mean score. Only the order of
# the guesses matters, so the AUC says nothing of calibration.


# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
def auc_of(positives, negatives):
    """From two lists of guesses: for the cases that were true, and for those that were not."""
    return np.mean([(yes > no) + (yes == no) / 2 for yes in positives for no in negatives])


check(auc_of)

# %% [markdown]
# ### Exercise 3: Investigate
#
# How alike are these minds? After a day's last statement, what share of the players have the
# table's favourite as their top suspect?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# About four in five do. When nearly all agree, one row says most of what the belief matrix holds,
# and that makes these players easier to model than independent minds would be.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
# When nearly all agree, one number a statement says most of what B holds.
last = sole[sole.heard == sole.groupby("game").heard.transform("max")]
herd = last.groupby(["group", "game"]).target.agg(
    lambda named: named.value_counts(normalize=True).max()
)
print(percent_interval(herd, herd.index.get_level_values("group")).text(0), "per cent")
