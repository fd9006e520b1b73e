"""MafiaScope (Karpov): Mafia between LLMs, who were asked in private whom they suspect."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from multimind.corpora.days import CARDS, Day, Member, Turn, day_records
from multimind.corpora.files import Notes, expect, parse_json, read_text
from multimind.corpora.vocabulary import key
from multimind.game import GameRecord, InputError, Source

LOG, PROBES = "game.jsonl", "introspection.jsonl"
OPENING = re.compile(r'\{(?:(?=.*"game_id"\s*:)(?=.*"kind"\s*:\s*")|.*"kind"\s*:\s*"setup")')
_VICTIM = {"night_kill": "victim", "day_eliminate": "eliminated"}
_SIGNS = {"suspects": 1, "distrusts": 1, "trusts": -1}

Event = dict[str, Any]
# {(round, message): {observer: {player: what the observer answered about that player}}}
Answers = dict[tuple[float, float], dict[str, dict[str, Event]]]


class Impression(NamedTuple):
    """How much a player thinks that another suspects it: from -1 (trust) to 1."""

    game: str
    heard: int  # statements of that day
    player: str
    other: str
    suspected: float


def read_mafiascope(path: Path, notes: Notes) -> Iterator[GameRecord]:
    """The days of one `game.jsonl`, with the suspicions in the file beside it, if there is one."""
    events = _events(path, notes)
    setup = next((event for event in events if event.get("kind") == "setup"), {})
    if any(event.get("forked_from") for event in events):
        return notes.add("forks of another game, skipped")
    if key(setup.get("game_type") or "mafia") != "mafia":
        return notes.add("games that are not Mafia, skipped")
    if not key(setup.get("language") or "en").startswith("en"):
        return notes.add("games that are not in English, skipped")
    members = [_member(each) for each in expect(setup.get("players"), list, "the setup's players")]
    days = _days(events, _answers(path, "suspicion_ranking", notes), notes)
    notes.add("games that ended before their first day", not days)
    yield from day_records(path.resolve().parent.name, Source.LLM, members, days, notes)


def read_impressions(folder: Path) -> Iterator[Impression]:
    """The `social_map` answers in one game's folder. Names are in lower case."""
    answers, heard = _answers(folder / LOG, "social_map", Notes()), defaultdict[str, int](int)
    for event in filter(_is_speech, _events(folder / LOG, Notes())):
        day = f"{folder.name}/day{_number(event.get('round')):.0f}"
        heard[day] += 1
        for player, others in answers.get(_moment(event, "msg_seq"), {}).items():
            for other, answer in others.items():
                sure = min(_number(answer.get("confidence")), 100) / 100
                sign = _SIGNS.get(key(answer.get("attitude")), 0)
                yield Impression(day, heard[day], player, other, sign * sure)


def _events(path: Path, notes: Notes) -> list[Event]:
    lines, events = read_text(path, notes).split("\n"), []
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                events.append(expect(parse_json(line), dict, "an event"))
        except InputError as error:
            if number < len(lines) or not events:
                raise InputError(f"line {number} is not an event ({error})") from None
            notes.add("logs that stop in the middle of a line, read up to it")
    return events


def _member(player: object) -> Member:
    about = expect(player, dict, "each player")
    name = expect(about.get("name"), str, "a player's name").strip()
    return Member(name, CARDS.get(key(about.get("role"))), str(about.get("model") or "llm"))


def _is_speech(event: Event) -> bool:
    text = event.get("response")
    spoken = isinstance(text, str) and not text.startswith("ERROR")
    return event.get("kind") == "day_discuss" and spoken


def _days(events: list[Event], answers: Answers, notes: Notes) -> list[Day]:
    days: dict[int, Day] = {}
    dead: set[str] = set()
    for event in events:
        kind = str(event.get("kind"))
        if kind in _VICTIM:
            dead.add(key(event.get(_VICTIM[kind])))
        if kind not in ("day_discuss", "vote_tally"):
            continue
        if not (number := int(_number(event.get("round")))):
            raise InputError(f"a {kind} event has no round")
        if number not in days:
            days[number] = Day(number, frozenset(dead))
        if kind == "vote_tally":
            votes = expect(event.get("votes") or {}, dict, f"round {number}: votes")
            days[number].votes = {key(voter): key(target) for voter, target in votes.items()}
        elif _is_speech(event):
            scores = {
                observer: {name: _number(answer.get("score")) for name, answer in about.items()}
                for observer, about in answers.get(_moment(event, "msg_seq"), {}).items()
            }
            days[number].talk.append(Turn(key(event.get("player")), event["response"], scores))
        else:
            notes.add("turns in which the LLM failed, skipped")
    return list(days.values())


def _moment(event: Event, message: str) -> tuple[float, float]:
    return _number(event.get("round")), _number(event.get(message))


def _answers(log: Path, probe: str, notes: Notes) -> Answers:
    """Probes are only ever labels, so nothing that is wrong with them stops the reading."""
    answers: Answers = defaultdict(dict)
    if not (path := log.with_name(PROBES)).is_file():
        return answers
    try:
        asked = _events(path, notes)
    except InputError as error:
        notes.add(f"{path} is left out, as {error}")
        return answers
    for event in asked:
        if (event.get("probe_id"), event.get("phase")) == (probe, "day_discuss"):
            about = _by_player(event.get("answer_parsed"))
            notes.add("private answers that cannot be read, marked missing", not about)
            answers[_moment(event, "public_msg_seq")][key(event.get("player_name"))] = about
    return answers


def _by_player(answer: object) -> dict[str, Event]:
    """An answer is a list with an entry for each player. An LLM may wrap it in an object."""
    if isinstance(answer, dict):
        answer = next((value for value in answer.values() if isinstance(value, list)), None)
    entries = answer if isinstance(answer, list) else []
    return {
        key(each["player"]): each for each in entries if isinstance(each, dict) and "player" in each
    }


def _number(value: object) -> float:
    """An LLM may write 7 or "7". Anything else counts for nothing."""
    return float(str(value)) if re.fullmatch(r"\d{1,9}(?:\.\d+)?", str(value)) else 0.0
