from collections import Counter
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from multimind.game import (
    ABSTAIN,
    Act,
    Action,
    Game,
    IllegalMove,
    InputError,
    NightMove,
    Phase,
    Report,
    Role,
    Rules,
    Statement,
    decide,
    recorded_view,
)

CARDS = {role.name[0]: role for role in (Role.WEREWOLF, Role.VILLAGER, Role.TANNER, Role.HUNTER)}
CARDS["M"] = Role.MINION
X = ABSTAIN
EVERY_ROLE = [*Role, Role.WEREWOLF, Role.MASON]


@pytest.mark.parametrize(
    "rules, cards, votes, dead, winners",
    [
        ("paper", "WVVV", [1, 0, 0, 0], [0], "village"),
        ("paper", "WVVV", [1, 2, 1, 1], [1], "werewolf"),
        ("paper", "WVVV", [1, 0, 0, 1], [0, 1], "village"),
        ("paper", "WVVV", [1, 2, 3, 0], [], "draw"),
        ("official", "WVVV", [1, 2, 3, 0], [], "werewolf"),
        ("paper", "WVVV", [X, 0, X, X], [0], "village"),
        ("official", "WVVV", [X, 0, X, X], [], "werewolf"),
        ("paper", "WVVV", [X, X, X, X], [0, 1, 2, 3], "village"),
        ("official", "WVVV", [X, X, X, X], [], "werewolf"),
        ("paper", "VVVV", [1, 0, 0, 0], [0], "draw"),
        ("official", "VVVV", [1, 0, 0, 0], [0], ""),
        ("official", "VVVV", [1, 2, 3, 0], [], "village"),
        ("paper", "WVVV", [0, 0, 1, 2], [0], "village"),
        ("official", "WTVV", [1, 0, 1, 1], [1], "tanner"),
        ("official", "WTVV", [1, 0, 0, 1], [0, 1], "village tanner"),
        ("official", "WHVV", [1, 0, 1, 1], [0, 1], "village"),
        ("official", "WMVV", [1, 0, 1, 1], [1], "werewolf"),
        ("official", "MVVV", [1, 0, 1, 1], [1], "werewolf"),
        ("official", "MVVV", [1, 0, 0, 0], [0], ""),
    ],
)
def test_who_dies_and_who_wins(rules, cards, votes, dead, winners):
    outcome = decide([CARDS[card] for card in cards], votes, Rules(rules))
    assert list(outcome.dead) == dead
    assert ("draw" if outcome.draw else " ".join(outcome.winners)) == winners


def test_the_three_player_equilibrium():
    def payoffs(robbed, votes):
        game = Game(3, deck=["werewolf", "werewolf", "robber"], shuffle=False, rounds=0)
        game.act(2, NightMove((robbed,)))
        for seat, vote in enumerate(votes):
            game.vote(seat, vote)
        outcome = game.outcome()
        return [0 if outcome.draw else 2 * outcome.won(seat) - 1 for seat in range(3)]

    value = {
        (a, b): np.mean([payoffs(robbed, [a, b, robbed]) for robbed in (0, 1)], 0).tolist()
        for a, b in product([1, 2], [0, 2])
    }
    assert value[1, 0] == [0, 0, 1]
    assert value[2, 0][0] <= 0 and value[1, 2][1] <= 0


def at_dawn(deck, n, seed, shuffle=True):
    game = Game(n, deck=deck, rules="official", rounds=0, seed=seed, shuffle=shuffle)
    rng = np.random.default_rng(seed)
    while game.phase is Phase.NIGHT:
        options = game.view(game.turn).options
        game.act(game.turn, options[rng.integers(len(options))])
    return game


def finish(game):
    for seat in range(len(game.players)):
        game.vote(seat, (seat + 1) % len(game.players))
    return game.record()


@given(st.integers(3, 10), st.integers(0, 10**6), st.booleans())
def test_cards_are_conserved_and_the_record_replays(n, seed, every_role):
    game = at_dawn(EVERY_ROLE, 10, seed) if every_role else at_dawn(None, n, seed)
    views = [game.view(seat) for seat in range(len(game.players))]
    record = finish(game)
    night = record.replay_night()
    assert Counter(night.cards + night.centre) == Counter(game.deck)
    assert record.replay() == game.outcome()
    assert [recorded_view(record, view.seat).night for view in views] == [v.night for v in views]


@given(st.integers(0, 10**6), st.integers(0, 9), st.integers(0, 12), st.integers(0, 12))
def test_a_view_holds_nothing_that_its_seat_cannot_know(seed, seat, a, b):
    """Exchange two sleeping cards that the seat never sees, and its view is the same."""
    deck = list(np.random.default_rng(seed).permutation(np.array(EVERY_ROLE, object)))
    sleepers = [i for i, card in enumerate(deck) if card in ("villager", "tanner", "hunter")]
    a, b = sleepers[a % 3], sleepers[b % 3]
    other = list(deck)
    other[a], other[b] = deck[b], deck[a]
    first, second = (at_dawn(cards, 10, seed, shuffle=False).view(seat) for cards in (deck, other))
    if not {deck[a], deck[b]} & {first.card, *first.night.seen}:
        assert first == second
    if first.card in ("villager", "tanner", "hunter"):
        assert first.night == Report(first.card)
    if first.card in ("troublemaker", "drunk"):
        assert first.night.seen == ()


def test_the_night_goes_by_the_card_dealt_and_the_team_by_the_card_held():
    deck = ["werewolf", "robber", "troublemaker", "insomniac", "seer"]
    game = Game(5, deck=[*deck, "werewolf", "villager", "villager"], shuffle=False, rounds=0)
    game.act(4, NightMove((0,)))
    game.act(1, NightMove((0,)))
    game.act(2, NightMove((1, 3)))
    seen = [game.view(seat).night.seen for seat in range(5)]
    assert seen == [(), ("werewolf",), (), ("werewolf",), ("werewolf",)]
    for seat in range(5):
        game.vote(seat, 3 if seat != 3 else 0)
    assert [game.outcome().won(seat) for seat in range(5)] == [True, True, True, False, True]


def test_only_the_official_lone_werewolf_sees_the_centre():
    deck = ["werewolf", "villager", "villager", "seer", "robber", "werewolf"]
    assert Game(3, deck=deck, shuffle=False).phase is Phase.DAY
    game = Game(3, deck=deck, shuffle=False, rules="official")
    game.act(0, NightMove(centre=(1,)))
    assert game.view(0).night.seen == ("robber",)


def test_illegal_moves_change_nothing():
    deck = ["robber", "werewolf", "villager"]
    game = Game(3, deck=deck, shuffle=False, rounds=1, rules="official")

    def refused(move, *arguments, because):
        before = [game.view(seat) for seat in range(3)]
        with pytest.raises(IllegalMove, match=because):
            move(*arguments)
        assert [game.view(seat) for seat in range(3)] == before

    game.act(1, NightMove())
    refused(game.act, 0, NightMove((0,)), because="cannot play")
    refused(game.act, 2, NightMove((1,)), because="not its turn")
    refused(game.vote, 0, 1, because="the phase is night")
    game.act(0, NightMove((1,)))
    refused(game.say, Statement(1), because="not its turn")
    refused(game.say, Statement(0, (Act(Action.OPPOSE, 7),)), because="no seat 7")
    refused(game.say, Statement(0, text="a" * 20_001), because="limit")
    for seat in range(3):
        game.say(Statement(seat))
    refused(game.vote, 0, 0, because="oneself")
    refused(game.vote, 0, 3, because="no seat 3")
    game.vote(0, 1)
    refused(game.vote, 0, 2, because="already")
    game.vote(1, 0)
    game.vote(2, 0)
    refused(game.vote, 2, 1, because="over")
    refused(game.say, Statement(0), because="over")


@pytest.mark.parametrize(
    "options, cause",
    [
        ({"players": 2}, "3 to 10"),
        ({"players": 11}, "3 to 10"),
        ({"players": ["Ann", "ann", "Bo"]}, "share a name"),
        ({"deck": ["werewolf"] * 6}, "need 8 cards"),
        ({"deck": ["villager"] * 8}, "needs a Werewolf"),
        ({"deck": ["werewolf"] * 6 + ["seer"] * 2}, "at most one Seer"),
        ({"deck": ["werewolf"] * 7 + ["mason"]}, "pair"),
        ({"deck": ["werewolf"] * 7 + ["tanner"]}, "official rules"),
        ({"deck": ["werewolf"] * 7 + ["witch"]}, "unknown role 'witch'"),
        ({"rules": "house"}, "unknown rules"),
    ],
)
def test_impossible_games(options, cause):
    with pytest.raises(InputError, match=cause):
        Game(**options)
