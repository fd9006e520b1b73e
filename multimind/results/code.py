"""A hash of an experiment's code, which is the same on any machine and any version of Python."""

import ast
import dis
import linecache
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import fields, is_dataclass
from os.path import isfile
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from multimind.errors import InputError
from multimind.own import is_users, load_name, names_own_part
from multimind.paths import HOME, digest
from multimind.players.fingerprint import fingerprint, is_own, named_files, parts_of
from multimind.players.kinds import Kind, code_digest, recipe, split_name
from multimind.results.parameters import texts_in

UNHEEDED = ("workers", "device")  # where the rows are computed has no bearing on them


def code_hash(compute: Any, parameters: Mapping[str, Any], kinds: Iterable[Kind]) -> str:
    """A hash of the function, of all that it uses in its notebook, and of the user's own players.

    Files that the parameters or those players name count too. Comments and docstrings do not.
    """
    own: list[Any] = [(recipe(k).build, recipe(k).options) for k in kinds if code_digest(k)]
    for text in texts_in(parameters):
        head, options = split_name(text)
        for word in (head, *options.values()):
            if isfile(word):
                own.append(Path(word))
            elif names_own_part(word):
                with suppress(InputError):  # not every text with a colon names code
                    own.append(load_name(*word.rsplit(":", 1)))
    return fingerprint((compute, own, sorted(map(digest, named_files(own)))), _portable_parts)


def _portable_parts(value: Any) -> list[Any]:
    """As `parts_of`, but by the source in place of the bytecode, and blind to rounding."""
    if isinstance(value, FunctionType) and is_own(value):
        code, defaults, closure, _ = parts_of(value)
        if not (source := _source(code)):  # Python wrote it, as for a dataclass, or `exec` did
            return parts_of(value) if code.co_name[:2] != "__" else []
        return [source, defaults, closure, _globals_read(value)]
    if isinstance(value, Path):
        if value == HOME:  # whose name is its owner's choice
            return []
        return [digest(value) if value.is_file() else value.name]
    if isinstance(value, np.ndarray | np.generic):
        return [
            value.shape,
            [f"{x:.4g}" if isinstance(x, float) else x for x in value.ravel().tolist()],
        ]
    if is_dataclass(value) and not isinstance(value, type):
        return [type(value), [getattr(value, each.name) for each in fields(value) if each.init]]
    return parts_of(value)


def _source(code: CodeType) -> list[object]:
    """The syntax of the function that begins at this code's line."""
    linecache.checkcache(code.co_filename)
    found: list[object] = []
    for node in ast.walk(ast.parse("".join(linecache.getlines(code.co_filename)))):
        if isinstance(node, ast.FunctionDef | ast.Lambda):
            first = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
            if (first, getattr(node, "name", "<lambda>")) == (code.co_firstlineno, code.co_name):
                found += _syntax(node)
    return found


def _syntax(node: object) -> Iterator[object]:
    """Empty fields are left out, since each version of Python adds some."""
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):  # a docstring
        return
    if isinstance(node, ast.Constant):
        yield from [repr(node.value)] * (node.value != "")  # f-strings differ in their empty parts
    elif isinstance(node, ast.AST):
        yield type(node).__name__
        for name, child in ast.iter_fields(node):
            if child is not None and child != []:
                yield from (name, *_syntax(child), "end")
    elif isinstance(node, list):
        for each in node:
            yield from _syntax(each)
    else:
        yield node


def _globals_read(function: FunctionType) -> dict[str, Any]:
    """With what it takes from the user's other modules."""
    names, attributes, codes = set[str](), set[str](), [function.__code__]
    while codes:
        code = codes.pop()
        names |= {
            step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL"
        }
        attributes |= set(code.co_names)
        codes += [each for each in code.co_consts if isinstance(each, CodeType)]
    scope = function.__globals__
    read = {name: scope[name] for name in sorted(names & scope.keys()) if name not in UNHEEDED}
    for prefix, module in list(read.items()):
        if isinstance(module, ModuleType) and is_users(module):
            read |= {f"{prefix}.{k}": v for k, v in sorted(vars(module).items()) if k in attributes}
    return read
