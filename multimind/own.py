"""Code that users write: loading it from a file or a module, and saying where it went wrong."""

import hashlib
import importlib
import site
import sys
import sysconfig
import traceback
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from multimind.errors import InputError
from multimind.paths import SOURCES

LIBRARIES = (
    *map(str, SOURCES),
    *(sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "scripts")),
    *site.getsitepackages(),
    site.getusersitepackages(),
    # Such as a cluster's modules, which are put on PYTHONPATH.
    *(place for place in sys.path if Path(place).name in ("site-packages", "dist-packages")),
    "<frozen",
)


class Loaded(NamedTuple):
    module: ModuleType
    sources: dict[Path, bytes]  # of the file, and of the user's other files that it brought in
    imported: list[str]  # the modules of those


_LOADED: dict[Path, Loaded] = {}


def names_own_part(source: Any) -> bool:
    """Whether this is `FILE:NAME`, as opposed to one of our names or a file of data."""
    if not isinstance(source, str) or ":" not in source:
        return False
    return source.rsplit(":", 1)[1].isidentifier() and not Path(source).is_file()


def load_name(module: str, name: str) -> Any:
    """The object of this name in `module`: a file, with or without `.py`, or a module to import."""
    loaded = load_module(module)
    if not hasattr(loaded, name):
        raise InputError(f"{module} has no class or function {name}")
    return getattr(loaded, name)


def load_module(module: str) -> ModuleType:
    """A file is run once, and again whenever it has been edited."""
    path = Path(module if module.lower().endswith(".py") else f"{module}.py")
    try:
        if path.is_file():
            return _load_file(path.resolve())
        if path.name == Path(module).name:
            raise FileNotFoundError("there is no such file")
        _look_in(Path.cwd())  # a command does not look there by itself
        return importlib.import_module(module)
    except (Exception, SystemExit) as error:
        raise InputError(f"{module} cannot be loaded: {describe_error(error)}") from None


def forget_files() -> None:
    """Have every file run anew, since the weights or the data that it reads may have changed."""
    for path in list(_LOADED):
        _forget(path)


def loaded_files() -> list[ModuleType]:
    """The modules of the files that have been run, which no other process could import."""
    return [each.module for each in _LOADED.values()]


def is_users(module: ModuleType | None) -> bool:
    """Whether a module is a notebook or a user's file, as opposed to a library."""
    if module is None or module.__name__ == "__main__":
        return True
    file = getattr(module, "__file__", None)
    return bool(file) and Path(str(file)).is_absolute() and not str(file).startswith(LIBRARIES)


def describe_error(error: BaseException) -> str:
    """An error in a user's code, with the last line of theirs that led to it."""
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if not frame.filename.startswith(LIBRARIES)]
    place = f" ({Path(theirs[-1].filename).name}, line {theirs[-1].lineno})" if theirs else ""
    return f"{type(error).__name__}: {error}"[:300] + place


def _load_file(path: Path) -> ModuleType:
    if known := _LOADED.get(path):
        if all(file.is_file() and file.read_bytes() == old for file, old in known.sources.items()):
            return known.module
        _forget(path)
    # Two students' files may share a name with each other, or with a library.
    module = ModuleType(f"agent_{hashlib.sha256(str(path).encode()).hexdigest()[:12]}")
    module.__file__, sys.modules[module.__name__] = str(path), module
    _look_in(path.parent)
    before, sources = set(sys.modules), {path: path.read_bytes()}
    exec(compile(sources[path], path, "exec"), vars(module))
    imported = []
    for name in set(sys.modules) - before:
        if sys.modules[name] and is_users(sys.modules[name]):
            file = Path(str(sys.modules[name].__file__))
            if file.is_relative_to(path.parent):
                imported.append(name)
                sources[file] = file.read_bytes()
    _LOADED[path] = Loaded(module, sources, imported)
    return module


def _forget(path: Path) -> None:
    for name in _LOADED.pop(path).imported:
        sys.modules.pop(name, None)


def _look_in(folder: Path) -> None:
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
