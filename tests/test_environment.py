import pytest

from multimind.game import IllegalMove

pytestmark = pytest.mark.slow


@pytest.fixture
def make():
    pytest.importorskip("pettingzoo")
    from multimind.environment import WerewolfEnv

    return WerewolfEnv


@pytest.mark.filterwarnings("ignore:Observation")  # they are dictionaries, as in its own card games
@pytest.mark.parametrize("options", [{}, {"players": 7, "rules": "official", "rounds": 1}])
def test_pettingzoos_own_tests(make, options):
    from pettingzoo.test import api_test, seed_test

    api_test(make(**options), num_cycles=200)
    seed_test(lambda: make(**options))


def test_rewards_are_the_games_result_and_the_mask_is_kept_to(make):
    env, rewards = make(), {}
    env.reset(seed=1)
    with pytest.raises(IllegalMove, match="action_mask"):
        env.step(len(env.moves) - 1)
    for name in env.agent_iter():
        seen, rewards[name], over, _, _ = env.last()
        env.step(None if over else int(seen["action_mask"].argmax()))
    outcome = env.game.outcome()
    assert [rewards[f"player_{seat}"] for seat in range(5)] == [
        2 * outcome.won(seat) - 1 for seat in range(5)
    ]


def test_the_api_page_is_up_to_date(make):
    """If not, run `python -m multimind.book.reference`. No name may go from it."""
    from multimind.book.reference import PAGE, reference

    assert PAGE.read_text("utf-8") == reference()
