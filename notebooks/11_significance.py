# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 11. Statistical significance: power, and which differences are real
#
# A win rate is a coin that has been tossed a few hundred times.
# [The last chapter](./11_significance.ipynb) found that the paper's games
# ([Zhang et al., 2025](./references.md#zhang-et-al-2025)) are too few for several of its claims.
# How many would they need? Then we turn the same scrutiny on ourselves. What survives once we
# count how many things we tried, and do our own intervals hold? The first section uses **the
# paper's** numbers, and the rest use ours.

# %% tags=["parameters"]
seed = 0
alpha = 0.05  # for the power curves and the corrections
power = 0.8
block = 50  # games in each of the simulated experiments
draws = 300
workers = 2
# The recorded experiment. Change this or the seed, and it runs now.
twin_games = 10000

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Imports
import hashlib
from itertools import product

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.power import NormalIndPower
from statsmodels.stats.proportion import (
    proportion_confint,
    proportion_effectsize,
    proportions_ztest,
)
from statsmodels.stats.weightstats import DescrStatsW

from multimind.arena import Table, compare, play_games, rate_interval, recorded, results
from multimind.arena.seeds import seeded_difference
from multimind.display import (
    Interval,
    PowerCalculator,
    figure,
    knobs,
    overturned,
    panel,
    percent_interval,
    prose,
    show,
    use_style,
)
from multimind.exercises import check
from multimind.players import BayesPlayer
from multimind.players.population import FAMILIES

use_style()

# %% [markdown]
# ## How many games would it take?
#
# [Power](./glossary.md#power) is the chance that an experiment finds a difference that is really
# there. It grows with the size of the difference, and with the square root of the number of games.
# For two rates $p_1$ and $p_2$, the size is
#
# $$ h = 2 \, \arcsin \sqrt{p_1} - 2 \, \arcsin \sqrt{p_2} . $$
#
# With $n$ independent seats in each arm and a test at the 5% level, the power is then about
#
# $$ \Phi\left( h \sqrt{n / 2} - 1.96 \right) , $$
#
# where $\Phi$ is the normal distribution function. It is usual to ask for 80%.


# %%
def needed(rate, other_rate):
    return NormalIndPower().solve_power(
        proportion_effectsize(rate, other_rate), alpha=alpha, power=power
    )


def achieved(rate, other_rate, seats):
    return NormalIndPower().power(proportion_effectsize(rate, other_rate), seats, alpha)


# %%
claims = [
    ("Table 1: against the best baseline", 0.498, 424, 0.423),
    ("Table 3: MCTS against breadth-first search", 0.66, 100, 0.61),
    ("Figure 5: with faces and tones, and without", 103 / 160, 160, 100 / 160),
]
powers = pd.DataFrame(
    {
        "claim": name,
        "seats an arm": n,
        "power": achieved(a, b, n),
        "seats needed": round(needed(a, b)),
    }
    for name, a, n, b in claims
)
show(powers, digits=2, caption="Three of the paper's experiments, if their differences are real.")

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
ax, sizes = panel(), np.geomspace(20, 10000, 60)
for _, a, n, b in claims[:2]:
    (line,) = ax.plot(sizes, achieved(a, b, sizes), label=f"{a:.1%} and {b:.1%}")
    ax.plot(n, achieved(a, b, n), "o", color=line.get_color())
ax.plot(sizes, achieved(0.52, 0.5, sizes), "--", label="52% and 50%")
ax.axhline(power, color="grey", lw=1)
ax.set(xscale="log", xlabel="independent seats an arm", ylabel="power", ylim=(0, 1))
ax.legend(loc="upper left", frameon=True, framealpha=1, edgecolor="none", fontsize="small")
figure(
    "power",
    "The chance of finding a true difference, by the size of the experiment. The dots are the paper's two experiments, and both are short of the line at 80%.",
)

# %% [markdown]
# ### The power calculator
#
# Try your own numbers. The last knob is for [paired](./glossary.md#paired) games: the more alike
# two arms' results are, game by game, the fewer games it takes.

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# The calculator
PowerCalculator(49.8, 42.3, 424)

# %% [markdown]
# In JupyterLab, the next cell has the same knobs on statsmodels.


# %% jupyter={"source_hidden": true} tags=["hide-input", "remove-output"]
# Controls for JupyterLab
def calculate(one=0.5, other=0.42, games=420, correlation=0.0):
    return f"Power: {achieved(one, other, games / (1 - correlation)):.0%}"


RATE = (0.01, 0.99, 0.01)
knobs(calculate, one=RATE, other=RATE, games=(10, 5000, 10), correlation=(0, 0.9, 0.05))

# %% [markdown]
# ## Four tests of one difference
#
# Take two arms of [the tournament](./11_significance.ipynb): `multimind` and `bayes`, both among
# `bayes`. Each pair of their games shares a deal, a seat and a night.

# %%
ours, script = recorded("arm-multimind-bayes"), recorded("arm-bayes-bayes")
agreement = pd.crosstab(ours.won.rename("multimind won"), script.won.rename("bayes won"))
print(agreement)

# %% [markdown]
# Only the games in which the two differ carry any evidence. McNemar's test
# ([McNemar, 1947](./references.md#mcnemar-1947)) looks at just those. The paired $t$ test, which
# the book's `compare` uses, works on each game's difference. A logistic model also adjusts for the
# card and the seat. The unpaired test throws the pairing away.

# %%
both = pd.concat([ours.assign(planned=1), script.assign(planned=0)], ignore_index=True)
model = smf.logit("won ~ planned + C(dealt, Treatment('villager')) + C(seat)", both)
fit = model.fit(cov_type="cluster", cov_kwds={"groups": pd.factorize(both.game)[0]}, disp=False)
tests = {
    "unpaired z": proportions_ztest([ours.won.sum(), script.won.sum()], [len(ours)] * 2)[1],
    "McNemar, exact": mcnemar(agreement).pvalue,
    "paired t": compare(ours, script).p["won"],
    "logistic, clustered": fit.pvalues["planned"],
}
print(*(f"{name}: p = {p:.2g}" for name, p in tests.items()), sep="\n")

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
likeness = ours.won.corr(script.won)
prose(f"""
The unpaired test is the least sure. The two arms' results have a
correlation of {likeness:.2f}, so pairing saves {likeness:.0%} of the games.
""")

# %% [markdown]
# ## Counting what we tried
#
# Make twenty comparisons between equals, and one of them will probably look real.
# [Holm's method](./glossary.md#holms-method) ([Holm, 1979](./references.md#holm-1979)) keeps the
# chance of *any* false finding in a family of tests below 5%. It multiplies the smallest of $m$
# p-values by $m$, the next by $m - 1$, and so on.

# %%
print(multipletests([0.001, 0.02, 0.04, 0.3], method="holm")[1])

# %% [markdown]
# Three of those four looked clear alone, and one survives. We now do that to this book, and
# [the scorecard](./00_scorecard.ipynb) takes its verdicts from here. Every test comes down to a list
# of differences, some of which may belong together.


# %%
def tested(family, name, gaps, measure="won", clusters=None):
    groups = pd.factorize(gaps.index if clusters is None else clusters)[0]
    fit = smf.ols("gap ~ 1", {"gap": gaps.to_numpy()}).fit(
        cov_type="cluster", cov_kwds={"groups": groups}, use_t=True
    )
    found = Interval(gaps.mean(), *fit.conf_int().iloc[0])._asdict() | {"p": fit.pvalues.iloc[0]}
    return {"family": family, "comparison": name, "measure": measure} | found


def paired(family, arms, pairs, where="", measures=("won",)):
    for (one, other), measure in product(pairs, measures):
        first, second = (arms[name].groupby("game")[measure].mean() for name in (one, other))
        gaps = (first - second).dropna() * (100 if measure == "won" else 1)
        yield tested(family, f"{one} less {other}{where}", gaps, measure)


def each_less(control, arms):
    return [(name, control) for name in arms if name != control]


# %% [markdown]
# These families were [planned in advance](./plan.md).

# %%
BOTH = ("won", "votes_received")


def single_seats():
    for table in ("bayes", "cloned"):
        controls = ["bayes", "random-plan", "silent"]
        arms = {k: recorded(f"arm-{k}-{table}") for k in ["multimind", "paper-recipe", *controls]}
        pairs = [*product(["multimind"], controls), ("paper-recipe", "bayes")]
        yield from paired("the tournament", arms, pairs, f", among {table}", BOTH)
    names = "bayes,no plan,ours,perfect search,onlooker,oracle,oracle for the win".split(",")
    arms = {name: recorded(f"ceiling-{number}") for number, name in enumerate(names)}
    pairs = [*each_less("no plan", names[2:]), ("no plan", "bayes"), *each_less("ours", names[3:6])]
    yield from paired("the ceiling", arms, [*pairs, (names[6], "oracle")])
    parts = [f"{search} search" for search in ("random", "depth-first", "breadth-first", "greedy")]
    parts = ["the agent", *parts, "budget 50", "budget 5", "depth 1", "for the win"]
    senses = ["reads and chooses", "only reads", "only chooses", "neither"]
    for family, names in {"ablations": parts, "faces and tones": senses}.items():
        arms = {name: recorded(f"ablation-{name.replace(' ', '-')}") for name in names}
        yield from paired(family, arms, product(names[:1], names[1:]))


# %%
def whole_teams():
    speakers = ["no plan", "random plan", "untrained plan", "MCTS plan"]
    variants = ["MCTS, 200", "MCTS, 1000", "random, 500", "depth-first, 500", "breadth-first, 500"]
    files = [name.split()[0] for name in speakers] + [name.replace(", ", "-") for name in variants]
    cells = pd.concat(recorded(f"teams-{name.lower()}") for name in files)
    sides = {}
    for team, other in {"village": "werewolf", "werewolf": "village"}.items():
        sides[team] = dict(
            list(cells[(cells.team == team) & (cells[other] == "no plan")].groupby(team))
        )
        pairs = product(speakers[-1:], speakers[:-1])
        yield from paired("whole teams", sides[team], pairs, f", as the {team}", BOTH)
    both = {
        name: pd.concat(side[name] for side in sides.values()) for name in [speakers[-1], *variants]
    }
    yield from paired("whole teams", both, product(speakers[-1:], variants), measures=BOTH)

    files = {"no plan": "no", "a random plan": "random", "MCTS plan": "mcts"}
    files |= {"the script": "script", "Foresight": "foresight"}
    deals = {
        k: recorded(f"teams-deals-{v}").assign(game=lambda rows: rows.deal)
        for k, v in files.items()
    }
    hard = sides["village"] | {
        k: recorded(f"teams-{files[k]}") for k in ("the script", "Foresight")
    }
    pairs = [*each_less("no plan", files), ("MCTS plan", "the script")]
    yield from paired("fixed deals", deals, pairs, ", in 100 deals")
    yield from paired("fixed deals", hard, pairs[2:], ", in the hard deal")


# %%
def trained_agents():
    """These intervals also cover the luck of training."""
    against = [("no plan", "bayes", "ceiling-1"), ("our first model", "bayes", "ceiling-2")]
    against += [("no plan", table, f"foresight-{table}-4") for table in ("cloned", "population")]
    for other, table, file in [*against, ("the onlooker", "bayes", "ceiling-4")]:
        seeds = np.array([100 * recorded(f"foresight-{table}-{k}").won for k in range(3)])
        found = seeded_difference(seeds, np.array([100 * recorded(file).won]))
        about = {"family": "Foresight", "comparison": f"Foresight less {other}, among {table}"}
        yield about | {"measure": "won", "mean": found.pop("difference")} | found
    for seats in (5, 7):
        rows = pd.concat(
            {name: recorded(f"beyond-among-{name}-{seats}") for name in FAMILIES}, names=["family"]
        )
        wins = 100 * rows.reset_index().pivot(index=["family", "game"], columns="arm", values="won")
        for control, tests in {
            "script": "strangers",
            "bayes": "strangers",
            "no forecast": "its forecast",
        }.items():
            by_family = (wins.ours - wins[control]).groupby("family")
            yield tested(tests, name := f"ours less {control}, {seats} seats", by_family.mean())
            for family, gaps in by_family if control == "script" else ():
                yield tested("each family", f"{name}, among {family}", gaps)
        if seats == 5:
            gaps = (wins.script - wins.bayes).groupby("family").mean()
            yield tested("the script, which only describes", "script less bayes, 5 seats", gaps)


# %%
def other_tables():
    """These cover only the luck of the deals."""
    for seats in (4, 5, 6, 7):
        arms = dict(list(recorded(f"foresight-seats-{seats}").groupby("arm")))
        yield from paired("any table", arms, [("plan", "no plan")], f", {seats} seats")
    watched = recorded("beyond-watched").rename(columns={"number": "game"})
    for listeners, controls in {"naive": ["bayes"], "fitted": ["bayes", "script"]}.items():
        arms = dict(list(watched[watched.listeners == listeners].groupby("player")))
        yield from paired(
            "seen through", arms, product(["ours"], controls), f", among {listeners} listeners"
        )


# %% [markdown]
# These were not planned, so they count for less.


# %%
def saves(name, chances, rivals, groups):
    return tested("forecasts", name, np.log(chances.clip(1e-6) / rivals.clip(1e-6)), "nats", groups)


def forecasts():
    votes = pd.concat([recorded("votes-llm"), recorded("votes-people")]).query("voted == 1")
    for part, percent in {"GPT-4": 100, "YouTube": 80, "Ego4D": 80}.items():
        rows = votes[(votes.part == part) & (votes.percent == percent)]
        p = rows.pivot(index=["group", "game", "voter"], columns="method", values="p").reset_index()
        for rival in ("chance", "keywords"):
            yield saves(f"over {rival}, on {part}", p["fine-tuned"], p[rival], p.group)
    for (part, task), p in (
        recorded("forecasts-folds").query("model == 'fold'").groupby(["part", "task"])
    ):
        yield saves(f"pooled over keywords, on {part}'s {task}", p.pooled, p.keywords, p.group)
    rows, keys = (
        recorded("minds-suspects").query("top == 1"),
        ["group", "game", "heard", "observer", "chance"],
    )
    p = rows.pivot(index=keys, columns="method", values="p").reset_index()
    for method, rival in product(
        ["paper's recipe", "self-play, then answers"], ["chance", "keywords"]
    ):
        yield saves(f"{method} over {rival}, on top suspects", p[method], p[rival], p.group)


# %%
def first_models():
    rows = pd.concat([recorded("retrained-labels"), recorded("retrained-amount")]).query(
        "arm != 'check'"
    )
    arms = dict(list(rows.groupby("arm")))
    pairs = [pair[::-1] for pair in each_less("private, after", arms)]
    yield from paired("retraining", arms, pairs, measures=BOTH)
    sizes = {
        size: recorded(f"size-{size}").query("run == 'full'")
        for size in ("tiny", "small", "medium", "paper")
    }
    yield from paired("retraining", sizes, each_less("small", sizes), measures=BOTH)
    true = 100 * recorded("actor-promises").pivot(
        index="position", columns="agent", values="plan_true"
    )
    for agent in ("the paper's recipe", "counterfactual", "and its own games"):
        gaps = true[agent] - true["a random plan"]
        yield tested("statements", f"{agent} less a random plan", gaps, "suspicion")


# %%
planned = [*single_seats(), *whole_teams(), *trained_agents(), *other_tables()]
everything = pd.DataFrame([*planned, *forecasts(), *first_models()])
everything["planned"] = everything.index < len(planned)
everything["Holm"] = everything.groupby("family").p.transform(
    lambda p: multipletests(p, method="holm")[1]
)
tally = everything.assign(
    tests=1, clear_alone=everything.p < alpha, survive=everything.Holm < alpha
)
tally = tally.groupby(["family", "planned"], sort=False)[["tests", "clear_alone", "survive"]].sum()
show(tally.reset_index(), caption="Every test behind the book's claims, by family.")

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Keep the tests for the scorecard, and show them
contents = hashlib.sha256(everything.round(2).to_csv().encode()).hexdigest()[:16]
_ = results("tests", lambda contents: everything, {"contents": contents}, sample={})
shown = everything[["family", "comparison", "measure"]].replace("_", " ", regex=True)
shown["difference"] = [Interval(*row) for row in everything[["mean", "low", "high"]].to_numpy()]
shown[["p", "Holm"]] = everything[["p", "Holm"]].map("{:.2g}".format)
show(shown, 2, caption="All of them. Wins are in points.", folded=True)

# %% [markdown]
# ## Do our intervals cover?
#
# A 95% [interval](./glossary.md#interval) should hold the truth 95 times in 100, and a test of an
# agent against itself should raise a false alarm 5 times in 100. We can check both. `bayes` plays
# many games, and then a twin plays the same deals: the same agent, with other dice by day.


# %%
class Twin(BayesPlayer):
    def speak(self, view):
        self.rng = self.rng.spawn(1)[0]
        return super().speak(view)


# %%
def play_twins(games, seed):
    tables = (Table([kind] + ["bayes"] * 4, seed) for kind in ("bayes", Twin))
    first, twin = ([g.replay() for g in play_games(t, games, workers=workers)] for t in tables)
    return pd.DataFrame(
        {"game": f"{seed}-{n}", "won": int(a.won(n % 5)), "twin": int(b.won(n % 5))}
        | {"winners": sum(map(a.won, range(5)))}
        for n, (a, b) in enumerate(zip(first, twin, strict=True))
    )


twins = results(
    "twins", play_twins, {"games": twin_games, "seed": seed + 7500}, sample={"games": 10}
)

# %% [markdown]
# We cut those games into small separate experiments. Each tests the agent against its twin. Each
# also estimates a seat's win rate from all five seats of its games. Those seats win and lose
# together, so one interval is [clustered](./glossary.md#clustered-interval) by game, and a naive
# one pretends that they do not. Last, we draw small experiments from the tournament's rows, to try
# the paired interval.


# %%
def one_experiment(games, truth):
    seats = pd.Series((np.arange(5) < games.winners.to_numpy()[:, None]).ravel())
    clustered = rate_interval(seats, seats.index // 5)
    naive = proportion_confint(seats.sum(), len(seats), method="wilson")
    return {
        "an agent differs from its twin": compare(games, games.assign(won=games.twin)).p["won"]
        < 0.05,
        "the clustered interval covers": clustered[0] <= truth <= clustered[1],
        "the naive interval covers": naive[0] <= truth <= naive[1],
    }


blocks = twins.groupby(np.arange(len(twins)) // block)
outcomes = pd.DataFrame(
    one_experiment(b, twins.winners.mean() / 5) for _, b in blocks if len(b) > 1
)


# %%
def covers(rng, truth):
    gaps = rng.choice(ours.won - script.won, 4 * block)
    low, high = DescrStatsW(gaps).tconfint_mean()
    return low <= truth <= high


rng, truth = np.random.default_rng(seed), ours.won.mean() - script.won.mean()
checks = dict(outcomes.items()) | {
    "the paired interval covers": pd.Series([covers(rng, truth) for _ in range(draws)])
}

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Show the table
rates = {name: percent_interval(found) for name, found in checks.items()}
coverage = pd.DataFrame(
    {"how often": name, "experiments": len(checks[name]), "should be, %": goal, "is, %": rate}
    for (name, rate), goal in zip(rates.items(), [5, 95, 95, 95], strict=True)
)
show(
    coverage,
    digits=1,
    caption="Our methods, on experiments whose truth we know. Only the naive interval misses its mark.",
)

# %% [markdown]
# ## The answer

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
planned, explored = everything[everything.planned], everything[~everything.planned]
alarm, covered = rates["an agent differs from its twin"], rates["the paired interval covers"]
sound = alarm.low <= 5 <= alarm.high and covered.low <= 95 <= covered.high
overturned({"our test and our paired interval are on their marks": sound})
prose(f"""
If the paper's lead over its best baseline is real, its experiment had a
{achieved(0.498, 0.423, 424):.0%} chance of showing it, and should have had
{needed(0.498, 0.423):,.0f} seats an arm. To tell two searches apart would have taken
{needed(0.66, 0.61):,.0f} games, where it played 100.

Of our own {len(planned)} planned tests, {(planned.Holm < alpha).sum()} survive the correction. Of {len(explored)}
others, {(explored.p < alpha).sum()} look clear alone and {(explored.Holm < alpha).sum()}
survive. Our methods also do what they say: the test raises a false alarm in {alarm:.1f} per cent
of experiments, and the paired interval holds the truth in {covered:.1f}.
""")

# %% [markdown]
# ## Exercises

# %% [markdown]
# ### Exercise 1: Predict
#
# You test 20 useless changes, each at the 5% level. How likely is it that at least one looks real?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# If the tests are independent, all twenty pass quietly with the chance $0.95^{20}$. So at least
# one looks real 64% of the time.

# %% [markdown]
# ### Exercise 2: Write it
#
# Write Holm's method. The smallest of $m$ p-values must be at most $\alpha / m$, the next at most
# $\alpha / (m - 1)$, and so on until one fails.


# %% tags=["attempt", "remove-output"]
def holm_count(p_values, level):
    """How many of a list of p-values survive."""
    return ...


check(holm_count)

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Sort them, and ease the bar at each step. Stop at the first failure, even if a later one would
# pass its own bar.


# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
def holm_count(p_values, level):
    """How many of a list of p-values survive."""
    for passed, p in enumerate(sorted(p_values)):
        if p > level / (len(p_values) - passed):
            return passed
    return len(p_values)


check(holm_count)

# %% [markdown]
# ### Exercise 3: Investigate
#
# A researcher tests an agent against its twin after every 50 games, up to 1,000, and stops at the
# first clear result. How often do they find one?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# About a quarter of the time, though there is nothing to find. Each look is another try for luck.
# That is why the size of an experiment has to be fixed before it starts.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
gaps = np.random.default_rng(seed).choice((twins.won - twins.twin).to_numpy(), (1000, 1000))
gaps, looks = gaps - gaps.mean(), np.arange(50, 1001, 50)
clear = abs(gaps.cumsum(1)[:, looks - 1]) > 1.96 * gaps.std() * np.sqrt(looks)
print(f"With one look {clear[:, -1].mean():.0%}, and with twenty {clear.any(1).mean():.0%}.")
