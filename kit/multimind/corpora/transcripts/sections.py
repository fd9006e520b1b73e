"""Finds the games in typed lines or a sheet's rows, and keeps what was secret out of them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby

from multimind.corpora.files import MARKUP, Notes, visible_length
from multimind.corpora.transcripts.layouts import EVERYONE, TIME
from multimind.corpora.transcripts.turns import SECRET, TITLE, Turn, is_speech

from multimind.game import InputError, Role

MAX_LINES = 50_000  # of a game
LEAD = re.compile(rf"(?:[-*•] |>>? |\d{{1,5}}[.)]? )?(?:(?P<stamp>{TIME}) ?[-–—|:,;]? ?)?", re.I)
ROLE = "(?:" + "|".join([*Role, "minion|mason|drunk|tanner|hunter|doppelg[aä]nger|wolf"]) + ")"
NEW_GAME = re.compile(
    r"(?i)(?:(?:game|match) ?#?|(?=\w+ game\b))(?P<game>\d{1,4}|one|two|three|four|five|six|seven"
    r"|eight|nine|ten|(?<= )[a-h]|(?:first|second|third|fourth|fifth|new|next) game)(?: ?[-–—:,(].*)?"
)
HEADINGS = {
    "day": r"(?:the )?(?:day(?:time)?|discussion|talk|transcript)(?: phase)?(?: \d+)?"
    r"|(?:round|day|page|part) (?:\d+|one|two|three|four|five)(?: of \d+)?",
    "night": r"(?:the )?night(?: phase| actions?| moves?| \d+)?",
    "list": r"(?!i |we )(?:[\w'’]+ ){0,2}(?:roles?|cards|votes?|voting|results?|reveal|outcome|key"
    r"|players|cast|notes|participants|attendees|answers|scores?|summary|debrief)(?: \(?\w+){0,3}",
}
APPENDED_LIST = rf"\n\n[#=* ]{{0,9}}{HEADINGS['list']}[:=* ]{{0,9}}\n[\s\S]*"
# As in `Ann: Seer`, `Bo - Robber (took Cy)` and `Cy was the Werewolf.`
_CARD = rf"(?i)(?:was )?(?:the |an? )?{ROLE}(?:\.?$| ?[-–—→>(,/;](?!.*\b(?:i|you)\b))"


def public_games(lines: Iterable[Turn], notes: Notes) -> Iterator[list[Turn]]:
    """Each game's lines, without headings or what is listed under them, and whispers marked."""
    games: dict[str, list[Turn]] = {}
    game, repeats = "", Counter[str]()
    for line in lines:
        if new := NEW_GAME.fullmatch(_title(line)):
            game = new["game"] + "+" * repeats[new["game"]]
            repeats[new["game"]] += 1
            notes.characters[MARKUP] += visible_length(line.whole)
            continue
        games.setdefault(name := line.game or game, []).append(line._replace(game=name))
        if len(games[name]) > MAX_LINES:
            raise InputError(f"the talk is past the limit of {MAX_LINES:,} lines a game")
    for talk in games.values():
        # Only where some lines are to everyone does `to` say who can hear, and not who is meant.
        audiences = {line.to for line in talk if line.to}
        some = {to for to in audiences if not re.fullmatch(EVERYONE, to, re.I)}
        yield [
            line._replace(is_private=True) if line.to in some and some < audiences else line
            for line in _outside_lists(talk, notes)
        ]


def _outside_lists(lines: list[Turn], notes: Notes) -> Iterator[Turn]:
    """The night lasts until the next heading, and a list such as `Roles` until talk goes on."""
    cards = _listed_cards(lines)
    headings = [_heading(line, place + 1 in cards) for place, line in enumerate(lines)]
    section, has_begun, hidden, is_open = "day", False, dict[str, Turn](), "day" not in headings
    for place, (line, heading) in enumerate(zip(lines, headings, strict=True)):
        if heading:
            section, hidden = heading, {}
            notes.skip(TITLE, line.whole)
            continue
        is_said = bool(line.speaker) and not _is_card(line)
        is_sentence = is_said and (is_speech(line.text) or len(line.text.split()) > 3)
        is_apart = (
            is_said and line.follows_gap and bool(hidden) and not lines[place - 1].follows_gap
        )
        goes_on = is_apart or (is_sentence and (not has_begun or line.speaker in hidden))
        if goes_on if section == "list" else is_apart and is_open and not has_begun:
            section = "day"
        if section == "day" and place not in cards:
            has_begun = has_begun or is_sentence
            yield line
        else:
            notes.skip(SECRET, line.whole)
            hidden[line.speaker] = line
    if "night" in headings and is_open and not has_begun and hidden:
        raise InputError("all of it stands under `Night`: put a line `Day` before the public talk")


def _heading(line: Turn, is_above_cards: bool) -> str:
    """The line's key in HEADINGS, if it is one. A list's heading has to be set off from the talk."""
    title = "" if line.speaker and line.text else _title(line)
    kind = next((kind for kind in HEADINGS if re.fullmatch(HEADINGS[kind], title, re.I)), "")
    is_set_off = line.follows_gap or is_above_cards or line.speaker or title != line.text
    return kind if kind != "list" or (is_set_off and not line.whole.endswith(".")) else ""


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
    return not line.is_marked and bool(re.match(_CARD, value[:200]))


def _title(line: Turn) -> str:
    return LEAD.sub("", line.whole[:200], 1).strip("#=-–—*_~[]():. ")
