"""Any signal, once or twice, ends a command and its workers. The limits here only catch a hang."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

from multimind.game import load_records

pytestmark = [pytest.mark.slow, pytest.mark.skipif(os.name != "posix", reason="sends signals")]


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def stop(arguments, is_ready, number, *, twice=False):
    """Signals the whole group for Ctrl-C, as a terminal does, and else only the command."""
    command = [sys.executable, "-m", "multimind", *map(str, arguments)]
    process = psutil.Popen(
        command,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL) if number != 9 else None,
    )
    while not is_ready(process):
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.05)
    workers = process.children(recursive=True)
    for _ in range(1 + twice):
        (os.killpg if number == signal.SIGINT else os.kill)(process.pid, number)
        time.sleep(0.03)
    said = process.communicate(timeout=30)[1].decode()  # the workers hold this pipe too
    deadline = time.monotonic() + 30
    while any(map(is_alive, workers)):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    if number != signal.SIGKILL:
        assert process.returncode == 128 + number and "stopped" in said
        assert "Traceback" not in said and "Warning" not in said, said


@pytest.mark.parametrize(
    "name, twice", [("SIGINT", True), ("SIGTERM", False), ("SIGHUP", True), ("SIGKILL", False)]
)
def test_an_arena_stops_and_goes_on(tmp_path, run, name, twice):
    arena = ["arena", "--players", "bayes,gut,gut", "--out", tmp_path]
    games = tmp_path / "games.jsonl"

    def has_played(process):
        return games.exists() and games.stat().st_size

    stop([*arena, "--games", 10**6, "--workers", 2], has_played, getattr(signal, name), twice=twice)
    before = games.read_bytes().rpartition(b"\n")[0]
    count = before.count(b"\n") + 5
    assert run(*arena, "--games", count)[0] == 0
    assert games.read_bytes().startswith(before) and len(list(load_records(games))) == count


def test_ctrl_c_while_the_workers_load():
    arena = ["arena", "--players", "bayes,gut,gut", "--games", 10**6, "--workers", 2]
    stop(arena, lambda process: len(process.children()) > 2, signal.SIGINT)


def test_a_request_that_hangs_does_not_hold_up_the_end(server, tmp_path):
    server.delay = 100
    arena = ["arena", "--players", "react,bayes,bayes", "--llm-model", "m", "--out", tmp_path]
    stop([*arena, "--workers", 2], lambda process: server.requests, signal.SIGTERM)


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_a_contest_stops_an_entry_that_loops_and_what_it_started(tmp_path, name):
    (tmp_path / "loop.py").write_text("import os\nos.system('sleep 100')\nwhile True: pass\n")

    def has_begun(process):
        with suppress(psutil.NoSuchProcess):
            return any(child.name() == "sleep" for child in process.children(recursive=True))

    contest = ["contest", tmp_path, "--games", 2, "--out", tmp_path / "out", "--risk-my-files"]
    stop(contest, has_begun, getattr(signal, name))
    assert not list(tmp_path.glob("out/results/*"))


def test_a_build_stops_with_its_kernel_and_the_kernel_s_workers(tmp_path):
    book = ["book", "game", "-p", "n_games", 10**6, "--out", tmp_path]
    stop(book, lambda process: process.children(), signal.SIGINT, twice=True)
