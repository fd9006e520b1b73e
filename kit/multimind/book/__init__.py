"""Running the chapters, building the site from them, and copying them to work in."""

from multimind.book.build import build
from multimind.book.chapters import Chapter, chapters
from multimind.book.grid import run_grid
from multimind.book.students import init

__all__ = ["Chapter", "build", "chapters", "init", "run_grid"]
