"""Players that users write: in a notebook, in a file, and in a class tournament."""

import shutil

import pytest

from multimind.arena import Table, play_arm, play_games
from multimind.game import InputError, Statement
from multimind.paths import HOME
from multimind.players import BayesPlayer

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


def test_a_class_with_no_module_travels_to_the_workers():
    class Mute(BayesPlayer):
        def speak(self, view):
            return Statement(view.seat)

    assert play_arm(Mute, games=25, workers=2).equals(play_arm("silent", games=25))


def test_a_file_is_named_to_the_command_and_an_edit_is_another_run(run, tmp_path):
    file = shutil.copy(HOME / "examples/class/cautious.py", tmp_path / "my agent.py")
    command = ["arena", "--players", f"{file}:Cautious,bayes,bayes", "--games", 25, "--json"]
    status, rows, _ = run(*command, "--workers", 2, "--out", tmp_path / "run")
    assert status == 0 and rows == run(*command)[1] and rows[0]["seats"] == 25

    def edited(number):
        class Fixed(BayesPlayer): ...

        Fixed.patience = number
        return list(play_games(Table([Fixed] * 3), 1, out=tmp_path / "edited"))

    edited(1)
    with pytest.raises(InputError, match="another run"):
        edited(2)


def test_a_players_error_names_its_line(run):
    status, _, err = run(
        "arena", "--players", f"{HOME}/examples/class/unfinished.py:Contrary,bayes,bayes"
    )
    assert status == 1 and "IndexError" in err and "unfinished.py, line" in err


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
