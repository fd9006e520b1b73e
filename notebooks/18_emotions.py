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
# is such a label right for a stranger, and what do the wrong ones cost the agent?
#
# > **A label is not a lie detector.** Our models learn from people who were told which emotion to
# > act. They tell you which act a voice or face resembles. They do not tell you what someone
# > feels, and still less whether they are lying.

# %% tags=["parameters"]
seed = 0
recording = ""  # a file of your own. It needs the senses extra
players = ["Ann", "Robert", "Clara", "Dee", "Eli"]  # the first one speaks
tone_model = "shipped"  # or a classifier on Hugging Face
workers = 2
# The recorded experiments. Change one of these, and its experiment runs now.
penalty = 100.0  # of the heads. This needs the corpus and the senses extra
other_odds = 0.3  # likewise
tell = 0.4
games = 2000  # an arm
agent = "multimind:checkpoint=counterfactual:consistent=false:search=climb:budget=50"

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Imports
import json
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd
import seaborn as sns
from sklearn.model_selection import GroupKFold

from multimind.arena import Table, compare, play_arm, results
from multimind.corpora import data_folder
from multimind.display import (
    belief_map,
    change,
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
from multimind.game import Emotion
from multimind.paths import HOME, MODELS, digest, product
from multimind.perceiver import perceive_lines
from multimind.players import make_player, player
from multimind.reasoner import load_model
from multimind.senses import Head, Senses, load_pictures, load_sound, map_labels
from multimind.senses.face import ENCODER, face_features, find_faces
from multimind.senses.voice import WHISPER, voice_features

use_style()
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
heard = results("emotions-clip", listen, settings, models=["tone"], keep=NO_SENSES)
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
model = load_model("selfplay" if len(players) == 5 else "tables")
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


needs = {"corpora": [CORPUS], "keep": NO_SENSES}
settings = {"penalty": penalty, "other": other_odds, "quick": False}
voices = results(
    "emotions-tone", tones, settings, makes=["tone.safetensors"], sample={"quick": True}, **needs
)
photos = results("emotions-face", faces, {"penalty": penalty}, makes=["face.safetensors"], **needs)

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
    "What was acted, and the label that it got, in per cent of each row. A head that does well on new actors from its own studio does far worse in another.",
)

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
later = scored["ravdess"][scored["ravdess"].person.rank(method="dense") > 6]
prose(f"""
A seventh of RAVDESS is surprise, which the head cannot say. Nor is that corpus quite untouched.
Left to itself, the head hears most of its slow, careful speakers as bored, so we multiply the
odds of `other` by {other_odds}. We saw that fault on all twelve speakers, and chose the number
on the first six. On the other six, the head is right {accuracy(later):.0f} per cent of the time.
""")

# %% [markdown]
# ## What the errors cost
#
# Suppose that voices did betray people. We build such a [tell](./glossary.md#tell) into some
# **simulated** games: with the chance `tell`, a guilty speaker's tone is fear and an innocent
# one's is happy. The agent knows that. It shows no emotion of its own and sees no faces, and each
# tone reaches it through one of the confusion matrices above.
#
# Its opponents read each other perfectly and say what they conclude, so even a deaf agent gets
# some of the tell at second hand.


# %%
class Mishearing:
    """The agent, with every tone that it hears redrawn from a row of `confusion`."""

    def __init__(self, rng, *, kind, confusion):
        self.player, self.confusion, self.heard = make_player(kind, rng), confusion, []
        self.dice, self.night = rng.spawn(1)[0], self.player.night

    def garbled(self, view):
        for said in view.statements[len(self.heard) :]:
            row = pd.Series(self.confusion.get(said.tone, {}), dtype=float)
            tone = Emotion(self.dice.choice(row.index, p=row / row.sum())) if len(row) else None
            self.heard.append(replace(said, face=None, tone=tone))
        return replace(view, statements=tuple(self.heard))

    def speak(self, view):
        return replace(self.player.speak(self.garbled(view)), face=None, tone=None)

    def vote(self, view):
        return self.player.vote(self.garbled(view))


# %%
def play_ears(ears, agent, tell, games, seed):
    play = partial(
        play_arm, opponents=player("bayes", tell=tell), games=games, seed=seed, workers=workers
    )
    ours = player(agent, tell=tell)
    return pd.concat(
        play(partial(Mishearing, kind=ours, confusion=c)).assign(arm=name)
        for name, c in ears.items()
    )


# An emotion that a corpus lacks gets that corpus's average row.
ears = {"deaf to tone": {}, "perfect": {emotion: {emotion: 1} for emotion in Emotion}}
for name, title in [("emodb", "as on EmoDB"), ("ravdess", "as on RAVDESS")]:
    shares = confusions[name].reindex(list(Emotion)).fillna(confusions[name].mean())
    ears[title] = shares.round(3).to_dict("index")
settings = {"ears": ears, "agent": agent, "tell": tell, "games": games, "seed": seed + 7400}
models = Table([agent] * 5).model_names()
played = results("emotions-arena", play_ears, settings, models=models, sample={"games": 3})

# %%
arms = dict(list(played.groupby("arm", sort=False)))
effects = {name: compare(rows, arms["deaf to tone"]) for name, rows in arms.items()}

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
worth = {name: change(effect) for name, effect in effects.items() if name != "deaf to tone"}
plot_intervals(worth, panel(1.9), "wins gained over a deaf agent (points)")
figure(
    "ears",
    "What hearing a built-in tell is worth, with 95% intervals. A poor ear gets most of what a perfect one does.",
)

# %% [markdown]
# ## The answer

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
home, away = accuracy(scored["emodb"]), accuracy(scored["ravdess"])
overturned(
    {
        "the head does worse in another corpus": away.high < home.low,
        "a poor ear keeps most of the gain": worth["as on RAVDESS"].mean
        > worth["perfect"].mean / 2
        > 0,
    }
)
prose(f"""
It depends on the stranger. On new actors from its own studio, the tone head is right {home:.0f}
per cent of the time. In another studio that falls to {away:.0f}. The face head tells a posed
smile from a neutral face {accuracy(scored["london-faces"]):.0f} per cent of the time. People at
a table are not acting for a microphone, so expect less than the lowest of these.

The errors cost little, because there is little to lose. Even with a strong tell that we built
in, perfect hearing gains only {worth["perfect"]:.1f} [points](./glossary.md#points) of win rate,
and the poorer ear gains {worth["as on RAVDESS"]:.1f}.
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
# They are far apart, but a chi-squared test finds that chance could do it. That does not clear the
# model. RAVDESS has only seven clips a person here, so its test is weak and its
# [p-value](./glossary.md#p-value) is rough.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
from scipy.stats import chi2_contingency

for name in ("emodb", "ravdess"):
    counts = pd.crosstab(scored[name].person, scored[name].label == scored[name].heard)
    right, p = counts[True] / counts.sum(axis=1), chi2_contingency(counts).pvalue
    print(f"{name}: from {right.min():.0%} to {right.max():.0%}, p = {p:.2g}")
