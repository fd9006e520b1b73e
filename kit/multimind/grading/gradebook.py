"""The gradebook: the one sheet that the teacher types in, and that the next run reads back."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from itertools import chain, count
from pathlib import Path
from typing import Any

from multimind.errors import InputError
from multimind.grading.attempts import Content
from multimind.grading.checks import Tasks
from multimind.grading.edits import BETWEEN, EditedRow, is_saved_as, number, plain
from multimind.grading.notebooks import checked_tasks
from multimind.grading.record import Record, Row
from multimind.grading.retired import retired_worth
from multimind.grading.returns import feedback_name, keep_copy
from multimind.grading.roster import ROUNDED, Roster, id_key
from multimind.grading.spreadsheets import column_key, read_sheet
from multimind.grading.submissions import UNMARKABLE, Submission
from multimind.grading.written import Question
from multimind.sheets import write_sheet

NAME, DOUBTS = "gradebook.csv", "to settle"
GONE = "No submission has this row any more. It is kept for its marks: delete it when you are done."
CHANGED = "An answer has changed since you marked it."
Earned = dict[str, float]  # the points that the tests gave, by task


class Gradebook:
    """The gradebook of one class and one assignment, as it stands in its folder."""

    def __init__(
        self, folder: Path, assignment: str, tasks: Tasks, questions: Mapping[str, Question]
    ) -> None:
        self.path, self.assignment, self.questions = folder / NAME, assignment, questions
        self.record = Record.read(folder)
        known = [*map(column_key, self._sheet()[0])]
        known += [column for key in self.record.latest for column in self.record.rows[key][0]]
        retired = retired_worth(assignment, known, [*tasks, *map(column_key, tasks)])
        worth = retired or {task: sum(c.points for c in cases) for task, cases in tasks.items()}
        self.tasks, self.is_retired = worth, bool(retired)
        marks = {f"{name}, points": each.points for name, each in questions.items()}
        self.most, self.marks = float(sum((worth | marks).values())), [*marks, "adjustment"]
        self.ranges = {column: (0.0, most) for column, most in (worth | marks).items()}
        self.ranges |= {"adjustment": (-self.most, self.most), "points": (0.0, 2 * self.most)}
        self.texts = ["name", DOUBTS, "flags", *questions, "notes"]
        self.columns = ["student", "name", "points", "out of", "to mark", DOUBTS, "flags"]
        self.columns += [f"{name}{part}" for name in questions for part in ("", ", points")]
        self.columns += ["adjustment", "comment", *worth, "notes", "file", "key"]
        self.rows = self._read()

    @classmethod
    def for_class(
        cls, out: Path, name: str, gather: Callable[[Roster], list[Submission]], *about: Any
    ) -> "Gradebook":
        """The gradebook under `out` that is mostly of these students, or else a new one.

        `gather` gives the submissions as a gradebook's roster has them.
        """
        folders = [out / name, *out.glob(f"{name}-[0-9]*")]
        best, most_shared = None, 0
        for folder in sorted(folders, key=lambda each: (len(each.name), each.name)):
            book = cls(folder, name, *about)
            rows, roster = [*book.rows, *book._last_written()], Roster(book.record.roster)
            new = [each for each in gather(roster) if each.file]
            # Work on today's tasks is no reason to open a gradebook of retired ones.
            fitting = [each for each in new if not book.is_retired or book._has_its_tasks(each)]
            shared = len(book._match(fitting, rows, roster))
            old = len({row.made["file"] for row in rows} - {""})
            if shared > most_shared and (shared > len(new) / 2 or shared >= old / 2):
                best, most_shared = book, shared
        names = (name if number == 1 else f"{name}-{number}" for number in count(1))
        return best or cls(
            next(out / each for each in names if not any(out.glob(f"{each}/*"))), name, *about
        )

    def follow(self, submissions: Sequence[Submission], roster: Roster) -> None:
        """Notes on each file what the teacher has typed under `student` and `file`."""
        for place, rows in self._checked(submissions, roster).items():
            found = submissions[place]
            for student, file in map(_choices, rows):
                if student and roster.key(student) != roster.key(found.student):
                    self._give(found, student, roster)
                names = [each.name for each in found.attempts]
                if file and file not in names:
                    raise InputError(
                        f"{self.path}: `file` of {found.student} must be one of their own: "
                        f"{', '.join(names) or 'they have none'}. To move a file, change its "
                        "row's `student`"
                    )
                for each in found.attempts if file else ():
                    each.is_set_aside = each.name != file

    def carry_over(self, submissions: Sequence[Submission], roster: Roster) -> list[Earned]:
        """For retired tasks: the points that each submission's row has, in place of a run's.

        A file that they were given for gets its answers and notes back. Any other is in doubt.
        """
        rows = [*self.rows, *self._last_written()]
        for found in (each for each in submissions if each.file):
            doubt = UNMARKABLE.format(found.file)
            found.doubts = [each for each in found.doubts if each != doubt]
            old = next((row.made for row in rows if _is_of(row, found)), None)
            if old and self._has_its_tasks(found) and doubt not in old.get(DOUBTS, ""):
                found.written = {name: old.get(name, "") for name in self.questions}
                found.notes = [*filter(None, old.get("notes", "").split(BETWEEN))]
            else:
                found.doubts.append(doubt)
        matches, earned = self._match(submissions, rows, roster), []
        for place, found in enumerate(submissions):
            own = (row.made for row in matches.get(place, []) if row.made["file"] and found.file)
            made = next(own, {})
            earned.append({task: max(0.0, number(made.get(task, 0))) for task in self.tasks})
        return earned

    def update(
        self, submissions: Sequence[Submission], earned: Sequence[Earned], roster: Roster
    ) -> tuple[list[Row], list[Row]]:
        """Writes the gradebook. Returns each submission's row, and the rows that are left over."""
        followed, self.rows = set(map(_choices, self.rows)), self._read()
        if set(map(_choices, self.rows)) - followed - {("", "")}:
            raise InputError(f"{self.path} was changed during this run: run the command again")
        matches = self._match(submissions, self._last_written(), roster)  # for a deleted row
        matches |= self._checked(submissions, roster)
        rows, spare = [], list(self.rows)
        for place, (found, points) in enumerate(zip(submissions, earned, strict=True)):
            own = sorted(
                matches.get(place, []),
                key=lambda row: (not self._has_typing(row), row.text("file") != found.file),
            )
            rows.append(self._row(found, points, own[0] if own else EditedRow({}, {}, {}), roster))
            spare = [r for r in spare if r not in own or r is not own[0] and self._has_typing(r)]
            for each in found.attempts:
                each.is_in_doubt = bool(rows[-1][DOUBTS])
        left = [
            row.cells | {DOUBTS: GONE}
            for row in spare
            if self._has_typing(row) or row.text("file") and not row.shown.get(DOUBTS)
        ]
        self.record.roster, self.record.latest = roster.sheet, [row["key"] for row in rows]
        least = Content.OTHER_ASSIGNMENT if self.is_retired else Content.BLANK
        self.record.attempts = [
            each
            for found in submissions
            for each in found.attempts
            if each is found.counted or each.content >= least
        ]
        self.record.write(self.path.parent)
        if self.path.exists():
            keep_copy(self.path, self.path.parent)
        columns = list(dict.fromkeys([*self.columns, *(self.rows[0].cells if self.rows else ())]))
        table = [{column: row.get(column, "") for column in columns} for row in rows + left]
        write_sheet(self.path, [columns, *(list(row.values()) for row in table)])
        return table[: len(rows)], left

    def _has_its_tasks(self, found: Submission) -> bool:
        return not checked_tasks(found.counted.cells, self.assignment).isdisjoint(self.tasks)

    def _row(self, found: Submission, earned: Earned, old: EditedRow, roster: Roster) -> Row:
        """The run's own cells, with all that the teacher has typed laid over them."""
        made: Row = {"student": found.student, "name": found.name, "file": found.file}
        made |= {name: found.written.get(name, "") for name in self.questions}
        made |= {task: earned.get(task, 0.0) for task in self.tasks}
        made |= {"out of": self.most, "attempt": found.counted.key}
        row = self._typed(old)
        kept = self._points_that_stand(found, made, old)
        total = sum((made | row | kept)[column] or 0 for column in (*self.tasks, *self.marks))
        made["points"] = round(max(0.0, total), 4)
        if (typed := old.correction("points")) is not None:
            kept["points"] = typed
        marked = [name for name in self.questions if row[f"{name}, points"] != ""]
        made["to mark"] = (
            0 if "points" in kept or not found.file else len(self.questions) - len(marked)
        )

        doubts, seen = list(found.doubts), str(old.made.get(DOUBTS, ""))
        if differ := [column for column in kept if kept[column] != made[column]]:
            given = ", ".join(f"`{column}` {made[column]:g}" for column in differ)
            doubts.append(
                f"Other points stand where {found.file or 'no file'} earns {given}. "
                "Empty such a cell to take what is earned."
            )
            has_moved = any(old.is_as_shown(c) and made[c] != number(old.made[c]) for c in differ)
            if _is_of(old, found) and not has_moved:  # the teacher chose them, knowing this
                seen += doubts[-1]
        unsettled = [d for d in doubts if d not in seen or plain(d) in plain(old.text(DOUBTS))]
        if any(plain((made | old.made)[name]) != plain(made[name]) for name in marked):
            unsettled.append(CHANGED)  # it then stays, like a remark of the teacher's
        made[DOUBTS] = BETWEEN.join(doubts)
        made["flags"] = BETWEEN.join([*doubts, *self._news(made, old, roster), *found.flags])
        made["notes"] = BETWEEN.join(found.notes)

        row = made | row | kept | {DOUBTS: BETWEEN.join(unsettled)}
        for column in self.texts:
            remarks = [each for each in old.remarks(column) if each not in row[column]]
            row[column] = BETWEEN.join(filter(None, [row[column], *remarks]))
        return self.record.add(made, row)

    def _points_that_stand(self, found: Submission, made: Row, old: EditedRow) -> dict[str, float]:
        """The teacher's corrections, and earlier points that only a later attempt may take away."""
        is_known = any(
            each.key == old.made.get("attempt") or _is_named(old, each.name, each.path)
            for each in found.attempts
        )
        is_lost = bool(old.made.get("file")) and not is_known and not _is_of(old, found)
        kept = {}
        for task in self.tasks:
            before = number(old.text(task))
            would_fall = _is_of(old, found) and made[task] < before
            if old.correction(task) is not None or would_fall or is_lost and before >= 0:
                kept[task] = before
        return kept

    def _news(self, made: Row, old: EditedRow, roster: Roster) -> list[str]:
        """What this run has changed in a row that had a mark."""
        if not old.made.get("file"):
            return []
        before, now = (sum(number(row.get(t, 0)) for t in self.tasks) for row in (old.made, made))
        news = [f"The tests gave {before:g} for {old.made['file']}, and now give {now:g}."]
        moved = [f"This row was that of {old.made['student']}."]
        is_moved = roster.key(old.made["student"]) != roster.key(made["student"])
        return news * (abs(before - now) > 0.006) + moved * is_moved

    def _give(self, found: Submission, student: str, roster: Roster) -> None:
        owner = found.sender and roster.find_account(found.sender)
        if owner or not found.file or roster.students and not roster.find(student):
            cause = "the roster says whose it is" if owner or not found.file else "it is not listed"
            raise InputError(
                f"{self.path}: `student` cannot become {student}, since {cause}. Put back "
                f"{found.student}, or correct the roster"
            )
        for each in found.attempts:
            each.given_to = student

    def _sheet(self) -> list[list[str]]:
        if not self.path.exists():
            return [[]]
        if not (sheet := read_sheet(self.path, lambda keys: {"student", "file"} <= keys)):
            raise InputError(f"{self.path} has lost its `student` or `file` column: put it back")
        return sheet

    def _read(self) -> list[EditedRow]:
        sheet = self._sheet()
        ours = {column_key(column): column for column in self.columns}
        header = [
            ours.get(column_key(each), each or f"column {number}")
            for number, each in enumerate(sheet[0], 1)
        ]
        if twice := [column for column in header if header.count(column) > 1]:
            raise InputError(f"{self.path} has two columns called {twice[0]}: rename one")
        return [self._edited(dict(zip(header, cells, strict=True))) for cells in sheet[1:]]

    def _edited(self, cells: Row) -> EditedRow:
        """Finds what a run wrote in this row: by its key, or else by its student and its file."""
        keyed = [key] if (key := cells.get("key", "").lower()) in self.record.rows else []
        for candidates, agree in ((keyed + self.record.latest, all), (keyed, any)):
            for made, shown in (self.record.rows[each] for each in candidates):
                if agree(
                    (
                        _is_same_id(made["student"], cells["student"]),
                        is_saved_as(made["file"], cells["file"]),
                    )
                ):
                    return EditedRow(
                        {c: shown.get(c, "") for c in self.columns} | cells, made, shown
                    )
        # With no record, its feedback has the points that the run gave. The rest may be anyone's.
        file = self.path.parent / feedback_name(cells["file"])
        told = file.read_text("utf-8", errors="replace") if cells["file"] and file.exists() else ""
        told = re.sub(r"^Feedback for .*: ", "points: ", told)
        made = cells | dict(re.findall(r"^(.+): ([\d.]+) of [\d.]+$", told, re.MULTILINE))
        made |= {name: cells[name] for name in self.questions if name in cells}
        made |= {} if cells["file"] else dict.fromkeys([*self.tasks, "points"], 0.0)
        doubt = {DOUBTS: CHANGED} if CHANGED in cells.get("flags", "") else {}
        return EditedRow(doubt | cells, made, made)

    def _last_written(self) -> list[EditedRow]:
        written = (self.record.rows[key] for key in self.record.latest)
        return [EditedRow(shown, made, shown) for made, shown in written]

    def _checked(
        self, submissions: Sequence[Submission], roster: Roster
    ) -> dict[int, list[EditedRow]]:
        """Each submission's rows. Raises InputError if what is typed in them cannot be used."""
        for ending in (".xlsx", ".ods", ".numbers"):
            other = self.path.with_suffix(ending)
            if other.exists() and not (
                self.rows and other.stat().st_mtime <= self.path.stat().st_mtime
            ):
                raise InputError(
                    f"{other} is newer than {NAME}: save it as {NAME}, or move it away"
                )
        keys = [row.shown.get("key") for row in self.rows]
        matches = self._match(submissions, self.rows, roster)
        for row in chain(*matches.values()):
            where = f"of {row.text('student')}"
            if row.shown.get("key") and keys.count(row.shown["key"]) > 1:
                raise InputError(f"{self.path}: the row {where} is there twice: delete one")
            if row.correction("out of") is not None:
                raise InputError(
                    f"{self.path}: put `out of` {where} back to {self.most:g}. The roster sets "
                    "the scale of the files to upload"
                )
            for column, (least, most) in self.ranges.items():
                if (text := row.text(column)) and not least <= number(text) <= most:
                    raise InputError(
                        f"{self.path}: `{column}` {where} must be empty or a number "
                        f"from {least:g} to {most:g}, not {text!r}"
                    )
        return matches

    def _typed(self, row: EditedRow) -> Row:
        """The teacher's own cells: marks, a comment, and any columns that they have added."""
        typed: Row = {
            column: row.text(column) and number(row.text(column)) for column in self.marks
        }
        for column in ("comment", *(each for each in row.cells if each not in self.columns)):
            is_signed = (text := row.text(column)).startswith("-") and math.isfinite(number(text))
            typed[column] = number(text) if is_signed and column != "comment" else text
        return typed

    def _has_typing(self, row: EditedRow) -> bool:
        corrections = (row.correction(column) for column in (*self.tasks, "points"))
        remarks = (row.remarks(column) for column in self.texts if column != DOUBTS)
        is_typed = any(each != "" for each in self._typed(row).values())
        return is_typed or any(each is not None for each in corrections) or any(remarks)

    def _match(
        self, submissions: Sequence[Submission], rows: Sequence[EditedRow], roster: Roster
    ) -> dict[int, list[EditedRow]]:
        """Each submission's rows, by its place. A row follows its file, or else its student."""
        places: dict[Any, list[int]] = defaultdict(list)
        for place, each in enumerate(submissions):
            answers = tuple(plain(each.written.get(name, "")) for name in self.questions)
            names = {(plain(name), answers) for name in (each.file, each.counted.path) if name}
            for key in (roster.key(each.student), *names, *(f.key for f in each.attempts)):
                places[key].append(place)
        found = defaultdict(list)
        for row in rows:
            student, file = roster.key(row.made["student"]), plain(row.made["file"])
            name = (file, tuple(plain(row.made.get(each, "")) for each in self.questions))
            for key in (row.made.get("attempt", name), student, name):
                if key and len(places.get(key, ())) == 1:
                    found[places[key][0]].append(row)
                    break
        return dict(found)


def _choices(row: EditedRow) -> tuple[str, str]:
    """The student and the file that the teacher has typed in place of the run's, if any."""
    student, file = row.text("student"), row.text("file")
    student = "" if _is_same_id(row.made["student"], student) else student
    return student, "" if is_saved_as(row.made["file"], file) else file


def _is_same_id(written: str, found: str) -> bool:
    return is_saved_as(id_key(written), id_key(found)) or bool(ROUNDED.fullmatch(found))


def _is_named(row: EditedRow, *names: str) -> bool:
    return any(is_saved_as(name, row.made.get("file", "")) for name in names)


def _is_of(row: EditedRow, found: Submission) -> bool:
    """Whether the row was made from the very file that counts now."""
    if "attempt" in row.made:
        return row.made["attempt"] == found.counted.key
    return _is_named(row, found.file, found.counted.path)
