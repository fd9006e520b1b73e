# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Slides: the book in one lecture
#
# These follow [the 90-minute plan](./teaching.md#one-lecture). Press *Present*, and use the arrow
# keys or the buttons. Escape comes back here. The boxes under the slides are your notes, which N shows.
# `multimind book --pdf` prints the slides too.

# %% jupyter={"source_hidden": true} tags=["parameters", "hide-input"]
# Parameters
seed = 0
game_number = 4  # the game in which the class looks for the Werewolves

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Imports

from itertools import permutations

import numpy as np

from multimind.arena import Table
from multimind.display import (
    Interval,
    PowerCalculator,
    Replay,
    StatementPad,
    diagram,
    figure,
    panel,
    plot_intervals,
    use_style,
)
from multimind.game import Statement
from multimind.planner import Node, Tree, decision_after, plan
from multimind.predict import follow
from multimind.reasoner import belief_model
from multimind.results import findings

use_style()

# %% [markdown]
# ## An agent that minds other minds
#
# - A game that you win by what the others believe
# - An agent that predicts their beliefs, and plans what to say
# - Does it work? How would we know?
#
# > The agent is MultiMind ([Zhang et al., 2025](./references.md#zhang-et-al-2025)). We rebuild it,
# > and test it.
#
# ## One Night Ultimate Werewolf

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# A diagram
diagram("table", "Secret cards, open talk, one vote. The village wins if a Werewolf dies.")

# %% [markdown]
# > Minutes 0 to 20: play it with index cards. Before the vote, have everyone write down whom they
# > think each other player suspects.
#
# ## Cards move in the night

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# A diagram
diagram("night", "You play for the card that you hold at dawn, and you may not know what that is.")

# %% [markdown]
# ## Theory of mind

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# A diagram
diagram("levels", "What is so, what one player believes, and what another believes of that.")

# %% [markdown]
# > Minutes 20 to 30. Sally leaves, and Anne moves the marble. Where will Sally look? Then ask
# > who in the warm-up held a false belief, and who knew that they did.
#
# ## Listening by Bayes' rule

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# A diagram
diagram("bayes", "Weigh each possible world by how likely the statement would be in it.")

# %% [markdown]
# > Ask: two players claim the Seer. How suspect is each? An onlooker should say about a half.
#
# ## Find the Werewolves

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# The replay
game = Table(["multimind"] + ["bayes"] * 4, seed).play(game_number)
Replay(*follow(game))

# %% [markdown]
# > Minutes 30 to 40. This game is simulated. Step through it, and take a vote before you show the
# > roles.
#
# ## The agent

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# A diagram
diagram("stages", "Perceive, reason, plan, act.")

# %% [markdown]
# ## From talk to tokens

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# A diagram
diagram("tokens", "The model never sees a word. Each act is five numbers.")

# %% [markdown]
# > Minutes 40 to 50. Ask what is lost. "I swapped Ann and Bo" cannot be said at all.
#
# ## Masked attention

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# A diagram
diagram("attention", "Each token fetches what it needs from those before it.")

# %% [markdown]
# ## The Transformer

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# A diagram
diagram("transformer", "Talk goes in, and a matrix of who suspects whom comes out.")

# %% [markdown]
# ## You be the planner


# %% jupyter={"source_hidden": true} tags=["hide-input"]
# The pad
def reward(beliefs):
    return beliefs[:, 2, 2] - beliefs[:, :, 2].sum(1)


choices = {"reward": reward, "faces": [-1], "tones": [-1], "depth": 2}
problem = decision_after(
    belief_model("selfplay"), game.statements[:7], 5, opening=Statement(2), **choices
)
acts = range(len(problem.acts))
nodes = [Node(-1, -1, chosen) for size in range(3) for chosen in permutations(acts, size)]
(scored := Tree(problem, len(nodes))).score(nodes)
rival = plan(problem, np.random.default_rng(seed), search="mcts", budget=30).statement
after = {problem.statement(node).acts: scored.belief(node) for node in nodes}
StatementPad(after, 2, game.players, target=rival.acts)

# %% [markdown]
# > Minutes 50 to 65. It is Cy's second turn in the game that they just watched. Take suggestions
# > from the class.
#
# ## MCTS: select

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# A diagram
diagram(
    "select",
    "Walk down by UCT: the mean reward, plus a bonus for being little tried. Stop where a move is untried.",
)

# %% [markdown]
# ## MCTS: expand

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# A diagram
diagram("expand", "Add one untried move to the tree, as a node with no visits.")

# %% [markdown]
# ## MCTS: roll out

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# A diagram
diagram(
    "roll-out",
    "Finish the statement at random, and ask the model for its reward. None of this joins the tree.",
)

# %% [markdown]
# ## MCTS: back up

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# A diagram
diagram(
    "back-up", "Give every node on the path one more visit, and the reward. Then repeat, 500 times."
)

# %% [markdown]
# ## Does it work? Pair the games

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# A diagram
diagram("paired", "The same speaker, on the same deals, with a plan and without.")

# %% [markdown]
# > Minutes 65 to 80. Before the next slide, ask who expects the plan to win more, and by how much.
#
# ## What we found

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
RESULTS = {
    "A plan, with the paper's model": (
        "significance",
        "the paper's recipe less no plan, among bayes",
    ),
    "With a model that foresees": ("significance", "Foresight less no plan, among bayes"),
    "With a perfect model": ("foresight", "the oracle less no plan, among bayes"),
    "Random search\nin place of MCTS": (
        "ablations",
        "Foresight with random search less Foresight, among bayes",
    ),
    "Our agent over a script,\namong strangers": (
        "beyond",
        "multimind-win less script, over the families, at 5 seats",
    ),
}
gains = {
    label: Interval(*findings(chapter).loc[(name, "won"), ["mean", "low", "high"]])
    for label, (chapter, name) in RESULTS.items()
}
plot_intervals(gains, panel(3.4), "wins gained (points)")
figure(
    "lecture",
    "Simulated games, with 95% intervals. A plan is only as good as its belief model.",
)

# %% [markdown]
# > Ask which part is to blame for the first bar. It is the belief model: with a better one, the same
# > planner gains. Our listeners are programs, and LLMs may be easier to sway.
#
# ## Were 400 games enough?

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# The calculator
PowerCalculator(49.8, 42.3, 424)

# %% [markdown]
# > Minutes 80 to 90. These are the paper's numbers for its agent and its best rival. Then try 66
# > against 61 in 100 games, which is its comparison of two searches.
#
# ## To take away
#
# - A theory of mind is a separate state for each mind.
# - A model that predicts well can still be fooled by a search.
# - Before you credit a model, try a good script.
# - Pair your games, fix their number first, and give the interval.
#
# > This agent chooses its words for their effect, true or not. In a game everyone has agreed to
# > that. Where would they not have?
