"""Reads a program's export by its layout. Speakers are taken as the program wrote them."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise

from multimind.corpora.files import MARKUP, Notes, tidy, visible_length
from multimind.corpora.transcripts.layouts import EVERYONE, LAYOUTS, WHISPER, Layout
from multimind.corpora.transcripts.sections import APPENDED_LIST
from multimind.corpora.transcripts.turns import NOTICE, PRIVATE, SECRET, TITLE, Turn

from multimind.game import MAX_CHARACTERS


def best_layout(opening: str, typed_lines: int) -> Layout | None:
    """The layout that finds most messages in a file's opening, unless typed talk explains more."""
    fewest = max(len(re.findall(r"\S *\n", opening)) / 20, typed_lines / 3, 1)

    def messages(layout: Layout) -> int:
        found = list(_messages(layout, opening))
        count = sum(bool(header["name"] and body.strip()) for header, body in found)
        if layout.is_distinct and found and found[0][0].start() == 0 and count:
            return len(found)
        return count if count > fewest else 0

    best = max(LAYOUTS, key=messages)
    return best if messages(best) else None


def chat_turns(layout: Layout, text: str, notes: Notes) -> Iterator[Turn]:
    """The public messages. All that stands between two headers is one, whatever it looks like."""
    line, position, speaker, is_private = 1, None, "", False
    for header, body in _messages(layout, text):
        if position is None:
            notes.skip(TITLE, text[: header.start()])
        line, position = line + text.count("\n", position, header.start()), header.start()
        if header.end() + len(body) == len(text):
            body = without(body, ((SECRET, APPENDED_LIST),), notes)
        groups = header.groupdict("")
        if not groups.get("again"):
            speaker, audience = tidy(groups["name"]), tidy(groups.get("to") or "all")
            is_private = not re.fullmatch(EVERYONE, audience, re.I) or bool(WHISPER.search(speaker))
        if is_private or not speaker:
            notes.skip(PRIVATE if is_private else NOTICE, header[0], body)
        elif words := tidy(without(body, layout.not_said, notes)):
            yield Turn(line, speaker, words, header[0] + words, is_marked=True)
        else:
            notes.characters[MARKUP] += visible_length(header[0])


def without(message: str, not_said: tuple[tuple[str, str], ...], notes: Notes) -> str:
    """The message, less what these patterns find. One far past the limit is left to be refused."""
    for reason, pattern in not_said if len(message) < 2 * MAX_CHARACTERS else ():
        for found in re.finditer(pattern, message := message.strip(), re.I | re.M):
            notes.skip(reason, found[0])
        message = re.sub(pattern, "", message, flags=re.I | re.M)
    return message


def _messages(layout: Layout, text: str) -> Iterator[tuple[re.Match[str], str]]:
    headers = re.finditer(rf"^[ \u200e\u200f]{{0,2}}(?:{layout.header})", text, re.I | re.M)
    for header, after in pairwise(chain(headers, [None])):
        assert header
        yield header, text[header.end() : after.start() if after else None]
