"""A web server that only this computer can reach."""

import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from http.server import ThreadingHTTPServer
from pathlib import Path
from typing import Any

from multimind.errors import InputError

PORTS = range(20_000, 32_768)  # below those that systems hand out, and above what browsers refuse


class Loopback(ThreadingHTTPServer):
    """Port 0 takes the folder's own, or a free one if that is busy.

    A browser keeps a page's games and unsent words by its port, so that has to outlast a restart.
    """

    allow_reuse_address = sys.platform != "win32"  # there it would share a port that is in use

    def __init__(self, handler: Callable[..., Any], folder: Path, port: int = 0) -> None:
        own = PORTS[zlib.crc32(bytes(folder.resolve())) % len(PORTS)]
        for each in [port] if port else [own, 0]:
            with suppress(OSError, OverflowError):
                super().__init__(("127.0.0.1", each), handler)
                break
        else:
            raise InputError(f"port {port} is not free: choose another --port")
        self.address = f"http://127.0.0.1:{self.server_port}/"

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # a tab was closed
            super().handle_error(request, client_address)
