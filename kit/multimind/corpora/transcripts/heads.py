"""In typed talk, is the word before a colon a speaker, a label, or only part of a sentence?"""

import re
from collections import Counter
from collections.abc import Sequence
from enum import Enum, auto
from itertools import pairwise

from multimind.corpora.transcripts.roster import listed_as, unclear
from multimind.corpora.transcripts.turns import Hints, is_speech
from multimind.corpora.vocabulary import BYSTANDERS, key

from multimind.game import MAX_PLAYERS

# Nobody is called by one of these. Those who might be, as Page or Day, are judged by their lines.
LABELS = frozenset(
    """title date time game transcript transcripts players participants attendees class lesson
    course session group table round night onuw note notes source location subject deck roles
    result results vote votes winner winners outcome report export exported generated created
    recorded printed total room duration topic venue setup cards centre center summary""".split()
)
PERHAPS_LABELS = frozenset(
    """page day week werewolf werewolves teacher instructor tutor facilitator host author period
    school team place version score""".split()
)
CONNECTIVES = frozenset(
    """remember listen look also and but so ok okay well anyway again first second third finally
    honestly seriously actually basically besides however plus ps p.s. btw fyi edit update
    correction question answer reason problem point fact example warning reminder conclusion
    therefore because think consider wait see here this that now then yes no important""".split()
)
STOPS = (".", "!", "?", "…")
SURNAMES = frozenset({"so", "see", "no", "ok", "then"})
PARTICLES = frozenset("van von der den de del della di da do dos du la le el al bin ibn y".split())


class Head(Enum):
    SPEAKER = auto()
    LABEL = auto()  # as in `Date: 3 May`
    WORDS = auto()  # as in `Here is the thing: he lied`


def judge_heads(lines: Sequence[tuple[int, str, str]], hints: Hints) -> dict[str, Head]:
    """From each line's number, head and text. One that could be either is an error."""
    named = [(number, key(head), head, text) for number, head, text in lines if head]
    counts = Counter(name for _, name, _, _ in named)
    speeches = Counter(name for _, name, _, text in named if is_speech(text) or not text)
    are_capitalised = sum(_is_proper(head) for _, _, head, _ in named) > len(named) / 2
    judged: dict[str, Head] = {}
    for _, name, head, _ in named:
        if name not in judged:
            speaks = speeches[name] >= counts[name] / 2
            judged[name] = _judge(head, counts[name], speaks, are_capitalised, hints)
    speakers = {name: head for _, name, head, _ in named if judged[name] is Head.SPEAKER}
    if not hints.players and len(speakers) <= 2 * MAX_PLAYERS:
        _ask_about_rare_heads(lines, counts, speakers)
    return {head: judged[name] for _, name, head, _ in named}


def _ask_about_rare_heads(
    lines: Sequence[tuple[int, str, str]], counts: Counter[str], speakers: dict[str, str]
) -> None:
    """A head that comes only once is a speaker unless something about its line says otherwise."""
    talk = [(number, head, text) for number, head, text in lines if key(head) in speakers]
    regulars = [number for number, head, _ in talk if counts[key(head)] > 1]
    is_spoken = sum(is_speech(text) for _, _, text in talk) > 0.6 * len(talk)
    has_capitals = all(_is_proper(head) for name, head in speakers.items() if counts[name] > 1)
    has_stops = sum(text.endswith(STOPS) for _, _, text in talk) >= max(0.8 * len(talk), 4)
    for (_, _, before), (number, head, text) in pairwise([(0, "", "."), *lines]):
        if not head or counts[name := key(head)] > 1 or name in BYSTANDERS:
            continue
        if name in speakers:
            is_outside = bool(regulars) and not regulars[0] < number < regulars[-1]
            is_value = text and not is_speech(text) and (is_spoken or not re.search(" [a-z]", text))
            is_label = is_outside and is_value and not _is_mentioned(name, lines)
            is_wrapped = has_stops and before[-1:].isalpha() and number > talk[0][0]
            is_doubtful = (
                is_label or is_wrapped or (regulars and has_capitals and head[0].islower())
            )
        else:
            is_doubtful = name.split()[0] in speakers  # as in `Nora again:`
        if is_doubtful:
            others = [shown for each, shown in speakers.items() if each != name]
            raise unclear(f"line {number}: {head!r} may be a player, or may not", others)


def _judge(head: str, count: int, speaks: bool, are_capitalised: bool, hints: Hints) -> Head:
    name = key(head)
    words = re.findall(r"[\w.']+", name) or [name]
    if listed_as(head, hints.players, exactly=True) or name in BYSTANDERS:
        return Head.SPEAKER
    if words[0] in LABELS or (count == 1 and len(words) <= 3 and LABELS.intersection(words)):
        return Head.LABEL if head[0].isupper() or len(words) == 1 else Head.WORDS
    if words[0] in PERHAPS_LABELS and (not speaks or words[-1].isdecimal()):
        return Head.LABEL
    if name in CONNECTIVES and (count == 1 or name not in SURNAMES):
        return Head.WORDS
    if are_capitalised:
        is_name = _is_proper(head) or len(words) <= (3 if count > 1 else 1)
    else:
        is_name = len(words) <= (4 if count > 1 else 2)
    return Head.SPEAKER if is_name else Head.WORDS


def _is_proper(head: str) -> bool:
    """Whether it is written as a name is. Many scripts have no capitals."""
    words = head.split()
    is_plain = (word[0].islower() and word not in PARTICLES and "'" not in word for word in words)
    return len(words) <= 5 and not any(is_plain)


def _is_mentioned(name: str, lines: Sequence[tuple[int, str, str]]) -> bool:
    first = re.compile(rf"\b{re.escape(name.split()[0])}\b")
    return any(first.search(key(text)) for _, _, text in lines[:200])
