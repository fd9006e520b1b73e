"""A notebook's cells, run a statement at a time. This runs in the student's process."""

import ast
import asyncio
import inspect
import linecache
import sys
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config


class Shell(InteractiveShell):
    """IPython, so that magics and `display` work, with no kernel and no screen."""

    statements: list[ast.stmt]
    file: str

    def enable_gui(self, gui: Any = None) -> None:
        """`%matplotlib inline` asks for this."""


def start() -> None:
    shell = Shell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    shell.user_ns.update(exit=sys.exit, quit=sys.exit)
    shell.builtin_trap.activate()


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


def variable(name: str) -> Any:
    return Shell.instance().user_ns.get(name, ...)
