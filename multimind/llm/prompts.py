"""The prompts of `prompts.toml`, and a user's changes to them."""

import json
import tomllib
from functools import lru_cache
from pathlib import Path
from string import Template

from multimind.llm.ledger import LLMError

PROMPTS = Path(__file__).with_name("prompts.toml")


def load_prompts(changes: str | Path = "") -> dict[str, str]:
    """The prompts by name, with any that the TOML file `changes` sets replaced."""
    ours = _read(PROMPTS.read_bytes(), PROMPTS)
    theirs = _read(Path(changes).read_bytes(), changes) if changes else {}
    for name, prompt in theirs.items():
        if name not in ours or not isinstance(prompt, str):
            raise LLMError(f"{changes}: {name!r} is not the text of one of {', '.join(ours)}")
        known = Template(ours[name]).get_identifiers()
        if not Template(prompt).is_valid() or set(Template(prompt).get_identifiers()) - {*known}:
            allowed = ", ".join(f"${each}" for each in [*known, "$ for a dollar"])
            raise LLMError(f"{changes}: the prompt {name!r} may only use {allowed}")
    return ours | theirs


def quote(value: object, *, ensure_ascii: bool = False) -> str:
    """Someone's words as one line of JSON, in which they can open or close no tag."""
    line = json.dumps(value, ensure_ascii=ensure_ascii).encode(errors="replace").decode()
    return line.translate({ord(c): f"\\u{ord(c):04x}" for c in "<>\x85\u2028\u2029"})


def quote_name(name: str) -> str:
    """A name for use in a sentence: quoted if it holds a tag, a quotation mark or a line break."""
    quoted = quote(name)
    return name if quoted == f'"{name}"' else quoted


@lru_cache(maxsize=8)
def _read(data: bytes, path: str | Path) -> dict[str, str]:
    try:
        return tomllib.loads(data.decode("utf-8-sig"))
    except ValueError as error:
        raise LLMError(f"{path}: not a TOML file in UTF-8 ({error})") from None
