# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 16. Beyond the paper: an agent for strangers
#
# The paper's planner wants to be suspected less, and [our best model](./12_foresight.ipynb) helps
# it only among the one kind of listener that it learned from. A real table is full of strangers.
# In this chapter we train `multimind-win`, which plays for its team's *win*, against opponents who
# are different in every game. Does it beat a good script, among players whom it has never met? All
# the games are **simulated**.

# %% tags=["parameters"]
seed = 0
n_games = 1000  # for each copy, among each kind of opponent
n_players = 5
rules = "paper"
deck = []
opponents = "gut,sleuth,partisan,lifelike"  # met one after another
checkpoint = "auto"  # which is all the copies that are trained here
workers = 2
other_tables = [7]  # further sizes, unless a deck is given
game_number = 3  # the game that we follow
# The training. Change one of these, and it runs now.
training_games = 1000000  # for each copy
training_seeds = [0, 1, 2]  # a copy is trained from each
width = 32
layers = 2
redo_training = False
# These fit opponents to real games again, and need the corpora.
redo_minds = False
refit_lifelike = False
refit_cloned = False

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Imports
import re
from collections import Counter
from dataclasses import replace
from functools import partial
from itertools import count, pairwise

import numpy as np
import pandas as pd
from scipy.stats import ttest_1samp
from statsmodels.stats.multitest import multipletests
from tqdm.auto import tqdm

from multimind.arena import Table, arm_table, play_games, play_out, play_until, table_size
from multimind.arena.workers import map_games
from multimind.corpora import part_folder, study_games
from multimind.display import (
    Interval,
    figure,
    mean_interval,
    overturned,
    panel,
    panels,
    plot_intervals,
    prose,
    show,
    use_style,
)
from multimind.exercises import check
from multimind.fitting import fit_habits, fit_lifelike, fit_minds, fit_talk_model, train_agent
from multimind.formats import write_json
from multimind.game import Role, decide
from multimind.paths import product
from multimind.perceiver import perceive
from multimind.planner import win_chances
from multimind.players import VOTERS, Listener, kind_name, make_player, player
from multimind.players.planning import one_thread
from multimind.players.population import FAMILIES
from multimind.players.population.bayes import best_seat
from multimind.players.population.cues import CUES, GROUPS
from multimind.reasoner import Foresight
from multimind.results import made, report_findings, results

use_style()

# %% [markdown]
# ## The control
#
# An agent should be compared with the strongest simple thing. Ours is `script`. It tells its story
# at once, and lies only if it is probably a Werewolf, when it always claims to be a Villager. Then
# it accuses the player whom it would vote for, and backs everyone else that it can. It has no model
# of what that will do. We [chose it from about twenty scripts](./plan.md#the-agent-for-strangers),
# among the very families that it meets below, so the comparison favours it. Here is all that it
# says in one game.

# %%
game = Table(["script"] + ["bayes"] * 4, seed).play(0)
for said in game.statements[::5]:
    print(said.text)

# %% [markdown]
# ## A new opponent for every game
#
# An agent that practises against a handful of opponents learns their quirks. We cannot write a
# thousand opponents by hand, but we can *draw* them.
#
# A `generated` player notices some facts about each other player, which we call **cues**. How many
# people have accused Bo? Does his story conflict with mine? Has he accused *me*? Its mind is a
# vector with a weight for each cue. It multiplies each cue by its weight, and adds them up. Then it
# accuses the player with the highest score, backs the one with the lowest, and votes by a
# [softmax](./glossary.md#softmax) of the scores.
#
# Suppose that Ann gives 0.5 to each accuser, and 1 to having accused her. Two players have accused
# Bo, so he scores 1. Nobody has accused Cy, but Cy has accused Ann, so Cy scores 1 too. Dee and Eli
# score 0. Then Ann votes for Bo with probability $e^1 / (e^1 + e^1 + e^0 + e^0) = 0.37$.
#
# The cues come in groups. We draw a mind by switching off some groups and some single cues, and
# scaling the others at random. Here is how much three such minds care about each group.

# %%
minds = {k: make_player(f"generated:mind={k}", np.random.default_rng(0)).mind for k in (1, 2, 3)}
weights = pd.DataFrame({f"mind {k}": mind.weights[0, 0] for k, mind in minds.items()}, list(CUES))
by_group = pd.DataFrame(
    {group: weights.loc[list(cues)].abs().sum() for group, cues in GROUPS.items()}
)
show(by_group.T.rename_axis("cues").reset_index(), 1, caption="The total weight of each group.")

# %% [markdown]
# A score of 0 means that the mind is blind to those cues. Some twenty further numbers set its
# habits: how often it lies, whether it waits before it tells its story, how erratic its vote is.
#
# We chose the cues and their usual weights, so these minds share our idea of how the game is played.
# To widen the draw, we also fit the weights to the votes of five corpora of real games, between
# **LLMs** and between **people**. Three generated minds in ten start from one of those fits.

# %%
PARTS = ["gpt4", "youtube", "ego4d", "mafiascope", "llmafia"]


def fit_real_minds(parts):
    fitted = fit_minds({part: [perceive(game) for _, game in study_games(part)] for part in parts})
    write_json(product("data/models/generated.json"), fitted, indent=1)
    innocent = {part: sides[0] for part, sides in fitted["corpora"].items()}
    return pd.DataFrame(innocent).rename_axis("cue").reset_index()


options = {"models": ["perceiver"], "corpora": list(map(part_folder, PARTS))}
options |= {"keep": True, "redo": redo_minds}
real = results(
    "beyond-minds", fit_real_minds, {"parts": PARTS}, makes=["generated.json"], **options
)
strongest = real.loc[real[PARTS].abs().mean(axis=1).nlargest(5).index]
show(strongest, 2, caption="The five cues that weigh most with real voters.")

# %% [markdown]
# Real voters mostly vote for whom they have accused themselves, and for whom the table has accused.
#
# ## What the agent learns
#
# The agent's model is Foresight again, with two changes. Its table of who said what now also holds
# this seat's own night and [posterior](./glossary.md#posterior). And it has two further *heads*,
# which are small layers that turn the same tokens into other answers.
#
# - The **speech head** scores what the seat could say: its story, whom to accuse, whom to back.
# - The **vote head** forecasts how each other player will vote, for each way that the cards might
#   lie. It also corrects the posterior a little. This head is the agent's theory of mind.
#
# The vote head learns as every model so far has, by the [log loss](./glossary.md#log-loss) of its
# forecasts. But nothing tells us the right thing to *say*. We know only how often the team then
# wins. So the speech head learns by [policy gradient](./glossary.md#policy-gradient): it draws its statements at random from its
# own odds, and we make the draws that went well more likely.
#
# Luck would drown that signal, since most games are decided by the deal. So we play four copies of
# each game, with the same cards, the same opponents and the same dice. Only the agent's draws
# differ. Suppose that its chances of winning come to 0.70, 0.50, 0.50 and 0.50. The first copy did
# 0.20 better than the mean of the other three, which is its *advantage*. Each of the others has an
# advantage of −0.07. With $A$ for the advantage and $\pi$ for the probability of all that a copy
# said, we take a step up the gradient of
#
# $$A \log \pi \; - \; \beta \, \mathrm{KL}(\pi \,\|\, \text{prior}).$$
#
# The second term is a price for straying from a *prior*, which favours what the script would say
# by 20 to 1. So the agent starts as the script, and leaves it only where that pays. Without such an
# anchor, it would be free to learn any quirk of our generated minds. Its bluffs have another prior:
# each story is about as likely as it would be from an honest player. That keeps its lies varied. It can never
# break [the rules of talk](./12_foresight.ipynb), and with nothing to hide it tells the truth at once.
#
# This takes a great many games, so `train_agent` plays them at a *fast table*, which keeps hundreds
# of games in arrays and moves them all on together. Most have five seats or seven.


# %%
def train_copy(name, games, width, layers, seed, work):
    model = Foresight(width, layers, night=True, seed=seed)
    with one_thread():
        history = train_agent(model, games, seed=seed, resume=work / "state")
    model.save(product(f"data/models/{name}.safetensors"))
    return pd.DataFrame(history)


# %% [markdown]
# Training has its own luck, so we train a copy of the agent from each of the `training_seeds`. The
# book ships the first as `win`.

# %%
curves, copies = [], []
for number in training_seeds:
    name = f"win-{number + 1}" if number else "win"
    settings = {"name": name, "games": training_games, "width": width, "layers": layers}
    options = {"models": ["generated"], "makes": [f"{name}.safetensors"]}
    options |= {"keep": True, "redo": redo_training, "size": training_games}
    rows = results(f"beyond-{name}", train_copy, settings | {"seed": number}, **options)
    curves.append(rows)
    copies.append(made(rows, name))
agent = player("multimind-win", checkpoint=copies[0])

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
ax = panel(2.6)
for number, rows in zip(training_seeds, curves, strict=True):
    played = rows.epoch / len(rows) * training_games / 1e6
    ax.plot(played, 100 * rows.wins.rolling(5, min_periods=1).mean(), label=f"seed {number}")
ax.set(xlabel="games played (millions)", ylabel="wins in training (%)")
ax.legend()
figure(
    "practice",
    "The agent's wins among generated opponents as it learns, smoothed over five epochs.",
)

# %% [markdown]
# ## Watching it play
#
# Here the first copy takes over a Werewolf's seat among four of `bayes`, at its first turn. We ask it
# a hundred times, and count the cards that it claims.

# %%
for number in count(game_number):
    game, players, _ = Table(["bayes"] * 5, seed).deal(number)
    play_until(game, players, 3)
    if (view := game.view(3)).card is Role.WEREWOLF:
        break
for said in view.statements:
    print(f"{view.players[said.speaker]}: {said.text}")
stories = (make_player(agent, np.random.default_rng(k)).speak(view).report for k in range(100))
print(Counter(story.role.value if story else "no story yet" for story in stories).most_common())

# %% [markdown]
# Its vote is not learned, but *planned*. For each way that the cards might lie, it takes the vote
# head's forecast of the other votes, and works out the chance that its team wins with each vote of
# its own. Here is that sum at the end of the same game.

# %%
play_until(game, players, 15)
view, voter = game.view(3), make_player(agent, np.random.default_rng(seed))
forecast, me = voter.belief_model(view).beliefs([view.statements], 5), voter.standpoint(view)
options = {"a vote for": [view.players[seat] for seat in view.others]}
options["is a Werewolf"] = (me.chances @ me.werewolves)[view.others]
options["votes from the others"] = (forecast[0] @ me.chances)[view.others].sum(0)[view.others]
options["its team wins"] = win_chances(forecast, me)[0]
show(pd.DataFrame(options), 2, caption="What the agent expects.", best={"its team wins": max})

# %% [markdown]
# A vote counts only if it changes who dies. So the best one goes to a player whose death would
# serve the team, *and* who is likely to get other votes too. For a Werewolf, that is the innocent
# whom the table suspects most.
#
# ## Four families of stranger
#
# A fair test needs opponents that the agent has never met. Changing one player's numbers would give
# the same mind in another mood, so we wrote four families that differ in their *mechanism*. They were
# fixed before any agent met them, and we tuned nothing on them.
#
# | Kind | Believes by | Talks by | Votes by |
# |---|---|---|---|
# | `gut` | One fading impression of each player | Hitting back, and claiming a card when pressed | A draw, tilted to its worst impression |
# | `sleuth` | Logic: it accepts each story that fits those before, and follows the doubted cards through the swaps | Telling its whole story at once, and pointing out broken ones | Its strongest case, with an occasional slip |
# | `partisan` | Sides: liking spreads from friend to friend | Backing a friend, and naming a card with no details | Following its friends |
# | `lifelike` | A Bayesian posterior, weighed against what the crowd says | Naming the player whom it most suspects | A [conditional logit](./glossary.md#conditional-logit), fitted to GPT-4's votes |
#
# Each player also draws four traits, anew for every game: how readily it `lies`, its `credulity`, its
# `conformity` and the `noise` in its vote.
#
# `lifelike` learned its vote from three of the five folds of the **GPT-4** games of
# [Jin et al. (2024)](./references.md#jin-et-al-2024). The earlier chapters' `cloned` learned its habits
# from all five. Both are frozen, so that a better perceiver does not change the opponents. This is
# their recipe, which runs only if you ask for it.

# %%
if refit_lifelike or refit_cloned:
    gpt4 = [(fold, perceive(game)) for fold, game in study_games("gpt4")]
if refit_lifelike:
    vote = fit_lifelike([game for fold, game in gpt4 if fold < 3])
    write_json(product("data/models/lifelike.json"), vote)
if refit_cloned:
    write_json(product("data/models/cloned.json"), fit_habits([game for _, game in gpt4]))

# %% [markdown]
# ## Among strangers
#
# Each copy of the agent takes one seat among each kind of opponent, on deals of its own. Then `script`
# and `bayes` take the same seat in the same deals. The sizes and the tests were
# [fixed before the run](./plan.md#the-agent-for-strangers).
#
# All the votes are cast at once, so nobody can react to the agent's. That lets us ask, of the very
# same game, how it would have ended had the agent voted another way. We try two ways that take its
# theory of mind away. One is the script's vote. The other is still planned, but with a flat
# forecast, as if the others voted at random.


# %%
def with_no_forecast(agent, view):
    flat = np.ones((1, len(view.players), len(view.players)))
    chances = win_chances(flat, agent.standpoint(view), samples=1000)[0]
    return view.others[best_seat(chances, agent.vote_lot)]


def in_its_place(kind, table):
    return replace(table, players=[kind, *table.players[1:]])


def one_deal(table, number):
    """The team of the agent's seat, and whether that seat wins in each arm."""
    game, players, _ = table.deal(number)
    record, seat = play_out(game, players), number % table.size
    won, votes = {"multimind-win": record.replay().won(seat)}, list(record.votes)
    for arm, voter in {"script's vote": VOTERS["bayes"], "flat forecast": with_no_forecast}.items():
        votes[seat] = voter(players[seat], game.view(seat))
        won[arm] = decide(record.final, votes, game.rules).won(seat)
    for control in ("script", "bayes"):
        won[control] = in_its_place(control, table).play(number).replay().won(seat)
    return {"game": number, "team": record.final[seat].team.value} | {
        arm: int(won[arm]) for arm in won
    }


# %% [markdown]
# Each copy has its own table, which differs from the next copy's by its seed.


# %%
def tables_of(copies, family, seed, **table):
    agents = [player("multimind-win", checkpoint=copy) for copy in copies]
    return [arm_table(agent, family, seed=seed + k, **table) for k, agent in enumerate(agents)]


def meet(games, **settings):
    rows = []
    for copy, table in enumerate(tables_of(**settings), 1):
        deals = tqdm(map_games(one_deal, table, games, workers), "playing", games, unit="deal")
        rows += [{"copy": copy} | deal for deal in deals]
    return pd.DataFrame(rows)


# %% [markdown]
# We do that among each of the `opponents` in turn, at the main table and at the `other_tables`. Those
# play 60% as many games. If you give a `checkpoint`, it is tested in place of the copies.

# %%
families = list(dict.fromkeys(kind.strip() for kind in opponents.split(",")))
tested = copies if checkpoint == "auto" else [checkpoint]
main = table_size(n_players, deck)
sizes = [main, *(seats for seats in other_tables if seats != main and not deck)]


def among(family, seats):
    place = FAMILIES.index(family) if family in FAMILIES else len(FAMILIES)
    settings = {"copies": tested, "family": family, "seed": 100 * seed + 8900 + 10 * place}
    settings |= {"n_players": seats, "rules": rules, "deck": deck}
    games = n_games if seats == main else max(n_games * 3 // 5, 2)
    tables = tables_of(**settings)
    tables += [in_its_place(control, tables[0]) for control in ("script", "bayes")]
    name = re.sub(r"\W+", "-", f"beyond among {family} {seats}")
    options = {"tables": tables, "size": 3 * games * len(tested) / workers, "sample": {"games": 2}}
    rows = results(name, meet, settings | {"games": games}, **options)
    return rows.assign(family=family, seats=seats)


met = pd.concat(among(family, seats) for seats in sizes for family in families)
met = 100 * met.set_index(["seats", "family", "copy", "team", "game"])

# %% [markdown]
# A claim about strangers ranges over *kinds* of stranger, and we have only a few. So the
# [interval](./glossary.md#interval) of the mean takes each family as one observation. If you name only
# one kind, it is over that kind's deals.


# %%
def gaps(arm, control, seats):
    """The observations of one arm less another: each family's deals, and those of the mean."""
    by_family = (met[arm] - met[control])[seats].groupby("family", sort=False)
    found = dict(list(by_family))
    return found | {"the mean": by_family.mean() if len(families) > 1 else found[families[0]]}


def gains(arm, control, seats):
    return {name: mean_interval(each) for name, each in gaps(arm, control, seats).items()}


over_script = {seats: gains("multimind-win", "script", seats) for seats in sizes}

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
for ax, (seats, found) in zip(panels(len(sizes), 2.1, "x"), over_script.items(), strict=True):
    plot_intervals(found, ax, "wins over the script (points)")
    ax.set(title=f"{seats} seats")
figure(
    "left-out",
    "The wins of multimind-win over the script among each kind of opponent, with 95% intervals.",
)

# %% [markdown]
# Could that be the luck of one training? Each copy learned from other games, so we can look at them
# one by one.

# %%
lead = met["multimind-win"] - met.script
by_copy = lead.groupby(["copy", "seats"]).agg(lambda deals: mean_interval(deals))
by_copy = by_copy.unstack().add_suffix(" seats").reset_index()
show(by_copy, 1, caption="Each copy's points over the script, over all of its deals.")

# %% [markdown]
# ## What is the theory of mind worth?
#
# We can now build the agent up from the script, one step at a time. The last step adds nothing but
# the forecast of how the others will vote.

# %%
STEPS = {
    "script": "the script",
    "script's vote": "its learned talk",
    "flat forecast": "a planned vote, with a flat forecast",
    "multimind-win": "the forecast of the votes",
}
adds = pd.DataFrame(
    {"adding": STEPS[arm]} | {f"{n} seats": gains(arm, before, n)["the mean"] for n in sizes}
    for before, arm in pairwise(STEPS)
)
show(adds, 1, caption="Points that each step adds, in the mean over the kinds of opponent.")

# %% [markdown]
# ## Seen through
#
# The strangers do not learn. A listener who met the agent every evening would come to know its
# lies. So we fit a [talk model](./04_levels.ipynb) to the first copy's games, and give it to a table of
# `bayes` players, whatever the `opponents` are. To make it harder, they are told which seat is the
# agent's, and they hear the other seats as usual.


# %%
class Watchful(Listener):
    def __init__(self, *table, watched, fitted):
        super().__init__(*table)
        self.watched, self.fitted, self.heard = watched, fitted, 0

    def catch_up(self, statements):
        for said in statements[self.heard :]:
            self.heard += 1
            self.talk_model = self.fitted if said.speaker == self.watched else Listener.talk_model
            super().catch_up(statements[: self.heard])
        self.talk_model = Listener.talk_model
        return self


# %% [markdown]
# Each deal is played twice: among the usual, *naive* listeners, and among the *fitted* ones. Each
# control faces listeners that were fitted to *its* games, on other deals than those of the test.


# %%
def watched_deal(table, number, fitted):
    seat = number % table.size
    watchful = player("bayes", listener=partial(Watchful, watched=seat, fitted=fitted))
    warned = replace(table, players=[table.players[0], *[watchful] * (table.size - 1)])
    return [int(each.play(number).replay().won(seat)) for each in (table, warned)]


def be_watched(kinds, games, seed, **table):
    found = []
    for name, kind in kinds.items():
        earlier = play_games(arm_table(kind, seed=seed, **table), games // 2, workers=workers)
        fitted = fit_talk_model(earlier, kind=kind_name(kind), bluffs=True)
        test = arm_table(kind, seed=seed + 1, **table)
        won = map_games(partial(watched_deal, fitted=fitted), test, games, workers)
        rows = pd.DataFrame(won, columns=["naive", "fitted"]).rename_axis("game").reset_index()
        found.append(rows.assign(player=name))
    return pd.concat(found)


# %% [markdown]
# This test plays one and a half times `n_games`, at the main table.

# %%
WATCHED = {"bayes": "bayes", "script": "script"}
WATCHED["multimind-win"] = f"multimind-win:checkpoint={tested[0]}"
table = {"seed": 100 * seed + 8650, "n_players": n_players, "rules": rules, "deck": deck}
settings = {"kinds": WATCHED, "games": n_games * 3 // 2} | table
options = {"tables": [arm_table(kind, **table) for kind in WATCHED.values()]}
options |= {"size": 12 * n_games / workers, "sample": {"games": 4}}
seen = 100 * results("beyond-watched", be_watched, settings, **options).pivot(
    index="game", columns="player"
)

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Show the table
over_bayes = pd.DataFrame(
    {"player": name}
    | {
        f"among {who} listeners": mean_interval(seen[who, name] - seen[who, "bayes"])
        for who in ("naive", "fitted")
    }
    for name in ("script", "multimind-win")
)
show(over_bayes, 1, caption=f"Points of wins over bayes, at {main} seats.")

# %% [markdown]
# ## The planned tests
#
# We have made many comparisons, and one of them could look clear by luck. So we correct their p-values
# by [Holm's method](./glossary.md#holms-method), within each of the four groups that the plan names.


# %%
def planned():
    """Each test's group, its control, its table, its observations and its number of deals."""
    groups = {"script": "strangers", "bayes": "strangers", "flat forecast": "its forecast"}
    for seats in sizes:
        for control, group in groups.items():
            found = gaps("multimind-win", control, seats)
            where = f"over the families, at {seats} seats"
            yield group, control, where, found["the mean"], len(met.loc[[seats]])
        for family in families:
            deals = gaps("multimind-win", "script", seats)[family]
            yield "each family", "script", f"among {family}, at {seats} seats", deals, len(deals)
    for who, control in [("naive", "bayes"), ("fitted", "bayes"), ("fitted", "script")]:
        deals = seen[who, "multimind-win"] - seen[who, control]
        yield "seen through", control, f"among bayes with {who} listeners", deals, len(deals)


def t_test(group, control, where, observed, games):
    name = "its vote with a flat forecast" if control == "flat forecast" else control
    p = ttest_1samp(observed, 0).pvalue if observed.std() > 0 else 1.0
    about = {
        "group": group,
        "control": control,
        "comparison": f"multimind-win less {name}, {where}",
    }
    return about | mean_interval(observed)._asdict() | {"measure": "won", "p": p, "games": games}


tests = pd.DataFrame(t_test(*each) for each in planned())
tests["holm"] = tests.groupby("group").p.transform(lambda p: multipletests(p, method="holm")[1])

# %% [markdown]
# The book's scorecard quotes these tests, and two figures that only describe.

# %%
FIGURES = {
    "script less bayes": ("script", "bayes"),
    "multimind-win less its talk with the script's vote": ("multimind-win", "script's vote"),
}
described = pd.DataFrame(
    {"comparison": f"{name}, over the families, at {n} seats", "games": len(met.loc[[n]])}
    | gains(*arms, n)["the mean"]._asdict()
    for name, arms in FIGURES.items()
    for n in sizes
)
report_findings("beyond", pd.concat([tests, described.assign(measure="won")]))

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Show the table
tests["points"] = [Interval(*ends) for ends in tests[["mean", "low", "high"]].to_numpy()]
shown = tests.assign(points=[gain.text(1) for gain in tests.points]).sort_values(
    "group", kind="stable"
)
shown = shown[["group", "comparison", "points", "holm"]].rename(columns={"holm": "p, after Holm"})
show(shown, caption="Every planned test. The intervals are 95%, and are not corrected.")

# %% [markdown]
# ## The answer


# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
def at_each_size(control):
    found = {n: gains("multimind-win", control, n)["the mean"] for n in sizes}
    return " and ".join(f"{gain:+.1f} at {n} seats" for n, gain in found.items())


def results_of(group, control="script"):
    return tests[(tests.group == group) & (tests.control == control)]


overall, each = results_of("strangers"), results_of("each family")
forecast, caught = results_of("its forecast", "flat forecast"), results_of("seen through").iloc[0]
prose(f"""
We tested `multimind-win` with {", ".join(f"`{model}`" for model in tested)} among
{", ".join(f"`{family}`" for family in families)}, by the `{rules}` rules. Its wins differ from the script's by
{at_each_size("script")}, in points. We had hoped for 3.
""")
claims = {
    "its difference from the script is unclear": (overall.holm > 0.05).all(),
    "no kind clearly favours the script": not ((each["mean"] < 0) & (each.holm < 0.05)).any(),
}
if not overturned(claims):
    prose("""
    So **we cannot say that it beats the script.** None of these kinds clearly favours the script
    either, but we cannot promise a gain among another.
    """)
prose(f"""
Its forecast of the others' votes, in place of a flat one, changes its wins by
{at_each_size("flat forecast")}. Its whole planned vote, in place of the script's rule of thumb, changes
them by {at_each_size("script's vote")}.
""")
is_small = (forecast.low < forecast.high) & (forecast.high < 2)
if not overturned({"the forecast adds under 2 points": is_small.all()}):
    prose("So its theory of mind is worth little among these opponents: under 2 points.")
prose(f"""
Among `bayes` players who know each player's lies, it differs from the script by {caught.points:+.1f}.
We watched its games among `bayes` while choosing its recipe, so they are no strangers.
""")
if not overturned({"it leads among fitted listeners": caught["mean"] > 0 and caught.holm < 0.05}):
    prose("""
    That is a clear lead. It is no proof that the agent cannot be caught, since these listeners learn
    only which stories it tells, and how often it waits and accuses.
    """)

# %% [markdown]
# We wrote all four families and the generated minds too, and they share a night, a way of making up
# stories, and the eight actions. People and LLMs are stranger than that.

# %% [markdown]
# ## Exercises

# %% [markdown]
# ### Exercise 1: Predict
#
# Among strangers, which team gains more over the script: the village, or the Werewolves? Remember
# that the agent varies its lies, and that the script does not.

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Varied lies are meant for listeners who learn, and these opponents never do. So there is little reason
# to expect a gain as a Werewolf. The table splits the deals by the seat's team at dawn.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
by_team = lead.groupby("team").agg(lambda deals: mean_interval(deals))
show(by_team.rename("points over the script").reset_index(), 1)

# %% [markdown]
# ### Exercise 2: Write it
#
# Plan a vote, when the others' votes and the cards are known. All who have the most votes die, if
# that is two or more.


# %% tags=["attempt", "remove-output"]
def winning_votes(others, seat, wolves):
    """The seats for which a villager in `seat` can vote so that one of `wolves` dies. `others` are the other votes."""
    return ...


check(winning_votes)

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Try each vote, and count. Making a tie is enough, and sometimes the best vote is for an innocent.
# The agent does the same, averaged over the votes and the cards that it thinks likely.


# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
def winning_votes(others, seat, wolves):
    """The seats for which a villager in `seat` can vote so that one of `wolves` dies. `others` are the other votes."""
    seats, found = range(len(others) + 1), set()
    for target in set(seats) - {seat}:
        tally = [[*others, target].count(each) for each in seats]
        if max(tally) > 1 and any(tally[wolf] == max(tally) for wolf in wolves):
            found.add(target)
    return found


check(winning_votes)

# %% [markdown]
# ### Exercise 3: Investigate
#
# `train_agent` has an argument `mixing`, which is the price of favouring one lie. What should
# happen to the agent's wins, among naive listeners and among fitted ones, if you set it to 0?
# Pass it in `train_copy`, set `redo_training` so that the training runs, and see.

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# With no price, nothing stops it from settling on the lie that works best against generated
# opponents, who never learn. It should then win a little more among naive listeners. Fitted ones
# will come to know that lie, as they know the script's. We have not run this experiment: it is yours.

# %% [markdown]
# ### Exercise 4: Predict
#
# Two players claim to be the Seer. Whom does a `sleuth` doubt? How could a Werewolf use that?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# It doubts the later of the two, if nothing else tells them apart, because it accepts each story
# that fits those before. So among sleuths it pays to bluff early.
# [The Bayesian listener](./03_listener.ipynb) does not care who spoke first.
