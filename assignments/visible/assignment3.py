"""The visible checks of assignment 3, in Otter-Grader's format. An argument is a notebook's variable."""

import numpy as np
from otter.test_files import test_case

OK_FORMAT = False
name = "assignment3"


def three_bits(state):
    return [0, 1] if len(state) < 3 else []


def two_children(Branch):
    often, seldom = Branch((0,), [0], [], 9, 5.4), Branch((1,), [0], [], 1, 0.5)
    return Branch((), [], [often, seldom], 10, 5.9)


@test_case("select: greedy", failure_message="Return a list that begins with the root.")
def greedy(select, Branch):
    root = two_children(Branch)
    assert select(root, 0) == [root, root.children[0]], "With c = 0, a mean of 0.6 beats 0.5."


@test_case("select: the mean", failure_message="Q is a mean: `total / visits`.")
def the_mean(select, Branch):
    root = two_children(Branch)
    root.children[1].total = 0.7
    assert select(root, 0) == [root, root.children[1]], "With c = 0, a mean of 0.7 beats 0.6."


@test_case("select: curious", failure_message="Add the bonus for a child that is little tried.")
def curious(select, Branch):
    root = two_children(Branch)
    assert select(root, 1) == [root, root.children[1]], "With c = 1, one visit beats nine."


@test_case("steps: expand", failure_message="The child gets its own list of untried moves.")
def expands(expand, Branch):
    child = expand(root := Branch((), [1]), three_bits, np.random.default_rng(0))
    assert root.children == [child] and root.untried == [], "The move should become a child."
    assert (child.state, child.untried) == ((1,), [0, 1]), f"Got {child}."


@test_case("steps: roll out", failure_message="Go on until `moves(state)` is empty.")
def rolls_out(roll_out):
    found = roll_out((1,), three_bits, np.random.default_rng(0))
    assert found is not ... and len(found) == 3 and found[0] == 1, f"From (1,), got {found}."


@test_case("steps: back up", failure_message="Change every branch of the path, in place.")
def backs_up(back_up, Branch):
    back_up(path := [Branch((), [], [], 2, 1.0), Branch((0,), [])], 0.5)
    assert [(each.visits, each.total) for each in path] == [(3, 1.5), (1, 0.5)], f"Got {path}."


@test_case("search: a small tree", failure_message="Expand only where a move is untried.")
def a_small_tree(search):
    found = search(three_bits, sum, 40, 1.0, np.random.default_rng(0))
    assert found == (1, 1, 1), f"The three bits with the highest sum are (1, 1, 1), not {found}."


@test_case("numbers: their order", failure_message="The optimum is over all 38 × 37 pairs of acts.")
def their_order(planned, optimum, average, reward_of):
    assert average < reward_of(planned) <= optimum + 1e-5, "The plan should lie between the two."
