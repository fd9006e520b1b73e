"""The API reference, from the docstrings. `python -m multimind.book.reference` writes the page."""

import importlib
import inspect
import re
import textwrap
from collections.abc import Iterator
from enum import Enum
from functools import cached_property
from typing import Any

from multimind.paths import HOME

PAGE = HOME / "notebooks" / "api.md"
PUBLIC = (
    "game perceiver senses reasoner planner actor players arena corpora predict llm display play"
)
PUBLIC += " players.planning players.winning players.cloned environment exercises book paths"
OPENING = """# API reference

These are the public names. A program that uses them keeps working in later releases. This page is
made from the docstrings by `python -m multimind.book.reference`.
"""


def reference() -> str:
    parts = [OPENING]
    for name in sorted(PUBLIC.split(), key=lambda name: PUBLIC.split().index(name.split(".")[0])):
        module = importlib.import_module(f"multimind.{name}")
        parts += [f"## `{module.__name__}`\n", _prose(module)]
        values = {each: getattr(module, each) for each in sorted(module.__all__, key=str.lower)}
        made = {k: v for k, v in values.items() if inspect.isclass(v) or inspect.isroutine(v)}
        for each, value in made.items():
            parts += [f"```python\n{_outline(each, value)}\n```\n", _prose(value)]
            parts += [
                f"- `{k}`: {' '.join(_prose(v).split())}\n" for k, v in _members(value) if _prose(v)
            ]
        if rest := [f"`{each}`" for each in values if each not in made]:
            parts.append(f"Constants and types: {', '.join(rest)}.\n")
    return "\n".join(filter(None, parts))


def _prose(value: Any) -> str:
    text = inspect.cleandoc(value.__doc__ or "")
    if inspect.isclass(value) and text.startswith((f"{value.__name__}(", "An enumeration")):
        return ""  # made up by dataclass or NamedTuple
    pieces = text.split("`")
    pieces[::2] = [re.sub(r"([*_<\[@$])", r"\\\1", piece) for piece in pieces[::2]]
    return "`".join(pieces) + "\n" * bool(text)


def _members(value: Any) -> Iterator[tuple[str, Any]]:
    for name, member in vars(value).items() if inspect.isclass(value) else ():
        kinds = property | cached_property | classmethod
        if name[0] != "_" and (inspect.isfunction(member) or isinstance(member, kinds)):
            yield name, member


def _outline(name: str, value: Any) -> str:
    if not inspect.isclass(value):
        return name + _signature(value)
    if issubclass(value, Enum):
        members = textwrap.wrap(", ".join(value.__members__), 80)
        return "\n    ".join([f"class {name}:", *members])
    makes = not issubclass(value, Exception) and not getattr(value, "_is_protocol", False)
    lines = [f"class {name}{_signature(value) if makes else ''}"]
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
