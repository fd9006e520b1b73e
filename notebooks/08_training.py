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
# Can a model that hears only public talk tell what each player privately believes? We now have
# [a Transformer](./07_transformer.ipynb), and a loop that lowers its loss. But a falling loss does
# not answer the question. The model may be learning its games by heart, or learning only what a
# three-line formula could have told us.
#
# This chapter is about the method that guards against both: keep some games apart, stop at the
# right time, and compare with simple guesses. You will train a model of your own, which later
# chapters can use. Then we ask what the paper's costly choices buy: its labels, and its 25 million
# parameters. Unless you give the chapter a file, all the games here are **simulated**, and all the
# results are ours.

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
# A model learns from examples of the right answer, which are called [labels](./glossary.md#label).
# The paper ([Zhang et al., 2025](./references.md#zhang-et-al-2025)) has LLMs play each other, which
# is called [self-play](./glossary.md#self-play), and asks them after every statement whom they
# suspect. It reports that its 5,300 games took 77 hours on four GPUs. A `bayes` player needs no
# asking: it keeps a [posterior](./glossary.md#posterior), and we read it off. Players who keep none
# give no such labels, only votes and accusations.
#
# Which games should we collect? A model can be trusted only on talk like that which it has met. In
# [the next chapter](./09_mcts.ipynb), a *planner* will try hundreds of statements on it, and pick
# the one that it likes best. Many of those are foolish, such as claiming two cards at once. If the
# model has never heard a foolish statement, its guess about one is arbitrary, and may well be the
# most hopeful of all. We therefore give one seat to a `bayes` player who talks at random four times
# in five. The next cell plays the games.

# %%
knobs = {"n_players": n_players, "rules": rules, "deck": deck, "setting": setting}
table = arm_table("bayes:noise=0.8", opponents, seed=seed, suspicion=True, **knobs)
if games_file:
    games = [perceive(game) for game in read_games(games_file)]
else:
    announce_run(f"{n_games:,} games to learn from", n_games * seconds_a_game(table) / workers)
    games = list(play_games(table, n_games, workers=workers))

# %% [markdown]
# ## Learning too well
#
# Before we train, let us see what can go wrong, in a case small enough to do by hand. After a
# certain kind of talk, Ann ends up sure that Bo is the Werewolf in 60% of games, and that Cy is in
# the rest. Our model has one number to learn: $p$, its probability for Bo. It has five games to
# learn from, and by chance Bo is the suspect in four. We hold out five more, in which he is the
# suspect in three.
#
# Each game costs $-\ln$ of the probability given to its suspect. So if Bo is the suspect in a share
# $s$ of some games, their mean loss is
#
# $$ L = -s \ln p - (1 - s) \ln (1 - p) . $$
#
# Training starts at $p = 0.5$, and moves towards 0.8, which fits its five games best. At $p = 0.6$
# the loss on those is 0.8 × 0.511 + 0.2 × 0.916 = 0.592, and on the held-out games it is 0.6 ×
# 0.511 + 0.4 × 0.916 = 0.673. Here are four points along the way.


# %%
def mean_loss(p, share):
    return -share * np.log(p) - (1 - share) * np.log(1 - p)


toy = pd.DataFrame({"p": [0.5, 0.6, 0.7, 0.8]})
toy["training loss"] = mean_loss(toy.p, share=4 / 5)
toy["held-out loss"] = mean_loss(toy.p, share=3 / 5)
show(toy, best={"training loss": min, "held-out loss": min})

# %% [markdown]
# The training loss falls all the way. The held-out loss falls at first, while the model learns
# something true: Bo is the likelier suspect. Then it rises, while the model learns an accident of
# its five games. By the end it is worse than before training began. This is
# [overfitting](./glossary.md#overfitting), and a Transformer, with its many thousands of weights,
# has far more room for it.
#
# There are two cures. One is more games, in which accidents average out. The other is *early
# stopping*: watch the held-out loss, and keep the weights from the moment when it was lowest.
# Notice also that the best held-out loss is far from zero. The talk does not settle whom Ann
# suspects, and no model can know more than its input tells it.
#
# Early stopping has a catch. Once we have used some games to choose among models, the winner's
# score on them is a little too good, since it won partly by luck. So we cut the games in three.
#
# | Games | What they decide |
# |---|---|
# | Training | The weights |
# | Validation | When to stop, and any other choice of ours |
# | Test | Nothing. They are only scored, so that the score is honest |
#
# We cut between whole games, and not between statements. Beliefs change little from one statement
# to the next, so a game on both sides of the cut would leak its answers.


# %%
def split(games):
    """Nine games in ten, and the rest."""
    held_out = max(len(games) // 10, 1)
    return games[held_out:], games[:held_out]


if len(games) < 3:
    raise InputError(f"training, validation and the test need a game each, and got {len(games)}")
rest, test = split(games)
training, validation = split(rest)
print(f"{len(training):,} for training, {len(validation):,} for validation")
print(f"{len(test):,} to test")

# %% [markdown]
# ## Train it
#
# `Reasoner` is the module's version of the model that we wrote, and `preset` names a size for it.
# The `small` one has a width of 64 and three blocks. The learning rate is a choice of ours. If it
# is too low, training crawls, and if it is too high, each step overshoots. A wider model adds up
# more changed weights in each sum, so we scale its rate down with its width.


# %%
def rate_for(model):
    return min(3e-3 * 64 / model.config.width, 6e-3)


seats = max(len(game.players) for game in games)
model = Reasoner(preset(model_size, seats=max(seats, 5)), seed=seed)
print(f"{model.n_parameters:,} parameters, and a learning rate of {rate_for(model):g}")

# %% [markdown]
# The module's `train` is the last chapter's loop, with some refinements that you will meet wherever
# networks are trained.
#
# - It shuffles the training games, and goes through them all, a batch at a time. One such pass is
#   an [epoch](./glossary.md#epoch).
# - The learning rate rises from near zero over the first steps, while the gradients are still wild.
#   That is *warm-up*. It then falls back to zero, so that the weights can settle. That is *decay*.
# - After each epoch it measures the [validation loss](./glossary.md#validation-loss). It stops
#   after four epochs with no improvement, and keeps the best weights.
# - In each epoch it renumbers the seats of every game. Who is called seat 0 means nothing, so one
#   game can serve as many. That is *data augmentation*, and the paper does not use it.
#
# The next cell trains your model, and saves its weights to a file, which is called a *checkpoint*.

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
# or give the same parameter to the command:
#
# ```bash
# multimind book significance -p checkpoint trained
# ```
#
# ## The models that ship with the book
#
# Your model was trained briefly, to spare you the wait. The book's own copy, `selfplay`, comes from
# the same code with the paper's number of games, and more epochs. `self_play` seats our noisy
# player among four of `bayes`, who also talk at random one time in ten. We call this model **the
# paper's recipe** from here on. It takes minutes, so the cell loads its
# [recorded](./glossary.md#recorded) rows unless you change a parameter.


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
# That model has five seats, but real games have from three to ten players. So two more shipped
# models have ten seats, and learn from self-play at every size. `tables` reads the paper's tokens.
# `tables-extended` is **our extension**: it also gets a token for each player named in a night
# report.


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
# `belief_model` wraps each of them, so that we can hand it statements and get back belief matrices.

# %%
shipped = {"selfplay": made(curve, "selfplay"), "tables": made(curves, "tables")}
rival_name = self_play_model(seats) if checkpoint == "auto" else checkpoint
yours, rival = belief_model(model), belief_model(shipped.get(rival_name, rival_name))

# %% [markdown]
# ## Is it any good?
#
# Suppose that your model loses half a [nat](./glossary.md#nat) a row. Is that good? A loss means
# little alone, so we set two [baselines](./glossary.md#baseline) beside it: simple methods that a
# clever one has to beat. The first guesses that everyone is equally suspect. To beat that is to
# have learned *something*.
#
# The second is what a bystander might do with a pencil: count accusations. It scores player $i$'s
# suspicion of $j$ from three numbers. These are $a_{ij}$, how often $i$ has accused $j$; $t_j$, how
# often anyone has; and $s_{ij}$, which is 1 if $j$ is $i$ itself. A
# [softmax](./glossary.md#softmax) turns each row of scores into probabilities:
#
# $$ B_{ij} = \operatorname{softmax}_j \left( w_1 a_{ij} + w_2 t_j + w_3 s_{ij} \right) . $$
#
# Take three players. Ann and Cy have each accused Bo once, and Bo has accused Cy. With the weights
# 1, 0.5 and −1, Ann's row is worked out like this.
#
# | Suspect | $a$, $t$, $s$ | Score | Exponential | Probability |
# |---|---|---|---|---|
# | Ann | 0, 0, 1 | −1 | 0.368 | 0.039 |
# | Bo | 1, 2, 0 | 1 + 1 = 2 | 7.389 | 0.786 |
# | Cy | 0, 1, 0 | 0.5 | 1.649 | 0.175 |
#
# In code, one matrix product gives all three scores.

# %%
anns_counts = np.array([[0, 0, 1], [1, 2, 0], [0, 1, 0]])  # [suspect, 3]
anns_scores = anns_counts @ np.array([1, 0.5, -1])
print(anns_scores, softmax(anns_scores).round(3))

# %% [markdown]
# Those are the table's scores and probabilities. For real games we need the three numbers for every
# pair of players after every statement. We also need the last chapter's
# [KL divergence](./glossary.md#kl-divergence) in NumPy, for which SciPy's `rel_entr(p, q)` gives
# each term $p \ln (p / q)$. A row that has no label is filled with NaN, "not a number", and we skip
# it. In an index, `...` stands for all the other axes.


# %%
def counts_of(game):
    """[statement, i, j, 3]: the three numbers, after each statement."""
    own = accusation_counts(game)[1:]  # [statement, i, j]
    counts = np.zeros((*own.shape, 3))
    counts[..., 0] = own
    counts[..., 1] = own.sum(axis=1, keepdims=True)  # the same for every i
    counts[..., 2] = np.eye(len(game.players))  # 1 where i is j
    return counts


def divergence(truth, guess):
    """The mean KL divergence, over the rows that have a label."""
    terms = rel_entr(truth, np.maximum(guess, 1e-6))
    return np.nanmean(terms.sum(axis=-1))


def labelled(games):
    """Each game that has any label, with its labels [statement, i, j]."""
    pairs = [(game, label_rows(game, labels)) for game in games]
    return [(game, truth) for game, truth in pairs if not np.isnan(truth).all()]


# %% [markdown]
# A baseline with made-up weights would be too easy to beat, so we fit them. SciPy's `minimize`
# follows the slope of any function downhill, much as our training loop did. With only three weights
# to find, fifty training games are enough.

# %%
examples = [(counts_of(game), truth) for game, truth in labelled(training)[:50]]


def count_loss(weights):
    found = []
    for counts, truth in examples:
        found.append(divergence(truth, softmax(counts @ weights, axis=-1)))
    return np.mean(found)


weights = minimize(count_loss, np.zeros(3), tol=1e-3, options={"eps": 1e-5}).x
print("own accusations, everyone's, oneself:", weights.round(2))

# %% [markdown]
# A positive weight makes a player more suspect, and a negative one less. Now all four guessers hear
# each test game, one statement at a time, and we take each one's mean loss on that game.
# `game.public()` strips a game of its secrets, so that no model can peek.


# %%
def losses_on(game, truth):
    n, said = len(game.players), game.public().statements
    talks = [said[: k + 1] for k in range(len(said))]  # the talk so far
    guesses = {
        "a uniform guess": 1 / n,
        "a count of accusations": softmax(counts_of(game) @ weights, axis=-1),
        "your model": yours.beliefs(talks, n),
        "its rival": rival.beliefs(talks, n),
    }
    return {name: divergence(truth, guess) for name, guess in guesses.items()}


losses = pd.DataFrame(losses_on(game, truth) for game, truth in labelled(test))
scores = pd.DataFrame({"guesser": losses.columns})
scores["loss"] = [mean_interval(losses[name]) for name in losses]
caption = f"Test loss in nats a row, with 95% intervals. Rival: {rival_name}."
show(scores, best={"loss": min}, caption=caption)

# %% [markdown]
# Lower is better, and the best is in bold. The step from the first row to the second is what
# counting is worth. Only what lies beyond that can be credited to the Transformer.
#
# ### Comparing game by game
#
# Two of those [intervals](./glossary.md#interval) may overlap, and yet one guesser may be clearly
# better. The intervals are wide partly because some games are hard for everyone. Suppose that on
# three games the count loses 0.90, 0.50 and 0.25, and a model 0.84, 0.46 and 0.20. Each mean has a
# standard error of 0.19, which swamps the gap of 0.05 between them. But game by game, the model
# leads by 0.06, 0.04 and 0.05. Those have a standard deviation of 0.01, so their mean has a
# standard error of only 0.01 / √3 = 0.006. In pandas, `sem` is the standard error of the mean.

# %%
three = pd.DataFrame({"count": [0.90, 0.50, 0.25], "model": [0.84, 0.46, 0.20]})
three["difference"] = three["count"] - three["model"]
print(three.agg(["mean", "sem"]).round(3))

# %% [markdown]
# Subtracting has taken out the luck that the two guessers share. This is called a
# [paired](./glossary.md#paired) comparison, and we now make it on the test games.

# %%
over_count = mean_interval(losses["a count of accusations"] - losses["your model"])
over_rival = mean_interval(losses["its rival"] - losses["your model"])
print(f"The count's loss less your model's: {over_count:.3f}")
print(f"The rival's loss less your model's: {over_rival:.3f}")

# %% [markdown]
# An interval that lies wholly above zero favours your model, and one below zero favours the other.
# The rival has usually had more games and more epochs, so expect it to win. The figure shows how
# your model got where it is.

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
# Read it as we read the toy table. If both curves are still falling, more epochs should help. If
# the training loss falls while the validation loss does not, the model needs more games. The
# training loss is averaged *during* each epoch, and the validation loss is measured at its end, so
# the second can be the lower. The grey lines come from the test games, which may be easier or
# harder than the validation games, so they are only a rough guide.
#
# As in the toy case, no number of games takes the loss to zero. Much of what a player believes
# comes from the night, which the model never hears of. Here is what that looks like in one game.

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
# Compare the rows within each matrix. The labels can differ sharply from row to row, since each
# player has had its own night. The model has to spread its guess over all the nights that would fit
# the talk. In any one game it can also be plainly wrong, which is why we judge it on many.
#
# ## Which labels?
#
# Private beliefs are dear: an LLM must be asked after every statement, and people cannot be asked
# without stopping their game. Two other labels come free with any game. One is whom a player has
# **stated** that it suspects: its row is shared equally among those whom it has accused so far, or
# among all if there are none. The other is its final **vote**, which puts the whole row on one
# player. Here are all three for Ann, at the end of one simulated game's talk.

# %%
one_game = table.play(0)
for kind in ("private", "stated", "vote"):
    row = label_rows(one_game, kind)[-1, 0]  # the last statement, seat 0
    print(f"{kind:8}", row.round(2))

# %% [markdown]
# The cheap labels are coarser, and they need not even agree with the private one: a Werewolf
# suspects itself, and accuses somebody else. Do they teach as well?
#
# We cannot just compare the three losses, since each measures the distance to a different target.
# So every model faces the same two tests, at the book's table of five `bayes` players.
#
# 1. It forecasts the votes of fresh games. We take each voter's row, strike out the voter, and
#    scale the rest to sum to one. The score is the [log loss](./glossary.md#log-loss), which is
#    $-\ln$ of the probability given to the vote that was cast. A blind guess among four scores ln
#    4 = 1.39.
# 2. It advises the planner of the next chapter, which takes one seat and tries to win.
#
# Training is itself random, in its first weights and its batches, so one model may be lucky. The
# experiment therefore trains three copies for each kind of label, from different seeds. Those are
# its own, and do not follow the chapter's `seed`.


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


settings = {"n_games": label_games, "deals": label_deals, "seed": 7200}
needs = {
    "tables": [arm_table("multimind:checkpoint=selfplay")],
    "size": 9 * label_deals + 3 * label_games,
}
by_label = results("training-labels", compare_labels, settings, **needs)

# %% [markdown]
# We compare each cheap label with private beliefs, deal by deal. `seeded_difference` gives an
# interval that covers both the luck of the deals and the luck of training.
#
# It also gives a [p-value](./glossary.md#p-value): the chance of a difference at least this large,
# if the labels were truly as good as each other. One under 0.05 is usually called clear. But we
# make four comparisons, and so have four chances of a fluke.
# [Holm's method](./glossary.md#holms-method) raises the p-values to allow for that.
# [Chapter 11](./11_significance.ipynb) explains both in full.


# %%
def scores_of(label, measure):
    """An array [copy, deal]."""
    rows = by_label[by_label.labels == label]
    return rows.pivot(index="copy", columns="deal", values=measure).to_numpy()


tests = []
for measure in ("vote loss", "wins"):
    for label in ("stated", "vote"):
        private = scores_of("private", measure)
        gap = seeded_difference(scores_of(label, measure), private)
        name = f"{label} labels less private ones"
        tests.append({"comparison": name, "measure": measure} | gap)
tests = pd.DataFrame(tests).assign(games=label_deals)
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
show(shown, caption="Vote loss is in nats, and lower is better. Wins are in percentage points.")

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
claims = {
    "vote labels forecast votes better": found["vote", "vote loss"].high < 0,
    "stated labels forecast them worse": found["stated", "vote loss"].low > 0,
}
if not overturned(claims):
    prose("""
    The model that learned from votes forecasts votes best, which is no surprise: it alone was
    trained for that very test. The one that learned from accusations does worst. The last two rows
    ask what matters to an agent, which is whether any of this wins games.
    """)

# %% [markdown]
# ## Does size matter?
#
# The paper's model has a width of 512 and eight blocks. Most of a block's weights lie in its linear
# layers: $3w^2$ for the queries, keys and values at a width of $w$, then $w^2$ to mix the heads,
# and $8w^2$ in the small network. That makes $12w^2$ a block. So the paper's has about 8 × 12 ×
# 512² = 25.2 million, and our small one about 3 × 12 × 64² = 147,000, before we count the
# embeddings and other small parts. The work of a guess grows in step, and a planner needs hundreds
# of guesses a turn.
#
# Is the large model worth it? We train three sizes on the same games, for six epochs each. Each
# then advises the planner among four `bayes` players, on the same deals. This experiment keeps its
# own seed and table, since the largest model takes over an hour and the others must be comparable
# with it. The first function trains and tries one model, and the second does so for each of several
# runs.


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
# Now we run the three sizes, or load their rows. The paper's size first makes a tiny run, so that
# any failure comes in the first minute.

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
# can show only a large difference in wins, so read that column with its intervals. And keep the two
# columns apart in your mind: a model can guess beliefs better without giving better advice.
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
# Whatever model you train, the same steps apply.
#
# - Collect examples that are like those on which the model will be used.
# - Fit on the training games, choose on the validation games, and report on the test games.
# - Set a loss beside baselines that were given a fair chance, and compare game by game.
# - To compare models that learned from different labels, give them the same test, and train each
#   more than once.
#
# ## Further reading
#
# - [Zhang et al. (2025)](./references.md#zhang-et-al-2025) describe their self-play and their
#   training in sections 3.6 and 4.1.1.
# - Hastie, Tibshirani and Friedman, *The Elements of Statistical Learning* (second edition, 2009),
#   explain overfitting, and how to choose and assess a model.
# - Goodfellow, Bengio and Courville, *Deep Learning* (2016), cover early stopping, data
#   augmentation and the choice of a learning rate.
#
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
# ### Exercise 2: Predict
#
# In our toy case, suppose that Bo had been the suspect in all five training games. Where would
# training take $p$? What would become of the two losses?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# It would push $p$ towards 1, and the training loss towards 0. But two of the five held-out games
# have Cy as their suspect, and each costs $-\ln (1 - p)$, which grows without limit. A training
# loss near zero is no good news when the labels hold some chance. The loss punishes nothing so hard
# as being sure and wrong.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
for p in (0.9, 0.99, 0.999):
    print(f"p = {p}: {mean_loss(p, 1):.3f} and {mean_loss(p, 3 / 5):.3f}")

# %% [markdown]
# ### Exercise 3: Write it
#
# Write the loss for one row, in NumPy and without `rel_entr`. A term whose true probability is zero
# counts as zero.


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
# ### Exercise 4: Write it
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
# ### Exercise 5: Investigate
#
# Does your model use the order of the talk? For each test game, ask `yours.beliefs` for the final
# matrix with the statements reversed, and compare the losses game by game.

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

# %% [markdown]
# ### Exercise 6: Investigate
#
# You can afford twice the training. Should you double `n_games`, or `epochs`? Predict it from your
# figure, and then plan a fair trial. What must stay the same between the two runs?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Both double the number of steps, but only one brings new games. If your two curves have parted,
# new games should help more. If they fall together, there may be little to choose. The trap is that
# changing `n_games` also changes the test games, and some games are harder than others. So play one
# further set, with `self_play` and a new seed, score both models on it, and compare game by game.
# Repeat with other seeds before you trust a small gap.
