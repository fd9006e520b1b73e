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
    kept |= {"tests"}  # the corrected tests of the recorded rows, whatever the profile
    kept |= {"llm-games", "llm-labels", "llm-tactics", "perceiver-people", "perceiver-tagger"}
    kept |= {f"votes-{name}" for name in ("llm", "people", "second-stage")}
    kept |= {"perceiver-targets", "forecasts-folds", "forecasts-left-out", "forecasts-ceilings"}
    kept |= {"minds-agreement", "minds-suspects"}
    kept |= {"beyond-minds"}
    status, out, err = run("book", "--profile", "smoke", "--out", tmp_path)
    assert status == 0, err
    assert (tmp_path / "html/index.html").as_uri() in out
    notes = [n for f in tmp_path.glob("executed/*.ipynb") for n in provenance(nbformat.read(f, 4))]
    assert {text.split()[2].strip(",") for kind, text in notes if kind != "live"} == kept
    assert len(list(tmp_path.glob("executed/*.ipynb"))) == len(chapters())
    for name, model in {"training-test": "selfplay", "beyond-watched": "win"}.items():
        trained = Path(tmp_path, f"data/models/{model}.safetensors").resolve()
        about = read_results(tmp_path / "data/results" / name)[1]
        assert about["models"] == {str(trained): digest(trained)}  # and not the shipped one


@pytest.mark.parametrize(
    "n_players, deck", [(4, ""), (5, "werewolf,seer,robber,villager,mason,mason")]
)
def test_the_table_is_a_parameter(run, tmp_path, n_players, deck):
    table = ["-p", "n_players", n_players, "-p", "deck", deck, "-p", "arms", "multimind"]
    chosen = ["training", "tournament", "agent", "--profile", "smoke", "--out", tmp_path]
    status, _, err = run("book", *chosen, *table, "-p", "sizes", "tiny")
    assert status == 0, err
    for name in ("arm-multimind-cloned", "table-1"):
        rows, about = read_results(tmp_path / "data/results" / name)
        assert rows.seat.nunique() == (3 if deck else 4) and "selfplay" not in about["models"]
        assert not deck or set(rows.dealt) <= set(deck.split(","))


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
