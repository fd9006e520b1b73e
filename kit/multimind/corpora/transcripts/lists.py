"""Tells a list of the players' cards from their talk, which is written in the same way."""

import re
from itertools import groupby

from multimind.corpora.transcripts.headings import Heading, is_speech
from multimind.corpora.transcripts.labels import CARDS, has_word, label_of
from multimind.corpora.transcripts.layouts import fits, occurs, pattern
from multimind.corpora.transcripts.turns import Turn
from multimind.corpora.vocabulary import BYSTANDERS, key


def with_lists(lines: list[Turn], headings: dict[int, Heading]) -> list[Turn]:
    """Labels each run of lines such as `Ann: Seer` that may be the cards, and not claims."""
    is_entry = [place not in headings and _is_entry(line) for place, line in enumerate(lines)]
    talk = [place for place, line in enumerate(lines) if is_talk(line) and not is_entry[place]]
    speakers, lines = {lines[place].speaker for place in talk}, lines.copy()
    for are_entries, group in groupby(range(len(lines)), is_entry.__getitem__):
        if not are_entries or not talk:
            continue
        start, *more = group
        run = lines[start : start + len(more) + 1]
        cards = sum(_is_card(line) + len(pattern("next_card").findall(line.text)) for line in run)
        is_round = start - 1 in headings and not headings[start - 1].label
        is_outside = not talk[0] < start < talk[-1] and not is_round
        is_apart = run[0].follows_gap or start - 1 in headings or not lines[start - 1].speaker
        if max(len(run), cards) < (2 if cards == 2 and is_outside and is_apart else 3):
            continue
        is_bare = sum(occurs("finished", line.text) for line in run) < len(run) / 2
        is_block = run[0].follows_gap and not run[-1].follows_gap and not is_round
        has_all = speakers <= {line.speaker for line in run}
        if is_outside or is_block or (is_bare and (is_apart or has_all)):
            is_plain = is_outside and is_bare and cards > len(run) / 2 and not run[0].is_marked
            label = label_of(CARDS if cards else f"list on line {run[0].line}", is_plain)
            lines[start : start + len(run)] = [line.labelled(label) for line in run]
    return lines


def is_talk(line: Turn) -> bool:
    """Whether a player may have said it, as nobody said `Date: 3 May`."""
    is_label = has_word("label", line.speaker) or key(line.speaker) in BYSTANDERS
    return bool(line.speaker) and not is_label


def is_sentence(line: Turn) -> bool:
    is_long = len(line.text.split(maxsplit=2)) > 2 and not fits("loose_card", line.text[:200])
    return is_talk(line) and (is_long or is_speech(line)) and not _is_card(line)


def _is_entry(line: Turn) -> bool:
    """Whether the line gives a card, or a bare value that may be a card which we do not know."""
    is_value = fits("value", line.text) and is_talk(line) and not is_speech(line)
    return is_value or _is_card(line) or fits("loose_card", line.text[:200])


def _is_card(line: Turn) -> bool:
    text = line.text[:200]
    value = text if line.speaker else re.split(r"[-–—=,(] ?| was | is ", text, maxsplit=1)[-1]
    return bool(pattern("card").match(value))
