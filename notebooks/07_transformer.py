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
# MultiMind's [reasoner](./glossary.md#reasoner) hears the talk so far, and guesses who suspects
# whom. It is a small [Transformer](./glossary.md#transformer)
# ([Vaswani et al., 2017](./references.md#vaswani-et-al-2017)), the same kind of network as in a
# language model. In this chapter we write it from nothing, check each piece against the module's,
# and train it. Then we look inside a trained one: what does it attend to when a claim is
# contradicted? The games are **simulated**.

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

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# A diagram
diagram("transformer", "The whole model. We build it from the top down.")

# %% [markdown]
# ## Tokens
#
# A network reads numbers. So each [act](./glossary.md#act) becomes one
# [token](./glossary.md#token) of five: its speaker, action, target, face and tone.

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# A diagram
diagram("tokens", "From a statement to tokens, and from a token to a vector.")

# %%
ACTIONS, EMOTIONS = list(Action), list(Emotion)


def to_tokens(statements):
    rows = []
    for said in statements:
        face, tone = EMOTIONS.index(said.face), EMOTIONS.index(said.tone)
        rows += [[said.speaker, ACTIONS.index(a), target, face, tone] for a, target in said.acts]
    return torch.tensor(rows)  # [T, 5]


# %% [markdown]
# Here are the first two statements of a game, and their tokens. The `assert` is our first check
# against the module: it would stop the chapter if the two differed.

# %%
announce_run(f"{n_games:,} games to learn from", 0.005 * n_games / workers)
games = self_play(n_games, seed=seed, workers=workers, progress=False)
talk = games[-1].statements
print(talk[0].text, talk[1].text, to_tokens(talk[:2]), sep="\n")
assert to_tokens(talk).tolist() == tokenize(talk)[0].tolist()

# %% [markdown]
# The words are gone, and so is any night report: the paper's eight actions have no way to say "I
# swapped Ann and Bo".
#
# Each of the five numbers picks a row from a table of learned vectors, called
# [embeddings](./glossary.md#embedding). A sixth table is for the token's position $t$. The token's
# vector is their sum:
#
# $$ x_t = E_\text{speaker} + E_\text{action} + \dots + E_t $$


# %%
def embed(tokens, tables, position):
    """Tokens [batch, T, 5] to vectors [batch, T, width]."""
    x = position(torch.arange(tokens.shape[1]))
    for column, table in enumerate(tables):
        x = x + table(tokens[..., column])
    return x


# %% [markdown]
# ## Masked attention
#
# "Bo is lying" means little until you know what Bo said. [Attention](./glossary.md#attention) lets
# a token fetch what it needs from the others. Each token makes three vectors: a **query** for what
# it is looking for, a **key** for what it has, and a **value** for what it hands over. The better
# a key matches the query, the more of that token's value is taken.
#
# A **mask** hides the later tokens, because the model has to guess from the talk *so far*.

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# A diagram
diagram(
    "attention",
    "Masked attention. Each token shares out its attention among itself and the tokens before it.",
)

# %% [markdown]
# With the queries, keys and values as the rows of three matrices, each of width $d$, the result is
# $AV$, where
#
# $$ A = \operatorname{softmax}\left( \frac{Q K^\top}{\sqrt{d}} + M \right) . $$
#
# The mask $M$ is $-\infty$ for later tokens and 0 elsewhere. The [softmax](./glossary.md#softmax)
# turns each row of scores into weights that sum to one. Dividing by $\sqrt{d}$ keeps the scores
# from growing with the width.


# %%
def attention(queries, keys):
    """Two of [..., T, d] to the weights [..., T, T]."""
    length, d = queries.shape[-2:]
    scores = queries @ keys.transpose(-1, -2) / d**0.5
    later = torch.ones(length, length).triu(1).bool()
    return scores.masked_fill(later, -torch.inf).softmax(-1)


# %% [markdown]
# Try it on four random tokens, and check it against PyTorch's own.

# %%
torch.manual_seed(seed)
q, k, v = torch.randn(3, 4, 8)
print(attention(q, k).numpy().round(2))
theirs = nn.functional.scaled_dot_product_attention(q, k, v, is_causal=True)
assert torch.allclose(attention(q, k) @ v, theirs, atol=1e-5)

# %% [markdown]
# The first token can look only at itself, and everything above the diagonal is zero.
#
# ## The block
#
# A block has two steps. In the first, tokens exchange what they know, by attention. Several
# **heads** do that side by side, each with its own slice of the vector, so that each can look for
# something different. In the second, a small network $F$ works on each token alone.
#
# $$ x \leftarrow x + \operatorname{Attend}(\operatorname{Norm}(x)) $$
#
# $$ x \leftarrow x + F(\operatorname{Norm}(x)) $$
#
# Each step *adds* to $x$, so nothing is lost on the way, and `Norm` rescales each vector to a
# standard size. Both make a deep network easier to train.
#
# Follow the shapes for one game of 10 tokens, with a width of 64 and 4 heads. It comes in as
# [1, 10, 64]. One layer makes the queries, keys and values together, which is [1, 10, 192]. We cut
# that into 3 kinds and 4 heads, [1, 10, 3, 4, 16], and reorder the axes so that each kind is
# [1, 4, 10, 16]. Every head then attends by itself, and we join the heads again into [1, 10, 64].


# %%
class Block(nn.Module):
    def __init__(self, width, heads):
        super().__init__()
        self.heads = heads
        self.norm1, self.norm2 = nn.LayerNorm(width), nn.LayerNorm(width)
        self.qkv, self.mix = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.up, self.down = nn.Linear(width, 4 * width), nn.Linear(4 * width, width)

    def forward(self, x):  # [batch, T, width]
        split = self.qkv(self.norm1(x)).unflatten(-1, (3, self.heads, -1))
        q, k, v = split.permute(2, 0, 3, 1, 4)  # each [batch, head, T, d]
        self.weights = attention(q, k)  # kept, so that we can look at them
        heard = (self.weights @ v).transpose(1, 2).flatten(-2)  # the heads, joined again
        x = x + self.mix(heard)
        return x + self.down(nn.functional.gelu(self.up(self.norm2(x))))


# %% [markdown]
# ## The whole model
#
# Embed the tokens, and pass them through the blocks. A last layer turns each token's vector into
# 25 scores, and a softmax over each row of five makes the
# [belief matrix](./glossary.md#belief-matrix) $B$.


# %%
class Model(nn.Module):
    def __init__(self, width=64, heads=4, layers=3):
        super().__init__()
        # The ninth action is one that the module keeps for padding.
        self.tables = nn.ModuleList(nn.Embedding(rows, width) for rows in (5, 9, 5, 8, 8))
        self.position, self.norm = nn.Embedding(256, width), nn.LayerNorm(width)
        self.blocks = nn.Sequential(*(Block(width, heads) for _ in range(layers)))
        self.head = nn.Linear(width, 25)
        nn.init.zeros_(self.position.weight)  # or at first it drowns the rest in noise

    def forward(self, tokens):
        """Tokens [batch, T, 5] to log B [batch, T, 5, 5]."""
        x = self.blocks(self.norm(embed(tokens, self.tables, self.position)))
        return self.head(x).unflatten(-1, (5, 5)).log_softmax(-1)


# %% [markdown]
# Is that really the book's model? Load the shipped weights into ours, and compare the two on a
# game.

# %%
shipped, trained = load_model("selfplay"), Model().requires_grad_(False)
trained.load_state_dict(shipped.state_dict())
ours = trained(to_tokens(talk)[None])[0, -1].exp().numpy()
assert np.allclose(ours, shipped.beliefs(talk, 5)[-1], atol=1e-4)

# %% [markdown]
# ## The loss
#
# To learn, the model needs the right answers. Our `bayes` players supply them: after each
# statement we read off what each truly believes, and call that matrix $P$. The loss for a row is
# its [KL divergence](./glossary.md#kl-divergence) from the truth:
#
# $$ L_i = \sum_j P_{ij} \ln \frac{P_{ij}}{B_{ij}} $$

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# A diagram
diagram(
    "loss",
    "The loss of one row. It is zero for a perfect guess, and large where the model is sure and wrong.",
)

# %% [markdown]
# We put each label on the last token of its statement. All other tokens get a label of zeros,
# which adds nothing.


# %%
def loss_of(log_belief, labels):
    """The mean over the labelled rows. Each sums to one, so the sum counts them."""
    return (torch.xlogy(labels, labels) - labels * log_belief).sum() / labels.sum()


# %%
def example(game):
    tokens, end = to_tokens(game.statements), 0
    labels = torch.zeros(len(tokens), 5, 5)
    for said, belief in zip(game.statements, game.suspicion, strict=True):
        end += len(said.acts)
        if said.acts:
            labels[end - 1] = torch.tensor(belief)
    return tokens, labels


def stack(games):
    parts = zip(*map(example, games), strict=True)
    return [nn.utils.rnn.pad_sequence(part, batch_first=True) for part in parts]


held_out = games[: max(n_games // 5, 1)]
tokens, labels = stack(games[len(held_out) :])
test_tokens, test_labels = stack(held_out)

# %% [markdown]
# Our loss for the shipped model, on some games that we hold out, should be the module's.

# %%
best = loss_of(trained(test_tokens), test_labels).item()
assert np.isclose(best, validation_loss(shipped, held_out), atol=1e-4)

# %% [markdown]
# ## The training loop

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# A diagram
diagram(
    "training",
    "One step of training. The gradient says which way each weight should move to lower the loss.",
)

# %% [markdown]
# We train a smaller model, so that it takes seconds. Every ten steps we note its
# [validation loss](./glossary.md#validation-loss), on games that it does not learn from.

# %%
announce_run(f"{steps:,} steps of training", 0.01 * steps)
model, curve = Model(width=32, heads=2, layers=1), []
optimiser = torch.optim.AdamW(model.parameters(), lr=0.01)
for step in range(steps):
    batch = torch.randint(len(tokens), (32,))
    loss = loss_of(model(tokens[batch]), labels[batch])
    optimiser.zero_grad()
    loss.backward()
    optimiser.step()
    if step % 10 == 0 or step == steps - 1:
        curve.append((step, loss.item(), loss_of(model(test_tokens), test_labels).item()))

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
curve = pd.DataFrame(curve, columns=["step", "training batch", "validation"]).set_index("step")
uniform = loss_of(torch.tensor(0.2).log(), test_labels).item()
curve.plot(ax=(ax := panel()), style=[":", "-"], ylabel="loss (nats a row)")
ax.axhline(uniform, color="grey", lw=1, label="a uniform guess")
ax.axhline(best, color="grey", lw=1, ls="--", label="the shipped model")
ax.legend(ncols=2, loc="lower center", bbox_to_anchor=(0.5, 1))
figure(
    "learning",
    "Our small model's loss as it trains. Where the training loss falls and the validation loss does not, it is learning its games by heart.",
)

# %% [markdown]
# The module's `train` is this loop with a few refinements. Its learning rate, `lr` above, rises
# from zero over the first steps (*warm-up*) and then falls back to zero (*decay*). It stops once the
# validation loss no longer improves (*early stopping*). And it renumbers the seats in every
# [epoch](./glossary.md#epoch), or pass through the games, since who sits where means nothing.
#
# ## Looking inside
#
# Now to the shipped model, which has learned from 5,300 games. Ann, Bo and Cy each claim a card.
# Then Dee contradicts one of them, in one of two ways: by claiming the same card, or by calling
# that player a liar. Does Dee's token attend to the claim that it contradicts?


# %%
def probe(acts, k):
    """Each head's attention from the last token to token k, and the suspicion of player k."""
    talk = [Statement(i, (act,), Emotion.NEUTRAL, Emotion.NEUTRAL) for i, act in enumerate(acts)]
    belief = trained(to_tokens(talk)[None])[0, -1].exp()
    looks = torch.stack([block.weights[0, :, -1, k] for block in trained.blocks])
    return looks.numpy(), belief[4, k].item()  # as Eli, who has not spoken, sees it


# %% [markdown]
# A weight means little alone, so each test has a control. In it, Dee claims a card that is still
# free, or calls another player a liar. We try every order of the four special cards, with each of
# the three players as the one contradicted.

# %%
CLAIMS = [Action(f"point_as_{card}") for card in ("seer", "robber", "troublemaker", "insomniac")]
looks, suspicions = {}, []
for order in permutations(CLAIMS):
    first = [Act(claim, seat) for seat, claim in enumerate(order[:3])]
    for target in range(3):
        tests = {
            "claims the same card": [Act(order[target], 3), Act(order[3], 3)],
            "calls that player a liar": [Act(Action.OPPOSE, (target + i) % 3) for i in (0, 1)],
        }
        for name, pair in tests.items():
            (look, held), (usual_look, usually) = (probe([*first, act], target) for act in pair)
            looks.setdefault(name, []).append(look - usual_look)
            heard = [[Statement(i, (a,)) for i, a in enumerate([*first, act])] for act in pair]
            deck = default_deck(5)
            exact = [Listener(all_worlds(deck, 5), deck).catch_up(t).suspicion() for t in heard]
            suspicions.append((name, 100 * (held - usually), 100 * (exact[0] - exact[1])[target]))
extra = {name: 100 * np.mean(found, 0) for name, found in looks.items()}

# %% jupyter={"source_hidden": true} tags=["hide-input"]
# Draw the figure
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
# Attention shows where a model looks, and not what it concludes. So we also ask whether its
# suspicion of the contradicted player rises, and set that beside
# [the Bayesian listener](./03_listener.ipynb) as an onlooker.

# %%
rises = pd.DataFrame(suspicions, columns=["Dee", "the Transformer", "the Bayesian listener"])
rises = rises.groupby("Dee", sort=False).mean()
show(
    rises.reset_index(),
    digits=1,
    caption="The rise in suspicion of the contradicted player, in points, over the control.",
)

# %% [markdown]
# ## The answer

# %% jupyter={"source_hidden": true} tags=["remove-input"]
# What that shows, with the numbers of this run
rival, liar = "claims the same card", "calls that player a liar"
learned, exact = rises["the Transformer"], rises["the Bayesian listener"]
prose(f"""
Some fifty lines make the whole reasoner, and they give the module's numbers. In {steps:,} steps,
the best validation loss of our small copy was {curve.validation.min():.2f}
[nats](./glossary.md#nat), where a uniform guess loses {uniform:.2f} and the shipped model {best:.2f}.

When Dee calls someone a liar, a head of the shipped model shifts its attention to that player's
claim by up to {abs(extra[liar]).max():.1f} points, and suspicion of that player changes by
{learned[liar]:.1f}. When Dee claims the same card, no head shifts by more than
{abs(extra[rival]).max():.1f} points. The model's suspicion of the first claimant then changes by
{learned[rival]:.1f} points, and the Bayesian listener's by {exact[rival]:.1f}.
""")
claims = {
    "an accusation moves attention more": abs(extra[liar]).max() > 3 * abs(extra[rival]).max(),
    "the model misses a rival claim": abs(learned[rival]) < exact[rival] / 4,
}
if not overturned(claims):
    prose("""
    So the shipped model follows accusations, but it has not learned the logic of the deck. It has
    learned the easy sign, who is being accused, and that is a fair proxy among players who notice
    contradictions for themselves. The paper's model is far larger, and may do better.
    """)

# %% [markdown]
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
# ### Exercise 2: Write it
#
# Write one head of attention for the newest token alone, in NumPy. A planner does just this, since
# the keys and values of the earlier tokens do not change.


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
# ### Exercise 3: Investigate
#
# Which of a token's five numbers does the shipped model rely on? Shuffle one column at a time
# among the games, and see what the loss becomes.

# %% [markdown] tags=["solution", "hide-cell"]
# **Solution**
#
# The more that a shuffle adds to the loss, the more the model relies on that number. The face and
# the tone should add next to nothing, since these players' faces are drawn at random.
# [The ablations](./13_ablations.ipynb) give them faces that mean something.

# %% jupyter={"source_hidden": true} tags=["solution", "hide-cell"]
for column, name in enumerate(["speaker", "action", "target", "face", "tone"]):
    shuffled = test_tokens.clone()
    shuffled[..., column] = test_tokens[torch.randperm(len(shuffled)), :, column]
    print(f"{name:8} adds {loss_of(trained(shuffled), test_labels) - best:z.2f} nats")
