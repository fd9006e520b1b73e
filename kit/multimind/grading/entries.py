"""A contest's entry: its files, and the player that stands in for it while it runs in a sandbox."""

import importlib.util
import json
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from importlib.machinery import SourceFileLoader
from pathlib import Path
from typing import Any

import numpy as np

from multimind.errors import InputError
from multimind.game import IllegalMove, NightMove, Statement, View
from multimind.game.statement import check_statement
from multimind.game.storage import plain, statement_from
from multimind.grading.checks import Raised
from multimind.grading.runner import Confinement, Lost, Runner
from multimind.players import make_player

MOST_OVERRUNS = 3  # after which an entry forfeits the rest of its games
LOAD_SECONDS = 60  # enough to import torch
FIRST_MOVE_SECONDS = 5  # on top of the limit, for tables and models that are made once
MOST_BYTES = 100_000_000  # of an entry's files
MOST_ACTS = 100  # in a statement, which every other player at the table has to read


class Fault(InputError):
    """The entry raised an error, gave something that is no move, or lost its process."""


@dataclass(frozen=True)
class Entry:
    """A `.py` file, with the files that share its stem and the `_` files that all may use."""

    file: Path
    others: tuple[Path, ...]

    def contents(self) -> dict[str, bytes]:
        if self.file.suffix.lower() == ".ipynb":
            raise Fault("a notebook is not run: save its player alone in a .py file")
        files = (self.file, *self.others)
        if any(file.is_symlink() or not file.is_file() for file in files):
            raise Fault("loading: one of its files is a link or a folder")
        if sum(file.stat().st_size for file in files) > MOST_BYTES:
            raise Fault(f"loading: its files have over {MOST_BYTES // 10**6} MB")
        return {file.name: file.read_bytes() for file in files}


def entries_in(folder: Path) -> list[Entry]:
    """A notebook is an entry only if no script has its name, so that its student gets a row."""
    found = [path for path in sorted(folder.glob("[!.]*")) if not path.is_dir()]
    shared = [path for path in found if path.name.startswith("_")]
    own = [path for path in found if not path.name.startswith("_")]
    scripts = {path.stem for path in own if path.suffix.lower() == ".py"}
    data = [path for path in own if path.suffix.lower() not in (".py", ".ipynb")]
    return [
        Entry(path, (*shared, *(each for each in data if each.stem == path.stem)))
        for path in own
        if path.suffix.lower() == (".py" if path.stem in scripts else ".ipynb")
    ]


class RemotePlayer:
    """Makes an entry's moves. Call `sit` before each game, and `close` after the last."""

    def __init__(
        self, entry: Entry, seconds: float, confinement: Confinement, overruns: int = 0
    ) -> None:
        self.entry, self.seconds, self.confinement = entry, seconds, confinement
        self.overruns, self.problem = overruns, "it overran in an earlier round"
        self._runner: Runner | None = None
        self._begun: set[str] = set()

    def sit(self, rng: np.random.Generator) -> "RemotePlayer":
        """Makes a new player. Its generator is seeded by a draw from `rng`."""
        if self.overruns >= MOST_OVERRUNS:
            raise Fault(self.problem)
        if not self._runner:
            try:
                files = self.entry.contents()
                self._runner, self._begun = Runner(self.confinement), set()
                self._seat = self._ask("loading", max(LOAD_SECONDS, self.seconds), Seat, files)
            except Fault as error:
                self.close()
                self.overruns, self.problem = MOST_OVERRUNS, str(error)
                raise
        self._move("__init__", Seat.sit, rng)
        return self

    def night(self, view: View) -> NightMove:
        chosen = self._move("night", Seat.night, view)
        if type(chosen) is not int or not 0 <= chosen < len(view.options):
            raise Fault("night(): that is not one of view.options")
        return view.options[chosen]

    def speak(self, view: View) -> Statement:
        text = self._move("speak", Seat.speak, view)
        try:
            said = statement_from(json.loads(text))
            check_statement(said, len(view.players))
        except Exception:  # the entry's process can send anything
            raise Fault("speak(): that is not a statement") from None
        report = (*(said.report.seats or ()), *said.report.seen) if said.report else ()
        if len((*(said.acts or ()), *said.mentions, *said.urges, *report)) > MOST_ACTS:
            raise Fault(f"speak(): a statement may have {MOST_ACTS} acts at most")
        return said

    def vote(self, view: View) -> int:
        chosen = self._move("vote", Seat.vote, view)
        if type(chosen) is not int:
            raise Fault("vote(): a vote is a seat's number")
        return chosen

    def close(self) -> None:
        if self._runner:
            self._runner.close()
        self._runner = None

    def _move(self, move: str, method: Callable, argument: Any) -> Any:
        grace = 0 if move in self._begun else FIRST_MOVE_SECONDS
        self._begun.add(move)
        return self._ask(f"{move}()", self.seconds + grace, method, self._seat, argument)

    def _ask(self, task: str, seconds: float, *call: Any) -> Any:
        assert self._runner
        try:
            with self._runner.limit(seconds):
                return self._runner.call(*call)
        except Raised as error:
            raise Fault(f"{task}: {error}") from None
        except Lost as error:
            self.close()
            self.overruns, self.problem = self.overruns + 1, f"{task} {error}"
            raise Fault(self.problem) from None


class Seat:
    """The entry's end of it, in its own process."""

    def __init__(self, files: dict[str, bytes]) -> None:
        """Loads the class with the three moves that no other class of the first file builds on."""
        for name, data in files.items():
            Path(name).write_bytes(data)
        spec = importlib.util.spec_from_loader(
            "entry", SourceFileLoader("entry", os.path.abspath(next(iter(files))))
        )
        assert spec and spec.loader
        sys.modules["entry"] = module = importlib.util.module_from_spec(spec)
        sys.path.append(os.getcwd())  # last, so that a `random.py` hides no library
        spec.loader.exec_module(module)
        own = [c for c in vars(module).values() if isinstance(c, type) and c.__module__ == "entry"]
        able = {c for c in own if all(hasattr(c, move) for move in ("night", "speak", "vote"))}
        found = [
            c for c in able if not any(other is not c and issubclass(other, c) for other in able)
        ]
        if len(found) != 1:
            raise InputError(
                f"it must define one class with night, speak and vote, and has {len(found)}"
            )
        self.kind = found[0]

    def sit(self, rng: np.random.Generator) -> None:
        self.player = make_player(self.kind, rng)

    def night(self, view: View) -> int:
        if (chosen := self.player.night(view)) not in view.options:
            raise IllegalMove(f"{chosen!r} is not one of view.options")
        return view.options.index(chosen)

    def speak(self, view: View) -> str:
        check_statement(said := self.player.speak(view), len(view.players))
        return json.dumps(said, default=plain)

    def vote(self, view: View) -> Any:
        return self.player.vote(view)
