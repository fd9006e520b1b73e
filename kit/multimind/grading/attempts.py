"""The files that were handed in, over all the runs, and which of a student's is the last."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from enum import IntEnum
from pathlib import Path, PurePosixPath
from typing import Any

from multimind.errors import InputError
from multimind.grading.downloads import File, files_in
from multimind.grading.notebooks import Cell, added_lines, checked_tasks, declared_id, read_cells
from multimind.grading.platforms import PAPERWORK, Sender, senders

COPY_NUMBER = re.compile(r" ?\((\d{1,2})\)$|[-_ ](?:v|copy)(\d{1,2})$|-(\d)$", re.IGNORECASE)


class Content(IntEnum):
    """What a file holds. Whatever their order, one that holds more counts before the others."""

    RECEIPT, UNREADABLE, OTHER_ASSIGNMENT, BLANK, WORK = range(5)


@dataclass
class Attempt:
    """One file."""

    download: str
    path: str  # within the download
    label: str  # whose its name or its folder says it is
    senders: list[Sender]  # that its path may name
    modified: Sequence[int]
    key: str = ""  # the same for this file in any download
    cells: list[Cell] = field(default_factory=list)
    declared: str = ""  # the ID in the notebook
    content: int = Content.UNREADABLE
    problem: str = ""  # for the student
    sender: Sender | None = None  # the one of those that is believed
    name: str = ""  # in the gradebook
    place: int = 0  # of its download, from the earliest
    run: int = 0  # the first that saw it
    is_added: bool = False  # to a download that an earlier run had read
    is_gone: bool = False  # from its download
    is_in_doubt: bool = False  # whether its row was, after the last run
    given_to: str = ""  # by the teacher
    is_set_aside: bool = False  # by the teacher, who chose another


def read_attempts(downloads: Sequence[Path], name: str, blank: Sequence[Cell]) -> list[Attempt]:
    """Every file of these downloads, as an attempt at the assignment of this name."""
    found = [attempt for download in downloads for attempt in _read(download, name, blank)]
    if not any(each.cells or each.senders or ".ipynb" in each.path.lower() for each in found):
        raise InputError(f"{downloads[0]} is not a folder with notebooks in it, or a zip of one")
    return found


def in_order(known: Sequence[str], given: Sequence[str]) -> list[str]:
    """All the downloads, from the earliest. Those that are given now come in the order given."""
    order, place = list(known), len(known)
    for download in reversed(given):
        if download not in order[:place]:
            order[place:] = [download, *(each for each in order[place:] if each != download)]
        place = order.index(download)
    return order


def combine(
    kept: Sequence[Attempt], new: Sequence[Attempt], given: Sequence[str], order: Sequence[str]
) -> list[Attempt]:
    """Adds this run's files to those of earlier runs. A file that comes twice is one attempt.

    An earlier file is forgotten only if it was saved over, or taken away while it was in doubt.
    """
    keys = {each.key for each in new}
    paths = {(each.download, each.path): each.content for each in new}
    found: dict[str, Attempt] = {}
    for each in kept:
        each.is_gone = each.key not in keys and (each.is_gone or each.download in given)
        is_replaced = paths.get((each.download, each.path), -1) >= each.content
        if not (each.is_gone and (is_replaced or each.is_in_doubt and each.download in given)):
            found[each.key] = each
    run, known = max((each.run for each in kept), default=0) + 1, {each.download for each in kept}
    for each in new:
        each.run, each.is_added = run, each.download in known
        found.setdefault(each.key, each)
    for each in found.values():
        each.place, source = order.index(each.download), Path(each.download).name
        each.name = f"{source}/{each.path}" if each.place and source != each.path else each.path
    return list(found.values())


def last_of(files: Sequence[Attempt]) -> list[Attempt]:
    """The latest of a student's files, or all that may be, with the likeliest first."""
    newest = max(each.sender.when if each.sender else 0 for each in files)
    files = [each for each in files if not each.sender or each.sender.when in (0, newest)]
    last = highest(files, lambda each: (each.place, not each.is_gone))
    # A file that reached an earlier download after these had come may be later than they are.
    newer = [each for each in files if each.is_added and all(each.run > f.run for f in last)]
    files = highest(last, lambda each: not each.path.lower().endswith(".py"))
    versions = defaultdict(list)  # as of `work.ipynb` and `work (2).ipynb`
    for each in files:
        versions[PurePosixPath(each.path).parent, stem_of(each.path)[0]].append(each)
    files = [f for same in versions.values() for f in highest(same, lambda f: stem_of(f.path)[1])]
    return sorted(files, key=lambda each: (tuple(each.modified), each.path), reverse=True) + newer


def highest(files: Sequence[Attempt], measure: Callable[[Attempt], Any]) -> list[Attempt]:
    most = max(map(measure, files))
    return [each for each in files if measure(each) == most]


def stem_of(path: str) -> tuple[str, int]:
    """A file's name without its endings, and the number that a second download of it gets."""
    name = PurePosixPath(path).name
    stem = re.sub(r"(\.ipynb)?(\.\w{1,5})?$", "", name, count=1, flags=re.IGNORECASE)
    if found := COPY_NUMBER.search(stem):
        number = int(next(filter(None, found.groups())))
        return (stem if found[3] else stem[: found.start()]), number  # an ID may end in `-1`
    return stem, 0


def _read(download: Path, assignment: str, blank: Sequence[Cell]) -> Iterator[Attempt]:
    with ExitStack() as closing:
        files = list(files_in(download, closing))
        sent = senders(files)
        own_folders = {
            f.path.parent for f in files if stem_of(f.path.name)[0].lower() == assignment
        }
        for file in files:
            label, named = _label(file.path, own_folders, assignment), sent[file.path]
            found = Attempt(str(download.resolve()), str(file.path), label, named, file.modified)
            if PAPERWORK.fullmatch(file.path.name):
                found.content, found.problem = Content.RECEIPT, "No file was attached."
            else:
                _look_inside(found, file, assignment, blank)
            source = repr((named[:1] or label, file.path.name)).encode()
            found.key = hashlib.sha256(source + (file.read() if found.cells else b"")).hexdigest()
            if named or found.content > Content.RECEIPT:
                yield found


def _look_inside(found: Attempt, file: File, assignment: str, blank: Sequence[Cell]) -> None:
    try:
        found.cells = read_cells(file)
    except InputError as error:
        found.problem = str(error)
        return
    found.declared = declared_id(found.cells)
    judge_content(found, assignment, blank)


def judge_content(found: Attempt, assignment: str, blank: Sequence[Cell]) -> None:
    """It is this assignment if it has one of its checks, its title, or a function it asks for.

    If all of its checks are of tasks that the assignment lacks, it is from another handout.
    """
    text = "\n".join(cell.source for cell in found.cells)
    asked = "\n".join(cell.source for cell in blank if "attempt" in cell.tags)
    title = blank[0].source.partition("\n")[0]
    marks = (f'check("{assignment}"', title, *re.findall(r"^def \w+\(", asked, re.MULTILINE))
    theirs = checked_tasks(found.cells, assignment)
    if theirs and theirs.isdisjoint(checked_tasks(blank, assignment)):
        found.content = Content.OTHER_ASSIGNMENT
        found.problem = (
            f"This notebook is from another handout, whose {assignment} had other tasks, "
            "so the tests cannot mark it."
        )
    elif any(mark in text for mark in marks):
        found.content = Content.WORK if added_lines(found.cells, blank) else Content.BLANK
        found.problem = ""
    else:
        found.content = Content.OTHER_ASSIGNMENT
        found.problem = f"This does not look like {assignment}."


def _label(path: PurePosixPath, own_folders: set[PurePosixPath], assignment: str) -> str:
    """The name of the student's own zip or folder if there is one, and else the file's."""
    for folder in reversed(path.parents[:-1]):
        if folder.suffix.lower() == ".zip":
            return stem_of(folder.name)[0]
        if folder in own_folders:
            return folder.name
    stem = stem_of(path.name)[0]
    return path.name if stem.lower() == assignment else stem
