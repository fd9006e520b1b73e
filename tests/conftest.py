import json
import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", max_examples=40, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")
os.environ.setdefault("OMP_NUM_THREADS", "1")  # the tests run two at a time

TALK = [
    ("Ann", "I'm the Seer, and I looked at Bo's card and saw a werewolf."),
    ("Bo", "That's a lie; I am a Villager. Zoé is suspicious."),
    ("Zoé", "I trust Ann. I robbed Dee, so I'm a villager now."),
    ("Dee", "Is Ann the Seer? Let's vote for Bo."),
    ("Ann", "I agree with Dee."),
    ("Bo", "Ann is the werewolf!"),
]


@pytest.fixture(autouse=True)
def own_out_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("MULTIMIND_OUT", str(tmp_path / "out"))


@pytest.fixture(scope="session")
def samples():
    return Path(__file__).parent / "samples"


@pytest.fixture
def talk():
    return list(TALK)


@pytest.fixture
def transcript(tmp_path):
    path = tmp_path / "class.txt"
    path.write_text("".join(f"{name}: {text}\n" for name, text in TALK), "utf-8")
    return path


@pytest.fixture
def log(samples):
    """A game of our own making, in the layout of the GPT-4 logs."""
    return json.loads((samples / "log.json").read_text("utf-8"))


@pytest.fixture(scope="session")
def games():
    from multimind.arena import self_play

    return self_play(60, seed=99, progress=False)


@pytest.fixture(scope="session")
def corpora():
    from multimind.corpora import CORPORA, corpus_folder

    if not all(corpus_folder(name).is_dir() for name in CORPORA):
        pytest.skip("needs the corpora: run `multimind data fetch`")


@pytest.fixture
def run(capsys):
    """Run a command. Gives its exit status, its output (parsed, with --json) and its stderr."""
    from multimind.cli import main

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        rows = [json.loads(line) for line in out.splitlines()] if "--json" in arguments else out
        return status, rows, err

    return run
