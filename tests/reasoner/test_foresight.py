"""The Transformer over seats, which foresees each act's effect."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from multimind.arena import Table, play_until
from multimind.fitting import plan_examples, train_foresight
from multimind.game import Act, Action, InputError, Report, Role, Statement
from multimind.planner import Tree
from multimind.players import full_name, make_player, player
from multimind.reasoner import Foresight, belief_model
from multimind.reasoner.layers import softmax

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


def test_a_checkpoint_with_fewer_features_and_heads_gives_the_same_beliefs(samples):
    path, seer = (
        samples / "format-3/foresight.safetensors",
        Report(Role.SEER, (1,), (Role.WEREWOLF,)),
    )
    opinions = (Act(Action.OPPOSE, 0), Act(Action.SUPPORT, 3))
    talk = [Statement(0, report=seer), Statement(1, opinions, report=Report(Role.SEER))]
    for model in (belief_model(path), Foresight.load(path)):
        wanted = [0.19858, 0.19861, 0.21011, 0.19635, 0.19635]
        assert model.beliefs([talk], 5)[0, 2] == pytest.approx(wanted, abs=2e-5)
    with pytest.raises(InputError, match="not those of a foresight model"):
        Foresight.load("selfplay")


@pytest.mark.parametrize("n", range(3, 11))
def test_it_is_the_default_at_every_table_and_for_every_actor(n):
    for kind in ("multimind", "multimind:actor=literal"):
        assert ":checkpoint=foresight-tables:" in full_name(kind, n)


def test_it_learns_at_two_tables_at_once_and_a_stopped_run_goes_on(tmp_path):
    examples = [plan_examples(Table(["bayes"] * n, 5), 25) for n in (3, 4)]
    options = {"epochs": 12, "learning_rate": 0.03, "progress": False, "resume": tmp_path / "state"}
    history = train_foresight(model := Foresight(8, 1), examples, **options)
    assert history[-1]["training"] < 0.9 * history[0]["training"]
    assert train_foresight(again := Foresight(8, 1), examples, **options) == history
    assert np.array_equal(again.beliefs(TALKS, 5), model.beliefs(TALKS, 5))
    with pytest.raises(InputError, match="other games or settings"):
        train_foresight(Foresight(8, 1), examples[:1], **options)


def test_unread_text_and_talk_with_no_night_are_refused(model):
    with pytest.raises(InputError, match="reads a seat's own night"):
        belief_model("win").beliefs(TALKS, 5)
    with pytest.raises(InputError, match="run the perceiver"):
        model.beliefs([[Statement(0, None, text="Hello")]], 5)


@pytest.mark.parametrize("n", [4, 5, pytest.param(7, marks=pytest.mark.slow)])
def test_the_shipped_model_foresees_what_a_random_plan_does(n):
    examples = plan_examples(Table(["bayes"] * n, 77), 6)
    scores, effects = belief_model("foresight-tables").forecast(
        examples["tables"].astype("f"), examples["speakers"]
    )
    added = np.einsum("epta,etaij->epij", examples["plans"], effects)
    both = softmax(scores[:, None] + added), examples["beliefs"]
    changes = [(beliefs[:, 2:] - beliefs[:, :1]).mean(2).ravel() for beliefs in both]
    assert np.corrcoef(changes)[0, 1] > 0.6
