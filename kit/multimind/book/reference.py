"""The API reference, from the docstrings. `python -m multimind.book.reference` writes the page."""

import importlib
import inspect
import re
import textwrap
from collections.abc import Iterator
from enum import Enum
from functools import cached_property
from types import ModuleType
from typing import Any

from multimind.paths import HOME

PAGE = HOME / "notebooks" / "api.md"
# The path of one decision, in the order in which it is taught.
CORE = {
    "game": "Game View Phase NightMove Role Report Statement Act Action Emotion possible_acts "
    "GameRecord InputError",
    "perceiver": "perceive",
    "reasoner": "tokenize Config preset Reasoner train validation_loss save_model load_model "
    "BeliefModel belief_model",
    "planner": "Standpoint OBJECTIVES Node Decision decision_after Tree textbook_mcts "
    "SEARCHES plan",
    "actor": "voice",
    "players": "Player Listener Mind BayesPlayer Draft ACTORS VOTERS Agent player make_player",
    "arena": "Table play_games self_play play_arm compare standings",
}
PUBLIC = """game perceiver senses senses.face senses.voice reasoner reasoner.insider planner actor
players players.planning players.winning players.cloned players.population players.offers
players.emotions players.player players.signs players.stories players.llm players.llm.stages
players.llm.tactics arena results fitting corpora forecast predict llm display
play environment exercises grading book paths cli""".split()
OPENING = """# API reference

A program that uses the names on this page keeps working in later releases. The core is enough to
build, train and test an agent. The page is made from the docstrings, by
`python -m multimind.book.reference`.
"""


def reference() -> str:
    parts, shown = [OPENING, "## The core\n"], set[int]()
    for name, members in CORE.items():
        module = importlib.import_module(f"multimind.{name}")
        parts += [f"### `{module.__name__}`\n", _prose(module)]
        parts += _entries(module, members.split(), shown)
    parts.append("## Also supported\n")
    for name in PUBLIC:
        module = importlib.import_module(f"multimind.{name}")
        if rest := sorted(
            set(module.__all__) - set(CORE.get(name, "").split()),
            key=lambda name: (name.lower(), name),
        ):
            title = f"More of `{module.__name__}`" if name in CORE else f"`{module.__name__}`"
            parts += [f"### {title}\n", "" if name in CORE else _prose(module)]
            parts += _entries(module, rest, shown)
    return "\n".join(filter(None, parts))


def _entries(module: ModuleType, names: list[str], shown: set[int]) -> Iterator[str]:
    """An outline of each class and function that has not been `shown` under another name."""
    others = []
    for name in names:
        value = getattr(module, name)
        if id(value) in shown or not (inspect.isclass(value) or inspect.isroutine(value)):
            others.append(f"`{name}`")
            continue
        shown.add(id(value))
        yield from (f"```python\n{_outline(name, value)}\n```\n", _prose(value))
        for each, member in _members(value):
            if text := _prose(member):
                yield f"- `{each}`: {' '.join(text.split())}\n"
    if others:
        yield f"Constants, types, modules and second names: {', '.join(others)}.\n"


def _prose(value: Any) -> str:
    text = inspect.cleandoc(value.__doc__ or "")
    if inspect.isclass(value) and text.startswith((f"{value.__name__}(", "An enumeration")):
        return ""  # made up by dataclass or NamedTuple
    pieces = text.split("`")
    pieces[::2] = [re.sub(r"([*_<\[@$])", r"\\\1", piece) for piece in pieces[::2]]
    return "`".join(pieces) + "\n" if text else ""


def _members(value: Any) -> Iterator[tuple[str, Any]]:
    if not inspect.isclass(value):
        return
    for name, member in vars(value).items():
        is_special = isinstance(member, property | cached_property | classmethod)
        if not name.startswith("_") and (inspect.isfunction(member) or is_special):
            yield name, member


def _outline(name: str, value: Any) -> str:
    if not inspect.isclass(value):
        return name + _signature(value)
    if issubclass(value, Enum):
        members = textwrap.wrap(", ".join(value.__members__), 80)
        return "\n    ".join([f"class {name}:", *members])
    makes = not issubclass(value, Exception) and not getattr(value, "_is_protocol", False)
    lines = [f"class {name}{_signature(value) if makes else ''}"]
    if bases := [b.__name__ for b in value.__bases__ if b.__module__.startswith("multimind")]:
        lines.append(f"    # and all of {bases[0]}")
    for each, member in _members(value):
        method = inspect.isfunction(member) or isinstance(member, classmethod)
        lines.append(f"    .{each}{_signature(getattr(value, each)) if method else ''}")
    return "\n".join(lines)


def _signature(value: Any) -> str:
    """Without the annotations, whose spelling changes with the versions of Python and NumPy."""
    found = [p for p in inspect.signature(value).parameters.values() if p.name != "self"]
    bare = inspect.Signature([p.replace(annotation=p.empty) for p in found])
    text = re.sub(r"<(\w+\.\w+): [^>]*>", r"\1", str(bare))
    return re.sub(r"\w*Path\('[^']*'\)|<[^>]*>", "...", text)


if __name__ == "__main__":
    PAGE.write_text(reference(), "utf-8")
