from dataclasses import replace

import numpy as np
import pytest
import torch

from multimind.arena import Table, play_until, self_play
from multimind.game import Act, Action, Emotion, Game, Report, Role, Statement
from multimind.players import BayesPlayer, make_player
from multimind.players.emotions import expression, expression_chances
from multimind.reasoner import Insider, belief_model
from multimind.reasoner.seat_table import FEATURES, mark
from multimind.reasoner.seated import seat_tables


def test_the_insider_treats_all_seats_alike():
    tables, order = torch.rand(2, 5, 5, FEATURES), torch.tensor([3, 0, 4, 1, 2])
    model = Insider()
    assert torch.allclose(
        model(tables[:, order][:, :, order]), model(tables)[:, order][:, :, order], atol=1e-4
    )


@pytest.mark.parametrize("n", [3, 5, 10])
def test_the_insider_on_numpy_is_the_one_on_torch(n):
    rng = np.random.default_rng(n)
    tables, wolves = (
        (rng.random((4, n, n, FEATURES)) < 0.1).astype("f"),
        rng.integers(2, size=(3, n)),
    )
    found = belief_model("insider").forecast(tables, wolves)
    assert found == pytest.approx(Insider.load().forecast(tables, wolves), abs=1e-4)


def test_a_model_that_reads_no_emotion_does_not_always_show_the_same():
    table = Table(["multimind-win:emotions=both:budget=10"] + ["bayes"] * 4)
    assert len({said.face for n in range(0, 15, 5) for said in table.play(n).statements[::5]}) > 2


def test_marking_an_act_is_hearing_it():
    game, players, _ = Table(["multimind-win:checkpoint=insider"] + ["bayes"] * 4).deal(0)
    play_until(game, players, 5)
    view = game.view(0)
    said = [Statement(0)], [Statement(0, (Act(Action.OPPOSE, 3),))]
    silent, spoken = seat_tables(
        players[0].listener(view), view, [[*view.statements, *s] for s in said]
    )
    mark(silent, 0, list(Action).index(Action.OPPOSE), 3)
    assert (silent == spoken).all()


@pytest.mark.parametrize(
    "options", ["", ":reports=plan:adapt=true", ":checkpoint=insider", ":checkpoint=selfplay"]
)
def test_cards_that_it_has_not_seen_change_nothing(options):
    def moves(deck):
        game = Game(5, deck=deck, shuffle=False, rounds=1)
        players = [make_player("random", np.random.default_rng(0)) for _ in range(5)]
        play_until(game, players, 0)
        agent = make_player(f"multimind-win:budget=30{options}", np.random.default_rng(0))
        game.say(said := agent.speak(game.view(0)))
        for seat in range(1, 5):
            game.say(Statement(seat, (Act(Action.OPPOSE, seat - 1),)))
        return said, agent.vote(game.view(0))

    rest = ["werewolf", "villager", "seer", "robber", "troublemaker", "insomniac", "werewolf"]
    assert moves(["villager", *rest]) == moves(["villager", *rest[::-1]])


def test_it_plans_its_story_only_when_it_is_probably_a_werewolf():
    departs = {True: [], False: []}
    for number in range(40):
        game, players, _ = Table(["bayes"] * 5).deal(number)
        play_until(game, players, 0)
        ours, script = (
            make_player(
                f"multimind-win:checkpoint=insider:reports={how}", np.random.default_rng(0)
            ).story_for(game.view(0))
            for how in ("bluffs", "script")
        )
        if game.view(0).card in (Role.WEREWOLF, Role.VILLAGER):
            departs[game.view(0).card is Role.WEREWOLF].append(ours != script)
    assert np.mean(departs[True]) > 0.5 and departs[False] and not any(departs[False])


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
