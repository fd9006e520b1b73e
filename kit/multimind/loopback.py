"""A web server that only this computer can reach."""

import sys
from collections.abc import Callable
from http.server import ThreadingHTTPServer
from typing import Any

from multimind.errors import InputError


class Loopback(ThreadingHTTPServer):
    """Port 0 takes a free one."""

    allow_reuse_address = sys.platform != "win32"  # there it would share a port that is in use

    def __init__(self, handler: Callable[..., Any], port: int = 0) -> None:
        try:
            super().__init__(("127.0.0.1", port), handler)
        except (OSError, OverflowError):
            raise InputError(f"port {port} is not free: choose another --port") from None
        self.address = f"http://127.0.0.1:{self.server_port}/"

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # a tab was closed
            super().handle_error(request, client_address)
