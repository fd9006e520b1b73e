# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 30. Your own experiment: compare two variants
#
# You have changed one thing about the agent. Did it help? This short chapter is meant to be
# copied. It takes two variants to a [paired](./glossary.md#paired) difference, with its interval
# and a figure. As it stands, it asks whether the paper's planner does better when it wants its
# team to win. The games are **simulated**.
#
# ```bash
# multimind book compare -p variant multimind:depth=1 -p reference multimind -p n_games 400
# ```

# %% tags=["parameters"]
seed = 0
variant = "multimind:search=climb:budget=50:objective=win"
reference = "multimind:search=climb:budget=50"
opponents = "bayes"
n_players = 5
deck = []  # such as ["werewolf", "seer", …]: three more cards than players
setting = ""  # hard, easy or hard-shuffled, for one of the paper's
n_games = 100
workers = 1

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Imports
import numpy as np

from multimind.arena import compare, play_arm
from multimind.display import (
    change,
    effects_table,
    figure,
    panel,
    plot_intervals,
    prose,
    show,
    use_style,
)
from multimind.exercises import check

use_style()

# %% [markdown]
# ## Play both
#
# A variant is a kind of player with its options, or `module:Class` for
# [one of your own](./21_agent.ipynb). One seed gives both the same deals, seats and opponents.

# %%
table = {"opponents": opponents, "games": n_games, "seed": seed, "workers": workers}
table |= {"n_players": n_players, "deck": deck, "setting": setting}
changed, usual = play_arm(variant, **table), play_arm(reference, **table)

# %%
show(changed.head(3), digits=2, caption="An arm has one row for each game.")

# %% [markdown]
# ## Compare them game by game

# %%
effect = compare(changed, usual)

# %%
both = {"reference": compare(usual, usual), "variant": effect}
show(
    effects_table(both, "reference"),
    caption="The reference's own levels, and the variant's difference from them.",
)

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
found = {"wins": change(effect)} | (
    {"true suspicion": change(effect, "suspicion")} if "suspicion" in effect.index else {}
)
plot_intervals(found, panel(1.6), "the variant less the reference (points)")
figure(
    "compare",
    "The differences, with 95% intervals. A bar that crosses the line could be no difference at all.",
)

# %% [markdown]
# It is tempting to watch the difference as the games come in, and to stop when it looks good. Here
# is why not.

# %%
gain = 100 * (changed.won - usual.won)
mean, error = gain.expanding().mean(), 1.96 * gain.expanding().std() / np.sqrt(gain.index + 1)

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
ax = panel(2.8)
ax.plot(gain.index + 1, mean)
ax.fill_between(gain.index + 1, mean - error, mean + error, alpha=0.2, lw=0)
ax.axhline(0, color="grey", lw=1)
ax.set(xlabel="games played", ylabel="change in wins (points)", ylim=(-40, 40))
figure(
    "running",
    "The difference in wins after each game, with its 95% band. It wanders, so fix the number of games before you start.",
)

# %% [markdown]
# ## A grid of them
#
# `run_grid` has papermill run a chapter once for each combination of parameters. Its third
# argument names a data frame of the chapter, and those come back as one. It takes any chapter, or
# a `.py` notebook of your own. This is `examples/grid.py`:
#
# ```python
# from multimind.book import run_grid
#
# grid = {"variant": ["bayes:noise=0.2", "bayes:noise=1"], "opponents": ["bayes", "cloned"]}
# rows = run_grid("compare", grid, "effect", reference="bayes", n_games=200)
# ```
#
# A grid makes many comparisons, so [correct for their number](./26_significance.ipynb).
#
# ## Trained agents
#
# Training has its own luck, and an interval over deals does not cover it. So train each variant
# with three seeds or more, and give `compare_arms` a list of players for each.
# [The API reference](./api.md) has its options.
#
# ```python
# trained = [player("multimind", checkpoint=f"seed-{k}.safetensors") for k in range(3)]
# table = compare_arms({"mine": trained, "no plan": "bayes"}, control="no plan", games=2000)
# save_latex(table, "mine.tex", caption="Wins over no plan.")
# ```
#
# ## The answer

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
wins = change(effect)
if wins.low > 0:
    finding = f"The variant wins more than the reference does, by {wins:.1f} points."
elif wins.high < 0:
    finding = f"The variant wins less than the reference does, by {-wins:.1f} points."
else:
    finding = f"We cannot tell yet. The variant differs from the reference by {wins:.1f} points."
prose(f"""
{finding} These {n_games} games could have detected {100 * effect.detectable["won"]:.0f}
[points](./glossary.md#points). To detect half of that takes four times as many.
""")

# %% [markdown]
# ## Exercises

# %% [markdown]
# ### Exercise 1: Predict
#
# What does `compare` give for an arm against a second run of itself, with the same seed? Does that
# show that the test is sound?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Exactly zero, since the games are the same. So it shows nothing about false alarms. Those need
# [a twin with other dice](./26_significance.ipynb).

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
again = [play_arm("bayes", opponents, 20, seed=seed) for _ in range(2)]
print(change(compare(*again)).text(1))

# %% [markdown]
# ### Exercise 2: Write it
#
# Size the real experiment from a pilot.


# %% tags=["attempt", "remove-output"]
def games_for(wanted, pilot_games, pilot_detectable):
    """The whole number of games that would detect a difference of `wanted`."""
    return ...


check(games_for)

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# The error shrinks with the square root of the games, so square the ratio of the two differences.
# Round up.


# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
def games_for(wanted, pilot_games, pilot_detectable):
    """The whole number of games that would detect a difference of `wanted`."""
    return int(np.ceil(pilot_games * (pilot_detectable / wanted) ** 2))


check(games_for)

# %% [markdown]
# ### Exercise 3: Investigate
#
# An average can hide opposite effects. Split the difference by team. Why would a split by votes
# received be wrong?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# The team is settled in the night, before the variants differ, so both arms have the same games in
# each part. Votes are a result of the change, so to select on them would compare unlike games.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
by_team = {team: compare(rows, usual) for team, rows in changed.groupby("team") if len(rows) > 1}
show(effects_table(by_team))
