# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 13. Whole teams: the paper's own setting
#
# [The tournament](./12_tournament.ipynb) gave the planner one seat and a shuffled deck. The paper
# ([Zhang et al., 2025](./references.md#zhang-et-al-2025)) does something else: every game has the
# same five cards, and in most of its tables a whole team is of one kind. Does planning pay there?
# We repeat its design with our speakers in place of its LLMs, at 1,000 games a cell where it
# has 30. All the games are **simulated**.

# %% tags=["parameters"]
seed = 0
setting = "hard"  # hard, easy or hard-shuffled; or "" for the whole deck
village = "multimind"  # the teams of the games played in this run
werewolves = "bayes"
n_games = 10
workers = 2
# The recorded experiments. Change one of these or the setting, and its experiments run now.
games = 1000  # a cell
budget = 500
other_budgets = [200, 1000]  # for Table 2's design
searches = ["random", "depth-first", "breadth-first"]  # for Table 3's
deals = 100  # other fixed deals
repeats = 40  # games of each, up to 1,000
learning_games = 600
learning_epochs = 6

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Imports
from dataclasses import replace
from functools import partial
from itertools import count, islice

import numpy as np
import pandas as pd
import seaborn as sns

from multimind.arena import Table, compare, play_arm, play_games, play_teams, self_play
from multimind.arena.workers import map_games
from multimind.display import (
    Replay,
    change,
    figure,
    mean_interval,
    overturned,
    panel,
    percent_interval,
    plot_intervals,
    prose,
    show,
    use_style,
)
from multimind.exercises import check
from multimind.game import Act, Action, Role, Team
from multimind.players import BayesPlayer, make_player, player
from multimind.predict import follow
from multimind.reasoner import Reasoner, preset, train
from multimind.results import results

use_style()

# %% [markdown]
# ## The hard setting
#
# The [setting](./glossary.md#setting) comes from
# [Jin et al. (2024)](./references.md#jin-et-al-2024). The players are told of the usual eight
# cards, but in the authors' code the deal never changes, and nor does the night.
#
# | Setting | Seats 1 to 5 are dealt | At night | Ends as the Werewolf |
# |---|---|---|---|
# | `hard` | Robber, Insomniac, Seer, Werewolf, Troublemaker | The Seer sees 4, the Robber robs 4, and the Troublemaker swaps 2 and 3 | 1 |
# | `easy` | Troublemaker, Werewolf, Seer, Robber, Villager | The Seer sees 4, the Robber robs 1, and the Troublemaker swaps 3 and 5 | 2 |
# | `hard-shuffled` | The cards of `hard`, at random | As `bayes` chooses | Any |
#
# It is hard because the Seer truly saw a Werewolf in seat 4, who now holds the Robber's card and
# does not know it. The paper does not say whether its runs shuffled the seats, so we offer both.
# Here is one game, with each team seated by the cards held at dawn.

# %%
table = Table.of_teams(village, werewolves, seed=seed + 150, setting=setting or None)
played = list(play_games(table, n_games, progress=False))
Replay(*follow(played[0]))

# %% [markdown]
# ## Every team against every other
#
# This is the design of the paper's Figure 4. Its kinds are five LLM agents. Ours are one speaker
# with four plans, so that two teams differ in nothing else. Like the paper's, this planner has the
# paper's Transformer and no rules of talk. The comparisons were
# [fixed before the run](./plan.md).

# %%
planner = player("multimind", checkpoint="counterfactual", consistent=False, budget=budget)
SPEAKERS = {
    "no plan": "bayes",
    "random plan": player(planner, checkpoint="selfplay", search="random", budget=1),
    "untrained plan": player(planner, checkpoint="untrained"),
    "MCTS plan": planner,
}


# %%
def play_cells(cells, games, seed, setting, work=None):
    """A cell is the names of a village and of a Werewolf, with their kinds."""
    rows = []
    for place, (village_name, wolf_name, *kinds) in enumerate(cells):
        table = {"seed": seed, "setting": setting or None, "workers": workers}
        found = play_teams(*kinds, games, out=work / str(place) if work else None, **table)
        rows.append(found.assign(village=village_name, werewolf=wolf_name))
    return pd.concat(rows)


def cells_of(name, pairs, kinds):
    cells = [[*pair, *(kinds[each] for each in pair)] for pair in pairs]
    models = sorted({m for cell in cells for m in Table.of_teams(*cell[2:]).model_names()})
    settings = {"cells": cells, "games": games, "seed": seed + 6200, "setting": setting}
    return results(f"teams-{name}", play_cells, settings, models=models, sample={"games": 1})


grid = pd.concat(
    cells_of(name.split()[0].lower(), [(name, wolf) for wolf in SPEAKERS], SPEAKERS)
    for name in SPEAKERS
)

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
rates = grid.query("team == 'village'").groupby(["werewolf", "village"]).won.apply(percent_interval)
rates = rates.unstack().loc[list(SPEAKERS), list(SPEAKERS)]
words = rates.map(lambda rate: rate.text(0).replace(" (", "\n(").replace(" to ", "–"))
ticks = {f"{axis}ticklabels": [name.replace(" ", "\n") for name in SPEAKERS] for axis in "xy"}
ax = panel(3.3)
sns.heatmap(
    rates.map(lambda rate: rate.mean), annot=words, fmt="", cmap="Blues", cbar=False, ax=ax, **ticks
)
ax.set(xlabel="the village has", ylabel="the Werewolf has")
ax.tick_params(length=0, rotation=0)
figure(
    "teams",
    "The village's win rate in per cent, with its 95% interval. In every row it does best with the MCTS plan.",
)

# %% [markdown]
# Read along a row for what a plan does for the village, and down a column for what it does for the
# Werewolf. The table takes the first row and the first column, where the other team has no plan,
# and compares the games [pair by pair](./glossary.md#paired).


# %%
def side(rows, name, team):
    """The games of this speaker's team against a team with no plan."""
    other = "werewolf" if team == "village" else "village"
    return rows[(rows[team] == name) & (rows[other] == "no plan") & (rows.team == team)]


TEAMS = ["village", "werewolf"]
gains = {
    (team, name): compare(side(grid, "MCTS plan", team), side(grid, name, team))
    for team in TEAMS
    for name in list(SPEAKERS)[:-1]
}
leads = pd.DataFrame(
    {"as the": team, "the MCTS plan less": name, "points of wins": change(effect)}
    | {"votes received": change(effect, "votes_received").text(2)}
    for (team, name), effect in gains.items()
)
show(
    leads,
    digits=1,
    caption="The MCTS plan beside each other speaker. Votes are those that one seat of the team receives.",
)

# %% [markdown]
# A plan drawn at random, or made by an untrained model, is worse than none. So the gain is not
# just from saying more.
#
# ## More iterations, and other searches
#
# In the paper's Tables 2 and 3, a variant of the agent plays each side against its simplest
# baseline. We do the same against the speaker with no plan. Its row with an LLM as the reasoner
# needs [a model of your own](./29_replication.ipynb).

# %%
usual = f"MCTS, {budget}"
VARIANTS = {f"MCTS, {b}": player(planner, budget=b) for b in other_budgets if b != budget}
VARIANTS |= {f"{s}, {budget}": player(planner, search=s) for s in searches}
variants = [grid.replace("MCTS plan", usual)]
for name in VARIANTS:
    pairs = [(name, "no plan"), ("no plan", name)]
    variants.append(cells_of(name.lower().replace(", ", "-"), pairs, VARIANTS | SPEAKERS))
variants = pd.concat(variants)


# %%
def both_sides(name):
    rows = pd.concat(side(variants, name, team) for team in TEAMS)
    return rows.groupby("game", as_index=False)[["won", "votes_received"]].mean()


over_none = {
    name: change(compare(both_sides(name), both_sides("no plan"))) for name in [usual, *VARIANTS]
}

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
plot_intervals(over_none, panel(2.5), "wins over no plan (points)")
figure(
    "searches",
    "Each search and budget beside having no plan, over both sides, with 95% intervals. Every search gains, and it matters little which.",
)


# %% [markdown]
# ## Is it the plan, or the deal?
#
# A sceptic would ask two things. Could a village gain as much with no model of other minds? And is
# this deal like others? For the first, here is a script that only presses its doubts harder. We
# [chose it to suit this deal](./plan.md#other-fixed-deals).


# %%
class Doubter(BayesPlayer):
    """Also accuses, in two ways, the player whose story it believes least."""

    def speak(self, view):
        said, listener = super().speak(view), self.listener(view)
        trust = {seat: listener.credence(seat) for seat in view.others}
        least = min(trust, key=lambda seat: 1 if trust[seat] is None else trust[seat])
        more = [Act(Action.OPPOSE, least), Act(Action.POINT_AS_WEREWOLF, least)]
        return replace(said, acts=(*said.acts, *(act for act in more if act not in said.acts)))


# %% [markdown]
# For the second, we draw 100 other deals, each with its night, and play each as the paper plays its
# own: again and again, with only the talk left to chance. We also try the better belief
# model of [chapter 11](./11_foresight.ipynb).


# %%
class FixedDeals(Table):
    """Games 0 to 999 share one deal and one night, and so does each later thousand."""

    def deal(self, number):
        game, _, kinds = super().deal(number // 1000)
        werewolf, villager = self.players[:2]
        seated = [werewolf if card.team is Team.WEREWOLF else villager for card in game.cards]
        rngs = np.random.default_rng([self.seed, number, 1]).spawn(5)
        return game, list(map(make_player, seated, rngs)), kinds


VILLAGES = {name: SPEAKERS[name] for name in ("no plan", "random plan", "MCTS plan")}
VILLAGES["script"] = Doubter
VILLAGES["Foresight plan"] = player("multimind", checkpoint="foresight", budget=budget)


# %%
def village_won(table, number):
    return int(Team.VILLAGE in table.play(number).replay().winners)


def on_other_deals(speaker, deals, repeats, budget, seed):
    table = FixedDeals.of_teams(VILLAGES[speaker], "bayes", seed=seed)
    drawn = list(
        islice((n for n in count() if Role.WEREWOLF in table.deal(1000 * n)[0].cards), deals)
    )
    games = [(deal, 1000 * deal + repeat) for deal in drawn for repeat in range(repeats)]
    won = map_games(lambda table, n: village_won(table, games[n][1]), table, len(games), workers)
    return pd.DataFrame(games, columns=["deal", "game"]).assign(won=list(won))


def on_this_deal(speaker, games, budget, seed, setting):
    table = {"seed": seed, "setting": setting or None, "workers": workers}
    return play_teams(VILLAGES[speaker], "bayes", games, **table).query("team == 'village'")


# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Play them
here, elsewhere = {}, {}
for speaker, kind in VILLAGES.items():
    name, models = speaker.split()[0].lower(), Table([kind] * 5).model_names()
    settings = {"speaker": speaker, "deals": deals, "repeats": repeats, "budget": budget}
    elsewhere[speaker] = results(
        f"teams-deals-{name}",
        on_other_deals,
        settings | {"seed": seed + 6900},
        models=models,
        sample={"deals": 2, "repeats": 2},
    )
    if speaker in SPEAKERS:
        here[speaker] = side(grid, speaker, "village")
    else:
        settings = {"speaker": speaker, "games": games, "budget": budget, "seed": seed + 6200}
        settings["setting"] = setting
        here[speaker] = results(
            f"teams-{name}", on_this_deal, settings, models=models, sample={"games": 3}
        )

# Chapter 11 also sets the script beside one planner, on its own deals.
settings = {"games": 5 * games, "seed": 6700}
_ = results("teams-script-alone", partial(play_arm, Doubter), settings, sample={"games": 5})


# %%
def by_deal(speaker):
    """Each game's points over no plan, grouped by its deal."""
    return (100 * (elsewhere[speaker].won - elsewhere["no plan"].won)).groupby(
        elsewhere[speaker].deal
    )


def spread(gaps):
    """The standard deviation of the deals' true gains: what is seen, less the luck of the talk."""
    return np.sqrt(max(gaps.mean().var() - (gaps.sem() ** 2).mean(), 0))


gaps = {speaker: by_deal(speaker) for speaker in list(VILLAGES)[1:]}
this_deal = {speaker: change(compare(here[speaker], here["no plan"])) for speaker in gaps}
typical = {speaker: mean_interval(each.mean()) for speaker, each in gaps.items()}
beaten = {speaker: (each.mean() < this_deal[speaker].mean).mean() for speaker, each in gaps.items()}

# %%
context = pd.DataFrame(
    {"the village has": speaker, "this deal": this_deal[speaker], "other deals": typical[speaker]}
    | {"their spread": spread(each), "% of them lower": round(100 * beaten[speaker])}
    for speaker, each in gaps.items()
)
show(
    context,
    digits=1,
    caption="Points of wins over no plan. The spread is the deals' standard deviation, less the luck of the talk.",
)

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
ax = panel(3)
sns.stripplot(
    {speaker: each.mean() for speaker, each in gaps.items()},
    orient="h",
    color="grey",
    size=3,
    ax=ax,
)
ax.plot([gain.mean for gain in this_deal.values()], list(gaps), "D", color="C1", zorder=3)
ax.axvline(0, color="grey", lw=1)
ax.set(xlabel="the village's wins over no plan (points)")
figure(
    "deals",
    "Each dot is one of the other deals, and the diamond is the paper's. It flatters the MCTS plan and the script, and not Foresight.",
)

# %% [markdown]
# ## Can a model simply learn a fixed deal?
#
# If the Werewolf is always in seat 1, a model that trains in that setting need not listen. The
# paper does not say in which setting its [self-play](./glossary.md#self-play) ran, so this is a
# risk and not a finding about it.
#
# We train three Transformers: in `hard`, in `hard-shuffled`, and in `hard` with the seats
# renumbered in every epoch, as this book usually does. Then all three hear games in which **all
# the talk is random**, and so says nothing of the cards. Whom does each take to be the most
# suspected?

# %%
TAUGHT = {
    "hard": ("hard", False),
    "hard, with the seats renumbered": ("hard", True),
    "hard-shuffled": ("hard-shuffled", False),
}


def learn_deal(games, epochs, seed):
    rows, cut = [], max(games // 10, 1)
    for taught, (where, renumber) in TAUGHT.items():
        model = Reasoner(preset("small"), seed=seed)
        lessons = self_play(games, seed=seed, setting=where, progress=False)
        options = {"epochs": epochs, "warmup": 10, "renumber": renumber, "progress": False}
        train(model, lessons[cut:], lessons[:cut], **options)
        noise = Table(["random"] * 5, seed + 1, setting="hard")
        for game in play_games(noise, 5 * cut, progress=False):
            belief = model.beliefs(game.statements, 5)[-1]
            others = (belief.sum(0) - belief.diagonal()) / 4
            seats = {when: getattr(game, when).index(Role.WEREWOLF) for when in ("dealt", "final")}
            row = {"taught in": taught, "game": game.id, "named": others.argmax() in seats.values()}
            rows.append(
                row | {f"the {when} Werewolf": others[seat] for when, seat in seats.items()}
            )
    return pd.DataFrame(rows)


# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Run it, and show the table
def learn_deals(games, epochs, seed, sizes):
    """The first size is tiny. It is what a later build replays, to check that the rest still hold."""
    runs = {"check": (10, 1), "full": (games, epochs)}
    return pd.concat(learn_deal(*runs[size], seed).assign(size=size) for size in sizes)


settings = {"games": learning_games, "epochs": learning_epochs, "seed": seed + 6300}
settings["sizes"] = ["check", "full"]
learned = results("teams-fixed-deal", learn_deals, settings, sample={"sizes": ["check"]})

learned = learned[learned["size"] == "full"].groupby("taught in", sort=False)
names_one = learned.named.apply(percent_interval)
shares = (100 * learned[["the dealt Werewolf", "the final Werewolf"]].mean()).add_prefix("% on ")
shares["names one of the two, %"] = names_one.map(lambda rate: rate.text(0))
show(
    shares.reset_index(),
    digits=0,
    caption="Whom each model suspects after pure noise. One that knows nothing gives each seat 20%, and names one of the two 40% of the time.",
)

# %% [markdown]
# The first model has learned the deal by heart, and the other two have not. No model that plays on
# this page has seen the setting: all learned from the shuffled deck.
#
# ## The answer

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
as_village, as_wolf = (change(gains[team, "no plan"]) for team in TEAMS)
overturned(
    {
        "the village gains": as_village.low > 0,
        "the Werewolf's gain is unclear": as_wolf.low < 0,
        "a script gains too": this_deal["script"].low > 0,
        "the deal flatters the MCTS plan": as_village.low > typical["MCTS plan"].high,
        "Foresight gains more elsewhere": typical["Foresight plan"].mean
        > this_deal["Foresight plan"].mean,
        "a model learns a fixed deal": names_one["hard"].low > names_one["hard-shuffled"].high,
    }
)
prose(f"""
In this one deal it does. A village of planners wins {as_village:.1f} [points](./glossary.md#points)
more than a village with no plan. For the lone Werewolf the gain is {as_wolf:.1f}, which could be
nothing. The kind of search makes no clear difference.

But that is no evidence of a theory of mind. A script with no model of the others, chosen to suit it, gains
{this_deal["script"]:.1f} here. And the deal is a lucky one for this planner: over {deals} others it
gains only {typical["MCTS plan"]:.1f}. The deal misleads the other way too. Foresight gains
{this_deal["Foresight plan"]:.1f} here, and {typical["Foresight plan"]:.1f} over the others, where the
script gains {typical["script"]:.1f}. **A result on one deal is about that deal**, and that holds for
the paper's numbers too.

A fixed deal is also easy to leak: hearing only noise, a model taught in it names a Werewolf in
{names_one["hard"]:.0f} per cent of games.
""")

# %% [markdown]
# ## Exercises

# %% [markdown]
# ### Exercise 1: Predict
#
# How often does a village win in the `hard` setting if it says nothing, and always votes for seat
# 1?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Always, since that seat always ends as the Werewolf. A fixed deal is a fair test only of players
# who have never met it. In the code, seats count from 0.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
from multimind.players import SilentPlayer


class Memoriser(SilentPlayer):
    def vote(self, view):
        return 0


print(play_teams(Memoriser, "bayes", 20, setting="hard").groupby("team").won.mean().to_string())

# %% [markdown]
# ### Exercise 2: Write it
#
# The paper gives each variant an overall win rate. Work it out from the two cells.


# %% tags=["attempt", "remove-output"]
def overall_rate(village_rate_with_it, village_rate_against_it):
    """From the village's win rates when the variant is the village, and when it is the Werewolf. There are no draws."""
    return ...


check(overall_rate)

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# As the Werewolf, the variant wins whenever the village does not. It plays as many games on each
# side, so take the mean.


# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
def overall_rate(village_rate_with_it, village_rate_against_it):
    """From the village's win rates when the variant is the village, and when it is the Werewolf. There are no draws."""
    return (village_rate_with_it + 1 - village_rate_against_it) / 2


check(overall_rate)

# %% [markdown]
# ### Exercise 3: Investigate
#
# Is `hard` harder than `easy` for the plain speaker? Where do the shuffled settings fall?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# It is harder, though fifty games leave wide intervals. The surprise is `hard-shuffled`, which has
# the same five cards and is the easiest of all. One deal can be far from typical.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
for name in ("easy", "hard", "hard-shuffled", None):
    rows = play_teams("bayes", "bayes", 50, seed=seed, setting=name).query("team == 'village'")
    print(f"{name or 'the whole deck'}: the village wins {percent_interval(rows.won):.0f} per cent")
