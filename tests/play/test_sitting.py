from dataclasses import replace

import pytest

from multimind.corpora import read_games
from multimind.game import Act, Action, IllegalMove, InputError, Phase, Role, Statement, Topic
from multimind.play import Setup, Sitting, StaleGame, Study, unfinished

SETUP = Setup(["bayes", "cloned", "multimind:budget=10", "random"], "Zoé", seed=5)


def move(sitting):
    view = sitting.view
    if view.phase is Phase.NIGHT:
        sitting.act(view.options[-1])
    elif view.phase is Phase.DAY:
        sitting.say(f"I'm a villager. {view.players[view.others[0]]} is lying.")
    else:
        sitting.suspect(range(len(view.players)))
        sitting.vote(view.others[0])


def finish(sitting):
    while sitting.view.phase is not Phase.OVER:
        move(sitting)
    return sitting.record()


def test_a_game_resumed_after_every_move_is_the_same_game(tmp_path):
    sitting = Sitting(SETUP, tmp_path)
    while sitting.view.phase is not Phase.OVER:
        move(sitting := Sitting.resume(*unfinished(tmp_path)))
    (saved,) = read_games(tmp_path)
    assert replace(saved, id="") == replace(finish(Sitting(SETUP)), id="") and not unfinished(
        tmp_path
    )
    assert saved.source == "people" and saved.suspicion[-1][sitting.seat] == (0, 0.1, 0.2, 0.3, 0.4)


def test_a_why_with_no_name_goes_to_the_last_accuser():
    sitting = Sitting(Setup(["silent"] * 4, seed=2))
    while sitting.view.phase is not Phase.DAY:
        move(sitting)
    sitting.game.say(Statement(sitting.seat))
    accuser = sitting.game.turn
    sitting.game.say(Statement(accuser, (Act(Action.OPPOSE, sitting.seat),)))
    sitting.game.say(Statement(sitting.game.turn))
    assert sitting.understand("Why did you accuse me?").asks == ((Topic.REASON, accuser),)


def test_a_wrong_move_loses_nothing():
    sitting = Sitting(SETUP)
    before = sitting.view
    with pytest.raises(IllegalMove):
        sitting.vote(0)
    assert sitting.view == before


@pytest.mark.parametrize("seats", [3, 10])
def test_any_table_and_deck(seats):
    deck = [*Role, Role.WEREWOLF, Role.MASON] if seats == 10 else None
    setup = Setup(
        (["multimind-win", "bayes"] * 5)[: seats - 1], seed=1, rules="official", rounds=1, deck=deck
    )
    assert len(finish(Sitting(setup)).cast_votes()) == seats


def test_seats_are_drawn_and_emotions_are_for_all_or_none():
    assert {Sitting(Setup(["random"] * 2, seed=seed)).seat for seed in range(20)} == {0, 1, 2}
    quiet, shown = (finish(Sitting(replace(SETUP, emotions=on))).statements for on in (False, True))
    assert not any(s.face or s.tone for s in quiet) and any(s.face for s in shown)


def test_a_second_copy_of_a_game_cannot_overwrite_it(tmp_path):
    first = Sitting(SETUP, tmp_path)
    while first.view.phase is not Phase.VOTE:
        move(first)
    second = Sitting.resume(first.path)
    first.vote(first.view.others[0])
    files = {file: file.read_bytes() for file in tmp_path.iterdir()}
    for late in (lambda: second.vote(second.view.others[1]), lambda: second.suspect([1] * 5)):
        with pytest.raises(StaleGame):
            late()
    assert Sitting.resume(first.path).record() == first.record()
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == files


def test_a_finished_record_stays_even_beside_moves_that_were_overwritten(tmp_path):
    sitting = Sitting(SETUP, tmp_path)
    early = sitting.path.read_bytes()
    record = finish(sitting)
    sitting.path.write_bytes(early)
    with pytest.raises(StaleGame):
        move(Sitting.resume(sitting.path))
    assert list(read_games(tmp_path)) == [record]


def test_a_study_is_not_mixed_with_another(tmp_path):
    Study(["cloned", "silent"], rounds=1).claim(tmp_path)
    with pytest.raises(InputError, match="another study"):
        Study(["cloned", "silent"], emotions=True, rounds=1).claim(tmp_path)


@pytest.mark.parametrize(
    "damage", [lambda text: text[:50], lambda text: text.replace('"setup"', '"x"')]
)
def test_a_damaged_game_is_named_and_kept(tmp_path, damage):
    path = Sitting(SETUP, tmp_path).path
    path.write_text(text := damage(path.read_text("utf-8")), "utf-8")
    with pytest.raises(InputError, match=path.name):
        Sitting.resume(path)
    assert path.read_text("utf-8") == text
