"""`examples/tomnet.py` opens the checkpoints of earlier releases, and gives their forecasts."""

import json
import shutil

import numpy as np
import pytest
import torch

from multimind.arena import Table
from multimind.game import InputError, load_records, recorded_view
from multimind.own import load_name
from multimind.paths import HOME
from multimind.players import make_player, player
from multimind.reasoner import belief_model
from multimind.reasoner.seat_table import clashes

EXAMPLE = HOME / "examples" / "tomnet.py"
INSIDER, TOMNET = "format-1/insider.safetensors", "format-3/retired/tomnet.safetensors"


@pytest.fixture
def load():
    return load_name(str(EXAMPLE), "load")


@pytest.mark.parametrize("name", [INSIDER, TOMNET, "format-2/tomnet.state"])
def test_it_gives_the_forecasts_of_the_release(samples, load, name):
    folder = samples / "format-3" / "retired"
    known = json.loads((folder / "forecasts.json").read_text())[name]
    game = next(load_records(folder / "finished.jsonl"))
    view = recorded_view(game, 1, 11)
    agent = make_player(
        player("multimind", checkpoint=load(samples / name)), np.random.default_rng()
    )
    votes = agent.belief_model(view).beliefs([game.statements[:11], game.statements[:12]], 5)
    chances = agent.standpoint(view).chances
    assert chances == pytest.approx(known["chances"], abs=2e-5)
    assert votes @ chances == pytest.approx(np.array(known["votes"]), abs=2e-5)


def test_the_insider_gives_the_numbers_of_the_first_release(samples, load):
    table = np.linspace(0, 1, 9 * 82, dtype="f").reshape(1, 3, 3, 82)
    scores = load(samples / INSIDER)(torch.tensor(np.concatenate([table, clashes(table)], -1)))
    votes = scores[0, 0, [1, 2], [1, 0]].softmax(0)  # seat 0's, if seat 1 is the Werewolf
    assert votes.tolist() == pytest.approx([0.0233, 0.9767], abs=1e-3)


@pytest.mark.parametrize("name", [INSIDER, TOMNET])
@pytest.mark.parametrize("actor", ["advised", "learned"])
def test_it_plays_a_game(samples, load, name, actor):
    model = load(samples / name)
    agent = player("multimind-win", checkpoint=model, actor=actor, search="climb", budget=20)
    game = Table([agent, *["bayes"] * 4], rounds=2).play()
    assert len(game.cast_votes()) == 5 and any(said.acts for said in game.statements[::5])


def test_it_plays_from_the_command_line(samples, tmp_path, monkeypatch, run):
    monkeypatch.chdir(tmp_path)
    shutil.copy(EXAMPLE, tmp_path)
    shutil.copy(samples / TOMNET, "mine.safetensors")
    (tmp_path / "mine.py").write_text('from tomnet import load\nmodel = load("mine.safetensors")')
    kind = "multimind-win:checkpoint=mine.py:model:actor=advised:search=climb:budget=10"
    for games in (1, 2):
        players = f"{kind},bayes,bayes"
        assert run("arena", "--games", games, "--players", players, "--out", "run")[0] == 0
    assert [kind in game.kinds for game in load_records("run/games.jsonl")] == [True, True]


def test_a_checkpoint_in_the_wrong_place_is_named(samples, load):
    with pytest.raises(InputError, match="not those of an insider or a ToMnet"):
        load(samples / "format-1" / "head.safetensors")
    with pytest.raises(InputError, match="examples/tomnet.py"):
        belief_model(samples / TOMNET)
