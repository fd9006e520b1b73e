"""From a belief matrix to a forecast of the vote."""

import numpy as np


def vote_forecast(belief: np.ndarray) -> np.ndarray:
    """Drop the diagonal of beliefs [..., n, n], and make each row sum to 1 again.

    A player who suspects nobody else is forecast to vote at random.
    """
    others = 1 - np.eye(belief.shape[-1])
    shares = (belief + 1e-12) * others
    return shares / shares.sum(-1, keepdims=True)
