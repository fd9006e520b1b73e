"""Telling one version of a user's code from another, so that no run mixes the two."""

import hashlib
import inspect
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import is_dataclass
from functools import cached_property, partial
from os.path import isfile
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from multimind.own import is_users

Parts = Callable[[Any], list[Any]]


def fingerprint(value: Any, parts: Parts | None = None) -> str:
    """A hash of a class or function, and of the defaults, constants, helpers and weights it uses.

    Comments and line numbers play no part. Of a library, ours included, only names do.
    """
    digest = hashlib.sha256()
    for piece in _pieces(value, {}, parts or parts_of):
        digest.update(repr(piece).encode())
    return digest.hexdigest()[:16]


def named_files(value: Any) -> set[Path]:
    """The files that a text or a path in that code names, from here or from the code's folder."""
    seen: dict[int, Any] = {}
    names: set[str | Path] = {
        piece for piece in _pieces(value, seen, parts_of) if isinstance(piece, str)
    }
    names |= {each for each in seen.values() if isinstance(each, Path)}
    functions = [each for each in seen.values() if isinstance(each, FunctionType) and is_own(each)]
    folders = {Path(), *(Path(each.__code__.co_filename).parent for each in functions)}
    return {folder / name for folder in folders for name in names if isfile(folder / name)}


def is_own(value: Any) -> bool:
    """Whether a class or function is the user's, or an object is of a class of theirs."""
    return is_users(sys.modules.get(getattr(value, "__module__", None) or "builtins"))


def _pieces(value: Any, seen: dict[int, Any], parts: Parts) -> Iterator[object]:
    if isinstance(value, str | bytes | int | float | None):
        yield value
    elif isinstance(value, set | frozenset):  # their order changes from process to process
        yield sorted(fingerprint(each, parts) for each in value)
    elif isinstance(value, tuple) or id(value) not in seen:
        seen[id(value)] = value  # kept, so that its id is not used again
        yield type(value).__name__.replace("WindowsPath", "PosixPath")
        for inner in parts(value):
            yield from _pieces(inner, seen, parts)


def parts_of(value: Any) -> list[Any]:
    """What a value is made of, as far as that tells it from another."""
    match value:
        case list() | tuple():
            return [len(value), *value]
        case Mapping():
            return list(value.items())
        case CodeType():
            return [value.co_code, value.co_names, *value.co_consts]
        case partial():
            return [value.func, value.args, value.keywords]
        case MethodType():
            return [value.__func__, value.__self__]
        case property():
            return [value.fget]
        case cached_property():
            return [value.func]
        case ModuleType():
            return [value.__name__]
        case FunctionType() if is_own(value):
            closure = []
            for cell in value.__closure__ or ():
                with suppress(ValueError):  # a variable that has no value yet
                    closure.append(cell.cell_contents)
            defaults = value.__defaults__, value.__kwdefaults__
            return [value.__code__, defaults, closure, _globals_used(value)]
        case type() if is_own(value):
            # Python's own entries hold the module's name, which follows the file's path.
            members = vars(value).items()
            return [value.__bases__, {k: v for k, v in members if k[:2] != "__" or callable(v)}]
        case type() | FunctionType():
            return [value.__qualname__, getattr(value, "__wrapped__", None)]
    if inspect.isroutine(value) and hasattr(value, "__wrapped__"):
        return [value.__wrapped__]
    if hasattr(value, "__array__"):
        array = np.asarray(value.detach().cpu().float() if hasattr(value, "detach") else value)
        return [array.tolist() if array.dtype == object else array.tobytes()]
    # Objects of other libraries, such as a logger or a lock, can reach half of the process.
    has_state = is_own(value) or is_dataclass(value) or isinstance(value, SimpleNamespace)
    is_model = any(hasattr(value, method) for method in ("beliefs", "state_dict", "fit"))
    if (has_state or is_model) and hasattr(value, "__dict__"):
        return [type(value), {k: v for k, v in vars(value).items() if k != "training"}]
    return [re.sub(r"0x[\da-fA-F]+|agent_[\da-f]+", "", repr(value))]


def _globals_used(function: FunctionType) -> dict[str, Any]:
    """With the attributes that it takes from the user's other modules."""
    names, codes = set[str](), [function.__code__]
    while codes:
        names.update((code := codes.pop()).co_names)
        codes += [constant for constant in code.co_consts if isinstance(constant, CodeType)]
    wanted = sorted(name for name in names if not name.startswith("__"))
    used = {name: function.__globals__[name] for name in wanted if name in function.__globals__}
    for prefix, module in list(used.items()):
        if isinstance(module, ModuleType) and is_users(module):
            used |= {f"{prefix}.{k}": vars(module)[k] for k in wanted if k in vars(module)}
    return used
