# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Assignment 1: See through the night
#
# The listener that we wrote in chapter 3 pretends that no card moves in the night. But it is the
# moves that give players false beliefs, like Sally's. Here you will write a listener who allows
# for them. Then you will give it a theory of mind, so that it can say what *another* player
# believes. You need chapters 1 to 3.
#
# There are four tasks, worth 2 points each, and two written questions, worth 1 each. After each
# task, `check` runs the visible tests and gives a hint. Hidden tests try other cases, so follow
# the text and not only the checks. A slip costs only the task that it is in: the later ones are
# marked with a right answer in its place.
#
# Put your student ID in the next cell: it gives you **simulated** games of your own. Hand in this
# notebook under that ID, as in `s1001.ipynb`. It must run from top to bottom, and no cell may take
# over 30 seconds. Keep each answer under its own heading: it is marked as it stands there.

# %% tags=["parameters"]
student = "your ID"

# %%
from itertools import combinations, permutations  # noqa: F401  (these may help you)

import numpy as np

from multimind.grading import check, seed_of

seed = seed_of(student)
DECK = ["werewolf", "robber", "troublemaker", "insomniac", "villager", "villager"]

# %% [markdown]
# ## Task 1: One night
#
# Our game is a small one. Ann, Bo, Cy and Dee sit in seats 0 to 3, and are each dealt a card from
# `DECK`. The other two cards stay in the centre, and nobody sees them. A *world* is one way that
# the night can go, and we write it as a tuple of three things.
#
# | Part | What it is |
# |---|---|
# | `dealt` | A tuple with the card that each seat was dealt |
# | `robbed` | The seat that the Robber robs, or `None` if no player was dealt the Robber |
# | `swapped` | The two seats that the Troublemaker swaps, lower first, or `None` likewise |
#
# The Robber goes first, and looks at the card that it took. Then the Troublemaker swaps, without
# looking. Last, the Insomniac looks at its own card. As in chapter 2, a player acts by the card
# that it was *dealt*. In the world `EXAMPLE` below, Bo robs Ann, and Cy then swaps Bo and Dee.
#
# | | Ann | Bo | Cy | Dee |
# |---|---|---|---|---|
# | Was dealt | Werewolf | Robber | Troublemaker | Villager |
# | Holds after the robbery | Robber | Werewolf | Troublemaker | Villager |
# | Ends with | Robber | Villager | Troublemaker | Werewolf |
# | Last saw as its own | Werewolf | Werewolf | Troublemaker | Villager |
#
# Write the function that fills in the last two rows. All your functions must work for any number
# of seats.

# %%
EXAMPLE = (("werewolf", "robber", "troublemaker", "villager"), 0, (1, 3))


# %% tags=["attempt"]
def after_night(world):
    """Two tuples: the card that each seat ends with, and the card that it last saw as its own."""
    return ...


# %% tags=["solution"]
def after_night(world):
    """Two tuples: the card that each seat ends with, and the card that it last saw as its own."""
    dealt, robbed, swapped = world
    final, seen = list(dealt), list(dealt)
    if robbed is not None:
        robber = dealt.index("robber")
        final[robber], final[robbed] = final[robbed], final[robber]
        seen[robber] = final[robber]
    if swapped is not None:
        first, second = swapped
        final[first], final[second] = final[second], final[first]
    if "insomniac" in dealt:
        insomniac = dealt.index("insomniac")
        seen[insomniac] = final[insomniac]
    return tuple(final), tuple(seen)


# %%
check("assignment1", "night")

# %% [markdown]
# ## Task 2: Every world
#
# The deck is shuffled fairly. A Robber always robs, and picks one of the other seats at random. A
# Troublemaker always swaps, and picks a pair of the other seats at random.
#
# In chapter 3 every world had the same prior. That will not do here, since a deal with a Robber
# has to share its probability among several nights. Take `EXAMPLE`. There are 6 × 5 × 4 × 3 = 360
# ways to deal, and 2 of them give these cards, because either Villager will do. Bo has 3 players
# to rob, and Cy has 3 pairs to swap. So its prior is 2/360 × 1/3 × 1/3 = 1/1620.
#
# Write the prior for any deck that has at most one Robber and one Troublemaker.
# `combinations(seats, 2)` lists the pairs in a list of seats.


# %% tags=["attempt"]
def worlds_of(deck, n_players):
    """A dict from each possible world to its probability."""
    return ...


# %% tags=["solution"]
def worlds_of(deck, n_players):
    """A dict from each possible world to its probability."""
    deals, prior = list(permutations(deck, n_players)), {}
    for dealt in deals:
        victims, pairs = [None], [None]
        if "robber" in dealt:
            victims = [seat for seat in range(n_players) if dealt[seat] != "robber"]
        if "troublemaker" in dealt:
            others = [seat for seat in range(n_players) if dealt[seat] != "troublemaker"]
            pairs = list(combinations(others, 2))
        for robbed in victims:
            for swapped in pairs:
                world = (dealt, robbed, swapped)
                share = 1 / (len(deals) * len(victims) * len(pairs))
                prior[world] = prior.get(world, 0) + share
    return prior


# %%
check("assignment1", "worlds")

# %% [markdown]
# ## Task 3: Stories
#
# At dawn a player knows three things, which we call its *night*: the card that it was dealt, what
# it did, and the card that it last saw as its own. We give you the function for that. In
# `EXAMPLE`, Bo's night is `("robber", 0, "werewolf")`.

# %%
SLEPT = ("villager", None, "villager")  # the night of a Villager


def night_of(world, seat):
    dealt, robbed, swapped = world
    final, seen = after_night(world)
    did = {"robber": robbed, "troublemaker": swapped}.get(dealt[seat])
    return dealt[seat], did, seen[seat]


# %% [markdown]
# By day, players tell *stories*, which have the same form as nights. Here is your listener's theory
# of talk. A player who last saw a Werewolf card as its own bluffs with probability 0.85, and anyone
# else with probability 0.04. A bluffer always tells the story `SLEPT`. A player who does not bluff
# tells its true night.
#
# | The speaker's true night | Tells that night | Tells `SLEPT` | Tells any other story |
# |---|---|---|---|
# | It last saw a Werewolf card | 0.15 | 0.85 | 0 |
# | It is `SLEPT` | 1 | 1 (the same story) | 0 |
# | Any other | 0.96 | 0.04 | 0 |
#
# Write two functions. `posterior_of` keeps the worlds in which the listener had the night that it
# did, multiplies each one's prior by the likelihood of every story, and scales the results to sum
# to one. `wolf_chances` then reads off who is a Werewolf. Take care over which card counts where:
# a player lies because of the card that it *last saw*, but is a Werewolf by the one that it *ends
# with*.


# %% tags=["attempt"]
def posterior_of(prior, seat, night, stories):
    """A dict from world to probability, for a listener in `seat` who had this `night`.

    `stories` is a dict from each seat that has spoken to its story. Leave out the worlds that
    are ruled out, and do not change `prior`.
    """
    return ...


def wolf_chances(posterior):
    """For each seat, the probability that it ends as a Werewolf, as a list or an array."""
    return ...


# %% tags=["solution"]
def posterior_of(prior, seat, night, stories):
    """A dict from world to probability, for a listener in `seat` who had this `night`.

    `stories` is a dict from each seat that has spoken to its story. Leave out the worlds that
    are ruled out, and do not change `prior`.
    """
    weights = {}
    for world, weight in prior.items():
        if night_of(world, seat) != night:
            continue
        for speaker, story in stories.items():
            truth = night_of(world, speaker)
            bluffs = 0.85 if truth[2] == "werewolf" else 0.04
            weight *= (1 - bluffs) * (story == truth) + bluffs * (story == SLEPT)
        if weight > 0:
            weights[world] = weight
    total = sum(weights.values())
    return {world: weight / total for world, weight in weights.items()}


def wolf_chances(posterior):
    """For each seat, the probability that it ends as a Werewolf, as a list or an array."""
    chances = 0
    for world, probability in posterior.items():
        final, seen = after_night(world)
        chances = chances + probability * (np.array(final) == "werewolf")
    return chances


# %%
check("assignment1", "stories")

# %% [markdown]
# ## Task 4: What Ann thinks that Bo thinks
#
# Ann would like to know how much Bo suspects her. If she knew his night, she could simply run
# `posterior_of` from his seat, since he has heard the same stories as she has. She does not know
# it. But every world that she thinks possible says what his night was, and so what he believes
# there. Her best guess is the mean of those beliefs, weighted by her own posterior.
#
# Suppose that she gives 0.75 to worlds in which Bo slept, where he would suspect her by 0.2. She
# gives 0.25 to worlds in which he robbed her of a Werewolf card, where he would suspect her by 0.1.
# Then she expects a suspicion of 0.75 × 0.2 + 0.25 × 0.1 = 0.175. This is a belief of the second
# order. Remember Anne's lesson: what Ann saw at night must not leak into Bo's mind.
#
# Write `second_order`. Then try it on the eight games below, which are your own. In each, Cy and
# Dee have told the stories that `stories_in` gives, and Ann and Bo have not yet spoken. Set
# `expected` to a list of eight numbers: in each game, the probability that Ann expects Bo to give
# to her being a Werewolf. Do not round them.


# %%
def draw_world(rng):
    dealt = tuple(DECK[card] for card in rng.permutation(6)[:4])
    robbed = swapped = None
    if "robber" in dealt:
        robbed = int(rng.choice([seat for seat in range(4) if dealt[seat] != "robber"]))
    if "troublemaker" in dealt:
        others = [seat for seat in range(4) if dealt[seat] != "troublemaker"]
        swapped = tuple(sorted(rng.permutation(others)[:2].tolist()))
    return dealt, robbed, swapped


def stories_in(world):
    nights = {seat: night_of(world, seat) for seat in (2, 3)}
    return {seat: SLEPT if night[2] == "werewolf" else night for seat, night in nights.items()}


games = [draw_world(np.random.default_rng([seed, number])) for number in range(8)]
games[0]


# %% tags=["attempt"]
def second_order(prior, seat, night, other, stories):
    """The `wolf_chances` that the listener in `seat` expects the player in `other` to hold."""
    return ...


expected = ...


# %% tags=["solution"]
def second_order(prior, seat, night, other, stories):
    """The `wolf_chances` that the listener in `seat` expects the player in `other` to hold."""
    guess = 0
    for world, probability in posterior_of(prior, seat, night, stories).items():
        theirs = posterior_of(prior, other, night_of(world, other), stories)
        guess = guess + probability * np.array(wolf_chances(theirs))
    return guess


prior, expected = worlds_of(DECK, 4), []
for game in games:
    expected.append(second_order(prior, 0, night_of(game, 0), 1, stories_in(game))[0])

# %%
check("assignment1", "minds")

# %% [markdown]
# ## Written questions
#
# Answer each in three or four sentences. You may add code cells above this heading to find the
# numbers.

# %% [markdown]
# ### Question 1
#
# Ann's night was `("robber", 1, "werewolf")`, and nobody has spoken. How likely does she think it
# that Bo ends as the Werewolf, and how likely does she expect *Bo* to think it? Explain the gap,
# and say who is Sally and who is Anne.

# %% [markdown] tags=["attempt"]
# *Write your answer here.*

# %% [markdown] tags=["solution"]
# **Solution**
#
# She gives it 0.17, since only a Troublemaker could have handed the card back to him. She expects
# Bo to give it 0.5. He saw a Werewolf card and slept through the robbery, so he allows only for the
# general chance of being robbed or swapped. Bo is Sally, whose belief was true when he formed it,
# and Ann is Anne, who moved the card and knows that he did not see. Give the point for both
# numbers, with the gap put down to what Bo did not see.

# %% [markdown]
# ### Question 2
#
# A Werewolf has read your listener's theory of talk. What story should it tell, and what does your
# listener then believe? What goes wrong if the story clashes with an honest player's, and how would
# you mend the theory?

# %% [markdown] tags=["attempt"]
# *Write your answer here.*

# %% [markdown] tags=["solution"]
# **Solution**
#
# Any innocent story but `SLEPT` will do, such as that of an Insomniac who woke with its own card.
# The theory says that no bluffer tells it, so the listener believes it wholly. If the real
# Insomniac speaks too, every world has a likelihood of zero, and no posterior is left. A bluffer
# should have some chance of telling every story, as in chapter 3. Give the point for a story that
# is wholly believed, together with doing away with the zeros.
