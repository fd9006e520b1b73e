"""Each student's feedback, and writing it and the other files that go back."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath

from multimind.formats import replacing
from multimind.grading.checks import Tasks
from multimind.grading.edits import BETWEEN
from multimind.grading.marking import Result
from multimind.grading.record import Record, Row
from multimind.grading.written import Question

OPENING = "Feedback for "


def feedback(
    worth: Mapping[str, float],
    questions: Mapping[str, Question],
    told: Sequence[Mapping[str, list[str]]],
    rows: Sequence[Row],
) -> dict[str, str]:
    """A text for each student, under the name that their file came with.

    `told` has, for each row, the lines that go under each task.
    """
    texts: dict[str, str] = {}
    for tests, row in zip(told, rows, strict=True):
        if not row["file"]:
            continue
        lines = [f"{OPENING}{row['student']}: {row['points']:g} of {row['out of']:g}"]
        lines += [row["comment"].removeprefix("'"), *row["notes"].split(BETWEEN)]
        for task, outcomes in tests.items():
            lines += [f"\n{task}: {row[task]:g} of {worth[task]:g}", *outcomes]
        for name, question in questions.items():
            mark = row[f"{name}, points"]
            if mark != "" or row["to mark"]:
                said = "not marked yet" if mark == "" else f"{mark:g} of {question.points:g}"
                lines.append(f"\n{name}: {said}")
        lines.append(f"\nAdjustment: {row['adjustment']:+g}" if row["adjustment"] else "")
        name = feedback_name(row["file"])
        while name.casefold() in map(str.casefold, texts):
            name = name.removesuffix(".txt") + "+.txt"
        text = "\n".join(filter(None, lines)) + "\n"
        texts[name] = re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", text)
    return texts


def write_returns(folder: Path, texts: Mapping[str, str], record: Record) -> list[Path]:
    """Writes the files that have changed, and removes feedback that no longer holds.

    One that the teacher may have typed in is copied first. Returns those copies.
    """
    new = {name: text.encode(errors="replace") for name, text in texts.items()}
    stale = [
        name
        for path in folder.glob("feedback/**/*.txt")
        if (name := path.relative_to(folder).as_posix()) not in new
        and (name in record.returned or path.read_bytes().startswith(OPENING.encode()))
    ]
    copies = []
    for name in (*stale, *new):
        path, before = folder / name, record.returned.get(name)
        if path.exists():
            if name in new and _hash(new[name]) in (before, _hash(path.read_bytes())):
                continue
            if _hash(path.read_bytes()) != before:
                copies.append(keep_copy(path, folder))
        if name in new:
            with replacing(path) as partial:
                partial.write_bytes(new[name])
        else:
            path.unlink()
            with suppress(OSError):  # unless it holds other feedback
                path.parent.rmdir()
    record.returned = {name: _hash(data) for name, data in new.items()}
    record.write(folder)
    return copies


def keep_copy(path: Path, folder: Path) -> Path:
    data = path.read_bytes()
    with replacing(
        copy := folder / "earlier" / f"{path.stem}-{_hash(data)}{path.suffix}"
    ) as partial:
        partial.write_bytes(data)
    return copy


def _hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:8]


def outcomes_of(tasks: Tasks, result: Result) -> dict[str, list[str]]:
    """For each task, a line of feedback for each of its tests."""
    lines: dict[str, list[str]] = {task: [] for task in tasks}
    for task, cases in tasks.items():
        for case, hint in zip(cases, result["hints"][task], strict=True):
            about = case.name.partition(": ")[2]
            lines[task].append(f"  FAILED: {about}. {hint}" if hint else f"  passed: {about}")
    return lines


def feedback_name(file: str) -> str:
    """A path that any system can write: short, at most three deep, and with no odd characters."""
    parts = [re.sub(r"[^\w .,()@'-]", "_", part) for part in PurePosixPath(file).parts]
    parts = [part.encode()[:180].decode(errors="ignore").strip(". ") or "_" for part in parts]
    folders = [re.sub(r"\.txt$", "_txt", part, flags=re.IGNORECASE) for part in parts[:-1][:2]]
    return "/".join(["feedback", *folders, *parts[-1:]]) + ".txt"
