"""The visible checks of assignment 1, in Otter-Grader's format. An argument is a notebook's variable."""

import numpy as np
from otter.test_files import test_case

OK_FORMAT = False
name = "assignment1"
DECK = ["werewolf", "seer", "villager", "villager"]


@test_case("prior: a dict", failure_message="Return a dict whose keys are tuples of cards.")
def is_a_dict(prior_of):
    found = prior_of(DECK, 2)
    assert isinstance(found, dict) and len(found) == 7, f"Two seats and {DECK} have 7 worlds."


@test_case("prior: weights", failure_message="Count the orders of the deck that give each world.")
def weights(prior_of):
    found = prior_of(DECK, 2)["seer", "villager"]
    assert np.isclose(found, 1 / 6), f"('seer', 'villager') from {DECK} has 1/6, not {found}."


@test_case(
    "likelihood: a lie", failure_message="A bluffer draws from the cards that are not Werewolves."
)
def a_lie(likelihood):
    found = likelihood("villager", "werewolf", DECK)
    assert found is not ... and np.isclose(found, 0.85 * 2 / 3), f"Expected 0.567, not {found}."


@test_case("likelihood: the truth", failure_message="Add the chance that a bluff hits the truth.")
def the_truth(likelihood):
    found = likelihood("seer", "seer", DECK)
    assert np.isclose(found, 0.96 + 0.04 / 3), f"Expected 0.973, not {found}."


@test_case("likelihood: a confession", failure_message="Nobody claims a Werewolf as a bluff.")
def a_confession(likelihood):
    found = [likelihood("werewolf", card, DECK) for card in ("werewolf", "seer")]
    assert np.allclose(found, [0.15, 0]), f"Expected 0.15 and 0, not {found}."


@test_case("listener: silence", failure_message="Keep the worlds with your card, and normalise.")
def silence(werewolf_chances, prior_of):
    found = werewolf_chances(prior_of(DECK, 2), DECK, 0, "seer", {})
    assert found is not ... and np.allclose(found, [0, 1 / 3]), f"Expected [0, 1/3], not {found}."


@test_case("listener: a claim", failure_message="In each world, use the speaker's card there.")
def a_claim(werewolf_chances, prior_of):
    found = werewolf_chances(prior_of(DECK, 2), DECK, 0, "seer", {1: "seer"})
    assert np.allclose(found, [0, 0.914], atol=0.001), f"Expected [0, 0.914], not {found}."


@test_case("numbers: their range", failure_message="Each is one mean of probabilities.")
def their_range(on_werewolves, on_the_rest):
    assert 0.1 < on_werewolves < 0.8 and 0.1 < on_the_rest < 0.5, "Is Ann left out?"
