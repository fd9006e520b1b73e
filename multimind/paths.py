"""Where the book's own files are, in a checkout, an installed wheel or a user's copy."""

import hashlib
import os
import sys
from contextlib import suppress
from pathlib import Path

__all__ = ["HOME", "MODELS", "RESULTS", "digest", "out_folder", "product"]

_PACKAGE = Path(__file__).resolve().parent
COPY_MARK = "multimind-book.txt"
_KIT = _PACKAGE.parent / "kit" / "multimind"
SOURCES = (_PACKAGE, _KIT) if _KIT.is_dir() else (_PACKAGE,)  # a wheel merges the two


def _home() -> Path:
    """A copy made by `multimind init`, if we run in it or in one of its folders. Else our own."""
    with suppress(OSError):
        for folder in (Path.cwd(), Path.cwd().parent):
            if (folder / COPY_MARK).is_file():
                return folder
    # A wheel carries the chapters and the data inside the package. A checkout has them beside it.
    return _PACKAGE / "_book" if (_PACKAGE / "_book").is_dir() else _PACKAGE.parent


HOME = _home()
MODELS, RESULTS = HOME / "data" / "models", HOME / "data" / "results"


def digest(path: Path) -> str:
    """A short hash of a file's contents. Git may change the line endings of JSON, so not those."""
    if path.suffix == ".json":
        return hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()[:16]
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def switched_on(name: str) -> bool:
    """Whether `multimind book` was given the flag of this name, such as FRESH or RECORD."""
    return os.environ.get(f"MULTIMIND_{name}", "") not in ("", "0")


def out_folder() -> Path:
    """Where a run writes: the folder given as --out, or else `_build`.

    That is the book's own, unless the book is in a wheel, or this is a notebook kept elsewhere.
    """
    is_handout = "ipykernel" in sys.modules and not Path.cwd().is_relative_to(HOME)
    default = (Path.cwd() if HOME.parent == _PACKAGE or is_handout else HOME) / "_build"
    return Path(os.environ.get("MULTIMIND_OUT") or default)


def model_folders() -> tuple[Path, Path]:
    """Where a model's name is looked up: among the shipped ones, and then among a reader's own."""
    return MODELS, out_folder() / "models"


def product(name: str) -> Path:
    """The place for a model or a figure of the book. Only --record writes over the book's own.

    A reader's own model, in `models/`, is never the book's. A dry run writes over nothing.
    """
    folder = HOME if switched_on("RECORD") and not name.startswith("models/") else out_folder()
    path = (out_folder() / "work" / "dry" if switched_on("DRY") else folder) / name
    path.parent.mkdir(parents=True, exist_ok=True)
    return path
