"""A notebook's cells, run a statement at a time. This runs in the student's process."""

import ast
import asyncio
import inspect
import linecache
import symtable
import sys
from contextlib import suppress
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config


class Shell(InteractiveShell):
    """IPython, so that magics and `display` work, with no kernel and no screen."""

    statements: list[ast.stmt]
    file: str
    solutions: str  # of earlier tasks, which take the place of the student's own answers
    right: dict[str, Any]  # what they define

    def enable_gui(self, gui: Any = None) -> None:
        """`%matplotlib inline` asks for this."""


def start(solutions: str) -> None:
    shell = Shell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    shell.user_ns.update(exit=sys.exit, quit=sys.exit)
    shell.builtin_trap.activate()
    shell.solutions, shell.right = solutions, {"": None}


def _put_right(shell: Shell) -> None:
    """Runs the solutions if they have not yet run, or if a name of theirs has been set since."""
    if any(shell.user_ns.get(name, ...) is not value for name, value in shell.right.items()):
        with suppress(Exception):  # they may need a cell that is still to come
            exec(shell.solutions, shell.user_ns)
            table = symtable.symtable(shell.solutions, "", "exec")
            names = [each.get_name() for each in table.get_symbols() if each.is_assigned()]
            shell.right = {name: shell.user_ns[name] for name in names if name in shell.user_ns}


def load(number: int, source: str) -> int:
    """Takes in a cell, and returns how many statements it has."""
    shell = Shell.instance()
    blank_lines = source[: len(source) - len(source.lstrip())].count("\n")  # which IPython drops
    text = "\n" * blank_lines + shell.transform_cell(source)
    shell.file = f"code cell {number}"
    linecache.cache[shell.file] = (len(text), None, text.splitlines(keepends=True), shell.file)
    shell.statements = ast.parse(text, shell.file).body
    return len(shell.statements)


def run(index: int) -> None:
    """Runs one statement of that cell. `exit()` ends only the statement."""
    shell = Shell.instance()
    with shell.compile.extra_flags(ast.PyCF_ALLOW_TOP_LEVEL_AWAIT):
        code = shell.compile(ast.Module([shell.statements[index]], []), shell.file, "exec")
    try:
        if inspect.iscoroutine(result := eval(code, shell.user_ns)):
            asyncio.run(result)
    except SystemExit:
        return
    finally:
        _put_right(shell)


def variable(name: str) -> Any:
    return Shell.instance().user_ns.get(name, ...)


def set_variable(name: str, value: Any) -> None:
    Shell.instance().user_ns[name] = value
