# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # What do the paper's own numbers show?
#
# The paper {cite:p}`zhang2025multimind` reports win rates from a few hundred games, with no interval and no
# test. It gives enough counts for us to supply them. Which of its claims do its own data support? Every
# number that goes into this page is **the paper's**. Only the statistics are ours.

# %% tags=["parameters"]
seed = 0  # for the last exercise
alpha = 0.05

# %% tags=["hide-input"]
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.stats import chi2_contingency, fisher_exact
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import confint_proportions_2indep

from multimind.display import Interval, keep_figure, percent_interval, show, use_style
from multimind.exercises import check

use_style()

# %% [markdown]
# ## How we test
#
# Each claim is that one rate is above another. We turn the rates back into counts, give the difference a 95%
# interval, and test it with Fisher's exact test. A table makes several claims at once, so Holm's method
# {cite:p}`holm1979simple` corrects its p-values for their number. We correct within each table and not over the
# whole paper, which is the kinder choice.


# %%
def count(rate, trials):
    return round(rate * trials), trials


def rate(wins, trials):
    return percent_interval(np.arange(trials) < wins).text(0)


def difference(name, first, second):
    """Each of the two is (wins, trials)."""
    low, high = confint_proportions_2indep(*first, *second, method="newcomb")
    gap = first[0] / first[1] - second[0] / second[1]
    p = fisher_exact([[wins, trials - wins] for wins, trials in (first, second)]).pvalue
    return {"comparison": name, "points": Interval(100 * gap, 100 * low, 100 * high), "p": p}


tested = {}


def report(table, comparisons):
    rows = pd.DataFrame(difference(name, *pair) for name, pair in comparisons.items())
    rows["Holm"] = multipletests(rows.p, method="holm")[1]
    tested[table] = rows.set_index("comparison")
    show(rows.assign(points=rows.points.map(lambda found: found.text(1))))


# %% [markdown]
# ## Table 1: mixed games
#
# In 400 games, each seat's kind was drawn at random. The paper gives each kind's seats and win rate, on each side.

# %%
BASELINES = ["ReAct", "Belief", "LLM-instructed", "RL-instructed"]
AGENTS = [*BASELINES, "MultiMind"]
as_wolf = dict(
    zip(AGENTS, map(count, [0.582, 0.591, 0.671, 0.575, 0.709], [79, 66, 82, 87, 86]), strict=True)
)
as_village = map(count, [0.330, 0.356, 0.359, 0.372, 0.444], [339, 315, 318, 290, 338])
sides = {"as the Werewolf": as_wolf, "in the village": dict(zip(AGENTS, as_village, strict=True))}
overall = {agent: tuple(np.sum([side[agent] for side in sides.values()], 0)) for agent in AGENTS}
sides["overall"] = overall
show(
    pd.DataFrame(
        {"wins, %": agent} | {name: rate(*side[agent]) for name, side in sides.items()}
        for agent in AGENTS
    )
)

# %% [markdown]
# Its claim is that MultiMind wins more than each of the four, overall.

# %%
report("Table 1", {f"less {other}": (overall["MultiMind"], overall[other]) for other in BASELINES})
all_alike = chi2_contingency([[wins, seats - wins] for wins, seats in overall.values()]).pvalue

# %% [markdown]
# A test of whether all five are alike gives p = {eval}`f"{all_alike:.3f}"`. These tests treat the seats as separate coins.
# Teammates really win together, and since kinds were mixed within teams, that makes the tests somewhat too cautious. The
# paper also gives mean votes received, but not their spread, so those cannot be tested.
#
# ## Figure 4: team against team
#
# Each cell is the village's win rate in 30 games. We follow the figure's axis labels: a row is the Werewolf's kind, and a
# column the village's. The paper's text has them the other way round.

# %%
FIGURE_4 = pd.DataFrame(
    [
        [0.23, 0.27, 0.37, 0.40, 0.47],
        [0.27, 0.27, 0.33, 0.43, 0.53],
        [0.27, 0.23, 0.23, 0.37, 0.50],
        [0.23, 0.23, 0.27, 0.33, 0.43],
        [0.17, 0.23, 0.23, 0.30, 0.30],
    ],
    index=AGENTS,
    columns=AGENTS,
)
village_wins = (30 * FIGURE_4).round().astype(int)
teams = {"village": village_wins.sum(), "Werewolf": 150 - village_wins.sum(axis=1)}
report(
    "Figure 4",
    {
        f"as the {team}, less {other}": ((wins["MultiMind"], 150), (wins[other], 150))
        for team, wins in teams.items()
        for other in BASELINES
    },
)

# %% [markdown]
# One cell says little: a rate of 30% in 30 games is {eval}`rate(9, 30)`. So we pooled each kind's five cells on each side.
#
# ## Tables 2 and 3: iterations, reasoners and searches
#
# Each variant played 50 games on each side against ReAct, so its overall rate is a count out of 100.

# %%
WINS = {"MCTS, 1,000": 67, "MCTS, 500": 66, "MCTS, 200": 51, "Gemini as the reasoner, 200": 53}
WINS |= {"random, 500": 57, "depth-first, 500": 44, "breadth-first, 500": 61}


def variants(*pairs):
    return {f"{a} less {b}": ((WINS[a], 100), (WINS[b], 100)) for a, b in pairs}


report(
    "Table 2",
    variants(
        ("MCTS, 1,000", "MCTS, 500"),
        ("MCTS, 500", "MCTS, 200"),
        ("MCTS, 200", "Gemini as the reasoner, 200"),
    ),
)

# %%
report("Table 3", variants(*(("MCTS, 500", other) for other in list(WINS)[4:])))

# %% [markdown]
# The paper reads the last row of Table 2 as "the small model is as good as the LLM". No difference was found, but the interval
# allows a large one either way. What needs no test is the time: 4.4 seconds a plan against 634.
#
# ## Figure 5: faces and tones
#
# The agent with both channels and the agent with neither each played 40 games against each baseline.

# %%
channels = {"both": [0.68, 0.65, 0.63, 0.63], "neither": [0.63, 0.63, 0.65, 0.60]}
both, neither = ((sum(count(r, 40)[0] for r in rates), 160) for rates in channels.values())
report("Figure 5", {"both less neither": (both, neither)})

# %% [markdown]
# The figure also shows the validation loss falling from 0.702 to 0.605 when the model gets both channels, and from 0.843 to 0.682
# after fine-tuning. Those are large falls, though from one run each, so they get no interval. They are the paper's real evidence that
# the labels carry information.
#
# ## Table 4: against people
#
# Eight people played 80 games, each with four agents drawn at random. The paper does not give each kind's seats, so we take an even
# share, 64. We also ignore that ten games come from each person, which would only widen the intervals.

# %%
FROM_THE_PERSON = dict(zip(AGENTS, [0.32, 0.28, 0.24, 0.22, 0.19], strict=True))
WON = dict(zip(AGENTS, [0.262, 0.348, 0.338, 0.406, 0.422], strict=True))
report(
    "Table 4",
    {
        f"{measure}, less {other}": (count(rates["MultiMind"], 64), count(rates[other], 64))
        for measure, rates in {"the person's votes": FROM_THE_PERSON, "wins": WON}.items()
        for other in BASELINES
    },
)

# %%
# | label: fig-reanalysis
# | caption: Every difference on this page, with its 95% interval. A filled dot is one that survives the correction within its table.
everything = pd.concat(tested, names=["table"]).reset_index()
fig, ax = plt.subplots(figsize=(7.5, 6.5))
for place, row in enumerate(everything.itertuples()):
    mean, low, high = row.points
    fill = "0.15" if row.Holm < alpha else "white"
    ax.errorbar(mean, place, xerr=[[mean - low], [high - mean]], fmt="o", color="0.15", mfc=fill)
ax.axvline(0, color="grey", lw=1)
ax.set_yticks(everything.index, everything.table + ": " + everything.comparison)
ax.set(xlabel="difference (points)", ylim=(len(everything) - 0.5, -0.5))
keep_figure("reanalysis")


# %% tags=["remove-cell"]
def gap(table, comparison):
    return tested[table].points[comparison].text(1)


def survivors(table):
    return f"{(tested[table].Holm < alpha).sum()} of {len(tested[table])}"


# %% [markdown]
# ## The answer
#
# **The headline has support.** In Table 1 its narrowest lead, over LLM-instructed, is
# {eval}`gap("Table 1", "less LLM-instructed")` points, with p = {eval}`f"{tested['Table 1'].p.max():.3f}"`. The claim that it beats *all* four rests on that
# weakest test alone, and needs no correction. As four separate findings, {eval}`survivors("Table 1")` survive Holm's. In Figure 4,
# {eval}`survivors("Figure 4")` survive. The gain there is mostly the village's: as the Werewolf, its lead over ReAct is
# {eval}`gap("Figure 4", "as the Werewolf, less ReAct")`.
#
# **Why it wins is mostly not shown.** MCTS beats depth-first search, by {eval}`gap("Table 3", "MCTS, 500 less depth-first, 500")` points. Its
# leads over random search, {eval}`gap("Table 3", "MCTS, 500 less random, 500")`, and over breadth-first,
# {eval}`gap("Table 3", "MCTS, 500 less breadth-first, 500")`, could be luck. In Table 2, {eval}`survivors("Table 2")` differences survive. Faces and
# tones add {eval}`gap("Figure 5", "both less neither")` points of wins.
#
# **The study with people is too small to say.** There, {eval}`survivors("Table 4")` survive.
#
# A claim that these data do not support may still be true. [The next chapter](./11_significance.ipynb) asks how many games it would take to know.

# %% [markdown]
# ## Exercises
#
# :::{exercise} Predict
# The five kinds' wins as the Werewolf have to add up to the games that the Werewolf won. Do they, and do the village's agree?
# :::

# %% tags=["solution", "hide-cell"]
# A village has four seats. That the two add up to 400 shows that we recovered the counts, and that there was no draw.
wolf_games, village_seats = (sum(w for w, _ in side.values()) for side in list(sides.values())[:2])
print(wolf_games, "+", village_seats / 4, "=", wolf_games + village_seats / 4)

# %% [markdown]
# :::{exercise} Write it
# A paper gives a rate to one decimal, and the number of trials. Find the counts that could lie behind it.
# :::


# %% tags=["attempt", "remove-output"]
def possible_wins(percent, trials):
    """The set of the numbers of wins whose rate rounds to this percentage, at one decimal."""
    return ...


check(possible_wins)


# %% tags=["solution", "hide-cell"]
def possible_wins(percent, trials):
    """The set of the numbers of wins whose rate rounds to this percentage, at one decimal."""
    return {wins for wins in range(trials + 1) if round(100 * wins / trials, 1) == percent}


check(possible_wins)

# %% [markdown]
# :::{exercise} Investigate
# Suppose that all five agents were alike, and won 42.3% of their seats. How often would the best of them lead the second by 7.5 points, as
# MultiMind does?
# :::

# %% tags=["solution", "hide-cell"]
seats = np.array([trials for _, trials in overall.values()])
rates = np.sort(np.random.default_rng(seed).binomial(seats, 0.423, (100_000, 5)) / seats)
print(f"{(rates[:, -1] - rates[:, -2] >= 0.075).mean():.1%} of the time.")
