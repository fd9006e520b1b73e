"""Worker processes that leave Ctrl-C to their parent, and never outlive it."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from typing import Any

from multimind.errors import InputError
from multimind.paths import out_folder


class _Pool(ProcessPoolExecutor):
    def submit(self, *arguments: Any, **options: Any) -> Future:
        """This may start a worker. It inherits the block, so Ctrl-C cannot hit it as it loads."""
        if not hasattr(signal, "pthread_sigmask"):
            return super().submit(*arguments, **options)
        before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            return super().submit(*arguments, **options)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


@contextmanager
def process_pool(workers: int) -> Iterator[ProcessPoolExecutor]:
    pool = _Pool(workers, multiprocessing.get_context("spawn"), _start_worker, (str(out_folder()),))
    try:
        yield pool
    except BrokenProcessPool:
        raise InputError(
            "a worker process died, perhaps for lack of memory. If a script started it, put the "
            'script\'s work under `if __name__ == "__main__":`'
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(out: str) -> None:
    os.environ["MULTIMIND_OUT"] = out  # a notebook's default is not a plain process's
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    gc.set_threshold(50_000)  # a search makes thousands of small objects, and no cycles


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
