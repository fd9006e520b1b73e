"""The built site on this computer, since a browser will not run `play.html` from a file."""

from functools import partial
from http.server import SimpleHTTPRequestHandler
from pathlib import Path

from multimind.loopback import Loopback


class Files(SimpleHTTPRequestHandler):
    # Windows takes these from its registry, where they are often wrong.
    extensions_map = {".js": "text/javascript", ".mjs": "text/javascript"}
    extensions_map |= {".wasm": "application/wasm", ".svg": "image/svg+xml", ".css": "text/css"}

    def log_message(self, format: str, *args: object) -> None:
        pass


def site_server(site: Path, port: int = 0) -> Loopback:
    return Loopback(partial(Files, directory=site), site, port)
