"""How a command stops: at any signal, once or twice, it ends with its workers in a few seconds.

Every file is either replaced whole or added to a line at a time, so a worker can simply be killed.
"""

import os
import signal
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

NAMES = ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK")
SIGNALS = [getattr(signal, name) for name in NAMES if hasattr(signal, name)]
GRACE = 3.0  # seconds to close files, and to keep the LLM replies that are about to arrive
OURS = ("python", "node", "jupyter", "npm")  # the programs that we start, unlike a browser


class Stopped(KeyboardInterrupt):
    """`status` is the exit status that shells expect for the signal."""

    def __init__(self, number: int) -> None:
        self.status = 128 + number


@contextmanager
def stoppable(*, whole_process: bool) -> Iterator[None]:
    """The first signal raises Stopped. If the command is the `whole_process`, it ends that too."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = {each: signal.getsignal(each) for each in SIGNALS}
    handled = [each for each in SIGNALS if before[each] != signal.SIG_IGN]  # as under nohup
    caught: list[Stopped] = []

    def stop(number: int, frame: Any) -> None:
        for each in handled:
            signal.signal(each, signal.SIG_IGN)
        caught.append(Stopped(number))
        with suppress(OSError):
            os.write(2, b"\nstopped\n")
        if whole_process:
            threading.excepthook = lambda error: None
            sys.unraisablehook = lambda error: None
            (watchdog := threading.Timer(GRACE, _end, [caught[0].status])).daemon = True
            watchdog.start()
            _kill(each for each in _workers() if not _is_our_tracker(each))
        raise caught[0]

    for each in handled:
        signal.signal(each, stop)
    try:
        yield
    except BaseException:
        if not caught:  # after a signal, any error is only its echo
            raise
    finally:
        if caught and whole_process:
            _end(caught[0].status)
        for each in handled:
            signal.signal(each, before[each])
    if caught:
        raise caught[0]


def _end(status: int) -> None:
    _kill(_workers())
    with suppress(OSError, ValueError):
        sys.stdout.flush()
    os._exit(status)


def _workers(parent: Any = None) -> Iterator[Any]:
    """The processes that we started, and theirs."""
    import psutil

    with suppress(psutil.Error):
        for child in (parent or psutil.Process()).children():
            with suppress(psutil.Error):
                if os.path.basename(child.exe()).lower().startswith(OURS):
                    yield from (*_workers(child), child)


def _is_our_tracker(process: Any) -> bool:
    """Python's resource tracker has to outlive the pools, or it is started again with a warning."""
    return process.ppid() == os.getpid() and "resource_tracker" in " ".join(process.cmdline())


def _kill(processes: Iterable[Any]) -> None:
    """All are frozen first, so that none lives to complain of another's end."""
    import psutil

    doomed: list[Any] = []
    with suppress(psutil.Error):
        doomed += processes
    for action in (psutil.Process.suspend, psutil.Process.kill):
        for process in doomed:
            with suppress(psutil.Error):
                action(process)
