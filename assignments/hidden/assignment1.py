"""The hidden tests of assignment 1, in Otter-Grader's format."""

from collections import Counter
from functools import cache
from itertools import permutations

import numpy as np
from otter.test_files import test_case

from multimind.arena import Table, play_games
from multimind.grading import expect, expect_close

OK_FORMAT = False
name = "assignment1"
DECK = "werewolf werewolf villager villager seer robber troublemaker insomniac".split()
SMALL = "werewolf werewolf villager villager villager seer".split()


def chance_of(claim, card, deck, drawn=None, by_accident=True, among=None, confession=0):
    """`drawn` has the cards that a bluffer draws from. The other options are slips too."""
    drawn = drawn or [each for each in deck if each != "werewolf"]
    honest = 0.15 if card == "werewolf" else 0.96
    if claim == card and not by_accident:
        return honest
    bluff = drawn.count(claim) / (among or len(drawn)) + confession * (claim == "werewolf")
    return honest * (claim == card) + (1 - honest) * bluff


def true_prior(deck, n):
    ways = Counter(permutations(deck, n))
    return {world: count / ways.total() for world, count in ways.items()}


def true_chances(prior, deck, seat, card, claims, normalised=True):
    """With `card=None`, the listener does not know its own."""
    worlds = [world for world in prior if card in (None, world[seat])]
    weights = np.array([prior[world] for world in worlds])
    for speaker, claim in claims.items():
        chances = {each: chance_of(claim, each, deck) for each in deck}
        weights = weights * [1 if speaker == seat else chances[w[speaker]] for w in worlds]
    return weights @ (np.array(worlds) == "werewolf") / (weights.sum() if normalised else 1)


@test_case("prior: has each world once", 1, True, failure_message="Return a dict from tuples.")
def has_each_world(prior_of):
    for n in (3, 1, 4):
        found, wanted = {w for w, p in prior_of(SMALL, n).items() if p}, set(true_prior(SMALL, n))
        expect(
            all(isinstance(w, tuple) and len(w) == n for w in found),
            "A world is a tuple with a card for each of `n_players`.",
        )
        expect(found <= wanted, "Some worlds use a card more often than the deck has it.")
        expect(
            found == wanted,
            "Some worlds are missing. The same cards in other seats are another world.",
        )


@test_case(
    "prior: weighs the worlds", 1, True, failure_message="Count the deals that give each world."
)
def weighs_the_worlds(prior_of):
    found, wanted = prior_of(SMALL, 3), true_prior(SMALL, 3)
    expect(abs(sum(found.values()) - 1) < 1e-6, "The probabilities should sum to one.")
    slips = {"Like cards make a world likelier.": [1 / len(wanted)] * len(wanted)}
    expect_close([found.get(world, 0) for world in wanted], list(wanted.values()), slips)


def expect_likelihoods(likelihood, cards, deck):
    def table(**how):
        return [[chance_of(claim, card, deck, **how) for claim in deck] for card in cards]

    slips = {
        "A bluffer draws from the cards, not from the roles.": table(
            drawn=sorted(set(deck) - {"werewolf"})
        ),
        "A bluffer never draws a Werewolf card.": table(drawn=deck),
        "Divide by the number of cards that are not Werewolves.": table(among=len(deck)),
        "Here a bluff is never a Werewolf: leave out chapter 3's 0.02.": table(confession=0.02),
        "Count the innocent cards of the deck that is passed in.": table(among=6),
        "A bluff may hit the truth.": table(by_accident=False),
        "Use the deck that is passed in, and not `DECK`.": table(drawn=DECK[2:]),
    }
    expect_close(
        [[likelihood(claim, card, deck) for claim in deck] for card in cards], table(), slips
    )


@test_case(
    "likelihood: of a Werewolf",
    1,
    True,
    failure_message="It bluffs with the probability 0.85, and owns up only by not bluffing.",
)
def of_a_werewolf(likelihood):
    for deck in (DECK, SMALL):
        expect_likelihoods(likelihood, ["werewolf"], deck)


@test_case(
    "likelihood: of the others", 1, True, failure_message="They bluff with the probability 0.04."
)
def of_the_others(likelihood):
    expect_likelihoods(likelihood, ["villager", "seer"], SMALL)


def expect_chances(werewolf_chances, n, seat, card, claims):
    prior = true_prior(SMALL, n)
    last = dict([max(claims.items())])
    slips = {
        "Make the weights sum to one.": true_chances(prior, SMALL, seat, card, claims, False),
        "Keep only the worlds in which the listener has its own card.": true_chances(
            prior, SMALL, seat, None, claims
        ),
        "Start from each world's prior probability.": true_chances(
            dict.fromkeys(prior, 1), SMALL, seat, card, claims
        ),
        "Multiply in every claim, and not only the last.": true_chances(
            prior, SMALL, seat, card, last
        ),
    }
    found = werewolf_chances(prior, SMALL, seat, card, claims)
    expect_close(found, true_chances(prior, SMALL, seat, card, claims), slips)


@test_case(
    "listener: hears claims",
    1,
    True,
    failure_message="Multiply in the likelihood of each claim, given the speaker's card in that world.",
)
def hears_claims(werewolf_chances):
    for claims in ({0: "seer", 1: "seer"}, {0: "villager", 1: "werewolf", 3: "seer"}):
        expect_chances(werewolf_chances, 4, 2, "villager", claims)


@test_case(
    "listener: knows itself", 1, True, failure_message="Skip its own claim, and keep its card."
)
def knows_itself(werewolf_chances):
    expect_chances(werewolf_chances, 3, 1, "werewolf", {0: "villager", 1: "seer", 2: "seer"})
    claims = {1: "werewolf", 2: "seer"}  # by our theory, a Seer never says this
    found = werewolf_chances(true_prior(SMALL, 3), SMALL, 1, "seer", claims)
    expect(np.isfinite(np.array(found, float)).all(), "Skip the listener's own claim.")
    expect_chances(werewolf_chances, 3, 1, "seer", claims)


@cache
def own_games(seed):
    """The listener's chances [games, seats], and who ended as a Werewolf."""
    prior, chances, wolves = true_prior(DECK, 5), [], []
    for game in play_games(Table(["bayes"] * 5, seed), 100, progress=False):
        claims = {s.speaker: str(s.report.role) for s in game.statements[::-1] if s.report}
        chances.append(true_chances(prior, DECK, 0, str(game.dealt[0]), claims))
        wolves.append([card == "werewolf" for card in game.final])
    return np.array(chances), np.array(wolves)


@test_case(
    "numbers: are those of your games",
    2,
    True,
    failure_message="Check your ID, your listener, and the means.",
)
def own_numbers(on_werewolves, on_the_rest, own_seed):
    chances, wolves = own_games(own_seed)
    given, guilty = chances[:, 1:], wolves[:, 1:]
    wanted = np.array([given[guilty].mean(), given[~guilty].mean()])
    by_game = [np.ma.array(given, mask=mask).mean(1).mean() for mask in (~guilty, guilty)]
    slips = {
        "Leave Ann out of both means.": [chances[wolves].mean(), chances[~wolves].mean()],
        "Take one mean over all the players, and not a mean of each game's mean.": by_game,
        "The two numbers have changed places.": wanted[::-1],
        "Do not round them.": wanted.round(2),
        "Do not round them, even to three places.": wanted.round(3),
    }
    expect_close([on_werewolves, on_the_rest], wanted, slips, 1e-5)
