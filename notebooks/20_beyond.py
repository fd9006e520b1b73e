# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 20. Beyond the paper: a ToMnet that wins among strangers
#
# The paper's planner wants to be suspected less. Can an agent plan for its team's *win* instead,
# and still win among players whom it has never met? We first build one that learns from `bayes`
# alone, and watch it fail elsewhere. Then we train one that works out whom it is facing, which is
# `multimind-win`. Both see only what their seat sees. All the games are **simulated**, but for
# GPT-4's at the end.

# %% jupyter={"source_hidden": true} tags=["parameters", "hide-input"]
# Parameters
seed = 0
game_number = 3  # the game that we follow
workers = 2
# The recorded experiments. Change one of these, and its experiments run now.
explored_games = 40000
explored_epochs = 6
own_games = 4000
own_epochs = 3
vote_games = 3000
vote_epochs = 10
games = 1020  # a step of the ladder
budget = 100
population_games = 32000  # for the ToMnet, as are the next three
hybrid_games = 24000
tomnet_epochs = 3
practice_games = 1000
left_out = ["gut", "sleuth", "partisan", "lifelike"]
left_out_games = 3000  # with each family, at each size of table
table_sizes = [5, 7]
step_games = 400  # with each family, for each step
redo_left_out = False  # --fresh keeps those rows, which take two hours
watched_games = 20  # played in this run, with each kind

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Imports
from functools import partial
from itertools import count, pairwise

import numpy as np
import pandas as pd
import seaborn as sns

from multimind.actor import voice
from multimind.arena import Table, compare, play_arm, play_games, play_until, self_play
from multimind.corpora import part_folder, study_games
from multimind.display import (
    change,
    diagram,
    effects_table,
    figure,
    mean_interval,
    overturned,
    panel,
    panels,
    percent_interval,
    plot_intervals,
    prose,
    show,
    use_style,
)
from multimind.exercises import check
from multimind.fitting import (
    POPULATION,
    Explorer,
    Prober,
    gather,
    hybrid_lineups,
    insider_lessons,
    lineups,
    train_insider,
    train_tomnet,
)
from multimind.game import Role, decide, recorded_view
from multimind.paths import product
from multimind.perceiver import perceive
from multimind.players import make_player, player
from multimind.players.winning import WinPlayer
from multimind.reasoner import Insider, Reasoner, ToMnet, preset, save_model, train
from multimind.results import made, results

use_style()

# %% [markdown]
# ## Learning from one opponent
#
# To plan for a win, an agent needs to know how the others will *vote*, in each way that the cards
# might lie. The paper's reasoner cannot say: it hears no story, and it does not know what the
# speaker knows.
#
# So we train another model, the [insider](./glossary.md#insider). It reads the day as a table of
# who said what about whom, with the stories and this seat's own night. It treats all seats alike,
# so what it learns of one pair of players holds for every pair. It forecasts each vote for four
# cases: whether the voter ends as a Werewolf, and whether the target does. The cards are shown
# only in training. In play, the agent weighs the cases by its own
# [posterior](./glossary.md#posterior).
#
# A planner tries things that no sensible player says, so the model learns from a player who says
# them. The `Explorer` tells any story at any turn, with any acts about the others.


# %%
def lessons(kind, games, seed, out):
    table = Table([kind] + ["bayes"] * 4, seed)
    return insider_lessons(play_games(table, games, workers=workers, out=out))


# %%
def explore(games, epochs, seed, work):
    model, data = Insider(seed=seed), lessons(Explorer, games, seed, work / "explored")
    history = pd.DataFrame(train_insider(model, data, epochs, 8e-3, seed))
    model.save(product("data/models/insider-explored.safetensors"))
    return history


# %% [markdown]
# Then the agent plays with that model, and learns from **its own games**. There it meets the very
# statements on which the model was too hopeful. We mix in new explored games, so that it does not
# forget.

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# The experiments: train on explored games, and then on its own
settings = {"games": explored_games, "epochs": explored_epochs, "seed": seed + 8000}
explored = results("beyond-explored", explore, settings, makes=["insider-explored.safetensors"])
first = made(explored, "insider-explored")


def retrain(games, epochs, seed, work):
    own = lessons(player("multimind-win", checkpoint=first, budget=40), games, seed, work / "own")
    others = lessons(Explorer, 2 * games, seed + 1, work / "explored")
    model, data = Insider.load(first), others.then(own)
    history = pd.DataFrame(train_insider(model, data, epochs, 1.5e-3, seed))
    model.save(product("data/models/insider.safetensors"))
    return history


settings = {"games": own_games, "epochs": own_epochs, "seed": seed + 8100}
retrained = results(
    "beyond-retrained", retrain, settings, models=[first], makes=["insider.safetensors"]
)
second = made(retrained, "insider")

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
prose(f"""
Guessing loses 1.39 [nats](./glossary.md#nat) a vote. On explored games that it did not train on,
the insider loses {explored.loss.iloc[-1]:.2f}. On the agent's own games it loses
{retrained.loss.iloc[0]:.2f} before retraining, and {retrained.loss.iloc[-1]:.2f} after.
""")

# %% [markdown]
# ## A ladder of agents
#
# Which change matters? We go from the paper's planner to this one in steps. Each keeps most of what
# came before it, and the last two are side branches. Some change more than one thing: the insider
# also stops choosing a face and a tone, and the vote labels come with tokens for stories. All use the search `climb`,
# and play the same deals among `bayes`.

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# The experiment: play each step
win = partial(player, "multimind-win")
insider = win(checkpoint=second)
AS_THE_PAPER = {"emotions": "both", "voting": "bayes"}
STEPS = {
    "bayes": "bayes",
    "the paper's reward": player("multimind", search="climb", actor="literal"),
    "the team's win": win(checkpoint="selfplay", **AS_THE_PAPER, reports="none"),
    "vote labels": win(checkpoint="VOTES", **AS_THE_PAPER, reports="none"),
    "scripted stories": win(checkpoint="VOTES", **AS_THE_PAPER, reports="script"),
    "the insider model": win(checkpoint=first, voting="bayes", reports="script"),
    "planned bluffs": win(checkpoint=first, voting="bayes"),
    "a planned vote": win(checkpoint=first),
    "its own games": insider,
    "all stories planned": player(insider, reports="plan"),
    "adapting": player(insider, adapt=True),
}
TOP = "its own games"


def vote_model(games, epochs, seed, work):
    if not (file := work / "votes.safetensors").exists():
        model = Reasoner(preset("small", extended=True), seed=seed)
        played, cut = self_play(games, seed=seed + 1, workers=workers), max(games // 10, 1)
        settings = {"epochs": epochs, "seed": seed, "resume": work / "state"}
        train(model, played[cut:], played[:cut], labels="vote", **settings)
        save_model(model, file)
    return file


def climb_ladder(steps, games, budget, vote_games, vote_epochs, seed, work=None):
    """`VOTES` stands for the paper's reasoner trained on votes, with our tokens for stories."""
    rows = []
    for place, (name, kind) in enumerate(steps.items()):
        if "checkpoint=VOTES" in kind:
            kind = player(kind, checkpoint=vote_model(vote_games, vote_epochs, seed, work))
        if kind != "bayes":
            kind = player(kind, budget=budget)
        table = {"seed": seed, "workers": workers, "out": work / str(place) if work else None}
        rows.append(play_arm(kind, "bayes", games, **table).assign(arm=name))
    return pd.concat(rows)


settings = {"steps": STEPS, "games": games, "budget": budget, "seed": seed + 8200}
settings |= {"vote_games": vote_games, "vote_epochs": vote_epochs}
few = {"steps": {TOP: STEPS[TOP]}, "games": 5}
ladder = results(
    "beyond-ladder",
    climb_ladder,
    settings,
    models=["selfplay", first, second],
    sample=few,
)

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
arms = dict(list(ladder.groupby("arm", sort=False)))
over_bayes = {name: compare(rows, arms["bayes"]) for name, rows in arms.items()}
plot_intervals(
    {name: change(e) for name, e in over_bayes.items() if name != "bayes"},
    panel(3.4),
    "wins over bayes (points)",
)
figure(
    "ladder",
    "Each step of the ladder, from the top down, with 95% intervals. Telling a story brings the agent level, and planning its bluffs and its vote takes it ahead.",
)
show(
    effects_table(over_bayes, "bayes"),
    caption="The same in numbers, with the votes and the suspicion.",
    folded=True,
)

# %% [markdown]
# The first three steps lose heavily. That is the fault of the [literal actor](./09_actor.ipynb),
# which tells no story, and says nothing of the paper's agent.
#
# The branch *adapting* was a first try at coping with strangers. It trusts the model's forecast of
# each opponent only as far as the model has foreseen that opponent's accusations. We try it among
# `bayes` players who talk at random half of the time.


# %% jupyter={"source_hidden": true} tags=["hide-input"]
# The experiment: among noisy players
def among_strangers(games, budget, seed):
    kinds = {"fixed": False, "adapting": True}
    table = {"opponents": "bayes:noise=0.5", "games": games, "seed": seed, "workers": workers}
    return pd.concat(
        play_arm(player(insider, budget=budget, adapt=on), **table).assign(arm=name)
        for name, on in kinds.items()
    )


settings = {"games": games, "budget": budget, "seed": seed + 8300}
strangers = results(
    "beyond-strangers", among_strangers, settings, models=[second], sample={"games": 10}
)

adapted = compare(*(strangers[strangers.arm == name] for name in ("adapting", "fixed")))

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
prose(f"""
It changes the wins by {change(adapted):.1f} [points](./glossary.md#points). Doubting a model is
not the same as having a better one, and this model knows only one listener. Among `cloned` it
[does worse than no plan at all](./12_tournament.ipynb). That is
[overfitting](./glossary.md#overfitting) to an opponent.
""")

# %% [markdown]
# ## A model that infers whom it faces
#
# [Rabinowitz et al. (2018)](./references.md#rabinowitz-et-al-2018) built a
# [ToMnet](./glossary.md#tomnet). One network watches an agent and sums it up as a vector, its
# *character*. A second uses that vector to predict what the agent will do.

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# A diagram
diagram(
    "tomnet",
    "Our ToMnet. What it infers of each opponent's character changes its forecast of their vote.",
)

# %% [markdown]
# - The **character net** reads each opponent's behaviour, turn by turn: whether it told a story at
#   once, gave details, hit back, or joined an attack.
# - The insider forecasts the votes as before, with each voter's character added to every layer. It
#   ends in an **ensemble** of four small heads, each trained on its own half of the games.
# - A last head corrects the agent's posterior over the cards, which takes everybody to lie as
#   `bayes` does.
#
# It learns at tables of 3 to 10 seats, from [the population](./27_population.ipynb) with `bayes`
# and `cloned`. Six kinds are few enough to learn by heart, so we add
# [hybrids](./glossary.md#hybrid). Each tells the stories of one kind, gives the opinions of a
# second and votes as a third. Then the agent practises on its own games.
#
# Hybrids also teach it what a stranger looks like, so it can be **wary**. The more a player seems
# to be of no pure family, the less it trusts its model of that player. It falls back on common
# sense: people vote for those who are accused.


# %% jupyter={"source_hidden": true} tags=["hide-input"]
# The experiment: train the ToMnet
def tables(make, games, seed, without):
    return [each for each in make(POPULATION, games, seed) if not each.draws_on(without)]


def fit_tomnet(path, without, games, hybrids, epochs, practice, seed, work):
    """It meets no player of the family `without`, nor any hybrid with a part of one."""
    met = tables(lineups, games, seed + 8400, without)
    met += tables(hybrid_lineups, hybrids, seed + 8401, without)
    probed = gather(Prober, met, work.parent / "probed", workers)
    families = sorted({family for each in met for family in each.families})
    model = ToMnet(Insider.load(second), families, seed=seed)
    history = train_tomnet(model, probed, epochs, 6e-3, seed, work / "probed.state")
    model.save(unpractised := work / "unpractised.safetensors")

    others = [kind for kind in POPULATION if kind != without]
    own = lineups(others, practice, seed + 8402)
    played = gather(win(checkpoint=unpractised), own, work / "practice", workers)
    reminders = probed[:: max(len(probed) // (2 * len(played)), 1)]
    history += train_tomnet(model, played + reminders, 1, 5e-4, seed, work / "practice.state")
    model.save(path)
    return pd.DataFrame(history)


RECIPE = {"games": population_games, "hybrids": hybrid_games, "epochs": tomnet_epochs}
RECIPE |= {"practice": practice_games, "seed": seed}
TEACHERS = [second, "lifelike", "cloned"]


def shipped_tomnet(work, **recipe):
    return fit_tomnet(product("data/models/tomnet.safetensors"), "", work=work, **recipe)


learned = results(
    "beyond-tomnet", shipped_tomnet, RECIPE, models=TEACHERS, makes=["tomnet.safetensors"]
)
tomnet = made(learned, "tomnet")

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
prose(f"""
Among all these opponents, the insider starts at {learned.votes[0]:.2f} nats a vote on games that
it did not train on. The ToMnet reaches {learned.votes[tomnet_epochs]:.2f}.
""")

# %% [markdown]
# ## One decision
#
# The agent takes over a Werewolf's seat among four strangers, at its first turn to speak. Its
# statement is the last line here. It keeps to [the actor's rules](./09_actor.ipynb).

# %%
for number in count(game_number):
    game, players, _ = Table(["gut", "sleuth", "partisan", "bayes", "lifelike"], seed).deal(number)
    play_until(game, players, 3)
    if (view := game.view(game.turn)).card is Role.WEREWOLF:
        break
agent = WinPlayer(np.random.default_rng(seed), checkpoint=tomnet, budget=budget)
for statement in (*view.statements, agent.speak(view)):
    print(f"{view.players[statement.speaker]}: {statement.text}")

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Show what it considered
worded = [(voice(said, view.players, agent.rng).text, chance) for said, chance in agent.considered]
considered = pd.DataFrame(worded, columns=["it considered saying", "chance of winning"])
show(
    considered,
    digits=2,
    caption="Its best few statements, with the chance of winning that it expected from each.",
    folded=True,
)

# %% [markdown]
# It chose a story, and then the acts to go with it. With other parameters, do not be surprised if
# it confesses. A Werewolf's card is often swapped away in the night, and then the truth is what
# wins for its new team.
#
# ## What it infers about a stranger
#
# From a character, the ToMnet also guesses the player's family. We let it watch tables of one
# kind, and ask after the first round and after the last. It has never met `random`.


# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Watch some games, and draw the figure
def impressions(kind, number):
    game, players, _ = Table(["bayes", *[kind] * 4], seed).deal(5 * number)  # `bayes` is in seat 0
    watcher = WinPlayer(np.random.default_rng(seed), checkpoint=tomnet)
    for rounds in (1, 3):
        play_until(game, players, 5 * rounds)
        for family, chances in watcher.likeness(game.view(0)).items():
            yield {"kind": kind, "rounds": rounds, "taken for": family, "p": chances[1:].mean()}


watched = ["bayes", "cloned", "gut", "lifelike", "partisan", "sleuth", "random"]
guesses = pd.DataFrame(
    row for kind in watched for number in range(watched_games) for row in impressions(kind, number)
)
for ax, (rounds, rows) in zip(panels(2, 3.3), guesses.groupby("rounds"), strict=True):
    shares = 100 * rows.pivot_table("p", "kind", "taken for").reindex(watched)
    sns.heatmap(shares, annot=True, fmt=".0f", cmap="Blues", vmin=0, vmax=100, cbar=False, ax=ax)
    ax.set(title=f"after round {rounds}", ylabel="the player is")
figure(
    "likeness",
    "The chance, in per cent, that the ToMnet gives to each family. It grows surer as the talk goes on.",
)

# %% [markdown]
# One round gives a `partisan` away, and three are enough for most others. But `random` is taken
# for `bayes`, and with confidence, since some of its `bayes` teachers talked at random too. A
# model can be sure of a stranger and wrong.
#
# ## A fair test
#
# The shipped agent has met every family, so its wins among them prove little. We train it again
# with one family **left out**, and seat it among that family alone. The control is `bayes` in the
# same seat, on the same deals. The sizes, the seeds and the tests were
# [fixed before the run](./plan.md).
#
# We chose the design on other deals, by how it did among `cloned` left out, which we therefore
# report apart. We also looked at `gut` and `sleuth` before settling on wariness. So `partisan` and
# `lifelike` are the purest test.


# %% jupyter={"source_hidden": true} tags=["hide-input"]
# The experiment: leave each family out
def arms_among(family, path, sizes, games, steps, work):
    """The agent against `bayes`, and at five seats the steps that lead to it."""
    agent = win(checkpoint=path, budget=budget)
    early = player(agent, checkpoint=work / "unpractised.safetensors")
    lesser = {
        "the insider": player(insider, budget=budget),
        "the population": player(early, infers=False, reweighs=False, wary=False),
        "inferring": player(early, wary=False),
        "wariness": early,
        "only if all agree": player(agent, cautious=True),
    }
    for size in sizes:
        yield from (
            (size, name, kind, games) for name, kind in [("bayes", "bayes"), ("ours", agent)]
        )
    if family != "cloned":
        yield from ((5, name, kind, steps) for name, kind in lesser.items())


def leave_out(family, recipe, sizes, games, steps, budget, seed, work):
    shipped = product("data/models/tomnet-uncloned.safetensors")
    path = shipped if family == "cloned" else work / "tomnet.safetensors"
    fit_tomnet(path, family, work=work, **recipe)
    rows = []
    for size, name, kind, number in arms_among(family, path, sizes, games, steps, work):
        table = {"n_players": size, "seed": seed, "out": work / f"{size}-{name}"}
        played = play_arm(kind, family, number, workers=workers, **table)
        rows.append(played.assign(family=family, seats=size, arm=name))
    return pd.concat(rows).drop(columns=["suspicion", "dealt"])


def without(family, sizes, makes=()):
    settings = {"family": family, "recipe": RECIPE, "sizes": sizes, "games": left_out_games}
    settings |= {"steps": step_games, "budget": budget, "seed": seed + 8500}
    options = {"models": TEACHERS, "makes": makes, "keep": True, "redo": redo_left_out}
    return results(f"beyond-without-{family}", leave_out, settings, **options)


tested = pd.concat([without(family, table_sizes) for family in left_out], ignore_index=True)
developed = without("cloned", [5], ["tomnet-uncloned.safetensors"])
uncloned = made(developed, "tomnet-uncloned")


# %%
def gain(rows, arm="ours", over="bayes"):
    """Points of win rate. Families share their deals, so the interval is clustered by deal."""
    first, second = (rows[rows.arm == name] for name in (arm, over))
    pairs = first.merge(second, on=["family", "seats", "game"], suffixes=("", " then"))
    return mean_interval(100 * (pairs.won - pairs["won then"]), pairs.game)


# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
means = {seats: gain(rows) for seats, rows in tested.groupby("seats")}
cells = {place: gain(rows) for place, rows in tested.groupby(["family", "seats"])}
worst = min(cells, key=lambda place: cells[place].mean)
teams = {team: gain(rows) for team, rows in tested.groupby("team")}
for ax, (seats, rows) in zip(panels(len(means), 2.3, "x"), tested.groupby("seats"), strict=True):
    found = {family: cells[family, seats] for family in rows.family.unique()}
    plot_intervals(found | {"the mean": means[seats]}, ax, "wins over bayes (points)")
    ax.set(title=f"{seats} seats")
figure(
    "left-out",
    "The agent among a family that it has never met, with 95% intervals. It gains among three of the four, and does worse among partisan.",
)


def line(name, rows):
    cells = {"left out": name, "seats": rows.seats.iloc[0]}
    cells |= {"bayes wins, %": 100 * rows.won[rows.arm == "bayes"].mean()}
    by_team = {f"as {team}": gain(part).text(1) for team, part in rows.groupby("team")}
    return cells | {"ours gains": gain(rows).text(1)} | by_team


lines = []
for _, rows in tested.groupby("seats"):
    lines += [line(family, part) for family, part in rows.groupby("family", sort=False)]
    lines.append(line("the mean", rows))
show(
    pd.DataFrame([*lines, line("cloned", developed)]),
    digits=1,
    caption="The same in numbers, by team, and with cloned.",
    folded=True,
)

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
prose(f"""
The mean hides a difference between the teams. As a Werewolf the agent gains
{teams["werewolf"]:.1f} points, since it chooses a better lie than the script's. As a villager it
gains only {teams["village"]:.1f}, and among `partisan` it can lose, for a reason that we have not
found. With `cloned` left out it only draws level, at
{gain(developed):.1f}.

Each copy is one training, so these intervals cover the luck of the deals and not the luck of
training. That luck can be worth a few points: another training by the same recipe drew level
among `partisan`, and its mean was about a point higher.
""")

# %% [markdown]
# ## What each step adds
#
# These arms play fewer deals, with each family left out, at five seats. *The population* is the
# ToMnet before it practises, and shown nobody's behaviour. *Inferring* adds the characters and the
# correction of the cards. The last row is a side branch: the agent leaves `bayes`'s script only
# where all four heads agree that this pays.

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Show the table
at_five = tested[tested.seats == 5]
shared = at_five[at_five.game.isin(at_five.game[at_five.arm == "the insider"])]
BEFORE = {"the insider": "bayes", "the population": "the insider", "inferring": "the population"}
BEFORE |= {"wariness": "inferring", "ours": "wariness", "only if all agree": "ours"}
added = {arm: gain(shared, arm, before) for arm, before in BEFORE.items()}
steps = pd.DataFrame(
    {
        "step": "practice" if arm == "ours" else arm,
        "adds": added[arm],
        "over bayes": gain(shared, arm),
    }
    for arm in BEFORE
)
show(
    steps,
    digits=1,
    best={"adds": max},
    caption="What each step adds to the win rate among strangers, in points.",
)

# %% [markdown]
# One step clearly counts: meeting a population. Inferring whom it faces and being wary may each
# add a point, but these deals are too few to tell that from nothing. We keep wariness because it
# removed the loss among `cloned` in development. Asking the ensemble to agree changes next to
# nothing. Its heads share all but their last layers, and so they share their mistakes.
#
# ## Real votes
#
# We cannot put words into a recorded game, but we can change one vote. The agent takes each seat
# of the **GPT-4** games of [Jin et al. (2024)](./references.md#jin-et-al-2024) in turn. It gets
# that seat's night and the talk, and votes, while the other four votes stay as they were. We use
# the two folds that `lifelike` was not fitted to. `cloned` was fitted to all of them, so the fair
# row is the last.


# %% jupyter={"source_hidden": true} tags=["hide-input"]
# The experiment: vote in GPT-4's place
def real_votes(voters, folds, seed):
    rows = []
    for game in (perceive(game) for fold, game in study_games("gpt4") if fold in folds):
        for seat in range(len(game.players)):
            view, votes = recorded_view(game, seat), list(game.votes)
            for name, kind in voters.items():
                if kind:
                    votes[seat] = make_player(kind, np.random.default_rng(seed)).vote(view)
                won = decide(game.final, votes, game.rules).won(seat)
                about = {"deal": game.group, "game": game.id, "seat": seat, "voter": name}
                rows.append(about | {"won": int(won)})
    return pd.DataFrame(rows)


# With no corpus there are only the recorded votes, which are the shipped models'.
has_corpus = part_folder("gpt4").is_dir()
models = [second, tomnet, uncloned] if has_corpus else ["insider", "tomnet", "tomnet-uncloned"]
voters = {"GPT-4 itself": "", "bayes": "bayes"}
for name, model in zip(["the insider", "ours", "ours, without cloned"], models, strict=True):
    voters[name] = win(checkpoint=model)
ballots = results(
    "beyond-real-votes",
    real_votes,
    {"voters": voters, "folds": [3, 4], "seed": seed},
    models=["perceiver", *models],
    corpora=[part_folder("gpt4")],
    sample={"folds": [3]},
)
wins = ballots.pivot(index=["deal", "game", "seat"], columns="voter", values="won")
deals = wins.index.get_level_values("deal")
over_gpt4 = {name: mean_interval(100 * (wins[name] - wins["GPT-4 itself"]), deals) for name in wins}

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Show the table
voted = pd.DataFrame(
    {"the seat's vote is by": name, "wins, %": percent_interval(wins[name], deals).text(0)}
    | {"points over GPT-4": over_gpt4[name].text(1) if kind else ""}
    for name, kind in voters.items()
)
show(
    voted,
    caption=f"One vote seldom turns a game, and there are only {deals.nunique()} deals. So this test could show only a large difference, and it shows none.",
)

# %% [markdown]
# ## The answer

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
overturned(
    {
        "the insider gains among bayes": change(over_bayes[TOP]).low > 0,
        "the agent gains among strangers": all(mean.low > 0 for mean in means.values()),
        "the gain is under 4 points": all(mean.mean < 4 for mean in means.values()),
        "it loses among partisan": worst[0] == "partisan" and cells[worst].high < 0,
        "it gains most as a Werewolf": max(teams, key=lambda team: teams[team].mean) == "werewolf",
        "the population adds most": max(added, key=lambda arm: added[arm].mean) == "the population",
        "what inferring adds is unclear": added["inferring"].low < 0 < added["inferring"].high,
        "the real votes decide nothing": over_gpt4["ours, without cloned"].low < 0,
    }
)
by_size = " and ".join(f"{mean:.1f} points at {seats} seats" for seats, mean in means.items())
prose(f"""
Yes, on average, among simulated strangers. Seated among a family that it has never met, the agent wins more
often than `bayes` does in its place, by {by_size}. The insider, which met only `bayes`, is at
{gain(shared, "the insider"):.1f} among the same strangers. The variety of its teachers made the
most difference.

We had hoped for at least 4 points, and for no clear loss to any family. It falls short of both:
among `{worst[0]}` at {worst[1]} seats, it is at {cells[worst]:.1f}.

We wrote all four families, and they share a night, a way of making up stories, and the eight
actions. People and LLMs are stranger than that. The one opponent whose talk was fitted to real
play, `cloned`, is also one that the agent could not beat unseen.
""")

# %% [markdown]
# ## Exercises

# %% [markdown]
# ### Exercise 1: Predict
#
# Which team gains more from planning its story: the village, or the Werewolves?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# The Werewolves. A villager's best story is nearly always the truth, and a Werewolf has dozens of
# lies to choose from. Look at the step *planned bluffs*.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
by_team = 100 * ladder.pivot_table("won", "arm", "team", sort=False)
show(by_team.reset_index(), digits=0)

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
# An agent that plans for its team need not mind being suspected. Find the steps at which wins and
# votes received move the same way. Would the paper's reward have taken them?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Where both rise, the paper's reward would have called a gain a loss. These moves are small beside
# their intervals, so take them as examples of how the two aims can part, and not as findings.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
# Where both rise, the paper's reward would have called a gain a loss.
moves = pd.DataFrame(
    {
        name: compare(arms[name], arms[before]).difference
        for before, name in pairwise(list(STEPS)[:-2])
    }
).T
show(moves[moves.won * moves.votes_received > 0].rename_axis("step").reset_index())
