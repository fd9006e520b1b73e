"""Optional libraries, imported when they are first needed."""

from importlib import import_module
from typing import Any

from multimind.game import InputError


def need(module: str, extra: str, purpose: str) -> Any:
    """The module, or an error that says how to install it."""
    try:
        return import_module(module)
    except ImportError as error:
        command = f'python -m pip install "multimind-book[{extra}]"'
        raise InputError(f"{purpose} needs the `{extra}` extra ({error}): {command}") from None
