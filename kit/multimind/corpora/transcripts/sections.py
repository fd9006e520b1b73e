"""Finds the games in typed lines or a sheet's rows, and keeps what was secret out of them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby

from multimind.corpora.files import Notes
from multimind.corpora.transcripts.layouts import fits, pattern
from multimind.corpora.transcripts.turns import SECRET, TITLE, Turn
from multimind.game import InputError

MAX_LINES = 50_000  # of a game


def public_games(lines: Iterable[Turn], notes: Notes) -> Iterator[list[Turn]]:
    """Each game's lines, without headings or what is listed under them, and whispers marked."""
    games: dict[str, list[Turn]] = {}
    game, repeats = "", Counter[str]()
    for line in lines:
        if new := pattern("game").fullmatch(_title(line)):
            repeats[game := new["game"]] += 1
            game += f" ({repeats[game]})" if repeats[game] > 1 else ""
            notes.add_markup(line.whole)
            continue
        games.setdefault(name := line.game or game, []).append(line._replace(game=name))
        if len(games[name]) > MAX_LINES:
            raise InputError(f"the talk is past the limit of {MAX_LINES:,} lines a game")
    for talk in games.values():
        # Only where some lines are to everyone does `to` say who can hear, and not who is meant.
        public = {line.to for line in talk if fits("everyone", line.to)}
        yield [
            line._replace(is_private=True) if public and line.to and line.to not in public else line
            for line in _outside_lists(talk, notes)
        ]


def _outside_lists(lines: list[Turn], notes: Notes) -> Iterator[Turn]:
    """The night lasts until the day, and a list such as `Roles` until the talk goes on."""
    cards = _listed_cards(lines)
    headings = [_heading(line, place + 1 in cards) for place, line in enumerate(lines)]
    section, listed, has_begun, has_day = "day", set[str](), False, "day" in headings
    for place, (line, heading) in enumerate(zip(lines, headings, strict=True)):
        if heading:
            section, listed = heading, set()
            notes.skip(TITLE, line.whole)
            continue
        is_sentence = bool(pattern("speech").search(line.text))
        if line.speaker and section != "day" and not _is_card(line):
            is_apart = line.follows_gap and bool(listed) and not lines[place - 1].follows_gap
            is_again = line.speaker in listed
            is_talk = (is_sentence and is_again) if has_begun else (is_sentence or is_again)
            ends_night = is_apart and not has_begun and not has_day
            if ends_night or (section == "list" and (is_apart or is_talk)):
                section = "day"
        if section == "day" and place not in cards:
            has_begun |= bool(line.speaker) and (is_sentence or len(line.text.split()) > 4)
            yield line
        else:
            notes.skip(SECRET, line.whole)
            listed.add(line.speaker)
    if "night" in headings and listed and not has_begun and not has_day:
        raise InputError("all of it stands under `Night`: put a line `Day` before the public talk")


def _heading(line: Turn, is_above_cards: bool) -> str:
    """`day`, `night` or `list` if the line is such a heading, and not the end of a sentence."""
    title = "" if (line.speaker and line.text) or line.whole.endswith(".") else _title(line)
    kind = next((kind for kind in ("day", "night", "list") if fits(kind, title)), "")
    is_set_off = line.follows_gap or is_above_cards or line.speaker or title != line.text
    return kind if is_set_off or (kind != "list" and title[:1].isupper()) else ""


def _listed_cards(lines: list[Turn]) -> set[int]:
    """Where three or more players' roles open or close the talk, or are set apart from it."""
    found: set[int] = set()
    for are_cards, group in groupby(range(len(lines)), lambda place: _is_card(lines[place])):
        run = list(group)
        is_apart = run[0] == 0 or lines[run[0]].follows_gap or not lines[run[0] - 1].speaker
        if are_cards and len(run) > 2 and (is_apart or run[-1] == len(lines) - 1):
            found.update(run)
    return found


def _is_card(line: Turn) -> bool:
    value = line.text if line.speaker else re.split(r"[-–—=,] ?| was ", line.text, maxsplit=1)[-1]
    return not line.is_marked and bool(pattern("card").match(value[:200]))


def _title(line: Turn) -> str:
    return pattern("lead").sub("", line.whole[:200], 1).strip("#=-–—*_~[]():. ")
