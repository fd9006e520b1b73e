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
# With a model of other minds, an agent can try a statement before making it. But at a table of
# five there are over three million statements, and time to try about 500. Which should it try? The
# paper ([Zhang et al., 2025](./references.md#zhang-et-al-2025)) gives that job to its
# [planner](./glossary.md#planner), which uses Monte Carlo tree search, or
# [MCTS](./glossary.md#mcts). In this chapter we write the search in four short functions, watch it
# work, and ask whether it finds better statements than simpler searches do. The games are
# **simulated**.

# %% tags=["parameters"]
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
# We stop a game part of the way through the day, and take over the seat whose turn it is.

# %%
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
# player $j$ suspects player $i$. The paper's reward is minus the suspicion that the others will hold
# of the speaker:
#
# $$ R_i = -\sum_{j \ne i} B_{ji} $$
#
# If four others would each give the speaker a chance of 0.2 of being a Werewolf, the reward is
# −0.8. The best possible reward is 0. In code, we sum the speaker's column and leave out its own
# entry.


# %%
def reward(beliefs, seat):  # beliefs are [batch, believer, suspect]
    return beliefs[:, seat, seat] - beliefs[:, :, seat].sum(1)


# %% [markdown]
# Nothing in this reward asks for a statement to be true, or even to make sense. The planner says
# whatever the model expects to work.
#
# The module wraps the talk, the model and the reward up as a *decision*.


# %%
def decision(talk, n_players, model, **choices):
    seat = len(talk) % n_players
    choices = {"opening": Statement(seat), "reward": partial(reward, seat=seat)} | choices
    return decision_after(belief_model(model), talk, n_players, **choices)


# %% [markdown]
# To keep our first decision small, we show no face or tone, and allow two
# [acts](./glossary.md#act). A `Tree` scores statements with the model, and counts them against a
# [budget](./glossary.md#budget).

# %%
model = self_play_model(table.size) if checkpoint == "auto" else checkpoint
problem = decision(talk, table.size, model, faces=[-1], tones=[-1], depth=2)
silence = problem.stems[0]
[score] = Tree(problem).score([silence.then(0)])
print(f"There are {len(problem.acts)} acts. The first, said alone, scores {score:.2f}.")

# %% [markdown]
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
# So all statements form a tree, in which each is a path from the root.

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# A diagram
diagram(
    "statements",
    "A corner of the tree. Statements that begin alike share a branch, so what we learn of one says something of the others.",
)

# %% [markdown]
# ## The idea
#
# MCTS grows its own, much smaller tree, by one branch for each statement that it scores. Each
# branch remembers how often it was visited, and what the rewards came to. The search keeps going
# back to the branches that have paid.

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# A diagram
diagram("mcts", "One pass of the search. The number in a branch counts its visits.")

# %% [markdown]
# In code, a branch holds the statement so far, its children, and those two numbers.


# %%
@dataclass
class Branch:
    node: Node  # the statement so far
    untried: list  # the moves that have no child yet
    children: list = field(default_factory=list)
    visits: int = 0
    total: float = 0.0


# %% [markdown]
# A move is the number of an act, or `STOP`, which ends the statement early.

# %%
STOP = -1


def moves(node):
    if len(node.acts) == problem.depth:
        return []
    return [STOP] + [act for act in range(len(problem.acts)) if act not in node.acts]


# %% [markdown]
# ## Select, by UCT
#
# Should we return to the best branch so far, or to one that we have hardly tried?
# [UCT](./glossary.md#uct)
# ([Kocsis and Szepesvari, 2006](./references.md#kocsis-and-szepesvari-2006)) weighs the two. With
# $Q$ for a child's mean reward and $N$ for a count of visits, it takes the child with the highest
# bound:
#
# $$ Q_\text{child} + c \sqrt{\frac{\ln N_\text{parent}}{N_\text{child}}} $$
#
# The first term *exploits* what is known. The second *explores*: it shrinks as a child is visited,
# and grows as it is passed over. The constant $c$ sets the balance.


# %%
def bound(child, parent, c):
    return child.total / child.visits + c * math.sqrt(math.log(parent.visits) / child.visits)


# %% [markdown]
# One child has a mean of −0.5 from nine visits, and another −0.7 from one. A small $c$ prefers the
# first, and a large one the second.

# %%
parent = Branch(silence, [], visits=10)
known, new = Branch(silence, [], visits=9, total=-4.5), Branch(silence, [], visits=1, total=-0.7)
for c in (0.1, 1.0):
    print(f"c = {c}: {bound(known, parent, c):.2f} against {bound(new, parent, c):.2f}")

# %% [markdown]
# To select, we walk down by that rule until we reach a branch with a move that is still untried.


# %%
def select(root, c):
    path = [root]
    while path[-1].children and not path[-1].untried:
        path.append(max(path[-1].children, key=lambda child: bound(child, path[-1], c)))
    return path


# %% [markdown]
# ## Expand
#
# There we draw one of the untried moves, and give it a branch of its own.


# %%
def expand(branch, rng):
    move = branch.untried.pop(int(rng.random() * len(branch.untried)))
    node = branch.node if move == STOP else branch.node.then(move)
    branch.children.append(Branch(node, [] if move == STOP else moves(node)))
    return branch.children[-1]


# %% [markdown]
# ## Roll out
#
# The new branch may be only half a statement. To guess what it is worth, we finish it at random.
# This [roll-out](./glossary.md#roll-out) is the "Monte Carlo" in the name.


# %%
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
# Every branch on the way down gets one more visit, and the reward is added to its total.


# %%
def back_up(path, found):
    for branch in path:
        branch.visits += 1
        branch.total += found


# %% [markdown]
# ## The search
#
# Repeat the four steps until the budget is spent. The `Tree` remembers the best statement that it
# has scored.


# %%
def search(tree, rng, c=exploration):
    root = Branch(silence, moves(silence))
    while tree.left:
        path = select(root, c)
        if path[-1].untried and root.visits:  # the first pass rolls out from the root itself
            path.append(expand(path[-1], rng))
        node = roll_out(path[-1].node, rng) if path[-1].untried else path[-1].node
        back_up(path, tree.score([node])[0])
    return root


# %% [markdown]
# Now we can let it loose on our decision.

# %%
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
# With the same random numbers, the module's search should score the same statements in the same order.
# It has one more level, for the face and the tone, so we throw away the draw that it spends there.

# %%
ours, theirs, rng = Tree(problem, 300), Tree(problem, 300), np.random.default_rng(seed)
rng.random()
search(ours, rng, c=0.05)
textbook_mcts(theirs, np.random.default_rng(seed), exploration=0.05)
assert ours.trace == theirs.trace

# %% [markdown]
# It does, or that cell would have stopped with an error.
#
# ## How much should it explore?
#
# Theory suggests $c = \sqrt{2}$ for rewards between 0 and 1, and the authors' code uses that. But
# if two acts' rewards differ by only a tenth, so large a bonus drowns the difference. Here is where
# the visits go with that constant, and with a much smaller one.

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
for ax, c in zip(panels(2, share="y"), (exploration, 0.05), strict=True):
    children = search(Tree(problem, budget), np.random.default_rng(seed), c).children
    ax.scatter(
        [each.total / each.visits for each in children], [each.visits for each in children], s=14
    )
    ax.set(title=f"c = {c}", xlabel="mean reward of a first act", ylabel="visits", yscale="log")
figure(
    "visits",
    "The visits to each first act. The steeper the dots rise, the more the search favours the acts that have paid.",
)

# %% [markdown]
# A search that spreads its visits evenly makes no use of what it has learned.
#
# ## How far from the best?
#
# This tree is small enough to score every statement, so we can know what a search missed. Its
# [regret](./glossary.md#regret) is the share of the possible gain that it leaves behind:
#
# $$ \text{regret} = \frac{R_\text{best} - R_\text{found}}{R_\text{best} - R_\text{average}} $$
#
# A regret of 0 is the best statement of all, and 1 is no better than an average one. A search is
# random, so we run it ten times, with a tight budget of 100 statements.

# %%
optimum = exhaustive(problem)


def regret(how):
    rngs = np.random.default_rng(seed).spawn(10)
    found = np.array([plan(problem, rng, search=how, budget=100).reward for rng in rngs])
    return mean_interval((optimum.reward - found) / max(optimum.reward - optimum.average, 1e-6))


for c in (exploration, 0.05):
    print(f"MCTS, c = {c}: {regret(partial(search, c=c)):.2f}")
print(f"Statements drawn at random: {regret('random'):.2f}")

# %% [markdown]
# The brackets are 95% [intervals](./glossary.md#interval). They cover the luck of the search, and
# say nothing about other positions. We will come to those after a look at the whole tree.
#
# ## Where the budget goes
#
# In the whole tree, the root chooses among 64 pairs of face and tone, and each later level chooses
# an act. MCTS tries every move of a branch before it goes below it, so much of its budget is spent
# near the root.
#
# Our own search, `climb`, turns that order round. It holds the face and tone still, and builds a
# statement by taking the best act at each step. Then it changes one act at a time while that helps,
# and spends the last 15% of its budget on faces and tones.
#
# Press *Play* on the tree film to watch each search spend its budget on our decision.

# %%
whole = decision(talk, table.size, model)
films = {
    how: plan(whole, np.random.default_rng(seed), search=how, budget=budget)
    for how in ("mcts", "climb", "random")
}
TreeFilm(films, names)

# %% [markdown]
# Compare `mcts` with `random`, which has no tree at all: can you tell them apart? In JupyterLab, the
# next cell grows a tree for any of the module's searches.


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
# | `climb` | As above |
# | `mcts, c = 0.05` | The paper's search, with the smaller constant |
#
# Each gets the same budget. We note the best reward that it finds, and that of saying nothing.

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
# rewards easier to read, we turn each into a *fall in suspicion*: how many
# [points](./glossary.md#points) less the average listener suspects the speaker than if it had said
# nothing.

# %%
budgets = sorted({math.ceil(budget * tenths / 10) for tenths in (1, 3, 10, 30)})
settings = {"games": n_games, "model": model, "budgets": budgets, "opponents": opponents}
# If a planner with one of these searches comes to play differently, the rows are called stale.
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
# Those intervals are wide mostly because some positions offer more than others. Every search met
# the same positions, so we can take that luck out: in each, we subtract what random search found.

# %%
at_budget = falls.loc[budget]
leads = {name: mean_interval(at_budget[name] - at_budget.random) for name in at_budget}
del leads["random"]
leads = dict(sorted(leads.items(), key=lambda item: -item[1].mean))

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
# ## The answer
#
# MCTS decides what to try by a loop of four steps: select by UCT, expand, roll out and back up. It
# can pay off when statements that begin alike score alike, and when the budget lets it return to a
# branch many times.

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
    and keeping the best. A search that settles the acts first does better.
    """)

# %% [markdown]
# All of this is the best statement *as the model sees it*. [The next chapter](./10_actor.ipynb) puts
# a plan into words, and [the ablations](./13_ablations.ipynb) ask whether the choice of search wins
# games. To time the searches on your own computer, run `multimind bench`.

# %% [markdown]
# ## Exercises

# %% [markdown]
# ### Exercise 1: Predict
#
# At a table of five, the root of the whole tree has 64 children, for the faces and tones, and each
# of those has 39. With a budget of 500 and a large $c$, how deep does the search's own tree grow?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Two levels. The first 64 passes go to the root's children. Filling the next level would take 64 ×
# 39 = 2,496 more, and the search does not go below a branch until it has tried all of that
# branch's moves. So the second and third acts always come from random roll-outs.

# %% [markdown]
# ### Exercise 2: Write it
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


# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
def uct_choice(totals, visits, c):
    """The index of the child with the highest bound. The parent's visits are `visits.sum()`."""
    return np.argmax(totals / visits + c * np.sqrt(np.log(visits.sum()) / visits))


check(uct_choice)

# %% [markdown]
# ### Exercise 3: Investigate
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
# ### Exercise 4: Investigate
#
# Give the planner a friend. Write a reward that protects the speaker and the next player alike.
# What does it say now, and what does loyalty cost it in its own reward?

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
