"""The visible checks of assignment 3, in Otter-Grader's format. An argument is a notebook's variable."""

import numpy as np
from otter.test_files import test_case

OK_FORMAT = False
name = "assignment3"
SEEN = np.array([[-0.2, -0.6]] * 4), np.array([0, 1, 1, 1])
BOLD_OR_SAFE = {(0, 0): -0.1, (0, 1): -0.9, (1, 0): -0.5, (1, 1): -0.6}


def two_turns(state):
    return [0, 1] if len(state) < 2 else []


def near(found, wanted, tolerance=0.001):
    assert found is not ... and abs(found - wanted) < tolerance, f"Expected {wanted}, not {found}."


@test_case("rival: the loss", failure_message="The rival favours low rewards. Take the mean loss.")
def the_loss(reply_loss):
    near(reply_loss(5, *SEEN), 0.627)


@test_case("rival: the fit", failure_message="Three replies in four fit ln(3) / 0.4 best.")
def the_fit(fit_rival):
    near(fit_rival(*SEEN), 2.747, 0.1)


@test_case("worth: the rival's turn", failure_message="Weigh the replies by the rival's softmax.")
def the_rivals_turn(worth_of):
    near(worth_of((0,), two_turns, BOLD_OR_SAFE.__getitem__, 5), -0.886)


@test_case("worth: the speaker's turn", failure_message="The speaker takes its best move.")
def the_speakers_turn(worth_of):
    near(worth_of((), two_turns, BOLD_OR_SAFE.__getitem__, 5), -0.562)


@test_case(
    "duel: selects", failure_message="The length of a branch's own state says whose turn it is."
)
def selects(select_for_two, Branch):
    often, seldom = Branch((0, 0), [], [], 9, -4.5), Branch((0, 1), [], [], 1, -0.7)
    bold, safe = Branch((0,), [], [often, seldom], 10, -5.2), Branch((1,), [0], [], 10, -6.0)
    root = Branch((), [], [bold, safe], 20, -11.2)
    about = "The speaker takes a mean of -0.52 over -0.6, and the rival then -0.7 over -0.5."
    assert select_for_two(root, 0.1) == [root, bold, seldom], about


@test_case("duel: plays safe", failure_message="Return the move of the root's most visited child.")
def plays_safe(first_move):
    found = first_move(two_turns, BOLD_OR_SAFE.__getitem__, 200, 0.5, np.random.default_rng(0))
    assert found == 1, f"In the game of task 2, the safe move is 1. Got {found}."


@test_case("table: their order", failure_message="See the table of the three numbers.")
def their_order(fitted, hoped, careless, wary):
    assert 0 <= fitted <= 50, f"Dee's rationality is not {fitted}."
    assert careless - 1e-5 <= wary <= hoped + 1e-5, "Expected careless <= wary <= hoped."
