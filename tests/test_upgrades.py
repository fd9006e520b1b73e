"""Runs, saved games and studies name their players in full. Never regenerate the samples."""

import json
import re
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
import torch

from multimind.arena import Table, play_games
from multimind.game import InputError, Phase, load_records
from multimind.play import Setup, Sitting, Study
from multimind.players import KINDS, Agent, BayesPlayer, full_name, make_player
from multimind.players.kinds import defaults
from multimind.reasoner import Config, Insider, Reasoner, ToMnet
from multimind.reasoner.checkpoint import read_tensors
from multimind.reasoner.resuming import load_state
from multimind.results import read_results

SEATS = [  # as the changelog's upgrade steps name the planners of 0.1.0
    "multimind:checkpoint=counterfactual:consistent=false:budget=20",
    "multimind-win:checkpoint=tomnet:listener=bayes:margin=-1:consistent=false:budget=20",
    *["bayes:noise=0.10", "gut", "cloned"],
]


@pytest.fixture
def second(samples, tmp_path):
    return shutil.copytree(samples / "format-2", tmp_path / "stored")


@pytest.fixture
def change_defaults(monkeypatch):
    """As a later release might."""

    def change():
        monkeypatch.setitem(BayesPlayer.__init__.__kwdefaults__, "noise", 0.9)
        monkeypatch.setitem(Agent.__init__.__kwdefaults__, "search", "greedy")
        monkeypatch.setattr(Agent, "model_at_five", "selfplay")
        defaults.cache_clear()

    yield change
    monkeypatch.undo()
    defaults.cache_clear()


def play(kinds, games, out, **table):
    return list(play_games(Table(kinds, rounds=1, **table), games, out=out, progress=False))


def finish(sitting):
    while (view := sitting.view).phase is not Phase.OVER:
        if view.phase is Phase.NIGHT:
            sitting.act(view.options[-1])
        elif view.phase is Phase.DAY:
            sitting.say("I'm a villager.")
        else:
            sitting.vote(view.others[0])
    return sitting.record()


@pytest.mark.parametrize("kind", KINDS)
def test_a_full_name_has_every_option_and_is_its_own_full_name(kind):
    name = full_name(kind, 7)
    made = make_player(name, np.random.default_rng(0))
    assert all(f":{option}=" in name for option in defaults(type(made)))
    assert full_name(name, 7) == name and "checkpoint=auto" not in name


def test_a_run_of_format_2_goes_on_whole(second):
    folder = second / "planner-run"
    old = list(load_records(folder / "games.jsonl"))
    with pytest.raises(InputError, match="its gut is gut:lies=-1"):
        play([*SEATS[:3], "gut:lies=1", "cloned"], 3, folder)
    with pytest.raises(InputError, match="its multimind:budget=20 is .*consistent=false"):
        play(["multimind:budget=20", *SEATS[1:]], 3, folder)
    for played in (play(SEATS, 3, folder), play(SEATS, 2, None)):
        assert [(g.statements, g.votes) for g in played[:2]] == [
            (g.statements, g.votes) for g in old
        ]
    stored = json.loads((folder / "run.json").read_text())
    assert stored["format"] == 3 and "checkpoint=counterfactual" in stored["full_names"][SEATS[0]]


def test_the_advice_for_a_run_of_format_1_extends_it(samples, tmp_path):
    folder = shutil.copytree(samples / "format-1" / "planner-run", tmp_path / "run")
    with pytest.raises(InputError, match="To extend it.* by those full names") as refused:
        play(["multimind:budget=20", *["bayes"] * 4], 3, folder)
    name = re.search(r" is (\S+)\)", str(refused.value))[1]
    assert len(play([name, *["bayes"] * 4], 3, folder)) == 3


@pytest.mark.skipif(sys.version_info[:2] != (3, 11), reason="its hash is of Python 3.11's bytecode")
def test_a_run_of_format_2_with_your_own_parts_goes_on(second, monkeypatch):
    monkeypatch.chdir(second / "own-run")
    kinds = ["mine.py:Mine:budget=5", "multimind:reasoner=mine.py:even:budget=5"]
    kinds = [*(f"{kind}:consistent=false" for kind in kinds), "random"]
    assert len(play(kinds, 2, ".")) == 2
    Path("mine.py").write_text(Path("mine.py").read_text().replace("[0]", "[1]"))
    with pytest.raises(InputError, match="another run"):
        play(kinds, 3, ".")


def test_a_game_and_a_study_of_format_2_keep_their_agents(second, change_defaults):
    change_defaults()
    (finished,) = load_records(second / "planner-finished.jsonl")
    record = finish(Sitting.resume(second / "planner.game"))
    assert (record.statements, record.votes) == (finished.statements, finished.votes)
    names = (setup := Study().claim(second).setup("a1")).full_names
    assert not setup.replies
    assert "search=mcts" in names["multimind"] and "checkpoint=tomnet" in names["multimind-win"]


def test_what_is_stored_in_format_3_goes_on(samples, tmp_path):
    folder = shutil.copytree(samples / "format-3", tmp_path / "stored")
    (finished,) = load_records(folder / "finished.jsonl")
    record = finish(Sitting.resume(folder / "asked.game"))
    assert (record.statements, record.votes) == (finished.statements, finished.votes)
    assert any(said.asks for said in record.statements) and Study.load(folder).replies
    assert len(play(["script", "bayes", "gut"], 2, folder / "run")) == 2
    rows, about = read_results(folder / "results")
    assert about["format"] == 2 and len(rows) > 1


def test_a_change_of_default_needs_no_upgrade(tmp_path, change_defaults):
    kinds = ["multimind:budget=9", "bayes", "bayes", "bayes", "bayes"]
    setup, whole = Setup(kinds[:4], seed=1, rounds=2), play(kinds, 3, None)
    play(kinds, 2, tmp_path / "run")
    wanted, begun = finish(Sitting(setup)), Sitting(setup, tmp_path / "games")
    Study(kinds[:4]).claim(tmp_path / "study")
    change_defaults()
    assert finish(Sitting(setup)).statements != wanted.statements
    assert finish(Sitting.resume(begun.path)).statements == wanted.statements
    assert Study.load(tmp_path / "study").setup("a").full_names == begun.setup.full_names
    with pytest.raises(InputError, match="its bayes is bayes:noise=0.0"):
        play(kinds, 3, tmp_path / "run")
    names = json.loads((tmp_path / "run" / "run.json").read_text())["full_names"]
    resumed = play([names[kind] for kind in kinds], 3, tmp_path / "run")
    assert [game.statements for game in resumed] == [game.statements for game in whole]
    assert len({kind for game in resumed for kind in game.kinds}) == 2


@pytest.mark.parametrize("text", ['{"lr": 0.1}', '{"format": 1, "lr": 0.1}', "[1]", "notes"])
def test_a_run_json_that_is_not_ours_is_left_alone(tmp_path, text):
    (tmp_path / "run.json").write_text(text)
    with pytest.raises(InputError, match="not the settings of a run"):
        play(["random"] * 3, 1, tmp_path)
    assert (tmp_path / "run.json").read_text() == text


def test_both_kinds_of_stopped_training_open(second):
    models = {
        "tomnet": ToMnet(Insider(4, 1), ["gut"], 1),
        "reasoner": Reasoner(Config(width=4, layers=1, heads=1, window=32)),
    }
    for name, model in models.items():
        tensors, header = read_tensors(path := second / f"{name}.state")
        optimiser = torch.optim.AdamW(model.parameters())
        assert load_state(path, model, optimiser, header.get("run"))[0][-1]["epoch"] == 1
        for key, weights in model.state_dict().items():
            assert (weights == tensors.get(key, tensors.get(f"now/{key}"))).all()
        assert len(optimiser.state) == len(list(model.parameters()))
