"""Imports run one way: each part of the module may use only those in the rows above its own."""

import ast
import shutil
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import numpy
import pytest

from multimind.paths import HOME, SOURCES

CORE = [
    "errors paths",
    "extras formats own",
    "game",
    "actor llm perceiver planner",
    "reasoner",
    "players",
    "upgrades",
    "arena",
]
KIT = [
    "loopback needs results sheets stopping terminal",
    "corpora display environment exercises forecast senses serve",
    "predict",
    "fitting play bench",
    "book",
    "grading",
    "commands",
    "cli",
    "__main__",
]
HEIGHT = {part: height for height, row in enumerate(CORE + KIT) for part in row.split()}
FILES = {
    ".".join(file.relative_to(root.parent).with_suffix("").parts).removesuffix(".__init__"): file
    for root in SOURCES
    for file in root.rglob("*.py")
}


def imports_of(module):
    """Wherever they stand: in a function too, or only for the type checker."""
    for node in ast.walk(ast.parse(FILES[module].read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            names = (f"{node.module}.{each.name}" for each in node.names)
            yield from (name if name in FILES else node.module for name in names)
        elif isinstance(node, ast.Import):
            yield from (each.name for each in node.names)


IMPORTS = {module: set(imports_of(module)) & FILES.keys() - {"multimind"} for module in FILES}


def test_imports_go_one_way():
    pairs = {(m.split(".")[1], used.split(".")[1]) for m in IMPORTS for used in IMPORTS[m]}
    assert {(a, b) for a, b in pairs if a != b and HEIGHT[b] >= HEIGHT[a]} == set()


def test_no_files_import_each_other():
    assert len(list(TopologicalSorter(IMPORTS).static_order())) == len(FILES)


@pytest.mark.parametrize("folder, rows", [("multimind", CORE), ("kit/multimind", KIT)])
def test_each_part_is_in_its_place(folder, rows):
    parts = {file.relative_to(HOME / folder).parts[0] for file in (HOME / folder).rglob("*.py")}
    assert {part.removesuffix(".py") for part in parts} - {"__init__"} == set(
        " ".join(rows).split()
    )


def test_a_table_plays_with_no_kit_and_no_library_but_numpy(tmp_path):
    shutil.copytree(HOME / "multimind", tmp_path / "multimind")
    shutil.copytree(HOME / "data" / "models", tmp_path / "data" / "models")
    script = f"""
import sys
sys.path.append({str(Path(numpy.__file__).parents[1])!r})
import numpy
sys.path.pop()
from multimind.arena import Table
table = Table(["multimind:budget=20", "multimind-win", "bayes", "cloned", "generated"])
print(len(table.play().votes))
"""
    assert (
        subprocess.check_output([sys.executable, "-S", "-c", script], cwd=tmp_path).strip() == b"5"
    )


def test_the_shipped_agents_perceiver_and_forecaster_run_on_numpy_alone():
    script = """
import sys
before = set(sys.modules)
import numpy as np
from multimind.game import Game, GameRecord, Phase, Source, Statement
from multimind.players import make_player
from multimind.predict import load_forecaster, predict

kinds = ["multimind:budget=20", "multimind-win", "bayes", "cloned", "random"]
game, players = Game(5, rounds=1), [make_player(k, np.random.default_rng(0)) for k in kinds]
while game.phase is not Phase.OVER:
    view, player = game.view(game.turn), players[game.turn]
    match view.phase:
        case Phase.NIGHT: game.act(view.seat, player.night(view))
        case Phase.DAY: game.say(player.speak(view))
        case Phase.VOTE: game.vote(view.seat, player.vote(view))
load_forecaster("people")(view.statements, view.players)
typed = Statement(0, None, text="You are a wolf, and I trust Cy.")
predict(GameRecord("typed", Source.PEOPLE, view.players, (typed,)))
files = {name: str(getattr(sys.modules[name], "__file__", "")) for name in {*sys.modules} - before}
print(*{name.split(".")[0] for name, file in files.items() if "site-packages" in file})
"""
    assert subprocess.check_output([sys.executable, "-c", script]).split() == [b"numpy"]
