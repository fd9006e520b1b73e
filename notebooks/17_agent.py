# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 17. Your own agent: a player, a belief model and a class tournament
#
# Could you write a better player than ours? A player is a class with three methods. Write one
# here, and it gets the same deals, opponents and statistics as everything else in the book. The
# games are **simulated**.

# %% tags=["parameters"]
seed = 0
n_games = 100
opponents = "bayes"
workers = 1
class_folder = ""  # a folder of players, one to a .py file. By default, our three examples
class_games = 40
risk_my_files = False  # whether to run class_folder even on a computer that has no sandbox
gru_games = 400  # to train the belief model on
gru_epochs = 5

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Imports
import torch
from torch import nn

from multimind.arena import Table, compare, play_arm, self_play
from multimind.display import (
    Replay,
    change,
    effects_table,
    overturned,
    prose,
    show,
)
from multimind.exercises import check
from multimind.game import Act, Action, Report, Role, Statement
from multimind.grading.contest import contest
from multimind.paths import HOME
from multimind.players import player
from multimind.predict import follow
from multimind.reasoner import load_model, train, validation_loss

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
Replay(*follow(Table([Cautious] + [opponents] * 4, seed).play(0)))

# %% [markdown]
# ## Is it any good?
#
# `play_arm` seats it among four opponents, and `compare` [pairs](./glossary.md#paired) its games
# with another arm's. Set `workers` for more processes: a class from a notebook travels to them.

# %%
kinds = {"bayes": "bayes", "Cautious": Cautious, "random": "random"}
arms = {
    name: play_arm(kind, opponents, n_games, seed=seed, workers=workers)
    for name, kind in kinds.items()
}
effects = {name: compare(rows, arms["bayes"]) for name, rows in arms.items()}

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Show the table
show(
    effects_table(effects, "bayes"),
    caption="The first row has the levels of bayes, and the others differ from it. The last column has the smallest differences that these games could have found.",
)

# %% [markdown]
# Saved in a file, it can be named to the command line as `module:Class`:
#
# ```bash
# multimind arena --players examples/class/cautious.py:Cautious,bayes,bayes,bayes,bayes --games 400 --workers 2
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
torch.manual_seed(seed)
gru, lessons = GRU(), self_play(gru_games, seed=seed + 50)
held_out = max(gru_games // 10, 1)
train(gru, lessons[held_out:], lessons[:held_out], epochs=gru_epochs, warmup=10, seed=seed)
for name, model in {"GRU": gru, "shipped Transformer": load_model("selfplay")}.items():
    print(f"{name}: {validation_loss(model, lessons[:held_out]):.3f} nats a row")

# %% [markdown]
# Lower is better, and the Transformer had far more games to learn from. Does the gap matter at the
# table? `player` gives the planner our model and changes nothing else, so the two arms differ in
# one thing.

# %%
usual = player("multimind", checkpoint="selfplay", search="climb", budget=50)
planners = {"Transformer": usual, "GRU": player(usual, reasoner=gru)}
played = {
    name: play_arm(kind, opponents, n_games, seed=seed, workers=workers)
    for name, kind in planners.items()
}

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Show the table
by_model = {name: compare(rows, played["Transformer"]) for name, rows in played.items()}
show(
    effects_table(by_model, "Transformer"),
    caption="The planner with a GRU, beside the same planner with the Transformer.",
)

# %% [markdown]
# `examples/gru.py` does all this as a script, and saves the weights. Then the commands can name
# it:
#
# ```bash
# python examples/gru.py
# multimind arena --players multimind:reasoner=examples/gru.py:model,bayes,bayes,bayes,bayes --workers 2
# multimind book calibration -p reasoner examples/gru.py:model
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
# would know every deal.

# %%
if class_folder:
    ranking = contest(class_folder, class_games, opponents=opponents, risk_my_files=risk_my_files)
else:
    examples = HOME / "examples/class"
    ranking = contest(examples, class_games, opponents=opponents, seed=seed, risk_my_files=True)

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Show the ranking
columns = ["rank", "player", "win_rate", "low", "high", "faults", "problem"]
show(
    ranking[columns],
    digits=2,
    caption="Each entry among four opponents, with the ends of its 95% interval. One of our three examples has a mistake in it.",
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
gain = change(effects["Cautious"])
overturned({"these games cannot tell it from bayes": gain.low < 0 < gain.high})
prose(f"""
Perhaps, but {n_games} games cannot tell: `Cautious` differs from `bayes` by {gain:.1f}
[points](./glossary.md#points) of win rate. With the GRU as its model, the planner's wins change by
{change(by_model["GRU"]):.1f}. Intervals that wide are the usual first result. Develop on one
seed, and when you are done, report one large run on another.
""")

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
# that to the table, and is duly voted out.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
# A Robber who takes a Werewolf card, or an Insomniac who wakes up with one, announces it to the table.
by_card = arms["Cautious"].query("team == 'werewolf'").groupby("dealt")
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
# The better vote changes little, and the hybrid stays behind `bayes`, which points to the talk. But
# with so few games the intervals are wide: `could detect` says how large a gain might have been
# missed.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
from multimind.players import BayesPlayer


class Hybrid(BayesPlayer):
    def speak(self, view):
        return Cautious(self.rng).speak(view)


hybrid = play_arm(Hybrid, opponents, n_games, seed=seed)
against = {name: compare(hybrid, arms[name]) for name in ("Cautious", "bayes")}
show(effects_table(against).rename(columns={"arm": "hybrid less"}))
