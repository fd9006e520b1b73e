"""The Transformer over seats, which foresees each act's effect."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from multimind.arena import Table, play_until, promise
from multimind.game import Act, Action, InputError, Statement
from multimind.planner import Tree
from multimind.players import make_player, player
from multimind.reasoner import Foresight, belief_model

GAME = Table(["bayes:noise=0.3"] * 5, 3).play()
TALKS = [GAME.statements[:heard] for heard in range(16)]


@pytest.fixture
def model():
    model = Foresight(8, 2, seed=1)
    torch.nn.init.normal_(model.effect.weight, generator=torch.Generator().manual_seed(0))
    return model


def test_numpy_gives_what_torch_does(model, tmp_path):
    model.save(path := tmp_path / "model.safetensors")
    wanted = model.beliefs(TALKS, 5)
    assert np.allclose(wanted.sum(-1), 1) and np.ptp(wanted) > 0.05
    assert np.allclose(belief_model(path).beliefs(TALKS, 5), wanted, atol=1e-5)
    assert np.array_equal(Foresight.load(path).beliefs(TALKS, 5), wanted)


@pytest.mark.parametrize("seed", range(3))
def test_renumbering_the_seats_renumbers_the_beliefs(model, seed):
    moved = np.random.default_rng(seed).permutation(5).tolist()

    def renumbered(said):
        story = said.report
        if story and story.seats:
            story = story._replace(seats=tuple(moved[seat] for seat in story.seats))
        acts = tuple(Act(action, moved[target]) for action, target in said.acts)
        return Statement(moved[said.speaker], acts, report=story)

    found = model.beliefs([list(map(renumbered, talk)) for talk in TALKS], 5)
    assert np.allclose(found[:, moved][:, :, moved], model.beliefs(TALKS, 5), atol=1e-5)


def test_acts_add_up_in_log_odds(model):
    first, second = Act(Action.OPPOSE, 1), Act(Action.SUPPORT, 3)
    plans = [(), (first,), (second,), (second, first, first)]
    logs = np.log(model.beliefs([[*TALKS[5], Statement(0, acts)] for acts in plans], 5))
    none, one, other, both = logs - logs[..., 4:]  # against a seat that neither act is about
    assert abs(one - none).max() > 0.01 and np.allclose(both, one + other - none, atol=1e-4)


@pytest.mark.parametrize("actor", ["advised", "literal"])
def test_the_cache_gives_what_hearing_each_statement_does(model, actor):
    game, players, _ = Table(["bayes"] * 5, 1).deal(0)
    play_until(game, players, 6)
    agent = make_player(player("multimind", reasoner=model, actor=actor), np.random.default_rng(0))
    cached = agent.think(game.view(game.turn))
    plain = Tree(replace(cached.problem, cache=None))
    nodes = list(cached.scores)[:60]
    assert np.allclose(plain.score(nodes), [cached.scores[node] for node in nodes], atol=1e-5)


def test_another_table_size_and_unread_text_are_refused(model):
    with pytest.raises(InputError, match="learned at a table of 5, not of 7"):
        Table(["multimind:checkpoint=foresight"] * 7).play()
    with pytest.raises(InputError, match="run the perceiver"):
        model.beliefs([[Statement(0, None, text="Hello")]], 5)


def test_the_shipped_model_foresees_what_a_random_plan_does():
    kind = "multimind:checkpoint=foresight:consistent=true:search=random:budget=1"
    rows = [promise(kind, number, seed=77) for number in range(120)]
    pairs = [(row["plan_predicted"], row["plan_true"]) for row in rows]
    assert np.corrcoef(np.transpose(pairs))[0, 1] > 0.6
