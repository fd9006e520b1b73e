"""Whether recorded rows are of the players that a chapter now asks for, whatever the defaults."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from multimind.errors import InputError
from multimind.players.kinds import split_name
from multimind.players.names import full_name

AGENTS = ("multimind", "multimind-win", "multimind-llm")  # the opponents' defaults are fixed


def texts_in(value: Any) -> Iterator[str]:
    """The texts in an experiment's parameters, at any depth."""
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from texts_in(each)
    elif isinstance(value, str):
        yield value


def agents_in(value: Any) -> Iterator[str]:
    """Those that name a planning agent."""
    return (text for text in texts_in(value) if split_name(text)[0] in AGENTS)


def full_names(parameters: Mapping[str, Any]) -> dict[str, str]:
    """Each of those names with all of its options."""
    return {name: _in_full(name, parameters) for name in agents_in(parameters)}


def are_recorded(parameters: dict[str, Any], about: Mapping[str, Any]) -> bool:
    """Whether these are the parameters in a provenance."""
    if not about:
        return False
    then = {name: _in_full(full, parameters) for name, full in about["full_names"].items()}
    return _renamed(parameters, full_names(parameters)) == _renamed(about["parameters"], then)


def _in_full(name: str, parameters: Mapping[str, Any]) -> str:
    with suppress(InputError):  # the experiment will say what is wrong with it
        return full_name(name, parameters.get("n_players", 5))
    return name


def _renamed(value: Any, names: Mapping[str, str]) -> Any:
    if isinstance(value, dict):
        return {key: _renamed(each, names) for key, each in value.items()}
    if isinstance(value, list):
        return [_renamed(each, names) for each in value]
    return names.get(value, value)
