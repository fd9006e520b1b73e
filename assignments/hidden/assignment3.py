"""The hidden tests of assignment 3, in Otter-Grader's format."""

from itertools import permutations

import numpy as np
from otter.test_files import test_case

from multimind.arena import Table
from multimind.game import Statement, possible_acts
from multimind.reasoner import belief_model

OK_FORMAT = False
name = "assignment3"


def eight_digits(state):
    return [0, 1, 2, 3] if len(state) < 8 else []


@test_case("select: follows the bound", 1, True, failure_message="Check each term of the bound.")
def follows_the_bound(select, Branch):
    rng = np.random.default_rng(0)
    for _ in range(200):
        visits, means, c = rng.integers(1, 30, 4), rng.normal(0, 0.2, 4), rng.random()
        children = [Branch((i,), [], [], int(n), n * means[i]) for i, n in enumerate(visits)]
        root = Branch((), [], children, int(visits.sum()))
        best = np.argmax(means + c * np.sqrt(np.log(visits.sum()) / visits))
        assert select(root, c) == [root, children[best]]


@test_case("select: stops in the right place", 1, True, failure_message="Stop at an untried move.")
def stops(select, Branch):
    path = [Branch((0,) * depth, [1] if depth == 2 else [], [], 4 - depth) for depth in range(4)]
    for parent, child in zip(path, path[1:], strict=False):
        parent.children.append(child)
    assert select(path[0], 1) == path[:3] and path[0].visits == 4


@test_case(
    "steps: expand and back up", 1, True, failure_message="Use each move once; add rewards up."
)
def expands_and_backs_up(expand, back_up, Branch):
    root, rng = Branch((3,), [0, 1, 2, 3]), np.random.default_rng(0)
    for _ in range(4):
        back_up([root, expand(root, eight_digits, rng)], -0.25)
    assert sorted(child.state for child in root.children) == [(3, i) for i in range(4)]
    assert (root.visits, root.total, root.untried) == (4, -1, [])
    assert all((c.visits, c.total, len(c.untried)) == (1, -0.25, 4) for c in root.children)


@test_case("steps: roll out", 1, True, failure_message="Finish the state, with random moves.")
def rolls_out(roll_out):
    rng = np.random.default_rng(0)
    found = np.array([roll_out((3, 1), eight_digits, rng) for _ in range(100)])
    assert [len(set(column)) for column in found.T] == [1, 1, 4, 4, 4, 4, 4, 4]


@test_case(
    "search: keeps its budget and its best", 1, True, failure_message="Return the best scored."
)
def keeps_its_best(search):
    rng, scored = np.random.default_rng(0), []

    def reward(state):
        scored.append((-1 - hash(tuple(map(int, state))) % 9973 / 9973, state))
        return scored[-1][0]

    found = search(eight_digits, reward, 150, 1.0, rng)
    assert len(scored) == 150 and {len(state) for _, state in scored} == {8}
    assert (max(scored)[0], found) in scored


@test_case(
    "search: beats drawing at random", 1, True, failure_message="Is the new child backed up?"
)
def beats_random(search):
    """Of 65,536 states, 45 come within two of the best. 400 draws find one a quarter of the time."""
    rngs = np.random.default_rng(0).spawn(20)
    found = [search(eight_digits, lambda state: sum(state) / 24, 400, 0.15, rng) for rng in rngs]
    assert np.mean([sum(state) for state in found]) > 22.3


@test_case(
    "numbers: are those of your game", 2, True, failure_message="Check your ID, and all three."
)
def own_numbers(planned, optimum, average, own_seed):
    found = [float(optimum), float(average)]
    talk, acts = Table(["bayes"] * 5, own_seed).play(0).statements[:7], possible_acts(2, 5)
    states = list(permutations(range(len(acts)), 2))
    talks = [[*talk, Statement(2, (acts[i], acts[j]))] for i, j in states]
    rewards = -np.delete(belief_model("selfplay").beliefs(talks, 5)[:, :, 2], 2, 1).sum(1)
    assert np.allclose(found, [rewards.max(), rewards.mean()], rtol=0, atol=1e-4)
    assert rewards[states.index(tuple(planned))] > np.quantile(rewards, 0.9)
