# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 6. The perceiver: from words to acts
#
# The agent's model of other minds never sees a word. A [perceiver](./glossary.md#perceiver) first
# boils each statement down to a few [acts](./glossary.md#act), such as *Ann claims Seer* or *Bo
# opposes Ann*, and whatever it misses is lost for good. The paper
# ([Zhang et al., 2025](./references.md#zhang-et-al-2025)) has an LLM do this, and we know of no
# figure for its accuracy. Can a perceiver that runs offline read real table talk, and where does
# it go wrong?

# %% tags=["parameters"]
seed = 0  # for the intervals
players = ["Ann", "Robert", "Cy", "Dee"]
talk = [
    "Ann: I'm the Seer. I looked at Bob's card and saw a werewolf.",
    "Robert: ur lying! i swapped cy and dee",
    "Cy: If Ann were the Seer, she would have spoken sooner. Dee, what are you?",
    "Dee: not a wolf. pretty sure its ann",
]
# The recorded experiments. The first downloads a small model, and the others need corpora.
tagger_lines = 300000
tagger_seed = 0
redo_tagger = False
corpus_folds = [0, 1, 2, 3, 4]

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Imports
from dataclasses import replace
from functools import cache, partial

import numpy as np
import pandas as pd

from multimind.corpora import (
    DEVELOPMENT_FOLD,
    corpus_folder,
    part_folder,
    read_meanings,
    study_games,
)
from multimind.display import (
    Interval,
    diagram,
    figure,
    overturned,
    panels,
    percent_interval,
    plot_intervals,
    prose,
    show,
    use_style,
)
from multimind.exercises import check
from multimind.fitting import Patterns, distil_meanings, train_tagger
from multimind.game import POINT_AS, Emotion, GameRecord, Source, Statement
from multimind.paths import HOME, product
from multimind.perceiver import LABELS, Reading, fit_classifier, perceive_lines
from multimind.perceiver.tagger import TAGS, Tagger
from multimind.perceiver.typed import understand
from multimind.play.phrases import meaning
from multimind.reasoner import checkpoint_path
from multimind.results import made, refuse_parameters, report_findings, results

use_style()
refuse_parameters(
    globals(),
    n_games="it plays no games, and reads all of its talk",
    n_players="it plays no games, and only reads talk",
    rules="it plays no games, and only reads talk",
    deck="it plays no games, and only reads talk",
    opponents="it plays no games, and only reads talk",
    checkpoint="the perceiver comes before the belief model",
)

# %% [markdown]
# ## One conversation
#
# An act is an action and a target. With its speaker, the paper calls it a *triplet*. There are
# eight actions: to support, to oppose, and to point at a player as one of six roles. To claim a
# role is to point at oneself. We also keep what acts cannot hold: the night
# [report](./glossary.md#report), denials, questions, and calls for a vote. Here is what the perceiver
# makes of four lines. Change `talk` to try your own.


# %%
def heard_as(statement, players):
    return sorted(part["label"] for part in meaning(statement, players))


for said in perceive_lines([line.split(": ", 1) for line in talk], players):
    print(f"{players[said.speaker]}: {said.text}\n    → {'; '.join(heard_as(said, players))}")

# %% [markdown]
# Only what the speaker asserts is an act, so a supposition gives none. Three readers share the work.
#
# - **Rules** find the players, cut a line into clauses, set aside those that are asked, supposed or
#   reported, and read the rest by pattern.
# - A **tagger** reads what is typed casually, as at our table. The rules step in where it is unsure.
# - A **classifier** adds to the rules on transcripts of real games.
#
# ## A tagger for typed lines
#
# The tagger is a small recurrent network. It gives each word a tag, such as *the player who is
# opposed* or *the card that was seen*. It knows a word by its spelling, so that a slip does little
# harm, and by a short vector of its meaning, distilled from a pretrained sentence encoder.
#
# It learns from lines that are made from patterns. The patterns are **model-labelled**: a language
# model wrote them. To see how it copes with a construction that it never met, we also train a copy
# with every fifth pattern held out.


# %%
def tags_right(tagger, line):
    words, tags = zip(*line, strict=True)
    return tags == tuple(TAGS[number] for number in tagger.chances(words).argmax(1))


def train_taggers(lines, seed, work):
    source, vocabulary = Patterns(), distil_meanings()
    train_tagger(
        product("data/models/tagger.safetensors"), source.patterns, vocabulary, lines, seed
    )
    patterns = list(dict.fromkeys(source.patterns))
    parts = {"held out": patterns[::5], "seen": [p for p in patterns if p not in patterns[::5]]}
    train_tagger(work / "copy", parts["seen"], vocabulary, lines // 3, seed)
    copy = Tagger(work / "copy")
    return pd.DataFrame(
        {"patterns": part, "pattern": number, "right": int(tags_right(copy, line))}
        for part, chosen in parts.items()
        for number, pattern in enumerate(chosen)
        for line in source.lines([pattern], 10, copy.known, seed + number)
    )


# %% [markdown]
# Training takes a quarter of an hour, so its rows are [recorded](./glossary.md#recorded) with the book.
# `results` loads them, or runs the experiment if you have changed one of its parameters.

# %%
tagged = results(
    "perceiver-tagger",
    train_taggers,
    {"lines": tagger_lines, "seed": tagger_seed},
    makes=["tagger.safetensors"],
    size=tagger_lines,
    keep=True,
    redo=redo_tagger,
)
tagger = Tagger(checkpoint_path(made(tagged, "tagger")))
for name, rows in tagged.groupby("patterns"):
    rate = percent_interval(rows.right, rows.pattern)
    print(f"Lines with every tag right, from patterns {name}: {rate:.0f} per cent.")

# %% [markdown]
# That is a harsh test, since a held-out pattern may be the only one of its kind. A fairer one is free
# text. These casual lines were written and labelled by the same language model, after the patterns were
# fixed. A line counts only if *all* of its meaning is right, with nothing added. We have since mended
# faults that such lines showed, and labelled three anew, so the score is a little too kind.


# %%
def by_tagger(lines, players, tagger):
    return [each.statement for each in understand(lines, players, tagger)]


def by_rules(lines, players):
    said = tuple(Statement(seat, None, text=text) for seat, text in lines)
    game = GameRecord("lines", Source.PEOPLE, tuple(players), said)
    return Reading(game).perceived(None).statements


casual = pd.read_json(HOME / "data/casual.jsonl", lines=True)
TABLE = ["Ann", "Bo", "Cy", "Dee", "Eli"]  # Dee has spoken, and Eli types
for name, read in {"tagger": partial(by_tagger, tagger=tagger), "rules": by_rules}.items():
    heard = [read([(3, line.before), (4, line.text)], TABLE)[-1] for line in casual.itertuples()]
    casual[name] = [heard_as(said, TABLE) for said in heard]
understood = {name: percent_interval(casual[name] == casual.means) for name in ("tagger", "rules")}
print({name: rate.text(0) for name, rate in understood.items()}, "per cent are understood.")
wrong = casual[casual.tagger != casual.means][["text", "means", "tagger"]]
show(
    wrong.map(lambda cell: cell if isinstance(cell, str) else "; ".join(cell)),
    caption=f"The {len(wrong)} of {len(casual)} lines that the tagger gets wrong.",
    folded=True,
)

# %% [markdown]
# ## Plain sentences
#
# It must not get worse at careful prose. These sentences are model-labelled too. An act counts only if
# its action and its target are both right. *Precision* is the share of the acts found that are right,
# *recall* is the share of the right acts that are found, and [F1](./glossary.md#f1) is their harmonic mean.
# A reader that finds four acts, of which three are right, and misses three more, has a precision of 3/4,
# a recall of 3/6 and an F1 of 0.6.


# %%
def errors(found, wanted):
    return {
        "hits": len(found & wanted),
        "false": len(found - wanted),
        "missed": len(wanted - found),
    }


def scores(counts):
    """Precision, recall and F1, each with a 95% bootstrap interval over the rows of `counts`."""
    counts = counts[["hits", "false", "missed"]].to_numpy()
    draws = np.random.default_rng(seed).integers(len(counts), size=(2000, len(counts)))
    hits, false, missed = np.vstack([counts.sum(0), counts[draws].sum(1)]).T
    totals = {"precision": hits + false, "recall": hits + missed, "F1": hits + (false + missed) / 2}
    shares = {name: hits / np.maximum(total, 1) for name, total in totals.items()}
    return {k: Interval(v[0], *np.percentile(v[1:], [2.5, 97.5])) for k, v in shares.items()}


# %% [markdown]
# Each sentence is read after the lines that came before it, since "you" may be whoever spoke last.


# %%
def read_sentence(item):
    lines = [
        (item.players.index(name), text) for name, text in [*item.before, (item.speaker, item.text)]
    ]
    found = {
        (action, item.players[seat])
        for action, seat in by_tagger(lines, item.players, tagger)[-1].acts
    }
    return errors(found, set(map(tuple, item.acts)))


sentences = pd.read_json(HOME / "data/sentences.jsonl", lines=True)
counts = pd.DataFrame(map(read_sentence, sentences.itertuples()))
halves = {"all": counts, "not seen while we wrote the patterns": counts[1::2]}
plain = {name: scores(rows) for name, rows in halves.items()}
show(pd.DataFrame({"sentences": name} | found for name, found in plain.items()), 2)

# %% [markdown]
# The second row is the fairer one. If it were much lower than the first, we would have fitted the
# patterns to the test.
#
# ## People's talk
#
# Real talk is much harder. It has irony, fragments, and talk about other games.
# [Lai et al. (2023)](./references.md#lai-et-al-2023) filmed and transcribed **people** playing
# this game. Their annotators marked each utterance that accuses someone or declares a role.
#
# The classifier, a few logistic regressions on the words, learns from those labels. So we use
# [cross-validation](./glossary.md#cross-validation): deal the videos into five *folds*, fit on
# four, and score the fifth. Whole videos stay together, since lines from one game resemble each
# other.

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# A diagram
diagram("folds", "Cross-validation. Every game is scored once, by a model that never saw it.")


# %%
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


# %% [markdown]
# We compare four readers: the **classifier**, which only has to say yes or no; the **rules** alone;
# **both**, as we ship them; and both cut down to the paper's **eight actions**. The annotators seldom
# mark a bare night action or a call for a vote, so we leave those out where we can tell them.


# %%
def from_acts(said):
    accused = {target for action, target in said.acts if action != "support"}
    return accused - {said.speaker}, said.speaker in accused


def from_statement(said):
    accused, claims = from_acts(said)
    return accused - set(said.urges), said.report.seats is None if said.report else claims


def count_errors(reading, classifier):
    both = reading.perceived(classifier).statements
    guesses = {
        "classifier": reading.flags(classifier),
        "rules": list(map(from_statement, reading.perceived(None).statements)),
        "both": list(map(from_statement, both)),
        "eight actions": list(map(from_acts, both)),
    }
    for k, label in enumerate(LABELS):
        true = {line for line, tags in enumerate(reading.record.annotations) if label in tags}
        for reader, flags in guesses.items():
            said = {line for line, pair in enumerate(flags) if pair[k]}
            yield {"label": label, "reader": reader} | errors(said, true)


# %% [markdown]
# This needs the corpus, so its rows are recorded too. The same run fits the classifier that we ship, to
# all five folds.


# %%
def score_people(folds):
    if len(folds) > 1:  # a check of one fold leaves the shipped classifier alone
        fitted_without(None).save(product("data/models/perceiver.safetensors"))
    return out_of_fold(count_errors, folds)


def by_video(rows, keys):
    return pd.DataFrame(
        dict(zip(keys, key, strict=True)) | scores(group.groupby("video").sum(numeric_only=True))
        for key, group in rows.groupby(keys, sort=False)
    )


FILMED = [part_folder("youtube"), part_folder("ego4d")]
options = {
    "makes": ["perceiver.safetensors"] * (len(corpus_folds) > 1),
    "size": len(corpus_folds),
    "sample": {"folds": corpus_folds[-1:]},
}
rows = results("perceiver-people", score_people, {"folds": corpus_folds}, corpora=FILMED, **options)
unseen = rows[rows.fold != DEVELOPMENT_FOLD]  # we read its videos while writing the rules
clean = by_video(unseen if len(unseen) else rows, ["label", "reader"])

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
for ax, (label, group) in zip(panels(2, 2.2, "x"), clean.groupby("label"), strict=True):
    plot_intervals(dict(zip(group.reader, group.F1, strict=True)), ax, "F1 by utterance", line=None)
    ax.set(title=label, xlim=(0, 1))
figure("perceiver", "F1 against the annotators' labels, with 95% intervals over videos.")
show(clean, digits=2, caption="The figure's numbers.", folded=True)

# %% [markdown]
# Further right is better. The gap between `both` and `eight actions` is what the paper's small
# vocabulary loses, before any model has heard it.
#
# ## Who is meant?
#
# The belief model needs a target, and people seldom name one: they say "you", or "he", or just point.
# A third party has had a language model read the flagged lines, and say who is accused and which role
# is claimed ([the credits](./credits.md) have the source). From these **model-labelled** targets, the
# classifier learns to pick a player by who spoke, was named or was attacked lately. Now we can score
# whole acts, and let the tagger try too.


# %%
def triplets_in(said):
    others = {(action, seat) for action, seat in said.acts if seat != said.speaker}
    return {
        "calls a Werewolf": {seat for action, seat in others if action == "point_as_werewolf"},
        "calls a liar": {seat for action, seat in others if action == "oppose"} - set(said.urges),
        "claims a role": {action.role for action, seat in said.acts if seat == said.speaker},
    }


def count_triplets(tagger, reading, classifier):
    game = reading.record
    readers = {
        "rules": reading.perceived(None).statements,
        "tagger": by_tagger(
            [(said.speaker, said.text) for said in game.statements], game.players, tagger
        ),
        "rules and classifier": reading.perceived(classifier).statements,
    }
    for reader, statements in readers.items():
        for said, meant in zip(statements, labelled_games()[1].get(game.id, ()), strict=False):
            wanted = set(meant.werewolves), set(meant.liars), set(meant.claims) & set(POINT_AS)
            for (label, found), true in zip(triplets_in(said).items(), wanted, strict=True):
                yield {"label": label, "reader": reader} | errors(found, true)


# %% [markdown]
# As before, each video is scored by a classifier that never saw it.


# %%
def score_triplets(folds, tagger):
    keys = ["part", "fold", "video", "game", "label", "reader"]
    rows = out_of_fold(partial(count_triplets, Tagger(checkpoint_path(tagger))), folds)
    return rows.groupby(keys, sort=False, as_index=False).sum()


aimed = results(
    "perceiver-targets",
    score_triplets,
    {"folds": corpus_folds, "tagger": made(tagged, "tagger")},
    models=["perceiver", made(tagged, "tagger")],
    corpora=[*FILMED, corpus_folder("among-us-targets")],
    size=len(corpus_folds),
    sample={"folds": corpus_folds[-1:]},
)
whole = by_video(aimed, ["label", "reader"]).pivot(index="label", columns="reader", values="F1")
show(whole.reset_index(), 2, caption="The F1 of whole acts, on people's talk.")

# %% [markdown]
# Some of the trouble lies in the labels: they count "unless Bo is lying" as an accusation, and not "I
# don't believe you". We set the classifier's penalties and thresholds on folds 0 and 1.
#
# ## Faces and tones
#
# The "multi" in MultiMind is that it also notices *how* a thing was said. The paper's perceiver gives
# each statement two more labels, one for the speaker's face and one for the tone of voice. Each is one
# of eight emotions, and rides along with the acts.

# %%
print("The labels:", *Emotion)
(said,) = perceive_lines([("Ann", "I am the Seer.")], TABLE)
said = replace(said, face=Emotion.HAPPY, tone=Emotion.FEAR)
print(f"{'; '.join(heard_as(said, TABLE))}, with the face {said.face} and the tone {said.tone}")

# %% [markdown]
# So the belief model can learn that a claim in a frightened voice convinces less. For a person, the
# labels come from a camera and a microphone. Between agents there is nothing to perceive: each simply
# chooses its own two labels, as a further thing to say. Keep that in mind when the paper reports that
# emotions help.
#
# A label is not a lie detector. It says which acted emotion a voice or a face resembles.
# [The appendix on emotions](./18_emotions.ipynb) builds such a reader and measures how often it is right,
# and [the ablations](./13_ablations.ipynb) ask what the labels are worth in play.
#
# ## The answer

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
f1, shipped = clean.set_index(["reader", "label"]).F1, whole["rules and classifier"]
claimed, called = shipped["claims a role"], shipped["calls a Werewolf"]
headlines = {
    ("the tagger, on casual typed lines", "per cent understood"): understood["tagger"],
    ("the rules, on casual typed lines", "per cent understood"): understood["rules"],
    ("the perceiver, on people's claims of a role", "F1"): claimed,
    ("the perceiver, on people's calls of Werewolf", "F1"): called,
}
listed = [(*name, *found) for name, found in headlines.items()]
columns = ["comparison", "measure", "mean", "low", "high"]
report_findings("perceiver", pd.DataFrame(listed, columns=columns))
prose(f"""
The tagger understands {understood["tagger"]:.0f} per cent of casual lines, and the rules
{understood["rules"]:.0f}. On plain sentences its F1 is {plain["all"]["F1"]:.2f}. One author wrote both
its lessons and its test, so expect less from other people.

In real table talk, the rules and the classifier have an F1 of {claimed:.2f} for claims, and
{called:.2f} for calling someone a Werewolf. Merely noticing an accusation has an F1 of
{f1["classifier", "Accusation"]:.2f}.
""")
claims = {
    "the tagger beats the rules on typed lines": understood["tagger"].low
    > understood["rules"].high,
    "it has no clear lead on people's talk": all(
        whole.tagger[k].low < shipped[k].mean for k in whole.index
    ),
    "claims are read better than accusations": claimed.low > called.high,
}
if not overturned(claims):
    prose("""
    So the perceiver can read what is typed at it. Real talk is another matter: there the tagger is no
    help, and claims come through much better than accusations. The belief model hears a noisy copy of
    a real table, and [the chapter on calibration](./14_calibration.ipynb) measures what that costs.
    """)

# %% [markdown]
# ## Exercises

# %% [markdown]
# ### Exercise 1: Predict
#
# Which acts should these give? “Bo is a werewolf.” “Is Bo a werewolf?” “Bo is not a werewolf.” “Cy
# said that Bo is a werewolf.”

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
for line in [
    "Bo is a werewolf.",
    "Is Bo a werewolf?",
    "Bo is not a werewolf.",
    "Cy said that Bo is a werewolf.",
]:
    print(f"{line:32}", *heard_as(by_tagger([(0, line)], TABLE, tagger)[0], TABLE))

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
# Without a question mark, a question can pass for a claim, which costs precision. Without commas,
# clauses run together.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
bare = sentences.assign(text=sentences.text.str.lower().str.replace(r"[.,?!;:]", "", regex=True))
flat = scores(pd.DataFrame(map(read_sentence, bare.itertuples())))
show(pd.DataFrame([{"text": "as written"} | plain["all"], {"text": "bare"} | flat]), digits=2)
