"""Loads layouts.toml, which says how each program and each kind of typed talk is laid out."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from multimind.corpora.transcripts.turns import NOTICE, QUOTATION, REACTION

TABLE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
REASONS = {"notice": NOTICE, "quotation": QUOTATION, "reaction": REACTION}


class Layout(NamedTuple):
    name: str
    header: str
    not_said: str = ""
    is_distinct: bool = False
    needs: str = ""


EXPORTS = [Layout(**row) for row in TABLE["exports"]]


@cache
def pattern(source: str) -> re.Pattern[str]:
    """The table's pattern of this name, or else `source` compiled as the table's patterns are."""
    source = TABLE["patterns"].get(source, source)
    while named := re.search(r"\{([a-z_]+)\}", source):
        source = source.replace(named[0], f"(?:{TABLE['patterns'][named[1]]})")
    return re.compile(re.sub(r"\n *", "", source), re.I | re.M)


def fits(name: str, text: str) -> bool:
    """Whether the whole of the text fits the table's pattern of this name."""
    return bool(pattern(name).fullmatch(text))


def occurs(name: str, text: str) -> bool:
    """Whether any part of it does."""
    return bool(pattern(name).search(text))
