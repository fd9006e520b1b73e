# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 21. Games with people: running a study
#
# The last experiment of the paper ([Zhang et al., 2025](./references.md#zhang-et-al-2025)) seats
# eight people with the agents, and finds that its own draws the fewest of their votes. Would that
# hold in your class?
#
# People are unlike programs in two ways that matter here. They notice what an experiment is about,
# and each of them is different, so that ten games by one person are not ten pieces of evidence.
# This appendix is a kit for dealing with both: a table to play at, a design, a sample size and the
# analysis. **We had no participants.** Until you set `games_folder`, the "people" on this page are
# **simulated**, and say nothing about real ones.

# %% tags=["parameters"]
seed = 0
games_folder = ""  # the games of your study
agent = "multimind"  # the kind that the claim is about
# The simulated study, which stands in until you have games.
simulated_participants = 8
n_games = 3  # for each of them
n_players = 5
rules = "paper"
deck = []
opponents = "multimind-win,bayes,cloned"  # beside multimind
checkpoint = "auto"  # multimind's model
# The study that you plan, at the paper's table of five.
rate = 0.19  # of a person's votes that the agent draws
games_each = 5
likeness = 0.1  # the correlation between one participant's votes

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Imports
import math

import numpy as np
import pandas as pd
from statsmodels.stats.power import NormalIndPower
from statsmodels.stats.proportion import proportion_effectsize

from multimind.arena import arm_table
from multimind.corpora import read_games
from multimind.display import (
    COLOURS,
    Interval,
    figure,
    mean_interval,
    panel,
    percent_interval,
    prose,
    show,
    use_style,
)
from multimind.exercises import check
from multimind.game import InputError, Phase
from multimind.paths import out_folder
from multimind.play import CONSENT, PERSON, Room, Setup, Sitting
from multimind.players import make_player, player
from multimind.results import announce_run, refuse_parameters, seconds_a_game

use_style()
refuse_parameters(
    globals(), workers="its few games are played one move at a time, as a person would"
)

# %% [markdown]
# ## Play first
#
# You can [play in the book](./play.md) with nothing installed. In JupyterLab the next cell is the
# same table, and `multimind play` opens it in your browser. Those two add a microphone, a camera
# and LLM opponents. The game is saved after every move.

# %% tags=["remove-output"]
Room(out_folder() / "play")

# %% [markdown]
# ## The study
#
# A study should leave only one reason why a person might vote for one kind of agent more than for
# another, which is how they play. It has two main tools. *Blinding* keeps from the participants
# which opponent is which. *Randomising* lets chance settle everything else, such as seats and cards,
# so that no kind is favoured on average. This command starts a table that does both.
#
# ```bash
# multimind play --study --players multimind,multimind-win,bayes,cloned --emotions off --out runs/study
# ```
#
# | What could mislead | What the kit does |
# |---|---|
# | People treat a known AI differently | Opponents have plain names, and are not unmasked after a game |
# | The last speaker is remembered best | Seats and cards are drawn anew for every game |
# | A face label marks out one kind of player | Emotions are on for everyone or for nobody |
# | A bad card is thrown in | An unfinished game is resumed before a new one is dealt |
# | A vote is a crude measure | A participant may give their private suspicion each round |
# | A mistyped code opens another's game | The code is typed twice, and a participant says whether they have played before |
# | One keen player supplies half the games | Intervals are clustered by participant |
#
# Hand out codes, not names. The page is served only to its own computer, so run the same command
# on each one and gather the folders afterwards. Your institution may need to approve the study.
# Participants see this note first, and you can edit it in the folder's `consent.md`:

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# The consent note
print(CONSENT)

# %% [markdown]
# ## Ten games are not ten people
#
# Here is a made-up study, in which three people play four games each. We note a 1 when the person
# votes for our agent.
#
# | Participant | Their four votes | Their mean |
# |---|---|---|
# | P1 | 0, 0, 0, 0 | 0 |
# | P2 | 0, 0, 0, 0 | 0 |
# | P3 | 1, 1, 1, 0 | 0.75 |
#
# The agent draws 3 votes of 12, or 0.25. If we take the twelve games as independent, their standard
# deviation is 0.452, and the [standard error](./glossary.md#standard-error) is 0.452 / √12 = 0.13.
# But all three votes came from one person, who may simply dislike the way it talks. The study turns
# on how many such people there are, and on that we have three observations.
#
# So we take each person's mean first. Those have a standard deviation of 0.433, and a standard
# error of 0.433 / √3 = 0.25, which is nearly twice as large. With only three values, Student's $t$
# is 4.30, so the interval is 0.25 ± 1.08. That is the
# [clustered interval](./glossary.md#clustered-interval) of earlier chapters, which `mean_interval`
# gives when we say who is behind each value.

# %%
twelve, voters = 8 * [0] + [1, 1, 1, 0], np.repeat(["P1", "P2", "P3"], 4)
print(f"By game:        {mean_interval(twelve):.2f}")
print(f"By participant: {mean_interval(twelve, voters):.2f}")

# %% [markdown]
# The second interval is ours. It runs past both 0 and 1, which is the formula's way of saying that
# three people tell us nothing.
#
# ## How many participants?
#
# At the paper's table a person has four opponents, so by chance each draws a quarter of their
# votes. The paper's agent drew 19%. We want enough [power](./glossary.md#power) to tell those
# apart.
#
# First suppose that every vote came from a new person. By [chapter 11](./11_significance.ipynb),
# the gap of 0.06 has to be 2.8 standard errors. A vote has a variance of about 0.22 × 0.78 = 0.17,
# at a rate midway between the two. So we need about 2.8² × 0.17 / 0.06², or some 370 votes.
#
# Now let each person play $m$ games. Let $\rho$ be the [correlation](./glossary.md#correlation)
# between two votes of one person: 0 if people are all alike, and 1 if each always votes the same
# way. Then that person's games are worth only this many independent ones:
#
# $$ \frac{m}{1 + (m - 1) \rho} . $$
#
# The divisor is called the *design effect*. With $\rho = 0.1$, five games are worth 5 / 1.4 = 3.6,
# so we need about 370 / 3.6, or just over a hundred people. However long a person plays, their
# games are never worth more than $1/\rho = 10$. We have no measurement of $\rho$, so the parameter
# `likeness` is a guess, which a pilot study can improve. The code takes the first step from
# statsmodels.


# %%
def participants(rate, games_each):
    """For 80% power at the 5% level, against a quarter."""
    votes = NormalIndPower().solve_power(
        abs(proportion_effectsize(rate, 0.25)), alpha=0.05, power=0.8, ratio=0
    )
    return math.ceil(votes * (1 + (games_each - 1) * likeness) / games_each)


# %% [markdown]
# Here is that number for a few sizes of the effect, and of each person's task.

# %%
if not 0 < rate < 0.25:
    raise InputError(f"rate must be above 0 and below a quarter, which is chance, and not {rate}")
needed = pd.DataFrame(
    {"the agent's share of votes": share}
    | {f"playing {m} each": participants(share, m) for m in sorted({1, games_each, 20})}
    for share in sorted({rate, 0.15, 0.1}, reverse=True)
)
show(needed, digits=2, caption="The participants needed. More games each help less and less.")

# %% [markdown]
# Along a row, more games for each person help less and less. Down a column, a larger effect needs
# far fewer people. If the number is more than you can find, it is better to know now.
#
# ## The analysis
#
# It is wise to write the analysis before the study, and try it on stand-ins. So until you have
# games of your own, a program takes the person's seat. Half of these stand-ins are `bayes` and half
# are `cloned`, so that participants differ, as real ones do.

# %%
planner = player("multimind", budget=100, checkpoint=checkpoint)
table = arm_table(planner, opponents, n_players=n_players, rules=rules, deck=deck)


def stand_in(number, repeat):
    deal = int(np.random.default_rng([seed, number, repeat]).integers(2**53))
    settings = {"seed": deal, "rules": rules, "deck": deck or None, "emotions": False}
    rivals = table.players[:-1]  # the person takes the last one's place
    sitting = Sitting(Setup(rivals, participant=f"P{number}", simulated=True, **settings))
    person = make_player(["bayes", "cloned"][number % 2], np.random.default_rng(deal))
    while (view := sitting.view).phase is not Phase.OVER:
        if view.statements and hasattr(person, "suspicion"):
            sitting.suspect(person.suspicion(view))
        if view.phase is Phase.NIGHT:
            sitting.act(person.night(view))
        elif view.phase is Phase.DAY:
            sitting.say(person.speak(view))
        else:
            sitting.vote(person.vote(view))
    return sitting.record()


# %% [markdown]
# With a `games_folder`, we read your study's games instead, and count each only once.

# %%
if games_folder:
    played = [game for game in read_games(games_folder) if PERSON in (game.kinds or ())]
    once = {(game.group, game.statements, game.votes): game for game in played}.values()
    games = [game for game in once if game.group] or list(once)  # a game with no code is no study's
    if len(games) < len(played):
        print(f"Left out {len(played) - len(games)} games: copies, or with no participant's code.")
else:
    total = simulated_participants * n_games
    announce_run(f"{total:,} games", total * seconds_a_game(table))
    games = [stand_in(n, k) for n in range(simulated_participants) for k in range(n_games)]
if not games:
    raise InputError(f"{games_folder} has no finished game with a person in it")


# %% [markdown]
# Each seat of each game becomes a row, with the measures of the paper's Table 4.


# %%
def seats_of(game):
    person, outcome = game.kinds.index(PERSON), game.replay()
    private = [matrix[person] for matrix in game.suspicion or () if matrix[person]]
    for seat, kind in enumerate(game.kinds):
        theirs = seat != person
        yield {
            "participant": game.group or "no code",
            "game": game.id,
            "player": kind.split(":")[0],
            "wins, %": 100 * outcome.won(seat),
            "votes received": game.votes.count(seat),
            "from the person": float(game.votes[person] == seat) if theirs else np.nan,
            "private suspicion": private[-1][seat] if private and theirs else np.nan,
        }


seats = pd.DataFrame(row for game in games for row in seats_of(game))
source = " and ".join(
    sorted({"simulated participants" if g.source == "simulated" else "people" for g in games})
)

# %% [markdown]
# The unit of this study is the participant, and not the game. With only a few of them, an interval
# cannot be trusted, so below five we give none. Among the stand-ins, only those that are `bayes`
# give a private suspicion.

# %%
long = seats.melt(["participant", "game", "player"], var_name="measure").dropna()
FEWEST = 5  # participants


def by_participant(values, who):
    """The mean, with no interval if too few people, or none who differ, stand behind it."""
    found = mean_interval(values, who)
    is_sound = len(set(who)) >= FEWEST and found.high - found.low > 1e-9
    return found if is_sound else Interval(found.mean, -np.inf, np.inf)


# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Show the table, and draw the figure
def cell(rows):
    if "%" in rows.name[1]:
        return percent_interval(rows.value / 100, rows.participant).text(0)
    return by_participant(rows.value, rows.participant).text()


cells = long.groupby(["player", "measure"]).apply(cell)
caption = f"The paper's Table 4, for {len(games)} games by {seats.participant.nunique()} {source}. Intervals are clustered by participant."
show(cells.unstack()[long.measure.unique()].reset_index(), caption=caption)
ax, rivals = panel(2.8), seats[seats.player != PERSON]
for place, (kind, rows) in enumerate(by_kind := rivals.groupby("player")):
    mean, low, high = by_participant(rows["from the person"], rows.participant)
    each = rows.groupby("participant")["from the person"].mean()
    ax.plot(each, place + np.linspace(0.15, 0.35, len(each)), ".", color="grey")
    reach = [[min(mean - low, 1)], [min(high - mean, 1)]]
    ax.errorbar(mean, place, xerr=reach, fmt="o", color=COLOURS.get(kind))
ax.set_yticks(range(by_kind.ngroups), list(by_kind.groups))
ax.set(
    xlabel="share of the person's votes",
    title=source.capitalize(),
    ylim=(by_kind.ngroups - 0.4, -0.5),
)
figure(
    "people",
    "The share of a participant's votes that each kind drew. A small dot is one participant, and a bar is the 95% interval of the mean.",
)

# %% [markdown]
# In the figure, see how widely the small dots scatter about each mean. Part of that is how people
# differ, and part is the luck of a few games each.
#
# The table has many numbers, and some pair of them will look different by luck. So choose your one
# test before the first game. Ours is [paired](./glossary.md#paired): in each game, we take whether
# the agent drew the person's vote, less the mean for the other kinds. If there are three others and
# one of them drew it, that gap is 0 − 1/3. With four opponents, its mean is zero just when the
# agent draws a quarter of the votes, so this is the test that we sized. Its interval is clustered
# by participant.

# %%
if agent not in set(rivals.player):
    raise InputError(f"agent must be one of {', '.join(by_kind.groups)}, not {agent!r}")
drawn = rivals.pivot_table("from the person", ["participant", "game"], "player")
if len(drawn.columns) < 2:
    raise InputError(f"these games seat only {agent}, so there is nothing to compare it with")
gaps = (drawn[agent] - drawn.drop(columns=agent).mean(axis=1)).dropna()
gap = by_participant(gaps, gaps.index.get_level_values("participant"))

# %% [markdown]
# ## The answer

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
if np.isfinite(gap.low):
    prose(f"""
    Among these {source}, the share of their votes that `{agent}` drew, less that of the other kinds,
    was {gap:.2f}. The claim holds only if that whole interval is below zero.
    """)
else:
    prose(f"These {source} are too few to tell, or too much alike, so `{agent}` cannot be judged.")
prose(f"""
To tell a share of {rate:.0%} from a quarter four times in five, you need about
{participants(rate, games_each)} participants who play {games_each} games each. The paper had
eight.
""")

# %% [markdown]
# For any study with people:
#
# - Blind the participants, and let chance assign the seats and the cards.
# - Count people, and not games. The design effect says what further games are worth.
# - Fix the test and the size beforehand, and try the analysis on stand-ins.
#
# ## Further reading
#
# - Kish, *Survey Sampling* (1965), develops the design effect.
# - Hurlbert, "Pseudoreplication and the Design of Ecological Field Experiments" (1984), shows how
#   often repeated measurements are mistaken for independent ones.
# - Orne, "On the social psychology of the psychological experiment" (1962), describes how
#   participants guess what a study wants, and oblige.
#
# ## Exercises

# %% [markdown]
# ### Exercise 1: Predict
#
# You have time for 120 games. Is it better to have 6 people play 20 each, or 24 play 5?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# More people. A person's twentieth game tells you mostly what their first nineteen did. With a
# correlation of 0.1, the second design is worth twice the first.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
for m in (20, 5):
    print(f"{120 // m} people: worth {120 / (1 + (m - 1) * 0.1):.0f} independent games")

# %% [markdown]
# ### Exercise 2: Write it
#
# Give the standard error of a mean in which each participant counts once, however many games they
# played.


# %% tags=["attempt", "remove-output"]
def participant_error(values, who):
    """`values` has a number for each game, and `who` the participant who played it."""
    return ...


check(participant_error)

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Average within each participant first. Those means are independent, so the usual formula holds
# for them.


# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
def participant_error(values, who):
    """`values` has a number for each game, and `who` the participant who played it."""
    means = pd.Series(values).groupby(list(who)).mean()
    return means.std() / np.sqrt(len(means))


check(participant_error)

# %% [markdown]
# ### Exercise 3: Investigate
#
# Suppose that the agent truly draws `rate` of people's votes. Simulate the paper's study many
# times, with eight people who differ and play $m$ games each, for $m$ of 5, 20 and 100. How often
# is the whole interval below a quarter? With a generator `rng`,
# `rng.beta(9 * rate, 9 * (1 - rate))` draws one person's own rate, in a way that makes
# $\rho = 0.1$. Then `rng.binomial(m, own_rate)` draws its votes for the agent in $m$ games. For
# eight values, Student's $t$ is 2.365.

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# With the paper's rate and a correlation of 0.1, about one time in five at five games each, and a
# hundred games each help only a little. What is left is the difference between people, and only
# more people can average that out.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
rng, weight = np.random.default_rng(seed), 1 / max(likeness, 1e-3) - 1
tastes = rng.beta(rate * weight, (1 - rate) * weight, (2000, 8))  # these give that correlation
for m in (5, 20, 100):
    shares = rng.binomial(m, tastes) / m
    errors = shares.std(1, ddof=1) / np.sqrt(8)
    high = shares.mean(1) + 2.365 * errors  # t, with 7 degrees of freedom
    print(f"{m} games each: {np.mean(high < 0.25):.0%}")

# %% [markdown]
# ### Exercise 4: Think it over
#
# In your study the agent draws clearly fewer votes than the others. A friend says that it merely
# talks less, and that people forget about it. Does the design rule that out? What would?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# It does not. Blinding and randomising show that *something* about the agent's play draws fewer
# votes, but not what. That takes an [ablation](./glossary.md#ablation). Seat the same speaker with
# a random plan, which says about as much, and make that the one comparison. It is also worth
# looking at the wins, since a player that is ignored may be of little use to its team.
