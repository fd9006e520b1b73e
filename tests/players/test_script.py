"""The control, and listeners who know a player's lies."""

import pytest

from multimind.arena import Table, play_games
from multimind.fitting import fit_talk_model
from multimind.game import InputError, Report, Role, Statement
from multimind.players import TalkModel, onlooker
from multimind.players.signs import guilty


@pytest.fixture(scope="module")
def scripted():
    return list(
        play_games(Table(["script", "gut", "sleuth", "partisan", "gut"]), 60, progress=False)
    )


def test_it_tells_its_story_at_once_and_lies_only_as_a_werewolf(scripted):
    lies = 0
    for number, game in enumerate(scripted):
        seat = number % 5
        story, night = game.statements[seat].report, game.replay_night().known[seat]
        assert story in (night, Report(Role.VILLAGER))
        if seat == 0:  # it has heard of no swap
            assert (story != night) == guilty(night)
        lies += story != night
    assert lies > 5


def test_a_listener_fitted_to_one_player_knows_its_lie(scripted, tmp_path):
    fitted = fit_talk_model(scripted, kind="script", bluffs=True)
    assert list(fitted.bluffs) == ["villager"] and fit_talk_model(scripted).bluffs == {}
    fitted.save(tmp_path / "catcher.json")
    assert TalkModel.load(tmp_path / "catcher.json") == fitted

    def suspicion(card, listener):
        return onlooker([Statement(0, report=Report(card))], listener=listener).werewolves()[0]

    knowing = TalkModel(bluffs=fitted.bluffs)
    assert suspicion(Role.VILLAGER, knowing) > suspicion(Role.VILLAGER, "bayes")
    assert suspicion(Role.SEER, knowing) < suspicion(Role.SEER, "bayes")


@pytest.mark.parametrize("bluffs", [{"seer": 1}, {"seer": -0.1}, {"seer": "most"}, [0.5]])
def test_shares_of_lies_must_leave_room_for_any_other(bluffs):
    with pytest.raises(InputError, match="bluffs must"):
        TalkModel(bluffs=bluffs)
