"""A player in a process of its own, so that it can be stopped, and holds no card but its own.

This keeps a mistake from ending a run. It is no sandbox: the code runs with your permissions.
"""

import inspect
import json
import os
import pickle
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Thread
from typing import IO, Any

import numpy as np

from multimind.game import IllegalMove, InputError, NightMove, Statement, View
from multimind.game.statement import check_statement
from multimind.game.storage import plain, statement_from
from multimind.own import describe_error, load_module
from multimind.players.kinds import METHODS, make_player

MOST_OVERRUNS = 3  # after which an entry forfeits the rest of its games
LOAD_SECONDS = 60  # enough to import torch
FIRST_MOVE_SECONDS = 5  # on top of the limit, for tables and models that are made once


class Fault(InputError):
    """The player raised an error, or gave something that is no move."""


class Overrun(Fault):
    """The player's process took too long or ended. The next game starts another."""


class RemotePlayer:
    """Stands in for the one player that a file defines. Call it with a generator for each game."""

    def __init__(self, file: Path, seconds: float) -> None:
        self.file, self.seconds, self.__name__ = file, seconds, file.stem
        self._process: subprocess.Popen | None = None

    def __call__(self, rng: np.random.Generator) -> "RemotePlayer":
        self._rng: np.random.Generator | None = rng
        return self

    def night(self, view: View) -> NightMove:
        return NightMove(**self._move("night", view))

    def speak(self, view: View) -> Statement:
        return statement_from(self._move("speak", view))

    def vote(self, view: View) -> int:
        return self._move("vote", view)

    def start(self) -> None:
        if self.file.suffix.lower() == ".ipynb":
            raise Fault("a notebook is not run: save its player alone in a .py file")
        if self._process is None:
            command = [sys.executable, "-m", __name__, str(self.file)]
            env = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
            env = {name: value for name, value in env.items() if not name.endswith("_API_KEY")}
            pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
            self._process = subprocess.Popen(command, stderr=subprocess.DEVNULL, env=env, **pipes)
            self._replies: SimpleQueue[bytes] = SimpleQueue()
            Thread(target=_listen, args=(self._process.stdout, self._replies), daemon=True).start()
            self._reply("loading", max(LOAD_SECONDS, self.seconds))
            self._begun: set[str] = set()

    def stop(self) -> None:
        if process := self._process:
            self._process = None
            process.kill()
            process.wait()
            assert process.stdin
            with suppress(OSError):
                process.stdin.close()

    def _move(self, move: str, view: View) -> Any:
        self.start()
        rng, self._rng = self._rng, None  # sent once, at which the other side makes a new player
        assert self._process and self._process.stdin
        with suppress(OSError):  # the reply, or the lack of one, says what happened
            self._process.stdin.write(pickle.dumps((move, view, rng)))
            self._process.stdin.flush()
        grace = 0 if move in self._begun else FIRST_MOVE_SECONDS
        self._begun.add(move)
        return self._reply(f"{move}()", self.seconds + grace)

    def _reply(self, task: str, seconds: float) -> Any:
        try:
            reply = json.loads(self._replies.get(timeout=seconds))
        except (Empty, ValueError) as error:
            self.stop()
            late = isinstance(error, Empty)
            raise Overrun(
                task + (f" took over {seconds:g} s" if late else " ended its process")
            ) from None
        if "error" in reply:
            raise Fault(f"{task}: {reply['error']}")
        return reply["move"]


def _listen(pipe: IO[bytes], replies: SimpleQueue[bytes]) -> None:
    with pipe:
        for line in pipe:
            replies.put(line)
    replies.put(b"")


def _the_player(file: str) -> type:
    """The class with the three moves that no other class of the file builds on."""
    module = load_module(file)
    own = [
        c for _, c in inspect.getmembers(module, inspect.isclass) if c.__module__ == module.__name__
    ]
    able = {c for c in own if all(hasattr(c, move) for move in METHODS)}
    found = [c for c in able if not any(other is not c and issubclass(other, c) for other in able)]
    if len(found) != 1:
        raise InputError(
            f"it must define one class with night, speak and vote, and has {len(found)}"
        )
    return found[0]


def _checked(move: str, chosen: Any, view: View) -> Any:
    if move == "speak":
        check_statement(chosen, len(view.players))
    elif move == "night" and chosen not in view.options:
        raise IllegalMove(f"{chosen!r} is not one of view.options")
    elif move == "vote" and (isinstance(chosen, bool) or not isinstance(chosen, int | np.integer)):
        raise IllegalMove(f"a vote is a seat's number, not {chosen!r}")
    return chosen


def _serve(file: str) -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb", 0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # so that its input() and print() miss the pipes
    os.dup2(2, 1)

    def send(**reply: Any) -> None:
        replies.write(json.dumps(reply, default=plain).encode() + b"\n")

    try:
        build = _the_player(file)
    except InputError as error:
        return send(error=str(error).removeprefix(f"{file} cannot be loaded: "))
    send(move=None)
    while requests.peek(1):
        move, view, rng = pickle.load(requests)  # from the run that started us, never a file
        try:
            if rng is not None:
                player = make_player(build, rng)
            send(move=_checked(move, getattr(player, move)(view), view))
        except (Exception, SystemExit) as error:
            send(error=describe_error(error))
    return None


if __name__ == "__main__":
    _serve(sys.argv[1])
