"""Notebooks that leave the book: a class's handout, and those that are downloaded one by one."""

import re
import zipfile
from collections.abc import Iterator
from importlib.metadata import distribution
from pathlib import Path

import jupytext
import nbformat
from nbformat import NotebookNode

from multimind.book.chapters import Chapter, chapters
from multimind.paths import HOME, SOURCES
from multimind.version import __version__

WHEEL = f"multimind_book-{__version__}-py3-none-any.whl"
INSTALL = '''# Install the book's package, unless it is there already
import importlib.util
import pathlib
import tempfile
from importlib.metadata import distributions

SITE = ""  # the address of the book's site, if this notebook was downloaded from one

if not all(map(importlib.util.find_spec, {needs})):
    wheel = "{wheel}"
    if not pathlib.Path(wheel).exists() and not SITE:
        raise SystemExit("Move this notebook to the handout's folder: see the book's Install page.")
    source = f"./{{wheel}}[{extras}]"
    if not pathlib.Path(wheel).exists():
        source = f"multimind-book[{extras}] @ {{SITE}}{{wheel}}"
    # Only what is missing is pinned. What is installed, such as Colab's own packages, stays.
    pins = pathlib.Path("constraints.txt")
    lines = pins.read_text().splitlines() if pins.exists() else []
    missing = [pin for pin in lines if not any(distributions(name=pin.split("==")[0]))]
    pins = pathlib.Path(tempfile.mkdtemp(), "constraints.txt")
    pins.write_text("\\n".join(missing))
    %pip install --quiet --constraint "{{pins}}" "{{source}}"'''
# All that the assignments need. In the handout's wheel, the rest is in extras.
LIGHT = "cloudpickle filelock numpy pandas safetensors scipy threadpoolctl tqdm".split()
# A notebook must not install these, which would upgrade the Jupyter that is running it.
JUPYTER = ("jupyter-book", "jupyterlab", "jupyterlab-myst")
# Code that can come to import torch. An experiment does, to record the hardware that it ran on.
USES_TORCH = re.compile(r"\btorch\b|multimind\.(reasoner|fitting)\b|results\(")
README = f"""# MultiMind, rebuilt: the handout

These are the book's chapters without their solutions, and its four assignments (`assignment1` to
`assignment4`).

You need Python 3.11 or later, and no GPU or key. In this folder, run:

```bash
python -m venv .venv
source .venv/bin/activate    # on Windows: .venv\\Scripts\\activate
pip install --no-compile -c constraints.txt jupyterlab "./{WHEEL}[grading]"
jupyter lab
```

That takes about 500 MB, and is enough for the assignments. Each chapter's first code cell installs
what it lacks. From chapter 4 on, that includes PyTorch, which takes gigabytes. On an Intel Mac,
leave out `-c constraints.txt` and delete that file, and run those later chapters on Colab.

Open `00_opening.ipynb`, and choose *Run → Run All Cells*. Do that in every notebook before you read
it, since its figures and its conclusions are computed. Folded cells are plumbing: click to see one.

A chapter ends in exercises, and `check` gives hints for them. In an assignment, set
`student` to your ID, and hand in the `.ipynb` file. An assignment is marked with no network, and
with no file but the notebook.

The notebooks write only to this folder, in `_build`.

## Contents

"""
# The package's copy of the book. A student's has no solution, and of the assignments only the
# visible checks.
CARRIED = ("myst.yml", "CITATION.cff", "notebooks", "examples", "data", "docs", "figures")
CARRIED_TOO = ("assignments/visible", "constraints.txt")
OF_THE_SITE = ("install", "play", "teaching")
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
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    extras = {"grading": ["otter"]} if "multimind.grading" in code else {}
    if not extras or re.search(r"\b(torch|multimind\.display)\b", code):
        if USES_TORCH.search(code):
            extras["book"] = ["papermill", "seaborn", "torch"]  # Colab comes with the last two
        else:
            extras["chapters"] = ["papermill", "seaborn"]
    needs = ["multimind", *(name for names in extras.values() for name in names)]
    source = INSTALL.format(needs=needs, extras=",".join(extras), wheel=WHEEL)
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
    notebooks = dict(student_notebooks(home))
    files = (page for page in home.glob("notebooks/*.md") if page.stem not in OF_THE_SITE)
    pages = {page.name: page.read_text("utf-8") for page in files}
    contents = []
    for name, notebook in notebooks.items():
        for cell in notebook.cells:
            cell.source = _linked_within(cell.source, {*notebooks, *pages})
        nbformat.write(notebook, folder / name)
        title = notebook.cells[0].source.splitlines()[0].lstrip("# ")
        contents.append(f"- [{title}](./{name})\n")
    for name, text in pages.items():
        (folder / name).write_text(_linked_within(text, {*notebooks, *pages}), "utf-8")
    (folder / "README.md").write_text(README + "".join(contents), "utf-8")
    pins = home / "constraints.txt"  # which a copy made by an earlier release lacks
    (folder / pins.name).write_bytes(pins.read_bytes() if pins.exists() else b"")
    _write_wheel(folder / WHEEL, home)


def _linked_within(text: str, files: set[str]) -> str:
    """A link to a file that is not among these becomes plain words."""
    link = r"\[([^\[\]]+)\]\(\./([^)#]*)[^)]*\)"
    return re.sub(link, lambda found: found[0] if found[2] in files else found[1], text)


def _write_wheel(path: Path, home: Path) -> None:
    """The package as it is installed here, with this copy of the book."""
    files = {f"multimind/{name}": root / name for root in SOURCES for name in _files(root, ".")}
    for part in (*CARRIED, *CARRIED_TOO):
        files |= {f"multimind/_book/{name}": home / name for name in _files(home, part)}
    installed, about = distribution("multimind-book"), WHEEL.split("-py3")[0] + ".dist-info"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as wheel:
        for name, file in files.items():
            if file.suffix == ".py" and file.is_relative_to(home / "notebooks"):
                wheel.writestr(
                    name, jupytext.writes(without_solutions(Chapter(file)), "py:percent")
                )
            else:
                wheel.write(file, name)
        wheel.writestr(f"{about}/METADATA", _lightened(installed.read_text("METADATA") or ""))
        for name in ("WHEEL", "entry_points.txt", "licenses/LICENSE"):
            wheel.writestr(f"{about}/{name}", installed.read_text(name) or "")
        names = [*wheel.namelist(), f"{about}/RECORD"]
        wheel.writestr(names[-1], "".join(f'"{name}",,\n' for name in names))


def _lightened(metadata: str) -> str:
    """Moves the heavy requirements to extras. `chapters` is `book` without torch."""

    def moved(line: re.Match[str]) -> str:
        if line[1] in LIGHT:
            return line[0]
        extras = ["book"] if line[1] == "torch" else ["book", "chapters"]
        extras = ["jupyter"] if line[1] in JUPYTER else extras
        return "\n".join(f"{line[0]}; extra == '{extra}'" for extra in extras)

    metadata = re.sub(r"^Requires-Dist: ([\w-]+)[^;\n]*$", moved, metadata, flags=re.M)
    extras = "Provides-Extra: book\nProvides-Extra: chapters\nProvides-Extra: jupyter\n"
    return metadata.replace("Provides-Extra:", f"{extras}Provides-Extra:", 1)


def _files(root: Path, part: str) -> Iterator[str]:
    for file in [root / part, *sorted((root / part).rglob("*"))]:
        name = file.relative_to(root)
        is_made = any(re.match(r"\.|_book$|_build$|__pycache__$", each) for each in name.parts)
        if file.is_file() and not is_made and file.suffix != ".ipynb":
            yield name.as_posix()
