# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 3. The Bayesian listener: from what is said to what is true
#
# Ann and Bo both claim to be the Seer. There is only one Seer card, so somebody is lying. How much
# should you now suspect each of them? In this chapter we write a listener that works that out
# exactly, in about twenty lines. It is the mind of `bayes`, the **simulated** player that the rest
# of the book learns from and plays against.

# %% tags=["parameters"]
seed = 0
n_games = 100  # for comparing our listener with the module's
guilty_lies = 0.85  # the chance that a Werewolf's claim is a bluff
innocent_lies = 0.04  # and that anyone else's is

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Imports

from itertools import permutations

import numpy as np
import pandas as pd

from multimind.arena import Table, play_games
from multimind.display import (
    diagram,
    figure,
    mean_interval,
    overturned,
    panel,
    plot_intervals,
    prose,
    show,
    use_style,
)
from multimind.exercises import check
from multimind.game import NAMES, Report, Role, Statement, default_deck
from multimind.players import Listener, Rate, TalkModel, all_worlds, onlooker

use_style()

# %% [markdown]
# ## The idea
#
# List every [world](./glossary.md#world): every way that the cards could lie. Give each a weight.
# When somebody speaks, ask of each world how likely they were to say that *if it were the true
# one*, and multiply its weight by the answer.

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# A diagram
diagram(
    "bayes",
    "One step of Bayes' rule. Bo's accusation is likeliest in the world in which it is true, so that world gains.",
)

# %% [markdown]
# That is [Bayes' rule](./glossary.md#bayes-rule). For a world $w$ and a statement $s$,
#
# $$ P(w \mid s) \propto P(s \mid w) \, P(w) . $$
#
# $P(w)$ is the [prior](./glossary.md#prior), $P(s \mid w)$ is the
# [likelihood](./glossary.md#likelihood), and the result is the
# [posterior](./glossary.md#posterior). The sign $\propto$ says that we scale the weights to sum to
# one. After each statement, the posterior becomes the prior for the next.
#
# ## The prior
#
# To begin with, we pretend that no card moves in the night. Then a world is just a deal, and every
# order of the deck is as likely as any other.

# %%
DECK = [str(card) for card in default_deck(5)]
worlds = np.array(list(permutations(DECK, 5)))  # [world, seat]
prior = np.full(len(worlds), 1 / len(worlds))
print(len(worlds), "worlds, such as:", *worlds[4000])

# %% [markdown]
# The chance that a player is a Werewolf is the total weight of the worlds in which they are one.


# %%
def werewolves(weights):
    return weights @ (worlds == "werewolf")


print(werewolves(prior).round(2))

# %% [markdown]
# Two of the eight cards are Werewolves, so a quarter is right.
#
# ## The likelihood
#
# The listener needs a theory of how people talk, and ours is simple. A Werewolf usually bluffs,
# and anyone else seldom does. A bluffer claims one of the deck's six innocent cards, at random.


# %%
def likelihood(speaker, claim):
    """For each world, the chance that this speaker would claim this card."""
    card = worlds[:, speaker]
    lies = np.where(card == "werewolf", guilty_lies, innocent_lies)
    as_a_bluff = DECK.count(claim) / 6 if claim != "werewolf" else 0.02
    return (1 - lies) * (card == claim) + lies * as_a_bluff


# %% [markdown]
# No claim has a likelihood of zero, not even a confession. One zero would rule a world out for
# good, whatever was said later.
#
# ## The update


# %%
def hear(weights, speaker, claim):
    weights = weights * likelihood(speaker, claim)
    return weights / weights.sum()


# %% [markdown]
# That is the whole listener. Let it hear three claims.

# %%
claims = [(0, "seer"), (1, "seer"), (2, "robber")]
beliefs = [prior]
for speaker, claim in claims:
    beliefs.append(hear(beliefs[-1], speaker, claim))

# %%
steps = ["nothing", *(f"{NAMES[speaker]}: I am the {claim.title()}" for speaker, claim in claims)]
chances = pd.DataFrame([werewolves(weights) for weights in beliefs], columns=NAMES[:5])
chances.insert(0, "after hearing", steps)
show(chances, digits=2, caption="An onlooker's probability that each player is a Werewolf.")

# %% [markdown]
# Ann's claim alone says little, since a Werewolf might well have made it. Bo's claim makes both of
# them suspects, and clears the others a little. We wrote no rule about contradictions. They fall
# out of the arithmetic: in every world one of the two is lying, and liars are mostly Werewolves.
#
# ## Checking it against the module
#
# The module's `Listener` does the same on worlds that also hold the night's swaps. If we keep only
# those in which nobody swapped, with our prior, it should agree with ours.

# %%
deck = default_deck(5)
every = all_worlds(deck, 5)
still = every.where((every.robbed == 0) & (every.swapped == 0))


# %%
def copies(deal):
    """How many orders of the deck give this deal. Each pair of like cards doubles that."""
    return np.prod(
        [2 if list(Role).index(card) in deal else 1 for card in (Role.WEREWOLF, Role.VILLAGER)]
    )


still.prior[:] = [copies(deal) for deal in still.dealt.T]

# %%
talk = [Statement(speaker, (), report=Report(Role(claim))) for speaker, claim in claims]
theirs = Listener(still, deck).catch_up(talk).werewolves()
print(f"largest difference: {abs(theirs - werewolves(beliefs[-1])).max():.0e}")

# %% [markdown]
# With the default parameters, that is only rounding.
#
# ## What the full listener adds
#
# - **Swaps.** A player lies if the card that it *last saw* was a Werewolf, and is guilty if the
#   card that it *ends with* is one.
# - **Details.** "I robbed Bo and got the Seer" is true in far fewer worlds than "I am the Robber".
# - **Opinions.** An innocent player is a little likelier to accuse a Werewolf than to accuse
#   anyone else.
# - **Its own night.** A player first strikes out the worlds that contradict what it saw. Its
#   suspicions are then one row of the [belief matrix](./glossary.md#belief-matrix).
#
# How much is all that worth? We let both listeners watch whole games as onlookers, and note the
# probability that each gives to the true Werewolves.


# %%
def ours(game):
    weights = prior
    first = {said.speaker: said.report for said in reversed(game.statements) if said.report}
    for speaker, report in first.items():
        weights = hear(weights, speaker, str(report.role))
    return werewolves(weights)


def full(game):
    return Listener(every, deck).catch_up(game.statements).werewolves()


# %%
games = play_games(Table(["bayes"] * 5, seed), n_games, progress=False)
listeners = {
    "no talk": lambda game: werewolves(prior),
    "our listener": ours,
    "the full listener": full,
}
rows = pd.DataFrame(
    {
        name: listen(game)[np.equal(game.final, "werewolf")].mean()
        for name, listen in listeners.items()
    }
    for game in games
    if "werewolf" in game.final
)
found = {name: mean_interval(rows[name]) for name in listeners}

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
plot_intervals(found, panel(1.9), "probability given to a true Werewolf", line=None)
figure(
    "listeners",
    "How well each listener finds the Werewolves in simulated games, with 95% intervals. Ours hears only bare claims. The full listener also weighs swaps, details and opinions.",
)

# %% [markdown]
# ## Another theory of talk
#
# The full listener keeps its theory in a `TalkModel`, which is only a few rates. Any player that
# keeps a posterior takes another one, as in `player("bayes", listener=doubtful)`. Here is what three
# onlookers make of Ann, once she and Bo have both claimed the Seer.

# %%
doubtful = TalkModel(lies=Rate(innocent=0.5, guilty=0.85))
for name, theory in {"usual": "bayes", "doubtful": doubtful, "deaf": "deaf"}.items():
    print(f"{name}: {onlooker(talk[:2], listener=theory).werewolves()[0]:.2f}")

# %% [markdown]
# If the innocent lie too, then catching a lie says less about who is a Werewolf.
#
# ## The answer

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
overturned(
    {"the full listener does best": found["the full listener"].low > found["our listener"].high}
)
prose(f"""
When two players claim the Seer, an onlooker should put each one's chance of being a Werewolf at
about {werewolves(beliefs[2])[0]:.2f}, where it was a quarter before they spoke. To get there we needed only a list of
worlds and a theory of who lies.

In whole games, our short listener gives a true Werewolf a probability of
{found["our listener"]:.2f}. The full one, which weighs {len(every):,} worlds, reaches
{found["the full listener"]:.2f}. Both are only as good as their theory of talk, and both need it
written out by hand. That is why MultiMind learns its model of other minds instead.
""")

# %% [markdown]
# ## Exercises

# %% [markdown]
# ### Exercise 1: Predict
#
# Ann and Bo both claim to be a Villager. Are they as suspect as two who claim the Seer? What if Cy
# then claims it too?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# No. The deck has two Villagers, so both may be telling the truth. Only the third claim makes a
# contradiction, and then the blame is shared among three.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
weights = prior
for speaker in range(3):
    weights = hear(weights, speaker, "villager")
    print(f"After {NAMES[speaker]}:", werewolves(weights).round(2))

# %% [markdown]
# ### Exercise 2: Write it
#
# Write one step of Bayes' rule for any prior and any likelihood.


# %% tags=["attempt", "remove-output"]
def posterior(prior, likelihood):
    """Both are arrays with a number for each world. Return the worlds' new probabilities."""
    return ...


check(posterior)

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Multiply the two, world by world. Then divide by the sum, which is the overall probability of the
# statement.


# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
def posterior(prior, likelihood):
    """Both are arrays with a number for each world. Return the worlds' new probabilities."""
    weights = prior * likelihood
    return weights / weights.sum()


check(posterior)

# %% [markdown]
# ### Exercise 3: Investigate
#
# Our listener is an onlooker. Put it in Dee's seat, and give Dee the Seer. What does Dee make of
# Ann's and Bo's claims?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Strike out the worlds in which Dee holds another card, and listen as before. Dee knows that both
# are lying, so both are very probably Werewolves. The same talk leaves different players with
# different beliefs, which is why the belief matrix needs a row for each.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
weights = prior * (worlds[:, 3] == "seer")
for speaker, claim in claims[:2]:
    weights = hear(weights, speaker, claim)
print(werewolves(weights).round(2))
