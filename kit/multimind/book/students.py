"""Copies to work in: the whole book to edit, or notebooks without their solutions."""

import shutil
from pathlib import Path

import nbformat

from multimind.book.chapters import chapters
from multimind.book.handout import assignments, write_handout
from multimind.game import InputError
from multimind.paths import COPY_MARK, HOME
from multimind.version import __version__

PARTS = (
    "myst.yml",
    "notebooks",
    "assignments",
    "examples",
    "data",
    "docs",
    "figures",
    "CITATION.cff",
    "constraints.txt",
)


def init(folder: str | Path, *, students: bool = False, home: Path = HOME) -> Path:
    """Put an editable copy of the book in a new or empty folder, or else the students' notebooks.

    Run inside a copy, every command and chapter uses its chapters, models and results.
    """
    folder = Path(folder).expanduser().resolve()
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise InputError(f"{folder} is not an empty folder: name a new one")
    if any(folder.is_relative_to(home / part) for part in PARTS):
        raise InputError(f"{folder} is inside the files to be copied: name a folder outside them")
    if students:
        write_handout(folder, home)
        return folder
    folder.mkdir(parents=True, exist_ok=True)
    skipped = shutil.ignore_patterns("*.ipynb", ".*", "_*")
    for part in (home / name for name in PARTS):
        if part.is_dir():
            shutil.copytree(part, folder / part.name, ignore=skipped, copy_function=shutil.copyfile)
        elif part.exists():  # a copy made by an earlier release lacks some
            shutil.copyfile(part, folder / part.name)
    for chapter in (*chapters(folder).values(), *assignments(folder)):
        nbformat.write(chapter.read(), chapter.source.with_suffix(".ipynb"))
    pairing = 'formats = "ipynb,py:percent"\nnotebook_metadata_filter = "kernelspec,-all"\n'
    (folder / "jupytext.toml").write_text(
        pairing + 'cell_metadata_filter = "tags,jupyter,-all"\n', "utf-8"
    )
    (folder / ".gitignore").write_text("_build/\nruns/\n*.ipynb\n.ipynb_checkpoints/\n", "utf-8")
    note = f"A copy of the book from multimind {__version__}. Commands that run here use it.\n"
    (folder / COPY_MARK).write_text(note, "utf-8")
    return folder
