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
# The listener of [the last chapter](./03_listener.ipynb) has a theory of how a Werewolf lies. A
# Werewolf who knows that theory can pick the lie that it catches least. A listener who knows *that*
# can expect the new lie, and so on. Who beats whom, and does one more level always pay? All the games
# are **simulated**.

# %% tags=["parameters"]
seed = 0
n_games = 700  # for each pair of levels
n_players = 5
rules = "paper"
deck = []
workers = 2
rationality = 8.0  # of the toy speaker: 0 lies at random
# Change one of these, and the levels' listeners are fitted anew.
levels = 3
fitting_games = 1000

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Imports
from itertools import product

import pandas as pd
import seaborn as sns
from scipy.special import softmax
from tqdm.auto import tqdm

from multimind import paths
from multimind.arena import Table, play_games
from multimind.arena.workers import map_games
from multimind.display import figure, mean_interval, overturned, panel, prose, show, use_style
from multimind.exercises import check
from multimind.fitting import fit_talk_model
from multimind.players import TalkModel, player
from multimind.results import made, refuse_parameters, results

refuse_parameters(
    globals(),
    opponents="each level's opponents are the levels themselves",
    checkpoint="its players are scripts, with no belief model",
)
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
# is the grey line. If `rationality` is high, a level-k speaker overshoots it, since it flees from
# whatever the last listener expects. Answering a mix damps such a swing.
#
# ## At the real table
#
# Now the claims are whole stories of the night. Our player is a simple `script`: it tells its story
# at once, accuses the player whom it would vote for, and backs the others. Its level is set by its
# listener. It hears the others with that listener, and as a Werewolf it tells the lie which that
# listener would suspect least.


# %%
def at_level(listener):
    return player("script", bluff="best", listener=listener)


# %% [markdown]
# Level 0 has the `credulous` listener, who thinks that Werewolves lie no more than anyone else. For
# each next level, we let the level below play, and `fit_talk_model` counts what it does: how often it
# lies, and with which stories. Those counts are the new listener's theory of talk.


# %%
def fit_levels(levels, games, seed):
    listener, rows = "credulous", []
    for level in range(1, levels + 1):
        played = play_games(Table([at_level(listener)] * 5, seed), games, workers=workers)
        listener = fit_talk_model(played, bluffs=True)
        listener.save(paths.product(f"data/models/level-{level}.json"))
        rows += [(level - 1, lie, share) for lie, share in listener.bluffs.items()]
    return pd.DataFrame(rows, columns=["level", "lie", "share"])


# %% [markdown]
# The listeners are always fitted at the paper's table for five, on the same deals. `results` runs
# the function, or uses its [recorded](./glossary.md#recorded) rows if nothing has changed.

# %%
names = [f"level-{level}" for level in range(1, levels + 1)]
lies = results(
    "levels-lies",
    fit_levels,
    {"levels": levels, "games": fitting_games, "seed": 8800},
    tables=[Table([at_level("credulous")] * 5, 8800)],
    makes=[f"{name}.json" for name in names],
    size=levels * fitting_games,
)
fitted = [made(lies, name) for name in names]

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Show the table
favourites = lies.sort_values(["level", "share"], ascending=[True, False]).groupby("level").head(2)
show(
    favourites.rename(columns={"share": "share of its lies"}),
    2,
    caption="Each level's two favourite lies: the card claimed, and then what it says it saw.",
)

# %% [markdown]
# ## Every level against every other
#
# Now a village of each level plays Werewolves of each level. Every pair gets the same deals and the
# same nights, so luck of the cards is the same for all of them.


# %%
def team_tables(fitted, **table):
    """A table for each level of the village and each level of the Werewolves."""
    kinds = [at_level(listener) for listener in ["credulous", *map(TalkModel.load, fitted)]]
    pairs = product(range(len(kinds)), repeat=2)
    return {(v, w): Table.of_teams(kinds[v], kinds[w], **table) for v, w in pairs}


def cross(fitted, games, **table):
    tables = team_tables(fitted, **table)

    def one_deal(_, number):
        won = {pair: "village" in each.play(number).winners for pair, each in tables.items()}
        return [(number, *pair, int(won[pair])) for pair in won]

    deals = tqdm(map_games(one_deal, tables[0, 0], games, workers), "playing", games, unit="deal")
    rows = [row for deal in deals for row in deal]
    return pd.DataFrame(rows, columns=["game", "village", "wolves", "won"])


# %% [markdown]
# We lay the results out with a row for each deal, and a column for each pair of levels.

# %%
table = {"seed": seed + 8801, "n_players": n_players, "rules": rules, "deck": deck or None}
tables = list(team_tables(fitted, **table).values())
crossed = results(
    "levels-crossed",
    cross,
    {"fitted": fitted, "games": n_games} | table,
    tables=tables,
    models=fitted,
    size=n_games * len(tables) / workers,
    sample={"games": 2},
)
wins = 100 * crossed.pivot(index="game", columns=["village", "wolves"], values="won")

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
ax = panel(3.2, 4)
sns.heatmap(wins.mean().unstack(), annot=True, fmt=".0f", cmap="Blues", cbar=False, ax=ax)
ax.set(xlabel="the Werewolves' level", ylabel="the village's level")
figure("crossed", f"The village's wins at {tables[0].size} seats, in per cent.")

# %% [markdown]
# What is one more level worth? Each level was built to beat one opponent, its *target*. A village of
# level 2 knows the lies of level 1, and Werewolves of level 2 choose their lies for a listener of
# level 2. So we measure each step up twice: against its target, and against the other levels. A
# step gains the Werewolves whatever it takes from the village's wins.


# %%
def step_up(team, level):
    side, sign, target = ("village", 1, level - 1) if team == "village" else ("wolves", -1, level)
    gain = sign * (wins.xs(level, axis=1, level=side) - wins.xs(level - 1, axis=1, level=side))
    return {
        "team": team,
        "up to level": level,
        "against its target": mean_interval(gain[target]),
        "against the other levels": mean_interval(gain.drop(columns=target).mean(axis=1)),
    }


teams = ["village", "Werewolves"]
steps = pd.DataFrame(step_up(team, level) for team in teams for level in range(1, levels + 1))
show(steps, 1, caption="Percentage points that a team gains by a step up, with 95% intervals.")

# %% [markdown]
# ## The answer

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
on_target, off_target = steps["against its target"], steps["against the other levels"]
pays = sum(gain.low > 0 for gain in on_target)
still_pays = sum(gain.low > 0 for gain in off_target)
costs = sum(gain.high < 0 for gain in off_target)
prose(f"""
We tried {len(steps)} steps up, on {n_games:,} deals at {tables[0].size} seats and by the `{rules}` rules. Against its
target, a step clearly gains in {pays} of them. Against the other levels, it clearly gains in {still_pays},
and clearly loses in {costs}.
""")
claims = {
    "every step up gains against its target": pays == len(steps),
    "most steps lose against the other levels": costs > len(steps) / 2,
}
if not overturned(claims):
    prose("""
    So one more level pays if you know whom you face, and is apt to cost you if you guess wrong. A
    level is a best reply to one opponent, and is not more intelligence.
    """)

# %% [markdown]
# [The next chapter](./05_equilibrium.ipynb) looks for play that needs no guess about the other side.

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
worst = wins.mean().unstack().min(axis=1).rename_axis("the village's level")
show(worst.rename("wins at worst, %").reset_index(), 0)
