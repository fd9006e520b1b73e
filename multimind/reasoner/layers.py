"""The layers of the shipped models, in NumPy, for playing with no torch."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

Weights = Mapping[str, np.ndarray]  # named as in the torch model's `state_dict`

# The log odds of the normal distribution function: the coefficients of x**9, x**7, ... and x.
_LOG_ODDS = (2.2382658e-6, -6.1163691e-5, -2.4971528e-4, 7.2937571e-2, 1.5956563)
GELU_SCALE = (_LOG_ODDS[0] / 2) ** (1 / 9)
_SCALED = [c / 2 / GELU_SCALE**k for c, k in zip(_LOG_ODDS[1:], (7, 5, 3, 1), strict=True)]


class Linear(NamedTuple):
    weight: np.ndarray  # [in, out]
    bias: np.ndarray

    def __call__(self, x: np.ndarray) -> np.ndarray:
        y = x @ self.weight
        y += self.bias
        return y


def linear(weights: Weights, name: str) -> Linear:
    weight, bias = weights[f"{name}.weight"].T, weights[f"{name}.bias"]
    return Linear(np.array(weight, np.float32, order="C"), bias.astype(np.float32))


def gelu(x: np.ndarray) -> np.ndarray:
    """GELU to within 4e-6, in place, since NumPy has no error function.

    Its input is multiplied by GELU_SCALE, and its output by twice that, which saves two passes.
    """
    square = x * x
    odds = square + _SCALED[0]
    for coefficient in _SCALED[1:]:
        odds *= square
        odds += coefficient
    odds *= x
    np.tanh(odds, out=odds)  # from half the log odds to twice the chance, less 1
    odds += 1
    x *= odds
    return x


def softmax(scores: np.ndarray, axis: int = -1) -> np.ndarray:
    weights = np.exp(scores - scores.max(axis, keepdims=True))
    weights /= weights.sum(axis, keepdims=True)
    return weights
