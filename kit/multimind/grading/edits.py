"""A row of the gradebook as the teacher left it. Whatever no run wrote in it is the teacher's."""

import math
import unicodedata
from dataclasses import dataclass

from multimind.grading.record import Row
from multimind.sheets import LONGEST_CELL

BETWEEN = " | "  # two remarks in one cell


@dataclass(eq=False)
class EditedRow:
    cells: Row  # the text that it has now
    made: Row  # as the run worked it out
    shown: Row  # as the run wrote it, with what the teacher had typed by then

    def text(self, column: str) -> str:
        return str(self.cells.get(column, ""))

    def remarks(self, column: str) -> list[str]:
        """What the teacher has written in one of the run's own cells."""
        ours = str(self.made.get(column, "")).split(BETWEEN)
        parts = (part.strip(" |") for part in self.text(column).split(BETWEEN))
        return [part for part in parts if part and not any(is_saved_as(o, part) for o in ours)]

    def correction(self, column: str) -> float | None:
        """The number that stands in place of the run's own."""
        typed, ours = number(self.text(column)), number(self.made.get(column, ""))
        return typed if abs(typed - ours) > 0.006 else None  # a spreadsheet may round

    def is_as_shown(self, column: str) -> bool:
        return abs(number(self.text(column)) - number(self.shown.get(column, ""))) <= 0.006


def number(text: object) -> float:
    try:
        return float(
            unicodedata.normalize("NFKC", str(text)).lstrip("'").replace(",", ".").replace("−", "-")
        )
    except ValueError:
        return math.nan


def is_saved_as(written: str, found: str) -> bool:
    """Whether saving can have made one of the other: it may lose quotes, and letters past ASCII."""
    is_added_to = any(each.isalpha() and not each.isascii() for each in set(found) - set(written))
    return plain(written) == plain(found) and not is_added_to


def plain(text: str) -> str:
    """The ASCII letters and digits, which are what any spreadsheet's saving leaves as they were."""
    return "".join(each for each in text if each.isascii() and each.isalnum())[: LONGEST_CELL // 4]
