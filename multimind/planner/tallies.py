"""Exact chances of winning at seven and eight seats, where the ballots are too many to list.

Only the tally decides who dies. So we split the other voters into two halves, find the chance of
each tally of each half, and weigh every pair of tallies: 84 by 84 at seven seats, not 6**6 ballots.
"""

from functools import cache
from itertools import product

import numpy as np


def deaths(tallies: np.ndarray, seat: int) -> np.ndarray:
    """From the others' votes for each seat [..., n] to who dies, as bits, for each own vote."""
    n = tallies.shape[-1]
    final = tallies[..., None, :] + np.delete(np.eye(n, dtype=np.int8), seat, 0)
    return ((final == final.max(-1, keepdims=True)) & (final > 1)) @ 2 ** np.arange(n)


@cache
def verdicts_by_tally(n: int, seat: int) -> np.ndarray:
    """[own vote, one half's tally, the other half's]: who dies, as bits."""
    first, second = (_tallies(n, len(half))[0] for half in _halves(n, seat))
    return np.ascontiguousarray(np.moveaxis(deaths(first[:, None] + second, seat), -1, 0))


def expected_stakes(forecast: np.ndarray, stakes: np.ndarray, seat: int) -> np.ndarray:
    """[batch, own vote], from the votes' chances [K, target, voter, batch] and tallied stakes."""
    cases, n, _, batch = forecast.shape
    first, second = (_tally_chances(forecast, half) for half in _halves(n, seat))
    partly = stakes.reshape(cases, -1, stakes.shape[-1]) @ second
    return np.einsum("kvtb,ktb->bv", partly.reshape(cases, n - 1, -1, batch), first)


def _halves(n: int, seat: int) -> tuple[list[int], list[int]]:
    others = [voter for voter in range(n) if voter != seat]
    return others[: len(others) // 2], others[len(others) // 2 :]


def _tally_chances(forecast: np.ndarray, voters: list[int]) -> np.ndarray:
    """[K, tally, batch]"""
    cases, n, _, batch = forecast.shape
    ballots = np.ones((cases, 1, batch), np.float32)
    for voter in voters:
        row = np.ascontiguousarray(forecast[:, :, voter])
        ballots = (ballots[:, :, None] * row[:, None]).reshape(cases, -1, batch)
    return _tallies(n, len(voters))[1] @ ballots


@cache
def _tallies(n: int, voters: int) -> tuple[np.ndarray, np.ndarray]:
    """The tallies [tally, n] that so many voters can give, and which ballots give each."""
    ballots = np.array(list(product(range(n), repeat=voters)))
    counted = np.eye(n, dtype=np.int8)[ballots].sum(1, dtype=np.int8)
    tallies, which = np.unique(counted, axis=0, return_inverse=True)
    return tallies, np.eye(len(tallies), dtype=np.float32)[:, which.ravel()]
