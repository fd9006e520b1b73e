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
game_number = 3  # the game that we follow
workers = 2
# The recorded experiments. Change one of these, and its experiments run now.
training_games = 1000000  # for each copy
training_seeds = [0, 1, 2]  # a copy of the agent is trained from each
width = 32
layers = 2
search_games = 1500
families = ["gut", "sleuth", "partisan", "lifelike"]
table_sizes = [5, 7]
family_games = 1000  # for each copy at five seats. Other tables play 60% as many
games = 1500  # against listeners who have learned its lies

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Imports
import json
from collections import Counter
from dataclasses import asdict
from functools import partial
from itertools import count, pairwise

import numpy as np
import pandas as pd

from multimind.arena import Table, play_arm, play_games, play_out, play_until
from multimind.arena.workers import map_games
from multimind.corpora import part_folder, study_games
from multimind.display import (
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
from multimind.fitting import fit_minds, fit_talk_model, train_agent
from multimind.formats import write_json
from multimind.game import Role, decide
from multimind.paths import product
from multimind.perceiver import perceive
from multimind.planner import win_chances
from multimind.players import VOTERS, Draft, Listener, Rate, TalkModel, make_player, player
from multimind.players.agent.learned import learned, with_stances
from multimind.players.planning import one_thread
from multimind.players.population.bayes import best_seat
from multimind.players.population.cues import CUES, GROUPS
from multimind.reasoner import Foresight
from multimind.results import made, results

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


options = {"models": ["perceiver"], "corpora": list(map(part_folder, PARTS)), "keep": True}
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


curves, copies = [], []
for number in training_seeds:
    name = f"win-{number + 1}" if number else "win"
    settings = {"name": name, "games": training_games, "width": width, "layers": layers}
    options = {"models": ["generated"], "makes": [f"{name}.safetensors"]}
    rows = results(f"beyond-{name}", train_copy, settings | {"seed": seed + number}, **options)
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
    "The agent's wins among generated opponents as it learns, smoothed over five epochs. The whole gain is a few points.",
)

# %% [markdown]
# ## Watching it play
#
# Here the finished agent takes over a Werewolf's seat, at its first turn. We ask it a hundred times,
# and count the cards that it claims.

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
# ## Would a search help?
#
# The paper's agent searches before it speaks. Ours could too: draw several statements from the
# speech head, ask the vote head what each would lead to, and say the best. An
# [actor](./10_actor.ipynb) is just a function, so we can try that here. We try it among generated
# opponents, where the forecast is at its best.


# %%
def searching(agent, view):
    def drawn(scores, prior):
        return (scores + prior + agent.rng.gumbel(size=prior.shape)).argmax(1)

    usual = learned(agent, view).opening
    proposals = [usual, *(with_stances(agent, view, usual.report, drawn) for _ in range(5))]
    talks = [[*view.statements, said] for said in proposals]
    rewards = agent.reward(view)(agent.belief_model(view).beliefs(talks, len(view.players)))
    return Draft(proposals[rewards.round(4).argmax()], (), 0)


def try_search(agent, games, seed):
    kinds = {"as it is": agent, "searching": player(agent, actor=searching)}
    play = partial(play_arm, opponents="generated", games=games, seed=seed, workers=workers)
    return pd.concat(play(kind).assign(arm=arm) for arm, kind in kinds.items())[
        ["game", "arm", "won"]
    ]


settings = {"agent": agent, "games": search_games, "seed": seed + 8800}
options = {"models": [copies[0], "generated"], "sample": {"games": 2}}
searched = results("beyond-search", try_search, settings, **options)
wins = 100 * searched.pivot(index="game", columns="arm", values="won")
by_search = mean_interval(wins["searching"] - wins["as it is"])

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
overturned({"the search adds nothing clear": by_search.low < 0})
prose(f"""
The search changes its wins by {by_search:.1f} points, which is no clear gain. So the agent does
without one.
""")

# %% [markdown]
# ## Among strangers
#
# Now the fair test. [The population](./16_beyond.ipynb) has four families of opponent, each with
# rules of its own. The agent has played none of them, and we tuned nothing on them. Each copy takes
# one seat among each family, on deals of its own, and `script` and `bayes` take the same seat in
# the same deals. The sizes and the tests were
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


def one_game(table, number, voters):
    game, players, _ = table.deal(number)
    record, seat = play_out(game, players), number % table.size
    votes, view = list(record.votes), game.view(seat)
    for arm, voter in voters.items():
        votes[seat] = voter(players[seat], view) if voter else record.votes[seat]
        yield (
            arm,
            record.final[seat].team.value,
            int(decide(record.final, votes, game.rules).won(seat)),
        )


# %%
def meet(family, seats, copies, games, seed):
    ours = {"ours": None, "the script's vote": VOTERS["bayes"], "no forecast": with_no_forecast}
    rows = []
    for copy, checkpoint in enumerate(copies):
        arms = {player("multimind-win", checkpoint=checkpoint): ours}
        arms |= {"script": {"script": None}, "bayes": {"bayes": None}}
        for kind, voters in arms.items():
            table = Table([kind] + [family] * (seats - 1), seed + copy)
            played = map_games(
                lambda *game, v=voters: list(one_game(*game, v)), table, games, workers
            )
            rows += [
                (copy, f"{table.seed}-{n}", *row) for n, found in enumerate(played) for row in found
            ]
    return pd.DataFrame(rows, columns=["copy", "game", "arm", "team", "won"])


# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Play those games
def among(family, seats):
    settings = {"family": family, "seats": seats, "copies": copies}
    settings["games"] = family_games if seats == 5 else max(family_games * 3 // 5, 2)
    settings["seed"] = seed + 8900 + 10 * families.index(family)
    options = {"models": copies, "sample": {"games": 1}}
    rows = results(f"beyond-among-{family}-{seats}", meet, settings, **options)
    return rows.assign(family=family, seats=seats)


tested = pd.concat(among(family, seats) for seats in table_sizes for family in families)

# %% [markdown]
# A claim about strangers ranges over *kinds* of stranger, and we have only four. So the
# [interval](./glossary.md#interval) of the mean takes each family as one observation.

# %%
keys = ["seats", "family", "copy", "team", "game"]
met = 100 * tested.pivot(index=keys, columns="arm", values="won")


def gains(arm, control, seats):
    by_family = (met[arm] - met[control])[seats].groupby("family", sort=False)
    found = {family: mean_interval(rows) for family, rows in by_family}
    return found | {"the mean": mean_interval(by_family.mean())}


over_script = {seats: gains("ours", "script", seats) for seats in table_sizes}

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
for ax, (seats, found) in zip(panels(len(over_script), 2.1, "x"), over_script.items(), strict=True):
    plot_intervals(found, ax, "wins over the script (points)")
    ax.set(title=f"{seats} seats")
figure(
    "left-out",
    "The agent among families that it has never met, with 95% intervals. A family's interval is over deals, and the mean's is over families.",
)
numbers = {
    f"over {c}, {n} seats": gains("ours", c, n) for c in ("script", "bayes") for n in table_sizes
}
numbers = pd.DataFrame(numbers).rename_axis("among").reset_index()
show(numbers, 1, caption="The same in numbers, and beside bayes.", folded=True)

# %% [markdown]
# Could that be the luck of one training? Each copy learned from other games, so we can look at them
# one by one.

# %%
by_copy = (met.ours - met.script).groupby(["copy", "seats"]).agg(lambda gaps: mean_interval(gaps))
by_copy = by_copy.unstack().add_suffix(" seats").reset_index()
show(by_copy, 1, caption="Each copy's points over the script, among all four families.")

# %% [markdown]
# ## What is the theory of mind worth?
#
# We can now build the agent up from the script, one step at a time. The last step adds nothing but
# the forecast of how the others will vote.

# %%
STEPS = {
    "script": "the script",
    "the script's vote": "its learned talk",
    "no forecast": "a planned vote, with a flat forecast",
    "ours": "the forecast of the votes",
}
adds = {
    f"{seats} seats": {
        STEPS[arm]: gains(arm, before, seats)["the mean"] for before, arm in pairwise(STEPS)
    }
    for seats in table_sizes
}
show(
    pd.DataFrame(adds).rename_axis("adding").reset_index(),
    1,
    caption="Points that each step adds, over the four families.",
)

# %% [markdown]
# ## Seen through
#
# The strangers do not learn. A listener who met the agent every evening would come to know its
# lies. So we fit a [talk model](./03_listener.ipynb) to the agent's games, and give it to four
# `bayes` players. To make it harder, they are told which seat is the agent's, and they hear the
# other seats as usual. Each control faces listeners that were fitted to *its* games.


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
def fit_listeners(kinds, games, seed):
    for name, kind in kinds.items():
        played = play_games(Table([kind] + ["bayes"] * 4, seed), games, workers=workers)
        model = fit_talk_model(played, kind=kind, bluffs=True)
        lie = max(model.bluffs, key=model.bluffs.get, default="none")
        yield name, lie, model.bluffs.get(lie, 0), json.dumps(asdict(model))


def be_watched(kinds, models, games, seed):
    for (name, kind), text in zip(kinds.items(), models, strict=True):
        rates = json.loads(text)
        fitted = TalkModel(bluffs=rates.pop("bluffs"), **{k: Rate(*v) for k, v in rates.items()})
        for seat in range(5):
            watchful = partial(Watchful, watched=seat, fitted=fitted)
            for listeners, listener in {"naive": "bayes", "fitted": watchful}.items():
                table = Table([kind] + [player("bayes", listener=listener)] * 4, seed)
                for number in range(seat, games, 5):
                    yield name, listeners, number, int(table.play(number).replay().won(seat))


# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Fit the listeners, and play them
def listener_rows(**settings):
    columns = ["player", "favourite lie", "share of its lies", "model"]
    return pd.DataFrame(fit_listeners(**settings), columns=columns)


def watched_rows(**settings):
    return pd.DataFrame(be_watched(**settings), columns=["player", "listeners", "number", "won"])


WATCHED = {"bayes": "bayes", "script": "script", "ours": agent}
settings = {"kinds": WATCHED, "games": games // 2, "seed": seed + 8650}
habits = results("beyond-listeners", listener_rows, settings, models=copies[:1])
settings = {
    "kinds": WATCHED,
    "models": list(habits.pop("model")),
    "games": games,
    "seed": seed + 8651,
}
watched = results("beyond-watched", watched_rows, settings, models=copies[:1], sample={"games": 2})

# %%
seen = 100 * watched.pivot(index="number", columns=["listeners", "player"], values="won")
left = {pair: mean_interval(seen[pair] - seen[pair[0], "bayes"]) for pair in seen}
for listeners in ("naive", "fitted"):
    habits[f"among {listeners} listeners"] = [left[listeners, name] for name in habits.player]
show(habits[1:], 2, caption="Each player's favourite lie, and its points of wins over bayes.")

# %% [markdown]
# ## The answer


# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
def at_each_size(found):
    return " and ".join(f"{found(n):.1f} at {n} seats" for n in table_sizes)


cells = {(name, n): over_script[n][name] for n in table_sizes for name in families}
worst, best = (pick(cells, key=lambda cell: cells[cell].mean) for pick in (min, max))
means = [over_script[n]["the mean"] for n in table_sizes]
by_forecast = {n: gains("ours", "no forecast", n)["the mean"] for n in table_sizes}
by_plan = {n: gains("ours", "the script's vote", n)["the mean"] for n in table_sizes}
lead = {
    each: mean_interval(seen[each, "ours"] - seen[each, "script"]) for each in ("naive", "fitted")
}
overturned(
    {
        "it is a little ahead of the script": all(0 < mean.mean < 3 for mean in means),
        "that lead is unclear over families": all(mean.low < 0 for mean in means),
        "no family clearly favours the script": cells[worst].high > 0,
        "the forecast adds a little": all(0 < gain.mean < 2 for gain in by_forecast.values()),
        "the script's vote is nearly as good": all(gain.low < 0 for gain in by_plan.values()),
        "it keeps its lead among fitted listeners": lead["fitted"].low > 0,
    }
)
prose(f"""
**By a little, and not clearly.** Among families that it has never met, the agent leads the script by
{at_each_size(lambda n: over_script[n]["the mean"])}. We had hoped for 3 points. It does best among
`{best[0]}` at {best[1]} seats, with {cells[best]:.1f}, and worst among `{worst[0]}` at {worst[1]}, with
{cells[worst]:.1f}. So no family clearly favours the script, but the families differ too much for us to
promise a gain among a fifth.

Its theory of mind is worth little among these strangers. With a flat forecast of the others' votes in
place of its own, it loses {at_each_size(by_forecast.get)}. But the script's vote, whose rule of thumb
is to follow the accusations, is nearly as good: the planned vote leads it by {at_each_size(by_plan.get)}.

Among `bayes`, whom we watched while choosing its recipe, it leads the script by {lead["naive"]:.1f} points.
Once they know each player's lies, it still leads by {lead["fitted"]:.1f}. That is no proof that it cannot be
caught, since these listeners learn only which stories it tells, and how often it waits and accuses.

We wrote all four families and the generated minds too, and they share a night, a way of making up
stories, and the eight actions. People and LLMs are stranger than that.
""")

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
# The village. As a Werewolf, the agent is level with the script. Varied lies are meant for listeners
# who learn, and these families never do.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
by_team = (met.ours - met.script).groupby("team").agg(lambda gaps: mean_interval(gaps))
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
# Pass it in `train_copy`, change `training_games` so that the training runs, and see.

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# With no price, nothing stops it from settling on the lie that works best against generated
# opponents, who never learn. It should then win a little more among naive listeners. Fitted ones
# will come to know that lie, as they know the script's. We have not run this experiment: it is yours.
