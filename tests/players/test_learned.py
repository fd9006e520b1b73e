"""`multimind-win`: the preset of `Agent` that says what its model proposes, and plans its vote."""

from collections import Counter

import numpy as np
import pytest
import torch

from multimind.arena import Table, play_until
from multimind.game import Act, Action, Game, Phase, Report, Role, Statement, recorded_view
from multimind.players import Agent, Draft, full_name, make_player, player
from multimind.players.agent.learned import with_stances
from multimind.players.population.script import script_speech
from multimind.players.rules_of_talk import coherent_additions, made_consistent
from multimind.players.signs import guilty
from multimind.players.stories import story_acts
from multimind.reasoner import Foresight
from multimind.reasoner.seat_table import FEATURES


@pytest.fixture
def erratic():
    """A model with strong opinions, and no reason for them."""
    model, generator = Foresight(8, 1, night=True), torch.Generator().manual_seed(0)
    for layer in (model.stance, model.story, model.card):
        torch.nn.init.normal_(layer.weight, std=8, generator=generator)
    return model


def test_it_is_an_agent_whose_auto_checkpoint_is_its_own():
    for kind in ("multimind-win", "multimind-win:checkpoint=auto"):
        assert type(make_player(kind, np.random.default_rng(0))) is Agent
        assert ":checkpoint=win:actor=learned:" in full_name(kind, 7)


def test_the_heads_treat_all_seats_alike_on_torch_and_on_numpy(erratic):
    tables = np.random.default_rng(0).random((2, 5, 5, FEATURES), np.float32)
    order, fast = np.array([3, 0, 4, 1, 2]), erratic.on_numpy()
    with torch.no_grad():
        read = erratic.read_tables(torch.from_numpy(tables))
        votes, *by_seat = (*erratic.vote_head(*read), *erratic.speech_head(*read, 3))
    read = fast.read_tables(tables[:, order][:, :, order])
    moved_votes, *moved = (*fast.vote_head(*read), *fast.speech_head(*read, 0))
    assert moved_votes == pytest.approx(votes.numpy()[:, order][:, :, order], abs=1e-4)
    for found, wanted in zip(moved, by_seat, strict=True):
        assert found == pytest.approx(wanted.numpy()[:, order], abs=1e-3)


def test_untrained_it_takes_the_stances_of_the_script(games):
    kind, compared = player("multimind-win", checkpoint=Foresight(8, 1, night=True)), 0
    for game in games[:30]:
        agent, view = make_player(kind, np.random.default_rng(0)), recorded_view(game, 4, 4)
        if len(set(agent.gains_from_deaths(view).round(3))) == 5:  # ties go by different lots
            said = with_stances(agent, view, view.night, lambda _, prior: prior.argmax(1))
            assert set(script_speech(agent, view, view.night).acts) <= set(said.acts)
            compared += 1
    assert compared > 10


@pytest.mark.parametrize("n", [3, 5, 6])
def test_whatever_its_model_wants_it_keeps_the_rules_of_talk(erratic, n):
    table, departures = (
        Table([player("multimind-win", checkpoint=erratic)] + ["generated"] * (n - 1)),
        0,
    )
    for number in range(10):
        game, players, _ = table.deal(number)
        agent, seat = players[number % n], number % n
        for turn in range(3):
            play_until(game, players, turn * n + seat)
            view, story = game.view(seat), agent.story
            said = agent.actor(agent, view).opening
            assert made_consistent(Draft(said, (), 0), view, story).opening == said
            told = tuple(story_acts(said.report, seat)) if said.report else ()
            allowed, limits = coherent_additions(view, Statement(seat, told), said.report or story)
            stances = set(said.acts) - set(told)
            assert len(said.acts) <= 3 and stances <= set(allowed)
            assert all(len(stances & set(group)) <= most for group, most in limits)
            if turn == 0 and not guilty(view.night) and agent.chance_of_wolf_team(view) < 0.5:
                assert said.report == view.night
            assert not story or said.report in (None, view.night)
            departures += set(said.acts) != set(script_speech(agent, view, said.report).acts)
        assert game.phase is not Phase.OVER
    assert departures > 5


def test_it_mixes_its_bluffs():
    deck = "werewolf seer robber villager insomniac werewolf villager troublemaker".split()
    game = Game(5, deck=deck, shuffle=False)
    play_until(game, [make_player("bayes", np.random.default_rng(0))] * 5, 0)
    agents = (make_player("multimind-win", np.random.default_rng(k)) for k in range(60))
    stories = Counter(agent.speak(game.view(0)).report for agent in agents)
    assert len(stories) > 4 and max(stories.values()) < 50 and stories[game.view(0).night] < 4


@pytest.mark.parametrize("options", ["", ":checkpoint=selfplay", ":actor=advised:budget=9"])
def test_cards_that_it_has_not_seen_change_nothing(options):
    def moves(deck):
        game = Game(5, deck=deck, shuffle=False, rounds=1)
        players = [make_player("random", np.random.default_rng(0)) for _ in range(5)]
        play_until(game, players, 0)
        agent = make_player(f"multimind-win{options}", np.random.default_rng(0))
        game.say(said := agent.speak(game.view(0)))
        for seat in range(1, 5):
            game.say(Statement(seat, (Act(Action.OPPOSE, seat - 1),)))
        return said, agent.vote(game.view(0))

    rest = ["werewolf", "villager", "seer", "robber", "troublemaker", "insomniac", "werewolf"]
    assert moves(["villager", *rest]) == moves(["villager", *rest[::-1]])


def test_it_expects_the_votes_to_follow_the_accusations(games):
    view = recorded_view(games[0], 0, 0)
    agent = make_player("multimind-win", np.random.default_rng(0))

    def votes_for(target):
        acts = (Act(Action.POINT_AS_WEREWOLF, target),)
        talk = [Statement(s, acts * (s != target), report=Report(Role.VILLAGER)) for s in range(5)]
        beliefs = agent.belief_model(view).beliefs([talk], 5) @ agent.standpoint(view).chances
        return beliefs[0].sum(0)

    assert [votes_for(target).argmax() for target in (2, 3)] == [2, 3]


def test_a_model_that_reads_no_emotion_does_not_always_show_the_same():
    table = Table(["multimind-win:emotions=random"] + ["bayes"] * 4)
    assert len({said.face for n in range(0, 15, 5) for said in table.play(n).statements[::5]}) > 2
