# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Faces and voices
#
# The "multi" in MultiMind {cite:p}`zhang2025multimind` is that it reads how something was said: one of
# eight labels for the face, and one for the tone. How often is such a label right for a stranger, and
# what do the wrong ones cost the agent?
#
# :::{warning} A label is not a lie detector
# Our models learn from **actors** who were told which emotion to show. They tell you which act a voice
# or face resembles. They do not tell you what someone feels, and still less whether they are lying.
# :::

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
agent = "multimind:search=climb:budget=50"

# %% tags=["hide-input"]
import json
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import matplotlib.pyplot as plt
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
    effects_table,
    keep_figure,
    percent_interval,
    show,
    use_style,
    verdict,
)
from multimind.exercises import check
from multimind.game import Emotion
from multimind.paths import HOME, MODELS, digest, product
from multimind.perceiver import perceive_lines
from multimind.players import make_player, player
from multimind.players.planning import model_file
from multimind.reasoner import load_model
from multimind.senses import Head, Senses, load_pictures, load_sound, map_labels
from multimind.senses.face import ENCODER, face_features, find_faces
from multimind.senses.voice import WHISPER, voice_features

use_style()
NO_SENSES = not all(map(find_spec, ["av", "cv2", "transformers"]))

# %% [markdown]
# ## One recording
#
# Our clip is **synthetic** speech, so nobody felt anything while it was made. Set `recording` to follow
# a sound file or a video of your own. Whisper {cite:p}`radford2023robust` writes down the words. It
# garbles "Seer" and people's names unless it expects them, so we prime it with both.

# %%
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
# The words go to [the perceiver](./02_perceiver.ipynb), and the likeliest labels go with them.

# %%
labels = {name: Emotion(max(each, key=each.get)) for name, each in chances.items()}
said = replace(perceive_lines([(players[0], text)], players)[0], **labels)
print(
    "; ".join(describe(act, 0, players) for act in said.acts),
    f"(face {said.face}, tone {said.tone})",
)

# %%
# | label: fig-clip
# | caption: One statement, from its sound to the chances of each tone, and on to the belief matrix after it.
fig, axes = plt.subplots(1, 3, figsize=(9.5, 3.2))
axes[0].fill_between(np.linspace(0, 100, len(loudness)), -np.array(loudness), loudness, lw=0)
axes[0].set(title="Sound", xlabel="% of the clip", ylabel="amplitude")
axes[1].barh(list(chances.get("tone", {})), list(chances.get("tone", {}).values()))
axes[1].set(title="Tone", xlabel="probability", xlim=(0, 1))
model = load_model(model_file("auto", len(players)))
belief_map(model.beliefs([said], len(players))[-1], players, axes[2], "Beliefs")

# %% [markdown]
# ## Two small heads
#
# The paper uses two large models for this. We freeze a general encoder and fit a logistic regression,
# a **head**, on top. Any classifier on Hugging Face can take its place, and its labels are mapped to ours.
#
# | Model | Reads | Can say |
# |---|---|---|
# | The shipped tone head | The mean of each of Whisper's six encoder layers | All but `surprise`. Its `other` is boredom |
# | The shipped face head | DINOv2's {cite:p}`oquab2024dinov2` view of a face and its mouth | Only `neutral` and `happy` |
# | `trpakov/vit-face-expression`, the default for faces | A face | All but `other`. We could not obtain it, so it is not measured here |
#
# The tone head learns from EmoDB {cite:p}`burkhardt2005database`, in which ten actors speak German, and
# the face head from posed portraits {cite:p}`debruine2017face`. Each person is scored by a head that
# never met them. Then the tone head meets RAVDESS {cite:p}`livingstone2018ryerson`: other actors, another
# language and another studio. To rerun this, put the files in the folder `emotion` under
# `MULTIMIND_DATA`, with a `labels.csv` of `path`, `person` and `label`. Paths begin with `emodb/`,
# `ravdess/` or `london-faces/`.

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


# %%
needs = {"corpora": [CORPUS], "keep": NO_SENSES}
settings = {"penalty": penalty, "other": other_odds, "quick": False}
voices = results(
    "emotions-tone", tones, settings, makes=["tone.safetensors"], sample={"quick": True}, **needs
)
photos = results("emotions-face", faces, {"penalty": penalty}, makes=["face.safetensors"], **needs)

# %%
# | label: fig-confusions
# | caption: What was acted, and the label that it got, in per cent of each row. A head that does well on new actors from its own studio does far worse in another.
scored = dict(list(pd.concat([voices, photos]).groupby("corpus", sort=False)))
TITLES = {
    "emodb": "Tone, unseen EmoDB speakers",
    "ravdess": "Tone, RAVDESS",
    "london-faces": "Face, unseen people",
}
confusions = {
    name: pd.crosstab(rows.label, rows.heard, normalize="index") for name, rows in scored.items()
}
fig, axes = plt.subplots(1, 3, figsize=(10, 3.5), width_ratios=[3, 3, 1.5])
for ax, (name, shares) in zip(axes, confusions.items(), strict=True):
    sns.heatmap(
        100 * shares, vmin=0, vmax=100, cmap="Blues", annot=True, fmt=".0f", cbar=False, ax=ax
    )
    ax.set(title=TITLES[name], xlabel="label given", ylabel="acted")
    ax.tick_params(axis="x", rotation=45)
keep_figure("confusions")


# %% tags=["hide-input"]
def accuracy(rows):
    return percent_interval(rows.label == rows.heard, rows.person).text(0)


later = scored["ravdess"][scored["ravdess"].person.rank(method="dense") > 6]
show(
    pd.DataFrame(
        {
            "test": TITLES[name],
            "people": rows.person.nunique(),
            "items": len(rows),
            "right, %": accuracy(rows),
        }
        | {"always the commonest, %": 100 * rows.label.value_counts(normalize=True).max()}
        for name, rows in scored.items()
    ),
    digits=0,
)

# %% [markdown]
# Intervals are clustered by person. A seventh of RAVDESS is surprise, which the head cannot say.
#
# RAVDESS is not quite untouched. Left to itself, the head hears most of those slow, careful speakers as
# bored, so we multiply the odds of `other` by {eval}`other_odds`. We saw that fault on all twelve, and chose
# the number on the first six. On the other six, the head is right {eval}`accuracy(later)` per cent of the time.
#
# ## What the errors cost
#
# Suppose that voices did betray people. In these **simulated** games, with the chance {eval}`tell`, a
# guilty speaker's tone is fear and an innocent one's is happy. The agent knows that. It shows no emotion
# of its own and sees no faces, and each tone reaches it through one of the confusion matrices above.
# An emotion that a corpus lacks gets that corpus's average row. Its opponents read each other perfectly in
# every arm, and say what they conclude, so even a deaf agent gets some of the tell at second hand.


# %%
class Mishearing:
    """The agent, with every tone that it hears redrawn from a row of `confusion`."""

    def __init__(self, rng, *, kind, confusion):
        self.player, self.confusion, self.heard = make_player(kind, rng), confusion, []
        self.dice, self.night = rng.spawn(1)[0], self.player.night

    def garbled(self, view):
        for said in view.statements[len(self.heard) :]:
            row = self.confusion.get(said.tone)
            tone = (
                Emotion(
                    self.dice.choice(list(row), p=np.divide([*row.values()], sum(row.values())))
                )
                if row
                else None
            )
            self.heard.append(replace(said, face=None, tone=tone))
        return replace(view, statements=tuple(self.heard))

    def speak(self, view):
        return replace(self.player.speak(self.garbled(view)), face=None, tone=None)

    def vote(self, view):
        return self.player.vote(self.garbled(view))


def play_ears(ears, agent, tell, games, seed):
    kinds = {
        name: partial(Mishearing, kind=player(agent, tell=tell), confusion=c)
        for name, c in ears.items()
    }
    table = {
        "opponents": player("bayes", tell=tell),
        "games": games,
        "seed": seed,
        "workers": workers,
    }
    return pd.concat(play_arm(kind, **table).assign(arm=name) for name, kind in kinds.items())


# %%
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
show(effects_table(effects, "deaf to tone"))


# %% tags=["remove-cell"]
def worth(name):
    found = change(effects[name])
    return f"{verdict(found, 'helps', 'hurts', 'makes no clear difference')}, at {found.text(1)} points"


# %% [markdown]
# ## The answer
#
# On new actors from its own corpus, the tone head is right {eval}`accuracy(scored["emodb"])` per cent of
# the time, and on another corpus {eval}`accuracy(scored["ravdess"])`. The face head tells a posed smile
# from a neutral face {eval}`accuracy(scored["london-faces"])` per cent of the time. People at a table are
# not acting for a microphone, so expect less than the lowest of these.
#
# Given a strong tell that we built in, hearing it perfectly {eval}`worth("perfect")`. Hearing it as well as on
# EmoDB {eval}`worth("as on EmoDB")`, and as well as on RAVDESS {eval}`worth("as on RAVDESS")`.

# %% [markdown]
# ## Exercises
#
# :::{exercise} Predict
# Two in five speakers are guilty, and the tell is as above. You hear fear, without error. How
# likely is the speaker to be guilty now?
# :::

# %% tags=["solution", "hide-cell"]
# The innocent sound afraid too, one time in eight of the rest.
if_guilty, if_innocent = tell + (1 - tell) / 8, (1 - tell) / 8
print(round(0.4 * if_guilty / (0.4 * if_guilty + 0.6 * if_innocent), 2))

# %% [markdown]
# :::{exercise} Write it
# Pass a speaker's emotions through a perceiver.
# :::


# %% tags=["attempt", "remove-output"]
def labels_heard(shown, confusion):
    """`shown[i]` is the chance of emotion i, and `confusion[i, j]` that i gets label j. Return each label's chance."""
    return ...


check(labels_heard)


# %% tags=["solution", "hide-cell"]
def labels_heard(shown, confusion):
    """`shown[i]` is the chance of emotion i, and `confusion[i, j]` that i gets label j. Return each label's chance."""
    return shown @ confusion


check(labels_heard)

# %% [markdown]
# :::{exercise} Investigate
# An average can hide people for whom a model fails. How far apart are the best and the worst
# understood speakers? Could chance alone do that?
# :::

# %% tags=["solution", "hide-cell"]
from scipy.stats import chi2_contingency

for name in ("emodb", "ravdess"):
    counts = pd.crosstab(scored[name].person, scored[name].label == scored[name].heard)
    right = counts[True] / counts.sum(axis=1)
    print(
        f"{name}: from {right.min():.0%} to {right.max():.0%}, p = {chi2_contingency(counts).pvalue:.2g}"
    )
# RAVDESS has only seven clips a person, so its test is weak and its p is rough.
