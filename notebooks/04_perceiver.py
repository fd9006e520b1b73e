# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 4. The perceiver: from words to acts
#
# The agent's model of other minds never sees a word. A [perceiver](./glossary.md#perceiver) first
# boils each statement down to a few [acts](./glossary.md#act), such as *Ann claims Seer* or *Bo
# opposes Ann*, and whatever it misses is lost for good. The paper
# ([Zhang et al., 2025](./references.md#zhang-et-al-2025)) has an LLM do this, and we know of no
# figure for its accuracy. Can a perceiver that runs offline read real table talk, and where does
# it go wrong?

# %% jupyter={"source_hidden": true} tags=["parameters", "hide-input"]
# Parameters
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

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Imports
import json
from dataclasses import replace
from functools import cache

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
from multimind.display import (
    Interval,
    describe,
    diagram,
    figure,
    overturned,
    panels,
    plot_intervals,
    prose,
    show,
    use_style,
)
from multimind.exercises import check
from multimind.game import POINT_AS
from multimind.paths import HOME, product
from multimind.perceiver import LABELS, Reading, fit_classifier, perceive_lines

use_style()

# %% [markdown]
# ## One conversation
#
# An act is an action and a target. With its speaker, the paper calls it a *triplet*. There are
# eight actions: to support, to oppose, and to point at a player as one of six roles. To claim a
# role is to point at oneself.

# %%
lines = [line.split(": ", 1) for line in talk]
statements = perceive_lines(lines, players)


# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Show what it found
def in_words(statement, players):
    return "; ".join(describe(act, statement.speaker, players) for act in statement.acts)


found = [
    {"speaker": players[s.speaker], "says": s.text, "acts": in_words(s, players)}
    for s in statements
]
show(
    pd.DataFrame(found),
    caption="A few lines, and their acts. Change the parameters talk and players to try your own.",
)

# %% [markdown]
# Notice that "Bob" and "you" were resolved, and that a supposition or a question gives no act. The
# perceiver works in three steps.
#
# 1. It finds the players, under nicknames and misspellings too, and works out who "you" and "he"
#    are from the lines before.
# 2. It cuts a line into clauses, and sets aside those that are asked, supposed or reported.
#    **Rules** then read roles, stances and night actions from the rest, minding negation.
# 3. A **classifier**, a few logistic regressions on the words, adds accusations and claims that
#    the rules missed. It also settles who is meant by an attack with no name in it.
#
# It keeps three things that acts cannot hold: the night [report](./glossary.md#report), who was
# named, and calls for a vote. It also takes Mafia's words for ours, so "mafia" is a Werewolf and a
# "bystander" is a Villager.
#
# ## Plain sentences
#
# We score it first on sentences that were written for this book. They are **model-labelled**: a
# language model wrote them and their acts, without sight of the rules, once the rules were fixed.
# An act counts only if its action and its target are both right.
#
# *Precision* is the share of the acts found that are right. *Recall* is the share of the right
# acts that are found. [F1](./glossary.md#f1) joins the two:
#
# $$ F_1 = \frac{2 \times \text{precision} \times \text{recall}}{\text{precision} + \text{recall}} $$


# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Read each sentence, and count the hits, false alarms and misses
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


def scores(counts):
    """Precision, recall and F1, each with a 95% bootstrap interval over the rows of `counts`."""
    counts = counts[["hits", "false", "missed"]].to_numpy()
    draws = np.random.default_rng(seed).integers(len(counts), size=(2000, len(counts)))
    hits, false, missed = np.vstack([counts.sum(0), counts[draws].sum(1)]).T
    totals = {"precision": hits + false, "recall": hits + missed, "F1": hits + (false + missed) / 2}
    shares = {name: hits / np.maximum(total, 1) for name, total in totals.items()}
    return {k: Interval(v[0], *np.percentile(v[1:], [2.5, 97.5])) for k, v in shares.items()}


# %%
plain = scores(sentences)
show(pd.DataFrame([plain]), digits=2, caption="The perceiver's acts on plain sentences.")

# %% [markdown]
# Precision is higher than recall: it seldom makes up an act, but it misses phrasings that it has
# not met.

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Show the errors
sentences["exactly right"] = sentences.found == sentences.wanted
by_kind = sentences.groupby("kind", sort=False)[["exactly right", "hits", "false", "missed"]]
counts = by_kind.sum().join(by_kind.size().rename("sentences")).reset_index()
show(counts, caption="The counts, by kind of sentence.", folded=True)


def listed(acts):
    return (
        "; ".join(f"{a.removeprefix('point_as_')} {name}" for a, name in sorted(acts)) or "nothing"
    )


errors = sentences[~sentences["exactly right"]].groupby("kind").head(2)
errors = errors.assign(wanted=errors.wanted.map(listed), found=errors.found.map(listed))
show(
    errors[["kind", "speaker", "text", "wanted", "found"]],
    caption="The first two mistakes of each kind.",
    folded=True,
)

# %% [markdown]
# Real talk is harder. We may not print the corpus, so these lines are our own, in its manner.

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Read six hard lines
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
table["found"] = [in_words(s, ["Ann", "Robert", "Cy", "Dee"]) or "nothing" for s in read]
show(table, caption="Irony, fragments and talk about the game all defeat it.")

# %% [markdown]
# ## People's talk
#
# [Lai et al. (2023)](./references.md#lai-et-al-2023) filmed and transcribed **people** playing
# this game. Their annotators marked each utterance that accuses someone or declares a role.
#
# Our classifier learns from those labels, so we must not test it on what it learned from. We use
# [cross-validation](./glossary.md#cross-validation): deal the videos into five *folds*, fit on
# four, and score the fifth. Whole videos stay together, since lines from one game resemble each
# other.

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# A diagram
diagram("folds", "Cross-validation. Every game is scored once, by a model that never saw it.")

# %% [markdown]
# We compare four readers:
#
# - the **classifier**, which only has to say yes or no;
# - the **rules** alone, which accuse if they oppose another player or give one a role. Bare night
#   actions and calls for a vote are left out, as the annotators seldom mark them;
# - **both**, read in the same way, which is the shipped perceiver;
# - the same, cut down to the paper's **eight actions**. These cannot say "I'm the Mason", or tell
#   a call for a vote from an accusation.
#
# This experiment needs the corpus, so its rows are [recorded](./glossary.md#recorded) with the
# book. `results` loads them, or runs the experiment if you have changed one of its parameters.


# %% jupyter={"source_hidden": true} tags=["hide-input"]
# The experiment: fit on four folds, and count the errors on the fifth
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


# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
def by_video(rows, keys):
    """Scores for each group of rows, with whole videos resampled."""
    return pd.DataFrame(
        dict(zip(keys, key, strict=True)) | scores(group.groupby("video").sum(numeric_only=True))
        for key, group in rows.groupby(keys, sort=False)
    )


people = by_video(rows, ["part", "label", "reader"])
unseen = rows[rows.fold != DEVELOPMENT_FOLD]
clean = by_video(unseen if len(unseen) else rows, ["label", "reader"])
for ax, (label, group) in zip(panels(2, 2.2, "x"), clean.groupby("label"), strict=True):
    plot_intervals(dict(zip(group.reader, group.F1, strict=True)), ax, "F1 by utterance", line=None)
    ax.set(title=label, xlim=(0, 1))
figure(
    "perceiver",
    "F1 against the annotators' labels, with 95% intervals over videos. Declarations are easier to read than accusations.",
)
show(clean, digits=2, caption="The figure's numbers.", folded=True)
show(people, digits=2, caption="All five folds, for each part of the corpus.", folded=True)

# %% [markdown]
# The figure leaves out fold 0, because we read its videos while writing the rules. The classifier
# does best on accusations, since the annotators also marked pointed questions and hints with no
# name attached. But the belief model has to live with the acts, which need a target.
#
# ## Who is meant?
#
# People seldom name their target: they say "you", or "he", or just point. A third party has had a
# language model read the flagged lines, and say who is accused and which role is claimed
# ([the credits](./credits.md) have the source). These labels are **model-labelled**, and that
# model could read on past a line, which our perceiver may not.
#
# From them the classifier learns to pick a target by who spoke, was named or was attacked lately.
# Now we can score whole acts on real talk. Calls for a vote are left out, since the labels have no
# such kind.


# %% jupyter={"source_hidden": true} tags=["hide-input"]
# The experiment: score whole acts, fold by fold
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


aimed = results(
    "perceiver-targets",
    score_triplets,
    {"folds": target_folds},
    models=["perceiver"],
    corpora=[part_folder("youtube"), part_folder("ego4d"), corpus_folder("among-us-targets")],
    sample={"folds": target_folds[-1:]},
)

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Show the scores
is_pick = aimed.label.str.startswith("a line")
picks = by_video(aimed[is_pick], ["label", "reader"]).set_index(["label", "reader"]).precision
triplets = by_video(aimed[~is_pick], ["label", "reader"]).sort_values("label", kind="stable")
triplet_f1 = triplets.set_index(["reader", "label"]).F1
shipped = triplets[triplets.reader == "shipped"].drop(columns="reader")
show(
    shipped,
    digits=2,
    caption="The shipped perceiver's whole acts, on people's talk that it has not seen.",
)
caption = "The same for the rules alone, and for a classifier that has learned no targets."
show(triplets, digits=2, caption=caption, folded=True)
by_name = picks.unstack().rename_axis("an accusation in").reset_index()
show(by_name, digits=2, caption="How often it picks the right target.", folded=True)

# %% [markdown]
# Claims are read well, and accusations are not. Some of that lies in the labels: they count
# "unless Bo is lying" as an accusation, and not "I don't believe you". We set the classifier's
# penalties and thresholds for these acts on folds 0 and 1.
#
# ## Reading our own players back
#
# A last check runs the other way. Our **simulated** players turn their acts into words, so the
# perceiver should get the same acts back.


# %%
def round_trip(game):
    lines = [(game.players[s.speaker], s.text) for s in game.statements]
    pairs = zip(game.statements, perceive_lines(lines, game.players), strict=True)
    pairs = [(set(meant.acts), set(heard.acts)) for meant, heard in pairs]
    return np.sum([(len(m & h), len(h - m), len(m - h)) for m, h in pairs], 0)


# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Score the round trip
trips = map(round_trip, self_play(n_games, seed=seed, progress=False))
echo = scores(pd.DataFrame(trips, columns=["hits", "false", "missed"]))
show(
    pd.DataFrame([echo]),
    digits=2,
    caption="The round trip from acts to words and back. It should be almost perfect.",
)

# %% [markdown]
# ## The answer

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
f1 = clean.set_index(["reader", "label"]).F1
claimed, called = (triplet_f1["shipped", act] for act in ("claims a role", "calls a Werewolf"))
overturned({"claims are read better than accusations": claimed.low > called.high})
prose(f"""
It reads plain sentences well, with an F1 of {plain["F1"]:.2f}. On people's talk it still catches
most claims, at {claimed:.2f}, but it gets only {called:.2f} for calling someone a Werewolf.

The trouble is both in noticing an accusation and in aiming it. The classifier notices one with
an F1 of {f1["classifier", "Accusation"]:.2f}. When no name is said, it picks the right player
with a chance of {picks["a line with none", "shipped"]:.2f}. So the belief model hears a noisy
copy of a real table, and [chapter 15](./15_calibration.ipynb) measures how much is left to
forecast from.
""")

# %% [markdown]
# ## Exercises

# %% [markdown]
# ### Exercise 1: Predict
#
# Which acts should these give? “Bo is a werewolf.” “Is Bo a werewolf?” “Bo is not a werewolf.” “Cy
# said that Bo is a werewolf.”

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Only what the speaker asserts is an act, so the question and the reported speech give none. There
# is no action for "is not a Werewolf", so the denial becomes support.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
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
# ### Exercise 2: Write it
#
# Score one reading.


# %% tags=["attempt", "remove-output"]
def f1_of(found, wanted):
    """The F1 of one set of acts against another. Two empty sets agree perfectly."""
    return ...


check(f1_of)

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# F1 comes to twice the hits, over the sizes of the two sets together. That form needs no special
# case for a precision of zero, and only one for two empty sets.


# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
def f1_of(found, wanted):
    """The F1 of one set of acts against another. Two empty sets agree perfectly."""
    return 2 * len(found & wanted) / (len(found) + len(wanted)) if found or wanted else 1.0


check(f1_of)

# %% [markdown]
# ### Exercise 3: Investigate
#
# A speech recogniser often gives no capitals and no punctuation. How much F1 does that cost on the
# plain sentences, and is it precision or recall that suffers?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# It costs about 0.05, and both suffer. Without a question mark, a question can pass for a claim.
# Without commas, clauses run together, and an assertion is lost along with the supposition beside
# it.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
# Without a question mark, a question can pass for a claim.
bare = sentences.assign(text=sentences.text.str.lower().str.replace(r"[.,?!;:]", "", regex=True))
flat = scores(pd.DataFrame(map(read_sentence, bare.to_dict("records"))))
show(pd.DataFrame([{"text": "as written"} | plain, {"text": "bare"} | flat]), digits=2)
