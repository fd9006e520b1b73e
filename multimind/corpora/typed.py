"""Typed talk: lines of `Name: what they said`, with whatever else people put around them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from multimind.corpora.files import Notes
from multimind.corpora.vocabulary import key
from multimind.game import MAX_CHARACTERS, MAX_STATEMENTS, InputError


class Turn(NamedTuple):
    line: int
    speaker: str
    text: str
    face: str | None = None
    tone: str | None = None
    game: str = ""


_CLOCK = r"\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d+)?(?:z|[+-]\d\d:\d\d)?(?:\s?[ap]\.?m\.?(?![a-z]))?"
_DATE = r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}"
TIME = rf"[\[(]?(?:{_DATE}[,t]?\s*)?{_CLOCK}(?:\s*(?:-+>?|–)\s*{_CLOCK})?[\])]?"
_LEADING = re.compile(rf"(?:[-*•>]\s+|\d{{1,5}}[.)]?\s+)?(?:{TIME}\s*[-–—|:,;]?\s*)?", re.I)
_SPEAKS = re.compile(
    rf"[*_\"]*(?P<name>[^\W_][^:：,;!?()\[\]*\"|]{{0,39}}?)[*_]*\s*(?:[-,]?\s*{TIME}\s*)?"
    rf"(?:[(\[][^)\]]{{0,40}}[)\]]\s*)?[*_]*[:：](?!//|\d\d\b(?<=\d:\d\d))[*_]*\s*(?:{TIME}\s+)?(?P<text>.*)",
    re.I,
)
_TRAILING = re.compile(rf"\s[\[(]{_CLOCK}[\])]$", re.I)
_HEADING = re.compile(
    r"\b(?:title|date|time|game|transcripts?|players|participants|class|lesson|course|session|group"
    r"|table|round|day|night|werewolf|onuw|notes?|source|location|subject|deck|roles|results?"
    r"|votes?|winners?|report|export(?:ed)?|generated|created|recorded|printed|total|page|week)\b"
)
_ASIDE = re.compile(
    r"#.*|//.*|[-=~]{2,}.*|[*_]{2,}[^:]*|\[.*\]|\(.*\)|(?:round|day|page) \w+:?|\d*|webvtt", re.I
)


def speaker_and_text(line: str) -> tuple[str, str] | None:
    leading = _LEADING.match(line)
    found = _SPEAKS.fullmatch(line, leading.end() if leading else 0)
    if not found or len(found["name"].split()) > 4:
        return None
    return " ".join(found["name"].split()), _TRAILING.sub("", found["text"])


def typed_turns(lines: Iterable[str], notes: Notes) -> list[Turn]:
    """A line with no speaker goes on with the statement before it, or is a title if none is."""
    turns: list[Turn] = []
    for number, line in _worth_reading(lines, notes):
        if spoken := speaker_and_text(line):
            turns.append(Turn(number, *spoken))
        elif turns:
            notes.add("lines with no speaker, joined to the line before")
            turns[-1] = turns[-1]._replace(text=f"{turns[-1].text} {line}".strip())
        else:
            notes.add("title lines, skipped")
        if turns:
            check_limits(turns[-1], len(turns) - 100)  # with room for headings, dropped below
    return _without_headings(turns, notes)


def check_limits(turn: Turn, count: int) -> None:
    if count > MAX_STATEMENTS:
        raise InputError(f"the talk is past the limit of {MAX_STATEMENTS:,} statements a game")
    if len(turn.text) > MAX_CHARACTERS:
        raise InputError(
            f"line {turn.line}: the statement is past the limit of {MAX_CHARACTERS:,} characters"
        )


def _worth_reading(lines: Iterable[str], notes: Notes) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(lines, 1):
        check_limits(Turn(number, "", line[200:]), 0)
        line = " ".join(line.replace("\u200b", "").split())
        bare = _LEADING.sub("", line, count=1)
        if not _ASIDE.fullmatch(bare):
            yield number, line
        elif line:
            notes.add("headings, time stamps and asides, skipped")


def _without_headings(turns: list[Turn], notes: Notes) -> list[Turn]:
    """Drop lines such as `Date: 3 May`, and mend those such as `here is the thing: ...`."""
    counts = Counter(key(turn.speaker) for turn in turns)
    lengths = sorted(len(name.split()) for name in counts)
    usual = lengths[(len(lengths) - 1) // 2] if lengths else 1
    kept: list[Turn] = []
    for turn in turns:
        name = key(turn.speaker)
        extra_words = len(name.split()) - usual if counts[name] == 1 else 0
        # "Friday club" may be a title or a player. It is a player if the others mention it.
        title = not kept and extra_words > 0 and not _is_mentioned(name, turns[1:])
        if title or (_HEADING.match(name) if counts[name] > 1 else _HEADING.search(name)):
            notes.add(f"lines headed {turn.speaker!r}, taken for headings and skipped")
        elif extra_words > 1 and kept:
            notes.add("lines with no speaker, joined to the line before")
            kept[-1] = kept[-1]._replace(text=f"{kept[-1].text} {turn.speaker}: {turn.text}")
        else:
            kept.append(turn)
    return kept


def _is_mentioned(name: str, turns: list[Turn]) -> bool:
    first = re.compile(rf"\b{re.escape(name.split()[0])}\b")
    return name[:4] != "the " and any(first.search(key(turn.text)) for turn in turns[:200])
