"""The shapes of the belief model. This needs no torch."""

from dataclasses import dataclass, field, replace

import numpy as np

from multimind.errors import InputError, one_of

LABELS = ("private", "stated", "vote")


@dataclass(frozen=True)
class Config:
    """A model's shape. It serves tables of up to `seats` and reads `window` tokens at once."""

    width: int = 64
    layers: int = 3
    heads: int = 4
    seats: int = 5
    window: int = 256
    dropout: float = 0.0
    extended: bool = False  # whether it also reads night reports and mentions
    labels: str = "private"  # what its rows have been trained to mean
    # Whether every statement begins with a token of its own, so that silence can be seen. It is
    # left out of the repr, by which a stopped training run is known.
    turns: bool = field(default=False, repr=False)

    def __post_init__(self) -> None:
        if min(self.width, self.layers, self.heads, self.seats, self.window) < 1:
            raise InputError(f"a model's sizes must be positive: {self}")
        if self.width % self.heads:
            raise InputError(f"width {self.width} cannot be split among {self.heads} heads")
        one_of(LABELS, self.labels, "labels")

    def prior(self, n_players: int) -> np.ndarray:
        """B [n, n] before anyone has spoken."""
        if n_players > self.seats:
            raise InputError(f"this model seats {self.seats} players, not {n_players}")
        even = np.ones((n_players, n_players), np.float32)
        if self.labels == "vote":
            np.fill_diagonal(even, 0)
        return even / even.sum(1, keepdims=True)


PRESETS = {
    "tiny": Config(width=16, layers=1, heads=2),
    "small": Config(),
    "medium": Config(width=192, layers=4, heads=6),
    "paper": Config(width=512, layers=8, heads=8, dropout=0.1),
}


def preset(name: str, **changes: int | float | str) -> Config:
    """The shape called `tiny`, `small`, `medium` or `paper`, with any changes."""
    return replace(PRESETS[one_of(PRESETS, name, "preset")], **changes)  # type: ignore[arg-type]
