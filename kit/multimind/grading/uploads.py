"""The files of marks that the platforms import, on the scale that the roster gives."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any, NamedTuple

from multimind.errors import InputError
from multimind.grading.edits import number
from multimind.grading.platforms import IMPORTS, Import
from multimind.grading.roster import Roster, id_key
from multimind.grading.spreadsheets import column_key
from multimind.grading.submissions import Submission


class Target(NamedTuple):
    """The assignment as the platform has it."""

    heading: str  # of its column in the roster, if it has one
    most: float | None


def find_target(roster: Roster, assignment: str, title: str) -> Target:
    """The one column that is called by the assignment's name or its title, and its maximum."""
    header = roster.sheet[0] if roster.sheet else []
    words = r"[\W_]*0*".join(re.findall(r"[^\W\d_]+|\d+", assignment))
    ours = re.compile(rf"\b{words}(?![.,]?\d)|{re.escape(title)}", re.IGNORECASE)
    header = [unicodedata.normalize("NFKC", text) for text in header]
    matches = (_heading(each, text) for text in header for each in IMPORTS.values())
    named = [found for found in matches if found and ours.search(found["name"])]
    exact = [found for found in named if ours.fullmatch(found["name"].rpartition(": ")[2])]
    heading, said = "", []
    if len(named := exact or named) == 1:
        heading, said = named[0].string, [named[0].groupdict().get("most")]
        said += [row[header.index(heading)] for row in roster.top_rows[-1:]]  # Points Possible
    said += [each.row.get("maximumgrade") for each in roster.students]
    text = next(filter(None, said), "0")
    most = number(re.sub(r"[.,\s](?=\d{3}[.,])", "", text))  # 1,000.00
    if not 0 <= most < 10**6:
        raise InputError(f"the roster's maximum for {assignment} must be a number, not {text!r}")
    return Target(heading, most or None)


def upload_sheet(
    layout: Import, marks: Sequence[tuple[Submission, float]], name: str, heading: str, most: float
) -> tuple[list[list[Any]], list[Submission]]:
    """The sheet for one platform, and those whom it can name and tell apart."""
    named = [(found, cells, mark) for found, mark in marks if (cells := _whose(layout, found))]
    keys = [cells.get("ID") or id_key(found.id) for found, cells, _ in named]
    named = [each for each, key in zip(named, keys, strict=True) if keys.count(key) == 1]
    full = [column for column in layout.columns if all(cells[column] for _, cells, _ in named)]
    columns = [c for c in layout.columns if c in full or c not in layout.optional or not full]
    if not _heading(layout, heading):
        heading = layout.new_heading.format(name=name, most=most)
    last = [layout.last_column] if layout.last_column else []
    sheet: list[list[Any]] = [[*columns, heading, *last]]
    if layout.most_row:
        sheet.append([layout.most_row, *[""] * (len(columns) - 1), most])
    for _, cells, mark in named:
        ids = [cells[column] and layout.prefix + cells[column] for column in columns]
        sheet.append([*ids, mark, *[layout.prefix] * len(last)])
    return sheet, [found for found, _, _ in named]


def _heading(layout: Import, text: str) -> re.Match | None:
    return re.fullmatch(layout.heading, text, re.IGNORECASE)


def _whose(layout: Import, found: Submission) -> dict[str, str]:
    """The cells that name a student: the roster's own, or else their account or their ID."""
    known = dict(found.listed.row) if found.listed else {}
    known.setdefault("emailaddress", known.get("email", ""))
    sender = found.sender
    account = sender.account if sender and sender.platform == "Canvas" else ""
    known["id"], known["student"] = known.get("canvasid", account), found.name or found.student
    cells = {column: known.get(column_key(column), "") for column in layout.columns}
    ids = [text for column, text in cells.items() if column not in ("Student", "Section")]
    if column_key(layout.id_column) not in known and found.id not in ids and not cells.get("ID"):
        cells[layout.id_column] = found.id
    return cells if found.id or cells.get("ID") else {}
