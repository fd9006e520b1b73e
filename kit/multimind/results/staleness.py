"""Whether recorded rows still hold."""

import io
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from multimind.results.files import read_rows
from multimind.results.provenance import model_digests

AGREEMENT = 0.7  # of a replayed sample: another CPU's rounding flips the odd decision


def stale_reason(
    rows: pd.DataFrame,
    about: dict[str, Any],
    compute: Callable[..., pd.DataFrame],
    sample: Mapping[str, Any] | None,
) -> str:
    """Why the recorded rows are stale, or nothing if they hold. New columns change nothing."""
    for model, now in model_digests(about["models"]).items():
        if now != about["models"][model]:
            return f"the model {model} has changed"
    if sample is None:
        return ""
    replayed = compute(**about["parameters"] | dict(sample))
    if not set(rows) <= set(replayed):
        return "the experiment now gives other columns"
    again = read_rows(io.StringIO(replayed[list(rows)].to_csv(index=False)))
    numbers = [c for c in rows if "f" in (rows[c].dtype.kind, again[c].dtype.kind)]
    labels = [column for column in rows if column not in numbers]
    pairs = again.reset_index().merge(rows, on=labels, suffixes=("", " then"))
    now, then = (pairs[[c + suffix for c in numbers]].astype(float) for suffix in ("", " then"))
    close = np.isclose(now, then, rtol=0.02, atol=0.005, equal_nan=True).all(1)
    same = pairs["index"][close].nunique()
    if same < AGREEMENT * len(again) or again.empty:
        return f"only {same} of {len(again)} rows came out the same when computed again"
    return ""
