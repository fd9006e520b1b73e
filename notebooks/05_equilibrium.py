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
# [Levels of mind](./04_levels.ipynb) chase each other in circles. At an
# [equilibrium](./glossary.md#equilibrium) the chase stops: nobody gains by changing their strategy,
# even knowing everyone else's. We write a solver, check it on a game with known answers, and then
# turn it on a game with lies in it. Does equilibrium tell a Werewolf how often to bluff?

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
# ## A game as a list of its endings
#
# We return to [the first chapter's game](./01_theory.ipynb), which is that of
# [Jin et al. (2024)](./references.md#jin-et-al-2024). Seats 0 and 1 were dealt the Werewolves, and
# seat 2 the Robber, who may now also decline to rob. All three know the deal.
#
# A solver needs every way that the game can go: its chance, its moves and its payoffs. A move is a
# seat, what that seat *knows* at the time, and what it does. Moves made on the same knowledge form an
# **information set**, and a strategy gives chances to the moves of each set.


# %%
def payoffs(final, votes):
    outcome = decide(final, votes, Rules.PAPER)
    return [0 if outcome.draw else 1 if outcome.won(seat) else -1 for seat in range(3)]


def three_player_game():
    for robbed in (None, 0, 1):
        final = [Role.WEREWOLF, Role.WEREWOLF, Role.WEREWOLF]
        final[2 if robbed is None else robbed] = Role.ROBBER
        for votes in product((1, 2), (0, 2), (0, 1)):
            moves = [(2, "night", robbed), (0, "day", votes[0]), (1, "day", votes[1])]
            yield 1, [*moves, (2, ("day", robbed), votes[2])], payoffs(final, votes)


# %% [markdown]
# We number the moves, so that a strategy is one array, and NumPy can look at all the endings at once.


# %%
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
# ## Counterfactual regret
#
# A move's **counterfactual value** is the payoff that follows it, weighted by the chance that *the
# others* lead play there. Its **regret** is how much better that is than the set's present mix.
#
# CFR ([Zinkevich et al., 2007](./references.md#zinkevich-et-al-2007)) adds up the regrets, and plays
# each move in proportion to them. We use CFR+ ([Tammelin, 2014](./references.md#tammelin-2014)),
# which forgets negative regret and counts later rounds for more. The answer is the *average* strategy.
# The regrets usually start at zero, and `start` can give them other values.


# %%
def values(tree, strategy, turn):
    """For each move of this turn: its counterfactual value, and its mover's own chance of it."""
    seat, chances = tree.movers[turn], strategy[tree.paths]
    own = (tree.movers == seat) & (np.arange(len(tree.movers)) <= turn)
    worth = tree.chance * tree.pay[seat] * chances[~own].prod(0)
    return [np.bincount(tree.paths[turn], w, len(strategy)) for w in (worth, chances[own].prod(0))]


def cfr(tree, iterations, start=0):
    regrets, average = start + np.zeros(len(tree.moves)), np.zeros(len(tree.moves))
    for step in range(1, iterations + 1):
        for turn in range(len(tree.movers)):
            strategy = tree.shares(regrets)
            value, reach = values(tree, strategy, turn)
            regrets = regrets + value - np.bincount(tree.sets, strategy * value)[tree.sets]
            regrets = regrets.clip(0)
            average += step * reach
    return tree.shares(average)


# %% [markdown]
# With three players, CFR is not sure to reach an equilibrium, so we measure. **NashConv** adds up what
# each seat would gain by its best reply, and is zero at an equilibrium. A best reply is found
# backwards, from the seat's last turn.


# %%
def best_reply(tree, strategy, seat):
    strategy = strategy.copy()
    for turn in np.flatnonzero(tree.movers == seat)[::-1]:
        here = np.unique(tree.paths[turn])
        value = pd.Series(values(tree, strategy, turn)[0][here], here)
        strategy[here] = np.isin(here, value.groupby(tree.sets[here]).idxmax())
    return strategy


def nash_conv(tree, strategy):
    best = [tree.utilities(best_reply(tree, strategy, seat))[seat] for seat in range(3)]
    return sum(best) - tree.utilities(strategy).sum()


# %% [markdown]
# ## Known answers
#
# Some strategies of the small game can be worked out by hand. If the Robber robs each Werewolf half
# of the time, neither knows which side it is on, and they may as well vote for each other. If it never
# robs, both vote for it. The book's tests hold these numbers, and our NashConv, equal to those of
# [OpenSpiel](./references.md#lanctot-et-al-2019).

# %%
small = Tree(three_player_game())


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
    "everything at random": small.shares(np.ones(len(small.moves))),
    "CFR+": cfr(small, iterations),
}

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Show the table
known = pd.DataFrame(
    [(name, *small.utilities(s), nash_conv(small, s)) for name, s in STRATEGIES.items()],
    columns=["strategy", "seat 0", "seat 1", "the Robber", "NashConv"],
)
show(known, caption="Each seat's mean payoff, and how much all could gain by changing.")

# %% [markdown]
# A row with a NashConv of zero is an equilibrium. There are several, and the Robber always wins in only
# one of them. With more than two players, "the" solution of a game is seldom a single thing.
#
# ## A game with lies
#
# Now three seats are dealt cards from a hidden deck of six. We use two decks. The `PLAIN` one has only
# Werewolves and Villagers. In the other, a Robber and a Troublemaker move cards at random.

# %%
PLAIN = ["werewolf", "werewolf", "villager", "villager", "villager", "villager"]
cards = deck or ["werewolf", "werewolf", "robber", "troublemaker", "villager", "villager"]
if len(cards) != 6 or {"seer", "mason", "drunk"} & {card.lower() for card in cards}:
    raise InputError("this game takes a deck of six cards, with no Seer, Mason or Drunk")

# %% [markdown]
# We list the nights first. Those that end with no Werewolf are a draw whatever is said, so we leave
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
# Each seat in turn then tells one story, and all vote. As in the real game, a seat may say `anything`:
# stay silent, confess, or tell any story that a village card could tell. We charge a trifle for a lie,
# so that the solver lies only where that helps.


# %%
def anything(deck, seat, night):
    cards = Game(3, deck=deck).deck
    view = View(seat, ("Ann", "Bo", "Cy"), cards, Rules.PAPER, 1, Phase.DAY, night, (), ())
    return [None, Report(Role.WEREWOLF), *dict.fromkeys(every_story(view))]


def is_lie(story, night):
    return story not in (None, night, Report(night.role))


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
# Before we run the solver, we can write down one equilibrium by thought alone. Suppose that everyone
# ignores the talk, and votes as they would in a game with none. Then no story can change a vote, so
# nobody gains by speaking. And if nobody says anything of use, then nobody gains by listening. Each
# half holds the other up.
#
# Talk that binds nobody is called *cheap talk*, and this is its **babbling equilibrium**. The name is
# for its usual form, in which the speakers make random noises. Ours charges for lies, so they keep
# silent instead. To build it, we solve the game with no talk, and use those votes whatever is said.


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
# the argument is right, all that is left is the solver's error in the game with no talk. We also give
# the whole game to CFR+, to see whether it finds an equilibrium of its own.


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
# player who last saw a Werewolf card as its own may choose what to say. The others tell the truth.
# This is another game, and its equilibria need not be equilibria of the free one.


# %%
def honest_if_innocent(deck, seat, night):
    return anything(deck, seat, night) if guilty(night) else [night]


# %% [markdown]
# We want to know how often a strategy lies. We sort the guilty by what they saw at night, since that
# is all that they can act on. A player who woke as a Werewolf may since have lost the card.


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
# The small game had several equilibria, so we should not trust one run. Start 0 has no regrets, as
# usual, and each later start has small random ones. A rate that the game itself fixes will come out
# the same from all of them.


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
# ## Exercises

# %% [markdown]
# ### Exercise 1: Predict
#
# The Robber declines with the chance $\alpha$, and robs each Werewolf equally often. How often must the
# Werewolves vote for it, so that it has no reason to change?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# With the chance $q = (1 - 2\alpha) / 2\alpha$, which needs $\alpha$ between a quarter and a half. Check the
# Robber's side by hand: its mean payoff is $1 - q - q^2$ if it robs, and the same if it declines,
# whatever $q$ is. It is the Werewolves' indifference that ties $q$ to $\alpha$.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
for alpha in (0.25, 0.3, 0.4, 0.5):
    strategy = by_hand(alpha, (1 - alpha) / 2, (1 - 2 * alpha) / (2 * alpha))
    print(f"{alpha}: NashConv {nash_conv(small, strategy):z.3f}")

# %% [markdown]
# ### Exercise 2: Write it
#
# Write regret matching, for one information set.


# %% tags=["attempt", "remove-output"]
def matched(regrets):
    """From an array of summed regrets, which may be negative, to the chance of each move."""
    return ...


check(matched)

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Only positive regret counts. With none, any mix will do, and an even one is usual.


# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
def matched(regrets):
    """From an array of summed regrets, which may be negative, to the chance of each move."""
    weights = regrets.clip(0)
    return weights / weights.sum() if weights.any() else np.full(len(regrets), 1 / len(regrets))


check(matched)

# %% [markdown]
# ### Exercise 3: Investigate
#
# How fast does NashConv fall in the small game?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Count the digits that each tenfold of iterations buys. Plain CFR promises only the square root of
# the iterations, and CFR+ usually does far better.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
for steps in (1, 10, 100):
    print(f"{steps}: {nash_conv(small, cfr(small, steps)):z.4f}")
