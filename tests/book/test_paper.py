"""The paper profile, tiny, on the scripted server."""

import pytest

from multimind.game import SETTINGS, load_records

pytestmark = pytest.mark.slow
TINY = {"llm_model": "first", "second_model": "second", "scale": 0.001, "model_size": "tiny"}
TINY |= {"epochs": 1, "budget": 10, "llm_reasoner_budget": 2, "large_budget": 20}
TINY |= {"finetune_epochs": 1, "selfplay_models": "one,two:3b:temperature=0.5"}
TINY |= {"llm_options": "second:top_k=5"}
PLAYED = [
    "selfplay",
    "table1",
    "figure4",
    "table2",
    "table3",
    "emotions",
    "transfer",
    "random-plans",
]


def paper(out, **changes):
    pairs = [word for pair in (TINY | changes).items() for word in ("-p", *pair)]
    return ["book", "replication", "--profile", "paper", "--out", out, *pairs]


def test_a_stage_can_be_costed_by_itself_and_is_checked_before_any_call(server, run, tmp_path):
    status, _, err = run(*paper(tmp_path, stages="table3", estimate_only="true"))
    assert status == 0 and "table3: about" in err and "table1" not in err
    status, _, err = run(*paper(tmp_path, stages="table1,emotions"))
    assert status == 1 and "need the selfplay stage" in err
    assert server.requests == []


def test_the_whole_chain_resumes_and_feeds_the_other_chapters(server, run, corpora, tmp_path):
    status, _, err = run(*paper(tmp_path, max_calls=300))
    assert status == 1 and err.index("In all, about") < err.index("the cap of 300 calls")
    assert len(server.requests) == 300
    status, _, err = run(*paper(tmp_path))
    assert status == 0, err
    games = {stage: list(load_records(tmp_path / f"llm/{stage}.jsonl")) for stage in PLAYED}
    assert [len(games[stage]) for stage in PLAYED] == [6, 1, 25, 8, 8, 16, 1, 4]
    assert {usage.model for usage in games["transfer"][0].usage} == {"second"}
    assert {request["model"] for request in server.requests if "top_k" in request} == {"second"}
    assert {u.model for game in games["selfplay"] for u in game.usage} == {"one", "two:3b"}
    assert {game.dealt for stage in PLAYED[1:] for game in games[stage]} == {SETTINGS["hard"].dealt}
    werewolf, *village = games["table3"][0].kinds
    assert werewolf == "react" and all("trained.safetensors" in kind for kind in village)
    page = (tmp_path / "html/replication.html").read_text("utf-8")
    assert "F1 against Lai et al." in page and "random_plan" in page and "llm_few" in page

    chapters = ["training", "significance", "calibration", "--profile=smoke", "--out", tmp_path]
    status, _, err = run("book", *chapters, "-p", "games_file", tmp_path / "llm/selfplay.jsonl")
    assert status == 0, err
    assert "6 games, read from a file (llm)" in (tmp_path / "html/training.html").read_text("utf-8")
    files = [file for file in tmp_path.rglob("*") if file.is_file()]
    assert not any(server.key.encode() in file.read_bytes() for file in files)
