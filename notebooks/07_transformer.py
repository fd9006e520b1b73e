# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 7. The Transformer: tokens, attention and the training loop
#
# [The Bayesian listener](./03_listener.ipynb) needed a theory of talk, which we wrote by hand. For
# an LLM or a person we have no such theory. What we can collect is examples: this was said, and
# then the players believed that. MultiMind's [reasoner](./glossary.md#reasoner) learns from such
# examples to hear the talk so far, and guess who suspects whom.
#
# It is a small [Transformer](./glossary.md#transformer)
# ([Vaswani et al., 2017](./references.md#vaswani-et-al-2017)), the same kind of network as in a
# language model. In this chapter we build it piece by piece, first with a pencil and then in
# PyTorch, and train it. Then we look inside a trained one, and ask: does it notice when a claim is
# contradicted? The games are **simulated**, and the numbers are ours.

# %% tags=["parameters"]
seed = 0
n_games = 300  # to train on
steps = 150  # of training
workers = 1

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Imports
from itertools import permutations

import numpy as np
import pandas as pd
import seaborn as sns
import torch
from torch import nn

from multimind.arena import self_play
from multimind.display import (
    diagram,
    figure,
    overturned,
    panel,
    panels,
    prose,
    show,
    use_style,
)
from multimind.exercises import check
from multimind.game import Act, Action, Emotion, InputError, Statement, default_deck
from multimind.players import Listener, all_worlds
from multimind.reasoner import load_model, tokenize, validation_loss
from multimind.results import announce_run, refuse_parameters

use_style()
refuse_parameters(
    globals(),
    n_players="the model written out here has five seats; `training` takes any table",
    deck="the claims that we probe are of the paper's cards; `training` takes any deck",
    rules="we probe a model that learned by the paper's rules; `training` takes either",
    opponents="we probe a model that learned from `bayes`; `training` takes any opponents",
    checkpoint="the code here has the shape of `selfplay`; `training` scores any checkpoint",
)
if n_games < 2 or steps < 1:
    raise InputError("training needs a step and two games: one to learn from, and one to hold out")

# %% [markdown]
# In outline, acts become lists of numbers, a few *blocks* let those lists inform each other, and a
# last step reads off the [belief matrix](./glossary.md#belief-matrix).

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# A diagram
diagram("transformer", "The whole model. We build it from the top down.")

# %% [markdown]
# ## Tokens
#
# A network reads numbers. So each [act](./glossary.md#act) becomes one [token](./glossary.md#token)
# of five whole numbers: its speaker, action, target, face and tone. Seats already have numbers, and
# we number the eight actions and the eight emotions by their places in a list. "Oppose" is action
# 7, "neutral" is emotion 2 and "fear" is 5. So when Bo opposes Ann, with a neutral face and a
# frightened voice, the token is [1, 7, 0, 2, 5].

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# A diagram
diagram("tokens", "From a statement to tokens, and from a token to a vector.")

# %% [markdown]
# PyTorch keeps numbers in *tensors*. A tensor is much like a NumPy array: it has a `shape`, and it
# is indexed and multiplied in the same ways. A talk of $T$ acts becomes a tensor of shape [T, 5],
# with a row for each token. We will note shapes in comments, since following them is most of the
# work of reading such code.

# %%
ACTIONS, EMOTIONS = list(Action), list(Emotion)


def to_tokens(statements):
    rows = []
    for said in statements:
        face, tone = EMOTIONS.index(said.face), EMOTIONS.index(said.tone)
        for action, target in said.acts:
            code = ACTIONS.index(action)
            rows.append([said.speaker, code, target, face, tone])
    return torch.tensor(rows)  # [T, 5]


bo = Statement(1, (Act(Action.OPPOSE, 0),), Emotion.NEUTRAL, Emotion.FEAR)
print(to_tokens([bo]), to_tokens([bo]).shape)

# %% [markdown]
# That is our token, in a talk of length one. Now we let five `bayes` players play the games that we
# will learn from, and look at the first two statements of one. The `assert` is a check against the
# module, the book's own library: it would stop the chapter if the two differed.

# %%
announce_run(f"{n_games:,} games to learn from", 0.005 * n_games / workers)
games = self_play(n_games, seed=seed, workers=workers, progress=False)
talk = games[-1].statements
print(talk[0].text, talk[1].text, to_tokens(talk[:2]), sep="\n")
assert to_tokens(talk).tolist() == tokenize(talk)[0].tolist()

# %% [markdown]
# Each row is one act, so a statement may make several. The words are gone, and so is any night
# report: the paper's eight actions have no way to say "I swapped Ann and Bo".
#
# ## From a token to a vector
#
# These numbers are only names. Action 6 is not twice action 3, so it would be senseless to do
# arithmetic on them. Instead, each number picks a row from a table. The row is a *vector*, or list
# of numbers, called an [embedding](./glossary.md#embedding), and its length is the model's *width*.
# Suppose that the width is 2, and that the tables hold these rows.
#
# | Table | Row | Vector |
# |---|---|---|
# | Speakers | Bo | [1, 0] |
# | Actions | oppose | [0, 2] |
# | Targets | Ann | [−1, 1] |
#
# The vector of "Bo opposes Ann" is their sum, [0, 3]. Speakers and targets have separate tables, or
# else "Ann opposes Bo" would come to the same sum. The real model also adds rows for the face and
# the tone, and one for the token's position $t$, so that it can tell early from late:
#
# $$ x_t = E_\text{speaker} + E_\text{action} + E_\text{target} + E_\text{face} + E_\text{tone} + E_t . $$
#
# Nobody writes these tables. Their entries start out random, and training adjusts them. Numbers
# that are learned in this way are called *weights*, or the model's *parameters*.
#
# PyTorch packs weights, and the code that uses them, into objects that it calls *modules*. We will
# say *layers*, since "the module" is our own library. You call one like a function.
# `nn.Embedding(rows, width)` is a table, and calling it on whole numbers looks up their rows.
# Layers usually work on a *batch* of several games at once, so our tensors get one more axis in
# front.


# %%
def embed(tokens, tables, position):
    """Tokens [batch, T, 5] to vectors [batch, T, width]."""
    x = position(torch.arange(tokens.shape[1]))  # [T, width]
    for column, table in enumerate(tables):
        x = x + table(tokens[:, :, column])
    return x


torch.manual_seed(seed)
tables = [nn.Embedding(rows, 64) for rows in (5, 8, 5, 8, 8)]
ten_tokens = to_tokens(10 * [bo])[None]  # [None] adds an axis of length 1
x = embed(ten_tokens, tables, position=nn.Embedding(256, 64))
print(ten_tokens.shape, "becomes", x.shape)

# %% [markdown]
# One game of ten tokens has become ten vectors of 64 numbers. From here to the last step, the shape
# stays the same.
#
# ## Layers of weighted sums
#
# The workhorse of a network is the *linear layer*. Each of its outputs is a weighted sum of its
# inputs plus a bias, just like the score of [the last chapter's classifier](./06_perceiver.ipynb).
# Take our vector [0, 3]. An output with the weights [1, 2] and a bias of 0.5 is 1 × 0 + 2 × 3 +
# 0.5 = 6.5. A second, with the weights [0, −1] and no bias, is −3.
#
# Two linear layers in a row can do no more than one, since a weighted sum of weighted sums is again
# a weighted sum. So we put a bend between them, called an *activation function*. Ours is GELU,
# which lets a large positive number through, and turns a large negative one into nearly zero. Here
# are both steps, with the weights set by hand. Inside `torch.no_grad()`, PyTorch does not prepare
# to learn from what we do.

# %%
layer = nn.Linear(2, 2)  # two inputs, two outputs
with torch.no_grad():
    layer.weight[:] = torch.tensor([[1.0, 2.0], [0.0, -1.0]])
    layer.bias[:] = torch.tensor([0.5, 0.0])
    outputs = layer(torch.tensor([0.0, 3.0]))
for before, after in zip(outputs, nn.functional.gelu(outputs), strict=True):
    print(f"{before:4.1f}, and after GELU {after:6.3f}")

# %% [markdown]
# The first output passes, and the second is switched off. That lets a network respond to
# *combinations*, such as "this is a claim, and it is of the Seer".
#
# ## Masked attention
#
# So far each token is alone. But "Cy opposes Ann" means little until you know what Ann said, which
# may be one token back or twenty. [Attention](./glossary.md#attention) lets a token fetch what it
# needs from the others. Linear layers make three vectors from each token: a **query** for what it
# is looking for, a **key** for what it has, and a **value** for what it hands over. The better a
# key matches the query, the more of that token's value is taken.
#
# Let us work out what Cy's token fetches, in a talk of three. Suppose that its query is
# [2, 2, 0, 0], and that the keys and values are those below.
#
# 1. Score each key by its *dot product* with the query: multiply them place by place, and add. For
#    Ann's token, that is 2 × 1 + 2 × 1 + 0 + 0 = 4.
# 2. Divide by the square root of the number of places, here √4 = 2. More places give larger sums,
#    and this keeps the scores at a steady size.
# 3. Turn the scores into weights by a [softmax](./glossary.md#softmax). Since e² + e⁰ + e¹ = 11.11,
#    Ann's token gets 7.39 / 11.11 = 0.665.
#
# | Token | Key | Value | Dot product | Score | Weight |
# |---|---|---|---|---|---|
# | Ann claims Seer | [1, 1, 0, 0] | [1, 0] | 4 | 2 | 0.665 |
# | Bo claims Robber | [0, 0, 1, 1] | [0, 1] | 0 | 0 | 0.090 |
# | Cy opposes Ann | [0, 1, 0, 0] | [1, 1] | 2 | 1 | 0.245 |
#
# The result is the weighted average of the values: 0.665 × [1, 0] + 0.090 × [0, 1] + 0.245 ×
# [1, 1] = [0.910, 0.335]. Cy's token has mostly fetched Ann's claim. These weights, unlike the
# model's own, are worked out afresh for each talk.
#
# Every token does the same with its own query, under one restriction. The model has to guess from
# the talk *so far*, so a **mask** hides the later tokens. We set their scores to minus infinity,
# which the softmax turns into weights of zero.

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# A diagram
diagram(
    "attention",
    "Masked attention. Each token shares out its attention among itself and the tokens before it.",
)

# %% [markdown]
# Matrices do this for all the tokens at once. Let the queries, keys and values be the rows of $Q$,
# $K$ and $V$, and let $d$ be the number of places in a key. A product of matrices holds the dot
# product of every row of the first with every column of the second. The sign $\top$ turns rows into
# columns, so $QK^\top$ pairs every query with every key, and the weights are
#
# $$ A = \operatorname{softmax}\left( \frac{Q K^\top}{\sqrt{d}} + M \right) , $$
#
# where the mask $M$ is $-\infty$ for later tokens and 0 elsewhere. The softmax works on each row,
# and the result is $AV$. In code, `@` multiplies matrices. An axis of −1 is the last one and −2 the
# one before, so the function works whatever other axes stand in front.


# %%
def attention(queries, keys):
    """Two of [..., T, d] to the weights [..., T, T]."""
    length, d = queries.shape[-2:]
    scores = queries @ keys.transpose(-1, -2) / d**0.5
    later = torch.ones(length, length).triu(1).bool()  # above the diagonal
    return scores.masked_fill(later, -torch.inf).softmax(-1)


# %% [markdown]
# Try it on our three tokens. Ann's and Bo's need queries too, so we make some up.

# %%
q = torch.tensor([[1.0, 0, 0, 0], [0, 0, 1, 1], [2, 2, 0, 0]])
k = torch.tensor([[1.0, 1, 0, 0], [0, 0, 1, 1], [0, 1, 0, 0]])
v = torch.tensor([[1.0, 0], [0, 1], [1, 1]])
fetched = attention(q, k) @ v
print(attention(q, k).numpy().round(3))
print("Cy's token fetches", fetched[2].numpy().round(3))

theirs = nn.functional.scaled_dot_product_attention(q, k, v, is_causal=True)
assert torch.allclose(fetched, theirs, atol=1e-5)

# %% [markdown]
# The last row has the weights that we found by hand. The first token can look only at itself,
# everything above the diagonal is zero, and PyTorch's own attention agrees with ours.
#
# ### Several heads
#
# One query asks one question. A token may have several, such as "what did my target claim?" and
# "who else has accused them?". So we cut the queries, keys and values into slices, called
# **heads**, and each head attends by itself. With a width of 64 and 4 heads, each has 16 numbers to
# work with. The two functions below cut and rejoin. `reshape` regroups the same numbers, and
# `transpose` swaps two axes.


# %%
def split_heads(x, heads):
    batch, length, width = x.shape
    x = x.reshape(batch, length, heads, width // heads)  # [1, 10, 4, 16]
    return x.transpose(1, 2)  # [1, 4, 10, 16]


def join_heads(x):
    batch, heads, length, d = x.shape
    x = x.transpose(1, 2)  # [1, 10, 4, 16]
    return x.reshape(batch, length, heads * d)  # [1, 10, 64]


# %% [markdown]
# Now follow our ten vectors through the whole step. One linear layer makes the queries, keys and
# values together, and `chunk` cuts its output in three.

# %%
together = nn.Linear(64, 3 * 64)(x)
print("all three:     ", list(together.shape))
parts = together.chunk(3, dim=-1)
print("the queries:   ", list(parts[0].shape))
q, k, v = [split_heads(part, 4) for part in parts]
print("in four heads: ", list(q.shape))
print("the weights:   ", list(attention(q, k).shape))
fetched = attention(q, k) @ v
print("what they got: ", list(fetched.shape))
print("joined again:  ", list(join_heads(fetched).shape))

# %% [markdown]
# Each of the four heads has its own 10 by 10 table of weights, and we end with the shape that we
# began with.
#
# ## The block
#
# A block has two steps. In the first, tokens exchange what they know, by attention, and a linear
# layer mixes what the heads found. In the second, each token is worked on alone by a small network
# $F$: a linear layer up to four times the width, a GELU, and a linear layer back down.
#
# $$ x \leftarrow x + \operatorname{Attend}(\operatorname{Norm}(x)) $$
#
# $$ x \leftarrow x + F(\operatorname{Norm}(x)) $$
#
# Two details make a stack of blocks easier to train. Each step *adds* to $x$, so it has only to
# learn a correction, and what the token knew is kept. That is called a *residual connection*. And
# `Norm`, or *layer normalisation*, subtracts a vector's mean and divides by its standard deviation,
# so that [1, 3] and [10, 30] both become [−1, 1]. (This deviation divides by $n$, where chapter 2's
# divided by $n - 1$.) It then applies a learned scale and shift.
#
# To write a layer of our own, we subclass `nn.Module`. We make its parts in `__init__`, where
# PyTorch finds their weights, and say in `forward` what happens when it is called.


# %%
class Block(nn.Module):
    def __init__(self, width, heads):
        super().__init__()
        self.heads = heads
        self.norm1 = nn.LayerNorm(width)
        self.qkv = nn.Linear(width, 3 * width)
        self.mix = nn.Linear(width, width)
        self.norm2 = nn.LayerNorm(width)
        self.up = nn.Linear(width, 4 * width)
        self.down = nn.Linear(4 * width, width)

    def forward(self, x):  # [batch, T, width], in and out
        parts = self.qkv(self.norm1(x)).chunk(3, dim=-1)
        q, k, v = [split_heads(part, self.heads) for part in parts]
        self.weights = attention(q, k)  # kept, so that we can look at them
        x = x + self.mix(join_heads(self.weights @ v))
        return x + self.down(nn.functional.gelu(self.up(self.norm2(x))))


# %% [markdown]
# ## The whole model
#
# Since a block keeps the shape, we can stack as many as we like, and `nn.Sequential` runs them in
# turn. Their number is `layers`. A last linear layer, named `head` but no part of attention, turns
# each token's vector into 25 scores. We lay those out as five rows of five, and a softmax over each
# row makes the belief matrix $B$. The model returns $\ln B$, which is what training needs, and
# which keeps tiny probabilities from rounding to zero.


# %%
class Model(nn.Module):
    def __init__(self, width=64, heads=4, layers=3):
        super().__init__()
        sizes = (5, 9, 5, 8, 8)  # the module keeps a ninth action for padding
        self.tables = nn.ModuleList(nn.Embedding(n, width) for n in sizes)
        self.position = nn.Embedding(256, width)
        nn.init.zeros_(self.position.weight)  # or at first it only adds noise
        self.norm = nn.LayerNorm(width)
        blocks = [Block(width, heads) for _ in range(layers)]
        self.blocks = nn.Sequential(*blocks)
        self.head = nn.Linear(width, 25)

    def forward(self, tokens):
        """Tokens [batch, T, 5] to log B [batch, T, 5, 5]."""
        x = self.norm(embed(tokens, self.tables, self.position))
        scores = self.head(self.blocks(x))  # [batch, T, 25]
        return scores.unflatten(-1, (5, 5)).log_softmax(-1)


# %% [markdown]
# We get a matrix after *every* token, and thanks to the mask, each rests only on the talk up to
# there. Is this really the book's model? A `state_dict` is all of a model's weights, by name. We
# copy those of `selfplay`, the trained model that ships with the book, into ours, and compare the
# two at the end of a game.

# %%
shipped = load_model("selfplay")
trained = Model().requires_grad_(False)  # this one will learn no more
trained.load_state_dict(shipped.state_dict())
log_beliefs = trained(to_tokens(talk)[None])
ours = log_beliefs[0, -1].exp().numpy()  # the first game, the last token
assert np.allclose(ours, shipped.beliefs(talk, 5)[-1], atol=1e-4)
print(ours.round(2))
print(f"{sum(each.numel() for each in trained.parameters()):,} weights")

# %% [markdown]
# They agree. Each row is the model's guess at one player's suspicions, and sums to one. All that
# the model knows is in those weights, so we turn to how they are found.
#
# ## The loss
#
# To learn, a model needs right answers, and a number for how wrong it is, called the *loss*. Our
# `bayes` players supply the answers: after each statement we read off what each truly believes, and
# call that matrix $P$.
#
# Suppose that Ann is torn between Bo and Cy, so that her row of $P$ is [0, 0.5, 0.5, 0, 0]. The
# model guesses [0.1, 0.6, 0.1, 0.1, 0.1]. We charge it $-\ln$ of the probability that it gave to
# each of her suspects. That charge is 0 for a probability of 1, and grows without limit as the
# probability nears 0. Here it is −ln 0.6 = 0.511 for Bo, and −ln 0.1 = 2.303 for Cy. Weighted by
# Ann's true beliefs, they come to 0.5 × 0.511 + 0.5 × 2.303 = 1.407. This is the **cross-entropy**,
# which is the paper's loss. With natural logarithms, its unit is called the
# [nat](./glossary.md#nat).
#
# Even a perfect guess would pay −ln 0.5 = 0.693, because Ann herself is unsure. That part is the
# [entropy](./glossary.md#entropy) of her row. We subtract it, so that a perfect guess scores zero,
# and get 1.407 − 0.693 = 0.714. What is left is the [KL divergence](./glossary.md#kl-divergence):
#
# $$ L_i = \sum_j P_{ij} \ln P_{ij} - \sum_j P_{ij} \ln B_{ij} = \sum_j P_{ij} \ln \frac{P_{ij}}{B_{ij}} . $$
#
# The model cannot change the entropy, so both losses teach it the same thing.

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# A diagram
diagram(
    "loss",
    "The loss of one row. It is zero for a perfect guess, and large where the model is sure and wrong.",
)

# %% [markdown]
# In code, `torch.xlogy(p, p)` is $p \ln p$, taken as 0 when $p$ is 0. We try the loss on Ann's row.


# %%
def loss_of(log_belief, labels):
    """The mean KL divergence of the rows that have a label."""
    terms = torch.xlogy(labels, labels) - labels * log_belief
    return terms.sum() / labels.sum()  # a label sums to 1, so this counts them


truth = torch.tensor([0, 0.5, 0.5, 0, 0])
guess = torch.tensor([0.1, 0.6, 0.1, 0.1, 0.1])
print(f"{loss_of(guess.log(), truth):.3f} nats")

# %% [markdown]
# That is our 0.714. Next we turn whole games into tensors. A statement's
# [label](./glossary.md#label), the true matrix, goes on its last token. All other tokens get a
# label of zeros, which adds nothing to the loss.


# %%
def example(game):
    tokens = to_tokens(game.statements)
    labels = torch.zeros(len(tokens), 5, 5)
    end = 0
    for said, belief in zip(game.statements, game.suspicion, strict=True):
        end += len(said.acts)
        if said.acts:
            labels[end - 1] = torch.tensor(belief)
    return tokens, labels


# %% [markdown]
# Games differ in length, and a tensor cannot be ragged. So we *pad* the short ones with zeros at
# the end, where the mask hides them from every real token. We hold out a fifth of the games, and
# check that our loss for the shipped model on those is the module's.


# %%
def stack(games):
    examples = [example(game) for game in games]
    pad = nn.utils.rnn.pad_sequence
    tokens = pad([each[0] for each in examples], batch_first=True)
    labels = pad([each[1] for each in examples], batch_first=True)
    return tokens, labels


held_out = games[: max(n_games // 5, 1)]
tokens, labels = stack(games[len(held_out) :])
held_tokens, held_labels = stack(held_out)
print("tokens", list(tokens.shape), "and labels", list(labels.shape))

best = loss_of(trained(held_tokens), held_labels).item()  # as a plain number
assert np.isclose(best, validation_loss(shipped, held_out), atol=1e-4)

# %% [markdown]
# The first axis counts the games to learn from, and the second the tokens of the longest.
#
# ## Following the gradient
#
# How do we find weights with a low loss? Take the smallest possible model. It has two weights,
# which are its scores for Bo and for Cy, and both start at 0. So it guesses [0.5, 0.5]. The truth
# is [1, 0], and the loss is −ln 0.5 = 0.693.
#
# Raise Bo's score by 0.01. His probability becomes 0.5025, and the loss 0.688. It fell by 0.005, so
# its slope along that weight is −0.005 / 0.01 = −0.5. Along Cy's score the slope is +0.5. The list
# of slopes, [−0.5, 0.5], is the **gradient**. It points uphill, so we move the weights $w$ the
# other way:
#
# $$ w \leftarrow w - \eta \times \text{gradient} . $$
#
# That is *gradient descent*, and the size of the step, $\eta$, is the *learning rate*. With
# $\eta = 1$, the scores become [0.5, −0.5]. Bo's probability rises to 0.731, and the loss falls to
# 0.313.
#
# To nudge each weight of a real model in turn would take far too long. But PyTorch remembers every
# operation that led to the loss, and `loss.backward()` runs back through them with the chain rule
# of calculus, to get all the slopes at once. This is called *backpropagation*. An *optimiser* then
# takes the step.

# %%
w = torch.zeros(2, requires_grad=True)  # we want the slopes along these
truth = torch.tensor([1.0, 0.0])
optimiser = torch.optim.SGD([w], lr=1.0)  # plain gradient descent

loss = loss_of(w.log_softmax(-1), truth)
loss.backward()
print(f"loss {loss.item():.3f}, gradient {w.grad.tolist()}")
optimiser.step()
loss = loss_of(w.log_softmax(-1), truth)
print(f"loss {loss.item():.3f}, with the weights {w.tolist()}")

# %% [markdown]
# The gradient, the step and the new loss are all as we worked them out.
#
# ## The training loop
#
# Training is that step, over and over. Each time we draw a batch of 32 games, which gives a rough
# gradient at a small part of the cost of using them all.

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# A diagram
diagram(
    "training",
    "One step of training. The gradient says which way each weight should move to lower the loss.",
)

# %% [markdown]
# Two things are new in the loop. `backward` *adds* to the gradients that are already there, so
# `zero_grad` has to clear them first. And the optimiser is AdamW, a form of gradient descent that
# smooths the gradient over recent steps, and scales the step for each weight separately.
#
# We train a smaller model, so that it takes seconds. Every ten steps we note its
# [validation loss](./glossary.md#validation-loss), which is its loss on the held-out games.

# %%
announce_run(f"{steps:,} steps of training", 0.01 * steps)
torch.manual_seed(seed)
model = Model(width=32, heads=2, layers=1)
optimiser = torch.optim.AdamW(model.parameters(), lr=0.01)
curve = []
for step in range(steps):
    batch = torch.randint(len(tokens), (32,))  # the numbers of 32 games
    loss = loss_of(model(tokens[batch]), labels[batch])
    optimiser.zero_grad()
    loss.backward()
    optimiser.step()
    if step % 10 == 0 or step == steps - 1:
        with torch.no_grad():
            held_loss = loss_of(model(held_tokens), held_labels)
        curve.append((step, loss.item(), held_loss.item()))

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
curve = pd.DataFrame(curve, columns=["step", "training batch", "validation"]).set_index("step")
uniform = loss_of(torch.tensor(0.2).log(), held_labels).item()
curve.plot(ax=(ax := panel()), style=[":", "-"], ylabel="loss (nats a row)")
ax.axhline(uniform, color="grey", lw=1, label="a uniform guess")
ax.axhline(best, color="grey", lw=1, ls="--", label="the shipped model")
ax.legend(ncols=2, loc="lower center", bbox_to_anchor=(0.5, 1))
figure(
    "learning",
    "Our small model's loss as it trains. Where the training loss falls and the validation loss does not, it is learning its games by heart.",
)

# %% [markdown]
# The two grey lines give the scale. A model that had learned nothing would guess 0.2 everywhere,
# and sit on the upper one. The training curve is jagged because each point is a different batch.
# Judge the model by the validation curve, since at the table every game is new.
# [The next chapter](./08_training.ipynb) is about how to train well, and when to stop.
#
# ## Looking inside
#
# Now to the shipped model, which was trained with 5,300 games. Nobody told it that the deck has
# only one Seer. Has it found that out? We can run an experiment on it, as a psychologist would.
# Ann, Bo and Cy each claim a card. Then Dee contradicts one of them, in one of two ways: by
# claiming the same card, or by calling that player a liar.
#
# We measure two things: how much Dee's token attends to the claim that it contradicts, and how much
# the model thinks that Eli, who has not spoken, now suspects the claimant. For comparison we also
# ask the Bayesian listener, as an onlooker.

# %%
DECK = default_deck(5)
WORLDS = all_worlds(DECK, 5)


def probe(acts, target):
    """Seat i makes act i. What is then made of the seat `target`?"""
    calm = Emotion.NEUTRAL
    talk = [Statement(i, (act,), calm, calm) for i, act in enumerate(acts)]
    belief = trained(to_tokens(talk)[None])[0, -1].exp()
    looks = [block.weights[0, :, -1, target] for block in trained.blocks]
    onlooker = Listener(WORLDS, DECK).catch_up(talk)
    return {
        "attention": torch.stack(looks).numpy(),  # [block, head]
        "the Transformer": belief[4, target].item(),
        "the Bayesian listener": onlooker.suspicion()[target],
    }


# %% [markdown]
# One such number means little, since a head may always look at the first token, whatever it holds.
# So each test has a *control*, which is the same but for the contradiction. In it, Dee claims a
# card that is still free, or calls another player a liar. We subtract the control's result from the
# test's, in percentage [points](./glossary.md#points). We try all 24 orders of the four special
# cards, with each of the three players as the one contradicted.

# %%
CARDS = ["seer", "robber", "troublemaker", "insomniac"]
CLAIMS = [Action(f"point_as_{card}") for card in CARDS]
rival, liar = "claims the same card", "calls that player a liar"
changes = {rival: [], liar: []}
for order in permutations(CLAIMS):
    first = [Act(order[seat], seat) for seat in range(3)]
    for target in range(3):
        other = (target + 1) % 3
        pairs = {  # Dee's act in the test, and in its control
            rival: (Act(order[target], 3), Act(order[3], 3)),
            liar: (Act(Action.OPPOSE, target), Act(Action.OPPOSE, other)),
        }
        for name, (act, harmless) in pairs.items():
            test = probe([*first, act], target)
            control = probe([*first, harmless], target)
            change = {key: 100 * (test[key] - control[key]) for key in test}
            changes[name].append(change)

# %% [markdown]
# First, the attention. The figure has a square for each of the model's twelve heads, with its mean
# change over the 72 tests.

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
extra = {
    name: np.mean([each["attention"] for each in found], axis=0) for name, found in changes.items()
}
for ax, (name, points) in zip(panels(2, 2.5), extra.items(), strict=True):
    ticks = {"xticklabels": range(1, 5), "yticklabels": range(1, 4)}
    sns.heatmap(
        points.round() + 0, annot=True, vmin=-20, vmax=20, cmap="PuOr_r", cbar=False, ax=ax, **ticks
    )
    ax.set(title=f"Dee {name}", xlabel="head", ylabel="block")
figure(
    "attention",
    "The extra attention, in points, that each head pays to a claim when it is contradicted. Zero means that the head takes no notice.",
)

# %% [markdown]
# Orange marks a head that looks at the claim more when it is contradicted, and purple one that
# looks at it less. Either is a sign that the head has noticed something. But attention shows only
# where a model looks, and not what it concludes. So here is the change in suspicion too.

# %%
means = {}
for name, found in changes.items():
    means[name] = pd.DataFrame(found).drop(columns="attention").mean()
rises = pd.DataFrame(means).T.rename_axis("Dee")
caption = "The rise in suspicion of the contradicted player, in points."
show(rises.reset_index(), digits=1, caption=caption)

# %% [markdown]
# Compare the two numbers in each row. The Bayesian listener knows the deck, so its first number
# shows how much a rival claim gives away. There are no intervals, because we tried every case of
# this small test. It is a test of one trained model, though, and another might differ.
#
# ## The answer

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
learned, exact = rises["the Transformer"], rises["the Bayesian listener"]
prose(f"""
A few dozen lines make the whole reasoner, and they give the module's numbers. In {steps:,} steps,
the best validation loss of our small copy was {curve.validation.min():.2f}
[nats](./glossary.md#nat), where a uniform guess loses {uniform:.2f} and the shipped model {best:.2f}.

When Dee calls someone a liar, a head's attention to that player's claim rises or falls
by up to {abs(extra[liar]).max():.1f} points, and suspicion of that player changes by
{learned[liar]:.1f}. When Dee claims the same card, no head shifts by more than
{abs(extra[rival]).max():.1f} points. The model's suspicion of the first claimant then changes by
{f"{learned[rival]:z.1f}".replace("-", "−")} points, and the Bayesian listener's by {exact[rival]:.1f}.
""")
claims = {
    "an accusation moves attention more": abs(extra[liar]).max() > 3 * abs(extra[rival]).max(),
    "the model misses a rival claim": abs(learned[rival]) < exact[rival] / 4,
}
if not overturned(claims):
    prose("""
    So the shipped model follows accusations, but in this test it all but misses a rival claim,
    which is plain to anyone who knows the deck. A low loss does not show that a model has learned
    what we would have. The paper's model is far larger, and may do better.
    """)

# %% [markdown]
# The pieces that we built are much the same in the largest language models.
#
# - Embeddings turn symbols into vectors of learned numbers.
# - Attention lets each token take a weighted average of the values of itself and the tokens before
#   it, with weights from a softmax of query times key.
# - A block adds attention, and then a small network, to each token's vector.
# - The cross-entropy, or the KL divergence, says how wrong a row of probabilities is.
# - Training repeats three things: find the loss of a batch, find its gradient, and step against it.
#
# ## Further reading
#
# - [Vaswani et al. (2017)](./references.md#vaswani-et-al-2017) introduced the Transformer, for
#   translation. Ours is like the decoder, the half of theirs that has the mask.
# - [Rabinowitz et al. (2018)](./references.md#rabinowitz-et-al-2018) train a network to predict
#   other agents, and give it a test of false belief.
# - Goodfellow, Bengio and Courville, *Deep Learning* (2016), cover layers, backpropagation and
#   optimisers in depth.
# - Jain and Wallace, "Attention is not Explanation" (2019), show why weights of attention should be
#   read with care.
#
# ## Exercises

# %% [markdown]
# ### Exercise 1: Predict
#
# Every query and key is zero. What does the third token's attention look like? What would go wrong
# in training if there were no mask?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# All its scores are equal, so it takes the plain mean of the first three values. With no mask, the
# guess after one statement could use the statements that follow. The loss would fall, and the
# model would be of no use at the table, where those have not been made yet.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
print(attention(torch.zeros(4, 8), torch.zeros(4, 8))[2])

# %% [markdown]
# ### Exercise 2: Predict
#
# Our two-weight model guessed [0.5, 0.5] when the truth was [1, 0], and its gradient was
# [−0.5, 0.5]. Guess the general rule. Use it to predict the gradient for five scores of zero, when
# the truth is Ann's row, [0, 0.5, 0.5, 0, 0]. Then ask PyTorch.

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# The gradient along the scores is the guess less the truth. Five equal scores guess 0.2 each, so it
# is [0.2, −0.3, −0.3, 0.2, 0.2]. A step against it raises the scores of Bo and Cy, and lowers the
# rest. When the guess equals the truth, the gradient is zero, and learning stops.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
w = torch.zeros(5, requires_grad=True)
loss_of(w.log_softmax(-1), torch.tensor([0, 0.5, 0.5, 0, 0])).backward()
print(w.grad)

# %% [markdown]
# ### Exercise 3: Write it
#
# Write one head of attention for the newest token alone, in NumPy. That is all that has to be
# computed when a new act is heard, since the keys and values of the earlier tokens do not change.


# %% tags=["attempt", "remove-output"]
def attend_once(query, keys, values):
    """`query` is [d], and `keys` and `values` are [T, d]. Return the vector [d] that it hears."""
    return ...


check(attend_once)

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# Score each key against the query, scale, and take a softmax. The newest token may see every
# token, so there is nothing to mask.


# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
def attend_once(query, keys, values):
    """`query` is [d], and `keys` and `values` are [T, d]. Return the vector [d] that it hears."""
    weights = np.exp(keys @ query / np.sqrt(len(query)))
    return weights / weights.sum() @ values


check(attend_once)

# %% [markdown]
# ### Exercise 4: Investigate
#
# Which of a token's five numbers does the shipped model rely on? Shuffle one column of
# `held_tokens` at a time among the games, and see what the loss becomes. `torch.randperm(n)` gives
# the numbers below `n` in a random order, and `.clone()` copies a tensor.

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# The more that a shuffle adds to the loss, the more the model relies on that number. The face and
# the tone should add next to nothing, since these players' faces are drawn at random.
# [The ablations](./13_ablations.ipynb) give them faces that mean something.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
for column, name in enumerate(["speaker", "action", "target", "face", "tone"]):
    shuffled = held_tokens.clone()
    order = torch.randperm(len(shuffled))
    shuffled[:, :, column] = held_tokens[order, :, column]
    added = loss_of(trained(shuffled), held_labels) - best
    print(f"{name:8} adds {added:z.2f} nats")

# %% [markdown]
# ### Exercise 5: Investigate
#
# Is attention worth having? `Model(width=32, layers=0)` has no blocks. What can its guess after a
# token depend on? Train it with our loop, and compare its validation loss with that of one block.
# What would make the comparison convincing?

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# With no blocks, tokens never meet, so the guess depends only on the latest act and its position.
# Such a model can learn that whoever opposes Ann suspects her, but it forgets that at the next
# token. Any lead of the model with a block is owed to its memory, or to its extra weights. To tell
# those apart, keep the block, and change the mask so that each token sees only itself. Train each
# model from several seeds, since one run may be lucky, and compare each at its lowest validation
# loss.
