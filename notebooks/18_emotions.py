# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 18. Emotions: reading faces and voices
#
# The "multi" in MultiMind ([Zhang et al., 2025](./references.md#zhang-et-al-2025)) is that it
# reads how something was said: one of eight labels for the face, and one for the tone. How often
# is such a label right for a stranger, and how much do the wrong ones lose?
#
# > **A label is not a lie detector.** Our models learn from people who were told which emotion to
# > act. They tell you which act a voice or face resembles. They do not tell you what someone
# > feels, and still less whether they are lying.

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
# ([Radford et al., 2023](./references.md#radford-et-al-2023)) writes down the words. It garbles
# "Seer" and people's names unless it expects them, so we prime it with both.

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
# ## Two small heads
#
# The paper uses two large models for this. We take a general model that turns a sound or a picture
# into a vector, and leave it as it is. On top we fit a logistic regression, called a **head**. Any
# classifier on Hugging Face can take its place.
#
# | Model | Reads | Can say |
# |---|---|---|
# | The shipped tone head | The mean of each of Whisper's six encoder layers | All but `surprise`. Its `other` is boredom |
# | The shipped face head | DINOv2's ([Oquab et al., 2024](./references.md#oquab-et-al-2024)) view of a face and its mouth | Only `neutral` and `happy` |
# | `trpakov/vit-face-expression`, the default for faces | A face | All but `other`. We could not obtain it, so it is not measured here |
#
# The tone head learns from EmoDB ([Burkhardt et al., 2005](./references.md#burkhardt-et-al-2005)),
# in which ten actors speak German, and the face head from posed portraits
# ([DeBruine and Jones, 2017](./references.md#debruine-and-jones-2017)). Each person is scored by a
# head that never met them. Then comes the harder test. The tone head meets RAVDESS
# ([Livingstone and Russo, 2018](./references.md#livingstone-and-russo-2018)): other actors,
# another language and another studio.
#
# To rerun this, put the files in the folder `emotion` under `MULTIMIND_DATA`, with a `labels.csv` of
# path, person and label. The paths begin with `emodb/`, `ravdess/` or `london-faces/`.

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
# A [confusion matrix](./glossary.md#confusion-matrix) shows where the errors go. Each row is an
# emotion that was acted, and a perfect head would put all of it under that emotion's own label.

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

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
later = scored["ravdess"][scored["ravdess"].person.rank(method="dense") > 6]
prose(f"""
A seventh of RAVDESS is surprise, which the head cannot say. Nor is that corpus quite untouched.
Left to itself, our head heard most of its slow, careful speakers as bored, so we chose to multiply the
odds of `other` by 0.3. We saw that fault on all twelve speakers, and chose the number
on the first six. On the other six, this run's head is right {accuracy(later):.0f} per cent of the time.
""")

# %% [markdown]
# ## What the errors cost
#
# Suppose that voices did betray people. With the chance `tell`, a guilty speaker sounds afraid and an
# innocent one sounds happy. Otherwise the tone is any of a corpus's emotions. That is an invented
# [tell](./glossary.md#tell), and we have no evidence that people have it. Two speakers in five are guilty.
#
# A perfect ear hears the tone itself. A real one hears a label, drawn from that tone's row of the confusion
# matrix. We measure what either learns by the *mutual information*: the [nats](./glossary.md#nat) by which
# one label lowers the [log loss](./glossary.md#log-loss) of a guess at who is guilty. It is the
# uncertainty, or *entropy*, of the label, less the uncertainty that would be left if you knew the guilt.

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
# Now we set each corpus's confusions beside a perfect ear. The interval comes from drawing its speakers
# again at random.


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
plot_intervals(kept, ax := panel(1.6), "% of a perfect ear's information", line=100)
ax.set(xlim=(0, None))
figure("ears", "How much of an invented tell gets through the tone head, with 95% intervals.")

# %% [markdown]
# These shares are the most that a listener could get, since it must know the head's confusions to use
# them. With few clips they are also too high, as a lucky cell passes for a pattern.
# [The ablations](./13_ablations.ipynb) ask what even a perfect reading is worth in wins.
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
# ### Exercise 2: Write it
#
# Pass a speaker's emotions through a perceiver.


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
# ### Exercise 3: Investigate
#
# An average can hide people for whom a model fails. How far apart are the best and the worst
# understood speakers? Could chance alone do that?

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
