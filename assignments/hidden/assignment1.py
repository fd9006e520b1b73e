"""The hidden tests of assignment 1, in Otter-Grader's format."""

from itertools import permutations

import numpy as np
from otter.test_files import test_case

from multimind.arena import Table, play_games

OK_FORMAT = False
name = "assignment1"
DECK = "werewolf werewolf villager villager seer robber troublemaker insomniac".split()
SMALL = "werewolf werewolf villager villager villager seer".split()


def chance_of(claim, card, deck):
    honest = 0.15 if card == "werewolf" else 0.96
    copies = 0 if claim == "werewolf" else deck.count(claim)
    return honest * (claim == card) + (1 - honest) * copies / (len(deck) - deck.count("werewolf"))


def true_prior(deck, n):
    worlds, counts = np.unique(list(permutations(deck, n)), axis=0, return_counts=True)
    return dict(zip(map(tuple, worlds.tolist()), counts / counts.sum(), strict=True))


def true_chances(prior, deck, seat, card, claims):
    total, wolves = 0, 0
    for world, weight in prior.items():
        if world[seat] == card:
            for speaker in claims.keys() - {seat}:
                weight *= chance_of(claims[speaker], world[speaker], deck)
            total, wolves = total + weight, wolves + weight * np.equal(world, "werewolf")
    return wolves / total


@test_case("prior: has each world once", 1, True, failure_message="Try another size of table.")
def has_each_world(prior_of):
    assert all(set(prior_of(SMALL, n)) == set(true_prior(SMALL, n)) for n in (1, 3, 4))


@test_case("prior: weighs the worlds", 1, True, failure_message="Like cards make a world likelier.")
def weighs_the_worlds(prior_of):
    found = prior_of(SMALL, 3)
    assert all(np.isclose(found[world], p) for world, p in true_prior(SMALL, 3).items())


@test_case("likelihood: of a Werewolf", 1, True, failure_message="It owns up only by not bluffing.")
def of_a_werewolf(likelihood):
    for deck in (DECK, SMALL):
        found = [likelihood(claim, "werewolf", deck) for claim in deck]
        assert np.allclose(found, [chance_of(claim, "werewolf", deck) for claim in deck])


@test_case("likelihood: of the others", 1, True, failure_message="A bluff may hit the truth.")
def of_the_others(likelihood):
    for card in SMALL[2:]:
        found = [likelihood(claim, card, SMALL) for claim in SMALL]
        assert np.allclose(found, [chance_of(claim, card, SMALL) for claim in SMALL])


@test_case("listener: hears claims", 1, True, failure_message="Multiply all in, then normalise.")
def hears_claims(werewolf_chances):
    for claims in ({0: "seer", 1: "seer"}, {0: "villager", 1: "werewolf", 3: "seer"}):
        asked = (true_prior(SMALL, 4), SMALL, 2, "villager", claims)
        assert np.allclose(true_chances(*asked), werewolf_chances(*asked))


@test_case(
    "listener: knows itself", 1, True, failure_message="Skip its own claim, and keep its card."
)
def knows_itself(werewolf_chances):
    for card, claim in [("werewolf", "seer"), ("seer", "werewolf")]:
        asked = (true_prior(SMALL, 3), SMALL, 1, card, {1: claim, 2: "seer"})
        assert np.allclose(true_chances(*asked), werewolf_chances(*asked))


@test_case(
    "numbers: are those of your games", 2, True, failure_message="Check your ID, and the means."
)
def own_numbers(on_werewolves, on_the_rest, own_seed):
    found, prior, given = [float(on_the_rest), float(on_werewolves)], true_prior(DECK, 5), ([], [])
    for game in play_games(Table(["bayes"] * 5, own_seed), 100, progress=False):
        claims = {s.speaker: str(s.report.role) for s in game.statements[::-1] if s.report}
        chances = true_chances(prior, DECK, 0, str(game.dealt[0]), claims)
        for seat in range(1, 5):
            given[game.final[seat] == "werewolf"].append(chances[seat])
    assert np.allclose(found, [np.mean(each) for each in given], rtol=0, atol=1e-5)
