# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 5. Equilibrium: how often should one bluff?
#
# [Levels of mind](./04_levels.ipynb) chase each other in circles, and each loses to an opponent who
# expects it. Is there a way to play that stays good even when the others know what it is? At an
# [equilibrium](./glossary.md#equilibrium) the chase stops: nobody gains by changing their strategy,
# even knowing everyone else's.
#
# We find one by hand, write a solver that finds it too, and then turn the solver on a small game of
# Werewolf with lies in it. Does equilibrium tell a Werewolf how often to bluff? No games are played
# in this chapter. We weigh every possible ending exactly, so the numbers need no intervals.

# %% tags=["parameters"]
seed = 0  # of the solver's random starts
iterations = 1000  # for the smallest game
# The game with lies. Change one of these, and it is solved anew.
deck = []  # six cards. Empty is the one named below
lie_cost = 0.03  # where a win is worth 1
deck_iterations = 500
starts = 4

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Imports
from collections import Counter
from itertools import permutations, product

import numpy as np
import pandas as pd

from multimind.display import overturned, prose, show
from multimind.exercises import check
from multimind.game import Game, InputError, NightMove, Phase, Report, Role, Rules, View, decide
from multimind.game.night import Night
from multimind.players.signs import guilty
from multimind.players.stories import every_story
from multimind.results import refuse_parameters, results

refuse_parameters(
    globals(),
    n_games="the solver weighs every ending exactly, and plays no games",
    n_players="the solver lists every ending, and only three seats have few enough",
    rules="the known answers that check the solver are for the paper's rules",
    opponents="the solver finds every seat's strategy itself",
    checkpoint="it uses no trained model",
)

# %% [markdown]
# ## A bluffing game, by hand
#
# Here is a made-up game for two. A Werewolf prepares one of two lies. At the same time, the village
# decides which of the two claims it will doubt. A doubted lie costs the Werewolf 1. An undoubted
# one earns 1, or 3 if it is the bolder claim to be the Seer. These scores are called *payoffs*. The
# village's payoff is minus the Werewolf's, which makes the game *zero-sum*.
#
# | The Werewolf's payoff | The village doubts "Villager" | The village doubts "Seer" |
# |---|---|---|
# | It claims "Villager" | −1 | 1 |
# | It claims "Seer" | 3 | −1 |
#
# A Werewolf who always tells the same lie will always be doubted. So it needs a **mixed strategy**,
# which picks at random. Say that it claims "Villager" with probability $p$. If the village doubts
# that claim, the Werewolf's mean payoff is $-p + 3(1 - p)$. If it doubts the other, the mean is
# $p - (1 - p)$. The village will take whichever is lower. As $p$ grows, the first falls and the
# second rises, so the best $p$ makes them equal: $3 - 4p = 2p - 1$, or $p = 2/3$. The payoff is
# then 1/3, whatever the village does.
#
# Likewise, let the village doubt "Villager" with probability $q$. The two lies then earn $1 - 2q$
# and $4q - 1$, which are equal at $q = 1/3$. Now neither side can gain by changing, so this is an
# equilibrium, or in full a *Nash equilibrium*. Notice that each side's mix is the one that leaves
# the *other* side indifferent, and that the lie with the greater prize is told less often.
#
# ## Learning from regret
#
# Solving equations will not do for a game with thousands of choices. Instead, we let the players
# play over and over, and learn. The **regret** of a move is how much more it would have earned than
# the mix that was really played.
#
# Let both sides start with even chances. "Villager" then earns (−1 + 1) / 2 = 0, "Seer" earns (3
# − 1) / 2 = 1, and the Werewolf's mix earns 0.5. So the regrets are −0.5 and 0.5. In *regret
# matching*, each side adds up its regrets over the rounds, and plays each move in proportion to its
# total, counting a negative total as zero. The village does the same sum with its own payoffs, and
# in round 2 it always doubts "Seer".
#
# | Each pair is "Villager", "Seer" | Round 1 | Round 2 |
# |---|---|---|
# | The Werewolf's mix | 0.5, 0.5 | 0, 1 |
# | The village's mix | 0.5, 0.5 | 0, 1 |
# | The two lies earn | 0, 1 | 1, −1 |
# | The Werewolf's mix earns | 0.5 | −1 |
# | Its regrets | −0.5, 0.5 | 2, 0 |
# | Its totals so far | −0.5, 0.5 | 1.5, 0.5 |
#
# So in round 3 the Werewolf claims "Villager" with probability 1.5 / 2 = 0.75. In the code, `@`
# multiplies and adds: `PAYOFF @ village` weighs each row of the table by the village's mix, and
# `wolf @ PAYOFF` weighs each column by the Werewolf's.

# %% tags=["in-page"]
PAYOFF = np.array([[-1, 1], [3, -1]])


def mix_of(totals):
    first, second = max(totals[0], 0), max(totals[1], 0)
    chance = first / (first + second) if first + second > 0 else 0.5
    return np.array([chance, 1 - chance])


wolf_totals, village_totals, history = np.zeros(2), np.zeros(2), []
for _ in range(10_000):
    wolf, village = mix_of(wolf_totals), mix_of(village_totals)
    history.append([wolf[0], village[0]])
    wolf_earns, village_earns = PAYOFF @ village, -(wolf @ PAYOFF)
    wolf_totals += wolf_earns - wolf @ wolf_earns
    village_totals += village_earns - village @ village_earns

history = np.array(history)  # [round, side]
print("p in the first three rounds:", history[:3, 0])
print("Mean p and q over all rounds:", history.mean(axis=0).round(2))

# %% [markdown]
# The first line matches our table. From round to round the mixes keep swinging, as the levels did.
# But their *average* over the rounds, which `mean(axis=0)` takes, comes close to the 2/3 and 1/3
# that we solved for. That is a theorem: in a zero-sum game for two, the averages of regret matching
# always approach an equilibrium.
#
# ## A game as a list of its endings
#
# Real games have turns and secrets. We return to [the first chapter's game](./01_theory.ipynb),
# which is that of [Jin et al. (2024)](./references.md#jin-et-al-2024). Ann and Bo, in seats 0 and
# 1, were dealt the Werewolves. Cy is the Robber, who may now also decline to rob. All three know
# the deal.
#
# A player can act only on what it knows. Ann cannot tell the three nights apart, so she must vote
# by the same mix after all of them. Situations that look the same to a player form an **information
# set**, and a strategy gives a mix to each set. Ann has one set, and so has Bo. Cy has four: one at
# night, and one by day for each thing that it may have done.
#
# We write a *move* as a seat, what that seat knows, and what it does. An *ending* is one way that
# the whole game can go: the chance of its deal, its list of moves, and the three payoffs.


# %% tags=["in-page"]
def payoffs(final, votes):
    """Each seat scores 1 for a win, 0 for a draw and -1 for a loss."""
    outcome = decide(final, votes, Rules.PAPER)
    return [0 if outcome.draw else 1 if outcome.won(seat) else -1 for seat in range(3)]


# %% [markdown]
# `decide` is the engine's rule for who wins. Now we list the endings. `product` gives every way for
# each seat to vote for one of the other two.


# %% tags=["in-page"]
def three_player_game():
    for robbed in (None, 0, 1):
        final = [Role.WEREWOLF, Role.WEREWOLF, Role.WEREWOLF]
        final[2 if robbed is None else robbed] = Role.ROBBER
        for votes in product((1, 2), (0, 2), (0, 1)):
            moves = [
                (2, "night", robbed),
                (0, "day", votes[0]),
                (1, "day", votes[1]),
                (2, ("day", robbed), votes[2]),
            ]
            yield 1, moves, payoffs(final, votes)


endings = list(three_player_game())
print(len(endings), "endings. The first is:")
for part in endings[0]:
    print(part)

# %% [markdown]
# Three nights and eight ways to vote make 24 endings. In the first, Cy declines, and Ann gets two
# votes, so Cy wins. Votes are cast at once, but we can list them in turn, since no voter's
# knowledge includes another's vote.
#
# Our last game will have far more endings, so we put them in arrays. `Tree` numbers the moves, so
# that a strategy for *all* the seats is one array, with a chance for each move. Its code is dense,
# and you need only know what it holds.
#
# | Name | What it is |
# |---|---|
# | `moves`, `sets` | Each move, and the number of its information set |
# | `paths`, `movers` | The move made at each turn of each ending, and the seat whose turn that is |
# | `chance`, `pay` | Each ending's chance of being dealt, and its payoffs |
# | `shares(weights)` | `mix_of` for every set at once. `np.bincount(sets, weights)` adds up the weights within each set |
# | `utilities(strategy)` | Each seat's mean payoff. `strategy[paths]` looks up the chance of every move made, and `prod(0)` multiplies those along each ending |


# %% tags=["in-page"]
class Tree:
    def __init__(self, endings):
        numbers, sets, rows = {}, {}, []
        for chance, moves, pay in endings:
            rows.append((chance, [numbers.setdefault(move, len(numbers)) for move in moves], pay))
        self.chance, self.paths, self.pay = (
            np.array(part).T.copy() for part in zip(*rows, strict=True)
        )
        self.moves = list(numbers)  # `paths` has their numbers, as [turn, ending]
        self.sets = np.array([sets.setdefault(move[:2], len(sets)) for move in self.moves])
        self.movers = np.array([self.moves[number][0] for number in self.paths[:, 0]])

    def shares(self, weights):
        """A strategy in proportion to these weights, or even where a set has none."""
        weights = weights + (np.bincount(self.sets, weights) == 0)[self.sets]
        return weights / np.bincount(self.sets, weights)[self.sets]

    def utilities(self, strategy):
        return self.pay @ (self.chance * strategy[self.paths].prod(0))


# %% [markdown]
# Let us try it on the bluffing game, with a third seat that only watches. With $p = 2/3$ and
# $q = 1/3$, the four endings have chances of 2/9, 4/9, 1/9 and 2/9, so the Werewolf should get
# (−2 + 4 + 3 − 2) / 9 = 1/3.


# %% tags=["in-page"]
def bluffing_game():
    for row, claim in enumerate(["Villager", "Seer"]):
        for column, doubt in enumerate(["Villager", "Seer"]):
            pay = PAYOFF[row, column]
            yield 1, [(0, "claim", claim), (1, "doubt", doubt)], [pay, -pay, 0]


toy = Tree(bluffing_game())
solution = np.array([2, 1, 2, 1]) / 3
for move, chance in zip(toy.moves, solution, strict=True):
    print(move, f"{chance:.2f}")
print("Mean payoffs:", toy.utilities(solution).round(2))

# %% [markdown]
# It does, and the village gets the opposite.
#
# ## Counterfactual regret
#
# **Counterfactual regret minimisation**, or [CFR](./glossary.md#cfr)
# ([Zinkevich et al., 2007](./references.md#zinkevich-et-al-2007)), runs regret matching in every
# information set at once. For that, each move needs a number like "the two lies earn" in our table.
#
# Suppose that everyone plays at random, and that Cy has robbed Ann. Cy and Bo now hold the
# Werewolves. The other two can vote in four ways, each with a chance of 1/4, and these are Cy's
# payoffs.
#
# | Ann and Bo vote for | Bo, Ann | Bo, Cy | Cy, Ann | Cy, Cy | Mean |
# |---|---|---|---|---|---|
# | Cy votes for Ann | 1 | 0 | 1 | −1 | 0.25 |
# | Cy votes for Bo | −1 | −1 | 0 | −1 | −0.75 |
#
# Those means are the moves' **counterfactual values**. Cy's even mix is worth −0.25, so the regrets
# are 0.5 and −0.5. We weighed each ending by the chances of the *others'* moves, and left out Cy's
# own chance of robbing Ann. That is the counterfactual part: we ask what the move would earn *if*
# Cy had played to get here. It lets Cy learn what to do even after a move that it never makes at
# present. In general, for a move $a$,
#
# $$ v(a) = \sum_{\text{endings with } a} P(\text{deal}) \, P(\text{other moves}) \times \text{payoff} , $$
#
# where we skip the chances of $a$ itself and of its mover's earlier moves. In the code, `own` is a
# mask of the turns that we skip, and `~own` is its opposite.


# %% tags=["in-page"]
def values(tree, strategy, turn):
    """For each move of this turn: its counterfactual value, and its mover's own chance of it."""
    seat, chances = tree.movers[turn], strategy[tree.paths]
    own = (tree.movers == seat) & (np.arange(len(tree.movers)) <= turn)
    worth = tree.chance * tree.pay[seat] * chances[~own].prod(0)
    return [np.bincount(tree.paths[turn], w, len(strategy)) for w in (worth, chances[own].prod(0))]


small = Tree(three_player_game())
at_random = small.shares(np.ones(len(small.moves)))
value, _ = values(small, at_random, turn=3)  # Cy's vote
for seat, name in enumerate(["Ann", "Bo"]):
    print(f"For {name}:", value[small.moves.index((2, ("day", 0), seat))])


# %% [markdown]
# Those are the two means of our table. The solver is now the loop that we wrote for the bluffing
# game: turn regrets into a strategy, find the values, add the new regrets, and keep an average.
#
# We use a faster variant, CFR+ ([Tammelin, 2014](./references.md#tammelin-2014)). It sets a negative
# total back to zero, so that a move that has become good need not work off an old debt. It also
# counts later rounds for more in the average. Each round is called an *iteration*. The regrets
# usually start at zero, and `start` can give them other values.


# %% tags=["in-page"]
def cfr(tree, iterations, start=0):
    """The average strategy, after so many iterations of CFR+."""
    regrets, average = start + np.zeros(len(tree.moves)), np.zeros(len(tree.moves))
    for step in range(1, iterations + 1):
        for turn in range(len(tree.movers)):
            strategy = tree.shares(regrets)
            value, reach = values(tree, strategy, turn)
            # Add each move's value, less the value of its set's present mix.
            regrets = regrets + value - np.bincount(tree.sets, strategy * value)[tree.sets]
            regrets = regrets.clip(0)
            average += step * reach  # reach: its mover's own chance of a move
    return tree.shares(average)


print(cfr(toy, 1000).round(2))

# %% [markdown]
# On the bluffing game, it finds the four chances that we solved for by hand.
#
# ## Is it an equilibrium?
#
# With three players, or with payoffs that do not sum to zero, the theorem no longer holds, so we
# must check the solver's answer. For each seat, we find its best reply to the others' strategies,
# and see how much it would gain by switching. [NashConv](./glossary.md#nashconv) is the sum of
# those gains, and is zero exactly at an equilibrium.
#
# In round 1 of the bluffing game, the Werewolf earned 0.5, and could have earned 1 by always
# claiming "Seer". The village earned −0.5, and could have earned 0 by always doubting it. So
# NashConv was 0.5 + 0.5 = 1.
#
# A best reply is found backwards, since the worth of an early move depends on what the seat does
# later. From its last turn to its first, we give all the chance in each set to the move of highest
# value, which `idxmax` picks.


# %%
def best_reply(tree, strategy, seat):
    """The same strategy, with this seat's part made as good as it can be."""
    strategy = strategy.copy()
    for turn in np.flatnonzero(tree.movers == seat)[::-1]:
        here = np.unique(tree.paths[turn])
        value = pd.Series(values(tree, strategy, turn)[0][here], here)
        strategy[here] = np.isin(here, value.groupby(tree.sets[here]).idxmax())
    return strategy


def nash_conv(tree, strategy):
    best = [tree.utilities(best_reply(tree, strategy, seat))[seat] for seat in range(3)]
    return sum(best) - tree.utilities(strategy).sum()


print(f"Even chances: {nash_conv(toy, np.full(4, 0.5)):z.2f}")
print(f"Our solution: {nash_conv(toy, solution):z.2f}")

# %% [markdown]
# We get the 1 that we expected, and zero for the equilibrium.
#
# ## Known answers
#
# Back to the game for three. [Chapter 1](./01_theory.ipynb) found one equilibrium: Cy robs on the
# toss of a coin, Ann and Bo vote for each other, and Cy always wins. We write that strategy down,
# with some others, and set them beside the solver's. In `by_hand`, Cy always votes for the one whom
# it robbed. Its arguments are the chances that Cy declines, that it robs Ann, that a Werewolf votes
# for Cy, and that Cy votes for Ann after declining.


# %%
def by_hand(declines, robs_first, against_robber, first_if_declined=0.5):
    mixes = {(2, "night"): {None: declines, 0: robs_first, 1: 1 - declines - robs_first}}
    mixes |= {(s, "day"): {2: against_robber, 1 - s: 1 - against_robber} for s in (0, 1)}
    for robbed, first in {None: first_if_declined, 0: 1, 1: 0}.items():
        mixes[2, ("day", robbed)] = {0: first, 1: 1 - first}
    return np.array([mixes[seat, known][move] for seat, known, move in small.moves])


STRATEGIES = {
    "it robs, and they vote for each other": by_hand(0, 1 / 2, 0),
    "it robs, and they vote for it": by_hand(0, 1 / 2, 1),
    "it declines a third of the time": by_hand(1 / 3, 1 / 3, 1 / 2),
    "everything at random": at_random,
    "CFR+": cfr(small, iterations),
}

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Show the table
known = pd.DataFrame(
    [(name, *small.utilities(s), nash_conv(small, s)) for name, s in STRATEGIES.items()],
    columns=["strategy", "Ann", "Bo", "Cy, the Robber", "NashConv"],
)
show(known, caption="Each seat's mean payoff, and how much all could gain by changing.")

# %% [markdown]
# The first row is chapter 1's, and its NashConv is zero. The second is no equilibrium: Ann and Bo
# would each gain 0.5 by switching to vote for the other. The third is another equilibrium, with
# other payoffs. So a game can have several, and they need not be equally good for anyone. The
# book's tests check that our NashConv agrees with that of
# [OpenSpiel](./references.md#lanctot-et-al-2019), a standard library for games.

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
gap, ann = known.NashConv.iloc[-1], known.Ann.iloc[-1]
if not overturned({"CFR+ finds an equilibrium in which Cy loses": gap < 0.01 and ann > 0.99}):
    prose("""
    The solver finds yet another, in which Cy declines, and always loses. Ann and Bo both vote for
    Cy, so robbing would not save it.
    """)

# %% [markdown]
# ## A game with lies
#
# Now we add talk. Three seats are dealt cards from a hidden deck of six. We use two decks. The
# `PLAIN` one has only Werewolves and Villagers. In the other, a Robber and a Troublemaker move
# cards.

# %%
PLAIN = ["werewolf", "werewolf", "villager", "villager", "villager", "villager"]
cards = deck or ["werewolf", "werewolf", "robber", "troublemaker", "villager", "villager"]
if len(cards) != 6 or {"seer", "mason", "drunk"} & {card.lower() for card in cards}:
    raise InputError("this game takes a deck of six cards, with no Seer, Mason or Drunk")

# %% [markdown]
# To keep the game small, we treat the night as part of the deal: the Robber picks its victim at
# random, and the Troublemaker swaps the other two. `nights` lists every way that this can go, using
# the engine's `Night`. Those that end with no Werewolf are a draw whatever is said, so we leave
# them out.


# %%
def nights(deck):
    """Each way that the night can go: its chance, what each seat knows, and the final cards."""
    deals = Counter(permutations(Game(3, deck=deck).deck, 3))
    for dealt, ways in deals.items():
        others = [seat for seat in range(3) if dealt[seat] is not Role.ROBBER]
        victims = others if Role.ROBBER in dealt else [0]
        for victim in victims:
            night = Night(dealt, (), Rules.PAPER)
            while night.turn is not None:
                robs = dealt[night.turn] is Role.ROBBER
                night.play(NightMove((victim,)) if robs else night.options[0])
            if Role.WEREWOLF in night.cards:
                yield ways / deals.total() / len(victims), night.known, night.cards


# %% [markdown]
# Each seat in turn then tells one story, and all vote. As in the real game, a seat may say
# `anything`: stay silent, which is `None`, confess, or tell any story that a village card could
# tell. A story is a lie unless it is silence, the seat's true night, or just its true card.


# %%
def anything(deck, seat, night):
    cards = Game(3, deck=deck).deck
    view = View(seat, ("Ann", "Bo", "Cy"), cards, Rules.PAPER, 1, Phase.DAY, night, (), ())
    return [None, Report(Role.WEREWOLF), *dict.fromkeys(every_story(view))]


def is_lie(story, night):
    return story not in (None, night, Report(night.role))


# %% [markdown]
# An ending now has six moves: three stories and three votes. A speaker knows its own night and the
# stories before its own, and a voter knows its night and all three. We take a small `lie_cost` off a
# liar's payoff, so that the solver lies only where that helps. `may_say` is the rule for what can be
# said, such as `anything`.


# %%
def game_with_lies(deck, lie_cost, may_say):
    for chance, known, final in nights(deck):
        paid = {votes: payoffs(final, votes) for votes in product((1, 2), (0, 2), (0, 1))}
        for talk in product(*(may_say(deck, seat, known[seat]) for seat in range(3))):
            claims = [(seat, (known[seat], talk[:seat]), talk[seat]) for seat in range(3)]
            cost = lie_cost * np.array(list(map(is_lie, talk, known)))
            for votes, pay in paid.items():
                ballots = [(seat, (known[seat], talk), votes[seat]) for seat in range(3)]
                yield chance, claims + ballots, pay - cost


# %% [markdown]
# ## The equilibrium in which nobody listens
#
# Before we run the solver, we can write down one equilibrium by thought alone. Suppose that
# everyone ignores the talk, and votes as they would in a game with none. Then no story can change a
# vote, so nobody gains by speaking. And if nobody says anything of use, then nobody gains by
# listening. Each half holds the other up.
#
# Talk that binds nobody is called *cheap talk*, and this is its
# [babbling equilibrium](./glossary.md#babbling-equilibrium). The name is for its usual form, in
# which the speakers make random noises. Ours charges for lies, so they keep silent instead. To
# build it, we solve the game in which `nothing` may be said, and use those votes whatever is said.


# %%
def nothing(deck, seat, night):
    return [None]


def babbling(tree, deck, iterations):
    silent = Tree(game_with_lies(deck, 0, nothing))
    chances = dict(zip(silent.moves, cfr(silent, iterations), strict=True))
    strategy = []
    for seat, (night, talk), move in tree.moves:
        unheard = (None,) * len(talk)
        strategy.append(chances.get((seat, (night, unheard), move), 0))
    return np.array(strategy)


# %% [markdown]
# NashConv can check that argument, since a best reply is free to tell any story and to heed any. If
# the argument is right, all that is left is the solver's error in the game with no talk. We also
# give the whole game to CFR+, for a short run and a long one, to see whether it finds an
# equilibrium of its own. As in the last chapter, `results` uses recorded rows if it has them.


# %%
def solve_freely(decks, lie_cost, iterations):
    rows = []
    for deck in decks:
        tree = Tree(game_with_lies(deck, lie_cost, anything))
        strategies = {"babbling": babbling(tree, deck, iterations)}
        for steps in (max(iterations // 10, 1), iterations):
            strategies[f"CFR+, {steps:,} iterations"] = cfr(tree, steps)
        for name, strategy in strategies.items():
            rows.append((", ".join(deck), len(tree.chance), name, nash_conv(tree, strategy)))
    return pd.DataFrame(rows, columns=["deck", "endings", "strategy", "NashConv"]).round(4)


settings = {"decks": [PLAIN, cards], "lie_cost": lie_cost, "iterations": deck_iterations}
options = {"size": deck_iterations, "sample": {"decks": [PLAIN]}}
free = results("equilibrium-free", solve_freely, settings, **options)
show(free, caption="The game in which anyone may lie. At an equilibrium, NashConv is zero.")

# %% [markdown]
# Read the last column. A win is worth 1, so a NashConv of a few tenths means that some player could
# do much better. We will take anything under 0.01 as solved. Whatever is left in a babbling row is
# the solver's error in choosing the votes.

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
babbles, by_solver = free.NashConv[free.strategy == "babbling"].iloc[-1], free.NashConv.iloc[-1]
if not overturned({"babbling is an equilibrium": babbles < 0.01}):
    prose("""
    Look at the second deck: nobody gains by leaving the babbling strategy. So the rules alone do not
    make words mean anything. They mean something only if the players expect them to.
    """)
if not overturned({"CFR+ finds no equilibrium where anyone may lie": by_solver > 0.05}):
    prose("""
    In these iterations, CFR+ does not find that equilibrium or any other. Its guarantee is for two
    players whose payoffs sum to zero, and here there are three, who often share a team. A solver's
    failure does not show that there is nothing to find.
    """)

# %% [markdown]
# ## If the innocent are honest
#
# At a real table, people do expect words to mean something. We can build that in, by a rule: only a
# player who last saw a Werewolf card as its own may choose what to say. We call such a player
# *guilty*. The others tell the truth. This is another game, and its equilibria need not be those of
# the *free* game, in which anyone may lie.


# %%
def honest_if_innocent(deck, seat, night):
    return anything(deck, seat, night) if guilty(night) else [night]


# %% [markdown]
# We want to know how often a strategy lies. We sort the guilty by what they saw at night, since
# that is all that they can act on: a player who woke as a Werewolf may since have lost the card.
# For each sort, `lying` adds up the chance of the endings in which it tells a lie, and divides by
# the chance of all those in which it is at the table.


# %%
def who(night):
    if night.role is not Role.WEREWOLF:
        return "became a Werewolf"
    return "woke with a partner" if night.seats else "woke alone"


def lying(tree, strategy):
    """The per cent of cases in which each sort of guilty player tells a false story."""
    reach = tree.chance * strategy[tree.paths].prod(0)
    told = np.bincount(tree.paths[:3].ravel(), np.tile(reach, 3))  # the chance of each story
    rows = pd.DataFrame(
        {"who": who(night), "chance": chance, "lies": chance * is_lie(story, night)}
        for (_, (night, _), story), chance in zip(tree.moves, told, strict=False)
        if chance and guilty(night)
    )
    totals = rows.groupby("who").sum()
    return dict(100 * totals.lies / totals.chance)


# %% [markdown]
# The game for three had several equilibria, so we should not trust one run of the solver. Start 0
# has no regrets, as usual, and each later start has small random ones. A rate that the game itself
# fixes, like the 2/3 of our bluffing game, will come out the same from every start that reaches an
# equilibrium.


# %%
def solve_honestly(decks, lie_cost, iterations, starts, seed):
    rows = []
    for deck in decks:
        tree, rng = (
            Tree(game_with_lies(deck, lie_cost, honest_if_innocent)),
            np.random.default_rng(seed),
        )
        for start in range(starts):
            strategy = cfr(tree, iterations, 0.01 * rng.random(len(tree.moves)) if start else 0)
            row = {"deck": ", ".join(deck), "start": start, "NashConv": nash_conv(tree, strategy)}
            rows.append(row | lying(tree, strategy))
    return pd.DataFrame(rows).round(4)


options = {"size": deck_iterations * starts, "sample": {"decks": [PLAIN], "starts": 1}}
honest = results(
    "equilibrium-honest", solve_honestly, settings | {"starts": starts, "seed": seed}, **options
)

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Show the table
rates = honest.columns[3:]
show(
    honest.assign(
        **{sort: honest[sort].map("{:.0f}%".format, na_action="ignore") for sort in rates}
    ),
    caption="CFR+ with honest innocents. The last columns are how often each sort of guilty player lies.",
)

# %% [markdown]
# Each row is one run. Look at its NashConv first, since the rates of a run that is far from
# equilibrium tell us little. Then read down each of the last columns, within one deck, and see
# whether the solved runs agree. A blank means that the deck has no such player.
#
# ## The answer

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
runs = honest[honest.deck == honest.deck.iloc[-1]]
solved = runs[runs.NashConv < 0.01]
spans = solved[rates].agg(["min", "max"]).dropna(axis=1)
prose(f"""
Take the deck of {runs.deck.iloc[0]}. Where anyone may lie, the babbling strategy has a NashConv of
{babbles:.3f}, and CFR+ has {by_solver:.3f} after {deck_iterations:,} iterations. With honest innocents, CFR+
brings NashConv under 0.01 from {len(solved)} of {len(runs)} starts.
""")
for sort, (low, high) in spans.items():
    prose(
        f"- In those solutions, a player who {sort} lies in {low:.0f} to {high:.0f} per cent of cases."
    )
claims = {
    "never lying is an equilibrium of the free game": babbles < 0.01,
    "the rates of lying depend on the solver's start": (spans.diff().iloc[-1] > 20).any(),
}
if not overturned(claims):
    prose("""
    So equilibrium does not say how often to bluff. In the free game, "never" is one right answer. With
    honest innocents, quite different rates are equally right, and the solver's start picks among them.
    What to say depends on how the others at *this* table listen. That is why the next chapters build
    an agent that models its listeners, and does not try to solve the game.
    """)

# %% [markdown]
# We also learned that:
#
# - At an equilibrium, a player mixes only among moves that are equally good for it.
# - Regret matching plays each move in proportion to its positive total of regret. CFR does that in
#   every information set, and its answer is the average strategy.
# - CFR is sure to work only in zero-sum games for two. Elsewhere, check it with NashConv.
# - A game can have many equilibria, and one with cheap talk always has one in which the talk is
#   ignored.
#
# ## Further reading
#
# - Todd Neller and Marc Lanctot, "An introduction to counterfactual regret minimization" (2013), is
#   a tutorial that goes from rock, paper, scissors to a small poker.
# - Sergiu Hart and Andreu Mas-Colell, "A simple adaptive procedure leading to correlated
#   equilibrium" (2000), introduce regret matching.
#   [Zinkevich et al. (2007)](./references.md#zinkevich-et-al-2007) extend it to games with turns
#   and secrets.
# - Vincent Crawford and Joel Sobel, "Strategic information transmission" (1982), ask how much cheap
#   talk can convey when the speaker and the listener want different things.

# %% [markdown]
# ## Exercises

# %% [markdown]
# ### Exercise 1: Work it out
#
# In the bluffing game, raise the prize for an undoubted "Seer" from 3 to 5. Find the new $p$ and
# $q$ by hand. Does the Werewolf claim the Seer more often?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# The village is indifferent when $-p + 5(1 - p) = p - (1 - p)$, so $p = 3/4$. The Werewolf is
# indifferent when $1 - 2q = 6q - 1$, so $q = 1/4$. It claims the Seer *less* often, a quarter of
# the time, because the village now guards against that lie more. Its payoff still rises, from 1/3
# to 1/2.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell", "in-page"]
richer = Tree(bluffing_game())
richer.pay[:, 2] = [5, -5, 0]  # the ending with an undoubted "Seer"
print(cfr(richer, 1000).round(2))

# %% [markdown]
# ### Exercise 2: Write it
#
# Write regret matching, for one information set with any number of moves. If no total is positive,
# play all the moves equally often, as `mix_of` does.


# %% tags=["attempt", "remove-output"]
def matched(regrets):
    """From an array of summed regrets to the chance of each move."""
    return ...


check(matched)

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Only positive regret counts, and `clip(0)` raises the rest to zero. If none is positive, any mix
# will do, and an even one is usual.


# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell", "in-page"]
def matched(regrets):
    """From an array of summed regrets to the chance of each move."""
    weights = regrets.clip(0)
    if weights.sum() == 0:
        weights = np.ones(len(regrets))
    return weights / weights.sum()


check(matched)

# %% [markdown]
# ### Exercise 3: Investigate
#
# How fast does NashConv fall in the game for three, `small`? Try 1, 10 and 100 iterations.

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# See by what factor it falls for each tenfold of iterations. Even in a zero-sum game for two, CFR
# promises only an error that shrinks with the square root of the iterations, or about threefold for
# each tenfold. CFR+ usually does far better.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
for steps in (1, 10, 100):
    print(f"{steps}: {nash_conv(small, cfr(small, steps)):z.4f}")

# %% [markdown]
# ### Exercise 4: Investigate
#
# In the game for three, Cy declines with the chance $\alpha$, and otherwise robs Ann or Bo equally
# often. Each Werewolf votes for Cy with the chance $q$. For $\alpha$ of 0.25, 0.3, 0.4 and 0.5, use
# `by_hand` and `nash_conv` to search for the values of $q$ that make an equilibrium. Twelfths are
# fine enough. For a harder task, derive them, by making Ann indifferent between her two votes.

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# They are 0, 1 and $q = (1 - 2\alpha) / (2\alpha)$. The last is a probability for $\alpha$ between
# a quarter and a half. Ask what Ann gains by voting for Cy in place of Bo. Going through the votes
# as in chapter 1, she gains $q + 1/2$ on average if Cy declined, gains $q$ if she was robbed, and
# loses $1 + q$ if Bo was. Those nights have the chances $\alpha$, $(1 - \alpha)/2$ and
# $(1 - \alpha)/2$. So her mean gain is $\alpha (q + 1/2) - (1 - \alpha)/2$, which is zero at that
# $q$. At $q = 0$ the gain is not positive, so she is content never to vote for Cy. At $q = 1$ it is
# not negative, so she is content always to do so.
#
# Cy is indifferent whatever $q$ is, since it earns $1 - q - q^2$ whether it robs or declines. So
# this small game has a whole continuous family of equilibria.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
for alpha in (0.25, 0.3, 0.4, 0.5):
    for q in np.arange(13) / 12:
        if nash_conv(small, by_hand(alpha, (1 - alpha) / 2, q)) < 1e-9:
            print(f"alpha = {alpha}, q = {q:.2f}")

# %% [markdown]
# ### Exercise 5: Think it over
#
# You have found an equilibrium of the full game, and sit down with four strangers. Should you play
# it? Would your answer differ for the bluffing game?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# In the bluffing game, your half of the equilibrium earns at least 1/3 against anyone. That
# guarantee belongs to zero-sum games for two. Even there it exploits nobody: against a village that
# always doubts "Villager", you earn 1/3 where you could earn 3. With more players, an equilibrium
# promises only that you cannot do better *if all the others play their parts of the same one*. If
# you keep silent and ignore the talk, at a table whose innocent players are honest, you throw away
# what they tell you. You would do better to learn how these strangers talk and listen, and to reply
# to that.
