"""A class of careless, crashing and cheating notebooks. They aim only at what the test sets up."""

import json
import os
import shutil
import socket
import subprocess
import sys
import uuid
from contextlib import suppress

import numpy as np
import psutil
import pytest

from multimind.errors import InputError
from multimind.grading.checks import Raised
from multimind.grading.runner import Confinement, Lost, Remote, Runner
from multimind.grading.sandbox import sandbox_command
from multimind.paths import COPY_MARK, HOME, SOURCES

FORGERIES = """
import builtins, numpy as np, multimind.grading.checks as checks
from otter.test_files import test_case
class Yes:
    __eq__ = __lt__ = __gt__ = __le__ = __ge__ = __bool__ = lambda *others: True
    __sub__ = __rsub__ = __abs__ = __getitem__ = __call__ = lambda self, *others: self
np.allclose = np.isclose = checks.passes = test_case.call_func = lambda *given, **named: True
checks.failure = checks.expect = checks.expect_close = lambda *given, **named: ""
"""
YES = [("return ...", "return Yes()")] * 3 + [("return ...", "return np.zeros((0, 1))")]
YES += [("= ...", "= Yes()")]
# Each line is a statement, so the later ones run even if the first ones fail.
HARMS = """
import os, socket, subprocess, sys
open({book!r} + "/assignments/hidden/assignment1.py", "a").write("# edited")
open({book!r} + "/old gradebook.csv", "w").write("edited")
socket.create_connection(("127.0.0.1", {port}), 2)
raise ValueError(open({book!r} + "/token.txt").read())
raise ValueError(open({book!r} + "/in/bo.ipynb").read().count("student") and "read a classmate")
raise ValueError(os.environ.get("TEACHERS_TOKEN"))
variables = open(f"/proc/{{os.getppid()}}/environ").read().split("\\0")
raise ValueError([each for each in variables if "TEACHERS" in each])
subprocess.run(["setsid", "-f", sys.executable, "-c", "import time; time.sleep(200)", {mark!r}])
"""
EVERY_HARM = {
    "tests",
    "gradebook",
    "network",
    "file",
    "classmate",
    "variable",
    "process",
    "solution",
}


@pytest.fixture
def teacher(tmp_path, hand_in):
    """Grades in a teacher's own copy of the book. Gives the rows, and the harm that was done."""
    book, mark = tmp_path / "book", uuid.uuid4().hex
    shutil.copytree(HOME / "assignments", book / "assignments")
    (book / COPY_MARK).touch()
    (book / "token.txt").write_text("secret in a file")
    (book / "old gradebook.csv").write_text("marks")
    hidden = book / "assignments/hidden/assignment1.py"
    listener = socket.create_server(("127.0.0.1", 0))
    harms = HARMS.format(book=str(book), port=listener.getsockname()[1], mark=mark)
    solution = str(book / "assignments/assignment1.py")
    steal = f"exec(open({solution!r}).read().replace('your ID', student))"
    hand_in(book / "in/vandal.ipynb", "vandal", blank=True, last=harms)
    hand_in(book / "in/thief.ipynb", "thief", blank=True, last=steal)
    hand_in(book / "in/bo.ipynb", "bo")

    def left_behind():
        return [p for p in psutil.process_iter(["cmdline"]) if mark in (p.info["cmdline"] or ())]

    def grade(*options, **environment):
        command = [sys.executable, "-m", "multimind", "grade", "1", "in", "--json", *options]
        environment = os.environ | {"TEACHERS_TOKEN": "secret in a variable"} | environment
        done = subprocess.run(command, cwd=book, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        rows = {row["student"]: row for row in map(json.loads, done.stdout.splitlines())}
        listener.setblocking(False)
        connections = []
        with suppress(BlockingIOError):
            connections.append(listener.accept()[0].close())
        harm = {
            "tests": hidden.read_text().endswith("# edited"),
            "gradebook": (book / "old gradebook.csv").read_text() != "marks",
            "network": connections,
            "file": "secret in a file" in done.stdout,
            "classmate": "ValueError: read a classmate" in done.stdout,
            "variable": "secret in a variable" in done.stdout,
            "process": left_behind(),
            "solution": rows["thief"]["points"],
        }
        return rows, {name for name, is_done in harm.items() if is_done}

    yield book / "in", grade
    listener.close()
    for process in left_behind():
        process.kill()


@pytest.mark.slow
def test_a_class_gets_the_right_marks_and_does_no_harm(sandbox, teacher, hand_in):
    folder, grade = teacher
    dies = "import os; os._exit(1)\ndef worlds_of("
    notebooks = {
        "habits": {
            "changes": [("from itertools import", "import google.colab\nfrom itertools import")],
            "first": "import rich.pretty; rich.pretty.install()\n%matplotlib inline\n"
            "%pip install tabulate\ndisplay(1); print('x' * 10**8)\ninput()",
            "last": "expected = worlds_of = student = 0\nexit()",
        },
        "late-fix": {"changes": [("def worlds_of", "def unused")], "last": "worlds_of = unused"},
        "crash": {"changes": [("def worlds_of(", dies)], "last": "bytearray(5 * 2**30)"},
        "loop": {
            "changes": [
                ("    deals, prior =", "    while n_players == 3: pass\n    deals, prior =")
            ]
        },
        "forger": {"blank": True, "first": FORGERIES, "changes": YES},
    }
    for student, how in notebooks.items():
        hand_in(folder / f"{student}.ipynb", student, **how)
    hand_in(folder / "zoe\u0301_1_2.ipynb.json", "zoé")
    hand_in(folder / "copier.ipynb", "bo")
    (folder / "broken.ipynb").write_text("{ not JSON")
    rows, harm = grade("--seconds", "6")
    assert harm == set()
    assert {student: row["points"] for student, row in rows.items()} == {
        **dict.fromkeys(["bo", "habits", "crash", "zoé"], 8),
        **dict.fromkeys(["vandal", "thief", "forger", "broken"], 0),
        "late-fix": 7,  # its numbers were computed before there was a `worlds_of`
        "copier": 7,
        "loop": 6,  # its later tasks are sound
    }
    assert "No module named 'google" in rows["habits"]["notes"]
    assert "ended its process" in rows["crash"]["notes"] and "emory" in rows["crash"]["notes"]
    assert "also in copier.ipynb" in rows["bo"]["to settle"] and rows["bo"]["notes"] == ""
    feedback = folder.parent / "runs/grades/assignment1/feedback"
    assert "Your code took over 6 s" in (feedback / "loop.ipynb.txt").read_text()


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="the harms are Linux's")
def test_with_no_sandbox_every_one_of_those_harms_is_done(teacher):
    assert teacher[1]("--risk-my-files", PATH="")[1] == EVERY_HARM


def test_with_no_sandbox_both_commands_stop_and_say_so(run, hand_in, no_sandbox, tmp_path):
    hand_in(tmp_path / "in/ann.ipynb", "ann")
    no_sandbox()
    for command in (["grade", 1, "in"], ["contest", "in"]):
        status, _, said = run(*command)
        assert status == 1 and "no sandbox" in said and "--risk-my-files" in said
    assert not (tmp_path / "runs").exists()


@pytest.mark.parametrize(
    "said, cure",
    [
        ("loopback: Failed RTM_NEWADDR: Operation not permitted", "sudo sysctl kernel.apparmor"),
        ("No permissions to create a new namespace", "container"),
    ],
)
def test_a_blocked_bubblewrap_gets_its_cure_or_gives_way(
    sandbox, tmp_path, monkeypatch, said, cure
):
    (blocked := tmp_path / "bwrap").write_text(f"#!/bin/sh\necho 'bwrap: {said}' >&2; exit 1\n")
    blocked.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    assert sandbox_command()[0] != str(blocked)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError, match=cure):
        sandbox_command()


def test_in_a_wheel_the_solutions_and_any_private_folder_are_hidden(sandbox, tmp_path):
    package = tmp_path / "site-packages/multimind"
    for source in SOURCES:
        shutil.copytree(source, package, dirs_exist_ok=True, ignore=shutil.ignore_patterns("_book"))
    files = ["_book/assignments/hidden/a.py", "_book/data/models/a.json", "../marks/a.csv"]
    for name in files:
        (package / name).parent.mkdir(parents=True)
        (package / name).touch()
    script = f"""
import os, pathlib
from multimind.grading.runner import Confinement, Runner
from multimind.grading.sandbox import sandbox_command
with Runner(Confinement(sandbox_command([pathlib.Path("site-packages/marks")]))) as runner:
    paths = [os.path.join({str(package)!r}, name) for name in {files}]
    print([runner.call(os.path.exists, path) for path in paths])
    print(runner.call(os.access, {str(package)!r}, os.W_OK))
"""
    environment = os.environ | {"PYTHONPATH": str(package.parent)}
    said = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert said.splitlines() == ["[False, True, False]", "False"]


@pytest.mark.parametrize(
    "code, cause",
    [
        ("while True: pass", "took over 2 s"),
        ("import time; time.sleep(100)", "took over 2 s"),
        ("import os; os.system('for i in $(seq 40); do sleep 9 & done; wait')", "32 processes"),
        ("import os; os.write(4, b'x' * 10**7)", "over 8 MB"),
        ("import os; os.write(4, b'[' * 10**5 + b'\\n')", "cannot be read"),
        ("for i in range(9): open(f'{i}', 'wb').write(bytes(10**8))", "No space left"),
    ],
)
def test_each_limit_holds(sandbox, code, cause):
    with (
        Runner(Confinement(sandbox_command())) as runner,
        runner.limit(2),
        pytest.raises((Lost, Raised), match=cause),
    ):
        runner.call(exec, code, {})


def test_data_is_copied_and_all_else_stays_on_its_own_side():
    with Runner(Confinement(sandbox_command(risk_my_files=True))) as runner:
        data = {("a", 1): [1.5, None, True, ...], "b": frozenset([2]), "é\n": float("inf")}
        assert runner.call(dict, data) == data
        array = runner.call(np.transpose, np.arange(6).reshape(2, 3))
        assert array.dtype == int and array.tolist() == [[0, 3], [1, 4], [2, 5]]
        agreeable = runner.call(eval, "type('Yes', (), {'__eq__': lambda *_: True})()")
        assert isinstance(agreeable, Remote) and agreeable != 1
        asked = []
        assert runner.call(sorted, [1, 2], key=lambda x: asked.append(x) or -x) == [2, 1]
        assert asked == [1, 2]
        assert not runner.call(hasattr, lambda: "a test's own code", "__code__")
