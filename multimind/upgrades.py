"""Upgrades what earlier releases stored, as it is read. No other file knows their formats.

Formats 1 and 2 of runs, saved games and studies named a player without its defaults,
and so did format 1 of recorded results.
"""

import hashlib
import inspect
from collections.abc import Iterator, Sequence
from dataclasses import replace
from types import CodeType
from typing import Any

from multimind.players import Agent, Kind
from multimind.players.kinds import KINDS, code_digest, join_name, recipe, split_name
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


def upgrade_run(run: dict[str, Any], kinds: Sequence[Kind]) -> dict[str, Any]:
    """A `run.json`. `kinds` are to go on with it, and supply the code that it only names."""
    if (version := run["format"]) >= 3:
        return run
    models = {key: value for key, value in run["models"].items() if not key.endswith(" actor")}
    n_players, full_names = run.get("n_players") or len(run["players"]), {}
    for name, kind in zip(run["players"], kinds, strict=False):
        found, written = recipe(kind), split_name(name)[1]
        full_names[name] = _in_full(name, version, n_players, kind)
        if version == 1:
            then = _first_hash(getattr(found.build, "func", found.build))
        else:  # a hash covers the options, and those that keep the old defaults are new
            options = {key: value for key, value in found.options.items() if key in written}
            then = code_digest(replace(found, options=options))
        if models.get(f"{name} code") == then:
            models[f"{name} code"] = code_digest(kind)
    return run | {"models": models, "full_names": full_names}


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
    is_ours, build = head.lower() in KINDS, recipe(head if head.lower() in KINDS else kind).build
    build = getattr(build, "func", build)
    bases = getattr(build, "__mro__", ())
    is_auto = options.get("checkpoint", "auto") == "auto"
    if Agent in bases or MultiMindLLMPlayer in bases:
        options.setdefault("consistent", "false")
    if head.lower() == "multimind-win":
        options = {"listener": "bayes", "margin": "-1"} | options
        if is_auto:
            options["checkpoint"] = "insider" if version == 1 else "tomnet"
    elif Agent in bases or MultiMindLLMPlayer in bases:
        if version == 1:
            options["actor"] = "literal"
        if is_ours and is_auto and options["reasoner"] == "transformer":
            is_literal = options["actor"] == "literal" or MultiMindLLMPlayer in bases
            at_five = "selfplay" if is_literal else "counterfactual"
            options["checkpoint"] = at_five if n_players == 5 else "tables"
    return join_name(head, options)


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
