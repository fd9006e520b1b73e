"""Imports that wait until they are needed, so that a game can be played on NumPy alone."""

from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any

from multimind.errors import InputError


def need(module: str, extra: str, purpose: str) -> Any:
    """Import an optional library, or raise an error that says how to install it."""
    try:
        return import_module(module)
    except ImportError as error:
        command = f'python -m pip install "multimind-book[{extra}]"'
        raise InputError(f"{purpose} needs the `{extra}` extra ({error}): {command}") from None


def lazy_names(package: str, names: Mapping[str, str]) -> Callable[[str], Any]:
    """A package's `__getattr__`, which imports a name at its first use.

    `names` maps a module of multimind to the names that it defines, with spaces between them.
    """
    modules = {name: module for module, words in names.items() for name in words.split()}

    def attribute(name: str) -> Any:
        if name not in modules:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(import_module(f"multimind.{modules[name]}"), name)

    return attribute
