# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 13. Ablations: what earns the gain?
#
# An agent has many parts, and when it wins, each of them is apt to get the credit. The paper
# ([Zhang et al., 2025](./references.md#zhang-et-al-2025)) credits its wins to a tree search, and to
# faces and tones. Which parts really earn the gain?
#
# An [ablation](./glossary.md#ablation) answers that by changing one part at a time, and seeing what
# is lost. The games are easy to play, and the skill lies in reading them. We learn to tell "no
# difference" from "no idea", to choose a rival that makes a part prove its worth, and to test
# whether a gain depends on where it was measured. All the games are **simulated**, and the
# comparisons were [fixed before the run](./plan.md#ablations).

# %% tags=["parameters"]
seed = 0
n_games = 4000  # in each arm of the ablations
n_players = 5
rules = "paper"  # paper or official
deck = []  # three more cards than players
opponents = "bayes"  # a kind, or kinds with commas
checkpoint = "auto"  # Foresight, or a model of your own
workers = 2
face_games = 1500  # in each arm, for faces and tones
tell = 0.2  # the chance that a face or a tone betrays its owner
team_games = 800  # in each arm, for whole teams

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Imports
import re
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np
import pandas as pd
from statsmodels.stats.multitest import multipletests

from multimind.arena import Table, arm_results, compare, play_teams, table_size
from multimind.display import (
    Replay,
    change,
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
from multimind.game import Act, Action, Emotion
from multimind.players import BayesPlayer, SilentPlayer, player
from multimind.predict import follow
from multimind.results import report_findings, results

use_style()

# %% [markdown]
# ## One change at a time
#
# Take a made-up agent with two parts, a model and a search. Each can be swapped for a dummy: a
# model that guesses at random, or a search that takes the first statement it meets. There are four
# ways to put it together, and these are their win rates.
#
# | | Dummy search | Real search |
# |---|---|---|
# | Dummy model | 50 | 50 |
# | Real model | 50 | 54 |
#
# To compare the two corners, 54 and 50, tells us that the whole is worth 4
# [points](./glossary.md#points), but not why. An ablation starts from the full agent and moves one
# step. Without the model it loses 4 points, and without the search it also loses 4. Those add up to
# 8, which is twice what there was to lose. There is no mistake: a model is useless with no search
# to consult it, and a search is useless with no model. Parts whose worth depends on each other are
# said to *interact*.
#
# So an ablation does not divide the gain into shares. It says what one part adds *when all the
# others are there*. It follows that we must start from an agent that works. Along the top row of
# our table, we would have found that the search is worth nothing.
#
# ## Three verdicts
#
# Often we hope that a change loses nothing, since then the simpler agent will do. A test that is
# not clear cannot show that, or the surest way to show it would be to play very few games. We need
# an [equivalence test](./glossary.md#equivalence-test). First choose a *margin*: the largest
# difference that we would not care about. Then call a change **as good** only if its whole interval
# lies within the margin.
#
# Our margin is one point. Here are three made-up changes, each with its difference from the full
# agent. The interval reaches 1.96 standard errors each way.
#
# | Change | Difference | Standard error | Interval | Verdict |
# |---|---|---|---|---|
# | A | −1.2 | 0.4 | −2.0 to −0.4 | Clearly worse |
# | B | 0.2 | 0.2 | −0.2 to 0.6 | As good |
# | C | −0.2 | 0.8 | −1.8 to 1.4 | We do not know |
#
# B and C are equally near zero, and neither is clear. But B's games rule out a loss that matters,
# and C's do not. For a difference $d$ and a margin $m$, the two questions are
#
# $$ \text{clear: } |d| - 1.96 \, \text{SE} > 0, \qquad \text{as good: } |d| + 1.96 \, \text{SE} < m . $$

# %%
MARGIN = 1  # in points
for d, error in [(-1.2, 0.4), (0.2, 0.2), (-0.2, 0.8)]:
    nearest, furthest = abs(d) - 1.96 * error, abs(d) + 1.96 * error
    print(f"{d:+}: clear {nearest > 0}, as good {furthest < MARGIN}")

# %% [markdown]
# The code agrees with the table. A change can also pass both tests, if its loss is real but too
# small to matter. The margin has to be chosen before the games are played, since afterwards we
# could always find one that fits.
#
# ## The planner's parts
#
# We start from the agent that plans with [Foresight](./12_foresight.ipynb), or with your own model
# if you set `checkpoint`. It runs [MCTS](./09_mcts.ipynb) over 500 statements of up to three acts,
# and aims to be suspected less. Each [arm](./glossary.md#arm) changes one thing.
#
# | What changes | The question |
# |---|---|
# | The search | Does the tree matter, or would a simpler search do? |
# | The [budget](./glossary.md#budget) | Does it need 500 tries? |
# | The length of a plan | Does it need three acts? |
# | The aim | Would it do better to plan for its team's win, as far as its model can foresee that? |
# | No plan at all | How much is there to lose? |
#
# `player(agent, …)` copies the agent with one option changed, so nothing else can differ by
# accident.

# %%
agent = player("multimind", checkpoint=checkpoint)
OURS = "Foresight" if checkpoint == "auto" else "your model"
CHANGES = {
    "random search": player(agent, search="random"),
    "depth-first search": player(agent, search="depth-first"),
    "breadth-first search": player(agent, search="breadth-first"),
    "greedy search": player(agent, search="greedy"),
    "a budget of 50": player(agent, budget=50),
    "a budget of 5": player(agent, budget=5),
    "one act": player(agent, depth=1),
    "the team's win as its aim": player(agent, objective="win"),
    "no plan": "multimind:search=none",
}
TABLE = {"seed": seed + 11000, "n_players": n_players, "rules": rules, "deck": deck}
arms = arm_results({OURS: agent} | CHANGES, opponents, n_games, workers=workers, **TABLE)

# %% [markdown]
# Every arm takes one seat among the same opponents, on the same deals. So we can compare each with
# the unchanged agent by [a paired test](./11_significance.ipynb), and correct the whole family by
# [Holm's method](./glossary.md#holms-method). `tested` does that for any pairs of arms, and we will
# use it throughout the chapter.


# %%
def tested(pairs):
    """A family of tests of wins. Each pair is an arm and its control, under a name."""
    rows = {}
    for name, (arm, control) in pairs.items():
        effect = compare(arm, control)
        rows[name] = change(effect), 100 * effect.detectable["won"], effect.p["won"], len(arm)
    tests = pd.DataFrame(rows.values(), list(rows), ["points", "could detect", "p", "games"])
    return tests.assign(holm=multipletests(tests.p, method="holm")[1])


parts = tested({name: (arms[name], arms[OURS]) for name in CHANGES})


# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure, and fold the numbers
def plot_tests(tests, ax, label):
    names = [name + " *" * (p < 0.05) for name, p in tests.holm.items()]
    plot_intervals(dict(zip(names, tests.points, strict=True)), ax, label)


def show_tests(tests, caption, folded=True):
    numbers = tests[["points", "could detect"]].reset_index(names="comparison")
    numbers["p after Holm's correction"] = [f"{p:.2g}" for p in tests.holm]
    show(numbers, 1, caption=caption, folded=folded)


plot_tests(parts, ax := panel(3.3), "change in wins (points)")
ax.axvspan(-MARGIN, MARGIN, color="grey", alpha=0.15, lw=0)
figure(
    "parts",
    f"Each changed agent less the unchanged one, among {opponents}, with 95% intervals. A star marks what survives Holm's correction. The band is one point either side of no change.",
)
show_tests(parts, "The same in numbers.")

# %% [markdown]
# Begin with the last row, which is the whole plan's worth, and sets the scale for the others. Then
# give each bar one of our three verdicts. A star marks a clear difference, a bar wholly inside the
# grey band is as good, and any other leaves the matter open.
#
# The bars differ in length, although every arm played the same number of games. A paired interval
# is narrow when the two arms seldom end differently. The folded table turns each width into what
# that test *could detect*: the true difference that it would find four times in five.
#
# ## Faces and tones
#
# Our usual listeners ignore faces and tones, so an ablation among them would find nothing, and mean
# nothing. For a fair test we build in a [tell](./glossary.md#tell). With that chance, an innocent
# player cannot help looking happy, and a guilty one afraid. Otherwise its face is any of the eight.
# The same goes for its tone, and every listener knows it.
#
# How much does that give away? With a tell of 0.2, an innocent player looks happy with probability
# 0.2 + 0.8/8 = 0.3, and a guilty one with 0.8/8 = 0.1. Suppose that a listener thinks Ann guilty
# with probability 0.25, and sees her smile. By [Bayes' rule](./glossary.md#bayes-rule), the
# products are 0.25 × 0.1 = 0.025 and 0.75 × 0.3 = 0.225, so its suspicion falls to 0.025 / 0.25 =
# 0.1. That is a great deal, for one look.
#
# A planner could use this in two ways: by *reading* the others, and by *choosing* what it shows. We
# can switch off each. But a part can be needed without being clever. Before we credit a theory of
# mind, we should try the simplest thing that could do the same job. Here that is a plain speaker
# who always smiles. It is `bayes`, with one method changed.


# %%
class Smiler(BayesPlayer):
    def speak(self, view):
        return replace(super().speak(view), face=Emotion.HAPPY, tone=Emotion.HAPPY)


# %% [markdown]
# Foresight ignores faces and tones, so this planner asks the [onlooker](./glossary.md#onlooker), a
# belief model that can be told of the tell. This experiment stays at the book's table: five seats,
# the paper's rules and deck, and `bayes` as the opponents.

# %%
planner = player("multimind", reasoner="onlooker", search="climb", budget=100, tell=tell)
plain = player("bayes", tell=tell)
SENSES = {
    "the planner": planner,
    "one that cannot read": player(planner, reads=False),
    "one that cannot choose": player(planner, shows=False),  # its own slip out, as the others' do
    "a fixed smile": player(Smiler, tell=tell),
    "plain bayes": plain,
}
faces = arm_results(SENSES, plain, face_games, workers=workers, seed=seed + 13000)
pairs = [("the planner", other) for other in list(SENSES)[1:]] + [("a fixed smile", "plain bayes")]
senses = tested({f"{a} less {b}": (faces[a], faces[b]) for a, b in pairs})

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure, and fold the numbers
in_two_lines = senses.rename(lambda name: name.replace(" less ", " less\n"))
plot_tests(in_two_lines, panel(3), "wins (points)")
figure("faces", "What faces and tones are worth when the listeners heed them, with 95% intervals.")
show_tests(senses, "The same in numbers.")

# %% [markdown]
# The first two rows are ablations, and give the worth of reading and of choosing. The fourth is the
# comparison that would make the best headline, since it sets the whole planner against a player who
# makes no attempt to look innocent. But that gain comes in two steps: from plain `bayes` to the
# smile, in the fifth row, and from the smile to the planner, in the third. Only the second step
# needs a model of anyone's mind, and it includes the worth of the planner's acts.
#
# The size of all these gains follows from the tell that we built in, and says nothing of people.
# Our listeners never suspect that a smile may be put on.
#
# ## The paper's own setting
#
# One part of an experiment is easy to forget, and that is the deal. So far the planner has had one
# seat, and a new deal for each game. The paper does something else. In most of its tables a whole
# team is of one kind, and all of its games use the `hard` [setting](./glossary.md#setting) of
# [Jin et al. (2024)](./references.md#jin-et-al-2024). The players are told of the usual eight
# cards, but in the authors' code the deal never changes, and nor does the night.
#
# | Player | Is dealt | At night | Ends with |
# |---|---|---|---|
# | Ann | Robber | Robs Dee | **Werewolf** |
# | Bo | Insomniac | Wakes up with the Seer | Seer |
# | Cy | Seer | Sees Dee's Werewolf | Insomniac |
# | Dee | Werewolf | Wakes alone | Robber |
# | Eli | Troublemaker | Swaps Bo and Cy | Troublemaker |
#
# It is hard because Cy truly saw a Werewolf, but that card is now Ann's. Dee, who is now of the
# village, does not know it, and has every reason to lie. Here is one such game between `bayes`
# players. Watch whether anyone comes to suspect Ann.

# %%
game = Table(["bayes"] * 5, seed, setting="hard").play(0)
Replay(*follow(game))

# %% [markdown]
# Could a team gain as much here with no model of anyone's mind? As with the smile, we try simple
# rivals. One is `script`, from [chapter 4](./04_levels.ipynb). It tells its story at once, accuses
# the player whom it would vote for, and backs the rest. It leaves so little to chance that in a
# fixed deal it may win or lose nearly every time.
#
# The *doubter* is `bayes` with one more habit, which we
# [chose to suit this deal](./plan.md#ablations). It shows what can be had by fitting a player to
# the test. Its listener's `credence` is the probability that a seat's story is true, or `None` if
# that seat has told none.


# %%
class Doubter(BayesPlayer):
    """Also accuses, in two ways, the player whose story it believes least."""

    def speak(self, view):
        said, listener = super().speak(view), self.listener(view)
        trust = {seat: listener.credence(seat) for seat in view.others}
        least = min(trust, key=lambda seat: 1 if trust[seat] is None else trust[seat])
        more = [Act(Action.OPPOSE, least), Act(Action.POINT_AS_WEREWOLF, least)]
        return replace(said, acts=(*said.acts, *(act for act in more if act not in said.acts)))


# %% [markdown]
# We give a whole team to each of those, and to each speaker of
# [the tournament](./11_significance.ipynb). The other side is always `bayes`.

# %%
RECIPE = "the paper's recipe"
SPEAKERS = {
    "no plan": "multimind:search=none",
    "a random plan": player(agent, search="random", budget=1),
    "the script": "script",
    "the doubter": Doubter,
    RECIPE: "multimind:checkpoint=selfplay",
    OURS: agent,
}

# %% [markdown]
# Each plays both sides of the hard deal. To see whether that deal is like others, each also plays the
# village with a new deal for every game. The setting fixes the seats, the deck and the rules, so these
# games stay at the book's table too.

# %%
HARD, WOLF, DEALT = "village, hard deal", "Werewolf, hard deal", "village, new deals"
SIDES = {HARD: ("village", "hard"), WOLF: ("werewolf", "hard"), DEALT: ("village", None)}


def play_sides(kind, games, seed):
    sides = []
    for side, (team, setting) in SIDES.items():
        village, werewolves = (kind, "bayes") if team == "village" else ("bayes", kind)
        rows = play_teams(village, werewolves, games, seed=seed, setting=setting, workers=workers)
        sides.append(rows[rows.team == team].assign(side=side))
    return pd.concat(sides)


teams = {}
for name, kind in SPEAKERS.items():
    rows = results(
        "teams-" + re.sub(r"\W+", "-", name.lower()),
        partial(play_sides, kind),
        {"games": team_games, "seed": seed + 13100},
        tables=[Table.of_teams("bayes", kind, setting="hard")],  # it seats both kinds of player
        size=5 * team_games,  # there are three sides, and in two of them several seats plan
    )
    teams |= {(name, side): rows[rows.side == side].reset_index(drop=True) for side in SIDES}

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Show the table
rates = pd.DataFrame(
    {"the team has": name} | {side: percent_interval(teams[name, side].won) for side in SIDES}
    for name in SPEAKERS
)
show(
    rates, 0, caption="Each team's wins against bayes, in per cent.", best=dict.fromkeys(SIDES, max)
)

# %% [markdown]
# Find the best speaker in each column, and see whether it is the same one. If the hard deal were a
# fair sample of the game, the first and the last column would put the speakers in much the same
# order.
#
# Down each column the games are paired. We test every speaker against no plan, and the two planners
# against the random plan and the simple players as well.

# %%
pairs = [(name, "no plan") for name in list(SPEAKERS)[1:]]
pairs += product([RECIPE, OURS], ["a random plan", "the script", "the doubter"])
sides = tested(
    {f"{a} less {b}: {side}": (teams[a, side], teams[b, side]) for side in SIDES for a, b in pairs}
)

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure, and fold the numbers
for ax, side in zip(panels(3, 2.4, "x"), SIDES, strict=True):
    over_none = {f"{name} less no plan: {side}": name for name in list(SPEAKERS)[1:]}
    plot_tests(sides.loc[list(over_none)].rename(over_none), ax, "wins over no plan (points)")
    ax.set(title=side)
figure(
    "teams",
    "Each team beside one with no plan, with 95% intervals. A star marks what survives Holm's correction.",
)
show_tests(sides, "Every test of whole teams.")

# %% [markdown]
# ## Is it the plan, or the deal?
#
# A speaker may have a star in the first panel and none in the last. It is tempting to conclude that
# the deal matters, but that does not follow. Suppose that a speaker gains 5 points in the hard
# deal, and 3 over new deals, each with a standard error of 2.
#
# | | Gain | Standard error | $z$ | Clear? |
# |---|---|---|---|---|
# | The hard deal | 5 | 2 | 2.5 | Yes |
# | New deals | 3 | 2 | 1.5 | No |
# | The first less the second | 2 | √(2² + 2²) = 2.8 | 0.7 | No |
#
# Two gains that could well be equal have fallen on either side of the bar. To claim that they
# differ, we have to test their difference, which is the last row. It is a difference of
# differences,
#
# $$ (\text{speaker} - \text{no plan})_\text{hard deal} - (\text{speaker} - \text{no plan})_\text{new deals} , $$
#
# and it measures how the speaker and the deal interact. Four arms go into it, so its error is
# larger than that of either gain. In code, we replace each game's result with its gap over no plan,
# and hand two such arms to the same `tested`.


# %%
def over_no_plan(name, side):
    rows = teams[name, side]
    return rows.assign(won=rows.won - teams["no plan", side].won)


deals = tested(
    {name: (over_no_plan(name, HARD), over_no_plan(name, DEALT)) for name in list(SPEAKERS)[1:]}
)
show_tests(deals, "A village's gain in the hard deal, less its gain over new deals.", folded=False)

# %% [markdown]
# Above zero, the hard deal flatters that speaker. Below zero, it hides what the speaker can do.
# More games of the hard deal would narrow the intervals of the first panel, and do nothing about
# this. An interval covers only what was drawn afresh for each game.
#
# ## The answer

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
changes, whole_plan = parts.drop("no plan"), -parts.points["no plan"]
as_good = [name for name, gap in changes.points.items() if gap.low > -MARGIN and gap.high < MARGIN]
prose(f"""
**The planner's parts.** Among `{opponents}`, at {table_size(n_players, deck)} seats under the `{rules}`
rules, the whole plan of {OURS} is worth {whole_plan:.1f} points. Of {len(changes)} changes to it, those
that clearly move the win rate are: {", ".join(changes.index[changes.holm < 0.05]) or "none"}. Those
shown to be within a point of it are: {", ".join(as_good) or "none"}.
""")
claims = {
    "the plan gains, so that there is something to lose": whole_plan.mean > 0
    and parts.holm["no plan"] < 0.05,
    "random search is within a point of MCTS": "random search" in as_good,
}
if not overturned(claims):
    prose("So the gain does not come from the tree. Scoring statements drawn at random is as good.")

reading, choosing, beyond_smile, _, smile = senses.points
prose(f"""
**Faces and tones.** With a tell of {tell}, reading the others is worth {reading:.1f} points to the
planner, and choosing what it shows {choosing:.1f}. A fixed smile gains {smile:.1f} over plain `bayes`,
and the planner's lead over that smile is {beyond_smile:.1f}.
""")
if not overturned(
    {"a fixed smile earns most of the planner's gain": smile.low > max(beyond_smile.high, 0)}
):
    prose("""
    So most of that gain needs no theory of mind. Our listeners trust a smile, and anyone can wear one.
    """)


def gain(name, side):
    return f"{sides.points[f'{name} less no plan: {side}']:.1f}"


prose(f"""
**The paper's setting.** In the hard deal against `bayes`, {RECIPE} changes the village's wins by
{gain(RECIPE, HARD)} points over no plan, and the Werewolf's by {gain(RECIPE, WOLF)}. For {OURS} those are
{gain(OURS, HARD)} and {gain(OURS, WOLF)}. Over new deals, the village's change is {gain(RECIPE, DEALT)}
with {RECIPE}, and {gain(OURS, DEALT)} with {OURS}. A village of doubters, with no belief model, has
{gain("the doubter", HARD)} in the hard deal, and {gain("the doubter", DEALT)} over new ones.
""")
misled = ", ".join(deals.index[deals.holm < 0.05])
if not overturned({"the hard deal misjudges some speaker": misled}):
    prose(f"""
    The gain in the hard deal clearly differs from that over new deals for: {misled}. A result on one
    deal is about that deal, and the same caution applies to the paper's numbers.
    """)

found = pd.concat(
    [
        parts.rename(lambda name: f"{OURS} with {name} less {OURS}, among {opponents}"),
        senses.rename(
            lambda name: (
                f"faces and tones, planning with the onlooker: {name}, among bayes with a tell"
            )
        ),
        sides.rename(lambda name: f"{name}, against bayes"),
        deals.rename(
            lambda name: f"{name} less no plan: village, hard deal less new deals, against bayes"
        ),
    ]
).reset_index(names="comparison")
report_findings("ablations", found.join(pd.DataFrame(list(found.points))).assign(measure="won"))

# %% [markdown]
# To find what earns a gain in any system:
#
# - Start from a version that works, and change one thing at a time. The losses need not add up to
#   the whole.
# - To say "as good", choose a margin first, and show that the whole interval lies within it.
# - Set a clever part against the simplest thing that could do its job, and not only against its
#   absence.
# - To say that two gains differ, test their difference.
# - A result holds over what was varied. One deal, however often it is played, is one deal.
#
# ## Further reading
#
# - Lakens, "Equivalence Tests: A Practical Primer for t Tests, Correlations, and Meta-Analyses"
#   (2017), explains how to choose a margin. His test uses a 90% interval, so ours is a little
#   stricter.
# - Gelman and Stern, "The Difference Between 'Significant' and 'Not Significant' is not Itself
#   Statistically Significant" (2006), give real cases in which one clear gain and one unclear one
#   were taken to differ.
# - Lipton and Steinhardt, "Troubling Trends in Machine Learning Scholarship" (2018), count among
#   those trends the failure to find where a gain comes from.
#
# ## Exercises

# %% [markdown]
# ### Exercise 1: Work it out
#
# An agent has two ways to spot a liar, and either is enough. It wins 54% with both, 54% with either
# alone, and 50% with neither. What does each ablation find? What would go wrong if you acted on
# both findings?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Each finds a loss of 0, so each part looks useless. Take out both, and the agent loses 4 points.
# This is the opposite of our first table: there the losses added up to more than the whole, and
# here to less. After dropping every part that seemed idle, test the agent that is left.

# %% [markdown]
# ### Exercise 2: Work it out
#
# A cheaper search differs from the full one by −0.3 points, with a standard error of 0.6, after
# 1,000 games. What is the verdict, with a margin of one point? If the difference stayed at −0.3,
# about how many games would show it to be as good?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# The interval is −1.5 to 0.9, so we do not know. It needs 0.3 + 1.96 × SE to be under 1, or a
# standard error under 0.357. That is smaller by a factor of 1.68, which takes 1.68² = 2.8 times the
# games, or about 2,800. The difference may well move as they come in, so plan for more.

# %% [markdown]
# ### Exercise 3: Predict
#
# How often does a village win in the `hard` setting if it says nothing, and always votes for Ann? What
# does that mean for a model that is trained in this setting?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Always, since Ann always ends as the Werewolf. A model that trains on one deal could learn the same
# trick, and never listen. So a fixed deal is a fair test only of players who have never met it. The
# book's models learned from shuffled decks. The paper does not say in which setting its own learned.


# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
class Memoriser(SilentPlayer):
    def vote(self, view):
        return 0


print(play_teams(Memoriser, "bayes", 20, setting="hard").groupby("team").won.mean().to_string())

# %% [markdown]
# ### Exercise 4: Write it
#
# Work out the column *could detect*, by the rule for [power](./glossary.md#power) in chapter 11.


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
# ### Exercise 5: Investigate
#
# The planner aims to be suspected less, and we judged it by wins. Compare each changed agent in
# `arms` with the unchanged one, `arms[OURS]`, on the votes that it receives.
# `change(compare(a, b), "votes_received")` gives one such difference. Do the two measures tell the
# same story?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# See whether the changes that clearly lose wins are those that clearly draw more votes. They need
# not be, since one vote seldom decides a game, and a player can be trusted by all and still lose.
# These comparisons were not planned and are not corrected, so treat what you find as a question for
# new games.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
for name in CHANGES:
    print(f"{name}: {change(compare(arms[name], arms[OURS]), 'votes_received'):.2f} votes a game")

# %% [markdown]
# ### Exercise 6: Think it over
#
# The paper's agent is an LLM that is given a plan as advice. Its baselines are LLMs with no plan.
# List the things that differ between the two, and design one arm that would show whether the belief
# model is the one that matters.

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# The agent has a belief model, but it also has an extra passage in its prompt, a reason to name
# particular players, and a face and tone that were picked for it. Any of those might help. So keep
# them all, and draw the plan at random. If the agent beats that arm, then the *choice* of plan
# matters, and only the model and the search make that choice.
# [The appendix on replication](./20_replication.ipynb) has this arm, as `random-plans`.
