"""The errors that a user can cause. Commands print these without a traceback."""

from enum import StrEnum
from typing import TypeVar

Choice = TypeVar("Choice", bound=StrEnum)


class InputError(ValueError):
    """A file, an option or an argument is wrong. The message names the cause."""


class IllegalMove(InputError):
    """The rules forbid this move. The game is as it was before."""


def member(choices: type[Choice], value: object) -> Choice:
    """The member of an enum that `value` spells, in any letter case."""
    if isinstance(value, choices):
        return value
    try:
        return choices(str(value).strip().lower())
    except ValueError:
        kind = choices.__name__.lower()
        raise InputError(f"unknown {kind} {value!r}: choose from {', '.join(choices)}") from None
