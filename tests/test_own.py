"""Telling a user's code from a library's."""

import os
import subprocess
import sys


def test_a_library_on_pythonpath_is_not_the_users_own_but_their_file_there_is(tmp_path):
    folders = {"theirs": tmp_path / "lib" / "site-packages", "mine": tmp_path / "agents"}
    for name, folder in folders.items():
        folder.mkdir(parents=True)
        (folder / f"{name}.py").touch()
    path = os.pathsep.join([*map(str, folders.values()), *sys.path])
    code = "import theirs, mine, multimind.own as own; print(*map(own.is_users, [theirs, mine]))"
    said = subprocess.check_output(
        [sys.executable, "-c", code], env=os.environ | {"PYTHONPATH": path}, text=True
    )
    assert said.split() == ["False", "True"]
