"""The rows of an experiment: recorded ones if they fit its code and parameters, or new ones."""

import json
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from multimind.errors import InputError
from multimind.formats import replacing, write_json
from multimind.paths import RESULTS, digest, product, switched_on
from multimind.results import notes
from multimind.results.decision import Course, Situation, decide
from multimind.results.experiment import Experiment, model_product
from multimind.results.files import read_results, write_results
from multimind.results.notes import announce, announce_run, refuse_parameters, seconds_a_game
from multimind.results.parameters import are_recorded
from multimind.results.probe import Seating
from multimind.results.provenance import commit, model_digests
from multimind.results.staleness import stale_reason

__all__ = [
    "announce",
    "announce_run",
    "findings",
    "made",
    "read_results",
    "recorded",
    "refuse_parameters",
    "report_findings",
    "results",
    "seconds_a_game",
]

FINDING = ["comparison", "measure", "mean", "low", "high", "p", "holm", "games"]


def results(
    name: str,
    compute: Callable[..., pd.DataFrame],
    parameters: Mapping[str, Any],
    *,
    tables: Sequence[Seating] = (),
    models: Sequence[str] = (),
    makes: Sequence[str] = (),
    corpora: Sequence[Path] = (),
    size: float | None = None,
    sample: Mapping[str, Any] | None = None,
    keep: bool = False,
    redo: bool = False,
    on_request: bool = False,
) -> pd.DataFrame:
    """`compute(**parameters)`, or its recorded rows. A note on the page says which.

    The rows belong to the code of `compute` and of all that it uses in the notebook, so an edit
    runs it again. They also rest on the players of its `tables`, and on other `models` and
    `corpora`. If one of those changes, they are called stale. `sample` are changes to the
    parameters that give a few of the same rows quickly. With no `tables`, those are the check.

    `size` is any number that grows as its time does, such as games times epochs. `makes` are the
    files that it writes with `product("data/models/FILE")`, which `made` finds afterwards. `keep`
    spares rows that cost hours or money from --fresh and from edits, and `redo` computes them even
    so. Rows `on_request` are kept even from other parameters, and are then called stale.

    If `compute` has an argument `work`, it gets a folder to resume from. If a cache spared it time,
    it can give the whole cost in its rows' `attrs["seconds"]`, which later estimates rest on.
    """
    parameters = json.loads(json.dumps(dict(parameters)))
    models = list(dict.fromkeys([*models, *(m for table in tables for m in table.model_names())]))
    tables = [table for table in tables if not table.needs_llm]
    experiment = Experiment(name, compute, parameters, tables, models, makes, corpora, size)
    missing = [folder for folder in corpora if not folder.is_dir()]
    rows, about = read_results(RESULTS / name) if _is_recorded(name) else (None, {})
    fits = are_recorded(parameters, about) and set(models) <= set(about["models"])
    now = Situation(
        recorded=fits or (on_request and bool(about)),
        edited=about.get("code", experiment.code) != experiment.code,
        corpus_missing=bool(missing),
        keep=keep or on_request,
        redo=redo,
        fresh=switched_on("FRESH"),
        record=switched_on("RECORD"),
    )
    reason = ""
    if decide(now) is Course.USE:
        readable = not corpora or (not missing and switched_on("CHECK"))
        replayable = sample is not None and readable and not tables
        replay = partial(compute, **parameters | dict(sample or {})) if replayable else None
        reason = "its code has been edited" if now.edited else ""
        reason = reason if fits else "its parameters have been changed"
        reason = reason or stale_reason(rows, about, tables, replay)
    untied = "code" not in about and not makes  # recorded before rows were tied to their code
    match decide(replace(now, stale=bool(reason) or untied)):
        case Course.REFUSE:
            raise InputError(_advice(name, missing[0], parameters, about.get("parameters", {})))
        case Course.USE:
            _note_recorded(name, about, reason, now)
            if now.record and "code" not in about and not reason:
                tie = {"code": experiment.code, "probes": experiment.probes(), "size": size}
                write_json(
                    product(f"data/results/{name}.json"), about | tie | {"tied": commit()}, indent=1
                )
        case Course.RECOMPUTE:
            return _computed(experiment, rows, about, sample)
    return rows


def made(rows: pd.DataFrame, model: str) -> str:
    """The model that goes with these rows: the file that this run made, or the shipped name."""
    path = rows.attrs.get("made", {}).get(model)
    return path if path and digest(Path(path)) != model_digests([model])[model] else model


def recorded(name: str) -> pd.DataFrame:
    """The rows that the book ships for an experiment, such as `votes-people`."""
    if not _is_recorded(name):
        raise InputError(f"no results are recorded as {name!r}: see the files in {RESULTS}")
    return read_results(RESULTS / name)[0]


def report_findings(chapter: str, tests: pd.DataFrame) -> None:
    """Hand a chapter's tests to the pages that quote them. Only --record replaces the book's own.

    The columns are `comparison`, `measure`, `mean`, `low`, `high`, `p`, `holm` and `games`.
    """
    with replacing(product(f"data/results/findings/{chapter}.csv")) as file:
        tests.reindex(columns=FINDING).to_csv(
            file, index=False, float_format="%.4g", lineterminator="\n"
        )


def findings(chapter: str) -> pd.DataFrame:
    """The tests that a chapter reported when it was recorded, by comparison and measure."""
    if not (file := RESULTS / "findings" / f"{chapter}.csv").is_file():
        raise InputError(f"{chapter} has reported no findings: see the files in {file.parent}")
    return pd.read_csv(file, index_col=FINDING[:2])


def _computed(
    experiment: Experiment, old: Any, about: dict[str, Any], sample: Mapping[str, Any] | None
) -> pd.DataFrame:
    """New rows. If they are put off, the chapter goes on with any that can be had at once."""
    name, was_done = experiment.name, experiment.is_done()
    if not was_done:
        seconds = experiment.seconds(about)
        if notes.is_put_off(name, seconds):
            if sample is None and old is None:
                raise notes.PutOff(name)
            return (
                experiment.compute(**experiment.parameters | dict(sample or {}))
                if old is None
                else old
            )
        notes.note("starting", f"Computing {name}: {notes.about(seconds)}.")
    rows, about = experiment.rows()
    write_results(product(f"data/results/{name}"), rows, about)
    when, took = "an earlier run" if was_done else "this run", notes.duration(about["seconds"])
    notes.note("live", f"Computed in {when}: {name}, {len(rows):,} rows in {took}.")
    rows.attrs["made"] = {Path(file).stem: str(model_product(file)) for file in experiment.makes}
    return rows


def _is_recorded(name: str) -> bool:
    return (RESULTS / f"{name}.json").is_file()


def _advice(name: str, corpus: Path, asked: dict[str, Any], was: dict[str, Any]) -> str:
    undo = ", ".join(f"{key}={value!r}" for key, value in was.items() if asked.get(key) != value)
    return (
        f"{name} needs the corpus {corpus.name}: run `multimind data fetch` or lay it out as the "
        "chapter says, or set MULTIMIND_DATA to its parent folder"
    ) + (f", or go back to {undo}" if undo else "")


def _note_recorded(name: str, about: dict[str, Any], why_stale: str, now: Situation) -> None:
    took = notes.duration(about["seconds"])
    origin = f"{name}, made on {about['date']} in {took} on {about['hardware']}."
    if why_stale:
        cure = f"with: multimind book {os.environ.get('MULTIMIND_CHAPTER', 'CHAPTER')} --fresh"
        if now.keep or now.corpus_missing:
            cure = (
                "with the chapter's `redo` parameter." if now.keep else "once the corpus is here."
            )
        text = f"Stale recorded rows: {origin} Since then, {why_stale}. Recompute them {cure}"
        notes.note("stale", text)
    elif now.fresh:
        notes.note("kept", f"Recorded rows kept, as they need a corpus, an LLM or hours: {origin}")
    else:
        notes.note("recorded", f"Recorded rows: {origin}")
