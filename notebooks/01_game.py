# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # A game of hidden cards
#
# One Night Ultimate Werewolf takes ten minutes. Everyone gets a secret card, some cards move in the
# night, the table talks, and there is one vote. You may end up on the other team without knowing
# it. How much can a player work out from what the others say? We play one game by hand, then build
# a player that reasons by Bayes' rule, and measure. All the games here are **simulated**.

# %% tags=["parameters"]
seed = 0
n_games = 600
n_players = 5  # 3 to 10
rules = "paper"  # paper or official
game_number = 4  # the game that we look at closely

# %% tags=["hide-input"]
from itertools import product

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns

from multimind.arena import Table, play_games
from multimind.display import Replay, interval, keep_figure, percent_interval, show, use_style
from multimind.exercises import check
from multimind.game import Game, IllegalMove, NightMove, Role, default_deck, recorded_view
from multimind.players import BayesPlayer, all_worlds

use_style()

# %% [markdown]
# ## The rules
#
# There are three more cards than players, and the spare ones lie face down in the centre. The
# paper's deck, for five, has two Werewolves, two Villagers, and one each of the Seer, Robber,
# Troublemaker and Insomniac. At night the players wake in this order, by the card that they were
# *dealt*.
#
# | Card | At night |
# |---|---|
# | Werewolf | Sees the other Werewolf, if one was dealt |
# | Minion | Sees the Werewolves, and is on their team |
# | Mason | Sees the other Mason |
# | Seer | May look at one player's card, or at two in the centre |
# | Robber | May swap cards with a player, and looks at the new one |
# | Troublemaker | May swap two other players' cards, without looking |
# | Drunk | Must swap with a centre card, without looking |
# | Insomniac | Looks at their own card, last of all |
# | Villager, Tanner, Hunter | Sleep |
#
# Then come three rounds of talk in seat order, in which anyone may lie, and everyone votes at once.
# Whoever has most votes dies, and in a tie all of those do. The village wins if a Werewolf dies, and
# the Werewolves win if none does. Your team is that of the card that you hold *at the end*.
#
# The authors' engine {cite:p}`zhang2025multimind` departs from the boxed game in some corners, so we
# have both rule sets.
#
# | | `paper` | `official` |
# |---|---|---|
# | Several players tie on one vote | A draw | Nobody dies |
# | Only one vote is cast | Its target dies | Nobody dies |
# | Everyone abstains | All die | Nobody dies |
# | No player ends as a Werewolf | A draw | The village wins if nobody dies |
# | A vote for oneself | Counts | Is refused |
# | A lone Werewolf | Sees nothing | May see a centre card |
# | Tanner | Not in the game | Wins by dying, and then the Werewolves cannot win |
# | Hunter | Not in the game | On dying, takes along whomever they voted for |
# | Minion | Not in the game | With no Werewolf in play, wins if another player dies |
#
# ## The smallest game
#
# {cite:t}`jin2024learning` solve a game for three, with no centre and no talk. Everyone knows that
# Ann and Bo were dealt the Werewolves, and Cy the Robber. Each seat gets a *view*, which holds all
# that it may know, and nothing else is ever handed to a player.


# %%
def smallest_game():
    return Game(3, deck=["werewolf", "werewolf", "robber"], shuffle=False, rounds=0)


game = smallest_game()
game.act(2, NightMove(seats=(0,)))  # Cy robs Ann
for seat, name in enumerate(game.players):
    print(name, "knows:", game.view(seat).night)

# %% [markdown]
# Cy is a Werewolf now, and Ann is on the village team without knowing it. The engine refuses any
# move that the rules forbid, and the game stays as it was.

# %%
try:
    game.act(2, NightMove(seats=(1,)))
except IllegalMove as error:
    print("Refused:", error)

# %% [markdown]
# Ann reasons: if I was robbed, I want a Werewolf dead, and Bo is one. If I was not, Bo was, and I
# want Bo dead all the more. Bo reasons likewise, and Cy knows that they will. In equilibrium Cy robs
# either with probability ½ and votes for the one robbed. We can check that neither of the others
# gains by changing their vote, scoring +1 for a win, 0 for a draw and −1 for a loss.


# %%
def payoffs(robbed, ann_votes, bo_votes):
    game = smallest_game()
    game.act(2, NightMove(seats=(robbed,)))
    for seat, target in enumerate([ann_votes, bo_votes, robbed]):
        game.vote(seat, target)
    outcome = game.outcome()
    return [0 if outcome.draw else 1 if outcome.won(seat) else -1 for seat in range(3)]


names = game.players
show(
    pd.DataFrame(
        {"Ann votes for": names[a], "Bo votes for": names[b]}
        | dict(zip(names, np.mean([payoffs(robbed, a, b) for robbed in (0, 1)], 0), strict=True))
        for a, b in product([1, 2], [0, 2])
    ),
    digits=1,
)

# %% [markdown]
# The first row is the equilibrium at which [the levels of reasoning](./00_theory.ipynb) came to rest:
# the Robber always wins, and the others break even.
#
# ## A player who counts worlds
#
# With a full table and talk, nobody has solved the game. But a player can still keep track of what
# is possible. Call a deal, together with the night's swaps, a *world*.

# %%
worlds = all_worlds(default_deck(n_players), n_players)

# %% [markdown]
# Our `bayes` player weighs {eval}`f"{len(worlds):,}"` worlds. Up to six seats that is all of them, and
# past six a sample. It first strikes out those that contradict its own night. Then each statement
# $s$ by another player reweighs the rest:
#
# $$ P(w \mid s_1, \dots, s_t) \propto P(s_t \mid w) \, P(w \mid s_1, \dots, s_{t-1}) . $$ (eq-bayes)
#
# The likelihood $P(s \mid w)$ is a plain model of talk: a player who has seen a Werewolf card as their
# own will probably lie, and others probably will not. No statement is impossible. Contradictions need
# no code of their own: if two players claim the Seer, every world makes one of them a liar.
#
# The same posterior tells `bayes` what to say. An innocent reports the night. A Werewolf tries a few
# made-up stories on an imagined onlooker and tells the safest, and comes clean if it learns that its
# card was swapped away. Here is one game. Row $i$ of the belief matrix is player $i$'s probability
# that each player ends as a Werewolf, scaled to sum to one.

# %%
table = Table(["bayes"] * n_players, seed, rules, suspicion=True)
record = table.play(game_number)


def werewolf_chances(record, heard):
    """[believer, player] after some of the talk."""
    views = (recorded_view(record, seat, heard) for seat in range(len(record.players)))
    return np.array([BayesPlayer(np.random.default_rng(0)).listener(v).werewolves() for v in views])


dawn = [
    BayesPlayer(np.random.default_rng(0)).suspicion(recorded_view(record, seat, 0))
    for seat in range(n_players)
]
Replay(record, np.array([dawn, *record.suspicion]), "What each row's player privately believes.")

# %% [markdown]
# These are true beliefs, which no onlooker could see: they differ from row to row even at dawn. The
# rest of the book is about guessing this matrix from the talk alone, and then steering it.
#
# ## What is talk worth?
#
# We play {eval}`n_games` games, and ask after each round how likely the players think it that each
# *true* Werewolf is one. We follow those who end on the village team, and also the players who were
# handed a Werewolf card in their sleep, to see whether they find out.


# %%
def findings(record):
    wolves = np.array([card is Role.WEREWOLF for card in record.final])
    unaware = wolves & [
        card not in (Role.WEREWOLF, Role.ROBBER, Role.INSOMNIAC) for card in record.dealt
    ]
    for rounds in range(4) if wolves.any() else ():
        chances = werewolf_chances(record, rounds * len(wolves))
        found = {"a villager, of a Werewolf": chances[~wolves][:, wolves]}
        found["a villager, of another villager"] = (chances + np.diag([np.nan] * len(wolves)))[
            ~wolves
        ][:, ~wolves]
        found["a swapped-in Werewolf, of itself"] = chances.diagonal()[unaware]
        for who, values in found.items():
            if np.isfinite(values).any():
                yield {
                    "game": record.id,
                    "rounds": rounds,
                    "belief": who,
                    "chance": np.nanmean(values),
                }


records = list(play_games(Table(["bayes"] * n_players, seed + 1, rules), n_games, progress=False))
rows = pd.DataFrame(row for record in records for row in findings(record))

# %%
# | label: fig-talk
# | caption: The probability that a player gives to someone's being a Werewolf, round by round, with 95% bands over games. Most is learned in the first round, when the stories are told.
fig, ax = plt.subplots(figsize=(7, 3.2))
sns.lineplot(
    rows,
    x="rounds",
    y="chance",
    hue="belief",
    style="belief",
    markers=True,
    errorbar=("se", 1.96),
    ax=ax,
)
ax.set(
    xlabel="rounds of talk heard", ylabel="probability of Werewolf", xticks=range(4), ylim=(0, 1)
)
ax.legend(title=None, loc="upper left")
keep_figure("talk")


# %% tags=["remove-cell"]
def belief(who, rounds):
    return interval(rows.query("belief == @who and rounds == @rounds").chance)


village = percent_interval(["village" in record.winners for record in records])

# %% [markdown]
# ## The answer
#
# At dawn, a villager gives a true Werewolf a probability of
# {eval}`belief("a villager, of a Werewolf", 0)`, with its 95% interval in brackets. After the talk
# that is {eval}`belief("a villager, of a Werewolf", 3)`, and a player who was swapped into a Werewolf
# puts its own chance of being one at {eval}`belief("a swapped-in Werewolf, of itself", 3)`. The village
# wins {eval}`village.text(0)` per cent of these games. What is said moves beliefs, as
# [](#fig-talk) shows, so it may pay to plan it.

# %% [markdown]
# ## Exercises
#
# :::{exercise} Predict
# Ann is dealt the Robber and robs Bo, a Werewolf. Then Cy, the Troublemaker, swaps Ann with Dee,
# the Insomniac. Who ends as a Werewolf, and who believes that they do?
# :::

# %% tags=["solution", "hide-cell"]
# Dee is the Werewolf, and knows it. Ann and Bo both believe that they are one, and neither is.
cards = ["robber", "werewolf", "troublemaker", "insomniac", "villager", "seer", "werewolf"]
puzzle = Game(4, deck=cards, shuffle=False)
puzzle.act(0, NightMove(seats=(1,)))
puzzle.act(2, NightMove(seats=(0, 3)))
for seat in range(4):
    print(puzzle.players[seat], puzzle.view(seat).night)

# %% [markdown]
# :::{exercise} Write it
# Do one step of [](#eq-bayes).
# :::


# %% tags=["attempt", "remove-output"]
def posterior(prior, likelihood):
    """Both are arrays with a number for each world. Return the worlds' new probabilities."""
    return ...


check(posterior)


# %% tags=["solution", "hide-cell"]
def posterior(prior, likelihood):
    """Both are arrays with a number for each world. Return the worlds' new probabilities."""
    weights = prior * likelihood
    return weights / weights.sum()


check(posterior)

# %% [markdown]
# :::{exercise} Investigate
# Whom does talk help? Compare the village's win rate with no talk and with one round, on the same
# deals.
# :::


# %% tags=["solution", "hide-cell"]
def village_wins(rounds):
    table = Table(["bayes"] * 5, seed, rounds=rounds)
    return pd.Series(100 * ("village" in g.winners) for g in play_games(table, 150, progress=False))


print("One round changes it by", interval(village_wins(1) - village_wins(0), digits=0), "points.")
