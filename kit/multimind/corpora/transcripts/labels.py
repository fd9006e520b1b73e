"""Judges the labels that divide a file's talk: headings, cells, and notes beside a speaker.

A label is public only if we know each of its words. The lists of private words spare the user a
question, and a label that is in no list is asked about.
"""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache

from multimind.corpora.transcripts.layouts import fits, pattern
from multimind.corpora.transcripts.turns import Label, Turn
from multimind.corpora.vocabulary import key

CARDS = "list of cards"


def judge(text: str, names: Collection[str] = (), *, is_note: bool = False) -> Label | None:
    """None if the text is plainly public, and else a label that is private or in doubt.

    A note may also be a number, or say how someone speaks, as `(points at Bo)` does.
    """
    words = [word for word in words_of(text) if not fits("neutral", word)]
    unknown = [word for word in words if not fits("{public}|{everyone}", word)]
    if has_word("unheard", text):  # it may go on to say who hears
        unknown = [
            word
            for word in unknown
            if word not in names and not fits("{hearer}|as|and|by|from|with", word)
        ]
    elif is_note and has_word("manner", text):
        meant = () if has_word("to", text) else names
        unknown = [
            word for word in unknown if word not in meant and not fits("{manner}|after|with", word)
        ]
    if set(unknown) <= {"and"} and (words or (is_note and not any(map(str.isalpha, text)))):
        return None
    return label_of(text, bool(unknown) and all(fits("private", word) for word in unknown))


def label_of(text: str, is_private: bool = False, may_be_title: bool = False) -> Label:
    """A label whose name is short, and has nothing that would split it in --public."""
    name = " ".join(re.sub(r"[,;*]", " ", text[:200]).split())[:60].strip("- ")
    return Label(name or "no label", is_private, may_be_title)


def undecorated(heading: str) -> str:
    return re.sub(r"^\((.*)\)$", r"\1", heading.strip("\n#=-–—*_~[]:. "))


def has_word(kind: str, text: str) -> bool:
    """Whether any word of the text fits the table's pattern of this name."""
    return any(fits(kind, word) for word in words_of(text[:200]))


def first_names(turns: Iterable[Turn]) -> set[str]:
    speakers = {turn.speaker for turn in turns}
    return {word for name in speakers for word in words_of(name)[:1] if not fits("private", word)}


@lru_cache(1024)
def words_of(text: str) -> tuple[str, ...]:
    """A label's words and emoji, in lower case. `isPrivate` and `is_private` have two."""
    spaced = key(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text[:200]))
    spaced = pattern("event").sub("event", pattern("private_phrase").sub("private", spaced))
    return tuple(pattern("word").findall(spaced))
