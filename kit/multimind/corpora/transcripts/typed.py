"""Typed talk: lines of `Name: what they said`, with whatever else people put around them."""

import string
from collections.abc import Iterable, Iterator, Sequence

from multimind.corpora.files import Notes, tidy
from multimind.corpora.transcripts.heads import Head, judge_heads
from multimind.corpora.transcripts.layouts import fits, pattern
from multimind.corpora.transcripts.sections import labelled_games
from multimind.corpora.transcripts.turns import NOTICE, TITLE, Hints, Turn
from multimind.game import MAX_CHARACTERS, InputError

STYLES = {"colon": 2, "angle": 1, "dash": 1}  # with their weights: most people type a colon
JOINED = "\u2028"  # stands for a line break that does not end a line


def parse_line(number: int, line: str, style: str) -> Turn:
    """A tidy line in its parts. Its `speaker` is whatever stands where a speaker's name would."""
    lead = pattern("lead").match(line)
    assert lead
    turn = Turn(number, "", line[lead.end() :], line, is_marked=bool(lead["stamp"]))
    found = pattern(style).fullmatch(turn.text)
    if not found or fits("remark", turn.text) or not found["name"].strip(string.punctuation + " "):
        return turn
    note = found["aside"] or ("in a quotation" if line.startswith("> ") else "")
    return turn._replace(speaker=found["name"].strip(), text=found["text"], note=note)


def best_style(lines: Sequence[str]) -> tuple[str, int]:
    """The way of naming speakers that fits most of these lines, and how many it fits."""

    def count(style: str) -> int:
        turns = (parse_line(0, tidy(line[:500]), style) for line in lines)
        # In `Nora:,I am the Seer` the colon is part of a cell.
        return sum(0 < len(t.speaker.split()) <= 7 and t.text[:1] not in (",", ";") for t in turns)

    counts = {style: count(style) for style in STYLES}
    best = max(STYLES, key=lambda style: counts[style] * STYLES[style])
    return best, counts[best]


def parse_lines(lines: Iterable[tuple[int, str]], style: str) -> Iterator[Turn]:
    follows_gap, joined = True, 0
    for number, line in lines:
        number, joined = number + joined, joined + line.count(JOINED)
        if len(line) > 2 * MAX_CHARACTERS:
            raise InputError(
                f"line {number}: it is past the limit of {MAX_CHARACTERS:,} characters"
            )
        if line := tidy(line):
            yield parse_line(number, line, style)._replace(follows_gap=follows_gap)
        follows_gap = not line


def typed_turns(lines: Iterable[Turn], hints: Hints, notes: Notes) -> Iterator[Turn]:
    for game in labelled_games(lines, hints, notes):
        # A time is a stamp where most lines have one. In `Omar: 10:30 is when I woke`, it is talk.
        stamps = [bool(pattern("inner_stamp").search(line.text)) for line in game if line.speaker]
        has_stamps = sum(stamps) > max(len(stamps) / 2, 1)
        for first, *more in _grouped(game, hints, notes):
            start = pattern("inner_stamp").sub("", first.text, 1) if has_stamps else first.text
            text = " ".join([start, *(line.text for line in more)]).strip()
            whole = " ".join(line.whole for line in (first, *more))
            if not text:
                notes.skip(TITLE, whole)
            else:
                notes.add(
                    "lines with no speaker, joined to the line before", len(more) - (not start)
                )
                yield first._replace(text=text, whole=whole, is_marked=False)


def _grouped(lines: list[Turn], hints: Hints, notes: Notes) -> list[list[Turn]]:
    """The lines of each turn. A line with no speaker goes on with the one before it."""
    heads = judge_heads(lines, hints)
    spoken = [line for line, head in zip(lines, heads, strict=True) if head is Head.SPEAKER]
    are_marked = sum(line.is_marked for line in spoken) > len(spoken) / 2
    turns: list[list[Turn]] = [[]]
    for line, head in zip(lines, heads, strict=True):
        before = turns[-1][-1].text if turns[-1] else None
        is_stamped = are_marked and not line.speaker and line.is_marked and line.text != line.whole
        is_afterword = before and line.follows_gap and spoken and line.line > spoken[-1].line
        is_quoted = before and line.whole[0] == ">" and turns[-1][-1].whole[0] != ">"
        if head in (Head.SPEAKER, Head.DOUBTFUL):
            turns.append([line._replace(is_doubtful=head is Head.DOUBTFUL)])
        elif head is Head.LABEL or before is None or is_afterword:
            label = f"lines headed {line.speaker!r}, taken for labels and skipped"
            notes.skip(label if head is Head.LABEL else TITLE, line.whole)
            turns.append([])
        elif not line.speaker and (fits("remark", line.text) or is_quoted):
            notes.skip(TITLE, line.whole)
        elif not set(line.labels) <= set(turns[-1][0].labels):
            turns.append([line._replace(speaker=turns[-1][0].speaker, text=line.whole)])
        elif is_stamped and before and not before[-1].isalnum():
            notes.skip(NOTICE, line.whole)
        else:
            turns[-1].append(line if is_stamped else line._replace(text=line.whole))
    return list(filter(None, turns))
