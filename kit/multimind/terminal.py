"""What the commands print. Players' text cannot send the terminal any control code."""

import json
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def say(*lines: str) -> None:
    for line in lines:
        print(_CONTROL.sub(" ", line).rstrip())


def warn(*lines: str) -> None:
    for line in lines:
        print(_CONTROL.sub(" ", line), file=sys.stderr)


def say_json(row: Mapping[str, Any]) -> None:
    print(json.dumps(row, allow_nan=False))


def say_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    cells = [list(header)] + [[_cell(value) for value in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    say(*("  ".join(map(str.ljust, row, widths)) for row in cells))


def say_rows(rows: Sequence[Mapping[str, Any]], as_json: bool) -> None:
    if as_json:
        for row in rows:
            say_json(row)
    elif rows:
        say_table(list(rows[0]), (list(row.values()) for row in rows))


def _cell(value: object) -> str:
    return f"{value:.3f}" if isinstance(value, float) else "" if value is None else str(value)
