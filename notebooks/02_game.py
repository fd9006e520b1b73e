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
# hidden and everyone free to lie, is the talk worth anything?
#
# No one game can answer that, since so much depends on the deal. So this chapter teaches the rules,
# and then the method on which every experiment in the book rests: play many games, take a mean, and
# say how far that mean can be trusted. All the games here are **simulated**.

# %% tags=["parameters", "in-page"]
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
    show,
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
# There are three more cards than players, and the spare ones lie face down in the centre. We follow
# the paper that introduced MultiMind ([Zhang et al., 2025](./references.md#zhang-et-al-2025)),
# which from now on is just "the paper". Its deck, for five players, has two Werewolves, two
# Villagers, and one each of four special roles. Every card but the Werewolves is on the village
# team. Since three cards are not dealt, there may be two Werewolves at the table, or one, or none.
#
# Each player looks at their card, and then all shut their eyes. They wake in this order, by the
# card that they were *dealt*, even if it has since been taken from them.
#
# | Card | At night |
# |---|---|
# | Werewolf | Sees the other Werewolf, if one was dealt |
# | Seer | May look at one player's card, or at two in the centre |
# | Robber | May swap cards with a player, and looks at the new one |
# | Troublemaker | May swap two other players' cards, without looking |
# | Insomniac | Looks at their own card, last of all |
# | Villager | Sleeps |
#
# Let us follow one night by hand. Bo, the Seer, looks at Ann's card. Cy, the Robber, robs Ann. Then
# Dee, the Troublemaker, swaps the cards of Cy and Eli.

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# A diagram
diagram(
    "night", "One night. The Werewolf card moves twice, and ends with a player who has no idea."
)

# %% [markdown]
# Once the night is over, nobody may look at their card again. So we have three things to keep apart
# for each player.
#
# | Player | Was dealt | Last saw as their own | Ends with |
# |---|---|---|---|
# | Ann | Werewolf | Werewolf | Robber |
# | Bo | Seer | Seer | Seer |
# | Cy | Robber | Werewolf | Villager |
# | Dee | Troublemaker | Troublemaker | Troublemaker |
# | Eli | Villager | Villager | Werewolf |
#
# Ann and Cy each believe that they are a Werewolf, and both are wrong. Eli is one, and has no idea.
# Bo saw a Werewolf card in front of Ann, which was true at the time. Nobody knows the whole story,
# but together they know enough to work it out, and that is what the talk is for.
#
# ## The day
#
# There are three rounds of talk. In each, every player makes one
# [statement](./glossary.md#statement), in seat order, and may say anything at all. Then everyone
# votes at once. Whoever has most votes dies. In a tie all of those die, provided that each has at
# least two votes. The village wins if a Werewolf dies, and the Werewolves win if none does. Your
# team is that of the card that you hold *at the end*, and you win with your team even if you die.
#
# Suppose that Bo tells the table what he saw, and is believed. Ann gets four votes and dies. She
# holds the Robber, so no Werewolf has died, and the only winner is Eli, who voted against her in
# good faith.
#
# ## The engine
#
# The *engine* is the program that keeps the cards and enforces the rules. Let it play that same
# night. Seats are numbered from 0. With `shuffle=False` the cards are dealt in the order given, and
# the last three go to the centre. `rounds=0` skips the talk.

# %% tags=["in-page"]
dealt = ["werewolf", "seer", "robber", "troublemaker", "villager"]
centre = ["werewolf", "villager", "insomniac"]
game = Game(5, deck=dealt + centre, shuffle=False, rounds=0)
game.act(1, NightMove(seats=(0,)))  # Bo looks at Ann's card
game.act(2, NightMove(seats=(0,)))  # Cy robs Ann
game.act(3, NightMove(seats=(2, 4)))  # Dee swaps Cy and Eli

# %% [markdown]
# A player is never handed the game, but only its own [view](./glossary.md#view), so a program
# cannot cheat by accident. The part of the view that says what it did and saw at night is its
# [report](./glossary.md#report). Here is each report, put into words by `voice`, as if everyone
# told the truth.


# %% tags=["in-page"]
def print_nights(game):
    for seat, name in enumerate(game.players):
        report = Statement(seat, (), report=game.view(seat).night)
        spoken = voice(report, game.players, np.random.default_rng(seed))
        print(f"{name}: {spoken.text}")


print_nights(game)

# %% [markdown]
# No single line says that Eli is the Werewolf. You need Cy's and Dee's together, and Cy has good
# reason to keep quiet.
#
# The engine refuses any move that the rules forbid, and the game stays as it was. Let Cy try to rob
# a second time.

# %% tags=["in-page"]
try:
    game.act(2, NightMove(seats=(1,)))
except IllegalMove as error:
    print("Refused:", error)

# %% [markdown]
# The night is over, so the move is refused. All that is left is to vote. Ann votes for Bo, and the
# other four vote for Ann.

# %% tags=["in-page"]
for seat, target in enumerate([1, 0, 0, 0, 0]):
    game.vote(seat, target)

outcome = game.outcome()
for seat, name in enumerate(game.players):
    fate = "dies" if seat in outcome.dead else "lives"
    result = "wins" if outcome.won(seat) else "loses"
    print(f"{name} ends as {outcome.final[seat]}, {fate} and {result}")

# %% [markdown]
# The final cards are those of our table, and Eli wins alone.
#
# ### Other cards, and corner cases
#
# You can skip these two tables until you need them. The boxed game has more cards, which you can
# put in the `deck` parameter.
#
# | Card | What it does |
# |---|---|
# | Minion | Sees the Werewolves, and is on their team. With no Werewolf in play, wins if another player dies |
# | Mason | Wakes before the Seer, and sees the other Mason |
# | Drunk | Wakes after the Troublemaker, and must swap with a centre card, without looking |
# | Tanner | Wins by dying, and then the Werewolves cannot win |
# | Hunter | On dying, takes along whomever they voted for |
#
# The engine of the paper's authors also departs from the boxed game in some corners. Ours has both
# sets of rules, and the `rules` parameter chooses between them.
#
# | Case | `paper` | `official` |
# |---|---|---|
# | Several tie, with one vote each | A draw | Nobody dies |
# | Only one vote is cast | Its target dies | Nobody dies |
# | Everyone abstains | All die | Nobody dies |
# | No player ends as a Werewolf | A draw | The village wins if nobody dies |
# | A vote for oneself | Counts | Is refused |
# | A lone Werewolf | Sees nothing | May see a centre card |
# | The Tanner, Hunter and Minion | Are not in the game | Are as above |
#
# ## A full table
#
# To study the talk, we need players who talk. Our plain player, `bayes`, keeps a probability for
# every way that the night could have gone, and revises those as it listens. If it takes itself for
# a Werewolf, it tells the safest lie that it can think of. Otherwise it reports its night.
# [The next chapter](./03_listener.ipynb) shows how it listens.
#
# `arm_table` puts `bayes` in one seat and the `opponents` in the others. Unless you change that
# parameter, they are `bayes` too. Playing a game gives its *record*, which holds the deal, the
# night, the talk and the votes.

# %% tags=["in-page"]
knobs = {
    "opponents": opponents,
    "n_players": n_players,
    "rules": rules,
    "deck": deck,
}
table = arm_table("bayes", seed=seed, **knobs)
record = table.play(game_number)

# %% [markdown]
# To follow the game, we put the mind of `bayes` in each seat. It knows that seat's night, and hears
# the talk up to some point. Its `suspicion` is one row of the
# [belief matrix](./glossary.md#belief-matrix). We collect the whole matrix after every statement,
# and replay the game beside it.


# %%
def listeners(record, heard):
    """A mind for each seat, after so many statements."""
    minds = []
    for seat in range(table.size):
        view = recorded_view(record, seat, heard)
        minds.append(BayesPlayer(np.random.default_rng(0)).listener(view))
    return minds


beliefs = []  # [statements heard, believer, suspect]
for heard in range(len(record.statements) + 1):
    beliefs.append([mind.suspicion() for mind in listeners(record, heard)])

title = "What bayes privately believes in each row's seat."
Replay(record, np.array(beliefs), title)

# %% [markdown]
# Step through the statements, and watch for one that moves a whole column. No onlooker could see
# these beliefs. They differ from row to row even at dawn, since each seat has had its own night.
#
# ## How far can a mean be trusted?
#
# One game is an anecdote. To learn what happens in general, we measure something in each of many
# games and take the mean. But other deals would have given another mean, so we also need to say how
# far off ours may be.
#
# Take a tiny made-up case. In five games, the villagers give the true Werewolf probabilities of
# 0.2, 0.4, 0.5, 0.6 and 0.8. We go in four steps.
#
# 1. The **mean** is 2.5 / 5 = 0.5.
# 2. The games differ from it by −0.3, −0.1, 0, 0.1 and 0.3. The squares of those add up to 0.2. We
#    divide by 4, one less than the number of games, and take the root, which gives 0.224. This is
#    the **standard deviation**: how far a single game typically falls from the mean. Dividing by 5
#    would come out too small, because the mean was itself chosen to be close to these five.
# 3. A mean is steadier than a single game, since high and low games partly cancel. The *variance*,
#    which is the square of the standard deviation, adds up over independent games, so that of a sum
#    of $n$ games is $n$ times that of one. So the sum's standard deviation grows by $\sqrt{n}$, and
#    the mean's, after dividing by $n$, shrinks by $\sqrt{n}$. That gives 0.224 / √5 = 0.1, which is
#    called the **standard error** of the mean.
# 4. The mean of many games follows a bell curve, and falls within 1.96 standard errors of the truth
#    95 times in 100. With only five games, the standard error is itself a rough guess, and we must
#    allow 2.78 of them, a number that comes from *Student's t distribution*. So our **95%
#    [interval](./glossary.md#interval)** is 0.5 ± 0.278, or 0.22 to 0.78.
#
# In symbols, for values $x_1, \dots, x_n$ with mean $\bar{x}$,
#
# $$ s = \sqrt{\frac{\sum_i (x_i - \bar{x})^2}{n - 1}}, \qquad \text{interval} = \bar{x} \pm t \, \frac{s}{\sqrt{n}} . $$
#
# From about 30 games on, $t$ is close to 2, so you can remember "the mean, give or take two
# standard errors". Here are the four steps in code, and then the book's `mean_interval`, which does
# them for us.

# %%
five = np.array([0.2, 0.4, 0.5, 0.6, 0.8])
mean = five.sum() / 5
deviation = np.sqrt(((five - mean) ** 2).sum() / 4)
error = deviation / np.sqrt(5)
theirs = mean_interval(five)
print(f"standard deviation {deviation:.3f}, standard error {error:.3f}")
print(f"By hand: {mean - 2.78 * error:.2f} to {mean + 2.78 * error:.2f}")
print(f"mean_interval: {theirs:.2f}")

# %% [markdown]
# They agree. Throughout the book, brackets after a number hold its 95% interval.
#
# What does the 95% promise? It is a promise about the recipe: if we repeated the whole experiment
# many times, about 95 in 100 of the intervals would hold the truth. We can test that where we know
# the truth. Let a made-up village win with probability 0.6, and write 1 for a win and 0 for a loss,
# so that the mean is the win rate. We run 2,000 experiments of 200 games each. `rng` is a generator
# of random numbers, and `std(ddof=1)` is NumPy's standard deviation with $n - 1$.

# %% tags=["in-page"]
rng = np.random.default_rng(seed)
held = 0
for _ in range(2000):
    won = rng.random(200) < 0.6  # True counts as 1, and False as 0
    error = won.std(ddof=1) / np.sqrt(200)
    if abs(won.mean() - 0.6) < 1.97 * error:  # t is 1.97 for 200 games
        held += 1
print(f"{held / 2000:.1%} of the intervals hold the truth")

# %% [markdown]
# Compare that with the promised 95%. The other intervals missed through no fault but bad luck, and
# so will about one in twenty of those in this book. An interval also covers only the luck of the
# games. It cannot tell us whether people would play as our programs do.
#
# ## What is talk worth?
#
# Now for the real experiment. We play many games, and stop each at dawn and after every round to
# ask the minds three questions. How likely does a player of the village team think it that each
# *true* Werewolf is one? How likely does it think that of its own teammates? And do players like
# Eli, who were handed a Werewolf card in their sleep, find out? In the labels, "a villager" is
# anyone who ends on the village team.
#
# A mind's `werewolves` gives its probability that each seat ends as a Werewolf. This is its
# suspicion before the scaling that makes a row sum to one. The function below hands back one answer
# at a time, with `yield`.


# %%
def chances_given(record, rounds):
    """Who is judging whom, and the probability of Werewolf that it gives."""
    village = [card.team is Team.VILLAGE for card in record.final]
    wolves = [card is Role.WEREWOLF for card in record.final]
    would_know = (Role.WEREWOLF, Role.ROBBER, Role.INSOMNIAC)
    for seat, mind in enumerate(listeners(record, rounds * table.size)):
        slept = record.dealt[seat] not in would_know
        for other, chance in enumerate(mind.werewolves()):
            if village[seat] and wolves[other]:
                yield "a villager, of a Werewolf", chance
            elif village[seat] and village[other] and other != seat:
                yield "a villager, of another villager", chance
            elif wolves[seat] and slept and other == seat:
                yield "a swapped-in Werewolf, of itself", chance


# %% [markdown]
# We play `n_games` games, shared among `workers` processes, and leave out those that end with no
# Werewolf. Each answer becomes one row of a pandas DataFrame, and `head` gives its first few rows.

# %%
many = arm_table("bayes", seed=seed + 1, **knobs)
announce_run(f"{n_games:,} games", 4 * n_games * seconds_a_game(many))
records = list(play_games(many, n_games, workers=workers, progress=False))

found = []
for played in records:
    if Role.WEREWOLF in played.final:
        for rounds in range(4):
            for who, chance in chances_given(played, rounds):
                found.append((played.id, rounds, who, chance))

answers = pd.DataFrame(found, columns=["game", "rounds", "belief", "chance"])
show(answers.head(), digits=2, caption="The first five answers.")

# %% [markdown]
# Each row is one player's opinion of one player, at one moment. It is tempting to hand all these
# rows to `mean_interval`, but step 3 needed *independent* values. The players of one game heard the
# same talk, so a lie that fools one is apt to fool them all. Counting each as fresh evidence would
# make the interval too narrow.
#
# Separate games are independent, so we boil each game down to one number for each question and
# moment. `groupby` does that: it gathers the rows that agree in the columns that we name, and
# `mean` averages each group.

# %%
groups = answers.groupby(["game", "rounds", "belief"], as_index=False)
rows = groups.mean()
show(rows.head(), digits=2, caption="One mean for each game, round and question.")

# %% [markdown]
# Now each game has one say. The figure takes the mean of these rows over the games, and shades 1.96
# standard errors on each side.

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
# Look at the gap between what a villager thinks of a Werewolf and what it thinks of a teammate.
# That gap is what lets it vote well. At dawn, it can come only from what players saw at night.
# Whatever is added later comes from the talk.
#
# To put numbers on that, we pick out the rows for one question and one moment. A comparison such as
# `rows.rounds == 3` gives True or False for every row, `&` joins two such tests, and square
# brackets keep the rows that pass.


# %%
def belief(who, rounds):
    chosen = rows[(rows.belief == who) & (rows.rounds == rounds)]
    return mean_interval(chosen.chance)


for rounds in range(4):
    print(f"Round {rounds}: {belief('a villager, of a Werewolf', rounds):.2f}")

# %% [markdown]
# These are the points of the line for "a villager, of a Werewolf", with round 0 for dawn. When two
# intervals lie well apart, luck is a poor explanation of the difference. When they overlap, we
# cannot conclude that there is none: Exercise 5 tries a sharper way to compare.
#
# ## The answer

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
at_dawn, at_vote = (belief("a villager, of a Werewolf", heard) for heard in (0, 3))
village = percent_interval(["village" in record.winners for record in records])
prose(f"""
We seated `bayes` among `{opponents}`, at {table.size} seats and by the `{rules}` rules. At dawn, a mind on
the village team gives a true Werewolf a probability of {at_dawn:.2f}. By the vote it gives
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
# We also learned that:
#
# - A player acts by the card that it was dealt, believes the card that it last saw, and wins by the
#   card that it ends with.
# - The standard error of a mean is the standard deviation divided by $\sqrt{n}$. A 95% interval
#   reaches about two standard errors each way.
# - The $n$ values must be independent. For us, that means one number for each game.
#
# ## Further reading
#
# - [Jin et al. (2024)](./references.md#jin-et-al-2024) analyse small versions of this game, with
#   talk and without.
# - [Lai et al. (2023)](./references.md#lai-et-al-2023) collect games that people played, and label
#   how they try to persuade each other.
# - Freedman, Pisani and Purves, *Statistics* (fourth edition, 2007), explain standard errors and
#   intervals with very little algebra.
# - [Wilson (1927)](./references.md#wilson-1927) gives an interval for a rate that stays between 0
#   and 100%. The book uses it for win rates. [Chapter 11](./11_significance.ipynb) says more about
#   comparing two players.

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

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell", "in-page"]
cards = ["robber", "werewolf", "troublemaker", "insomniac"]
puzzle = Game(4, deck=cards + ["villager", "seer", "werewolf"], shuffle=False)
puzzle.act(0, NightMove(seats=(1,)))
puzzle.act(2, NightMove(seats=(0, 3)))
print_nights(puzzle)

# %% [markdown]
# ### Exercise 2: Work it out
#
# A village wins 50 of 100 games. Find the standard error of its win rate by hand, and the 95%
# interval. About how many games would narrow the interval to one percentage point on each side?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Every game is a 0 or a 1, and so lies 0.5 from the mean. The standard deviation is therefore about
# 0.5, and the standard error 0.5 / √100 = 0.05. The interval is 0.40 to 0.60. To make it ten times
# narrower takes a hundred times the games, or about 10,000. That is why small gains are so costly
# to measure.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
for n in (100, 10_000):
    print(f"{n} games: {mean_interval([0, 1] * (n // 2)):.2f}")

# %% [markdown]
# ### Exercise 3: Write it
#
# Find who dies under the `official` rules, which are in the table of corner cases. Assume that
# everyone votes, and that there is no Hunter.


# %% tags=["attempt", "remove-output"]
def who_dies(votes):
    """The set of seats that die, if player i votes for seat `votes[i]`."""
    return ...


check(who_dies)

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Count the votes for each seat. All who share the highest count die, unless that count is one.


# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell", "in-page"]
def who_dies(votes):
    """The set of seats that die, if player i votes for seat `votes[i]`."""
    most = max(votes.count(seat) for seat in votes)
    return {seat for seat in votes if votes.count(seat) == most and most > 1}


check(who_dies)

# %% [markdown]
# ### Exercise 4: Investigate
#
# Make the mistake that we warned of. Take what a villager thinks of a Werewolf after round 3, and
# find its interval from `answers` and not from `rows`. What happens to the width? What would happen
# if you pasted in every row four times?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# The formula sees several values for each game and takes them for independent, so it is apt to
# report a narrower interval than we have earned. Four copies of each row add no knowledge at all,
# and yet halve the width again. The mean may shift a little too, since games with more answers now
# count for more.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
asked = answers.belief == "a villager, of a Werewolf"
every = list(answers[asked & (answers.rounds == 3)].chance)
print(f"One for each game: {belief('a villager, of a Werewolf', 3):.3f}")
print(f"Every answer:      {mean_interval(every):.3f}")
print(f"Four copies:       {mean_interval(every * 4):.3f}")

# %% [markdown]
# ### Exercise 5: Investigate
#
# Whom does talk help? Compare the village's win rate with no talk and with one round. `arm_table`
# takes `rounds=0` or `rounds=1`, and two tables with the same seed get the same deals. The village
# won if `"village" in record.winners`. Subtract the two results of each deal, and find one interval
# for the difference.

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Play each deal twice, and subtract game by game. The differences are one independent number for
# each deal, so `mean_interval` applies to them, and if their interval leaves out zero we call the
# difference *clear*. This is a [paired](./glossary.md#paired) comparison. Its unit is
# [points](./glossary.md#points): from 50% to 55% is 5 points.
#
# Without talk, most villagers vote blind. With it, honest stories fit together, and a liar's has to
# fit in among them.


# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
def village_wins(rounds):
    table = arm_table("bayes", seed=seed, rounds=rounds, **knobs)
    played = play_games(table, max(n_games // 2, 2), progress=False)
    return pd.Series(100 * ("village" in game.winners) for game in played)


gain = mean_interval(village_wins(1) - village_wins(0))
prose(f"One round of talk changes the village's wins by {gain:+.0f} points.")
if not overturned({"talk helps the village": gain.low > 0}):
    prose("So it helps the village.")

# %% [markdown]
# ### Exercise 6: Think it over
#
# A friend reads our result as "people who play this game should trust the talk". Give two reasons
# why the experiment does not show that, however many games we play. What would you measure next?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# First, our innocent players report their nights faithfully, where people forget, joke, and lie to
# set traps. Second, the listener's theory of talk was written for these very speakers, so it is
# unusually well matched to them. More games shrink the interval, and do nothing about either. A
# good next step is to set `opponents` to another kind, such as `"random"`, and see how much of the
# rise is left. A better one is to try the listener on games that people played.
