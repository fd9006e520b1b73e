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
# should you now suspect each of them?
#
# We could try to write rules, such as "if two players claim one card, suspect both". But then we
# would need another for three claims, another for cards of which there are two, and another for
# what we saw ourselves at night. In this chapter we write one calculation that covers them all, in
# about twenty lines. It is the mind of `bayes`, the **simulated** player that the rest of the book
# learns from and plays against.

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
# List every [world](./glossary.md#world): every way that the cards could have fallen. Give each a
# probability. When somebody speaks, ask of each world how likely they were to say that *if it were
# the true one*, and multiply its probability by the answer. Then scale the results so that they sum
# to one again. We did the same with Wes's four minds in [chapter 1](./01_theory.ipynb).
#
# Take three players, of whom exactly one is the Werewolf, so that there are three worlds. Bo says
# "Ann is the Werewolf". Suppose that he would say so with probability 0.6 if she were, 0.3 if he
# were the Werewolf himself and wanted a scapegoat, and 0.1 if it were Cy. Each world starts at 1/3,
# so the products are 0.2, 0.1 and 0.033. They add up to 1/3, and dividing by that gives 0.6, 0.3
# and 0.1.

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# A diagram
diagram(
    "bayes",
    "One step of Bayes' rule. Bo's accusation is likeliest in the world in which it is true, so that world gains.",
)

# %% [markdown]
# The sign ∝ in the figure is read "is proportional to", and stands for that last scaling.
#
# Why is this right? There are two ways to write the probability that the world is $w$ *and* the
# statement is $s$. One is $P(w)\,P(s \mid w)$, where the bar is read as "given". The other is
# $P(s)\,P(w \mid s)$. Set them equal and divide by $P(s)$, and we have
# [Bayes' rule](./glossary.md#bayes-rule):
#
# $$ P(w \mid s) = \frac{P(w) \, P(s \mid w)}{P(s)}, \qquad P(s) = \sum_{w'} P(w') \, P(s \mid w') . $$
#
# $P(w)$ is the [prior](./glossary.md#prior), $P(s \mid w)$ is the
# [likelihood](./glossary.md#likelihood), and $P(w \mid s)$ is the
# [posterior](./glossary.md#posterior). The divisor $P(s)$ is just the total of the products. The
# rule trades a hard question, "what is true, given this talk?", for an easier one, "how would
# people talk, if this were true?". So a listener needs two things from us: a prior and a
# likelihood.
#
# ## The prior
#
# To begin with, we pretend that no card moves in the night. Then a world is just a deal. Our
# listener is an *onlooker*, who holds no card and hears only the talk, so to it every deal is as
# likely as any other.
#
# Ann can get any of the 8 cards, Bo any of the 7 that are left, and so on, which makes 8 × 7 × 6 ×
# 5 × 4 = 6,720 deals. That counts the two Werewolf cards as different, and the two Villagers too,
# so some deals look alike. This does no harm, and lets every world have the same prior.
# `permutations` lists them all. We keep them in a two-dimensional NumPy array, with a row for each
# world and a column for each seat.

# %% tags=["in-page"]
DECK = [str(card) for card in default_deck(5)]
worlds = np.array(list(permutations(DECK, 5)))  # [world, seat]
prior = np.full(len(worlds), 1 / len(worlds))  # the same number for each
print("Shape:", worlds.shape)
print("World 4000:", worlds[4000])
print("Ann's card in every world:", worlds[:, 0])

# %% [markdown]
# The *shape* says that there are 6,720 rows and 5 columns. One index picks a row. In
# `worlds[:, 0]`, the colon means "every row" and the 0 picks Ann's column, which NumPy shortens
# with dots when it prints.
#
# We seldom care about a single world. We want the chance that Ann is a Werewolf, which is the total
# weight of the worlds in which she is one. Comparing her column with `"werewolf"` gives a *mask*,
# an array with True or False for each world. Indexing by a mask keeps the entries where it is True.


# %% tags=["in-page"]
def werewolves(weights):
    """For each seat, the total weight of the worlds where it is a Werewolf."""
    chances = []
    for seat in range(5):
        is_werewolf = worlds[:, seat] == "werewolf"
        chances.append(weights[is_werewolf].sum())
    return np.array(chances)


print(werewolves(prior).round(2))

# %% [markdown]
# Two of the eight cards are Werewolves, so a quarter is right. The five numbers sum to 1.25, and
# not to 1, because there can be two Werewolves at once: 1.25 is how many we expect at the table.
#
# ## The likelihood
#
# The listener needs a theory of how people talk, and ours is simple. Each player claims one card. A
# Werewolf bluffs with probability 0.85, and anyone else with probability 0.04. A player who does
# not bluff names their own card. A bluffer draws one of the deck's six innocent cards at random,
# and names that.
#
# Ann says that she is the Seer. How likely was she to say so? That depends only on her own card, so
# we can sort all the worlds into three groups.
#
# - If she is a Werewolf, she has to bluff and draw the Seer: 0.85 × 1/6 = 0.1417.
# - If she is the Seer, she tells the truth, or hits on it while bluffing: 0.96 + 0.04 × 1/6 =
#   0.9667.
# - If she holds another card, she has to bluff and draw the Seer: 0.04 × 1/6 = 0.0067.
#
# | Ann holds | Prior | Likelihood | Product | Posterior |
# |---|---|---|---|---|
# | A Werewolf | 2/8 | 0.1417 | 0.0354 | 0.22 |
# | The Seer | 1/8 | 0.9667 | 0.1208 | 0.75 |
# | Another card | 5/8 | 0.0067 | 0.0042 | 0.03 |
#
# The products add up to 0.1604, so she is a Werewolf with probability 0.0354 / 0.1604 = 0.22. Her
# claim has all but ruled out the other innocent cards, and yet has hardly changed our suspicion of
# her.
#
# The code does the same for every world at once. `np.where(mask, a, b)` takes `a` where the mask is
# True, and `b` elsewhere. The chances of a bluff come as a pair, `rates`, so that we can try others
# later.

# %% tags=["in-page"]
USUAL = (0.85, 0.04)  # the rates that we used by hand


def likelihood(speaker, claim, rates):
    """For each world, the chance that this speaker would claim this card."""
    guilty, innocent = rates
    card = worlds[:, speaker]
    bluffs = np.where(card == "werewolf", guilty, innocent)
    truthfully = np.where(card == claim, 1 - bluffs, 0)
    drawn = DECK.count(claim) / 6
    if claim == "werewolf":
        drawn = 0.02  # no bluffer should draw this, but see below
    return truthfully + bluffs * drawn


print(np.unique(likelihood(0, "seer", USUAL)).round(4))

# %% [markdown]
# `np.unique` lists the distinct values in an array. Among the 6,720 likelihoods there are only
# three, the ones that we found by hand.
#
# The 0.02 is a safeguard. By our theory, an innocent player would never claim to be a Werewolf, but
# people do, as a joke or a trap. A likelihood of zero would rule a world out for good, since
# nothing that we multiply by later can bring it back. So we let a bluffer name the Werewolf with
# that small chance, and accept that a speaker's chances then add up to a little over one.
#
# ## The update
#
# All that is left is Bayes' rule itself: multiply, world by world, and divide by the total.


# %% tags=["in-page"]
def hear(weights, speaker, claim, rates):
    """The probability of each world, after one more claim."""
    products = weights * likelihood(speaker, claim, rates)
    return products / products.sum()


after_ann = hear(prior, 0, "seer", USUAL)
print(werewolves(after_ann).round(3))

# %% [markdown]
# Ann's is the first number, and is the 0.22 of our table. The others have moved a little too: if
# Ann is less likely to hold a Werewolf card, it is more likely to be somewhere else.
#
# ### A second claim
#
# Now Bo says that *he* is the Seer. We take the posterior after Ann's claim as the prior for his.
# That comes to multiplying each world by both likelihoods, which assumes that, once the cards are
# fixed, Bo picks his claim without regard to Ann's.
#
# By hand, we sort the worlds by both players' cards. Ann and Bo can be dealt 8 × 7 = 56 pairs, all
# equally likely, so we can use the counts of pairs as the prior. For instance, there are 2 × 5 = 10
# ways to give Ann a Werewolf and Bo one of the five other cards. No pair gives both the Seer.
#
# | Ann holds | Bo holds | Pairs | Likelihood of both claims | Product |
# |---|---|---|---|---|
# | A Werewolf | A Werewolf | 2 | 0.1417 × 0.1417 | 0.040 |
# | A Werewolf | The Seer | 2 | 0.1417 × 0.9667 | 0.274 |
# | A Werewolf | Another card | 10 | 0.1417 × 0.0067 | 0.009 |
# | The Seer | A Werewolf | 2 | 0.9667 × 0.1417 | 0.274 |
# | The Seer | Another card | 5 | 0.9667 × 0.0067 | 0.032 |
# | Another card | A Werewolf | 10 | 0.0067 × 0.1417 | 0.009 |
# | Another card | The Seer | 5 | 0.0067 × 0.9667 | 0.032 |
# | Another card | Another card | 20 | 0.0067 × 0.0067 | 0.001 |
#
# The products add up to 0.671. Ann is a Werewolf in the first three rows, which hold 0.323 of that,
# so her probability is 0.323 / 0.671 = 0.48. In code, it is one more call.

# %% tags=["in-page"]
after_bo = hear(after_ann, 1, "seer", USUAL)
print(werewolves(after_bo).round(2))

# %% [markdown]
# Ann's probability has more than doubled, though she has said nothing new. The table shows why. Two
# rows hold most of the weight, and in each of them one claimant is the Seer and the other is a
# Werewolf. Nothing tells those rows apart, so Ann and Bo share the suspicion equally.
#
# Let us add a third claim, and lay out every step. This time the rates are the parameters at the
# top of the page, so that you can change them and see what follows.

# %%
your_rates = (guilty_lies, innocent_lies)
claims = [(0, "seer"), (1, "seer"), (2, "robber")]
beliefs, steps = [prior], ["nothing"]
for speaker, claim in claims:
    beliefs.append(hear(beliefs[-1], speaker, claim, your_rates))
    steps.append(f"{NAMES[speaker]}: I am the {claim.title()}")

chances = pd.DataFrame(map(werewolves, beliefs), columns=NAMES[:5])
chances.insert(0, "after hearing", steps)
show(chances, digits=2, caption="The chance that each player is a Werewolf.")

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
# The book's Python module, `multimind`, has a `Listener` of its own, which is the one that `bayes`
# uses. Two programs that work in different ways and agree are probably both right, so let us
# compare them.
#
# The module's worlds also hold the night's swaps, so we keep only those in which nobody swapped. It
# also lists look-alike deals once, where we listed a deal twice if it holds a Werewolf, and twice
# again if it holds a Villager. We set its prior to match ours. It stores each card as a number,
# which is the card's place in `Role`.

# %% tags=["in-page"]
cards = default_deck(5)
every = all_worlds(cards, 5)
still = every.where((every.robbed == 0) & (every.swapped == 0))

for number, deal in enumerate(still.dealt.T):  # .T makes each deal a row
    copies = 1
    for card in (Role.WEREWOLF, Role.VILLAGER):
        if list(Role).index(card) in deal:
            copies *= 2
    still.prior[number] = copies

# %% [markdown]
# Now it hears Ann and Bo claim the Seer, and we print the largest difference between its five
# answers and ours.

# %% tags=["in-page"]
talk = [Statement(seat, (), report=Report(Role.SEER)) for seat in (0, 1)]
theirs = Listener(still, cards).catch_up(talk).werewolves()
print(f"largest difference: {abs(theirs - werewolves(after_bo)).max():.0e}")

# %% [markdown]
# The number after the `e` is a power of ten, so the difference is only the computer's rounding. On
# bare claims, the two listeners are the same.
#
# ## What the full listener adds
#
# Real games have more in them than bare claims. The full listener takes in four more things, and
# none of them changes the update. Each is only a change to the list of worlds, or to the
# likelihood.
#
# - **Swaps.** A world also says whom the Robber robbed and whom the Troublemaker swapped. A player
#   is apt to lie if the card that it *last saw* was a Werewolf, but its team is that of the card
#   that it *ends with*. So a liar can be innocent, and an honest player can be the Werewolf.
# - **Details.** "I robbed Bo and got the Seer" is true in far fewer worlds than "I am the Robber".
#   A true story of that kind tells us about Bo as well, and a false one is more likely to clash
#   with somebody else's.
# - **Opinions.** An innocent player is a little likelier to accuse a Werewolf than to accuse anyone
#   else, so an accusation is weak evidence.
# - **Its own night.** A player first gives zero weight to the worlds that contradict what it saw.
#   Its suspicions are then one row of the [belief matrix](./glossary.md#belief-matrix).
#
# How much are the first three worth? We let both listeners watch whole games as onlookers. Ours
# hears only the first card that each player claims, which `claim_in` finds in a statement. As a
# [baseline](./glossary.md#baseline), or a simple method that the others ought to beat, we add a
# listener that hears nothing.


# %%
def no_talk(game):
    return werewolves(prior)


def ours(game):
    weights, has_claimed = prior, set()
    for said in game.statements:
        card = claim_in(said)
        if card and said.speaker not in has_claimed:
            weights = hear(weights, said.speaker, str(card), your_rates)
            has_claimed.add(said.speaker)
    return werewolves(weights)


def full(game):
    return Listener(every, cards).catch_up(game.statements).werewolves()


listeners = {
    "no talk": no_talk,
    "our listener": ours,
    "the full listener": full,
}

# %% [markdown]
# A listener's score for a game is the mean probability that it gives to the players who really end
# as Werewolves. If those are Ann and Cy, and it gives them 0.6 and 0.2, it scores 0.4. In these
# simulated games, `bayes` takes one seat and the `opponents` take the other four. We leave out the
# games that end with no Werewolf.

# %%
table = arm_table("bayes", opponents, seed=seed, rules=rules)
announce_run(f"{n_games:,} games", 3 * n_games * seconds_a_game(table))

scores = []
for game in play_games(table, n_games, workers=workers, progress=False):
    is_werewolf = np.array(game.final) == "werewolf"
    if is_werewolf.any():
        row = {}
        for name, listen in listeners.items():
            row[name] = listen(game)[is_werewolf].mean()
        scores.append(row)

rows = pd.DataFrame(scores)
show(rows.head(), digits=2, caption="The scores in the first five games.")

# %% [markdown]
# Each row is one game. With no talk, the score is always a quarter. The other two vary from game to
# game, so we take each column's mean and its 95% interval, as in [chapter 2](./02_game.ipynb). All
# three listeners heard the same games, so we can also subtract one column from another, and get an
# interval for the gain itself.

# %%
found = {name: mean_interval(rows[name]) for name in listeners}
gain = mean_interval(rows["the full listener"] - rows["our listener"])
print(f"The full listener less ours: {gain:+.2f}")

# %% [markdown]
# If that interval leaves out zero, we say that the difference is *clear*: luck of the deal is a
# poor explanation of it. The figure shows the three means.

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
plot_intervals(found, panel(1.9), "probability given to a true Werewolf", line=None)
figure(
    "listeners",
    "How well each listener finds the Werewolves in simulated games, with 95% intervals. Ours hears only bare claims. The full listener also weighs swaps, details and opinions.",
)

# %% [markdown]
# The distance from "no talk" to our listener is what bare claims are worth. The distance from there
# to the full listener is the gain that we just printed.
#
# ## Another theory of talk
#
# Bayes' rule is exact, but its answer is only as good as the likelihood that we give it. The full
# listener keeps its theory in a `TalkModel`, which is only a few rates, so it is easy to try
# another. Here are three onlookers who have heard Ann and Bo claim the Seer. The first has the
# usual rates. The second thinks that innocent players lie half of the time. The third, `deaf`,
# thinks that all talk is noise.

# %% tags=["in-page"]
doubtful = TalkModel(lies=Rate(innocent=0.5, guilty=0.85))
theories = {"usual": "bayes", "doubtful": doubtful, "deaf": "deaf"}
for name, theory in theories.items():
    chance = onlooker(talk, listener=theory).werewolves()[0]
    print(f"{name}: Ann is a Werewolf with probability {chance:.2f}")

# %% [markdown]
# The same words lead to three different beliefs. The usual onlooker gives less than our 0.48,
# because it allows for swaps, after which the liar need not be the Werewolf. The doubtful one gives
# less still: if the innocent lie too, then catching a lie says little about who is a Werewolf. The
# deaf one stays at the prior, since a likelihood that is the same in every world cancels out.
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
if not overturned({"the full listener does best": gain.low > 0}):
    prose(f"So swaps, details and opinions are worth weighing: they add {gain:.2f}.")

# %% [markdown]
# We also learned that:
#
# - The posterior is the prior times the likelihood, divided by the total. It then serves as the
#   prior for the next statement.
# - The probability of a fact, such as "Ann is a Werewolf", is the total weight of the worlds in
#   which it holds.
# - A statement is evidence only so far as it is likelier in some worlds than in others.
# - A likelihood of zero can never be undone, so keep it for what is truly impossible.
#
# Both listeners need their theory of talk written out by hand. That is why MultiMind learns its
# model of other minds instead. And a liar who knows the theory can exploit it, as
# [the next chapter](./04_levels.ipynb) shows.
#
# ## Further reading
#
# - Allen Downey, *Think Bayes* (second edition, 2021), teaches Bayes' rule with tables like ours,
#   and short Python programs.
# - David MacKay, *Information Theory, Inference, and Learning Algorithms* (2003), has many small
#   puzzles of inference in its second and third chapters.
# - [Serrino et al. (2019)](./references.md#serrino-et-al-2019) keep a probability for every deal of
#   roles in the game of Avalon, and plan with it.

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

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell", "in-page"]
weights = prior
for speaker in range(3):
    weights = hear(weights, speaker, "villager", USUAL)
    print(f"After {NAMES[speaker]}:", werewolves(weights).round(2))

# %% [markdown]
# ### Exercise 2: Work it out
#
# The first thing that anyone says is Ann's "I am a Werewolf". With the usual rates, make a table of
# two rows, for a Werewolf and for any other card. How likely is it that she is one? Remember that a
# bluffer names the Werewolf with probability 0.02.

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# A Werewolf tells the truth, or confesses while bluffing: 0.15 + 0.85 × 0.02 = 0.167. Anyone else
# has to bluff: 0.04 × 0.02 = 0.0008. With priors of 2/8 and 6/8, the products are 0.04175 and
# 0.0006, so she is a Werewolf with probability 0.04175 / 0.04235 = 0.99. A confession is unlikely
# in both rows. What counts is that it is some two hundred times likelier in one than in the other.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell", "in-page"]
print(werewolves(hear(prior, 0, "werewolf", USUAL)).round(2))

# %% [markdown]
# ### Exercise 3: Write it
#
# Write one step of Bayes' rule for any prior and any likelihood.


# %% tags=["attempt", "remove-output"]
def posterior(prior, likelihood):
    """Each array has a number for each world. Return the new probabilities."""
    return ...


check(posterior)

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Multiply the two, world by world. Then divide by the sum, which is the overall probability of the
# statement.


# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell", "in-page"]
def posterior(prior, likelihood):
    """Each array has a number for each world. Return the new probabilities."""
    weights = prior * likelihood
    return weights / weights.sum()


check(posterior)

# %% [markdown]
# ### Exercise 4: Investigate
#
# Our listener is an onlooker. Put it in Dee's seat, and give Dee the Seer. What does Dee make of
# Ann's and Bo's claims? Dee is in seat 3, and multiplying by a mask sets weights to zero.

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Strike out the worlds in which Dee holds another card, and listen as before. Dee knows that both
# are lying. If the innocent seldom lie, both are then very probably Werewolves. The same talk leaves
# different players with different beliefs, which is why the belief matrix needs a row for each.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell", "in-page"]
weights = prior * (worlds[:, 3] == "seer")
for speaker in (0, 1):
    weights = hear(weights, speaker, "seer", USUAL)
print(werewolves(weights).round(2))

# %% [markdown]
# ### Exercise 5: Investigate
#
# Ann says "I am the Seer" three times, and nobody else speaks. What does `hear` make of that?
# Should it? Find the assumption that fails, and suggest a better likelihood for a claim that is
# repeated.

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Each repeat makes Ann look more innocent, until she is all but cleared. Our likelihood has a
# bluffer draw a new card at every turn, so a Werewolf would hardly ever name the same one three
# times. A real liar sticks to her story. We multiplied the likelihoods as if the claims were
# independent once the cards are fixed, and they are not.
#
# A better likelihood depends on what the speaker has said before. If everyone repeats their first
# claim, a repeat has a likelihood of 1 in every world and changes nothing. That is why `ours` hears
# only first claims. You could go further, and let a *change* of story be likelier for a Werewolf,
# as the full listener does.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell", "in-page"]
weights = prior
for times in (1, 2, 3):
    weights = hear(weights, 0, "seer", USUAL)
    print(f"{times}: {werewolves(weights)[0]:.3f}")
