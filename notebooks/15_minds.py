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
# statement whom they suspect, and trains its model on the answers. Our `bayes` players have a
# posterior that we can read off. An LLM has only what it says when asked, and it will answer any
# question fluently. Do such answers mean anything, and can a model learn them?
#
# The method of this chapter is how to test a measurement when there is no truth to hold it against.
# We check it against other things that ought to agree with it. Then we learn a score, the AUC, that
# can compare guessers who answer on different scales.
#
# The paper's games are not public, but MafiaScope's are
# ([Karpov, 2026](./references.md#karpov-2026)). In 57 of its games of Mafia, nearly all between
# copies of gpt-4o-mini, every player was asked in private after every statement how much it
# suspected each of the others. That is the paper's label, from **real LLM players**. The analysis
# is ours.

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
from joblib import Parallel, delayed
from sklearn.metrics import roc_auc_score
from statsmodels.stats.multitest import multipletests

from multimind.corpora import FOLDS, part_folder, read_impressions, study_games
from multimind.display import (
    bootstrap_interval,
    figure,
    mean_interval,
    mean_p_value,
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
# Mafia is a longer relative of our game, in which no cards move. Two of the seven players are the
# Mafia, and know each other. On each day, those who are alive speak once, and then vote aloud in
# turn. We call the player to whom one gave the highest private score its **top suspect**.
#
# We cannot check such an answer against the LLM's real belief, since the answer is all that we
# have. But a real suspicion would leave other traces. A player would tend to accuse its top
# suspect, and to vote for them. If the answers were made up afresh at each asking, they would match
# those traces only by luck. Whether a measurement tracks the thing that it is named for is called
# its *validity*, and agreement of this kind is the usual evidence.
#
# ### Agreement, and agreement by luck
#
# Here are four made-up speakers. Each has some number of other players to choose from, and we ask
# whether its top suspect is among those whom it accuses.
#
# | Speaker | Top suspect | Accuses | Other players | Agrees | By chance |
# |---|---|---|---|---|---|
# | Ann | Bo | Bo | 6 | 1 | 1/6 |
# | Bo | Cy | Ann, Cy, Dee | 6 | 1 | 3/6 |
# | Cy | Ann | Dee, Eli | 6 | 0 | 2/6 |
# | Dee | Eli | Ann, Eli | 4 | 1 | 2/4 |
#
# Three of the four agree. But Bo accused half of the table, so a top suspect drawn from a hat would
# have agreed half of the time. Dee speaks on a later day, when there are fewer players to choose
# from. So each row needs its own rate of chance. If a speaker accuses $a$ of its $n - 1$ fellow
# players, that rate is $a / (n - 1)$, and its mean here is (1/6 + 3/6 + 2/6 + 2/4) / 4 = 0.375. The
# evidence is the distance from 37.5% to 75%, and not the 75% alone.
#
# The function below makes such a row for each real speaker, and for four such tests. It takes the
# top suspect just before a player speaks, to compare with its words, and again at the end of the
# talk, to compare with its vote. [The perceiver](./06_perceiver.ipynb) reads whom it accused. Our
# records call a member of the Mafia a Werewolf.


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
# We gather the rows over all the games that have private answers. The answers of one game go
# together, so all the intervals on this page are [clustered](./glossary.md#clustered-interval) by
# game.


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
# In each row, compare the last two columns. Three of the tests ask whether thinking, saying and
# doing agree. The other, of whether the top suspect is in the Mafia, is the most searching. For the
# village, it measures skill. For the Mafia, it is the one case in which we know what the player
# knows: it has been told who its partner is.

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
partner = agrees["has a member of the Mafia as its top suspect", "Mafia"]
accuses = agrees["accuses its top suspect", "Mafia"]
if not overturned({"the Mafia's answers follow its talk": accuses.low > partner.high}):
    prose(f"""
    If its answer were simply what it believes, a member of the Mafia would name its partner every
    time. It does so in only {partner:.0f} per cent of cases. Yet when it goes on to accuse anyone,
    its top suspect is among them in {accuses:.0f}. So the answer may be as much an intention as a
    belief. That could do for a planner, which cares about votes.
    """)

# %% [markdown]
# ## Can the paper's model learn them?
#
# An answer can be valid and still be of no use to the agent, which has to guess it from outside. So
# we ask seven forecasters for each player's top suspect after each statement, from public talk
# alone, and score them by [cross-validation](./glossary.md#cross-validation).
#
# | Name | What it is |
# |---|---|
# | chance | Every other player alike |
# | keywords | [The last chapter's baseline](./14_calibration.ipynb), fitted to these labels |
# | self-play alone | The paper's Transformer, trained only on our simulated games |
# | vote labels | That model, [fine-tuned](./glossary.md#fine-tuning) on the votes of all of MafiaScope's games |
# | paper's recipe | The Transformer, trained from scratch on the private answers |
# | self-play, then answers | The self-play model, fine-tuned on the private answers |
# | pooled | **Ours:** [the pooled forecaster](./14_calibration.ipynb), fitted to this corpus alone |
#
# Mind the names: here `paper's recipe` learns from LLMs, as the paper's model did, and not from
# `bayes` as in earlier chapters. But our Transformer is the `small` one, its acts come from our
# offline perceiver and not from an LLM, and it has a hundredth as many games. So this is a hard
# test of the recipe.
#
# As in the paper, a label is shared equally among a player's top suspects. Scores of 20, 70, 70 and
# 10 become the label [0, 0.5, 0.5, 0]. `as_label` does that, and `whole_talk` puts the earlier
# days' talk in front of each day's, so that the Transformer hears it too.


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
# Each Transformer is trained on three folds. A fourth is the validation set, which decides when to
# stop, and the fifth is scored.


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
# Next we lay out the truth. We call the player who was asked the *observer*, and each player whom
# it scored a *target*. A row holds the target's `share` of that observer's suspicion, and its
# label, `top`. We keep one more thing for later: the target's `own guess` at how that observer sees
# it.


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
# We score the answers that have one sole top suspect, by their [log loss](./glossary.md#log-loss),
# just as we scored votes. What a forecaster *saves* is a rival's loss less its own, on the same
# answers.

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
# The best loss is in bold, and a saving below zero means that the keywords did better. Three
# comparisons are worth making.
#
# - `self-play alone` against `chance` shows whether anything that was learned from `bayes` carries
#   over to an LLM.
# - `vote labels` and `self-play, then answers` start from one model, and differ in their labels.
#   Votes are free, and four times as many games have them. The gap between the two is what the
#   private answers buy, on a test that is made of such answers.
# - The keywords read the words, where the Transformers have only the acts. They also have nine
#   weights to learn, and not over a hundred thousand. If they win, this table cannot say which of
#   those is the reason.
#
# ## Can it tell what one statement does?
#
# [Chapter 12](./12_foresight.ipynb) showed that a planner has little use for who is suspected. It
# needs to know what its next statement will *change*, above all in the others' suspicion of itself.
#
# Suppose that Ann has four listeners. Before she speaks, one has her as its top suspect, and
# afterwards three do. The true change is 3/4 − 1/4 = 0.5. If a model's mean probability for those
# listeners goes from 0.30 to 0.35, its forecast change is 0.05. That is far too small, but it has
# the right sign. A planner only has to put statements in the right order, so we judge by the
# [correlation](./glossary.md#correlation), which ignores the scale.
#
# In the code, `diff` subtracts each row from the next within a group. It has nothing to subtract
# for a day's first statement, so we leave those out.


# %%
def changes(column):
    """For each statement and target, the mean change among the listeners."""
    ordered = cells.sort_values("heard")
    steps = ordered.groupby(["game", "observer", "target"])[["heard", column]].diff()
    moved = ordered.assign(change=steps[column])
    moved = moved[(steps.heard == 1) & (moved.observer != moved.speaker)]
    return moved.groupby(["group", "game", "heard", "speaker", "target"]).change.mean()


# %% [markdown]
# We keep the changes in suspicion of the speaker. The [bootstrap](./glossary.md#bootstrap) draws
# whole games for the interval.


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
# A bar that lies right of zero belongs to a model that has some idea which statements draw
# suspicion. Mind what this test cannot show. A planner compares many statements from *one*
# position, and here each position has only the statement that was made. A model could do well by
# noticing that a player who has been cornered goes on to be suspected, whatever it says. So these
# numbers cannot be set beside those of chapter 12, whose plans were drawn at random.
#
# ## Who knows better: the model, or the LLM itself?
#
# In its Table 2, the paper swaps its Transformer for an LLM, and the agent wins about as often. We
# can compare the two more directly. MafiaScope also asked each player how each of the others sees
# *it*, which is a second-order belief. So for every pair we have the player's own guess, our
# models' guesses, and the other player's true answer.
#
# The log loss will not do here. The LLM's guess is not a probability of being the top suspect, and
# to treat it as one would punish it for a question that it was never asked. We want a score that
# looks only at the *order* of the guesses.
#
# ### The AUC
#
# Ann has five listeners, of whom Bo and Cy truly suspect her. She guesses 0.9 for Bo and 0.4 for
# Cy, and 0.6, 0.4 and 0.1 for the other three. Take every pair of one listener who suspects her and
# one who does not. She gets a point if the first has the higher guess, and half a point for a tie.
#
# | | Dee, 0.6 | Eli, 0.4 | Fay, 0.1 |
# |---|---|---|---|
# | Bo, 0.9 | 1 | 1 | 1 |
# | Cy, 0.4 | 0 | 0.5 | 1 |
#
# She has 4.5 points from 6 pairs, or 0.75. This is the [AUC](./glossary.md#auc). With $g$ for a
# guess,
#
# $$ \text{AUC} = P(g_\text{true case} > g_\text{false case}) + \tfrac{1}{2} P(\text{a tie}) . $$
#
# A perfect order scores 1, and a coin scores 0.5. So does a guesser who always says the same. The
# letters stand for *area under the curve*, because the same number is the area under a plot of hits
# against false alarms, as [a threshold](./06_perceiver.ipynb) moves from high to low. The
# scikit-learn library computes it as `roc_auc_score`.

# %%
suspects, guesses = [1, 1, 0, 0, 0], np.array([0.9, 0.4, 0.6, 0.4, 0.1])
print(roc_auc_score(suspects, guesses), roc_auc_score(suspects, guesses / 10))

# %% [markdown]
# That is our 0.75, and dividing every guess by ten does not change it. So the AUC is fair to a
# guesser with an odd scale, and for the same reason it says nothing of whether one is
# [calibrated](./glossary.md#calibrated).
#
# One more thing could be unfair. The LLM was asked who *suspects* it, which is milder than being
# the top suspect. So we try both meanings of the truth.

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
# The best of each column is in bold. Read each number by its distance from 0.5, and not from zero.
# If the order of the rows is the same under both meanings, then it does not hang on how we read the
# question.
#
# ## The answer
#
# We rely on five comparisons of log loss, so we correct them by
# [Holm's method](./glossary.md#holms-method), with the last chapter's clustered test. Each model is
# trained once for a fold, so the intervals cover the games, and not the luck of training.

# %%
RECIPE, TUNED, TOP = "paper's recipe", "self-play, then answers", "is the top suspect"
PAIRS = [(RECIPE, "chance"), (RECIPE, "keywords"), (TUNED, "chance"), (TUNED, "keywords")]
PAIRS += [(TUNED, "vote labels")]
tests = pd.DataFrame(
    {"comparison": f"{method} over {over}, on top suspects", "measure": "nats"}
    | saves(method, over)._asdict()
    | {"p": mean_p_value(loss[over] - loss[method], sole.group)}
    for method, over in PAIRS
)
tests["holm"] = multipletests(tests.p, method="holm")[1]
HEADS = {"mean": "nats saved", "low": "from", "high": "to", "holm": "p-value, after Holm"}
listed = tests.assign(holm=tests.holm.map("{:.2g}".format))
show(listed[["comparison", *HEADS]].rename(columns=HEADS))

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
# The same steps serve whenever a label comes from asking somebody.
#
# - Check the answers against behaviour that should follow from them, and against any case in which
#   you know the truth.
# - Set every rate of agreement beside the rate that chance would get.
# - Test a model on the changes as well as the levels, if changes are what it will be used for.
# - The AUC is the chance that a true case outranks a false one. It compares guessers on different
#   scales, and ignores calibration.
#
# ## Further reading
#
# - [Karpov (2026)](./references.md#karpov-2026) describes the games, and how the players were
#   questioned.
# - Nisbett and Wilson, "Telling More Than We Can Know: Verbal Reports on Mental Processes" (1977),
#   show that people's accounts of their own minds need checking too.
# - Turpin, Michael, Perez and Bowman, "Language Models Don't Always Say What They Think" (2023),
#   find LLMs giving reasons that leave out what really moved them.
# - Fawcett, "An introduction to ROC analysis" (2006), explains the curve behind the AUC.
#
# ## Exercises

# %% [markdown]
# ### Exercise 1: Work it out
#
# A speaker accuses five of its six fellow players, and its top suspect is among them. Another
# accuses just one, who is its top suspect. What is the rate of chance for each? Could a table with
# 90% agreement show nothing at all?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# It is 5/6 for the first, and 1/6 for the second, so the second is much the stronger evidence. If
# everyone accused nine in ten of the others, then answers drawn from a hat would agree 90% of the
# time.

# %% [markdown]
# ### Exercise 2: Work it out
#
# In our table for the AUC, Ann raises her guess for Cy from 0.4 to 0.7. What is her AUC now? What
# would it have been, with the old guesses, had she misread the question and given one minus each?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Cy now outranks all three, so she has 6 points of 6, and an AUC of 1. Turning the old guesses
# round turns every win into a loss and keeps the tie, which gives 1.5 / 6 = 0.25. So an AUC well
# below 0.5 is not ignorance. It is knowledge with the wrong sign.

# %% [markdown]
# ### Exercise 3: Write it
#
# Write the AUC from its definition, with no library. A tie counts as half.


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
# ### Exercise 4: Predict
#
# A forecaster always repeats a player's previous private answer. How would it do at naming the top
# suspect, and at foreseeing what the next statement will change? Why is it not in our table?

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
# ### Exercise 5: Investigate
#
# How alike are these minds? After a day's last statement, what share of the players name the
# commonest top suspect? `sole` has a row for each top suspect. Its `game` is the day, `heard`
# counts that day's statements, and `target` is the suspect.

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

# %% [markdown]
# ### Exercise 6: Think it over
#
# In these games every player hears the same talk, and nearly all are copies of one LLM. Give a way
# in which top suspects could agree with votes, even if the LLM kept no belief from one question to
# the next. How would you test for it?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Each time that it is called, the LLM reads the talk afresh. If it always picks whoever has been
# accused most, then its answer and its vote will agree, since both are worked out from the same
# text. Our tests cannot tell that from a lasting belief. To try, give one player a private fact
# that goes against the talk, and see whether its answer, its words and its vote all move. The
# Mafia's knowledge of its partner is a natural test of this kind, though the Mafia also has a
# reason to hide it.
