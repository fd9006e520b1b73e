from dataclasses import replace

import numpy as np
import pytest

from multimind.arena import Table, play_games, seat_rows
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
    possible_acts,
)
from multimind.players import KINDS, BayesPlayer, all_worlds, make_player, signs


def view(night, *statements):
    return View(0, tuple("ABCDE"), PAPER_DECK, Rules.PAPER, 3, Phase.DAY, night, (), statements)


def chances(night, *statements):
    return BayesPlayer(np.random.default_rng(0)).listener(view(night, *statements)).werewolves()


def tells(seat, *report):
    return Statement(seat, report=Report(*report))


def test_the_paper_deck_has_35700_worlds_and_a_fair_prior():
    worlds = all_worlds(PAPER_DECK, 5)
    assert len(worlds) == 35_700
    assert worlds.wolf @ worlds.prior == pytest.approx([2 / 8] * 5, abs=1e-4)


def test_an_insomniac_knows_its_card():
    assert chances(Report(Role.INSOMNIAC, None, (Role.WEREWOLF,)))[0] == pytest.approx(1)
    assert chances(Report(Role.INSOMNIAC, None, (Role.INSOMNIAC,)))[0] == 0


def test_bayes_works_out_that_it_was_swapped():
    seer = Report(Role.SEER, (1,), (Role.WEREWOLF,))
    assert chances(seer)[0] < 0.2
    assert chances(seer, tells(2, Role.TROUBLEMAKER, (0, 1)))[0] > 0.6


def test_bayes_notices_a_contradiction():
    me, first = Report(Role.VILLAGER), tells(1, Role.INSOMNIAC, None, (Role.INSOMNIAC,))
    assert chances(me, first, replace(first, speaker=2))[1] > 1.5 * chances(me, first)[1]


def test_every_statement_is_possible_and_only_its_structure_counts():
    me = Report(Role.SEER, (1,), (Role.VILLAGER,))
    everything = [Statement(seat, possible_acts(seat, 5)) for seat in range(1, 5)] * 3
    assert np.isfinite(chances(me, *everything)).all()
    plain = Statement(1, (Act(Action.OPPOSE, 2),))
    assert (chances(me, plain) == chances(me, replace(plain, text="I am the wolf"))).all()


def test_werewolves_mostly_bluff_and_others_mostly_do_not():
    lied = {True: [], False: []}
    for game in play_games(Table(["bayes"] * 5, 7), 60, progress=False):
        for seat, card in enumerate(game.dealt):
            story = next(s.report for s in game.statements if s.speaker == seat and s.report)
            lied[card is Role.WEREWOLF].append(story.role is not card)
    assert np.mean(lied[True]) > 0.6 and np.mean(lied[False]) < 0.2


@pytest.mark.parametrize("floor", ["random", "silent"])
def test_bayes_clearly_beats_the_floors(floor):
    def wins(kind):
        rows = seat_rows(play_games(Table([kind] + ["bayes"] * 4, 8), 300, progress=False))
        return rows.won[rows.seat == np.arange(len(rows)) // 5 % 5].to_numpy()

    gain = wins("bayes") - wins(floor)
    assert gain.mean() > 3 * gain.std() / len(gain) ** 0.5


@pytest.mark.parametrize(
    "n, rules", [(3, "paper"), (5, "paper"), (6, "official"), (10, "official")]
)
def test_every_kind_finishes_a_game_at_every_table(n, rules):
    kinds = [kind + ":budget=20" * kind.startswith("multimind") for kind in list(KINDS)[5::-1]]
    deck = [*Role, Role.WEREWOLF, Role.MASON] if n == 10 else None
    if deck:  # which `cloned` cannot play
        kinds[kinds.index("cloned")] = "multimind-win"
    table = Table((kinds * 2)[:n], rules=rules, deck=deck, rounds=2)
    record = table.play(1)
    assert record == table.play(1)
    assert len(record.statements) == 2 * n and len(record.cast_votes()) == n


def test_the_clone_follows_swaps_and_votes_for_a_confessed_werewolf():
    me = Report(Role.SEER, (1,), (Role.WEREWOLF,))
    found = signs.signs(view(me, tells(2, Role.TROUBLEMAKER, (1, 3))))
    assert found[:, 0].tolist() == [0, 1, 0, 0, 0]
    assert found[:, len(signs.SIGNS_OF_CARD)].tolist() == [0, 0, 0, 1, 0]
    clone = make_player("cloned", np.random.default_rng(0))
    votes = clone.vote_chances(view(Report(Role.VILLAGER), tells(3, Role.WEREWOLF)))
    assert votes.argmax() == 3 and votes[0] == 0


@pytest.mark.parametrize(
    "spec, cause",
    [
        ("gpt", "unknown player"),
        ("bayes:budget=3", "no option 'budget'"),
        ("multimind:budget=many", "whole number"),
        ("multimind:budget=0", "at least 1"),
        ("multimind:search=astar", "astar"),
        ("cloned:habits=nowhere.json", "no such file"),
    ],
)
def test_a_wrong_player_is_refused(spec, cause):
    with pytest.raises(InputError, match=cause):
        make_player(spec, np.random.default_rng(0))


@pytest.mark.parametrize("kind", ["multimind", "multimind-win"])
def test_making_an_agent_leaves_its_wrapper_the_first_child_generator(kind):
    make_player(kind, rng := np.random.default_rng(0))
    assert rng.spawn(1)[0].random() == np.random.default_rng(0).spawn(1)[0].random()
