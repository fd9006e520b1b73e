"""From the chapters to a site: run them, let Jupyter Book parse them, and render its pages."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import nbformat
import yaml
from filelock import FileLock, Timeout

from multimind.book.chapters import Chapter, chapters, read_yaml, toc_files
from multimind.book.downloads import write_downloads
from multimind.book.running import Run
from multimind.book.site import write_site
from multimind.errors import InputError
from multimind.needs import node_fault
from multimind.paths import HOME, digest, out_folder

MARK = ".multimind"  # in each folder that a build has made, and may therefore replace
SHIPPED = ("data", "figures")
PRODUCTS = (*SHIPPED, "models", "llm", "work", "book.pdf", "slides.pdf")


def build(
    names: Sequence[str] = (),
    parameters: Mapping[str, Any] | None = None,
    *,
    profile: str = "default",
    fresh: bool = False,
    record: bool = False,
    out: str | Path | None = None,
    home: Path = HOME,
) -> Path:
    """Run the named chapters, or all, and build `out/html`. Returns the site's first page.

    The other chapters appear as the last build in `out` left them, or else as a short notice.
    """
    out = Path(out or out_folder()).expanduser().resolve()
    if record and profile == "smoke":
        raise InputError("--record would replace the book's results by the smoke profile's")
    run = Run.of(names, parameters or {}, profile, home, out, fresh=fresh, record=record)
    check_needs()
    with _holding(out):
        run.to_the_end()
        book = chapters(home)
        _parse(_stage(home, book, out), book)
        write_downloads(_claim(out / "stage" / "html"), out / "executed", home)
        write_site(out / "stage", out / "stage" / "html")
        shutil.rmtree(out / "html", ignore_errors=True)
        (out / "stage" / "html").rename(out / "html")
    return out / "html" / "index.html"


def dry_run(
    names: Sequence[str] = (),
    parameters: Mapping[str, Any] | None = None,
    *,
    profile: str = "default",
    out: str | Path | None = None,
    home: Path = HOME,
    **switches: bool,
) -> list[str]:
    """The lines that say what `build` would compute with these arguments, and for how long."""
    out = Path(out or out_folder()).expanduser().resolve()
    run = Run.of(names, parameters or {}, profile, home, out, **switches)
    with _holding(out):
        return run.estimate()


@contextmanager
def _holding(out: Path) -> Iterator[None]:
    _check_ours(out)
    try:
        with FileLock(_claim(out / "executed") / ".lock", timeout=0):
            yield
    except Timeout:
        raise InputError(f"another build is writing to {out}") from None


def check_needs() -> None:
    """What the last steps of a build need, before any chapter runs."""
    if fault := node_fault():
        raise InputError(fault)
    for package in ("ipykernel", "jupyter_book"):
        if not find_spec(package):
            raise InputError(f"the build needs {package}: install multimind again, with pip")


def _check_ours(out: Path) -> None:
    """Refuse a folder in which a build would replace something that no build or chapter made."""
    books = [folder for folder in (out, *out.parents) if (folder / "myst.yml").exists()]
    if out in books or any(out.is_relative_to(book / part) for book in books for part in SHIPPED):
        raise InputError(
            f"{out} holds the book's own data or figures, which only --record replaces: "
            "choose another --out"
        )
    places = [out / name for name in ("html", "stage", "executed")]
    if not (out / "executed" / MARK).exists() and out.name != "_build":  # chapters alone make that
        places += [out / name for name in PRODUCTS]
    for place in places:
        if place.is_file() or (any(place.glob("*")) and not (place / MARK).exists()):
            raise InputError(f"{place} was not made by a build of the book: choose another --out")


def _claim(folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / MARK).touch()
    return folder


def _stage(home: Path, book: dict[str, Chapter], out: Path) -> Path:
    """A copy of the book with its chapters run and a theme that needs no download."""
    shutil.rmtree(stage := out / "stage", ignore_errors=True)
    config = read_yaml(home / "myst.yml")
    config["site"] = (config.get("site") or {}) | {"template": "./theme"}
    (_claim(stage) / "myst.yml").write_text(yaml.safe_dump(config), "utf-8")
    (stage / "theme").mkdir()
    (stage / "theme" / "template.yml").write_text("myst: v1\nkind: site\ntitle: Offline\n", "utf-8")
    skipped = shutil.ignore_patterns("*.py", "*.ipynb", ".*", "_*")
    shutil.copytree(home / "notebooks", stage / "notebooks", ignore=skipped)
    for file in toc_files(config["project"]["toc"]):
        (stage / file).parent.mkdir(parents=True, exist_ok=True)
        if file.suffix != ".ipynb":
            shutil.copy(home / file, stage / file)
            continue
        chapter, ran = book[Chapter(file).name], out / "executed" / file.name
        notebook = nbformat.read(ran, 4) if ran.exists() else None
        if not notebook or notebook.metadata.multimind.source != digest(chapter.source):
            notice = (
                f"This chapter was not run in this build. `multimind book {chapter.name}` adds it."
            )
            notebook = chapter.read()
            notebook.cells = [nbformat.v4.new_markdown_cell(f"# {chapter.title}\n\n{notice}")]
        nbformat.write(_with_prose_as_cells(notebook), stage / file)
    return stage


def _with_prose_as_cells(notebook: nbformat.NotebookNode) -> nbformat.NotebookNode:
    """What `display.prose` wrote becomes Markdown cells, so that its links are checked too."""
    cells, notebook.cells = notebook.cells, []
    for cell in cells:
        notebook.cells.append(cell)
        for output in list(cell.get("outputs", ())):
            if text := output.get("data", {}).get("text/markdown"):
                cell.outputs.remove(output)
                tags = [tag for tag in cell.metadata.get("tags", ()) if tag == "solution"]
                notebook.cells.append(nbformat.v4.new_markdown_cell(text, metadata={"tags": tags}))
    return notebook


def _parse(stage: Path, book: dict[str, Chapter]) -> None:
    """Have Jupyter Book resolve references, number figures and set mathematics. A warning fails."""
    env = os.environ | {"npm_config_registry": "file:///"}  # or it asks for its latest version
    command = [sys.executable, "-m", "jupyter_book", "build", "--site", "--strict"]
    done = subprocess.run(
        command, cwd=stage, env=env, stdin=subprocess.DEVNULL, capture_output=True
    )
    log = re.sub(r"\x1b\[[\d;]*m", "", (done.stdout + done.stderr).decode(errors="replace"))
    problems = list(dict.fromkeys(re.findall(r"^(?:⚠️|⛔️)\s*(.+)", log, re.M)))
    if problems or done.returncode:
        report = "\n".join(problems) or log[-2000:]
        for chapter in book.values():
            report = re.sub(
                rf"{chapter.source.stem}\.ipynb[:\d]*", f"{chapter.source.name}:", report
            )
        raise InputError(f"Jupyter Book found a fault:\n{report}")
