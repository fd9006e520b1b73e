# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 8. The planner: searching for what to say
#
# [The last chapter](./07_mcts.ipynb) built a search on a small corner of the tree. Now we give it
# the whole tree, with three acts, a face and a tone. How close do 500 tries come to the best of
# three million statements, and how long need they take? The games here are **simulated**.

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

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Imports
import json
import subprocess
import sys
from collections import Counter
from functools import partial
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
    figure,
    knobs,
    mean_interval,
    overturned,
    panel,
    panels,
    prose,
    show,
    use_style,
)
from multimind.exercises import check
from multimind.game import Emotion, Statement
from multimind.planner import OBJECTIVES, SEARCHES, Node, Tree, decision_after, exhaustive, plan
from multimind.players import Agent
from multimind.players.emotions import EMOTION_CHOICES
from multimind.players.planning import one_thread
from multimind.reasoner import belief_model, load_model

use_style()

# %% [markdown]
# ## One decision
#
# Five `bayes` players start a game, and the [planner](./glossary.md#planner) takes over the seat
# whose turn it is.


# %%
def position(seed, number, heard):
    """What the next speaker knows and believes, some way into a game."""
    game, players, _ = Table(["bayes"] * 5, seed).deal(number)
    play_until(game, players, heard)
    view = game.view(game.turn)
    return view, Agent(np.random.default_rng(seed)).standpoint(view)


# %%
view, me = position(seed, game_number, heard)
for statement in view.statements:
    print(f"{view.players[statement.speaker]}: {statement.text}")

# %% [markdown]
# The planner knows nothing of Transformers. It is handed a way to get the
# [belief matrix](./glossary.md#belief-matrix) after any statement, and it hands back the tree of
# everything that it tried.

# %%
model = belief_model(checkpoint)


def decision(view, me, model=model, objective=objective, depth=depth, emotions=emotions):
    """What may be said, how the model would hear it, and what the speaker wants."""
    faces, tones = EMOTION_CHOICES[emotions]
    choices = {"opening": Statement(view.seat), "depth": depth, "faces": faces, "tones": tones}
    reward = partial(objective if callable(objective) else OBJECTIVES[objective], me=me)
    return decision_after(model, view.statements, 5, reward=reward, **choices)


def decide(search=search, objective=objective, budget=budget):
    problem = decision(view, me, objective=objective)
    return plan(problem, np.random.default_rng(seed), search=search, budget=budget)


tree = decide()


# %%
def words(statement):
    return voice(statement, view.players, np.random.default_rng(seed)).text


for statement, reward in tree.shortlist():
    print(f"{reward:.2f}  {words(statement)}")

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
name = view.players[view.seat]
held = [
    np.delete(b[:, view.seat], view.seat).mean()
    for b in (tree.problem.belief, tree.belief(tree.best))
]
prose(f"""
It is {name}'s turn, who was dealt the {view.card.title()}. The search settles on this:
“{words(tree.statement)}” The model expects it to bring the others' mean suspicion of {name} from
{held[0]:.0%} to {held[1]:.0%}.
""")

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
left, right = panels(2, 3.2)
belief_map(tree.problem.belief, view.players, left, f"Before {name} speaks")
belief_map(tree.belief(tree.best), view.players, right, "After")
figure(
    "before-after",
    "Who suspects whom, as the model sees it, before and after the planned statement. Watch the speaker's column.",
)

# %% [markdown]
# Nothing in the [reward](./glossary.md#reward) asks for a statement to be true, or even to make
# sense. The planner says whatever the model expects to work.
#
# ## Can you beat the search?
#
# Now you be the planner, on the statement pad. Choose one act or two, with no face or tone. The score to beat is that of
# the paper's search, given the same choices and 30 tries.

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Score every statement that you could choose
choices = decision(view, me, objective="suspicion", depth=2, emotions="none")
acts = range(len(choices.acts))
nodes = [Node(-1, -1, chosen) for size in range(3) for chosen in permutations(acts, size)]
everything = Tree(choices, len(nodes))
everything.score(nodes)
rival = plan(choices, np.random.default_rng(seed), search="mcts", budget=30).statement
after = {choices.statement(node).acts: everything.belief(node) for node in nodes}
StatementPad(after, view.seat, view.players, target=rival.acts)

# %% [markdown]
# Those matrices were worked out in advance. In JupyterLab, the next cell asks the live model, with
# three acts, a face and a tone.

# %% jupyter={"source_hidden": true} tags=["hide-input", "remove-output"]
# Controls for JupyterLab
ACTS = {describe(act, view.seat, view.players): act for act in choices.acts}


def compose(first, second, third, face, tone):
    acts = tuple(ACTS[name] for name in (first, second, third) if name in ACTS)
    said = Statement(view.seat, acts, *(None if e == "none" else Emotion(e) for e in (face, tone)))
    fig, ax = plt.subplots(figsize=(3.4, 3.4))
    belief_map(model.beliefs([[*view.statements, said]], 5)[0], view.players, ax)
    return fig


menu, feelings = ["nothing", *ACTS], ["none", *map(str, Emotion)]
knobs(compose, first=menu, second=menu, third=menu, face=feelings, tone=feelings)

# %% [markdown]
# ## Other things to want
#
# An *objective* is a function from a batch of belief matrices to a reward for each. Three come
# with the book:
#
# - `suspicion` is the paper's reward.
# - `votes` counts the votes that the speaker should expect.
# - `win` is its team's chance of winning, over every way that the others might vote and the cards
#   might lie.
#
# A fourth takes two lines.


# %%
def frame_my_neighbour(beliefs, me):
    return beliefs[:, :, (me.seat + 1) % 5].sum(1)


# %%
wishes = {name: name for name in ("suspicion", "votes", "win")} | {"frame": frame_my_neighbour}
plans = {label: decide(objective=wish) for label, wish in wishes.items()}
wanted = [
    {"objective": k, "if silent": t.silence, "planned": t.reward, "says": words(t.statement)}
    for k, t in plans.items()
]
show(
    pd.DataFrame(wanted),
    digits=2,
    caption="What the speaker wants changes what it says. Each reward is on its own scale.",
)

# %% [markdown]
# ## Where the budget goes
#
# In the authors' code, the root chooses among 64 pairs of face and tone, and each later level
# chooses an act. With their constant the visits spread evenly, so the
# [budget](./glossary.md#budget) runs out near the root.
#
# Our search, `climb`, turns that order round. It holds the face and tone still, and builds a
# statement greedily. Then it tries every act as a new *opening*, because the best openings are
# often poor when said alone. It goes on changing one act at a time while that helps, and spends
# the last 15% of its budget on faces and tones.

# %%
theirs, ours = decide("authors"), decide("climb")

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
for ax, title, found in zip(
    panels(2, 3.8), ("The authors' tree", "climb"), (theirs, ours), strict=True
):
    draw_tree(found.scores, ax, f"{title}: {found.reward:.2f}".replace("-", "−"))
figure(
    "trees",
    "All the statements that two searches scored for the same decision. The bold path is the choice, and the colour is the reward, from purple for the worst to yellow for the best. The first search spreads out, and the second digs in.",
)

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
grown = Counter(len(node.acts) for node in set(theirs.expanded))
prose(f"""
Of the branches that the authors' tree grew, {grown[0]} are a face and a tone alone, {grown[1]}
have one act, and {grown.total() - grown[0] - grown[1] or "none"} have more. Everything further to the
right is a random [roll-out](./glossary.md#roll-out). Press *Play* on the tree film to watch a search spend its
budget.
""")

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# The film
TreeFilm({"authors": theirs, "climb": ours, "random": decide("random")}, view.players)

# %% [markdown]
# In JupyterLab, the next cell grows a tree on the live model, for any search, objective and
# budget.


# %% jupyter={"source_hidden": true} tags=["hide-input", "remove-output"]
# Controls for JupyterLab
def grow(how, wish, scored=100):
    found, (fig, ax) = decide(how, wish, scored), plt.subplots(figsize=(7, 3.4))
    draw_tree(found.scores, ax, words(found.statement))
    return fig


knobs(grow, how=list(SEARCHES), wish=["suspicion", "votes", "win"], scored=(10, 500, 10))

# %% [markdown]
# ## How far from the best?
#
# The shipped model is small enough to score *every* statement. We do that in positions from each
# turn of the day, none of which played a part in designing `climb`. A search's
# [regret](./glossary.md#regret) is the share of the possible gain that it leaves behind:
#
# $$ \text{regret} = \frac{R_\text{best} - R_\text{found}}{R_\text{best} - R_\text{average}} $$
#
# We compare eight searches, and each may score the same number of statements. `mcts` is the
# paper's search as our agent runs it, in batches of 64. `authors` is the textbook loop, and like
# their code it offers no claim of one's own role in the tree. We let it keep the face and tone
# that it chose, which their code throws away.


# %%
def problems(positions, seed, checkpoint, objective, depth, emotions):
    model = belief_model(checkpoint)
    for number in range(positions):
        view, me = position(seed + 4000, number, number % 15)
        yield decision(view, me, model, objective, depth, emotions)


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


# %%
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
for_win = regrets("planner-win", [budget], objective="win", emotions="fixed")

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
ax, shown = panel(3.2), ["authors", "mcts", "random", "climb"]
lines = {"hue": "search", "style": "search", "hue_order": shown, "style_order": shown}
sns.lineplot(
    rows, x="budget", y="regret", markers=True, err_style="bars", seed=seed, ax=ax, **lines
)
ax.set(xscale="log", xlabel="statements scored", ylim=(0, None))
ax.set_xticks(rows.budget.unique(), map(str, rows.budget.unique()))
sns.move_legend(ax, "lower center", bbox_to_anchor=(0.5, 1), ncols=4, title=None, columnspacing=0.8)
figure(
    "regret",
    "Regret against budget for four of the searches, with 95% intervals over positions. Zero is the best of all statements, and one is an average statement.",
)

# %%
share = 100 * (1 - rows[rows.budget == budget].pivot(index="position", columns="search").regret)
share_win = 100 * (1 - for_win.pivot(index="position", columns="search").regret)
ranking = share.mean().sort_values(ascending=False).index
at_budget = rows[rows.budget == budget].groupby("search").tokens.mean()
table = pd.DataFrame(
    {"search": each, "% of the gain": mean_interval(share[each])}
    | {"the same, for win": mean_interval(share_win[each]), "tokens read": round(at_budget[each])}
    for each in ranking
)
best = {"% of the gain": max, "the same, for win": max}
show(
    table,
    digits=0,
    best=best,
    caption=f"How much of the possible gain each search gets with {budget} statements.",
)

# %% [markdown]
# The third column repeats the test for the objective `win`, with the emotions held still. The last
# shows that an equal budget favours the searches with roll-outs, which read about three tokens for
# the price of one.
#
# ## How fast?
#
# The authors' code runs the whole model over the whole talk for every statement. But all the
# statements in a tree share the talk, and siblings share their ancestors. Under
# [masked attention](./05_transformer.ipynb), an earlier token's key and value never change. So we
# keep them in a **cache**, and a new branch costs only one token. The answer is the same as that
# of a plain pass through the model:

# %%
plain = load_model(checkpoint).beliefs([*view.statements, tree.statement], 5)[-1]
print(f"largest difference: {np.abs(plain - tree.belief(tree.best)).max():.0e}")


# %%
def run_bench(budget):
    command = [sys.executable, "-m", "multimind", "bench", "--json", "--budget", str(budget)]
    return pd.DataFrame(
        map(json.loads, subprocess.check_output(command, stderr=subprocess.PIPE).splitlines())
    )


bench = results("planner-bench", run_bench, {"budget": bench_budget}, models=["selfplay"])

# %% [markdown]
# ## The answer

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
speed = bench.set_index("case")
gets = {each: mean_interval(share[each]) for each in ("climb", "mcts", "random")}
over_random = mean_interval(share.mcts - share.random)
overturned(
    {
        "climb does best": ranking[0] == "climb",
        "MCTS is no better than random search": over_random.low < 0,
    }
)
prose(f"""
With {budget} tries, the paper's MCTS gets {gets["mcts"]:.0f} per cent of what the best statement
gains over an average one. That sounds good, but drawing statements at random gets
{gets["random"]:.0f}. The tree adds nothing that we can measure. `climb` gets
{gets["climb"]:.0f}, because it settles the acts before it spends anything on faces and tones.

Nor need planning be slow. At the paper's size, the cache takes a decision from
{speed.seconds["baseline"]:.1f} seconds to {speed.seconds["paper"]:.2f}, in {bench.peak_mb.max()}
MB. With the shipped model it takes {1000 * speed.seconds["default"]:.0f} milliseconds.

All this is the best statement *by the model's lights*. [The next chapter](./09_actor.ipynb) asks
whether the listeners agree.
""")

# %% [markdown]
# ## Exercises

# %% [markdown]
# ### Exercise 1: Predict
#
# There are 38 acts, and 64 pairs of face and tone. How many statements have up to three different
# acts, in order? What share does a budget of 500 see?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# For each face and tone there is one statement with no act, 38 with one, 38 × 37 with two, and 38
# × 37 × 36 with three. The search sees about one in seven thousand.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
count = 64 * (1 + 38 + 38 * 37 + 38 * 37 * 36)
print(f"{count:,} statements, of which it sees one in {count // 500:,}.")

# %% [markdown]
# ### Exercise 2: Write it
#
# Write the paper's reward for one matrix: minus the sum of the others' suspicion of the speaker.


# %% tags=["attempt", "remove-output"]
def reward_of(belief, seat):
    """`belief[i, j]` is how much i suspects j."""
    return ...


check(reward_of)

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# The speaker's reputation is a column, and not a row. Its own entry has to come out of the sum,
# since it does not matter what the speaker thinks of itself.


# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
def reward_of(belief, seat):
    """`belief[i, j]` is how much i suspects j."""
    return belief[seat, seat] - belief[:, seat].sum()


check(reward_of)

# %% [markdown]
# ### Exercise 3: Investigate
#
# Give the planner a friend. Write an objective that protects the speaker and the next player
# alike. What does it say, and what does loyalty cost it in its own reward?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Sum both columns, over the other three rows. Loyalty often costs little or nothing, since the
# surest way to clear two players is to throw suspicion on a third. The loyal plan can even score
# higher, which shows that the selfish search had missed the best statement.


# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
def loyal(beliefs, me):
    pair = [me.seat, (me.seat + 1) % 5]
    return -np.delete(beliefs, pair, 1)[:, :, pair].sum((1, 2))


for label, wish in {"selfish": "suspicion", "loyal": loyal}.items():
    chosen = decide(objective=wish)
    own = reward_of(chosen.belief(chosen.best), me.seat)
    print(f"{label}, with a reward of {own:.2f}: {words(chosen.statement)}")
