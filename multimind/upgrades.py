"""Upgrades what earlier releases stored, as it is read. No other file knows their formats.

Formats 1 and 2 of runs, saved games and studies named a player without its defaults,
and so did format 1 of recorded results. Any format may name a player that has since been retired.
"""

import hashlib
import inspect
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, repeat
from pathlib import Path
from types import CodeType
from typing import Any, NamedTuple

from multimind.errors import InputError
from multimind.formats import read_arrays
from multimind.players import Agent, Kind
from multimind.players.kinds import KINDS, code_digest, defaults, join_name, recipe, split_name
from multimind.players.llm.agent import MultiMindLLMPlayer

_TRAITS = ":lies=-1:credulity=-1:conformity=-1:noise=-1"
_PLANS = ":reasoner=transformer:depth=3:device=auto"
_PAPER = f"{_PLANS}:actor=advised:search=mcts:budget=500:objective=suspicion:emotions=both"
_AGENT = ":checkpoint=auto:tell=0:reads=true:shows=true:listener=bayes"
_LLM = ":temperature=1:max_tokens=600:tries=3:perceiver=rules"
# The defaults of format 2. Never change these.
DEFAULTS = {
    "silent": ":listener=bayes",
    "bayes": ":noise=0:reports=true:tell=0:listener=bayes",
    "multimind": f"{_PAPER}{_AGENT}:voter=bayes",
    "multimind-win": f"{_PLANS}{_AGENT}:search=climb:budget=100:objective=win:emotions=none"
    ":reports=bluffs:voting=plan:adapt=false:infers=true:reweighs=true:wary=true:cautious=false",
    "multimind-llm": f"{_LLM}{_PAPER}:perceiver=llm:checkpoint=people:listener=bayes",
    "rl-instructed": f"{_LLM}:policy=tactics",
    "lifelike": f"{_TRAITS}:listener=bayes",
    "hybrid": ":stories=sleuth:opinions=gut:votes=partisan:listener=bayes"
    ":shy=0:vague=0:repeats=0:terse=0:rambles=0:sticks=0",
    **dict.fromkeys(["react", "belief", "llm-instructed"], _LLM),
    **dict.fromkeys(["gut", "sleuth", "partisan"], _TRAITS),
}
_DELETED_MODEL = re.compile(  # by its name, or by its path among the shipped ones
    r"(?:.*data[/\\]models[/\\])?"
    r"(insider(?:-explored)?|tomnet(?:-uncloned)?|league(?:-start|-without-\w+-\d)?|catcher-\d)"
    r"(?:\.safetensors|\.json)?"
)


class Retired(NamedTuple):
    reason: str  # a clause that names the player
    successor: str  # the kind that finishes its saved games


def retired_players(full_names: Mapping[str, str]) -> dict[str, Retired]:
    """Those of the stored players that can no longer be seated, by the names that they had."""
    return {name: found for name, full in full_names.items() if (found := _retired(full))}


def _retired(full_name: str) -> Retired | None:
    head, options = split_name(full_name)
    if head.lower() == "hybrid":
        return Retired("hybrid has been retired", "generated")
    if head.lower() == "multimind-win" and "voting" in options:  # which today's does not have
        return Retired("the earlier multimind-win has been retired", "multimind-win")
    for model in filter(None, map(options.get, ("reasoner", "checkpoint", "listener"))):
        if Path(model).is_file():
            if _is_insider_or_tomnet(Path(model)):
                return Retired(f"{head} no longer reads the insider or ToMnet in {model}", head)
        elif deleted := _DELETED_MODEL.fullmatch(model):
            return Retired(f"{head} with the model {deleted[1]} has been retired", head)
    return None


def _is_insider_or_tomnet(path: Path) -> bool:
    try:
        return bool(read_arrays(path)[1].keys() & {"insider", "tomnet"})
    except InputError:  # a talk model, or a file whose fault its player will name
        return False


def upgrade_run(run: dict[str, Any], kinds: Sequence[Kind]) -> dict[str, Any]:
    """A `run.json`. `kinds` are to go on with it, and supply the code that it only names.

    A seat that they leave out is taken to have no code.
    """
    version = run["format"]
    models = {key: value for key, value in run["models"].items() if not key.endswith(" actor")}
    n_players, full_names = run.get("n_players") or len(run["players"]), {}
    for name, kind in zip(run["players"], chain(kinds, repeat("random")), strict=False):
        if version < 3:
            full_names[name] = _in_full(name, version, n_players, kind)
        if models.get(f"{name} code") == _hash_then(name, version, kind):
            models[f"{name} code"] = code_digest(kind)
    return {"full_names": full_names} | run | {"models": models}


def played_tanner_to_lose(run: dict[str, Any]) -> bool:
    """Whether a run had a Tanner in its deck before 0.3.0, which was the first to name itself."""
    has_tanner = "tanner" in (str(card).strip().lower() for card in run.get("deck") or ())
    heads = {split_name(name)[0].lower() for name in run["players"]}
    return "release" not in run and has_tanner and heads != {"random"}


def upgrade_setup(setup: dict[str, Any], version: int) -> dict[str, Any]:
    """The setup of a saved game, or a study. `literal` marked one that began in format 1."""
    if version >= 3:
        return setup
    rest, names = dict(setup), setup["opponents"]
    begun = 1 if rest.pop("literal", version == 1) else 2
    full_names = {name: _in_full(name, begun, 1 + len(names), name) for name in names}
    return rest | {"full_names": full_names, "replies": False}


def upgrade_provenance(about: dict[str, Any], names: Sequence[str]) -> dict[str, Any]:
    """The provenance of recorded rows. `names` are the players among its parameters."""
    if about["format"] >= 2:
        return about
    n_players = about["parameters"].get("n_players", 5)
    return about | {"full_names": {name: _in_full(name, 2, n_players, name) for name in names}}


def _in_full(name: str, version: int, n_players: int, kind: Kind) -> str:
    head, written = split_name(name)
    options = split_name(head + DEFAULTS.get(head.lower(), ""))[1] | written
    if head.lower() == "hybrid":
        return join_name(head, options)
    is_ours, build = head.lower() in KINDS, recipe(head if head.lower() in KINDS else kind).build
    build = getattr(build, "func", build)
    bases = getattr(build, "__mro__", ())
    if Agent in bases or MultiMindLLMPlayer in bases:
        options.setdefault("consistent", "false")
    if head.lower() == "multimind-win":
        options = {"listener": "bayes", "margin": "-1"} | options
        if options["checkpoint"] == "auto":
            options["checkpoint"] = "insider" if version == 1 else "tomnet"
    elif Agent in bases or MultiMindLLMPlayer in bases:
        if version == 1:
            options["actor"] = "literal"
        known = (options if is_ours else defaults(build)) | written  # a subclass has its own
        if (known.get("reasoner"), known.get("checkpoint")) == ("transformer", "auto"):
            is_literal = options.get("actor") == "literal" or MultiMindLLMPlayer in bases
            at_five = "selfplay" if is_literal else "counterfactual"
            options["checkpoint"] = at_five if n_players == 5 else "tables"
    return join_name(head, options)


def _hash_then(name: str, version: int, kind: Kind) -> str:
    """The hash that a run of this format had for this kind's code, under this name."""
    found, (head, written) = recipe(kind), split_name(name)
    if version == 1:
        return _first_hash(getattr(found.build, "func", found.build))
    if head.lower() == "multimind":  # a hash covers the name of our class
        found = replace(found, build=type("MultiMindPlayer", (), {}))
    # It also covers the options, and those that keep the old defaults are new.
    options = {key: value for key, value in found.options.items() if key in written}
    return code_digest(replace(found, options=options))


def _first_hash(build: Any) -> str:
    """Format 1's hash of a user's code, which saw only its methods, numbers and texts."""

    def parts(value: Any) -> Iterator[object]:
        if isinstance(value, CodeType):
            yield from (value.co_code, value.co_names)
            for constant in value.co_consts:
                yield from parts(constant)
        elif isinstance(value, int | float) or (isinstance(value, str) and "agent_" not in value):
            yield value

    found = [
        part
        for owner in getattr(build, "__mro__", [build])
        if getattr(owner, "__module__", "").split(".")[0] not in ("multimind", "builtins", "typing")
        for value in (vars(owner).values() if inspect.isclass(owner) else [owner])
        for part in parts(getattr(value, "__code__", value))
    ]
    return hashlib.sha256(repr(found).encode()).hexdigest()[:16] if found else ""
