# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 9. Monte Carlo tree search: MCTS and UCT, step by step
#
# With a model of other minds, an agent can try a statement before making it. But there are over
# three million statements, and time to try about 500. Which should it try? The paper
# ([Zhang et al., 2025](./references.md#zhang-et-al-2025)) uses Monte Carlo tree search, or
# [MCTS](./glossary.md#mcts). In this chapter we write it in four short functions, and check it
# against the module's. The games are **simulated**.

# %% tags=["parameters"]
seed = 0
game_number = 4  # the decision that we follow: this game,
heard = 7  # after this many statements
budget = 500  # statements to score
exploration = 1.414  # the paper's
repeats = 8  # of each search, when we compare them

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Imports

import math
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import pandas as pd

from multimind.arena import Table
from multimind.display import (
    describe,
    diagram,
    figure,
    mean_interval,
    panels,
    prose,
    show,
    use_style,
)
from multimind.exercises import check
from multimind.game import NAMES, Statement
from multimind.planner import Node, Tree, decision_after, exhaustive, plan, textbook_mcts
from multimind.reasoner import belief_model

use_style()

# %% [markdown]
# ## Statements as a tree
#
# A statement is built one choice at a time: a face and a tone, and then up to three
# [acts](./glossary.md#act). So all statements form a tree, in which each is a path from the root.

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# A diagram
diagram(
    "statements",
    "A corner of the tree. Statements that begin alike share a branch, so what we learn of one says something of the others.",
)

# %% [markdown]
# Each statement has a [reward](./glossary.md#reward). The paper's is minus the suspicion that the
# others will hold of the speaker $i$ afterwards, by the
# [belief matrix](./glossary.md#belief-matrix) $B$:
#
# $$ R_i = -\sum_{j \ne i} B_{ji} $$

# %%
talk, speaker = Table(["bayes"] * 5, seed).play(game_number).statements[:heard], heard % 5


def reward(beliefs):  # [batch, believer, suspect]
    return beliefs[:, speaker, speaker] - beliefs[:, :, speaker].sum(1)


# %% [markdown]
# The module wraps that up as a *decision*. To keep this one small, we show no face or tone and
# allow two acts. A `Tree` scores statements with the trained model, and counts them against a
# [budget](./glossary.md#budget).

# %%
choices = {"reward": reward, "faces": [-1], "tones": [-1], "depth": 2}
problem = decision_after(belief_model("selfplay"), talk, 5, opening=Statement(speaker), **choices)
silence = problem.stems[0]
[score] = Tree(problem).score([silence.then(0)])
print(f"There are {len(problem.acts)} acts. The first, said alone, scores {score:.2f}.")

# %% [markdown]
# ## The idea
#
# MCTS grows its own, much smaller tree, by one branch for each statement that it scores. Each
# branch remembers how often it was visited, and what the rewards came to. The search keeps going
# back to the branches that have paid.

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# A diagram
diagram("mcts", "One pass of the search. The number in a branch counts its visits.")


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


# %%
tree = Tree(problem, budget)
root = search(tree, np.random.default_rng(seed))


# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
def in_words(node):
    said = problem.statement(node).acts
    return "; ".join(describe(act, speaker, NAMES) for act in said) or "nothing"


prose(f"""
The best statement that it found is *{in_words(tree.best)}*. Its reward is
{f"{tree.reward:.2f}".replace("-", "−")}, against {f"{tree.silence:.2f}".replace("-", "−")} for
saying nothing.
""")

# %% [markdown]
# ## Checking it against the module
#
# With the same dice, the module's search should score the very same statements, in the same order.
# It has one more level, for the face and the tone, so we throw away the draw that it spends there.

# %%
ours, theirs, dice = Tree(problem, 300), Tree(problem, 300), np.random.default_rng(seed)
dice.random()
search(ours, dice, c=0.05)
textbook_mcts(theirs, np.random.default_rng(seed), exploration=0.05)
assert ours.trace == theirs.trace

# %% [markdown]
# ## How much should it explore?
#
# Theory suggests $c = \sqrt{2}$ for rewards between 0 and 1, and the authors' code uses that. But
# our rewards differ by tenths. Here is where the visits go with their constant, and with a smaller
# one.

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
    "The visits to each first act. The smaller the constant, the more the search favours those with a high reward.",
)

# %% [markdown]
# A search that spreads its visits evenly is little more than random. We compare the two constants
# with drawing statements at random, on a tighter budget. This tree is small enough to find its
# best statement by brute force.

# %%
optimum = exhaustive(problem)


def missed(how):
    rngs = np.random.default_rng(seed).spawn(repeats)
    found = [plan(problem, rng, search=how, budget=budget // 4).reward for rng in rngs]
    return mean_interval(optimum.reward - np.array(found))


gaps = {f"MCTS, c = {c}": missed(partial(search, c=c)) for c in (exploration, 0.05)}
gaps["random search"] = missed("random")
short = pd.DataFrame({"search": list(gaps), "short of the best reward": list(gaps.values())})
show(
    short,
    caption=f"Each search's result with {budget // 4} statements, in this one position.",
    best={"short of the best reward": min},
)

# %% [markdown]
# Where two intervals overlap, another seed may change the order. The parameter `repeats` narrows
# them.
#
# ## The answer
#
# MCTS decides what to try by a loop of four steps: select by UCT, expand, roll out and back up. It
# pays off when statements that begin alike score alike, and when its constant suits the size of
# the rewards. With the paper's constant it explores so much that it is close to random search.
#
# One position proves nothing, though. [The next chapter](./09_mcts.ipynb) measures it on the
# whole tree, in many positions, against seven other searches. It also has a film in which you can
# [watch the tree grow](./09_mcts.ipynb#where-the-budget-goes).

# %% [markdown]
# ## Exercises

# %% [markdown]
# ### Exercise 1: Predict
#
# The root of the full tree has 64 children, for the faces and tones, and each of those has 39.
# With a budget of 500 and a large $c$, how deep does the search's own tree grow?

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
# Is less exploration always better? Try a range of constants, down to zero.

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# It need not be. With $c = 0$, one unlucky roll-out can bury the best first act for good. These few
# repeats cannot rank the constants, and the best one depends on the position. So choose it on many
# positions, and report it on others.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
for c in (0, 0.02, 0.2):
    print(f"c = {c}: short by {missed(partial(search, c=c)):.3f}")
