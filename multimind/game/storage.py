"""Game records as JSON Lines, one game a line. `docs/formats.md` describes the format."""

import json
import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import fields
from pathlib import Path
from typing import Any

from multimind.formats import check_format, replacing
from multimind.game.errors import InputError, member
from multimind.game.night import NightMove
from multimind.game.record import GameRecord, Lapse, Source, Thought, Usage
from multimind.game.roles import Role, Rules, Team
from multimind.game.statement import Act, Action, Emotion, Question, Report, Statement, Topic

FORMAT = 1


def to_json(record: GameRecord) -> str:
    """A record as one line, with its format's version."""
    data = {"format": FORMAT} | _fields(record)
    if record.earlier is None:
        del data["earlier"]
    if record.usage:  # an empty `given_up` is left out
        data["usage"] = [u[:5] if u and not any(u[5:]) else u for u in record.usage]
    # NumPy integers are legal seats, and are all that `default` ever gets besides dataclasses.
    return json.dumps(data, separators=(",", ":"), default=plain)


def from_json(line: str | bytes) -> GameRecord:
    """A record from one line of a games file."""
    try:
        data = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise InputError(f"not valid JSON, or cut short ({error})") from None
    return from_dict(data)


def from_dict(data: Any) -> GameRecord:
    """A record from parsed JSON."""
    if not isinstance(data, dict) or "format" not in data:
        raise InputError("not a game record: it has no format number")
    check_format("the record", data["format"], FORMAT)
    values = {}
    for name, parse in _PARSERS.items():
        if data.get(name) is None and name in ("id", "source", "players", "statements"):
            raise InputError(f"the record has no {name}")
        try:
            values[name] = _maybe(parse)(data.get(name))
        except (TypeError, LookupError, ValueError, AttributeError, OverflowError) as error:
            raise InputError(f"the record's {name} cannot be read: {error}") from None
    return GameRecord(**values)


def save_records(records: Iterable[GameRecord], path: str | Path) -> None:
    """Write the records. An earlier file is replaced only once all are written."""
    with replacing(path) as partial, partial.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(to_json(record) + "\n" for record in records)


def load_records(path: str | Path) -> Iterator[GameRecord]:
    """The records of a file, one at a time."""
    with open(path, "rb") as file:
        for number, line in enumerate(file, 1):
            if line.strip():
                try:
                    yield from_json(line)
                except InputError as error:
                    raise InputError(f"{path}, line {number}: {error}") from None


def _fields(value: Any) -> dict[str, Any]:
    return {field.name: getattr(value, field.name) for field in fields(value)}


def plain(value: Any) -> Any:
    if not isinstance(value, Statement | NightMove):
        return value.item()
    return {k: v for k, v in _fields(value).items() if v or k not in ("asks", "denies")}


def _maybe(parse: Callable[[Any], Any]) -> Callable[[Any], Any]:
    return lambda value: None if value is None else parse(value)


def _each(parse: Callable[[Any], Any]) -> Callable[[Any], Any]:
    def parse_all(values: Any) -> tuple[Any, ...]:
        if not isinstance(values, list):
            raise TypeError(f"expected a list, not {type(values).__name__}")
        return tuple(map(parse, values))

    return parse_all


def _role(name: str) -> Role:
    return member(Role, name)


def _share(value: float) -> float:
    if not (math.isfinite(value) and 0 <= value <= 1):
        raise ValueError(f"{value} is not a probability")
    return value


def _usage(values: list[Any]) -> Usage:
    usage = Usage(*values)
    return usage._replace(given_up=_each(str)(usage.given_up or []))


def report_from(data: list[Any]) -> Report:
    role, seats, seen = data
    return Report(_role(role), _maybe(tuple)(seats), _each(_role)(seen))


def statement_from(data: dict[str, Any]) -> Statement:
    emotion = _maybe(lambda name: member(Emotion, name))
    acts = _maybe(_each(lambda act: Act(member(Action, act[0]), *act[1:])))
    return Statement(
        speaker=data["speaker"],
        acts=acts(data.get("acts")),
        face=emotion(data.get("face")),
        tone=emotion(data.get("tone")),
        text=data.get("text", ""),
        report=_maybe(report_from)(data.get("report")),
        mentions=tuple(data.get("mentions", ())),
        urges=tuple(data.get("urges", ())),
        planned=acts(data.get("planned")),
        asks=tuple(Question(member(Topic, topic), seat) for topic, seat in data.get("asks", ())),
        denies=tuple(map(_role, data.get("denies", ()))),
    )


_PARSERS: dict[str, Callable[[Any], Any]] = {
    "id": str,
    "source": lambda name: member(Source, name),
    "players": _each(lambda name: name),
    "statements": _each(statement_from),
    "rules": lambda name: member(Rules, name),
    "dealt": _each(_maybe(_role)),
    "centre": _each(_role),
    "night": _each(_maybe(lambda move: NightMove(**move))),
    "votes": _each(lambda vote: vote),
    "final": _each(_maybe(_role)),
    "winners": _each(lambda name: member(Team, name)),
    "kinds": _each(str),
    "fallbacks": _each(int),
    "suspicion": _each(_each(_maybe(_each(_share)))),
    "annotations": _each(_each(str)),
    "thoughts": _each(lambda thought: Thought(*thought)),
    "group": str,
    "stated": _each(_each(_maybe(_each(_share)))),
    "lapses": _each(lambda lapse: Lapse(*lapse)),
    "usage": _each(_maybe(_usage)),
    "earlier": _each(statement_from),
}
