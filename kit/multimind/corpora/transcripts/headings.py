"""Finds the lines that may begin a new part of the talk. Their shape decides, not their words."""

from collections.abc import Collection
from typing import NamedTuple

from multimind.corpora.transcripts.labels import first_names, has_word, judge, undecorated, words_of
from multimind.corpora.transcripts.layouts import fits, occurs, pattern
from multimind.corpora.transcripts.turns import Label, Turn
from multimind.corpora.vocabulary import key

NO_LINE = Turn(0, "", "", "")


class Heading(NamedTuple):
    label: Label | None
    depth: int  # Markdown's 1 to 6, and from 7 for any other
    may_be_talk: bool  # the rest of the statement above


def find_headings(lines: list[Turn]) -> dict[int, Heading]:
    """The headings, by their place among the lines."""
    named = [line for line in lines if line.speaker]
    names, talkers = first_names(named), {key(line.speaker) for line in named if line.text}
    stand_alone = sum(not line.text for line in named) >= len(named) / 3
    is_casual = not any(line.is_marked or occurs("finished", line.text) for line in named[:9])
    found: dict[int, Heading] = {}
    rounds_nest = False  # as they do if `Round 1` comes straight after `Night`
    padded = [NO_LINE, *lines, NO_LINE]
    for place, (before, line, after) in enumerate(zip(padded, lines, padded[2:], strict=False)):
        if line.speaker and line.text and not _names_a_part(line):
            continue
        title = title_of(line)
        if not words_of(title) or key(title) in talkers or _is_direction(line, after, names):
            continue
        label, above = judge(title, names), found.get(place - 1)
        is_known, is_set_off = not label or label.is_private, fits("remark", line.text)
        if line.speaker:  # `Phase: night` or `Wolf den:`, but not a name with its words below
            is_list = label and label.is_private and not has_word("unheard", title)
            is_heading = (
                line.text or is_list or (after.speaker and not (stand_alone and after.text))
            )
        elif is_set_off:
            is_heading = line.whole[0] == "#" or _is_narration(title, 8)
        elif above:
            is_listed = above.label and not line.follows_gap and not is_known
            is_heading = not is_listed and _stands_out(NO_LINE, line, after, is_known)
        else:
            needs_no_stop = is_known or (is_casual and bool(before.speaker))
            is_heading = _stands_out(before, line, after, is_known, needs_no_stop)
        if not is_heading:
            continue
        goes_on = occurs("finished", line.text) or not line.follows_gap
        may_be_talk = goes_on and not (line.speaker or is_set_off or is_known or after is NO_LINE)
        is_round = has_word("round|turn|part", title) and not has_word("day", title)
        rounds_nest |= bool(is_round and above and above.label and above.label.is_private)
        depth = len(line.whole) - len(line.whole.lstrip("#"))
        found[place] = Heading(label, depth or (8 if is_round and rounds_nest else 7), may_be_talk)
    return found


def title_of(line: Turn) -> str:
    return undecorated(pattern("lead").sub("", line.whole[:200], 1))


def is_speech(line: Turn) -> bool:
    return occurs("speech", line.text)


def _names_a_part(line: Turn) -> bool:
    """Whether it reads like `Phase: night`. In captions, `Room 12` may be a speaker."""
    is_said = occurs("speech" if line.is_marked else "pronoun", line.text)
    return fits("part", line.speaker) and not is_said


def _stands_out(
    before: Turn, line: Turn, after: Turn, is_known: bool, needs_no_stop: bool = False
) -> bool:
    """Whether a line with no speaker and no markup reads as a heading, and not as more talk."""
    title, has_ended = title_of(line), fits(r".*{finished}|{remark}", before.text[-200:])
    if before.speaker and not before.text:
        return False
    is_whole = line.follows_gap or bool(after.speaker) or not words_of(after.text)
    if has_ended and is_whole and occurs("narration", title):
        return True
    if occurs("finished", line.text):
        return line.follows_gap and _is_narration(title, 5)
    is_capital = title[0].isupper() and not occurs("unfinished", before.text)
    begins = has_ended or (is_capital and needs_no_stop)
    is_phrase = is_known or (is_whole and not (is_speech(line) or occurs("unfinished", title)))
    return (line.follows_gap or (begins and is_phrase)) and _is_narration(title, 8)


def _is_narration(title: str, most_words: int) -> bool:
    """Whether it is in nobody's voice, and is short or speaks of secrets."""
    is_short = len(title.split()) <= most_words or has_word("{unheard}|{night}|{wolves}", title)
    return is_short and not occurs("pronoun", title)


def _is_direction(line: Turn, after: Turn, names: Collection[str]) -> bool:
    """Whether it is a notice, a sound or one player's gesture, after which the talk goes on."""
    if fits("{notice}|<\\w+>.*</.*|<!--.*|```.*", line.whole) or (
        line.is_marked and fits("arrival", line.text)
    ):
        return True
    players = [word for word in words_of(line.text) if word in names]
    is_gesture = fits("gesture", line.text) and players == list(words_of(line.text)[:1])
    is_gesture &= bool(after.speaker) or fits("remark", after.text)
    is_gesture &= list(words_of(after.speaker)[:1]) != players  # or it may be about their words
    is_sound = line.text.startswith(tuple("[(*_")) and has_word("manner", line.text)
    return (is_gesture or is_sound) and not has_word("{private}|{hearer}|{moving}", line.text)
