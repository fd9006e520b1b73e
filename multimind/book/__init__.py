"""Running the chapters, and building the site from them."""

from multimind.book.build import build
from multimind.book.chapters import Chapter, chapters

__all__ = ["Chapter", "build", "chapters"]
