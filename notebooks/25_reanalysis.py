# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 25. Reanalysis: what the paper's own numbers show
#
# The paper ([Zhang et al., 2025](./references.md#zhang-et-al-2025)) reports win rates from a few
# hundred games, with no interval and no test. It gives enough counts for us to supply them. Which
# of its claims do its own data support? Every number that goes into this page is **the paper's**.
# Only the statistics are ours.

# %% tags=["parameters"]
seed = 0  # for the last exercise
alpha = 0.05

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Imports
import numpy as np
import pandas as pd
from scipy.stats import chi2_contingency, fisher_exact
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import confint_proportions_2indep

from multimind.display import (
    Interval,
    figure,
    overturned,
    panel,
    percent_interval,
    plot_intervals,
    prose,
    show,
    use_style,
)
from multimind.exercises import check

use_style()

# %% [markdown]
# ## How we test
#
# Each claim is that one rate is above another. First we turn the rates back into counts of wins
# and trials.


# %%
def count(rate, trials):
    return round(rate * trials), trials


# %% [markdown]
# Then we give the difference a 95% [interval](./glossary.md#interval), and a
# [p-value](./glossary.md#p-value) from Fisher's exact test. That is the chance of a gap this large
# between two players who were really equal.


# %%
def difference(name, first, second):
    """Each of the two is (wins, trials)."""
    low, high = confint_proportions_2indep(*first, *second, method="newcomb")
    gap = first[0] / first[1] - second[0] / second[1]
    p = fisher_exact([[wins, trials - wins] for wins, trials in (first, second)]).pvalue
    return {"comparison": name, "points": Interval(100 * gap, 100 * low, 100 * high), "p": p}


# %% [markdown]
# A table makes several claims at once, which gives luck several tries.
# [Holm's method](./glossary.md#holms-method) ([Holm, 1979](./references.md#holm-1979)) raises its
# p-values to allow for that. We correct within each table and not over the whole paper, which is
# the kinder choice.


# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Test a table's claims, and draw them
def rate(wins, trials):
    return percent_interval(np.arange(trials) < wins).text(0)


tested = {}


def report(table, comparisons, caption):
    rows = pd.DataFrame(difference(name, *pair) for name, pair in comparisons.items())
    rows["Holm"] = multipletests(rows.p, method="holm")[1]
    tested[table] = rows.set_index("comparison")
    labels = [
        name.replace(" less ", "\nless ") + " *" * (p < alpha)
        for name, p in zip(rows.comparison, rows.Holm, strict=True)
    ]
    ax = panel(0.8 + 0.24 * sum(label.count("\n") + 1.2 for label in labels))
    plot_intervals(dict(zip(labels, rows.points, strict=True)), ax, "difference (points)")
    figure(table.lower().replace(" ", "-"), f"{caption} A star marks what survives the correction.")
    show(
        rows.assign(points=[found.text(1) for found in rows.points]),
        caption="The same, with p-values.",
        folded=True,
    )


# %% [markdown]
# ## Table 1: mixed games
#
# In 400 games, each seat's kind was drawn at random. The paper gives each kind's seats and win
# rate, on each side.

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
table_1 = pd.DataFrame(
    {"wins, %": agent} | {name: rate(*side[agent]) for name, side in sides.items()}
    for agent in AGENTS
)
show(table_1, best=dict.fromkeys(sides, max), caption="The paper's Table 1, with our intervals.")

# %% [markdown]
# Its claim is that MultiMind wins more than each of the four, overall.

# %%
leads = {f"less {other}": (overall["MultiMind"], overall[other]) for other in BASELINES}
report("Table 1", leads, "MultiMind's lead over each baseline, with 95% intervals.")

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
all_alike = chi2_contingency([[wins, seats - wins] for wins, seats in overall.values()]).pvalue
prose(f"""
All four intervals are above zero, and a test of whether all five agents are alike gives p =
{all_alike:.3f}. These tests treat the seats as separate coins. Teammates really win together,
and since kinds were mixed within teams, that makes the tests somewhat too cautious. The paper
also gives mean votes received, but not their spread, so those cannot be tested.
""")

# %% [markdown]
# ## Figure 4: team against team
#
# Each cell of this figure is the village's win rate in 30 games. One cell says little, so we pool
# each kind's five cells on each side. We follow the figure's axis labels, in which a row is the
# Werewolf's kind. The paper's text has them the other way round.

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
leads = {
    f"as the {team}, less {other}": ((wins["MultiMind"], 150), (wins[other], 150))
    for team, wins in teams.items()
    for other in BASELINES
}
report("Figure 4", leads, "MultiMind's lead as a whole team. It is clearer for the village.")

# %% [markdown]
# ## Tables 2 and 3: iterations, reasoners and searches
#
# Each variant played 50 games on each side against ReAct, so its overall rate is a count out of
# 100.

# %%
WINS = {"MCTS, 1,000": 67, "MCTS, 500": 66, "MCTS, 200": 51, "Gemini as the reasoner, 200": 53}
WINS |= {"random, 500": 57, "depth-first, 500": 44, "breadth-first, 500": 61}


def variants(*pairs):
    return {f"{a} less {b}": ((WINS[a], 100), (WINS[b], 100)) for a, b in pairs}


# %%
pairs = [("MCTS, 1,000", "MCTS, 500"), ("MCTS, 500", "MCTS, 200")]
pairs += [("MCTS, 200", "Gemini as the reasoner, 200")]
report("Table 2", variants(*pairs), "More iterations, and an LLM in place of the Transformer.")
pairs = [("MCTS, 500", other) for other in list(WINS)[4:]]
report("Table 3", variants(*pairs), "MCTS beside three simpler searches.")

# %% [markdown]
# The paper reads the last row of Table 2 as "the small model is as good as the LLM". No difference
# was found, but the interval allows a large one either way. What needs no test is the time: 4.4
# seconds a plan against 634.
#
# ## Figure 5: faces and tones
#
# The agent with both channels and the agent with neither each played 40 games against each
# baseline.

# %%
channels = {"both": [0.68, 0.65, 0.63, 0.63], "neither": [0.63, 0.63, 0.65, 0.60]}
both, neither = ((sum(count(r, 40)[0] for r in rates), 160) for rates in channels.values())
report("Figure 5", {"both less neither": (both, neither)}, "What faces and tones add to the wins.")

# %% [markdown]
# The paper's figure also shows the validation loss falling from 0.702 to 0.605 when the model gets
# both channels, and from 0.843 to 0.682 after fine-tuning. Those are large falls, though from one
# run each, so they get no interval. They are the paper's real evidence that the labels carry
# information.
#
# ## Table 4: against people
#
# Eight people played 80 games, each with four agents drawn at random. The paper does not give each
# kind's seats, so we take an even share, 64. We also ignore that ten games come from each person,
# which would only widen the intervals.

# %%
FROM_THE_PERSON = dict(zip(AGENTS, [0.32, 0.28, 0.24, 0.22, 0.19], strict=True))
WON = dict(zip(AGENTS, [0.262, 0.348, 0.338, 0.406, 0.422], strict=True))
leads = {
    f"{measure}, less {other}": (count(rates["MultiMind"], 64), count(rates[other], 64))
    for measure, rates in {"the person's votes": FROM_THE_PERSON, "wins": WON}.items()
    for other in BASELINES
}
report(
    "Table 4",
    leads,
    "MultiMind beside each baseline, against people. Every difference is in its favour, and every interval covers zero.",
)

# %% [markdown]
# ## The answer


# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
def gap(table, comparison):
    return tested[table].points[comparison].text(1)


def survivors(table):
    return f"{(tested[table].Holm < alpha).sum()} of {len(tested[table])}"


overturned({"the headline has support": tested["Table 1"].p.max() < alpha})
prose(f"""
**The headline has support.** In Table 1, MultiMind's narrowest lead is
{gap("Table 1", "less LLM-instructed")} [points](./glossary.md#points), with p =
{tested["Table 1"].p.max():.3f}. The claim that it beats *all* four baselines rests on that
weakest test alone, and needs no correction. Taken as separate findings, {survivors("Table 1")}
survive Holm's, and in Figure 4, {survivors("Figure 4")}.

**Why it wins is mostly not shown.** MCTS does beat depth-first search, by
{gap("Table 3", "MCTS, 500 less depth-first, 500")} points. But its lead over random search,
{gap("Table 3", "MCTS, 500 less random, 500")}, could be luck. So could the gain from more
iterations, and the {gap("Figure 5", "both less neither")} points from faces and tones.

**The study with people is too small to say.** A claim that these data do not support may still
be true, and [the next chapter](./26_significance.ipynb) asks how many games it would take to
know.
""")

# %% [markdown]
# ## Exercises

# %% [markdown]
# ### Exercise 1: Predict
#
# The five kinds' wins as the Werewolf have to add up to the games that the Werewolf won. Do they,
# and do the village's agree?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# A village has four seats, so divide its wins by four. The two then add up to exactly 400. That
# shows that we recovered the counts, and that there was no draw.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
# A village has four seats. That the two add up to 400 shows that we recovered the counts, and that there was no draw.
wolf_games, village_seats = (sum(w for w, _ in side.values()) for side in list(sides.values())[:2])
print(wolf_games, "+", village_seats / 4, "=", wolf_games + village_seats / 4)

# %% [markdown]
# ### Exercise 2: Write it
#
# A paper gives a rate to one decimal, and the number of trials. Find the counts that could lie
# behind it.


# %% tags=["attempt", "remove-output"]
def possible_wins(percent, trials):
    """The set of the numbers of wins whose rate rounds to this percentage, at one decimal."""
    return ...


check(possible_wins)

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Try every count from none to all, and keep those that round to the rate. If none does, the paper
# has a misprint.


# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
def possible_wins(percent, trials):
    """The set of the numbers of wins whose rate rounds to this percentage, at one decimal."""
    return {wins for wins in range(trials + 1) if round(100 * wins / trials, 1) == percent}


check(possible_wins)

# %% [markdown]
# ### Exercise 3: Investigate
#
# Suppose that all five agents were alike, and won 42.3% of their seats. How often would the best
# of them lead the second by 7.5 points, as MultiMind does?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Hardly ever. To lead by that much, one agent has to be lucky while none of the other four is.
# This is the best case for the headline.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
seats = np.array([trials for _, trials in overall.values()])
rates = np.sort(np.random.default_rng(seed).binomial(seats, 0.423, (100_000, 5)) / seats)
print(f"{(rates[:, -1] - rates[:, -2] >= 0.075).mean():.1%} of the time.")
