# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 19. Emotions: reading faces and voices
#
# The "multi" in MultiMind ([Zhang et al., 2025](./references.md#zhang-et-al-2025)) is that it reads
# how something was said: one of eight labels for the face, and one for the tone. How often is such
# a label right for a stranger, and how much do the wrong ones lose?
#
# This appendix builds a small reader of each kind, and teaches two ways to judge one. A confusion
# matrix shows where its errors go. The mutual information says how much of a signal gets through
# them. The recordings are of **people** who act, and the scores are ours.
#
# > **A label is not a lie detector.** Our models learn from people who were told which emotion to
# > act. They tell you which act a voice or face resembles. They do not tell you what someone feels,
# > and still less whether they are lying.

# %% tags=["parameters"]
seed = 0  # for the intervals
recording = ""  # a file of your own. It needs the senses extra
players = ["Ann", "Robert", "Clara", "Dee", "Eli"]  # the first one speaks
tone_model = "shipped"  # or a classifier on Hugging Face
tell = 0.4  # the chance that a voice betrays its speaker
# The recorded experiments. Change one of these, and its experiment runs now.
penalty = 100.0  # of the heads. This needs the corpus and the senses extra
other_odds = 0.3  # likewise

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Imports
import json
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd
import seaborn as sns
from scipy.stats import chi2_contingency, entropy
from sklearn.model_selection import GroupKFold

from multimind.corpora import data_folder
from multimind.display import (
    belief_map,
    bootstrap_interval,
    describe,
    figure,
    overturned,
    panel,
    panels,
    percent_interval,
    plot_intervals,
    prose,
    show,
    use_style,
)
from multimind.exercises import check
from multimind.game import Emotion, InputError
from multimind.paths import HOME, MODELS, digest, product
from multimind.perceiver import perceive_lines
from multimind.reasoner import load_model
from multimind.reasoner.checkpoint import self_play_model
from multimind.results import refuse_parameters, report_findings, results
from multimind.senses import Head, Senses, load_pictures, load_sound, map_labels
from multimind.senses.face import ENCODER, face_features, find_faces
from multimind.senses.voice import WHISPER, voice_features

use_style()
refuse_parameters(
    globals(),
    n_games="it plays no games, and scores all of its clips",
    n_players="it plays no games. `ablations` tries faces and tones in play",
    rules="it plays no games. `ablations` tries faces and tones in play",
    deck="it plays no games. `ablations` tries faces and tones in play",
    opponents="it plays no games. `ablations` tries faces and tones in play",
    checkpoint="it tests the perceiver. `ablations` tries a belief model in play",
)
NO_SENSES = not all(map(find_spec, ["av", "cv2", "transformers"]))

# %% [markdown]
# ## One recording
#
# Our clip is **synthetic** speech, so nobody felt anything while it was made. Set `recording` to
# follow a sound file or a video of your own. Whisper
# ([Radford et al., 2023](./references.md#radford-et-al-2023)), a Transformer that was trained to
# transcribe speech, writes down the words. It garbles "Seer" and people's names unless it expects
# them, so we give it both beforehand.

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Listen to the clip
clip = recording or HOME / "data/clip.flac"


def listen(players, tone_model, contents):
    percept = Senses(tone_model=tone_model).perceive(clip, players)
    found = {"tone": percept.tone, "face": percept.face}
    chances = {name: feeling.chances for name, feeling in found.items() if feeling}
    sound = load_sound(clip)
    loudness = (
        []
        if sound is None
        else [round(float(abs(part).max()), 2) for part in np.array_split(sound, 300)]
    )
    return pd.DataFrame(
        {"percept": [json.dumps([percept.text or "", chances, loudness, percept.notes])]}
    )


settings = {"players": players, "tone_model": tone_model, "contents": digest(Path(clip))}
heard = results("emotions-clip", listen, settings, models=["tone"], size=1, keep=NO_SENSES)
text, chances, loudness, notes = json.loads(heard.percept[0])
print(f"{players[0]}: {text}", *notes, sep="\n")

# %% [markdown]
# The words go to [the perceiver](./06_perceiver.ipynb), and the likeliest labels go with them.

# %%
labels = {name: Emotion(max(each, key=each.get)) for name, each in chances.items()}
said = replace(perceive_lines([(players[0], text)], players)[0], **labels)
print("; ".join(describe(act, 0, players) for act in said.acts))
print("face:", said.face or "not seen", "| tone:", said.tone or "not heard")

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
sound, tone, beliefs = panels(3, 3.2)
sound.fill_between(np.linspace(0, 100, len(loudness)), -np.array(loudness), loudness, lw=0)
sound.set(title="Sound", xlabel="% of the clip", ylabel="amplitude")
tone.barh(list(chances.get("tone", {})), list(chances.get("tone", {}).values()))
tone.set(title="Tone", xlabel="probability", xlim=(0, 1))
model = load_model(self_play_model(len(players)))
belief_map(model.beliefs([said], len(players))[-1], players, beliefs, "Beliefs")
figure(
    "clip",
    "One statement, from its sound to the chances of each tone, and on to the belief matrix after it.",
)

# %% [markdown]
# The middle panel has a probability for each tone, but only the highest goes into the token. So a
# narrow lead and a certainty look the same to the belief model.
#
# ## Two small heads
#
# The paper uses two large models for this. We have only a few hundred labelled examples, which is
# far too few to train a network on raw sound. So we borrow one that others have trained for another
# task, and leave its weights as they are. It turns a sound or a picture into a vector, and is
# called the *encoder*. On that vector we fit a [logistic regression](./06_perceiver.ipynb), with a
# score for each emotion and a softmax over them. This small last layer is called a **head**, and a
# [ridge penalty](./glossary.md#ridge-penalty) keeps it from learning its examples by heart.
#
# | Model | Reads | Can say |
# |---|---|---|
# | The shipped tone head | The mean of each of Whisper's six encoder layers | All but `surprise`. Its `other` is boredom |
# | The shipped face head | DINOv2's ([Oquab et al., 2024](./references.md#oquab-et-al-2024)) view of a face and its mouth | Only `neutral` and `happy` |
# | `trpakov/vit-face-expression`, the default for faces | A face | All but `other`. It is not measured here |
#
# Any classifier on Hugging Face, a public store of models, can take a head's place.
#
# The tone head learns from EmoDB ([Burkhardt et al., 2005](./references.md#burkhardt-et-al-2005)),
# in which ten actors speak German, and the face head from posed portraits
# ([DeBruine and Jones, 2017](./references.md#debruine-and-jones-2017)). A head that had heard an
# actor before might know that actor's habits, so we
# [cross-validate](./glossary.md#cross-validation) by person, which scikit-learn's `GroupKFold`
# arranges. Then comes the harder test. The tone head meets RAVDESS
# ([Livingstone and Russo, 2018](./references.md#livingstone-and-russo-2018)): other actors, another
# language and another studio.
#
# To rerun this, put the files in the folder `emotion` under `MULTIMIND_DATA`, with a `labels.csv`
# of path, person and label. The paths begin with `emodb/`, `ravdess/` or `london-faces/`.

# %%
CORPUS = data_folder() / "emotion"


def clips(part):
    rows = pd.read_csv(CORPUS / "labels.csv", dtype=str).query("path.str.startswith(@part)")
    return rows.assign(corpus=part, label=list(map(str, map_labels(list(rows.label)))))


def unseen(encoder, features, rows, *settings):
    """For each row, the label from a head that was fitted to other people."""
    guesses = np.empty(len(rows), object)
    for known, new in GroupKFold(10).split(features, groups=rows.person):
        head = Head.fit(encoder, features[known], rows.label.iloc[known], *settings)
        guesses[new] = head.predict(features[new])
    return rows.assign(heard=guesses)


def sounds(rows):
    return voice_features([load_sound(CORPUS / path) for path in rows.path])


# %% [markdown]
# The tone head is scored on unseen speakers of EmoDB, then fitted to all of them, and scored on RAVDESS.


# %%
def tones(penalty, other, quick):
    """`quick` only checks the shipped head, on a few clips."""
    english, scored = clips("ravdess")[: 6 if quick else None], []
    if quick:
        head = Head.load(MODELS / "tone.safetensors")
    else:
        features = sounds(german := clips("emodb"))
        scored.append(unseen(WHISPER, features, german, penalty, other))
        head = Head.fit(WHISPER, features, german.label, penalty, other)
        head.save(product("data/models/tone.safetensors"))
    return pd.concat([*scored, english.assign(heard=head.predict(sounds(english)))]).drop(
        columns="path"
    )


# %% [markdown]
# The face head needs a face to be found first. A portrait in which none is found counts as an error.


# %%
def faces(penalty):
    rows = clips("london-faces")
    found = [find_faces(load_pictures(CORPUS / path)[0]) for path in rows.path]
    alone = np.array([len(each) == 1 for each in found])
    features = face_features([each[0] for each in found if len(each) == 1])
    Head.fit(ENCODER, features, rows.label[alone], penalty).save(
        product("data/models/face.safetensors")
    )
    missed = rows[~alone].assign(heard="no label")  # which counts as an error
    return pd.concat([unseen(ENCODER, features, rows[alone], penalty), missed]).drop(columns="path")


needs = {"corpora": [CORPUS], "size": 1, "keep": NO_SENSES}
settings = {"penalty": penalty, "other": other_odds, "quick": False}
voices = results(
    "emotions-tone", tones, settings, makes=["tone.safetensors"], sample={"quick": True}, **needs
)
photos = results("emotions-face", faces, {"penalty": penalty}, makes=["face.safetensors"], **needs)

# %% [markdown]
# Each row is now one clip or portrait, with the emotion that was acted and the label that it got.

# %%
scored = dict(list(pd.concat([voices, photos]).groupby("corpus", sort=False)))
TITLES = {
    "emodb": "Tone, unseen EmoDB speakers",
    "ravdess": "Tone, RAVDESS",
    "london-faces": "Face, unseen people",
}
confusions = {
    name: pd.crosstab(rows.label, rows.heard, normalize="index") for name, rows in scored.items()
}


def accuracy(rows):
    return percent_interval(rows.label == rows.heard, rows.person)


tests = pd.DataFrame(
    {"test": TITLES[name], "people": rows.person.nunique(), "items": len(rows)}
    | {
        "right, %": accuracy(rows),
        "by guessing, %": 100 * rows.label.value_counts(normalize=True).max(),
    }
    for name, rows in scored.items()
)
show(
    tests,
    digits=0,
    caption="How often each head is right, beside always guessing the commonest label. Intervals are clustered by person.",
)

# %% [markdown]
# Set each score beside the last column, since it is easier to be right among two labels than among
# seven. Then compare the two rows for tone. The head is new to every speaker in both, but only in
# the second is it new to the corpus.
#
# ## Where the errors go
#
# One rate hides a great deal. Suppose that a made-up reader hears ten frightened voices and ten
# happy ones. We count its labels, with a row for what was acted.
#
# | Acted | Labelled fear | Labelled happy |
# |---|---|---|
# | Fear | 6 | 4 |
# | Happy | 1 | 9 |
#
# This is a [confusion matrix](./glossary.md#confusion-matrix). The diagonal holds the right
# answers, 15 of 20. Dividing along a row gives [chapter 6's](./06_perceiver.ipynb) recall, which
# for fear is 6/10. Dividing down a column gives the precision, which for fear is 6/7. So this
# reader often misses fear, but is seldom wrong when it hears it.
#
# The figure has the tone head's matrices, with each row scaled to 100. A row is then the
# [likelihood](./glossary.md#likelihood) of each label, given what was acted.

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
for ax, name in zip(panels(2, 3.4), ["emodb", "ravdess"], strict=True):
    sns.heatmap(
        100 * confusions[name], vmax=100, cmap="Blues", annot=True, fmt=".0f", cbar=False, ax=ax
    )
    ax.set(title=TITLES[name], xlabel="label given", ylabel="acted")
figure(
    "confusions",
    "What was acted, and the label that it got, in per cent of each row.",
)

# %% [markdown]
# Look for a column that is heavy in many rows. That is a label on which the head falls back,
# whatever it hears, and so one that tells us little.

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
later = scored["ravdess"][scored["ravdess"].person.rank(method="dense") > 6]
prose(f"""
A seventh of our clips from RAVDESS are of surprise, which the head cannot say. Nor is that corpus quite untouched.
The shipped head has its odds of `other` multiplied by 0.3, since it otherwise hears most of those
speakers as bored. That fault was seen on all twelve speakers, and the number was chosen
on the first six. On the other six, this run's head is right {accuracy(later):.0f} per cent of the time.
""")

# %% [markdown]
# ## What the errors cost
#
# An agent does not care about emotions for their own sake. It wants to know who is guilty. So let
# us measure how much a label says about that.
#
# Suppose that half of all speakers are guilty, that the guilty always sound afraid, and that the
# innocent always sound happy. Before we listen, our doubt is the [entropy](./glossary.md#entropy)
# of a coin, ln 2 = 0.693 [nats](./glossary.md#nat). A perfect ear would remove all of it. How much
# does our made-up reader remove?
#
# It says "fear" of 0.6 of the guilty and 0.1 of the innocent, which is 0.35 of everyone. The
# entropy of a choice with chances $p$ and $1 - p$ is $-p \ln p - (1 - p) \ln (1 - p)$.
#
# | Among | Chance of "fear" | Entropy of the label |
# |---|---|---|
# | Everyone | 0.35 | 0.647 |
# | The guilty | 0.6 | 0.673 |
# | The innocent | 0.1 | 0.325 |
#
# Some of the label's variety comes from guilt, and the rest is noise. The noise is what would be
# left if we knew the guilt: (0.673 + 0.325) / 2 = 0.499. So the part that is about guilt is 0.647 −
# 0.499 = 0.148 nats. This is the [mutual information](./glossary.md#mutual-information). With $H$
# for entropy,
#
# $$ I = H(\text{label}) - \sum_g P(g) \, H(\text{label} \mid g) , $$
#
# where $g$ is guilty or innocent. It works both ways: it is also how far one label lowers the log
# loss of the best guess at who is guilty. SciPy's `entropy` takes a list of chances.

# %%
noise = (entropy([0.6, 0.4]) + entropy([0.1, 0.9])) / 2
print(f"{entropy([0.35, 0.65]) - noise:.3f} nats, of {entropy([0.5, 0.5]):.3f}")

# %% [markdown]
# So a reader that is right three times in four passes on only about a fifth of the information.
# These errors cost more than their number suggests, because we do not know *which* labels are
# wrong, and so must doubt them all.
#
# Now for the real heads, with a [tell](./glossary.md#tell) that shows only sometimes, as in
# [chapter 13](./13_ablations.ipynb). With the chance `tell`, a guilty speaker sounds afraid and an
# innocent one sounds happy. Otherwise the tone is any of a corpus's emotions. We invented that, and
# have no evidence that people have it. Two speakers in five are guilty. The function below is our
# sum again, with a row of the confusion matrix for each tone.

# %%
GUILTY = 0.4


def information(confusion):
    """In nats. `confusion` has a row for each emotion that is acted, and a column for each label."""
    any_tone = (1 - tell) * confusion.mean()
    if_guilty = any_tone + tell * confusion.loc["fear"]
    if_innocent = any_tone + tell * confusion.loc["happy"]
    overall = GUILTY * if_guilty + (1 - GUILTY) * if_innocent
    return entropy(overall) - GUILTY * entropy(if_guilty) - (1 - GUILTY) * entropy(if_innocent)


# %% [markdown]
# A perfect ear has a matrix with ones on its diagonal, and we set each corpus's confusions beside
# it. The [bootstrap](./glossary.md#bootstrap) draws whole speakers for the interval.


# %%
def share_kept(clips):
    """From rows of (acted, heard) to the per cent of a perfect ear's information that is kept."""
    acted, heard = clips.T
    confusion = pd.get_dummies(heard).groupby(acted).mean()
    perfect = pd.DataFrame(np.eye(len(confusion)), confusion.index)
    return 100 * information(confusion) / information(perfect)


if not 0 < tell <= 1:
    raise InputError(f"tell is a chance, above 0 and at most 1, and not {tell}")
kept = {
    TITLES[name]: bootstrap_interval(
        share_kept, rows[["label", "heard"]], rows.person, draws=200, seed=seed
    )
    for name, rows in scored.items()
    if name != "london-faces"
}

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
plot_intervals(kept, ax := panel(1.6), "information kept (%)", line=100)
ax.set(xlim=(0, None))
figure("ears", "How much of an invented tell gets through the tone head, with 95% intervals.")

# %% [markdown]
# A head can be wrong on most clips and still pass on much of this tell, which needs only that fear
# and happiness sound different to it. But these shares are the most that a listener could get,
# since it must know the head's confusions to use them. With few clips they are also too high, as a
# lucky cell passes for a pattern. [The ablations](./13_ablations.ipynb) ask what even a perfect
# reading is worth in wins.
#
# ## The answer

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
right = {name: accuracy(rows) for name, rows in scored.items()}
report_findings(
    "emotions",
    pd.DataFrame(
        {"comparison": TITLES[name], "measure": "per cent right"} | found._asdict()
        for name, found in right.items()
    ),
)
prose(f"""
On new actors from its own studio, the tone head is right {right["emodb"]:.0f} per cent of the time, and
in another studio {right["ravdess"]:.0f}. Of a tell that we invented, it passes on
{kept[TITLES["emodb"]]:.0f} per cent in the first case, and {kept[TITLES["ravdess"]]:.0f} in the second.
The face head tells a posed smile from a neutral face {right["london-faces"]:.0f} per cent of the time.
""")
if not overturned(
    {"the head does worse in another corpus": right["ravdess"].high < right["emodb"].low}
):
    prose("""
    So it depends on the stranger: a score from a model's own corpus says little about another. People at
    a table are not acting for a microphone, so expect less than the lowest of these.
    """)

# %% [markdown]
# We also learned that:
#
# - A small head on a borrowed encoder can learn from a few hundred examples.
# - A confusion matrix has recall along its rows, and precision down its columns.
# - The mutual information is the entropy of a label, less what would be left if we knew the truth.
#   It can be small even when most labels are right.
#
# ## Further reading
#
# - Barrett, Adolphs, Marsella, Martinez and Pollak, "Emotional Expressions Reconsidered" (2019),
#   review how little a face alone says about a feeling.
# - DePaulo and others, "Cues to Deception" (2003), gather many studies of how liars behave, and
#   find most cues faint.
# - MacKay, *Information Theory, Inference, and Learning Algorithms* (2003), teaches the mutual
#   information through noisy channels like ours.
#
# ## Exercises

# %% [markdown]
# ### Exercise 1: Predict
#
# Two in five speakers are guilty, and the tell is 0.4. Otherwise a tone is any of the eight. You
# hear fear, without error. How likely is the speaker to be guilty now?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# About four in five. The guilty sound afraid with the chance 0.4 + 0.6/8, and the innocent with
# 0.6/8. Those are the two [likelihoods](./glossary.md#likelihood), and Bayes' rule does the rest.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
if_guilty, if_innocent = 0.4 + 0.6 / 8, 0.6 / 8
print(round(0.4 * if_guilty / (0.4 * if_guilty + 0.6 * if_innocent), 2))

# %% [markdown]
# ### Exercise 2: Work it out
#
# One reader says "fear" of every voice. Another always says "happy" for fear, and "fear" for happy.
# In our made-up case, how often is each right, and how much information does each pass on?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# The first is right half of the time, and passes on nothing: its label has no entropy at all. The
# second is never right, and passes on all 0.693 nats, since its label is certain once the guilt is
# known. A listener who knows its confusions need only swap the labels back. So being right and
# being informative are different things.

# %% [markdown]
# ### Exercise 3: Write it
#
# Pass a speaker's emotions through a perceiver. For our made-up reader, chances of [0.5, 0.5]
# should become [0.35, 0.65].


# %% tags=["attempt", "remove-output"]
def labels_heard(shown, confusion):
    """`shown[i]` is the chance of emotion i, and `confusion[i, j]` that i gets label j. Return each label's chance."""
    return ...


check(labels_heard)

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Each emotion sends its share to the labels in its own row. Adding those rows up, weighted by the
# emotions' chances, is a product of a vector and a matrix.


# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
def labels_heard(shown, confusion):
    """`shown[i]` is the chance of emotion i, and `confusion[i, j]` that i gets label j. Return each label's chance."""
    return shown @ confusion


check(labels_heard)

# %% [markdown]
# ### Exercise 4: Investigate
#
# An average can hide people for whom a model fails. `scored["emodb"]` and `scored["ravdess"]` have
# each clip's `person`, its `label` and what was `heard`. How far apart are the best and the worst
# understood speakers? Could chance alone do that? Given a table of counts, with a row for each
# person and columns for right and wrong, `chi2_contingency(counts).pvalue` tests the
# [null hypothesis](./glossary.md#null-hypothesis) that all have the same rate.

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# A chi-squared test asks whether chance could spread the speakers so far. A large
# [p-value](./glossary.md#p-value) does not clear the model: RAVDESS has only seven clips a person here, so
# its test is weak and its p-value is rough.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
for name in ("emodb", "ravdess"):
    counts = pd.crosstab(scored[name].person, scored[name].label == scored[name].heard)
    right, p = counts[True] / counts.sum(axis=1), chi2_contingency(counts).pvalue
    print(f"{name}: from {right.min():.0%} to {right.max():.0%}, p = {p:.2g}")
