"""The hidden tests of assignment 3, in Otter-Grader's format."""

import zlib
from collections import Counter
from functools import cache
from itertools import product

import numpy as np
from otter.test_files import test_case
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, softmax

from multimind.arena import Table
from multimind.game import Statement, possible_acts
from multimind.grading import expect, expect_close
from multimind.reasoner import belief_model

OK_FORMAT = False
name = "assignment3"


def replies_of(rationality):
    rng = np.random.default_rng(0)
    rewards = -rng.random((60, 4)) / 2
    return rewards, (rng.gumbel(size=(60, 4)) - rationality * rewards).argmax(1)


def true_loss(rationality, rewards, chosen, axis=1):
    return -log_softmax(-rationality * rewards, axis)[range(len(chosen)), chosen].mean()


def true_fit(rewards, chosen):
    return minimize_scalar(true_loss, bounds=(0, 50), args=(rewards, chosen)).x


@test_case("rival: the loss", 1, True, failure_message="Take -ln of each chosen reply's chance.")
def the_loss(reply_loss):
    seen = replies_of(4)
    slips = {
        "The rival favours low rewards.": true_loss(-7, *seen),
        "Take the mean over the cases, and not the sum.": 60 * true_loss(7, *seen),
        "Take the softmax of each row, and not of the whole array.": true_loss(7, *seen, None),
        "The loss is minus the logarithm.": -true_loss(7, *seen),
    }
    expect_close(reply_loss(7, *seen), true_loss(7, *seen), slips, 1e-5)


@test_case("rival: the fit", 1, True, failure_message="Return the rationality of the lowest loss.")
def the_fit(fit_rival):
    for seen in map(replies_of, (3, 11, 28, -5)):
        error = abs(fit_rival(*seen) - true_fit(*seen))
        expect(not 0.1 < error < 1, "That is close, but not within 0.1: try a finer grid.")
        assert error <= 0.1


def luck(state):
    return zlib.crc32(bytes(map(int, state))) / 2**32


def true_worth(state, moves, turns):
    """`turns` has two functions of the next states' worths: the speaker's, and the rival's."""
    worths = np.array([true_worth((*state, move), moves, turns) for move in moves(state)])
    return turns[len(state) % 2](worths) if len(worths) else -luck(state)


def expect_worths(worth_of, moves, states):
    def reward(state):
        return np.nan if moves(state) else -luck(state)

    def soft(worths, rationality=6):
        return np.average(worths, weights=np.exp(-rationality * worths))

    def worths(*turns):
        return [true_worth(state, moves, turns) for state in states]

    slips = {
        "The rival does not help the speaker.": worths(max, max),
        "The rival favours low worths.": worths(max, lambda each: soft(each, -6)),
        "The rival does not always find its best reply: use its softmax.": worths(max, min),
        "Weigh the replies by the rival's softmax.": worths(max, np.mean),
        "It is the speaker's turn when the state's length is even.": worths(soft, max),
        "The speaker takes its best move.": worths(soft, soft),
    }
    expect_close([worth_of(state, moves, reward, 6) for state in states], worths(max, soft), slips)


WORTH = "Find the worth of each next state, and see whose turn it is."


@test_case("worth: of one exchange", 1, True, failure_message=WORTH)
def of_one_exchange(worth_of):
    expect_worths(worth_of, lambda state: [4, 7, 9] if len(state) < 2 else [], [(), (7,), (7, 4)])


@test_case("worth: of a longer game", 1, True, failure_message=WORTH)
def of_a_longer_game(worth_of):
    def until_five(state):
        return [1, 2] if sum(state) < 5 else []

    expect_worths(worth_of, until_five, [(), (1,), (2, 1)])


def uct(mean, bonus, depth):
    """The bound of a child, whose parent's state has the length `depth`."""
    return (-1) ** depth * mean + bonus


WRONG_BOUNDS = {
    "At the rival's turn, use minus the mean.": lambda mean, bonus, depth: mean + bonus,
    "The parent's state says whose turn it is, and even is the speaker's.": lambda mean, bonus, depth: (
        uct(mean, bonus, depth + 1)
    ),
    "The rival explores too: only the mean changes its sign.": lambda mean, bonus, depth: (
        (-1) ** depth * (mean + bonus)
    ),
    "Add the bonus for being little tried.": lambda mean, bonus, depth: uct(mean, 0, depth),
}


def bounds_below(state, tree, bound, c):
    """`tree` has the total and the visits of each state."""
    totals, visits = np.transpose([tree[*state, move] for move in range(3)])
    return bound(totals / visits, c * np.sqrt(np.log(tree[state][1]) / visits), len(state))


def random_tree(rng):
    """Three moves deep."""
    leaves = {state: int(rng.integers(1, 12)) for state in product(range(3), repeat=3)}
    tree = {state: (n * rng.normal(0, 0.3), n) for state, n in leaves.items()}
    for state in (each for depth in (2, 1, 0) for each in product(range(3), repeat=depth)):
        below = [tree[*state, move] for move in range(3)]
        tree[state] = (sum(total for total, _ in below), sum(n for _, n in below))
    return tree


def walk(tree, bound, c):
    path = [()]
    for _ in range(3):
        path.append((*path[-1], int(np.argmax(bounds_below(path[-1], tree, bound, c)))))
    return path


@test_case("duel: selects", 1, True, failure_message="Check each term of the bound.")
def selects(select_for_two, Branch):
    def branch(state, tree):
        children = [branch((*state, move), tree) for move in range(3) if len(state) < 3]
        return Branch(state, [], children, tree[state][1], tree[state][0])

    rng = np.random.default_rng(0)
    cases = [(random_tree(rng), 2 * rng.random()) for _ in range(20)]
    found = [[each.state for each in select_for_two(branch((), tree), c)] for tree, c in cases]
    expect(found[0][:1] == [()], "The path begins with the root.")
    for hint, bound in WRONG_BOUNDS.items():
        expect(found != [walk(tree, bound, c) for tree, c in cases], hint)
    assert found == [walk(tree, uct, c) for tree, c in cases]
    half_tried = Branch((), [1], [Branch((0,), [], [], 1, 0.0)], 1, 0.0)
    expect(len(select_for_two(half_tried, 1)) == 1, "Stop at a branch that has an untried move.")


def is_tree_search(scored, bound, c):
    """Whether MCTS could have scored these states in this order. Each shows its pass's path."""
    tree = {(): (0.0, 0)}
    for finished in scored:
        depth = 0
        while depth < 4 and all((*finished[:depth], move) in tree for move in range(3)):
            bounds = bounds_below(finished[:depth], tree, bound, c)
            if bounds[finished[depth]] < max(bounds) - 1e-9:
                return False
            depth += 1
        if depth < 4 and finished[: depth + 1] in tree:  # a move was left untried
            return False
        for state in {finished[:length] for length in range(depth + 2)}:
            total, visits = tree.get(state, (0.0, 0))
            tree[state] = (total + duel_reward(finished), visits + 1)
    return True


def duel_reward(state):
    """The first move 0 leads to the best rewards, and to the worst."""
    return -luck(state) / 4 - [[0, 0, 1], [0.3, 0.4, 0.3], [0.6, 0.5, 0.5]][state[0]][state[1]]


def searched(first_move, budget, c):
    """The move that a search returns, and the states that it scored."""
    scored = []

    def reward(state):
        scored.append(tuple(map(int, state)))
        return duel_reward(scored[-1]) if len(state) == 4 else 0.0

    def moves(state):
        return [0, 1, 2] if len(state) < 4 else []

    return first_move(moves, reward, budget, c, np.random.default_rng(0)), scored


@test_case(
    "duel: searches",
    1,
    True,
    failure_message="The states that it scores are not those that MCTS would. Each pass selects with `c`, expands, rolls out and backs up, in one tree.",
)
def searches(first_move):
    for budget, c in ((120, 0.3), (200, 0.8)):
        found, scored = searched(first_move, budget, c)
        expect(len(scored) == budget, "Make `budget` passes, and call `reward` once in each.")
        expect(set(map(len, scored)) == {4}, "Roll out: only a finished state has a reward.")
        if not is_tree_search(scored, uct, c):
            for hint, bound in WRONG_BOUNDS.items():
                expect(not is_tree_search(scored, bound, c), hint)
            raise AssertionError
        visits = Counter(state[0] for state in scored)
        expect(found in (0, 1, 2), "Return a move, and not a state or a branch.")
        expect(visits[found] == max(visits.values()), "Return the root's most visited move.")


@cache
def own_game(seed):
    """The rewards [act, reply], and Dee's past replies, as the notebook draws them."""
    talk = Table(["bayes"] * 5, seed).play(0).statements[:7]
    pairs = product(possible_acts(2, 5), possible_acts(3, 5))
    talks = [[*talk, Statement(2, (act,)), Statement(3, (reply,))] for act, reply in pairs]
    beliefs = belief_model("selfplay").beliefs(talks, 5)
    rewards = -beliefs[:, [0, 1, 3, 4], 2].astype(float).sum(1).reshape(38, 38)
    rng = np.random.default_rng(seed)
    past = rewards[rng.integers(38, size=200)]
    return rewards, past, (rng.gumbel(size=(200, 38)) - rng.uniform(5, 15) * past).argmax(1)


@test_case("table: your rival", 1, True, failure_message="Check your ID, and fit all 200 replies.")
def own_rival(fitted, own_seed):
    expect_close(fitted, true_fit(*own_game(own_seed)[1:]), tolerance=0.1)


@test_case("table: your acts", 1, True, failure_message="Check your ID, and whose act each is.")
def own_numbers(fitted, hoped, careless, wary, own_seed):
    rewards = own_game(own_seed)[0]
    at_random, against = rewards.mean(1), (softmax(-fitted * rewards, 1) * rewards).sum(1)
    wanted = np.array([at_random.max(), against[at_random.argmax()], against.max()])
    slips = {
        "A Dee who replies at random has a rationality of 0.": [rewards.max(), *wanted[1:]],
        "The careless Cy chooses as if Dee replied at random.": wanted[[0, 2, 2]],
        "Do not round them.": wanted.round(2),
    }
    expect_close([hoped, careless, wary], wanted, slips, 1e-4)
