"""Captions, as WebVTT or SubRip. A cue names its speaker by a voice tag, or as typed talk does."""

import html
import io
import math
import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from multimind.corpora.files import Notes, tidy, visible_length
from multimind.corpora.transcripts.layouts import pattern
from multimind.corpora.transcripts.turns import Hints, Turn
from multimind.corpora.transcripts.typed import best_style, parse_line, typed_turns
from multimind.game import InputError

MAX_CUES = 20_000
START = re.compile(r"\s{0,99}(?:WEBVTT\b|\d+ *\n[\d:,.]{9,13} +--> )", re.I)
MAX_ROLLING = 4  # lines on the screen
PAUSE = 0.5  # seconds, after which the same words were said again
_VOICE = re.compile(r"<v(?:\.([\w.-]{1,60}))? ([^<>\n]{1,200})>")
_STYLE = re.compile(r"</?(?:[cibu]|font|ruby|rt|lang|\d\d:)\b[^<>]{0,200}>|</v>|\{\\an\d\}")
_BLANK_FIRST_LINE = re.compile(r"^(.{1,30}-->.*\n)\n(?!\n|.*-->|.*\n.*-->|NOTE\b|\Z)", re.M)


def caption_turns(text: str, hints: Hints, notes: Notes) -> Iterator[Turn]:
    cues = _cues(text)
    lines = list(_voices(cues) if _VOICE.search(text) else _named_lines(cues))
    if not any(line.speaker for line in lines):
        raise InputError("these captions do not say who speaks: begin each turn with `Name:`")
    notes.add_markup(text, less=sum(visible_length(line.whole) for line in lines))
    return (turn._replace(is_marked=True) for turn in typed_turns(lines, hints, notes))


def _cues(text: str) -> list[tuple[int, str]]:
    """The line and the text of each cue that has any."""
    import webvtt

    if text.count("-->") > MAX_CUES:
        raise InputError(f"the captions are past the limit of {MAX_CUES:,} cues")
    kind = "vtt" if text.lstrip()[:6].upper() == "WEBVTT" else "srt"
    text = _BLANK_FIRST_LINE.sub("\\1<c></c>\n", text)  # or the library would end the cue there
    try:
        captions = webvtt.from_buffer(io.StringIO(text.strip()), format=kind).captions
    except Exception as error:  # the library has no one error for a broken file
        raise InputError(f"the captions cannot be read ({error})") from None
    # The library passes over a block that it cannot read, so we count those that have words.
    texts = list(_new_words([caption for caption in captions if caption.raw_text.strip()]))
    lines: list[int] = []
    comments = []
    for has_text, rows in groupby(enumerate(text.split("\n"), 1), lambda row: bool(row[1].strip())):
        numbers, block = zip(*rows, strict=True)
        timings = "".join(block).count("-->")
        is_note = not timings and re.match("WEBVTT|NOTE|STYLE|REGION", block[0].lstrip())
        if is_note and (comment := pattern("comment").fullmatch(" ".join(block))):
            comments.append((numbers[0], f"[{comment[1]}]"))  # which may be a heading
        if has_text and not is_note and "-->" not in block[-1]:
            lines += numbers[-1:] * max(timings, 1)
    if len(texts) != len(lines):
        raise InputError(
            f"only {len(texts)} of its {len(lines)} cues can be read: each needs a blank line "
            "before it, none inside it, and times such as 00:01:02.500"
        )
    return sorted([*zip(lines, texts, strict=True), *comments], key=lambda cue: cue[0])


def _new_words(captions: list[Any]) -> Iterator[str]:
    """Each cue's text, less what was still on the screen: captions roll, grow or light up words."""
    shown, until = list[str](), -math.inf
    for caption in captions:
        lines = list(filter(None, map(tidy, _STYLE.sub("", caption.raw_text).split("\n"))))
        text = "\n".join(lines)
        if _seconds(caption.start_time) - until < PAUSE:
            ends = ("\n".join(shown[-count:]) for count in range(MAX_ROLLING, 0, -1))
            again = (end for end in ends if f"{text} ".startswith((f"{end} ", f"{end}\n")))
            text = text.removeprefix(next(again, ""))
        shown, until = lines, _seconds(caption.end_time)
        yield text


def _seconds(time: Any) -> float:
    return time.in_seconds() + time.milliseconds / 1000


def _named_lines(cues: list[tuple[int, str]]) -> Iterator[Turn]:
    style, _ = best_style([_plain(cue) for _, cue in cues[:200]])
    for number, cue in cues:
        for place, line in enumerate(filter(None, map(_plain, cue.split("\n")))):
            turn = parse_line(number, line, style)._replace(is_marked=place == 0)
            found = (
                pattern("whole_name").fullmatch(line) if style == "colon" and not place else None
            )
            yield turn._replace(speaker=found[1], text=found[2], note="") if found else turn


def _voices(cues: list[tuple[int, str]]) -> Iterator[Turn]:
    """Each voice's words. They have no speaker where they go on with that voice's sentence."""
    unfinished = ""
    for line, cue in cues:
        parts = [_plain(part or "") for part in ["", "", *_VOICE.split(cue)]]
        for style, name, words in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
            if words:
                speaker = "" if name == unfinished and not style else name
                turn = Turn(line, speaker, words, speaker + words, note=style)
                yield turn._replace(is_marked=bool(speaker))
                unfinished = "" if words[-1] in '.!?…"”。' else name or unfinished


def _plain(text: str) -> str:
    return tidy(html.unescape(_STYLE.sub("", text))).removeprefix(">> ")
