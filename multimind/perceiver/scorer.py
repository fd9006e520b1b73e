"""Logistic regression on short strings. They are hashed, so the weights hold no text."""

import zlib
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

BUCKETS = 2**15

Terms = np.ndarray  # the buckets of one case's strings


def hashed(terms: Iterable[str]) -> Terms:
    buckets = {zlib.crc32(term.encode(errors="replace")) % BUCKETS for term in terms}
    return np.array(sorted(buckets), np.int32)


def score(weights: np.ndarray, cases: Sequence[Terms]) -> np.ndarray:
    """The log odds of each case. The last weight is the bias."""
    sums = [weights[terms].sum() / np.sqrt(len(terms)) for terms in cases]
    return np.array(sums, float) + weights[-1]


def sigmoid(log_odds: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-log_odds))


def as_matrix(cases: Sequence[Terms]) -> Any:
    """A sparse [case, BUCKETS] of ones. Only training needs it, and so SciPy."""
    from scipy import sparse

    columns = np.concatenate([np.zeros(0, np.int32), *cases])
    starts = np.cumsum([0, *map(len, cases)], dtype=np.int32)
    return sparse.csr_array((np.ones(len(columns)), columns, starts), (len(cases), BUCKETS))


def fit_scorer(cases: Sequence[Terms], answers: Sequence[bool], C: float) -> np.ndarray:
    """Weights for `score`. `C` is scikit-learn's: the inverse of the ridge penalty."""
    from sklearn.linear_model import LogisticRegression
    from sklearn.preprocessing import normalize

    fit = LogisticRegression(C=C, solver="liblinear", dual=True, max_iter=500, random_state=0)
    fit.fit(normalize(as_matrix(cases)), answers)
    return np.append(fit.coef_[0], fit.intercept_).astype(np.float32)
