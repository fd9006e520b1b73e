# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Learning who suspects whom
#
# Can a model that hears only public talk tell what each player privately believes? In this
# chapter we play some games, train the paper's Transformer on them while you wait, and compare it
# with two simple guesses. Then we turn to the models that ship with the book, and ask whether the
# paper's 25 million parameters buy anything. Unless you give it a file, all the games here are
# **simulated**.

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

# %% tags=["hide-input"]
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
from scipy.optimize import minimize
from scipy.special import log_softmax, xlogy

from multimind.arena import Table, compare, play_games, seat_rows, self_play, standings
from multimind.corpora import read_games
from multimind.display import (
    belief_map,
    change,
    interval,
    keep_figure,
    mean_interval,
    percent_interval,
    show,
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
    tokenize,
    train,
    validation_loss,
)
from multimind.results import made, results

use_style()

# %% [markdown]
# ## Games with known beliefs
#
# The paper asks LLM players whom they suspect after every statement. Our `bayes` players need no
# asking: each keeps a posterior, and we read it off. A planner will later try every statement
# there is on this model, including foolish ones, so the model has to have met foolish statements.
# One seat therefore talks mostly at random, and the others do now and then.

# %%
start = time.perf_counter()
if games_file:
    games = [perceive(game) for game in read_games(games_file)]
else:
    games = self_play(
        n_games, seed=seed, noise=noise, n_players=n_players, deck=deck, setting=setting
    )
pace = len(games) / (time.perf_counter() - start)
origin = f"read from a file ({games[0].source})" if games_file else f"played at {pace:.0f} a second"


def split(games):
    """Nine games in ten to learn from, and the rest to tell us when to stop."""
    held_out = max(len(games) // 10, 1)
    return games[held_out:], games[:held_out]


training, validation = split(games)

# %% [markdown]
# This run uses {eval}`len(games)` games, {eval}`origin`. It
# trains on {eval}`len(training)` of them and validates on {eval}`len(validation)`.
#
# ## From talk to tokens
#
# Each act of a statement becomes one token of five numbers. Here are the first two statements of a
# game, and their tokens.

# %%
game = validation[0]
for statement in game.statements[:2]:
    print(f"{game.players[statement.speaker]}: {statement.text}")

tokens, _ = tokenize(game.statements[:2])
show(pd.DataFrame(tokens, columns=["speaker", "action", "target", "face", "tone"]))

# %% [markdown]
# The words are gone, and so is any night report: the paper's eight actions have no way to say
# "I swapped Ann and Bo". The model sums one embedding for each column and one for the position,
#
# $$ x_t = E_\text{speaker} + E_\text{action} + E_\text{target} + E_\text{face} + E_\text{tone} + E_t , $$ (eq-token)
#
# passes the sums through causal GPT-2 blocks, and reads a $5 \times 5$ matrix $B$ off each
# position, with a softmax over each row. We train it to match the true matrix $P$ at the last
# token of each statement, by the Kullback–Leibler divergence of each row:
#
# $$ L_i = \sum_j P_{ij} \log \frac{P_{ij}}{B_{ij}} . $$ (eq-loss)
#
# The paper {cite:p}`zhang2025multimind` has five embeddings and the cross-entropy, which differs from this by a constant;
# the position is from its authors' code. One thing
# is ours: each epoch renumbers the seats at random, since who sits where means nothing.

# %%
most_seats = max(5, *(len(game.players) for game in games))
model = Reasoner(preset(model_size, seats=most_seats), seed=seed)


def rate_for(model):
    """Wider models need smaller steps."""
    return min(3e-3 * 64 / model.config.width, 6e-3)


history = train(
    model,
    training,
    validation,
    labels=labels,
    epochs=epochs,
    learning_rate=rate_for(model),
    seed=seed,
    device=device,
)
save_model(model, out_folder() / "models/trained.safetensors")

# %% [markdown]
# The model has {eval}`f"{model.n_parameters:,}"` parameters. It is saved in the build's folder,
# and the [tournament](./07_tournament.ipynb) will seat it if you set its `checkpoint` parameter
# to `_build/models/trained.safetensors`.
#
# ## Is that any good?
#
# A loss means little alone, so we set two guesses beside it. The first is uniform. The second
# counts accusations: player $i$ suspects $j$ more if $i$ has accused $j$, and if anyone has, and
# suspects itself less. Its three weights are fitted to the training games.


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


live = losses(model, fit_counts(training[:200], labels), validation)

# %% [markdown]
# The shipped model, `selfplay`, comes from the same code with the paper's number of games. We
# test it on fresh games, which played no part in its training or its early stopping.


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


# %%
settings = {"n_games": shipped_games, "epochs": shipped_epochs, "seed": seed}
curve = results("training-selfplay", train_shipped, settings, makes=["selfplay.safetensors"])
shipped = made(curve, "selfplay")  # the model that goes with this curve

# %%
settings = {"games": test_games, "seed": seed}
fresh = results("training-test", test_shipped, settings, models=[shipped], sample={"games": 6})

# %%
# | label: fig-loss
# | caption: Validation loss by epoch, against the two simple guesses on the same kind of games. Lower is better.
fig, axes = plt.subplots(1, 2, figsize=(8, 3.2), sharey=labels == "private")
runs = [(pd.DataFrame(history), live, f"This run: {len(games):,} games")]
runs += [(curve, fresh, f"Shipped: {shipped_games:,} games")]
for ax, (run, scores, title) in zip(axes, runs, strict=True):
    ax.plot(run.epoch, run.validation, marker=".", label="reasoner")
    ax.axhline(scores["count"].mean(), color="C1", ls="--", label="count of accusations")
    ax.axhline(scores.uniform.mean(), color="grey", ls=":", label="uniform")
    ax.set(title=title, xlabel="epoch")
axes[0].set(ylabel="KL divergence (nats a row)")
axes[1].legend()
keep_figure("loss")

# %% tags=["hide-input"]
comparison = pd.DataFrame(
    {
        "model": name,
        "games scored": len(scores),
        **scores[["uniform", "count", "reasoner"]].mean(),
        "gain over count": interval(scores["count"] - scores.reasoner, digits=3),
    }
    for name, scores in [("this run, validation games", live), ("shipped, fresh games", fresh)]
)
show(comparison)

# %% [markdown]
# The loss cannot reach zero, because much of what a player believes comes from the night, which
# the model never hears of. [](#fig-beliefs) shows what is left for it to find.

# %%
# | label: fig-beliefs
# | caption: At the end of one game's talk, the players' true suspicion and the shipped model's guess from public talk alone.
game = self_play(1, seed=seed + 1, progress=False)[0]
fig, axes = plt.subplots(1, 2, figsize=(7.5, 3.4))
belief_map(np.array(game.suspicion[-1]), game.players, axes[0], "What they believe")
belief_map(
    load_model(shipped).beliefs(game.statements, 5)[-1], game.players, axes[1], "The model's guess"
)

# %% [markdown]
# ## Other tables
#
# Real games have from three to ten players. Two more shipped models have ten seats, of which the
# empty ones are masked, and learn from self-play at every size. `tables` reads the paper's
# tokens. `tables-extended` is **our extension**: it also gets a token for each player named in a
# night report. Both are fine-tuned on real games in [the calibration chapter](./08_calibration.ipynb).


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


# %%
settings = {"games": table_games, "epochs": table_epochs, "seed": seed}
tables = results(
    "training-tables",
    train_tables,
    settings,
    makes=["tables.safetensors", "tables-extended.safetensors"],
)

# %% tags=["hide-input"]
show(tables.groupby("model", as_index=False).agg(best_validation_loss=("validation", "min")))

# %% [markdown]
# ## Does size matter?
#
# We train each preset on the same games for the same number of epochs, give it to the paper's
# planner, and seat that agent with four `bayes` players. Every size meets the same deals. The paper's size takes seconds a game, and plays only the first 300.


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
    agent = player("multimind", checkpoint=work / "model.safetensors")
    table = Table([agent] + ["bayes"] * 4, seed + 2)
    rows = seat_rows(play_games(table, games, workers=workers if games > 30 else 1, out=work))
    loss = min(epoch["validation"] for epoch in history)
    return rows[rows.player == agent].assign(player=size, size=model.n_parameters, loss=loss)


# %%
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
    """A later build replays the tiny run `check`, to see that the recorded rows still hold."""
    tiny = {"check": [12, 1, 7]}
    settings = {"size": size, "runs": tiny | {"full": run}, "seed": seed}
    rows = results(f"size-{size}", check_and_run, settings, sample={"runs": tiny}, **keeping)
    return rows[rows.run == "full"]


# %%
by_size = [rows_of(size, [size_games, size_epochs, strength_games], seed) for size in sizes]

# %%
paper_size = rows_of("paper", [5300, 6, 300], 0, keep=True, redo=redo_paper_size)


# %% tags=["remove-cell"]
def wins_interval(won):
    return np.divide(percent_interval(won)[1:], 100)


# %%
# | label: fig-size
# | caption: Validation loss, and the results of the agent among four bayes players, by the size of its model. Bars are 95% intervals.
seats = pd.concat([*by_size, paper_size], ignore_index=True)
fig, axes = plt.subplots(1, 3, figsize=(9, 3))
panels = {"loss": "validation loss", "won": "win rate", "votes_received": "votes received"}
for ax, (column, name) in zip(axes, panels.items(), strict=True):
    errors = wins_interval if column == "won" else ("se", 1.96)
    sns.lineplot(seats, x="size", y=column, errorbar=errors, err_style="bars", marker="o", ax=ax)
    ax.set(xscale="log", xlabel="parameters", ylabel=name)
keep_figure("size")

# %% tags=["hide-input"]
ladder = standings(seats, ["player", "size", "loss"]).drop(columns=["wins", "fallbacks"])
show(ladder.rename(columns={"player": "preset", "size": "parameters"}))

# %% tags=["remove-cell"]
gain = fresh["count"] - fresh.reasoner
verdict = "does better than" if mean_interval(gain).low > 0 else "is not clearly better than"
rival = "small" if "small" in sizes else sizes[0]
loss_of = seats.groupby("player").loss.first()


def gain_of_size(measure, digits):
    smaller = seats[seats.player == rival]
    if smaller.game.isin(paper_size.game).sum() < 2:
        return "an unknown amount (with this seed, they played other deals)"
    return change(compare(paper_size, smaller), measure).text(digits)


# %% [markdown]
# ## The answer
#
# From public talk alone, the shipped model {eval}`verdict` a count of accusations: the gain is
# {eval}`interval(gain, digits=3)` nats a row on fresh games. With the paper's
# {eval}`f"{paper_size['size'].iloc[0]:,}"` parameters, the validation loss is {eval}`f"{loss_of['paper']:.3f}"`, against
# {eval}`f"{loss_of[rival]:.3f}"` with the {eval}`rival` preset. That is from one short training each; a longer one might favour the large model more. At the table, on the {eval}`len(paper_size)` deals that it played, the large
# model changes the wins by {eval}`gain_of_size("won", 1)` points, and the votes received by {eval}`gain_of_size("votes_received", 2)`.
#
# These are simulated minds, of the very kind that the model trained on. Whether it can read real
# ones is the question of [the calibration chapter](./08_calibration.ipynb).

# %% [markdown]
# ## Exercises
#
# :::{exercise} Predict
# At a table of five, a player is certain who the one Werewolf is. What loss does the uniform guess
# get on that row? And if the player is torn between two?
# :::

# %% tags=["solution", "hide-cell"]
# ln(5) and ln(5/2). The surer a mind is, the more there is to learn about it.
for row in ([1, 0, 0, 0, 0], [0.5, 0.5, 0, 0, 0]):
    print(row, round(divergence(np.array(row), np.log(0.2)), 3))

# %% [markdown]
# :::{exercise} Write it
# Write [](#eq-loss) for one row. A term whose true probability is zero counts as zero.
# :::


# %% tags=["attempt", "remove-output"]
def row_loss(truth, guess):
    """The Kullback-Leibler divergence of `guess` from `truth`, in nats. Both are arrays."""
    return ...


check(row_loss)


# %% tags=["solution", "hide-cell"]
def row_loss(truth, guess):
    """The Kullback-Leibler divergence of `guess` from `truth`, in nats. Both are arrays."""
    held = truth > 0
    return np.sum(truth[held] * np.log(truth[held] / guess[held]))


check(row_loss)

# %% [markdown]
# :::{exercise} Investigate
# Does the shipped model use the order of the talk? Ask for its final matrix with the statements
# reversed, and compare the losses.
# :::

# %% tags=["solution", "hide-cell"]
# Reversed talk is also unlike any that the model trained on, so this is an upper bound on what order is worth.
reasoner, extra = load_model(shipped), []
for each in self_play(40, seed=seed + 3, progress=False):
    forward, backward = (reasoner.beliefs(each.statements[::step], 5)[-1] for step in (1, -1))
    truth = np.array(each.suspicion[-1])
    extra.append(divergence(truth, np.log(backward)) - divergence(truth, np.log(forward)))
print("Reversing adds", interval(extra, digits=3), "nats a row.")
