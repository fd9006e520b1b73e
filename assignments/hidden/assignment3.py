"""The hidden tests of assignment 3, in Otter-Grader's format."""

import zlib
from functools import cache
from itertools import permutations, product

import numpy as np
from otter.test_files import test_case

from multimind.arena import Table
from multimind.game import Statement, possible_acts
from multimind.grading import expect, expect_close
from multimind.reasoner import belief_model

OK_FORMAT = False
name = "assignment3"


def six_digits(state):
    return [0, 1, 2] if len(state) < 6 else []


def uct(total, n, parent, root, c):
    """The bound of a child with `n` visits. `parent` and `root` are those two's visits."""
    return total / n + c * np.sqrt(np.log(parent) / n)


WRONG_BOUNDS = {
    "Q is a mean: `total / visits`.": lambda total, n, parent, root, c: uct(
        total * n, n, parent, root, c
    ),
    "Use the visits of each child's own parent, and not the root's.": lambda total, n, parent, root, c: (
        uct(total, n, root, root, c)
    ),
    "Take the logarithm of the parent's visits.": lambda total, n, parent, root, c: (
        total / n + c * np.sqrt(parent / n)
    ),
    "Take the square root, in the bonus.": lambda total, n, parent, root, c: (
        total / n + c * np.log(parent) / n
    ),
    "Add the bonus for a child that is little tried.": lambda total, n, parent, root, c: total / n,
}


def random_tree(rng):
    """The total and the visits of each state, two moves deep."""
    leaves = {state: int(rng.integers(1, 12)) for state in product(range(3), repeat=2)}
    tree = {state: (n * rng.normal(0, 0.2), n) for state, n in leaves.items()}
    for state in [(0,), (1,), (2,), ()]:
        below = [tree[*state, move] for move in range(3)]
        tree[state] = (sum(total for total, _ in below), sum(n for _, n in below))
    return tree


def bounds_below(state, tree, bound, c):
    return [bound(*tree[*state, move], tree[state][1], tree[()][1], c) for move in range(3)]


def walk(tree, bound, c):
    first = (int(np.argmax(bounds_below((), tree, bound, c))),)
    return [(), first, (*first, int(np.argmax(bounds_below(first, tree, bound, c))))]


@test_case("select: follows the bound", 1, True, failure_message="Check each term of the bound.")
def follows_the_bound(select, Branch):
    def branch(state, tree):
        children = [branch((*state, move), tree) for move in range(3) if len(state) < 2]
        return Branch(state, [], children, tree[state][1], tree[state][0])

    rng = np.random.default_rng(0)
    cases = [(random_tree(rng), 2 * rng.random()) for _ in range(100)]
    found = [[each.state for each in select(branch((), tree), c)] for tree, c in cases]
    expect(found[0][:1] == [()], "The path begins with the root.")
    expect(len(found[0]) == 3, "Go on down to a branch with an untried move, or with no children.")
    for hint, bound in WRONG_BOUNDS.items():
        expect(found != [walk(tree, bound, c) for tree, c in cases], hint)
    assert found == [walk(tree, uct, c) for tree, c in cases]


@test_case(
    "select: stops in the right place",
    1,
    True,
    failure_message="Return the path from the root to the first branch with an untried move.",
)
def stops(select, Branch):
    path = []
    for depth in (3, 2, 1, 0):
        path.insert(0, Branch((0,) * depth, [1] if depth == 2 else [], path[:1], 4 - depth))
    found = list(select(path[0], 1))
    expect(found != path, "Stop at a branch that has an untried move, even if it has children.")
    assert found == path[:3]
    expect([each.visits for each in path] == [4, 3, 2, 1], "Selecting should change nothing.")


@test_case("steps: expand and back up", 1, True, failure_message="`expand` returns the new child.")
def expands_and_backs_up(expand, back_up, Branch):
    root, rng = Branch((3,), [0, 1, 2]), np.random.default_rng(0)
    for _ in range(3):
        back_up([root, expand(root, six_digits, rng)], -0.25)
    expect(len(root.children) == 3, "Add each new child to `branch.children`.")
    expect(len(root.untried) == 0, "Take the move out of `branch.untried`.")
    states = sorted(child.state for child in root.children)
    expect(
        states == [(3, 0), (3, 1), (3, 2)], "A child's state is its parent's, and one more move."
    )
    expect(
        all(len(child.untried) == 3 for child in root.children),
        "A child's untried moves are `moves(state)`.",
    )
    visits = [each.visits for each in (root, *root.children)]
    expect(visits == [3, 1, 1, 1], "Give every branch on the path one more visit.")
    totals = [each.total for each in (root, *root.children)]
    expect(totals == [-0.75, -0.25, -0.25, -0.25], "Add the reward to each branch's total.")
    firsts = {expand(Branch((), [0, 1, 2]), six_digits, rng).state for _ in range(40)}
    expect(len(firsts) == 3, "Choose the untried move at random, with `rng`.")


@test_case("steps: roll out", 1, True, failure_message="Return the finished state, as a tuple.")
def rolls_out(roll_out):
    rng = np.random.default_rng(0)
    found = [roll_out((2, 1), six_digits, rng) for _ in range(60)]
    expect({len(state) for state in found} == {6}, "Go on until `moves(state)` is empty.")
    choices = [set(column) for column in zip(*found, strict=True)]
    expect(choices[:2] == [{2}, {1}], "Begin from the state that is given.")
    expect(choices[2:] == [{0, 1, 2}] * 4, "Draw each move at random, from all of `moves(state)`.")


def searched(search, budget, c, seed):
    """What a search returns, and each state that it scored, with its reward."""
    scored = []

    def reward(state):
        state = tuple(map(int, state[:7]))
        scored.append((state, sum(state) / 12 + zlib.crc32(bytes(state)) / 2**34 - 2))
        return scored[-1][1]

    return search(six_digits, reward, budget, c, np.random.default_rng(seed)), scored


@test_case(
    "search: keeps its budget and its best",
    1,
    True,
    failure_message="Return the best state that was scored.",
)
def keeps_its_best(search):
    for seed in range(3):
        found, scored = searched(search, 60, 1.0, seed)
        expect(len(scored) == 60, "Make `budget` passes, and call `reward` exactly once in each.")
        expect(
            {len(state) for state, _ in scored} == {6},
            "Roll out: only a finished state has a reward.",
        )
        expect(found is not None, "Return the best state. Rewards can be below zero.")
        assert (tuple(found), max(reward for _, reward in scored)) in scored


def is_tree_search(scored, bound, c):
    """Whether MCTS could have scored these states in this order. Each shows its pass's path."""
    tree = {(): (0.0, 0)}
    for finished, reward in scored:
        depth = 0
        while depth < 6 and all((*finished[:depth], move) in tree for move in range(3)):
            bounds = bounds_below(finished[:depth], tree, bound, c)
            if bounds[finished[depth]] < max(bounds) - 1e-9:
                return False
            depth += 1
        if depth < 6 and finished[: depth + 1] in tree:  # a move was left untried
            return False
        for state in {finished[:length] for length in range(depth + 2)}:
            total, visits = tree.get(state, (0.0, 0))
            tree[state] = (total + reward, visits + 1)
    return True


@test_case(
    "search: is tree search",
    1,
    True,
    failure_message="The states that it scores are not those that MCTS would. Each pass selects with `c`, expands, rolls out and backs up, in one tree.",
)
def is_mcts(search):
    for c in (0.15, 0.6):
        _, scored = searched(search, 200, c, 0)
        expect(len(scored) >= 100, "Make `budget` passes, and call `reward` in each.")
        expect(
            {len(state) for state, _ in scored} == {6},
            "Roll out: only a finished state has a reward.",
        )
        if not is_tree_search(scored, uct, c):
            for hint, bound in WRONG_BOUNDS.items():
                expect(not is_tree_search(scored, bound, c), hint)
            raise AssertionError


@cache
def own_rewards(seed):
    talk, acts = Table(["bayes"] * 5, seed).play(0).statements[:7], possible_acts(2, 5)
    states = list(permutations(range(len(acts)), 2))
    talks = [[*talk, Statement(2, (acts[i], acts[j]))] for i, j in states]
    rewards = -np.delete(belief_model("selfplay").beliefs(talks, 5)[:, :, 2], 2, 1).sum(1)
    return states, rewards


@test_case(
    "numbers: are those of your game",
    2,
    True,
    failure_message="Check your ID, and score every ordered pair of different acts.",
)
def own_numbers(planned, optimum, average, own_seed):
    states, rewards = own_rewards(own_seed)
    ordered = rewards[[first < second for first, second in states]]
    slips = {
        "`average` is the mean, and not the median.": [rewards.max(), np.median(rewards)],
        "The best reward is the highest.": [rewards.min(), rewards.mean()],
        "Two acts in the other order are another state.": [ordered.max(), ordered.mean()],
        "Do not round them.": np.round([rewards.max(), rewards.mean()], 2),
    }
    expect_close([optimum, average], [rewards.max(), rewards.mean()], slips, 1e-4)
    expect(
        np.shape(planned) == (2,) and tuple(planned) in states,
        "`planned` is a state: the numbers of two different acts.",
    )
    is_good = rewards[states.index(tuple(planned))] > np.quantile(rewards, 0.9)
    expect(is_good, "`planned` is a poor state: take the one that your search returns.")
