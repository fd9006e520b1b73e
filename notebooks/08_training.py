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
# you train [the Transformer](./07_transformer.ipynb) properly, and compare it with two simple
# guesses and with the model that ships with the book. Then we ask what the paper's costly choices
# buy: its labels, and its 25 million parameters. Unless you give it a file, all the games here are
# **simulated**.

# %% tags=["parameters"]
seed = 0
n_games = 1000  # for the model that is trained in this run
epochs = 8
model_size = "small"  # tiny, small, medium or paper
labels = "private"  # private, stated or vote
n_players = 5
rules = "paper"
deck = []  # three more cards than players
setting = ""  # hard, easy or hard-shuffled
opponents = "bayes"  # whose games it learns from
games_file = ""  # games to learn from instead
checkpoint = "auto"  # the model to compare yours with
device = "auto"
workers = 2
# The recorded experiments, which stay at the book's table.
shipped_games = 5300
shipped_epochs = 30
table_games = [600, 1500, 2000, 400, 120, 120, 120, 120]  # at 3 to 10 seats
table_epochs = 12
label_games = 1000  # to learn from
label_deals = 300  # to be tested on
size_games = 5300
size_deals = 300
redo_paper_size = False  # over an hour

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Imports
import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import rel_entr, softmax
from statsmodels.stats.multitest import multipletests

from multimind.arena import Table, arm_table, compare, play_arm, play_games, seat_rows, self_play
from multimind.arena.seeds import seeded_difference
from multimind.corpora import read_games
from multimind.display import (
    Interval,
    belief_map,
    figure,
    mean_interval,
    overturned,
    panel,
    panels,
    percent_interval,
    prose,
    show,
    use_style,
)
from multimind.exercises import check
from multimind.game import InputError
from multimind.paths import digest, product
from multimind.perceiver import perceive
from multimind.players import player
from multimind.reasoner import (
    Reasoner,
    accusation_counts,
    belief_model,
    label_rows,
    preset,
    save_model,
    train,
    transformer_forecast,
)
from multimind.reasoner.checkpoint import self_play_model
from multimind.results import announce_run, made, report_findings, results, seconds_a_game

use_style()

# %% [markdown]
# ## Games with known beliefs
#
# A model learns from examples of the right answer, which are called *labels*. The paper
# ([Zhang et al., 2025](./references.md#zhang-et-al-2025)) has LLMs play each other, which is called
# [self-play](./glossary.md#self-play), and asks them after every statement whom they suspect. A
# `bayes` player needs no asking: it keeps a [posterior](./glossary.md#posterior), and we read it
# off. Players who keep none, such as `cloned`, give no private labels, only votes and accusations.
#
# A planner will later try all sorts of statements on this model, including foolish ones, so the
# model has to have met foolish statements. We therefore give one seat to a `bayes` player who talks
# at random four times in five.

# %%
knobs = {"n_players": n_players, "rules": rules, "deck": deck, "setting": setting}
table = arm_table("bayes:noise=0.8", opponents, seed=seed, suspicion=True, **knobs)
if games_file:
    games = [perceive(game) for game in read_games(games_file)]
else:
    announce_run(f"{n_games:,} games to learn from", n_games * seconds_a_game(table) / workers)
    games = list(play_games(table, n_games, workers=workers))

# %% [markdown]
# We cut the games in three. The model learns from the *training* games. The *validation* games tell
# us when to stop. The *test* games play no part in either, so that a score on them is honest.


# %%
def split(games):
    """Nine games in ten, and the rest."""
    held_out = max(len(games) // 10, 1)
    return games[held_out:], games[:held_out]


if len(games) < 3:
    raise InputError(f"training, validation and the test need a game each, and got {len(games)}")
rest, test = split(games)
training, validation = split(rest)
print(f"{len(training):,} for training, {len(validation):,} for validation, {len(test):,} to test")

# %% [markdown]
# ## Train it
#
# `preset` names a size of model. A wider model needs smaller steps, so we scale its learning rate
# down with its width.


# %%
def rate_for(model):
    return min(3e-3 * 64 / model.config.width, 6e-3)


seats = max(len(game.players) for game in games)
model = Reasoner(preset(model_size, seats=max(seats, 5)), seed=seed)
print(f"{model.n_parameters:,} parameters, and a learning rate of {rate_for(model):g}")

# %% [markdown]
# `train` runs the last chapter's loop. One pass through the training games is an
# [epoch](./glossary.md#epoch), and we keep the weights from the epoch with the best
# [validation loss](./glossary.md#validation-loss). The paper's loss is the cross-entropy, which
# differs from our [KL divergence](./glossary.md#kl-divergence) only by a constant.

# %%
seconds = len(games) * epochs * seats * (5e-5 + 1e-9 * model.n_parameters)  # on two cores
announce_run(f"{epochs} epochs of training on {len(games):,} games", seconds)
options = {"labels": labels, "epochs": epochs, "seed": seed, "device": device}
history = train(model, training, validation, learning_rate=rate_for(model), **options)
save_model(model, file := product("models/trained.safetensors"))
save_model(model, file.with_stem(f"trained-{digest(file)[:6]}"))
print(f"Saved as trained, and as trained-{digest(file)[:6]}")

# %% [markdown]
# The name `trained` always means the latest model from this chapter, and the longer name stays with
# this one. To use it in a later chapter, set `checkpoint = "trained"` in that chapter's first cell,
# or give the same parameter to papermill or to the command:
#
# ```bash
# multimind book significance -p checkpoint trained
# ```
#
# ## The models that ship with the book
#
# The book's own copy, `selfplay`, comes from the same code with the paper's number of games.
# `self_play` seats our noisy player among four of `bayes`, who also talk at random one time in ten.
# We call this model **the paper's recipe** from here on.


# %%
def train_shipped(n_games, epochs, seed, work):
    model = Reasoner(preset("small"), seed=seed)
    games = self_play(n_games, seed=seed, workers=workers)
    history = train(model, *split(games), epochs=epochs, seed=seed, resume=work / "state")
    save_model(model, product("data/models/selfplay.safetensors"))
    return pd.DataFrame(history)


five_bayes = [Table(["bayes:noise=0.1"] * 5)]  # if these players change, the rows are stale
settings = {"n_games": shipped_games, "epochs": shipped_epochs, "seed": 0}
needs = {"tables": five_bayes, "size": shipped_games * shipped_epochs}
curve = results(
    "training-selfplay", train_shipped, settings, makes=["selfplay.safetensors"], **needs
)

# %% [markdown]
# Real games have from three to ten players. So two more shipped models have ten seats, and learn
# from self-play at every size. `tables` reads the paper's tokens. `tables-extended` is **our
# extension**: it also gets a token for each player named in a night report.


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


settings = {"games": table_games, "epochs": table_epochs, "seed": 0}
needs = {"tables": five_bayes, "size": sum(table_games) * table_epochs}
files = ["tables.safetensors", "tables-extended.safetensors"]
curves = results("training-tables", train_tables, settings, makes=files, **needs)

# %% [markdown]
# Unless `checkpoint` names another, your model's rival is the shipped one for its size of table.

# %%
shipped = {"selfplay": made(curve, "selfplay"), "tables": made(curves, "tables")}
rival_name = self_play_model(seats) if checkpoint == "auto" else checkpoint
yours, rival = belief_model(model), belief_model(shipped.get(rival_name, rival_name))

# %% [markdown]
# ## Is it any good?
#
# A loss means little alone, so we set two [baselines](./glossary.md#baseline) beside it. The first
# guesses that everyone is equally suspect. The second counts accusations. It scores player $i$'s
# suspicion of $j$ from three numbers: how often $i$ has accused $j$, how often anyone has, and
# whether $j$ is $i$ itself. A [softmax](./glossary.md#softmax) turns each row of scores into
# probabilities, and we fit the three weights to some of the training games.


# %%
def counts_of(game):
    """[statement, i, j, 3]: the three numbers, after each statement."""
    own = accusation_counts(game)[1:]
    columns = np.broadcast_arrays(own, own.sum(1, keepdims=True), np.eye(len(game.players)))
    return np.stack(columns, -1)


def divergence(truth, guess):
    """The mean KL divergence, over the rows that have a label."""
    return np.nanmean(rel_entr(truth, np.maximum(guess, 1e-6)).sum(-1))


def labelled(games):
    pairs = ((game, label_rows(game, labels)) for game in games)
    return [(game, truth) for game, truth in pairs if not np.isnan(truth).all()]


def count_loss(weights, examples):
    return np.mean([divergence(truth, softmax(x @ weights, -1)) for x, truth in examples])


examples = [(counts_of(game), truth) for game, truth in labelled(training)[:50]]
weights = minimize(count_loss, np.zeros(3), (examples,), tol=1e-3, options={"eps": 1e-5}).x
print("own accusations, everyone's, oneself:", weights.round(2))

# %% [markdown]
# A positive weight makes a player more suspect, and a negative one less. Now all four guessers hear
# each test game, one statement at a time, and we take each one's mean loss on that game.


# %%
def losses_on(game, truth):
    n, said = len(game.players), game.public().statements
    talks = [said[: k + 1] for k in range(len(said))]
    return {
        "a uniform guess": divergence(truth, 1 / n),
        "a count of accusations": divergence(truth, softmax(counts_of(game) @ weights, -1)),
        "your model": divergence(truth, yours.beliefs(talks, n)),
        "its rival": divergence(truth, rival.beliefs(talks, n)),
    }


losses = pd.DataFrame(losses_on(game, truth) for game, truth in labelled(test))
scores = pd.DataFrame(
    {"guesser": losses.columns, "loss": [mean_interval(losses[c]) for c in losses]}
)
caption = (
    f"The loss on the test games, in nats a row, with 95% intervals. The rival is {rival_name}."
)
show(scores, best={"loss": min}, caption=caption)

# %% [markdown]
# Lower is better. These [intervals](./glossary.md#interval) are wide because some games are harder
# for every guesser. So to compare two guessers, we take their difference game by game.

# %%
over_count = mean_interval(losses["a count of accusations"] - losses["your model"])
over_rival = mean_interval(losses["its rival"] - losses["your model"])
print(f"The count's loss less your model's: {over_count:.3f}")
print(f"The rival's loss less your model's: {over_rival:.3f}")

# %% [markdown]
# A number above zero favours your model. The figure shows how it got there.

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
ax = panel()
pd.DataFrame(history).plot(x="epoch", y=["training", "validation"], style=[".:", ".-"], ax=ax)
ax.axhline(losses["a count of accusations"].mean(), color="grey", ls="--", label="count (test)")
ax.axhline(losses["a uniform guess"].mean(), color="grey", ls=":", label="uniform (test)")
ax.set(ylabel="loss (nats a row)")
ax.legend(ncols=2, loc="lower center", bbox_to_anchor=(0.5, 1))
figure("loss", "Your model's loss after each epoch, beside the two baselines.")

# %% [markdown]
# If the training loss goes on falling while the validation loss does not, the model is
# [overfitting](./glossary.md#overfitting), and needs more games rather than more epochs. But no
# number of games takes the loss to zero, because much of what a player believes comes from the
# night, which the model never hears of. Here is what that looks like in one game.

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
game, truth = labelled(test)[0]
guess = yours.beliefs([game.public().statements], len(game.players))[0]
left, right = panels(2, 3.2)
belief_map(truth[-1], game.players, left, f"The {labels} labels")
belief_map(guess, game.players, right, "Your model's guess")
figure(
    "beliefs",
    "The labels at the end of one test game's talk, and your model's guess. A player who gives no label has a blank row.",
)

# %% [markdown]
# ## Which labels?
#
# Private beliefs are dear: an LLM must be asked after every statement, and people cannot be asked
# at all. Two other labels come free with any game. One is whom a player has **stated** that it
# suspects, and the other is its final **vote**. Do they teach as well?
#
# Losses on different labels cannot be compared, so every model faces the same two tests, at the
# book's table of five `bayes` players. It forecasts the votes of fresh games, and is scored by its
# [log loss](./glossary.md#log-loss). And it advises the planner that we build in
# [the next chapter](./09_mcts.ipynb), which takes one seat and tries to win.


# %%
def vote_loss(model, game):
    chances = transformer_forecast(model, game.public().statements, game.players)
    return np.mean([-np.log(chances[voter, target]) for voter, target in game.cast_votes()])


def compare_labels(n_games, deals, seed, work):
    fresh, rows = self_play(deals, seed=seed + 10, progress=False), []
    for copy in range(3):
        games = self_play(n_games, seed=seed + copy, progress=False)
        for label in ("private", "stated", "vote"):
            model, file = Reasoner(preset("small"), seed=seed + copy), work / f"{label}-{copy}"
            train(model, *split(games), labels=label, epochs=8, seed=seed + copy, progress=False)
            save_model(model, file)
            agent = player("multimind", checkpoint=file)
            played = play_arm(agent, "bayes", deals, seed=seed + 11, workers=workers)
            found = {"wins": 100 * played.won, "vote loss": [vote_loss(file, g) for g in fresh]}
            rows.append(pd.DataFrame(found).assign(labels=label, copy=copy, deal=range(deals)))
    return pd.concat(rows)


settings = {"n_games": label_games, "deals": label_deals, "seed": seed + 7200}
needs = {
    "tables": [arm_table("multimind:checkpoint=selfplay")],
    "size": 9 * label_deals + 3 * label_games,
}
by_label = results("training-labels", compare_labels, settings, **needs)

# %% [markdown]
# One model may be lucky, so each kind of label trained three copies, from different seeds.
# `seeded_difference` gives an interval that covers both that luck and the luck of the deals.


# %%
def scores_of(label, measure):
    rows = by_label[by_label.labels == label]
    return rows.pivot(index="copy", columns="deal", values=measure).to_numpy()


tests = pd.DataFrame(
    {"comparison": f"{label} labels less private ones", "measure": measure, "games": label_deals}
    | seeded_difference(scores_of(label, measure), scores_of("private", measure))
    for measure in ("vote loss", "wins")
    for label in ("stated", "vote")
)
tests["holm"] = multipletests(tests.p, method="holm")[1]

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Show the table
found = {
    (t.comparison.split()[0], t.measure): Interval(t.difference, t.low, t.high)
    for t in tests.itertuples()
}
shown = tests[["comparison", "measure"]].copy()
shown["difference"] = [gap.text(1 if key[1] == "wins" else 3) for key, gap in found.items()]
shown["p, corrected by Holm's method"] = tests.holm.map("{:.2g}".format)
show(shown, caption="Vote loss is in nats, and lower is better. Wins are in points.")

# %% [markdown]
# We made four tests, so each [p-value](./glossary.md#p-value) is corrected for that by
# [Holm's method](./glossary.md#holms-method). One under 0.05 marks a clear difference.
#
# ## Does size matter?
#
# We train three sizes of model on the same games, for six epochs each. Each then advises the
# planner among four `bayes` players, on the same deals. This experiment keeps its own seed and
# table, since the largest model takes over an hour and the others must be comparable with it.


# %%
def train_and_play(size, n_games, epochs, games, seed, work):
    model, file = Reasoner(preset(size), seed=seed), work / "model.safetensors"
    training, validation = split(self_play(n_games, seed=seed, workers=workers))
    options = {"epochs": epochs, "learning_rate": rate_for(model), "seed": seed}
    history = train(model, training, validation, resume=work / "state", **options)
    save_model(model, file)
    agent = player("multimind", checkpoint=file, consistent=False)
    table = Table([agent] + ["bayes"] * 4, seed + 2)
    rows = seat_rows(play_games(table, games, workers=workers, out=work))
    loss = min(epoch["validation"] for epoch in history)
    return rows[rows.player == agent].assign(player=size, size=model.n_parameters, loss=loss)


def run_size(size, runs, seed, work):
    """Each of the `runs` has its games to learn from, its epochs and its games to play."""
    rows = []
    for name, run in runs.items():
        (work / name).mkdir(exist_ok=True)
        rows.append(train_and_play(size, *run, seed, work / name).assign(run=name))
    return pd.concat(rows)


# %% [markdown]
# The paper's size first makes a tiny run, so that any failure comes in the first minute.

# %%
by_size, runs = {}, {"full": [size_games, 6, size_deals]}
needs = {
    "tables": [arm_table("multimind:checkpoint=selfplay:consistent=false")],
    "size": size_games,
}
for size in ("tiny", "small"):
    settings = {"size": size, "runs": runs, "seed": 0}
    by_size[size] = results(f"size-{size}", run_size, settings, **needs)

paper_runs = {"check": [12, 1, 7], "full": [5300, 6, 300]}
settings = {"size": "paper", "runs": paper_runs, "seed": 0}
needs = {"tables": five_bayes, "size": 5300, "keep": True, "redo": redo_paper_size}
by_size["paper"] = results("size-paper", run_size, settings, **needs).query("run == 'full'")
larger = compare(by_size["paper"], by_size["small"]).loc["won"]

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Show the table
loss_of = {size: rows.loss.iloc[0] for size, rows in by_size.items()}
sizes = pd.DataFrame(
    {"size": size, "parameters": f"{rows['size'].iloc[0]:,}"}
    | {"games learned from": (paper_runs if size == "paper" else runs)["full"][0]}
    | {"validation loss": loss_of[size], "wins, %": percent_interval(rows.won).text(0)}
    for size, rows in by_size.items()
)
show(sizes, best={"validation loss": min}, caption="Three sizes, each trained once.")

# %% [markdown]
# The losses are comparable only between rows that learned from the same games. A few hundred games
# can show only a large difference in wins, so read that column with its intervals.
#
# ## The answer

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
origin = f"played at {seats} seats among `{opponents}`, by the {rules} rules"
if games_file:
    origin = f"read from a file ({games[0].source})"
mean = losses.mean()
prose(f"""
This run used {len(games):,} games, {origin}. Your model has {model.n_parameters:,} parameters, and
learned from {labels} labels. On the test games it loses {mean["your model"]:.3f}
[nats](./glossary.md#nat) a row. A uniform guess loses {mean["a uniform guess"]:.3f}, a count of
accusations {mean["a count of accusations"]:.3f}, and `{rival_name}` {mean["its rival"]:.3f}.
""")
if not overturned({"your model beats a count of accusations": over_count.low > 0}):
    prose(f"""
    So yes, in part. From public talk alone, your model has learned more than who accuses whom: it
    beats the count by {over_count:.3f} nats.
    """)

prose(f"""
At the book's table of five `bayes` players, learning from votes in place of private beliefs
changes the loss on votes by {found["vote", "vote loss"]:+.3f} nats, and the planner's wins by {found["vote", "wins"]:+.1f}
[points](./glossary.md#points).
""")
if not overturned(
    {"the labels leave the wins unclear": (tests.holm[tests.measure == "wins"] > 0.05).all()}
):
    prose("""
    No kind of label clearly wins more than private beliefs do. That does not show that they are
    equal: labels can matter only as far as a plan does, and
    [a later chapter](./12_foresight.ipynb) measures how far that is.
    """)

size_gain = Interval(*(100 * larger[["difference", "low", "high"]]))
if size_games == paper_runs["full"][0]:
    prose(f"""
    At that table too, the paper's size reaches a loss of {loss_of["paper"]:.3f}, against {loss_of["small"]:.3f} for
    the small model, and changes the planner's wins by {size_gain:+.1f} points. That is from one
    short training each, and a longer one might favour the large model more.
    """)
else:
    prose(
        "In this run the sizes learned from different numbers of games, so we do not compare them."
    )
prose(
    "Whether such a model can read real players is the question of [calibration](./14_calibration.ipynb)."
)

headlines = {name: mean_interval(losses[name]) for name in losses}
headlines["a count of accusations less the paper's recipe"] = mean_interval(
    losses["a count of accusations"] - losses["its rival"]
)
names = {"your model": "the model trained in the chapter", "its rival": "the paper's recipe"}
rows = [
    {"comparison": f"{names.get(name, name)}, among bayes", "measure": "loss", "games": len(losses)}
    | value._asdict()
    for name, value in headlines.items()
]
rows += [
    {"comparison": "the paper's size less the small model, among bayes", "measure": "won"}
    | size_gain._asdict()
    | {"p": larger.p, "holm": larger.p, "games": larger.games}
]
planned = tests.rename(columns={"difference": "mean"}).replace({"measure": {"wins": "won"}})
planned["comparison"] = "the paper's Transformer with " + planned.comparison + ", among bayes"
report_findings("training", pd.concat([planned, pd.DataFrame(rows)]))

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
# is to learn about it. That is also why a loss on votes, which are always certain, cannot be
# compared with a loss on beliefs.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
for row in ([1, 0, 0, 0, 0], [0.5, 0.5, 0, 0, 0]):
    print(row, round(divergence(np.array(row), 0.2), 3))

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
# ### Exercise 3: Write it
#
# Our labels are taken after a statement is heard. The authors' code takes them before. Turn ours
# into theirs. What can a model then no longer learn?


# %% tags=["attempt", "remove-output"]
def labels_before(after, dawn):
    """`after` is a list with the beliefs after each statement, and `dawn` has those before any."""
    return ...


check(labels_before)

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# The beliefs before a statement are those after the one before it. So put the dawn's in front, and
# drop the last. The model can then no longer learn what the latest statement does, which is all
# that a planner asks of it. `train(..., timing="before")` trains one so.


# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
def labels_before(after, dawn):
    """`after` is a list with the beliefs after each statement, and `dawn` has those before any."""
    return [dawn, *after][: len(after)]


check(labels_before)

# %% [markdown]
# ### Exercise 4: Investigate
#
# Does your model use the order of the talk? Ask for its final matrix with the statements reversed,
# and compare the losses.

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# If the interval below lies above zero, it does. Late accusations can say more than early ones
# about what players end up believing. But reversed talk is also unlike any that the model trained
# on, so this overstates what order is worth.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
extra = []
for game, truth in labelled(test):
    said = game.public().statements
    forward, backward = yours.beliefs([said, said[::-1]], len(game.players))
    extra.append(divergence(truth[-1], backward) - divergence(truth[-1], forward))
print(f"Reversing adds {mean_interval(extra):.3f} nats a row.")
