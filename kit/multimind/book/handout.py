"""Notebooks that leave the book: a class's handout, and those that are downloaded one by one."""

import re
import shutil
import zipfile
from collections.abc import Iterator
from importlib.metadata import distribution
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from multimind import __version__
from multimind.book.chapters import Chapter, chapters
from multimind.paths import HOME, SOURCES

WHEEL = f"multimind_book-{__version__}-py3-none-any.whl"
INSTALL = '''# Install the book's package, unless it is there already
import importlib.util
import pathlib

if not all(map(importlib.util.find_spec, {needs})):
    wheels = sorted(pathlib.Path().glob("multimind_book-*.whl"))
    if not wheels:
        raise SystemExit("Move this notebook to the handout's folder: see the book's Install page.")
    %pip install --quiet "{{wheels[-1]}}{extra}"'''
README = f"""# MultiMind, rebuilt: the handout

These are the book's chapters without their solutions, its four labs (`week1` to `week4`), and its
four assignments (`assignment1` to `assignment4`).

You need Python 3.11 or later, and no GPU or key. In this folder, run:

```bash
python -m venv .venv
source .venv/bin/activate    # on Windows: .venv\\Scripts\\activate
pip install "./{WHEEL}[grading]"
jupyter lab
```

If you already have Jupyter, just open a notebook: its first code cell does the installing.

Open `00_opening.ipynb`, and choose *Run → Run All Cells*. Do that in every notebook before you read
it, since its figures and its conclusions are computed. Folded cells are plumbing: click to see one.

A chapter ends in exercises, and `check` gives hints for them. In a lab or an assignment, set
`student` to your ID, and hand in the `.ipynb` file. An assignment is marked with no network, and
with no file but the notebook.

The notebooks write only to this folder, in `_build`.
"""
# The package's copy of the book. Of the assignments, a student's has only the visible checks.
CARRIED = ("myst.yml", "CITATION.cff", "notebooks", "examples", "data", "docs", "figures")
CARRIED_TOO = "assignments/visible"
HIDDEN = {"source_hidden": True}


def without_solutions(chapter: Chapter) -> NotebookNode:
    """Each solution gives way to an empty cell, unless there is a blank to fill in before it."""
    notebook = chapter.read()
    before: list[str] = []
    cells, notebook.cells = notebook.cells, []
    for cell in cells:
        tags = cell.metadata.get("tags", [])
        if "solution" not in tags:
            notebook.cells.append(cell)
        elif not {"attempt", "solution"} & set(before):
            notebook.cells.append(nbformat.v4.new_code_cell("# Your answer"))
        before = tags
    return notebook


def assignments(home: Path = HOME) -> Iterator[Chapter]:
    return map(Chapter, sorted(home.glob("assignments/*.py")))


def with_install_cell(notebook: NotebookNode) -> NotebookNode:
    graded = any("multimind.grading" in cell.source for cell in notebook.cells)
    needs, extra = (["multimind", "otter"], "[grading]") if graded else (["multimind"], "")
    source = INSTALL.format(needs=needs, extra=extra)
    cell = nbformat.v4.new_code_cell(source, metadata={"tags": ["install"], "jupyter": HIDDEN})
    kinds = [each.cell_type for each in notebook.cells]
    notebook.cells.insert(kinds.index("code") if "code" in kinds else len(kinds), cell)
    return notebook


def standing_alone(notebook: NotebookNode, home: Path = HOME) -> NotebookNode:
    """With no link to the book's other files, and with the works that it cites at its end."""
    file, cited = home / "notebooks/references.md", []
    listed = re.findall(r"^## (.+)\n\n(.+)", file.read_text("utf-8") if file.exists() else "", re.M)
    works = {re.sub(r"\W+", "-", title).lower(): text for title, text in listed}

    def unlinked(text: str) -> str:
        cited.extend(re.findall(r"references\.md#([\w-]+)", text))
        return re.sub(r"\[([^\[\]]+)\]\(\./[^)]*\)", r"\1", text)

    for cell in notebook.cells:
        cell.source = unlinked(cell.source)
        for known in cell.metadata.pop("user_expressions", ()):  # in a user's own chapter
            value = known["result"]["data"]["text/plain"]
            cell.source = cell.source.replace(f"{{eval}}`{known['expression']}`", value)
        for data in (output.get("data", {}) for output in cell.get("outputs", ())):
            if "text/markdown" in data:
                data["text/markdown"] = unlinked(data["text/markdown"])
    if lines := [f"- {works[key]}" for key in sorted(set(cited)) if key in works]:
        notebook.cells.append(nbformat.v4.new_markdown_cell("\n".join(["## References\n", *lines])))
    return notebook


def student_notebooks(home: Path = HOME) -> Iterator[tuple[str, NotebookNode]]:
    for chapter in (*chapters(home).values(), *assignments(home)):
        if chapter.name != "slides":  # they have the teacher's notes
            yield f"{chapter.source.stem}.ipynb", with_install_cell(without_solutions(chapter))


def write_handout(folder: Path, home: Path = HOME) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, notebook in student_notebooks(home):
        nbformat.write(notebook, folder / name)
    for page in home.glob("notebooks/*.md"):  # which the notebooks link to
        shutil.copyfile(page, folder / page.name)
    (folder / "README.md").write_text(README, "utf-8")
    _write_wheel(folder / WHEEL, home)


def _write_wheel(path: Path, home: Path) -> None:
    """The package as it is installed here, with this copy of the book."""
    files = {f"multimind/{name}": root / name for root in SOURCES for name in _files(root, ".")}
    for part in (*CARRIED, CARRIED_TOO):
        files |= {f"multimind/_book/{name}": home / name for name in _files(home, part)}
    installed, about = distribution("multimind-book"), WHEEL.split("-py3")[0] + ".dist-info"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as wheel:
        for name, file in files.items():
            wheel.write(file, name)
        for name in ("METADATA", "WHEEL", "entry_points.txt", "licenses/LICENSE"):
            wheel.writestr(f"{about}/{name}", installed.read_text(name) or "")
        names = [*wheel.namelist(), f"{about}/RECORD"]
        wheel.writestr(names[-1], "".join(f'"{name}",,\n' for name in names))


def _files(root: Path, part: str) -> Iterator[str]:
    for file in [root / part, *sorted((root / part).rglob("*"))]:
        name = file.relative_to(root)
        is_made = any(re.match(r"\.|_book$|_build$|__pycache__$", each) for each in name.parts)
        if file.is_file() and not is_made and file.suffix != ".ipynb":
            yield name.as_posix()
