"""Imports run one way. `pyproject.toml` has the layers."""

import re
import shutil
import subprocess
import sys
import tomllib
from graphlib import TopologicalSorter
from pathlib import Path

import grimp
import numpy
from importlinter.cli import lint_imports

from multimind.paths import HOME, SOURCES

CORE, KIT = (
    {p.relative_to(root).parts[0].removesuffix(".py") for p in root.rglob("*.py")}
    for root in SOURCES
)


def test_imports_go_one_way():
    assert lint_imports(str(HOME / "pyproject.toml"), no_cache=True) == 0


def test_no_files_import_each_other():
    graph = grimp.build_graph("multimind", cache_dir=None)
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
    assert {"multimind.cli", "multimind.game.engine"} < set(
        TopologicalSorter(imports).static_order()
    )


def test_the_kit_lies_above_the_core_which_never_names_it():
    settings = tomllib.loads((HOME / "pyproject.toml").read_text("utf-8"))["tool"]["importlinter"]
    parts = " | ".join(settings["contracts"][0]["layers"]).split(" | ")
    assert set(parts[: len(KIT)]) == KIT and set(parts[len(KIT) :]) == CORE
    upward = re.compile(rf'"(multimind\.)?({"|".join(KIT)})\.[a-z_.]+(:\w+)?"[:,]')
    assert [
        file for file in SOURCES[0].rglob("*.py") if upward.search(file.read_text("utf-8"))
    ] == []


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
