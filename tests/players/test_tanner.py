"""The Tanner wins by dying, and the players who can hold that card know it."""

import numpy as np
import pytest

from multimind.arena import Table, play_until
from multimind.game import Game, Report, Role, Statement
from multimind.players import make_player

DECK = "tanner werewolf villager seer insomniac werewolf robber troublemaker".split()


@pytest.fixture(scope="module")
def tanner_wins():
    table, numbers = Table(["bayes"] * 5, 2, "official", deck=DECK), range(400)
    dealt = [n for n in numbers if table.deal(n)[0].view(n % 5).card is Role.TANNER]

    def wins(kind):
        played = Table([kind] + ["bayes"] * 4, 2, "official", deck=DECK)
        return np.mean([played.play(number).replay().won(number % 5) for number in dealt])

    return wins


@pytest.mark.parametrize("kind", ["bayes", "script", "multimind:budget=10", "multimind-win"])
def test_it_wins_more_than_one_who_talks_at_random(tanner_wins, kind):
    assert tanner_wins(kind) > tanner_wins("random")


@pytest.mark.parametrize("kind", ["bayes", "multimind-win"])
def test_a_werewolf_does_not_vote_for_a_likely_tanner(kind):
    game = Game(5, deck=DECK, rules="official", rounds=1, shuffle=False)
    play_until(game, [make_player("random", np.random.default_rng(0))] * 5, 0)
    for seat, card in enumerate(["tanner", "villager", "villager", "seer", "insomniac"]):
        game.say(Statement(seat, report=Report(Role(card))))
    assert {make_player(kind, np.random.default_rng(k)).vote(game.view(1)) for k in range(9)} <= {
        2,
        3,
        4,
    }
