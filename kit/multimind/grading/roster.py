"""The class list: a platform's export of its gradebook, or just a column of IDs."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from multimind.errors import InputError
from multimind.grading.platforms import Sender
from multimind.grading.spreadsheets import column_key, read_sheet, readings

# Any of these will do as the ID in a notebook. The first that a student has names their row.
ID_COLUMNS = """studentid sisuserid idnumber orgdefinedid sid studentnumber id sisloginid username
login netid emailaddress email canvasid""".split()
NAME_COLUMNS = ("name", "fullname", "studentname", "student")
ACCOUNT_COLUMNS = {"Canvas": "canvasid", "Moodle": "identifier"}
# With these beside it, `ID` is the number of an account on Canvas.
CANVAS_EXPORTS = ({"sisuserid"}, {"sisloginid"}, {"student", "section"})
ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d+", re.IGNORECASE)


def id_key(text: str) -> str:
    """An ID without what people and spreadsheets change: case, accents' form and leading zeros."""
    key = _bare(unicodedata.normalize("NFKC", text).casefold().strip())
    return key.lstrip("0") or key if key.isdecimal() else key


@dataclass(frozen=True)
class Student:
    id: str
    name: str = ""
    row: dict[str, str] = field(default_factory=dict, compare=False)  # by column key


class Roster:
    """Finds students by any of their IDs, by their account or by their name. It may be empty."""

    def __init__(self, sheet: Sequence[Sequence[str]] = ()) -> None:
        self.sheet, self.students = list(sheet), list[Student]()
        self.top_rows: list[Sequence[str]] = []  # between the header and the first student
        self._by: dict[tuple[str, str], set[Student]] = defaultdict(set)
        self.columns = list(map(column_key, sheet[0])) if sheet else []
        if any(marks <= set(self.columns) for marks in CANVAS_EXPORTS):
            self.columns = ["canvasid" if each == "id" else each for each in self.columns]
        if set(self.columns).isdisjoint(ID_COLUMNS):
            self.columns = ["id" if each == "student" else each for each in self.columns]
        for cells in sheet[1:]:
            self._add(dict(zip(self.columns, map(_bare, cells), strict=True)))
            self.top_rows += [] if self.students else [cells]

    def find(self, text: str) -> Student | None:
        """The student with this ID, login or email address."""
        return self._only("id", text) or self._only("other", text)

    def key(self, text: str) -> Hashable:
        """What is equal for any two IDs of one student, on the roster or not."""
        return self.find(text) or id_key(text)

    def find_account(self, sender: Sender) -> Student | None:
        by_number = self._only(sender.platform, sender.account)
        return by_number or self.find(sender.student_id) or self.find(sender.login)

    def named(self, name: str) -> set[Student]:
        """The students of this name, whether the first name or the last comes first."""
        return self._by.get(("name", "".join(_name_words(name))), set())

    def _only(self, kind: str, text: str) -> Student | None:
        found = self._by.get((kind, id_key(text)), set())
        return next(iter(found)) if len(found) == 1 else None

    def _add(self, row: dict[str, str]) -> None:
        ids = [row[column] for column in ID_COLUMNS if row.get(column)]
        last = row.get("lastname") or row.get("surname", "")
        name = next((row[column] for column in NAME_COLUMNS if row.get(column)), "")
        name = name or f"{row.get('firstname', '')} {last}".strip()
        words = _name_words(name)
        if not ids or sorted(words) == ["student", "test"]:  # Canvas's own rows
            return
        if ROUNDED.fullmatch(ids[0]):
            raise InputError(f"a spreadsheet has rounded the ID {ids[0]}: export the roster again")
        if same := self._only("id", ids[0]):
            if same.name != name:
                raise InputError(f"on the roster, {same.name} and {name} both have the ID {ids[0]}")
            return  # listed once for each section
        self.students.append(student := Student(ids[0], name, row))
        keys = [("id", ids[0])]
        keys += [("other", form) for each in ids for form in (each, each.partition("@")[0])]
        keys += [("name", "".join(words[i:] + words[:i])) for i in range(len(words))]
        for platform, column in ACCOUNT_COLUMNS.items():
            keys.append((platform, re.sub(r"\D", "", row.get(column, ""))))
        for kind, text in keys:
            if text:
                self._by[kind, id_key(text)].add(student)


def read_roster(path: Path) -> Roster:
    sheet = read_sheet(path, lambda keys: not keys.isdisjoint(ID_COLUMNS))
    sheet = sheet or read_sheet(path, lambda keys: "student" in keys)
    sheet = sheet or _list_of_ids(path)
    if not (roster := Roster(sheet)).students:
        raise InputError(f"{path} lists no students")
    return roster


def _list_of_ids(path: Path) -> list[list[str]]:
    """With no header, the rows below any title begin with IDs. A login must stand alone."""
    rows = [re.split(r"\s*[;|\t]\s*", ";".join(row).strip(";|")) for row in next(readings(path))]
    are_ids = [
        bool(re.fullmatch(r"[#']?[\w.@+-]+", first) and (not rest or re.search(r"\d", first)))
        for first, *rest in rows
    ]
    start = are_ids.index(True) if any(are_ids) else 0
    has_header = start > 0 and len(rows[start - 1]) == len(rows[start]) > 1
    if has_header or not all(are_ids[start:]):
        raise InputError(
            f"{path} has no column of IDs: name one `Student ID`, `Username` or `Email`"
        )
    return [["student"], *(row[:1] for row in rows[start:])]


def _bare(text: str) -> str:
    """Without the `#` or `'` that keeps an ID from being a number, or the `.0` if it became one."""
    return re.sub(r"^(\d+)[.,]0+$", r"\1", text.lstrip("#'"))


def _name_words(name: str) -> list[str]:
    plain = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    return re.findall(r"[^\W_]+", plain.casefold())
