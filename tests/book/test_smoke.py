"""The real chapters at tiny sizes, and the wheel that carries them."""

import subprocess
import sys
import zipfile

import nbformat
import pytest

from multimind.book.execute import provenance
from multimind.paths import HOME

pytestmark = pytest.mark.slow


def test_the_smoke_book_is_live_needs_no_corpus_and_obeys_parameters(run, tmp_path, monkeypatch):
    monkeypatch.setenv("MULTIMIND_DATA", str(tmp_path / "nothing"))
    status, out, err = run("book", "--profile", "smoke", "--out", tmp_path)
    assert status == 0, err
    assert (tmp_path / "html/index.html").as_uri() in out
    notes = [n for f in tmp_path.glob("executed/*.ipynb") for n in provenance(nbformat.read(f, 4))]
    recorded = {text.split()[2].strip(",") for kind, text in notes if kind != "live"}
    costly = {"size-paper", "llm-games", "llm-labels"}
    from_corpora = {"perceiver-people", "habits-gpt4", "llm-tactics"}
    from_corpora |= {f"votes-{name}" for name in ("story", "llm", "people", "minds")}
    assert recorded == costly | from_corpora
    assert (
        run("book", "training", "--profile=smoke", "-p", "n_games", 137, "--out", tmp_path)[0] == 0
    )
    page = (tmp_path / "html/training.html").read_text("utf-8")
    assert "This run uses 137 games" in page and "trains on 124 of them" in page


def test_the_wheel_carries_the_book(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path],
        cwd=HOME,
        check=True,
    )
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "site")
    command = [sys.executable, "-m", "multimind", "book", "opening", "--out", tmp_path / "out"]
    subprocess.run(command, cwd=tmp_path / "site", check=True)
    assert "What we found" in (tmp_path / "out/html/index.html").read_text("utf-8")
    assert (tmp_path / "site/multimind/_book/notebooks/01_game.py").exists()
