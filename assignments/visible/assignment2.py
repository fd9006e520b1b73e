"""The visible checks of assignment 2, in Otter-Grader's format. An argument is a notebook's variable."""

import math
from unittest.mock import Mock, patch

import torch
from otter.test_files import test_case

OK_FORMAT = False
name = "assignment2"
VALUES = torch.tensor([[[2.0], [4.0], [12.0]]])


@test_case("attention: the mask", failure_message="Set barred scores to -inf, before the softmax.")
def the_mask(attend):
    found = attend(0 * VALUES, 0 * VALUES, VALUES, 2)
    assert torch.is_tensor(found), "Return a tensor."
    about = f"With equal scores, values 2, 4, 12 and a window of 2, expected 2, 3, 8, not {found}."
    assert torch.allclose(found.flatten(), torch.tensor([2.0, 3.0, 8.0])), about


@test_case("attention: the scale", failure_message="Divide the scores by the root of the width.")
def the_scale(attend):
    x = torch.tensor([[[0.0] * 4, [1.0] * 4]])
    found = attend(x, x, x, 2)[0, 1, 0]
    assert abs(found - 0.8808) < 0.001, f"Scores of 0 and 2 give a weight of 0.881, not {found}."


@test_case("loss: one row", failure_message="Try torch.xlogy, and count only the labelled rows.")
def one_row(loss_of):
    labels = torch.zeros(1, 2, 5, 5)
    labels[0, 1, 0, :2] = 0.5
    found = loss_of(torch.zeros(1, 2, 5, 5), labels)
    assert torch.is_tensor(found), "Return a tensor."
    assert abs(found - math.log(2.5)) < 1e-4, f"Expected ln(2.5), or 0.916, not {found}."


@test_case("model: its shape", failure_message="End with 25 numbers a token, and unflatten them.")
def its_shape(BeliefModel):
    found = BeliefModel()(torch.zeros(2, 7, 3, dtype=int))
    assert getattr(found, "shape", None) == (2, 7, 5, 5), "Expected the shape [2, 7, 5, 5]."


@test_case("model: attends", failure_message="Mix the tokens with your own `attend`.")
def attends(BeliefModel, attend):
    with patch.dict(BeliefModel.forward.__globals__, attend=(watched := Mock(wraps=attend))):
        BeliefModel()(torch.zeros(2, 7, 3, dtype=int))
    assert watched.called, "The model never calls `attend`."


@test_case("model: no peeking", failure_message="Let tokens meet only in `attend`.")
def no_peeking(BeliefModel):
    model, tokens = BeliefModel().eval(), torch.arange(18).view(1, 6, 3) % 5
    same = torch.allclose(model(tokens)[:, :3], model(tokens[:, :3]), atol=1e-4)
    assert same, "The first three scores change when later tokens are added."


@test_case("training: it learns", failure_message="Each step needs zero_grad, backward and step.")
def it_learns(test_loss, loss_of, test_labels):
    uniform = loss_of(0 * test_labels, test_labels)
    assert test_loss < 0.95 * uniform, (
        f"It loses {test_loss:.3f}, and a uniform guess {uniform:.3f}."
    )
