"""One chapter, run by papermill over a grid of parameters."""

import json
import os
import tempfile
from collections.abc import Mapping, Sequence
from itertools import product, takewhile
from pathlib import Path
from typing import Any

import nbformat
import pandas as pd

from multimind.book.chapters import Chapter, chapter_named, chapters, settings_for
from multimind.book.execute import run_chapter
from multimind.game import InputError
from multimind.paths import HOME

_GATHER = """import pandas as _pd
_rows = _pd.DataFrame({collect})
print(_rows.reset_index(drop=not any(_rows.index.names)).to_json(orient="records"))"""


def run_grid(
    chapter: str | Path, grid: Mapping[str, Sequence[Any]], collect: str, **fixed: Any
) -> pd.DataFrame:
    """Run a chapter, or a `.py` notebook of your own, with every combination of `grid`'s values.

    `collect` is an expression that gives a data frame once the chapter has run. The frames come
    back as one, with a column for each parameter of the grid. Exercises are left out.
    """
    known = chapters()
    is_file = str(chapter) not in known and Path(chapter).is_file()
    source = Chapter(Path(chapter)) if is_file else chapter_named(known, str(chapter))
    if wrong := [
        k for k, v in grid.items() if isinstance(v, str) or not hasattr(v, "__len__") or not len(v)
    ]:
        raise InputError(f"the grid's {wrong[0]} must be a list of one or more values")
    values = ([getattr(v, "tolist", lambda v=v: v)() for v in each] for each in grid.values())
    points = [dict(zip(grid, point, strict=True)) for point in product(*values)]
    runs = [settings_for([source], fixed | point, "default", HOME)[source.name] for point in points]
    rows = []
    for point, settings in zip(points, runs, strict=True):
        notebook = source.read()
        lesson = takewhile(lambda cell: not cell.source.startswith("## Exercises"), notebook.cells)
        notebook.cells = list(lesson)
        notebook.cells.append(nbformat.v4.new_code_cell(_GATHER.format(collect=collect)))
        path = Path(tempfile.mkdtemp(prefix="multimind-grid-"), f"{source.name}.ipynb")
        ran = run_chapter(source, settings, path, os.environ, notebook)  # a failed one stays there
        path.unlink()
        path.parent.rmdir()
        printed = "".join(output.get("text", "") for output in ran.cells[-1].outputs)
        rows += [point | row | point for row in json.loads(printed.splitlines()[-1])]
    return pd.DataFrame(rows)
