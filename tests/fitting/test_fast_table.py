"""Stored games, replayed through the ordinary table and through the fast one."""

from dataclasses import replace

import numpy as np
import pytest

from multimind.arena import Table
from multimind.fitting.agent import WITH_MINION
from multimind.fitting.fast_table import NO_STORY, FastTable
from multimind.fitting.opponents import COPIES, Opponents, Setting, deal
from multimind.game import (
    InputError,
    Rules,
    Statement,
    decide,
    load_records,
    recorded_view,
    save_records,
)
from multimind.players import Mind, Rate
from multimind.players.agent.learned import open_stances
from multimind.players.population.generated import heeding
from multimind.players.stories import story_acts
from multimind.reasoner.effects import plan_table

TABLES = [
    (3, "paper", None),
    (5, "paper", None),
    (5, "official", WITH_MINION),
    pytest.param(7, "paper", None, marks=pytest.mark.slow),
    pytest.param(10, "official", None, marks=pytest.mark.slow),
]


def mind(heed):
    """The fast table takes no evidence from an act that only names a card."""
    deaf = {"names_right_role": Rate(1, 1), "names_wrong_role": Rate(1, 1)}
    return Mind(np.random.default_rng(0), listener=replace(heeding(heed), **deaf))


@pytest.mark.parametrize("n, rules, deck", TABLES)
def test_stored_games_give_the_same_tables_rules_and_results(n, rules, deck, tmp_path):
    kinds = (["generated", "multimind-win", "generated", "script"] * 3)[:n]
    ordinary = Table(kinds, 31, rules, deck=deck)
    save_records([ordinary.play(number) for number in range(60 // n)], tmp_path / "games.jsonl")
    games, seats = list(load_records(tmp_path / "games.jsonl")), range(n)
    dawn = [[recorded_view(game, seat, 0) for seat in seats] for game in games]
    fast, heed = FastTable(dawn, [game.final for game in games]), np.arange(len(games)) % 3
    minds = [[mind(int(each)) for _ in seats] for each in heed]
    for heard in range(3 * n):
        seat, said = heard % n, [game.statements[heard] for game in games]
        views = [recorded_view(game, seat, heard) for game in games]
        fast.show(seat, heed)
        wanted = [row[seat].seat_table(view) for row, view in zip(minds, views, strict=True)]
        np.testing.assert_allclose(fast.for_model(), wanted, atol=2e-3)

        numbers = [fast.stories.number(seat, s.report) if s.report else NO_STORY for s in said]
        fast.tell(seat, np.array(numbers))
        for row, view, whole, allowed in zip(
            minds, views, said, fast.open_stances(seat)[0], strict=True
        ):
            acts = tuple(story_acts(whole.report, seat)) if whole.report else ()
            opening = Statement(seat, acts, report=whole.report)
            assert (allowed == open_stances(view, opening, row[seat].story)).all()
            row[seat].story = whole.report or row[seat].story
        fast.add(seat, np.array([plan_table(s.acts, seat, n) > 0 for s in said]))
        wanted = [row[seat].seat_table(v, s) for row, v, s in zip(minds, views, said, strict=True)]
        np.testing.assert_allclose(fast.for_model(), wanted, atol=2e-3)

    for seat in seats:
        ballots = np.delete([game.votes for game in games], seat, 1)[:, None]
        for game, [wins] in zip(games, fast.wins(seat, ballots), strict=True):
            votes = (
                [*game.votes[:seat], to, *game.votes[seat + 1 :]] for to in seats if to != seat
            )
            assert list(wins) == [decide(game.final, v, Rules(rules)).won(seat) for v in votes]


def test_the_copies_of_a_deal_meet_the_same_opponents_and_the_same_luck():
    rng = np.random.default_rng(0)
    views, cards = deal(Setting(5), 6, 0, rng)
    table = FastTable(views, cards, COPIES)
    opponents = Opponents(table, views, rng)
    for turn in range(15):
        opponents.speak(turn % 5)
    votes = opponents.vote_chances(2).reshape(6, COPIES, 5)
    assert votes == pytest.approx(votes[:, :1].repeat(COPIES, 1), abs=1e-5)
    assert len(np.unique(votes[:, 0], axis=0)) == 6 and not votes[..., 2].any()


def test_a_deck_that_it_cannot_score_is_refused():
    setting = Setting(3, "official", ("werewolf", "tanner", "villager"))
    with pytest.raises(InputError, match="no Tanner"):
        FastTable(*deal(setting, 1, 0, np.random.default_rng(0)))
