"""Means with their intervals, as the book prints them."""

import re
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from multimind.arena.rates import rate_interval


class Interval(NamedTuple):
    """An estimate, and the ends of its 95% interval."""

    mean: float
    low: float
    high: float

    def text(self, digits: int = 2) -> str:
        return f"{self:.{digits}f}"

    def __format__(self, spec: str) -> str:
        """All three numbers in one format, as in `f"{gain:+.1f}"` or `f"{rate:.0%}"`."""
        if not spec:
            return str(self)
        spec = re.sub(r"^([+ -]?)(?=[,.])", r"\1z", spec)  # so that nothing rounds to "-0.0"
        mean, low, high = (format(float(value), spec).replace("-", "−") for value in self)
        if self.low == self.high:
            return f"{mean} (no spread)"
        return f"{mean} ({low} to {high})" if np.isfinite(self.low) else f"{mean} (too few)"

    def __neg__(self) -> "Interval":
        return Interval(-self.mean, -self.high, -self.low)


def mean_interval(values: pd.Series, clusters: pd.Series | None = None) -> Interval:
    """The mean and its 95% t interval. Values that share a cluster need not be independent."""
    y = np.asarray(values, float)
    if (fit := _fit_mean(y, clusters)) is None:
        return Interval(float(y.mean()) if len(y) else np.nan, -np.inf, np.inf)
    mean, (low, high) = float(y.mean()), fit.conf_int()[0].tolist()
    return Interval(mean, min(low, mean), max(high, mean))  # rounding, when all values are equal


def mean_p_value(values: pd.Series, clusters: pd.Series | None = None) -> float:
    """The p-value that goes with `mean_interval`, against a mean of zero. One cluster gives NaN."""
    fit = _fit_mean(np.asarray(values, float), clusters)
    return np.nan if fit is None else fit.pvalues[0]


def _fit_mean(y: np.ndarray, clusters: pd.Series | None) -> Any:
    """A regression on a column of ones, or None if there are too few clusters."""
    import statsmodels.api as sm

    groups = np.arange(len(y)) if clusters is None else pd.factorize(np.asarray(clusters))[0]
    if len(set(groups)) < 2:
        return None
    mean_only = sm.OLS(y, np.ones(len(y)))
    return mean_only.fit(cov_type="cluster", cov_kwds={"groups": groups}, use_t=True)


def interval(values: pd.Series, clusters: pd.Series | None = None, *, digits: int = 2) -> str:
    """`mean_interval` in words, as in "0.52 (0.48 to 0.56)"."""
    return mean_interval(values, clusters).text(digits)


def percent_interval(hits: pd.Series, clusters: pd.Series | None = None) -> Interval:
    """A rate in per cent, such as a win rate. Its interval stays between 0 and 100."""
    values = pd.Series(np.asarray(hits, float))
    groups = values.index if clusters is None else np.asarray(clusters)
    return Interval(*(100 * x for x in (values.mean(), *rate_interval(values, groups))))


def bootstrap_interval(
    statistic: Callable[[np.ndarray], float],
    values: pd.DataFrame,
    clusters: pd.Series,
    *,
    draws: int,
    seed: int,
) -> Interval:
    """A statistic of these rows, with a 95% interval from resampling whole clusters of them."""
    groups, rows = list(values.groupby(clusters).indices.values()), values.to_numpy()

    def of(pick: Iterable[int]) -> float:
        return statistic(rows[np.concatenate([groups[i] for i in pick])])

    picks = np.random.default_rng(seed).integers(len(groups), size=(draws, len(groups)))
    low, high = np.percentile([of(pick) for pick in picks], [2.5, 97.5])
    return Interval(of(range(len(groups))), low, high)
