"""The rows of an experiment: recorded ones if they fit the parameters, or else computed."""

import hashlib
import inspect
import json
import os
import shutil
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from datetime import date
from functools import partial
from html import escape
from pathlib import Path
from typing import Any

import pandas as pd

from multimind.errors import InputError
from multimind.paths import RESULTS, SOURCES, digest, out_folder, product, switched_on
from multimind.results.decision import Course, Situation, decide
from multimind.results.files import FORMAT, read_results, write_results
from multimind.results.parameters import are_recorded, full_names
from multimind.results.provenance import arithmetic, commit, folder_digest, hardware, model_digests
from multimind.results.staleness import stale_reason

__all__ = ["announce", "made", "read_results", "recorded", "results"]

Compute = Callable[..., pd.DataFrame]


def results(
    name: str,
    compute: Compute,
    parameters: Mapping[str, Any],
    *,
    models: Sequence[str] = (),
    makes: Sequence[str] = (),
    corpora: Sequence[Path] = (),
    sample: Mapping[str, Any] | None = None,
    keep: bool = False,
    redo: bool = False,
) -> pd.DataFrame:
    """`compute(**parameters)`, or its recorded rows. A note on the page says which.

    `models` and `corpora` are what the rows rest on. `makes` are the files that it writes with
    `product("data/models/FILE")`, which `made` finds afterwards. `sample` are changes to the
    parameters that give a few of the same rows quickly, to check that the recorded ones hold.
    `keep` spares rows that cost hours or money from --fresh, and `redo` computes them even so.
    If `compute` has an argument `work`, it gets a folder to resume from.
    """
    parameters = json.loads(json.dumps(dict(parameters)))
    missing = [folder for folder in corpora if not folder.is_dir()]
    rows, about = read_results(RESULTS / name) if _is_recorded(name) else (None, {})
    now = Situation(
        recorded=are_recorded(parameters, about) and set(models) <= set(about["models"]),
        corpus_missing=bool(missing),
        keep=keep,
        redo=redo,
        fresh=switched_on("FRESH"),
        record=switched_on("RECORD"),
    )
    reason = ""
    if decide(now) is Course.USE:
        replayable = sample is not None and not missing and (not corpora or switched_on("CHECK"))
        replay = partial(compute, **parameters | dict(sample or {})) if replayable else None
        reason = stale_reason(rows, about, replay)
    match decide(replace(now, stale=bool(reason))):
        case Course.REFUSE:
            raise InputError(_advice(name, missing[0], parameters, about.get("parameters", {})))
        case Course.USE:
            _note_recorded(name, about, reason)
        case Course.RECOMPUTE:
            rows, about = _compute(name, compute, parameters, models, makes, corpora)
            write_results(product(f"data/results/{name}"), rows, about)
            _note(
                "live", f"Computed in this run: {name}, {len(rows):,} rows in {_duration(about)}."
            )
            rows.attrs["made"] = {Path(file).stem: str(_model_product(file)) for file in makes}
    return rows


def made(rows: pd.DataFrame, model: str) -> str:
    """The model that goes with these rows: the file that this run made, or the shipped name."""
    path = rows.attrs.get("made", {}).get(model)
    return path if path and digest(Path(path)) != model_digests([model])[model] else model


def recorded(name: str) -> pd.DataFrame:
    """The rows that the book ships for an experiment, such as `arm-bayes-cloned`."""
    if not _is_recorded(name):
        raise InputError(f"no results are recorded as {name!r}: see the files in {RESULTS}")
    return read_results(RESULTS / name)[0]


def announce(text: str) -> None:
    """A note on the page that whoever runs the build sees at once."""
    _note("announcement", text)


def _compute(
    name: str,
    compute: Compute,
    parameters: dict[str, Any],
    models: Sequence[str],
    makes: Sequence[str],
    corpora: Sequence[Path],
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """A build that was stopped finds a finished experiment again, with the models that it made."""
    data = {folder.name: folder_digest(folder) for folder in corpora}
    code = [folder_digest(root, "*.py") for root in SOURCES], os.environ.get("MULTIMIND_CHAPTER")
    key = json.dumps([parameters, model_digests(models), data, code]).encode()
    work = out_folder() / "work" / _chapter() / f"{name}-{hashlib.sha256(key).hexdigest()[:12]}"
    if not (work / "rows.json").exists():
        work.mkdir(parents=True, exist_ok=True)
        start, made_at = time.perf_counter(), commit()
        wants_folder = "work" in inspect.signature(compute).parameters
        rows = compute(**parameters, **({"work": work} if wants_folder else {}))
        outputs = {Path(f).stem: digest(Path(shutil.copy(_model_product(f), work))) for f in makes}
        about = {"format": FORMAT, "parameters": parameters, "full_names": full_names(parameters)}
        about |= {"models": model_digests(models) | outputs, "corpora": data}
        about |= {"commit": made_at, "date": str(date.today())}
        about |= {"hardware": hardware(), "arithmetic": arithmetic()}
        write_results(
            work / "rows", rows, about | {"seconds": round(time.perf_counter() - start, 1)}
        )
    for file in makes:
        shutil.copy(work / file, _model_product(file))
    finished = read_results(work / "rows")
    if not _chapter():  # a build clears up once the whole chapter is through
        shutil.rmtree(work)
    return finished


def _is_recorded(name: str) -> bool:
    return (RESULTS / f"{name}.json").is_file()


def _model_product(file: str) -> Path:
    return product(f"data/models/{file}")


def _advice(name: str, corpus: Path, asked: dict[str, Any], was: dict[str, Any]) -> str:
    undo = ", ".join(f"{key}={value!r}" for key, value in was.items() if asked.get(key) != value)
    return (
        f"{name} needs the corpus {corpus.name}: run `multimind data fetch` or lay it out as the "
        "chapter says, or set MULTIMIND_DATA to its parent folder"
    ) + (f", or go back to {undo}" if undo else "")


def _note_recorded(name: str, about: dict[str, Any], why_stale: str) -> None:
    origin = f"{name}, made on {about['date']} in {_duration(about)} on {about['hardware']}."
    if why_stale:
        cure = f"Recompute them with: multimind book {_chapter() or 'CHAPTER'} --fresh"
        _note("stale", f"Stale recorded rows: {origin} Since then, {why_stale}. {cure}")
    elif switched_on("FRESH"):
        _note("kept", f"Recorded rows kept, as they need a corpus, an LLM or hours: {origin}")
    else:
        _note("recorded", f"Recorded rows: {origin}")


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
