# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Assignment 1: Write a listener
#
# You will write a player that works out who the Werewolves are from what everybody claims to be.
# It uses Bayes' rule, as chapter 3 does, with one simplification: it believes that no card moves
# in the night.
#
# There are four tasks, worth 2 points each, and two written questions, worth 1 each. After each
# task, `check` runs the visible tests and gives a hint. Hidden tests try other cases, so follow
# the docstrings and not only the checks. A slip costs only the task that it is in: the later
# ones are marked with a right answer in its place.
#
# Put your student ID in the next cell: it gives you **simulated** games of your own. Hand in this
# notebook under that ID, as in `s1001.ipynb`. It must run from top to bottom, and no cell may take
# over 30 seconds.
#
# Keep each answer under its own heading: it is marked as it stands there.

# %% tags=["parameters"]
student = "your ID"

# %%
from collections import Counter  # noqa: F401  (these two may help you)
from itertools import permutations  # noqa: F401

import numpy as np

from multimind.arena import Table, play_games
from multimind.grading import check, seed_of

seed = seed_of(student)
DECK = ["werewolf", "werewolf", "villager", "villager"]
DECK += ["seer", "robber", "troublemaker", "insomniac"]

# %% [markdown]
# ## Task 1: The prior
#
# A *world* is a tuple with the card of each seat, such as `("seer", "werewolf", "villager")`. The
# deck is shuffled, each seat is dealt one card, and the rest go to the centre. Two Villager cards
# look alike, so some worlds are likelier than others. Your three functions must work for any deck
# that is passed in, and for any number of seats.


# %% tags=["attempt"]
def prior_of(deck, n_players):
    """A dict from each possible world to its probability."""
    return ...


# %% tags=["solution"]
def prior_of(deck, n_players):
    """A dict from each possible world to its probability."""
    ways = Counter(permutations(deck, n_players))
    return {world: count / ways.total() for world, count in ways.items()}


# %%
check("assignment1", "prior")

# %% [markdown]
# ## Task 2: The likelihood
#
# Here is your listener's theory of talk. A Werewolf bluffs with the probability 0.85, and anyone
# else with the probability 0.04. A player who does not bluff claims its own card. A bluffer draws
# one of the deck's cards that are not Werewolves, each card alike, and claims that. So a bluff can
# be true by accident, and it is never "werewolf". Chapter 3 gives that bluff a chance of 0.02:
# here it has none.


# %% tags=["attempt"]
def likelihood(claim, card, deck):
    """The probability that a player who holds `card` claims to hold `claim`."""
    return ...


# %% tags=["solution"]
def likelihood(claim, card, deck):
    """The probability that a player who holds `card` claims to hold `claim`."""
    bluffs = 0.85 if card == "werewolf" else 0.04
    innocent = [each for each in deck if each != "werewolf"]
    return (1 - bluffs) * (claim == card) + bluffs * innocent.count(claim) / len(innocent)


# %%
check("assignment1", "likelihood")

# %% [markdown]
# ## Task 3: The listener
#
# Start from the prior. Keep only the worlds in which the listener has the card that it was dealt.
# Multiply by the likelihood of each claim, and make the weights sum to one. A listener learns
# nothing from its own claim, and nothing from a player who has claimed nothing.


# %% tags=["attempt"]
def werewolf_chances(prior, deck, seat, card, claims):
    """For each seat, the probability that it is a Werewolf, as a list or an array.

    The listener sits in `seat` and holds `card`. `claims` is a dict from a seat to its claim.
    """
    return ...


# %% tags=["solution"]
def werewolf_chances(prior, deck, seat, card, claims):
    """For each seat, the probability that it is a Werewolf, as a list or an array.

    The listener sits in `seat` and holds `card`. `claims` is a dict from a seat to its claim.
    """
    worlds = [world for world in prior if world[seat] == card]
    weights = np.array([prior[world] for world in worlds])
    for speaker, claim in claims.items():
        if speaker != seat:
            by_card = {each: likelihood(claim, each, deck) for each in deck}
            weights *= [by_card[world[speaker]] for world in worlds]
    return weights / weights.sum() @ (np.array(worlds) == "werewolf")


# %%
check("assignment1", "listener")

# %% [markdown]
# ## Task 4: Your own games
#
# These games are played by the book's `bayes` players, who do swap cards. From each we take Ann's
# card, everyone's first claim, and who ended as a Werewolf. Ann is in seat 0.


# %%
def as_heard(game):
    stories = [said for said in reversed(game.statements) if said.report]
    claims = {said.speaker: str(said.report.role) for said in stories}
    wolves = [seat for seat, card in enumerate(game.final) if card == "werewolf"]
    return str(game.dealt[0]), claims, wolves


tables = [as_heard(game) for game in play_games(Table(["bayes"] * 5, seed), 100, progress=False)]
tables[0]

# %% [markdown]
# Have your listener take Ann's seat in each game. For every other player who ended as a Werewolf,
# note the probability that the listener gave to that player's being one. Set `on_werewolves` to
# the mean of all those numbers, and `on_the_rest` to the same for the other players who did not.
# Leave Ann out of both, and do not round.

# %% tags=["attempt"]
on_werewolves = ...
on_the_rest = ...

# %% tags=["solution"]
prior, given = prior_of(DECK, 5), {True: [], False: []}
for card, claims, wolves in tables:
    chances = werewolf_chances(prior, DECK, 0, card, claims)
    for seat in range(1, 5):
        given[seat in wolves].append(chances[seat])
on_werewolves, on_the_rest = np.mean(given[True]), np.mean(given[False])

# %%
check("assignment1", "numbers")

# %% [markdown]
# ## Written questions
#
# Answer each in three or four sentences.

# %% [markdown]
# ### Question 1
#
# Ann holds a Villager. Bo and Cy both claim the Seer. Use your listener to find her suspicion of
# Bo, before Cy speaks and after. Nothing in your code mentions contradictions, so why does it
# change?

# %% [markdown] tags=["attempt"]
# *Write your answer here.*

# %% [markdown] tags=["solution"]
# **Solution**
#
# It rises from 0.22 to 0.49. There is one Seer card, so in every world at least
# one of the two is bluffing. Werewolves bluff some twenty times as often as others do, so most of
# the weight moves to the worlds in which one of them is a Werewolf. Nothing tells the two apart,
# so they share the suspicion. Give the point for the rise, explained by the one card and the
# likelihood.

# %% [markdown]
# ### Question 2
#
# Your two numbers in task 4 are closer together than a good listener's would be. Name a kind of
# game in which your listener is confidently wrong, and say what you would add to a world to mend
# that.

# %% [markdown] tags=["attempt"]
# *Write your answer here.*

# %% [markdown] tags=["solution"]
# **Solution**
#
# It fails when a Werewolf card is moved: a Troublemaker hands it to an honest player, whose true
# claim clears them, while the liar whom the listener catches is no longer a Werewolf. A world
# would have to hold the night's swaps as well as the deal. Lying would then depend on the card
# that a player last saw, and guilt on the card held at dawn. Give the point for any swap, with
# worlds that include it.
