"""The files that a class has handed in, from a folder or a zip. Nothing is unpacked to disk."""

import io
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import IO

from multimind.errors import InputError

MOST_FILES = 20_000
MOST_BYTES = 2_000_000_000  # of a download, unpacked
MOST_OWN_FILES = 2_000  # in a student's own zip
MOST_FILE_BYTES = 50_000_000  # of one file, or of all in a student's own zip
ZIP_ERRORS = (zipfile.BadZipFile, NotImplementedError, EOFError, ValueError)


@dataclass(frozen=True)
class File:
    path: PurePosixPath  # within the download
    modified: tuple[int, ...] = ()
    open: Callable[[], IO[bytes]] | None = None
    problem: str = ""  # why it cannot be opened

    def read(self) -> bytes:
        """The contents. If they cannot be had, InputError says why in words for the student."""
        if not self.open:
            raise InputError(self.problem)
        try:
            with self.open() as stream:
                data = stream.read(MOST_FILE_BYTES + 1)
        except Exception as error:  # a damaged or encrypted zip raises many kinds
            raise InputError(f"This file cannot be read: {error}"[:200]) from None
        if len(data) > MOST_FILE_BYTES:
            raise InputError(f"This file has over {MOST_FILE_BYTES // 10**6} MB.")
        return data


def files_in(download: Path, closing: ExitStack) -> Iterator[File]:
    """Every file, with those in students' own zips. They can be read until `closing` is closed."""
    if not download.exists():
        raise InputError(f"there is no {download}")
    if download.is_dir():
        found = _in_folder(download)
    elif download.suffix.lower() == ".zip":
        try:
            found = _in_zip(
                closing.enter_context(zipfile.ZipFile(download)), MOST_FILES, MOST_BYTES
            )
        except ZIP_ERRORS as error:
            raise InputError(f"{download} is refused: {error}") from None
    else:
        found = [_on_disk(download.resolve(), PurePosixPath(download.name))]
    for file in found:
        if file.path.suffix.lower() == ".zip":
            yield from _in_students_zip(file, closing)
        else:
            yield file


def _in_folder(folder: Path) -> list[File]:
    paths = list(islice(folder.rglob("*"), MOST_FILES + 1))
    if len(paths) > MOST_FILES:
        raise InputError(
            f"{folder} has over {MOST_FILES:,} files: name the submissions' own folder"
        )
    names = {
        PurePosixPath(path.relative_to(folder).as_posix().encode(errors="replace").decode()): path
        for path in sorted(paths)
    }
    return [
        _on_disk(path, name)
        for name, path in names.items()
        if _is_shown(name) and not path.is_dir()
    ]


def _on_disk(path: Path, name: PurePosixPath) -> File:
    if path.is_symlink() or not path.is_file():  # a link could lead to the solution
        return File(name, problem="This is a link, and not a file.")
    modified = datetime.fromtimestamp(path.stat().st_mtime).timetuple()[:6]
    return File(name, modified, lambda: path.open("rb"))


def _in_zip(
    archive: zipfile.ZipFile, most_files: int, most_bytes: int, within: str = ""
) -> list[File]:
    """Checks the limits from the zip's index. No entry is read past the size that it states."""
    entries = archive.infolist()
    if len(entries) > most_files:
        raise InputError(f"it has over {most_files:,} files")
    if sum(entry.file_size for entry in entries) > most_bytes:
        raise InputError(f"it would unpack to over {most_bytes // 10**6:,} MB")
    files = []
    for entry in entries:
        path = PureWindowsPath(entry.filename)  # which takes either kind of slash
        if path.anchor or ".." in path.parts:
            raise InputError(f"it has a path outside itself, {entry.filename[:100]!r}")
        if len(entry.filename) > 1000:
            raise InputError("it has a path of over 1,000 characters")
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError("it is compressed in an unusual way: zip it again with the defaults")
        if (
            path.parts
            and not entry.is_dir()
            and _is_shown(name := PurePosixPath(within, *path.parts))
        ):
            files.append(File(name, entry.date_time, partial(archive.open, entry)))
    return files


def _in_students_zip(file: File, closing: ExitStack) -> list[File]:
    """A zip that is refused costs only its own student."""
    try:
        if not file.open:
            return [file]
        archive = closing.enter_context(zipfile.ZipFile(io.BytesIO(file.read())))
        inside = _in_zip(archive, MOST_OWN_FILES, MOST_FILE_BYTES, str(file.path))
    except ZIP_ERRORS as error:
        return [File(file.path, problem=f"This zip is refused: {error}")]
    return inside or [File(file.path, problem="This zip is empty.")]


def _is_shown(name: PurePosixPath) -> bool:
    """Not a checkpoint or a cache. Moodle's names begin with a student's, which can be `.`."""
    return not any(part[0] in "._" and "_assignsubmission_" not in part for part in name.parts)
