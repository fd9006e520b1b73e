"""The hidden tests of assignment 2, in Otter-Grader's format."""

import torch
from otter.test_files import test_case
from torch.nn import functional as F

from multimind.arena import self_play
from multimind.reasoner import tokenize

OK_FORMAT = False
name = "assignment2"


def noise(*shape):
    return torch.randn(shape, generator=torch.Generator().manual_seed(0))


def true_loss(scores, labels):
    rows = labels.sum(-1) > 0
    return F.kl_div(scores[rows].log_softmax(-1), labels[rows], reduction="batchmean")


def losses(model, games):
    """The model's loss, and a uniform guess's."""
    tokens, labels = torch.zeros(len(games), 48, 3, dtype=int), torch.zeros(len(games), 48, 5, 5)
    for row, game in enumerate(games):
        said, ends = tokenize(game.statements)
        tokens[row, : len(said)] = torch.tensor(said[:, :3])
        for k in (k for k, statement in enumerate(game.statements) if statement.acts):
            labels[row, ends[k] - 1] = torch.tensor(game.suspicion[k])
    return true_loss(model.eval()(tokens), labels).item(), true_loss(0 * labels, labels).item()


@test_case(
    "attention: is causal and scaled", 1, True, failure_message="Check the mask and the scale."
)
def is_causal(attend):
    q, k, v = noise(3, 2, 9, 6)
    wanted = F.scaled_dot_product_attention(q, k, v, is_causal=True)
    assert torch.allclose(attend(q, k, v, 20), wanted, atol=1e-4)


@test_case("attention: forgets", 1, True, failure_message="The window includes the token itself.")
def forgets(attend):
    q, k, v = noise(3, 2, 9, 6)
    for window in (1, 4):
        mask = torch.ones(9, 9).tril().triu(1 - window).bool()
        wanted = F.scaled_dot_product_attention(q, k, v, mask)
        assert torch.allclose(attend(q, k, v, window), wanted, atol=1e-4)


@test_case(
    "loss: is the divergence", 1, True, failure_message="It is a mean over rows, with gradients."
)
def is_the_divergence(loss_of):
    scores, labels = noise(2, 3, 4, 5, 5)
    found = loss_of(scores.clone().requires_grad_(), labels.softmax(-1))
    assert found.requires_grad and abs(found - true_loss(scores, labels.softmax(-1))) < 1e-4


@test_case("loss: skips missing labels", 1, True, failure_message="A row of zeros does not count.")
def skips_missing_labels(loss_of):
    scores, draws = noise(2, 3, 4, 5, 5)
    labels = F.one_hot(draws.argmax(-1), 5) * (draws[..., :1] > 0.0).float()
    assert abs(loss_of(scores, labels) - true_loss(scores, labels)) < 1e-4


@test_case("model: never looks ahead", 1, True, failure_message="A later token changed a score.")
def never_looks_ahead(BeliefModel):
    model, tokens = BeliefModel().eval(), (10 * noise(3, 48, 3)).long() % 5
    assert model(tokens).shape == (3, 48, 5, 5)
    assert torch.allclose(model(tokens)[:1, :20], model(tokens[:1, :20]), atol=1e-4)


@test_case(
    "model: hears earlier tokens", 1, True, failure_message="All three numbers should count."
)
def hears_earlier_tokens(BeliefModel):
    model, tokens = BeliefModel().eval(), torch.ones(4, 2, 3, dtype=int)
    tokens[1:, 0] += torch.eye(3, dtype=int)
    plain, *changed = model(tokens)[:, 1]
    assert not any(torch.allclose(plain, each, rtol=0, atol=1e-6) for each in changed)


@test_case("training: beats a uniform guess", 1, True, failure_message="It saves less than 5%.")
def beats_uniform(model):
    loss, uniform = losses(model, self_play(60, seed=2**40, progress=False))
    assert loss < 0.95 * uniform


@test_case(
    "training: the loss is on your games", 1, True, failure_message="Check your ID, and eval()."
)
def own_numbers(model, test_loss, own_seed):
    loss, _ = losses(model, self_play(30, seed=own_seed + 1, progress=False))
    assert abs(float(test_loss) - loss) < 1e-5
