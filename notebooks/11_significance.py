# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 11. Statistical significance: does a plan win more games?
#
# The paper ([Zhang et al., 2025](./references.md#zhang-et-al-2025)) reports that its agent wins
# 49.8% of its games, against 42.3% for the best of four other LLM agents. But a win rate is a coin
# that has been tossed a few hundred times, and two equal coins seldom come out level. How can we
# tell a real gain from luck?
#
# This chapter builds four tools for that: intervals, power, pairing, and a correction for many
# tests. We use them on a tournament of our own, whose games are **simulated**, and on **the
# paper's** numbers, which come with no interval and no test.

# %% tags=["parameters"]
seed = 0
n_games = 4000  # in each arm of the tournament
n_players = 5
rules = "paper"  # paper or official
deck = []  # three more cards than players
opponents = "bayes"  # a kind, or kinds with commas
other_opponents = "cloned"  # a second table, or "" for none
checkpoint = "auto"  # Foresight, or a model of your own
workers = 2
games_file = ""  # games of your own to rank, such as an LLM's

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Imports
import numpy as np
import pandas as pd
from scipy.stats import fisher_exact
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.power import NormalIndPower
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_effectsize

from multimind.arena import arm_results, compare, fallback_warning, standings, table_size
from multimind.corpora import read_games
from multimind.display import (
    Interval,
    PowerCalculator,
    change,
    diagram,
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
from multimind.players import player
from multimind.reasoner.checkpoint import self_play_model
from multimind.results import report_findings

use_style()

# %% [markdown]
# ## How sure is a win rate?
#
# In the paper's Table 1, MultiMind won in 211 of its 424 seats, and the best baseline in 169 of 400.
# Play those games again, and both counts would change. The *standard error* says by about how much.
# For a rate $p$ from $n$ independent trials, it is $\sqrt{p (1 - p) / n}$. That comes to 2.4
# [points](./glossary.md#points) for MultiMind, and 2.5 for the baseline.
#
# For a difference between two independent rates, we add the squares of their errors and take the
# root, which gives 3.5 points. An estimate lands within 1.96 standard errors of the truth 95 times
# in 100. So the 95% [interval](./glossary.md#interval) for the lead is 7.5 ± 6.8 points.
#
# The function below uses a refinement of that recipe, which also works for small counts. It adds a
# [p-value](./glossary.md#p-value), from Fisher's exact test: the chance of a gap at least this large
# between two players who were really equal. A result with p below 0.05 is called *significant*. In
# this book we say that it is *clear*.


# %%
def difference(first, second):
    """One win rate less another, in points. Each is given as (wins, trials)."""
    low, high = confint_proportions_2indep(*first, *second, method="newcomb")
    gap = first[0] / first[1] - second[0] / second[1]
    p = fisher_exact([[wins, trials - wins] for wins, trials in (first, second)]).pvalue
    return Interval(100 * gap, 100 * low, 100 * high), p


headline, p = difference((211, 424), (169, 400))
print(f"A lead of {headline:.1f} points, with p = {p:.3f}")

# %% [markdown]
# The interval is above zero, so the paper's headline has support. But its games leave open whether
# the lead is one point or fourteen.
#
# ## How many games would it take?
#
# [Power](./glossary.md#power) is the chance that an experiment finds a difference that is really
# there. It is usual to ask for 80%, which takes a true difference of about 2.8 standard errors. The
# error shrinks with the square root of the number of games, so a difference half as large needs four
# times the games. Here are three of the paper's experiments, supposing that each difference is just
# what it reports.

# %%
calculator, powers = NormalIndPower(), []
for claim, rate, other_rate, seats in [
    ("Table 1: against the best baseline", 0.498, 0.423, 424),
    ("Table 3: MCTS against breadth-first search", 0.66, 0.61, 100),
    ("Figure 5: with faces and tones, and without", 103 / 160, 100 / 160, 160),
]:
    effect = proportion_effectsize(rate, other_rate)
    needed = calculator.solve_power(effect, alpha=0.05, power=0.8)
    powers.append((claim, seats, f"{calculator.power(effect, seats, 0.05):.0%}", round(needed)))
powers = pd.DataFrame(powers, columns=["claim", "seats played", "power", "seats for 80%"])
show(powers, caption="The power of three of the paper's experiments. Seats are for each agent.")

# %% [markdown]
# None reaches 80%, and the last two would nearly always miss the difference that they report. So
# work out the size of an experiment before you run it.
#
# ### The power calculator
#
# Try your own numbers. The last knob is the subject of the next section.

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# The calculator
PowerCalculator(49.8, 42.3, 424)

# %% [markdown]
# ## The tournament
#
# Now for our own experiment. With everything else held fixed, does a speaker win more when a belief
# model plans what it says? We take one speaker, who talks and votes as `bayes` does, and give it four
# kinds of plan.
#
# | Plan | What the speaker adds to its statement |
# |---|---|
# | No plan | Nothing |
# | A random plan | Acts drawn at random. This shows what merely saying more is worth |
# | The paper's recipe | What MCTS finds with [a Transformer trained as the paper's was](./08_training.ipynb) |
# | Foresight | What MCTS finds with [our own belief model](./12_foresight.ipynb), or with yours if you set `checkpoint` |
#
# The first two are *controls*, which the two planners have to beat.

# %%
size = table_size(n_players, deck)
agent = player("multimind", checkpoint=checkpoint)
RECIPE, OURS = "the paper's recipe", "Foresight" if checkpoint == "auto" else "your model"
CONTROLS = {
    "no plan": "multimind:search=none",
    "a random plan": player(agent, search="random", budget=1),
}
PLANNERS = {RECIPE: player("multimind", checkpoint=self_play_model(size)), OURS: agent}

# %% [markdown]
# Each speaker in turn takes one seat among the opponents, and its run of games is called an
# [arm](./glossary.md#arm). The book's own run has two tables of opponents: `bayes`, from whose games
# both models learned, and `cloned`, whose habits were fitted to GPT-4's games and whom neither model
# has met. The comparisons, their sizes and their seed were
# [fixed before the run](./plan.md#the-tournament).

# %%
TABLE = {"seed": seed + 11000, "n_players": n_players, "rules": rules, "deck": deck}
arms = {
    among: arm_results(CONTROLS | PLANNERS, among, n_games, workers=workers, **TABLE)
    for among in dict.fromkeys([opponents, other_opponents or opponents])
}
rates = pd.DataFrame(
    {"among": among, "plan": name, "wins, %": percent_interval(rows.won).text(1)}
    | {"votes received": rows.votes_received.mean()}
    for among in arms
    for name, rows in arms[among].items()
)
show(rates, 2, caption=f"Each arm by itself, over {n_games:,} games. A draw counts as no win.")

# %% [markdown]
# It is tempting to see whether two of these intervals overlap, and to stop there. That would waste
# most of what the games can tell us.
#
# ## Paired games
#
# Much of a game's result is the luck of the deal. We can take that luck out, because every arm met
# the same deals in the same seats, and made the same night moves. The games are
# [paired](./glossary.md#paired), so we can compare them one by one.

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# A diagram
diagram(
    "paired", "Paired games. A lucky deal helps both arms, and so it drops out of their difference."
)

# %% [markdown]
# For each deal, we subtract the control's result from the planner's. That gives 1 if only the planner
# won, −1 if only the control did, and 0 if the plan made no difference.

# %%
planned, unplanned = arms[opponents][OURS], arms[opponents]["no plan"]
gaps = planned.won - unplanned.won
print(f"Only the planner won {sum(gaps == 1)} games, and only the control {sum(gaps == -1)}.")
print(f"The other {sum(gaps == 0):,} ended the same way for both.")

# %% [markdown]
# The gain is the mean of those differences. Its standard error is their standard deviation over
# $\sqrt{n}$, and every zero makes that smaller. Compare it with the error that we would get by
# treating the arms as independent.

# %%
paired_error = gaps.std() / np.sqrt(n_games)
unpaired_error = np.sqrt((planned.won.var() + unplanned.won.var()) / n_games)
print(f"Unpaired: {100 * gaps.mean():.1f} ± {196 * unpaired_error:.1f} points")
print(f"Paired:   {100 * gaps.mean():.1f} ± {196 * paired_error:.1f} points")
print(f"compare:  {change(compare(planned, unplanned)):.1f}")

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
prose("The last line is the module's `compare`, which does the paired sum: a *paired t test*.")
if 0 < paired_error < unpaired_error:
    prose(f"""
    Without pairing, it would take {(unpaired_error / paired_error) ** 2:.1f} times as many games to be
    as sure.
    """)

# %% [markdown]
# ## Counting what we tried
#
# We have two planners and two controls at each table. We also have two measures: wins, and the votes
# that the speaker receives, which are what the planner tries to avoid. That makes many tests, and
# each gives luck another try. Among twenty comparisons of equals, one will probably look clear.
#
# [Holm's method](./glossary.md#holms-method) ([Holm, 1979](./references.md#holm-1979)) keeps the
# chance of *any* false finding in a family of tests below 5%. It multiplies the smallest of $m$
# p-values by $m$, the next by $m - 1$, and so on, and never lets a later one fall below an earlier
# one. So 0.001, 0.02, 0.04 and 0.3 become 0.004, 0.06, 0.08 and 0.3.


# %%
def holm(p_values):
    return multipletests(p_values, method="holm")[1]


print(holm([0.001, 0.02, 0.04, 0.3]))

# %% [markdown]
# Three of those four looked clear alone, and one survives. We put all of the tournament's tests in one
# family, so that the paper's recipe and our own model are held to the same standard.

# %%
tests = []
for among in arms:
    for planner in PLANNERS:
        for control in CONTROLS:
            effect = compare(arms[among][planner], arms[among][control])
            for measure in ("won", "votes_received"):
                found = change(effect, measure), effect.p[measure]
                tests.append((measure, among, planner, control, *found))
KEYS = ["measure", "among", "planner", "control"]
tests = pd.DataFrame(tests, columns=[*KEYS, "difference", "p"]).set_index(KEYS)
tests["holm"] = holm(tests.p)

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figures, and fold the numbers
MEASURES = {"won": "wins (points)", "votes_received": "votes received a game"}
for measure, better in {"won": "Right", "votes_received": "Left"}.items():
    for ax, among in zip(panels(len(arms), 2.8, "x"), arms, strict=True):
        found = tests.xs((measure, among), level=("measure", "among"))
        stars = [" *" * (p < 0.05) for p in found.holm]
        labels = [f"{a}\nless {b}{star}" for (a, b), star in zip(found.index, stars, strict=True)]
        plot_intervals(dict(zip(labels, found.difference, strict=True)), ax, MEASURES[measure])
        ax.set(title=f"among {among}")
    figure(
        f"tournament-{measure.replace('_', '-')}",
        f"The change in {MEASURES[measure]}, with 95% intervals. {better} of the line favours the planner. A star marks what survives Holm's correction.",
    )


def with_p_values(rows):
    """For display, with headers that say what the last two columns hold."""
    written = {"p alone": rows.p, "p after Holm's correction": rows.holm}
    written = {name: p.map("{:.2g}".format) for name, p in written.items()}
    return rows.drop(columns=["p", "holm"]).assign(**written)


numbers = with_p_values(tests.reset_index()).replace({"measure": MEASURES})
show(numbers, 2, caption="Every test of the tournament: the planner less the control.", folded=True)

# %% [markdown]
# Each interval is for one comparison alone. So it can miss zero and still earn no star.
#
# ## The paper's own numbers
#
# The paper gives enough counts for us to test its claims in the same way. Every number that goes into
# this section is **the paper's**, and only the statistics are ours. We cannot pair its games. Nor can
# we test its mean votes received, since it does not give their spread.
#
# Three of its results set MultiMind beside four baselines. Table 1 has mixed teams. Figure 4 has whole
# teams, and we pool a kind's five cells of 30 games on each side. Table 4 has 80 games against people,
# for which we take an even share of the seats, 64 a kind.

# %%
BASELINES = ["ReAct", "Belief", "LLM-instructed", "RL-instructed"]
COUNTS = {  # for the baselines in that order, and last for MultiMind
    ("Table 1", "wins"): ([158, 151, 169, 158, 211], [418, 381, 400, 377, 424]),
    ("Figure 4", "wins as the village"): ([35, 37, 43, 55, 67], [150] * 5),
    ("Figure 4", "wins as the Werewolf"): ([98, 95, 102, 105, 113], [150] * 5),
    ("Table 4", "wins"): ([17, 22, 22, 26, 27], [64] * 5),
    ("Table 4", "the person's votes"): ([20, 18, 15, 14, 12], [64] * 5),
}
claims = []
for (source, measure), (hits, trials) in COUNTS.items():
    *others, multimind = zip(hits, trials, strict=True)
    for baseline, other in zip(BASELINES, others, strict=True):
        claims.append((source, f"{measure}, MultiMind less {baseline}", multimind, other))

# %% [markdown]
# The rest compare variants of the agent. Each played 100 games in Tables 2 and 3, and 160 in Figure 5.
# We correct within each table and not over the whole paper, which is the kinder choice.

# %%
claims += [
    ("Table 2", "1,000 iterations less 500", (67, 100), (66, 100)),
    ("Table 2", "500 iterations less 200", (66, 100), (51, 100)),
    ("Table 2", "the Transformer less an LLM as the reasoner", (51, 100), (53, 100)),
    ("Table 3", "MCTS less random search", (66, 100), (57, 100)),
    ("Table 3", "MCTS less depth-first search", (66, 100), (44, 100)),
    ("Table 3", "MCTS less breadth-first search", (66, 100), (61, 100)),
    ("Figure 5", "faces and tones less neither", (103, 160), (100, 160)),
]
paper = pd.DataFrame(
    [(source, claim, *difference(one, other)) for source, claim, one, other in claims],
    columns=["source", "comparison", "points", "p"],
)
paper["holm"] = paper.groupby("source").p.transform(holm)
tally = paper.assign(tests=1, clear_alone=paper.p < 0.05, clear_after_Holm=paper.holm < 0.05)
tally = tally.groupby("source")[["tests", "clear_alone", "clear_after_Holm"]].sum()
show(tally.reset_index(), caption="How many of the paper's differences its own games make clear.")

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure, and fold the numbers
variants = paper[paper.source.isin(["Table 2", "Table 3", "Figure 5"])]
labels = [
    claim.replace(" less ", "\nless ").replace(" as the reasoner", "") + " *" * (p < 0.05)
    for claim, p in zip(variants.comparison, variants.holm, strict=True)
]
plot_intervals(dict(zip(labels, variants.points, strict=True)), panel(3.8), "wins (points)")
figure(
    "paper-variants",
    "The paper's comparisons of its own variants, with our 95% intervals. Only MCTS's lead over depth-first search survives the correction.",
)
show(with_p_values(paper), 1, caption="Every test of the paper's numbers.", folded=True)

# %% [markdown]
# The headline is that MultiMind beats *all* four baselines. That one claim needs every test of Table 1
# to pass, so it rests on the weakest and needs no correction. It passes, as we saw at the start. (These
# tests treat the seats as independent, though teammates win together.)
#
# Why it wins is mostly not shown. The leads from more iterations, from MCTS over random search, and
# from faces and tones could all be luck, and the study with people is too small to say. An interval
# that covers zero does not show that there is no effect, either. The paper finds its Transformer level
# with an LLM as the reasoner, but the interval allows a gap of over ten points either way.
#
# ## The answer

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
gain, clear = tests.difference, tests.holm < 0.05
prose(
    f"Here is each planner beside no plan, over {n_games:,} games an arm at {size} seats under the `{rules}` rules."
)
prose(
    "\n".join(
        f"- Among `{among}`, {planner} changes the win rate by "
        f"{gain['won', among, planner, 'no plan']:.1f} points, and the votes received by "
        f"{gain['votes_received', among, planner, 'no plan']:.2f} a game."
        for among in arms
        for planner in PLANNERS
    )
)


def beats(planner, control, among, measure="won"):
    key = measure, among, planner, control
    return clear[key] and (gain[key].mean > 0) == (measure == "won")


first, *others = arms
conclusions = {
    "our planner wins more than both controls at the first table": all(
        beats(OURS, c, first) for c in CONTROLS
    ),
    f"the gain of {RECIPE} over no plan is unclear": not any(
        clear["won", a, RECIPE, "no plan"] for a in arms
    ),
    "both planners draw fewer votes than no plan": all(
        beats(planner, "no plan", among, "votes_received") for planner in PLANNERS for among in arms
    ),
}
if not overturned(conclusions):
    prose(f"""
    Both planners do what they aim at: they draw fewer votes. But being suspected less is not the same
    as winning more. Among `{first}`, {OURS} clearly wins more than both controls, while {RECIPE} has no
    clear gain over no plan.
    """)
for among in others:
    unclear = not clear["won", among, OURS, "no plan"]
    if not overturned({"our planner's gain is unclear at the second table": unclear}):
        prose(f"Among `{among}`, these games do not show that {OURS} wins more than no plan.")

ours = tests.reset_index().assign(games=n_games)
ours["comparison"] = ours.planner + " less " + ours.control + ", among " + ours.among
theirs = paper.rename(columns={"points": "difference"}).assign(measure="the paper's own games")
theirs["comparison"] = "the paper's " + paper.source + ": " + paper.comparison
theirs["games"] = [trials for _, _, (_, trials), _ in claims]
found = pd.concat([ours, theirs], ignore_index=True)
report_findings("significance", found.join(pd.DataFrame(list(found.difference))))

# %% [markdown]
# These gains cannot be set against the paper's 7.5 points. Its listeners are LLMs, whom a statement may
# sway far more than it sways ours. [The next chapter](./12_foresight.ipynb) measures how much even a
# perfect belief model could gain at our table. To test the paper's LLM agent takes
# [an LLM of your own](./19_replication.ipynb). If you have such games, give their file as `games_file`,
# and their players are ranked here.

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Rank the games of `games_file`
if games_file:
    ranking = standings(read_games(games_file))
    show(ranking, 2, caption="Your games. Low and high bound a 95% interval for the win rate.")
    print(fallback_warning(ranking))

# %% [markdown]
# ## Exercises

# %% [markdown]
# ### Exercise 1: Predict
#
# You test 20 useless changes, each at the 5% level. How likely is it that at least one looks real?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# If the tests are independent, all twenty pass quietly with the chance $0.95^{20}$. So at least
# one looks real 64% of the time.

# %% [markdown]
# ### Exercise 2: Write it
#
# Write Holm's method. The smallest of $m$ p-values must be at most $\alpha / m$, the next at most
# $\alpha / (m - 1)$, and so on until one fails.


# %% tags=["attempt", "remove-output"]
def holm_count(p_values, level):
    """How many of a list of p-values survive."""
    return ...


check(holm_count)

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Sort them, and ease the bar at each step. Stop at the first failure, even if a later one would
# pass its own bar.


# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
def holm_count(p_values, level):
    """How many of a list of p-values survive."""
    for passed, p in enumerate(sorted(p_values)):
        if p > level / (len(p_values) - passed):
            return passed
    return len(p_values)


check(holm_count)

# %% [markdown]
# ### Exercise 3: Investigate
#
# Does a 95% interval really hold the truth 95 times in 100? Suppose that a plan turns a loss into a win
# in 6% of games, and a win into a loss in 4%. Simulate many paired experiments of 1,000 games, and of 20.

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# With 1,000 games it does. With 20 it falls short, because an experiment may then have no game in
# which the arms differ, and so no spread from which to judge its error. `compare` gives a wider
# interval in that case.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
rng = np.random.default_rng(seed)
for n in (1000, 20):
    draws = rng.choice([1, -1, 0], (2000, n), p=[0.06, 0.04, 0.9])
    covers = abs(draws.mean(1) - 0.02) <= 1.96 * draws.std(1, ddof=1) / np.sqrt(n)
    print(f"With {n} games, {covers.mean():.0%} of the intervals hold the true gain.")

# %% [markdown]
# ### Exercise 4: Investigate
#
# A researcher tests a useless plan after every 50 games, up to 1,000, and stops at the first clear
# result. How often do they find one?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# More than one time in five, though there is nothing to find. Each look is another try for luck.
# That is why the size of an experiment has to be fixed before it starts.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
draws = np.random.default_rng(seed).choice([1, -1, 0], (2000, 1000), p=[0.05, 0.05, 0.9])
looks = np.arange(50, 1001, 50)
alarms = abs(draws.cumsum(1)[:, looks - 1]) > 1.96 * draws.std() * np.sqrt(looks)
print(f"With one look {alarms[:, -1].mean():.0%}, and with twenty {alarms.any(1).mean():.0%}.")
