"""Users' files as text or JSON, and the account of what was wrong with them."""

import json
import math
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from multimind.game import InputError

T = TypeVar("T")
MAX_BYTES = 200_000_000
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


@dataclass
class Notes:
    """What a read skipped or repaired, and the files and games that it could not read at all."""

    counts: Counter[str] = field(default_factory=Counter)
    errors: list[str] = field(default_factory=list)
    file: str = ""  # the one being read
    found: list[str] = field(default_factory=list)  # each transcript's format and players

    def add(self, what: str, times: int = 1) -> None:
        if times:
            self.counts[what] += times

    def lines(self) -> list[str]:
        return self.found + [f"{what}: {count:,}" for what, count in self.counts.items()]


def check_size(size: int, limit: int = MAX_BYTES) -> None:
    if size > limit:
        raise InputError(f"{size / 1e6:,.0f} MB is past the limit of {limit // 10**6} MB")


def read_text(path: Path, notes: Notes) -> str:
    """In any of ENCODINGS, with any line ending."""
    from charset_normalizer import from_path

    check_size(path.stat().st_size)
    # No threshold: emoji and odd names make talk look messy, and it is text all the same.
    matches = from_path(path, cp_isolation=ENCODINGS, threshold=math.inf)
    texts = [match for match in matches if "\0" not in str(match).rstrip("\0\x1a")]
    if not texts:
        raise InputError("unknown format: if this is text, save it as UTF-8")
    # Few other bytes can be read as UTF-8, and almost any as UTF-16 with no mark.
    ranks = {"utf_8": 0, "utf_16_le": 2, "utf_16_be": 2}
    found = min(texts, key=lambda match: ranks.get(match.encoding, 1))
    text = str(found).rstrip("\0\x1a")
    notes.add("files not in Unicode, read as Windows-1252", found.encoding == "cp1252")
    return text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")


def parse_json(text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        cut = error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated")
        cause = "the JSON is cut short" if cut else f"not valid JSON ({error.msg})"
        raise InputError(f"line {error.lineno}, column {error.colno}: {cause}") from None
    except (RecursionError, ValueError):
        raise InputError(
            "not valid JSON: it is nested too deeply, or a number is too long"
        ) from None


def expect(value: object, kind: type[T], what: str) -> T:
    """`value`, if it is of the JSON type that `what` has to be."""
    if not isinstance(value, kind):
        names: dict[type, str] = {dict: "an object", list: "a list", str: "text"}
        found = "is missing" if value is None else f"must be {names[kind]}"
        raise InputError(f"{what} {found}")
    return value
