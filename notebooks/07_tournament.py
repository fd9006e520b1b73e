# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Does planning win games?
#
# The paper {cite:p}`zhang2025multimind` reports that its agent wins 49.8% of its games, against
# 42.3% for the best of four LLM baselines. Those are the paper's numbers, for players with an LLM.
# Here we ask the question underneath: with everything else held fixed, does a player win more
# when a belief model plans its words? All the games that we play are **simulated**.

# %% tags=["parameters"]
seed = 0
n_games = 30  # played in this run
players = ["multimind", "multimind-win", "bayes", "silent", "random"]
games_file = ""  # games to rank instead of those, such as an LLM's
rules = "paper"  # paper or official
checkpoint = "selfplay"  # the planners' model: a shipped name, or a path
budget = 500
depth = 3
emotions = "both"  # both, face, tone, none, fixed or random
workers = 2
# The recorded experiments. Change one of these or a setting above, and its experiment runs now.
arms = ["random", "silent", "bayes", "multimind", "multimind-win"]
arm_games = 5000
mixed_players = ["multimind", "multimind-win", "bayes", "cloned", "silent"]
mixed_games = 800
habit_games = 1000
all_gpt4_games = False  # True fits `cloned` to all the games in your copy of the corpus

# %% tags=["hide-input"]
import json
import re
from collections import Counter, defaultdict

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from statsmodels.discrete.conditional_models import ConditionalLogit

from multimind.arena import (
    Table,
    compare,
    fallback_warning,
    play_arm,
    play_games,
    rate_interval,
    results,
    seat_rows,
    standings,
)
from multimind.corpora import part_folder, read_games, study_games
from multimind.display import (
    COLOURS,
    Interval,
    change,
    interval,
    keep_figure,
    mean_interval,
    show,
    use_style,
    verdict,
)
from multimind.exercises import check
from multimind.game import ACCUSATIONS, Role, recorded_view
from multimind.paths import product
from multimind.perceiver import perceive
from multimind.players import cloned, signs

use_style()

# %% [markdown]
# ## One table
#
# | Player | Talks | Votes |
# |---|---|---|
# | `random` | at random | at random |
# | `silent` | not at all | on its posterior |
# | `bayes` | claims, bluffs and accuses by script | on its posterior |
# | `multimind` | as the paper's search plans, to be suspected least | on its posterior |
# | `multimind-win` | as [our planner](./12_beyond.ipynb) plans, for its team to win | as it plans |
#
# We start with one of each, moving on a seat with every game. A draw counts as no win.


# %%
USUAL = {"checkpoint": "selfplay", "budget": 500, "depth": 3, "emotions": "both"}
MODELS = ["selfplay", "insider", "cloned"]


def seated(kind):
    """A kind of player. Both planners take any of these settings that you have changed."""
    options = {"checkpoint": checkpoint, "budget": budget, "depth": depth, "emotions": emotions}
    changes = "".join(f":{name}={v}" for name, v in options.items() if v != USUAL[name])
    return kind + changes if kind in ("multimind", "multimind-win") else kind


kinds = {seated(kind): kind for kind in players}
table = Table([seated(kind) for kind in players], seed + 100, rules)
games = list(read_games(games_file) if games_file else play_games(table, n_games, workers=workers))
live = seat_rows(games).replace({"player": kinds})
ranking = standings(live)
show(ranking)
if caution := fallback_warning(live):
    print(caution)

# %% [markdown]
# After these {eval}`len(games)` games ({eval}`games[0].source`), the intervals are about
# {eval}`f"{100 * (ranking.high - ranking.low).mean():.0f}"` points wide, and the paper's gain is 7.5.
# We need many more games, and a design that wastes none of them. We also need opponents that the
# planner's model has never seen.
#
# ## An opponent cloned from GPT-4
#
# The belief model learned from `bayes` players, so beating them proves little. `cloned` is fitted
# instead to the **GPT-4** games of {cite:t}`jin2024learning`, as our perceiver reads them. It has no
# posterior, only three kinds of habit:
#
# - how often it tells the truth, lies or keeps quiet about its card;
# - a multinomial logit for what it says of each other player;
# - a conditional logit for its vote.
#
# Both logits read simple signs, such as "claims another's card" or "accused me".


# %% tags=["hide-input"]
def turns(games):
    """Each statement, with what its speaker knew just before making it."""
    for game in games:
        for heard, statement in enumerate(game.statements):
            yield recorded_view(game, statement.speaker, heard), statement


def shares(counts):
    return {name: round(count / counts.total(), 4) for name, count in sorted(counts.items())}


def fit_claims(games):
    claims, lies, details = defaultdict(Counter), Counter(), defaultdict(list)
    for view, statement in turns(games):
        role, before = signs.claim_in(statement), signs.claims(view)[view.seat]
        choice = "truth" if role is view.card else "same lie" if role is before else "new lie"
        claims[signs.situation(view)][choice if role else "nothing"] += 1
        if role and choice == "new lie":
            lies[role] += 1
        if role:
            report = statement.report
            details[role].append(bool(report and (report.seats or report.seen)))
    return {
        "claims": {situation: shares(counts) for situation, counts in sorted(claims.items())},
        "lies": shares(lies),
        "details": {role: round(np.mean(told), 4) for role, told in sorted(details.items())},
    }


def fit_stances(games):
    x, y = [], []
    for view, statement in turns(games):
        x += list(signs.stance_inputs(view)[view.others])
        for seat in view.others:
            said = [action for action, target in statement.acts if target == seat]
            found = [action in said for action in ("point_as_werewolf", "oppose", "support")]
            y.append(1 + np.argmax([*found, True]) if said else 0)  # in the order of STANCES
    return (
        LogisticRegression(fit_intercept=False, max_iter=1000).fit(x, y).coef_.T.round(4).tolist()
    )


def fit_votes(games):
    ballots = [(recorded_view(g, voter), target) for g in games for voter, target in g.cast_votes()]
    x = np.vstack([signs.signs(view)[view.others] for view, _ in ballots])
    y = np.concatenate([np.equal(view.others, target) for view, target in ballots])
    # Two made-up votes for each sign, one for it and one against, keep rare signs finite.
    prior = np.eye(x.shape[1]).repeat(4, 0) * np.tile([1, 0, 1, 0], x.shape[1])[:, None]
    groups = [*np.arange(len(ballots)).repeat(4), *(-1 - np.arange(len(prior)) // 2)]
    y = [*y, *np.tile([1, 0, 0, 1], x.shape[1])]
    fit = ConditionalLogit(np.array(y, int), np.vstack([x, prior]), groups=np.array(groups))
    return fit.fit(maxiter=500).params.round(4).tolist()


# %%
def habits_of(game, player):
    """One row for each seat: what it claimed, whom it accused, and how the vote went."""
    outcome, votes = game.replay(), dict(game.cast_votes())
    for seat, card in enumerate(game.dealt):
        said = [s for s in game.statements if s.speaker == seat]
        roles = list(filter(None, map(signs.claim_in, said)))
        lied = float(roles[0] is not card) if roles else np.nan
        accusations = [a in ACCUSATIONS and t != seat for s in said for a, t in s.acts]
        village = seat in votes and outcome.final[seat] is not Role.WEREWOLF
        yield {
            "player": player,
            "game": game.id,
            "deal": game.group or game.id,
            "seat": seat,
            "claims a role": float(bool(roles)),
            "first claim false, dealt Werewolf": lied if card is Role.WEREWOLF else np.nan,
            "first claim false, others": np.nan if card is Role.WEREWOLF else lied,
            "accusations a statement": sum(accusations) / len(said),
            "village votes that hit a Werewolf": (
                float(outcome.final[votes[seat]] is Role.WEREWOLF) if village else np.nan
            ),
            "village wins": float("village" in outcome.winners),
        }


def clone(everything, fit):
    games = [perceive(game) for _, game in study_games("gpt4", everything=everything)]
    if fit:
        looks = [m for g in games for m, c in zip(g.night, g.dealt, strict=True) if c is Role.SEER]
        habits = {"format": cloned.FORMAT, **fit_claims(games)}
        habits["seer looks at the centre"] = round(np.mean([not m.seats for m in looks if m]), 4)
        habits |= {"stances": fit_stances(games), "vote": fit_votes(games)}
        product("data/models/cloned.json").write_text(json.dumps(habits) + "\n", "utf-8")
    return pd.DataFrame(row for game in games for row in habits_of(game, "GPT-4"))


def simulate(games, seed):
    tables = {kind: Table([kind] * 5, seed + 200) for kind in ("cloned", "bayes")}
    played = ((g, kind) for kind, t in tables.items() for g in play_games(t, games, progress=False))
    return pd.DataFrame(row for game, kind in played for row in habits_of(game, kind))


# %%
real = results(
    "habits-gpt4",
    clone,
    {"everything": all_gpt4_games, "fit": True},
    models=["perceiver", "cloned"],
    corpora=[part_folder("gpt4")],
    sample={"fit": False},
)

# %%
settings = {"games": habit_games, "seed": seed}
ours = results("habits-simulated", simulate, settings, models=["cloned"], sample={"games": 5})

# %% tags=["hide-input"]
habits = pd.concat([real, ours]).melt(["player", "game", "deal", "seat"], var_name="habit").dropna()
cells = habits.groupby(["habit", "player"]).apply(lambda h: interval(h.value, h.deal))
show(cells.unstack().loc[habits.habit.unique(), ["GPT-4", "cloned", "bayes"]].reset_index())

# %% tags=["remove-cell"]
means = habits.pivot_table("value", "habit", "player")
closer = ((means.cloned - means["GPT-4"]).abs() < (means.bayes - means["GPT-4"]).abs()).sum()
hits = means.loc["village votes that hit a Werewolf"]

# %% [markdown]
# Intervals are clustered by deal. `cloned` is nearer to GPT-4 than `bayes` is on {eval}`closer` of
# these {eval}`len(means)` counts. The last two rows were not fitted: they come out of five clones
# talking to each other. Their village finds a Werewolf with {eval}`f"{hits.cloned:.0%}"` of its
# votes, and GPT-4's with {eval}`f"{hits['GPT-4']:.0%}"`. We leave both opponents as they are.
#
# ## The paper's Table 1, for our players
#
# The paper seats its five kinds at random, so that a game may have two of one kind and none of
# another. We do the same for {eval}`f"{mixed_games:,}"` games, and split the seats by the team
# that they ended on.


# %%
def play_mixed(kinds, games, seed, rules, work=None):
    table = Table(list(kinds), seed, rules, seating="random")
    rows = seat_rows(play_games(table, games, workers=workers, out=work, progress=games > 50))
    return rows.replace({"player": kinds})


# %%
settings = {"kinds": {seated(kind): kind for kind in mixed_players}, "games": mixed_games}
settings |= {"seed": seed + 6100, "rules": rules}
mixed = results("table-1", play_mixed, settings, models=MODELS, sample={"games": 3})


# %% tags=["hide-input"]
def rate(rows):
    low, high = rate_interval(rows.won, rows.game)
    return Interval(100 * rows.won.mean(), 100 * low, 100 * high).text(0)


def line(kind, rows):
    cells = {"player": kind, "seats": len(rows), "wins, %": rate(rows)}
    for team, part in rows.groupby("team"):
        cells |= {f"as {team}": rate(part), f"votes as {team}": part.votes_received.mean()}
    return cells


order = mixed.groupby("player").won.mean().sort_values(ascending=False).index
show(pd.DataFrame(line(kind, mixed[mixed.player == kind]) for kind in order), digits=2)

# %% [markdown]
# Head to head, we look only at pairs of seats that ended on opposite teams. A cell is how often the
# row's kind won such a meeting, in per cent. Intervals are clustered by game.

# %% tags=["hide-input"]
meetings = mixed.merge(mixed, on="game", suffixes=("", "_rival"))
meetings = meetings.query("team != team_rival and player != player_rival")
duels = pd.Series({pair: rate(rows) for pair, rows in meetings.groupby(["player", "player_rival"])})
duels = duels.unstack().reindex(index=order, columns=order)
show(duels.rename_axis(index="wins against", columns=None).reset_index())

# %% [markdown]
# ## One seat at a time
#
# At a mixed table a player's luck includes who else turned up. So for our main comparison each
# player in turn joins four opponents of one kind. Every arm meets the same
# {eval}`f"{arm_games:,}"` deals in the same seats, and makes the same night moves, so we can compare
# them game by game. The comparisons, their sizes and their seed were
# [fixed before the run](./plan.md).


# %%
def one_arm(kind, opponent, games, seed, rules, work=None):
    return play_arm(kind, opponent, games, seed=seed, rules=rules, workers=workers, out=work)


def arm(kind, opponent):
    settings = {"kind": seated(kind), "opponent": opponent, "games": arm_games}
    settings |= {"seed": seed + 6000, "rules": rules}
    name = "arm-" + re.sub(r"\W+", "-", f"{kind.split(':')[0]}-{opponent}")
    needs = {"multimind": checkpoint, "multimind-win": "insider", "cloned": "cloned"}
    models = [needs[each] for each in (kind, opponent) if each in needs]
    rows = results(name, one_arm, settings, models=models, sample={"games": 4})
    return rows.assign(player=kind, opponent=opponent)


# %%
everyone = list(dict.fromkeys([*arms, "bayes"]))
seats = pd.concat([arm(kind, rival) for rival in ("bayes", "cloned") for kind in everyone])

# %%
# | label: fig-tournament
# | caption: Win rate and votes received in one seat among four opponents, with 95% intervals. Every arm plays the same deals.
fig, axes = plt.subplots(2, 2, figsize=(8, 4.4), sharey=True, sharex="col")
settings = {"bayes": "among bayes (in distribution)", "cloned": "among cloned (held out)"}
for pair, (opponent, title) in zip(axes, settings.items(), strict=True):
    for ax, column in zip(pair, ["won", "votes_received"], strict=True):
        for place, kind in enumerate(everyone):
            rows = seats[(seats.player == kind) & (seats.opponent == opponent)]
            mean, low, high = mean_interval(rows[column])
            colour = COLOURS.get(kind.split(":")[0])
            ax.errorbar(mean, place, xerr=[[mean - low], [high - mean]], fmt="o", color=colour)
        ax.set(title=title, ylim=(len(everyone) - 0.5, -0.5))
        ax.set_yticks(range(len(everyone)), everyone)
axes[1, 0].set(xlabel="win rate")
axes[1, 1].set(xlabel="votes received a game")
keep_figure("tournament")

# %% [markdown]
# The intervals in [](#fig-tournament) treat each arm alone. The paired differences from `bayes`
# are tighter, because the luck of the deal cancels. We also split the wins by the team that the
# seat ended on.

# %% tags=["hide-input"]
by_arm = dict(list(seats.groupby(["opponent", "player"], sort=False)))
over_bayes = {
    (opponent, kind): compare(rows, by_arm[opponent, "bayes"])
    for (opponent, kind), rows in by_arm.items()
}
show(
    pd.DataFrame(
        {"among": opponent, "player": kind, "wins %": 100 * rows.won.mean()}
        | {f"as {team}": 100 * part.won.mean() for team, part in rows.groupby("team")}
        | {
            title: ""
            if kind == "bayes"
            else change(over_bayes[opponent, kind], measure).text(digits)
            for title, measure, digits in [
                ("points over bayes", "won", 1),
                ("votes over bayes", "votes_received", 2),
            ]
        }
        for (opponent, kind), rows in by_arm.items()
    ),
    digits=1,
)


# %% [markdown]
# Why might the paper's planner do worse than a script? Its reward looks one statement ahead, through a model
# that hears no night reports, and the search seeks out that model's mistakes. One symptom is easy to
# count in the games at the top of this page: how often a player claims more than one role. A `bayes`
# listener holds that against the speaker, and a clone hardly notices.


# %%
def claims_made(game):
    for seat, kind in enumerate(game.kinds or game.players):
        acts = [act for s in game.statements if s.speaker == seat for act in s.acts or ()]
        roles = {act.action.role for act in acts if act.target == seat}
        yield {"game": game.id, "player": kinds.get(kind, kind), "several": int(len(roles) > 1)}


claims = pd.DataFrame(row for game in games for row in claims_made(game)).groupby("player")
several = claims.apply(
    lambda r: Interval(r.several.mean(), *rate_interval(r.several, r.game)).text()
)
show(several.rename("share of games in which it claims several roles").reset_index())


# %% tags=["remove-cell"]
def wins(kind, opponent, measure="won", words=("wins more than", "wins less than"), unit="points"):
    if (opponent, kind) not in by_arm:
        return "was not compared with bayes"
    found = change(over_bayes[opponent, kind], measure)
    word = verdict(found, *words, "cannot be told from")
    return f"{word} bayes, at {found.text(1 if measure == 'won' else 2)} {unit}"


def votes(kind, opponent):
    return wins(kind, opponent, "votes_received", ("draws more than", "draws fewer than"), "a game")


# %% [markdown]
# ## The answer
#
# The floors first. Among `bayes` players, `silent` {eval}`wins("silent", "bayes")`, and `random`
# {eval}`wins("random", "bayes")`.
#
# The paper's agent, `multimind`, {eval}`wins("multimind", "bayes")` among the opponents that its
# model learned from. Among the held-out clones it {eval}`wins("multimind", "cloned")`. What it
# plans for is to escape suspicion, and in votes it {eval}`votes("multimind", "bayes")` in
# distribution, and {eval}`votes("multimind", "cloned")` held out.
#
# `multimind-win` {eval}`wins("multimind-win", "bayes")` in distribution, and
# {eval}`wins("multimind-win", "cloned")` held out. A model of other minds is a model of *some* minds, and the
# gap between those two numbers is how much of its skill belongs to the opponents that it learned from.
#
# One handicap is built into the paper's design: its planner can only say the eight actions, while
# `bayes` also reports its night. [The ablations](./09_ablations.ipynb) take that away. And none of this ranks the paper's LLM agent: that takes
# [a model of your own](./14_replication.ipynb).

# %% [markdown]
# ## Exercises
#
# :::{exercise} Predict
# Five copies of one player share a table. Does each win half of its games? Work it out from the
# games of `bayes` among `bayes`.
# :::

# %% tags=["solution", "hide-cell"]
# No. The teams differ in size and in luck, and a draw is a win for nobody.
alike = by_arm["bayes", "bayes"]
print("It wins", interval(100 * alike.won, digits=1), "per cent.")
show(alike.groupby("team").won.agg(seats="size", win_rate="mean").reset_index())

# %% [markdown]
# :::{exercise} Write it
# Give the standard error of a paired difference.
# :::


# %% tags=["attempt", "remove-output"]
def paired_error(first, second):
    """Two arrays of results, on the same deals in the same order."""
    return ...


check(paired_error)


# %% tags=["solution", "hide-cell"]
def paired_error(first, second):
    """Two arrays of results, on the same deals in the same order."""
    gaps = first - second
    return gaps.std(ddof=1) / np.sqrt(len(gaps))


check(paired_error)

# %% [markdown]
# :::{exercise} Investigate
# With which cards does the paper's planner fall furthest behind `bayes`? What do those cards have
# in common?
# :::

# %% tags=["solution", "hide-cell"]
# Look at whether a card gives its holder a night to report, which the eight actions cannot do.
script = by_arm["bayes", "bayes"]
planner = by_arm.get(("bayes", "multimind"), script)
gaps = (100 * (planner.won - script.won)).groupby(script.dealt)
show(pd.DataFrame({"dealt": card, "points": interval(gap, digits=0)} for card, gap in gaps))
