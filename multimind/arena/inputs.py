"""The files that a user's players read, so that a run does not go on after one has changed."""

import os
import sys
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from multimind.arena.table import Table
from multimind.game import GameRecord
from multimind.own import LIBRARIES
from multimind.paths import MODELS, digest
from multimind.players.fingerprint import named_files
from multimind.players.kinds import code_digest, recipe

NO_INPUTS = (*LIBRARIES, str(MODELS), "/dev/", "/proc/", "/sys/")
Openings = set[tuple[str, bool]]  # each path, and whether it was opened for writing
_OPENINGS: ContextVar[Openings] = ContextVar("openings")


@dataclass
class Opened:
    """The hash of each file when it was first read, and the files that were written, like logs."""

    read: dict[str, str | None] = field(default_factory=dict)
    written: set[str] = field(default_factory=set)

    @classmethod
    def named_by(cls, table: Table) -> "Opened":
        """Those that the user's code names. Python does not see a compiled library open one."""
        self, own = cls(), (recipe(kind) for kind in table.players if code_digest(kind))
        for path in named_files([(each.build, each.options) for each in own]):
            self._add(os.path.abspath(path), is_written=False)
        return self

    def take(self, record: GameRecord, openings: Openings) -> GameRecord:
        """Add what was opened in a game, and return its record."""
        for path, is_written in openings:
            self._add(path, is_written)
        return record

    def _add(self, path: str, is_written: bool) -> None:
        if path.startswith(NO_INPUTS) or (is_written and "__pycache__" in path):
            return
        if (file := Path(path)).parent.name == "__pycache__":  # an import, which its source decides
            file = file.parent.with_name(f"{file.name.partition('.')[0]}.py")
        name = str(file.relative_to(Path.cwd()) if file.is_relative_to(Path.cwd()) else file)
        if is_written:
            self.written.add(name)
        elif name not in self.read:
            self.read[name] = contents_digest(name)


def contents_digest(name: str) -> str | None:
    """A file's hash, or None if there is no such file."""
    return digest(Path(name)) if os.path.isfile(name) else None


def play_watched(table: Table, number: int) -> tuple[GameRecord, Openings]:
    """A game, and the files that were opened for it."""
    _listen()
    token = _OPENINGS.set(openings := Openings())
    try:
        return table.play(number), openings
    finally:
        _OPENINGS.reset(token)


@cache  # an audit hook cannot be removed, so a process gets only one
def _listen() -> None:
    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and (openings := _OPENINGS.get(None)) is not None:
            path, _, flags = arguments
            if not isinstance(path, int):
                is_written = bool(flags & (os.O_WRONLY | os.O_RDWR))
                openings.add((os.path.abspath(os.fsdecode(path)), is_written))

    sys.addaudithook(hook)
