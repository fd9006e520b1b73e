# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 26. Statistical significance: power, and which differences are real
#
# A win rate is a coin that has been tossed a few hundred times.
# [The last chapter](./25_reanalysis.ipynb) found that the paper's games
# ([Zhang et al., 2025](./references.md#zhang-et-al-2025)) are too few for several of its claims.
# How many would they need? Then we turn the same scrutiny on ourselves. What survives once we
# count how many things we tried, and do our own intervals hold? The first section uses **the
# paper's** numbers, and the rest use ours.

# %% jupyter={"source_hidden": true} tags=["parameters", "hide-input"]
# Parameters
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

from multimind.arena import Table, compare, play_games, rate_interval, recorded, results
from multimind.arena.seeds import seeded_difference
from multimind.display import (
    Interval,
    PowerCalculator,
    change,
    figure,
    knobs,
    mean_interval,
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


# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Show the table, and draw the figure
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
# Take two arms of [the tournament](./12_tournament.ipynb): `insider` and `bayes`, both among
# `cloned`. Each pair of their games shares a deal, a seat and a night.

# %%
KINDS = ["bayes", "silent", "random-plan", "untrained", "paper-recipe", "multimind", "literal"]
KINDS += ["insider", "multimind-win"]
arms = {(k, table): recorded(f"arm-{k}-{table}") for table in ("bayes", "cloned") for k in KINDS}
ours, script = arms["insider", "cloned"], arms["bayes", "cloned"]
agreement = pd.crosstab(ours.won, script.won)

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Show the table
counts = pd.DataFrame(agreement.to_numpy(), ["lost", "won"], ["bayes lost", "bayes won"])
show(counts.rename_axis("insider").reset_index(), caption="The paired games, by who won.")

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

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Show the tables
show(
    pd.DataFrame({"test": list(tests), "p": [f"{p:.2g}" for p in tests.values()]}),
    caption="Four p-values for the same games.",
)
odds = np.exp(pd.concat([fit.params, fit.conf_int()], axis=1)).drop("Intercept")
terms = odds.index.str.replace(r"C\((\w+).*\[T\.(\w+)\]", r"\1 \2", regex=True)
ratios = pd.DataFrame({"term": terms, "odds ratio": [Interval(*row) for row in odds.to_numpy()]})
show(
    ratios,
    digits=2,
    caption="The logistic model's odds of winning, beside those of a Villager in seat 0.",
    folded=True,
)

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
likeness = ours.won.corr(script.won)
prose(f"""
The three paired tests agree, and the unpaired one is far less sure. The two arms' results have a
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
# Three of those four looked clear alone, and one survives. We now do that to this book. Four of
# its families of tests were [planned in advance](./plan.md), and the other four were not.
# [The scorecard](./00_scorecard.ipynb) takes its verdicts from here.

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Gather every test in the book, and correct each family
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


def fixed_deals():
    """A village's wins in the paper's deal, and its mean wins in each of 100 others."""
    files = {"no plan": "no", "a random plan": "random", "MCTS plan": "mcts"}
    files |= {"the script": "script", "Foresight": "foresight"}
    others, hard = {}, {}
    for name, file in files.items():
        others[name] = recorded(f"teams-deals-{file}").groupby("deal").won.mean()
        others[name] = others[name].rename_axis("game").reset_index()
        hard[name] = recorded(f"teams-{file}").query("team == 'village'")
        if "werewolf" in hard[name]:
            hard[name] = hard[name].query("werewolf == 'no plan'")
    pairs = [(name, "no plan") for name in list(files)[1:]] + [("MCTS plan", "the script")]
    for where, rows, chosen in [("100 deals", others, pairs), ("the hard deal", hard, pairs[2:])]:
        for one, other in chosen:
            name = f"{one} less {other}, in {where}"
            yield from paired("fixed deals", name, rows[one], rows[other], ["won"])


def ceiling():
    names = [
        "bayes",
        "no plan",
        "ours",
        "perfect search",
        "onlooker",
        "oracle",
        "oracle for the win",
    ]
    for pair in [(2, 1), (3, 1), (4, 1), (5, 1), (6, 1), (1, 0), (3, 2), (4, 2), (5, 2), (6, 5)]:
        name = " less ".join(names[number] for number in pair)
        yield from paired("the ceiling", name, *(recorded(f"ceiling-{n}") for n in pair), ["won"])


def foresight():
    """The intervals of the three seeds' mean cover the training too."""
    controls = {"cloned": "foresight-cloned-4", "population": "foresight-population-4"}
    against = [
        ("no plan", table, file) for table, file in ({"bayes": "ceiling-1"} | controls).items()
    ]
    against += [("our first model", "bayes", "ceiling-2"), ("the onlooker", "bayes", "ceiling-4")]
    for other, table, file in against:
        seeds = np.array([100 * recorded(f"foresight-{table}-{k}").won for k in range(3)])
        found = seeded_difference(seeds, np.array([100 * recorded(file).won]))
        about = {"family": "foresight", "comparison": f"Foresight less {other}, among {table}"}
        yield about | {"measure": "won", "mean": found.pop("difference")} | found
    for number, name in enumerate(["budget 50", "budget 5", "greedy", "one act", "for the win"], 7):
        arms = recorded("foresight-bayes-0"), recorded(f"foresight-bayes-{number}")
        yield from paired("foresight", f"Foresight less itself with {name}", *arms, ["won"])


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


families = [single_seats(), strangers(), whole_teams(), fixed_deals(), ceiling(), foresight()]
families += [ablations(), retraining(), forecasts(), statements()]
everything = pd.DataFrame(row for family in families for row in family)
everything["Holm"] = everything.groupby("family").p.transform(
    lambda p: multipletests(p, method="holm")[1]
)
contents = hashlib.sha256(everything.round(2).to_csv().encode()).hexdigest()[:16]
_ = results("tests", lambda contents: everything, {"contents": contents}, sample={})


# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Show the tables
def show_tests(rows, caption):
    def words(row):
        digits = 2 if row.measure in ("votes_received", "nats") else 1
        return Interval(row["mean"], row.low, row.high).text(digits)

    measure = rows.measure.str.replace("_", " ").replace("won", "points of wins")
    table = {
        "comparison": rows.comparison,
        "measure": measure,
        "difference": [words(row) for _, row in rows.iterrows()],
    }
    p_values = {name: rows[name].map("{:.2g}".format) for name in ("p", "Holm")}
    show(pd.DataFrame(table | p_values), caption=caption, folded=True)


is_planned = ~everything.family.isin(["ablations", "retraining", "forecasts", "statements"])
planned, explored = everything[is_planned], everything[~is_planned]
tally = everything.assign(alone=everything.p < alpha, survive=everything.Holm < alpha)
tally = tally.assign(planned=np.where(is_planned, "yes", "no")).groupby(
    ["family", "planned"], sort=False
)
tally = tally.agg(tests=("p", "size"), clear_alone=("alone", "sum"), survive=("survive", "sum"))
show(tally.reset_index(), caption="Every test behind the book's claims, by family.")
for family, rows in planned.groupby("family", sort=False):
    show_tests(rows, f"The planned tests: {family}.")
show_tests(explored[explored.p < alpha], "The unplanned tests that looked clear when taken alone.")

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


# %% jupyter={"source_hidden": true} tags=["hide-input"]
# The experiment: play both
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


# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Run the small experiments, and show the table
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


def wilson(wins, trials):
    return percent_interval(np.arange(trials) < wins)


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
alarm, covered = rates["an agent differs from its twin"], rates["the paired interval covers"]
sound = alarm.low <= 5 <= alarm.high and covered.low <= 95 <= covered.high
overturned({"our test and our paired interval are on their marks": sound})
prose(f"""
If the paper's lead over its best baseline is real, its experiment had a
{achieved(0.498, 0.423, 424):.0%} chance of showing it, and should have had
{needed(0.498, 0.423):,.0f} seats an arm. To tell two searches apart would have taken
{needed(0.66, 0.61):,.0f} games, where it played 100.

Most of our own findings are either large or absent, so the correction costs us few. Of
{len(planned)} planned tests, {(planned.Holm < alpha).sum()} survive it. Of {len(explored)}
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
