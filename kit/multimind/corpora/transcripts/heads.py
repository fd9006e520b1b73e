"""Guesses whether the words before a typed colon are a speaker, a label or part of a sentence."""

import re
from collections import Counter
from enum import Enum, auto
from itertools import pairwise

from multimind.corpora.transcripts.labels import has_word
from multimind.corpora.transcripts.layouts import fits, pattern
from multimind.corpora.transcripts.turns import Hints, Turn
from multimind.corpora.vocabulary import BYSTANDERS, key


class Head(Enum):
    SPEAKER = auto()
    LABEL = auto()  # as in `Date: 3 May`
    WORDS = auto()  # as in `Here is the thing: he lied`
    DOUBTFUL = auto()  # the user is asked


def judge_heads(lines: list[Turn], hints: Hints) -> list[Head]:
    """What each line's head is. One that comes only once needs more to speak for it."""
    named = [line for line in lines if line.speaker]
    counts = Counter(key(line.speaker) for line in named)
    spoken = [line for line in named if not line.text or pattern("speech").search(line.text)]
    speeches = Counter(key(line.speaker) for line in spoken)
    regular = [line.line for line in named if counts[key(line.speaker)] > 1]
    mentioned = set(re.findall(r"\w+", key(" ".join(line.text for line in lines))))
    listed = BYSTANDERS | set(map(key, hints.players))
    marked = [bool(line.speaker) for line in lines if line.is_marked]
    are_marked = sum(marked) > max(len(marked), len(named)) / 2
    always_named = all(marked)
    are_capitalised = sum(_is_capitalised(line.speaker) for line in named) > len(named) / 2
    are_sentences = len(spoken) > 0.6 * len(named)
    fields = _fields([key(line.speaker) for line in named if key(line.speaker) not in BYSTANDERS])
    alone = {key(line.speaker) for line in named if not line.text}
    stand_alone = sum(not line.text for line in named) >= len(named) / 3

    def judge(line: Turn, before: Turn) -> Head:
        name, is_capitalised = key(line.speaker), _is_capitalised(line.speaker)
        words, is_rare = re.findall(r"[\w.']+", name) or [name], counts[name] == 1
        is_under_name = before.speaker and not before.text and line.text and not line.follows_gap
        opens = fits("opener", words[0]) and (is_rare or not fits("surname", words[0]))
        is_clause = (opens and (len(words) == 1 or not is_capitalised)) or len(words) > 12
        if stand_alone and is_under_name:
            is_field = not (is_rare or name in alone or fits("opener", words[0]))
            return Head.DOUBTFUL if is_field else Head.WORDS
        if name in listed or (line.labels and has_word("unheard", name)):
            return Head.SPEAKER
        is_marked = are_marked and line.is_marked and not fits("label", name)
        if is_marked and (always_named or not is_clause):
            return Head.SPEAKER
        if is_clause:
            return Head.WORDS
        if any(fits("label", word) for word in words[: 3 if is_rare and len(words) <= 3 else 1]):
            return Head.LABEL if line.speaker[0].isupper() or len(words) == 1 else Head.WORDS
        has_values = 2 * speeches[name] < counts[name]
        if fits("perhaps_label", words[0]) and (has_values or name[-1].isdecimal()):
            return Head.LABEL
        if not is_capitalised and len(words) > (4 if is_rare else 6):
            return Head.WORDS
        if not is_rare:
            return Head.DOUBTFUL if name in fields and words[0] not in mentioned else Head.SPEAKER
        looks_odd = not is_capitalised and (are_capitalised or len(words) > 2)
        goes_on = before.text[-1:].isalpha() and (looks_odd or fits("role", name))
        starts_anew = is_capitalised and line.text[:1].isupper() and not fits("role", name)
        may_be_wrapped = goes_on or (pattern("unfinished").search(before.text) and not starts_anew)
        if are_sentences and may_be_wrapped and line is not named[0]:
            return Head.WORDS if hints.players else Head.DOUBTFUL
        is_outside = regular and not regular[0] < line.line < regular[-1]
        is_value = has_values and (are_sentences or not re.search(" [a-z]", line.text))
        may_be_label = is_outside and is_value and words[0] not in mentioned
        return Head.DOUBTFUL if looks_odd or may_be_label else Head.SPEAKER

    pairs = pairwise([Turn(0, "", "", ""), *lines])
    return [judge(line, before) if line.speaker else Head.WORDS for before, line in pairs]


def _fields(heads: list[str]) -> set[str]:
    """The heads that come once with each turn of the others, as `Hunch:` might in an LLM's log."""
    counts = Counter(heads)
    most = max(counts.values(), default=0)
    fields = {head for head in counts if counts[head] == most}
    alternate = all(first in fields or second in fields for first, second in pairwise(heads))
    is_one_each = len(heads) == most * (len(fields) + 1) and len(counts) > 2 * len(fields) + 1
    return fields if alternate and is_one_each else set()


def _is_capitalised(head: str) -> bool:
    """Whether it is written as a name is. Many scripts have no capitals."""
    words = [word for word in head.split() if not fits("particle", word)]
    return len(words) <= 7 and not any(word[0].islower() for word in words)
