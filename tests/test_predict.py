import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from multimind.corpora import read_games, study_games
from multimind.formats import read_arrays, write_arrays
from multimind.game import GameRecord, InputError, Source, Statement, load_records
from multimind.perceiver import perceive
from multimind.predict import load_forecaster, predict

LINES = ["I'm the Seer.", "{} is lying.", "I trust {}.", "Vote for {}!", "You are a wolf.", "Hm."]
LINES += ["I robbed {}.", "He is the Robber."]


def game(players, talk, source=Source.PEOPLE):
    statements = tuple(Statement(players.index(name), None, text=text) for name, text in talk)
    return GameRecord("x", source, tuple(players), statements)


@given(st.integers(0, 10**6), st.integers(3, 10), st.sampled_from([Source.LLM, Source.PEOPLE]))
def test_reordering_the_players_only_reorders_the_forecast(seed, n, source):
    rng, names = np.random.default_rng(seed), "Ann Bo Cy Dee Eli Fay Gus Hal Ivy Jo".split()[:n]
    talk = [
        (rng.choice(names), str(rng.choice(LINES)).format(rng.choice(names)))
        for _ in range(rng.integers(20))
    ]
    order, forecast = rng.permutation(n), predict(game(names, talk, source))
    again = predict(game([names[i] for i in order], talk, source))
    assert again == pytest.approx(forecast[np.ix_(order, order)], abs=1e-5)
    assert forecast.sum(1) == pytest.approx(1) and forecast.trace() == 0


def test_nothing_private_reaches_the_forecast(log, tmp_path):
    def forecast():
        (path := tmp_path / "a.json").write_text(json.dumps(log))
        return predict(next(read_games(path))).tolist()

    before = forecast()
    for message in log["messages"]:
        message |= {"belief": "player4 is a Werewolf", "thought": "I will vote for player4."}
        if message["visible_to"] != "all" or message["agent_name"] == "Moderator":
            message["content"] = "I am voting for player4."
    log["evaluation"] = {}
    assert forecast() == before


def test_letter_case_makes_no_difference(talk):
    names = ["Ann", "Bo", "Zoé", "Dee"]
    loud = game([name.upper() for name in names], [(n.upper(), text.upper()) for n, text in talk])
    assert (predict(loud) == predict(game(names, talk))).all()


@pytest.mark.parametrize("source", [Source.LLM, Source.PEOPLE])
def test_the_accused_is_the_favourite_however_long_the_talk(source):
    talk = [("Ann", "Cy is a werewolf."), ("Bo", "Let's vote for Cy."), ("Cy", "I'm a villager.")]
    for times in (1, 200):
        forecast = predict(game(["Ann", "Bo", "Cy", "Dee"], talk * times, source))
        assert forecast[[0, 1, 3]].argmax(1).tolist() == [2, 2, 2]


def test_a_checkpoint_with_weights_for_counts_gives_its_known_votes(samples, run):
    first = samples / "format-1"
    checkpoint, games = first / "forecaster.safetensors", first / "games.jsonl"
    known = np.array(json.loads((first / "known.json").read_text())["votes"])
    record, forecaster = next(load_records(games)), load_forecaster(checkpoint)
    assert forecaster(record.statements, record.players) == pytest.approx(known, abs=1e-4)
    (row,) = run("predict", games, "--game", record.id, "--json", "--checkpoint", checkpoint)[1]
    heard = forecaster(perceive(record.public()).statements, record.players)
    assert row["votes"]["Ann"] == pytest.approx({"Bo": heard[0, 1], "Cy": heard[0, 2]})


def test_a_weight_for_an_unknown_count_is_refused(samples, tmp_path):
    arrays, header = read_arrays(samples / "format-1/forecaster.safetensors")
    write_arrays(path := tmp_path / "a", arrays, header | {"tally": {"target blushed": 1.0}})
    with pytest.raises(InputError, match="target blushed"):
        load_forecaster(path)


@pytest.mark.slow
def test_real_games_are_forecast_from_their_talk_alone(corpora):
    for part in ("gpt4", "youtube", "ego4d"):
        for _, record in study_games(part)[::6]:
            bare = replace(record, votes=None, dealt=None, final=None, annotations=None)
            assert (predict(record) == predict(bare)).all()
