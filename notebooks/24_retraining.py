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
# The paper's Transformer can learn from other labels than the paper's, and from more games or fewer.
# Does that change what happens at the table? Here the planner stays, and we train its model again
# and again. The agent always plays **simulated** games among four `bayes` players.

# %% tags=["parameters"]
seed = 0
workers = 2
# The recorded experiments. Change one of these, and its experiments run now.
games = 1020  # an arm, a third with each training seed
training_games = 1200
epochs = 8
planner = "multimind:checkpoint=counterfactual:consistent=false:search=climb:budget=150"
amounts = [150, 4800]  # of training games, beside `training_games`

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Imports
from functools import lru_cache
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from multimind.arena import compare, play_arm, results, self_play
from multimind.display import (
    change,
    effects_table,
    interval,
    overturned,
    prose,
    show,
    use_style,
)
from multimind.exercises import check
from multimind.players import player
from multimind.reasoner import Reasoner, preset, save_model, train

use_style()

# %% [markdown]
# ## One recipe
#
# Each [arm](./glossary.md#arm) trains three models, from three seeds, and each model plays a third
# of its games. So a result does not hang on one lucky model.
#
# That makes some twenty models, so each has fewer games and [epochs](./glossary.md#epoch) than
# the shipped one. For the same reason the search is `climb` with 150 tries, which does about as
# well as the paper's search [with 500](./08_planner.ipynb). The reward is the paper's.


# %%
@lru_cache(maxsize=2)
def lessons(n_games, seed):
    return self_play(n_games, seed=seed, workers=workers if n_games > 30 else 1)


def learn(file, n_games, epochs, seed, **labelling):
    """Train a model and save it. Returns its validation loss."""
    heard, cut = lessons(n_games, seed), max(n_games // 10, 1)
    model = Reasoner(preset("small"), seed=seed)
    settings = {"epochs": epochs, "seed": seed, "resume": file.with_suffix(".state")}
    history = train(model, heard[cut:], heard[:cut], **settings, **labelling, progress=False)
    save_model(model, file)
    return min(epoch["validation"] for epoch in history)


# %%
def train_and_play(arms, planner, seed, work=None, **usual):
    """`arms` maps a name to its changes to the usual recipe."""
    rows = []
    with TemporaryDirectory() as scratch:
        for k, (place, name) in product(range(3), enumerate(arms)):
            recipe, folder = usual | arms[name], (work or Path(scratch)) / f"{place}-{k}"
            games, file = recipe.pop("games"), folder.with_suffix(".safetensors")
            loss = learn(file, seed=seed + 100 + k, **recipe)
            table = {"seed": seed + k, "workers": workers if games > 30 else 1, "out": folder}
            played = play_arm(player(planner, checkpoint=file), "bayes", games // 3, **table)
            rows.append(played.assign(arm=name, model=k, loss=loss))
    return pd.concat(rows)


# %%
CHECK = {"check": {"n_games": 12, "epochs": 1, "games": 9}}  # a tiny arm, which a build replays


def family(name, arms):
    recipe = {"n_games": training_games, "epochs": epochs, "games": games}
    settings = {"arms": CHECK | arms, "planner": planner, "seed": seed + 7200} | recipe
    rows = results(f"retrained-{name}", train_and_play, settings, sample={"arms": CHECK})
    return rows[rows.arm != "check"]


def against(rows, reference):
    arms = dict(list(rows.groupby("arm", sort=False)))
    return {name: compare(arm, arms[reference]) for name, arm in arms.items()}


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

# %%
label_effects = against(by_labels, "private, after")
caption = "The first row has the usual model's own levels, and the others differ from it."
show(effects_table(label_effects, "private, after"), caption=caption)

# %% [markdown]
# ## How many games?
#
# The paper trains on 5,300 games, each of which costs dozens of LLM calls. Would fewer do?

# %%
by_amount = family("amount", {f"{n:,} games": {"n_games": n} for n in amounts})

# %%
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
# ## The answer

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
fewest = f"{min([*amounts, training_games]):,} games"
changes = [change(effect) for effect in (*label_effects.values(), *amount_effects.values())]
overturned({"no way of training changes the wins": all(c.low <= 0 <= c.high for c in changes)})
prose(f"""
What the model learns from makes no clear difference to the wins. Votes in place of private
beliefs change them by {change(label_effects["vote"]):.1f} [points](./glossary.md#points), and the
authors' timing by {change(label_effects["private, before"]):.1f}. Votes received are a finer
measure. Trained on only {fewest}, the agent draws
{change(amount_effects[fewest], "votes_received"):.2f} more of them a game.

That says little for the labels, and much about the model.
[With this Transformer a plan hardly changes the wins](./10_ceiling.ipynb), so there is little for a
worse recipe to lose. [Chapter 11](./11_foresight.ipynb) finds the changes that do matter.
""")

# %% [markdown]
# ## Exercises

# %% [markdown]
# ### Exercise 1: Predict
#
# Which label gives the lowest validation loss? Is that model therefore the best?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Each loss is against that arm's own labels, so they cannot be compared. A vote is one sharp choice and
# is hard to foresee, while an evenly spread suspicion is easy.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
show(by_labels.groupby("arm", sort=False).loss.mean().reset_index())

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
spread = 100 * by_labels.pivot_table("won", "arm", "model", sort=False)
for name, wins_of in spread.drop("private, after").iterrows():
    by_seed = interval(wins_of - spread.loc["private, after"], digits=1)
    print(f"{name}: by game {change(label_effects[name]):.1f}, by seed {by_seed}")
