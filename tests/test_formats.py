"""What users stored with a release opens in every later one. Never regenerate these samples."""

import json
import shutil
import sqlite3

import numpy as np
import pytest

from multimind.arena import Table, play_games
from multimind.game import InputError, load_records, to_json
from multimind.llm import Client, LLMError, Model, choice, fields
from multimind.perceiver import Classifier
from multimind.play import Sitting, Study
from multimind.players import make_player
from multimind.players.llm.tactics import load_policy, values
from multimind.predict import load_forecaster
from multimind.reasoner import load_model
from multimind.reasoner.checkpoint import write_tensors
from multimind.results import read_results
from multimind.senses import Head


@pytest.fixture
def first(samples):
    return samples / "format-1"


def test_game_records_open_whole(first):
    path = first / "games.jsonl"
    for line, game in zip(path.read_bytes().splitlines(), load_records(path), strict=True):
        assert json.loads(line).items() <= json.loads(to_json(game)).items()
        assert game.replay().winners == game.winners


def test_an_arena_folder_resumes(first, tmp_path):
    folder = shutil.copytree(first / "run", tmp_path / "run")
    assert len(list(play_games(Table(["random"] * 3, rounds=1), 2, out=folder))) == 2


def test_checkpoints_give_the_same_numbers(first):
    known, game = (
        json.loads((first / "known.json").read_text()),
        next(load_records(first / "games.jsonl")),
    )
    beliefs = load_model(first / "forecaster.safetensors").beliefs(game.statements, 3)[-1]
    votes = load_forecaster(first / "forecaster.safetensors")(game.statements, game.players)
    q = values(load_policy(first / "tactics.safetensors"), np.ones((1, 768)))
    for name, found in {"beliefs": beliefs, "votes": votes, "q": q}.items():
        assert found == pytest.approx(np.array(known[name]), abs=1e-4)
    assert Classifier.load(first / "perceiver.safetensors").thresholds.tolist() == [0.25, 0.5]
    clone = make_player(f"cloned:habits={first / 'cloned.json'}", np.random.default_rng(0))
    assert clone.habits["vote"].shape == (50,)


def test_a_head_gives_the_same_numbers(first):
    head = Head.load(first / "head.safetensors")
    assert head.labels == ("sad", "happy") and head.chances(np.ones(1)) == pytest.approx(
        [0.25, 0.75]
    )


def test_a_saved_game_and_a_study_go_on(first, tmp_path):
    sitting = Sitting.resume(shutil.copy(first / "unfinished.game", tmp_path))
    assert [said.text for said in sitting.view.statements[::3]] == ["I'm the Seer."]
    sitting.say("Hello.")
    sitting.vote(1)
    assert sitting.record().suspicion[2][0] == (0.25, 0.5, 0.25)
    assert Study.load(first) == Study(["bayes", "random"], rounds=2)


def test_results_open(first):
    rows, about = read_results(first / "results")
    assert (
        list(rows) == ["game", "uniform", "count", "reasoner"] and about["parameters"]["seed"] == 0
    )


def test_a_cache_still_answers(first, server, tmp_path):
    with Client("m", cache=shutil.copy(first / "replies.sqlite", tmp_path)) as llm:
        question = [{"role": "user", "content": "Vote."}]
        reply = llm.complete(Model(), question, fields(vote=choice(["Bo"])), "1")
        assert (reply.text, llm.ledger.spent, server.requests) == ('{"vote": "Bo"}', (1, 12), [])


def test_a_later_format_asks_for_an_upgrade(first, tmp_path):
    write_tensors(tmp_path / "model", {}, {"format": 2})
    with pytest.raises(InputError, match="upgrade"):
        load_model(tmp_path / "model")
    cache = shutil.copy(first / "replies.sqlite", tmp_path)
    sqlite3.connect(cache).execute("PRAGMA user_version = 2").connection.close()
    with pytest.raises(LLMError, match="upgrade"):
        Client(cache=cache)
