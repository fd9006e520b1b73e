"""Reads a program's export by its layout. Speakers are taken as the program wrote them."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise

from multimind.corpora.files import Notes, tidy
from multimind.corpora.transcripts.labels import (
    CARDS,
    has_word,
    judge,
    label_of,
    undecorated,
    words_of,
)
from multimind.corpora.transcripts.layouts import (
    EXPORTS,
    REASONS,
    TABLE,
    Layout,
    fits,
    occurs,
    pattern,
)
from multimind.corpora.transcripts.turns import NOTICE, PRIVATE, TITLE, Label, Turn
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
    """The messages. All that stands between two headers is one, but for what was typed in later."""
    line, position, speaker, to, part = 1, None, "", "", None
    is_divided = occurs(
        "^{first_day}$|^(?:day|round) \\d+$", text
    )  # by headings that were typed in
    for header, body in _messages(layout, text):
        if position is None:
            notes.skip(TITLE, top := text[: header.start()])
            title = _channel(top) or undecorated(top.strip().rpartition("\n")[2])
            part = label_of(title, may_be_title=True) if title and judge(title) else None
        line, position = line + text.count("\n", position, header.start()), header.start()
        groups = header.groupdict("")
        if not groups.get("again"):
            speaker = tidy(groups["name"])
            to = tidy(groups["to"] or "everyone") if "to" in groups else ""
        is_heard = speaker and fits("{everyone}|", to)
        message = _own_words(body, layout.not_said, notes) if is_heard else body.strip()
        is_last = header.end() + len(body) == len(text)
        end, title, label = _addition(message, body, is_last, is_divided)
        words, added = tidy(message[:end]), message[end:].strip()
        turn = Turn(line, speaker, "", "", to, is_marked=True, is_posted=True).labelled(part)
        if not is_heard:
            notes.skip(PRIVATE if speaker else NOTICE, header[0], body)
        elif words:
            yield turn._replace(text=words, whole=header[0] + words)
        else:
            notes.add_markup(header[0])
        if is_heard and label and (not title or "\n" in added):
            yield turn._replace(text=tidy(added), whole=added).labelled(label)
        elif is_heard:
            notes.skip(TITLE, added)
        if title := _channel(body) or title:  # The program shows what follows to all, so we ask.
            part = judge(title) and label_of(title)


def _addition(
    message: str, body: str, is_last: bool, is_divided: bool
) -> tuple[int, str, Label | None]:
    """Where a heading or a list was typed below a message, that heading, and their label."""
    may_have_list = is_last or body.startswith("\n\t")  # where a message's own lines are indented
    cards = pattern("added_list").search(message) if may_have_list else None
    for found in pattern("added_heading").finditer(message):
        label = judge(title := undecorated(found[0]))
        is_set_off = (
            found["marked"] or is_divided or body.endswith("\n\n") or occurs("wol[fv]", title)
        )
        is_secret = label and label.is_private and (is_last or has_word("{unheard}|night", title))
        if cards and found.start() >= cards.start():
            break
        if words_of(title) and (
            is_secret or not label or (is_set_off and found.end() == len(message))
        ):
            return found.start() if label or found["marked"] else len(message), title, label
    if not cards:
        return len(message), "", None
    count = len(pattern("listed_card").findall(message, cards.start()))
    return cards.start(), "", label_of(CARDS, count > 2 and cards[0].startswith("\n\n"))


def _channel(text: str) -> str:
    return "".join(pattern("channel").findall(text)[-1:])


def _own_words(message: str, not_said: str, notes: Notes) -> str:
    """The message without what these tables of `not_said` find in it."""
    for table in not_said.split() if len(message) < 2 * MAX_CHARACTERS else ():  # else refused
        for reason, sources in TABLE["not_said"][table].items():
            for source in sources:
                message = _without(source, message.strip(), REASONS[reason], notes)
    return message.strip()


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
