import json
import math
import sys
from pathlib import Path

import pandas as pd
import pytest

from multimind import paths
from multimind.game import InputError
from multimind.own import load_name
from multimind.results import made, notes, read_results, results
from multimind.results.code import code_hash
from multimind.results.decision import Situation, decide
from multimind.results.parameters import are_recorded
from multimind.results.staleness import stale_reason
from multimind.upgrades import upgrade_provenance


@pytest.fixture
def experiment(tmp_path, monkeypatch):
    """An experiment that has been recorded, in a book of its own. Gives its rows and its note."""
    module, said = sys.modules[results.__module__], []
    monkeypatch.setattr(paths, "HOME", tmp_path)
    monkeypatch.setattr(module, "RESULTS", tmp_path / "data" / "results")
    monkeypatch.setattr(notes, "note", lambda kind, text, **facts: said.append(f"{kind}: {text}"))
    (model := tmp_path / "model").write_text("weights")

    def run(n=4, factor=1.5, **options):
        def compute(n):
            return pd.DataFrame(
                {"game": [f"0-{i}" for i in range(n)], "x": [math.fabs(factor)] * n}
            )

        rows = results("trial", compute, {"n": n}, models=[str(model)], size=n, **options)
        return rows.x.tolist(), said[-1]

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
        ("recorded edited", "recompute"),
        ("recorded edited keep", "use"),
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
    monkeypatch.setattr(paths, "MODELS", shipped)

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
    rows, note = experiment(n=2)
    assert rows == [1.5] * 2 and note.startswith("live")
    rows, note = experiment()
    assert rows == [1.5] * 4 and note.startswith("recorded")


def test_an_edit_runs_it_again_unless_it_costs_hours_or_lacks_its_corpus(experiment, tmp_path):
    rows, note = experiment(factor=9.0)
    assert rows == [9.0] * 4 and note.startswith("live")
    for options in ({"keep": True}, {"corpora": [tmp_path / "absent"]}):
        rows, note = experiment(factor=9.0, **options)
        assert rows == [1.5] * 4 and note.startswith("stale") and "edited" in note


def test_rows_on_request_are_computed_only_by_redo(experiment):
    assert experiment(on_request=True)[1].startswith("recorded")
    rows, note = experiment(n=2, on_request=True)
    assert len(rows) == 4 and note.startswith("stale") and "parameters" in note and "redo" in note
    assert len(experiment(n=2, on_request=True, redo=True)[0]) == 2


def test_the_time_that_a_cache_spared_is_recorded(experiment):
    def compute():
        rows = pd.DataFrame({"x": [1]})
        rows.attrs["seconds"] = 4000
        return rows

    results("cached", compute, {})
    assert read_results(paths.product("data/results/cached"))[1]["seconds"] == 4000


def test_the_name_of_the_books_folder_is_no_part_of_an_experiment(monkeypatch, tmp_path):
    def hash_in(folder):
        monkeypatch.setattr(sys.modules[code_hash.__module__], "HOME", folder)
        return code_hash(lambda: folder / "data", {}, [])

    assert hash_in(tmp_path / "mine") == hash_in(tmp_path / "yours")


def test_a_changed_library_or_model_makes_rows_stale(experiment, tmp_path, monkeypatch):
    assert experiment(sample={"n": 2})[1].startswith("recorded")
    with monkeypatch.context() as changed:
        changed.setattr(math, "fabs", lambda x: x + 0.01)
        assert "--fresh" in experiment(sample={"n": 2})[1]
    (tmp_path / "model").write_text("other weights")
    assert "has changed" in experiment()[1] and "has changed" in experiment(keep=True)[1]


def test_fresh_recomputes_all_but_what_it_cannot(experiment, monkeypatch, tmp_path):
    monkeypatch.setenv("MULTIMIND_FRESH", "1")
    assert experiment()[1].startswith("live")
    for options in ({"keep": True}, {"corpora": [tmp_path / "absent"]}):
        assert experiment(**options)[1].startswith("kept")


def test_a_missing_corpus_says_what_to_do(experiment, tmp_path):
    with pytest.raises(InputError, match="multimind data fetch.*go back to n=4"):
        experiment(n=3, corpora=[tmp_path / "absent"])


def test_a_notebook_computes_the_same_rows_only_once(experiment, monkeypatch):
    monkeypatch.setitem(sys.modules, "ipykernel", sys)
    assert "this run" in experiment(n=2)[1] and "an earlier run" in experiment(n=2)[1]
    rows, note = experiment(n=2, factor=3.0)
    assert rows == [3.0] * 2 and "this run" in note


def test_one_wrong_row_is_stale():
    rows = pd.DataFrame({"game": list("abcdefghij"), "won": 1})
    assert stale_reason(rows, {"models": {}}, (), lambda: rows.assign(won=[0] + [1] * 9))
    assert not stale_reason(rows, {"models": {}}, (), lambda: rows)


def test_a_sample_may_lack_a_measure_only_where_the_rows_lack_it():
    rows = pd.DataFrame({"deck": ["a", "b"], "lies": [None, 0.5]})
    assert not stale_reason(rows, {"models": {}}, (), lambda: rows[["deck"]][:1])
    assert stale_reason(rows, {"models": {}}, (), lambda: rows[["deck"]][1:])


def test_the_estimate_grows_with_the_size_and_a_dry_run_computes_nothing(experiment, monkeypatch):
    file = paths.HOME / "data/results/trial.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | {"seconds": 60}))
    monkeypatch.setenv("MULTIMIND_PLAN", "1")
    monkeypatch.setenv("MULTIMIND_DRY", "1")
    assert experiment(n=40) == ([1.5] * 4, "planned: trial: about 10 min")


CELL = """
SCALE, workers = 2, 2
def helper(x):
    return x * SCALE
def compute(n):
    "Rows."
    return [helper(x) + workers for x in range(n)], f"{n:d} rows"  # a comment
"""


@pytest.mark.parametrize(
    "old, new, is_same",
    [
        ("a comment", "another", True),
        ('"Rows."', '"Other words."', True),
        ("def helper", "unused = 1\n\ndef helper", True),
        ("= 2, 2", "= 2, 8", True),
        ("= 2, 2", "= 3, 2", False),
        ("x * SCALE", "x + SCALE", False),
        ("range(n)", "range(n + 1)", False),
        (":d}", ":,}", False),
    ],
)
def test_code_counts_with_all_that_it_uses_and_comments_do_not(tmp_path, old, new, is_same):
    hashes = []
    for name, source in {"before": CELL, "after": CELL.replace(old, new)}.items():
        (file := tmp_path / f"{name}.py").write_text(source)
        hashes.append(code_hash(load_name(str(file), "compute"), {}, []))
    assert (hashes[0] == hashes[1]) == is_same


def test_an_edit_to_a_readers_own_player_or_file_changes_the_code(tmp_path):
    file, data = tmp_path / "mine.py", tmp_path / "games.jsonl"
    source = "from multimind.players import RandomPlayer\nclass Mine(RandomPlayer):\n    N = {}\n"

    def edited(n, games, **where):
        file.write_text(source.format(n))
        data.write_text(games)
        return code_hash(len, where.get("parameters", {}), where.get("kinds", []))

    for where in ({"kinds": [f"{file}:Mine"]}, {"parameters": {"kind": f"{file}:Mine"}}):
        assert edited(1, "", **where) == edited("1  # so", "", **where) != edited(2, "", **where)
    named = {"games_file": str(data)}
    assert edited(1, "a", parameters=named) != edited(1, "b", parameters=named)


def test_rows_of_format_1_are_of_the_agent_that_its_name_then_meant():
    about = upgrade_provenance({"format": 1, "parameters": {"kind": "multimind"}}, ["multimind"])
    assert are_recorded({"kind": "multimind:consistent=false:checkpoint=counterfactual"}, about)
    assert not are_recorded({"kind": "multimind"}, about)
