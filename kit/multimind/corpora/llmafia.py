"""LLMafia (Eckhaus, Berger and Stanovsky): Mafia between people in typed chat, with one LLM."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from multimind.corpora.days import MOST_DAYS, Day, Member, Turn, day_records
from multimind.corpora.files import Notes, expect, parse_json, read_text
from multimind.corpora.vocabulary import key
from multimind.game import GameRecord, InputError, Role, Source

CHAT, ANNOUNCEMENTS, CONFIG = "public_daytime_chat.txt", "public_manager_chat.txt", "config.json"
MANAGER = "game-manager"
_MESSAGE = re.compile(r"\s*\[(\d\d?):(\d\d):(\d\d)\]\s([^:]{1,100}):(.*)")
_DAY = 24 * 3600  # seconds


class Message(NamedTuple):
    time: int  # in seconds
    speaker: str
    text: str


def read_llmafia(chat: Path, notes: Notes) -> Iterator[GameRecord]:
    """The days of one game, from its daytime chat and the two files beside it."""
    for name in (ANNOUNCEMENTS, CONFIG):
        if not chat.with_name(name).is_file():
            raise InputError(f"an LLMafia game needs its {name} in the same folder")
    try:
        config = expect(parse_json(read_text(chat.with_name(CONFIG), notes)), dict, "it")
        members = [_member(each) for each in expect(config.get("players"), list, "players")]
    except InputError as error:
        raise InputError(f"its {CONFIG}: {error}") from None
    days = _days(_messages(chat, notes), _messages(chat.with_name(ANNOUNCEMENTS), notes), notes)
    notes.add("games that ended before their first day", not days)
    yield from day_records(chat.resolve().parent.name, Source.PEOPLE, members, days, notes)


def _member(player: object) -> Member:
    about = expect(player, dict, "each player")
    return Member(
        expect(about.get("name"), str, "a player's name").strip(),
        Role.WEREWOLF if about.get("is_mafia") else Role.VILLAGER,
        "llm" if about.get("is_llm") else "person",
    )


def _messages(path: Path, notes: Notes) -> list[Message]:
    """A line with no time stamp belongs to the message before it."""
    found: list[tuple[int, str, list[str]]] = []
    for line in filter(str.strip, read_text(path, notes).split("\n")):
        if match := _MESSAGE.match(line):
            time = 3600 * int(match[1]) + 60 * int(match[2]) + int(match[3])
            found.append((time, key(match[4]), [match[5].strip()]))
        elif found:
            found[-1][2].append(line.strip())
        else:
            notes.add("lines before a chat's first message, skipped")
    return [Message(time, speaker, "\n".join(lines)) for time, speaker, lines in found]


def _days(chat: list[Message], announcements: list[Message], notes: Notes) -> list[Day]:
    """A day is the talk up to a call for the vote, and the votes that follow.

    What is typed during a vote is left out, and so are the old lines that a restarted game
    prints again.
    """
    dawns = [each.time for each in announcements if "it's daytime" in key(each.text)]
    if not dawns:
        raise InputError(f"its {ANNOUNCEMENTS} announces no daytime")

    def clock(time: int) -> int:
        """Seconds since the first dawn, even across midnight."""
        return (time - dawns[0] + _DAY // 2) % _DAY - _DAY // 2

    deaths = {
        out[1]: clock(each.time)
        for each in reversed(announcements)
        if (out := re.match(r"(.+?) was voted out", key(each.text)))
    }
    days: list[Day] = []
    said: list[Message] = []
    last_call = -1

    def end_day() -> None:
        dawn = min((t for t in map(clock, dawns) if t > last_call), default=last_call + 1)
        talk = [Turn(m.speaker, m.text) for m in said if not days or clock(m.time) > last_call]
        notes.add("lines of an earlier day that are printed again, skipped", len(said) - len(talk))
        dead = frozenset(name for name, time in deaths.items() if time <= dawn)
        days.append(Day(len(days) + 1, dead, talk))
        said.clear()

    for message in chat:
        if len(days) > MOST_DAYS:
            break
        if message.speaker != MANAGER:
            said.append(message)
        elif key(message.text).startswith("daytime has ended"):
            end_day()
            last_call = clock(message.time)
        elif days and (vote := re.match(r"(.+?) voted for (.+)", key(message.text))):
            days[-1].votes[vote[1]] = vote[2]
            notes.add("lines typed during a vote, skipped", len(said))
            said.clear()
    if said and any(clock(dawn) > last_call for dawn in dawns):  # the game stopped before the vote
        end_day()
    return days
