# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 18. Your own agent: write it, and test it
#
# Could you write a better player than ours? A player is a class with three methods. Write one here,
# and it gets the same deals, opponents and statistics as everything else in the book.
#
# The code is the easy part. The hard part is to find out whether your idea works, when you want it
# to and are free to try again. So this chapter goes once round the whole cycle: write a player,
# check it by hand, watch it, run a small trial, and size the real test. Then it does the same for a
# belief model. It is meant to be copied, and its games are **simulated**.

# %% tags=["parameters"]
seed = 0
variant = "Cautious"  # the class below, or any kind of player
reference = "bayes"
n_games = 100
n_players = 5
rules = "paper"
deck = []
opponents = "bayes"
setting = ""  # hard, easy or hard-shuffled, for one of the paper's
workers = 1  # more pay only in a larger run
checkpoint = "auto"  # the belief model to score. auto is the GRU
gru_games = 400  # to train the GRU on. 0 leaves it out
gru_epochs = 5
class_folder = ""  # of players, one to a .py file. Empty is our examples
class_games = 40  # 0 leaves the tournament out
risk_my_files = False  # run class_folder even with no sandbox

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Imports
from dataclasses import replace

import torch
from torch import nn

from multimind.arena import arm_table, compare, play_arm, self_play, table_size
from multimind.display import (
    Interval,
    Replay,
    change,
    effects_table,
    figure,
    panel,
    plot_intervals,
    prose,
    show,
    use_style,
)
from multimind.exercises import check
from multimind.game import Act, Action, Game, Report, Role, Statement
from multimind.grading.contest import contest
from multimind.paths import HOME
from multimind.predict import follow
from multimind.reasoner import train
from multimind.results import announce_run, seconds_a_game
from multimind.scoring import score_model

use_style()

# %% [markdown]
# ## Twenty lines
#
# The table makes a new player for every game, and hands it a generator of random numbers. Then it
# calls three methods.
#
# | Method | When | It returns |
# |---|---|---|
# | `night` | If the player has a choice to make at night | One of `view.options` |
# | `speak` | On each of its turns | A `Statement`, with its seat, its [acts](./glossary.md#act) and perhaps a report |
# | `vote` | At the end | A seat |
#
# Each method is handed a [view](./glossary.md#view), which is all that the seat may know.
#
# | In the view | Is |
# |---|---|
# | `seat`, `others`, `players` | Your seat, the other seats, and everyone's names |
# | `card`, `night` | The card that you were dealt, and the true report of your night |
# | `options` | At night, the moves that you may choose from |
# | `statements` | The talk so far. Each has a `speaker`, `acts` and a `report`, which may be `None` |
# | `deck`, `rules`, `rounds` | The table |
#
# A [report](./glossary.md#report) has three fields: the `role` that was dealt, the `seats` that
# were chosen at night, and the cards that were `seen`. So "I robbed Bo and got the Seer" is
# `Report(Role.ROBBER, (1,), (Role.SEER,))`, and the bare claim "I am a Villager" is
# `Report(Role.VILLAGER)`. To tell the truth, pass on `view.night`. To lie, make up another.
#
# Our player needs an idea, and we take one from [chapter 3](./03_listener.ipynb): when too many
# players claim a card, one of them is lying. We will not weigh any worlds. Our *doubt* of a player
# is simply the number who claim its card, less the number of that card in the deck. A player who
# claims nothing gets a doubt of 1. Suppose that Ann has heard this.
#
# | Player | Claims | Who claim it | In the deck | Doubt |
# |---|---|---|---|---|
# | Bo | Villager | 1 | 2 | −1 |
# | Cy | Seer | 2 | 1 | 1 |
# | Dee | Seer | 2 | 1 | 1 |
# | Eli | Robber | 1 | 1 | 0 |
#
# She votes for the highest doubt, and in a tie for the earlier seat, which is Cy. The class below
# does that. It also opposes that player whenever it speaks, and tells the truth unless it was dealt
# a Werewolf.


# %%
class Cautious:
    def __init__(self, rng):
        self.rng = rng  # draw from this alone, and your games can be replayed

    def night(self, view):
        return view.options[self.rng.integers(len(view.options))]

    def speak(self, view):
        story = Report(Role.VILLAGER) if view.card is Role.WEREWOLF else view.night
        return Statement(view.seat, (Act(Action.OPPOSE, self.vote(view)),), report=story)

    def vote(self, view):
        claims = {said.speaker: said.report.role for said in view.statements if said.report}
        roles = list(claims.values())

        def doubt(seat):
            role = claims.get(seat)
            return roles.count(role) - view.deck.count(role) if role else 1

        return max(view.others, key=doubt)


# %% [markdown]
# Before any game, check it on the case that we worked by hand. `replace` copies a view with one
# field changed, so we can put any talk that we like before a player.

# %%
cards = {1: Role.VILLAGER, 2: Role.SEER, 3: Role.SEER, 4: Role.ROBBER}
talk = [Statement(seat, report=Report(card)) for seat, card in cards.items()]
view = replace(Game(5).view(0), statements=tuple(talk))
print(view.players[Cautious(rng=None).vote(view)])

# %% [markdown]
# It votes for Cy. A check like this is worth the minute that it takes, because a player with a bug
# seldom crashes. It just plays badly, and you conclude that the idea was no good.
#
# Next, watch one game before you count many. `Cautious` is Ann here. Simulated listeners read acts
# and reports, so it needs no words.

# %%
knobs = {"opponents": opponents, "n_players": n_players, "rules": rules, "deck": deck}
table = knobs | {"seed": seed, "setting": setting}
Replay(*follow(arm_table(Cautious, **table).play(0)))

# %% [markdown]
# Read its turns as an opponent would. Whom does it oppose in the first round, before anyone has
# spoken, and what will that player make of it? Faults of this kind are plain in one game, and
# invisible in a win rate.
#
# ## Is it any good?
#
# A win rate alone says little, since it depends on the deck and the opponents. So an experiment
# sets a `variant` beside a `reference`. Choose the reference by your question. To learn whether a
# player is good, take a strong one. To learn whether a change helps, take the same player without
# the change.
#
# `play_arm` gives each of them one seat among the opponents, and one seed gives both the same deals
# and seats.

# %%
kinds = [Cautious if kind == "Cautious" else kind for kind in (variant, reference)]
pace = sum(seconds_a_game(arm_table(kind, **table)) for kind in kinds)
announce_run(f"{n_games:,} games for each of two players", n_games * pace / workers)
changed, usual = (play_arm(kind, games=n_games, workers=workers, **table) for kind in kinds)
show(changed.head(3), digits=2, caption="An arm has one row for each game.")

# %% [markdown]
# Each row says what the seat was dealt, which team it ended on, and how it fared. `compare` makes
# [chapter 11's](./11_significance.ipynb) paired test on three of those columns: the wins, the votes
# received, and the [true suspicion](./glossary.md#true-suspicion) of the seat when the talk ends.

# %%
effect = compare(changed, usual)
show(
    effects_table({"reference": compare(usual, usual), "variant": effect}, "reference"),
    caption="The reference's own levels, and the variant's difference from them. The last column has the true differences that so many games would find four times in five.",
)

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
found = {"wins": change(effect)}
if "suspicion" in effect.index:
    found["true suspicion"] = change(effect, "suspicion")
plot_intervals(found, panel(1.6), "the variant less the reference (points)")
figure(
    "compare",
    "The differences, with 95% intervals. A bar that crosses the line could be no difference at all.",
)

# %% [markdown]
# The variant is better if its bar for wins lies right of the line. Suspicion can move by degrees in
# every game, where a win can only flip, so its bar is usually the shorter. That makes it a quick
# guide while you work. But it is not the aim: a player can be trusted by all, and vote for the
# wrong one.
#
# ### From a trial to a test
#
# A hundred games are a *pilot*: a small trial whose main use is to size the real one. Suppose that
# in a pilot the two players end differently in 16 deals of 100, eight each way. The gaps are then 1
# or −1 in 16 deals and 0 in the rest, so their standard deviation is about $s$ = √0.16 = 0.4. The
# pilot could detect 2.8 × 0.4 / √100 = 0.11, or 11 [points](./glossary.md#points). To detect a gain
# $d$ takes
#
# $$ n = \left( \frac{2.8 \, s}{d} \right)^2 $$
#
# games, which for 3 points is (2.8 × 0.4 / 0.03)², or about 1,400. The next cell does that sum with
# the real gaps.

# %%
spread = (changed.won - usual.won).std()
print(f"s = {spread:.2f}, so 3 points need {(2.8 * spread / 0.03) ** 2:,.0f} games")

# %% [markdown]
# The more alike two players are, the smaller $s$ is, so a small change to one player is cheaper to
# test than a new player.
#
# There is one more trap. You will try many versions, and keep the one that scores best. That makes
# you the search of [chapter 12](./12_foresight.ipynb), and you suffer the same
# [winner's curse](./glossary.md#winners-curse). If ten versions are truly equal, and each is
# measured with an independent error of 4 points, then the best will seem to gain about 6. The cure
# is that of chapter 8, with seeds in the place of sets of games.
#
# 1. **Develop** on one seed. Look at anything, and try as much as you like.
# 2. **Write down** one version, one reference, one measure and the number of games.
# 3. **Test** once, on a seed that you have never used, and report what comes out.
#
# ## Other variants
#
# A variant can also be one of our kinds with other options, or a class in a file, as `FILE:Class`.
# So this chapter can test a change with no edit:
#
# ```bash
# multimind book agent -p variant multimind:depth=1 -p reference multimind -p n_games 400
# multimind book agent -p variant examples/class/cautious.py:Cautious -p opponents cloned
# ```
#
# A gain among one kind of opponent may not hold among another, so try several. `run_grid` runs a
# chapter once for each combination of parameters. Its third argument names a data frame of the
# chapter, and those come back as one. This is `examples/grid.py`, which leaves out the rest of the
# chapter for speed. A grid makes many comparisons, so correct for their number.
#
# ```python
# from multimind.book import run_grid
#
# grid = {"variant": ["bayes:noise=0.2", "bayes:noise=1"], "opponents": ["bayes", "cloned"]}
# rows = run_grid("agent", grid, "effect", reference="bayes", n_games=200, gru_games=0, class_games=0)
# ```
#
# If a variant is trained, its training has its own luck, and an interval over deals does not cover
# that. So train it from three seeds or more, and give `compare_arms` the list of players. Its
# differences are in points.
#
# ```python
# trained = [player("multimind", checkpoint=f"seed-{k}.safetensors") for k in range(3)]
# found = compare_arms({"mine": trained, "no plan": "multimind:search=none"}, "no plan", games=2000)
# ```
#
# ## Your own belief model
#
# You need not write a whole player. Ours is made of parts, and each can be yours: the belief model,
# the objective, the search, the actor and the voter. To replace just one is also the cleaner
# experiment, since all else stays as it was.
#
# A belief model is a function `beliefs(talks, n_players)` that gives one
# [belief matrix](./glossary.md#belief-matrix) for each talk. A PyTorch network will do too, if it
# maps [tokens](./glossary.md#token) to scores. Let us try a *recurrent* one in place of the
# Transformer. Where attention looks back at every earlier token, a recurrent network reads the
# tokens one by one, and carries one vector along as its memory.
#
# Ours is a *gated recurrent unit*, or GRU. From each token and the memory $h$, its layers make a
# candidate $c$ for the new memory, and a *gate* $z$ between 0 and 1 that says how much of the old
# to keep:
#
# $$ h \leftarrow z \, h + (1 - z) \, c . $$
#
# Suppose that one entry of the memory stands at 0.8, for "Bo has been accused", and that the next
# token's candidate is 0. If that token is about somebody else, a gate of 0.9 leaves 0.72. If it
# clears Bo, a gate of 0.1 leaves 0.08. Each entry has its own gate, and training teaches it when to
# hold on. PyTorch has the whole step as `nn.GRU`, so we need only put
# [chapter 7's](./07_transformer.ipynb) embeddings before it, and a linear layer after.


# %%
class GRU(nn.Module):
    def __init__(self, width=64, seats=5):
        super().__init__()
        self.seats = seats
        # One table for each of speaker, action, target, face and tone. Row 0 is for "missing".
        self.tables = nn.ModuleList(nn.Embedding(16, width) for _ in range(5))
        self.gru = nn.GRU(width, width, batch_first=True)
        self.head = nn.Linear(width, seats * seats)

    def forward(self, tokens, n_players):
        """Tokens [batch, T, 5] to scores [batch, T, seats, seats]."""
        x = sum(table(tokens[..., k] + 1) for k, table in enumerate(self.tables))
        states, _ = self.gru(x)
        return self.head(states).unflatten(-1, (self.seats, self.seats))


# %% [markdown]
# It needs no mask, since it cannot see a token that it has not reached, and no embedding of
# position, since it reads in order. `train` takes the [softmax](./glossary.md#softmax) over each
# row, and teaches it what the players of some games privately believed. We hold out a tenth of
# them, to decide when to stop.

# %%
model = None if checkpoint == "auto" else checkpoint
if gru_games and not model:
    announce_run(f"training on {gru_games:,} games", gru_games * (0.01 + 0.001 * gru_epochs))
    torch.manual_seed(seed)
    seats = table_size(n_players, deck)
    model, games = GRU(seats=seats), self_play(gru_games, seed=seed + 50, n_players=seats)
    held_out = max(gru_games // 10, 1)
    train(model, games[held_out:], games[:held_out], epochs=gru_epochs, warmup=10, seed=seed)

# %% [markdown]
# Is it a good model? We have learned not to go by its loss. `score_model` asks three other
# questions, each beside [Foresight](./12_foresight.ipynb).
#
# | Measure | The question | Better is |
# |---|---|---|
# | Correlation | Does it foresee what a random plan does? | Higher |
# | Wins over no plan | Does the planner win more with it? | Higher |
# | Loss on real votes, if you have fetched the corpora | Does it [read real players](./14_calibration.ipynb)? | Lower |
#
# A `checkpoint` is scored in place of the GRU.

# %%
if model:
    few = max(n_games // 4, 10)  # a search asks the model hundreds of times a turn
    announce_run(f"the model's scores in {few:,} games", 0.2 * few)
    scores = score_model(model, few, positions=n_games, seed=seed, workers=workers, **knobs)
    found = scores[["mean", "low", "high"]].apply(lambda row: Interval(*row), axis=1)
    show(
        found.unstack(sort=False).reset_index(),
        2,
        caption="Your model beside Foresight, with 95% intervals. Wins are in points, and a loss in nats.",
    )

# %% [markdown]
# `ours` is Foresight, and the difference is paired. So few games say almost nothing about wins, so
# look at the correlation first. If it is low, do not blame the GRU yet. It differs from Foresight
# in its examples and its loss as well, and chapter 12 gave reasons to think that those matter.
#
# `examples/gru.py` trains such a model as a script, and saves the weights. Then the commands can
# name it:
#
# ```bash
# python examples/gru.py
# multimind arena --players multimind:reasoner=examples/gru.py:model,bayes,bayes,bayes,bayes --workers 2
# multimind book agent -p checkpoint examples/gru.py:model
# ```
#
# ## A class tournament
#
# Collect one file from each student. Every entry plays the same deals, in a *sandbox*, which runs a
# program with your files and the network hidden from it. An entry loses any game in which it raises
# an error, breaks a rule or overruns the time limit, and the run goes on.
#
# The sandbox needs Linux and a program called bubblewrap. Without them our three examples still
# run, and a folder of your own is refused. Your class also gets a secret seed, since an entry that
# guessed the seed would know every deal. A tournament always has five seats and the paper's deck.

# %%
if class_games:
    announce_run("the class tournament", 0.05 * class_games)
    ranking = contest(
        class_folder or HOME / "examples/class",
        class_games,
        opponents=arm_table("bayes", opponents).players[1:],
        rules=rules,
        seed=None if class_folder else seed,
        risk_my_files=risk_my_files or not class_folder,
    )
    show(
        ranking[["rank", "player", "win_rate", "low", "high", "faults", "problem"]],
        digits=2,
        caption="Each entry among four opponents, with the ends of its 95% interval. A fault is a game that it lost by a mistake.",
    )

# %% [markdown]
# Look at the faults first, since they measure the code and not the idea. Then look at the intervals
# before you believe the ranks. A tournament always has a winner, and the winner's curse applies to
# that one too.
#
# The first command here plays more games. The second seats the entries against each other.
#
# ```bash
# multimind contest examples/class --games 500 --seconds 2
# multimind contest examples/class --head-to-head
# ```
#
# ## For reinforcement learning
#
# You may prefer to train a policy, as in [the last chapter](./17_beyond.ipynb), with a library of
# your own choice. PettingZoo is a common interface between such libraries and games for several
# players. With the `pettingzoo` extra installed, our game offers it. A step is a night move, a
# story, an act or a vote, and the `action_mask` marks those that are legal. This loop plays at
# random, and `examples/ppo.py` trains a policy.
#
# ```python
# from multimind.environment import WerewolfEnv
#
# env = WerewolfEnv()
# env.reset(seed=0)
# for name in env.agent_iter():
#     seen, reward, over, _, _ = env.last()
#     env.step(None if over else env.action_space(name).sample(seen["action_mask"]))
# ```
#
# ## The answer

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
gain = change(effect)
prose(f"""
Among `{opponents}`, at {arm_table(Cautious, **table).size} seats and by the `{rules}` rules, the wins of `{variant}` differ from those of
`{reference}` by {gain:+.1f} [points](./glossary.md#points). These {n_games:,} games could have detected a
difference of {100 * effect.detectable["won"]:.0f}. To detect half of that takes four times as many.
""")
if gain.low > 0:
    prose("The variant wins more than the reference does.")
elif gain.high < 0:
    prose("The variant wins less than the reference does.")
else:
    prose("So we cannot tell yet which is better, and that is the usual first result.")

# %% [markdown]
# Whatever you build, go round the same cycle.
#
# - Work one case by hand, and check that the code agrees.
# - Read a game before you count many.
# - Change one thing, and compare with a reference on the same deals.
# - Use a pilot to find how many games you need.
# - Develop on one seed. When you are done, fix the number of games, and report one large run on
#   another.
#
# ## Further reading
#
# - Henderson and others, "Deep Reinforcement Learning that Matters" (2018), show how far seeds and
#   small choices can move a comparison of agents.
# - Cho and others, "Learning Phrase Representations using RNN Encoder–Decoder for Statistical
#   Machine Translation" (2014), introduce the gated unit.
# - Axelrod, *The Evolution of Cooperation* (1984), tells of two tournaments of programs, both won
#   by a very simple one.
#
# ## Exercises

# %% [markdown]
# ### Exercise 1: Predict
#
# `Cautious` reports its night unless it was dealt a Werewolf. With which other cards can that
# honesty give it away?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# With the Robber or the Insomniac. If it takes a Werewolf card, or wakes up with one, it announces
# that to the table. Here are its games as a Werewolf, by the card that it was dealt.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
cautious = play_arm(Cautious, games=n_games, **table)
by_card = cautious.query("team == 'werewolf'").groupby("dealt")
summary = by_card.agg(games=("won", "size"), wins=("won", "sum"), votes=("votes_received", "mean"))
show(summary.reset_index(), digits=1)

# %% [markdown]
# ### Exercise 2: Write it
#
# `Cautious` should lie whenever it last saw a Werewolf as its own card. Write that test. The card
# that a Seer sees is somebody else's. A report's `seen` is an empty tuple if no card was seen, as
# for a Robber who robbed nobody.


# %% tags=["attempt", "remove-output"]
def seems_guilty(night):
    """Whether the last card that this player saw as its own was a Werewolf. `night` is a Report."""
    return ...


check(seems_guilty)

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# The card that a Robber or an Insomniac sees is its own. For everyone else, and for a Robber who
# passed, the last card seen as its own is the one that was dealt.


# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
def seems_guilty(night):
    """Whether the last card that this player saw as its own was a Werewolf. `night` is a Report."""
    own = night.role in (Role.ROBBER, Role.INSOMNIAC) and night.seen
    return (night.seen[0] if own else night.role) is Role.WEREWOLF


check(seems_guilty)

# %% [markdown]
# ### Exercise 3: Investigate
#
# Is `Cautious` held back by its talk or by its vote? Give it the vote of `bayes`, and measure. As
# in [chapter 13](./13_ablations.ipynb), you can subclass `BayesPlayer`, from `multimind.players`,
# and replace only its `speak`. It keeps its generator in `self.rng`.

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# The hybrid differs from `bayes` only in its talk, so the second row is what that talk costs or gains.
# The first row is what it gains over `Cautious` by voting, and by playing the night, as `bayes` does.
# With few games the intervals are wide:
# `could detect` says how large a difference might have been missed.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
from multimind.players import BayesPlayer


class Hybrid(BayesPlayer):
    def speak(self, view):
        return Cautious(self.rng).speak(view)


hybrid, plain = (play_arm(kind, games=n_games, **table) for kind in (Hybrid, "bayes"))
against = {"Cautious": compare(hybrid, cautious), "bayes": compare(hybrid, plain)}
show(effects_table(against).rename(columns={"arm": "hybrid less"}))

# %% [markdown]
# ### Exercise 4: Investigate
#
# An average can hide opposite effects. Split the variant's difference from the reference by the
# card that the seat was `dealt`. `compare` uses only the games that both of its arms have, so you
# can hand it a part of `changed`. Why would a split by votes received be wrong?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# The card is settled before the two players can differ, so both arms have the same games in each
# part. Votes are a result of the change, so to select on them would compare unlike games.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
parts = {card: compare(rows, usual) for card, rows in changed.groupby("dealt") if len(rows) > 1}
show(effects_table(parts).rename(columns={"arm": "dealt"}))

# %% [markdown]
# ### Exercise 5: Build it
#
# Improve `Cautious`, and show that you have. Say beforehand what you will change, how many games
# you will play and on which seed. Then report the result with its interval, whatever it is.

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# There is much to choose from. It could lie whenever `seems_guilty` says so. It could keep quiet
# until somebody has spoken, use what it saw at night, or follow the swaps that others report. As a
# Werewolf, it could stop voting as a villager would. Try those one at a time on seed 0, with
# `Cautious` as the reference, and keep what seems to help. Then size one test from the spread of
# the gaps, and run it on a new seed. Expect the gain to be smaller there than it looked while you
# were choosing.
