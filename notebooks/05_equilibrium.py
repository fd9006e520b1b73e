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
# solve a game with lies in it. How far from equilibrium do our agents play?

# %% tags=["parameters"]
seed = 0
iterations = 1000  # for the smallest game
# The recorded experiment. Change one of these or the seed, and it runs now.
deck = ["werewolf", "werewolf", "robber", "troublemaker", "villager", "villager"]
lie_cost = 0.03  # where a win is worth 1
deck_iterations = 1000
agents = ["random", "bayes", "script", "multimind-win"]
samples = 8  # of each agent's move, in each situation

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Imports
from collections import Counter
from itertools import permutations, product

import numpy as np
import pandas as pd

from multimind.display import overturned, prose, show, use_style
from multimind.exercises import check
from multimind.game import (
    Game,
    InputError,
    NightMove,
    Phase,
    Report,
    Role,
    Rules,
    Statement,
    View,
    decide,
)
from multimind.game.night import Night
from multimind.players import make_player
from multimind.players.signs import guilty
from multimind.players.stories import every_story, story_acts
from multimind.results import results

use_style()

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


# %%
def values(tree, strategy, turn):
    """For each move of this turn: its counterfactual value, and its mover's own chance of it."""
    seat, chances = tree.movers[turn], strategy[tree.paths]
    own = (tree.movers == seat) & (np.arange(len(tree.movers)) <= turn)
    worth = tree.chance * tree.pay[seat] * chances[~own].prod(0)
    return [np.bincount(tree.paths[turn], w, len(strategy)) for w in (worth, chances[own].prod(0))]


def cfr(tree, iterations):
    regrets, average = np.zeros((2, len(tree.moves)))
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
# There are several equilibria, and the Robber always wins in only one of them. With more than two
# players, "the" solution of a game is seldom a single thing.
#
# ## A game with lies
#
# Now three seats are dealt cards from a hidden deck of six. A Robber or a Troublemaker moves cards at
# random, as our agents do. Each seat then tells one story, and all vote. We leave out nights that end
# with no Werewolf, since those are a draw whatever is said.
#
# A player who last saw a Werewolf card as its own may tell any story, or stay silent. The others tell
# the truth, which gives the stories their meaning. We charge a trifle for a lie, so that the solver
# lies only where that helps.


# %%
def nights(deck):
    """Each way that the night can go: its chance, what each seat knows, and the final cards."""
    deals = Counter(permutations(deck, 3))
    for dealt, ways in deals.items():
        victims = (
            [s for s in range(3) if dealt[s] is not Role.ROBBER] if Role.ROBBER in dealt else [0]
        )
        for victim in victims:
            night = Night(dealt, (), Rules.PAPER)
            while night.turn is not None:
                robs = dealt[night.turn] is Role.ROBBER
                night.play(NightMove((victim,)) if robs else night.options[0])
            yield ways / deals.total() / len(victims), night.known, night.cards


def is_lie(story, night):
    return story not in (None, night, Report(night.role))


# %%
def game_with_lies(deck, lie_cost, may_lie=guilty):
    allowed = [choices(deck, seat) for seat in range(3)]
    for chance, known, final in nights(deck):
        stories = [allowed[s] if may_lie(known[s]) else [known[s]] for s in range(3)]
        results = {votes: payoffs(final, votes) for votes in product((1, 2), (0, 2), (0, 1))}
        for talk in product(*stories) if Role.WEREWOLF in final else ():
            claims = [(seat, (known[seat], talk[:seat]), talk[seat]) for seat in range(3)]
            cost = lie_cost * np.array(list(map(is_lie, talk, known)))
            for votes, pay in results.items():
                ballots = [(seat, (known[seat], talk), votes[seat]) for seat in range(3)]
                yield chance, claims + ballots, pay - cost


# %% [markdown]
# To place one of our agents in this game, we ask it for its move in every information set that it can
# reach. Its accusations are no part of this game, so only its story is heard, and when it is
# innocent it too tells the truth.


# %% jupyter={"source_hidden": true} tags=["hide-input"]
# The stories, and an agent's moves as a strategy
def view_of(deck, seat, night=Report(Role.VILLAGER), talk=()):  # noqa: B008
    said = (
        Statement(s, tuple(story_acts(t, s) if t else ()), report=t) for s, t in enumerate(talk)
    )
    phase = Phase.DAY if len(talk) < 3 else Phase.VOTE
    return View(seat, ("Ann", "Bo", "Cy"), deck, Rules.PAPER, 1, phase, night, (), tuple(said))


def choices(deck, seat):
    return [None, Report(Role.WEREWOLF), *dict.fromkeys(every_story(view_of(deck, seat)))]


def move_of(kind, view, rng):
    agent = make_player(kind, rng)
    if view.phase is Phase.VOTE:
        return agent.vote(view)
    if not guilty(view.night):
        return view.night
    story = agent.speak(view).report
    return (
        story if story is None or story in choices(view.deck, view.seat) else Report(Role.WEREWOLF)
    )


def strategy_of(kind, tree, deck, samples, rng):
    if kind == "random":
        return tree.shares(np.ones(len(tree.moves)))
    counts = Counter()
    for seat, (night, talk) in sorted({m[:2]: 0 for m in tree.moves}, key=lambda s: len(s[1][1])):
        if len(talk) < 3 or counts[seat, (night, talk[:seat]), talk[seat]]:
            view = view_of(deck, seat, night, talk)
            tries = samples if len(talk) < 3 else max(samples // 4, 1)
            counts.update((seat, (night, talk), move_of(kind, view, rng)) for _ in range(tries))
    return tree.shares(np.array([counts[move] for move in tree.moves], float))


# %%
def lying(tree, strategy):
    """How often each kind of guilty player tells a false story."""
    reach = tree.chance * strategy[tree.paths].prod(0)
    told = np.bincount(tree.paths[:3].ravel(), np.tile(reach, 3))
    rows = pd.DataFrame(
        {"who": who(night), "chance": chance, "lies": chance * is_lie(story, night)}
        for (_, (night, _), story), chance in zip(tree.moves, told, strict=False)
        if chance and guilty(night)
    )
    totals = rows.groupby("who").sum().reindex(["alone", "one of two", "became one"])
    return dict(totals.lies / totals.chance)


def who(night):
    if night.role is not Role.WEREWOLF:
        return "became one"
    return "one of two" if night.seats else "alone"


# %%
def solve(decks, lie_cost, iterations, agents, samples, seed):
    rows = []
    for cards in decks:
        cards = Game(3, deck=cards).deck
        if {Role.SEER, Role.MASON} & set(cards) or len(cards) < 6:
            raise InputError("this game takes a deck of six cards, with no Seer and no Mason")
        tree = Tree(game_with_lies(cards, lie_cost))
        solved = cfr(tree, iterations)
        strategies = {"CFR+": solved}
        for kind in agents:
            strategies[kind] = strategy_of(kind, tree, cards, samples, np.random.default_rng(seed))
        mover = np.array([move[0] for move in tree.moves])
        for name, strategy in strategies.items():
            alone = [tree.utilities(np.where(mover == s, strategy, solved))[s] for s in range(3)]
            row = {"deck": " ".join(cards), "endings": len(tree.chance), "player": name}
            row |= {"NashConv": nash_conv(tree, strategy)}
            row |= {"loses among CFR+": np.mean(tree.utilities(solved) - alone)}
            rows.append(row | lying(tree, strategy))
    return pd.DataFrame(rows).round(4)


# %%
TINY = ["werewolf", "werewolf", "villager", "villager", "villager", "villager"]  # quick to check
settings = {"decks": [TINY, deck], "iterations": deck_iterations, "agents": agents}
settings |= {"lie_cost": lie_cost, "samples": samples, "seed": seed}
scored = results("equilibrium", solve, settings, models=["win"], sample={"decks": [TINY]})
scored = scored.tail(len(agents) + 1).set_index("player")
show(
    scored.drop(columns=["deck", "endings"]).reset_index(),
    caption="Each strategy in the game with lies. A win is worth 1 and a loss −1. The last columns are how often a Werewolf lies, by its night.",
)

# %% [markdown]
# ## If anyone may lie
#
# In the real game the innocent may lie too. That is a small change, so we try it.


# %%
def solve_freely(decks, lie_cost, iterations):
    rows = []
    for cards in decks:
        tree = Tree(game_with_lies(Game(3, deck=cards).deck, lie_cost, lambda night: True))
        for steps in (iterations // 100, iterations // 10, iterations):
            rows.append((len(tree.chance), steps, nash_conv(tree, cfr(tree, steps))))
    return pd.DataFrame(rows, columns=["endings", "iterations", "NashConv"]).round(4)


settings = {"decks": [TINY, deck], "lie_cost": lie_cost, "iterations": deck_iterations}
free = results("equilibrium-free", solve_freely, settings, sample={"decks": [TINY]}).tail(3)
show(free, caption="CFR+ in the game where anyone may lie.")

# %% [markdown]
# ## The answer

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
solved, rest = scored.loc["CFR+"], scored.drop("CFR+")
ranking = ", ".join(f"`{name}` {gap:.2f}" for name, gap in rest.NashConv.sort_values().items())
overturned(
    {
        "CFR+ solves the game": solved.NashConv < 0.01,
        "a lone Werewolf lies more than one of two": solved.alone > solved["one of two"],
        "our agents lie less when alone": (rest.alone <= rest["one of two"]).all(),
        "CFR+ fails if anyone may lie": free.NashConv.iloc[-1] > 0.05,
    }
)
prose(f"""
Bluff when you are outnumbered. The game has {solved.endings:,} endings, and CFR+ brings its NashConv to
{solved.NashConv:.3f}. In that solution, a lone Werewolf tells a false story {solved.alone:.0%} of the time.
Two Werewolves are a majority of three seats, and have less need to. This is one equilibrium among
many, and another cost or another solver may find other rates.

`bayes` and `script` have it backwards. They lie if they are probably still a Werewolf, and at three seats a lone
one has often been swapped. `multimind-win` lies whether it is alone or not. The NashConv of each is: {ranking}. That measures what players who knew the agent perfectly could take
from it. It says nothing of wins against players who do not, and
[the next chapter](./16_beyond.ipynb) plays for those.

**Where anyone may lie, CFR+ finds no equilibrium.** After {deck_iterations:,} iterations its NashConv is still
{free.NashConv.iloc[-1]:.2f}. Its guarantee is for two players whose payoffs sum to zero, and here there are three,
who often share a team. Five seats and three rounds are far beyond it.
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
