"""The hidden tests of assignment 1, in Otter-Grader's format."""

from collections import Counter
from functools import cache
from itertools import combinations, permutations, product

import numpy as np
from otter.test_files import test_case

from multimind.grading import expect, expect_close

OK_FORMAT = False
name = "assignment1"
W, R, T, S, V = "werewolf", "robber", "troublemaker", "insomniac", "villager"
DECK, SLEPT = (W, R, T, S, V, V), (V, None, V)


def exchanged(cards, pair):
    places = dict(zip(pair, pair[::-1], strict=True))
    return tuple(cards[places.get(seat, seat)] for seat in range(len(cards)))


@cache
def true_cards(world):
    dealt, robbed, swapped = world
    midnight = exchanged(dealt, () if robbed is None else (dealt.index(R), robbed))
    final = exchanged(midnight, swapped or ())
    looks = {R: midnight, S: final}
    return final, tuple(looks.get(card, dealt)[seat] for seat, card in enumerate(dealt))


def true_night(world, seat):
    card = world[0][seat]
    return card, {R: world[1], T: world[2]}.get(card), true_cards(world)[1][seat]


@cache
def true_prior(deck, n):
    deals, prior = Counter(permutations(deck, n)), {}
    for dealt, ways in deals.items():
        victims = [seat for seat in range(n) if dealt[seat] != R] if R in dealt else [None]
        pairs = combinations([s for s in range(n) if dealt[s] != T], 2) if T in dealt else [None]
        nights = list(product(victims, pairs))
        prior |= {(dealt, *night): ways / deals.total() / len(nights) for night in nights}
    return prior


def true_posterior(prior, seat, night, stories, guilt=lambda world: true_cards(world)[1]):
    """With `night=None`, the listener has forgotten its own. `guilt` gives the cards that lie."""
    weights = {w: p for w, p in prior.items() if night in (None, true_night(w, seat))}
    for world, (speaker, story) in product(weights, stories.items()):
        bluffs = 0.85 if guilt(world)[speaker] == W else 0.04
        is_true = story == true_night(world, speaker)
        weights[world] *= (1 - bluffs) * is_true + bluffs * (story == SLEPT)
    total = sum(weights.values())
    return {world: weight / total for world, weight in weights.items() if weight}


def true_chances(posterior, cards=lambda world: true_cards(world)[0]):
    return list(posterior.values()) @ (np.array([cards(world) for world in posterior]) == W)


def true_guess(prior, seat, night, other, stories, heard=None):
    """`heard` has the stories that the other player is taken to have heard."""
    nights = Counter()
    for world, probability in true_posterior(prior, seat, night, stories).items():
        nights[true_night(world, other)] += probability
    heard = stories if heard is None else heard
    return sum(p * true_chances(true_posterior(prior, other, n, heard)) for n, p in nights.items())


def some_worlds():
    return [*list(true_prior(DECK, 3))[::3], *list(true_prior(DECK, 5))[::41]]


@test_case("night: moves the cards", 1, True, failure_message="Rob first, and then swap.")
def moves_the_cards(after_night):
    for world in sorted(some_worlds(), key=lambda world: world[1] == 0):
        is_right = tuple(after_night(world)[0]) == true_cards(world)[0]
        expect(is_right or world[1] != 0, "Seat 0 can be robbed: test `robbed is not None`.")
        assert is_right


@test_case("night: knows who saw what", 1, True, failure_message="Only two roles look again.")
def knows_who_saw_what(after_night):
    hints = {
        R: "The Robber sees the card that it took, before the Troublemaker swaps.",
        S: "Whoever was dealt the Insomniac sees the card that it ends with.",
    }
    for world in some_worlds():
        found, wanted = after_night(world)[1], true_cards(world)[1]
        for card, theirs, ours in zip(world[0], found, wanted, strict=True):
            expect(theirs == ours, hints.get(card, "A player who sleeps sees no change."))


TABLES = [(DECK, 3), ((W, W, R, T, V), 4)]


@test_case("worlds: has each one", 1, True, failure_message="Each key is (dealt, robbed, swapped).")
def has_each_world(worlds_of):
    for deck, n in TABLES:
        found = {world for world, p in worlds_of(list(deck), n).items() if p}
        for dealt, robbed, swapped in found:
            expect(robbed is None or dealt[robbed] != R, "A Robber does not rob itself.")
            expect(T not in [dealt[s] for s in swapped or ()], "A Troublemaker swaps two others.")
            expect(
                not swapped or swapped[0] < swapped[1], "Write a pair with its lower seat first."
            )
        expect(found >= set(true_prior(deck, n)), "Some deals or some nights are missing.")
        expect(found == set(true_prior(deck, n)), "A role acts if, and only if, it was dealt.")


@test_case("worlds: weighs them", 1, True, failure_message="Share each deal among its nights.")
def weighs_the_worlds(worlds_of):
    for deck, n in TABLES:
        found, wanted = worlds_of(list(deck), n), true_prior(deck, n)
        nights = Counter(dealt for dealt, _, _ in wanted)
        once = np.array([1 / nights[dealt] for dealt, _, _ in wanted])
        like = "Like cards give the same deal more than once: add up its shares."
        slips = {
            "The worlds are not equally likely.": np.full(len(wanted), 1 / len(wanted)),
            like: once / len(list(permutations(deck, n))),
            f"{like} ": once / len(nights),
        }
        expect_close([found.get(world, 0) for world in wanted], list(wanted.values()), slips, 1e-8)


TALKS = [
    (0, SLEPT, {1: SLEPT, 2: (T, (0, 1), T)}),
    (2, (T, (0, 1), T), {0: SLEPT, 1: SLEPT}),
    (1, (R, 2, V), {2: SLEPT, 0: SLEPT}),
    (1, (S, None, W), {}),
]


@test_case("stories: are weighed", 1, True, failure_message="Multiply in each story's likelihood.")
def are_weighed(posterior_of):
    prior = true_prior(DECK, 3)

    def listed(posterior):
        return [posterior.get(world, 0) for world in prior]

    for talk in TALKS:
        seat, night, stories = talk
        found = listed(posterior_of(prior, *talk))
        expect(abs(sum(found) - 1) < 1e-6, "Make the probabilities sum to one.")
        slips = {
            "Keep only the worlds in which the listener had its night.": true_posterior(
                prior, seat, None, stories
            ),
            "Start from each world's prior.": true_posterior(dict.fromkeys(prior, 1), *talk),
            "Lying goes by the card last seen, and not the one dealt.": true_posterior(
                prior, *talk, guilt=lambda world: world[0]
            ),
            "Lying goes by the card last seen, and not the final one.": true_posterior(
                prior, *talk, guilt=lambda world: true_cards(world)[0]
            ),
        }
        slips = {hint: listed(slip) for hint, slip in slips.items()}
        expect_close(found, listed(true_posterior(prior, *talk)), slips)


@test_case("stories: give suspicions", 1, True, failure_message="Add up the worlds' probabilities.")
def give_suspicions(wolf_chances):
    for n in (4, 3):
        posterior = true_posterior(true_prior(DECK, n), *TALKS[0])
        slips = {
            "Use the final cards, and not those dealt.": true_chances(posterior, lambda w: w[0]),
            "Use the final cards, and not those last seen.": true_chances(
                posterior, lambda world: true_cards(world)[1]
            ),
        }
        expect_close(wolf_chances(posterior), true_chances(posterior), slips)


@test_case(
    "minds: reads another's",
    1,
    True,
    failure_message="For each world of the listener's posterior, find what the other believes there.",
)
def reads_anothers(second_order):
    prior = true_prior(DECK, 3)
    for seat, night, other, stories in [(0, (R, 1, W), 1, {2: SLEPT}), (2, SLEPT, 0, {1: SLEPT})]:
        own = true_chances(true_posterior(prior, seat, night, stories))
        slips = {
            "That is the listener's own belief. The other starts from the prior and its own night.": own,
            "The other player has heard the stories too.": true_guess(
                prior, seat, night, other, stories, heard={}
            ),
            "The other player knows its own night.": true_chances(
                true_posterior(prior, other, None, stories)
            ),
        }
        wanted = true_guess(prior, seat, night, other, stories)
        expect_close(second_order(prior, seat, night, other, stories), wanted, slips)


def own_game(seed, number):
    """Ann's night and the stories, in a world that is drawn as the notebook draws it."""
    rng = np.random.default_rng([seed, number])
    dealt, robbed, swapped = tuple(DECK[card] for card in rng.permutation(6)[:4]), None, None
    if R in dealt:
        robbed = int(rng.choice([seat for seat in range(4) if dealt[seat] != R]))
    if T in dealt:
        others = [seat for seat in range(4) if dealt[seat] != T]
        swapped = tuple(sorted(rng.permutation(others)[:2].tolist()))
    nights = [true_night((dealt, robbed, swapped), seat) for seat in range(4)]
    return nights[0], {seat: SLEPT if nights[seat][2] == W else nights[seat] for seat in (2, 3)}


@test_case(
    "minds: in your games",
    1,
    True,
    failure_message="Check your ID. Ann is in seat 0, and Bo in seat 1.",
)
def own_numbers(expected, own_seed):
    games = [own_game(own_seed, number) for number in range(8)]
    guesses = np.array([true_guess(true_prior(DECK, 4), 0, n, 1, told) for n, told in games])
    slips = {
        "Take Bo's suspicion of Ann, and not of himself.": guesses[:, 1],
        "Do not round them.": guesses[:, 0].round(2),
        "Do not round them, even to three places.": guesses[:, 0].round(3),
    }
    expect_close(expected, guesses[:, 0], slips, 1e-5)
