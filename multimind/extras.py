"""Optional libraries and the kit, imported when they are first needed."""

from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any

from multimind.errors import InputError


def need(module: str, extra: str, purpose: str) -> Any:
    """The module, or an error that says how to install it."""
    try:
        return import_module(module)
    except ImportError as error:
        command = f'python -m pip install "multimind-book[{extra}]"'
        raise InputError(f"{purpose} needs the `{extra}` extra ({error}): {command}") from None


def from_kit(package: str, modules: Mapping[str, str]) -> Callable[[str], Any]:
    """A `__getattr__` for a package whose documented names include some that the kit defines."""

    def attribute(name: str) -> Any:
        if name not in modules:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(import_module(f"multimind.{modules[name]}"), name)

    return attribute
