"""Players by name, as in `bayes` or `multimind:budget=100:depth=2`."""

import inspect
import re
from collections.abc import Callable
from functools import lru_cache
from pkgutil import resolve_name
from typing import Any

import numpy as np

from multimind.game import InputError
from multimind.players.player import Player

# Named, not imported, so that a table with no planner never waits for torch.
KINDS = {
    "random": "multimind.players.player:RandomPlayer",
    "silent": "multimind.players.bayes:SilentPlayer",
    "bayes": "multimind.players.bayes:BayesPlayer",
    "cloned": "multimind.players.cloned:ClonedPlayer",
    "multimind": "multimind.players.planning:MultiMindPlayer",
    "multimind-win": "multimind.players.planning:WinPlayer",
    "react": "multimind.players.llm.baselines:ReactPlayer",
    "belief": "multimind.players.llm.baselines:BeliefPlayer",
    "llm-instructed": "multimind.players.llm.baselines:InstructedPlayer",
    "rl-instructed": "multimind.players.llm.baselines:RLPlayer",
    "multimind-llm": "multimind.players.llm.agent:MultiMindLLMPlayer",
}


def make_player(spec: str, rng: np.random.Generator) -> Player:
    """A new player for one seat of one game. Options follow the kind, as `:name=value`."""
    build, options = _parse(spec)
    return build(rng, **options)


@lru_cache(maxsize=256)
def _parse(spec: str) -> tuple[Callable[..., Player], dict[str, Any]]:
    kind, *pairs = re.split(r":(?=\w+=)", spec.strip())
    if kind.lower() not in KINDS:
        raise InputError(
            f"unknown player {kind!r}: choose from {', '.join(KINDS)}, with options as :name=value"
        )
    build = resolve_name(KINDS[kind.lower()])
    defaults = {
        name: parameter.default
        for name, parameter in inspect.signature(build).parameters.items()
        if parameter.kind is parameter.KEYWORD_ONLY
    }
    options = {}
    for name, value in (pair.split("=", 1) for pair in pairs):
        if name not in defaults:
            raise InputError(
                f"{kind} has no option {name!r}: it has {', '.join(defaults) or 'none'}"
            )
        convert = type(defaults[name]) if isinstance(defaults[name], int | float) else str
        try:
            options[name] = convert(value)
        except ValueError:
            wanted = "a whole number" if convert is int else "a number"
            raise InputError(f"{kind}: {name} must be {wanted}, not {value!r}") from None
    return build, options
