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
# The paper ([Zhang et al., 2025](./references.md#zhang-et-al-2025)) credits its wins to a tree
# search, and to faces and tones. An [ablation](./glossary.md#ablation) tests such a claim by changing
# one part at a time, and seeing what is lost. We change the planner's parts, then its use of faces and
# tones, and last a thing that is easy to forget: the deal, which in the paper's games is always the
# same. All the games are **simulated**, and the comparisons were
# [fixed before the run](./plan.md#ablations).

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
# ## The planner's parts
#
# An ablation says nothing about an agent whose plan gains nothing, since it has nothing to lose. So we
# take the parts from the agent that plans with [Foresight](./12_foresight.ipynb), or with your own
# model if you set `checkpoint`. It runs MCTS over 500 statements of up to three acts, and aims to be
# suspected less.
#
# Each [arm](./glossary.md#arm) changes one of those things: [the search](./09_mcts.ipynb), its
# [budget](./glossary.md#budget), the length of a plan, or the aim. The last arm removes the plan
# altogether, which shows how much there is to lose.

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
# Every arm takes one seat among the same opponents, on the same deals. So we can compare each with the
# unchanged agent by [a paired test](./11_significance.ipynb), and correct the whole family of tests by
# [Holm's method](./glossary.md#holms-method).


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


MARGIN = 1  # in points
plot_tests(parts, ax := panel(3.3), "change in wins (points)")
ax.axvspan(-MARGIN, MARGIN, color="grey", alpha=0.15, lw=0)
figure(
    "parts",
    f"Each changed agent less the unchanged one, among {opponents}, with 95% intervals. A star marks what survives Holm's correction. The band is one point either side of no change.",
)
show_tests(parts, "The same in numbers.")

# %% [markdown]
# An interval that covers zero is not proof of no effect: it may only be wide. To call a change *as good
# as* the original, we ask for its whole interval to lie inside a margin that we chose beforehand. Ours
# is one [point](./glossary.md#points), which is the grey band. The folded table also has a column *could
# detect*: the smallest true difference that these games would have found four times in five.
#
# ## Faces and tones
#
# Our usual listeners ignore faces and tones, so nothing could be gained with them. For a fair test we
# build in a [tell](./glossary.md#tell). Now and then an innocent player cannot help looking or sounding
# happy, and a guilty one afraid, and every listener knows it.
#
# A planner could use that in two ways: by *reading* the others, and by *choosing* what it shows. But
# before we credit a planner, we should try the simplest thing that could work. Here that is a plain
# speaker who always smiles.


# %%
class Smiler(BayesPlayer):
    def speak(self, view):
        return replace(super().speak(view), face=Emotion.HAPPY, tone=Emotion.HAPPY)


# %% [markdown]
# Foresight ignores faces and tones too. So this planner asks the [onlooker](./glossary.md#onlooker), a
# belief model that can be told of the tell. This experiment stays at the book's table: five seats, the
# paper's rules and deck, and `bayes` as the opponents.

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
# The first two rows are the worth of reading, and of choosing. The third is the one that tests the
# planner: what does it add to a smile that needs no model? The size of all these gains follows from the
# tell that we built in, and says nothing of people.
#
# ## The paper's own setting
#
# So far the planner has had one seat, and a new deal for each game. The paper does something else. In
# most of its tables a whole team is of one kind, and all of its games use the `hard`
# [setting](./glossary.md#setting) of [Jin et al. (2024)](./references.md#jin-et-al-2024). The players
# are told of the usual eight cards, but in the authors' code the deal never changes, and nor does the
# night.
#
# Ann is the Robber, Bo the Insomniac, Cy the Seer, Dee the Werewolf and Eli the Troublemaker. Cy looks
# at Dee's card. Then Ann robs Dee, and Eli swaps Bo and Cy. It is hard because Cy truly saw a Werewolf,
# but that card is now Ann's, and Dee does not know it. Here is one such game between `bayes` players.

# %%
game = Table(["bayes"] * 5, seed, setting="hard").play(0)
Replay(*follow(game))

# %% [markdown]
# Could a team gain as much here with no model of anyone's mind? We try two simple players. `script` is
# our strongest over many deals: it tells its story at once, accuses the player whom it would vote for,
# and backs the rest. It leaves so little to chance that in a fixed deal it may win or lose nearly every
# time. The *doubter* is `bayes` with one more habit, which we
# [chose to suit this deal](./plan.md#ablations).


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
# A speaker may have a star in the first panel and none in the last. That alone does not show that the
# deal matters, since two nearly equal gains can fall on either side of the bar. We have to test the
# difference between the two gains.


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
# ### Exercise 4: Investigate
#
# The planner aims to be suspected less, and we judged it by wins. Compare each changed agent with the
# unchanged one on the votes that it receives. Do the two measures tell the same story?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# They need not. A vote against the speaker seldom decides a game by itself, and a player can be trusted
# by all and still lose. These comparisons were not planned and are not corrected, so treat what you find
# as a question for new games.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
for name in CHANGES:
    print(f"{name}: {change(compare(arms[name], arms[OURS]), 'votes_received'):.2f} votes a game")
