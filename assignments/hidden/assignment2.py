"""The hidden tests of assignment 2, in Otter-Grader's format."""

from itertools import product

import numpy as np
from otter.test_files import test_case
from scipy.special import softmax
from scipy.stats import poisson

from multimind.grading import expect, expect_close

OK_FORMAT = False
name = "assignment2"
PRIOR, NAIVE = np.array([0.25, 0.5, 0.25]), np.array([[0.5, 0.5], [1, 0], [0, 1]])
COSTS = np.array([[0, 0], [0, 0.3], [0.3, 0]])


def random_game(seed):
    """A belief in five levels, their speakers, a prior and costs, for four cards and three claims."""
    rng = np.random.default_rng(seed)
    speakers = list(rng.dirichlet([1, 1, 1], (5, 4)))
    return rng.dirichlet([3] * 5), speakers, rng.dirichlet([5] * 4), rng.random((4, 3)) / 2


def true_suspicion(speaker, prior):
    products = prior[:, None] * speaker
    return products[0] / products.sum(0)


@test_case(
    "replies: the listener", 1, True, failure_message="Take the Werewolf's share of a column."
)
def the_listener(suspicion_of):
    _, (speaker, *_), prior, _ = random_game(0)
    wolf = prior[0] * speaker[0]
    slips = {
        "Weigh each card by its prior.": true_suspicion(speaker, np.ones(4)),
        "The innocent may lie too: use their rows.": wolf / (wolf + prior[1:]),
        "Divide by the total of the products for that claim.": wolf,
    }
    expect_close(suspicion_of(speaker, prior), true_suspicion(speaker, prior), slips)


@test_case("replies: the speaker", 1, True, failure_message="Return an array [card, claim].")
def the_speaker(reply_to):
    suspicion, costs = np.array([0.1, 0.5, 0.3]), random_game(0)[3]
    scores = -7 * (suspicion + costs)
    slips = {
        "Add each holder's own costs to the suspicion.": softmax(scores + 7 * costs, 1),
        "The rationality multiplies the cost too.": softmax(-7 * suspicion - costs, 1),
        "A speaker wants less suspicion, and not more.": softmax(-scores, 1),
        "Take the softmax of each row, and not of each column.": softmax(scores, 0),
        "Take the softmax of each row, and not of the whole table.": softmax(scores),
    }
    expect_close(reply_to(suspicion, costs, 7), softmax(scores, 1), slips)


def true_ladder(naive, prior, costs, rationality, tau, top, weigh=poisson.pmf, is_late=False):
    """With `is_late`, it mixes the suspicions and not the speakers."""
    speakers = [naive]
    for level in range(1, top + 1):
        weights = weigh(np.arange(level), tau)
        suspicion = true_suspicion(np.tensordot(weights, speakers, 1), prior)
        if is_late:
            suspicion = np.average([true_suspicion(s, prior) for s in speakers], 0, weights)
        speakers.append(softmax(-rationality * (suspicion + costs), 1))
    return speakers


def expect_ladder(ladder_of, *game):
    found = [np.array(speaker, float) for speaker in ladder_of(*game)]
    expect(len(found) == game[-1] + 1, "Return every level from 0 to `top`, with both ends.")
    weighings = {
        "The mix is not even: level j weighs tau**j / j!.": lambda j, tau: np.ones(len(j)),
        "Reply to a mix of all the lower levels.": lambda j, tau: 1.0 * (j == j[-1]),
        "Divide each weight by the factorial of its level.": lambda j, tau: tau**j,
    }
    slips = {hint: true_ladder(*game, weigh) for hint, weigh in weighings.items()}
    slips["Mix the speakers, and not their suspicions."] = true_ladder(*game, is_late=True)
    expect_close(found, true_ladder(*game), slips)


LADDER = "Each level replies to the suspicion of the mix of those below it."


@test_case("ladder: its first steps", 1, True, failure_message=LADDER)
def its_first_steps(ladder_of):
    expect_ladder(ladder_of, NAIVE, PRIOR, COSTS, 9, 2.0, 2)


@test_case("ladder: thirty levels", 1, True, failure_message=LADDER)
def thirty_levels(ladder_of):
    _, speakers, prior, costs = random_game(1)
    expect_ladder(ladder_of, speakers[0], prior, costs, 6, 3.5, 30)


def true_belief(belief, speakers, prior, games):
    for card, claim in games:
        cards = prior if card is None else np.eye(len(prior))[card]
        belief = belief * (np.array(speakers)[:, :, claim] @ cards)
    return belief / belief.sum()


def expect_belief(belief_after, games):
    belief, speakers, prior, _ = random_game(2)
    found = belief_after(belief, speakers, prior, games)
    expect(abs(sum(found) - 1) < 1e-6, "Make the probabilities sum to one.")

    def given(games, belief=belief, prior=prior):
        return true_belief(belief, speakers, prior, games)

    slips = {
        "Start from `belief`.": given(games, belief=np.ones(5)),
        "Multiply in every game, and not only the last.": given(games[-1:]),
        "Card 0 is the Werewolf: test `card is None`.": given([(c or None, k) for c, k in games]),
        "A claim is evidence even if the card stays hidden.": given(
            [game for game in games if game[0] is not None]
        ),
        "Weigh a hidden card's rows by the prior.": given(games, prior=np.ones(4)),
    }
    expect_close(found, given(games), slips)


@test_case("learning: from shown cards", 1, True, failure_message="Use each level's [card, claim].")
def from_shown_cards(belief_after):
    expect_belief(belief_after, [(0, 2), (3, 1), (1, 0), (0, 2)])


@test_case("learning: from hidden ones", 1, True, failure_message="Weigh the rows by the prior.")
def from_hidden_ones(belief_after):
    expect_belief(belief_after, [(None, 2), (2, 1), (None, 0)])


def suspicion_after(claims, belief, speakers, prior):
    belief = true_belief(belief, speakers, prior, [(0, claim) for claim in claims])
    return true_suspicion(np.tensordot(belief, speakers, 1), prior)


def total_of(claims, stakes, *game):
    paid = [suspicion_after(claims[:n], *game)[claim] for n, claim in enumerate(claims)]
    return np.dot(paid, stakes)


def true_totals(stakes, *game):
    """The lowest total of all the lists of claims, and the greedy one's."""
    greedy, choices = [], range(game[1][0].shape[1])
    for _ in stakes:
        greedy.append(suspicion_after(greedy, *game).argmin())
    plans = product(choices, repeat=len(stakes))
    return min(total_of(each, stakes, *game) for each in plans), total_of(greedy, stakes, *game)


@test_case(
    "bluffs: are the best",
    1,
    True,
    failure_message="A claim costs its suspicion times the stake, plus the lowest total from the belief that it leads to.",
)
def are_the_best(best_bluffs):
    for seed in range(3, 11):
        game, stakes = random_game(seed)[:3], [1, 3, 2, 9]
        (total, claims), (lowest, greedy) = best_bluffs(*game, stakes), true_totals(stakes, *game)
        slips = {
            "The listener learns after each game.": 15 * suspicion_after([], *game).min(),
            "Multiply each game's suspicion by its stake.": true_totals([1] * 4, *game)[0],
            "That is the greedy way. Try every claim, with all that can follow it.": greedy,
        }
        expect_close(total, lowest, slips)
        is_right = len(claims) == 4 and np.isclose(total_of(list(claims), stakes, *game), lowest)
        expect(is_right, "The total is right. List its claims from the first game to the last.")


@test_case(
    "bluffs: against your listener",
    1,
    True,
    failure_message="Check your ID, the ladder's four levels, and the five stakes.",
)
def own_numbers(lowest, greedy, own_seed):
    start = np.random.default_rng(own_seed).dirichlet([4, 4, 4, 4])
    game = start, true_ladder(NAIVE, PRIOR, COSTS, 20, 1.5, 3), PRIOR
    wanted = np.array(true_totals([1, 1, 1, 1, 10], *game))
    slips = {
        "The listener learns from the greedy claims too.": [
            wanted[0],
            14 * suspicion_after([], *game).min(),
        ],
        "Do not round them.": wanted.round(2),
        "Do not round them, even to three places.": wanted.round(3),
    }
    expect_close([lowest, greedy], wanted, slips)
