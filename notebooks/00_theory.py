# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # What is a theory of mind?
#
# Sally puts a marble in a basket and leaves the room. While she is away, Anne moves it to a box.
# Where will Sally look for it? Most three-year-olds say the box, because that is where it is. Most
# five-year-olds say the basket {cite:p}`wimmer1983beliefs,baron1985autistic`. They have a **theory of
# mind** {cite:p}`premack1978chimpanzee`: they keep what Sally believes apart from what is true. What
# does a program need in order to do the same, and how far can it take that?

# %% tags=["parameters"]
seed = 0
levels = 3  # of reasoning
game_number = 4  # the simulated game whose belief matrix we look at

# %% tags=["hide-input"]
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from multimind.arena import Table
from multimind.display import belief_map, show, use_style
from multimind.exercises import check
from multimind.game import Game, NightMove

use_style()

# %% [markdown]
# ## A false belief
#
# It takes very little. We keep one state for the world and one for each person, and an event changes
# only the states of those who saw it.

# %%
events = [("basket", {"Sally", "Anne"}), ("box", {"Anne"})]  # where the marble went, and who saw


def believes(*chain):
    """`believes("Anne", "Sally")` is where Anne thinks that Sally thinks the marble is."""
    return [place for place, witnesses in events if set(chain) <= witnesses][-1]


chains = [(), ("Anne",), ("Sally",), ("Anne", "Sally")]
show(
    pd.DataFrame(
        {"whose view": " thinks that ".join(chain) + " thinks" if chain else "the truth"}
        | {"order": len(chain), "the marble is in the": believes(*chain)}
        for chain in chains
    )
)

# %% [markdown]
# A belief about the world is of the **first order**, and a belief about a belief is of the second.
# Anne's second-order belief is the useful one: it tells her that she can fool Sally.
#
# One Night Ultimate Werewolf is this story with cards. Werewolves hide among villagers, and the table
# votes for one player to die. But in the night, while the others' eyes are shut, a Robber may swap
# cards with one of them. Below, Ann and Bo were dealt the two Werewolves, and Cy robs Ann.


# %%
def after_robbing(victim):
    game = Game(3, deck=["werewolf", "werewolf", "robber"], shuffle=False, rounds=0)
    game.act(2, NightMove(seats=(victim,)))
    return game


print(
    "Ann knows the same whoever was robbed:", after_robbing(0).view(0) == after_robbing(1).view(0)
)

# %% [markdown]
# Ann is Sally. She saw a Werewolf card, and now she holds the Robber and plays for the village.
#
# ## Levels of reasoning
#
# There is no talk in this little game, and all three know the deal. The village wins if a Werewolf
# gets most votes. How should they vote? One answer is to reason in **levels**
# {cite:p}`camerer2004cognitive`. Level 0 does not think: Ann and Bo trust their cards and vote for
# Cy, and Cy votes for the one that it did not rob. A player of level $k$ does what is best against a table of
# level $k - 1$. A win scores +1, a draw 0 and a loss −1.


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


def next_level(plans):
    """Each seat's best reply. It keeps its plan unless another is better."""
    return [
        max(
            [plans[seat], *CHOICES[seat]],
            key=lambda p: expected([*plans[:seat], p, *plans[seat + 1 :]])[seat],
        )
        for seat in range(3)
    ]


# %%
ladder, names = [[2, 2, "the other"]], after_robbing(0).players
for _ in range(levels):
    ladder.append(next_level(ladder[-1]))
show(
    pd.DataFrame(
        {"level": k, "Ann votes for": names[a], "Bo votes for": names[b], "Cy votes for": c}
        | {"Cy scores": expected([a, b, c])[2]}
        for k, (a, b, c) in enumerate(ladder)
    ),
    digits=1,
)

# %% [markdown]
# When a row repeats, nobody gains by thinking further. That is an **equilibrium**, and
# [the next chapter](./01_game.ipynb) checks it. Each level needed a model of the level below.
#
# ## The belief matrix
#
# With five players and three rounds of talk, nobody can climb that ladder to its top. MultiMind
# {cite:p}`zhang2025multimind` takes one step. It keeps a single second-order belief, a matrix $B$ in
# which $B_{ij}$ is how much player $i$ suspects player $j$ of being a Werewolf. Each row sums to one.

# %%
# | label: fig-matrix
# | caption: What five simulated players believe after the first statement of a game, and after the last. A row is one mind. A column is one reputation.
game = Table(["bayes"] * 5, seed, suspicion=True).play(game_number)
fig, axes = plt.subplots(1, 2, figsize=(7.5, 3.4))
belief_map(np.array(game.suspicion[0]), game.players, axes[0], "Early")
belief_map(np.array(game.suspicion[-1]), game.players, axes[1], "Late")

# %% [markdown]
# We can print these rows because we wrote these players. The agent has to guess them from the talk.
# Then it tries statements on its guess, and says the one that leaves its own column palest.
#
# | Stage | Question | Chapter |
# |---|---|---|
# | Perceiver | What was just said, and how? | [Words](./02_perceiver.ipynb), [faces and voices](./06_emotions.ipynb) |
# | Reasoner | What does everyone believe now? | [Training](./03_training.ipynb) |
# | Planner | What would they believe if I said this? | [Planning](./04_planner.ipynb) |
# | Actor | How do I put it in words? | [LLM players](./05_llm.ipynb) |
#
# ## Where MultiMind stands
#
# | Approach | The other mind is | Example | In this book |
# |---|---|---|---|
# | Inverse planning | A model written by hand, inverted by Bayes' rule | {cite:t}`baker2009action` | `bayes` |
# | Learned theory of mind | A network that predicts agents from their past | {cite:t}`rabinowitz2018machine` | The reasoner |
# | Game solving | A rational player, found by self-play over beliefs | DeepRole, for Avalon {cite:p}`serrino2019finding` | The three-player game |
# | A planner behind a language model | A prediction of what people will do, given the talk | Cicero, for Diplomacy {cite:p}`fair2022human` | Planner and actor |
# | An LLM with a tactic | Whatever the LLM writes down | {cite:t}`jin2024learning` | The four baselines |
#
# MultiMind joins the second row and the fourth, and adds faces and voices. Its model is small enough to
# ask hundreds of times a turn. The price is that it reasons at one level only: it does not expect to
# be seen through.
#
# ## The answer
#
# To pass the false-belief test, a program needs a separate state for each mind, changed only by what
# that mind saw. To use it, it needs to ask what those states would become if it acted. The rest of
# the book builds both, and asks whether they win games.

# %% [markdown]
# ## Exercises
#
# :::{exercise} Predict
# Sally watches through the window as Anne moves the marble, and Anne does not notice. Where does
# Anne think that Sally will look? Can `believes` say so?
# :::

# %% tags=["solution", "hide-cell"]
# In the basket. `believes` cannot: a list of witnesses assumes that they all see each other.
# If we add Sally to it, Anne is credited with knowing that Sally saw.
events = [("basket", {"Sally", "Anne"}), ("box", {"Anne", "Sally"})]
print("The model says:", believes("Anne", "Sally"))

# %% [markdown]
# :::{exercise} Write it
# Find who holds a false belief. Someone who never saw the marble has no belief at all.
# :::


# %% tags=["attempt", "remove-output"]
def fooled(events):
    """From a list of (place, witnesses), the set of people who are wrong about the last place."""
    return ...


check(fooled)


# %% tags=["solution", "hide-cell"]
def fooled(events):
    """From a list of (place, witnesses), the set of people who are wrong about the last place."""
    last_seen = {person: place for place, witnesses in events for person in witnesses}
    return {person for person, place in last_seen.items() if place != events[-1][0]}


check(fooled)

# %% [markdown]
# :::{exercise} Investigate
# Our level 0 was a choice. Start the ladder from every possible table instead. Does it always come
# to rest, and at the same place?
# :::

# %% tags=["solution", "hide-cell"]
# Here it does. In rock, paper, scissors the ladder would circle for ever, and then
# "think one level deeper" is no advice at all.
for start in [[a, b, c] for a in CHOICES[0] for b in CHOICES[1] for c in CHOICES[2]]:
    plans = start
    for _ in range(6):
        plans = next_level(plans)
    print(start, "rests at" if next_level(plans) == plans else "circles through", plans)
