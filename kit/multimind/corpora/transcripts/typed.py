"""Typed talk: lines of `Name: what they said`, with whatever else people put around them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from multimind.corpora.files import Notes
from multimind.corpora.transcripts.heads import Head, judge_heads
from multimind.corpora.transcripts.turns import (
    CLOCK,
    NEW_GAME,
    PRIVATE,
    TIME,
    Hints,
    Turn,
    check_count,
    check_length,
    is_speech,
    tidy,
)

ROOM = 1000  # for lines, and characters of a line, that turn out not to be talk
_LEADING = re.compile(rf"(?:[-*•>] |\d{{1,5}}[.)]? )?(?:(?P<stamp>{TIME}) ?[-–—|:,;]? ?)?", re.I)
_NAME = r"(?P<name>[^\s:：,;!?()\[\]*\"|<>#](?:[^:：,;!?()\[\]*\"|]|, ){0,99}?)"
_ASIDE = rf"(?:[-,]? ?{TIME} ?)?(?:[(\[](?P<aside>[^)\]]{{0,60}})[)\]] ?)?(?:{TIME} ?)?"
# Most people put a colon after the name. A file keeps to one way.
STYLES = [
    re.compile(style, re.I)
    for style in (
        rf"(?:\*\*?|__)?{_NAME}(?:\*\*?|__)? ?{_ASIDE}(?:\*\*?)?[:：](?!//|(?<=\d:)\d\d)"
        r"(?:\*\*?(?= )|__(?= ))? ?(?P<text>.*)",
        rf"[<\[]{_NAME}(?P<aside>)[>\]]:? (?P<text>.+)",
        rf"{_NAME} {_ASIDE}[-–—] (?P<text>.+)",
    )
]
_STAMPS = [re.compile(rf"^{TIME} ", re.I), re.compile(rf" [\[(]{CLOCK}[\])]$", re.I)]
_NOT_SAID = re.compile(r"#.*|//.*|[-=~*_]{2,}[^:]*|\[[^\]]*\]|\([^)]*\)|\d*|sep=.", re.I)
_IS_PRIVATE = re.compile(r"\b(?:private(?:ly)?|whisper\w*|direct message|dm|secretly)\b", re.I)
_PART = re.compile(
    r"(?:(?:the )?(?:day(?:time)?|discussion|talk|transcript)(?: phase)?(?: \d+)?"
    r"|(?:round|day|page|part) (?:\d+|one|two|three|four|five)(?: of \d+)?)",
    re.I,
)
_NIGHT = re.compile(r"(?:the )?night(?: phase| actions?| moves?| \d+)?", re.I)
_LIST = re.compile(
    r"(?:\w+ ){0,2}(?:roles?|cards|votes?|voting|results?|reveal|outcome|players|cast|key|notes"
    r"|participants|attendees|answers|scores?|summary|debrief)(?: \w+){0,3}",
    re.I,
)


class Line(NamedTuple):
    number: int
    head: str  # what stands before the colon, if anything does
    text: str
    whole: str
    is_stamped: bool = False
    is_private: bool = False
    follows_gap: bool = False
    game: str = ""


def spoken(line: str, style: re.Pattern[str] = STYLES[0]) -> re.Match[str] | None:
    """The groups `name`, `aside` and `text`, if the line begins as a speaker's does."""
    leading = _LEADING.match(line)
    found = style.fullmatch(line, leading.end() if leading else 0)
    return found if found and re.search(r"\w", found["name"]) else None


def best_style(lines: Sequence[str]) -> tuple[re.Pattern[str], int]:
    """The way of naming speakers that fits most of these lines, and how many it fits."""

    def fits(style: re.Pattern[str]) -> int:
        found = (spoken(tidy(line[:500]), style) for line in lines)
        return sum(bool(each and len(each["name"].split()) <= 5) for each in found)

    counts = {style: fits(style) for style in STYLES}
    best = max(STYLES, key=lambda style: counts[style] * (2 if style is STYLES[0] else 1))
    return best, counts[best]


def typed_turns(
    lines: Iterable[tuple[int, str]],
    hints: Hints,
    notes: Notes,
    style: re.Pattern[str] = STYLES[0],
) -> Iterator[Turn]:
    for game, of_game in groupby(_parsed(lines, style, notes), lambda line: line.game):
        talk = _without_stamps(list(_outside_lists(_under_names(list(of_game)), notes)))
        yield from (turn._replace(game=game) for turn in _joined(talk, hints, notes))


def _parsed(
    lines: Iterable[tuple[int, str]], style: re.Pattern[str], notes: Notes
) -> Iterator[Line]:
    """A line that is only a heading gets the head `#`."""
    game, count, gap, games = "", 0, False, Counter[str]()
    for number, raw in lines:
        check_length(number, len(raw) - ROOM)
        if not (line := tidy(raw)):
            gap = True
            continue
        leading = _LEADING.match(line)
        bare = line[leading.end() if leading else 0 :]
        title, found = bare.strip("#=-–—*_~[]():. "), spoken(line, style)
        is_marked = bare != title and not bare.endswith(".")  # as `## Votes` and `Votes:` are
        is_list = _LIST.fullmatch(title) and (is_marked or (gap and bare == title))
        if new := NEW_GAME.fullmatch(title):
            games[new["game"]] += 1
            game, count = new["game"] + "+" * (games[new["game"]] - 1), 0
        elif _PART.fullmatch(title) or _NIGHT.fullmatch(title) or is_list:
            yield Line(number, "#", title, line, game=game)
        elif _NOT_SAID.fullmatch(bare):
            notes.add("headings, time stamps and asides, skipped")
        else:
            head, text, aside = found.group("name", "text", "aside") if found else ("", bare, "")
            check_count((count := count + bool(head)) - ROOM)
            is_stamped, is_private = leading and leading["stamp"], _IS_PRIVATE.search(aside or "")
            yield Line(number, head, text, line, bool(is_stamped), bool(is_private), gap, game)
        gap = False


def _under_names(lines: list[Line]) -> list[Line]:
    """Where names stand on lines of their own, the next line is talk, whatever it looks like."""
    named = [line for line in lines if line.head]
    if sum(not line.text for line in named) < len(named) / 3:
        return lines
    return lines[:1] + [
        line._replace(head="", text=line.whole)
        if before.head and not before.text and line.text and not line.follows_gap
        else line
        for before, line in pairwise(lines)
    ]


def _outside_lists(lines: list[Line], notes: Notes) -> Iterator[Line]:
    """What stands under `Final roles`, `Votes` or `Night` is not public talk.

    The night lasts until the next heading. A list lasts until a gap, or until a name comes again.
    """
    last_heading = max((line.number for line in lines if line.head == "#"), default=0)
    heading, is_night, has_begun = "", False, False
    listed: list[Line] = []
    names: set[str] = set()
    for line in lines:
        if line.head == "#":
            notes.add("headings, time stamps and asides, skipped")
            heading, listed, names = "" if _PART.fullmatch(line.text) else line.text, [], set()
            is_night = bool(_NIGHT.fullmatch(line.text)) and line.number < last_heading
            continue
        if heading and not is_night:
            is_past_gap = line.follows_gap and len(listed) > 1 and not listed[1].follows_gap
            begins_talk = line.head and not has_begun and is_speech(line.text)
            if is_past_gap or begins_talk or line.head in names:
                heading = ""
        if heading:
            notes.add(f"lines under the heading {heading!r}, which are not talk, skipped")
            listed.append(line)
            names |= {line.head} - {""}
        else:
            has_begun = has_begun or bool(line.head and is_speech(line.text))
            yield line


def _without_stamps(lines: list[Line]) -> list[Line]:
    """A time is a stamp where most lines have one. In `Omar: 10:30 is when I woke`, it is talk."""
    named = sum(bool(line.head) for line in lines)
    for stamp in _STAMPS:
        if sum(bool(line.head and stamp.search(line.text)) for line in lines) > max(named / 2, 1):
            lines = [line._replace(text=stamp.sub("", line.text)) for line in lines]
    return lines


def _joined(lines: list[Line], hints: Hints, notes: Notes) -> Iterator[Turn]:
    """A line with no speaker goes on with the statement before it."""
    heads = judge_heads([(line.number, line.head, line.text) for line in lines], hints)
    speakers = [line for line in lines if heads.get(line.head) is Head.SPEAKER]
    are_stamped = sum(line.is_stamped for line in speakers) > len(speakers) / 2
    turn, has_ended = None, False
    for line in lines:
        head = heads.get(line.head, Head.WORDS)
        if head is Head.WORDS and turn:
            is_closing = line.number > speakers[-1].number and line.follows_gap and turn.text
            if has_ended := has_ended or bool(is_closing):
                notes.add("lines after the talk, skipped")
            elif are_stamped and line.is_stamped and not line.head and not turn.text[-1:].isalnum():
                notes.add("stamped lines with no speaker, taken for notices and skipped")
            else:
                notes.add("lines with no speaker, joined to the line before", bool(turn.text))
                words = line.text if are_stamped and not line.head else line.whole
                turn = turn._replace(text=f"{turn.text} {words}".strip())
                check_length(turn.line, len(turn.text))
            continue
        if turn and turn.text:
            yield turn
        turn = None
        if head is Head.WORDS:
            notes.add("title lines, skipped")
        elif head is Head.LABEL:
            notes.add(f"lines headed {line.head!r}, taken for headings and skipped")
        elif line.is_private:
            notes.add(PRIVATE)
        else:
            turn = Turn(line.number, line.head, line.text)
    if turn and turn.text:
        yield turn
