"""The real chapters at tiny sizes, and the wheel that carries them."""

import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import nbformat
import pytest

from multimind.book import chapters, run_grid
from multimind.book.execute import provenance
from multimind.paths import HOME, digest
from multimind.results import read_results

pytestmark = pytest.mark.slow


def test_the_smoke_book_is_live_and_needs_no_corpus(run, tmp_path, monkeypatch):
    """Every chapter runs. The rows that it keeps need a corpus, Whisper, an LLM or an hour."""
    monkeypatch.setenv("MULTIMIND_DATA", str(tmp_path / "nothing"))
    kept = {"emotions-tone", "emotions-face", "emotions-clip", "size-paper"}
    kept |= {"llm-games", "llm-tactics", "perceiver-people", "perceiver-tagger"}
    kept |= {"perceiver-targets", "forecasts-folds", "forecasts-left-out", "forecasts-ceilings"}
    kept |= {"votes-llm", "votes-people", "minds-agreement", "minds-suspects", "beyond-minds"}
    kept |= {"actor-training", "foresight-training", "foresight-widening"}
    kept |= {f"persuasion-{name}" for name in ("checks", "feelings", "explore", "plans", "votes")}
    status, out, err = run("book", "--profile", "smoke", "--out", tmp_path)
    assert status == 0, err
    assert (tmp_path / "html/index.html").as_uri() in out
    notes = [n for f in tmp_path.glob("executed/*.ipynb") for n in provenance(nbformat.read(f, 4))]
    assert {text.split()[2].strip(",") for kind, text in notes if kind != "live"} == kept
    assert len(list(tmp_path.glob("executed/*.ipynb"))) == len(chapters())
    trained = Path(tmp_path, "data/models/win.safetensors").resolve()
    about = read_results(tmp_path / "data/results/beyond-watched")[1]
    assert about["models"] == {str(trained): digest(trained)}  # and not the shipped one
    assert 'url=significance.html"' in (tmp_path / "html/tournament.html").read_text("utf-8")


def test_the_table_and_a_readers_model_reach_the_main_experiments(run, tmp_path):
    deck = "werewolf,werewolf,seer,robber,villager,mason,mason"
    knobs = {"deck": deck, "rules": "official", "opponents": "bayes,script", "seed": 3}
    pairs = [word for pair in knobs.items() for word in ("-p", *pair)]
    options = [*pairs, "--profile", "smoke", "--out", tmp_path]
    status, _, err = run("book", "training", *options)
    assert status == 0, err
    status, _, err = run(
        "book", "significance", "ablations", "-p", "checkpoint", "trained", *options
    )
    assert status == 0, err
    stems = [file.with_suffix("") for file in tmp_path.glob("data/results/arm-*trained*.json")]
    assert len(stems) > 8
    for rows, about in map(read_results, stems):
        assert rows.seat.nunique() == 4 and set(rows.dealt) <= set(deck.split(","))
        assert (about["parameters"]["rules"], about["parameters"]["seed"]) == ("official", 11003)
        assert about["parameters"]["players"][1:] in (["bayes", "script", "bayes"], ["cloned"] * 3)
        assert digest(tmp_path / "models/trained.safetensors") in about["models"].values()


def test_calibration_scores_a_model_of_your_own_on_real_votes(run, corpora, tmp_path):
    (file := tmp_path / "even.py").write_text(
        "import numpy as np\ndef beliefs(talks, n): return np.full((len(talks), n, n), 1 / n)\n"
    )
    chosen = ["calibration", "-p", "n_games", 5, "-p", "reasoner", f"{file}:beliefs"]
    status, _, err = run("book", *chosen, "--out", tmp_path / "out")
    assert status == 0, err
    page = (tmp_path / "out/html/calibration.html").read_text("utf-8")
    assert re.search(r"real votes of GPT-4, it saves\s+0\.00 \(no spread\)", page)  # as chance does


def test_the_wheel_carries_the_book_and_its_copy_is_the_one_that_builds(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path],
        cwd=HOME,
        check=True,
    )
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "site")
    env = os.environ | {"PYTHONPATH": str(tmp_path / "site"), "MULTIMIND_OUT": ""}
    env |= {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command, copy = [sys.executable, "-m", "multimind"], tmp_path / "my book"
    subprocess.run([*command, "init", copy], cwd=tmp_path, env=env, check=True)
    opening = copy / "notebooks/00_opening.py"
    opening.write_bytes(opening.read_bytes().replace(b"What we found", "Våre funn".encode()))
    subprocess.run([*command, "book", "opening"], cwd=copy, env=env, check=True)
    assert "Våre funn" in (copy / "_build/html/index.html").read_text("utf-8")
    assert not list((tmp_path / "site").rglob("*.ipynb"))


def test_a_grid_comes_back_as_one_frame():
    fixed = {"reference": "bayes", "n_games": 60, "gru_games": 0, "class_games": 0}
    rows = run_grid("agent", {"variant": ["bayes", "random"]}, "effect", **fixed)
    wins = rows[rows.measure == "won"].set_index("variant")
    assert wins.games.tolist() == [60, 60]
    assert wins.difference["bayes"] == 0 > wins.difference["random"]
