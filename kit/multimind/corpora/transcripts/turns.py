"""What every transcript is read into, and the reasons for leaving text out."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

PRIVATE = "private messages, dropped"
NOTICE = "notices and attachments, skipped"
REACTION = "reactions, skipped"
QUOTATION = "quotations of other messages, skipped"
TITLE = "titles, headings and asides, skipped"


class Label(NamedTuple):
    """A heading, cell or note that is not plainly public. Unless it is private, we ask."""

    name: str
    is_private: bool = False
    may_be_title: bool = False  # and so is no matter for doubt if it stands over all of the talk


class Turn(NamedTuple):
    """One speaker's words. In typed talk and sheets, each line or row starts as one."""

    line: int
    speaker: str
    text: str
    whole: str  # as it was written: the speaker and the text, with their stamp and markup
    to: str = ""
    note: str = ""  # beside the speaker, as in `Bo (laughing):`
    cells: dict[str, str] | None = None  # of its other columns or fields, by header
    labels: tuple[Label, ...] = ()
    face: str | None = None
    tone: str | None = None
    game: str = ""
    follows_gap: bool = False
    is_marked: bool = False  # by a stamp, a cue or a program, as the start of a turn
    is_posted: bool = False  # in a chat, whose readers saw every word of it
    is_doubtful: bool = False  # whether what stands for its speaker may be no player

    def labelled(self, *labels: Label | None) -> "Turn":
        new = [label for label in labels if label and label not in self.labels]
        return self._replace(labels=(*self.labels, *new)) if new else self


class Hints(NamedTuple):
    """What the user has said about a transcript. A column is a header, or a number from 1."""

    players: Sequence[str] = ()
    silent: Sequence[str] = ()
    speaker_column: str = ""
    text_column: str = ""
    fill: bool = False  # whether empty chairs may make up three players
    public: Sequence[str] | None = None  # the labels in doubt that mark public talk


Transcript = tuple[str, Iterable[Turn]]  # the name of its format, and its talk
