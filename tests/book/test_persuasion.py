"""The chapter on LLM listeners, with its shipped replies and on the scripted server."""

import re

import pandas as pd
import pytest

from multimind.book import chapters
from multimind.book.chapters import with_values
from multimind.llm import client
from multimind.results import read_results, recorded

pytestmark = pytest.mark.slow


def test_the_shipped_replies_give_the_recorded_rows_with_no_model(monkeypatch):
    """It stops before the taught model, whose plans may differ with a CPU's rounding."""
    monkeypatch.setattr(client, "local_model", lambda name: pytest.fail(f"{name} was loaded"))
    cells = [c.source for c in chapters()["persuasion"].read().cells if c.cell_type == "code"]
    exec(with_values(cells[0], {"redo_llm": True}), names := {})
    for source in cells[1:]:
        exec(source, names)
        if "explored" in names:
            break
    for name, variable in {
        "checks": "checks",
        "feelings": "feelings",
        "explore": "explored",
    }.items():
        shipped = recorded(f"persuasion-{name}").astype({"game": int})
        pd.testing.assert_frame_equal(names[variable], shipped)


def test_it_asks_a_server_only_on_request_and_then_only_once(run, server, tmp_path, monkeypatch):
    def last_named(request):
        talk, question = request["prompt"].split("</talk>")[-2:]
        speaker = talk.strip().splitlines()[-1].split(":")[0].split()[0]
        offered = re.findall(r"Ann|Bo|Cy|Dee", question)
        name = speaker if '"I am a Werewolf."' in talk else offered[len(talk) % len(offered)]
        token = {"token": name, "top_logprobs": [{"token": name, "logprob": 0}]}
        return {"message": {"content": name}, "logprobs": {"content": [token]}}

    server.script = last_named
    monkeypatch.setenv("MULTIMIND_DATA", str(tmp_path / "nothing"))
    command = ["book", "persuasion", "--out", tmp_path / "out", "-p", "llm_models", "mine"]
    command += ["-p", "n_games", 2, "-p", "n_players", 4]
    status, _, err = run(*command)
    page = (tmp_path / "out/html/persuasion.html").read_text("utf-8")
    assert (status, server.requests) == (0, []) and "parameters have been changed" in page, err

    status, _, err = run(*command, "-p", "redo_llm", "true")
    assert status == 0 and "plans takes about" in err, err
    rows, _ = read_results(tmp_path / "out/data/results/persuasion-checks")
    assert set(rows.model) == {"mine"} and len(rows) == 2 * 3 * 6
    assert set(rows.suspicion[rows.statement == "confession"]) == {100}
    prompts = [request["prompt"] for request in server.requests]
    assert len(prompts) == len(set(prompts))
