"""Imports run one way: each part of the module may use only those in the rows above its own."""

import ast
import subprocess
import sys

import pytest

from multimind.paths import SOURCES

LAYERS = [
    "errors needs paths rates stopping terminal",
    "extras formats loopback own processes",
    "game llm results sheets",
    "actor perceiver reasoner planner corpora display",
    "players forecast senses environment exercises serve",
    "arena predict",
    "fitting play bench",
    "book",
    "grading",
    "commands",
    "cli",
    "__main__",
]
HEIGHT = {part: height for height, row in enumerate(LAYERS) for part in row.split()}
PARTS = {path.stem for root in SOURCES for path in root.glob("[!.]*") if path.suffix in ("", ".py")}


def imports_of(part):
    for file in [
        f
        for root in SOURCES
        for files in (f"{part}/**/*.py", f"{part}.py")
        for f in root.glob(files)
    ]:
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom):
                yield from (f"{node.module}.{each.name}".split(".") for each in node.names)
            elif isinstance(node, ast.Import):
                yield from (each.name.split(".") for each in node.names)


@pytest.mark.parametrize("part", sorted(PARTS - {"__init__", "__pycache__"}))
def test_imports_go_one_way(part):
    used = {name[1] for name in imports_of(part) if name[0] == "multimind"} - {
        part,
        "__version__",
        "__path__",
    }
    assert {other for other in used if HEIGHT[other] >= HEIGHT[part]} == set()


def test_the_shipped_agents_perceiver_and_forecaster_run_on_numpy_alone():
    script = """
import sys
before = set(sys.modules)
import numpy as np
from multimind.game import Game, GameRecord, Phase, Source, Statement
from multimind.players import make_player
from multimind.predict import predict
from multimind.reasoner import Forecaster

kinds = ["multimind:budget=20", "multimind-win:budget=20", "bayes", "cloned", "random"]
game, players = Game(5, rounds=1), [make_player(k, np.random.default_rng(0)) for k in kinds]
while game.phase is not Phase.OVER:
    view, player = game.view(game.turn), players[game.turn]
    match view.phase:
        case Phase.NIGHT: game.act(view.seat, player.night(view))
        case Phase.DAY: game.say(player.speak(view))
        case Phase.VOTE: game.vote(view.seat, player.vote(view))
Forecaster.load("votes-llm", trainable=False)(view.statements, view.players)
typed = Statement(0, None, text="You are a wolf, and I trust Cy.")
predict(GameRecord("typed", Source.PEOPLE, view.players, (typed,)))
files = {name: str(getattr(sys.modules[name], "__file__", "")) for name in {*sys.modules} - before}
print(*{name.split(".")[0] for name, file in files.items() if "site-packages" in file})
"""
    assert subprocess.check_output([sys.executable, "-c", script]).split() == [b"numpy"]
