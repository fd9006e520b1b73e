"""The room in a browser, served by Voilà to this computer alone."""

import json
import os
import secrets
import socket
import subprocess
import sys
import tempfile
import time
import webbrowser
from pathlib import Path
from typing import Any

import nbformat

from multimind.game import InputError
from multimind.llm import Client
from multimind.play.composer import MAX_UPLOAD
from multimind.play.room import Room
from multimind.play.study import Study
from multimind.terminal import say

SETTINGS = "MULTIMIND_ROOM"
START_SECONDS = 120
# The stock page fetches its icons' styles from the network, though it has them already.
OFFLINE = """{% extends "voila/templates/lab/index.html.j2" %}
{% block notebook_css %}
{{ super() | string | replace('href="https:', 'data-unused="') }}
{% endblock %}
"""


def room_for(settings: dict[str, Any]) -> Room:
    """`settings` are Room's arguments, with `study` and `llm` as plain values."""
    options = dict(settings)
    study, model = options.pop("study"), options.pop("llm_model")
    llm = Client(model, cache=Path(options["folder"], "replies.sqlite")) if model else None
    return Room(study=study and Study(**study), llm=llm, **options)


def served_room() -> Room:
    """What each visit to the page runs."""
    settings = json.loads(os.environ[SETTINGS])
    os.chdir(settings.pop("cwd"))
    return room_for(settings)


def serve_room(settings: dict[str, Any], port: int = 0, browser: bool = True) -> int:
    """Serve until stopped. The address has a token, so that other users cannot reach the kernel."""
    with socket.socket() as probe:
        if os.name == "posix":
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind(("127.0.0.1", port))
        except (OSError, OverflowError):
            raise InputError(f"port {port} is not free: choose another --port") from None
        port = probe.getsockname()[1]
    token = secrets.token_urlsafe(24)
    with tempfile.TemporaryDirectory() as folder:
        _write_app(Path(folder), port, token)
        env = os.environ | {SETTINGS: json.dumps(settings | {"cwd": os.getcwd()})}
        env |= {"JUPYTER_PATH": folder}
        command = [sys.executable, "-m", "voila", "Werewolf.ipynb"]
        log = Path(folder, "log")  # it warns of much that is no concern of a player's
        with log.open("wb") as file:
            server = subprocess.Popen(
                command, cwd=folder, env=env, stdin=subprocess.DEVNULL, stderr=file
            )
        with server:
            try:
                _wait_for(server, port, log)
                address = f"http://127.0.0.1:{port}/?token={token}"
                say("Play at this address. Ctrl-C stops it, and your game is kept.", f"  {address}")
                sys.stdout.flush()
                if browser:
                    webbrowser.open(address)
                return server.wait()
            finally:
                server.terminate()


def _write_app(folder: Path, port: int, token: str) -> None:
    cell = nbformat.v4.new_code_cell("from multimind.play.server import served_room\nserved_room()")
    kernel = {"name": "multimind", "display_name": "multimind", "language": "python"}
    notebook = nbformat.v4.new_notebook(cells=[cell], metadata={"kernelspec": kernel})
    nbformat.write(notebook, folder / "Werewolf.ipynb")
    launch = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    (folder / "kernels" / "multimind").mkdir(parents=True)
    (folder / "kernels/multimind/kernel.json").write_text(json.dumps(kernel | {"argv": launch}))
    server = {"ip": "127.0.0.1", "port": port, "port_retries": 0, "open_browser": False}
    server |= {"token": token, "log_level": "ERROR"}
    server["tornado_settings"] = {"websocket_max_message_size": 2 * MAX_UPLOAD}
    (template := folder / "voila/templates/offline").mkdir(parents=True)
    (template / "conf.json").write_text(json.dumps({"base_template": "lab"}))
    (template / "index.html.j2").write_text(OFFLINE)
    unused = ["jupyterlab-myst", "@jupyter-notebook/lab-extension"]
    page = {"template": "offline", "extension_denylist": unused}
    (folder / "voila.json").write_text(json.dumps({"Voila": server, "VoilaConfiguration": page}))


def _wait_for(server: subprocess.Popen, port: int, log: Path) -> None:
    deadline = time.monotonic() + START_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.1)
    last = log.read_text("utf-8", "replace").strip().rpartition("\n")[2]
    raise InputError(f"the page's server did not start: {last}")
