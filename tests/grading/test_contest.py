"""A class tournament."""

import pytest

from multimind.arena import contest

START = "import os, time\nfrom multimind.game import *\nfrom multimind.players import BayesPlayer\n"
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
    "typo": ("def vote(self, view) return 0", "loading: SyntaxError"),
}


def test_talk_that_nobody_hears_and_a_notebook_are_pointed_out(tmp_path):
    speech = "def speak(self, view): return Statement(view.seat, text='I am the Seer')"
    (tmp_path / "words.py").write_text(f"{START}class Mine(BayesPlayer):\n    {speech}\n")
    for name in ("words", "alone"):
        (tmp_path / f"{name}.ipynb").write_text("{}")
    rows = contest(tmp_path, 2).set_index("player")
    assert set(rows.index) == {"words.py", "alone.ipynb", "bayes"}
    assert "never hear" in rows.note["words.py"] and ".py file" in rows.problem["alone.ipynb"]


def test_head_to_head_a_fault_costs_only_its_own_entry(run, tmp_path):
    methods = {"sound": "pass", "quiet": "def speak(self, view): return Statement(view.seat)"}
    methods["wild"] = "def vote(self, view): return 99"
    for name, method in methods.items():
        (tmp_path / f"{name}.py").write_text(f"{START}class Mine(BayesPlayer):\n    {method}\n")
    (tmp_path / "unrun.ipynb").write_text("{}")
    _, rows, _ = run("contest", tmp_path, "--head-to-head", "--games", 20, "--json")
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
        "contest", tmp_path, "--games", 12, "--seconds", 2, "--workers", 3, "--json"
    )
    found = {row["player"].removesuffix(".py"): row for row in rows}
    assert status == 0 and err.count("forfeited") == len(ENTRIES) - 1
    assert found["hangs"]["faults"] == 11  # it is out before its second game in seat 0
    for name, (_, problem) in ENTRIES.items():
        assert problem in found[name]["problem"]
        assert found[name]["wins"] <= 12 - found[name]["faults"]
        assert name in ("copy", "hangs") or found[name]["faults"] == 12
    assert (found["copy"]["rank"], found["copy"]["gain"], found["copy"]["faults"]) == (1, 0, 0)
