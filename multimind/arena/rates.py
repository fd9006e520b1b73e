"""Intervals for rates, which never reach below 0 or above 1."""

from collections import Counter
from collections.abc import Mapping
from math import sqrt
from statistics import NormalDist
from typing import Any

import numpy as np

Z = NormalDist().inv_cdf(0.975)


def rate_interval(hits: Any, clusters: Any) -> tuple[float, float]:
    """A 95% interval for a rate whose trials come in clusters, such as the seats of a game.

    Both are pandas series. It is Wilson's, with as many independent trials as would give the
    clustered variance.
    """
    grouped = hits.groupby(clusters)
    return wilson(Counter(zip(grouped.size(), grouped.sum(), strict=True)))


def wilson(clusters: Mapping[tuple[int, int], int]) -> tuple[float, float]:
    """`clusters` says how many there are of each (trials, hits).

    The formula is written out, since importing statsmodels takes as long as playing fifty games.
    """
    groups, n = sum(clusters.values()), sum(size * count for (size, _), count in clusters.items())
    rate = sum(hits * count for (_, hits), count in clusters.items()) / n
    spread = sum((hits - rate * size) ** 2 * count for (size, hits), count in clusters.items())
    trials: float = groups
    if groups > 1 and spread > 1e-9:
        trials = min(rate * (1 - rate) * n**2 / spread * (groups - 1) / groups, n)
    centre = (rate * trials + Z**2 / 2) / (trials + Z**2)
    half = Z * sqrt(trials * rate * (1 - rate) + Z**2 / 4) / (trials + Z**2)
    return float(np.clip(centre - half, 0, rate)), float(np.clip(centre + half, rate, 1))
