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
#
# We will write three small programs. The first tracks who saw what, the second works out what
# somebody believes from what they do, and the third uses a guess about other minds to choose a
# move. Everything in this chapter is made up or **simulated**, which means played by our programs.
#
# Each chapter begins with its *parameters*: settings that you can change before you run it again.
# The `seed` fixes the random numbers, so that a run can be repeated. We explain the others as we
# need them.

# %% tags=["parameters", "in-page"]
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
# A program that stores one fact, "the marble is in the box", answers as a three-year-old does. To
# do better, it has to remember who was there to see each event.
#
# | Event | The marble goes to | Who sees it |
# |---|---|---|
# | 1 | The basket | Sally and Anne |
# | 2 | The box | Anne |
#
# Our rule is that a person believes the last event that they saw. For Sally that is event 1, so she
# believes "basket". What does Anne think that Sally believes? Anne can only go by the events that
# she saw herself, and of those she counts the ones that Sally saw too. The last event that *both*
# saw is event 1, so the answer is again "basket".
#
# So one rule answers every such question: find the last event that everyone in the chain of
# thinkers saw. In Python, `a <= b` asks whether every member of the set `a` is in the set `b`.


# %% tags=["in-page"]
def believes(events, chain):
    """Where chain[0] thinks that chain[1] thinks ... that the marble is."""
    belief = None
    for place, witnesses in events:
        if set(chain) <= witnesses:
            belief = place
    return belief


story = [("basket", {"Sally", "Anne"}), ("box", {"Anne"})]
print("The truth:", believes(story, []))
print("Sally thinks:", believes(story, ["Sally"]))
print("Anne thinks that Sally thinks:", believes(story, ["Anne", "Sally"]))

# %% [markdown]
# The program passes the test. An empty chain lets every event through, so it gives the truth.
#
# A belief about the world, such as Sally's, is of the **first order**. A belief about a belief is
# of the **second order**. Anne's second-order belief is the useful one, because it tells her that
# she can fool Sally. A liar in a game needs the same thing: to choose a lie, it must ask what the
# others would believe on hearing it.

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# A diagram
diagram("levels", "Orders of belief, at a table of Werewolf. A liar needs the outer one.")

# %% [markdown]
# ## Reading a mind from its moves
#
# There we were told who saw what. Usually we see only what people *do*. **Inverse planning**
# ([Baker et al., 2009](./references.md#baker-et-al-2009)) gets from actions to minds in two steps.
# First we write down how a person with a given mind would act, which is called the *forward model*.
# Then we run it backwards, and ask which mind best explains what we saw.
#
# A street has places numbered 0 to 8, from left to right. Today the tea stall is at 0, and the
# coffee stall at 8. Wes starts at 5. He wants one of the two drinks, and he may have the stalls the
# wrong way round. Within two places of a stall he can read its sign, which corrects any mistake.
#
# ### From a mind to a step
#
# Wes usually steps towards where he believes that his drink is, but not always. To model that, we
# give each step a score: minus the distance that would be left. Suppose that he stands at 5 and is
# heading for 0. A step left scores −4, and a step right scores −6. To turn scores into
# probabilities, we exponentiate each one, which makes it positive, and divide by the total. So he
# goes left with probability
#
# $$ \frac{e^{-4}}{e^{-4} + e^{-6}} = \frac{0.0183}{0.0183 + 0.0025} = 0.88 . $$
#
# This recipe is called the [softmax](./glossary.md#softmax), and we will meet it throughout the
# book. For any scores $s_1, \dots, s_n$, it gives option $i$ the probability
# $e^{s_i} / \sum_j e^{s_j}$.
#
# We write it with NumPy, the library that we import as `np`. A NumPy *array* is like a list of
# numbers, except that arithmetic applies to every entry at once. So `np.exp` exponentiates all the
# scores, and one division scales all the results.


# %% tags=["in-page"]
def softmax(scores):
    weights = np.exp(scores)
    return weights / weights.sum()


print(softmax(np.array([-4, -6])).round(2))

# %% [markdown]
# Those are the chances of a step left and of a step right, as we found by hand.
#
# How reliable is Wes? We control that by multiplying the scores by half of a number called his
# `rationality`. At 2, the scores are those above. At 0, both scores are zero and he tosses a coin.
# At 10, he almost never strays. The forward model first works out where he is heading, and then
# scores the two steps.

# %% tags=["in-page"]
STALLS = {"tea": 0, "coffee": 8}


def step_chances(place, wants, is_mistaken, rationality):
    """The chance that he steps left, and that he steps right."""
    goal = 8 - STALLS[wants] if is_mistaken else STALLS[wants]
    distances = np.array([abs(place - 1 - goal), abs(place + 1 - goal)])
    return softmax(-rationality / 2 * distances)


print("Wants tea, and is right:", step_chances(5, "tea", False, 2).round(2))
print("Wants coffee, mistaken: ", step_chances(5, "coffee", True, 2).round(2))

# %% [markdown]
# Two quite different minds give the same chances, since both are heading for place 0. So a step
# left cannot tell them apart.
#
# ### From a step to a mind
#
# Wes has one of four minds: he wants tea or coffee, and is right or mistaken about the stalls.
# Before he moves, we think either drink equally likely, and give him one chance in five of being
# mistaken. These starting probabilities are the [prior](./glossary.md#prior). Now he steps left.
# For each mind, the forward model says how likely that step was, which is called the
# [likelihood](./glossary.md#likelihood). We multiply the two.
#
# | His mind | Heads for | Prior | Likelihood | Product | Share of the total |
# |---|---|---|---|---|---|
# | Tea, right | 0 | 0.4 | 0.88 | 0.352 | 0.70 |
# | Tea, mistaken | 8 | 0.1 | 0.12 | 0.012 | 0.02 |
# | Coffee, right | 8 | 0.4 | 0.12 | 0.048 | 0.10 |
# | Coffee, mistaken | 0 | 0.1 | 0.88 | 0.088 | 0.18 |
#
# Each product is the probability that he has that mind *and* steps left. The products add up to
# 0.5, the overall probability of a step left. We know that he did step left, so we divide each by
# 0.5. The last column is our new belief, the [posterior](./glossary.md#posterior). This calculation
# is [Bayes' rule](./glossary.md#bayes-rule), which [chapter 3](./03_listener.ipynb) treats in full.
#
# For a longer walk, we multiply by one likelihood for each step. `pairwise` turns a path into its
# steps, such as (5, 4) and (4, 3). The result is a `Series` from pandas, the library for tables
# that we import as `pd`. A Series is an array with a label on each entry.


# %%
def minds_after(path, rationality):
    """The probability of each mind that Wes may have set out with."""
    weights = {}
    for wants in STALLS:
        for state, weight in [("right", 0.4), ("mistaken", 0.1)]:
            is_mistaken = state == "mistaken"
            for here, there in pairwise(path):
                if here <= 2 or here >= 6:  # he can read a sign
                    is_mistaken = False
                chances = step_chances(here, wants, is_mistaken, rationality)
                weight *= chances[0] if there < here else chances[1]
            weights[f"{wants}, {state}"] = weight
    return pd.Series(weights) / sum(weights.values())


print(minds_after([5, 4], rationality=2).round(2).to_string())

# %% [markdown]
# That is the last column of our table. Now let him walk towards the tea until he can read its sign,
# and then turn back. We work out the posterior after each step, and stack the results in a
# `DataFrame`, which is pandas's name for a table. The book's `show` displays one.

# %%
path = [5, 4, 3, 2, 3, 4, 5, 6]
rows = [minds_after(path[: n + 1], rationality) for n in range(len(path))]
minds = pd.DataFrame(rows)
minds.insert(0, "he is at", path)
show(minds, digits=2, caption="The probability of each mind, step by step.")

# %% [markdown]
# The first row is the prior, and each later row takes in one more step. To get the probability that
# he wants coffee, we add the two coffee columns. To get that of a false belief, we add the two
# mistaken ones. The figure follows both sums.

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
ax = panel(2.8)
ax.plot(minds["coffee, right"] + minds["coffee, mistaken"], "o-", label="he wants coffee")
ax.plot(
    minds["tea, mistaken"] + minds["coffee, mistaken"],
    "s--",
    label="he set out with a false belief",
)
ax.set(xlabel="where he is, step by step", ylabel="probability", ylim=(0, 1))
ax.set_xticks(range(len(path)), map(str, path))
ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1))
figure("walker", "What an observer makes of Wes, as he walks towards the tea and then turns back.")

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
wants_tea = minds["tea, right"][3] + minds["tea, mistaken"][3]
was_fooled = minds["coffee, mistaken"].iloc[-1]
claims = {
    "Wes first seems to want tea": wants_tea > 0.6,
    "his turn gives away a false belief": was_fooled > 0.5,
}
if not overturned(claims):
    prose(f"""
    While he walks left, the simplest story is that he wants tea, and at the sign we give it
    {wants_tea:.2f}. Then he turns. A tea drinker would have to stray four times running to do that,
    and a coffee drinker who knew the street would have strayed three times at the start. Only one
    mind explains every step: he wanted coffee all along, and had a false belief. It ends at
    {was_fooled:.2f}. We wrote no rule about turning back. It came out of the forward model.
    """)

# %% [markdown]
# ## The same story, with cards
#
# The rest of this book is about a party game, One Night Ultimate Werewolf, which is Sally's story
# with cards. Each player is dealt a secret card. Those with a Werewolf card are one team, and the
# rest are the village. In the night, while the others' eyes are shut, the Robber may swap cards
# with one of them. You play for the card that you *end* with, whether or not you have seen it.
# [Chapter 2](./02_game.ipynb) has the full rules.
#
# Here is a tiny game, in which Ann and Bo were dealt the two Werewolves and Cy is the Robber. They
# sit in seats 0, 1 and 2. `Game`, from the book's own library, keeps the cards. All that a player
# may know is called its [view](./glossary.md#view). We play the night both ways, and ask whether
# Ann's view is the same whether she or Bo was robbed.


# %% tags=["in-page"]
def after_robbing(victim):
    cards = ["werewolf", "werewolf", "robber"]
    game = Game(3, deck=cards, shuffle=False, rounds=0)  # no rounds of talk
    game.act(2, NightMove(seats=(victim,)))  # Cy swaps cards with the victim
    return game


print(after_robbing(0).view(0) == after_robbing(1).view(0))

# %% [markdown]
# It is the same. If she was robbed, Ann is Sally: she saw a Werewolf card, and now holds the Robber
# and plays for the village. Cy is Anne, the only one who knows where the cards are.
#
# ## Levels of reasoning
#
# There is no talk in this little game. All three know the deal, and know that Cy robs Ann or Bo on
# the toss of a coin. Each votes for one of the others, and a player with two votes dies. The
# village wins if that player holds a Werewolf, and otherwise the Werewolves win. One vote each is a
# draw. A win scores +1, a draw 0 and a loss −1. How should they vote?
#
# Ann's best vote depends on Bo's and Cy's, which depend on hers. One way out of that circle is to
# reason in **levels**. Level 0 does not think about the others. Say that Ann and Bo trust the cards
# that they saw, and vote for Cy, and that Cy votes for the one whom it did not rob. A player of
# level $k$ then picks its **best reply** to a table of level $k - 1$: the choice with the highest
# mean score.
#
# Let us find Ann's best reply to level 0. Bo votes for Cy, and Cy now holds a Werewolf.
#
# | Ann votes for | If Ann was robbed (Cy votes for Bo) | If Bo was robbed (Cy votes for Ann) | Mean |
# |---|---|---|---|
# | Cy | Cy dies. She is of the village: +1 | Cy dies. She is a Werewolf: −1 | 0 |
# | Bo | Bo dies. She is of the village: +1 | One vote each: 0 | 0.5 |
#
# So at level 1 she votes for Bo, her own partner. The code below fills in such a table by playing
# out both nights. A *plan* is a seat to vote for, except that Cy's plan can depend on whom it
# robbed.


# %% tags=["in-page"]
def scores(votes, victim):
    """Each seat's score, after this night and these votes."""
    game = after_robbing(victim)
    for seat, target in enumerate(votes):
        game.vote(seat, target)
    outcome = game.outcome()
    if outcome.draw:
        return np.zeros(3)
    return np.array([1 if outcome.won(seat) else -1 for seat in range(3)])


def expected(plans):
    """Each seat's mean score, over the two nights."""
    ann, bo, cy = plans
    total = np.zeros(3)
    for victim in (0, 1):
        cys_vote = victim if cy == "the one robbed" else 1 - victim
        total += scores([ann, bo, cys_vote], victim)
    return total / 2


print("Ann votes for Cy:", expected([2, 2, "the other"])[0])
print("Ann votes for Bo:", expected([1, 2, "the other"])[0])

# %% [markdown]
# The two means agree with the table. To climb a level, each seat tries its choices while the other
# two plans stay fixed. It keeps its old plan unless another is strictly better. We start at level
# 0, and climb as many times as the parameter `levels` says.

# %% tags=["in-page"]
CHOICES = [[2, 1], [2, 0], ["the other", "the one robbed"]]  # Ann, Bo, Cy


def next_level(plans):
    """Each seat's best reply to these plans."""
    replies = list(plans)
    for seat in range(3):
        for choice in CHOICES[seat]:  # its present plan, and one other
            changed = list(plans)
            changed[seat] = choice
            if expected(changed)[seat] > expected(plans)[seat]:
                replies[seat] = choice
    return replies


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
# At level 1, Ann votes for Bo, as we found, and Bo votes for Ann for the same reason. Cy is still
# answering level 0, where it gets two votes whatever it does, so it has no reason to change. At
# level 2, Cy expects the other two to vote for each other. Its own vote then decides who dies, so
# it picks the one whom it robbed, who is the only player of the village, and wins every time.
#
# Above level 2, nobody can do better by changing alone, so the row repeats. Such a resting place is
# an [equilibrium](./glossary.md#equilibrium). [Chapter 4](./04_levels.ipynb) climbs a ladder that
# does not come to rest, and [chapter 5](./05_equilibrium.ipynb) looks for equilibria directly.
#
# ## The belief matrix
#
# With five players and three rounds of talk, there are far too many plans to try them all.
# MultiMind ([Zhang et al., 2025](./references.md#zhang-et-al-2025)), the agent that this book
# builds, climbs just one level. It keeps a single second-order belief, the
# [belief matrix](./glossary.md#belief-matrix) $B$. The entry $B_{ij}$, in row $i$ and column $j$,
# is how much player $i$ suspects player $j$ of being a Werewolf. Each row is scaled to sum to one.
# Here is a made-up one.
#
# | | Suspects Ann | Suspects Bo | Suspects Cy |
# |---|---|---|---|
# | Ann | 0 | 0.5 | 0.5 |
# | Bo | 0.8 | 0 | 0.2 |
# | Cy | 0.6 | 0.4 | 0 |
#
# A row is one player's mind, and a column is one player's reputation. The others' suspicion of Ann
# adds up to 0.8 + 0.6 = 1.4, against 0.9 for Bo and 0.7 for Cy, so Ann is in danger.
#
# Now for one from a simulated game. We seat players of the kind `bayes`, who reason about cards as
# we did about Wes. `arm_table` sets the table, with the number of players, the rules and the deck
# that the parameters name, and `suspicion=True` has the game note everyone's beliefs after each
# statement. We take the first matrix and the last.

# %% tags=["in-page"]
knobs = {"n_players": n_players, "rules": rules, "deck": deck}
table = arm_table("bayes", seed=seed, suspicion=True, **knobs)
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
# Pick a column, and compare it in the two panels: the change is what the talk did to that player's
# reputation. Then compare the rows of one panel. Everyone heard the same words, but each began from
# what they saw in their own night, so the rows need not agree. The diagonal need not be zero
# either: a player may know that they were dealt a Werewolf, or fear that they were handed one.
#
# We can print these rows because we wrote these players. The agent has to guess them from the talk.
# Then it tries statements on its guess, and says the one that leaves the least suspicion in its own
# column. It does so in four stages.
#
# | Stage | Its question | Built in |
# |---|---|---|
# | [Perceiver](./glossary.md#perceiver) | What was just said, and how? | Chapters [6](./06_perceiver.ipynb) and [19](./19_emotions.ipynb) |
# | [Reasoner](./glossary.md#reasoner) | What does everyone believe now? | Chapters [7](./07_transformer.ipynb) and [8](./08_training.ipynb) |
# | [Planner](./glossary.md#planner) | What would they believe if I said this? | [Chapter 9](./09_mcts.ipynb) |
# | [Actor](./glossary.md#actor) | How do I put it in words? | [Chapter 10](./10_actor.ipynb) |
#
# Its model of the others is learned from past games, and is small enough to ask hundreds of times a
# turn. The price is that it reasons at one level only: it does not expect to be seen through.
#
# ## The answer
#
# To pass the false-belief test, a program needs a separate state for each mind, changed only by
# what that mind saw. To make use of that, it has to ask what those states would become if it acted.
# The rest of the book builds both, and asks whether they win games. On the way here, we learned
# that:
#
# - A first-order belief is about the world, and a second-order belief is about a belief.
# - The softmax turns scores into probabilities, and so models someone who usually chooses well.
# - Inverse planning weighs each possible mind by its prior times the likelihood of what it did.
# - A player of level $k$ makes the best reply to level $k - 1$. Where no reply gains, there is an
#   equilibrium.
# - The belief matrix has a row for each mind, and a column for each reputation.
#
# ## Further reading
#
# - [Wimmer and Perner (1983)](./references.md#wimmer-and-perner-1983) set children the false-belief
#   test. Sally and Anne come from
#   [Baron-Cohen et al. (1985)](./references.md#baron-cohen-et-al-1985).
# - [Baker et al. (2009)](./references.md#baker-et-al-2009) compare inverse planning with people's
#   own guesses about a walker's goal.
# - [Rabinowitz et al. (2018)](./references.md#rabinowitz-et-al-2018) train a network to predict
#   agents from their past, with no forward model written by hand. MultiMind's reasoner is of this
#   sort.
# - Three other agents play games of hidden intent. DeepRole
#   ([Serrino et al., 2019](./references.md#serrino-et-al-2019)) learns Avalon by playing against
#   itself. Cicero ([FAIR, 2022](./references.md#fair-2022)) plays Diplomacy with a planner behind a
#   language model, as MultiMind does. [Jin et al. (2024)](./references.md#jin-et-al-2024) choose a
#   tactic for a language model in our own game.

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

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell", "in-page"]
window = [("basket", {"Sally", "Anne"}), ("box", {"Anne", "Sally"})]
print("The model wrongly says:", believes(window, ["Anne", "Sally"]))

# %% [markdown]
# ### Exercise 2: Work it out
#
# With a rationality of 2, Wes takes a second step left, from 4 to 3. Extend our table by hand. How
# likely is "tea, right" now? Could any number of steps left, out of sight of the signs, take it
# above 0.8?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Multiply each product by the same likelihood again. That gives 0.310, 0.001, 0.006 and 0.077,
# which add up to 0.394. So "tea, right" has 0.310 / 0.394 = 0.79.
#
# It can never pass 0.8. "Coffee, mistaken" gives every such step the same likelihood, so the two
# stay in the ratio of their priors, four to one. Evidence can only tell apart minds that would act
# differently.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
print(minds_after([5, 4, 3], rationality=2).round(2).to_string())

# %% [markdown]
# ### Exercise 3: Write it
#
# Find who holds a false belief. Someone who never saw the marble has no belief at all. The
# events are a list like `story`. Put your code in place of the dots, and `check` will try it.


# %% tags=["attempt", "remove-output"]
def fooled(events):
    """The set of people who are wrong about where the marble ends."""
    return ...


check(fooled)

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Note the last place that each person saw, and compare it with the true one. Missing a move is not
# enough to be fooled, since the marble may have come back.


# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell", "in-page"]
def fooled(events):
    """The set of people who are wrong about where the marble ends."""
    seen = {}
    for place, witnesses in events:
        for person in witnesses:
            seen[person] = place
    return {person for person, place in seen.items() if place != events[-1][0]}


check(fooled)

# %% [markdown]
# ### Exercise 4: Investigate
#
# Keep Wes's whole `path`, and try rationalities of 0, 0.5, 1 and 2. How sure do we end that he
# wanted coffee and was mistaken? Predict the answer for 0 before you run it.

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# At 0, every mind gives every step a likelihood of one half, so the posterior is the prior, 0.1.
# The more rational we take him to be, the less we can put an odd step down to chance, and the surer
# we become. What we read into an action depends on our model of whoever did it.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
for value in (0, 0.5, 1, 2):
    print(f"{value}: {minds_after(path, value)['coffee, mistaken']:.2f}")

# %% [markdown]
# ### Exercise 5: Investigate
#
# Our level 0 was a choice. Each seat has two `CHOICES`, so there are eight ways to start the
# ladder. Try them all. Does it always come to rest, and at the same place?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Here it does, from all eight starts. That is luck. In rock, paper, scissors the ladder would
# circle for ever, and then "think one level deeper" is no advice at all.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell", "in-page"]
for start in [[a, b, c] for a in CHOICES[0] for b in CHOICES[1] for c in CHOICES[2]]:
    plans = start
    for _ in range(6):
        plans = next_level(plans)
    print(start, "rests at" if next_level(plans) == plans else "circles", plans)

# %% [markdown]
# ### Exercise 6: Think it over
#
# The belief matrix is a small summary of several minds. Describe two situations that have the same
# matrix, but in which you would want to say different things. What would you add to tell them
# apart?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# There are many answers. Suppose that you are a Werewolf, and Bo's row puts nearly all its weight
# on you. Bo may be the Seer, who looked at your card in the night, or may just have been persuaded
# by Cy. In the second case a good argument could win Bo back. In the first it cannot, and you had
# better make the others doubt Bo. The matrix holds what each player believes, but not why, or how
# firmly. You could add each player's likely card, or keep the whole talk and predict the matrix
# from that, as MultiMind does.
