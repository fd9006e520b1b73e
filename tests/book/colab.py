"""Runs the handout's notebooks on Colab's versions, at smoke size, from their install cells on.

    micromamba create --prefix /tmp/colab --file tests/book/colab.yml
    python tests/book/colab.py /tmp/colab [NOTEBOOK…]

It fails if a cell fails, or if an install cell changes any package that was there.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import nbformat
from jupyter_client import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError

from multimind.book import init
from multimind.book.chapters import Chapter, settings_for, tagged, with_values
from multimind.paths import HOME


def packages(python):
    listed = subprocess.check_output([python, "-I", "-m", "pip", "list", "--format=freeze"])
    return set(listed.decode().split())


def run(path, python):
    notebook = nbformat.read(path, 4)
    chapter = Chapter(next(HOME.glob(f"*/{path.stem}.py")))
    if cell := tagged(notebook, "parameters"):
        smoke = settings_for([chapter], {}, "smoke", HOME)[chapter.name]
        cell.source = with_values(cell.source, smoke)
    manager = AsyncKernelManager()
    manager.kernel_spec.argv[0] = str(python)
    NotebookClient(notebook, manager).execute(cwd=path.parent, cleanup_kc=True)


def main(prefix, *names):
    python, faults = Path(prefix, "bin/python").resolve(), []
    before = packages(python)
    with tempfile.TemporaryDirectory() as folder:
        handout = init(Path(folder, "handout"), students=True)
        os.environ["MULTIMIND_DATA"] = str(Path(folder, "no corpus"))
        for name in names or sorted(path.stem for path in handout.glob("*.ipynb")):
            try:
                run(next(handout.glob(f"*{name}.ipynb")), python)
                print(f"{name} ran", flush=True)
            except CellExecutionError as error:
                print(f"{name}: {error}", flush=True)
                faults.append(f"{name} failed")
    faults += [f"an install cell replaced {each}" for each in sorted(before - packages(python))]
    return "\n".join(faults) or 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
