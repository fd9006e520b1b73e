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
# A win rate is a coin that has been tossed a few hundred times. The paper
# {cite:p}`zhang2025multimind` reports no interval and no test, so we supply them where its counts
# are known, and ask how many games its claims would need. Then we turn the same scrutiny on
# ourselves: do our own intervals cover, and what survives once we count how many things we tried?
# The first two sections use **the paper's** numbers. The rest use our **simulated** games.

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
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.power import NormalIndPower
from statsmodels.stats.proportion import (
    confint_proportions_2indep,
    proportion_confint,
    proportion_effectsize,
    proportions_ztest,
)

from multimind.arena import Table, compare, play_games, rate_interval, recorded, results
from multimind.display import Interval, PowerCalculator, change, keep_figure, knobs, show, use_style
from multimind.exercises import check
from multimind.players import BayesPlayer

use_style()

# %% [markdown]
# ## The paper's numbers, with intervals
#
# Table 1 states three win rates for MultiMind. The counts behind them are our reading of a garbled
# row in a review of the paper. For a rate we use Wilson's interval {cite:p}`wilson1927probable`.


# %%
def wilson(wins, trials):
    return Interval(
        *(100 * x for x in (wins / trials, *proportion_confint(wins, trials, method="wilson")))
    )


counts = {"as werewolf": (61, 86), "on the village team": (150, 338), "overall": (211, 424)}
show(
    pd.DataFrame(
        {"the paper's agent": name, "wins": wins, "seats": seats, "%": wilson(wins, seats).text(1)}
        for name, (wins, seats) in counts.items()
    )
)

# %% [markdown]
# A claim is a *difference*, and for that we need the other count too. We do not know it. The 400
# games of Table 1 have 2,000 seats, so each of the four baselines had about 394. Table 3 has 50
# games a condition and an unknown number of seats, so we try one and two a game.

# %%
claims = [
    ("Table 1: against the best baseline", 0.498, 424, 0.423, 394),
    ("Table 3: two searches, one seat a game", 0.66, 50, 0.61, 50),
    ("Table 3: two searches, two seats a game", 0.66, 100, 0.61, 100),
]


def judge(name, rate, seats, other_rate, other_seats):
    wins = rate * seats, other_rate * other_seats
    low, high = confint_proportions_2indep(wins[0], seats, wins[1], other_seats)
    found = Interval(100 * (rate - other_rate), 100 * low, 100 * high)
    p = proportions_ztest(wins, [seats, other_seats])[1]
    return {"claim": name, "points": found.text(1), "p": p}


theirs = pd.DataFrame(judge(*claim) for claim in claims)
show(theirs)

# %% [markdown]
# That treats every seat as a separate coin, and it ignores that the rival was picked as the best of
# four. Table 4 and Figure 4 get no interval, since we know neither their counts nor their spread.
#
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
        for name, a, n, b, _ in claims
    ),
    digits=2,
)

# %%
# | label: fig-power
# | caption: The chance of finding a true difference, by the size of the experiment. The dots are the sizes of the paper's two experiments.
fig, ax = plt.subplots(figsize=(6.5, 3.4))
sizes = np.geomspace(20, 10000, 60)
for _, a, n, b, _ in claims[:2]:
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
KINDS = ["bayes", "multimind", "multimind-win"]
arms = {(k, table): recorded(f"arm-{k}-{table}") for table in ("bayes", "cloned") for k in KINDS}
ours, script = arms["multimind-win", "cloned"], arms["bayes", "cloned"]
agreement = pd.crosstab(ours.won, script.won)
show(
    pd.DataFrame(agreement.to_numpy(), ["lost", "won"], ["bayes lost", "bayes won"])
    .rename_axis("multimind-win, among cloned")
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
# {cite:p}`holm1979simple` keeps the chance of *any* false finding in a family below $\alpha$. Our
# first family is the six comparisons that were [planned in advance](./plan.md).

# %%
pairs = [("multimind", "bayes"), ("multimind-win", "bayes"), ("multimind-win", "multimind")]
main = {
    f"{kind} less {other}, among {table}": compare(arms[kind, table], arms[other, table])
    for table in ("bayes", "cloned")
    for kind, other in pairs
}


def corrected(effects):
    rows = pd.DataFrame(
        {"comparison": name, "points": change(effect).text(1), "p": effect.p["won"]}
        for name, effect in effects.items()
    )
    return rows.assign(Holm=multipletests(rows.p, method="holm")[1])


def show_tests(rows):
    show(rows.assign(p=rows.p.map("{:.2g}".format), Holm=rows.Holm.map("{:.2g}".format)))


planned = corrected(main)
show_tests(planned)

# %% [markdown]
# The second family is every comparison of wins in the two chapters of ablations. Here are those that
# looked clear when taken alone.

# %% tags=["hide-input"]
families = {
    "ablation-search": ("ablation-search", "mcts, 500"),
    "ablation-budget": ("ablation-search", "mcts, 500"),
    "ablation-depth": ("ablation-depth", "depth 3"),
    "ablation-controls": ("ablation-depth", "depth 3"),
    "retrained-labels": ("retrained-labels", "private, after"),
    "retrained-amount": ("retrained-labels", "private, after"),
    "retrained-people": ("retrained-people", "self-play"),
} | {f"retrained-tell-{tell}": (f"retrained-tell-{tell}", "both") for tell in (0, 5, 20)}
effects = {}
for family, (home, reference) in families.items():
    base = recorded(home).query("arm == @reference")
    for name, rows in recorded(family).query("arm != @reference").groupby("arm", sort=False):
        effects[f"{family.split('-', 1)[1]}: {name}, less {reference}"] = compare(rows, base)
explored = corrected(effects)
show_tests(explored[explored.p < alpha].sort_values("p"))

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
# On our reading of its counts, the paper's lead over its best baseline is {eval}`theirs.points[0]`
# points. That experiment had a power of {eval}`f"{achieved(0.498, 0.423, 424):.0%}"`, and needed
# {eval}`f"{needed(0.498, 0.423):,.0f}"` seats an arm. The gap between two searches is
# {eval}`theirs.points[2]` at best, and needed {eval}`f"{needed(0.66, 0.61):,.0f}"`.
#
# Of our six planned comparisons, {eval}`(planned.Holm < alpha).sum()` survive Holm's correction. Of
# {eval}`len(explored)` ablations, {eval}`(explored.p < alpha).sum()` look clear alone and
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
