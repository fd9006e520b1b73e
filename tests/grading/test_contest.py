"""A class tournament."""

import csv
import json
import subprocess
import sys

import pytest

from multimind.grading import tables
from multimind.grading.contest import contest

START = "import os, time\nfrom multimind.game import *\nfrom multimind.players import BayesPlayer\n"
OPTIONS = ("--json", "--seed", 2**70, "--risk-my-files")  # which matters only with no sandbox
ENTRIES = {
    "copy": ("def vote(self, view): print('hi'); return super().vote(view)", ""),
    "raises": (
        "def speak(self, view): return 1 / 0",
        "ZeroDivisionError: division by zero (raises.py, line 5)",
    ),
    "illegal": ("def vote(self, view): return 9", "there is no seat 9"),
    "words": ("def speak(self, view): return 'hello'", "expected a Statement, not str"),
    "hangs": (
        "def speak(self, view): time.sleep(600 * (view.seat > 0)); return Statement(0)",
        "speak() took over",
    ),
    "quits": ("def vote(self, view): os._exit(0)", "vote() ended its process"),
    "greedy": ("def vote(self, view): return len(bytearray(5 * 2**30))", "emory"),
    "wordy": (
        "def speak(self, view): return Statement(view.seat, (Act(Action.OPPOSE, 0),) * 999)",
        "100 acts",
    ),
    "forger": (
        "def vote(self, view): import json; json.dumps = lambda *a, **k: '[1]'",
        "cannot be read",
    ),
    "typo": ("def vote(self, view) return 0", "loading: SyntaxError"),
}


def test_talk_that_nobody_hears_and_a_notebook_are_pointed_out(tmp_path):
    speech = "def speak(self, view): return Statement(view.seat, text='I am the Seer')"
    (tmp_path / "words.py").write_text(f"{START}class Mine(BayesPlayer):\n    {speech}\n")
    for name in ("words", "alone"):
        (tmp_path / f"{name}.ipynb").write_text("{}")
    rows = contest(tmp_path, 2, risk_my_files=True).set_index("player")
    assert set(rows.index) == {"words.py", "alone.ipynb", "bayes"}
    assert "never hear" in rows.note["words.py"] and ".py file" in rows.problem["alone.ipynb"]


def test_head_to_head_a_fault_costs_only_its_own_entry(run, tmp_path):
    methods = {"sound": "pass", "quiet": "def speak(self, view): return Statement(view.seat)"}
    methods["wild"] = "def vote(self, view): return 99"
    for name, method in methods.items():
        (tmp_path / f"{name}.py").write_text(f"{START}class Mine(BayesPlayer):\n    {method}\n")
    (tmp_path / "unrun.ipynb").write_text("{}")
    _, rows, _ = run("contest", tmp_path, "--head-to-head", "--games", 20, *OPTIONS)
    found = {row["player"].split(".")[0]: row for row in rows}
    faults = {name: row["faults"] for name, row in found.items()}
    assert faults == {"sound": 0, "quiet": 0, "bayes": 0, "wild": 20, "unrun": 20}
    assert found["wild"]["wins"] == 0 < found["sound"]["wins"]
    assert {row["seats"] for row in rows} == {20}
    assert "name no others" in run("contest", tmp_path, "--head-to-head", "--opponents", "gut")[2]


@pytest.mark.slow
def test_a_contest_reports_every_fault_and_goes_on(run, tmp_path):
    for name, (method, _) in ENTRIES.items():
        (tmp_path / f"{name}.py").write_text(f"{START}class Mine(BayesPlayer):\n    {method}\n")
    status, rows, err = run(
        "contest", tmp_path, "--games", 12, "--seconds", 2, "--workers", 3, *OPTIONS
    )
    found = {row["player"].removesuffix(".py"): row for row in rows}
    assert status == 0 and err.count("forfeited") == len(ENTRIES) - 1
    assert found["hangs"]["faults"] == 11  # it is out before its second game in seat 0
    for name, (_, problem) in ENTRIES.items():
        assert problem in found[name]["problem"]
        assert found[name]["wins"] <= 12 - found[name]["faults"]
        assert name in ("copy", "hangs") or found[name]["faults"] == 12
    assert (found["copy"]["rank"], found["copy"]["gain"], found["copy"]["faults"]) == (1, 0, 0)


def entry(path, body="pass", top=""):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"{START}{top}\nclass Mine(BayesPlayer):\n    {body}\n")


def test_an_entry_named_like_a_library_hurts_nobody_and_is_not_run_by_the_command(tmp_path):
    for name in ("random", "json", "numpy"):
        entry(tmp_path / f"{name}.py", top="import random, json; random.choice, json.loads")
    command = [
        sys.executable,
        "-m",
        "multimind",
        "contest",
        ".",
        "--games",
        "2",
        *map(str, OPTIONS),
    ]
    rows = map(json.loads, subprocess.check_output(command).splitlines())
    assert [row["faults"] for row in rows] == [0] * 4


def test_an_entry_has_its_own_files_and_the_shared_ones_alone(tmp_path):
    entry(tmp_path / "in/=ann.py", top="import _lib; raise ValueError(sorted(os.listdir()))")
    for name in ("=ann.txt", "_lib.py", "bo.txt", "bo.ipynb"):
        (tmp_path / "in" / name).write_text("")
    ranking = contest(tmp_path / "in", 2, out="out", risk_my_files=True).set_index("player")
    assert "['=ann.py', '=ann.txt', '__pycache__', '_lib.py']" in ranking.problem["=ann.py"]
    with open("out/ranking.csv", encoding="utf-8-sig") as file:
        assert "'=ann.py" in [row["player"] for row in csv.DictReader(file)]


def test_the_generator_does_not_hold_the_seed_and_the_default_seed_is_secret(tmp_path):
    tell = "def __init__(self, rng): raise ValueError(rng.bit_generator.seed_seq.state)"
    entry(tmp_path / "in/spy.py", tell)

    def told(**options):
        ranking = contest(tmp_path / "in", 2, risk_my_files=True, **options)
        return ranking.set_index("player").problem["spy.py"]

    assert "'entropy'" in (said := told(seed=31415926)) and "31415926" not in said
    assert told() != told(out="out")
    assert json.loads((tmp_path / "out/seed.json").read_text())["seed"] > 2**64


def test_head_to_head_no_deal_is_played_twice(monkeypatch, tmp_path):
    seeds, game = [], tables.Game

    def noted(*arguments, seed, **options):
        seeds.append(tuple(seed.entropy))
        return game(*arguments, seed=seed, **options)

    monkeypatch.setattr(tables, "Game", noted)
    entry(tmp_path / "ann.py")
    contest(tmp_path, 10, head_to_head=True, risk_my_files=True)
    assert len(set(seeds)) == len(seeds) == 10


@pytest.mark.parametrize("head_to_head", [False, True])
def test_a_contest_plays_only_what_it_has_not_kept(monkeypatch, tmp_path, head_to_head):
    played, play = [], tables.Series.play
    monkeypatch.setattr(tables.Series, "play", lambda *given: played.append(1) or play(*given))

    def ranking():
        played.clear()
        return contest("in", 5, head_to_head=head_to_head, out="out", risk_my_files=True)

    entry(tmp_path / "in/ann.py")
    whole = ranking()
    assert ranking().equals(whole) and not played
    next(tmp_path.glob("out/results/*")).write_text('{"format"')
    assert ranking().equals(whole) and len(played) == 1
    entry(tmp_path / "in/ann.py", "def vote(self, view): return 99")
    assert ranking().set_index("player").faults["ann.py"] == 5 and len(played) == 1


def test_two_folders_of_one_name_are_two_contests(run, tmp_path):
    for day in ("monday", "tuesday"):
        (tmp_path / day).mkdir()
        entry(tmp_path / day / f"entries/{day}.py")
        assert run("contest", f"{day}/entries", "--games", 2, "--risk-my-files")[0] == 0
    monday, tuesday = (tmp_path / f"runs/contests/{day}/entries" for day in ("monday", "tuesday"))
    seeds = [json.loads((each / "seed.json").read_text())["seed"] for each in (monday, tuesday)]
    status, _, said = run("contest", "tuesday/entries", "--out", monday, "--risk-my-files")
    assert status == 1 and "choose another --out" in said and seeds[0] != seeds[1]
    assert "monday.py" in (monday / "ranking.csv").read_text("utf-8")


def test_a_contest_of_the_last_release_keeps_its_seed(tmp_path):
    entry(tmp_path / "in/ann.py")
    (tmp_path / "out").mkdir()
    (tmp_path / "out/seed.json").write_text('{"format": 1, "seed": 7}')
    kept = contest("in", 10, out="out", risk_my_files=True)
    assert kept.equals(contest("in", 10, seed=7, risk_my_files=True))
