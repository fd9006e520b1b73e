"""What a reader can take from the site: notebooks, with solutions and without, and the handout."""

import json
import shutil
import tempfile
from pathlib import Path

import nbformat

from multimind.book.handout import (
    WHEEL,
    standing_alone,
    student_notebooks,
    with_install_cell,
    write_handout,
)


def write_downloads(site: Path, executed: Path, home: Path) -> None:
    for file in executed.glob("*.ipynb"):
        if not file.name.endswith(".unfinished.ipynb"):
            ran = with_install_cell(nbformat.read(file, 4))
            _offer(standing_alone(ran, home), site / "notebooks" / file.name, file.name)
    for name, notebook in student_notebooks(home):
        saved_as = name.replace(".ipynb", "-student.ipynb")
        _offer(standing_alone(notebook, home), site / "students" / name, saved_as)
    with tempfile.TemporaryDirectory() as folder:
        write_handout(Path(folder, "handout"), home)
        shutil.make_archive(str(site / "handout"), "zip", folder, "handout")
        shutil.copyfile(Path(folder, "handout", WHEEL), site / WHEEL)  # for a notebook by itself


def _offer(notebook: nbformat.NotebookNode, path: Path, saved_as: str) -> None:
    """Beside it goes a script that saves it, for a page that was opened as a file."""
    path.parent.mkdir(exist_ok=True)
    path.write_text(text := nbformat.writes(notebook), "utf-8")
    script = f"saveFile({json.dumps(saved_as)}, {json.dumps(text)});\n"
    path.with_suffix(".ipynb.js").write_text(script, "utf-8")
