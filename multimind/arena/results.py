"""The rows of an experiment: recorded ones if they fit the parameters, or else computed."""

import hashlib
import inspect
import io
import json
import os
import shutil
import time
from collections.abc import Callable, Mapping, Sequence
from datetime import date
from html import escape
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from multimind.arena.provenance import commit, folder_digest, hardware, model_digests
from multimind.game import InputError
from multimind.paths import RESULTS, out_folder, product, switched_on

FORMAT = 1
AGREEMENT = 0.7  # of a replayed sample: another CPU's rounding flips the odd decision


def results(
    name: str,
    compute: Callable[..., pd.DataFrame],
    parameters: Mapping[str, Any],
    *,
    models: Sequence[str] = (),
    corpora: Sequence[Path] = (),
    sample: Mapping[str, Any] | None = None,
    keep: bool = False,
    redo: bool = False,
) -> pd.DataFrame:
    """`compute(**parameters)`, or its recorded rows. A note on the page says which.

    `models` and `corpora` are what the rows rest on. `sample` are changes to the parameters
    that give a few of the same rows quickly, to check that the recorded ones still hold.
    `keep` spares rows that cost hours or money from --fresh, and `redo` computes them even so.
    If `compute` has an argument `work`, it gets a folder to resume from.
    """
    parameters = json.loads(json.dumps(dict(parameters)))
    missing = [folder for folder in corpora if not folder.is_dir()]
    kept = read_results(RESULTS / name) if (RESULTS / f"{name}.json").exists() else None
    if kept and kept[1]["parameters"] == parameters and not redo:
        rows, about = kept
        spared = keep or bool(missing)
        if spared or not switched_on("FRESH"):
            replayable = not missing and (not corpora or switched_on("CHECK"))
            doubt = "" if keep else _doubt(rows, about, compute, sample if replayable else None)
            if spared or not (doubt and switched_on("RECORD")):
                _announce(name, about, doubt)
                return rows
    if missing:
        was = kept[1]["parameters"] if kept else {}
        undo = ", ".join(f"{k}={v!r}" for k, v in was.items() if parameters.get(k) != v)
        by_hand = missing[0].name == "emotion"  # no publisher offers it in this form
        get = "lay it out as the chapter says" if by_hand else "run `multimind data fetch`"
        raise InputError(
            f"{name} needs the corpus {missing[0].name}: {get}, or set "
            f"MULTIMIND_DATA to its parent folder" + (f", or go back to {undo}" if undo else "")
        )
    rows, about = _compute(name, compute, parameters, models, corpora)
    write_results(product(f"data/results/{name}"), rows, about)
    _note("live", f"Computed in this run: {name}, {len(rows):,} rows in {_duration(about)}.")
    return rows


def recorded(name: str) -> pd.DataFrame:
    """The rows that the book ships for an experiment, such as `arm-bayes-cloned`."""
    if not (RESULTS / f"{name}.json").is_file():
        raise InputError(f"no results are recorded as {name!r}: see the files in {RESULTS}")
    return read_results(RESULTS / name)[0]


def announce(text: str) -> None:
    """A note on the page that whoever runs the build sees at once."""
    _note("announcement", text)


def write_results(stem: Path, rows: pd.DataFrame, about: dict[str, Any]) -> None:
    stem.parent.mkdir(parents=True, exist_ok=True)
    packing: Any = {"method": "gzip", "mtime": 0}
    rows.to_csv(f"{stem}.csv.gz", index=False, float_format="%.5g", compression=packing)
    Path(f"{stem}.json").write_text(json.dumps(about, indent=1) + "\n", "utf-8")


def read_results(stem: Path) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The rows in `stem`.csv.gz, and their provenance from `stem`.json."""
    try:
        about = json.loads(Path(f"{stem}.json").read_text("utf-8"))
        version, rows = about["format"], _read(f"{stem}.csv.gz")
    except (ValueError, KeyError, TypeError, EOFError, OSError) as error:
        raise InputError(f"{stem}: these results cannot be read ({error})") from None
    if version != FORMAT:
        raise InputError(f"{stem}.json has format {version!r}, not {FORMAT}: upgrade multimind")
    return rows, about


def _read(source: str | io.StringIO) -> pd.DataFrame:
    return pd.read_csv(source, keep_default_na=False, na_values=[""], dtype={"game": str})


def _compute(
    name: str,
    compute: Callable[..., pd.DataFrame],
    parameters: dict[str, Any],
    models: Sequence[str],
    corpora: Sequence[Path],
) -> tuple[pd.DataFrame, dict[str, Any]]:
    data = {folder.name: folder_digest(folder) for folder in corpora}
    code = folder_digest(Path(__file__).parents[1], "*.py"), os.environ.get("MULTIMIND_CHAPTER")
    key = json.dumps([parameters, model_digests(models), data, code]).encode()
    work = out_folder() / "work" / _chapter() / f"{name}-{hashlib.sha256(key).hexdigest()[:12]}"
    if not (work / "rows.json").exists():
        work.mkdir(parents=True, exist_ok=True)
        start, made_at = time.perf_counter(), commit()
        wants_folder = "work" in inspect.signature(compute).parameters
        rows = compute(**parameters, **({"work": work} if wants_folder else {}))
        about = {"format": FORMAT, "parameters": parameters, "models": model_digests(models)}
        about |= {"corpora": data, "commit": made_at, "hardware": hardware()}
        about |= {"date": str(date.today()), "seconds": round(time.perf_counter() - start, 1)}
        write_results(work / "rows", rows, about)
    finished = read_results(work / "rows")
    if not _chapter():  # a build clears up once the whole chapter is through
        shutil.rmtree(work)
    return finished


def _doubt(
    rows: pd.DataFrame,
    about: dict[str, Any],
    compute: Callable[..., pd.DataFrame],
    sample: Mapping[str, Any] | None,
) -> str:
    """Why the recorded rows are stale, or nothing if they hold."""
    for model, now in model_digests(about["models"]).items():
        if now != about["models"][model]:
            return f"the model {model} has changed"
    if sample is None:
        return ""
    again = _read(io.StringIO(compute(**about["parameters"] | dict(sample)).to_csv(index=False)))
    if list(again) != list(rows):
        return "the experiment now gives other columns"
    numbers = [c for c in rows if "f" in (rows[c].dtype.kind, again[c].dtype.kind)]
    labels = [column for column in rows if column not in numbers]
    pairs = again.reset_index().merge(rows, on=labels, suffixes=("", " then"))
    now, then = (pairs[[c + suffix for c in numbers]].astype(float) for suffix in ("", " then"))
    close = np.isclose(now, then, rtol=0.02, atol=0.005, equal_nan=True).all(1)
    same = pairs["index"][close].nunique()
    if same < AGREEMENT * len(again) or again.empty:
        return f"only {same} of {len(again)} rows came out the same when computed again"
    return ""


def _announce(name: str, about: dict[str, Any], doubt: str) -> None:
    made = f"{name}, made on {about['date']} in {_duration(about)} on {about['hardware']}."
    if doubt:
        cure = f"Recompute them with: multimind book {_chapter() or 'CHAPTER'} --fresh"
        _note("stale", f"Stale recorded rows: {made} Since then, {doubt}. {cure}")
    elif switched_on("FRESH"):
        _note("kept", f"Recorded rows kept, as they need a corpus, an LLM or hours: {made}")
    else:
        _note("recorded", f"Recorded rows: {made}")


def _chapter() -> str:
    """The chapter that a build is running, if one is."""
    return os.environ.get("MULTIMIND_CHAPTER", "").split("@")[0]


def _duration(about: dict[str, Any]) -> str:
    seconds = about["seconds"]
    return f"{seconds:.0f} s" if seconds < 100 else f"{seconds / 60:.0f} min"


def _note(kind: str, text: str) -> None:
    from IPython.display import display

    html = f'<p class="provenance {kind}"><small>{escape(text)}</small></p>'
    display({"text/plain": text, "text/html": html}, raw=True, metadata={"multimind": kind})
