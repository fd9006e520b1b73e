import re
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from multimind.arena import Table
from multimind.environment import TRUTH, PolicyPlayer, WerewolfEnv
from multimind.game import PASS, Act, Action, IllegalMove, Phase, Report, Role
from multimind.paths import HOME
from multimind.players import player


@pytest.mark.filterwarnings("ignore:Observation")  # they are dictionaries, as in its own card games
@pytest.mark.parametrize(
    "options",
    [{}, {"players": 7, "rules": "official", "rounds": 1}, {"opponents": {0: "gut", 3: "bayes"}}],
)
def test_pettingzoos_own_tests(options):
    from pettingzoo.test import api_test, render_test, seed_test

    api_test(WerewolfEnv(**options), num_cycles=200)
    seed_test(lambda: WerewolfEnv(**options))
    render_test(lambda render_mode: WerewolfEnv(**options, render_mode=render_mode))


def test_a_truncated_game_ends_with_no_reward():
    env = WerewolfEnv()
    env.truncations = dict.fromkeys(env.agents, True)  # as a wrapper with a time limit does
    for _ in env.agent_iter(10):
        assert env.last()[1:4] == (0, False, True)
        env.step(None)
    assert env.agents == []


def test_a_game_is_rendered_with_no_card_until_its_end():
    env = WerewolfEnv(opponents="bayes", render_mode="ansi")
    env.reset(seed=3)
    while not env.terminations["player_0"]:
        before = env.render()
        env.step(np.flatnonzero(env.observe("player_0")["action_mask"])[-1])
    said, card = env.game.view(0).statements[1], f"Ann {env.game.cards[0].title()}"
    assert f"Bo: {said.text}" in before and re.search(r"^Ann: \w+", before, re.M)
    assert card in env.render() and card not in before


def test_rewards_are_the_games_result_and_the_mask_is_kept_to():
    env, rewards = WerewolfEnv(), {}
    env.reset(seed=1)
    with pytest.raises(IllegalMove, match="action_mask"):
        env.step(env.moves.index(4))
    for name in env.agent_iter():
        seen, rewards[name], over, _, _ = env.last()
        env.step(None if over else int(seen["action_mask"].argmax()))
    outcome = env.game.outcome()
    assert [rewards[f"player_{seat}"] for seat in range(5)] == [
        2 * outcome.won(seat) - 1 for seat in range(5)
    ]


def heard(*moves):
    """What the last seat sees once the day has begun with these moves."""
    env = WerewolfEnv()
    env.reset(seed=0)
    while env.game.phase is Phase.NIGHT:
        env.step(env.last()[0]["action_mask"].argmax())
    for move in moves:
        env.step(env.moves.index(move))
    return env.observe("player_4")["observation"].tobytes(), env.game.view(0)


def test_the_order_of_the_talk_and_its_stories_can_be_seen():
    seer, robber = Act(Action.POINT_AS_SEER, 0), Act(Action.POINT_AS_ROBBER, 0)
    stories = [Report(Role.SEER), *(Report(Role.SEER, (s,), (Role.WEREWOLF,)) for s in (1, 2))]
    talks = [(seer, robber, *[PASS] * 6), (robber, seer, *[PASS] * 6)]
    talks += [(a, *[PASS] * 5, b, PASS) for a, b in [(seer, robber), (robber, seer)]]
    talks += [(story, *[PASS] * 6) for story in stories]
    assert len({heard(*talk)[0] for talk in talks}) == len(talks)
    view = heard(TRUTH, seer, PASS)[1]
    assert (view.statements[0].report, view.statements[0].acts) == (view.night, (seer,))


def test_a_policy_sees_and_does_in_the_arena_what_it_did_in_the_environment():
    seen = []

    def policy(observation):
        seen.append(observation["observation"].tobytes() + observation["action_mask"].tobytes())
        legal = np.flatnonzero(observation["action_mask"])
        return legal[observation["observation"].sum() * 7 % len(legal)]

    env = WerewolfEnv(opponents="bayes")
    env.reset(seed=3)
    assert env.agents == ["player_0"]
    while not env.terminations["player_0"]:
        env.step(policy(env.observe("player_0")))
    record, in_env = env.game.record(), seen[:]
    assert sum(bool(said.report) for said in record.statements if said.speaker) >= 4

    seen.clear()
    seated = PolicyPlayer(np.random.default_rng(0), policy=policy)
    for turn in (0, 5, 10):
        view = replace(env.game.view(0), phase=Phase.DAY, statements=record.statements[:turn])
        assert replace(seated.speak(view), text="") == record.statements[turn]
    assert seated.vote(env.game.view(0)) == record.votes[0] and seen == in_env[-len(seen) :]
    assert len(Table([player(PolicyPlayer, policy=policy)] * 5).play().cast_votes()) == 5


@pytest.mark.slow
def test_the_example_trains_a_policy_and_seats_it():
    command = [sys.executable, HOME / "examples/ppo.py", "128"]
    table = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert re.search(r"^won +10 ", table, re.M)
