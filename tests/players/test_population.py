import cProfile
import pstats
from dataclasses import replace

import numpy as np
import pytest

from multimind.arena import Table, play_games
from multimind.fitting import fit_lifelike
from multimind.game import (
    PAPER_DECK,
    Act,
    Action,
    InputError,
    Phase,
    Report,
    Role,
    Rules,
    Statement,
    View,
)
from multimind.players import make_player
from multimind.players.population import FAMILIES

VILLAGER = Report(Role.VILLAGER)


def view(night, *statements):
    return View(0, tuple("ABCDE"), PAPER_DECK, Rules.PAPER, 3, Phase.DAY, night, (), statements)


def seated(kind, seed=0):
    return make_player(kind, np.random.default_rng(seed))


def tells(seat, *report):
    return Statement(seat, report=Report(*report))


def says(seat, action, target):
    return Statement(seat, (Act(Action(action), target),))


def votes_for(kind, seat, seen):
    return np.mean([seated(kind, seed).vote(seen) == seat for seed in range(150)])


@pytest.mark.parametrize(
    "n, rules", [(3, "paper"), (5, "paper"), (7, "official"), (10, "official")]
)
def test_the_families_play_at_every_table_and_repeat_themselves(n, rules):
    cards = [card for card in Role if card not in (Role.MINION, Role.TANNER)]
    deck = [*cards, Role.WEREWOLF, Role.MASON, *[Role.VILLAGER] * 2] if n == 10 else None
    table = Table(([*FAMILIES, "random"] * 2)[:n], rules=rules, deck=deck, rounds=2)
    games = list(play_games(table, 4, progress=False))
    assert games[1] == table.play(1) and all(len(game.cast_votes()) == n for game in games)


@pytest.mark.parametrize("kind", FAMILIES)
def test_a_family_has_the_night_of_bayes_and_traits_of_its_own(kind):
    assert Table([kind] * 5).play(3).night == Table(["bayes"] * 5).play(3).night
    first, fixed = seated(kind).traits, seated(f"{kind}:noise=1").traits
    assert fixed == first._replace(noise=1) and seated(kind, 1).traits != first
    with pytest.raises(InputError, match="lies is from 0 to 1"):
        seated(f"{kind}:lies=2")


@pytest.mark.parametrize("kind", FAMILIES)
def test_a_seer_votes_for_the_werewolf_that_it_saw_the_more_so_without_noise(kind):
    seen = view(Report(Role.SEER, (3,), (Role.WEREWOLF,)))
    calm, erratic = (votes_for(f"{kind}:noise={noise}", 3, seen) for noise in (0, 1))
    assert calm > max(erratic, 0.5)


@pytest.mark.parametrize(
    "kind, trait",
    [("gut", "credulity"), *((kind, "conformity") for kind in ("sleuth", "partisan", "lifelike"))],
)
def test_the_crowd_sways_those_who_are_open_to_it(kind, trait):
    seen = view(VILLAGER, *(says(seat, "oppose", 4) for seat in (1, 2, 3)))
    assert votes_for(f"{kind}:{trait}=1", 4, seen) > votes_for(f"{kind}:{trait}=0", 4, seen) + 0.2


def test_the_innocent_lie_as_often_as_their_trait_says():
    for lies, share in [(0, 0), (1, 0.3)]:
        told = [
            seated(f"sleuth:lies={lies}", seed).speak(view(VILLAGER)).report for seed in range(300)
        ]
        assert np.mean([story != VILLAGER for story in told]) == pytest.approx(share, abs=0.06)


def test_a_sleuth_doubts_the_later_claim_and_follows_its_card_through_a_swap():
    seers = tells(1, Role.SEER), tells(2, Role.SEER), tells(3, Role.VILLAGER)
    assert seated("sleuth:noise=0").vote(view(VILLAGER, *seers)) == 2
    swapped = view(VILLAGER, *seers, tells(4, Role.TROUBLEMAKER, (2, 3)))
    assert seated("sleuth:noise=0").vote(swapped) == 3


def test_gut_hits_back_and_a_partisan_dislikes_its_friends_enemy():
    assert Act(Action.OPPOSE, 2) in seated("gut").speak(view(VILLAGER, says(2, "oppose", 0))).acts
    seen = view(VILLAGER, says(1, "support", 0), says(1, "oppose", 3))
    liking = seated("partisan:conformity=0").liking(seen)
    assert liking[1] > 0 == liking[2] > liking[3]


def test_fitting_finds_a_voter_who_only_takes_revenge(games):
    def revenge(game):
        votes = [None] * 5
        for said in game.statements:
            for action, target in said.acts:
                if action is Action.OPPOSE and target != said.speaker:
                    votes[target] = said.speaker
        return replace(game, votes=tuple(votes))

    fitted = fit_lifelike([revenge(game) for game in games[:30]])
    assert fitted["evidence"][np.argmax(fitted["weights"][:8])] == "accused me"


@pytest.mark.parametrize("kind", [*FAMILIES, "cloned"])
def test_ten_times_the_rounds_take_ten_times_the_work(kind):
    def calls(rounds):
        table = Table([kind] * 5, rounds=rounds)
        with cProfile.Profile() as profile:
            table.play()
        return pstats.Stats(profile).total_calls

    calls(1)  # fills the caches
    assert calls(100) < 11 * calls(10)
