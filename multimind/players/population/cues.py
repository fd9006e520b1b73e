"""What a generated player notices about each other player, from its seat's table."""

import numpy as np

from multimind.game import Action, Role
from multimind.game.roles import CARDS
from multimind.game.statement import ACTION_CODES
from multimind.reasoner import seat_table as feature
from multimind.reasoner.seat_table import LATEST, NIGHT, ROLES

# Each cue with its usual weight, in groups that a mind tends to heed or ignore together. A weight
# above 0 makes the player look worse.
GROUPS = {
    "reasoning": {
        "is a Werewolf": 5.0,
        "is a Werewolf, as a log": 0.8,
        "has something to hide": 3.0,
        "would serve my team dead": 4.0,
    },
    "my night": {
        "I saw a Werewolf": 4.0,
        "I saw another card": -2.5,
        "belies my night": 3.0,
    },
    "allies": {"woke with me": -4.0},
    "stories": {
        "another saw a Werewolf": 2.0,
        "another saw another card": -1.0,
        "conflicts with my story": 1.5,
        "conflicts with another's": 1.2,
        "claims a card that too many claim": 1.2,
    },
    "claims": {
        "claims nothing": 1.2,
        "waited": 0.6,
        "changed its story": 1.5,
        "claims a guilty card": 3.0,
    },
    "the crowd": {
        "accusers": 0.5,
        "accusations": 0.3,
        "accusations of late": 0.6,
        "called a Werewolf": 0.4,
        "accusers whom I trust": 0.6,
        "supporters": -0.4,
        "words of support": -0.2,
    },
    "grudges": {
        "accused me": 1.0,
        "accusations of me": 0.4,
        "words of support for me": -0.6,
    },
    "stubbornness": {
        "I last accused": 1.2,
        "my accusations": 0.4,
        "my words of support": -0.5,
    },
    "sides": {
        "my friends are against": 0.6,
        "is against my friends": 0.6,
        "disagrees with me": 0.4,
        "backs my suspects": 0.8,
    },
    "manner": {  # a mind may take each of these either way
        "claims a Villager's card": 0.6,
        "gives details": -0.5,
        "is named in a story": 0.3,
        "accuses much": 0.25,
        "accuses many": 0.3,
        "supports much": -0.15,
        "spoke last": 0.3,
    },
}
CUES = {name: weight for group in GROUPS.values() for name, weight in group.items()}
_WOLF = ACTION_CODES[Action.POINT_AS_WEREWOLF]
_SAW_WOLF = ROLES + CARDS[Role.WEREWOLF]
_WAKE_TOGETHER = [NIGHT + CARDS[role] for role in (Role.WEREWOLF, Role.MINION, Role.MASON)]


def cues(tables: np.ndarray, me: int) -> np.ndarray:
    """[game, player, CUES], from the tables [game, n, n, FEATURES] of the seat `me`."""
    n = tables.shape[1]
    apart = 1 - np.eye(n, dtype=np.float32)

    def own(index: int) -> np.ndarray:
        return tables[..., index].diagonal(0, 1, 2)

    def any_of(counts: np.ndarray) -> np.ndarray:
        return np.minimum(counts, 1)

    def by_others(pairs: np.ndarray) -> np.ndarray:
        return (pairs.sum(1) - pairs[:, me]) * (4 / (n - 1)) ** 0.5

    accusations, support = (
        tables[..., k] for k in (feature.TIMES_ACCUSED, feature.TIMES_SUPPORTED)
    )
    accused, supported = any_of(accusations), any_of(support)
    just_accused = any_of(tables[..., feature.JUST_ACCUSED])
    against = accused - supported  # [game, speaker, target]
    liking = -np.sign(against[:, me] + against[:, :, me])
    wolves, mine = own(feature.WOLF), tables[:, me]
    saw = tables[..., LATEST + ROLES : LATEST + 2 * ROLES].sum(-1)
    saw_wolf = tables[..., LATEST + _SAW_WOLF]
    named = tables[..., LATEST : LATEST + ROLES].sum(-1)
    i_saw, i_saw_wolf = (
        mine[..., NIGHT + ROLES : NIGHT + 2 * ROLES].sum(-1),
        mine[..., NIGHT + _SAW_WOLF],
    )
    took_wolf = (saw_wolf.sum(2) * own(LATEST + CARDS[Role.ROBBER])) + (
        own(LATEST + _SAW_WOLF) * own(LATEST + CARDS[Role.INSOMNIAC])
    )
    found = {
        "is a Werewolf": wolves,
        "is a Werewolf, as a log": np.log(wolves + 0.03),
        "has something to hide": own(feature.GUILTY),
        "would serve my team dead": own(feature.GAINS),
        "I saw a Werewolf": i_saw_wolf,
        "I saw another card": i_saw - i_saw_wolf,
        "belies my night": mine[..., feature.BELIES_NIGHT],
        "woke with me": mine[..., _WAKE_TOGETHER].sum(-1),
        "another saw a Werewolf": by_others(saw_wolf * apart),
        "another saw another card": by_others((saw - saw_wolf) * apart),
        "conflicts with my story": mine[..., feature.CONFLICT],
        "conflicts with another's": by_others(tables[..., feature.CONFLICT]),
        "claims a card that too many claim": own(feature.OVERCLAIMED),
        "claims nothing": any_of(own(feature.WAITED)) * (1 - named.diagonal(0, 1, 2)),
        "waited": own(feature.WAITED),
        "changed its story": own(feature.CHANGES),
        "claims a guilty card": own(LATEST + CARDS[Role.WEREWOLF]) + took_wolf,
        "accusers": by_others(accused),
        "accusations": by_others(accusations),
        "accusations of late": by_others(just_accused),
        "called a Werewolf": by_others(tables[..., _WOLF]),
        "accusers whom I trust": by_others(accused * (1 - wolves[..., None])),
        "supporters": by_others(supported),
        "words of support": by_others(support),
        "accused me": accused[:, :, me],
        "accusations of me": accusations[:, :, me],
        "words of support for me": support[:, :, me],
        "I last accused": just_accused[:, me],
        "my accusations": accusations[:, me],
        "my words of support": support[:, me],
        "my friends are against": (liking[..., None] * against).sum(1),
        "is against my friends": (against * liking[:, None]).sum(2),
        "disagrees with me": -(against * against[:, me, None]).sum(2),
        "backs my suspects": -(against * (wolves - wolves.mean(1, keepdims=True))[:, None]).sum(2),
        "claims a Villager's card": own(LATEST + CARDS[Role.VILLAGER]),
        "gives details": any_of((saw + named * apart).sum(2)),
        "is named in a story": by_others(named * apart),
        "accuses much": accusations.sum(2),
        "accuses many": accused.sum(2),
        "supports much": support.sum(2),
        "spoke last": np.ones_like(wolves) * (np.arange(n) == n - 1),
    }
    return np.array([found[name] for name in CUES]).transpose(1, 2, 0).copy()
