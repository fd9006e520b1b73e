"""Players that users write: in a notebook, and in a file."""

import json
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import save

from multimind.arena import Table, play_arm, play_games
from multimind.game import InputError, Statement
from multimind.paths import HOME
from multimind.players import BayesPlayer, RandomPlayer

START = "import os, time\nfrom multimind.game import *\nfrom multimind.players import BayesPlayer\n"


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


AGENT = """import functools
import numpy as np
import HELPER
from multimind.players import BayesPlayer
LIMIT, CALLS, TABLE = 1, [], np.zeros(3)
@functools.cache
def favourite(): return 0
class Mine(BayesPlayer):
    order = (0, 1)
    def vote(self, view, place=0, *, step=0):
        CALLS.append({"a", "b"})  # a comment
        place += step + LIMIT + favourite() + HELPER.SHIFT + self.order[0] + (0, 2)[0]
        return view.others[int(place + TABLE[0] + self.mood) % 2]
    @property
    def mood(self): return 0
"""
EDITS = {
    "a default": ("place=0", "place=1"),
    "a keyword default": ("step=0", "step=1"),
    "a class's tuple": ("(0, 1)", "(1, 0)"),
    "a tuple in a method": ("(0, 2)[0]", "(1, 2)[0]"),
    "a name of the module": ("= 1, []", "= 2, []"),
    "an array": ("zeros", "ones"),
    "a cached function": ("favourite(): return 0", "favourite(): return 1"),
    "a property": ("mood(self): return 0", "mood(self): return 1"),
    "another file": ("SHIFT = 0", "SHIFT = 11"),
}


@pytest.mark.parametrize("old, new", EDITS.values(), ids=EDITS)
def test_any_edit_is_played_at_once_and_is_another_run(tmp_path, old, new):
    helper = f"helper_{tmp_path.name}"
    files = {"mine": AGENT.replace("HELPER", helper), helper: "SHIFT = 0"}

    def play(old="", new="", **options):
        for name, text in files.items():
            (tmp_path / f"{name}.py").write_text(text.replace(old, new))
        table = Table([f"{tmp_path}/mine.py:Mine"] * 3)
        return table.play().votes, next(play_games(table, 1, progress=False, **options)).votes

    before = play(out=tmp_path / "run")
    assert play("# a comment", "\n", out=tmp_path / "run") == before
    assert play(old, new)[0] == play(old, new)[1] != before[0]
    with pytest.raises(InputError, match="another run"):
        play(old, new, out=tmp_path / "run")


READER = """from pathlib import Path
from safetensors.numpy import load_file
HERE = Path(__file__).parent
class Mine(BayesPlayer):
    def vote(self, view):
        with open("log.txt", "a") as log:
            print(view.seat, file=log)
        return view.others[int(READ)]
"""
READS = {
    "by a name that is worked out": ("open(f'{len(view.players)}.txt').read()", "3.txt", 1),
    "in a worker": ("(HERE / f'{len(view.players)}.txt').read_text()", "own/3.txt", 2),
    "by a compiled library": ("load_file(HERE / 'w.bin')['w'][0]", "own/w.bin", 1),
    "by an import": ("__import__('late_import').CHOICE", "own/late_import.py", 1),
}


@pytest.mark.parametrize("read, name, workers", READS.values(), ids=READS)
def test_a_change_to_a_file_that_a_player_reads_is_another_run(
    tmp_path, monkeypatch, read, name, workers
):
    def play(games, choice):
        weights = save({"w": np.array([choice])})
        written = {".txt": b"%d" % choice, ".py": b"CHOICE = %d" % choice, ".bin": weights}
        Path(name).write_bytes(written[Path(name).suffix])
        table = Table(["own/mine.py:Mine"] * 3, rounds=0)
        return list(play_games(table, games, workers=workers, out="run", progress=False))

    monkeypatch.chdir(tmp_path)
    Path("own").mkdir()
    Path("own/mine.py").write_text(START + READER.replace("READ", read))
    Path("log.txt").touch()
    before = play(11, 0)
    with pytest.raises(InputError, match=f"its players read another .*{Path(name).name}"):
        play(11, 1)
    assert play(12, 0)[:11] == before  # though its log has grown
    with pytest.raises(InputError, match="another run"):
        play(12, 1)


def test_an_edit_does_not_reach_a_run_that_has_begun(tmp_path):
    (file := tmp_path / "mine.py").write_text(f"{START}class Mine(BayesPlayer): ...")
    games = play_games(Table([f"{file}:Mine"] * 3), 12, progress=False)
    next(games)
    file.write_text("half typed(")
    assert len(list(games)) == 11


@pytest.mark.skipif(sys.version_info[:2] != (3, 11), reason="its hash is of Python 3.11's bytecode")
def test_a_released_run_of_an_own_player_goes_on(samples, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(samples / "format-1" / "own-run", tmp_path / "copy"))
    table, source = (
        Table(["mine.py:Mine", "random", "random"], rounds=1),
        Path("mine.py").read_text(),
    )
    Path("mine.py").write_text(source.replace("[0]", "[1]"))
    with pytest.raises(InputError, match="another run"):
        list(play_games(table, 2, out="."))
    Path("mine.py").write_text(source)
    assert len(list(play_games(table, 2, out="."))) == 2
    assert json.loads(Path("run.json").read_text())["format"] == 3


@pytest.mark.parametrize(
    "name", "suspicion stated model_file identity connect lapses usage thoughts considered".split()
)
def test_a_players_own_attribute_is_not_taken_for_an_offer(name, tmp_path):
    class Mine(RandomPlayer): ...

    setattr(Mine, name, [0.5, "mine"])
    rows = play_arm(Mine, games=2, out=tmp_path)
    assert rows.equals(play_arm("random", games=2))


def test_a_players_error_names_its_line(run):
    status, _, err = run(
        "arena", "--players", f"{HOME}/examples/class/unfinished.py:Contrary,bayes,bayes"
    )
    assert status == 1 and "IndexError" in err and "unfinished.py, line" in err


def test_talk_that_nobody_hears_is_pointed_out(run, tmp_path):
    speech = "def speak(self, view): return Statement(view.seat, text='I am the Seer')"
    (tmp_path / "words.py").write_text(f"{START}class Mine(BayesPlayer):\n    {speech}\n")
    _, _, err = run("arena", "--players", f"{tmp_path}/words.py:Mine,bayes,bayes", "--games", 12)
    assert err.count("never hear") == 1
