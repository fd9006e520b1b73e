from dataclasses import replace

import numpy as np
import pytest

from multimind.arena import Table, play_until, self_play
from multimind.game import Emotion, Report, Role, Statement
from multimind.players import BayesPlayer
from multimind.players.emotions import expression, expression_chances


def test_a_tell_is_shown_at_its_rate_and_read_only_by_those_who_know_it():
    rng = np.random.default_rng(0)
    afraid = np.mean([expression(True, 0.3, rng) is Emotion.FEAR for _ in range(4000)])
    assert afraid == pytest.approx(expression_chances(Emotion.FEAR, 0.3)[1], abs=0.025)
    game, players, _ = Table(["bayes"] * 5).deal(1)
    play_until(game, players, 0)

    def suspicion(tell, face):
        view = replace(
            game.view(1), night=Report(Role.VILLAGER), statements=(Statement(0, face=face),)
        )
        return BayesPlayer(rng, tell=tell).suspicion(view)[0]

    assert suspicion(0, Emotion.FEAR) == suspicion(0, Emotion.HAPPY)
    assert suspicion(0.3, Emotion.FEAR) > suspicion(0.3, Emotion.HAPPY)


def test_bayes_can_be_held_to_the_eight_actions():
    assert not any(s.report for s in Table(["bayes:reports=false"] * 5).play().statements)
    assert any(s.report for s in self_play(1, progress=False)[0].statements)
