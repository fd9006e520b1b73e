"""Runs a chapter's cell in a reader's browser, whose Python has no library but NumPy.

Each run starts afresh, with only those cells above that the cell needs. So its output never depends
on what was pressed before, and one broken cell does not stop the rest. The page loads this file by
its path, since the package around it builds the book.
"""

import ast
import dis
import io
import linecache
import sys
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import redirect_stderr, redirect_stdout
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import CodeType, ModuleType
from typing import Any, NamedTuple, NoReturn

# What the chapters import, and the files of the module that they use.
ABSENT = "IPython cloudpickle filelock matplotlib pandas scipy seaborn sklearn statsmodels".split()
ABSENT += "threadpoolctl torch tqdm _multiprocessing".split()
MOST_OUTPUT = 20_000  # characters
THIS_CELL = "<this cell>"
DOWNLOAD = "The page has no library but NumPy, so download the notebook to run it."


class Cell(NamedTuple):
    source: str
    original: str  # as the book has it
    is_live: bool = True  # whether it has a Run button


class Step(NamedTuple):
    """Code from above, with the global names that it sets and uses."""

    source: str
    sets: set[str]
    reads: set[str]  # before it has set them
    defers: set[str]  # those that its functions read, whenever they are called
    is_live: bool = True


def run(cells: Sequence[Cell], write: Callable[[str], object]) -> bool:
    """Run the last of these cells, and `write` its output or its error. Returns whether it ran."""
    names: dict[str, Any] = {"__name__": "__main__"}
    output, source, above = _Output(write), cells[-1].source, None
    try:
        steps = [step._replace(is_live=c.is_live) for c in cells[:-1] for step in _steps(c)]
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            for number, above in enumerate(_needed(steps, _step(source)), 1):
                _execute(above.source, f"<cell above, {number}>", names)
        above = None
        with redirect_stdout(output), redirect_stderr(output):
            if (value := _execute(source, THIS_CELL, names)) is not None:
                print(repr(value))
    except ModuleNotFoundError as error:
        write(f"This needs {error.name}. {DOWNLOAD}")
    except BaseException as error:
        if above and not above.is_live:
            write(f"This needs a cell above that has no Run button. {DOWNLOAD}")
        else:
            write("This cell needs one above it, which failed.\n" * bool(above) + _explained(error))
    else:
        return True
    return False


def _execute(source: str, file: str, names: dict[str, Any]) -> object:
    """As a notebook does: the value is that of the last line."""
    linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
    tree = ast.parse(source, file)
    last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
    exec(compile(tree, file, "exec"), names)
    if isinstance(last, ast.Expr):
        return eval(compile(ast.Expression(last.value), file, "eval"), names)
    return None


def _explained(error: BaseException) -> str:
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [
        frame for frame in report.stack if frame.filename not in (__file__, ast.__file__)
    ]
    return "".join(report.format())[-MOST_OUTPUT:]


def _needed(steps: list[Step], cell: Step) -> list[Step]:
    """The steps that set what the cell reads, and what those read in turn, in their order."""

    def setters(names: set[str], before: int) -> set[int]:
        last = {name: place for place in range(before) for name in steps[place].sets}
        return {last[name] for name in names & last.keys()}

    chosen: set[int] = set()
    waiting = setters(cell.reads | cell.defers - cell.sets, len(steps))
    while waiting:
        chosen.add(place := waiting.pop())
        step = steps[place]
        waiting |= setters(step.reads | step.defers - step.sets, place)
        waiting |= setters(step.defers, len(steps))
        waiting -= chosen
    return [steps[place] for place in sorted(chosen)]


def _steps(cell: Cell) -> Iterator[Step]:
    """Each name that a cell imports is a step of its own, so that only those in use are loaded."""
    try:
        whole = _step(cell.source)
    except SyntaxError:  # which is reported only to a cell that needs this one
        yield _step(cell.original)._replace(source=cell.source)
        return
    imports = []
    for node in ast.parse(cell.source).body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in list(node.names):
                node.names = [alias]
                imports.append(_step(ast.unparse(node)))
    yield from imports
    yield whole._replace(sets=whole.sets.difference(*(step.sets for step in imports)))


def _step(source: str) -> Step:
    step = Step(source, set(), set(), set())
    code = compile(source, THIS_CELL, "exec")
    for instruction in dis.get_instructions(code):
        if instruction.opname == "STORE_NAME":
            step.sets.add(instruction.argval)
        elif instruction.opname == "LOAD_NAME" and instruction.argval not in step.sets:
            step.reads.add(instruction.argval)
    step.defers.update(_inner_reads(code))
    return step


def _inner_reads(code: CodeType) -> Iterator[str]:
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            loads = ("LOAD_GLOBAL", "LOAD_NAME")
            yield from (each.argval for each in dis.get_instructions(inner) if each.opname in loads)
            yield from _inner_reads(inner)


class _Output(io.TextIOBase):
    """Passes text on as it comes, until there is too much for a page."""

    def __init__(self, write: Callable[[str], object]) -> None:
        self._write, self._room = write, MOST_OUTPUT

    def write(self, text: str) -> int:
        if text and self._room >= 0:
            cut = "\n(The rest is left out.)\n" if len(text) > self._room else ""
            self._write(text[: self._room] + cut)
            self._room -= len(text)
        return len(text)


class _Missing(type):
    """Any name in an absent library. It can be imported and inherited from, but not used."""

    library: str

    def __call__(cls, *arguments: object, **options: object) -> NoReturn:
        raise ModuleNotFoundError(name=cls.library)

    def __getattr__(cls, name: str) -> NoReturn:
        raise AttributeError(name) if name[0] == "_" else ModuleNotFoundError(name=cls.library)


class AbsentLibraries(MetaPathFinder, Loader):
    """Last on `sys.meta_path`, it lets a file that imports pandas give its NumPy functions."""

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self, is_package=True) if name.split(".")[0] in ABSENT else None

    def exec_module(self, module: ModuleType) -> None:
        def missing(name: str) -> type:
            if name.startswith("__"):
                raise AttributeError(name)
            return _Missing(name, (), {"library": module.__name__.split(".")[0]})

        vars(module)["__getattr__"] = missing


if sys.platform == "emscripten":
    sys.meta_path.append(AbsentLibraries())
