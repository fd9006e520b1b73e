# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 1. Theory of mind: beliefs about beliefs
#
# Sally puts a marble in a basket and leaves the room. While she is away, Anne moves it to a box.
# Where will Sally look for it?
#
# Most three-year-olds say the box, because that is where it is. Most five-year-olds say the basket
# ([Wimmer and Perner, 1983](./references.md#wimmer-and-perner-1983);
# [Baron-Cohen et al., 1985](./references.md#baron-cohen-et-al-1985)). They have a
# [theory of mind](./glossary.md#theory-of-mind)
# ([Premack and Woodruff, 1978](./references.md#premack-and-woodruff-1978)): they keep what Sally
# believes apart from what is true. What does a program need in order to do the same?

# %% tags=["parameters"]
seed = 0
n_players = 5
rules = "paper"
deck = []
levels = 3  # of reasoning
rationality = 2.0  # of the walker: 0 wanders at random
game_number = 4  # the simulated game whose belief matrix we look at

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Imports
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy.special import softmax

from multimind.arena import arm_table
from multimind.display import (
    belief_map,
    diagram,
    figure,
    overturned,
    panel,
    panels,
    prose,
    show,
    use_style,
)
from multimind.exercises import check
from multimind.game import Game, NightMove
from multimind.results import refuse_parameters

refuse_parameters(
    globals(),
    n_games="it looks at a single game, which game_number chooses",
    opponents="its one game is there to show the private beliefs of bayes",
    checkpoint="it uses no trained model",
)
use_style()

# %% [markdown]
# ## A false belief
#
# It takes very little. We list the events, and who saw each. A person believes the last event that
# they saw.

# %%
events = [("basket", {"Sally", "Anne"}), ("box", {"Anne"})]  # where the marble went, and who saw


def believes(*chain):
    """`believes("Anne", "Sally")` is where Anne thinks that Sally thinks the marble is."""
    return [place for place, witnesses in events if set(chain) <= witnesses][-1]


# %%
print("The truth:", believes())
print("Sally thinks:", believes("Sally"))
print("Anne thinks that Sally thinks:", believes("Anne", "Sally"))

# %% [markdown]
# A belief about the world is of the **first order**, and a belief about a belief is of the second.
# Anne's second-order belief is the useful one: it tells her that she can fool Sally.

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# A diagram
diagram("levels", "Levels of belief, at a table of Werewolf. A liar needs the outer one.")

# %% [markdown]
# ## Reading a mind from its moves
#
# There we were told who saw what. Usually we see only what people *do*. **Inverse planning**
# ([Baker et al., 2009](./references.md#baker-et-al-2009)) assumes that they act sensibly on their own
# beliefs and desires, and runs that backwards.
#
# A street has places 0 to 8. Today the tea stall is at 0, and the coffee stall at 8. Wes starts at 5,
# wants one of the two, and may have them the wrong way round. He can read a stall's sign from two
# places away. He usually steps towards where he *believes* that his drink is.

# %%
STALLS, SIGHT = {"tea": 0, "coffee": 8}, 2


def step_chances(place, wants, is_mistaken):
    """The chance that he steps left, and that he steps right."""
    goal = 8 - STALLS[wants] if is_mistaken else STALLS[wants]
    return softmax([-rationality * abs(place + step - goal) / 2 for step in (-1, 1)])


# %% [markdown]
# That is the forward model. To invert it, we list the minds that he might have, and weigh each by how
# well it explains every step. A mistaken mind is put right once it sees a sign.


# %%
def minds_after(path):
    weights = {
        (wants, mistaken): 0.1 if mistaken else 0.4
        for wants in STALLS
        for mistaken in (False, True)
    }
    has_seen = False
    for here, there in pairwise(path):
        has_seen |= any(abs(here - stall) <= SIGHT for stall in STALLS.values())
        for wants, mistaken in weights:
            chances = step_chances(here, wants, mistaken and not has_seen)
            weights[wants, mistaken] *= chances[int(there > here)]
    return pd.Series(weights) / sum(weights.values())


path = [5, 4, 3, 2, 3, 4, 5, 6]  # towards the tea, until he can read its sign, and then back
minds = pd.DataFrame(minds_after(path[: steps + 1]) for steps in range(len(path)))

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
ax = panel(2.8)
ax.plot(minds["coffee"].sum(axis=1), "o-", label="he wants coffee")
ax.plot(minds.xs(True, axis=1, level=1).sum(axis=1), "s--", label="he set out with a false belief")
ax.set(xlabel="where he is, step by step", ylabel="probability", ylim=(0, 1))
ax.set_xticks(range(len(path)), map(str, path))
ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1))
figure("walker", "What an observer makes of Wes, as he walks towards the tea and then turns back.")

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
at_the_sign, at_the_end = minds.iloc[3], minds.iloc[-1]
claims = {
    "Wes first seems to want tea": at_the_sign["tea"].sum() > 0.6,
    "his turn gives away a false belief": at_the_end["coffee", True] > 0.5,
}
if not overturned(claims):
    prose("""
    While he walks left, the simplest story is that he wants tea. Once he turns at the sign, a better
    one takes over: he wanted coffee all along, and had a false belief. We wrote no rule about
    turning back.
    """)

# %% [markdown]
# A `rationality` of zero would make Wes wander, and then his steps would tell us nothing.
# [The listener](./03_listener.ipynb) is this same loop, with cards for minds and statements for steps.
#
# ## The same story, with cards
#
# One Night Ultimate Werewolf is Sally's story with cards. In the night, while the others' eyes are
# shut, a Robber may swap cards with one of them. Here is a tiny game in which Ann and Bo were
# dealt the two Werewolves, and Cy is the Robber.


# %%
def after_robbing(victim):
    game = Game(3, deck=["werewolf", "werewolf", "robber"], shuffle=False, rounds=0)
    game.act(2, NightMove(seats=(victim,)))
    return game


# %% [markdown]
# All that a player may know is called its [view](./glossary.md#view). Is Ann's view the same
# whether she or Bo was robbed?

# %%
print(after_robbing(0).view(0) == after_robbing(1).view(0))

# %% [markdown]
# It is. If she was robbed, Ann is Sally: she saw a Werewolf card, and now holds the Robber and
# plays for the village.
#
# ## Levels of reasoning
#
# There is no talk in this little game, and all three know the deal. The village wins if a Werewolf
# gets most votes. How should they vote?
#
# One answer is to reason in **levels**. Level 0 does not think: Ann and Bo
# trust their cards and vote for Cy, and Cy votes for the one that it did not rob. A player of
# level $k$ does what is best against a table of level $k - 1$. That is the *level-k* model.
# In the *cognitive hierarchy* of [Camerer et al. (2004)](./references.md#camerer-et-al-2004), a
# player answers a mix of all the lower levels instead. A win scores +1, a draw 0 and a loss −1.


# %%
def scores(votes, victim):
    game = after_robbing(victim)
    for seat, target in enumerate(votes):
        game.vote(seat, target)
    outcome = game.outcome()
    return [0 if outcome.draw else 1 if outcome.won(seat) else -1 for seat in range(3)]


def expected(plans):
    """Ann's and Bo's plans name a seat. Cy's says which of them to vote for. Cy robs at random."""
    cy = {"the one robbed": (0, 1), "the other": (1, 0)}[plans[2]]
    return np.mean([scores([*plans[:2], cy[victim]], victim) for victim in (0, 1)], 0)


CHOICES = [[2, 1], [2, 0], ["the other", "the one robbed"]]


# %%
def next_level(plans):
    """Each seat's best reply. It keeps its plan unless another is better."""
    replies = []
    for seat in range(3):
        options = [plans[seat], *CHOICES[seat]]
        worth = [expected([*plans[:seat], p, *plans[seat + 1 :]])[seat] for p in options]
        replies.append(options[np.argmax(worth)])
    return replies


# %%
ladder = [[2, 2, "the other"]]
for _ in range(levels):
    ladder.append(next_level(ladder[-1]))

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Show the ladder
names = after_robbing(0).players
rows = [
    {"level": k, "Ann votes for": names[a], "Bo votes for": names[b], "Cy votes for": c}
    | {"Cy scores": expected([a, b, c])[2]}
    for k, (a, b, c) in enumerate(ladder)
]
show(pd.DataFrame(rows), digits=0, caption="How each level votes.")

# %% [markdown]
# At level 1 the two Werewolves see that either may have been robbed, and turn on each other. At
# level 2 Cy sees that coming. After that the row repeats, and nobody gains by thinking further.
# Such a resting place is an [equilibrium](./glossary.md#equilibrium).
#
# ## The belief matrix
#
# With five players and three rounds of talk, nobody can climb that ladder to its top. MultiMind
# ([Zhang et al., 2025](./references.md#zhang-et-al-2025)) takes one step. It keeps a single
# second-order belief, the [belief matrix](./glossary.md#belief-matrix) $B$. In it, $B_{ij}$ is how
# much player $i$ suspects player $j$ of being a Werewolf, and each row sums to one.

# %%
table = arm_table("bayes", seed=seed, n_players=n_players, rules=rules, deck=deck, suspicion=True)
game = table.play(game_number)
early, late = np.array(game.suspicion[0]), np.array(game.suspicion[-1])

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
for ax, belief, title in zip(panels(2, 3.2), (early, late), ("Early", "Late"), strict=True):
    belief_map(belief, game.players, ax, title)
figure(
    "matrix",
    f"What {table.size} simulated players believe after the first statement of a game, and after the last. A row is one mind. A column is one reputation.",
)

# %% [markdown]
# We can print these rows because we wrote these players. The agent has to guess them from the
# talk. Then it tries statements on its guess, and says the one that leaves the least suspicion in
# its own column.
#
# | Stage | Its question | Built in |
# |---|---|---|
# | [Perceiver](./glossary.md#perceiver) | What was just said, and how? | Chapters [6](./06_perceiver.ipynb) and [18](./18_emotions.ipynb) |
# | [Reasoner](./glossary.md#reasoner) | What does everyone believe now? | Chapters [7](./07_transformer.ipynb) and [8](./08_training.ipynb) |
# | [Planner](./glossary.md#planner) | What would they believe if I said this? | [Chapter 9](./09_mcts.ipynb) |
# | [Actor](./glossary.md#actor) | How do I put it in words? | [Chapter 10](./10_actor.ipynb) |
#
# ## Where MultiMind stands
#
# | Approach | The other mind is | Example | In this book |
# |---|---|---|---|
# | Inverse planning | A model written by hand, inverted by Bayes' rule | [Baker et al. (2009)](./references.md#baker-et-al-2009) | `bayes` |
# | Learned theory of mind | A network that predicts agents from their past | [Rabinowitz et al. (2018)](./references.md#rabinowitz-et-al-2018) | The reasoner |
# | Game solving | A rational player, found by self-play over beliefs | DeepRole, for Avalon ([Serrino et al., 2019](./references.md#serrino-et-al-2019)) | [Chapter 5](./05_equilibrium.ipynb) |
# | A planner behind a language model | A prediction of what people will do, given the talk | Cicero, for Diplomacy ([FAIR, 2022](./references.md#fair-2022)) | Planner and actor |
# | An LLM with a tactic | Whatever the LLM writes down | [Jin et al. (2024)](./references.md#jin-et-al-2024) | The four baselines |
#
# MultiMind joins the second row and the fourth, and adds faces and voices. Its model is small
# enough to ask hundreds of times a turn. The price is that it reasons at one level only: it does
# not expect to be seen through. Chapters [4](./04_levels.ipynb) and [5](./05_equilibrium.ipynb) climb higher.
#
# ## The answer
#
# To pass the false-belief test, a program needs a separate state for each mind, changed only by
# what that mind saw. To make use of that, it has to ask what those states would become if it
# acted. The rest of the book builds both, and asks whether they win games.

# %% [markdown]
# ## Exercises

# %% [markdown]
# ### Exercise 1: Predict
#
# Sally watches through the window as Anne moves the marble, and Anne does not notice. Where does
# Anne think that Sally will look? Can `believes` say so?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# In the basket, since Anne thinks that Sally missed the move. `believes` cannot say so. A list of
# witnesses assumes that they all see each other, so once Sally is on it, Anne is credited with
# knowing that Sally saw. We would need a list for each person of whom *they* saw watching.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
events = [("basket", {"Sally", "Anne"}), ("box", {"Anne", "Sally"})]
print("The model wrongly says:", believes("Anne", "Sally"))

# %% [markdown]
# ### Exercise 2: Write it
#
# Find who holds a false belief. Someone who never saw the marble has no belief at all.


# %% tags=["attempt", "remove-output"]
def fooled(events):
    """From a list of (place, witnesses), the set of people who are wrong about the last place."""
    return ...


check(fooled)

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Note the last place that each person saw, and compare it with the true one. Missing a move is not
# enough to be fooled, since the marble may have come back.


# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
def fooled(events):
    """From a list of (place, witnesses), the set of people who are wrong about the last place."""
    last_seen = {person: place for place, witnesses in events for person in witnesses}
    return {person for person, place in last_seen.items() if place != events[-1][0]}


check(fooled)

# %% [markdown]
# ### Exercise 3: Investigate
#
# Our level 0 was a choice. Start the ladder from every possible table instead. Does it always come
# to rest, and at the same place?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Here it does, from all eight starts. That is luck. In rock, paper, scissors the ladder would
# circle for ever, and then "think one level deeper" is no advice at all.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
for start in [[a, b, c] for a in CHOICES[0] for b in CHOICES[1] for c in CHOICES[2]]:
    plans = start
    for _ in range(6):
        plans = next_level(plans)
    print(start, "rests at" if next_level(plans) == plans else "circles through", plans)
