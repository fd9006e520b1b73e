"""Guesses whether the words before a typed colon are a speaker, a label or part of a sentence."""

import re
from collections import Counter
from enum import Enum, auto
from itertools import pairwise

from multimind.corpora.transcripts.sections import ROLE
from multimind.corpora.transcripts.turns import Hints, Turn, is_speech
from multimind.corpora.vocabulary import BYSTANDERS, key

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
# A head that begins with one of these, and comes once, is part of a sentence.
OPENERS = frozenset(
    """remember listen look also and but so ok okay well anyway again first second third finally
    honestly seriously actually basically besides however plus ps p.s. btw fyi edit update
    correction question answer reason problem point fact example warning reminder conclusion
    therefore because think consider wait see here here's this that that's now then yes no
    important i i'm my one you he she we they it it's let's""".split()
)
SURNAMES = frozenset({"so", "see", "no", "ok", "then", "he", "you", "my"})
PARTICLES = frozenset("van von der den de del della di da do dos du la le el al bin ibn y".split())
_UNFINISHED = re.compile(r"\b(?:the|an?|of|to|and|but|that|was|is|my|your|about|with)$|,$")


class Head(Enum):
    SPEAKER = auto()
    LABEL = auto()  # as in `Date: 3 May`
    WORDS = auto()  # as in `Here is the thing: he lied`
    DOUBTFUL = auto()  # the user is asked


def judge_heads(lines: list[Turn], hints: Hints) -> list[Head]:
    """What each line's head is."""
    named = [line for line in lines if line.speaker]
    counts = Counter(key(line.speaker) for line in named)
    speeches = Counter(key(line.speaker) for line in named if is_speech(line.text) or not line.text)
    regular = [line.line for line in named if counts[key(line.speaker)] > 1]
    are_marked = sum(line.is_marked for line in named) > len(named) / 2
    are_capitalised = sum(_is_capitalised(line.speaker) for line in named) > len(named) / 2
    are_sentences = speeches.total() > 0.6 * len(named)
    stand_alone = sum(not line.text for line in named) >= len(named) / 3
    mentioned = set(re.findall(r"\w+", key(" ".join(line.text for line in lines))))

    def judge(line: Turn, before: Turn) -> Head:
        name, is_capitalised = key(line.speaker), _is_capitalised(line.speaker)
        words, is_rare = re.findall(r"[\w.']+", name) or [name], counts[name] == 1
        if (
            stand_alone
            and before.speaker
            and not before.text
            and line.text
            and not line.follows_gap
        ):
            return Head.WORDS  # under a name on a line of its own
        if name in BYSTANDERS or name in map(key, hints.players):
            return Head.SPEAKER
        if name in OPENERS and (is_rare or name not in SURNAMES):
            return Head.WORDS
        if words[0] in OPENERS and not is_capitalised and (is_rare or words[0] not in SURNAMES):
            return Head.WORDS
        if are_marked and line.is_marked and name not in LABELS and len(words) <= 12:
            return Head.SPEAKER
        if words[0] in LABELS or (is_rare and len(words) <= 3 and LABELS.intersection(words)):
            return Head.LABEL if line.speaker[0].isupper() or len(words) == 1 else Head.WORDS
        if words[0] in PERHAPS_LABELS and (
            2 * speeches[name] < counts[name] or name[-1].isdecimal()
        ):
            return Head.LABEL
        if not is_capitalised and len(words) > (4 if is_rare else 6):
            return Head.WORDS
        if not is_rare:
            return Head.SPEAKER
        looks_odd = not is_capitalised and (are_capitalised or len(words) > 2)
        may_be_wrapped = _UNFINISHED.search(before.text) or (
            before.text[-1:].isalpha() and (looks_odd or re.fullmatch(ROLE, name))
        )
        if are_sentences and may_be_wrapped and line is not named[0]:
            return Head.WORDS if hints.players else Head.DOUBTFUL
        is_outside = regular and not regular[0] < line.line < regular[-1]
        is_value = not speeches[name] and (are_sentences or not re.search(" [a-z]", line.text))
        may_be_label = is_outside and is_value and words[0] not in mentioned
        return Head.DOUBTFUL if looks_odd or may_be_label else Head.SPEAKER

    pairs = pairwise([Turn(0, "", "", ""), *lines])
    return [judge(line, before) if line.speaker else Head.WORDS for before, line in pairs]


def _is_capitalised(head: str) -> bool:
    """Whether it is written as a name is. Many scripts have no capitals."""
    words = [word for word in head.split() if word not in PARTICLES and "'" not in word[:2]]
    return len(words) <= 7 and not any(word[0].islower() for word in words)
