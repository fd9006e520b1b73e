"""The tables that the paper plays at, as its authors' code has them. Seats count from 0."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from multimind.errors import InputError, one_of
from multimind.game.engine import Game, Phase
from multimind.game.errors import member
from multimind.game.night import PASS, NightMove
from multimind.game.roles import PAPER_DECK, Role


class Setting(NamedTuple):
    """Five cards of the paper's deck. The players are told of the deck, and not of the deal."""

    dealt: tuple[Role, ...]
    night: Mapping[Role, NightMove] | None  # with none, the five cards are dealt at random


_HARD = (Role.ROBBER, Role.INSOMNIAC, Role.SEER, Role.WEREWOLF, Role.TROUBLEMAKER)
_EASY = (Role.TROUBLEMAKER, Role.WEREWOLF, Role.SEER, Role.ROBBER, Role.VILLAGER)
SETTINGS = {
    "hard": Setting(
        _HARD,
        {
            Role.SEER: NightMove((3,)),
            Role.ROBBER: NightMove((3,)),
            Role.TROUBLEMAKER: NightMove((1, 2)),
        },
    ),
    "easy": Setting(
        _EASY,
        {
            Role.SEER: NightMove((3,)),
            Role.ROBBER: NightMove((0,)),
            Role.TROUBLEMAKER: NightMove((2, 4)),
        },
    ),
    "hard-shuffled": Setting(_HARD, None),
}


def game_in_setting(
    name: str,
    n_players: int,
    deck: Iterable[Role | str] | None,
    seed: np.random.SeedSequence,
    rules: str,
    rounds: int,
) -> Game:
    """A game in that setting. If its night is fixed, that has been played."""
    dealt, night = SETTINGS[one_of(SETTINGS, name, "setting")]
    if n_players != len(dealt):
        raise InputError(f"the setting {name} is for {len(dealt)} players, not {n_players}")
    if deck is not None and sorted(member(Role, card) for card in deck) != sorted(PAPER_DECK):
        raise InputError(f"the setting {name} needs the paper's deck: {', '.join(PAPER_DECK)}")
    centre = list(PAPER_DECK)
    for card in dealt:
        centre.remove(card)
    if night is None:
        dealt = tuple(dealt[i] for i in np.random.default_rng(seed).permutation(len(dealt)))
    game = Game(n_players, deck=[*dealt, *centre], rules=rules, rounds=rounds, shuffle=False)
    while night is not None and game.phase is Phase.NIGHT:
        game.act(game.turn, night.get(dealt[game.turn], PASS))
    return game
