"""Worlds in groups that an opinion cannot tell apart, so that it is weighed once for each group."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

MOST_REMEMBERED = 2048  # likelihoods: enough for the few talk models at one table


@dataclass(frozen=True, eq=False)
class Cases:
    """A set of C cases. A case says who is guilty, and who ends as a Werewolf."""

    guilty: np.ndarray  # [seat, C]
    wolf: np.ndarray  # [seat, C]


def group(guilty: np.ndarray, wolf: np.ndarray) -> tuple[Cases, np.ndarray]:
    """The cases among worlds with these [seat, W] masks, and the number of each world's case."""
    facts = np.vstack([guilty, wolf])
    code = (1 << np.arange(len(facts), dtype=np.int32)) @ facts
    _, first, case = np.unique(code, return_index=True, return_inverse=True)
    return Cases(guilty.take(first, 1), wolf.take(first, 1)), case.astype(np.int32)


@lru_cache(MOST_REMEMBERED)
def by_guilt(cases: Cases, seat: int, rate: tuple[float, float]) -> np.ndarray:
    """[C]: the first number where this seat is innocent, and the second where it is guilty."""
    innocent, guilty = np.array(rate, np.float32)
    return np.where(cases.guilty[seat], guilty, innocent)


@lru_cache(MOST_REMEMBERED)
def by_target(
    cases: Cases, seat: int, target: int, other: tuple[float, float], werewolf: tuple[float, float]
) -> np.ndarray:
    """[C]: `by_guilt`, with one rate where the target ends as a Werewolf and one elsewhere."""
    no, yes = by_guilt(cases, seat, other), by_guilt(cases, seat, werewolf)
    return np.where(cases.wolf[target], yes, no)
