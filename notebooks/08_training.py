# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 8. Training the belief model: learning who suspects whom
#
# Can a model that hears only public talk tell what each player privately believes? In this chapter
# we train [the Transformer](./07_transformer.ipynb) properly, and compare it with two simple
# guesses. Then we ask whether the paper's 25 million parameters buy anything. Unless you give it a
# file, all the games here are **simulated**.

# %% tags=["parameters"]
seed = 0
n_games = 1000  # for the model that is trained in this run
epochs = 8
model_size = "small"  # tiny, small, medium or paper
labels = "private"  # private, stated or vote
games_file = ""  # games to learn from instead of self-play, such as an LLM's
noise = 0.1  # the share of random statements in self-play
n_players = 5  # at the tables of this run
deck = []  # such as ["werewolf", "seer", …]: three more cards than players
setting = ""  # hard, easy or hard-shuffled, for one of the paper's
device = "auto"
workers = 2
# The recorded experiments. Change one of these, and its experiment runs now.
shipped_games = 5300
shipped_epochs = 30
test_games = 500
table_games = [600, 1500, 2000, 400, 120, 120, 120, 120]  # with 3, 4, ..., 10 players
table_epochs = 12
sizes = ["tiny", "small", "medium"]
size_games = 5300
size_epochs = 6
strength_games = 600
redo_paper_size = False  # over an hour; --fresh alone keeps those rows

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Imports
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import seaborn as sns
from scipy.optimize import minimize
from scipy.special import log_softmax, xlogy

from multimind.arena import Table, compare, play_games, seat_rows, self_play
from multimind.corpora import read_games
from multimind.display import (
    Interval,
    belief_map,
    change,
    figure,
    interval,
    mean_interval,
    overturned,
    panels,
    percent_interval,
    prose,
    use_style,
)
from multimind.exercises import check
from multimind.paths import out_folder, product
from multimind.perceiver import perceive
from multimind.players import player
from multimind.reasoner import (
    Reasoner,
    accusation_counts,
    label_rows,
    load_model,
    preset,
    save_model,
    train,
    validation_loss,
)
from multimind.results import made, results

use_style()

# %% [markdown]
# ## Games with known beliefs
#
# The paper ([Zhang et al., 2025](./references.md#zhang-et-al-2025)) has LLMs play each other,
# which is called [self-play](./glossary.md#self-play), and asks them after every statement whom
# they suspect. Our `bayes` players need no asking: each keeps a
# [posterior](./glossary.md#posterior), and we read it off.
#
# A planner will later try every statement there is on this model, including foolish ones. So the
# model has to have met foolish statements. One seat therefore talks mostly at random, and the
# others do now and then.

# %%
if games_file:
    games = [perceive(game) for game in read_games(games_file)]
else:
    games = self_play(
        n_games, seed=seed, noise=noise, n_players=n_players, deck=deck, setting=setting
    )


# %%
def split(games):
    """Nine games in ten to learn from, and the rest to tell us when to stop."""
    held_out = max(len(games) // 10, 1)
    return games[held_out:], games[:held_out]


training, validation = split(games)

# %% [markdown]
# ## Train it
#
# `preset` names a size of model, and `train` runs the last chapter's loop. The paper's loss is the
# cross-entropy, which differs from our [KL divergence](./glossary.md#kl-divergence) only by a
# constant.

# %%
most_seats = max(5, *(len(game.players) for game in games))
model = Reasoner(preset(model_size, seats=most_seats), seed=seed)


def rate_for(model):
    """Wider models need smaller steps."""
    return min(3e-3 * 64 / model.config.width, 6e-3)


# %%
settings = {"labels": labels, "epochs": epochs, "seed": seed, "device": device}
history = train(model, training, validation, learning_rate=rate_for(model), **settings)
save_model(model, out_folder() / "models/trained.safetensors")

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
origin = f"read from a file ({games[0].source})" if games_file else "played just now"
prose(f"""
This run used {len(games):,} games, {origin}, for a model of {model.n_parameters:,} parameters.
[The tournament](./11_significance.ipynb) will seat it if you set its `checkpoint` parameter to
`_build/models/trained.safetensors`.
""")

# %% [markdown]
# ## Is that any good?
#
# A loss means little alone, so we set two [baselines](./glossary.md#baseline) beside it. The first
# guesses that everyone is equally suspect. The second counts accusations: player $i$ suspects $j$
# more if $i$ has accused $j$, and if anyone has, and suspects itself less. Its three weights are
# fitted to the training games.


# %%
def counts_and_labels(game, labels):
    """Features [statement, i, j, 3] and labels, for the statements that have acts."""
    spoken = [bool(statement.acts) for statement in game.statements]
    own = accusation_counts(game)[1:][spoken]
    columns = np.broadcast_arrays(own, own.sum(1, keepdims=True), np.eye(len(game.players)))
    return np.stack(columns, -1), label_rows(game, labels)[spoken]


def divergence(truth, log_guess):
    return np.nanmean((xlogy(truth, truth) - truth * log_guess).sum(-1))


def fit_counts(games, labels):
    x, y = map(np.concatenate, zip(*(counts_and_labels(g, labels) for g in games), strict=True))
    return minimize(lambda w: divergence(y, log_softmax(x @ w, -1)), np.zeros(3)).x


def losses(model, weights, games):
    """One row a game, with the loss of each of the three guesses."""
    rows = []
    for game in (game for game in games if any(s.acts for s in game.statements)):
        x, y = counts_and_labels(game, model.config.labels)
        uniform, count = (divergence(y, log_softmax(x @ w, -1)) for w in (0 * weights, weights))
        rows.append((game.id, uniform, count, validation_loss(model, [game])))
    return pd.DataFrame(rows, columns=["game", "uniform", "count", "reasoner"])


# %%
live = losses(model, fit_counts(training[:200], labels), validation)

# %% [markdown]
# The model that ships with the book, `selfplay`, comes from the same code with the paper's number
# of games. We test it on fresh games, which played no part in its training or its stopping.


# %%
def train_shipped(n_games, epochs, seed, work):
    model = Reasoner(preset("small"), seed=seed)
    games = self_play(n_games, seed=seed, workers=workers)
    history = train(model, *split(games), epochs=epochs, seed=seed, resume=work / "state")
    save_model(model, product("data/models/selfplay.safetensors"))
    return pd.DataFrame(history)


def test_shipped(games, seed):
    weights = fit_counts(self_play(60, seed=seed, progress=False), "private")
    return losses(load_model(shipped), weights, self_play(games, seed=seed + 1, progress=False))


settings = {"n_games": shipped_games, "epochs": shipped_epochs, "seed": seed}
curve = results("training-selfplay", train_shipped, settings, makes=["selfplay.safetensors"])
shipped = made(curve, "selfplay")  # the model that goes with this curve
settings = {"games": test_games, "seed": seed}
fresh = results("training-test", test_shipped, settings, models=[shipped], sample={"games": 6})

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
runs = [(pd.DataFrame(history), live, f"This run: {len(games):,} games")]
runs += [(curve, fresh, f"Shipped: {shipped_games:,} games")]
for ax, (run, scores, title) in zip(
    panels(2, share="y" if labels == "private" else ""), runs, strict=True
):
    ax.plot(run.epoch, run.validation, marker=".", label="reasoner")
    ax.axhline(scores["count"].mean(), color="C1", ls="--", label="count of accusations")
    ax.axhline(scores.uniform.mean(), color="grey", ls=":", label="uniform")
    ax.set(title=title, xlabel="epoch", ylabel="validation loss (nats a row)")
ax.legend(loc="upper right", bbox_to_anchor=(1, 0.93))
figure(
    "loss",
    "The loss after each epoch, beside the two baselines. Counting accusations gets much of the way, and the Transformer goes further.",
)

# %% [markdown]
# The loss cannot reach zero, because much of what a player believes comes from the night, which
# the model never hears of. Here is what that looks like in one game.

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
game = self_play(1, seed=seed + 1, progress=False)[0]
left, right = panels(2, 3.2)
belief_map(np.array(game.suspicion[-1]), game.players, left, "What they believe")
belief_map(
    load_model(shipped).beliefs(game.statements, 5)[-1], game.players, right, "The model's guess"
)
figure(
    "beliefs",
    "At the end of one game's talk, the players' true suspicion and the shipped model's guess. The guess is more cautious than the minds that it describes.",
)

# %% [markdown]
# ## Other sizes of table
#
# Real games have from three to ten players. So two more shipped models have ten seats, and learn
# from self-play at every size. `tables` reads the paper's tokens. `tables-extended` is **our
# extension**: it also gets a token for each player named in a night report.
# [Chapter 15](./14_calibration.ipynb) tries both on real games.


# %%
def train_tables(games, epochs, seed, work):
    training, validation, rows = [], [], []
    for n, count in enumerate(games, 3):
        first, second = split(self_play(count, seed=seed + 10 + n, n_players=n, workers=workers))
        training, validation = training + first, validation + second
    for name, extended in [("tables", False), ("tables-extended", True)]:
        model = Reasoner(preset("small", seats=10, extended=extended), seed=seed)
        history = train(model, training, validation, epochs=epochs, seed=seed, resume=work / name)
        save_model(model, product(f"data/models/{name}.safetensors"))
        rows += [{"model": name, **epoch} for epoch in history]
    return pd.DataFrame(rows)


settings = {"games": table_games, "epochs": table_epochs, "seed": seed}
_ = results(
    "training-tables",
    train_tables,
    settings,
    makes=["tables.safetensors", "tables-extended.safetensors"],
)

# %% [markdown]
# ## Does size matter?
#
# We train four sizes of model on the same games, for the same number of
# [epochs](./glossary.md#epoch). Each is handed to the paper's planner, which we build in the next
# three chapters, and that agent plays among four `bayes` players. Every size meets the same deals,
# but the largest is slow, and plays only the first 300.


# %%
def train_and_play(size, n_games, epochs, games, seed, work):
    model = Reasoner(preset(size), seed=seed)
    history = train(
        model,
        *split(self_play(n_games, seed=seed, workers=workers)),
        epochs=epochs,
        learning_rate=rate_for(model),
        seed=seed,
        resume=work / "state",
    )
    save_model(model, work / "model.safetensors")
    agent = player("multimind", checkpoint=work / "model.safetensors", consistent=False)
    table = Table([agent] + ["bayes"] * 4, seed + 2)
    rows = seat_rows(play_games(table, games, workers=workers if games > 30 else 1, out=work))
    loss = min(epoch["validation"] for epoch in history)
    return rows[rows.player == agent].assign(player=size, size=model.n_parameters, loss=loss)


# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Keep a tiny run beside each, which a later build replays
def check_and_run(size, runs, seed, work=None):
    """`runs` has the games to learn from, the epochs and the games to play, by name."""
    rows = []
    with TemporaryDirectory() as scratch:
        for name, run in runs.items():
            folder = (work or Path(scratch)) / name
            folder.mkdir(exist_ok=True)
            rows.append(train_and_play(size, *run, seed, folder).assign(run=name))
    return pd.concat(rows)


def rows_of(size, run, seed, **keeping):
    tiny = {"check": [12, 1, 7]}
    settings = {"size": size, "runs": tiny | {"full": run}, "seed": seed}
    rows = results(f"size-{size}", check_and_run, settings, sample={"runs": tiny}, **keeping)
    return rows[rows.run == "full"]


# %%
by_size = [rows_of(size, [size_games, size_epochs, strength_games], seed) for size in sizes]
paper_size = rows_of("paper", [5300, 6, 300], 0, keep=True, redo=redo_paper_size)

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
seats = pd.concat([*by_size, paper_size], ignore_index=True)
left, right = panels(2)
sns.lineplot(seats, x="size", y="loss", errorbar=None, marker="o", ax=left)
left.set(xscale="log", xlabel="parameters", ylabel="validation loss")
rates = seats.groupby("size").won.apply(percent_interval)
mean, low, high = np.array(rates.tolist()).T
right.errorbar(rates.index, mean, [mean - low, high - mean], marker="o")
right.set(xscale="log", xlabel="parameters", ylabel="wins, %")
figure(
    "size",
    "A larger model predicts a little better, and its agent wins no more. Bars are 95% intervals.",
)

# %% [markdown]
# ## The answer

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
gain = mean_interval(fresh["count"] - fresh.reasoner)
rival = "small" if "small" in sizes else sizes[0]
loss_of, smaller = seats.groupby("player").loss.first(), seats[seats.player == rival]
if smaller.game.isin(paper_size.game).sum() > 1:
    won = change(compare(paper_size, smaller))
else:  # with another seed, they played other deals
    won = Interval(0, -np.inf, np.inf)
overturned({"it beats a count": gain.low > 0, "size wins nothing clear": won.low < 0 < won.high})
prose(f"""
Yes, in part. From public talk alone, the shipped model gets its loss down to
{fresh.reasoner.mean():.2f} [nats](./glossary.md#nat) a row, where a uniform guess loses
{fresh.uniform.mean():.2f}. It beats a count of accusations by {gain:.3f}.

Size buys little here. The paper's {paper_size["size"].iloc[0]:,} parameters reach a loss of
{loss_of["paper"]:.3f}, against {loss_of[rival]:.3f} for the {rival} preset, and change the
agent's wins by {won:.1f} [points](./glossary.md#points). That is from one short training each,
and a longer one might favour the large model more.

These are simulated minds, of the very kind that the model trained on. Whether it can read real
ones is the question of [chapter 15](./14_calibration.ipynb).
""")

# %% [markdown]
# ## Exercises

# %% [markdown]
# ### Exercise 1: Predict
#
# At a table of five, a player is certain who the one Werewolf is. What loss does the uniform guess
# get on that row? And if the player is torn between two?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# It gets $\ln 5$ on the first, and $\ln (5/2)$ on the second. The surer a mind is, the more there
# is to learn about it.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
for row in ([1, 0, 0, 0, 0], [0.5, 0.5, 0, 0, 0]):
    print(row, round(divergence(np.array(row), np.log(0.2)), 3))

# %% [markdown]
# ### Exercise 2: Write it
#
# Write the loss for one row, in NumPy. A term whose true probability is zero counts as zero.


# %% tags=["attempt", "remove-output"]
def row_loss(truth, guess):
    """The Kullback-Leibler divergence of `guess` from `truth`, in nats. Both are arrays."""
    return ...


check(row_loss)

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Leave those terms out before taking the logarithm. Otherwise zero times minus infinity spoils the
# sum.


# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
def row_loss(truth, guess):
    """The Kullback-Leibler divergence of `guess` from `truth`, in nats. Both are arrays."""
    held = truth > 0
    return np.sum(truth[held] * np.log(truth[held] / guess[held]))


check(row_loss)

# %% [markdown]
# ### Exercise 3: Investigate
#
# Does the shipped model use the order of the talk? Ask for its final matrix with the statements
# reversed, and compare the losses.

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# It does: the loss is much higher on reversed talk. Late accusations say more about what players
# end up believing than early ones do. Reversed talk is also unlike any that the model trained on,
# so this overstates what order is worth.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
reasoner, extra = load_model(shipped), []
for each in self_play(40, seed=seed + 3, progress=False):
    forward, backward = (reasoner.beliefs(each.statements[::step], 5)[-1] for step in (1, -1))
    truth = np.array(each.suspicion[-1])
    extra.append(divergence(truth, np.log(backward)) - divergence(truth, np.log(forward)))
print("Reversing adds", interval(extra, digits=3), "nats a row.")
