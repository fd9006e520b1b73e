"""The hidden tests of assignment 2, in Otter-Grader's format."""

from functools import cache

import torch
from otter.test_files import test_case
from torch.nn import functional as F

from multimind.arena import self_play
from multimind.grading import expect, expect_close
from multimind.reasoner import tokenize

OK_FORMAT = False
name = "assignment2"


def noise(*shape):
    return torch.randn(shape, generator=torch.Generator().manual_seed(0))


def true_loss(scores, labels):
    rows = labels.sum(-1) > 0
    return F.kl_div(scores[rows].log_softmax(-1), labels[rows], reduction="batchmean")


@cache
def games_of(count, seed):
    tokens, labels = torch.zeros(count, 48, 3, dtype=int), torch.zeros(count, 48, 5, 5)
    for row, game in enumerate(self_play(count, seed=seed, progress=False)):
        said, ends = tokenize(game.statements)
        tokens[row, : len(said)] = torch.tensor(said[:, :3])
        for k in (k for k, statement in enumerate(game.statements) if statement.acts):
            labels[row, ends[k] - 1] = torch.tensor(game.suspicion[k])
    return tokens, labels


def expect_attention(attend, window):
    q, k, v = (each.clone() for each in noise(3, 2, 9, 6))

    def within(window, ahead=0, **options):
        mask = torch.ones(9, 9).tril(ahead).triu(1 - window).bool()
        return F.scaled_dot_product_attention(q, k, v, mask, **options)

    slips = {
        "Divide the scores by the square root of the width.": within(window, scale=1),
        "Divide by the square root of the width, and not by the width.": within(
            window, scale=1 / 6
        ),
        "A token must not look at later ones.": within(window, ahead=9),
        "The window includes the token itself.": within(window + 1),
        "A token must forget those that are outside its window.": within(9),
    }
    expect_close(attend(q, k, v, window), within(window), slips, 1e-4)


MASK = "Set the barred scores to -inf, and then take the softmax over the last axis."


@test_case("attention: is causal and scaled", 1, True, failure_message=MASK)
def is_causal(attend):
    expect_attention(attend, 20)


@test_case("attention: forgets", 1, True, failure_message=MASK)
def forgets(attend):
    for window in (4, 1):
        expect_attention(attend, window)


@test_case(
    "loss: is the divergence",
    1,
    True,
    failure_message="For each row, sum `label * log(label / belief)`. Return a tensor.",
)
def is_the_divergence(loss_of):
    scores, draws = noise(2, 3, 4, 5, 5)
    labels = draws.softmax(-1)
    found, wanted = loss_of(scores.clone().requires_grad_(), labels), true_loss(scores, labels)
    expect(getattr(found, "requires_grad", False), "Return a tensor through which gradients flow.")
    slips = {
        "That is the cross-entropy: add `label * log(label)`.": -(labels * scores.log_softmax(-1))
        .sum(-1)
        .mean(),
        "Sum within a row, and take the mean only over the rows.": wanted / 5,
        "Take the mean over the rows, and not their sum.": wanted * 60,
        "A matrix has five rows: take the mean over rows, and not over matrices.": wanted * 5,
    }
    expect_close(found.squeeze(), wanted, slips, 1e-3)


@test_case(
    "loss: skips missing labels",
    1,
    True,
    failure_message="Take the mean of the divergence over the rows that have a label.",
)
def skips_missing_labels(loss_of):
    scores, draws = noise(2, 3, 4, 5, 5)
    labels = F.one_hot(draws.argmax(-1), 5) * (draws[..., :1] > 0.0).float()
    found, wanted = torch.as_tensor(loss_of(scores.clone(), labels)), true_loss(scores, labels)
    expect(found.isfinite().all(), "A label of zero adds nothing: try `torch.xlogy`.")
    slips = {"A row of zeros does not count.": wanted * labels.sum(-1).mean()}
    expect_close(found.squeeze(), wanted, slips, 1e-4)


@test_case("model: never looks ahead", 1, True, failure_message="A later token changed a score.")
def never_looks_ahead(BeliefModel):
    model, tokens = BeliefModel().eval(), (10 * noise(3, 48, 3)).long() % 5
    scores = model(tokens)
    expect(
        getattr(scores, "shape", None) == (3, 48, 5, 5),
        "The scores have the shape [batch, T, 5, 5].",
    )
    expect_close(model(tokens[:1, :20].clone()), scores[:1, :20], tolerance=1e-4)


@test_case("model: hears earlier tokens", 1, True, failure_message="Mix the tokens with `attend`.")
def hears_earlier_tokens(BeliefModel, attend, set_variable):
    is_muted = False

    def switched(*arguments, **options):
        """The student's own `attend`, which is given zeros once it is muted."""

        def passed(each):
            return each.detach() * (not is_muted) if torch.is_tensor(each) else each

        return attend(*map(passed, arguments), **{k: passed(v) for k, v in options.items()})

    set_variable("attend", switched)
    try:
        model = BeliefModel().eval()
        expect_hearing(model)
        tokens = (10 * noise(3, 12, 3)).long() % 5
        scores, is_muted = model(tokens), True
        is_used = not torch.allclose(model(tokens), scores, rtol=0, atol=1e-6)
        expect(is_used, "The scores do not depend on what `attend` returns: mix them with it.")
    finally:
        set_variable("attend", attend)


def expect_hearing(model):
    tokens = torch.ones(4, 2, 3, dtype=int)
    tokens[1:, 0] += torch.eye(3, dtype=int)

    def heard():
        """Whether a change to the first token's speaker, action or target reaches the second."""
        plain, *changed = model(tokens)[:, 1]
        return [bool((plain - each).abs().max() > 1e-6) for each in changed]

    if not any(heard()):  # a layer may start at zero, and pass nothing on until it is trained
        weights = model.state_dict()
        zeros = {key: noise(*each.shape) for key, each in weights.items() if not each.any()}
        model.load_state_dict(weights | zeros)
    expect(any(heard()), "No token hears an earlier one: mix them with `attend`.")
    expect(all(heard()), "All three numbers of a token should count.")


@test_case(
    "training: beats a uniform guess",
    1,
    True,
    failure_message="Leave the trained model in `model`.",
)
def beats_uniform(model):
    tokens, labels = games_of(60, 2**40)
    saved = 1 - true_loss(model.eval()(tokens), labels) / true_loss(0 * labels, labels)
    expect(saved > 0.05, "It saves less than 5%. Each step needs zero_grad, backward and step.")


@test_case(
    "training: the loss is on your games",
    1,
    True,
    failure_message="Take the trained model's loss on your test games, after eval(). Check your ID.",
)
def own_numbers(model, test_loss, own_seed):
    tokens, labels = games_of(30, own_seed + 1)
    loss = true_loss(model.eval()(tokens), labels).item()
    slips = {"Do not round it.": round(loss, 2), "Do not round it at all.": round(loss, 3)}
    expect_close(test_loss, loss, slips, 1e-5)
