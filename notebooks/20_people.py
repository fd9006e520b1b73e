# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 20. Games with people: running a study
#
# The last experiment of the paper ([Zhang et al., 2025](./references.md#zhang-et-al-2025)) seats
# eight people with the agents, and finds that its own draws the fewest votes. Would that hold in
# your class? This chapter is a kit for finding out: a table to play at, a design, a sample size
# and the analysis. **We had no participants.** Until you set `games_folder`, the "people" on this
# page are **simulated**, and say nothing about real ones.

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
# ## How many participants?
#
# At the paper's table a person has four opponents, so by chance each draws a quarter of their votes.
# The paper's agent drew 19%. We want enough [power](./glossary.md#power) to tell those apart.
#
# One person's games resemble each other. With a correlation of $\rho$ among them, $m$ games are
# worth only this many independent ones:
#
# $$ \frac{m}{1 + (m - 1) \rho} $$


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
# ## The analysis
#
# Until you have games of your own, a program takes the person's seat. Half of these stand-ins are
# `bayes` and half are `cloned`, so that participants differ, as real ones do.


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
# The unit of this study is the participant, and not the game. With only a few of them, an interval cannot be
# trusted, so we give none.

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
# Choose your one test before the first game. Ours sets the agent against the mean of the other
# kinds, in the same game, with an interval [clustered](./glossary.md#clustered-interval) by
# participant.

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
# Suppose that the agent truly draws `rate` of people's votes. Simulate the paper's study with
# eight people who differ. How often is the effect found?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# With the paper's rate and a correlation of 0.1, about one time in five, and a hundred games each would
# hardly help. What is left is the difference between people, and only more people can average that out.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
rng, weight = np.random.default_rng(seed), 1 / max(likeness, 1e-3) - 1
tastes = rng.beta(rate * weight, (1 - rate) * weight, (2000, 8))  # these give that correlation
for m in (5, 20, 100):
    shares = rng.binomial(m, tastes) / m
    errors = shares.std(1, ddof=1) / np.sqrt(8)
    high = shares.mean(1) + 2.365 * errors  # t, with 7 degrees of freedom
    print(f"{m} games each: {np.mean(high < 0.25):.0%}")
