"""What every transcript is read into, and the reasons for leaving text out."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

PRIVATE = "private messages, dropped"
NOTICE = "notices and attachments, skipped"
REACTION = "reactions, skipped"
QUOTATION = "quotations of other messages, skipped"
TITLE = "titles, headings and asides, skipped"
SECRET = "lines of the night, or of a list such as the roles or the votes, skipped"


class Turn(NamedTuple):
    """One speaker's words. In typed talk and sheets, each line or row starts as one."""

    line: int
    speaker: str
    text: str
    whole: str  # as it was written: the speaker and the text, with their stamp and markup
    to: str = ""
    face: str | None = None
    tone: str | None = None
    game: str = ""
    follows_gap: bool = False
    is_marked: bool = False  # by a stamp, a cue or a program, as the start of a turn
    is_private: bool = False
    is_doubtful: bool = False  # whether what stands for its speaker may be no player


class Hints(NamedTuple):
    """What the user has said about a transcript. A column is a header, or a number from 1."""

    players: Sequence[str] = ()
    silent: Sequence[str] = ()
    speaker_column: str = ""
    text_column: str = ""
    fill: bool = False  # whether empty chairs may make up three players


Transcript = tuple[str, Iterable[Turn]]  # the name of its format, and its talk
