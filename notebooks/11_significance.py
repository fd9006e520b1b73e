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
# Since [chapter 2](./02_game.ipynb) we have put an interval on every mean. Now we learn to test a
# claim: how to measure surprise, how many games to play, and what to do when we ask many questions
# at once. Then we put the agent that we have built to the test, in **simulated** games. We also
# test **the paper's** own numbers, which come with no interval and no test.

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
from itertools import product

import numpy as np
import pandas as pd
from scipy.stats import fisher_exact, norm
from statsmodels.stats.proportion import confint_proportions_2indep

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
# ## Could it be luck?
#
# Here is a made-up experiment. A player with a plan and a player with none each play the same 100
# deals. In 92 of them, both win or both lose. In the other eight only one of them wins, and seven
# times it is the planner. Is the plan any good?
#
# A sceptic says that it is worth nothing, and that the planner was lucky. This is called the
# [null hypothesis](./glossary.md#null-hypothesis). It is useful because it is exact enough to
# calculate with. If the sceptic is right, then each of the eight deals was as likely to go one way
# as the other, like the toss of a coin. So we ask how often eight tosses come out as lopsided as
# ours.
#
# There are 2⁸ = 256 ways for them to fall, all equally likely. One of those gives the planner every
# deal. Eight give it seven, since any one deal can be the exception. Here is the whole count.
#
# | Deals for the planner | 0 | 1 | 2 | 3 | 4 | 5 | 6 | 7 | 8 |
# |---|---|---|---|---|---|---|---|---|---|
# | Ways | **1** | **8** | 28 | 56 | 70 | 56 | 28 | **8** | **1** |
#
# We count both ends, because we would have been just as struck had the planner *lost* seven of the
# eight. That makes the test *two-sided*, as all of ours are. The bold cells hold 18 of the 256
# ways, or 0.07. This number is the [p-value](./glossary.md#p-value): the chance of a result at
# least as extreme as ours, if the null hypothesis is true. In code, we write 1 for a deal that goes
# to the planner and −1 for one that does not, so that our result adds up to 6.

# %%
totals = np.array([sum(tosses) for tosses in product([1, -1], repeat=8)])
print(f"p = {np.mean(abs(totals) >= 6):.3f}")

# %% [markdown]
# So a useless plan would look this striking about once in 14 experiments. By custom, a result is
# called *significant* if its p-value is below 0.05, and that bar is the test's *level*. In this
# book we say *clear*, since "significant" sounds as though it meant "large". Seven of eight is not
# clear.
#
# A p-value is easy to misread, in three ways.
#
# - It is not the chance that the plan is useless. It is the chance of the data given the
#   hypothesis, and [chapter 3](./03_listener.ipynb) showed that to turn such a thing round we need
#   a prior.
# - A large one does not show that the plan is useless. With only eight deals to go by, a good plan
#   could easily have failed this test.
# - A small one does not show that the gain is large. With enough games, the slightest gain becomes
#   clear. So we always give the difference and its interval too.
#
# ## How sure is a win rate?
#
# With hundreds of games we cannot list all the ways, but we no longer need to. The mean of many
# games follows a bell curve, or *normal distribution*, whose width is the
# [standard error](./glossary.md#standard-error). A game is a 1 with probability $w$ and otherwise a
# 0, and such a number has a variance of $w(1 - w)$. So a win rate from $n$ games has a standard
# error of $\sqrt{w(1 - w)/n}$.
#
# Take the paper's Table 1, which counts one result for each seat that an agent filled.
#
# | Agent | Wins | Seats | Rate | Standard error |
# |---|---|---|---|---|
# | MultiMind | 211 | 424 | 49.8% | √(0.498 × 0.502 / 424) = 2.43 points |
# | The best baseline | 169 | 400 | 42.3% | √(0.423 × 0.577 / 400) = 2.47 points |
#
# The lead is 7.5 [points](./glossary.md#points). Either rate may be off, and the variances of
# independent errors add, even when we subtract the rates. So the lead has a standard error of
# √(2.43² + 2.47²) = 3.46, and it lies 7.5 / 3.46 = 2.17 standard errors from zero. That ratio is
# called $z$:
#
# $$ z = \frac{w_1 - w_2}{\sqrt{w_1 (1 - w_1) / n_1 + w_2 (1 - w_2) / n_2}} . $$
#
# The p-value is the share of a bell curve that lies further than $z$ from its centre, on either
# side. SciPy's `norm.cdf(x)` gives the share that lies below `x`, so we take the lower end and
# double it.


# %%
def error_of(w1, n1, w2, n2):
    """The standard error of a difference between two independent rates."""
    return np.sqrt(w1 * (1 - w1) / n1 + w2 * (1 - w2) / n2)


z = (211 / 424 - 169 / 400) / error_of(211 / 424, 424, 169 / 400, 400)
print(f"z = {z:.2f}, p = {2 * norm.cdf(-z):.3f}")

# %% [markdown]
# The p-value is 0.03, so the lead is clear. The bar of 0.05 falls at $z = 1.96$, which is the same
# 1.96 that makes a 95% [interval](./glossary.md#interval). So "p is below 0.05" and "the interval
# leaves out zero" are two ways to say one thing. Here the interval is 7.5 ± 6.8 points.
#
# The bell curve is a poor guide when the counts are small, and some of the paper's are. For those
# we use two library functions: Newcombe's interval for a difference of two rates, and *Fisher's
# exact test*. That test counts ways, as we did for the eight deals: the ways to share out all the
# wins among all the seats.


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
# The answer is much the same. The paper's headline has support, but its games leave open whether
# the lead is one point or fourteen. Both calculations treat the seats as independent, though
# teammates win together. The paper does not give enough detail to allow for that.
#
# ## How many games would it take?
#
# A test can go wrong in two ways, which are those of [the perceiver](./06_perceiver.ipynb). It can
# raise a false alarm, and the level holds the chance of that to 5%. Or it can miss a gain that is
# really there. The chance that it does *not* miss is its [power](./glossary.md#power).
#
# Suppose that MultiMind's true lead is 7.5 points, and that we repeat the paper's experiment. To
# count as clear, the lead that we measure has to pass 1.96 × 3.46 = 6.8 points. It will scatter
# about the truth, with a standard error of 3.46. The figure shows both possibilities.

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
leads, ax = np.linspace(-12, 20, 321), panel(2.6)
for truth, style in {0: "--", 7.5: "-"}.items():
    curve = norm.pdf(leads, truth, 3.46)
    ax.plot(leads, curve, style, label=f"the true lead is {truth}")
    ax.fill_between(leads, curve, where=abs(leads) > 6.8, alpha=0.3)
ax.set(xlabel="the lead that is measured (points)", ylabel="how likely", yticks=[])
ax.legend(ncols=2, loc="lower center", bbox_to_anchor=(0.5, 1))
figure(
    "power",
    "What an experiment of the paper's size might measure. The shaded results are called clear. Under the dashed curve they are false alarms, and under the solid one their share is the power.",
)

# %% [markdown]
# The true lead is only 2.17 − 1.96 = 0.21 standard errors above the bar, and 58% of a bell curve
# lies above −0.21. So the power is 58%. Four times in ten, a faithful repeat would fail to confirm
# a lead that is real.
#
# It is usual to ask for 80%. Four fifths of a bell curve lie above −0.84, so the truth has to be
# 1.96 + 0.84 = 2.8 standard errors from zero. That is the size of difference that our tables say an
# experiment *could detect*. For rates near a half, with $n$ games for each player, the standard
# error is $\sqrt{0.5/n}$. Setting a difference $d$ equal to 2.8 of those gives
#
# $$ n = \frac{2.8^2 \times 0.5}{d^2} \approx \frac{4}{d^2} . $$
#
# To detect 10 points takes about 4 / 0.1² = 400 games each. Five points take 1,600, and one point
# takes 40,000. The next cell finds the power of three of the paper's experiments, and the seats
# that would bring $z$ to 2.8, since $z$ grows with $\sqrt{n}$. It supposes that each true
# difference is just what the paper reports, and that both agents had the same number of seats.

# %%
powers = []
for claim, w1, w2, n in [
    ("Table 1: against the best baseline", 0.498, 0.423, 424),
    ("Table 3: MCTS against breadth-first search", 0.66, 0.61, 100),
    ("Figure 5: with faces and tones, and without", 103 / 160, 100 / 160, 160),
]:
    z = (w1 - w2) / error_of(w1, n, w2, n)
    power = norm.cdf(z - 1.96) + norm.cdf(-z - 1.96)  # both shaded ends
    powers.append((claim, n, f"{power:.0%}", f"{n * (2.8 / z) ** 2:,.0f}"))
powers = pd.DataFrame(powers, columns=["claim", "seats", "power", "seats for 80%"])
show(powers, caption="The power of three of the paper's experiments.")

# %% [markdown]
# None reaches 80%, and the last two would nearly always miss the difference that they report. A
# power worked out from the reported difference only restates the p-value, though. The time for this
# sum is *before* an experiment: choose the smallest gain that you would care about, and find the
# games that it needs.
#
# ### The power calculator
#
# Try your own numbers. Start by finding how many games would bring the paper's headline to 80%. The
# last knob says how far the two players tend to win the *same* games, from 0 for not at all. We
# come to that under “Paired games”.

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# The calculator
PowerCalculator(49.8, 42.3, 424)

# %% [markdown]
# ## The tournament
#
# Now for our own experiment. With everything else held fixed, does a speaker win more when a belief
# model plans what it says? We take one speaker, who talks and votes as `bayes` does, and give it
# four kinds of plan.
#
# | Plan | What the speaker adds to its statement |
# |---|---|
# | No plan | Nothing |
# | A random plan | Acts drawn at random |
# | The paper's recipe | What MCTS finds with [a Transformer trained as the paper's was](./08_training.ipynb) |
# | Foresight | What MCTS finds with our own belief model, or with yours if you set `checkpoint` |
#
# [The next chapter](./12_foresight.ipynb) builds Foresight, and for now it is just a second model.
# The first two rows are *controls*, and each answers a doubt. Without the first, we would not know
# whether a plan gains anything. Without the second, we might credit the model with what comes of
# merely saying more.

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
# Each speaker in turn takes one seat among the opponents, and its run of games is one
# [arm](./glossary.md#arm). The book's own run has two tables of opponents: `bayes`, from whose
# games both models learned, and `cloned`, whose habits were fitted to GPT-4's games and whom
# neither model has met. The comparisons, their sizes and their seed were
# [fixed before the run](./plan.md#the-tournament). Here is each arm by itself.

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
# It is tempting to see whether two of these intervals overlap, and to stop there. But two intervals
# can overlap while their difference is clear. We have to put an interval on the difference itself,
# and here we can do much better than the last section's formula.
#
# ## Paired games
#
# Much of a game's result is the luck of the deal. We can take that luck out, as we did for losses
# in [chapter 8](./08_training.ipynb), because every arm met the same deals in the same seats, and
# made the same night moves. The games are [paired](./glossary.md#paired).

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# A diagram
diagram(
    "paired", "Paired games. A lucky deal helps both arms, and so it drops out of their difference."
)

# %% [markdown]
# Go back to our made-up 100 deals, and suppose that they fell like this. The *gap* is the planner's
# result less the control's.
#
# | Who won | Both | Neither | Only the planner | Only the control |
# |---|---|---|---|---|
# | Deals | 46 | 46 | 7 | 1 |
# | Gap | 0 | 0 | 1 | −1 |
#
# The planner wins 53 and the control 47. Taken as independent, those rates differ by 6 points with
# a standard error of 7.1. Now use the gaps. Their mean is the same 0.06. Their squared distances
# from it add up to 92 × 0.06² + 7 × 0.94² + 1.06² = 7.64, so their standard deviation is $s$ =
# √(7.64 / 99) = 0.278. The standard error is $s / \sqrt{100}$, or 2.8 points. Every deal on which
# the two agree has made it smaller.
#
# The mean gap over its standard error is called $t$, and is read as $z$ was. This is the *paired t
# test*:
#
# $$ t = \frac{\text{mean gap}}{s / \sqrt{n}} . $$
#
# The function below finds both errors. We give it the made-up deals, and then two of the real arms.


# %%
def both_errors(planned, control):
    gaps, n = 100 * (planned - control), len(planned)
    unpaired = 100 * error_of(planned.mean(), n, control.mean(), n)
    paired = gaps.std(ddof=1) / np.sqrt(n)
    print(f"gain {gaps.mean():.1f}, errors {unpaired:.1f} and {paired:.1f}")
    return unpaired, paired


counts = [46, 46, 7, 1]
both_errors(np.repeat([1, 0, 1, 0], counts), np.repeat([1, 0, 0, 1], counts))
planned, unplanned = arms[opponents][OURS], arms[opponents]["no plan"]
unpaired, paired = both_errors(planned.won, unplanned.won)
print(f"compare: {change(compare(planned, unplanned)):.1f}")

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
prose("""
The first line has our 7.1 and 2.8, and the second is the tournament's. The third comes from the
module's `compare`, which makes the paired test. From its result, `change` picks the gain and its 95% interval.
""")
if 0 < paired < unpaired:
    prose(f"""
    Games go with the square of the error, so without pairing, the tournament would need
    {(unpaired / paired) ** 2:.1f} times as many to be as sure.
    """)

# %% [markdown]
# One caution. Our made-up deals have $t$ = 6 / 2.8, or about 2.2, which passes the bar, although
# the exact count gave p = 0.07. The t test leans on the bell curve, and eight deals that differ are
# too few for that. When the arms differ in only a handful of games, trust the count. It is called
# the *sign test*, or [McNemar's](./references.md#mcnemar-1947) exact test.
#
# ## Counting what we tried
#
# We have two planners and two controls at each table. We also have two measures: wins, and the
# votes that the speaker receives, which are what the planner tries to avoid. At two tables that
# makes 16 tests, and each gives luck another try. If no plan did anything, and the tests were
# independent, all 16 would stay quiet with a chance of only 0.95¹⁶ = 0.44. More often than not, we
# would have something to announce.
#
# So we treat the tests as one *family*, and hold the chance of *any* false alarm in it to 5%. The
# simplest way is *Bonferroni's*: with $m$ tests, give each a level of $0.05/m$. The chance that at
# least one goes off is no more than the sum of their chances, which is 0.05. It comes to the same
# to multiply each p-value by $m$.
#
# [Holm's method](./glossary.md#holms-method) ([Holm, 1979](./references.md#holm-1979)) makes the
# same promise, and misses less. Sort the p-values, and multiply the smallest by $m$. If that one is
# clear, only $m - 1$ are still in doubt, so multiply the next by $m - 1$, and so on. No test may
# come out better than the one before it. Here is a family of four.
#
# | p-value | Times | Product | Highest so far | Clear? |
# |---|---|---|---|---|
# | 0.001 | 4 | 0.004 | 0.004 | Yes |
# | 0.015 | 3 | 0.045 | 0.045 | Yes |
# | 0.040 | 2 | 0.080 | 0.080 | No |
# | 0.045 | 1 | 0.045 | 0.080 | No |
#
# The fourth column holds the *corrected* p-values. In the code, `np.argsort` gives the places of
# the values, from the smallest to the largest.


# %%
def holm(p_values):
    p, highest = np.array(p_values), 0
    for done, place in enumerate(np.argsort(p)):
        highest = max(highest, (len(p) - done) * p[place])
        p[place] = min(highest, 1)
    return p


print(holm([0.001, 0.015, 0.04, 0.045]))

# %% [markdown]
# All four looked clear alone, and two survive. Bonferroni's rule would have kept only the first.
# Later chapters take the same method from the statsmodels library, as `multipletests`.
#
# No correction can count tests that are never reported. A researcher who tries several seeds,
# measures or sizes, and shows the best, has made a family in secret. That is why we write the tests
# down before we play. Now we make all of the tournament's, in one family, so that the paper's
# recipe and our own model are held to the same standard.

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
# Read the two figures together. The second asks whether a planner does what it aims at, and the
# first whether that wins games. In each, compare a planner's lead over no plan with its lead over a
# random one: only the latter can be credited to its model. Each interval is for one comparison
# alone, so it can miss zero and still earn no star.
#
# ## The paper's own numbers
#
# The paper gives enough counts for us to test its claims in the same way. Every number that goes
# into this section is **the paper's**, and only the statistics are ours. We cannot pair its games.
# Nor can we test its mean votes received, since it does not give their spread.
#
# Three of its results set MultiMind beside [four baselines](./10_actor.ipynb). Table 1 has mixed
# teams. Figure 4 has whole teams of one kind, and we add up a kind's five cells of 30 games on each
# side. Table 4 has 80 games against people, and we share their 320 agents' seats evenly among the
# five kinds, at 64 each.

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
# The rest compare variants of the agent, whose *iterations* are what we call the search's budget.
# Each played 100 games in Tables 2 and 3, and 160 in Figure 5. We make each table a family, and not
# the whole paper, which is the kinder choice.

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

# %% [markdown]
# The last two columns count the tests that are clear alone, and those that stay so. The figure
# shows the variants, on which the paper's account of its own success rests.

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
# The headline is that MultiMind beats *all* four baselines. We correct when *any* one test would
# give us something to announce. This claim needs *every* test of Table 1 to pass, so more tests
# make it harder, and it needs no correction. All four are clear alone, so it stands.
#
# Why it wins is mostly not shown. The leads from more iterations, from MCTS over random search, and
# from faces and tones could all be luck, and the study with people is too small to say. Nor does an
# interval that covers zero show that there is no effect. The paper finds its Transformer level with
# an LLM as the reasoner, but the interval allows a gap of over ten points either way.
# [Chapter 13](./13_ablations.ipynb) shows how to test that two things are as good as each other.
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
    Both planners draw fewer votes than no plan, but only a lead over the random plan is to a model's
    credit. Nor is being suspected less the same as winning more. Among `{first}`, {OURS} clearly wins
    more than both controls, while {RECIPE} has no clear gain over no plan.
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
# These gains cannot be set against the paper's 7.5 points. Its listeners are LLMs, whom a statement
# may sway far more than it sways ours. [The next chapter](./12_foresight.ipynb) measures how much
# even a perfect belief model could gain at our table. To test the paper's LLM agent takes
# [an LLM of your own](./20_replication.ipynb). If you have such games, give their file as
# `games_file`, and their players are ranked here.

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Rank the games of `games_file`
if games_file:
    ranking = standings(read_games(games_file))
    show(ranking, 2, caption="Your games. Low and high bound a 95% interval for the win rate.")
    print(fallback_warning(ranking))

# %% [markdown]
# These steps will serve for any comparison of two players.
#
# - Before you play, write down the controls, the measures and the number of games. An experiment
#   could detect about 2.8 standard errors.
# - Give both players the same deals, and work with the gaps.
# - Report the difference with its interval. The p-value says only how rare such a result would be
#   if there were no difference.
# - Count all the tests that you made, and correct for them.
# - "Not clear" does not mean "no effect". See what the interval still allows.
#
# ## Further reading
#
# - Freedman, Pisani and Purves, *Statistics* (fourth edition, 2007), end with several chapters on
#   tests, and on how they are misused.
# - Wasserstein and Lazar, "The ASA Statement on p-Values: Context, Process, and Purpose" (2016),
#   set out in a few pages what a p-value does and does not say.
# - [Holm (1979)](./references.md#holm-1979) proves that his method keeps its promise, however the
#   tests depend on each other.
# - Simmons, Nelson and Simonsohn, "False-Positive Psychology" (2011), show how a few free choices
#   in an analysis can make almost anything look significant.
#
# ## Exercises

# %% [markdown]
# ### Exercise 1: Work it out
#
# Two players differ on six deals, and the planner wins all six. What is the p-value? What is the
# fewest such deals that could ever give a clear result?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Of the 2⁶ = 64 ways, two are this lopsided, one for each player. So p = 2/64 = 0.031, which is
# clear. Five deals of five give 2/32 = 0.063, so six is the fewest. An experiment in which the arms
# differ less often than that cannot succeed, however good the plan.

# %% [markdown]
# ### Exercise 2: Work it out
#
# You hope that a plan gains 2 points. About how many games does each arm need for 80% power, if
# they are not paired? And if they are paired, and the gaps have a standard deviation of 0.3?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Unpaired, it is 4 / 0.02² = 10,000. Paired, the standard error is $0.3 / \sqrt{n}$, and 2.8 of
# those must come to 0.02. So $n$ = (2.8 × 0.3 / 0.02)² = 1,764. Pairing costs only a shared seed,
# and here it saves over four games in five.

# %% [markdown]
# ### Exercise 3: Write it
#
# Holm's method can also be put as a row of bars. At a level $\alpha$, the smallest of $m$ p-values
# must be at most $\alpha / m$, the next at most $\alpha / (m - 1)$, and so on until one fails.
# Write it that way, without calling `holm`.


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
# ### Exercise 4: Investigate
#
# A researcher tests a useless plan after every 50 games, up to 1,000, and stops at the first clear
# result. How often do they find one? Simulate 2,000 such researchers.
# `rng.choice([1, -1, 0], 1000, p=[0.05, 0.05, 0.9])` draws the gaps of one, given a NumPy generator
# `rng`. Call a result clear when its $t$ lies further than 1.96 from zero.

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# More than one time in five, though there is nothing to find. Each look is another try for luck.
# That is why the size of an experiment has to be fixed before it starts. In the code, `cumsum`
# keeps a running total of the gaps, and the total of $n$ of them has a standard error of
# $s \sqrt{n}$.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
draws = np.random.default_rng(seed).choice([1, -1, 0], (2000, 1000), p=[0.05, 0.05, 0.9])
looks = np.arange(50, 1001, 50)
alarms = abs(draws.cumsum(1)[:, looks - 1]) > 1.96 * draws.std() * np.sqrt(looks)
print(f"With one look {alarms[:, -1].mean():.0%}, and with twenty {alarms.any(1).mean():.0%}.")

# %% [markdown]
# ### Exercise 5: Investigate
#
# A plan truly gains 2 points, and many teams each measure it with a standard error of 2 points.
# Only those who find a clear gain publish. What share do, and what gain do they report on average?
# `rng.normal(2, 2, 10_000)` draws their results.

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# A result has to pass 1.96 × 2 = 3.9 points, which about one in six does. Those average about 5
# points, or two and a half times the truth. None of them *could* have reported the true gain. So a
# weak experiment does more harm than to miss things: when it does find one, it overstates it.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
measured = np.random.default_rng(seed).normal(2, 2, 10_000)
published = measured[measured > 1.96 * 2]
print(f"{len(published) / 10_000:.0%} publish, with a mean of {published.mean():.1f}")

# %% [markdown]
# ### Exercise 6: Think it over
#
# You can pay for 2,000 games between LLMs, and want to know whether the paper's MCTS beats random
# search. Write your plan in five lines: the arms, the deals, the measure, the test, and what you
# will say if the result is not clear.

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Here is one. There are two arms of 1,000 games, which differ only in the search. Both get the same
# deals and seats. The measure is wins, and the test is one paired t test, made once at the end. If
# pairing gains nothing, that could detect 2.8 × √(0.5 / 1,000), or about 6 points, which is less
# than the 9 that the paper reports. If the result is not clear, report the interval, and say which
# gains it rules out. Votes received would make a good second measure, but then there are two tests
# to correct for.
