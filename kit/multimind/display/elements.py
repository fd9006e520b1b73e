"""Things to try on a static page. Each carries its data, and needs no kernel and no network."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape
from importlib.resources import files
from typing import Any

import numpy as np

from multimind.game import Act
from multimind.game.statement import describe

TITLES = {"pad": "Compose a statement", "film": "Watch the tree grow", "power": "Power calculator"}


class _Toy:
    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"


@dataclass(frozen=True, eq=False, repr=False)
class StatementPad(_Toy):
    """Compose a statement, and see the belief matrix move.

    `beliefs` has B after each sequence of acts that may be chosen, and after `()`. The `target` is
    the one of those to beat.
    """

    beliefs: Mapping[tuple[Act, ...], np.ndarray]
    speaker: int
    players: Sequence[str]
    target: tuple[Act, ...] | None = None

    def _repr_html_(self) -> str:
        acts = {
            said[0]: number for number, said in enumerate(s for s in self.beliefs if len(s) == 1)
        }
        beliefs = {
            " ".join(str(acts[act]) for act in said): np.rint(1000 * belief)
            .astype(int)
            .ravel()
            .tolist()
            for said, belief in self.beliefs.items()
        }
        data = {"acts": [describe(act, self.speaker, self.players) for act in acts]}
        sizes = {"speaker": self.speaker, "depth": max(map(len, self.beliefs))}
        if self.target is not None:
            beliefs["target"] = beliefs[" ".join(str(acts[act]) for act in self.target)]
        return _element("pad", data | sizes | {"players": list(self.players), "beliefs": beliefs})


@dataclass(frozen=True, eq=False, repr=False)
class TreeFilm(_Toy):
    """Watch searches grow their trees. `trees` maps a name to what `plan` returned."""

    trees: Mapping[str, Any]
    players: Sequence[str]

    def _repr_html_(self) -> str:
        problem = next(iter(self.trees.values())).problem
        traces = {
            name: [
                [round(reward, 3), 9 * node.face + node.tone, *node.acts]
                for node, reward in tree.trace
            ]
            for name, tree in self.trees.items()
        }
        acts = [describe(act, problem.speaker, self.players) for act in problem.acts]
        return _element("film", {"traces": traces, "acts": acts})


@dataclass(frozen=True, repr=False)
class PowerCalculator(_Toy):
    """Knobs for two win rates in per cent, the games in an arm, and the arms' correlation."""

    rate: float = 55.0
    other_rate: float = 50.0
    games: int = 1000

    def _repr_html_(self) -> str:
        return _element("power", {"rates": [self.rate, self.other_rate], "games": self.games})


def _element(kind: str, data: Mapping[str, Any]) -> str:
    def source(name: str) -> str:
        return files(__package__).joinpath(name).read_text("utf-8")

    data = {"kind": kind, "title": TITLES[kind], **data}
    values = escape(json.dumps(data, separators=(",", ":")), quote=False)
    style = escape(source("replay.css") + source("elements.css"))
    return (
        f"""<multimind-toy data-values='{values.replace("'", "&#39;")}' data-style="{style}">"""
        "This needs JavaScript. In JupyterLab, run this cell.</multimind-toy>"
        f"<script>{source('elements.js')}</script>"
    )
