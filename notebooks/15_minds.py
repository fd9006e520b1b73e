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
workers = 2
# The recorded experiments. They need the corpus.
corpus_folds = [0, 1, 2, 3, 4]
corpus_epochs = 60
corpus_seed = 0

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Imports
import math
from dataclasses import replace
from itertools import permutations

import numpy as np
import pandas as pd
import statsmodels.api as sm
from joblib import Parallel, delayed
from sklearn.metrics import roc_auc_score
from statsmodels.stats.multitest import multipletests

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
from multimind.results import refuse_parameters, report_findings, results
from multimind.scoring import correlation

use_style()
refuse_parameters(
    globals(),
    n_games="it uses all of the corpus: choose corpus_folds instead",
    n_players="its games are real ones, at their own table",
    rules="its games are real ones, at their own table",
    deck="its games are real ones, at their own table",
    opponents="its games are real ones, at their own table",
    checkpoint="it trains its own models. `calibration` scores yours on real votes",
)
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


# %% [markdown]
# Each row is one test of one speaker, with the rate that a random choice would get. We gather them over
# all the games that have private answers.


# %%
def all_agreements(step):
    asked = [game for _, game in study_games("mafiascope") if game.suspicion]
    return pd.DataFrame(row for game in asked[::step] for row in agreements(game))


agreed = results(
    "minds-agreement",
    all_agreements,
    {"step": 1},
    models=["perceiver"],
    corpora=MAFIASCOPE,
    size=1,
    sample={"step": 10},
)

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Show the table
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
# test of whom it suspects shows why. Asked whom it suspects, a member of the Mafia does not reliably name its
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
# | pooled | **Ours:** [the pooled forecaster](./14_calibration.ipynb), fitted to this corpus alone |
#
# As in the paper, a label is shared equally among a player's top suspects, and training stops
# early on [held-out](./glossary.md#held-out) games. Unlike the paper's, our Transformer is the
# `small` one, its acts come from our offline perceiver and not from an LLM, and it has a hundredth
# as many games. It hears the earlier days too.


# %%
def as_label(row):
    return row and tuple(np.equal(row, max(row)) / row.count(max(row)))


def whole_talk(game):
    """A day for the Transformer: perceived, after the earlier days' talk, with the paper's labels."""
    unasked = [(None,) * len(game.players)] * len(game.earlier)
    labels = game.suspicion and (*unasked, *(tuple(map(as_label, m)) for m in game.suspicion))
    talk = (*game.earlier, *game.statements)
    return perceive(replace(game, statements=talk, earlier=None, suspicion=labels))


# %% [markdown]
# Each Transformer is trained on three folds. A fourth decides when to stop, and the fifth is scored.


# %%
def transformers(games, stop_on, epochs, seed):
    asked = [(fold, game) for fold, game in games if game.suspicion]
    untrained = Reasoner(preset("small", seats=10), seed=seed)
    return {
        "self-play alone": load_model("tables"),
        "vote labels": fine_tune(load_model("tables"), games, stop_on, epochs, seed),
        "paper's recipe": fine_tune(untrained, asked, stop_on, epochs, seed, "private"),
        "self-play, then answers": fine_tune(
            load_model("tables"), asked, stop_on, epochs, seed, "private"
        ),
    }


def after_each(model, whole, statements):
    """A Transformer's forecast after each of the day's own statements."""
    ends = range(len(whole.statements) - statements + 1, len(whole.statements) + 1)
    return [transformer_forecast(model, whole.statements[:end], whole.players) for end in ends]


# %% [markdown]
# The truth is what each observer answered. We keep one more thing for later: the target's `own guess` at
# how that observer sees it.


# %%
def answers(game):
    """One row for each statement, observer and target."""
    folder = part_folder("mafiascope") / "logs" / game.group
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


# %% [markdown]
# For one fold, we fit every forecaster to the others, and add its forecasts to those rows as a column.


# %%
def score_fold(days, fold, epochs, seed):
    """A day is (its fold, the game, the game for the Transformer, and its talk for `pooled`)."""
    training = [day for day in days if day[0] != fold]
    keywords = fit_keywords(
        (game.statements[:heard], game.players, choices)
        for _, game, _, _ in training
        for heard, choices in enumerate(top_suspects(game), 1)
    )
    pooled = fit_pooled([(f, game, talk) for f, game, _, talk in training], Classifier.load())
    wholes = [(f, whole) for f, _, whole, _ in training]
    models = transformers(wholes, (fold + 1) % FOLDS, epochs, seed)
    for _, game, whole, talk in (day for day in days if day[0] == fold and day[1].suspicion):
        n = len(game.statements)
        found = {name: after_each(model, whole, n) for name, model in models.items()}
        found["keywords"] = [keywords(game.statements[: k + 1], game.players) for k in range(n)]
        found["pooled"] = pooled.beliefs(talk)[1:]
        rows = pd.DataFrame(answers(game)).assign(group=game.group, game=game.id)
        for name, beliefs in found.items():
            rows[name] = np.array(beliefs)[rows.heard - 1, rows.observer, rows.target].round(5)
        yield rows


# %% [markdown]
# The folds are independent, so each worker takes a share of them. The rows are
# [recorded](./glossary.md#recorded), since they need the corpus.


# %%
def score_folds(folds, epochs, seed):
    days = [(f, game, whole_talk(game), Talk(game)) for f, game in study_games("mafiascope")]
    with one_thread():
        return pd.concat(rows for fold in folds for rows in score_fold(days, fold, epochs, seed))


def read_minds(folds, epochs, seed):
    step = math.ceil(len(folds) / workers)
    shares = [folds[start : start + step] for start in range(0, len(folds), step)]
    jobs = (delayed(score_folds)(share, epochs, seed) for share in shares)
    return pd.concat(Parallel(len(shares))(jobs))


cells = results(
    "minds-suspects",
    read_minds,
    {"folds": corpus_folds, "epochs": corpus_epochs, "seed": corpus_seed},
    models=["tables", "perceiver"],
    corpora=MAFIASCOPE,
    size=len(corpus_folds) * corpus_epochs,
)

# %% [markdown]
# We score the answers that have one sole top suspect, by their [log loss](./glossary.md#log-loss). What a
# forecaster *saves* is a rival's loss less its own, on the same answers.

# %%
METHODS = ["keywords", "self-play alone", "vote labels", "paper's recipe"]
METHODS += ["self-play, then answers", "pooled"]
sole = cells[cells.top == 1]
loss = -np.log(sole[["chance", *METHODS]].clip(lower=1e-5))


def saves(method, over="keywords"):
    return mean_interval(loss[over] - loss[method], sole.group)


show(
    pd.DataFrame(
        {"forecaster": method, "log loss": mean_interval(loss[method], sole.group)}
        | {"saves on keywords": saves(method) if method != "keywords" else None}
        for method in loss
    ),
    digits=2,
    best={"log loss": min},
    caption="Forecasts of the private top suspect, in nats an answer. A lower loss is better.",
)

# %% [markdown]
# Two pairs of rows are worth comparing. `vote labels` and `self-play, then answers` start from one model,
# and differ in their labels. Votes are free, and four times as many games have them, so are private
# answers worth their cost? And the keywords read the words, where the Transformer has only the acts. An
# LLM says much that fits none of the eight actions.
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


# %% [markdown]
# We keep the changes in suspicion of the speaker. The interval comes from drawing whole games again at
# random, which is called the *bootstrap*.


# %%
def foresees(method):
    both = pd.concat([changes(method), changes("top")], axis=1, keys=["said", "true"])
    own = both.reset_index().query("target == speaker")
    return bootstrap_interval(correlation, own[["said", "true"]], own.group, draws=draws, seed=seed)


of_speaker = {method: foresees(method) for method in METHODS}

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
plot_intervals(of_speaker, panel(2.5), "correlation with the truth")
figure(
    "changes",
    "How well each model predicts what a statement does to suspicion of its speaker, with 95% intervals.",
)

# %% [markdown]
# Mind what this test cannot show. A planner compares many statements from *one* position, and here
# each position has only the statement that was made. [The chapter on foresight](./12_foresight.ipynb)
# shows that a model can do well on natural talk and still be fooled by a search.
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


# %% [markdown]
# Here is the player's own guess, beside three of our models.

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
    caption="The AUC of guesses at who suspects a player.",
)

# %% [markdown]
# ## The answer
#
# We rely on five comparisons of log loss, so we correct them by
# [Holm's method](./glossary.md#holms-method). Each model is trained once for a fold, so the intervals cover
# the games, and not the luck of training.

# %%
RECIPE, TUNED, TOP = "paper's recipe", "self-play, then answers", "is the top suspect"
PAIRS = [(RECIPE, "chance"), (RECIPE, "keywords"), (TUNED, "chance"), (TUNED, "keywords")]
PAIRS += [(TUNED, "vote labels")]


def p_value(method, over):
    gains, groups = (loss[over] - loss[method]).to_numpy(), pd.factorize(sole.group)[0]
    model = sm.OLS(gains, np.ones(len(gains)))
    return model.fit(cov_type="cluster", cov_kwds={"groups": groups}, use_t=True).pvalues[0]


tests = pd.DataFrame(
    {"comparison": f"{method} over {over}, on top suspects", "measure": "nats"}
    | saves(method, over)._asdict()
    | {"p": p_value(method, over)}
    for method, over in PAIRS
)
tests["holm"] = multipletests(tests.p, method="holm")[1]
HEADS = {"mean": "nats saved", "low": "from", "high": "to", "holm": "p-value, after Holm"}
show(tests[["comparison", *HEADS]].rename(columns=HEADS))

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
follows = agrees["votes for its top suspect", "village"]
headlines = [
    ("a villager votes for its top suspect", "per cent", *follows),
    ("paper's recipe, on changes in top suspects", "correlation", *of_speaker[RECIPE]),
    (f"{TUNED} over the LLM's own guess", "AUC", *ahead[TOP]),
]
headlines = pd.DataFrame(headlines, columns=["comparison", "measure", "mean", "low", "high"])
report_findings("minds", pd.concat([tests, headlines]).assign(games=cells.group.nunique()))
prose(f"""
A villager votes for its private top suspect in {follows:.0f} per cent of cases. From a few dozen games,
the paper's recipe saves {saves(RECIPE, "chance"):.2f} [nats](./glossary.md#nat) an answer on chance, and
{saves(RECIPE):.2f} on the keywords. Its predicted change in suspicion has a correlation of
{of_speaker[RECIPE]:.2f} with the true one. At guessing who suspects a player, the fine-tuned Transformer
has an AUC of {aucs[TUNED, TOP]:.2f}, and that player itself {aucs["own guess", TOP]:.2f}.
""")
signs = dict(zip(PAIRS, np.sign(tests["mean"]) * (tests.holm < 0.05), strict=True))
claims = {
    "votes follow top suspects": follows.low > 75,
    "the paper's recipe beats chance": signs[RECIPE, "chance"] > 0,
    "the keywords beat it": signs[RECIPE, "keywords"] < 0,
    "private answers teach more than votes": signs[TUNED, "vote labels"] > 0,
    "the Transformer knows better than the LLM": all(lead.low > 0 for lead in ahead.values()),
}
if not overturned(claims):
    prose("""
    So reported suspicion means something, and the paper's recipe can learn it. Private answers teach it
    more than votes do, but it stays behind a count of keywords. The paper had 5,000 games and an LLM for
    its perceiver, so its own model may well do better than this one.

    On one point the paper's bet pays off: a small trained model knows who suspects a player better than
    that player does. This LLM is a small one and was asked in passing, and these players are copies of one
    model who tend to think alike. People may be harder to read.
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
# Most of them do. When nearly all agree, one row says most of what the belief matrix holds,
# and that makes these players easier to model than independent minds would be.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
last = sole[sole.heard == sole.groupby("game").heard.transform("max")]
herd = last.groupby(["group", "game"]).target.agg(
    lambda named: named.value_counts(normalize=True).max()
)
print(percent_interval(herd, herd.index.get_level_values("group")).text(0), "per cent")
