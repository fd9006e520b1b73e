# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 17. Your own agent: write it, and test it
#
# Could you write a better player than ours? A player is a class with three methods. Write one
# here, and it gets the same deals, opponents and statistics as everything else in the book. This
# chapter is meant to be copied. The games are **simulated**.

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
from multimind.game import Act, Action, Report, Role, Statement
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
# Each method is handed a [view](./glossary.md#view), which is all that the seat may know. A new
# player is made for every game.
#
# | In the view | Is |
# |---|---|
# | `seat`, `others`, `players` | Your seat, the other seats, and everyone's names |
# | `card`, `night` | The card that you were dealt, and what you did and saw |
# | `options` | At night, the moves that you may choose from |
# | `statements` | The talk so far. Each has a `speaker`, `acts` and perhaps a `report` of the night |
# | `deck`, `rules`, `rounds` | The table |
#
# This one tells the truth unless it woke as a Werewolf, and doubts any card that too many players
# claim.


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
# Watch one game before you count many. It is Ann here. Simulated listeners read acts and reports,
# so it needs no words.

# %%
knobs = {"opponents": opponents, "n_players": n_players, "rules": rules, "deck": deck}
table = knobs | {"seed": seed, "setting": setting}
Replay(*follow(arm_table(Cautious, **table).play(0)))

# %% [markdown]
# ## Is it any good?
#
# An experiment sets a `variant` beside a `reference`. `play_arm` gives each of them one seat among
# the opponents, and one seed gives both the same deals and seats. A class from a notebook can be
# played in several processes too.

# %%
kinds = [Cautious if kind == "Cautious" else kind for kind in (variant, reference)]
pace = sum(seconds_a_game(arm_table(kind, **table)) for kind in kinds)
announce_run(f"{n_games:,} games for each of two players", n_games * pace / workers)
changed, usual = (play_arm(kind, games=n_games, workers=workers, **table) for kind in kinds)
show(changed.head(3), digits=2, caption="An arm has one row for each game.")

# %% [markdown]
# `compare` [pairs](./glossary.md#paired) the two arms game by game, and gives each measure's
# difference with its interval.

# %%
effect = compare(changed, usual)
show(
    effects_table({"reference": compare(usual, usual), "variant": effect}, "reference"),
    caption="The reference's own levels, and the variant's difference from them. The last column has the smallest differences that these games could have found.",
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
# ## Other variants
#
# A variant can also be one of our kinds with other options, or a class in a file, as `FILE:Class`. So
# this chapter can test a change with no edit:
#
# ```bash
# multimind book agent -p variant multimind:depth=1 -p reference multimind -p n_games 400
# multimind book agent -p variant examples/class/cautious.py:Cautious -p opponents cloned
# ```
#
# `run_grid` runs a chapter once for each combination of parameters. Its third argument names a data
# frame of the chapter, and those come back as one. This is `examples/grid.py`, which leaves out the
# rest of the chapter for speed. A grid makes many comparisons, so
# [correct for their number](./11_significance.ipynb).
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
# You need not write a whole player. Ours is made of parts, and each can be yours: the belief
# model, the objective, the search, the actor and the voter.
#
# A belief model is a function `beliefs(talks, n_players)` that gives one
# [belief matrix](./glossary.md#belief-matrix) for each talk. A torch module will do too, if it
# maps [tokens](./glossary.md#token) to scores. Here is a recurrent network, a **GRU**, in place of
# the Transformer. It reads the tokens one by one, and carries one vector along as its memory.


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
# `train` takes the [softmax](./glossary.md#softmax) over each row, and teaches it what the players
# of some games privately believed.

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
# Is it a good model? `score_model` asks that in three ways, each beside
# [Foresight](./12_foresight.ipynb). Do its forecasts of what a statement will do correlate with what
# it truly does? Does the planner win more with it than with no plan? And if you have fetched the real
# games, how well does it forecast their votes? A `checkpoint` is scored in place of the GRU.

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
# `examples/gru.py` trains such a model as a script, and saves the weights. Then the commands can name
# it:
#
# ```bash
# python examples/gru.py
# multimind arena --players multimind:reasoner=examples/gru.py:model,bayes,bayes,bayes,bayes --workers 2
# multimind book agent -p checkpoint examples/gru.py:model
# ```
#
# ## A class tournament
#
# Collect one file from each student. Every entry plays the same deals, in a sandbox that hides your
# files and the network. It loses any game in which it raises an error, breaks a rule or overruns
# the time limit, and the run goes on.
#
# The sandbox needs Linux and bubblewrap. Without them our three examples still run, and a folder
# of your own is refused. Your class also gets a secret seed, since an entry that guessed the seed
# would know every deal. A tournament always has five seats and the paper's deck.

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
# The first command here does the same, with more games. The second seats the entries against each
# other.
#
# ```bash
# multimind contest examples/class --games 500 --seconds 2
# multimind contest examples/class --head-to-head
# ```
#
# ## For reinforcement learning
#
# With the `pettingzoo` extra, the game is a PettingZoo environment, in which a step is a night move,
# a story, an act or a vote. `examples/ppo.py` trains a policy in it.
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
# Develop on one seed. When you are done, fix the number of games, and report one large run on
# another.

# %% [markdown]
# ## Exercises

# %% [markdown]
# ### Exercise 1: Predict
#
# `Cautious` reports its night unless it was dealt a Werewolf. With which other card can that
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
# Write the test that `Cautious` lacks. A Seer who saw a Werewolf is not one.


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
# Is `Cautious` held back by its talk or by its vote? Give it the vote of `bayes`, and measure.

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
# An average can hide opposite effects. Split the variant's difference from the reference by the card
# that the seat was dealt. Why would a split by votes received be wrong?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# The card is settled before the two players can differ, so both arms have the same games in each
# part. Votes are a result of the change, so to select on them would compare unlike games.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
parts = {card: compare(rows, usual) for card, rows in changed.groupby("dealt") if len(rows) > 1}
show(effects_table(parts).rename(columns={"arm": "dealt"}))
