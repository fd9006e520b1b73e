# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 17. Beyond the paper: an agent for strangers
#
# The paper's planner wants to be suspected less, and [our best model](./12_foresight.ipynb) knows
# only the one kind of listener that it learned from. A real table is full of strangers. In this
# chapter we train `multimind-win`, which plays for its team's *win*, against opponents who are
# different in every game. Does it beat a good script, among players whom it has never met?
#
# Until now, every model has learned from right answers. Nobody can tell us the right thing to say
# in a game, so we need a new method, the *policy gradient*, which learns from results alone. All
# the games are **simulated**, and the agent and its results are ours.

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
from scipy.special import softmax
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
# of what that will do. It was
# [chosen from about twenty scripts](./plan.md#the-agent-for-strangers), among the very opponents
# that it meets below, so the comparison favours it. Here is all that it says in one game.

# %%
game = Table(["script"] + ["bayes"] * 4, seed).play(0)
for said in game.statements[::5]:
    print(said.text)

# %% [markdown]
# ## A new opponent for every game
#
# An agent that practises against a handful of opponents learns their quirks. That is
# [overfitting](./glossary.md#overfitting) again, to players in place of games, and the cure is
# again more data. We cannot write a thousand opponents by hand, but we can *draw* them.
#
# A [generated](./glossary.md#generated-opponent) player notices some facts about each other player,
# which we call **cues**. How many people have accused Bo? Does his story conflict with mine? Has he
# accused *me*? Its mind is a vector with a weight for each cue. It multiplies each cue by its
# weight, and adds them up. Then it accuses the player with the highest score, backs the one with
# the lowest, and votes by a [softmax](./glossary.md#softmax) of the scores.
#
# Suppose that Ann adds 0.5 to a player's score for each of their accusers, and 1 if they have
# accused her. Two players have accused Bo, so he scores 1. Nobody has accused Cy, but Cy has
# accused Ann, so Cy scores 1 too. Dee and Eli score 0. Then Ann votes for Bo with probability
# $e^1 / (e^1 + e^1 + e^0 + e^0) = 0.37$. With other weights she would be another player: one who
# follows the crowd, or one who only bears grudges.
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
# A weight of 0 means that the mind is blind to those cues. Some twenty further numbers set its
# habits: how often it lies, whether it waits before it tells its story, how erratic its vote is.
#
# We chose the cues and their usual weights, so these minds share our idea of how the game is
# played. But such a vote is a [conditional logit](./glossary.md#conditional-logit), which we know
# how to fit. So to widen the draw, we also fit the weights to the votes of
# [chapter 14's five corpora](./14_calibration.ipynb), between **LLMs** and between **people**.
# Three generated minds in ten start from one of those fits.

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
# Each column is a corpus, and a weight above zero draws the vote. The cues are named from the
# voter's side, so "my accusations" counts how often it has accused that player itself.
#
# ## Learning from results
#
# A *policy* gives a probability to each thing that a player might do. Take the smallest case. A
# Werewolf has two lies, "Seer" and "Villager". Its policy is a softmax of two scores, which both
# start at 0, so it tells each half of the time. Unknown to it, "Seer" gives its team a 0.7 chance
# of winning this game, and "Villager" 0.5.
#
# If we had a label, we could do as in [chapter 7](./07_transformer.ipynb). There, a guess of [0.5,
# 0.5] and a truth of [1, 0] gave the loss a gradient of [−0.5, 0.5], which is the guess less the
# truth. The loss of a label $a$ is $-\ln \pi(a)$, so a step against it moves the scores along
#
# $$ \nabla \ln \pi(a) = \text{(1 for the choice } a \text{, 0 for the others)} - \pi . $$
#
# Here $\pi$ is the policy's list of chances, and $\nabla$ stands for the gradient. For "Seer" that
# is [1, 0] − [0.5, 0.5] = [0.5, −0.5], the direction that makes "Seer" more likely.
#
# The [policy gradient](./glossary.md#policy-gradient) lets the agent make its own labels. It draws
# a choice at random, treats that as the right answer, and scales the step by how well things went.
# We give it four tries at the same game. Suppose that it draws "Seer" in the first, and "Villager"
# in the rest. A try's *reward* is its chance of winning, and its
# [advantage](./glossary.md#advantage) is that less the mean of the other three.
#
# | Try | Says | Reward | The others' mean | Advantage | Direction | Product |
# |---|---|---|---|---|---|---|
# | 1 | Seer | 0.7 | 0.5 | 0.2 | [0.5, −0.5] | [0.1, −0.1] |
# | 2, 3 and 4 | Villager | 0.5 | 0.567 | −0.067 | [−0.5, 0.5] | [0.033, −0.033] |
#
# The first try did better than the rest, so we step towards what it said. The others did worse, so
# we step *away* from what they said. The mean of the four products is [0.05, −0.05]. With $A$ for
# an advantage and $\eta$ for the learning rate, the rule for the scores $w$ is
#
# $$ w \leftarrow w + \eta \times \text{mean of } A \, \nabla \ln \pi(a) . $$
#
# With $\eta = 10$, they become [0.5, −0.5], and "Seer" rises from 0.5 to 0.73.

# %%
policy = np.array([0.5, 0.5])  # Seer, Villager
said, rewards = [0, 1, 1, 1], np.array([0.7, 0.5, 0.5, 0.5])
advantages = rewards - (rewards.sum() - rewards) / 3
directions = np.eye(2)[said] - policy  # [try, choice]
step = advantages @ directions / 4
print(step.round(2), softmax(10 * step).round(2))

# %% [markdown]
# Those are our step and our new policy. Is the step really uphill? The mean reward is
# $0.5 + 0.2 p$, where $p$ is the chance of "Seer". In chapter 7, raising a score by 0.01 raised
# such a chance by 0.0025, so the reward has a slope of 0.2 × 0.25 = 0.05. That is what we got, with
# no knowledge of how the game works. Other draws would give other steps, but on average they are
# the true gradient.
#
# Why subtract the other tries? Most games are decided by the deal. With raw rewards, whatever was
# said in an easy game would be pushed up hard, good or bad. That evens out in the end, but it takes
# far more games. Our four tries share their cards, their opponents and those opponents' random
# numbers, so the advantage is a [paired](./glossary.md#paired) difference, and the luck drops out.
#
# ### An anchor
#
# Left alone, this rule would go on until the Werewolf always claimed the Seer. It would also learn
# any quirk of our generated minds, however slight the gain. So we charge the policy for straying
# from a *prior* policy, by the [KL divergence](./glossary.md#kl-divergence) between them, at a
# price $\beta$. We climb
#
# $$ \text{mean reward} - \beta \, \operatorname{KL}(\pi, \text{prior}) . $$
#
# The best policy then gives each choice a share in proportion to its prior times
# $e^{\text{reward} / \beta}$. Our prior favours what the script would say by 20 to 1, and $\beta$
# is 0.003. To draw level, another choice has to gain 0.003 × ln 20 = 0.009, or about one point of
# wins. So the agent starts as the script, and leaves it only where that pays.
#
# Its bluffs have another prior, in which each story is about as likely as it would be from an
# honest player. That keeps its lies varied, like the mixed strategies of
# [chapter 5](./05_equilibrium.ipynb). It can never break [the rules of talk](./10_actor.ipynb), and
# with nothing to hide it tells the truth at once.
#
# ## What the agent learns
#
# The real policy has far more than two scores, so they come from a network, and backpropagation
# carries the step to its weights. The network is Foresight again, with two changes. Its table of
# who said what now also holds this seat's own night and [posterior](./glossary.md#posterior). And
# it has two further *heads*, which here means small last layers that turn the same tokens into
# other answers.
#
# - The **speech head** is the policy. It scores what the seat could say: its story, whom to accuse,
#   whom to back.
# - The **vote head** forecasts how each other player will vote, for each way that the cards might
#   lie. It also corrects the posterior a little. This head is the agent's theory of mind. The votes
#   give it labels, so it learns by the [log loss](./glossary.md#log-loss).
#
# One reward a game is very little to learn from, so training takes a great many games.
# `train_agent` keeps hundreds in arrays, and moves them all on together. Most have five seats or
# seven.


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
# Look at the scale of the vertical axis, and at whether the curves have levelled off. These wins
# are among the opponents that it practises on, so like a training loss, they say nothing yet about
# strangers.
#
# ## Watching it play
#
# Here the first copy takes over a Werewolf's seat among four of `bayes`, at its first turn. We ask
# it a hundred times, and count the cards that it claims. The script would say "Villager" every
# time.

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
# Its vote is not learned, but *planned*. Why not simply vote for the likeliest Werewolf? Suppose
# that Ann is of the village. She gives the one Werewolf card to Bo with probability 0.45, to Cy
# with 0.40, and to Dee with 0.15. She expects the others to cast two votes for Cy, one for Dee and
# one for herself.
#
# | Ann votes for | Who dies | Her team wins |
# |---|---|---|
# | Bo | Cy | 0.40 |
# | Cy | Cy | 0.40 |
# | Dee | Cy and Dee, in a tie | 0.40 + 0.15 = **0.55** |
#
# Her best vote is for the one of the three whom she suspects least. A vote counts only if it
# changes who dies, and to know that, she needs a forecast of the others. The agent does this sum
# over every way that the cards might lie, and every way that the others might vote. Here it is at
# the end of the same game.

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
# The best vote is in bold. This seat was dealt a Werewolf, so if it still holds one, it wants an
# innocent player to die, and looks for one who will get other votes too.
#
# ## Four families of stranger
#
# A fair test needs opponents that the agent has never met. Drawing more generated minds would not
# do, since they all work in the one way. So there are four written families, which differ in their
# *mechanism*. They were fixed before any agent met them. The agent was not tuned on them, though
# the script from which it starts was.
#
# | Kind | Believes by | Talks by | Votes by |
# |---|---|---|---|
# | `gut` | One fading impression of each player | Hitting back, and claiming a card when pressed | A draw, tilted to its worst impression |
# | `sleuth` | Logic: it accepts each story that fits those before, and follows the doubted cards through the swaps | Telling its whole story at once, and pointing out broken ones | Its strongest case, with an occasional slip |
# | `partisan` | Sides: liking spreads from friend to friend | Backing a friend, and naming a card with no details | Following its friends |
# | `lifelike` | A Bayesian posterior, weighed against what the crowd says | Naming the player whom it most suspects | A conditional logit, fitted to GPT-4's votes |
#
# Each player also draws four traits, anew for every game: how readily it `lies`, its `credulity`,
# its `conformity` and the `noise` in its vote.
#
# `lifelike` learned its vote from three of the five folds of the **GPT-4** games of
# [Jin et al. (2024)](./references.md#jin-et-al-2024). The earlier chapters' `cloned` learned its
# habits from all five. This is their recipe, which runs only if you ask for it.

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
# Each copy of the agent takes one seat among each kind of opponent, on deals of its own. Then
# `script` and `bayes` take the same seat in the same deals. The sizes and the tests were
# [fixed before the run](./plan.md#the-agent-for-strangers).
#
# We get two [ablations](./glossary.md#ablation) for free. All the votes are cast at once, so nobody
# can react to the agent's, and we can ask how the very same game would have ended had it voted
# another way. Both ways take its theory of mind away. One is the script's vote. The other is still
# planned, but with a flat forecast, as if the others voted at random.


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
# What should the [interval](./glossary.md#interval) cover? Suppose that an agent gains 4, 0, −1 and
# 1 points among four families, and that we have played so many deals that each of those is exact.
# The mean is exactly 1. But a claim about strangers is a claim about families in general, and of
# those we have a sample of only four. Their standard deviation is 2.16, so the standard error is
# 1.08. With four values, Student's $t$ is 3.18, and the interval is 1 ± 3.4. No number of deals
# would narrow it.
#
# So for the mean we take each family as one observation. If you name only one kind, the interval is
# over that kind's deals.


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
# Each family's bar says how the agent does among that family. The last bar says what to expect on
# average of families like these, and it is wide when they disagree. Any one new family may lie well
# outside it.
#
# Could any of this be the luck of one training? Each copy learned from games of its own, so we can
# compare the copies.

# %%
lead = met["multimind-win"] - met.script
by_copy = lead.groupby(["copy", "seats"]).agg(lambda deals: mean_interval(deals))
by_copy = by_copy.unstack().add_suffix(" seats").reset_index()
show(by_copy, 1, caption="Each copy's points over the script, over all of its deals.")

# %% [markdown]
# If the copies differ by no more than their intervals suggest, then the seed matters little.
#
# ## What is the theory of mind worth?
#
# We can now build the agent up from the script, one step at a time, so that the steps add up to its
# whole lead. The last step adds nothing but the forecast of how the others will vote.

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
# The first row is what its learned talk is worth, and the last is what its theory of mind is. As
# [chapter 13](./13_ablations.ipynb) warned, each is the worth of a step *given those before it*.
#
# ## Seen through
#
# The strangers do not learn. A listener who met the agent every evening would come to know its
# lies, as each level did in [chapter 4](./04_levels.ipynb). So we fit a talk model to the first
# copy's games, and give it to a table of `bayes` players, whatever the `opponents` are. To make it
# harder for the agent, they are told which seat is the agent's. `Watchful` hears that seat with the
# fitted model, and the other seats as usual.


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
# Read each row across. The last column is the lead that is left once every player's lies are known.
# To claim that a lead has shrunk would take a test of the difference between the columns.
#
# ## The planned tests
#
# We have made many comparisons, and one of them could look clear by luck. So we correct their
# p-values by [Holm's method](./glossary.md#holms-method), within each of the four groups that we
# fixed beforehand. SciPy's `ttest_1samp` is chapter 11's t test, on gaps that we have already
# taken.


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
shown["p, after Holm"] = shown.holm.map("{:.2g}".format)
shown = shown[["group", "comparison", "points", "p, after Holm"]]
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
Its recipe was chosen partly by its games among `bayes`, so they are no strangers.
""")
if not overturned({"it leads among fitted listeners": caught["mean"] > 0 and caught.holm < 0.05}):
    prose("""
    That is a clear lead. It is no proof that the agent cannot be caught, since these listeners learn
    only which stories it tells, and how often it waits and accuses.
    """)

# %% [markdown]
# We wrote all four families and the generated minds too, and they share a night, a way of making up
# stories, and the eight actions. People and LLMs are stranger than that. Here is the method in
# short.
#
# - A policy gradient draws choices at random, and makes each more likely in proportion to its
#   advantage.
# - Several tries at one game give an advantage with the luck taken out. A price on straying from a
#   prior keeps the policy near sensible play.
# - Train against many opponents, and test against others that work differently.
# - A claim about kinds of opponent has as many observations as there are kinds.
#
# ## Further reading
#
# - Williams, "Simple statistical gradient-following algorithms for connectionist reinforcement
#   learning" (1992), introduces our rule, under the name REINFORCE. Sutton and Barto,
#   *Reinforcement Learning: An Introduction* (second edition, 2018), derive it in their chapter 13.
# - Jacob and others, "Modeling Strong and Human-Like Gameplay with KL-Regularized Search" (2022),
#   anchor a player to a prior, as we do.
# - Strouse, McKee, Botvinick, Hughes and Everett, "Collaborating with Humans without Human Data"
#   (2021), train against a varied population, and then test with people.
#
# ## Exercises

# %% [markdown]
# ### Exercise 1: Work it out
#
# Repeat our step by hand for an easier deal, in which every reward is 0.2 higher. Then do both
# deals with the raw rewards in place of the advantages. Which way does the score of "Seer" move?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# The advantages do not change, so the step for "Seer" is still 0.05. With raw rewards it is (0.7 ×
# 0.5 − 3 × 0.5 × 0.5) / 4 = −0.1 in the first deal, and (0.9 × 0.5 − 3 × 0.7 × 0.5) / 4 = −0.15 in
# the second. Both go the wrong way, merely because "Villager" happened to be drawn more often.
# Other draws would make up for it, but only on average.

# %% [markdown]
# ### Exercise 2: Predict
#
# Two players claim to be the Seer. Whom does a `sleuth` doubt? How could a Werewolf use that?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# It doubts the later of the two, if nothing else tells them apart, because it accepts each story
# that fits those before. So among sleuths it pays to bluff early.
# [The Bayesian listener](./03_listener.ipynb) does not care who spoke first.

# %% [markdown]
# ### Exercise 3: Write it
#
# Plan a vote, when the others' votes and the cards are known. All who have the most votes die,
# unless nobody has more than one vote. `others` is a list of the seats that the other players vote
# for, so the table has `len(others) + 1` seats. `wolves` has the Werewolves' seats. Return a set,
# and do not vote for yourself.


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
# ### Exercise 4: Investigate
#
# Among strangers, which team gains more over the script: the village, or the Werewolves? Remember
# that the agent varies its lies, and that the script does not. Predict it, and then group `lead`,
# which has the gap for each deal, by `"team"`.

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Varied lies are meant for listeners who learn, and these opponents never do. So there is little reason
# to expect a gain as a Werewolf. The table splits the deals by the seat's team at dawn.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
by_team = lead.groupby("team").agg(lambda deals: mean_interval(deals))
show(by_team.rename("points over the script").reset_index(), 1)

# %% [markdown]
# ### Exercise 5: Think it over
#
# `train_agent` has an argument `mixing`, which is the price $\beta$ for its bluffs. What should
# happen to the agent's wins, among naive listeners and among fitted ones, if you set it to 0? If
# you have the time for a training, pass it in `train_copy`, set `redo_training`, and see.

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# With no price, nothing stops it from settling on the lie that works best against generated
# opponents, who never learn. It should then win a little more among naive listeners. Fitted ones
# will come to know that lie, as they know the script's. We have not run this experiment: it is yours.
