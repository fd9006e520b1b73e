"""What every format of transcript is read into, and the words that their rules share."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from multimind.game import MAX_CHARACTERS, MAX_STATEMENTS, InputError
from multimind.game.record import MAX_NAME

CLOCK = r"\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d{1,6})?(?:z|[+-]\d\d:\d\d)?(?: ?[ap]\.? ?m\b\.?)?"
DATE = r"\d{1,4}[-/.](?:\d{1,2}|[a-z]{3})(?:[-/.]\d{1,4})?\.?"
TIME = rf"[\[(]?(?:{DATE}[,t]? ?)?{CLOCK}(?: ?(?:-{{1,2}}>?|–) ?{CLOCK})?[\])]?"
NEW_GAME = re.compile(
    r"(?:(?:game|match) ?#?|(?=\w+ game\b))"
    r"(?P<game>\d{1,4}|one|two|three|four|five|six|seven|eight|nine|ten|(?<= )[a-h]"
    r"|(?:first|second|third|fourth|fifth|new|next) game)"
    r"(?: ?[-–—:,(].*)?",
    re.I,
)
PRIVATE = "private messages, dropped"
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]")


class Turn(NamedTuple):
    line: int
    speaker: str
    text: str
    face: str | None = None
    tone: str | None = None
    game: str = ""


@dataclass(frozen=True)
class Hints:
    """What the user has said about a transcript. A column is a header, or a number from 1."""

    players: Sequence[str] = ()
    silent: Sequence[str] = ()
    speaker_column: str = ""
    text_column: str = ""
    fill: bool = False  # whether empty chairs may make up three players


def tidy(text: str) -> str:
    """On one line, and without the invisible marks that chat programs put around names."""
    return " ".join(_INVISIBLE.sub("", text).split())


def is_speech(text: str) -> bool:
    """Whether it reads as something said, and not as the value in `Room: 12`."""
    return bool(re.search(r"[.!?…][\"'”)]?$|\b(?:i|im|you|we|me|my|is|was|not)\b", text, re.I))


def within_limits(turns: Iterable[Turn]) -> Iterator[Turn]:
    """Refuses as soon as a limit is passed, without reading on."""
    counts: dict[str, int] = {}
    for turn in turns:
        counts[turn.game] = counts.get(turn.game, 0) + 1
        check_count(counts[turn.game])
        check_length(turn.line, len(turn.text))
        if not turn.speaker.strip():
            raise InputError(f"line {turn.line}: there is text but no speaker")
        if len(turn.speaker) > MAX_NAME:
            raise InputError(f"line {turn.line}: a name is past the limit of {MAX_NAME} characters")
        yield turn


def check_count(statements: int) -> None:
    if statements > MAX_STATEMENTS:
        raise InputError(f"the talk is past the limit of {MAX_STATEMENTS:,} statements a game")


def check_length(line: int, characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise InputError(
            f"line {line}: the statement is past the limit of {MAX_CHARACTERS:,} characters"
        )
