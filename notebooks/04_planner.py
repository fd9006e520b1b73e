# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Planning what to say
#
# A model of other minds lets an agent try a statement before making it. There are millions to try,
# and the paper tries 500. How close does that come to the best one, and how long need it take? We
# follow one decision, measure eight searches against the true optimum, and time the result. The
# games here are **simulated**.

# %% tags=["parameters"]
seed = 0
checkpoint = "selfplay"
game_number = 4  # the decision that we follow: this game,
heard = 7  # after this many statements
search = "climb"
objective = "suspicion"  # suspicion, votes or win
budget = 500
depth = 3
emotions = "both"  # both, face, tone, none or fixed
# The recorded experiments. Change one of these, and its experiment runs now.
positions = 30
budgets = [50, 150, 500, 1500]
bench_budget = 500

# %% tags=["hide-input"]
import json
import subprocess
import sys
from collections import Counter
from itertools import permutations

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns

from multimind.actor import voice
from multimind.arena import Table, play_until, results
from multimind.display import (
    StatementPad,
    TreeFilm,
    belief_map,
    describe,
    draw_tree,
    interval,
    keep_figure,
    knobs,
    mean_interval,
    show,
    use_style,
)
from multimind.exercises import check
from multimind.game import Emotion, Statement
from multimind.planner import SEARCHES, Node, Tree, exhaustive, plan
from multimind.players.planning import MultiMindPlayer, one_thread, pose
from multimind.reasoner import AttentionCache, load_model

use_style()

# %% [markdown]
# ## One decision
#
# Five `bayes` players start a game, and the planner takes over the seat whose turn it is.


# %%
def position(seed, number, heard):
    """What the next speaker knows and believes, some way into a game."""
    game, players, _ = Table(["bayes"] * 5, seed).deal(number)
    play_until(game, players, heard)
    view = game.view(game.turn)
    return view, MultiMindPlayer(np.random.default_rng(seed)).standpoint(view)


view, me = position(seed, game_number, heard)
name = view.players[view.seat]
for statement in view.statements:
    print(f"{view.players[statement.speaker]}: {statement.text}")

# %% [markdown]
# It is {eval}`name`'s turn, who was dealt the {eval}`view.card.title()`. A statement is a face, a
# tone and up to {eval}`depth` acts. The paper {cite:p}`zhang2025multimind` rewards speaker $i$
# for the suspicion that the others will *not* hold of it afterwards:
#
# $$ R_i = -\sum_{j \ne i} B_{ji} . $$ (eq-reward)
#
# The planner knows nothing of Transformers. It is handed a way to get $B$ after any
# statement, and it hands back the tree of everything that it tried.

# %%
model = load_model(checkpoint)


def decide(search=search, objective=objective, budget=budget):
    cache = AttentionCache(model, 5, depth).hear(view.statements)
    problem = pose(cache, me, objective, emotions)
    return plan(problem, np.random.default_rng(seed), search=search, budget=budget)


def words(statement):
    return voice(statement, view.players, np.random.default_rng(seed)).text


tree = decide()

# %% [markdown]
# Here is each moment at which the search found something better than it had.

# %%
trace = pd.DataFrame(tree.trace, columns=["node", "reward"]).rename_axis("evaluation")
records = trace[trace.reward > trace.reward.cummax().shift(fill_value=-np.inf) + 0.005]
said = records.node.map(tree.problem.statement)
steps = records.assign(
    statement=said.map(words), face=[s.face for s in said], tone=[s.tone for s in said]
)
show(steps.drop(columns="node").reset_index())

# %% [markdown]
# The actor then puts the best of them into words: “{eval}`words(tree.statement)`” The reward is
# {eval}`f"{tree.reward:.2f}"`, against {eval}`f"{tree.silence:.2f}"` for saying nothing. Nothing in
# [](#eq-reward) asks for a statement to be true, or even to make sense: the planner says whatever
# the model expects to work.

# %%
# | label: fig-before-after
# | caption: Who suspects whom, as the model sees it, before and after the planned statement. The reward is the speaker's column, less its own row.
fig, axes = plt.subplots(1, 2, figsize=(7.5, 3.4))
belief_map(tree.problem.belief, view.players, axes[0], f"Before {name} speaks")
belief_map(tree.belief(tree.best), view.players, axes[1], "After")

# %% [markdown]
# Now you be the planner. Choose one act or two, with no face or tone. Can you beat the search?

# %% tags=["hide-input"]
choices = pose(AttentionCache(model, 5, 3).hear(view.statements), me, emotions="none")
nodes = [
    Node(-1, -1, acts) for size in range(3) for acts in permutations(range(len(choices.acts)), size)
]
everything = Tree(choices, len(nodes))
everything.score(nodes)
StatementPad(
    {choices.statement(n).acts: everything.belief(n) for n in nodes}, view.seat, view.players
)

# %% [markdown]
# Those matrices were worked out in advance. In JupyterLab, the next cell asks the live model, with three acts,
# a face and a tone.

# %% tags=["hide-input", "remove-output"]
ACTS = {describe(act, view.seat, view.players): act for act in choices.acts}


def compose(first, second, third, face, tone):
    acts = tuple(ACTS[name] for name in (first, second, third) if name in ACTS)
    said = Statement(view.seat, acts, *(None if e == "none" else Emotion(e) for e in (face, tone)))
    fig, ax = plt.subplots(figsize=(3.4, 3.4))
    belief_map(model.beliefs([*view.statements, said], 5)[-1], view.players, ax)
    return fig


menu, feelings = ["nothing", *ACTS], ["none", *map(str, Emotion)]
knobs(compose, first=menu, second=menu, third=menu, face=feelings, tone=feelings)


# %% [markdown]
# ## Other things to want
#
# An objective is a plain function from a batch of belief matrices to a reward for each. Three come
# with the book. `suspicion` is [](#eq-reward). `votes` drops each row's diagonal, since nobody
# votes for themselves, and counts the votes to be expected. `win` goes through every way that the
# others might vote, and every way that the cards might lie by the speaker's own posterior, to get
# its team's chance of winning. A fourth takes two lines.


# %%
def frame_my_neighbour(beliefs, me):
    return beliefs[:, :, (me.seat + 1) % 5].sum(1)


wishes = {name: name for name in ("suspicion", "votes", "win")} | {"frame": frame_my_neighbour}
plans = {label: decide(objective=wish) for label, wish in wishes.items()}
show(
    pd.DataFrame(
        {"objective": k, "if silent": t.silence, "planned": t.reward, "says": words(t.statement)}
        for k, t in plans.items()
    )
)

# %% [markdown]
# ## Where the budget goes
#
# The paper uses Monte Carlo tree search {cite:p}`kocsis2006bandit`. From the root it walks down to
# the child with the highest bound, in which $Q$ is a mean reward and $N$ a count of visits,
#
# $$ Q_\text{child} + c \sqrt{\frac{\ln N_\text{parent}}{N_\text{child}}} , \qquad c = 1.414 , $$ (eq-uct)
#
# adds one node, finishes the statement at random, and scores it. In the authors' code the root
# chooses among the 64 pairs of face and tone, and each later level chooses an act. Rewards differ
# by tenths while the second term of [](#eq-uct) is near 1, so the visits spread almost evenly.
#
# Our search, `climb`, turns that order round. It holds the face and tone still and builds a
# statement greedily. Then it tries every act as a new *opening*, because the best openings are
# often poor when said alone. It goes on changing one act at a time while that helps, and spends
# the last 15% of its budget on faces and tones.

# %%
# | label: fig-trees
# | caption: All the statements that two searches read for the same decision. The root is at the left, then come the emotions and each act in turn. Brighter nodes have higher rewards, and the black path is the choice.
theirs, ours = decide("authors"), decide("climb")
fig, axes = plt.subplots(1, 2, figsize=(9, 4.4))
draw_tree(theirs.scores, axes[0], f"The authors' tree: {theirs.reward:.2f}")
draw_tree(ours.scores, axes[1], f"climb: {ours.reward:.2f}")
keep_figure("trees")

# %% tags=["remove-cell"]
grown = Counter(len(node.acts) for node in set(theirs.expanded))

# %% [markdown]
# Of the nodes that the authors' tree grew, {eval}`grown[0]` are emotions alone, {eval}`grown[1]`
# have one act, and {eval}`sum(grown.values()) - grown[0] - grown[1]` have more. Everything further
# to the right in [](#fig-trees) is a random roll-out. Press *Play* to watch a search spend its budget.

# %% tags=["hide-input"]
TreeFilm({"authors": theirs, "climb": ours, "random": decide("random")}, view.players)

# %% [markdown]
# In JupyterLab, the next cell grows a tree on the live model, for any search, objective and budget.


# %% tags=["hide-input", "remove-output"]
def grow(how, wish, scored=100):
    found, (fig, ax) = decide(how, wish, scored), plt.subplots(figsize=(7, 3.4))
    draw_tree(found.scores, ax, words(found.statement))
    return fig


knobs(grow, how=list(SEARCHES), wish=["suspicion", "votes", "win"], scored=(10, 500, 10))


# %% [markdown]
# ## How far from the best?
#
# The shipped model is small enough to score *every* statement. We do that in
# {eval}`positions` positions that played no part in designing `climb`, two from each turn of the
# day. A search's **regret** is the part of the possible gain that it leaves behind:
#
# $$ \text{regret} = \frac{R_\text{optimum} - R_\text{found}}{R_\text{optimum} - R_\text{average statement}} . $$ (eq-regret)
#
# Each search may ask for the same number of statements. That favours the ones with roll-outs,
# which get three tokens for the price of one, while `climb` pays for every token.


# %%
def problems(positions, seed, checkpoint, objective, depth, emotions):
    model = load_model(checkpoint)
    for number in range(positions):
        view, me = position(seed + 4000, number, number % 15)
        cache = AttentionCache(model, 5, depth).hear(view.statements)
        yield pose(cache, me, objective, emotions)


def enumerate_all(**settings):
    with one_thread():
        found = [exhaustive(problem) for problem in problems(**settings)]
    return pd.DataFrame(found).drop(columns="node").rename_axis("position").reset_index()


def run_searches(searches, budgets, **settings):
    rows = []
    for number, problem in enumerate(problems(**settings)):
        for search in searches:
            for budget in budgets:
                rng = np.random.default_rng([settings["seed"], number])
                with one_thread():
                    tree = plan(problem, rng, search=search, budget=budget)
                rows.append((number, search, budget, tree.reward, tree.tokens_read))
    return pd.DataFrame(rows, columns=["position", "search", "budget", "found", "tokens"])


def regrets(name, budgets, **settings):
    common = {"positions": positions, "seed": seed, "checkpoint": checkpoint, "depth": depth}
    common |= settings
    best = results(f"{name}-optimum", enumerate_all, common, models=[checkpoint])
    trials = common | {"searches": list(SEARCHES), "budgets": budgets}
    few = {"positions": 2, "budgets": budgets[:1]}
    found = results(f"{name}-searches", run_searches, trials, models=[checkpoint], sample=few)
    rows = found.merge(best)
    room = (rows.reward - rows.average).clip(lower=1e-6)
    return rows.assign(regret=((rows.reward - rows.found) / room).clip(lower=0))


# %%
rows = regrets("planner", sorted({*budgets, budget}), objective="suspicion", emotions=emotions)

# %%
# | label: fig-regret
# | caption: Regret against budget, with 95% intervals over positions. Zero is the best of all statements, and one is an average statement.
fig, ax = plt.subplots(figsize=(7.5, 4))
sns.lineplot(
    rows,
    x="budget",
    y="regret",
    hue="search",
    style="search",
    markers=True,
    err_style="bars",
    seed=seed,
    ax=ax,
)
ax.set(xscale="log", xlabel="statements scored", ylim=(0, None))
ax.set_xticks(rows.budget.unique(), map(str, rows.budget.unique()))
sns.move_legend(ax, "upper left", bbox_to_anchor=(1, 1))
keep_figure("regret")

# %% [markdown]
# `mcts` is the paper's search as the `multimind` player runs it, in batches of 64 leaves.
# `authors` is the textbook loop, a leaf at a time, and offers no claim of one's own role in the tree, as their code
# does. We let it keep the face and tone that it chose, which their code throws away. The table
# compares all eight at {eval}`budget` statements. Its last column repeats the test for the team's
# chance of winning, which [our own agent](./12_beyond.ipynb) plans for, with the emotions held still.

# %%
for_win = regrets("planner-win", [budget], objective="win", emotions="fixed")

# %% tags=["hide-input"]
share = 100 * (1 - rows[rows.budget == budget].pivot(index="position", columns="search").regret)
share_win = 100 * (1 - for_win.pivot(index="position", columns="search").regret)
ranking = share.mean().sort_values(ascending=False).index
show(
    pd.DataFrame(
        {
            "search": each,
            "tokens read": round(
                rows[(rows.budget == budget) & (rows.search == each)].tokens.mean()
            ),
            "% of the optimum's gain": interval(share[each], digits=1),
            "points over authors": interval(share[each] - share.authors, digits=1),
            "% for win": interval(share_win[each], digits=1),
        }
        for each in ranking
    )
)

# %% [markdown]
# ## How fast?
#
# The authors' code runs the whole model over the whole talk at every iteration. But all the
# statements in a tree share the talk, and siblings share their ancestors. We keep the attention
# keys and values of both, so that a new node costs one token, and we read a whole sweep of nodes in
# one batch. That fast path runs on NumPy alone. Its scores are those of a plain forward pass
# through the torch model:

# %%
plain = load_model(checkpoint).beliefs([*view.statements, tree.statement], 5)[-1]
print(f"largest difference: {np.abs(plain - tree.belief(tree.best)).max():.0e}")

# %% [markdown]
# `multimind bench` times one decision after 21 tokens of talk, in float32 on one thread. We run it
# in a process of its own, so that the memory it reports is its own too.


# %%
def run_bench(budget):
    command = [sys.executable, "-m", "multimind", "bench", "--json", "--budget", str(budget)]
    return pd.DataFrame(
        map(json.loads, subprocess.check_output(command, stderr=subprocess.PIPE).splitlines())
    )


# %%
bench = results("planner-bench", run_bench, {"budget": bench_budget}, models=["selfplay"])

# %% tags=["hide-input"]
show(bench.drop(columns="peak_mb").round({"speedup": 0}).astype({"speedup": int}))

# %% tags=["remove-cell"]
speed = bench.set_index("case")
lead = share.climb - share.authors
beats = "beats" if mean_interval(lead).low > 0 else "does not clearly beat"
versus_random = mean_interval(share.mcts - share.random)
mcts_verdict = "better than" if versus_random.low > 0 else "not clearly better than"

# %% [markdown]
# ## The answer
#
# With {eval}`budget` evaluations, `climb` gets {eval}`interval(share.climb, digits=1)` per cent of
# what the best of {eval}`f"{rows.statements.max():,}"` statements gains over an average one. It
# {eval}`beats` the authors' tree, by {eval}`interval(lead, digits=1)` points, and the best of the eight
# searches is {eval}`ranking[0]`. The paper's MCTS is {eval}`mcts_verdict` drawing statements at
# random: the difference is {eval}`interval(share.mcts - share.random, digits=1)` points.
#
# A decision takes {eval}`f"{speed.seconds['baseline']:.1f}"` s without the cache. With it,
# it takes {eval}`f"{speed.seconds['paper']:.2f}"` s at the paper's size
# ({eval}`f"{speed.speedup['paper']:.0f}"` times as fast, in {eval}`bench.peak_mb.max()` MB) and
# {eval}`f"{1000 * speed.seconds['default']:.0f}"` ms with the shipped model
# ({eval}`f"{speed.speedup['default']:.0f}"` times).
#
# All this is the best statement *by the model's lights*. The harder a search looks, the likelier it
# is to find the model's mistakes, so the real test is the [tournament](./07_tournament.ipynb).

# %% [markdown]
# ## Exercises
#
# :::{exercise} Predict
# There are 38 acts, and 64 pairs of face and tone. How many statements have up to three different
# acts, in order? What share does a budget of 500 see?
# :::

# %% tags=["solution", "hide-cell"]
count = 64 * (1 + 38 + 38 * 37 + 38 * 37 * 36)
print(f"{count:,} statements, of which it sees one in {count // 500:,}.")

# %% [markdown]
# :::{exercise} Write it
# Write the paper's reward, [](#eq-reward), for one matrix.
# :::


# %% tags=["attempt", "remove-output"]
def reward_of(belief, seat):
    """`belief[i, j]` is how much i suspects j."""
    return ...


check(reward_of)


# %% tags=["solution", "hide-cell"]
def reward_of(belief, seat):
    """`belief[i, j]` is how much i suspects j."""
    return belief[seat, seat] - belief[:, seat].sum()


check(reward_of)

# %% [markdown]
# :::{exercise} Investigate
# Give the planner a friend. Write an objective that protects the speaker and the next player alike.
# What does it say, and what does loyalty cost it in its own reward?
# :::


# %% tags=["solution", "hide-cell"]
def loyal(beliefs, me):
    pair = [me.seat, (me.seat + 1) % 5]
    return -np.delete(beliefs, pair, 1)[:, :, pair].sum((1, 2))


for label, wish in {"selfish": "suspicion", "loyal": loyal}.items():
    chosen = decide(objective=wish)
    own = reward_of(chosen.belief(chosen.best), me.seat)
    print(f"{label}, with a reward of {own:.2f}: {words(chosen.statement)}")
