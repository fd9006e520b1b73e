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
# So far, our players have handed each other tidy records, such as "seat 0 claims the Seer". People
# do not. They say "ur lying", or "nice try, Dee", or "if I were the Seer I'd have said so". Before
# an agent can reason about such talk, a [perceiver](./glossary.md#perceiver) has to boil each
# statement down to a few [acts](./glossary.md#act), such as *Ann claims Seer* or *Bo opposes Ann*.
# The agent's model of other minds never sees a word, so whatever the perceiver misses is lost for
# good.
#
# The paper ([Zhang et al., 2025](./references.md#zhang-et-al-2025)) gives this job to a large
# language model, or [LLM](./glossary.md#llm), and we know of no figure for its accuracy. Can a
# perceiver that runs offline read real table talk, and where does it go wrong? To find out, we need
# the method of this chapter: how to score a program against labelled examples, without fooling
# ourselves. All the scores here are ours, and not the paper's.

# %% tags=["parameters", "in-page"]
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
# eight actions: to support, to oppose, and to point at a player as one of six roles. To support is
# to trust or defend a player, and to oppose is to doubt one. To claim a role is to point at
# oneself. So when Ann says "I'm the Seer, and Bo is lying", she makes two acts.
#
# | Speaker | Action | Target | In short |
# |---|---|---|---|
# | Ann | point as Seer | Ann | claims Seer |
# | Ann | oppose | Bo | opposes Bo |
#
# Our perceiver also keeps some things that acts cannot hold: the night
# [report](./glossary.md#report), denials, questions, and calls for a vote. The next cell gives it
# the four lines in `talk`, and prints what it heard under each. Change `talk` to try your own.


# %% tags=["in-page"]
def heard_as(statement, players):
    """A short label for each thing that the statement says."""
    return sorted(part["label"] for part in meaning(statement, players))


spoken = [line.split(": ", 1) for line in talk]  # [name, words]
for said in perceive_lines(spoken, players):
    print(f"{players[said.speaker]}: {said.text}")
    print("    →", "; ".join(heard_as(said, players)))

# %% [markdown]
# Notice how much it has to work out. "Bob" is Robert, and "ur" means whoever spoke last. "If Ann
# were the Seer" has a name and a role in it, but only what a speaker *asserts* is an act, and a
# supposition asserts nothing. Four lines that we chose ourselves prove little, though. We need a
# test.
#
# ## Hits, false alarms and misses
#
# A test is a list of lines, each with its right answer, or [label](./glossary.md#label). Let us try
# one on the simplest reader imaginable. It has a single rule: a line that contains "lying" opposes
# somebody.
#
# | | Line | Does it oppose? | The rule says | Outcome |
# |---|---|---|---|---|
# | 1 | Bo is lying. | Yes | Yes | Hit |
# | 2 | I think Cy is lying. | Yes | Yes | Hit |
# | 3 | Dee is lying about the swap. | Yes | Yes | Hit |
# | 4 | If Bo is lying, we lose. | No | Yes | False alarm |
# | 5 | I don't believe Cy. | Yes | No | Miss |
# | 6 | Bo's story makes no sense. | Yes | No | Miss |
# | 7 | Nice try, Dee. | Yes | No | Miss |
# | 8 | I trust Bo. | No | No | |
#
# The obvious score is *accuracy*, the share of lines that are right. But in real talk most lines
# accuse nobody. If one line in ten does, a reader that never finds anything has an accuracy of 90%.
# So we leave out the lines that it rightly passes over, like the eighth, and ask two questions
# about the rest.
#
# - When the reader finds something, is it right? That is its **precision**. Our rule fired four
#   times and was right in three, so its precision is 3/4.
# - When there is something to find, does the reader find it? That is its **recall**. There were six
#   acts and the rule found three, so its recall is 3/6.
#
# With $H$ hits, $F$ false alarms and $M$ misses,
#
# $$ \text{precision} = \frac{H}{H + F}, \qquad \text{recall} = \frac{H}{H + M} . $$
#
# Either is easy to raise at the other's cost. A reader that says yes to everything has perfect
# recall, and one that speaks only when certain has fine precision. To get one number that needs
# both, we take their *harmonic mean*, which is called [F1](./glossary.md#f1):
#
# $$ F_1 = \frac{2 \cdot \text{precision} \cdot \text{recall}}{\text{precision} + \text{recall}} = \frac{H}{H + (F + M) / 2} . $$
#
# Our rule gets 3 / (3 + 4/2) = 0.6. The harmonic mean stays near the lower of the two. A precision
# of 0.1 with a recall of 1 has an ordinary mean of 0.55, but an F1 of only 0.18.
#
# In code, what was found and what was wanted are two sets. The hits are in both, which Python
# writes with `&`, and each kind of error is in one set but not the other.


# %% tags=["in-page"]
def errors(found, wanted):
    return {
        "hits": len(found & wanted),
        "false": len(found - wanted),
        "missed": len(wanted - found),
    }


def shares(hits, false, missed):
    """Precision, recall and F1. The maximum guards against dividing by 0."""
    return {
        "precision": hits / np.maximum(hits + false, 1),
        "recall": hits / np.maximum(hits + missed, 1),
        "F1": hits / np.maximum(hits + (false + missed) / 2, 1),
    }


# %% [markdown]
# Here are the eight lines and the one-rule reader.

# %% tags=["in-page"]
opposes = {
    "Bo is lying.": True,
    "I think Cy is lying.": True,
    "Dee is lying about the swap.": True,
    "If Bo is lying, we lose.": False,
    "I don't believe Cy.": True,
    "Bo's story makes no sense.": True,
    "Nice try, Dee.": True,
    "I trust Bo.": False,
}
wanted = {line for line in opposes if opposes[line]}
found = {line for line in opposes if "lying" in line}
for name, value in shares(**errors(found, wanted)).items():
    print(f"{name}: {value:.2f}")

# %% [markdown]
# Those are the three numbers that we got by hand. For the agent, a false alarm is an accusation
# that nobody made, and a miss is one that it never hears of.
#
# ### An interval for F1
#
# Eight other lines would have given another score. For a mean, the standard error tells us how far
# off we may be, but F1 is a ratio of sums. The [bootstrap](./glossary.md#bootstrap) gives an
# interval for almost any score. We cannot draw new tests from the world, so we draw them from the
# test that we have: pick eight of our eight lines at random, *with replacement*, so that some come
# twice and some not at all.
#
# One such draw might be lines 1, 1, 2, 4, 4, 5, 8 and 8. That makes three hits, two false alarms
# and one miss, and an F1 of 3 / (3 + 3/2) = 0.67. We do this 2,000 times, and the middle 95% of the
# scores is our [interval](./glossary.md#interval). The function below takes a table with a row of
# counts for each line. `draws` holds the line numbers of all 2,000 draws, and `counts[draws]` looks
# up their rows.


# %%
def scores(counts):
    """Precision, recall and F1, each with a 95% bootstrap interval."""
    counts = counts[["hits", "false", "missed"]].to_numpy()  # [line, 3]
    rng = np.random.default_rng(seed)
    draws = rng.integers(len(counts), size=(2000, len(counts)))
    hits, false, missed = counts[draws].sum(axis=1).T  # each is [draw]
    redrawn = shares(hits, false, missed)
    intervals = {}
    for name, value in shares(*counts.sum(axis=0)).items():
        low, high = np.percentile(redrawn[name], [2.5, 97.5])
        intervals[name] = Interval(value, low, high)
    return intervals


by_line = [errors(found & {line}, wanted & {line}) for line in opposes]
print(f"F1: {scores(pd.DataFrame(by_line))['F1']:.2f}")

# %% [markdown]
# The interval covers most of the scale. Eight lines can teach us what F1 is, but it takes hundreds
# to measure it.
#
# ## Three ways to read
#
# Our one rule could be patched: ignore a clause that begins with "if", add "don't believe", and so
# on. That is the first of the three readers in our perceiver. Its **rules** find the players'
# names, cut a line into clauses, set aside those that are asked, supposed or reported, and read the
# rest by pattern. But no list of rules would catch "Nice try, Dee". The other two readers *learn*
# from labelled lines.
#
# ### Weighing the words
#
# The **classifier** answers a question of yes or no, such as "is this line an accusation?". It
# gives each word a *weight*, and adds up the weights of the words in the line, along with a
# constant called the *bias*. Suppose that the bias is −2, "lying" weighs +3, "if" weighs −2, and
# all other words weigh nothing. Then "Bo is lying" scores −2 + 3 = 1, and "If Bo is lying" scores
# −1.
#
# To turn a score $z$ into a probability, we take a [softmax](./glossary.md#softmax) of $z$ for yes
# and 0 for no:
#
# $$ P(\text{yes}) = \frac{e^z}{e^z + e^0} = \frac{1}{1 + e^{-z}} . $$
#
# So the first line is an accusation with probability 1 / (1 + e⁻¹) = 0.73, and the second with
# 0.27. This model is called *logistic regression*.

# %% tags=["in-page"]
word_weights, bias = {"lying": 3, "if": -2}, -2
for line in ["bo is lying", "if bo is lying", "i trust bo"]:
    score = bias
    for word in line.split():
        score += word_weights.get(word, 0)
    print(f"{line:15} scores {score:2}, so {1 / (1 + np.exp(-score)):.2f}")

# %% [markdown]
# The classifier says yes when the probability passes a *threshold*. At 0.5 it flags only the first
# line, and at 0.2 the second as well. So the threshold is a dial between precision and recall.
#
# We made those weights up. To *fit* or *train* a model is to let a program choose the weights that
# give the right labels high probabilities, and [the next chapter](./07_transformer.ipynb) shows
# how. The real classifier also has weights for pairs of words, and for what the rules found. It is
# used on transcripts of real games.
#
# ### A tagger for typed lines
#
# The **tagger** reads what is typed casually, as at our own table, and the rules step in where it
# is unsure. It gives a tag to each word. In "i dont trust bo", the last word is tagged *the player
# who is opposed*, and the others are tagged *none*. In "i trust bo", the same word is *the player
# who is supported*. So a tag depends on the words around it.
#
# The tagger is a small *neural network*, which for now you can think of as weighted sums of
# weighted sums. This one is *recurrent*: it passes along the line, and carries a summary of the
# words so far. It knows each word by its spelling, so that a slip does little harm, and by a short
# list of numbers for its meaning, which we took from a larger model that others trained.
#
# It learns from lines that are made by filling in patterns with names, cards and slang. The
# patterns are **model-labelled**: a language model wrote them. A learner may simply memorise its
# examples, so a score on those says little. We therefore train a second copy, on a third as many
# lines, with every fifth pattern [held out](./glossary.md#held-out), or kept from it. The next cell
# trains both, and tests the copy on ten lines from every pattern. Here `product` is not the one
# that lists combinations: it gives the path at which to save a file.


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
# Training takes a quarter of an hour, so its rows are [recorded](./glossary.md#recorded) with the
# book. `results` loads them, or runs the experiment if you have changed one of its parameters. Ten
# lines from one pattern are much alike, so the interval from `percent_interval` is
# [clustered](./glossary.md#clustered-interval): it counts each pattern as one piece of evidence,
# and not as ten.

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
    print(f"Patterns {name}: {rate:.0f} per cent of lines are all right.")

# %% [markdown]
# The gap between the two scores is how much we would have flattered the tagger by testing it on
# what it was taught. The held-out score is harsh in its turn, since a held-out pattern may be the
# only one of its kind.
#
# ## Typed lines
#
# A fairer test is free text. We have a file of casual lines, written and labelled by the same
# language model after the patterns were fixed. First we wrap the tagger and the rules so that both
# take a list of (seat, words) and return statements. Further on, `partial` fixes one argument of a
# function in advance.


# %%
def by_tagger(lines, players, tagger):
    return [each.statement for each in understand(lines, players, tagger)]


def by_rules(lines, players):
    said = tuple(Statement(seat, None, text=text) for seat, text in lines)
    game = GameRecord("lines", Source.PEOPLE, tuple(players), said)
    return Reading(game).perceived(None).statements


# %% [markdown]
# Each test line is typed by Eli, just after a line of Dee's. It counts as understood only if *all*
# of its meaning is right, with nothing added.

# %%
casual = pd.read_json(HOME / "data/casual.jsonl", lines=True)
TABLE = ["Ann", "Bo", "Cy", "Dee", "Eli"]
readers = {"tagger": partial(by_tagger, tagger=tagger), "rules": by_rules}
understood = {}
for name, read in readers.items():
    heard = []
    for line in casual.itertuples():
        statements = read([(3, line.before), (4, line.text)], TABLE)
        heard.append(heard_as(statements[-1], TABLE))
    casual[name] = heard
    understood[name] = percent_interval(casual[name] == casual.means)
    print(f"{name}: {understood[name]:.0f} per cent understood")

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Show the tagger's mistakes
wrong = casual[casual.tagger != casual.means][["text", "means", "tagger"]]
show(
    wrong.map(lambda cell: cell if isinstance(cell, str) else "; ".join(cell)),
    caption=f"The {len(wrong)} of {len(casual)} lines that the tagger gets wrong.",
    folded=True,
)

# %% [markdown]
# Unfold the table and read a few mistakes, since a score never says what kind of thing goes wrong.
# This score is also a little too kind: such lines were used to correct the perceiver, and three of
# the labels have been revised.
#
# A reader of slang must still cope with careful prose, so our second test is of plain sentences,
# which are model-labelled too. Here we count acts, and an act is a hit only if its action and its
# target are both right. Each sentence is read after the lines that came before it, since "you" may
# be whoever spoke last.


# %%
def read_sentence(item):
    """The tagger's hits, false alarms and misses on one sentence."""
    lines = []
    for name, text in [*item.before, (item.speaker, item.text)]:
        lines.append((item.players.index(name), text))
    said = by_tagger(lines, item.players, tagger)[-1]
    found = {(action, item.players[seat]) for action, seat in said.acts}
    wanted = {(action, name) for action, name in item.acts}
    return errors(found, wanted)


sentences = pd.read_json(HOME / "data/sentences.jsonl", lines=True)
counts = pd.DataFrame(read_sentence(item) for item in sentences.itertuples())
plain = {"all": scores(counts), "the held-out half": scores(counts[1::2])}
show(pd.DataFrame({"sentences": name} | plain[name] for name in plain), 2)

# %% [markdown]
# The second row is the fairer one, because those sentences were not seen while the patterns were
# written. If it were much lower than the first, the patterns would have been fitted to the test.
#
# ## People's talk
#
# Real talk is much harder. It has irony, fragments, and talk about other games.
# [Lai et al. (2023)](./references.md#lai-et-al-2023) filmed and transcribed **people** playing this
# game, in two collections, YouTube and Ego4D. Their annotators marked each utterance that accuses
# someone or declares a role. Such a body of text is called a *corpus*.
#
# The classifier has to learn from those labels, and we also want to test it on them. If we held out
# a fifth of the corpus, our score would rest on that fifth alone.
# [Cross-validation](./glossary.md#cross-validation) does better. Deal the videos into five groups,
# called *folds*. Fit on folds 1 to 4, and score fold 0. Then start afresh, fit on all but fold 1,
# and score that. After five rounds every line has been scored once, by a classifier that never saw
# it.

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# A diagram
diagram("folds", "Cross-validation. Every game is scored once, by a model that never saw it.")

# %% [markdown]
# We deal whole videos, and not lines. One group of friends repeats its names and its jokes, so a
# classifier that had seen half of their game would have an unfair start on the other half. That
# mistake is called *leakage*.
#
# In the code, `labelled_games` reads the games with their folds, `fitted_without` fits a classifier
# to all folds but one, and `out_of_fold` scores each game with the classifier that left its fold
# out. `@cache` makes a function remember its answers, so that each fit is done once.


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
# We compare four readers.
#
# | Reader | It flags an utterance when |
# |---|---|
# | `classifier` | Its probability passes the threshold. It need not say who is meant |
# | `rules` | The rules find an act of that kind |
# | `both` | The rules and the classifier together find one. This is what we ship |
# | `eight actions` | The same, but judged from the paper's eight actions alone |
#
# The annotators seldom mark a bare night action or a call for a vote, so we leave those out where
# we can tell them apart. The last reader cannot. The next cell turns each reader's statements into
# flags, and counts its errors in one game.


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
# The experiment needs the corpus, so its rows are recorded too. The same run fits the classifier
# that we ship, to all five folds.


# %%
def score_people(folds):
    if len(folds) > 1:  # a check of one fold leaves the shipped classifier alone
        fitted_without(None).save(product("data/models/perceiver.safetensors"))
    return out_of_fold(count_errors, folds)


FILMED = [part_folder("youtube"), part_folder("ego4d")]
options = {
    "makes": ["perceiver.safetensors"] * (len(corpus_folds) > 1),
    "size": len(corpus_folds),
    "sample": {"folds": corpus_folds[-1:]},
}
rows = results("perceiver-people", score_people, {"folds": corpus_folds}, corpora=FILMED, **options)
show(rows[["fold", "label", "reader", "hits", "false", "missed"]].head(4))

# %% [markdown]
# These first rows hold the four readers' counts for the accusations of one game. For the scores, we
# add up the counts of each video, and let the bootstrap draw whole videos, since lines from one
# video go together. We also drop one fold, because its videos were read while the rules were
# written. People can leak a test as well as programs can.


# %%
def by_video(rows, keys):
    """The scores of each group of rows, with intervals over videos."""
    table = []
    for values, group in rows.groupby(keys, sort=False):
        videos = group.groupby("video").sum(numeric_only=True)
        table.append(dict(zip(keys, values, strict=True)) | scores(videos))
    return pd.DataFrame(table)


unseen = rows[rows.fold != DEVELOPMENT_FOLD]
clean = by_video(unseen if len(unseen) else rows, ["label", "reader"])

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
for ax, (label, group) in zip(panels(2, 2.2, "x"), clean.groupby("label"), strict=True):
    plot_intervals(dict(zip(group.reader, group.F1, strict=True)), ax, "F1 by utterance", line=None)
    ax.set(title=label, xlim=(0, 1))
figure(
    "perceiver",
    "How well each reader notices people's accusations and declarations of a role: F1 against the annotators' labels, with 95% intervals over videos. Further right is better.",
)
show(clean, digits=2, caption="The figure's numbers.", folded=True)

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
accusing = clean[clean.label == "Accusation"].set_index("reader")
precision, recall = accusing.precision, accusing.recall
claims = {
    "the rules are more precise than the classifier": precision["rules"].mean
    > precision["classifier"].mean,
    "the classifier recalls more": recall["classifier"].low > recall["rules"].high,
    "the eight actions cost precision": precision["eight actions"].mean < precision["both"].mean,
}
if not overturned(claims):
    prose(f"""
    F1 hides how the readers differ, so look at its two parts. On accusations the rules are
    careful, with a precision of {precision["rules"].mean:.2f}, but their recall is only
    {recall["rules"].mean:.2f}. The classifier recalls {recall["classifier"].mean:.2f}, with a
    precision of {precision["classifier"].mean:.2f}. It has the easier task, though: a flag is of no
    use to the agent until it has an action and a target. With only the eight actions, a call for a
    vote looks like any accusation, and the precision of `both` falls from
    {precision["both"].mean:.2f} to {precision["eight actions"].mean:.2f}.
    """)

# %% [markdown]
# ## Who is meant?
#
# People seldom name their target: they say "you", or "he", or just point. The annotators did not
# record targets, but a third party has had a language model read the flagged lines, and say who is
# accused and which role is claimed ([the credits](./credits.md) have the source). From these
# **model-labelled** targets, the classifier learns to pick a player by who spoke, was named or was
# attacked lately.
#
# Now we can score whole acts, and let the tagger try too. The sets that we compare hold seats or
# roles, so an accusation of the wrong player is both a false alarm and a miss.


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
# Read across a row to compare the readers, and down a column to see which acts are hard. Two
# cautions pull in opposite directions. Some of the errors are the labels' own: they count "unless
# Bo is lying" as an accusation, and not "I don't believe you". On the other hand, this table
# includes the fold that was read for the rules, and the classifier's settings were chosen on folds
# 0 and 1.
#
# ## Faces and tones
#
# The "multi" in MultiMind is that it also notices *how* a thing was said. The paper's perceiver
# gives each statement two more labels, one for the speaker's face and one for the tone of voice.
# Each is one of eight emotions. Here we attach two to a statement ourselves.

# %%
print("The labels:", *Emotion)
said = perceive_lines([("Ann", "I am the Seer.")], TABLE)[0]
said = replace(said, face=Emotion.HAPPY, tone=Emotion.FEAR)
print(*heard_as(said, TABLE), "| face:", said.face, "| tone:", said.tone)

# %% [markdown]
# The labels ride along with the acts, so a model could learn that a claim in a frightened voice
# convinces less. For a person, they come from a camera and a microphone. Between agents there is
# nothing to perceive: each simply chooses its own two labels, as a further thing to say. Keep that
# in mind when the paper reports that emotions help.
#
# A label is not a lie detector. It says which acted emotion a voice or a face resembles.
# [The appendix on emotions](./19_emotions.ipynb) builds such a reader and measures how often it is
# right, and [the ablations](./13_ablations.ipynb) ask what the labels are worth in play.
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
{called:.2f} for calling someone a Werewolf. At merely noticing an accusation, the classifier alone has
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
    help, and claims come through much better than accusations. The agent hears a noisy copy of
    a real table, and [the chapter on calibration](./14_calibration.ipynb) measures what that costs.
    """)

# %% [markdown]
# The method will serve for any program that labels things.
#
# - Count hits, false alarms and misses. Precision is how far to trust what was found, recall is how
#   much was found, and F1 needs both.
# - Score a learner only on examples that it never saw. Cross-validation does that for every example
#   in turn.
# - Keep examples that go together in one fold, and draw them together in the bootstrap.
# - Ask who made the labels, and whether the test is like the talk that you will meet.
#
# ## Further reading
#
# - [Lai et al. (2023)](./references.md#lai-et-al-2023) describe the filmed games and how they were
#   annotated.
# - Manning, Raghavan and Schütze, *Introduction to Information Retrieval* (2008), treat precision,
#   recall and the classifying of text.
# - Efron and Tibshirani, *An Introduction to the Bootstrap* (1993), explain why redrawing a sample
#   works, and when it fails.
#
# ## Exercises

# %% [markdown]
# ### Exercise 1: Predict
#
# Which acts, if any, should these give? Where no action fits exactly, take the nearest. “Bo is a
# werewolf.” “Is Bo a werewolf?” “Bo is not a werewolf.” “Cy said that Bo is a werewolf.”

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Only the first points at Bo as a Werewolf. The second asks, so it has no act, though the perceiver
# may note a question. The third defends Bo, and the nearest of the eight actions is to support. The
# fourth reports another player's words without backing them. All four have the same two key words,
# which is why a reader needs more than key words.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
for line in [
    "Bo is a werewolf.",
    "Is Bo a werewolf?",
    "Bo is not a werewolf.",
    "Cy said that Bo is a werewolf.",
]:
    print(f"{line:32}", *heard_as(by_tagger([(0, line)], TABLE, tagger)[0], TABLE))

# %% [markdown]
# ### Exercise 2: Predict
#
# A reader says yes to every line. Work out its precision, recall and F1 on our eight lines. Does it
# beat the one-rule reader? What if we add 52 lines that oppose nobody, and do not contain "lying"?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# It has six hits, two false alarms and no miss. So its precision is 0.75, its recall is 1, and its
# F1 is 6/7 = 0.86, which beats the rule's 0.6. With 52 more false alarms, its F1 falls to 6 / (6 +
# 27) = 0.18, while the rule's does not change. An F1 depends on how common the thing is, so compare
# two only on the same test.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell", "in-page"]
for false_alarms in (2, 54):
    print(f"F1: {shares(6, false_alarms, 0)['F1']:.2f}")

# %% [markdown]
# ### Exercise 3: Write it
#
# Score one reading. Take care when nothing was found, or nothing was wanted: unlike `shares`, your
# function should give full marks for rightly finding nothing.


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


# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell", "in-page"]
def f1_of(found, wanted):
    """The F1 of one set of acts against another. Two empty sets agree perfectly."""
    return 2 * len(found & wanted) / (len(found) + len(wanted)) if found or wanted else 1.0


check(f1_of)

# %% [markdown]
# ### Exercise 4: Investigate
#
# A speech recogniser often gives no capitals and no punctuation. Strip them from `sentences.text`,
# and score the result with `read_sentence` and `scores`. How much F1 does that cost, and is it
# precision or recall that suffers?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Both can suffer. Without its question mark, a question can pass for a claim, which is a false
# alarm. Without commas, clauses run together, and an act may be missed or land on the wrong player.
# Compare the two rows column by column, and see how large each change is beside its interval.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
bare = sentences.assign(text=sentences.text.str.lower().str.replace(r"[.,?!;:]", "", regex=True))
flat = scores(pd.DataFrame(map(read_sentence, bare.itertuples())))
show(pd.DataFrame([{"text": "as written"} | plain["all"], {"text": "bare"} | flat]), digits=2)

# %% [markdown]
# ### Exercise 5: Investigate
#
# Does one score fit all people? Use `by_video` to score the classifier in `rows` on each `part` of
# the corpus, YouTube and Ego4D. Then design a test of how it would do on a third collection, which
# nobody has filmed yet.

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Group by the part as well as the label. Where two intervals lie apart, the classifier reads one
# collection better than the other, and a single F1 hides that. But every fold holds videos of both
# parts, so each classifier had met talk of both kinds. To mimic a new collection, make the parts
# themselves the folds: fit on one, and score the other. The rule is to hold out whatever will be
# new when the program is used.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
classified = rows[rows.reader == "classifier"]
show(by_video(classified, ["label", "part"]), digits=2)
