# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 2. The game: the rules of One Night Ultimate Werewolf
#
# A game takes ten minutes. Everyone gets a secret card, some cards move in the night, the table
# talks, and there is one vote. You may end up on the other team without knowing it. With so much
# hidden and everyone free to lie, is the talk worth anything? All the games here are
# **simulated**.

# %% tags=["parameters"]
seed = 0
n_games = 300
n_players = 5  # 3 to 10
rules = "paper"  # paper or official
deck = []  # three more cards than players
opponents = "bayes"
workers = 2
game_number = 4  # the game that we look at closely

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Imports

import numpy as np
import pandas as pd
import seaborn as sns

from multimind.actor import voice
from multimind.arena import arm_table, play_games
from multimind.display import (
    Replay,
    diagram,
    figure,
    mean_interval,
    overturned,
    panel,
    percent_interval,
    prose,
    use_style,
)
from multimind.exercises import check
from multimind.game import (
    Game,
    IllegalMove,
    NightMove,
    Role,
    Statement,
    Team,
    recorded_view,
)
from multimind.players import BayesPlayer
from multimind.results import announce_run, refuse_parameters, seconds_a_game

refuse_parameters(globals(), checkpoint="it uses no trained model")
use_style()

# %% [markdown]
# ## The night
#
# There are three more cards than players, and the spare ones lie face down in the centre. The
# paper's deck, for five players, has two Werewolves, two Villagers, and one each of four special
# roles. At night the players wake in this order, by the card that they were *dealt*.
#
# | Card | At night |
# |---|---|
# | Werewolf | Sees the other Werewolf, if one was dealt |
# | Seer | May look at one player's card, or at two in the centre |
# | Robber | May swap cards with a player, and looks at the new one |
# | Troublemaker | May swap two other players' cards, without looking |
# | Insomniac | Looks at their own card, last of all |
# | Villager | Sleeps |

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# A diagram
diagram(
    "night", "One night. The Werewolf card moves twice, and ends with a player who has no idea."
)

# %% [markdown]
# ## The day
#
# There are three rounds of talk, in seat order. Then everyone votes at once. Whoever has most
# votes dies, and in a tie all of those do. The village wins if a Werewolf dies, and the Werewolves
# win if none does. Your team is that of the card that you hold *at the end*.
#
# The authors' engine ([Zhang et al., 2025](./references.md#zhang-et-al-2025)) departs from the
# boxed game in some corners. Ours has both sets of rules, and the box's other cards too.

# %% [markdown]
# | Card | What it does |
# |---|---|
# | Minion | Sees the Werewolves, and is on their team. With no Werewolf in play, wins if another player dies |
# | Mason | Wakes before the Seer, and sees the other Mason |
# | Drunk | Wakes after the Troublemaker, and must swap with a centre card, without looking |
# | Tanner | Wins by dying, and then the Werewolves cannot win |
# | Hunter | On dying, takes along whomever they voted for |
#
# | Case | `paper` | `official` |
# |---|---|---|
# | Several players tie on one vote | A draw | Nobody dies |
# | Only one vote is cast | Its target dies | Nobody dies |
# | Everyone abstains | All die | Nobody dies |
# | No player ends as a Werewolf | A draw | The village wins if nobody dies |
# | A vote for oneself | Counts | Is refused |
# | A lone Werewolf | Sees nothing | May see a centre card |
# | The Tanner, Hunter and Minion | Are not in the game | Are as above |

# %% [markdown]
# ## The engine
#
# Here is [the last chapter's](./01_theory.ipynb) game for three, which
# [Jin et al. (2024)](./references.md#jin-et-al-2024) solve. Ann and Bo were dealt the Werewolves,
# and Cy robs Ann. Seats are numbered from 0.


# %%
def smallest_game():
    return Game(3, deck=["werewolf", "werewolf", "robber"], shuffle=False, rounds=0)


game = smallest_game()
game.act(2, NightMove(seats=(0,)))  # Cy robs Ann

# %% [markdown]
# A player is never handed the game, but only its own [view](./glossary.md#view). What it did and
# saw at night is its [report](./glossary.md#report). Here is each report, put into words.


# %%
def print_nights(game):
    for seat, name in enumerate(game.players):
        report = Statement(seat, (), report=game.view(seat).night)
        print(f"{name}: {voice(report, game.players, np.random.default_rng(seed)).text}")


print_nights(game)

# %% [markdown]
# Cy is a Werewolf now, and Ann is on the village team without knowing it. The engine refuses any
# move that the rules forbid, and the game stays as it was.

# %%
try:
    game.act(2, NightMove(seats=(1,)))
except IllegalMove as error:
    print("Refused:", error)

# %% [markdown]
# ## A full table
#
# With five players and talk, nobody has [solved](./05_equilibrium.ipynb) the game. Our plain player,
# `bayes`, keeps a probability for every way that the night could have gone. If it is innocent, it
# reports its night. If it is a Werewolf, it tells the safest lie that it can think of.
# [The next chapter](./03_listener.ipynb) builds it. It takes one seat, and the `opponents` take the
# others. Unless you change that parameter, they are `bayes` too.

# %%
knobs = {"opponents": opponents, "n_players": n_players, "rules": rules, "deck": deck}
table = arm_table("bayes", seed=seed, **knobs)
record = table.play(game_number)

# %% [markdown]
# To follow the game, we put the mind of `bayes` in each seat. It knows that seat's night, and hears
# the talk one statement at a time.


# %%
def listeners(record, heard):
    """A mind for each seat, after so many statements."""
    views = (recorded_view(record, seat, heard) for seat in range(table.size))
    return [BayesPlayer(np.random.default_rng(0)).listener(view) for view in views]


steps = range(len(record.statements) + 1)
beliefs = [[mind.suspicion() for mind in listeners(record, heard)] for heard in steps]
Replay(record, np.array(beliefs), "What bayes privately believes in each row's seat.")

# %% [markdown]
# No onlooker could see these beliefs. They differ from row to row even at dawn, since each seat has
# had its own night.
#
# ## What is talk worth?
#
# We play many such games. After each round we ask how likely a mind on the village team thinks it
# that each *true* Werewolf is one, and the same of each other villager. We also follow those who
# were handed a Werewolf card in their sleep, to see whether they find out.


# %%
def chances_given(record, rounds):
    """Who is judging whom, and the probability of Werewolf that it gives."""
    village = [card.team is Team.VILLAGE for card in record.final]
    wolves = [card is Role.WEREWOLF for card in record.final]
    for seat, mind in enumerate(listeners(record, rounds * table.size)):
        slept = record.dealt[seat] not in (Role.WEREWOLF, Role.ROBBER, Role.INSOMNIAC)
        for other, chance in enumerate(mind.werewolves()):
            if village[seat] and wolves[other]:
                yield "a villager, of a Werewolf", chance
            elif village[seat] and village[other] and other != seat:
                yield "a villager, of another villager", chance
            elif wolves[seat] and slept and other == seat:
                yield "a swapped-in Werewolf, of itself", chance


# %% [markdown]
# We leave out games that end with no Werewolf. The chances within one game hang together, so each
# game gives one mean of each sort.

# %%
many = arm_table("bayes", seed=seed + 1, **knobs)
announce_run(f"{n_games:,} games", 4 * n_games * seconds_a_game(many))
records = list(play_games(many, n_games, workers=workers, progress=False))
found = [
    (record.id, rounds, who, chance)
    for record in records
    if Role.WEREWOLF in record.final
    for rounds in range(4)
    for who, chance in chances_given(record, rounds)
]
rows = pd.DataFrame(found, columns=["game", "rounds", "belief", "chance"])
rows = rows.groupby(["game", "rounds", "belief"], as_index=False).mean()

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure

ax = panel(3.7)
lines = {"hue": "belief", "style": "belief", "markers": True, "errorbar": ("se", 1.96)}
sns.lineplot(rows, x="rounds", y="chance", ax=ax, **lines)
ax.set(
    xlabel="rounds of talk heard", ylabel="probability of Werewolf", xticks=range(4), ylim=(0, 1)
)
sns.move_legend(ax, "lower center", bbox_to_anchor=(0.5, 1), title=None)
figure(
    "talk",
    "The probability that a player gives to someone's being a Werewolf, with 95% bands.",
)

# %% [markdown]
# ## The answer


# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
def belief(who, rounds):
    return mean_interval(rows.query("belief == @who and rounds == @rounds").chance)


at_dawn, at_vote = (belief("a villager, of a Werewolf", heard) for heard in (0, 3))
village = percent_interval(["village" in record.winners for record in records])
prose(f"""
We seated `bayes` among `{opponents}`, at {table.size} seats and by the `{rules}` rules. At dawn, a mind on
the village team gives a true Werewolf a probability of {at_dawn:.2f}. The brackets hold a 95%
[interval](./glossary.md#interval), as they do throughout the book. By the vote it gives
{at_vote:.2f}, and the village wins {village:.0f} per cent of these {n_games:,} games.
""")
sleeper = belief("a swapped-in Werewolf, of itself", 3)
if not np.isnan(sleeper.mean):
    prose(f"""
    A player who became a Werewolf in its sleep can learn that only from the talk, and ends
    {sleeper:.2f} sure of it.
    """)
if not overturned({"talk exposes the Werewolves": at_vote.low > at_dawn.high}):
    prose("So talk is worth hearing, lies and all. Since it moves beliefs, it may pay to plan it.")

# %% [markdown]
# ## Exercises

# %% [markdown]
# ### Exercise 1: Predict
#
# Ann is dealt the Robber and robs Bo, a Werewolf. Then Cy, the Troublemaker, swaps Ann with Dee,
# the Insomniac. Who ends as a Werewolf, and who believes that they do?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Dee is the Werewolf, and knows it, because the Insomniac looks last. Ann and Bo each last saw a
# Werewolf card as their own. So both believe that they are one, and neither is.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
cards = ["robber", "werewolf", "troublemaker", "insomniac", "villager", "seer", "werewolf"]
puzzle = Game(4, deck=cards, shuffle=False)
puzzle.act(0, NightMove(seats=(1,)))
puzzle.act(2, NightMove(seats=(0, 3)))
print_nights(puzzle)

# %% [markdown]
# ### Exercise 2: Write it
#
# Find who dies under the official rules.


# %% tags=["attempt", "remove-output"]
def who_dies(votes):
    """`votes[i]` is the seat that player i votes for. Return the set of the seats that die."""
    return ...


check(who_dies)

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Count the votes for each seat. All who share the highest count die, unless that count is one.


# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
def who_dies(votes):
    """`votes[i]` is the seat that player i votes for. Return the set of the seats that die."""
    most = max(map(votes.count, votes))
    return {seat for seat in votes if votes.count(seat) == most and most > 1}


check(who_dies)

# %% [markdown]
# ### Exercise 3: Investigate
#
# Whom does talk help? Compare the village's win rate with no talk and with one round, on the same
# deals.

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Play each deal twice, and subtract game by game. Without talk, most villagers vote blind. With it,
# honest stories fit together, and a liar's has to fit in among them.


# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
def village_wins(rounds):
    table = arm_table("bayes", seed=seed, rounds=rounds, **knobs)
    played = play_games(table, max(n_games // 2, 2), progress=False)
    return pd.Series(100 * ("village" in game.winners) for game in played)


gain = mean_interval(village_wins(1) - village_wins(0))
prose(f"One round of talk changes the village's wins by {gain:+.0f} points.")
if not overturned({"talk helps the village": gain.low > 0}):
    prose("So it helps the village.")
