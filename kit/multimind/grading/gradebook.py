"""The gradebook: the one sheet that the teacher types in, and that the next run reads back."""

import hashlib
import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import Any

from multimind.errors import InputError
from multimind.grading.checks import Tasks
from multimind.grading.marking import Result, points
from multimind.grading.roster import id_key
from multimind.grading.spreadsheets import column_key, read_sheet
from multimind.grading.submissions import Submission
from multimind.grading.written import Question
from multimind.sheets import LONGEST_CELL, write_sheet

NAME = "gradebook.csv"
GONE = "This is no longer among the submissions. The row is kept for what you typed in it."
CHANGED = "An answer has changed since you marked it. Look again, and then delete this flag."
Row = dict[str, Any]


class Gradebook:
    """The gradebook of one class and one assignment, as it stands in its folder."""

    def __init__(self, folder: Path, tasks: Tasks, questions: Mapping[str, Question]) -> None:
        self.path, self.tasks, self.questions = folder / NAME, tasks, questions
        self.ranges = {f"{name}, points": (0.0, each.points) for name, each in questions.items()}
        self.most = sum(case.points for cases in tasks.values() for case in cases)
        self.most += sum(each.points for each in questions.values())
        self.ranges["adjustment"] = (-self.most, self.most)
        self.columns = ["student", "name", "points", "out of", "to mark", "flags"]
        self.columns += [f"{name}{part}" for name in questions for part in ("", ", points")]
        self.columns += ["adjustment", "comment", *tasks, "notes", "file"]
        self.rows = self._read() if self.path.exists() else []

    @classmethod
    def for_class(
        cls, out: Path, name: str, submissions: Sequence[Submission], *about: Any
    ) -> "Gradebook":
        """The gradebook under `out` that is mostly of these students, or else a new one."""
        folders = [out / name, *out.glob(f"{name}-[0-9]*")]
        best, most_shared = None, 0
        for folder in sorted(folders, key=lambda each: (len(each.name), each.name)):
            book = cls(folder, *about)
            rows = [row for row in book.rows if row["file"] and row["flags"] != GONE]
            shared = len(book._matches([each for each in submissions if each.file], rows))
            if shared >= max(most_shared, len(rows) / 2, 1):
                best, most_shared = book, shared
        names = (name if number == 1 else f"{name}-{number}" for number in count(1))
        return best or cls(
            next(out / each for each in names if not (out / each / NAME).exists()), *about
        )

    def check(self) -> None:
        """Raises InputError if what the teacher has typed cannot be used."""
        for ending in (".xlsx", ".ods", ".numbers") if self.rows else ():
            other = self.path.with_suffix(ending)
            if other.exists() and other.stat().st_mtime > self.path.stat().st_mtime:
                raise InputError(
                    f"{other} is newer than {NAME}: save it as {NAME}, or move it away"
                )
        for row in self.rows:
            self._typed(row)

    def update(
        self, submissions: Sequence[Submission], results: Sequence[Result | None]
    ) -> list[Row]:
        """Writes a row for each submission, with what the teacher had typed. Returns those rows."""
        self.rows = self._read() if self.path.exists() else []  # it may have been typed in since
        self.check()
        matches = self._matches(submissions, self.rows)
        rows = [
            self._row(submission, result, matches.get(number, {}))
            for number, (submission, result) in enumerate(zip(submissions, results, strict=True))
        ]
        matched = set(map(id, matches.values()))
        gone = [
            row | self._typed(row) | {"flags": GONE}
            for row in self.rows
            if id(row) not in matched and set(self._typed(row).values()) != {""}
        ]
        columns = list(dict.fromkeys([*self.columns, *(self.rows[0] if self.rows else ())]))
        if self.rows:  # whatever else was typed over can be found again
            data = self.path.read_bytes()
            (earlier := self.path.parent / "earlier").mkdir(exist_ok=True)
            copy = earlier / f"gradebook-{hashlib.sha256(data).hexdigest()[:8]}.csv"
            copy.write_bytes(data)
        write_sheet(
            self.path, [columns, *([row.get(c, "") for c in columns] for row in rows + gone)]
        )
        return [{column: row.get(column, "") for column in columns} for row in rows]

    def _row(self, submission: Submission, result: Result | None, earlier: Row) -> Row:
        row: Row = {"student": submission.student, "name": submission.name, "file": submission.file}
        row |= {name: submission.written.get(name, "") for name in self.questions}
        row |= self._typed(earlier)
        for task, cases in self.tasks.items():
            row[task] = points(cases, result["hints"][task]) if result else 0.0
        total = sum(row[column] or 0 for column in (*self.tasks, *self.ranges))
        marked = [name for name in self.questions if row[f"{name}, points"] != ""]
        has_changed = any(
            _words(str(earlier.get(name, row[name]))) != _words(row[name]) for name in marked
        )
        flags = submission.flags + [CHANGED] * (has_changed or CHANGED in earlier.get("flags", ""))
        return row | {
            "points": round(max(total, 0.0), 4),
            "out of": float(self.most),
            "to mark": len(self.questions) - len(marked) if submission.file else 0,
            "flags": " | ".join(flags),
            "notes": " | ".join(submission.notes + (result["notes"] if result else [])),
        }

    def _read(self) -> list[Row]:
        rows = read_sheet(self.path, lambda keys: {"student", "file"} <= keys)
        if not rows:
            raise InputError(f"{self.path} has lost its `student` or `file` column: put it back")
        ours = {column_key(column): column for column in self.columns}
        header = [
            ours.get(column_key(each), each or f"column {number}")
            for number, each in enumerate(rows[0], 1)
        ]
        if twice := [column for column in header if header.count(column) > 1]:
            raise InputError(f"{self.path} has two columns called {twice[0]}: rename one")
        return [{"flags": ""} | dict(zip(header, row, strict=True)) for row in rows[1:]]

    def _typed(self, row: Row) -> Row:
        """The teacher's own cells: marks, a comment, and any columns that they have added."""
        typed = {"comment": row.get("comment", "")}
        for column in (each for each in row if each not in self.columns):
            is_signed = row[column].startswith("-") and math.isfinite(_number(row[column]))
            typed[column] = _number(row[column]) if is_signed else row[column]
        for column, (least, most) in self.ranges.items():
            typed[column] = text = row.get(column, "")
            if text:
                typed[column] = _number(text)
                if not least <= typed[column] <= most:
                    raise InputError(
                        f"{self.path}: `{column}` of {row['student']} must be empty or a number "
                        f"from {least:g} to {most:g}, not {text!r}"
                    )
        return typed

    def _matches(self, submissions: Sequence[Submission], rows: Sequence[Row]) -> dict[int, Row]:
        """The earlier row of each submission. Its file may have changed since, or else its ID."""
        now = [{"student": each.student, "file": each.file} | each.written for each in submissions]
        keys: list[Callable[[Row], Hashable]] = [
            lambda row: (id_key(row["student"].lstrip("'")), _words(row["file"])),
            lambda row: id_key(row["student"].lstrip("'")),
            lambda row: tuple(_words(row.get(column, "")) for column in ("file", *self.questions)),
        ]
        found: dict[int, Row] = {}
        for key in keys:
            old, new, taken = defaultdict(list), defaultdict(list), set(map(id, found.values()))
            for row in rows:
                if id(row) not in taken:
                    old[key(row)].append(row)
            for number, row in enumerate(now):
                if number not in found:
                    new[key(row)].append(number)
            found |= {new[k][0]: old[k][0] for k in list(new) if len(new[k]) == len(old[k]) == 1}
        return found


def _number(text: str) -> float:
    try:
        return float(text.lstrip("'").replace(",", ".").replace("−", "-"))
    except ValueError:
        return math.nan


def _words(text: str) -> str:
    """The ASCII letters and digits, which are what any spreadsheet's saving leaves as they were."""
    return "".join(each for each in text if each.isascii() and each.isalnum())[: LONGEST_CELL // 4]
