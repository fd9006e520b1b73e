"""The visible checks of assignment 1, in Otter-Grader's format. An argument is a notebook's variable."""

import numpy as np
from otter.test_files import test_case

OK_FORMAT = False
name = "assignment1"
W, R, T, S, V = "werewolf", "robber", "troublemaker", "insomniac", "villager"
DECK, EXAMPLE, SLEPT = [W, R, T, S, V, V], ((W, R, T, V), 0, (1, 3)), (V, None, V)
# Ann is a Villager. In the first world Cy robs her, and in the second Cy robs Bo, the Werewolf.
TWO_WORLDS = {((V, W, R), 0, None): 0.5, ((V, W, R), 1, None): 0.5}


@test_case("night: the example", failure_message="Rob first, and then swap. Seat 0 is not None.")
def the_example(after_night):
    found, wanted = after_night(EXAMPLE), ((R, V, T, W), (W, W, T, V))
    assert found == wanted, f"Expected the two tuples {wanted}, not {found}."


@test_case("night: an Insomniac", failure_message="Whoever was dealt the Insomniac looks last.")
def an_insomniac(after_night):
    found = after_night(((S, W, T), None, (0, 1)))[1]
    assert found == (W, W, T), f"Cy swaps Ann, the Insomniac, with a Werewolf. They saw {found}."


@test_case("worlds: their form", failure_message="Each key is (dealt, robbed, swapped).")
def their_form(worlds_of):
    found = worlds_of([W, R, V], 3)
    assert isinstance(found, dict) and len(found) == 12, "Six deals and two victims make 12 worlds."


@test_case("worlds: the example", failure_message="Share a deal's probability among its nights.")
def its_prior(worlds_of):
    found = worlds_of(DECK, 4).get(EXAMPLE, 0)
    assert np.isclose(found, 1 / 1620), f"EXAMPLE has 1/1620, or 0.000617, not {found}."


@test_case("stories: a Robber's bluff", failure_message="Lying goes by the card last seen.")
def a_robbers_bluff(posterior_of):
    found = posterior_of(dict(TWO_WORLDS), 0, SLEPT, {2: SLEPT})
    assert isinstance(found, dict), "Return a dict."
    found = [found.get(world, 0) for world in TWO_WORLDS]
    about = "Cy, the Robber, took a Villager or a Werewolf, and says that it slept."
    assert np.allclose(found, [4 / 89, 85 / 89]), f"{about} Expected 0.045 and 0.955, not {found}."


@test_case("stories: who is a Werewolf", failure_message="Use the cards that they end with.")
def who_is_a_werewolf(wolf_chances):
    found = wolf_chances(dict(TWO_WORLDS))
    about = "Cy robbed Ann or Bo, the Werewolf, on the toss of a coin."
    assert found is not ... and np.allclose(found, [0, 0.5, 0.5]), f"{about} Got {found}."


@test_case("minds: a false belief", failure_message="The other player starts from the prior.")
def a_false_belief(second_order):
    found = second_order(dict(TWO_WORLDS), 2, (R, 1, W), 1, {})
    about = "Cy took Bo's Werewolf card, but Bo thinks it as likely that Cy robbed Ann."
    assert found is not ... and np.allclose(found, [0, 0.5, 0.5]), f"{about} Got {found}."


@test_case("minds: your games", failure_message="Keep only the entry for Ann, who is in seat 0.")
def your_games(expected):
    assert np.shape(expected) == (8,), "`expected` has one number for each of the eight games."
