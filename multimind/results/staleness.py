"""Whether recorded rows still hold, when their own code is as it was."""

import io
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from multimind.results.files import read_rows
from multimind.results.probe import Seating, difference, probe
from multimind.results.provenance import model_digests


def stale_reason(
    rows: pd.DataFrame,
    about: Mapping[str, Any],
    tables: Sequence[Seating],
    replay: Callable[[], pd.DataFrame] | None,
) -> str:
    """Why the recorded rows are stale, or nothing if they hold.

    Every row that `replay` gives must be among them. New columns change nothing.
    """
    for model, now in model_digests(about["models"]).items():
        if now != about["models"][model]:
            return f"the model {model} has changed"
    for table, then in zip(tables, about.get("probes", ()), strict=False):
        if then and (what := difference(probe(table), then)):
            return f"the players' {what} have changed"
    if replay is None:
        return ""
    replayed = replay()
    if not set(rows.select_dtypes(exclude=float)) <= set(replayed):  # a sample may lack a measure
        return "the experiment now gives other columns"
    again = read_rows(io.StringIO(replayed.reindex(columns=list(rows)).to_csv(index=False)))
    numbers = [c for c in rows if "f" in (rows[c].dtype.kind, again[c].dtype.kind)]
    labels = [column for column in rows if column not in numbers]
    pairs = again.reset_index().merge(rows, on=labels, suffixes=("", " then"))
    now, then = (pairs[[c + suffix for c in numbers]].astype(float) for suffix in ("", " then"))
    close = np.isclose(now, then, rtol=1e-3, atol=1.5e-3, equal_nan=True).all(1)
    same = pairs["index"][close].nunique()
    if same < len(again) or again.empty:
        return f"only {same} of {len(again)} rows came out the same when computed again"
    return ""
