"""Opponents whose minds are drawn at random."""

from dataclasses import replace

import numpy as np
import pytest

from multimind.arena import Table
from multimind.fitting import fit_minds
from multimind.game import Act, Action, Report, Role, Statement, recorded_view
from multimind.players import make_player
from multimind.players.population.cues import CUES, cues


def test_a_mind_is_drawn_for_each_game_unless_it_is_named():
    def weights(kind, seed):
        return make_player(kind, np.random.default_rng(seed)).mind.weights

    assert not np.array_equal(weights("generated", 0), weights("generated", 1))
    assert np.array_equal(weights("generated:mind=4", 0), weights("generated:mind=4", 1))


@pytest.mark.parametrize("n", [3, 5, 10])
def test_it_plays_any_table_and_repeats_itself(n):
    table = Table(["generated"] * n, 1, "official", rounds=2)
    assert table.play(0).statements == table.play(0).statements != table.play(1).statements


def test_the_cues_of_a_known_talk(games):
    def says(seat, action, target, story=None):
        return Statement(seat, (Act(action, target),), report=story)

    talk = (
        says(1, Action.POINT_AS_WEREWOLF, 2, Report(Role.SEER, (2,), (Role.WEREWOLF,))),
        says(2, Action.OPPOSE, 0, Report(Role.SEER)),
        says(3, Action.SUPPORT, 0),
        says(3, Action.OPPOSE, 2),
    )
    view = replace(recorded_view(games[0], 0, 0), night=Report(Role.VILLAGER), statements=talk)
    table = make_player("generated", np.random.default_rng(0)).seat_table(view)
    found = dict(zip(CUES, cues(table[None], 0)[0, 1:].T.tolist(), strict=True))
    assert found["accusers"] == [0, 2, 0, 0] and found["accused me"] == [0, 1, 0, 0]
    assert found["another saw a Werewolf"] == found["my friends are against"] == [0, 1, 0, 0]
    assert found["conflicts with another's"] == [1, 1, 0, 0] and found["waited"] == [0, 0, 2, 0]


def test_the_fit_finds_how_voters_were_swayed(games):
    def spiteful(game):
        """Each votes for the first who has accused it, or else abstains."""
        acts = [
            (s.speaker, a) for s in game.statements for a in s.acts if a.action is Action.OPPOSE
        ]
        votes = (next((i for i, a in acts if a.target == seat != i), -1) for seat in range(5))
        return replace(game, votes=tuple(votes))

    [[innocent, _]] = fit_minds({"spiteful": list(map(spiteful, games))})["corpora"].values()
    assert max(innocent, key=innocent.get) in ("accused me", "accusations of me")
