# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 4. Levels of mind: I know that you know that I lie
#
# The listener of [the last chapter](./03_listener.ipynb) has a theory of how a Werewolf lies. A
# Werewolf who knows that theory can pick the lie that it catches least. A listener who knows *that*
# can expect the new lie, and so on. Who beats whom, and does one more level always pay?
#
# This is *recursive reasoning*: each mind holds a model of the other, which holds a model of the
# first. It sounds as though it could never be computed, but it can if we start from a mind that
# models nobody, and build upwards. We do that first for a single claim, where we can follow every
# number, and then for whole games. All the games are **simulated**.

# %% tags=["parameters"]
seed = 0
n_games = 700  # for each pair of levels
n_players = 5
rules = "paper"
deck = []
workers = 2
rationality = 8.0  # of the toy speaker: 0 lies at random
# Change one of these, and the levels' listeners are fitted anew.
levels = 3
fitting_games = 1000

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Imports
from itertools import product

import numpy as np
import pandas as pd
import seaborn as sns
from scipy.special import softmax
from tqdm.auto import tqdm

from multimind import paths
from multimind.arena import Table, play_games
from multimind.arena.workers import map_games
from multimind.display import figure, mean_interval, overturned, panel, prose, show, use_style
from multimind.exercises import check
from multimind.fitting import fit_talk_model
from multimind.players import TalkModel, player
from multimind.results import made, refuse_parameters, results

refuse_parameters(
    globals(),
    opponents="each level's opponents are the levels themselves",
    checkpoint="its players are scripts, with no belief model",
)
use_style()

# %% [markdown]
# ## One speaker and one listener
#
# A player holds one of the paper's eight cards, and claims one. To keep things small, the innocent
# always tell the truth, and a Werewolf always lies. There are five cards that it can claim. Its
# *strategy* is a probability for each, and the listener has to judge how likely each claim is to
# come from a Werewolf.
#
# We build the two minds in turn, by a method called *rational speech acts*
# ([Frank and Goodman, 2012](./references.md#frank-and-goodman-2012)). A listener applies
# [Bayes' rule](./glossary.md#bayes-rule) to its model of the speaker. A speaker picks what to say
# by its effect on its model of the listener.
#
# ### The listener
#
# At the bottom, level 0, is the *literal* listener, who believes every claim. A Werewolf who talks
# to that listener has no reason to prefer one lie, so the speaker of level 0 picks each of the five
# with probability 0.2.
#
# The listener of level 1 expects that speaker. It hears "I am a Villager", which can come about in
# two ways. The speaker is a Werewolf (2/8) and picks that lie (0.2), or the speaker really is a
# Villager (2/8). The posterior is the first way's share of the total.
#
# | The claim | From a Werewolf | From an honest player | Suspicion |
# |---|---|---|---|
# | Villager | 2/8 × 0.2 = 0.05 | 2/8 = 0.25 | 0.05 / 0.30 = 0.167 |
# | Seer, or another single card | 2/8 × 0.2 = 0.05 | 1/8 = 0.125 | 0.05 / 0.175 = 0.286 |
#
# "Villager" is the safer claim, because there are more honest Villagers to hide among. In general,
# let $S(c)$ be the chance that a Werewolf claims the card $c$, and $H(c)$ the chance that a player
# really holds it. Then the listener's suspicion is
#
# $$ L(c) = \frac{\tfrac{2}{8} \, S(c)}{\tfrac{2}{8} \, S(c) + H(c)} . $$
#
# In code we keep one number for each claim in a pandas Series. Arithmetic between two Series
# matches them up by label, so the formula is one line.

# %%
CLAIMS = ["Villager", "Seer", "Robber", "Troublemaker", "Insomniac"]
honest = pd.Series([2, 1, 1, 1, 1], index=CLAIMS) / 8
WEREWOLF = 2 / 8


def listener(lies):
    """For each claim, the chance that its speaker is a Werewolf."""
    return WEREWOLF * lies / (WEREWOLF * lies + honest)


at_random = pd.Series(0.2, index=CLAIMS)
print(listener(at_random).round(3).to_string())

# %% [markdown]
# Those are the suspicions of our table.
#
# ### The speaker
#
# The Werewolf of level 1 talks to that listener, and wants to be suspected as little as possible.
# Like Wes in [chapter 1](./01_theory.ipynb), it usually chooses well, but not always. It scores
# each claim by minus the suspicion that would follow, multiplies by a *rationality* $r$, and takes
# the [softmax](./glossary.md#softmax):
#
# $$ S(c) = \frac{e^{-r L(c)}}{\sum_{c'} e^{-r L(c')}} . $$
#
# Take $r = 8$. "Villager" scores −8 × 0.167, which is about −1.33, and each of the other four about
# −2.29. The exponentials are 0.264 and 0.102. So it claims to be a Villager with probability 0.264
# / (0.264 + 4 × 0.102) = 0.39, about twice as often as level 0 did. We take `softmax` from the
# SciPy library this time.


# %%
def speaker(suspicion, rationality):
    """For each claim, the chance that a Werewolf makes it."""
    return pd.Series(softmax(-rationality * suspicion), index=CLAIMS)


first = speaker(listener(at_random), rationality=8)
print(first.round(2).to_string())

# %% [markdown]
# There is the 0.39, with the rest shared among the other four claims.
#
# ### One level more
#
# The listener of level 2 expects *this* speaker. "Villager" now comes from a Werewolf with
# probability 2/8 × 0.39 = 0.098, so its suspicion is 0.098 / (0.098 + 0.25) = 0.28. "Seer" comes
# from one with 2/8 × 0.15 = 0.038, and gets 0.038 / (0.038 + 0.125) = 0.23. The safest claim has
# become the most suspect. To see what the Werewolf of level 2 does about that, we call the same two
# functions again.

# %%
suspicion = listener(first)
second = speaker(suspicion, rationality=8)
both = pd.DataFrame({"suspicion": suspicion, "chance of this lie": second})
show(both.reset_index(names="claim"), 2, caption="The two minds of level 2.")

# %% [markdown]
# It flees from "Villager", and now makes that claim less often than any other. You can guess what
# level 3 will do.
#
# ## Climbing the ladder
#
# So far, each listener has been sure that the speaker is exactly one level below it. That is the
# **level-k** model. In a **cognitive hierarchy**
# ([Camerer et al., 2004](./references.md#camerer-et-al-2004)), a player thinks that the other may
# be of any lower level, and answers a mix of them all. We use an even mix. Its listener of level 2
# would expect "Villager" in (0.20 + 0.39) / 2 of the lies, or about 0.30.
#
# The loop below climbs ten levels in either way. From here on, the speaker's rationality is the
# parameter at the top of the page.


# %%
def climb(rationality, mixes, top=10):
    """A row for each level of speaker, with its chance of each lie."""
    speakers = [at_random]
    for _ in range(top):
        expected = sum(speakers) / len(speakers) if mixes else speakers[-1]
        speakers.append(speaker(listener(expected), rationality))
    return pd.DataFrame(speakers)


level_k = climb(rationality, mixes=False)
hierarchy = climb(rationality, mixes=True)

# %% [markdown]
# We plot the "Villager" column of each. The grey line is at one third, which is how often an
# *honest* player claims to be a Villager, since two of the six innocent cards are.

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
ax = panel(2.8)
ax.plot(100 * level_k.Villager, "o-", label="level-k")
ax.plot(100 * hierarchy.Villager, "s--", label="cognitive hierarchy")
ax.axhline(100 * honest.Villager / honest.sum(), color="grey", lw=1, label="as the honest do")
ax.set(xlabel="the speaker's level", ylabel="lies that claim Villager, %", ylim=(0, 100))
ax.legend(fontsize="small", loc="upper left")
figure("levels", "How often a Werewolf of each level claims to be a Villager.")

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
swing, damped = (abs(each.Villager.diff().iloc[-1]) for each in (level_k, hierarchy))
if not overturned({"level-k keeps swinging": swing > 0.1, "a mix damps the swing": damped < 0.05}):
    prose(f"""
    The level-k speaker does not settle. Each level flees from what the last listener expects, and
    overshoots, so that at the top it still moves by {100 * swing:.0f} percentage points a level. In the
    cognitive hierarchy, each new speaker is only a small part of the mix. The listener's
    expectation changes less and less, and the swing dies away.
    """)

# %% [markdown]
# The grey line matters for this reason. If Werewolves make each claim just as often as the honest
# do, then "Villager" gets a suspicion of (2/8 × 1/3) / (2/8 × 1/3 + 2/8) = 1/4, and so does every
# other claim. That is the prior. Even a listener who knows this strategy learns nothing from what
# it hears. Our softmax speaker cannot stay on the line, since it picks evenly when all claims are
# equally suspect. But the idea of a strategy that is safe to announce will return in the next
# chapter.
#
# ## At the real table
#
# Does the same chase happen in whole games, and does it decide who wins? Now a claim is a whole
# story of the night, such as "I am the Seer, and I saw that Bo is a Villager".
#
# Our player is a simple one called `script`. It tells its story at once, accuses the player whom it
# would vote for, and backs the others. Its level is set by its listener, which it uses in two ways.
# It hears the others with that listener. And as a Werewolf, it tries every story on that listener,
# and tells the one that leaves it least suspected. That is what `bluff="best"` means: a speaker of
# very high rationality.


# %%
def at_level(listener):
    return player("script", bluff="best", listener=listener)


# %% [markdown]
# Level 0 has the `credulous` listener, who thinks that Werewolves lie no more than anyone else. For
# level 1, we need a listener who expects level 0. In the toy, we could hand it the speaker's five
# probabilities. Here the best lie depends on all that has been said, and there is no short list to
# hand over.
#
# So we measure the speaker. We let five players of level 0 play many games, and `fit_talk_model`
# counts what they do: how often the guilty and the innocent lie, whom they accuse, and which
# stories the liars tell. If 70 of 200 lies were "I am a Villager", it would give that lie a share
# of about 0.35. Choosing a model's numbers to match data in this way is called *fitting* it. The
# fitted rates are the theory of talk of level 1. Then level 1 plays, and we fit level 2 to those
# games, and so on.


# %%
def fit_levels(levels, games, seed):
    """Save each level's listener, and return the lies that it was fitted to."""
    listener, rows = "credulous", []
    for level in range(1, levels + 1):
        played = play_games(Table([at_level(listener)] * 5, seed), games, workers=workers)
        listener = fit_talk_model(played, bluffs=True)
        listener.save(paths.product(f"data/models/level-{level}.json"))
        rows += [(level - 1, lie, share) for lie, share in listener.bluffs.items()]
    return pd.DataFrame(rows, columns=["level", "lie", "share"])


# %% [markdown]
# That takes some minutes, so we do not call it directly. `results` takes a name, a function and its
# arguments. If the book has [recorded](./glossary.md#recorded) rows from that very code and those
# arguments, it returns them, and otherwise it runs the function. Its other options only help it to
# check the record and to say how long a run will take. `made` then finds the file of each fitted
# listener. They are always fitted at the paper's table for five.

# %%
names = [f"level-{level}" for level in range(1, levels + 1)]
lies = results(
    "levels-lies",
    fit_levels,
    {"levels": levels, "games": fitting_games, "seed": 8800},
    tables=[Table([at_level("credulous")] * 5, 8800)],
    makes=[f"{name}.json" for name in names],
    size=levels * fitting_games,
)
fitted = [made(lies, name) for name in names]

# %% [markdown]
# `lies` has a row for each level and each sort of lie. Here are the two that each level tells most.
# The top level is missing, since nobody was fitted to it.


# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Show the table
def in_words(lie):
    card, *seen = lie.title().split()
    if not seen:
        return f"I am the {card}"
    if seen[0] == "Centre":
        return f"I am the Seer, and saw {' and '.join(seen[1:])} in the centre"
    verb = {"Robber": "took", "Insomniac": "woke up with"}.get(card, "saw a player's")
    return f"I am the {card}, and {verb} {'' if card == 'Seer' else 'the '}{seen[0]} card"


favourites = lies.sort_values(["level", "share"], ascending=[True, False]).groupby("level").head(2)
favourites = favourites.assign(lie=favourites.lie.map(in_words))
show(
    favourites.rename(columns={"share": "share of its lies"}),
    2,
    caption="Each level's two favourite lies.",
)

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
shares = lies.pivot(index="lie", columns="level", values="share").fillna(0)
if levels > 1:
    before, after = shares.loc[shares[0].idxmax(), [0, 1]]
    if not overturned({"level 1 drops the favourite lie of level 0": after < before / 2}):
        prose(f"""
        The Werewolves flee, as in the toy. The favourite story of level 0 makes up {before:.0%} of its
        lies. Level 1 talks to a listener who knows that, and tells it in only {after:.0%} of its own.
        """)

# %% [markdown]
# ## Every level against every other
#
# To see who beats whom, we let a village of each level play Werewolves of each level.
# `Table.of_teams` plays the night first, and then seats one kind of player on each team, by the
# card held at dawn. `product` lists every pair of levels.


# %%
def team_tables(fitted, **table):
    """A table for each level of the village and each level of the Werewolves."""
    kinds = [at_level(listener) for listener in ["credulous", *map(TalkModel.load, fitted)]]
    pairs = product(range(len(kinds)), repeat=2)
    return {(v, w): Table.of_teams(kinds[v], kinds[w], **table) for v, w in pairs}


# %% [markdown]
# Some deals are easy for the village, and some are hopeless. So that no pair of levels is luckier
# than another, every pair gets the same deals and the same nights. `one_deal` plays a single deal at
# all the tables, and `map_games` calls it for each deal, while `tqdm` draws a progress bar.


# %%
def cross(fitted, games, **table):
    """A row for each deal and pair of levels: did the village win?"""
    tables = team_tables(fitted, **table)

    def one_deal(_, number):
        won = {pair: "village" in each.play(number).winners for pair, each in tables.items()}
        return [(number, *pair, int(won[pair])) for pair in won]

    deals = tqdm(map_games(one_deal, tables[0, 0], games, workers), "playing", games, unit="deal")
    rows = [row for deal in deals for row in deal]
    return pd.DataFrame(rows, columns=["game", "village", "wolves", "won"])


# %% [markdown]
# We run that through `results` too, on deals that played no part in the fitting.

# %%
table = {"seed": seed + 8801, "n_players": n_players, "rules": rules, "deck": deck or None}
tables = list(team_tables(fitted, **table).values())
crossed = results(
    "levels-crossed",
    cross,
    {"fitted": fitted, "games": n_games} | table,
    tables=tables,
    models=fitted,
    size=n_games * len(tables) / workers,
    sample={"games": 2},
)
show(crossed.head(), caption="The first five games. 1 is a win for the village.")

# %% [markdown]
# Each row is one game, with the deal's number, the two levels and the result. For comparing, it is
# handier to have all the games of one deal side by side. `pivot` rearranges the table so: one row
# for each deal, and one column for each pair of levels. We multiply by 100, so that a column's mean
# is a win rate in per cent.

# %%
pairs = ["village", "wolves"]
wins = 100 * crossed.pivot(index="game", columns=pairs, values="won")
print(f"Village 0 against Werewolves 0: {mean_interval(wins[0, 0]):.0f}")
print(f"Village 1 against Werewolves 0: {mean_interval(wins[1, 0]):.0f}")

# %% [markdown]
# So `wins[v, w]` holds the results of a village of level `v` against Werewolves of level `w`, and
# these are two of the win rates, with their 95% intervals. The figure shows every pair.

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
ax = panel(3.2, 4)
sns.heatmap(wins.mean().unstack(), annot=True, fmt=".0f", cmap="Blues", cbar=False, ax=ax)
ax.set(xlabel="the Werewolves' level", ylabel="the village's level")
figure("crossed", f"The village's wins at {tables[0].size} seats, in per cent.")

# %% [markdown]
# If higher levels were simply better players, the numbers would rise down each column, and fall
# along each row. Look instead at two diagonals. On the main one, the levels are equal, so the
# Werewolves have tried their lies on the very listener that they face. Just below it, the village
# is one level up, and expects exactly the lies that it hears. Werewolves who are one level up have
# no such edge, since they have tried their lies on the wrong listener.

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
equal = sum(wins[k, k] for k in range(levels + 1)) / (levels + 1)
ahead = sum(wins[k + 1, k] for k in range(levels)) / levels
prose(f"""
The village wins {mean_interval(equal):.0f} per cent of the games on the main diagonal, and
{mean_interval(ahead):.0f} per cent of those just below it.
""")
if not overturned({"the village does better one level up": mean_interval(ahead - equal).low > 0}):
    prose("Each team does well when its model of the other is the right one.")

# %% [markdown]
# ## What is a step up worth?
#
# Each level was built to beat one opponent, its *target*. A village of level 2 knows the lies of
# level 1, so that is its target. Werewolves of level 2 choose their lies for a listener of level 2,
# so that is theirs. It would be no surprise if a level beat its target. The fair test is how it
# does against everyone else.
#
# Take a made-up table of the village's win rates.
#
# | | Werewolves 0 | Werewolves 1 | Werewolves 2 |
# |---|---|---|---|
# | Village 0 | 50 | 60 | 55 |
# | Village 1 | 70 | 50 | 55 |
#
# The village's step from level 0 to level 1 gains 70 − 50 = 20 percentage
# [points](./glossary.md#points) against its target. Against the other two levels it gains −10 and
# 0, or −5 on average. For the Werewolves we compare two columns, and count as their gain whatever
# they take from the village's wins. Against village 1, their step from 0 to 1 gains 70 − 50 = 20.
# Against village 0, it gains 50 − 60 = −10.


# %% tags=["in-page"]
def step_up(wins, team, level, opposing):
    """What a step up to this level gains: against its target, and the rest."""
    gains = {}
    for other in opposing:
        if team == "village":
            gains[other] = wins[level, other] - wins[level - 1, other]
        else:
            gains[other] = wins[other, level - 1] - wins[other, level]
    on_target = gains.pop(level - 1 if team == "village" else level)
    return on_target, sum(gains.values()) / len(gains)


made_up = {(0, 0): 50, (0, 1): 60, (0, 2): 55}
made_up |= {(1, 0): 70, (1, 1): 50, (1, 2): 55}
print("village:", step_up(made_up, "village", 1, [0, 1, 2]))
print("Werewolves:", step_up(made_up, "Werewolves", 1, [0, 1]))

# %% [markdown]
# Those are the four numbers that we found. The same function works on the real `wins`, where each
# entry is a whole column. It then subtracts deal by deal, and returns one gain for each deal. Deals
# are independent, so those gains are just what `mean_interval` needs.

# %%
rows = []
for team in ("village", "Werewolves"):
    for level in range(1, levels + 1):
        on, off = step_up(wins, team, level, range(levels + 1))
        rows.append((team, level, mean_interval(on), mean_interval(off)))

against = ["against its target", "against the other levels"]
steps = pd.DataFrame(rows, columns=["team", "up to level", *against])
show(steps, 1, caption="Points that a step up gains, with 95% intervals.")

# %% [markdown]
# Read each row across. An interval wholly above zero is a clear gain, and one wholly below zero is
# a clear loss. A step that made a player better all round would gain in both columns.
#
# ## The answer

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
on_target, off_target = steps["against its target"], steps["against the other levels"]
pays = sum(gain.low > 0 for gain in on_target)
still_pays = sum(gain.low > 0 for gain in off_target)
costs = sum(gain.high < 0 for gain in off_target)
prose(f"""
We tried {len(steps)} steps up, on {n_games:,} deals at {tables[0].size} seats and by the `{rules}` rules. Against its
target, a step clearly gains in {pays} of them. Against the other levels, it clearly gains in {still_pays},
and clearly loses in {costs}.
""")
claims = {
    "every step up gains against its target": pays == len(steps),
    "most steps lose against the other levels": costs > len(steps) / 2,
}
if not overturned(claims):
    prose("""
    So one more level pays if you know whom you face, and is apt to cost you if you guess wrong. A
    level is a best reply to one opponent, and is not more intelligence.
    """)

# %% [markdown]
# We also learned that:
#
# - Recursive reasoning needs only two functions, called in turn: a listener who applies Bayes' rule
#   to a speaker, and a speaker who takes a softmax over a listener's reactions.
# - Level-k answers the level just below, and can swing for ever. A cognitive hierarchy answers a
#   mix of the lower levels, which steadies it.
# - When a speaker is too complex to write down, we can fit a model to its games.
# - A player should be tested against opponents that it was not built to beat.
#
# [The next chapter](./05_equilibrium.ipynb) looks for play that needs no guess about the other
# side.
#
# ## Further reading
#
# - [Frank and Goodman (2012)](./references.md#frank-and-goodman-2012) use a speaker and a listener
#   like ours to predict what people take a word to refer to. Their speaker wants to be understood,
#   where ours wants to hide.
# - Rosemarie Nagel, "Unraveling in guessing games: an experimental study" (1995), measures how many
#   levels people climb. It is seldom more than two or three.
# - [Camerer et al. (2004)](./references.md#camerer-et-al-2004) fit a cognitive hierarchy to many
#   games. Their mix of levels is not even, but follows a Poisson distribution.
# - Richard McKelvey and Thomas Palfrey, "Quantal response equilibria for normal form games" (1995),
#   study where softmax players come to rest.

# %% [markdown]
# ## Exercises

# %% [markdown]
# ### Exercise 1: Work it out
#
# A toy listener is sure that Werewolves always claim to be a Villager. By hand, how much does it
# suspect a player who claims that? And one who claims the Seer? What should a Werewolf say to it?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# "Villager" gets (2/8 × 1) / (2/8 × 1 + 2/8) = 0.5. "Seer" gets 0, because this listener thinks
# that no Werewolf ever says it. So a Werewolf should claim any card but the Villager, and will be
# trusted completely. The surer a listener is of one lie, the more open it is to all the others.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
always_villager = pd.Series([1, 0, 0, 0, 0], index=CLAIMS)
print(listener(always_villager).to_string())

# %% [markdown]
# ### Exercise 2: Predict
#
# Make the toy speaker less keen, with a rationality of 2. Does level-k still swing?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# No, it settles. A soft reply overshoots by less than the last step did, so the swings die away. At
# the resting point, the speaker is the softmax reply to a listener who expects that very speaker.
# Such a point is called a *quantal response equilibrium*.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
print(climb(2, mixes=False).Villager.round(3).to_list())

# %% [markdown]
# ### Exercise 3: Write it
#
# How suspect does a liar look, on average, to a listener who expects other lies? The Werewolf picks
# its claim by `lies`, and the listener believes that it picks by `expected`. Here `honest` is how
# often an *innocent* player makes each claim, so it sums to one, and you will need to weigh it by
# the 3/4 of players who are innocent.


# %% tags=["attempt", "remove-output"]
def mean_suspicion(lies, expected, honest):
    """Each is an array over the claims. A quarter of all speakers are liars."""
    return ...


check(mean_suspicion)

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# The listener's posterior rests on what it expects: a quarter of `expected`, divided by that plus
# three quarters of `honest`. Multiplying above and below by four tidies that up. The average rests
# on what the liar really does, so we weigh each claim's suspicion by `lies`. For two arrays,
# `a @ b` multiplies them entry by entry, and adds up the products.


# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell", "in-page"]
def mean_suspicion(lies, expected, honest):
    """Each is an array over the claims. A quarter of all speakers are liars."""
    return lies @ (expected / (expected + 3 * honest))


check(mean_suspicion)

# %% [markdown]
# ### Exercise 4: Investigate
#
# Suppose that the Werewolves learn the village's level, and then pick the level that does best
# against it. Which level should the village choose? Use the figure, or `wins`.

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Whichever level the village picks, it will meet the Werewolves who do best against it. So find the
# lowest win rate in each row of the figure, and pick the row in which that is highest. It need not
# be the highest level. Mind the intervals, too: rows that differ by a few points may differ only by
# luck.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
for village in range(levels + 1):
    worst = min(mean_interval(wins[village, w]) for w in range(levels + 1))
    print(f"Level {village} wins at worst {worst:.0f} per cent")

# %% [markdown]
# ### Exercise 5: Investigate
#
# The toy swung back and forth, so that levels two apart lied alike. Do the real Werewolves? Invent
# a measure of how alike two levels' lies are, and apply it to `lies`. What would such a swing mean
# for a village that faces Werewolves three levels below it?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# One measure is the *overlap*: for each sort of lie, take the smaller of the two levels' shares,
# and add those up. It is 1 for the same lies, and 0 for none in common. If level 0 overlaps more
# with level 2 than with level 1, the real ladder swings too. A listener that was fitted to level 2
# is then partly ready for level 0, so look in the figure at village 3 against Werewolves 0. A
# listener remembers only the level just below it, and so forgets the lies that were given up.
# Fitting it to the games of all the lower levels would make a cognitive hierarchy, which is worth
# trying.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
shares = lies.pivot(index="lie", columns="level", values="share").fillna(0)
for low in range(levels):
    for high in range(low + 1, levels):
        overlap = np.minimum(shares[low], shares[high]).sum()
        print(f"Levels {low} and {high}: {overlap:.2f}")
