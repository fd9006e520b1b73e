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
rules = "paper"
opponents = "bayes"
workers = 2
guilty_lies = 0.85  # the chance that a Werewolf's claim is a bluff
innocent_lies = 0.04  # and that anyone else's is

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Imports

from itertools import permutations

import numpy as np
import pandas as pd

from multimind.arena import arm_table, play_games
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
from multimind.players.notes import claim_in
from multimind.results import announce_run, refuse_parameters, seconds_a_game

refuse_parameters(
    globals(),
    n_players="the listener that it writes out lists every deal of the paper's deck to five seats",
    deck="the listener that it writes out lists every deal of the paper's deck to five seats",
    checkpoint="it uses no trained model",
)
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
# As long as anyone may bluff, no claim has a likelihood of zero, not even a confession. One zero
# would rule a world out for good, whatever was said later.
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

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
at_first, one_seer, two_seers = (werewolves(weights) for weights in beliefs[:3])
expected = {
    "one claim says little": abs(one_seer[0] - at_first[0]) < 0.1,
    "a clash makes suspects of both": two_seers[0] > at_first[0] + 0.1,
}
if not overturned(expected):
    prose("""
    Ann's claim alone says little, since a Werewolf might well have made it. Bo's claim makes both of
    them suspects, and clears the others a little. We wrote no rule about contradictions. They fall
    out of the arithmetic: in every world one of the two is lying, and liars are mostly Werewolves.
    """)

# %% [markdown]
# ## Checking it against the module
#
# The module's `Listener` does the same on worlds that also hold the night's swaps. If we keep only
# those in which nobody swapped, with our prior, it should agree with ours.

# %%
cards = default_deck(5)
every = all_worlds(cards, 5)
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
theirs = Listener(still, cards).catch_up(talk).werewolves()
print(f"largest difference: {abs(theirs - werewolves(beliefs[-1])).max():.0e}")

# %% [markdown]
# The module's listener takes 0.85 and 0.04 for the two chances of a bluff. If ours does too, any
# difference is only rounding.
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
# probability that each gives to the true Werewolves. Ours hears the first card that each player
# claims.


# %%
def ours(game):
    weights = prior
    first = {said.speaker: claim_in(said) for said in reversed(game.statements) if claim_in(said)}
    for speaker, card in first.items():
        weights = hear(weights, speaker, str(card))
    return werewolves(weights)


def full(game):
    return Listener(every, cards).catch_up(game.statements).werewolves()


# %% [markdown]
# In these games `bayes` takes one seat, and the `opponents` take the other four. We leave out the
# games that end with no Werewolf.

# %%
table = arm_table("bayes", opponents, seed=seed, rules=rules)
announce_run(f"{n_games:,} games", 3 * n_games * seconds_a_game(table))
games = play_games(table, n_games, workers=workers, progress=False)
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
prose(f"""
When two players claim the Seer, our listener puts Ann's chance of being a Werewolf at
{two_seers[0]:.2f}, and Bo's too, where it was a quarter before they spoke. To get there we needed only a
list of worlds and a theory of who lies.

In whole games of `bayes` among `{opponents}`, our short listener gives a true Werewolf a probability of
{found["our listener"]:.2f}. The full one, which weighs {len(every):,} worlds, gives
{found["the full listener"]:.2f}.
""")
gain = mean_interval(rows["the full listener"] - rows["our listener"])
if not overturned({"the full listener does best": gain.low > 0}):
    prose(f"So swaps, details and opinions are worth weighing: they add {gain:.2f}.")

# %% [markdown]
# Both listeners are only as good as their theory of talk, and both need it written out by hand. That
# is why MultiMind learns its model of other minds instead.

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
# are lying. If the innocent seldom lie, both are then very probably Werewolves. The same talk leaves
# different players with different beliefs, which is why the belief matrix needs a row for each.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
weights = prior * (worlds[:, 3] == "seer")
for speaker, claim in claims[:2]:
    weights = hear(weights, speaker, claim)
print(werewolves(weights).round(2))
