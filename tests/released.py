"""What a program can depend on: names, arguments, flags and chapter parameters.

`python tests/released.py > tests/samples/release-N.json` writes it down for a new release.
"""

import argparse
import importlib
import inspect
import json
from dataclasses import fields, is_dataclass
from enum import Enum
from pkgutil import resolve_name

from multimind.book import chapters
from multimind.book.reference import PUBLIC
from multimind.cli import parser
from multimind.players import KINDS


def plain(default):
    """A default that JSON can hold. Any other is known only to be there."""
    if default is inspect.Parameter.empty:
        return "required"
    return repr(default) if isinstance(default, str | int | float | None) else "optional"


def arguments(function):
    found = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    return [[p.name, p.kind.name, plain(p.default)] for p in found]


def outline(value):
    if not inspect.isclass(value):
        return {"call": arguments(value)} if inspect.isroutine(value) and callable(value) else {}
    if issubclass(value, Enum):
        return {"members": {name: {} for name in value.__members__}}
    ours = [owner for owner in value.__mro__ if owner.__module__.startswith("multimind")]
    names = {name for owner in ours for name in vars(owner) if not name.startswith("_")}
    found = {"members": {name: outline(getattr(value, name, None)) for name in sorted(names)}}
    if is_dataclass(value):
        found["members"] |= {each.name: {} for each in fields(value)}
    if not issubclass(value, Exception) and not getattr(value, "_is_protocol", False):
        found["call"] = arguments(value)
    return found


def home(name):
    """Where a class or function is defined, which is a place that it can be imported from."""
    value = resolve_name(name)
    made = inspect.isclass(value) or inspect.isfunction(value)
    return f"{value.__module__}:{value.__name__}" if made else name


def flags():
    (commands,) = (a for a in parser()._actions if isinstance(a, argparse._SubParsersAction))
    return {
        f"{name} {flag}": [repr(action.default), action.nargs, action.required]
        + [sorted(action.choices or ())]
        for name, command in commands.choices.items()
        for action in command._actions
        for flag in action.option_strings or [action.dest]
    }


def snapshot(names):
    return {
        "names": {name: outline(resolve_name(name)) for name in names},
        "homes": {name: home(name) for name in names},
        "kinds": {kind: arguments(resolve_name(place)) for kind, place in KINDS.items()},
        "flags": flags(),
        "chapters": {each.source.name: each.defaults for each in chapters().values()},
    }


def public_names():
    modules = [f"multimind.{name}" for name in PUBLIC]
    return [f"{m}:{name}" for m in modules for name in importlib.import_module(m).__all__]


if __name__ == "__main__":
    print(json.dumps(snapshot(public_names())))
