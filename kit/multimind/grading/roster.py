"""The class list: a platform's export of its gradebook, or just a column of IDs."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from multimind.errors import InputError
from multimind.grading.platforms import Sender
from multimind.grading.spreadsheets import column_key, read_sheet

# Any of these will do as the ID in a notebook. The first that a student has names their row.
ID_COLUMNS = """studentid sisuserid idnumber sid studentnumber id sisloginid username login netid
emailaddress email""".split()
NAME_COLUMNS = ("name", "fullname", "studentname", "student")


def id_key(text: str) -> str:
    """An ID without what people and spreadsheets change: case, accents' form and leading zeros."""
    key = unicodedata.normalize("NFKC", text).casefold().strip()
    return key.lstrip("0") or key if key.isdecimal() else key


@dataclass(frozen=True)
class Student:
    id: str
    name: str = ""
    row: dict[str, str] = field(default_factory=dict, compare=False)  # by column key


class Roster:
    """Finds students by any of their IDs. With no file it is empty."""

    def __init__(self, path: Path | None = None) -> None:
        self.header: list[str] = []
        self.students: list[Student] = []
        self._by: dict[tuple[str, str], set[Student]] = {}
        if path:
            self.header, *rows = _rows(path)
            self._add(
                path, [dict(zip(map(column_key, self.header), row, strict=True)) for row in rows]
            )

    def find(self, text: str) -> Student | None:
        """The student with this ID, login or email address."""
        return self._only([("id", text), ("other", text)])

    def find_sender(self, sender: Sender) -> Student | None:
        """The student whose account this is. Moodle's download may give no more than a name."""
        ids = [(kind, each) for each in sender.ids for kind in ("id", "other")]
        name = [("name", column_key(sender.name))] if sender.platform == "Moodle" else []
        return self._only([(sender.platform, sender.account), *ids, *name])

    def _only(self, keys: Iterable[tuple[str, str]]) -> Student | None:
        for kind, text in keys:
            if len(found := self._by.get((kind, id_key(text)), set())) == 1:
                return next(iter(found))
        return None

    def _add(self, path: Path, rows: Sequence[dict[str, str]]) -> None:
        for cells in rows:
            row = {column: re.sub(r"^(\d+)\.0$", r"\1", text) for column, text in cells.items()}
            if "student" in row and "id" in row and ("section" in row or "sisloginid" in row):
                row["canvasid"] = row.pop("id")
            ids = [row[column] for column in (*ID_COLUMNS, "canvasid") if row.get(column)]
            if not row.keys() & {*ID_COLUMNS, "canvasid"}:
                ids = [row.pop("student")]
            last = row.get("lastname") or row.get("surname", "")
            name = next((row[column] for column in NAME_COLUMNS if row.get(column)), "")
            name = name or f"{row.get('firstname', '')} {last}".strip()
            if not any(ids) or name == "Student, Test":  # Canvas's own rows
                continue
            if re.fullmatch(r"\d[.,]\d+E\+\d+", ids[0], re.IGNORECASE):
                raise InputError(
                    f"{path}: a spreadsheet has rounded the ID {ids[0]}: export it again"
                )
            if same := self._only([("id", ids[0])]):
                if same.name != name:
                    raise InputError(f"{path}: {same.name} and {name} both have the ID {ids[0]}")
                continue  # listed once for each section
            self.students.append(student := Student(ids[0], name, row))
            keys = [("id", ids[0]), ("name", column_key(name)), ("Canvas", row.get("canvasid", ""))]
            keys += [("other", form) for each in ids for form in (each, each.partition("@")[0])]
            keys += [("Moodle", re.sub(r"\D", "", row.get("identifier", "")))]
            for kind, text in keys:
                if text:
                    self._by.setdefault((kind, id_key(text)), set()).add(student)
        if not self.students:
            raise InputError(f"{path} lists no students")


def _rows(path: Path) -> list[list[str]]:
    rows = read_sheet(path, lambda keys: not keys.isdisjoint(ID_COLUMNS))
    if rows := rows or read_sheet(path, lambda keys: "student" in keys):
        return rows
    rows = read_sheet(path, lambda keys: True) or []
    if rows and all(len(row) == 1 and not re.search(r"[\s;|]", row[0]) for row in rows):
        return [["student"], *rows]
    raise InputError(
        f"{path} has no column of IDs: name one `Student ID`, `ID number`, `Username` or `Email`"
    )
