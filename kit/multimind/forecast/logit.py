"""The conditional logit: a softmax, over the options of a choice, of their weighted features."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from multimind.reasoner.layers import softmax


class Dataset(NamedTuple):
    """Many choices, with a row for each option of each."""

    features: np.ndarray  # [row, feature]
    picked: np.ndarray  # [row]: 1 for the option that was chosen
    choice: np.ndarray  # [row]: the number of its choice

    @classmethod
    def of(cls, choices: Sequence[tuple[np.ndarray, np.ndarray]], dtype: type = float) -> "Dataset":
        """From each choice's features [option, feature], and its `picked` [option]."""
        features, picked = zip(*choices, strict=True)
        numbers = np.arange(len(choices)).repeat(list(map(len, picked)))
        centred = [options - options.mean(0) for options in features]  # so that `exp` stays finite
        return cls(np.concatenate(centred, dtype=dtype), np.concatenate(picked) * 1.0, numbers)

    def loss(self, weights: np.ndarray, counts: np.ndarray) -> tuple[float, np.ndarray]:
        """The negative log likelihood, with each row's choice counted so often, and its slope."""
        dtype = self.features.dtype
        scores = (self.features @ weights.astype(dtype)).astype(float)
        log_chances = scores - np.log(np.bincount(self.choice, np.exp(scores)))[self.choice]
        errors = counts * (np.exp(log_chances) - self.picked)
        return -counts @ (self.picked * log_chances), errors.astype(dtype) @ self.features

    def fit(self, penalty: float = 0.0, importance: np.ndarray | None = None) -> np.ndarray:
        """The likeliest weights, with a ridge `penalty` on the mean loss.

        That mean is weighted by each choice's `importance`, if it is given.
        """
        from scipy.optimize import minimize  # slow to import, and no forecast needs it

        importance = np.ones(self.choice[-1] + 1) if importance is None else importance
        counts = (importance / importance.sum())[self.choice]

        def penalised(weights: np.ndarray) -> tuple[float, np.ndarray]:
            loss, slope = self.loss(weights, counts)
            return loss + penalty * weights @ weights / 2, slope + penalty * weights

        return minimize(penalised, np.zeros(self.features.shape[1]), jac=True, method="L-BFGS-B").x


def vote_as_choice(features: np.ndarray, voter: int, target: int) -> tuple[np.ndarray, np.ndarray]:
    """From one voter's features [target, feature] to a choice among the other players."""
    others = np.delete(np.arange(len(features)), voter)
    return features[others], others == target


def fit_logit(
    games: Sequence[tuple[np.ndarray, Sequence[tuple[int, int]]]], penalty: float = 0.0
) -> np.ndarray:
    """Weights that fit each game's (features, votes), with a ridge `penalty` on the mean loss."""
    choices = [vote_as_choice(x[voter], voter, to) for x, votes in games for voter, to in votes]
    return Dataset.of(choices).fit(penalty)


def logit_forecast(features: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """[voter, target]: a softmax, over the other players, of the weighted features."""
    return softmax(features @ weights - 1e4 * np.eye(len(features)))
