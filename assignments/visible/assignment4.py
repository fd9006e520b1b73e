"""The visible checks of assignment 4, in Otter-Grader's format. An argument is a notebook's variable."""

import numpy as np
from otter.test_files import test_case

OK_FORMAT = False
name = "assignment4"


def near(found, wanted):
    assert np.shape(found) == np.shape(wanted) and found is not ..., f"Expected {wanted}."
    assert np.allclose(found, wanted, atol=0.001), f"Expected {wanted}, not {found}."


@test_case("interval: equal gaps", failure_message="Subtract game by game first.")
def equal_gaps(paired_interval):
    near(paired_interval([5, 1, 9], [4, 0, 8]), [1, 1, 1])


@test_case(
    "interval: four games", failure_message="Use ddof=1, and t with n - 1 degrees of freedom."
)
def four_games(paired_interval):
    near(paired_interval([1, 1, 1, 0], [0, 1, 1, 0]), [0.25, -0.546, 1.046])


@test_case("size: an example", failure_message="The standard error is spread / sqrt(n). Round up.")
def an_example(games_needed):
    near(games_needed(0.5, 0.1, 0.8), 197)


@test_case("holm: the order", failure_message="Put each corrected value back where it came from.")
def the_order(holm):
    near(holm([0.2, 0.01, 0.04]), [0.2, 0.03, 0.08])


@test_case("holm: no overtaking", failure_message="None may be lower than that of a smaller p.")
def no_overtaking(holm):
    near(holm([0.03, 0.04]), [0.06, 0.06])


@test_case("numbers: their form", failure_message="Two are (mean, low, high), and one is a count.")
def their_form(wins, suspicion, needed):
    assert np.shape(wins) == np.shape(suspicion) == (3,), "Keep all three numbers of each interval."
    assert -1 < wins[1] < wins[0] < wins[2] < 1, "Keep wins as shares, and not as percentages."
    assert 300 < needed < 6000, f"{needed} is unlikely: use the spread of the gaps."
