"""Users' files as text or JSON, and the account of what was wrong with them."""

import codecs
import json
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from multimind.game import InputError

T = TypeVar("T")
MAX_BYTES = 200_000_000
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


@dataclass
class Notes:
    """What a read skipped or repaired, and the files and games that it could not read at all."""

    counts: Counter[str] = field(default_factory=Counter)
    errors: list[str] = field(default_factory=list)
    file: str = ""  # the one being read

    def add(self, what: str, times: int = 1) -> None:
        if times:
            self.counts[what] += times

    def lines(self) -> list[str]:
        return [f"{what}: {count:,}" for what, count in self.counts.items()]


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{size / 1e6:,.0f} MB is past the limit of {MAX_BYTES // 10**6} MB")


def encoding_of(start: bytes) -> str:
    """The Unicode encoding that a file's first bytes suggest."""
    for mark, encoding in _MARKS.items():
        if start.startswith(mark):
            return encoding
    even, odd = start[0:400:2].count(0), start[1:400:2].count(0)
    if max(even, odd) > len(start[:400]) / 4:  # UTF-16 with no mark: half of each letter is zero
        return "utf-16-le" if odd > even else "utf-16-be"
    return "utf-8-sig"


def read_text(path: Path, notes: Notes) -> str:
    """UTF-8, UTF-16 and UTF-32 are recognised. Anything else is taken for Windows-1252."""
    check_size(path.stat().st_size)
    data = path.read_bytes()
    encoding = encoding_of(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        if encoding != "utf-8-sig":
            raise InputError(f"not valid {encoding} at byte {error.start}, or cut short") from None
        # Only the odd bytes are read as Windows-1252, since pasted text can mix the two.
        text = data.decode(encoding, "multimind-1252")
        notes.add("files not in UTF-8, read as Windows-1252")
    text = text.rstrip("\0\x1a")
    if "\0" in text:
        raise InputError("unknown format: this is not text, JSON, CSV or xlsx")
    return text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("multimind-1252", _as_windows_1252)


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
