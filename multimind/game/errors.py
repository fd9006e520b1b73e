"""The errors that a move or a name of the game can cause."""

from enum import StrEnum
from typing import TypeVar

from multimind.errors import InputError, one_of

Choice = TypeVar("Choice", bound=StrEnum)


class IllegalMove(InputError):
    """The rules forbid this move. The game is as it was before."""


def member(choices: type[Choice], value: object) -> Choice:
    """The member of an enum that `value` spells, in any letter case."""
    if isinstance(value, choices):
        return value
    return choices(one_of(list(choices), str(value).strip().lower(), choices.__name__.lower()))
