"""Captions, as WebVTT or SubRip. A cue names its speaker by a voice tag, or as typed text does."""

import html
import io
import re
from collections.abc import Iterator

from multimind.corpora.files import Notes
from multimind.corpora.transcripts.turns import Hints, Turn, check_length, tidy
from multimind.corpora.transcripts.typed import best_style, typed_turns

from multimind.game import InputError

MAX_CUES = 20_000
START = re.compile(r"\s{0,99}(?:(?P<vtt>WEBVTT)\b|\d+ *\n[\d:,.]{9,13} +--> )", re.I)
_TIMING = re.compile(r"^[\d:,. \t]{3,20}-->", re.M)
_VOICE = re.compile(r"<v(?:\.[\w.-]{1,60})? ([^<>\n]{1,200})>")
_MARKUP = re.compile(r"</?(?:[cibuv]|font|ruby|rt|lang|\d\d:)\b[^<>]{0,200}>|\{\\an\d\}")


def caption_turns(text: str, hints: Hints, notes: Notes) -> Iterator[Turn]:
    cues = _cues(text)
    if any(_VOICE.search(cue) for _, cue in cues):
        return _by_voice(cues)
    lines = [(number, _plain(line)) for number, cue in cues for line in cue.split("\n")]
    style, named = best_style([line for _, line in lines[:200]])
    if not named:
        raise InputError("these captions do not say who speaks: begin each turn with `Name:`")
    return typed_turns(lines, hints, notes, style)


def _cues(text: str) -> list[tuple[int, str]]:
    """Each with the line of its timing."""
    import webvtt

    if text.count("-->") > MAX_CUES:
        raise InputError(f"the captions are past the limit of {MAX_CUES:,} cues")
    start = START.match(text)
    kind = "vtt" if start and start["vtt"] else "srt"
    timings = [n for n, line in enumerate(text.split("\n"), 1) if _TIMING.match(line)]
    try:
        captions = webvtt.from_buffer(io.StringIO(text.strip()), format=kind).captions
    except Exception as error:  # the library has no one error for a broken file
        raise InputError(f"the captions cannot be read ({error})") from None
    # The library passes over a cue that it cannot read. That is right only if the cue is empty.
    empty = re.findall(r"-->[^\n]{0,200}(?:\n[ \t]*(?:\n|\Z)|\Z)", text)
    if not len(timings) - len(empty) <= len(captions) <= len(timings):
        raise InputError(
            f"only {len(captions)} of its {len(timings)} cues can be read: each needs a blank line "
            "before it, and times such as 00:01:02.500"
        )
    return [(line, caption.raw_text) for line, caption in zip(timings, captions, strict=False)]


def _by_voice(cues: list[tuple[int, str]]) -> Iterator[Turn]:
    """A sentence that runs over several cues is one statement."""
    turn = None
    for line, cue in cues:
        untagged, *parts = _VOICE.split(cue)
        voices = [(turn.speaker if turn else "", untagged), *zip(parts[::2], parts[1::2])]  # noqa: B905
        for place, (voice, words) in enumerate(voices):
            name, words = _plain(voice), _plain(words)
            if not name or not words or re.fullmatch(r"\[[^\]]*\]", words):
                continue
            if turn and turn.speaker == name and (place == 0 or turn.text[-1] not in '.!?…"”'):
                turn = turn._replace(text=f"{turn.text} {words}")
                check_length(turn.line, len(turn.text))
                continue
            if turn:
                yield turn
            turn = Turn(line, name, words)
    if turn:
        yield turn


def _plain(text: str) -> str:
    return tidy(html.unescape(_MARKUP.sub("", text))).removeprefix(">> ")
