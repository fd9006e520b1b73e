# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 13. Ablations: which parts of the planner matter?
#
# The paper ([Zhang et al., 2025](./references.md#zhang-et-al-2025)) credits its wins to a tree
# search, and to faces and tones. An [ablation](./glossary.md#ablation) tests such a claim by changing
# one part at a time. That says nothing about an agent whose plan gains nothing, so we take the parts
# from [one that does gain](./12_foresight.ipynb).
#
# Every [arm](./glossary.md#arm) is one seat among four **simulated** `bayes` players, on the same
# deals. The comparisons were [fixed before the run](./plan.md#ablations).

# %% tags=["parameters"]
seed = 0
checkpoint = "foresight"  # the model that learned at five seats
workers = 2
# The recorded experiments. Change one of these or a setting above, and its experiment runs now.
games = 4000  # an arm, and half as many for faces and tones
budget = 500  # the paper's
searches = ["random", "depth-first", "breadth-first", "greedy"]
budgets = [50, 5]
depths = [1]
tell = 0.2  # for faces and tones: the chance that each betrays its speaker
small_budget = 100  # likewise

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Imports
import numpy as np
import pandas as pd
from statsmodels.stats.multitest import multipletests

from multimind.arena import Table, compare, play_arm
from multimind.display import (
    change,
    figure,
    overturned,
    panel,
    plot_intervals,
    prose,
    show,
    use_style,
)
from multimind.exercises import check
from multimind.players import player
from multimind.results import results

use_style()

# %% [markdown]
# ## The arms
#
# We change the search, its budget, the length of a plan, and what it is for.

# %%
agent = player("multimind", checkpoint=checkpoint, budget=budget)
ARMS = {"the agent": agent}
ARMS |= {f"{search} search": player(agent, search=search) for search in searches}
ARMS |= {f"budget {each}": player(agent, budget=each) for each in budgets}
ARMS |= {f"depth {depth}": player(agent, depth=depth) for depth in depths}
ARMS["for the win"] = player(agent, objective="win")


# %%
def play(kind, opponents, games, seed, work=None):
    return play_arm(kind, opponents, games, seed=seed, workers=workers, out=work)


def played(name, kind, opponents="bayes", games=games):
    settings = {"kind": kind, "opponents": opponents, "games": games, "seed": seed + 7000}
    options = {"models": Table([kind] * 5).model_names(), "sample": {"games": 3}}
    return results(f"ablation-{name.replace(' ', '-')}", play, settings, **options)


arms = {name: played(name, kind) for name, kind in ARMS.items()}

# %% [markdown]
# Each arm is compared with the unchanged agent, by the paired test of
# [the tournament](./11_significance.ipynb). With this many comparisons one might look clear by luck, so
# we correct them by [Holm's method](./glossary.md#holms-method).


# %%
def tested(arms):
    """Each arm less the first."""
    reference, *others = arms
    effects = [compare(arms[name], arms[reference]) for name in others]
    tests = pd.DataFrame({"arm": others, "points of wins": map(change, effects)})
    tests["could detect"] = [100 * effect.detectable["won"] for effect in effects]
    tests["votes received"] = [change(effect, "votes_received").text(2) for effect in effects]
    tests["Holm"] = multipletests([effect.p["won"] for effect in effects], method="holm")[1]
    return tests.set_index("arm")


parts = tested(arms)


# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure, and fold the numbers
def report(tests, name, caption):
    height = 0.9 + 0.26 * len(tests)
    plot_intervals(tests["points of wins"].to_dict(), panel(height), "change in wins (points)")
    figure(name, caption)
    numbers = tests.assign(Holm=tests.Holm.map("{:.2g}".format)).reset_index()
    show(numbers, 1, caption="The same in numbers, with the votes.", folded=True)


report(parts, "search", "Each change to the planner, less the agent, with 95% intervals.")

# %% [markdown]
# An interval that covers zero is not proof of no effect. So the table has a column *could detect*:
# the smallest true difference that these games would have found four times in five.
#
# ## Faces and tones
#
# Our usual listeners ignore faces and tones, so nothing could be gained with them. For a fair test
# we build in a [tell](./glossary.md#tell): the opponents' faces and tones sometimes betray them, and
# they read the agent's. Our model ignores both too. So here the planner asks
# [the onlooker](./12_foresight.ipynb), which gains as much, and which can be told of the tell.

# %%
reader = player("multimind", reasoner="onlooker", search="climb", budget=small_budget, tell=tell)
SENSES = {
    "reads and chooses": reader,
    "only reads": player(reader, shows=False),  # its own slip out, as the others' do
    "only chooses": player(reader, reads=False),
    "neither": player(reader, reads=False, shows=False),
}
among = f"bayes:tell={tell}"
senses = tested({name: played(name, kind, among, games // 2) for name, kind in SENSES.items()})
report(senses, "controls", "An agent that loses the use of faces and tones, less one that has it.")

# %% [markdown]
# ## The answer

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
gaps, clear = parts["points of wins"], parts.index[parts.Holm < 0.05]
blind, honest = (senses["points of wins"][name] for name in ("only chooses", "only reads"))
overturned({"choosing a face matters more than reading one": honest.mean < min(blind.mean, 0)})
listed = "; ".join(f"{name}, at {gaps[name]:.1f}" for name in clear)
prose(f"""
Of {len(parts)} changes to the planner, {len(clear)} clearly move the win rate{": " * bool(listed)}{listed}.
These games could detect about {parts["could detect"].median():.1f} [points](./glossary.md#points),
where the paper reports gaps of 5 to 22 between its searches.

Faces and tones matter if the listeners heed them. An agent that cannot choose its own changes its
win rate by {honest:.1f} points, and one that cannot read the others' by {blind:.1f}. So most of
that gain is from acting innocent, and not from perceiving. How large it is follows from the tell that
we built in, and says nothing of people.
""")

# %% [markdown]
# ## Exercises

# %% [markdown]
# ### Exercise 1: Predict
#
# A thousand statements are truly all alike, and a model scores each with an error whose standard
# deviation is 1. What does it promise for its favourite of 10, and of 500? What is delivered?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# It promises about 1.5 and 3, and nothing is delivered. The best of many guesses is the most
# hopeful error among them, so a larger budget only makes a larger promise. This is called the
# optimiser's curse.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
# Nothing is delivered. A larger budget only makes a larger promise.
errors = np.random.default_rng(seed).normal(size=(1000, 500))
print(errors[:, :10].max(1).mean().round(1), errors.max(1).mean().round(1))

# %% [markdown]
# ### Exercise 2: Write it
#
# Work out the column *could detect*, by the normal approximation.


# %% tags=["attempt", "remove-output"]
def detectable(spread, n):
    """The true difference that n paired games find 80% of the time at the 5% level, two-sided.

    `spread` is the standard deviation of one game's difference.
    """
    return ...


check(detectable)

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# A difference is called clear at 1.96 standard errors. A true difference of just that size falls
# short of it half of the time. To pass it four times in five, it has to be 0.84 standard errors
# larger.


# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
def detectable(spread, n):
    """The true difference that n paired games find 80% of the time at the 5% level, two-sided.

    `spread` is the standard deviation of one game's difference.
    """
    return (1.96 + 0.84) * spread / np.sqrt(n)


check(detectable)

# %% [markdown]
# ### Exercise 3: Investigate
#
# Is being suspected less the same as winning more? Correlate the two over the arms of this page,
# and then over the games of one arm, by team.

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Within an arm the link is only moderate. A player can be trusted by all and still lose, since the
# vote that matters may be for somebody else.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
means = pd.concat(arms, names=["arm"]).groupby("arm")[["won", "suspicion"]].mean()
print("over arms:", round(means.won.corr(means.suspicion), 2))
for team, games_of in arms["the agent"].groupby("team"):
    print(f"over games, as {team}:", round(games_of.won.corr(games_of.suspicion), 2))
