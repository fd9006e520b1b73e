"""The table in a browser, served to this computer alone."""

import json
import secrets
import threading
import traceback
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qs, urlsplit

from multimind.loopback import Loopback
from multimind.play.front import PAGE, script
from multimind.play.host import Host

MAX_UPLOAD = 200 * 2**20
# The page may load nothing, and talk only to us.
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'unsafe-inline'; connect-src 'self'; "
    "img-src data:; frame-ancestors 'none'"
)


class RoomServer(Loopback):
    """Every request needs the token, so that other users and other sites cannot reach a game."""

    def __init__(self, host: Host, port: int = 0) -> None:
        super().__init__(Visit, host.folder, port)
        self.host, self.token, self.turn = host, secrets.token_urlsafe(24), threading.Lock()
        self.address += f"?token={self.token}"


class Visit(BaseHTTPRequestHandler):
    """A POST's body is a line of JSON for the host, and then the bytes of any upload."""

    server: RoomServer

    def do_GET(self) -> None:
        if not self._has_token():
            return
        match urlsplit(self.path).path:
            case "/":
                page = (PAGE / "local.html").read_text("utf-8")
                self._send(page.replace("TOKEN", self.server.token), "text/html")
            case "/room.js":
                self._send(script("local"), "text/javascript")
            case "/alive":
                self._send("{}", "application/json")
            case _:
                self.send_error(HTTPStatus.NOT_FOUND)

    def do_POST(self) -> None:
        if not self._has_token():
            return
        length = self.headers.get("Content-Length", "")
        if not length.isdecimal() or int(length) > MAX_UPLOAD + 2**20:
            self.send_error(HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
            return
        request, _, upload = self.rfile.read(int(length)).partition(b"\n")
        try:
            with self.server.turn:
                reply = self.server.host.answer(request.decode(), upload)
        except Exception as error:  # such as a fault in a player of the user's own
            traceback.print_exc()
            reply = json.dumps({"error": f"{type(error).__name__}: the terminal has the details"})
        self._send(reply, "application/json")

    def log_message(self, format: str, *args: object) -> None:
        """A log would hold the token."""

    def _has_token(self) -> bool:
        given = parse_qs(urlsplit(self.path).query).get("token", [""])[0]
        if secrets.compare_digest(given.encode(), self.server.token.encode()):
            return True
        self.send_error(HTTPStatus.FORBIDDEN, explain="Open the whole address that was printed")
        return False

    def _send(self, text: str, kind: str) -> None:
        body = text.encode()
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Content-Security-Policy", POLICY)
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        self.wfile.write(body)
