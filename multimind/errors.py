"""The error that a user can cause. Commands print it without a traceback."""

from collections.abc import Collection


class InputError(ValueError):
    """A file, an option or an argument is wrong. The message names the cause."""


def one_of(choices: Collection[str], choice: str, what: str = "choice") -> str:
    """The choice, or an error that lists the others."""
    if choice not in choices:
        raise InputError(f"unknown {what} {choice!r}: choose from {', '.join(choices)}")
    return choice
