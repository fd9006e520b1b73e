"""Times the readers of transcripts at two sizes, and the refusal of two small Office files."""

import resource
import runpy
import sys
import tempfile
import time
from pathlib import Path

import docx
import openpyxl

from multimind.corpora import Notes, read_games
from multimind.paths import HOME

SIZES = (900, 9000)  # statements
FORMS = ("typed", "CSV", "Zoom chat", "WhatsApp, iPhone", "Teams VTT", "Slack JSON", "docx", "xlsx")


def seconds(path: Path) -> float:
    """The least CPU time of three reads."""
    times = []
    for _ in range(3):
        start = time.process_time()
        list(read_games(path, Notes()))
        times.append(time.process_time() - start)
    return min(times)


def write(form: str, size: int, path: Path) -> Path:
    tests = runpy.run_path(str(HOME / "tests/corpora/test_formats_of_talk.py"))
    talk = (tests["known_game"](1) * size)[:size]
    if form == "docx":
        document = docx.Document()
        for name, text in talk:
            document.add_paragraph(f"{name}: {text}")
        document.save(str(path))
    elif form == "xlsx":
        book = openpyxl.Workbook()
        for row in [("Speaker", "Text"), *talk]:
            book.active.append(row)
        book.save(path)
    else:
        path.write_text(tests["TEXTS"][form](talk), "utf-8")
    list(read_games(path))  # an error here means that we would time a refusal
    return path


if __name__ == "__main__":
    for name in ("wide-span.docx", "long-row.xlsx"):
        taken = seconds(HOME / "tests/samples/exports" / name)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        megabytes = peak / 2 ** (20 if sys.platform == "darwin" else 10)
        print(f"{name} is refused in {taken:.3f} s; the process has used {megabytes:.0f} MB")
    with tempfile.TemporaryDirectory() as folder:
        for form in FORMS:
            small, large = (seconds(write(form, size, Path(folder, "game"))) for size in SIZES)
            print(f"{form}: {small:.2f} s and {large:.2f} s, {large / small:.1f} times as long")
