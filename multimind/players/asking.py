"""What a table does for all of its players at once, beyond asking for their moves."""

from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import replace

import numpy as np

from multimind.game import Game, InputError, Matrix, Role, Statement, View
from multimind.llm import Client
from multimind.players.kinds import is_part
from multimind.players.offers import Admits, AsksLLM, RefusesCards, Suspects, offers
from multimind.players.player import Player

QUESTIONS: dict[str, type] = {"suspicion": Suspects, "stated": Admits}
PLAYS_ANY_CARD = "bayes"


def connect(players: Iterable[Player], llm: Client | None) -> None:
    """Give the LLM to the players that need one."""
    for player in players:
        if offers(player, AsksLLM):
            if llm is None:
                raise InputError("this table has LLM players: pass llm=Client(model_name)")
            player.connect(llm)


def refused_cards(player: Player, deck: Iterable[Role]) -> list[Role]:
    """The cards of this deck that the player cannot play."""
    return [card for card in deck if offers(player, RefusesCards) and card in player.cannot_play]


def check_cards(players: Mapping[str, Player], deck: Sequence[Role]) -> None:
    """Raise InputError if the deck has a card that one of these named players cannot play."""
    for kind, player in players.items():
        if refused := refused_cards(player, deck):
            raise InputError(
                f"{kind} cannot play the {refused[0].title()}: seat a kind that can, such as "
                f"{PLAYS_ANY_CARD}, or take that card out of the deck"
            )


def ask_everyone(game: Game, players: Sequence[Player | None], name: str) -> Matrix:
    """Each player's `suspicion` or `stated` row, where it offers one."""
    rows: list[tuple[float, ...] | None] = []
    for seat, player in enumerate(players):
        row = getattr(player, name)(game.view(seat)) if offers(player, QUESTIONS[name]) else None
        rows.append(None if row is None else tuple((np.rint(np.multiply(row, 1e4)) / 1e4).tolist()))
    return tuple(rows)


def suspicion_if(player: Player, view: View, *said: Statement) -> Sequence[float] | None:
    """A player's row of B if it heard these next, or None if it keeps no beliefs.

    A copy is asked, so the player itself hears nothing. The copy shares its models.
    """
    if not offers(player, Suspects):
        return None
    shared = {
        id(value): value for value in getattr(player, "__dict__", {}).values() if is_part(value)
    }
    twin = deepcopy(player, shared)
    return twin.suspicion(replace(view, statements=(*view.statements, *said)))
