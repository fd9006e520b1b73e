"""The real chapters at tiny sizes, and the wheel that carries them."""

import os
import subprocess
import sys
import zipfile

import nbformat
import pytest

from multimind.book import run_grid
from multimind.book.execute import provenance
from multimind.paths import HOME

pytestmark = pytest.mark.slow


def test_the_smoke_book_is_live_and_needs_no_corpus(run, tmp_path, monkeypatch):
    """By default, the chapters whose experiments no other test computes. See test_paper.py."""
    monkeypatch.setenv("MULTIMIND_DATA", str(tmp_path / "nothing"))
    names = ["planner", "emotions", "ablations", "retraining", "significance", "beyond"]
    # These need a corpus, Whisper, an LLM or an hour.
    kept = {"retrained-people", "emotions-tone", "emotions-face", "emotions-clip"}
    if os.environ.get("MULTIMIND_THOROUGH"):
        names = []
        kept |= {"size-paper", "llm-games", "llm-labels", "llm-tactics", "perceiver-people"}
        kept |= {"habits-gpt4", *(f"votes-{name}" for name in ("story", "llm", "people", "minds"))}
    status, out, err = run("book", *names, "--profile", "smoke", "--out", tmp_path)
    assert status == 0, err
    assert (tmp_path / "html/index.html").as_uri() in out
    notes = [n for f in tmp_path.glob("executed/*.ipynb") for n in provenance(nbformat.read(f, 4))]
    assert {text.split()[2].strip(",") for kind, text in notes if kind != "live"} == kept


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
    rows = run_grid(
        "compare", {"variant": ["bayes", "random"]}, "effect", reference="bayes", n_games=60
    )
    wins = rows[rows.measure == "won"].set_index("variant")
    assert wins.games.tolist() == [60, 60]
    assert wins.difference["bayes"] == 0 > wins.difference["random"]
