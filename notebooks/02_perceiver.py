# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # From words to acts
#
# The belief model never sees a word. A perceiver first boils each statement down to a few
# *triplets* of speaker, action and target, and whatever it misses is lost for good. The paper
# {cite:p}`zhang2025multimind` has an LLM do this, and we know of no figure for its accuracy. Can a
# perceiver that runs offline read real table talk, and where does it go wrong?

# %% tags=["parameters"]
seed = 0
players = ["Ann", "Robert", "Cy", "Dee"]
talk = [
    "Ann: I'm the Seer. I looked at Bob's card and saw a werewolf.",
    "Robert: You're lying! I swapped Cy and Dee.",
    "Cy: If Ann were the Seer, she would have spoken sooner. Dee, what are you?",
    "Dee: I'm not a wolf, and I don't think Cy is lying. Let's vote for Bob.",
]
n_games = 40  # simulated games, whose words are read back
# The recorded experiments. They need the corpus of people's games, and the second its targets.
corpus_folds = [0, 1, 2, 3, 4]
target_folds = [0, 1, 2, 3, 4]

# %% tags=["hide-input"]
import json
from dataclasses import replace
from functools import cache

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from multimind.arena import results, self_play
from multimind.corpora import (
    DEVELOPMENT_FOLD,
    corpus_folder,
    part_folder,
    read_meanings,
    study_games,
)
from multimind.display import Interval, describe, keep_figure, show, use_style
from multimind.exercises import check
from multimind.game import POINT_AS
from multimind.paths import HOME, product
from multimind.perceiver import LABELS, Reading, fit_classifier, perceive_lines

use_style()

# %% [markdown]
# ## One conversation
#
# There are eight actions: to support, to oppose, and to point at a player as one of six roles. To
# claim a role is to point at oneself. Change `talk` and `players` to try lines of your own.


# %%
def in_words(statement, players):
    return "; ".join(describe(act, statement.speaker, players) for act in statement.acts)


statements = perceive_lines([line.split(": ", 1) for line in talk], players)
show(
    pd.DataFrame(
        {"speaker": players[s.speaker], "says": s.text, "acts": in_words(s, players)}
        for s in statements
    )
)

# %% [markdown]
# The perceiver works in three steps.
#
# 1. It finds the players, under nicknames and misspellings too, and works out who "you" and "he"
#    are from the lines before.
# 2. It cuts a line into clauses, and sets aside those that are asked, supposed or reported. **Rules**
#    then read roles, stances and night actions from the rest, minding negation.
# 3. A **classifier**, a few logistic regressions on the words and on what the rules found, says whether
#    the line is an accusation and whether it declares an identity. It also settles who is meant by an
#    attack with no name in it, and may add an accusation or a claim that the rules missed.
#
# It takes Mafia's words for ours, so "mafia" is a Werewolf and a "bystander" is a Villager. It needs no download, and runs on NumPy alone.
#
# It also keeps three things that triplets cannot hold: the night report, who was named, and calls
# for a vote. Here is the first line's report, with seats for names.

# %%
statements[0].report

# %% [markdown]
# ## Plain sentences
#
# We score it first on sentences of eleven kinds that were written for this book. They are
# **model-labelled**: a language model wrote them and their triplets, without sight of the rules,
# once the rules were fixed. A triplet counts only if its action and its target are both right.


# %%
def read_sentence(item):
    lines = [*item["before"], (item["speaker"], item["text"])]
    statement = perceive_lines(lines, item["players"])[-1]
    found = {(action.value, item["players"][target]) for action, target in statement.acts}
    wanted = set(map(tuple, item["acts"]))
    counts = {
        "hits": len(found & wanted),
        "false": len(found - wanted),
        "missed": len(wanted - found),
    }
    return item | counts | {"found": found, "wanted": wanted}


with open(HOME / "data/sentences.jsonl", encoding="utf-8") as file:
    sentences = pd.DataFrame(read_sentence(json.loads(line)) for line in file)


# %%
def scores(counts):
    """Precision, recall and F1, each with a 95% bootstrap interval over the rows of `counts`."""
    counts = counts[["hits", "false", "missed"]].to_numpy()
    draws = np.random.default_rng(seed).integers(len(counts), size=(2000, len(counts)))
    hits, false, missed = np.vstack([counts.sum(0), counts[draws].sum(1)]).T
    totals = {"precision": hits + false, "recall": hits + missed, "F1": hits + (false + missed) / 2}
    shares = {name: hits / np.maximum(total, 1) for name, total in totals.items()}
    return {k: Interval(v[0], *np.percentile(v[1:], [2.5, 97.5])) for k, v in shares.items()}


plain = scores(sentences)
sentences["exactly right"] = sentences.found == sentences.wanted
by_kind = sentences.groupby("kind", sort=False)[["exactly right", "hits", "false", "missed"]]
show(by_kind.sum().join(by_kind.size().rename("sentences")).reset_index())

# %% [markdown]
# Over all {eval}`len(sentences)` sentences, precision is {eval}`plain["precision"].text()`, recall
# is {eval}`plain["recall"].text()` and F1 is {eval}`plain["F1"].text()`. Questions, hypotheticals
# and reported speech should give no act at all, so they can only add false ones.
#
# ## Typical errors
#
# These are the first two mistakes of each kind.


# %% tags=["hide-input"]
def listed(acts):
    return (
        "; ".join(f"{a.removeprefix('point_as_')} {name}" for a, name in sorted(acts)) or "nothing"
    )


errors = sentences[~sentences["exactly right"]].groupby("kind").head(2)
errors = errors.assign(wanted=errors.wanted.map(listed), found=errors.found.map(listed))
show(errors[["kind", "speaker", "text", "wanted", "found"]])

# %% [markdown]
# Real talk is harder still. We may not print the corpus, so the lines below are our own, in its
# manner: irony, fragments, a meaning that lies in the line before, and talk *about* the game.

# %%
hard = [
    ("Ann", "Oh sure, I'm totally the werewolf.", "nothing: it is irony"),
    ("Robert", "Which one of you had the Robber?", "nothing"),
    ("Cy", "Me.", "claims Robber"),
    ("Dee", "Funny how Cy only remembers that now.", "opposes Cy"),
    ("Ann", "Last game Dee was a werewolf too.", "nothing: it is another game"),
    ("Robert", "So say I'm the Seer, right, I get to look at two cards?", "nothing"),
]
read = perceive_lines([line[:2] for line in hard], ["Ann", "Robert", "Cy", "Dee"])
table = pd.DataFrame(hard, columns=["speaker", "says", "a listener hears"])
show(table.assign(found=[in_words(s, ["Ann", "Robert", "Cy", "Dee"]) or "nothing" for s in read]))

# %% [markdown]
# ## People's talk
#
# {cite:t}`lai2023werewolf` filmed and transcribed **people** playing this game, and their
# annotators marked each utterance that is an accusation or an identity declaration. We deal the
# videos into five folds, fit the classifier and its thresholds on four, and score the fifth. Four
# readers are compared, utterance by utterance:
#
# - the **classifier**, which only has to say yes or no;
# - the **rules** alone. Their statement is an accusation if it opposes another player or gives one
#   a role, and a declaration if the speaker claims any role. Bare night actions and calls for a
#   vote are left out, as the annotators seldom mark them so;
# - **both**, read in the same way, which is the shipped perceiver;
# - the same, cut down to the paper's **eight actions**. These cannot say "I'm the Mason", or tell a
#   call for a vote from an accusation.


# %%
def from_acts(s):
    accused = {target for action, target in s.acts if action != "support"}
    return accused - {s.speaker}, s.speaker in accused


def from_statement(s):
    accused, claims = from_acts(s)
    return accused - set(s.urges), s.report.seats is None if s.report else claims


def count_errors(reading, classifier):
    """For each reader and label: the hits, false alarms and misses in one game."""
    both = reading.perceived(classifier).statements
    guesses = {
        "classifier": reading.flags(classifier),
        "rules": list(map(from_statement, reading.perceived(None).statements)),
        "both": list(map(from_statement, both)),
        "eight actions": list(map(from_acts, both)),
    }
    for k, label in enumerate(LABELS):
        true = np.array([label in tags for tags in reading.record.annotations])
        for reader, flags in guesses.items():
            said = np.array([bool(pair[k]) for pair in flags])
            counts = {"hits": said & true, "false": said & ~true, "missed": ~said & true}
            yield {"label": label, "reader": reader} | {c: v.sum() for c, v in counts.items()}


@cache
def labelled_games():
    parts = {"YouTube": study_games("youtube"), "Ego4D": study_games("ego4d")}
    games = [(p, f, Reading(r)) for p, found in parts.items() for f, r in found if r.annotations]
    return games, read_meanings([reading.record for _, _, reading in games])


@cache
def fitted_without(fold):
    games, meanings = labelled_games()
    return fit_classifier([reading for _, f, reading in games if f != fold], meanings)


def out_of_fold(count, folds):
    """The rows of `count(reading, classifier)` for each game of these folds."""
    return pd.DataFrame(
        {"part": part, "fold": fold, "video": reading.record.group, "game": reading.record.id} | row
        for part, fold, reading in labelled_games()[0]
        if fold in folds
        for row in count(reading, fitted_without(fold))
    )


def score_people(folds):
    if len(folds) > 1:  # a check of one fold leaves the shipped classifier alone
        fitted_without(None).save(product("data/models/perceiver.safetensors"))
    return out_of_fold(count_errors, folds)


# %%
rows = results(
    "perceiver-people",
    score_people,
    {"folds": corpus_folds},
    makes=["perceiver.safetensors"] if len(corpus_folds) > 1 else [],
    corpora=[part_folder("youtube"), part_folder("ego4d")],
    sample={"folds": corpus_folds[-1:]},
)


# %% tags=["hide-input"]
def by_video(rows, keys):
    """Scores for each group of rows, with whole videos resampled."""
    return pd.DataFrame(
        dict(zip(keys, key, strict=True)) | scores(group.groupby("video").sum(numeric_only=True))
        for key, group in rows.groupby(keys, sort=False)
    )


def as_text(table):
    return table.map(lambda cell: cell.text() if isinstance(cell, Interval) else cell)


people = by_video(rows, ["part", "label", "reader"])
show(as_text(people))

# %%
# | label: fig-perceiver
# | caption: F1 against the annotators' labels, out of fold, with 95% intervals over videos. Declarations are easier to read than accusations.
fig, axes = plt.subplots(1, 2, figsize=(7.5, 2.6), sharex=True, sharey=True)
for ax, (label, group) in zip(axes, people.groupby("label"), strict=True):
    for shift, (part, each) in zip((-0.1, 0.1), group.groupby("part", sort=False), strict=False):
        f1, low, high = np.array(each.F1.tolist()).T
        ax.errorbar(f1, np.arange(4) + shift, xerr=[f1 - low, high - f1], fmt="o", label=part)
    ax.set(title=label, xlabel="F1 by utterance", xlim=(0, 1), ylim=(3.5, -0.5))
    ax.set_yticks(range(4), group.reader[:4])
axes[1].legend(loc="lower left")
keep_figure("perceiver")

# %% [markdown]
# The rules were written while reading the videos of fold {eval}`DEVELOPMENT_FOLD`, so that fold is
# not quite unseen. Leaving it out gives the cleanest figures, here for both parts together.

# %% tags=["hide-input"]
unseen = rows[rows.fold != DEVELOPMENT_FOLD]
clean = by_video(unseen if len(unseen) else rows, ["label", "reader"])
show(as_text(clean))

# %% [markdown]
# The two schemes do not ask quite the same thing. The annotators' accusations include pointed
# questions and hints with no name attached, while an act is something asserted about a target. So
# the classifier is the closer match for their labels, and the acts are what the belief model has to
# live with. `multimind perceive --json` gives both.
#
# ## Who is meant?
#
# "Was that an accusation?" is the easy half. A triplet also needs its target, and people seldom name one: they say "you", or "he", or
# just point. A third party has had a language model read the lines that the annotators flagged, and say who is called a Werewolf, who is
# accused of deceit, and which role is claimed ([the credits](./credits.md) have the source). These labels are **model-labelled**, and that model
# could read on past a line, which our perceiver may not.
#
# From them the classifier learns to pick a target by who spoke, was named or was attacked lately. Now we can score whole triplets on real talk.
# A call for a vote is not counted as an accusation, since the labels have no such kind.


# %%
def triplets_in(s):
    """A statement's acts, in the three kinds that the labels have."""
    others = {(action, seat) for action, seat in s.acts if seat != s.speaker}
    return {
        "calls a Werewolf": {seat for action, seat in others if action == "point_as_werewolf"},
        "calls a liar": {seat for action, seat in others if action == "oppose"} - set(s.urges),
        "claims a role": {action.role for action, seat in s.acts if seat == s.speaker},
    }


def count_triplets(reading, classifier):
    meanings = labelled_games()[1].get(reading.record.id, ())
    readers = {
        "rules": None,
        "no targets": replace(classifier, targets=None),
        "shipped": classifier,
    }
    for reader, model in readers.items():
        for s, meant in zip(reading.perceived(model).statements, meanings, strict=False):
            wanted = set(meant.werewolves), set(meant.liars), set(meant.claims) & set(POINT_AS)
            for (label, found), true in zip(triplets_in(s).items(), wanted, strict=True):
                counts = {"hits": found & true, "false": found - true, "missed": true - found}
                yield {"label": label, "reader": reader} | {c: len(v) for c, v in counts.items()}
    for number, (line, meant) in enumerate(zip(reading.lines, meanings, strict=False)):
        if accused := {*meant.werewolves, *meant.liars}:
            label = "a line with a name" if line.named else "a line with none"
            picks = {
                "rules": line.about,
                "shipped": reading.who(number, classifier.targets).argmax(),
            }
            for reader, seat in picks.items():
                hit = int(seat in accused)
                yield {"label": label, "reader": reader, "hits": hit, "false": 1 - hit, "missed": 0}


def score_triplets(folds):
    keys = ["part", "fold", "video", "game", "label", "reader"]
    return out_of_fold(count_triplets, folds).groupby(keys, sort=False, as_index=False).sum()


# %%
aimed = results(
    "perceiver-targets",
    score_triplets,
    {"folds": target_folds},
    models=["perceiver"],
    corpora=[part_folder("youtube"), part_folder("ego4d"), corpus_folder("among-us-targets")],
    sample={"folds": target_folds[-1:]},
)

# %% tags=["hide-input"]
is_pick = aimed.label.str.startswith("a line")
picks = by_video(aimed[is_pick], ["label", "reader"]).set_index(["label", "reader"]).precision
show(as_text(picks.unstack()).rename_axis("the right target, for an accusation in").reset_index())

# %% [markdown]
# Learning helps where no name is said. The next table has the whole triplets, out of fold, for both parts together. `no targets` has the
# classifier of the last section alone, which can only add an `oppose` for the last player named or heard.

# %% tags=["hide-input"]
triplets = by_video(aimed[~is_pick], ["label", "reader"]).sort_values("label", kind="stable")
show(as_text(triplets))
triplet_f1 = triplets.set_index(["reader", "label"]).F1

# %% [markdown]
# Claims are read well, and accusations are not. Some of that lies in the labels: they count "unless Bo is lying" as an accusation, and not
# "I don't believe you" or "he's the Tanner". We set the classifier's penalties and thresholds for these acts on folds 0 and 1.
#
# ## Reading our own actor back
#
# A last check runs the other way. The template actor turns planned acts into words, so the
# perceiver should get the same acts back from **simulated** games.


# %%
def round_trip(game):
    lines = [(game.players[s.speaker], s.text) for s in game.statements]
    pairs = zip(game.statements, perceive_lines(lines, game.players), strict=True)
    pairs = [(set(meant.acts), set(heard.acts)) for meant, heard in pairs]
    return np.sum([(len(m & h), len(h - m), len(m - h)) for m, h in pairs], 0)


trips = map(round_trip, self_play(n_games, seed=seed, progress=False))
echo = scores(pd.DataFrame(trips, columns=["hits", "false", "missed"]))
show(as_text(pd.DataFrame([echo])))

# %% tags=["remove-cell"]
f1 = clean.set_index(["reader", "label"]).F1

# %% [markdown]
# ## The answer
#
# On plain sentences the perceiver's triplets have an F1 of {eval}`plain["F1"].text()`. On people's
# talk that it has never seen, the classifier reaches
# {eval}`f1["classifier", "Identity Declaration"].text()` for declarations and
# {eval}`f1["classifier", "Accusation"].text()` for accusations. The statements made from it reach
# {eval}`f1["both", "Identity Declaration"].text()` and {eval}`f1["both", "Accusation"].text()`, and
# the paper's eight actions keep {eval}`f1["eight actions", "Identity Declaration"].text()` and
# {eval}`f1["eight actions", "Accusation"].text()`.
#
# Whole triplets are harder. F1 is {eval}`triplet_f1["shipped", "claims a role"].text()` for claims, and only
# {eval}`triplet_f1["shipped", "calls a Werewolf"].text()` for calling someone a Werewolf. When an accusation has no name in it, the perceiver picks
# the right player with the chance {eval}`picks["a line with none", "shipped"].text()`, and the rules alone with
# {eval}`picks["a line with none", "rules"].text()`. So the belief model hears a noisy copy of the table.
# [The calibration chapter](./08_calibration.ipynb) measures how much is left to forecast from.

# %% [markdown]
# ## Exercises
#
# :::{exercise} Predict
# Which acts should these give? “Bo is a werewolf.” “Is Bo a werewolf?” “Bo is not a werewolf.” “Cy
# said that Bo is a werewolf.”
# :::

# %% tags=["solution", "hide-cell"]
# Only what the speaker asserts is an act, so the question and the report should give none.
for line in [
    "Bo is a werewolf.",
    "Is Bo a werewolf?",
    "Bo is not a werewolf.",
    "Cy said that Bo is a werewolf.",
]:
    found = perceive_lines([("Ann", line)], ["Ann", "Bo", "Cy"])[0]
    print(f"{line:32}", in_words(found, ["Ann", "Bo", "Cy"]) or "nothing")

# %% [markdown]
# :::{exercise} Write it
# Score one reading.
# :::


# %% tags=["attempt", "remove-output"]
def f1_of(found, wanted):
    """The F1 of one set of acts against another. Two empty sets agree perfectly."""
    return ...


check(f1_of)


# %% tags=["solution", "hide-cell"]
def f1_of(found, wanted):
    """The F1 of one set of acts against another. Two empty sets agree perfectly."""
    return 2 * len(found & wanted) / (len(found) + len(wanted)) if found or wanted else 1.0


check(f1_of)

# %% [markdown]
# :::{exercise} Investigate
# A speech recogniser often gives no capitals and no punctuation. How much F1 does that cost on the
# plain sentences, and is it precision or recall that suffers?
# :::

# %% tags=["solution", "hide-cell"]
# Without a question mark, a question can pass for a claim.
bare = sentences.assign(text=sentences.text.str.lower().str.replace(r"[.,?!;:]", "", regex=True))
flat = scores(pd.DataFrame(map(read_sentence, bare.to_dict("records"))))
show(as_text(pd.DataFrame([{"text": "as written"} | plain, {"text": "bare"} | flat])))
