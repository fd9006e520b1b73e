# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 9. MCTS: searching for what to say
#
# With a model of other minds, an agent can try a statement before making it: add it to the talk,
# and ask the model what everyone would then believe. But at a table of five there are over three
# million statements, and time to try about 500. Which should it try?
#
# The paper ([Zhang et al., 2025](./references.md#zhang-et-al-2025)) gives that job to its
# [planner](./glossary.md#planner), which uses Monte Carlo tree search, or
# [MCTS](./glossary.md#mcts). This is the method that made computers strong at Go. In this chapter
# we work through a few of its steps by hand, write it in four short functions, and ask whether it
# finds better statements than simpler searches do. The games are **simulated**, and the results are
# ours.

# %% tags=["parameters", "in-page"]
seed = 0
n_games = 150  # the searches are compared in one position of each
n_players = 5
rules = "paper"  # paper or official
deck = []  # three more cards than players
opponents = "bayes"  # a kind, or kinds with commas
checkpoint = "auto"  # here, the model of the paper's recipe
workers = 2
game_number = 4  # the decision that we follow: this game,
heard = 7  # after this many statements
budget = 500  # statements to score
exploration = 1.414  # the paper's

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Imports
import math
from dataclasses import dataclass, field
from functools import partial
from itertools import permutations

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from multimind.arena import arm_table
from multimind.arena.workers import map_games
from multimind.display import (
    StatementPad,
    TreeFilm,
    describe,
    diagram,
    draw_tree,
    figure,
    knobs,
    mean_interval,
    overturned,
    panel,
    panels,
    plot_intervals,
    prose,
    use_style,
)
from multimind.exercises import check
from multimind.game import NAMES, Statement
from multimind.planner import SEARCHES, Node, Tree, decision_after, exhaustive, plan, textbook_mcts
from multimind.players import player
from multimind.reasoner import belief_model
from multimind.reasoner.checkpoint import self_play_model
from multimind.results import report_findings, results

use_style()

# %% [markdown]
# ## One decision
#
# We stop a game part of the way through the day, and take over the seat whose turn it is. Here is
# the talk so far.

# %% tags=["in-page"]
TABLE = {"n_players": n_players, "rules": rules, "deck": deck}
table = arm_table("bayes", opponents, seed=seed, **TABLE)
talk = table.play(game_number).statements[:heard]
speaker, names = len(talk) % table.size, NAMES[: table.size]
for said in talk:
    print(f"{names[said.speaker]}: {said.text}")
print(f"{names[speaker]}: …")

# %% [markdown]
# What should that player say? To choose, we need a number for how good a statement is, which is
# called its [reward](./glossary.md#reward). The belief model predicts the
# [belief matrix](./glossary.md#belief-matrix) $B$ after any statement, where $B_{ji}$ is how much
# player $j$ suspects player $i$. Suppose that at a table of three it predicts this matrix, after a
# statement of Ann's.
#
# | | Suspects Ann | Suspects Bo | Suspects Cy |
# |---|---|---|---|
# | Ann | 0.1 | 0.6 | 0.3 |
# | Bo | **0.5** | 0.1 | 0.4 |
# | Cy | **0.2** | 0.7 | 0.1 |
#
# Ann's danger lies in her column. What she thinks of herself gets her no votes, so we leave that
# out, and the rest comes to 0.5 + 0.2 = 0.7. A search looks for *high* rewards, so hers is −0.7. In
# general, the paper's reward for a speaker $i$ is
#
# $$ R_i = -\sum_{j \ne i} B_{ji} . $$
#
# The best possible reward is 0. The model scores a batch of statements at once, so our function
# takes a batch of matrices.


# %% tags=["in-page"]
def reward(beliefs, seat):  # beliefs are [batch, believer, suspect]
    return beliefs[:, seat, seat] - beliefs[:, :, seat].sum(1)


predicted = [[0.1, 0.6, 0.3], [0.5, 0.1, 0.4], [0.2, 0.7, 0.1]]
print(reward(np.array([predicted]), seat=0).round(2))

# %% [markdown]
# That is Ann's −0.7. Notice that nothing in this reward asks for a statement to be true, or even to
# make sense. The planner says whatever the model expects to work.
#
# The module wraps the talk, the model and the reward up as a *decision*. The function below makes
# one for the seat whose turn it is, and `choices` can narrow what that seat may say.


# %% tags=["in-page"]
def decision(talk, n_players, model, **choices):
    seat = len(talk) % n_players
    choices = {"opening": Statement(seat), "reward": partial(reward, seat=seat)} | choices
    return decision_after(belief_model(model), talk, n_players, **choices)


# %% [markdown]
# To keep our first decision small, we leave out the face and the tone, by setting each to −1, and
# allow at most two [acts](./glossary.md#act). The acts are numbered, and a statement is a `Node`
# that lists its acts' numbers. We start from `silence`, which has none, and `.then(0)` adds act 0.
# The module's `Tree`, which is not that of chapter 5, scores statements with the model, and counts
# them against a [budget](./glossary.md#budget).

# %% tags=["in-page"]
model = self_play_model(table.size) if checkpoint == "auto" else checkpoint
problem = decision(talk, table.size, model, faces=[-1], tones=[-1], depth=2)
silence = problem.stems[0]
[score] = Tree(problem).score([silence.then(0)])
print(f"There are {len(problem.acts)} acts. Act 0 alone scores {score:.2f}.")

# %% [markdown]
# So we can put a number on any one statement. A search has to find a high one in few tries.
#
# ## Can you beat the search?
#
# First you be the planner, on the statement pad. Choose one act or two, and watch the speaker's
# column. The score to beat is that of the paper's search, given the same choices and 30 tries.

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Score every statement that you could choose
acts = range(len(problem.acts))
nodes = [Node(-1, -1, chosen) for size in range(3) for chosen in permutations(acts, size)]
everything = Tree(problem, len(nodes))
everything.score(nodes)
rival = plan(problem, np.random.default_rng(seed), search="mcts", budget=30).statement
after = {problem.statement(node).acts: everything.belief(node) for node in nodes}
StatementPad(after, speaker, names, target=rival.acts)

# %% [markdown]
# ## Statements as a tree
#
# You probably found a good first act, and then looked for a second to go with it. A search can do
# the same. A statement is built one choice at a time: a face and a tone, and then up to three acts.
# So all statements form a *tree*. It starts from a *root*, where nothing is chosen yet. Each choice
# leads from a *parent* to a *child*, and each statement is a path down from the root.

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# A diagram
diagram(
    "statements",
    "A corner of the tree. Statements that begin alike share a branch, so what we learn of one says something of the others.",
)

# %% [markdown]
# How large is it? Eight actions and five targets make 40 acts, less two, since nobody supports or
# opposes themselves. No act is said twice. So there is 1 way to say nothing, and there are 38
# statements of one act, 38 × 37 = 1,406 of two, and 38 × 37 × 36 = 50,616 of three. That makes
# 52,061, and with 8 faces and 8 tones, 3,331,904.
#
# ## The idea
#
# We cannot visit all that. So MCTS grows its own, much smaller tree, by one branch for each
# statement that it scores. Each branch remembers how often it was visited, and what the rewards
# came to. The hope is that statements which begin alike score alike, so that a branch that has paid
# is a good place to look for more. One *pass* of the search has four steps.
#
# 1. **Select:** walk down from the root, through the branches that look most promising.
# 2. **Expand:** add a branch for one move that has not been tried there.
# 3. **Roll out:** finish the statement at random, and score it.
# 4. **Back up:** tell every branch on the way down what the reward was.

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# A diagram
diagram("mcts", "One pass of the search. The number in a branch counts its visits.")

# %% [markdown]
# In code, a branch holds the statement so far, its children, and those two numbers. `@dataclass`
# writes the `__init__` that stores them.


# %% tags=["in-page"]
@dataclass
class Branch:
    node: Node  # the statement so far
    untried: list  # the moves that have no child yet
    children: list = field(default_factory=list)
    visits: int = 0
    total: float = 0.0


# %% [markdown]
# A move is the number of an act, or `STOP`, which ends the statement early. A statement of full
# length has no moves left.

# %% tags=["in-page"]
STOP = -1


def moves(node):
    if len(node.acts) == problem.depth:
        return []
    unsaid = [act for act in range(len(problem.acts)) if act not in node.acts]
    return [STOP, *unsaid]


# %% [markdown]
# ## Select, by UCT
#
# Suppose that a branch has had ten visits. Nine went to one child, whose mean reward is −0.5. One
# went to another, and got −0.7. Where should the next go?
#
# To *exploit* is to take the first child, which looks better. To *explore* is to take the second,
# since one visit may have been unlucky. A search that only exploits can ignore the best child for
# ever, and one that only explores never uses what it learns. This dilemma is known as the *bandit
# problem*, after a gambler who faces a row of slot machines.
#
# [UCT](./glossary.md#uct), or *upper confidence bounds applied to trees*
# ([Kocsis and Szepesvari, 2006](./references.md#kocsis-and-szepesvari-2006)), settles it by
# optimism. It judges each child by how good it *might* still be, much as if by the top of its
# interval. With $Q$ for a child's mean reward and $N$ for a count of visits, it takes the child
# with the highest bound:
#
# $$ Q_\text{child} + c \sqrt{\frac{\ln N_\text{parent}}{N_\text{child}}} . $$
#
# The second term is a bonus for being little tried. Like a standard error, it shrinks with the
# square root of the child's visits. It also grows slowly with the parent's, so a child that is
# passed over for long enough gets another chance. The constant $c$ sets the balance. For our two
# children, ln 10 = 2.303.
#
# | Child | Mean | Square root | Bound, c = 0.1 | Bound, c = 1 |
# |---|---|---|---|---|
# | Nine visits | −0.5 | √(2.303 / 9) = 0.51 | **−0.45** | 0.01 |
# | One visit | −0.7 | √(2.303 / 1) = 1.52 | −0.55 | **0.82** |
#
# Here is the same calculation in code.


# %% tags=["in-page"]
def bound(child, parent, c):
    mean = child.total / child.visits
    return mean + c * math.sqrt(math.log(parent.visits) / child.visits)


parent = Branch(silence, [], visits=10)
known = Branch(silence, [], visits=9, total=-4.5)
new = Branch(silence, [], visits=1, total=-0.7)
for c in (0.1, 1.0):
    first, second = bound(known, parent, c), bound(new, parent, c)
    print(f"c = {c}: {first:.2f} against {second:.2f}")

# %% [markdown]
# A small $c$ exploits, and a large one explores. A child with no visits has no mean at all, so
# every move is tried once before any is tried twice. To select, then, we walk down by the bound
# until we reach a branch that has an untried move, or one that is a finished statement. We keep the
# whole path, since the last step needs it.


# %% tags=["in-page"]
def select(root, c):
    branch, path = root, [root]
    while branch.children and not branch.untried:
        bounds = [bound(child, branch, c) for child in branch.children]
        branch = branch.children[bounds.index(max(bounds))]
        path.append(branch)
    return path


# %% [markdown]
# ## Expand
#
# There we draw one of the untried moves at random, and give it a branch of its own. A branch made
# by `STOP` is finished, so it gets no moves.


# %% tags=["in-page"]
def expand(branch, rng):
    place = int(rng.random() * len(branch.untried))
    move = branch.untried.pop(place)
    if move == STOP:
        child = Branch(branch.node, [])
    else:
        node = branch.node.then(move)
        child = Branch(node, moves(node))
    branch.children.append(child)
    return child


# %% [markdown]
# ## Roll out
#
# The new branch may be only the start of a statement, and we want to know what that start can lead
# to. So we finish it at random, and score the result. This [roll-out](./glossary.md#roll-out) is
# the "Monte Carlo" in the name, after the casino. One roll-out is a poor guide, but the mean of
# many is better. The acts that it adds do not join the search's tree.


# %% tags=["in-page"]
def roll_out(node, rng):
    while len(node.acts) < problem.depth:
        move = int(rng.random() * (len(problem.acts) + 1))
        if move == len(problem.acts):  # stopping is one choice among the acts
            break
        if move not in node.acts:
            node = node.then(move)
    return node


# %% [markdown]
# ## Back up
#
# The reward is evidence about every branch on the way down, since the statement began with each of
# them. So each gets one more visit, and the reward is added to its total.


# %% tags=["in-page"]
def back_up(path, found):
    for branch in path:
        branch.visits += 1
        branch.total += found


# %% [markdown]
# ### A few passes by hand
#
# Take a root with only two first acts, A and B, and let $c = 0.5$. The first two passes try each
# once. Suppose that A's roll-out scores −0.6, and B's −0.8. In the third pass both have the bonus
# 0.5 × √(ln 2 / 1) = 0.42, so A's bound is −0.18 and B's is −0.38. The table goes on from there,
# with made-up rewards.
#
# | Pass | A's bound | B's bound | Chosen | Reward |
# |---|---|---|---|---|
# | 3 | −0.6 + 0.42 = **−0.18** | −0.8 + 0.42 = −0.38 | A | −0.8 |
# | 4 | −0.7 + 0.37 = −0.33 | −0.8 + 0.52 = **−0.28** | B | −0.3 |
# | 5 | −0.7 + 0.42 = −0.28 | −0.55 + 0.42 = **−0.13** | B | −0.4 |
#
# We can replay that with our own functions.

# %% tags=["in-page"]
a, b = Branch(silence, []), Branch(silence, [])
top = Branch(silence, [], children=[a, b])
back_up([top, a], -0.6)
back_up([top, b], -0.8)
for found in (-0.8, -0.3, -0.4):
    path = select(top, c=0.5)
    chosen = "A" if path[-1] is a else "B"
    print(f"A {bound(a, top, 0.5):.2f}, B {bound(b, top, 0.5):.2f}: {chosen}")
    back_up(path, found)

# %% [markdown]
# Look at the fourth pass. B has the lower mean, and is chosen for its bonus alone. It turns out to
# hold the best statement so far. A search that only exploited would have stayed with A.
#
# ## The search
#
# Now we repeat the four steps until the budget is spent. A program for Go would then play the
# root's most visited move, since it cannot choose its opponent's replies. Here every choice on a
# path is the speaker's own, so we can simply say the best statement that was ever scored. The
# `Tree` remembers it.


# %% tags=["in-page"]
def search(tree, rng, c=exploration):
    root = Branch(silence, moves(silence))
    while tree.left:
        path = select(root, c)
        if path[-1].untried and root.visits:  # pass 1 rolls out from the root
            path.append(expand(path[-1], rng))
        node = path[-1].node
        if path[-1].untried:  # the statement is not finished
            node = roll_out(node, rng)
        [found] = tree.score([node])
        back_up(path, found)
    return root


# %% [markdown]
# Let it loose on our decision.

# %% tags=["in-page"]
tree = Tree(problem, budget)
root = search(tree, np.random.default_rng(seed))


# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
def in_words(node):
    said = problem.statement(node).acts
    return "; ".join(describe(act, speaker, names) for act in said) or "nothing"


prose(f"""
The best statement that it found is *{in_words(tree.best)}*. Its reward is
{f"{tree.reward:.2f}".replace("-", "−")}, against {f"{tree.silence:.2f}".replace("-", "−")} for
saying nothing.
""")

# %% [markdown]
# ## Checking it against the module
#
# With the same random numbers, the module's search should score the same statements in the same
# order. A `Tree` keeps that list as its `trace`. The module's search has one more level, for the
# face and the tone, so we throw away the draw that it spends there.

# %% tags=["in-page"]
ours, theirs = Tree(problem, 300), Tree(problem, 300)
rng = np.random.default_rng(seed)
rng.random()
search(ours, rng, c=0.05)
textbook_mcts(theirs, np.random.default_rng(seed), exploration=0.05)
assert ours.trace == theirs.trace

# %% [markdown]
# It does, or that cell would have stopped with an error.
#
# ## How much should it explore?
#
# Theory suggests $c = \sqrt{2}$ for rewards between 0 and 1, and the paper uses that. But work out
# the bonus. After 500 passes, a child with 13 visits has a bonus of 1.414 × √(6.21 / 13) = 0.98,
# and one with 10 has 1.11. So three fewer visits make up for a mean that is worse by over a tenth.
# Unless the acts' means differ by much more than that, the good ones will get few more visits than
# the bad. Let us count the visits to each first act, with that constant and with a much smaller
# one.

# %% tags=["in-page"]
first_acts = {}
for c in (exploration, 0.05):
    root = search(Tree(problem, budget), np.random.default_rng(seed), c)
    first_acts[c] = root.children
    visits = [child.visits for child in root.children]
    fewest, most = min(visits, default=0), max(visits, default=0)
    print(f"c = {c}: each first act had from {fewest} to {most} visits")

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
for ax, c in zip(panels(2, share="y"), (exploration, 0.05), strict=True):
    children = first_acts[c]
    ax.scatter(
        [each.total / each.visits for each in children], [each.visits for each in children], s=14
    )
    ax.set(title=f"c = {c}", xlabel="mean reward of a first act", ylabel="visits", yscale="log")
figure(
    "visits",
    "The visits to each first act. The steeper the dots rise, the more the search favours the acts that have paid.",
)

# %% [markdown]
# Each dot is a first act, and the visits are on a logarithmic scale. Where the dots lie flat, the
# search has spread its visits evenly, and made no use of what it learned. Where they shoot up at
# the right, it has staked its budget on a few. The right $c$ depends on the scale of the rewards,
# so a constant from a textbook needs checking.
#
# ## How far from the best?
#
# With at most two acts, and no face or tone, we can afford to score every statement, and so know
# what a search missed. Suppose that the best statement has a reward of −0.2, and the average one
# −0.8, so that there is 0.6 to gain. A search that finds −0.35 has left 0.15 behind, which is a
# quarter. We call that share its [regret](./glossary.md#regret). As in
# [chapter 5](./05_equilibrium.ipynb), the word means what a better choice would have gained, but
# here it is scaled:
#
# $$ \text{regret} = \frac{R_\text{best} - R_\text{found}}{R_\text{best} - R_\text{average}} . $$
#
# A regret of 0 is the best statement of all, and 1 is no better than an average one. A search is
# random, so we run it ten times, with a tight budget of 100 statements. As a
# [baseline](./glossary.md#baseline) we draw 100 statements at random, and keep the best.

# %%
optimum = exhaustive(problem)  # scores every statement
to_gain = max(optimum.reward - optimum.average, 1e-6)


def regret(how):
    regrets = []
    for rng in np.random.default_rng(seed).spawn(10):  # ten generators
        found = plan(problem, rng, search=how, budget=100).reward
        regrets.append((optimum.reward - found) / to_gain)
    return mean_interval(regrets)


for c in (exploration, 0.05):
    print(f"MCTS, c = {c}: {regret(partial(search, c=c)):.2f}")
print(f"Statements drawn at random: {regret('random'):.2f}")

# %% [markdown]
# Lower is better. The brackets are 95% [intervals](./glossary.md#interval). They cover the luck of
# the search, and say nothing about other positions. We will come to those after a look at the whole
# tree.
#
# ## Where the budget goes
#
# In the whole tree, the root chooses among 64 pairs of face and tone, and each later level chooses
# an act. MCTS tries every move of a branch before it goes below it, so much of its budget is spent
# near the root. And it shares nothing sideways: what it learns of an act under a happy face, it has
# to learn again under a sad one.
#
# Our own search, `climb`, turns that order round. It holds the face and tone still, and builds a
# statement by taking the best act at each step. Then it changes one act at a time while that helps,
# which is called *hill climbing*. It spends the last 15% of its budget on faces and tones.
#
# The next cell runs three searches on the whole tree of our decision. Press *Play* on the tree film
# to watch each spend its budget.

# %%
whole = decision(talk, table.size, model)
films = {}
for how in ("mcts", "climb", "random"):
    rng = np.random.default_rng(seed)
    films[how] = plan(whole, rng, search=how, budget=budget)
TreeFilm(films, names)

# %% [markdown]
# Compare `mcts` with `random`, which keeps no counts at all: can you tell them apart? In
# JupyterLab, the next cell grows a tree for any of the module's searches.


# %% jupyter={"source_hidden": true} tags=["hide-input", "remove-output"]
# Controls for JupyterLab
def grow(how, scored=100):
    found = plan(whole, np.random.default_rng(seed), search=how, budget=scored)
    fig, ax = plt.subplots(figsize=(7, 3.4))
    draw_tree(found.scores, ax, in_words(found.best))
    return fig


knobs(grow, how=list(SEARCHES), scored=(10, 500, 10))

# %% [markdown]
# ## Does the tree help?
#
# One position proves little, so we take one from each of many games, at every turn of the day. The
# paper compares MCTS with three simpler searches, and we add three more.
#
# | Search | What it scores |
# |---|---|
# | `random` | Statements drawn at random: nothing but roll-outs |
# | `depth-first` | Everything below one branch, before the next |
# | `breadth-first` | Every statement of one act, before any of two |
# | `greedy` | The best first act, then the best second and third; then again with another face and tone |
# | `climb` | As `greedy` at first, and then single changes to its best statement |
# | `mcts, c = 0.05` | The paper's search, with the smaller constant |
#
# The one to watch is `random`. It is MCTS with the tree taken away, so the gap between the two is
# what selecting and backing up are worth. Asking the model is the costly part, so a fair race gives
# each search the same budget. `try_searches` runs them all in one position, and notes the best
# reward that each finds, and that of saying nothing. `compare_searches` does so for many games.

# %%
NAMED = ["mcts", "random", "depth-first", "breadth-first", "greedy", "climb"]


def try_searches(table, number, model, budgets):
    turn = number % (table.rounds * table.size)
    problem = decision(table.play(number).statements[:turn], table.size, model)
    searches = {name: name for name in NAMED}
    searches["mcts, c = 0.05"] = partial(SEARCHES["mcts"], exploration=0.05)
    rows = []
    for name, how in searches.items():
        for budget in budgets:
            tree = plan(
                problem, np.random.default_rng([table.seed, number]), search=how, budget=budget
            )
            rows.append((number, name, budget, tree.reward, tree.silence))
    return pd.DataFrame(rows, columns=["game", "search", "budget", "found", "silence"])


def compare_searches(games, model, budgets, opponents, **settings):
    table = arm_table("bayes", opponents, **settings)
    in_one_game = partial(try_searches, model=model, budgets=budgets)
    return pd.concat(map_games(in_one_game, table, games, workers))


# %% [markdown]
# We run that at four budgets, from a tenth of the usual one to three times as much. To make the
# rewards easier to read, we turn each into a *fall in suspicion*: how many percentage
# [points](./glossary.md#points) less the average listener suspects the speaker than if it had said
# nothing. With four listeners, a rise in reward from −0.8 to −0.4 is a fall of 0.4 / 4, or 10
# points.

# %%
budgets = sorted({math.ceil(budget * tenths / 10) for tenths in (1, 3, 10, 30)})
settings = {"games": n_games, "model": model, "budgets": budgets, "opponents": opponents}
# The rows are called stale if one of these planners comes to play differently.
planners = [player("multimind", checkpoint=model, search=name) for name in NAMED]
rows = results(
    "mcts-searches",
    compare_searches,
    settings | {"seed": seed + 9000} | TABLE,
    tables=[arm_table(kind, opponents, **TABLE) for kind in planners],
    size=n_games * sum(budgets) / 500,
)
rows["fall"] = 100 * (rows.found - rows.silence) / (table.size - 1)
falls = rows.pivot(index=["budget", "game"], columns="search", values="fall")

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
ax = panel(3.2)
for name, style in {"mcts": "o-C0", "random": "s--C1", "climb": "^:C2"}.items():
    mean, low, high = np.transpose([mean_interval(falls.loc[each, name]) for each in budgets])
    ax.errorbar(budgets, mean, [mean - low, high - mean], fmt=style, label=name)
ax.set(xscale="log", xlabel="statements scored", ylabel="predicted fall in suspicion (points)")
ax.set_xticks(budgets, map(str, budgets))
ax.minorticks_off()
ax.legend()
figure(
    "budgets", "What three searches find as the budget grows, with 95% intervals over positions."
)

# %% [markdown]
# Each step to the right is about three times the work, so a curve that flattens means that more
# search buys little. The intervals are wide mostly because some positions offer more than others.
# Every search met the same positions, so we can make a [paired](./glossary.md#paired) comparison,
# as in [the last chapter](./08_training.ipynb). In each position, we subtract what random search
# found.

# %%
at_budget = falls.loc[budget]  # a row for each position
leads = {}
for name in at_budget.mean().sort_values(ascending=False).index:
    if name != "random":
        leads[name] = mean_interval(at_budget[name] - at_budget.random)

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure, and report its numbers
plot_intervals(leads, panel(2.5), "lead over random search (points)")
figure(
    "searches",
    f"Each search beside random search, with {budget} statements and 95% intervals. Right of the line, it finds statements that the model likes better.",
)
gains = {name: mean_interval(at_budget[name]) for name in ("mcts", "random", "climb")}
headlines = {f"{name} search less saying nothing": gain for name, gain in gains.items()}
headlines |= {f"{name} search less random search": lead for name, lead in leads.items()}
found = pd.DataFrame(headlines.values()).assign(comparison=list(headlines), games=n_games)
report_findings("mcts", found.assign(measure="predicted fall in suspicion"))

# %% [markdown]
# A bar that crosses the line is not clearly different from drawing at random. A search can also be
# *worse* than that, if it spends its budget on statements that are much alike. With 500 tries at
# five seats, `depth-first` stays under one face, one tone and one first act, and `breadth-first`
# never gets beyond statements of one act.
#
# The paper measures something else, which is games won against LLMs. It reports 66% with MCTS and
# 57% with random search, in 100 games each. [Chapter 11](./11_significance.ipynb) shows how much so
# few games can tell.
#
# ## The answer

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
prose(f"""
We tried {n_games} positions at {table.size} seats among `{opponents}`, with the model `{model}`. With
{budget} tries, the paper's MCTS finds a statement that is predicted to lower suspicion by
{gains["mcts"]:.1f} points. Its lead over drawing statements at random is {leads["mcts"]:.1f} points,
and the lead of `climb` is {leads["climb"]:.1f}.
""")
claims = {
    "random search gets nine tenths of what MCTS gets": leads["mcts"].high
    < gains["mcts"].mean / 10,
    "climb beats MCTS": mean_interval(at_budget.climb - at_budget.mcts).low > 0,
}
if not overturned(claims):
    prose("""
    So at this budget the tree adds little: nearly all of the gain comes from trying many statements
    and keeping the best. The same number of tries goes further with `climb`.
    """)

# %% [markdown]
# Here is the method in short.
#
# - A reward turns a predicted belief matrix into one number, and a search looks for a statement
#   with a high one.
# - MCTS repeats four steps: select, expand, roll out and back up.
# - UCT selects by the mean reward plus a bonus for being little tried. Its constant has to suit the
#   scale of the rewards.
# - The tree can pay off when statements that begin alike score alike, and when the budget lets it
#   return to a branch many times. Check that against random search, with the same budget.
#
# All of this is the best statement *as the model sees it*. [The next chapter](./10_actor.ipynb)
# puts a plan into words, and [the ablations](./13_ablations.ipynb) ask whether the choice of search
# wins games. To time the searches on your own computer, run `multimind bench`.
#
# ## Further reading
#
# - [Kocsis and Szepesvari (2006)](./references.md#kocsis-and-szepesvari-2006) introduced UCT.
# - Auer, Cesa-Bianchi and Fischer, "Finite-time Analysis of the Multiarmed Bandit Problem" (2002),
#   derive the bound that it uses.
# - Browne and others, "A Survey of Monte Carlo Tree Search Methods" (2012), review its many
#   variants, including those for wide trees.
# - Silver and others, "Mastering the game of Go with deep neural networks and tree search" (2016),
#   guide the search with networks.
#
# ## Exercises

# %% [markdown]
# ### Exercise 1: Predict
#
# Carry our passes by hand one step further. After the fifth, what are the means and the bounds of A
# and B, and which does the sixth pass choose?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# A has two visits and a mean of −0.7, so its bound is −0.7 + 0.5 × √(ln 5 / 2) = −0.25. B has three
# visits and a mean of (−0.8 − 0.3 − 0.4) / 3 = −0.5, so its bound is −0.5 + 0.5 × √(ln 5 / 3) =
# −0.13. The search stays with B. But A's bound has crept up from −0.28 with no visit, and in time
# it will be tried again.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell", "in-page"]
print(f"A {bound(a, top, 0.5):.2f}, B {bound(b, top, 0.5):.2f}")

# %% [markdown]
# ### Exercise 2: Predict
#
# At a table of five, the root of the whole tree has 64 children, for the faces and tones, and each
# of those has 39. With a budget of 500 and a large $c$, how many levels does the search's own tree
# grow below its root?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Two levels. The first 64 passes go to the root's children. Filling the next level would take 64 ×
# 39 = 2,496 more, and the search does not go below a branch until it has tried all of that
# branch's moves. So the second and third acts always come from random roll-outs.

# %% [markdown]
# ### Exercise 3: Write it
#
# Write the choice that UCT makes, for arrays of the children's totals and visits.


# %% tags=["attempt", "remove-output"]
def uct_choice(totals, visits, c):
    """The index of the child with the highest bound. The parent's visits are `visits.sum()`."""
    return ...


check(uct_choice)

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Divide the totals by the visits to get the means. The parent's visits are the sum of its
# children's.


# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell", "in-page"]
def uct_choice(totals, visits, c):
    """The index of the child with the highest bound. The parent's visits are `visits.sum()`."""
    return np.argmax(totals / visits + c * np.sqrt(np.log(visits.sum()) / visits))


check(uct_choice)

# %% [markdown]
# ### Exercise 4: Investigate
#
# Is less exploration always better? Measure the regret for other constants, down to zero.

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# It need not be. With $c = 0$, one unlucky roll-out can bury the best first act for good. The best
# constant also depends on the position. So choose it on many positions, and report it on others.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
for c in (0, 0.2):
    print(f"c = {c}: a regret of {regret(partial(search, c=c)):.2f}")

# %% [markdown]
# ### Exercise 5: Investigate
#
# Give the planner a friend. Write a reward that protects `speaker` and the next player alike, and
# takes only the batch of `beliefs`. Make a decision as we made `problem`, with the same limits, and
# pass yours as `reward=`. `exhaustive(...).node` is then the best statement, which `in_words(node)`
# describes and `Tree(problem).score([node])` scores by the old reward. What does the planner say
# now, and what does loyalty cost it?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Sum both players' columns, over the other players' rows. The search needs no change, since it only
# sees rewards. Loyalty can be cheap, because one way to clear two players is to throw suspicion on
# a third.


# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
def loyal(beliefs):
    pair = [speaker, (speaker + 1) % table.size]
    return -np.delete(beliefs, pair, 1)[:, :, pair].sum((1, 2))


for_two = decision(talk, table.size, model, faces=[-1], tones=[-1], depth=2, reward=loyal)
for label, node in {"selfish": optimum.node, "loyal": exhaustive(for_two).node}.items():
    print(f"{label}, with a reward of {everything.scores[node]:.2f}: {in_words(node)}")
