import sys
from pathlib import Path

import pandas as pd
import pytest

from multimind import paths
from multimind.game import InputError
from multimind.results import made, read_results, results
from multimind.results.decision import Situation, decide
from multimind.results.parameters import are_recorded
from multimind.results.provenance import arithmetic
from multimind.results.staleness import stale_reason
from multimind.upgrades import upgrade_provenance


@pytest.fixture
def experiment(tmp_path, monkeypatch):
    """An experiment that has been recorded, in a book of its own. Gives its rows and its note."""
    module, notes = sys.modules[results.__module__], []
    monkeypatch.setattr(paths, "HOME", tmp_path)
    monkeypatch.setattr(module, "RESULTS", tmp_path / "data" / "results")
    monkeypatch.setattr(module, "_note", lambda kind, text: notes.append(f"{kind}: {text}"))
    (model := tmp_path / "model").write_text("weights")

    def run(n=4, factor=1.5, **options):
        def compute(n):
            return pd.DataFrame({"game": [f"0-{i}" for i in range(n)], "x": [factor] * n})

        rows = results("trial", compute, {"n": n}, models=[str(model)], **options)
        return rows.x.tolist(), notes[-1]

    with monkeypatch.context() as recording:
        recording.setenv("MULTIMIND_RECORD", "1")
        run()
    return run


@pytest.mark.parametrize(
    "facts, course",
    [
        ("", "recompute"),
        ("keep", "recompute"),
        ("corpus_missing", "refuse"),
        ("recorded", "use"),
        ("recorded record", "use"),
        ("recorded stale", "use"),
        ("recorded stale record", "recompute"),
        ("recorded stale record corpus_missing", "use"),
        ("recorded fresh", "recompute"),
        ("recorded fresh keep", "use"),
        ("recorded fresh corpus_missing", "use"),
        ("recorded keep redo", "recompute"),
        ("recorded redo corpus_missing", "refuse"),
    ],
)
def test_the_decision(facts, course):
    assert decide(Situation(**{"recorded": False} | dict.fromkeys(facts.split(), True))) == course


def test_a_model_that_a_run_trains_is_the_one_that_it_scores(experiment, monkeypatch, tmp_path):
    (shipped := tmp_path / "data" / "models").mkdir()
    monkeypatch.setattr(sys.modules["multimind.results.provenance"], "MODELS", shipped)

    def chapter(size):
        def train(size):
            paths.product("data/models/net.bin").write_text(str(size))
            return pd.DataFrame({"loss": [1 / size]})

        def score():
            file = shipped / "net.bin" if model == "net" else Path(model)
            return pd.DataFrame({"size": [int(file.read_text())]})

        model = made(results("train", train, {"size": size}, makes=["net.bin"]), "net")
        return model, results("score", score, {}, models=[model])["size"][0]

    with monkeypatch.context() as recording:
        recording.setenv("MULTIMIND_RECORD", "1")
        assert chapter(100) == ("net", 100)
    model, size = chapter(2)
    about = read_results(tmp_path / "out/data/results/train")[1]
    assert size == 2 and about["models"] == {"net": paths.digest(Path(model))}
    assert chapter(100) == ("net", 100)  # what the small run left behind is not picked up


def test_recorded_rows_are_only_for_their_own_parameters(experiment):
    rows, note = experiment(n=2, factor=9.0)
    assert rows == [9.0] * 2 and note.startswith("live")
    rows, note = experiment(factor=9.0)
    assert rows == [1.5] * 4 and note.startswith("recorded")


def test_changed_code_or_a_changed_model_makes_rows_stale(experiment, tmp_path):
    assert experiment(sample={"n": 2})[1].startswith("recorded")
    assert "--fresh" in experiment(factor=2.0, sample={"n": 2})[1]
    (tmp_path / "model").write_text("other weights")
    assert "has changed" in experiment()[1]


def test_fresh_recomputes_all_but_what_it_cannot(experiment, monkeypatch, tmp_path):
    monkeypatch.setenv("MULTIMIND_FRESH", "1")
    assert experiment(factor=2.0)[0] == [2.0] * 4
    for options in ({"keep": True}, {"corpora": [tmp_path / "absent"]}):
        rows, note = experiment(factor=2.0, **options)
        assert rows == [1.5] * 4 and note.startswith("kept")


def test_a_missing_corpus_says_what_to_do(experiment, tmp_path):
    with pytest.raises(InputError, match="multimind data fetch.*go back to n=4"):
        experiment(n=3, corpora=[tmp_path / "absent"])


def test_a_stopped_build_does_not_redo_a_finished_experiment(experiment, monkeypatch):
    monkeypatch.setenv("MULTIMIND_CHAPTER", "trial@1")
    assert experiment(n=2, factor=2.0)[0] == experiment(n=2, factor=3.0)[0]
    monkeypatch.setenv("MULTIMIND_CHAPTER", "trial@2")  # the chapter has been edited
    assert experiment(n=2, factor=3.0)[0] == [3.0] * 2


def test_rows_that_are_kept_go_stale_with_their_model_too(experiment, tmp_path):
    assert experiment(keep=True, factor=9, sample={"n": 1})[1].startswith("stale")
    assert experiment(keep=True, sample={"n": 1})[1].startswith("recorded")
    (tmp_path / "model").write_text("other weights")
    assert "has changed" in experiment(keep=True)[1]


def test_one_wrong_row_is_stale_unless_the_machine_rounds_otherwise():
    rows = pd.DataFrame({"game": list("abcdefghij"), "won": 1})
    again = rows.assign(won=[0] + [1] * 9)
    for machine, is_stale in {arithmetic(): True, "another": False}.items():
        about = {"models": {}, "arithmetic": machine}
        assert bool(stale_reason(rows, about, lambda: again)) == is_stale
        assert not stale_reason(rows, about, lambda: rows)


def test_rows_of_format_1_are_of_the_agent_that_its_name_then_meant():
    about = upgrade_provenance({"format": 1, "parameters": {"kind": "multimind"}}, ["multimind"])
    assert are_recorded({"kind": "multimind:consistent=false:checkpoint=counterfactual"}, about)
    assert not are_recorded({"kind": "multimind"}, about)
