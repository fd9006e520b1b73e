"""A kernel for one submission, with limits on its time and memory. It is no sandbox."""

import ast
import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory
from threading import Event
from typing import Any

from jupyter_client import KernelManager
from jupyter_client.kernelspec import KernelSpecManager
from multimind.grading.checks import GRADING

START_SECONDS = 180
INTERRUPT_SECONDS = 5
# What is printed is thrown away, so that a loop that prints cannot fill the memory.
START = """
import os, sys
sys.stdout = sys.stderr = open(os.devnull, "w", encoding="utf-8")
if sys.platform == "linux":
    import resource
    resource.setrlimit(resource.RLIMIT_DATA, (4 * 2**30, 4 * 2**30))
import multimind.grading.checks, otter.test_files.exception_test
"""


class Failed(Exception):
    """The code raised an error, or was interrupted. The kernel goes on."""


class Lost(Exception):
    """The kernel died, or could not be interrupted."""


class Kernel:
    def __init__(self, manager: KernelManager, stopping: Event) -> None:
        self.manager, self.stopping, self.client = manager, stopping, manager.client()
        self.client.start_channels(iopub=False, stdin=False, hb=False, control=False)

    def run(self, code: str, seconds: float, expression: str = "''") -> str:
        """Run the code, and then return the value of an expression that gives text."""
        options = {"silent": True, "allow_stdin": False, "stop_on_error": False}
        self.client.execute(code, user_expressions={"it": expression}, **options)
        if not (reply := self._reply(seconds)):
            self.manager.interrupt_kernel()
            if not self._reply(INTERRUPT_SECONDS):
                raise Lost("could not be stopped")
            raise Failed(f"took over {seconds:g} s")
        result = reply["user_expressions"]["it"] if reply["status"] == "ok" else reply
        if result["status"] != "ok":
            raise Failed(f"raised {result.get('ename')}: {result.get('evalue', '')}"[:300])
        return ast.literal_eval(result["data"]["text/plain"])

    def _reply(self, seconds: float) -> dict[str, Any] | None:
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            if self.client.shell_channel.msg_ready():
                return self.client.get_shell_msg()["content"]
            if self.stopping.is_set() or not self.manager.is_alive():
                raise Lost("ended its process")
            time.sleep(0.02)
        return None


@contextmanager
def new_kernel(stopping: Event) -> Iterator[Kernel]:
    """This very Python, on one thread, in an empty folder and with no API key."""
    env = {name: value for name, value in os.environ.items() if not name.endswith("_API_KEY")}
    env |= {GRADING: "1", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MPLBACKEND": "agg"}
    manager = KernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        no_history = ["--HistoryManager.hist_file=:memory:"]
        manager.start_kernel(cwd=folder, env=env, extra_arguments=no_history, **quiet)
        kernel = Kernel(manager, stopping)
        try:
            kernel.run(START, START_SECONDS)
            yield kernel
        finally:
            kernel.client.stop_channels()
            manager.shutdown_kernel(now=True)
