# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 4. Levels of mind: I know that you know that I lie
#
# So far the speaker models the listener, and the listener takes the speaker for a plain `bayes`. What
# if the listener models a speaker who models it, and so on? Who beats whom, and when does one more
# level stop paying? The games are **simulated**, but for GPT-4's at the end.

# %% tags=["parameters"]
seed = 0
rationality = 8.0  # of the toy speaker: 0 lies at random
workers = 2
# The recorded experiments. Change one of these or the seed, and they run now.
levels = 3
fitting_games = 1000
games = 700

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Imports
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import seaborn as sns
from scipy.optimize import minimize_scalar
from scipy.special import softmax

from multimind import paths
from multimind.arena import Table, play_games, play_teams
from multimind.corpora import part_folder, study_games
from multimind.display import figure, mean_interval, panel, prose, show, use_style
from multimind.exercises import check
from multimind.fitting import fit_talk_model
from multimind.game import recorded_view
from multimind.perceiver import perceive
from multimind.players import Mind, player
from multimind.players.signs import guilty
from multimind.results import made, results

use_style()

# %% [markdown]
# ## One speaker and one listener
#
# A player holds one of the paper's eight cards, and claims one. The innocent tell the truth. A
# Werewolf has to choose a lie, and the listener has to judge how likely each claim is to be one.
#
# *Rational speech acts* ([Frank and Goodman, 2012](./references.md#frank-and-goodman-2012)) builds
# the two minds in turn. A listener applies [Bayes' rule](./glossary.md#bayes-rule) to its model of
# the speaker. A speaker picks its lie by a [softmax](./glossary.md#softmax) of how little that
# listener would suspect it.

# %%
honest = pd.Series({"Villager": 2, "Seer": 1, "Robber": 1, "Troublemaker": 1, "Insomniac": 1}) / 8
WEREWOLF = 2 / 8


def listener(lies):
    """For each claim, the chance that its speaker is a Werewolf."""
    return WEREWOLF * lies / (WEREWOLF * lies + honest)


def speaker(suspicion):
    """For each claim, the chance that a Werewolf makes it."""
    return pd.Series(softmax(-rationality * suspicion), suspicion.index)


# %% [markdown]
# The *literal* listener believes every claim, so the first speaker has no reason to prefer one lie.
# From there we climb. In **level-k** reasoning, each listener expects the speaker just below it. In a
# **cognitive hierarchy** ([Camerer et al., 2004](./references.md#camerer-et-al-2004)), it expects a
# mix of all those below.


# %%
def climb(expected, steps=10):
    speakers = [speaker(0 * honest)]
    while len(speakers) < steps:
        speakers.append(speaker(listener(expected(speakers))))
    return pd.DataFrame(speakers, index=range(1, steps + 1))


level_k = climb(lambda below: below[-1])
hierarchy = climb(lambda below: sum(below) / len(below))

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
ax = panel(2.8)
ax.plot(100 * level_k.Villager, "o-", label="level-k")
ax.plot(100 * hierarchy.Villager, "s--", label="cognitive hierarchy")
ax.axhline(100 * honest.Villager / honest.sum(), color="grey", lw=1, label="as the honest do")
ax.set(xlabel="the speaker's level", ylabel="lies that claim Villager, %", ylim=(0, 100))
ax.legend(fontsize="small")
figure("levels", "How often a Werewolf of each level claims to be a Villager.")

# %% [markdown]
# A listener learns nothing from a claim when the Werewolves make it as often as the honest do. That
# is the grey line. A keen level-k speaker overshoots it, since it flees from whatever the last
# listener expects. Answering a mix damps the swing.
#
# ## At the real table
#
# Now the claims are whole stories, and there are five players. Our player of each level is
# [the script](./16_beyond.ipynb) with another [listener](./03_listener.ipynb) as a part. It hears the
# others with that listener, and tells the lie which that listener would suspect least. Level 0 is
# `credulous`. Each next listener is fitted to the games of the level below, so it knows their
# favourite lies.


# %%
def at_level(listener):
    return player("script", bluff="best", listener=listener)


def fit_levels(levels, games, seed):
    listener, rows = "credulous", []
    for level in range(1, levels + 1):
        played = play_games(Table([at_level(listener)] * 5, seed), games, workers=workers)
        listener = fit_talk_model(played, bluffs=True)
        listener.save(paths.product(f"data/models/level-{level}.json"))
        rows += [(level - 1, lie, share) for lie, share in listener.bluffs.items()]
    return pd.DataFrame(rows, columns=["level", "lie", "share"])


# %%
names = [f"level-{level}" for level in range(1, levels + 1)]
settings = {"levels": levels, "games": fitting_games, "seed": seed + 8800}
lies = results("levels-lies", fit_levels, settings, makes=[f"{name}.json" for name in names])
fitted = [made(lies, name) for name in names]
LISTENERS = ["credulous"] + [paths.MODELS / Path(name).with_suffix(".json") for name in fitted]
favourites = lies.sort_values(["level", "share"], ascending=[True, False]).groupby("level").head(2)
show(
    favourites,
    2,
    caption="Each level's two favourite lies: the card claimed, and then what it says it saw.",
)

# %% [markdown]
# Then a village of each level plays Werewolves of each level, on the same deals.


# %%
def cross(fitted, games, seed):
    rows = []
    for village, wolves in product(range(len(LISTENERS)), repeat=2):
        teams = at_level(LISTENERS[village]), at_level(LISTENERS[wolves])
        played = play_teams(*teams, games, seed=seed, workers=workers).query("team == 'village'")
        rows.append(played[["game", "won"]].assign(village=village, wolves=wolves))
    return pd.concat(rows)


settings = {"fitted": fitted, "games": games, "seed": seed + 8801}
crossed = results("levels-crossed", cross, settings, models=fitted, sample={"games": 1})
wins = 100 * crossed.pivot(index="game", columns=["village", "wolves"], values="won")

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
ax = panel(3.2, 4)
sns.heatmap(wins.mean().unstack(), annot=True, fmt=".0f", cmap="Blues", cbar=False, ax=ax)
ax.set(xlabel="the Werewolves' level", ylabel="the village's level")
figure("crossed", "The village's wins, in per cent.")

# %% [markdown]
# What is one more level worth? We ask it twice: against the very level that it was built to beat, and
# against an opponent of unknown level.


# %%
def step_up(level):
    village = wins.xs(level, axis=1, level="village") - wins.xs(level - 1, axis=1, level="village")
    wolves = wins.xs(level - 1, axis=1, level="wolves") - wins.xs(level, axis=1, level="wolves")
    return {
        "up to level": level,
        "village, against the one below": mean_interval(village[level - 1]),
        "village, against any": mean_interval(village.mean(axis=1)),
        "Werewolves, against their own": mean_interval(wolves[level]),
        "Werewolves, against any": mean_interval(wolves.mean(axis=1)),
    }


steps = pd.DataFrame(map(step_up, range(1, levels + 1)))
show(steps, 1, caption="The points of wins that a team gains by going up a level.")

# %% [markdown]
# ## What level is GPT-4?
#
# In the **GPT-4** games of [Jin et al. (2024)](./references.md#jin-et-al-2024), we know every night.
# So we can put each level's listener in each innocent seat, and ask how well its posterior forecasts
# that seat's real vote. Each level gets one free number, for how sharply it votes.


# %%
def posteriors(fitted):
    for _, game in study_games("gpt4"):
        game = perceive(game)
        for seat, level in product(range(5), range(len(LISTENERS))):
            view = recorded_view(game, seat)
            if game.votes[seat] in view.others and not guilty(view.night):
                mind = Mind(np.random.default_rng(0), listener=LISTENERS[level])
                wolves = mind.listener(view).werewolves()
                others = sorted(view.others, key=lambda other: other != game.votes[seat])
                yield level, game.group, f"{game.id} {seat}", *wolves[others].round(4)


def log_loss(sharpness, chances):
    """Of each vote. The seat that was voted for is the first column."""
    return -np.log(softmax(sharpness * chances, axis=1)[:, 0])


# %%
SEATS = ["voted for", "second", "third", "fourth"]


def real_votes(fitted):
    return pd.DataFrame(posteriors(fitted), columns=["level", "deal", "voter", *SEATS])


# With no corpus there are only the recorded rows, which are of the shipped listeners.
asked = fitted if part_folder("gpt4").is_dir() else ["level-1", "level-2", "level-3"]
needs = {"models": ["perceiver", *asked], "corpora": [part_folder("gpt4")]}
votes = results("levels-votes", real_votes, {"fitted": asked}, sample={}, **needs)

# %%
losses = {}
for level, rows in votes.groupby("level"):
    chances = rows[SEATS].to_numpy()
    best = minimize_scalar(lambda s, c=chances: log_loss(s, c).mean(), bounds=(0, 30))
    losses[level] = log_loss(best.x, chances)
deals, likeliest = votes[votes.level == 0].deal, min(losses, key=lambda level: losses[level].mean())
behind = {level: mean_interval(loss - losses[likeliest], deals) for level, loss in losses.items()}
fits = pd.DataFrame(
    {"level": k, "log loss": losses[k].mean(), "behind the best": behind[k]} for k in losses
)
show(
    fits,
    caption=f"Nats a vote, over {len(deals)} votes in {deals.nunique()} deals. A guess loses {np.log(4):.3f}.",
)

# %% [markdown]
# ## The answer


# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
def listed(found, link):
    *first, last = map(str, found)
    return f"{', '.join(first)} {link} {last}" if first else last


def paying(column):
    found = [level for level, gain in enumerate(steps[column], 1) if gain.low > 0]
    return f"at level{'s' * (len(found) > 1)} {listed(found, 'and')}" if found else "at no level"


rivals = [level for level, gap in behind.items() if level != likeliest and gap.low <= 0]
prose(f"""
It depends on whether you know whom you face. Against the level that it expects, a step up clearly
pays the village {paying("village, against the one below")}, and the Werewolves
{paying("Werewolves, against their own")}. Against an opponent of unknown level, it clearly pays the
village {paying("village, against any")}, and the Werewolves {paying("Werewolves, against any")}.
A level is a best reply to one opponent, and is not more intelligence.
[The next chapter](./05_equilibrium.ipynb) looks for play that needs no guess about the other side.

GPT-4's votes fit level {likeliest} best{", but these games cannot tell it from level " + listed(rivals, "or") if rivals else ""}.
That is only a ranking of our own listeners. It cannot show that GPT-4 reasons in levels: it also
hears words that our perceiver drops. People's games cannot be fitted at all, since their nights were
not recorded.
""")

# %% [markdown]
# ## Exercises

# %% [markdown]
# ### Exercise 1: Predict
#
# Make the toy speaker less keen, with a rationality of 2. Does level-k still swing?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# No, it settles. A soft reply overshoots by less than the last step did, so the swings die away. The
# resting point is called a *quantal response equilibrium*.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
lies_now = speaker(0 * honest)
for _ in range(6):
    lies_now = pd.Series(softmax(-2 * listener(lies_now)), honest.index)
    print(f"{lies_now.Villager:.0%}", end=" ")

# %% [markdown]
# ### Exercise 2: Write it
#
# How suspect does a liar look, on average, to a listener who expects other lies?


# %% tags=["attempt", "remove-output"]
def mean_suspicion(lies, expected, honest):
    """Each is an array over the claims, and sums to one. A quarter of all speakers are liars."""
    return ...


check(mean_suspicion)

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# The listener's posterior rests on what it expects. The average rests on what the liar really does.


# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
def mean_suspicion(lies, expected, honest):
    """Each is an array over the claims, and sums to one. A quarter of all speakers are liars."""
    return lies @ (expected / (expected + 3 * honest))


check(mean_suspicion)

# %% [markdown]
# ### Exercise 3: Investigate
#
# Suppose that the other team learns your level, and picks its best reply. Which level should a village
# choose then?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# The one whose worst case is best, which need not be the highest.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
show(wins.mean().unstack().min(axis=1).rename("wins at worst, %").reset_index(), 0)
