"""What a rule finds in a clause."""

import re
from typing import NamedTuple


class Cue(NamedTuple):
    kind: str
    seats: tuple[int, ...] = ()
    role: str = ""


def seats_of(digits: str) -> tuple[int, ...]:
    return tuple(dict.fromkeys(map(int, digits)))


def people_in(clause: str) -> list[tuple[int, ...]]:
    return [seats_of(digits) for digits in re.findall(r"@(\d*)", clause)]


def is_attack(cue: Cue) -> bool:
    return cue.kind in ("oppose", "urge") or (cue.kind, cue.role) == ("role", "werewolf")
