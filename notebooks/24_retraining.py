# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 24. Retraining: what should the model learn from?
#
# [The last chapter](./14_ablations.ipynb) kept the belief model and changed the planner. Here the
# planner stays, and we train the model again and again: on other labels, on more games, on
# people's games, and with or without faces and voices. Which of those changes what happens at the
# table? The agent always plays **simulated** games among four `bayes` players.

# %% jupyter={"source_hidden": true} tags=["parameters", "hide-input"]
# Parameters
seed = 0
n_games = 60  # for measuring the tell in this run
workers = 2
# The recorded experiments. Change one of these, and its experiments run now.
games = 1020  # an arm, a third with each training seed
training_games = 1200
epochs = 8
planner = "multimind:checkpoint=counterfactual:consistent=false:search=climb:budget=150"
amounts = [150, 4800]  # of training games, beside `training_games`
tells = [0.0, 0.2]  # the strengths at which every channel is tried
faint_tells = [0.05]  # and those at which only `both` and `none` are
people_games = 1020  # an arm of the experiment that needs the corpus
people_epochs = 20

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Imports
from dataclasses import replace
from functools import lru_cache
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from multimind.arena import compare, play_arm, results, self_play
from multimind.corpora import part_folder, read_meanings, study_games
from multimind.display import (
    COLOURS,
    change,
    effects_table,
    figure,
    interval,
    overturned,
    panels,
    plot_effects,
    plot_intervals,
    prose,
    show,
    use_style,
    verdict,
)
from multimind.exercises import check
from multimind.fitting import annotated, fine_tune
from multimind.perceiver import perceive
from multimind.players import player
from multimind.players.emotions import TELLS, mask_emotions
from multimind.players.signs import guilty
from multimind.reasoner import Reasoner, load_model, preset, save_model, train

use_style()

# %% [markdown]
# ## One recipe
#
# Each [arm](./glossary.md#arm) trains three models, from three seeds, and each model plays a third
# of its games. So a result does not hang on one lucky model.
#
# That makes some seventy models, so each has fewer games and [epochs](./glossary.md#epoch) than
# the shipped one. For the same reason the search is `climb` with 150 tries, which does about as
# well as the paper's search [with 500](./08_planner.ipynb). The reward is the paper's.


# %% jupyter={"source_hidden": true} tags=["hide-input"]
# The experiment: train three models for each arm, and let them play
@lru_cache(maxsize=2)
def lessons(n_games, seed, tell):
    return self_play(n_games, seed=seed, tell=tell, workers=workers if n_games > 30 else 1)


def learn(file, n_games, epochs, seed, tell=0.0, emotions="both", **labelling):
    """Train a model on what a channel of emotion lets through. Returns its validation loss."""
    rng = np.random.default_rng(seed)
    heard = [
        replace(game, statements=tuple(mask_emotions(emotions, s, rng) for s in game.statements))
        for game in lessons(n_games, seed, tell)
    ]
    model, cut = Reasoner(preset("small"), seed=seed), max(n_games // 10, 1)
    settings = {"epochs": epochs, "seed": seed, "resume": file.with_suffix(".state")}
    history = train(model, heard[cut:], heard[:cut], **settings, **labelling, progress=False)
    save_model(model, file)
    return min(epoch["validation"] for epoch in history)


def train_and_play(arms, planner, seed, work=None, **usual):
    """`arms` maps a name to its changes to the usual recipe. Arms that learn alike share a model."""
    rows = []
    with TemporaryDirectory() as scratch:
        folder = work or Path(scratch)
        for k, (place, name) in product(range(3), enumerate(arms)):
            recipe = usual | arms[name]
            games, options = recipe.pop("games"), recipe.pop("agent", {})
            file = folder / f"{k}-{'-'.join(map(str, recipe.values()))}.safetensors"
            loss = learn(file, seed=seed + 100 + k, **recipe)
            tell, emotions = recipe.get("tell", 0.0), recipe.get("emotions", "both")
            agent = player(planner, checkpoint=file, tell=tell, emotions=emotions, **options)
            table = {"seed": seed + k, "workers": workers if games > 30 else 1}
            table["out"] = folder / f"{place}-{k}"
            played = play_arm(agent, player("bayes", tell=tell), games // 3, **table)
            rows.append(played.assign(arm=name, model=k, loss=loss))
    return pd.concat(rows)


# A tiny arm. It is what a later build replays, to check that the recorded rows still hold.
CHECK = {"check": {"n_games": 12, "epochs": 1, "games": 9}}


def family(name, arms, **recipe):
    recipe = {"n_games": training_games, "epochs": epochs, "games": games} | recipe
    settings = {"arms": CHECK | arms, "planner": planner, "seed": seed + 7200} | recipe
    rows = results(f"retrained-{name}", train_and_play, settings, sample={"arms": CHECK})
    return rows[rows.arm != "check"]


def against(rows, reference):
    return {
        name: compare(arm, rows[rows.arm == reference])
        for name, arm in rows.groupby("arm", sort=False)
    }


# %% [markdown]
# ## Which labels?
#
# A label can be a player's **private** belief, whom it has **stated** that it suspects, or its
# final **vote**. It can be taken after a statement is heard, or before, as the authors' code does.
# A model that learns from labels taken before cannot see what the latest statement does, and that
# is all that a planner asks of it.

# %%
arms = {
    f"{labels}, {timing}": {"labels": labels, "timing": timing}
    for labels in ("private", "stated")
    for timing in ("after", "before")
}
by_labels = family("labels", arms | {"vote": {"labels": "vote"}})

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
label_effects = against(by_labels, "private, after")
plot_effects(
    {k: v.loc[["won", "votes_received"]] for k, v in label_effects.items()},
    "private, after",
    apart=True,
)
figure(
    "labels",
    "Each kind of label beside private beliefs taken after the statement, with 95% intervals. None clearly changes the wins.",
)
show(
    effects_table(label_effects, "private, after"),
    caption="The same in numbers, under the reference's own levels.",
    folded=True,
)
spread = 100 * by_labels.pivot_table("won", "arm", "model", sort=False)
by_model = spread.rename(columns="wins %, model {}".format).reset_index()
show(
    by_model,
    digits=1,
    caption="The three models of each arm. Each played other deals, so compare down a column.",
    folded=True,
)

# %% [markdown]
# ## How many games?
#
# The paper trains on 5,300 games, each of which costs dozens of LLM calls. Would fewer do?

# %%
by_amount = family("amount", {f"{n:,} games": {"n_games": n} for n in amounts})

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Show the table
usual = f"{training_games:,} games"
sizes = pd.concat([by_labels[by_labels.arm == "private, after"].assign(arm=usual), by_amount])
sizes = sizes.drop_duplicates(["arm", "game"])
amount_effects = against(sizes, usual)
losses = sizes.groupby("arm").loss.mean().rename("validation loss")
amounts_table = effects_table(amount_effects, usual).join(losses, on="arm")
show(
    amounts_table.drop(columns="could detect"),
    best={"validation loss": min},
    caption="The first row has the usual model's own levels, and the others differ from it.",
)

# %% [markdown]
# More games make a much better predictor, and no clearly better player.
#
# ## And people's games?
#
# The paper [fine-tunes](./glossary.md#fine-tuning) on the **human** games of
# [Lai et al. (2023)](./references.md#lai-et-al-2023), and uses that model only against people. We
# fine-tune the shipped model `tables` in that way, and also on those people's votes. The agent
# still plays `bayes`, so this shows only what fine-tuning costs against its old opponents. What it
# does for reading people is in [chapter 15](./15_calibration.ipynb).


# %% jupyter={"source_hidden": true} tags=["hide-input"]
# The experiment: fine-tune, and play
def tune_and_play(planner, epochs, games, seed, work):
    people = [(fold, perceive(game)) for fold, game in study_games("youtube")]
    lessons = {"and people's votes": ("vote", people)}
    if meanings := read_meanings([game for _, game in people]):
        labelled = [(f, annotated(g, meanings[g.id])) for f, g in people if g.id in meanings]
        lessons["and their annotations"] = ("private", labelled)
    rows = []
    for k in range(3):
        files = {"self-play": "tables"}
        for name, (labels, records) in lessons.items():
            files[name] = work / f"{labels}-{k}.safetensors"
            model = fine_tune(load_model("tables"), records, k, epochs, seed + k, labels)
            save_model(model, files[name])
        for place, (name, source) in enumerate(files.items()):
            table = {"seed": seed + k, "workers": workers, "out": work / f"{place}-{k}"}
            played = play_arm(player(planner, checkpoint=source), "bayes", games // 3, **table)
            rows.append(played.assign(arm=name, model=k))
    return pd.concat(rows)


by_people = results(
    "retrained-people",
    tune_and_play,
    {
        "planner": "multimind:checkpoint=counterfactual:consistent=false:search=climb:budget=150",
        "epochs": people_epochs,
        "games": people_games,
        "seed": 7200,
    },
    models=["tables", "perceiver"],
    corpora=[part_folder("youtube")],
)

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Show the table
people_effects = against(by_people, "self-play")
show(
    effects_table(people_effects, "self-play").drop(columns="could detect"),
    caption="Fine-tuning on people costs nothing that we can see among bayes.",
)

# %% [markdown]
# ## Faces and voices
#
# The paper finds that its agent does worse without face and tone. In its games between agents,
# though, each agent simply writes its own two labels. Is the gain perception, or just one more
# channel to search?
#
# A simulated face tells only what we build into it. So we build in a [tell](./glossary.md#tell),
# and turn it up from zero. With the chance `tell`, a guilty speaker's face shows fear and an
# innocent one's happiness. Otherwise it shows anything. The same goes for the tone, and `bayes`
# listeners know all this.

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Measure the tell
faces = pd.DataFrame(
    {
        "tell": tell,
        "guilty": guilty(game.replay_night().known[s.speaker]),
        "fear": s.face is TELLS[1],
    }
    for tell in sorted({*tells, *faint_tells})
    for game in self_play(n_games, seed=seed, noise=0, tell=tell, progress=False)
    for s in game.statements[:5]
)
afraid = faces.pivot_table("fear", "tell", "guilty")
shares = afraid.set_axis(["fear, if innocent", "fear, if guilty"], axis=1).reset_index()
show(shares, digits=2, caption="How often a speaker's face shows fear, in a few games of this run.")

# %% [markdown]
# An arm's *channel* decides what its model trains on, what the agent notices, and what it shows.
# `fixed` makes every label neutral and `random` draws each anew, so both keep the channel and take
# away its meaning.
#
# A channel is used in two ways. The agent **reads** the others' faces, and it **shows** one of its
# own choosing. Three more arms take those apart. An agent that does not choose its face lets it
# slip out, as `bayes` does.

# %%
CHANNELS = ["both", "face", "tone", "none", "fixed", "random"]
HALVES = {
    "reads only": {"shows": False},
    "shows only": {"reads": False},
    "neither": {"reads": False, "shows": False},
}
by_tell = {}
for tell in sorted({*tells, *faint_tells}):
    arms = {c: {"emotions": c} for c in (CHANNELS if tell in tells else ["both", "none"])}
    if tell in tells:
        arms |= {name: {"emotions": "both", "agent": options} for name, options in HALVES.items()}
    by_tell[tell] = family(f"tell-{100 * tell:.0f}", arms, tell=tell)

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
gains = {
    tell: compare(rows[rows.arm == "both"], rows[rows.arm == "none"])
    for tell, rows in by_tell.items()
}
mean, low, high = np.array([change(gain) for gain in gains.values()]).T
left, right = panels(2)
left.errorbar(list(gains), mean, [mean - low, high - mean], marker="o", color=COLOURS["multimind"])
left.axhline(0, color="grey", lw=1)
left.set(
    title="Both channels, over none", xlabel="strength of the tell", ylabel="wins gained (points)"
)
halves = against(by_tell[max(tells)], "neither") if tells else {}
uses = {name: change(halves[name]) for name in ("reads only", "shows only", "both") if halves}
plot_intervals(uses, right, "wins gained (points)")
right.set(title=f"With a tell of {max(tells, default=0)}")
figure(
    "tell",
    "What faces and tones are worth, with 95% intervals. The gain grows with the tell that we built in, and most of it comes from showing a face, not from reading one.",
)
emotion_effects = {tell: against(rows, "both") for tell, rows in by_tell.items()}
tables = []
for tell, effects in emotion_effects.items():
    losses = by_tell[tell].groupby("arm").loss.mean().rename("validation loss")
    tables.append(effects_table(effects, "both").join(losses, on="arm").assign(tell=f"{tell:g}"))
show(
    pd.concat(tables).set_index("tell").reset_index(),
    caption="Every channel, at each strength of the tell.",
    folded=True,
)

# %% [markdown]
# This shows that the machinery uses a tell when there is one. It cannot show that real faces have
# a tell: we put this one there. [Chapter 23](./23_emotions.ipynb) asks what is left of the reading
# when a real perceiver errs.
#
# ## The answer


# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
def points(effect, measure="won"):
    return change(effect, measure).text(1 if measure == "won" else 2)


def half(name):
    return points(halves[name]) if halves else "an amount that this run did not measure"


weakest, strongest = min(gains), max(gains)
halves = against(by_tell[max(tells)], "neither") if tells else {}
fewest = f"{min([*amounts, training_games]):,} games"
retrained = [*label_effects.values(), *amount_effects.values(), *people_effects.values()]
clear = [effect for effect in retrained if verdict(change(effect), neither="")]
overturned(
    {
        "no way of training changes the wins": not clear,
        "the weakest tell gains nothing clear": not verdict(change(gains[weakest]), neither=""),
        "the strongest gains": change(gains[strongest]).low > 0,
        "showing gains more than reading": halves
        and change(halves["shows only"]).mean > change(halves["reads only"]).mean,
    }
)
prose(f"""
What the model learns from makes no clear difference to the wins. Votes in place of private
beliefs change them by {points(label_effects["vote"])} [points](./glossary.md#points), and the
authors' timing by {points(label_effects["private, before"])}. That says little for the labels
and much about the planner: [with this Transformer a plan hardly changes the wins](./10_ceiling.ipynb), so
there is little for a worse model to lose. Votes received are a finer measure, and trained on
only {fewest}, the agent draws {points(amount_effects[fewest], "votes_received")} more of them a
game.

Faces and tones are worth nothing that we can measure unless they mean something. With a tell of
{weakest:g} they gain {points(gains[weakest])} points, and with a tell of {strongest:g} they gain
{points(gains[strongest])}. Most of that is acting. An agent that only chooses its own face gains
{half("shows only")}, and one that only reads the others' gains {half("reads only")}. Where
listeners trust faces, an innocent face is the cheapest lie there is.
""")

# %% [markdown]
# ## Exercises

# %% [markdown]
# ### Exercise 1: Predict
#
# With a tell of zero, faces are noise. Should a model that sees them have a lower validation loss
# than one that does not, the same, or a higher one?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# About the same, or a little higher if it fits the noise. A clearly lower loss would mean that
# something else had leaked into the faces.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
show(by_tell[weakest].groupby("arm", sort=False).loss.agg(["mean", "min", "max"]).reset_index())

# %% [markdown]
# ### Exercise 2: Write it
#
# Turn labels taken after each statement into labels taken before it.


# %% tags=["attempt", "remove-output"]
def labels_before(after, dawn):
    """`after` is a list with the beliefs after each statement, and `dawn` has those before any."""
    return ...


check(labels_before)

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# The beliefs before a statement are those after the one before it. So put the dawn's in front, and
# drop the last.


# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
def labels_before(after, dawn):
    """`after` is a list with the beliefs after each statement, and `dawn` has those before any."""
    return [dawn, *after][: len(after)]


check(labels_before)

# %% [markdown]
# ### Exercise 3: Investigate
#
# Our intervals count the games as the only luck. Take the three training seeds as the sample
# instead. What happens to the intervals for the labels?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Some grow and some shrink. This is the honest interval for "this recipe", where ours is for
# "these models". But three values say very little about their own spread, even though $t$ is then
# 4.3 and not 1.96. To judge a recipe well you need more seeds.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
for name, wins_of in spread.drop("private, after").iterrows():
    by_seed = interval(wins_of - spread.loc["private, after"], digits=1)
    print(f"{name}: by game {change(label_effects[name]):.1f}, by seed {by_seed}")
