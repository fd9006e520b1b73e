"""Players by name, as in `bayes` or `multimind:budget=100:depth=2`."""

import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, lru_cache, partial
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import numpy as np

from multimind.game import InputError
from multimind.own import load_name, names_own_part
from multimind.players.fingerprint import fingerprint, is_own
from multimind.players.listener import listener_part
from multimind.players.listener.talk_model import TALK_MODELS, TalkModel
from multimind.players.player import Player
from multimind.reasoner.beliefs import belief_model

# Named, not imported, so that a table loads only the players that it seats.
KINDS = {
    "random": "multimind.players.player:RandomPlayer",
    "silent": "multimind.players.population.bayes:SilentPlayer",
    "bayes": "multimind.players.population.bayes:BayesPlayer",
    "script": "multimind.players.population.script:ScriptPlayer",
    "cloned": "multimind.players.population.cloned:ClonedPlayer",
    "multimind": "multimind.players.agent:Agent",
    "multimind-win": "multimind.players.agent:Agent",
    "react": "multimind.players.llm.baselines:ReactPlayer",
    "belief": "multimind.players.llm.baselines:BeliefPlayer",
    "llm-instructed": "multimind.players.llm.baselines:InstructedPlayer",
    "rl-instructed": "multimind.players.llm.baselines:RLPlayer",
    "multimind-llm": "multimind.players.llm.agent:MultiMindLLMPlayer",
    "gut": "multimind.players.population:GutPlayer",
    "sleuth": "multimind.players.population:SleuthPlayer",
    "partisan": "multimind.players.population:PartisanPlayer",
    "lifelike": "multimind.players.population:LifelikePlayer",
    "llm-listener": "multimind.players.llm.listener:LLMListener",
    "generated": "multimind.players.population.generated:GeneratedPlayer",
}
# The kinds that are another kind's class, with these options in place of its defaults.
PRESETS: dict[str, dict[str, Any]] = {
    "multimind-win": {
        "checkpoint": "win",
        "actor": "learned",
        "objective": "win",
        "voter": "plan",
        "listener": "lenient",
        "emotions": "none",
    },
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


@dataclass(frozen=True, eq=False)
class Recipe:
    """A kind of player, looked up: what builds it, and with which options."""

    name: str
    build: Callable[..., Player]
    options: dict[str, Any]

    def __call__(self, rng: np.random.Generator) -> Player:
        given = (rng,) if _takes_generator(self.build) else ()
        made = self.build(*given, **self.options)
        if missing := [move for move in METHODS if not hasattr(made, move)]:
            raise InputError(f"{self.name} is not a player: it has no method {missing[0]}(view)")
        return made


def player(kind: Kind, **options: Any) -> Kind:
    """A kind with options, to seat at a table: `player("multimind", budget=100)`.

    Where the options are plain values, it is the text `multimind:budget=100`. They may also be
    parts of your own, such as a belief model.
    """
    if not options:
        return kind
    base = recipe(kind)
    _check_options(base.name, base.build, options)
    if not isinstance(kind, str):
        name = join_name(base.name, options)
        return _resolved(replace(base, name=name, options=base.options | options))
    head, written = split_name(kind)
    words = {key: str(v).lower() if isinstance(v, bool) else v for key, v in options.items()}
    name = join_name(head, written | words)
    plain = all(isinstance(v, str | Path | int | float | np.number) for v in options.values())
    if plain and split_name(name)[1].keys() == (written | options).keys():
        _parse(name)
        return name
    return _resolved(replace(base, name=name, options=base.options | options))


def make_player(spec: Kind, rng: np.random.Generator) -> Player:
    """A new player for one seat of one game. Options follow the kind, as `:name=value`."""
    return recipe(spec)(rng)


def recipe(spec: Kind) -> Recipe:
    """A kind with its files loaded, so that a later edit to them does not change it."""
    if isinstance(spec, Recipe):
        return spec
    if not isinstance(spec, str):
        return Recipe(kind_name(spec), spec, {})
    return _plain_recipe(spec) if spec in KINDS else _parse(spec)


def kind_name(spec: Kind) -> str:
    """What a kind is called in records and standings."""
    if isinstance(spec, Recipe):
        return spec.name
    if isinstance(spec, partial):
        return join_name(kind_name(spec.func), spec.keywords)
    if not isinstance(spec, str) and not callable(spec):
        raise InputError(f"a table takes names or classes, such as {type(spec).__name__} itself")
    return spec if isinstance(spec, str) else getattr(spec, "__name__", type(spec).__name__)


def code_digest(spec: Kind) -> str:
    """A hash of the user's own code and models in a kind. It is empty if there are none."""
    found = recipe(spec)
    build, options = found.build, found.options
    if isinstance(build, partial):
        options, build = build.keywords | options, build.func
    parts = [value for value in options.values() if is_part(value)]
    return fingerprint((build, options)) if parts or is_own(build) else ""


def is_part(value: Any) -> bool:
    """Whether an option's value is an object, such as a belief model, and no plain setting."""
    return callable(value) or hasattr(value, "beliefs") or isinstance(value, TalkModel)


def join_name(head: str, options: dict[str, Any]) -> str:
    def word(value: Any) -> object:
        return getattr(value, "__name__", type(value).__name__) if is_part(value) else value

    return head + "".join(f":{name}={word(value)}" for name, value in options.items())


def split_name(spec: str) -> tuple[str, dict[str, str]]:
    head, *pairs = re.split(r":(?=\w+=)", spec.strip())
    return head, dict(pair.split("=", 1) for pair in pairs)


def _parse(spec: str) -> Recipe:
    kind, written = split_name(spec)
    if kind.lower() in KINDS:
        build = _our_build(kind.lower())
    elif ":" in kind and kind.split(":")[0].lower() not in KINDS:
        if not callable(build := load_name(*kind.rsplit(":", 1))):
            raise InputError(f"{kind} is not a class")
    else:
        raise InputError(
            f"unknown player {kind!r}: choose from {', '.join(KINDS)}, with options as "
            ":name=value, or name your own as module:Class"
        )
    _check_options(kind, build, written)
    options = {}
    for name, value in written.items():
        try:
            options[name] = read_option(value, defaults(build)[name])
        except InputError as error:
            raise InputError(f"{kind}: {name} {error}") from None
        if name in ("reasoner", "checkpoint") and kind.lower() in KINDS and names_own_part(value):
            options[name] = belief_model(value)
    return _resolved(Recipe(spec, build, options))


@cache
def _our_build(kind: str) -> Callable[..., Player]:
    build = resolve_name(KINDS[kind])
    return partial(build, **PRESETS[kind]) if kind in PRESETS else build


@cache
def _plain_recipe(kind: str) -> Recipe:
    return _parse(kind)


def _resolved(found: Recipe) -> Recipe:
    """With a listener's file read now, so that a run can keep it and its hash.

    The checkpoint `auto` is the kind's own.
    """
    if isinstance(found.build, partial) and found.options.get("checkpoint") == "auto":
        own = defaults(found.build)["checkpoint"]
        found = replace(found, options=found.options | {"checkpoint": own})
    source = found.options.get("listener")
    is_ours = defaults(found.build).get("listener") in ("bayes", "lenient")  # or a user's option
    if is_ours and isinstance(source, str | Path) and str(source).lower() not in TALK_MODELS:
        return replace(found, options=found.options | {"listener": listener_part(source)})
    return found


def read_option(word: str, default: Any) -> Any:
    """The value that a word in a kind's name stands for. It has the type of the default."""
    convert, wanted = _CONVERSIONS.get(type(default), (str, ""))
    try:
        return convert(word)
    except (ValueError, KeyError):
        raise InputError(f"must be {wanted}, not {word!r}") from None


def _check_options(kind: str, build: Callable[..., Player], options: dict[str, Any]) -> None:
    if options and (unknown := [name for name in options if name not in defaults(build)]):
        known = ", ".join(defaults(build)) or "none"
        raise InputError(f"{kind} has no option {unknown[0]!r}: it has {known}")


@lru_cache(maxsize=256)
def defaults(build: Callable[..., Player]) -> dict[str, Any]:
    """A kind's options, which are its keyword-only arguments, with their defaults."""
    parameters = inspect.signature(build).parameters.values()
    return {each.name: each.default for each in parameters if each.kind is each.KEYWORD_ONLY}


@lru_cache(maxsize=256)
def _takes_generator(build: Callable[..., Player]) -> bool:
    parameters = inspect.signature(build).parameters.values()
    return any(each.kind not in (each.KEYWORD_ONLY, each.VAR_KEYWORD) for each in parameters)
