"""From the chapters to a site: run them, let Jupyter Book parse them, and render its pages."""

import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import nbformat
import yaml
from filelock import FileLock, Timeout

from multimind.book.chapters import Chapter, chapters, read_yaml, settings_for, toc_files
from multimind.book.downloads import write_downloads
from multimind.book.execute import Client, provenance, run_chapter
from multimind.book.site import write_site
from multimind.errors import InputError, one_of
from multimind.needs import node_fault
from multimind.paths import HOME, digest, out_folder

AT_ONCE = min(os.cpu_count() or 1, 2)  # chapters. Each takes up to a gigabyte
QUOTING = ("opening", "scorecard", "slides")  # these use the others' results, and so run last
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
    book, out = chapters(home), Path(out or out_folder()).expanduser().resolve()
    asked = {re.sub(r"^\d+_", "", Path(name).stem.lower()) for name in names} or set(book)
    for name in sorted(asked):
        one_of(book, name, "chapter")
    if record and profile == "smoke":
        raise InputError("--record would replace the book's results by the smoke profile's")
    chosen = [chapter for chapter in book.values() if chapter.name in asked]
    chosen.sort(key=lambda chapter: chapter.name in QUOTING)
    settings = settings_for(chosen, parameters or {}, profile, home)
    for chapter in chosen:
        chapter.check_current()
    check_needs()
    _check_ours(out)
    _claim(out / "executed")
    switches = {"OUT": str(out), "FRESH": str(int(fresh)), "RECORD": str(int(record))}
    try:
        with FileLock(out / "executed" / ".lock", timeout=0):
            runs = [
                partial(_run, chapter, settings[chapter.name], profile, switches, out / "executed")
                for chapter in chosen
            ]
            # Long experiments have workers of their own, and may make what a later chapter reads.
            _run_all(runs, 1 if fresh or record or parameters or len(runs) == 1 else AT_ONCE)
            _parse(_stage(home, book, out), book)
            write_downloads(_claim(out / "stage" / "html"), out / "executed", home)
            write_site(out / "stage", out / "stage" / "html")
            shutil.rmtree(out / "html", ignore_errors=True)
            (out / "stage" / "html").rename(out / "html")
    except Timeout:
        raise InputError(f"another build is writing to {out}") from None
    return out / "html" / "index.html"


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


def _run_all(runs: Sequence[Callable[[int], None]], at_once: int) -> None:
    """Each run is told how many threads it may use, or 0 for all. A failure stops the others."""
    if at_once == 1:
        for run in runs:
            run(0)
        return
    pool, threads = ThreadPoolExecutor(at_once), max((os.cpu_count() or 1) // at_once, 1)
    try:
        for done in as_completed([pool.submit(run, threads) for run in runs]):
            done.result()
    finally:
        Client.stopping.set()
        pool.shutdown(cancel_futures=True)
        Client.stopping.clear()


def _run(
    chapter: Chapter,
    settings: dict[str, Any],
    profile: str,
    switches: dict[str, str],
    folder: Path,
    threads: int,
) -> None:
    start, source = time.perf_counter(), digest(chapter.source)
    switches = switches | {"CHAPTER": f"{chapter.name}@{source}"}
    env = os.environ | {f"MULTIMIND_{name}": value for name, value in switches.items()}
    if threads:
        env |= {"OMP_NUM_THREADS": str(threads), "OPENBLAS_NUM_THREADS": str(threads)}
    env.pop("MPLBACKEND", None)  # figures have to reach the notebook
    running = folder / f"{chapter.source.stem}.unfinished.ipynb"
    notebook = run_chapter(chapter, settings, running, env)
    notebook.metadata["multimind"] = {"source": source, "profile": profile, "settings": settings}
    nbformat.write(notebook, running)
    running.replace(folder / f"{chapter.source.stem}.ipynb")
    shutil.rmtree(folder.parent / "work" / chapter.name, ignore_errors=True)
    print(f"{chapter.name}: ran in {time.perf_counter() - start:.0f} s", file=sys.stderr)
    for kind, text in provenance(notebook):
        if kind in ("stale", "kept"):
            print(f"  {text}", file=sys.stderr)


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
