"""Any belief model works under the planner."""

import runpy
from functools import partial

import numpy as np
import pytest
import torch
from safetensors.torch import save_model
from torch import nn

from multimind.arena import Table, play_arm, play_games, play_until
from multimind.game import Action, InputError
from multimind.paths import HOME
from multimind.planner import SEARCHES, Decision, plan
from multimind.players import Agent, Draft, make_player, player
from multimind.reasoner import (
    AttentionCache,
    Reasoner,
    belief_model,
    load_model,
    preset,
    train,
    transformer_forecast,
    validation_loss,
)

GRU = runpy.run_path(str(HOME / "examples/gru.py"))["GRU"]
EVEN = "import numpy as np\ndef beliefs(talks, n): return np.full((len(talks), n, n), {} / n)\n"


def blames_the_opposed(talks, n_players):
    counts = np.ones((len(talks), n_players, n_players))
    for row, talk in zip(counts, talks, strict=True):
        for action, target in (act for said in talk for act in said.acts):
            row[:, target] += action is Action.OPPOSE
    return counts / counts.sum(-1, keepdims=True)


class Wrapped:
    def beliefs(self, talks, n_players):
        return blames_the_opposed(talks, n_players).tolist()


@pytest.fixture(scope="module")
def view():
    game, players, _ = Table(["bayes"] * 5).deal(0)
    play_until(game, players, 7)
    return game.view(game.turn)


def agent(**options):
    return Agent(np.random.default_rng(0), **options)


@pytest.mark.parametrize("search", [name for name in SEARCHES if name != "none"])
@pytest.mark.parametrize("model", [blames_the_opposed, Wrapped()], ids=["function", "object"])
def test_a_function_or_an_object_works_under_every_search(view, model, search):
    options = {"depth": 1, "emotions": "none", "budget": 200, "actor": "literal"}
    tree = agent(reasoner=model, search=search, **options).think(view)
    assert [act.action for act in tree.statement.acts] == [Action.OPPOSE]
    after = blames_the_opposed([[*view.statements, tree.statement]], 5)[0]
    assert tree.reward == pytest.approx(-4 * after[0, view.seat])


class Sharper(Reasoner):
    def forward(self, tokens, n_players):
        return (3 * super().forward(tokens, n_players)).log_softmax(-1)


def changed(how):
    model = Sharper(preset("tiny")) if how == "subclass" else Reasoner(preset("tiny"))
    if how == "hook":
        model.head.register_forward_hook(lambda _, x, y: 3 * y)
    elif how == "patch":
        model.read_out = partial(lambda read, x, n: read(3 * x, n), model.read_out)
    elif how == "layer":
        model.blocks[0].up = nn.Sequential(model.blocks[0].up, nn.Tanh())
    return model


@pytest.mark.parametrize("how", ["subclass", "hook", "patch", "layer", "not at all"])
def test_the_planner_uses_a_models_own_forward(view, how):
    model = changed(how)
    cache = AttentionCache(model, 5).hear(view.statements)
    by_hand = Decision(
        speaker=view.seat, belief=cache.belief, reward=lambda b: b[:, 0, 1], cache=cache
    )
    for tree in (
        agent(checkpoint=model, budget=30).think(view),
        plan(by_hand, np.random.default_rng(0), search="mcts", budget=30),
    ):
        own = model.beliefs([*view.statements, tree.statement], 5)[-1]
        assert tree.belief(tree.best) == pytest.approx(own, abs=1e-5)


@pytest.mark.parametrize(
    "answer, cause",
    [
        (lambda k: np.full((5, 5), 0.2), r"the shape \(5, 5\)"),
        (lambda k: np.full((k, 5, 5), np.nan), "NaN"),
        (lambda k: np.full((k, 5, 5), 0.3), "a row that sums to 1.5"),
        (lambda k: torch.full((k, 5, 5), 0.2).log(), "-1.61"),
        (lambda k: "yes", "a str"),
        (lambda k: None, "the shape"),
    ],
)
def test_a_wrong_answer_names_the_model(view, answer, cause):
    def hasty(talks, n_players):
        return answer(len(talks))

    with pytest.raises(InputError, match=f"the belief model hasty returned {cause}"):
        agent(reasoner=hasty).think(view)


def test_what_is_no_model_is_refused():
    for wrong, cause in [
        (3, "not a belief model"),
        (GRU, "instance"),
        (nn.Linear(5, 5), "forward"),
    ]:
        with pytest.raises(InputError, match=cause):
            belief_model(wrong)


def test_a_file_is_named_to_the_arena_with_workers(run, tmp_path):
    (file := tmp_path / "even.py").write_text(EVEN.format(1))
    kinds = f"multimind:reasoner={file}:beliefs:budget=5,bayes,bayes"
    command = ["arena", "--players", kinds, "--games", 25, "--json"]
    status, rows, _ = run(*command, "--workers", 2, "--out", tmp_path / "run")
    assert status == 0 and rows == run(*command)[1]
    file.write_text(EVEN.format(2))
    assert "another run" in run(*command, "--out", tmp_path / "run")[2]
    status, _, err = run(*command, "--workers", 2)
    assert status == 1 and "even.py:beliefs returned a row that sums to 2" in err


def test_a_plain_module_is_trained_and_plays(games, tmp_path):
    torch.manual_seed(0)
    model = GRU(width=16)
    before, options = validation_loss(model, games[50:]), {"warmup": 1, "progress": False}
    history = train(model, games[:50], games[50:], epochs=6, resume=tmp_path / "state", **options)
    assert validation_loss(model, games[50:]) == pytest.approx(history[-1]["validation"])
    assert history[-1]["validation"] < before - 0.01
    kind = player("multimind", reasoner=model, budget=5)
    assert play_arm(kind, games=12, workers=2).equals(play_arm(kind, games=12))
    assert belief_model(model).beliefs([[], games[0].statements[:1]], 5).shape == (2, 5, 5)
    with pytest.raises(InputError, match="seats 5 players, not 6"):
        Table([kind] * 6).play()


def test_new_weights_are_another_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "runs").mkdir()

    def play(seed):
        torch.manual_seed(seed)
        save_model(GRU(), "runs/gru.safetensors")
        kind = player("multimind", reasoner=f"{HOME}/examples/gru.py:model", budget=2)
        return list(play_games(Table([kind, "bayes", "bayes"]), 1, out="run"))

    assert play(0) == play(0)
    with pytest.raises(InputError, match="another run"):
        play(1)


def test_any_model_forecasts_votes(games):
    talk, names = games[0].statements, games[0].players
    opposed = blames_the_opposed([talk], 5)[0] * (1 - np.eye(5))
    found = transformer_forecast(blames_the_opposed, talk, names)
    assert found == pytest.approx(opposed / opposed.sum(1, keepdims=True))
    plain = belief_model(lambda talks, n: load_model().beliefs(talks, n))
    fast = transformer_forecast("selfplay", talk, names)
    assert transformer_forecast(plain, talk, names) == pytest.approx(fast, abs=1e-5)


def test_an_actor_and_a_voter_can_be_yours(view):
    def only_opposes(agent, view):
        from multimind.game import Act, Statement

        return Draft(Statement(view.seat), tuple(Act(Action.OPPOSE, s) for s in view.others), 2)

    mine = Agent(np.random.default_rng(0), actor=only_opposes, voter=lambda agent, view: 4)
    assert {act.action for act in mine.speak(view).acts} == {Action.OPPOSE} and mine.vote(view) == 4


def test_player_gives_a_name_where_it_can():
    assert player("bayes") == "bayes"
    assert player("multimind:depth=2:budget=5", budget=100) == "multimind:depth=2:budget=100"
    assert player("multimind-win", reads=True) == "multimind-win:reads=true"
    assert make_player(player(Agent, budget=7), np.random.default_rng(0)).budget == 7
    for options, cause in [({"budgets": 1}, "no option 'budgets'"), ({"budget": 1.5}, "whole")]:
        with pytest.raises(InputError, match=cause):
            player("multimind", **options)
