# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Which differences are real?
#
# A win rate is a coin that has been tossed a few hundred times. [The last chapter](./11_reanalysis.ipynb) found that the
# paper's games {cite:p}`zhang2025multimind` are too few for several of its claims. How many would they need? Then we turn
# the same scrutiny on ourselves: do our own intervals cover, and what survives once we count how many things we tried?
# The first section uses **the paper's** numbers. The rest use our own results.

# %% tags=["parameters"]
seed = 0
alpha = 0.05  # for the power curves and the corrections
power = 0.8
block = 50  # games in each of the simulated experiments
draws = 300
workers = 2
# The recorded experiment. Change this or the seed, and it runs now.
twin_games = 10000

# %% tags=["hide-input"]
import hashlib
from itertools import product

import matplotlib.pyplot as plt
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

from multimind.arena import Table, compare, play_games, rate_interval, recorded, results
from multimind.display import (
    Interval,
    PowerCalculator,
    change,
    keep_figure,
    knobs,
    mean_interval,
    percent_interval,
    show,
    use_style,
)
from multimind.exercises import check
from multimind.players import BayesPlayer
from multimind.players.population import FAMILIES

use_style()


# %% tags=["remove-cell"]
def wilson(wins, trials):
    return percent_interval(np.arange(trials) < wins)


claims = [
    ("Table 1: against the best baseline", 0.498, 424, 0.423),
    ("Table 3: MCTS against breadth-first search", 0.66, 100, 0.61),
    ("Figure 5: with faces and tones, and without", 103 / 160, 160, 100 / 160),
]

# %% [markdown]
# ## How many games would it take?
#
# **Power** is the chance that an experiment finds a difference that is really there. For two rates
# $p_1$ and $p_2$, and $n$ independent seats in each arm, it is about
#
# $$ \Phi\left( h \sqrt{n / 2} - z_{1 - \alpha / 2} \right), \qquad h = 2 \arcsin \sqrt{p_1} - 2 \arcsin \sqrt{p_2} . $$ (eq-power)


# %%
def needed(rate, other_rate):
    return NormalIndPower().solve_power(
        proportion_effectsize(rate, other_rate), alpha=alpha, power=power
    )


def achieved(rate, other_rate, seats):
    return NormalIndPower().power(proportion_effectsize(rate, other_rate), seats, alpha)


show(
    pd.DataFrame(
        {
            "claim": name,
            "seats an arm": n,
            "power": achieved(a, b, n),
            "seats needed": round(needed(a, b)),
        }
        for name, a, n, b in claims
    ),
    digits=2,
)

# %%
# | label: fig-power
# | caption: The chance of finding a true difference, by the size of the experiment. The dots are the sizes of the paper's two experiments.
fig, ax = plt.subplots(figsize=(6.5, 3.4))
sizes = np.geomspace(20, 10000, 60)
for _, a, n, b in claims[:2]:
    (line,) = ax.plot(sizes, achieved(a, b, sizes), label=f"{a:.1%} against {b:.1%}")
    ax.plot(n, achieved(a, b, n), "o", color=line.get_color())
ax.plot(sizes, achieved(0.52, 0.5, sizes), "--", label="52% against 50%")
ax.axhline(power, color="grey", lw=1)
ax.set(xscale="log", xlabel="independent seats an arm", ylabel="power", ylim=(0, 1))
ax.legend()
keep_figure("power")

# %% [markdown]
# Try your own. The last knob is for the design that this book uses, in which both arms play the same
# deals. The more alike their results are, game by game, the fewer games it takes.

# %% tags=["hide-input"]
PowerCalculator(49.8, 42.3, 424)

# %% [markdown]
# In JupyterLab, the next cell has the same knobs on statsmodels.


# %% tags=["hide-input", "remove-output"]
def calculate(one=0.5, other=0.42, games=420, correlation=0.0):
    return f"Power: {achieved(one, other, games / (1 - correlation)):.0%}"


RATE = (0.01, 0.99, 0.01)
knobs(calculate, one=RATE, other=RATE, games=(10, 5000, 10), correlation=(0, 0.9, 0.05))


# %% [markdown]
# ## Four tests of one difference
#
# We take the recorded arms of [the tournament](./07_tournament.ipynb). Each pair of rows shares a
# deal, a seat and a night.

# %%
KINDS = "bayes silent random-plan untrained paper-recipe multimind literal insider multimind-win".split()
arms = {(k, table): recorded(f"arm-{k}-{table}") for table in ("bayes", "cloned") for k in KINDS}
ours, script = arms["insider", "cloned"], arms["bayes", "cloned"]
agreement = pd.crosstab(ours.won, script.won)
show(
    pd.DataFrame(agreement.to_numpy(), ["lost", "won"], ["bayes lost", "bayes won"])
    .rename_axis("insider, among cloned")
    .reset_index()
)

# %% [markdown]
# Only the games in which the two differ carry any evidence. McNemar's test {cite:p}`mcnemar1947note`
# looks at just those. The paired $t$ test, which the book's `compare` uses, comes to nearly the same.
# A logistic model also adjusts for the card dealt and the seat, with its errors clustered by game.
# The unpaired test throws the pairing away.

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
show(pd.DataFrame({"test": list(tests), "p": [f"{p:.2g}" for p in tests.values()]}))

# %% tags=["hide-input"]
odds = np.exp(pd.concat([fit.params, fit.conf_int()], axis=1)).drop("Intercept")
terms = odds.index.str.replace(r"C\((\w+).*\[T\.(\w+)\]", r"\1 \2", regex=True)
show(
    pd.DataFrame({"term": terms, "odds ratio": [Interval(*row).text() for row in odds.to_numpy()]})
)

# %% tags=["remove-cell"]
likeness = ours.won.corr(script.won)

# %% [markdown]
# The odds are against those of a Villager in seat 0. The two arms' results have a correlation of
# {eval}`f"{likeness:.2f}"`, so pairing saves {eval}`f"{likeness:.0%}"` of the games.
#
# ## Counting what we tried
#
# Make twenty comparisons between equals, and one of them will look real. Holm's method
# {cite:p}`holm1979simple` keeps the chance of *any* false finding in a family below $\alpha$. The
# first four families here were [planned in advance](./plan.md). The opening page takes its verdicts from these tests.

# %% tags=["hide-input"]
BOTH, TABLES = ["won", "votes_received"], ["bayes", "cloned"]
VARIANTS = ["MCTS, 200", "MCTS, 1000", "random, 500", "depth-first, 500", "breadth-first, 500"]


def paired(family, name, first, second, measures=BOTH):
    effect = compare(first, second)
    for measure in measures:
        about = {"family": family, "comparison": name, "measure": measure}
        yield about | change(effect, measure)._asdict() | {"p": effect.p[measure]}


def single_seats():
    pairs = [("multimind", other) for other in ("bayes", "random-plan", "untrained", "silent")]
    ours = [("insider", "bayes"), ("insider", "literal"), ("literal", "bayes")]
    families = {
        "single seats": ([*pairs, ("paper-recipe", "bayes")], BOTH),
        "the insider": (ours, ["won"]),
        "our agent": ([("multimind-win", "bayes")], ["won"]),
    }
    for family, (chosen, measures) in families.items():
        for table, (kind, other) in product(TABLES, chosen):
            name = f"{kind} less {other}, among {table}"
            yield from paired(family, name, arms[kind, table], arms[other, table], measures)


def whole_teams():
    files = ["no", "random", "untrained", "mcts", *(v.lower().replace(", ", "-") for v in VARIANTS)]
    cells = pd.concat(recorded(f"teams-{name}") for name in files)
    sides = {"village": "werewolf", "werewolf": "village"}

    def side(name, team):
        return cells[
            (cells[team] == name) & (cells[sides[team]] == "no plan") & (cells.team == team)
        ]

    for team, other in product(sides, ["no plan", "random plan", "untrained plan"]):
        name = f"MCTS plan less {other}, as the {team}"
        yield from paired("whole teams", name, side("MCTS plan", team), side(other, team))

    def both_sides(name):
        rows = pd.concat(side(name, team) for team in sides)
        return rows.groupby("game", as_index=False)[BOTH].mean()

    for other in VARIANTS:
        name = f"MCTS, 500 less {other}"
        yield from paired("whole teams", name, both_sides("MCTS plan"), both_sides(other))


def ablations():
    references = dict.fromkeys(
        ["ablation-search", "ablation-budget"], ("ablation-search", "mcts, 500")
    )
    for name in ("depth", "actor", "controls"):
        references[f"ablation-{name}"] = ("ablation-depth", "depth 3")
    for file, (home, reference) in references.items():
        base = recorded(home).query("arm == @reference")
        for arm, rows in recorded(file).query("arm != @reference").groupby("arm", sort=False):
            yield from paired(
                "ablations", f"{file.split('-', 1)[1]}: {reference} less {arm}", base, rows, ["won"]
            )


def retraining():
    """Votes are what these agents plan for, so both measures are tested."""
    usual = recorded("retrained-labels").query("arm == 'private, after'")
    references = {"labels": "private, after", "amount": None, "people": "self-play"}
    references |= {f"tell-{strength}": "both" for strength in (0, 5, 20)}
    for name, reference in references.items():
        arms = dict(list(recorded(f"retrained-{name}").query("arm != 'check'").groupby("arm")))
        base = arms.pop(reference) if reference else usual
        for arm, rows in arms.items():
            yield from paired(
                "retraining", f"{name}: {reference or 'the usual'} less {arm}", base, rows
            )
    small = recorded("size-small").query("run == 'full'")
    for size in ("tiny", "medium", "paper"):
        rows = recorded(f"size-{size}").query("run == 'full'")
        yield from paired("retraining", f"size: {size} less small", rows, small)


def clustered(family, name, measure, values, clusters):
    groups = {"groups": pd.factorize(clusters)[0]}
    fit = smf.ols("y ~ 1", {"y": np.asarray(values)}).fit(
        cov_type="cluster", cov_kwds=groups, use_t=True
    )
    about = {"family": family, "comparison": name, "measure": measure}
    return about | mean_interval(values, clusters)._asdict() | {"p": fit.pvalues.iloc[0]}


def strangers():
    """The agent with a family left out, less `bayes`: in each family, and over all four."""
    rows = pd.concat(recorded(f"beyond-without-{family}") for family in FAMILIES)
    for seats, at_size in rows.groupby("seats"):
        for name, part in [*at_size.groupby("family"), ("strangers", at_size)]:
            ours, script = (
                part[part.arm == arm].groupby("game", as_index=False).won.mean()
                for arm in ("ours", "bayes")
            )
            yield from paired("our agent", f"among {name}, {seats} seats", ours, script, ["won"])


def forecasts():
    """The nats a vote that the fine-tuned model saves, on each corpus."""
    for source, part, percent in [
        ("llm", "GPT-4", 100),
        ("people", "YouTube", 80),
        ("people", "Ego4D", 80),
    ]:
        rows = recorded(f"votes-{source}")
        rows = rows[(rows.voted == 1) & (rows.part == part) & (rows.percent == percent)]
        logs = np.log(rows.pivot(index=["group", "game", "voter"], columns="method", values="p"))
        for rival in ("chance", "keywords"):
            saved, groups = logs["fine-tuned"] - logs[rival], logs.index.get_level_values("group")
            yield clustered("forecasts", f"over {rival}, on {part}", "nats", saved, groups)
    rows = recorded("forecasts-folds").query("model == 'fold'")
    for (part, task), each in rows.groupby(["part", "task"]):
        saved = np.log(each.pooled / each.keywords)
        yield clustered(
            "forecasts", f"pooled over keywords, on {part}'s {task}", "nats", saved, each.group
        )
    rows = recorded("minds-suspects").query("top == 1")
    logs = np.log(
        rows.pivot(index=["group", "game", "heard", "observer"], columns="method", values="p").clip(
            1e-6
        )
    )
    for method, rival in product(
        ["paper's recipe", "self-play, then answers"], ["chance", "keywords"]
    ):
        floor = np.log(rows.groupby(logs.index.names).chance.first())
        saved = logs[method] - (floor if rival == "chance" else logs[rival])
        groups = saved.index.get_level_values("group")
        yield clustered(
            "forecasts", f"{method} over {rival}, on top suspects", "nats", saved, groups
        )


def statements():
    """What a plan truly does to the listeners' suspicion, beside a random plan."""
    true = 100 * recorded("actor-promises").pivot(
        index="position", columns="agent", values="plan_true"
    )
    for agent in ("the paper's recipe", "counterfactual", "and its own games"):
        gap = true[agent] - true["a random plan"]
        yield clustered("statements", f"{agent} less a random plan", "suspicion", gap, true.index)


families = [single_seats(), strangers(), whole_teams(), ablations(), retraining()]
families += [forecasts(), statements()]
everything = pd.DataFrame(row for family in families for row in family)
everything["Holm"] = everything.groupby("family").p.transform(
    lambda p: multipletests(p, method="holm")[1]
)
contents = hashlib.sha256(everything.round(2).to_csv().encode()).hexdigest()[:16]
results("tests", lambda contents: everything, {"contents": contents}, sample={})


# %% tags=["hide-input"]
def show_tests(rows):
    def words(row):
        return Interval(row["mean"], row.low, row.high).text(
            2 if row.measure in ("votes_received", "nats") else 1
        )

    p_values = {name: rows[name].map("{:.2g}".format) for name in ("p", "Holm")}
    measure = rows.measure.str.replace("_", " ").replace("won", "points of wins")
    table = {
        "comparison": rows.comparison,
        "measure": measure,
        "difference": rows.apply(words, axis=1),
    }
    show(pd.DataFrame(table | p_values) if len(rows) else rows)


by_family = dict(list(everything.groupby("family", sort=False)))
show_tests(by_family["single seats"])

# %% [markdown]
# Whole teams, in the hard setting:

# %% tags=["hide-input"]
show_tests(by_family["whole teams"])

# %% [markdown]
# The insider, which learned from `bayes` alone:

# %% tags=["hide-input"]
show_tests(by_family["the insider"])

# %% [markdown]
# Our agent, at the same tables and among strangers:

# %% tags=["hide-input"]
show_tests(by_family["our agent"])

# %% [markdown]
# The other families were not planned: every comparison of wins in the ablations, every retrained model, the forecasts for real players, and what one statement
# does. Here are those that looked clear when taken alone.

# %% tags=["hide-input"]
is_planned = everything.family.isin(["single seats", "whole teams", "the insider", "our agent"])
planned, explored = everything[is_planned], everything[~is_planned]
show_tests(explored[explored.p < alpha])

# %% [markdown]
# ## Do our intervals cover?
#
# A 95% interval should hold the truth 95 times in 100, and a test of an agent against itself should
# raise a false alarm 5 times in 100. We can check both. `bayes` plays {eval}`f"{twin_games:,}"` games,
# and then a twin plays the same deals: the same agent, with other dice by day.


# %%
class Twin(BayesPlayer):
    def speak(self, view):
        self.rng = self.rng.spawn(1)[0]
        return super().speak(view)


def play_twins(games, seed):
    tables = (Table([kind] + ["bayes"] * 4, seed) for kind in ("bayes", Twin))
    first, twin = ([g.replay() for g in play_games(t, games, workers=workers)] for t in tables)
    return pd.DataFrame(
        {"game": f"{seed}-{n}", "won": int(a.won(n % 5)), "twin": int(b.won(n % 5))}
        | {"winners": sum(map(a.won, range(5)))}
        for n, (a, b) in enumerate(zip(first, twin, strict=True))
    )


# %%
twins = results(
    "twins", play_twins, {"games": twin_games, "seed": seed + 7500}, sample={"games": 10}
)

# %% [markdown]
# We cut those games into separate experiments of {eval}`block`. Each tests the agent against its twin.
# Each also estimates the win rate of a seat from all five seats of its games, whose truth we take
# from the whole run. The seats of a game win and lose together, so one interval is clustered by game
# and the other pretends that they do not. Last, we draw {eval}`draws` small experiments from the
# tournament's rows, where the true difference is that of all the rows.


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
    rows = rng.integers(len(ours), size=4 * block)
    found = compare(
        *(
            pd.DataFrame({"game": range(len(rows)), "won": arm.won.to_numpy()[rows]})
            for arm in (ours, script)
        )
    )
    return found.low["won"] <= truth <= found.high["won"]


rng, truth = np.random.default_rng(seed), ours.won.mean() - script.won.mean()
checks = dict(outcomes.items()) | {
    "the paired interval covers": pd.Series([covers(rng, truth) for _ in range(draws)])
}
rates = {name: wilson(found.sum(), len(found)) for name, found in checks.items()}
show(
    pd.DataFrame(
        {
            "how often": name,
            "experiments": len(checks[name]),
            "should be, %": goal,
            "is, %": rate.text(1),
        }
        for (name, rate), goal in zip(rates.items(), [5, 95, 95, 95], strict=True)
    )
)

# %% tags=["remove-cell"]
alarm, covered = rates["an agent differs from its twin"], rates["the paired interval covers"]
sound = alarm.low <= 5 <= alarm.high and covered.low <= 95 <= covered.high

# %% [markdown]
# ## The answer
#
# If the paper's lead over its best baseline is real, its experiment had a power of {eval}`f"{achieved(0.498, 0.423, 424):.0%}"`, and needed
# {eval}`f"{needed(0.498, 0.423):,.0f}"` seats an arm. The gap between two searches needed {eval}`f"{needed(0.66, 0.61):,.0f}"` games.
#
# Of our {eval}`len(planned)` planned tests, {eval}`(planned.Holm < alpha).sum()` survive Holm's correction. Of
# {eval}`len(explored)` others, {eval}`(explored.p < alpha).sum()` look clear alone and
# {eval}`(explored.Holm < alpha).sum()` survive. Our test tells an agent from its twin in
# {eval}`alarm.text(1)` per cent of experiments, and our paired interval covers in {eval}`covered.text(1)`.
# {eval}`"Both are as they should be." if sound else "At least one of those is off its mark."`

# %% [markdown]
# ## Exercises
#
# :::{exercise} Predict
# You test 20 useless changes, each at the 5% level. How likely is it that at least one looks real?
# :::

# %% tags=["solution", "hide-cell"]
print(f"{1 - 0.95**20:.0%}, if the tests are independent.")

# %% [markdown]
# :::{exercise} Write it
# Write Holm's method. The smallest of $m$ p-values must be at most $\alpha / m$, the next at most
# $\alpha / (m - 1)$, and so on until one fails.
# :::


# %% tags=["attempt", "remove-output"]
def holm_count(p_values, level):
    """How many of a list of p-values survive."""
    return ...


check(holm_count)


# %% tags=["solution", "hide-cell"]
def holm_count(p_values, level):
    """How many of a list of p-values survive."""
    for passed, p in enumerate(sorted(p_values)):
        if p > level / (len(p_values) - passed):
            return passed
    return len(p_values)


check(holm_count)

# %% [markdown]
# :::{exercise} Investigate
# A researcher tests an agent against its twin after every 50 games, up to 1,000, and stops at the
# first clear result. How often do they find one?
# :::

# %% tags=["solution", "hide-cell"]
gaps = np.random.default_rng(seed).choice((twins.won - twins.twin).to_numpy(), (1000, 1000))
gaps, looks = gaps - gaps.mean(), np.arange(50, 1001, 50)
clear = abs(gaps.cumsum(1)[:, looks - 1]) > 1.96 * gaps.std() * np.sqrt(looks)
print(f"With one look {clear[:, -1].mean():.0%}, and with twenty {clear.any(1).mean():.0%}.")
