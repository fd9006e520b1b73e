"""A real model on a real server."""

import os
import shutil
import socket
import subprocess
import sys
import time
from urllib.request import urlopen

import pytest

from multimind.game import load_records
from multimind.llm import Client, Model, fields, text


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
