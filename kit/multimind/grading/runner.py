"""A student's code in a process of its own, with limits. `grade` and `contest` both run it so."""

import io
import json
import os
import pickle
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from tempfile import TemporaryDirectory
from threading import Event, Lock, Thread
from types import FunctionType
from typing import Any

import numpy as np
import psutil

from multimind.errors import InputError
from multimind.grading.checks import GRADING, Raised
from multimind.grading.sandbox import FOLDER, PYTHON, libraries
from multimind.grading.wire import decode
from multimind.grading.worker import MOST_MEMORY
from multimind.paths import HOME, SOURCES

START_SECONDS = 120
TICK = 0.1  # seconds between two looks at a process
PATIENCE = 10  # however busy the computer is, the wait ends at this many times the limit
MOST_PROCESSES = 32
MOST_REPLY_BYTES = 8 * 2**20
# `multimind.paths` chooses the book's folder by the folder in which it is first imported.
START = """
import json, os, site, sys
places, libraries, home, is_confined = json.loads(sys.argv.pop())
for folder in libraries:
    site.addsitedir(folder)
sys.path[:0] = places
own = os.getcwd()
os.chdir(home)
import multimind.paths
os.chdir(own)
from multimind.grading.worker import serve
serve(is_confined)
"""


class Lost(BaseException):
    """The process has ended, or has been ended. A test's `except Exception` does not hide this."""


class Cancelled(BaseException):
    """The whole run is stopping, through no fault of this student's."""


@dataclass(frozen=True)
class Confinement:
    """What all the processes of one run share."""

    command: Sequence[str]  # from `sandbox_command`
    stopping: Event = field(default_factory=Event)
    judge: Lock = field(default_factory=Lock)


@dataclass
class Clock:
    seconds: float
    used: float = 0.0  # computing or asleep
    passed: float = 0.0  # in all


class Remote:
    """Stands in for an object in the student's process. It can be called, and has attributes.

    It is equal only to itself, so that the student's code never decides a comparison.
    """

    def __init__(self, runner: "Runner", handle: int) -> None:
        vars(self).update(_runner=runner, _handle=handle)  # past our own __setattr__

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        return self._runner.call(self, *arguments, **options)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return self._runner.call(getattr, self, name)

    def __setattr__(self, name: str, value: Any) -> None:
        self._runner.call(setattr, self, name, value)


class Runner:
    """A new process, with a clean environment and an empty folder. Close it when you are done."""

    def __init__(self, confinement: Confinement) -> None:
        self._stopping, self._closed = confinement.stopping, Event()
        if self._stopping.is_set():
            raise Cancelled
        self._judge, self._is_judging, self._is_queuing = confinement.judge, False, False
        self._remotes: dict[int, Remote] = {}
        self._callbacks: dict[int, Callable] = {}
        self._clock: Clock | None = None
        self._waiting_since: float | None = None
        self._cause = ""  # why we ended the process, if we did
        self._folder = TemporaryDirectory(ignore_cleanup_errors=True)
        is_confined = bool(confinement.command)
        places = [str(source.parent) for source in SOURCES]
        settings = json.dumps([places, libraries(), str(HOME), is_confined])
        self._process = psutil.Popen(
            [*confinement.command, PYTHON, "-I", "-X", "utf8", "-c", START, settings],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            cwd=self._folder.name,
            env=_environment(FOLDER if is_confined else self._folder.name),
            start_new_session=True,  # Ctrl-C is for the command, and must not look like a crash
        )
        self._watchdog = Thread(target=self._watch, daemon=True)
        self._watchdog.start()
        try:
            with self.limit(START_SECONDS):
                self._exchange(b"")
        except Lost as error:
            said = self._process.stderr.read().decode(errors="replace").strip()[-500:]
            self.close()
            raise InputError(
                f"Python did not start for a student's code: {said or error}"
            ) from None
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> "Runner":
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        """Ends the process, and all that it has started."""
        if self._closed.is_set():
            return
        self._closed.set()
        self._watchdog.join()
        ended = self._kill("was closed")
        self._process.wait()
        while any(map(_is_alive, ended)):
            time.sleep(0.002)
        for pipe in (self._process.stdin, self._process.stdout, self._process.stderr):
            with suppress(OSError):
                pipe.close()
        self._folder.cleanup()

    @contextmanager
    def limit(self, seconds: float) -> Iterator[Clock]:
        """The calls within share this much time. Time spent waiting for a core is not counted."""
        self._clock = Clock(seconds)
        try:
            yield self._clock
        finally:
            self._clock = None

    @contextmanager
    def judging(self) -> Iterator[None]:
        """Only one test computes at a time, so that tests need not be safe to run in threads."""
        with self._judge:
            self._is_judging = True
            try:
                yield
            finally:
                self._is_judging = False

    def call(self, function: Any, /, *arguments: Any, **options: Any) -> Any:
        """Calls a `Remote`, or a function that can be imported, in the student's process.

        Data comes back as a copy, and any other object as a `Remote`. Raises Raised or Lost.
        """
        message = self._pickled("call", (function, arguments, options))
        while True:
            match self._exchange(message):
                case ["value", value]:
                    return value
                case ["error", str(text)]:
                    raise Raised(text[:500].encode(errors="replace").decode())
                case ["call", [int(handle), tuple(given), dict(named)]]:
                    try:
                        result = self._callbacks[handle](*given, **named)
                    except Exception:
                        message = self._pickled("error", "the test's function got a wrong argument")
                    else:
                        message = self._pickled("value", result)
                case _:
                    raise self._lost("sent a reply that cannot be read")

    def _pickled(self, kind: str, content: Any) -> bytes:
        pickler = _Pickler(data := io.BytesIO())
        pickler.callbacks = self._callbacks
        pickler.dump((kind, content))
        return data.getvalue()

    def _exchange(self, message: bytes) -> Any:
        """Sends a message, and returns the reply. Another student's test can run meanwhile."""
        self._waiting_since = time.monotonic()
        if self._is_judging:
            self._judge.release()
        try:
            with suppress(OSError):  # the lack of a reply says what happened
                self._process.stdin.write(message)
                self._process.stdin.flush()
            line = self._process.stdout.readline(MOST_REPLY_BYTES)
        finally:
            self._waiting_since = None
            if self._is_judging:
                self._is_queuing = True
                self._judge.acquire()
                self._is_queuing = False
        if len(line) == MOST_REPLY_BYTES:
            raise self._lost(f"gave an answer of over {MOST_REPLY_BYTES >> 20} MB")
        if self._cause or not line.endswith(b"\n"):
            raise self._lost("ended its process")
        try:
            return decode(
                line, lambda handle: self._remotes.setdefault(handle, Remote(self, handle))
            )
        except Exception:
            raise self._lost("sent a reply that cannot be read") from None

    def _lost(self, cause: str) -> BaseException:
        self._kill(cause)
        return Cancelled() if self._stopping.is_set() else Lost(self._cause)

    def _watch(self) -> None:
        """Ends the process when it passes a limit. That ends any wait for its reply, too."""
        spent, timed = 0.0, None
        while not self._closed.wait(TICK) and not self._cause:
            family, clock, since = self._family(), self._clock, self._waiting_since
            before, (spent, memory, is_running) = spent, _usage(family)
            if clock and clock is timed:
                is_asleep = not is_running and since and time.monotonic() - since > TICK / 2
                clock.used += max(spent - before, TICK if is_asleep else 0)
                clock.passed += 0 if self._is_queuing else TICK
            timed = clock
            if self._stopping.is_set():
                self._kill("was stopped")
            elif len(family) > MOST_PROCESSES:
                self._kill(f"started over {MOST_PROCESSES} processes")
            elif memory > MOST_MEMORY:
                self._kill(f"used over {MOST_MEMORY >> 30} GB of memory")
            elif clock and (
                clock.used > clock.seconds or clock.passed > PATIENCE * max(clock.seconds, 1)
            ):
                self._kill(f"took over {clock.seconds:g} s")

    def _family(self) -> list[psutil.Process]:
        try:
            return [self._process, *self._process.children(recursive=True)]
        except psutil.Error:
            return []

    def _kill(self, cause: str) -> list[psutil.Process]:
        """In a sandbox, the kernel ends every other process along with the first."""
        self._cause = self._cause or cause
        for process in (family := self._family()):
            with suppress(psutil.Error):
                process.kill()
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)
        return family


class _Pickler(pickle.Pickler):
    """Sends inputs alone: a test's own functions stay behind, and so does a generator's seed."""

    callbacks: dict[int, Callable]

    def persistent_id(self, value: Any) -> tuple[str, int] | None:
        if isinstance(value, Remote):
            return "student", value._handle
        if isinstance(value, FunctionType):
            module = sys.modules.get(value.__module__)
            if "<" in value.__qualname__ or not hasattr(module, value.__qualname__.split(".")[0]):
                self.callbacks[id(value)] = value
                return "grader", id(value)
        return None

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, np.random.Generator):
            return np.random.default_rng, (int(value.integers(2**63)),)
        return NotImplemented


def _environment(folder: str) -> dict[str, str]:
    """None of the teacher's variables, but for the one that Windows cannot start without."""
    return {
        **dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP"), folder),
        **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "PIP_NO_INDEX", GRADING), "1"),
        **{name: os.environ[name] for name in ("SYSTEMROOT",) if name in os.environ},
        "PATH": os.pathsep.join([os.path.dirname(PYTHON), os.defpath]),
        "USER": "student",
        "MPLBACKEND": "agg",
    }


def _usage(family: Sequence[psutil.Process]) -> tuple[float, int, bool]:
    """Seconds of CPU, bytes of memory, and whether any of the processes has work to do."""
    seconds, memory, is_running = 0.0, 0, False
    for process in family:
        with suppress(psutil.Error), process.oneshot():
            seconds += sum(process.cpu_times()[:4])
            memory += process.memory_info().rss
            # Other systems call a process running even while it sleeps.
            is_running |= psutil.LINUX and process.status() == psutil.STATUS_RUNNING
    return seconds, memory, is_running


def _is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False
