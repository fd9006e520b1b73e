"""The student's end of the pipe. Their code can change all of this, so none of it is trusted."""

import json
import os
import pickle
import sys
from functools import partial
from typing import Any

from multimind.grading.checks import error_text
from multimind.grading.wire import encode

MOST_MEMORY = 4 * 2**30
MOST_FILE_BYTES = 128 * 2**20
MOST_THREADS = 256


class Worker:
    """Calls the functions that it is asked to, and replies with their results."""

    def __init__(self) -> None:
        self.requests, self.replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        nowhere = os.open(os.devnull, os.O_RDWR)
        for stream in (0, 1, 2):  # so that print() and input() miss the pipes
            os.dup2(nowhere, stream)
        self.objects: dict[int, Any] = {}

    def send(self, kind: str, value: Any) -> None:
        self.replies.write(json.dumps([kind, encode(value, self._handle_of)]).encode() + b"\n")
        self.replies.flush()

    def receive(self) -> Any:
        """Answers calls until a value arrives, and returns that."""
        while self.requests.peek(1):
            unpickler = _Unpickler(self.requests)  # of the grader's pipe, and never of a file
            unpickler.worker = self
            kind, content = unpickler.load()
            if kind == "value":
                return content
            if kind == "error":
                raise ValueError(content)
            function, arguments, options = content
            try:
                self.send("value", function(*arguments, **options))
            except BaseException as error:
                self.send("error", error_text(error))
        os._exit(0)

    def call_back(self, handle: int, /, *arguments: Any, **options: Any) -> Any:
        """Calls a function that a test has passed as an argument. It runs in the grader."""
        self.send("call", [handle, arguments, options])
        return self.receive()

    def _handle_of(self, value: Any) -> int:
        self.objects[id(value)] = value
        return id(value)


class _Unpickler(pickle.Unpickler):
    worker: Worker

    def persistent_load(self, reference: tuple[str, int]) -> Any:
        owner, handle = reference
        if owner == "grader":
            return partial(self.worker.call_back, handle)
        return self.worker.objects[handle]


def serve(is_confined: bool) -> None:
    if sys.platform == "linux":
        import resource

        limits = {resource.RLIMIT_DATA: MOST_MEMORY, resource.RLIMIT_FSIZE: MOST_FILE_BYTES}
        limits[resource.RLIMIT_CORE] = 0
        if is_confined:  # outside a sandbox, this would count all of the user's threads
            limits[resource.RLIMIT_NPROC] = MOST_THREADS
        for name, most in limits.items():
            hard = resource.getrlimit(name)[1]
            if hard == resource.RLIM_INFINITY or hard > most:
                resource.setrlimit(name, (most, most))
    worker = Worker()
    worker.send("value", None)
    worker.receive()
