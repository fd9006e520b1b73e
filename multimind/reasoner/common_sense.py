"""How anybody might vote: a forecast with no training, for players whom the ToMnet cannot place."""

import numpy as np

from multimind.reasoner.manners import ONCE, TIMES_ACCUSED, TIMES_SUPPORTED
from multimind.reasoner.seat_table import FEATURES

# These are round guesses, and were fitted to nothing.
ACCUSED, SUPPORTED = 0.5, -0.2  # by anybody
I_ACCUSED, I_SUPPORTED, ACCUSED_ME = 0.7, -0.4, 0.2
# A villager leans towards a Werewolf, and a Werewolf away from one. The order is the insider's.
BY_CARDS = np.array([0, 0.5, 0, -0.5], np.float32)


def common_sense(tables: np.ndarray) -> np.ndarray:
    """From a ToMnet's tables to vote scores [batch, voter, target, 4]."""
    accused = np.sqrt(tables[..., FEATURES + TIMES_ACCUSED] / ONCE)
    supported = np.sqrt(tables[..., FEATURES + TIMES_SUPPORTED] / ONCE)
    crowd = (ACCUSED * accused + SUPPORTED * supported).sum(1, keepdims=True)
    own = I_ACCUSED * accused + I_SUPPORTED * supported + ACCUSED_ME * accused.mT
    return (crowd + own)[..., None] + BY_CARDS
