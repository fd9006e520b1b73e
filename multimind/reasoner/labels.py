"""What the reasoner is taught to say after each statement."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from multimind.errors import one_of
from multimind.game import ACCUSATIONS, GameRecord
from multimind.reasoner.config import LABELS
from multimind.reasoner.tokens import window_start


class Example(NamedTuple):
    """One talk to train on."""

    tokens: np.ndarray  # [T, 5]
    labels: np.ndarray  # [T, n, n], with rows of 0 wherever there is nothing to learn


def windows(tokens: np.ndarray, labels: np.ndarray, size: int) -> Iterator[Example]:
    """A talk of any length, as examples of at most `size` tokens. Each label is in just one."""
    done = 0
    while done < len(tokens):
        start = window_start(done, size)
        fresh = labels[start : start + size].copy()
        fresh[: done - start] = 0
        if fresh.any():
            yield Example(tokens[start : start + size], fresh)
        done = start + size


def label_rows(record: GameRecord, labels: str = "private", timing: str = "after") -> np.ndarray:
    """Labels [statements, n, n]. A row of NaN is one that the record does not have.

    A `private` row is the player's own suspicion, a `stated` row is whom they have accused
    so far (or would, where they were asked), and a `vote` row is their final vote. With
    `timing="before"`, a statement gets the labels from before it was heard, as in the authors'
    code.
    """
    one_of(LABELS, labels, "labels")
    one_of(("after", "before"), timing, "timing")
    n = len(record.players)
    rows = np.full((1 + len(record.statements), n, n), np.nan, np.float32)
    if labels == "private" or (labels == "stated" and record.stated):
        asked = record.suspicion if labels == "private" else record.stated
        for t, matrix in enumerate(asked or (), 1):
            rows[t] = [[np.nan] * n if row is None else row for row in matrix]
    elif labels == "stated":
        accused = accusation_counts(record) > 0
        rows[:] = np.where(accused.any(-1, keepdims=True), accused, 1)
    else:
        for voter, target in record.cast_votes():
            rows[:, voter] = np.eye(n)[target]
    total = rows.sum(-1, keepdims=True)
    rows = np.where(total == 0, 1 / n, rows / np.maximum(total, 1e-9)).astype(np.float32)
    return rows[1:] if timing == "after" else rows[:-1]


def accusation_counts(record: GameRecord) -> np.ndarray:
    """[1 + statements, n, n]: how often player i has accused player j so far."""
    n = len(record.players)
    counts = np.zeros((1 + len(record.statements), n, n))
    for t, statement in enumerate(record.statements, 1):
        for action, target in statement.acts or ():
            if action in ACCUSATIONS and target != statement.speaker:
                counts[t, statement.speaker, target] += 1
    return counts.cumsum(0)
