"""The visible checks of assignment 2, in Otter-Grader's format. An argument is a notebook's variable."""

import numpy as np
from otter.test_files import test_case

OK_FORMAT = False
name = "assignment2"
PRIOR, NAIVE = np.array([0.25, 0.5, 0.25]), np.array([[0.5, 0.5], [1, 0], [0, 1]])
COSTS, PAIR = np.array([[0, 0], [0, 0.3], [0.3, 0]]), [NAIVE, np.array([[0.9, 0.1]] * 3)]


def near(found, wanted):
    assert found is not ... and np.shape(found) == np.shape(wanted), f"Expected {wanted}."
    assert np.allclose(found, wanted, atol=0.001), f"Expected {wanted}, not {found}."


@test_case("replies: the listener", failure_message="Any of the cards may have made a claim.")
def the_listener(suspicion_of):
    near(suspicion_of(np.array([[0.5, 0.5], [1, 0], [0.2, 0.8]]), PRIOR), [0.185, 0.385])


@test_case(
    "replies: the speaker", failure_message="Each row has its own costs and its own softmax."
)
def the_speaker(reply_to):
    wanted = [[0.731, 0.269], [0.924, 0.076], [0.378, 0.622]]
    near(reply_to(np.array([0.185, 0.385]), COSTS, 5), wanted)


@test_case("ladder: its length", failure_message="Return a list that begins with `naive`.")
def its_length(ladder_of):
    assert np.shape(ladder_of(NAIVE, PRIOR, COSTS, 5, 1.5, 3)) == (4, 3, 2), "Expected four tables."


@test_case("ladder: its Werewolves", failure_message="Mix the lower speakers by tau**j / j!.")
def its_werewolves(ladder_of):
    speakers = ladder_of(NAIVE, PRIOR, COSTS, 12, 1.5, 3)
    near([float(speaker[0][0]) for speaker in speakers], [0.5, 0.832, 0.471, 0.622])


@test_case("learning: a card is shown", failure_message="Use that card's row. Card 0 is not None.")
def a_card_is_shown(belief_after):
    near(belief_after(np.array([0.5, 0.5]), PAIR, PRIOR, [(0, 1)]), [0.833, 0.167])


@test_case("learning: it stays hidden", failure_message="Weigh each card's row by the prior.")
def it_stays_hidden(belief_after):
    near(belief_after(np.array([0.5, 0.5]), PAIR, PRIOR, [(None, 1)]), [0.789, 0.211])


@test_case("bluffs: one game", failure_message="Return the total, and a list of claims.")
def one_game(best_bluffs):
    total, claims = best_bluffs(np.array([1.0, 0.0]), PAIR, PRIOR, [1])
    assert np.isclose(total, 0.2) and list(claims) == [0], f"Got {total} and {claims}."


@test_case("bluffs: looks ahead", failure_message="Try every claim, and not only the cheapest.")
def looks_ahead(best_bluffs):
    speakers = [np.array([[p, 1 - p], [1, 0], [0, 1]]) for p in (0.9, 0.1)]
    total, claims = best_bluffs(np.array([0.5, 0.5]), speakers, PRIOR, [1, 10])
    about = f"In the example, expected 1.159 and [1, 0], not {total} and {claims}."
    assert abs(total - 1.159) < 0.001 and list(claims) == [1, 0], about


@test_case("bluffs: your listener", failure_message="Each is a total over the five games.")
def your_listener(lowest, greedy):
    assert 1 < lowest < greedy < 5, "The greedy way should pay more than the best one."
