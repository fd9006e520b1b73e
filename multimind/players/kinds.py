"""Players by name, as in `bayes` or `multimind:budget=100:depth=2`."""

import inspect
import re
from collections.abc import Callable
from functools import lru_cache, partial
from pkgutil import resolve_name
from typing import Any

import numpy as np

from multimind.game import InputError
from multimind.players.own import fingerprint, load_class
from multimind.players.player import Player

# Named, not imported, so that a table with no planner never waits for torch.
KINDS = {
    "random": "multimind.players.player:RandomPlayer",
    "silent": "multimind.players.bayes:SilentPlayer",
    "bayes": "multimind.players.bayes:BayesPlayer",
    "cloned": "multimind.players.cloned:ClonedPlayer",
    "multimind": "multimind.players.planning:MultiMindPlayer",
    "multimind-win": "multimind.players.winning:WinPlayer",
    "react": "multimind.players.llm.baselines:ReactPlayer",
    "belief": "multimind.players.llm.baselines:BeliefPlayer",
    "llm-instructed": "multimind.players.llm.baselines:InstructedPlayer",
    "rl-instructed": "multimind.players.llm.baselines:RLPlayer",
    "multimind-llm": "multimind.players.llm.agent:MultiMindLLMPlayer",
}
METHODS = ("night", "speak", "vote")  # what makes a class a player
_TRUTHS = {"true": True, "1": True, "false": False, "0": False}
_CONVERSIONS: dict[type, tuple[Callable[[str], Any], str]] = {
    int: (int, "a whole number"),
    float: (float, "a number"),
    bool: (lambda word: _TRUTHS[word.lower()], "true or false"),
}

# A name as in `bayes:noise=0.1` or `my_agent:Cautious`, or what makes a player from a generator.
Kind = str | Callable[..., Player]


def make_player(spec: Kind, rng: np.random.Generator) -> Player:
    """A new player for one seat of one game. Options follow the kind, as `:name=value`."""
    build, options = _parse(spec) if isinstance(spec, str) else (spec, {})
    player = build(rng, **options) if _takes_generator(build) else build(**options)
    if missing := [move for move in METHODS if not hasattr(player, move)]:
        raise InputError(f"{kind_name(spec)} is not a player: it has no method {missing[0]}(view)")
    return player


def kind_name(spec: Kind) -> str:
    """What a kind is called in records and standings."""
    if isinstance(spec, partial):
        options = (f":{name}={getattr(v, '__name__', v)}" for name, v in spec.keywords.items())
        return kind_name(spec.func) + "".join(options)
    if not isinstance(spec, str) and not callable(spec):
        raise InputError(f"a table takes names or classes, such as {type(spec).__name__} itself")
    return spec if isinstance(spec, str) else getattr(spec, "__name__", type(spec).__name__)


def code_digest(spec: Kind) -> str:
    """For a player of your own, a hash of its code, so that a run is not resumed after an edit."""
    build = _parse(spec)[0] if isinstance(spec, str) else getattr(spec, "func", spec)
    return fingerprint(build)


@lru_cache(maxsize=256)
def _takes_generator(build: Callable[..., Player]) -> bool:
    parameters = inspect.signature(build).parameters.values()
    return any(each.kind not in (each.KEYWORD_ONLY, each.VAR_KEYWORD) for each in parameters)


@lru_cache(maxsize=256)
def _parse(spec: str) -> tuple[Callable[..., Player], dict[str, Any]]:
    kind, *pairs = re.split(r":(?=\w+=)", spec.strip())
    if kind.lower() in KINDS:
        build = resolve_name(KINDS[kind.lower()])
    elif ":" in kind and kind.split(":")[0].lower() not in KINDS:
        build = load_class(*kind.rsplit(":", 1))
    else:
        raise InputError(
            f"unknown player {kind!r}: choose from {', '.join(KINDS)}, with options as "
            ":name=value, or name your own as module:Class"
        )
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
        convert, wanted = _CONVERSIONS.get(type(defaults[name]), (str, ""))
        try:
            options[name] = convert(value)
        except (ValueError, KeyError):
            raise InputError(f"{kind}: {name} must be {wanted}, not {value!r}") from None
    return build, options
