# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 20. Beyond the paper: an agent that expects to be seen through
#
# The paper's planner wants to be suspected less, by one kind of listener. Ours, `multimind-win`,
# plans for its team's *win*, and trains in a league whose listeners learn its tricks. Does it beat
# a good script, among players whom it has never met? All the games are **simulated**.

# %% tags=["parameters"]
seed = 0
game_number = 3  # the game that we follow
workers = 2
budget = 100
# The recorded experiments. Change one of these, and its experiments run now.
explored_games = 40000  # for the insider, as are the next three
explored_epochs = 6
own_games = 4000
own_epochs = 3
population_games = 15000  # for the league, as are the next four
hybrid_games = 9000
tomnet_epochs = 2
practice_games = 200  # in each round
league_rounds = 2
games = 1200  # for each step, and against the listener who has learned its tricks
left_out = ["gut", "sleuth", "partisan", "lifelike"]
training_seeds = 3
left_out_games = 750  # for each copy at five seats. Other tables play half as many
table_sizes = [5, 7]
redo_left_out = False  # --fresh keeps those rows, which take an hour

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Imports
from functools import partial
from itertools import count, pairwise

import numpy as np
import pandas as pd

from multimind.arena import Table, play_arm, play_games, play_until
from multimind.display import (
    diagram,
    figure,
    mean_interval,
    overturned,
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
    fit_talk_model,
    gather,
    hybrid_lineups,
    insider_lessons,
    lineups,
    train_insider,
    train_tomnet,
)
from multimind.game import Role, Team, decide
from multimind.paths import MODELS, product
from multimind.players import Listener, TalkModel, make_player, player
from multimind.reasoner import Insider, ToMnet
from multimind.results import made, results

use_style()

# %% [markdown]
# ## The control
#
# An agent should be compared with the strongest simple thing. Ours is `script`. It tells its story
# at once, and lies only if it is probably a Werewolf. Then it accuses the player whom it would vote
# for, and backs everyone else that it can. It has no model of what that will do. We
# [chose it from about twenty scripts](./plan.md#the-league), among the very families that it meets
# below, so the comparison favours it.

# %%
game = Table(["script", "gut", "sleuth", "partisan", "lifelike"], seed).play(0)
for said in game.statements[::5]:
    print(said.text)

# %% [markdown]
# ## A model of votes
#
# To plan for a win, an agent needs to know how the others will *vote*, in each way that the cards
# might lie. [Foresight](./11_foresight.ipynb) cannot say: it forecasts suspicion, from public talk.
#
# So we give the same table of who said what to another model, the
# [insider](./glossary.md#insider), along with this seat's own night. It forecasts each vote for four
# cases: whether the voter ends as a Werewolf, and whether the target does. In play, the agent weighs
# the cases by its own [posterior](./glossary.md#posterior). The insider learns among `bayes`, first
# from an `Explorer` who says anything at all, and then from a planner's own games.


# %%
def lessons(kind, games, seed, out):
    table = Table([kind] + ["bayes"] * 4, seed)
    return insider_lessons(play_games(table, games, workers=workers, out=out))


def explore(games, epochs, seed, work):
    model, data = Insider(seed=seed), lessons(Explorer, games, seed, work / "explored")
    history = pd.DataFrame(train_insider(model, data, epochs, 8e-3, seed))
    model.save(product("data/models/insider-explored.safetensors"))
    return history


def retrain(games, epochs, seed, work):
    planner = win(checkpoint=first, budget=40, listener="bayes", consistent=False)
    own = lessons(planner, games, seed, work / "own")
    others = lessons(Explorer, 2 * games, seed + 1, work / "explored")
    model = Insider.load(first)
    history = pd.DataFrame(train_insider(model, others.then(own), epochs, 1.5e-3, seed))
    model.save(product("data/models/insider.safetensors"))
    return history


# %%
win = partial(player, "multimind-win")
settings = {"games": explored_games, "epochs": explored_epochs, "seed": seed + 8000}
explored = results("beyond-explored", explore, settings, makes=["insider-explored.safetensors"])
first = made(explored, "insider-explored")
settings = {"games": own_games, "epochs": own_epochs, "seed": seed + 8100}
retrained = results(
    "beyond-retrained", retrain, settings, models=[first], makes=["insider.safetensors"]
)
insider = made(retrained, "insider")

# %% [markdown]
# Strangers do not all vote alike, so we make the insider into a [ToMnet](./glossary.md#tomnet),
# after [Rabinowitz et al. (2018)](./references.md#rabinowitz-et-al-2018). A second network watches
# how each opponent behaves, and sums that up as a vector, its *character*. The characters change the
# forecast of the votes, and correct the agent's posterior over the cards.

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# A diagram
diagram(
    "tomnet",
    "Our ToMnet. What it infers of each opponent's character changes its forecast of their vote.",
)

# %% [markdown]
# It learns at tables of 3 to 10 seats, from [the population](./27_population.ipynb), `bayes`,
# `script` and `cloned`. So few kinds could be learned by heart, so we add
# [hybrids](./glossary.md#hybrid), each made of parts of three. The more a player seems to be of no
# pure family, the more **wary** the agent is of its own forecast. And it leaves the script only for a
# statement that adds two [points](./glossary.md#points) to its chance of winning.


# %%
def first_generation(without, games, hybrids, epochs, seed, work):
    """It meets no player of the family `without`, nor any hybrid with a part of one."""
    tables = lineups(POPULATION, games, 8400) + hybrid_lineups(POPULATION, hybrids, 8401)
    met = [table for table in tables if not table.draws_on(without)]
    probed = gather(Prober, met, work.parent / "probed", workers)
    families = sorted({family for table in met for family in table.families})
    model = ToMnet(Insider.load(insider), families, seed=seed)
    history = train_tomnet(model, probed, epochs, 6e-3, seed, work / f"{seed}-0.state")
    return model, probed, history


# %% [markdown]
# ## The league
#
# A best reply to fixed opponents picks up habits, and a listener can learn those. So we grow the
# opponents, in the manner of PSRO ([Lanctot et al., 2017](./references.md#lanctot-et-al-2017)). In
# each round, we fit a **catcher** to the agent's games: a `bayes` whose listener knows which lies
# the agent tells. The catcher and a copy of the agent join the league, and the agent trains again.
# PSRO may weigh the members by an equilibrium among them. We weigh them evenly, as fictitious play
# does.


# %%
def catcher_of(kind, games, seed):
    played = play_games(Table([kind] + ["bayes"] * 4, seed), games, workers=workers)
    return fit_talk_model(played, kind=kind, bluffs=True)


def league(path, without, practice, rounds, seed, work, **sizes):
    model, probed, history = first_generation(without, seed=seed, work=work, **sizes)
    members, catchers = [kind for kind in POPULATION if kind != without], []
    for number in range(1, rounds + 1):
        name, dice = work / f"{seed}-{number}", 100 * seed + 10 * number + 8400
        model.save(copy := name.with_suffix(".safetensors"))
        agent = win(checkpoint=copy, budget=budget)
        catcher_of(agent, practice, dice).save(listener := name.with_suffix(".json"))
        catchers.append(player("bayes", listener=listener))
        members += [catchers[-1], player(agent, budget=20)]
        new = gather(agent, lineups(members, practice, dice + 1, {5: 1}), name, workers)
        new += gather(Prober, lineups(catchers, 2 * practice, dice + 2, {5: 1}), name, workers)
        old = probed[number :: max(len(probed) // (3 * len(new)), 1)]
        history += train_tomnet(model, new + old, 1, 5e-4, seed, name.with_suffix(".state"))[1:]
    model.save(product(f"data/models/{path}.safetensors"))
    return pd.DataFrame(history)


# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Train the agent that we ship, which meets every family
RECIPE = {"games": population_games, "hybrids": hybrid_games, "epochs": tomnet_epochs}
RECIPE |= {"practice": practice_games, "rounds": league_rounds}
TEACHERS = [insider, "lifelike", "cloned"]


def whole_league(seed, budget, work, **recipe):
    history = league("league", "", seed=seed, work=work, **recipe)
    last = product("data/models/league.safetensors")
    start = work / f"{seed}-1.safetensors" if recipe["rounds"] else last
    ToMnet.load(start).save(product("data/models/league-start.safetensors"))
    return history


files = ["league.safetensors", "league-start.safetensors"]
settings = RECIPE | {"seed": seed, "budget": budget}
learned = results("beyond-league", whole_league, settings, models=TEACHERS, makes=files)
finished, unleagued = made(learned, "league"), made(learned, "league-start")
agent = win(checkpoint=finished, budget=budget)

# %% [markdown]
# Here the finished agent takes over a Werewolf's seat, at its first turn. Its statement is the last.

# %%
for number in count(game_number):
    game, players, _ = Table(["gut", "sleuth", "partisan", "bayes", "lifelike"], seed).deal(number)
    play_until(game, players, 3)
    if (view := game.view(3)).card is Role.WEREWOLF:
        break
for said in (*view.statements, make_player(agent, np.random.default_rng(seed)).speak(view)):
    print(f"{view.players[said.speaker]}: {said.text}")

# %% [markdown]
# ## What each step adds
#
# Each row changes one thing from the row above. All play the same deals, at a table with one player
# of each family. This agent has met those families, so this is its best case.

# %%
FAMILIES = ["gut", "sleuth", "partisan", "lifelike"]
plain = player(agent, checkpoint=unleagued, voting="bayes", infers=False, reweighs=False)
STEPS = {
    "bayes": "bayes",
    "a lenient listener": "bayes:listener=lenient",
    "the script's talk": "script",
    "a plan, where it beats the script": plain,
    "inferring characters": player(plain, infers=True),
    "correcting its posterior": player(plain, infers=True, reweighs=True),
    "a planned vote": player(agent, checkpoint=unleagued),
    "the league": agent,
}


# %%
def play_steps(steps, games, seed):
    play = partial(play_arm, opponents=FAMILIES, games=games, seed=seed, workers=workers)
    arms = [play(kind).assign(step=name) for name, kind in steps.items()]
    return pd.concat(arms)[["step", "game", "team", "won", "votes_received"]]


settings = {"steps": STEPS, "games": games, "seed": seed + 8200}
models = [finished, unleagued]
ladder = results("beyond-steps", play_steps, settings, models=models, sample={"games": 2})
wins = 100 * ladder.pivot(index="game", columns="step", values="won")
adds = {step: mean_interval(wins[step] - wins[before]) for before, step in pairwise(STEPS)}
steps = pd.DataFrame(
    {"step": step, "adds": gain, "over bayes": mean_interval(wins[step] - wins["bayes"])}
    for step, gain in adds.items()
)
show(steps, 1, caption="Points of win rate, with 95% intervals.")

# %% [markdown]
# ## Among strangers
#
# Now the fair test. We run the whole league again with one family **left out**, and seat the agent
# among that family alone. We do so for each family, from three seeds, and each copy has its own
# deals. The controls take the same seats in the same deals. The sizes and the tests were
# [fixed before the run](./plan.md#the-league).


# %%
def train_without(family, seeds, budget, work, **recipe):
    return pd.concat(
        league(f"league-without-{family}-{k}", family, seed=k, work=work, **recipe).assign(copy=k)
        for k in seeds
    )


def meet(family, copies, sizes, games, budget, seed, work=None):
    rows = []
    for number, copy in enumerate(copies):
        kinds = {"bayes": "bayes", "script": "script", "ours": win(checkpoint=copy, budget=budget)}
        for seats in sizes:
            table = {"n_players": seats, "seed": seed + number, "workers": workers}
            for arm, kind in kinds.items():
                out = work and work / f"{number}-{seats}-{arm}"
                played = play_arm(
                    kind, family, games if seats == 5 else games // 2, out=out, **table
                )
                rows.append(played.assign(family=family, seats=seats, arm=arm))
    return pd.concat(rows)[["family", "seats", "arm", "game", "team", "won"]]


# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Train the copies, and play them
def without(family):
    seeds = [seed + 1 + k for k in range(training_seeds)]
    names = [f"league-without-{family}-{k}" for k in seeds]
    keeping = {"keep": True, "redo": redo_left_out}
    settings = RECIPE | {"family": family, "seeds": seeds, "budget": budget}
    files = [f"{name}.safetensors" for name in names]
    trained = results(
        f"beyond-league-{family}", train_without, settings, models=TEACHERS, makes=files, **keeping
    )
    copies = [made(trained, name) for name in names]
    settings = {"family": family, "copies": copies, "sizes": table_sizes, "games": left_out_games}
    settings |= {"budget": budget, "seed": seed + 8510 + 10 * FAMILIES.index(family)}
    return results(
        f"beyond-among-{family}", meet, settings, models=copies, sample={"games": 2}, **keeping
    )


tested = pd.concat(map(without, left_out))

# %% [markdown]
# A claim about strangers ranges over *kinds* of stranger, and we have only four. So the
# [interval](./glossary.md#interval) of the mean takes each family as one observation. That also
# covers the luck of training, since each family has trainings of its own.

# %%
met = 100 * tested.pivot(index=["seats", "family", "team", "game"], columns="arm", values="won")
gaps = pd.DataFrame({control: met.ours - met[control] for control in ("bayes", "script")})


def gains(control, seats):
    by_family = gaps.loc[seats, control].groupby("family")
    found = {family: mean_interval(rows) for family, rows in by_family}
    return found | {"the mean": mean_interval(by_family.mean())}


over = {(control, seats): gains(control, seats) for control in gaps for seats in table_sizes}

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
for ax, ((control, seats), found) in zip(panels(len(over), 2.1, "x"), over.items(), strict=True):
    plot_intervals(found, ax, f"wins over {control} (points)")
    ax.set(title=f"{seats} seats")
figure(
    "left-out",
    "The agent among a family that it has never met, with 95% intervals. A family's interval is over deals, and the mean's is over families.",
)
numbers = pd.DataFrame({f"over {c}, {n} seats": found for (c, n), found in over.items()})
show(numbers.rename_axis("left out").reset_index(), 1, caption="The same in numbers.", folded=True)

# %% [markdown]
# ## Seen through
#
# What is left against listeners who know the finished agent? We fit a new catcher to its games. To
# make it harder, the catchers are told which seat is the agent's, and hear the other seats as usual.
# Each control faces catchers that were fitted to *its* games.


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


# %%
def fit_catchers(kinds, games, seed):
    fitted = {name: catcher_of(kind, games, seed) for name, kind in kinds.items()}
    for number, model in enumerate(fitted.values()):
        model.save(product(f"data/models/catcher-{number}.json"))
    return pd.DataFrame(
        {"player": name, "favourite lie": lie, "share of its lies": model.bluffs.get(lie, 0)}
        for name, model in fitted.items()
        for lie in [max(model.bluffs, key=model.bluffs.get, default="none")]
    )


def be_watched(kinds, catchers, games, seed):
    for (name, kind), file in zip(kinds.items(), catchers, strict=True):
        fitted = TalkModel.load(file if file.endswith(".json") else MODELS / f"{file}.json")
        for number in range(games):
            watchful = partial(Watchful, watched=number % 5, fitted=fitted)
            for listeners, listener in {"naive": "bayes", "fitted": watchful}.items():
                game = Table([kind] + [player("bayes", listener=listener)] * 4, seed).play(number)
                yield name, listeners, number, int(game.replay().won(number % 5))


# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Fit the catchers, and play them
def watched_rows(**settings):
    return pd.DataFrame(be_watched(**settings), columns=["player", "listeners", "number", "won"])


WATCHED = {
    "bayes": "bayes",
    "script": "script",
    "before the league": STEPS["a planned vote"],
    "ours": agent,
}
files = [f"catcher-{number}.json" for number in range(len(WATCHED))]
settings = {"kinds": WATCHED, "games": games // 2, "seed": seed + 8600}
habits = results("beyond-catchers", fit_catchers, settings, models=models, makes=files)
catchers = [made(habits, file.removesuffix(".json")) for file in files]
settings = {"kinds": WATCHED, "catchers": catchers, "games": games, "seed": seed + 8601}
watched = results(
    "beyond-watched", watched_rows, settings, models=models + catchers, sample={"games": 2}
)

# %%
seen = 100 * watched.pivot(index="number", columns=["listeners", "player"], values="won")
left = {pair: mean_interval(seen[pair] - seen[pair[0], "bayes"]) for pair in seen}
for listeners in ("naive", "fitted"):
    habits[f"among {listeners} listeners"] = [left[listeners, name] for name in habits.player]
show(habits[1:], 2, caption="Each player's favourite lie, and its points of wins over bayes.")

# %% [markdown]
# ## What limits a villager?
#
# Most seats are the village's, and they gain least. We take the agent's games as a villager, and hand
# it what no player has. First we keep the talk, and give it the best vote in hindsight. Then we
# tell it who the Werewolves are, from the start of the day.


# %%
def told_the_cards(final):
    def listener(worlds, deck, seat, tell):
        mind, wolves = Listener(worlds, deck, seat, tell), [c is Role.WEREWOLF for c in final]
        weights = mind.weights * (wolves == worlds.wolf.T).all(1)
        mind.weights = weights / weights.sum()
        return mind

    return listener


def as_villager(kind, number, seed):
    game, seat = Table([kind, *FAMILIES], seed).play(number), number % 5
    final, votes = game.replay().final, game.votes
    if final[seat].team is Team.VILLAGE and Role.WEREWOLF in final:
        ballots = ([*votes[:seat], to, *votes[seat + 1 :]] for to in range(5) if to != seat)
        could = [decide(final, ballot, game.rules).won(seat) for ballot in ballots]
        knowing = Table([player(kind, listener=told_the_cards(final)), *FAMILIES], seed)
        yield "as it played", game.replay().won(seat)
        yield "with the worst vote", all(could)
        yield "with the best vote", any(could)
        yield "told the cards", knowing.play(number).replay().won(seat)


# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Play those games, and show the table
def villagers(kind, games, seed):
    rows = [(n, case, int(won)) for n in range(games) for case, won in as_villager(kind, n, seed)]
    return pd.DataFrame(rows, columns=["number", "case", "won"])


settings = {"kind": agent, "games": games, "seed": seed + 8700}
limits = results("beyond-villagers", villagers, settings, models=[finished], sample={"games": 4})
rates = {case: percent_interval(rows.won) for case, rows in limits.groupby("case", sort=False)}
show(
    pd.DataFrame({"the villager": list(rates), "wins, %": list(rates.values())}),
    1,
    caption="Its wins as a villager, in games that have a Werewolf.",
)

# %% [markdown]
# ## The answer


# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
def at_each_size(control):
    return " and ".join(f"{over[control, n]['the mean']:.1f} at {n} seats" for n in table_sizes)


cells = {
    (family, n): gain
    for n in table_sizes
    for family, gain in over["bayes", n].items()
    if family != "the mean"
}
worst = min(cells, key=lambda place: cells[place].mean)
by_family = {
    name: gain for name, gain in over["script", table_sizes[0]].items() if name in left_out
}
behind, ahead = (pick(by_family, key=lambda name: by_family[name].mean) for pick in (min, max))
overturned(
    {
        "the script is as good": all(over["script", n]["the mean"].low < 0 for n in table_sizes),
        "no family clearly beats the agent": cells[worst].high > 0,
        "fitted listeners take the script's gain": left["fitted", "script"].mean < 0,
        "the cards are worth more than the vote": rates["told the cards"].mean
        > rates["with the best vote"].mean,
    }
)
prose(f"""
No. Among a family that it has never met, the agent gains {at_each_size("bayes")} over `bayes`.
At worst, among `{worst[0]}` at {worst[1]} seats, it is at {cells[worst]:.1f}. But it differs from the script
by {at_each_size("script")}. At {table_sizes[0]} seats that runs from {by_family[ahead]:.1f} among `{ahead}` to
{by_family[behind]:.1f} among `{behind}`. We had hoped for 6 points over `bayes` and 3 over the script.
**Among strangers, a good script is as good as our theory of mind, and may be better.**

The two part when the listeners learn. Among `bayes`, the script gains {left["naive", "script"]:.1f} until
they know its one lie, and then {left["fitted", "script"]:.1f}. The agent gains {left["naive", "ours"]:.1f}, and
keeps {left["fitted", "ours"]:.1f}. Before the league it kept {left["fitted", "before the league"]:.1f}, so we
cannot say that the league is why.

A villager is limited by what it knows. Its own vote could add only
{rates["with the best vote"].mean - rates["as it played"].mean:.0f} points even in hindsight, while knowing the
Werewolves is worth {rates["told the cards"].mean - rates["as it played"].mean:.0f}.

We wrote all four families, and they share a night, a way of making up stories, and the eight
actions. People and LLMs are stranger than that.
""")

# %% [markdown]
# ## Exercises

# %% [markdown]
# ### Exercise 1: Predict
#
# Among strangers, which team gains more over `bayes`: the village, or the Werewolves?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# The Werewolves. A villager's best story is nearly always the truth, and a Werewolf has dozens of
# lies to choose from.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
show(gaps.groupby("team").mean().add_prefix("points over ").reset_index(), 1)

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
# their intervals, so take them as examples of how the two aims can part.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
moves = ladder.groupby("step", sort=False)[["won", "votes_received"]].mean().diff()
show(moves[moves.won * moves.votes_received > 0].reset_index())
