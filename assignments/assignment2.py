# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Assignment 2: Write a belief model
#
# You will write a small Transformer that hears public talk and guesses who suspects whom, and you
# will train it. Chapter 7 builds one too. Yours differs in two ways: its attention has a short
# memory, and some of its labels are missing.
#
# There are four tasks, worth 2 points each, and two written questions, worth 1 each. After each
# task, `check` runs the visible tests and gives a hint. Hidden tests try other cases, so follow
# the docstrings and not only the checks. A slip costs only the task that it is in: the later
# ones are marked with a right answer in its place.
#
# Put your student ID in the next cell: it gives you **simulated** games of your own. Hand in this
# notebook under that ID, as in `s1001.ipynb`. It must run from top to bottom, and no cell may take
# over 30 seconds on one core.
#
# Keep each answer under its own heading: it is marked as it stands there.

# %% tags=["parameters"]
student = "your ID"

# %%
import numpy as np
import torch
from torch import nn

from multimind.arena import self_play
from multimind.grading import check, seed_of
from multimind.reasoner import tokenize

torch.manual_seed(0)
seed = seed_of(student)

# %% [markdown]
# ## The data
#
# A game is up to 48 tokens, and a token is three numbers: a speaker from 0 to 4, an action from 0
# to 7, and a target from 0 to 4. The label at the last token of a statement is the players' true
# belief matrix. Everywhere else, and after the end of the talk, the label is all zeros.


# %%
def as_tensors(games):
    """Tokens [games, 48, 3] and labels [games, 48, 5, 5]."""
    tokens, labels = np.zeros((len(games), 48, 3), int), np.zeros((len(games), 48, 5, 5), "f")
    for number, game in enumerate(games):
        said, ends = tokenize(game.statements)
        tokens[number, : len(said)] = said[:, :3]
        for statement, end, belief in zip(game.statements, ends, game.suspicion, strict=True):
            if statement.acts:
                labels[number, end - 1] = belief
    return torch.tensor(tokens), torch.tensor(labels)


train_tokens, train_labels = as_tensors(self_play(250, seed=seed, progress=False))
test_tokens, test_labels = as_tensors(self_play(30, seed=seed + 1, progress=False))

# %% [markdown]
# ## Task 1: Attention with a short memory
#
# Each token scores the others by the dot product of its query with their keys, divided by the
# square root of the width. A softmax turns the scores into weights, and the result is the weighted
# sum of the values. A token may look only at itself and at the `window - 1` tokens before it.


# %% tags=["attempt"]
def attend(queries, keys, values, window):
    """The three tensors are each [batch, T, width], and so is the result."""
    return ...


# %% tags=["solution"]
def attend(queries, keys, values, window):
    """The three tensors are each [batch, T, width], and so is the result."""
    places = torch.arange(queries.shape[1])
    back = places[:, None] - places  # how far each column lies before each row
    scores = queries @ keys.transpose(1, 2) / queries.shape[-1] ** 0.5
    scores = scores.masked_fill((back < 0) | (back >= window), -torch.inf)
    return scores.softmax(-1) @ values


# %%
check("assignment2", "attention")

# %% [markdown]
# ## Task 2: The loss
#
# A softmax over the last axis turns scores into a belief matrix. The loss of one row is the
# Kullback–Leibler divergence: the sum of `label * log(label / belief)`, in which a label of zero
# adds nothing. Average over the rows that have a label. A row of all zeros has none.


# %% tags=["attempt"]
def loss_of(scores, labels):
    """Both are [batch, T, 5, 5]. Returns a tensor of one number, through which gradients flow."""
    return ...


# %% tags=["solution"]
def loss_of(scores, labels):
    """Both are [batch, T, 5, 5]. Returns a tensor of one number, through which gradients flow."""
    terms = torch.xlogy(labels, labels) - labels * scores.log_softmax(-1)
    return terms.sum() / (labels.sum(-1) > 0).sum()


# %%
check("assignment2", "loss")

# %% [markdown]
# ## Task 3: The model
#
# Embed the three numbers of each token and add them up. Mix the tokens with `attend`, and read 25
# scores off each position. The rest is your design. The tests ask that the scores depend on what
# `attend` returns, that the scores at a token depend on all three numbers of the token before it,
# and that they never depend on a later one. T may be anything up to 48. Chapter 7 shows a block
# that you can start from. A width of 32 and one block are enough.


# %% tags=["attempt"]
class BeliefModel(nn.Module):
    """`BeliefModel()(tokens)` takes tokens [batch, T, 3] to scores [batch, T, 5, 5]."""

    def __init__(self):
        super().__init__()

    def forward(self, tokens):
        return ...


# %% tags=["solution"]
class BeliefModel(nn.Module):
    """`BeliefModel()(tokens)` takes tokens [batch, T, 3] to scores [batch, T, 5, 5]."""

    def __init__(self, width=32):
        super().__init__()
        self.tables = nn.ModuleList(nn.Embedding(rows, width) for rows in (5, 8, 5))
        self.alone = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, width), nn.GELU())
        self.qkv, self.head = nn.Linear(width, 3 * width), nn.Linear(2 * width, 25)

    def forward(self, tokens):
        x = self.alone(sum(table(tokens[..., k]) for k, table in enumerate(self.tables)))
        heard = attend(*self.qkv(x).chunk(3, -1), window=48)
        return self.head(torch.cat([x, heard], -1)).unflatten(-1, (5, 5))


# %%
check("assignment2", "model")

# %% [markdown]
# ## Task 4: Train it
#
# Write a training loop, and leave the trained `BeliefModel` in `model`. Adam with a rate of 0.01,
# for 150 steps on batches of 32 games, is a fair start. Train only on the training games. Then set
# `test_loss` to its loss on all your test games at once, after `model.eval()`, as a number that is
# not rounded. For full marks, the model must save at least 5% of the loss of a uniform guess, on
# games that you have not seen.

# %% tags=["attempt"]
model = ...
test_loss = ...

# %% tags=["solution"]
model = BeliefModel()
optimiser = torch.optim.Adam(model.parameters(), lr=0.01)
for _ in range(150):
    batch = torch.randint(len(train_tokens), (32,))
    optimiser.zero_grad()
    loss_of(model(train_tokens[batch]), train_labels[batch]).backward()
    optimiser.step()
test_loss = loss_of(model.eval()(test_tokens), test_labels).item()

# %%
check("assignment2", "training")

# %% [markdown]
# ## Written questions
#
# Answer each in three or four sentences.

# %% [markdown]
# ### Question 1
#
# Suppose that you left out the mask, so that a token could look at later ones. What would happen
# to the test loss, and what would happen to a planner that used the model?

# %% [markdown] tags=["attempt"]
# *Write your answer here.*

# %% [markdown] tags=["solution"]
# **Solution**
#
# The test loss could well fall, because later accusations give away what a player already
# believed. But a planner asks about the newest token, which has no later ones, so the model would
# lack just what it had learned to rely on. The test would flatter it, since the test games leak in
# the same way. Give the point for a better score together with worse use.

# %% [markdown]
# ### Question 2
#
# However long you train, the loss stays far above zero. Why? What would you have to give the model
# to bring it near zero, and why may an agent not have that?

# %% [markdown] tags=["attempt"]
# *Write your answer here.*

# %% [markdown] tags=["solution"]
# **Solution**
#
# Much of what a player believes comes from its own card and its night, and the model hears only
# public acts. Two games with the same talk can have quite different labels, so the best that it
# can do is their average. It would need every player's night, and the reports that the tokens
# leave out. An agent at the table sees only its own. Give the point for private knowledge as the
# cause.
