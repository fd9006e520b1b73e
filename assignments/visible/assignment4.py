"""The visible checks of assignment 4, in Otter-Grader's format. An argument is a notebook's variable."""

import numpy as np
from otter.test_files import test_case

OK_FORMAT = False
name = "assignment4"


def near(found, wanted, tolerance=0.001):
    assert found is not ... and np.shape(found) == np.shape(wanted), f"Expected {wanted}."
    assert np.allclose(found, wanted, atol=tolerance), f"Expected {wanted}, not {found}."


@test_case("shuffles: the lead", failure_message="The control is not one of the variants.")
def the_lead(lead_of):
    near(lead_of(np.array([[1, 0, 1], [1, 0, 0]])), -1)


@test_case("shuffles: two deals", failure_message="Choose the best anew, and count equal leads.")
def two_deals(shuffled_p):
    near(shuffled_p(np.array([[0, 1, 0]] * 2), 4000, np.random.default_rng(0)), 0.222, 0.03)


@test_case("curse: the example", failure_message="Choose on the other folds, and measure on this.")
def the_example(held_out_gain):
    near(held_out_gain(np.array([[0, 1, 0], [0, 0, 1], [0, 1, 1], [1, 0, 0]]), 2), 0)


@test_case(
    "curse: a true winner", failure_message="Variant 2 wins every deal, and the control one."
)
def a_true_winner(held_out_gain):
    near(held_out_gain(np.array([[1, 0, 1], [0, 0, 1], [0, 0, 1], [0, 1, 1], [0, 0, 1]]), 2), 0.8)


@test_case("looks: the scores", failure_message="Use ddof=1, and give 0 where there is no spread.")
def the_scores(scores_at):
    near(scores_at(np.array([1, 1, 0, 0, -1, 1]), [2, 4, 6]), [0, 1.732, 1])


@test_case("looks: the bar", failure_message="Take each run's score that is furthest from zero.")
def the_bar(bar_for):
    near(bar_for(np.array([[-1, -1, 0, 0, 1, -1]] * 20), [4, 6]), 1.732)


@test_case("audit: their form", failure_message="The gains are shares of the deals.")
def their_form(promised, delivered, p_value, bar):
    assert abs(promised) < 0.5 and abs(delivered) < 0.5, "Divide by the number of deals."
    assert 0 <= p_value <= 1 and 2 < bar < 3, "Ten looks need a bar between 2 and 3."
