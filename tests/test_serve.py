"""A real model on a real server."""

import os
import shutil
import socket
import subprocess
import sys
import time
from urllib.request import urlopen

import numpy as np
import pytest

from multimind.game import load_records
from multimind.llm import Asker, Client, Model, fields, text


def test_without_llama_cpp_it_says_what_to_install(run, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    status, _, err = run("serve")
    assert status == 1 and "install llama.cpp" in err


@pytest.fixture
def llama(monkeypatch, tmp_path):
    if not shutil.which("llama-server"):
        pytest.skip("needs llama.cpp")
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{port}/v1")
    command = [sys.executable, "-m", "multimind", "serve", "--size=135M", f"--port={port}"]
    with subprocess.Popen(command, env=os.environ | {"LLAMA_ARG_THREADS": "1"}) as server:
        try:
            for _ in range(600):
                assert server.poll() is None
                try:
                    urlopen(f"http://127.0.0.1:{port}/health", timeout=5).close()
                    break
                except OSError:
                    time.sleep(1)
            yield
        finally:
            server.kill()


SMALL = "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.mark.slow
def test_a_tree_of_prompts_gives_what_each_gives_alone():
    import torch

    from multimind.llm.local import LocalModel

    model = LocalModel(SMALL)
    model.network.float()
    lines = ["Ann lies.", "Ann lies. Bo does too.", "Bo lies.", "Ann lies."]
    for start in ("Listen. ", "Listen well. ", "Listen well. "):  # later ones meet its cache
        prompts = [model.prompt([{"role": "user", "content": start + line}]) for line in lines]
        with torch.inference_mode():
            alone = [model.network(torch.tensor([each])).logits[0, -1] for each in prompts]
        assert torch.allclose(model.next_tokens(prompts), torch.stack(alone).softmax(1), atol=1e-4)


@pytest.mark.slow
def test_a_template_is_always_told_the_same_date():
    from multimind.llm.local import LocalModel

    model = LocalModel(SMALL)
    model.tokenizer.chat_template = "{{ strftime_now('%Y-%m-%d') }} {{ enable_thinking }}"
    prompt = model.prompt([{"role": "user", "content": "Hi"}])
    assert model.tokenizer.decode(prompt) == "2026-01-01 False"


@pytest.mark.slow
def test_llama_cpp_and_transformers_give_the_same_chances(llama, capsys):
    question = "Which is the capital of France: {}? Reply with only the name."
    names, found = ["Rome", "Paris", "Berlin"], []
    for model in (Model("m", max_tokens=4), Model(SMALL, "transformers")):
        asker = Asker(Client(), model)
        [weights] = asker.weigh("Be brief.", [question.format(", ".join(names))], names, samples=3)
        assert [reply.ending for reply in asker.replies] == ["chances"]
        found.append(np.divide(weights, sum(weights)))
    assert found[0].argmax() == 1 and found[0] == pytest.approx(found[1], abs=0.1)


@pytest.mark.slow
def test_all_five_kinds_play_a_short_game_on_the_135m_model(llama, run, tmp_path):
    question = [{"role": "user", "content": "What is the capital of France?"}]
    reply = Client("m").complete(Model(temperature=0), question, fields(answer=text(60)))
    assert "Paris" in reply.text  # the conversion kept the model whole
    stopping = Client("m", options={"stop": ["Paris"]})  # the server's own options reach it
    assert (
        "Paris"
        not in stopping.complete(Model(temperature=0), question, fields(answer=text(60))).text
    )
    kinds = "react,belief,llm-instructed,rl-instructed,multimind-llm"
    command = ["--players", kinds, "--games=1", "--rounds=1", "--llm-model=m", "--out", tmp_path]
    status, _, err = run("arena", *command)
    assert status == 0, err
    (game,) = load_records(tmp_path / "games.jsonl")
    assert sum(game.fallbacks) <= 3 and sum(bool(s.text) for s in game.statements) >= 3
    assert all(usage.completion_tokens and not usage.given_up for usage in game.usage)
