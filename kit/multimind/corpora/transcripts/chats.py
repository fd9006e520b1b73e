"""Reads a program's export by its layout. Speakers are taken as the program wrote them."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise

from multimind.corpora.files import Notes, tidy
from multimind.corpora.transcripts.layouts import EXPORTS, REASONS, TABLE, Layout, fits, pattern
from multimind.corpora.transcripts.turns import NOTICE, PRIVATE, SECRET, TITLE, Turn
from multimind.game import MAX_CHARACTERS


def best_layout(opening: str, typed_lines: int) -> Layout | None:
    """The layout that finds most messages in a file's opening, unless typed talk explains more."""
    fewest = max(len(re.findall(r"\S *\n", opening)) / 20, typed_lines / 3, 1)
    stamped_lines = len(pattern("^{time}").findall(opening))

    def score(layout: Layout) -> int:
        found = list(_messages(layout, opening)) if pattern(layout.needs).search(opening) else []
        spoken = sum(bool(header["name"] and body.strip()) for header, body in found)
        is_plain = layout.is_distinct and spoken > len(found) / 4 and found[0][0].start() == 0
        explains = (is_plain or spoken > fewest) and len(found) > stamped_lines / 2
        return len(found) if explains else 0

    best = max(EXPORTS, key=score)
    return best if score(best) else None


def chat_turns(layout: Layout, text: str, notes: Notes) -> Iterator[Turn]:
    """The public messages. All that stands between two headers is one, whatever it looks like."""
    line, position, speaker, is_private = 1, None, "", False
    for header, body in _messages(layout, text):
        if position is None:
            notes.skip(TITLE, text[: header.start()])
        line, position = line + text.count("\n", position, header.start()), header.start()
        if header.end() + len(body) == len(text):
            body = _without("appended_list", body, SECRET, notes)
        groups = header.groupdict("")
        if not groups.get("again"):
            speaker, audience = tidy(groups["name"]), tidy(groups.get("to") or "everyone")
            is_whisper = pattern("whisper").search(speaker.partition("(")[2])
            is_private = bool(is_whisper) or not fits("everyone", audience)
        if is_private or not speaker:
            notes.skip(PRIVATE if is_private else NOTICE, header[0], body)
        elif words := _own_words(body, layout.not_said, notes):
            yield Turn(line, speaker, words, header[0] + words, is_marked=True)
        else:
            notes.add_markup(header[0])


def _own_words(message: str, not_said: str, notes: Notes) -> str:
    """The message without what these tables of `not_said` find in it."""
    for table in not_said.split() if len(message) < 2 * MAX_CHARACTERS else ():  # else refused
        for reason, sources in TABLE["not_said"][table].items():
            for source in sources:
                message = _without(source, message.strip(), REASONS[reason], notes)
    return tidy(message)


def _without(source: str, message: str, reason: str, notes: Notes) -> str:
    def skip(found: re.Match[str]) -> str:
        notes.skip(reason, found[0])
        return ""

    return pattern(source).sub(skip, message)


def _messages(layout: Layout, text: str) -> Iterator[tuple[re.Match[str], str]]:
    headers = pattern(rf"^[ \u200e\u200f]{{0,2}}(?:{layout.header})").finditer(text)
    for header, after in pairwise(chain(headers, [None])):
        assert header
        yield header, text[header.end() : after.start() if after else None]
