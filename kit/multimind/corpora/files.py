"""Users' files as text or JSON, and the account of what was wrong with them."""

import json
import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from multimind.game import InputError

T = TypeVar("T")
MAX_BYTES = 200_000_000
ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
INVISIBLE = re.compile("[\0\x1a\u061c\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]")
STATEMENTS, SPEAKERS, MARKUP = "statements", "speakers' names", "time stamps and markup"


@dataclass
class Notes:
    """What a read skipped or repaired, and the files and games that it could not read at all.

    `characters` says what became of each visible character of the transcripts.
    """

    counts: Counter[str] = field(default_factory=Counter)
    errors: list[str] = field(default_factory=list)
    file: str = ""  # the one being read
    found: list[str] = field(default_factory=list)  # each transcript's format and players
    characters: Counter[str] = field(default_factory=Counter)

    def add(self, what: str, times: int = 1) -> None:
        if times:
            self.counts[what] += times

    def add_markup(self, text: str, *, less: int = 0) -> None:
        self.characters[MARKUP] += visible_length(text) - less

    def skip(self, reason: str, *texts: str) -> None:
        """Count these texts as one thing that was left out, unless they are blank."""
        if length := visible_length("".join(texts)):
            self.counts[reason] += 1
            self.characters[reason] += length

    def lines(self) -> list[str]:
        lines, sizes = list(self.found), self.characters
        if self.found:
            used = ", ".join(f"{sizes[use]:,} in {use}" for use in (STATEMENTS, SPEAKERS, MARKUP))
            lines.append(f"characters: {used}, {sum(sizes[why] for why in self.counts):,} left out")
        for what, count in self.counts.items():
            size = f" ({sizes[what]:,} characters)" if sizes[what] else ""
            lines.append(f"{what}: {count:,}{size}")
        return lines


def tidy(text: str) -> str:
    """The text on one line, without the invisible marks that chat programs put around names."""
    return " ".join(INVISIBLE.sub("", text).split())


def visible_length(text: str) -> int:
    return sum(map(len, INVISIBLE.sub("", text).split()))


def check_size(size: int, limit: int = MAX_BYTES) -> None:
    if size > limit:
        raise InputError(f"{size / 1e6:,.0f} MB is past the limit of {limit // 10**6} MB")


def read_text(path: Path, notes: Notes) -> str:
    """The file's text, from any of ENCODINGS and with any line ending."""
    from charset_normalizer import from_path

    check_size(path.stat().st_size)
    # Emoji and odd names make talk look messy. Above 0.5, messy UTF-8 can be taken for UTF-16.
    found = from_path(path, cp_isolation=ENCODINGS, threshold=0.5).best()
    if found is None:
        raise InputError("unknown format: if this is text, save it as UTF-8")
    notes.add("files not in Unicode, read as Windows-1252", found.encoding == "cp1252")
    text = str(found).rstrip("\0\x1a")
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
