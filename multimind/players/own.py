"""Players that users write: finding their classes, and telling one version from another."""

import hashlib
import importlib
import inspect
import sys
import traceback
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from multimind.game import InputError


def load_class(module: str, name: str) -> Any:
    """`module` is a file, with or without `.py`, or the name of a module to import."""
    loaded = load_module(module)
    if not callable(getattr(loaded, name, None)):
        raise InputError(f"{module} has no class {name}")
    return getattr(loaded, name)


def load_module(module: str) -> ModuleType:
    path = Path(module if module.lower().endswith(".py") else f"{module}.py")
    try:
        if not path.is_file():
            if path.name == Path(module).name:
                raise FileNotFoundError("there is no such file")
            sys.path += {str(Path.cwd())} - set(sys.path)  # a command does not look there by itself
            return importlib.import_module(module)
        # Two students' files may share a name with each other, or with a library.
        name = f"agent_{hashlib.sha256(str(path.resolve()).encode()).hexdigest()[:12]}"
        loaded = sys.modules[name] = ModuleType(name)
        loaded.__file__ = str(path)
        sys.path += {str(path.resolve().parent)} - set(sys.path)
        exec(compile(path.read_bytes(), path, "exec"), vars(loaded))
        return loaded
    except (Exception, SystemExit) as error:
        raise InputError(f"{module} cannot be loaded: {describe_error(error)}") from None


def describe_error(error: BaseException) -> str:
    """An error in a user's code, with the last line of theirs that led to it."""
    libraries = (str(Path(__file__).parents[1]), sys.prefix, sys.base_prefix, "<frozen")
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if not frame.filename.startswith(libraries)]
    place = f" ({Path(theirs[-1].filename).name}, line {theirs[-1].lineno})" if theirs else ""
    return f"{type(error).__name__}: {error}"[:300] + place


def fingerprint(build: Any) -> str:
    """A hash of the methods and constants that a class adds to ours, or nothing for our own."""
    parts = [
        part
        for owner in getattr(build, "__mro__", [build])
        if getattr(owner, "__module__", "").split(".")[0] not in ("multimind", "builtins", "typing")
        for value in (vars(owner).values() if inspect.isclass(owner) else [owner])
        for part in _parts(getattr(value, "__code__", value))
    ]
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16] if parts else ""


def _parts(value: Any) -> Iterator[object]:
    if isinstance(value, CodeType):
        yield from (value.co_code, value.co_names)
        for constant in value.co_consts:
            yield from _parts(constant)
    elif isinstance(value, int | float) or (isinstance(value, str) and "agent_" not in value):
        yield value
