"""What a table does for all of its players at once, beyond asking for their moves."""

from collections.abc import Iterable, Sequence

import numpy as np

from multimind.game import Game, InputError, Matrix
from multimind.llm import Client
from multimind.players.offers import Admits, AsksLLM, Suspects, offers
from multimind.players.player import Player

QUESTIONS: dict[str, type] = {"suspicion": Suspects, "stated": Admits}


def connect(players: Iterable[Player], llm: Client | None) -> None:
    """Give the LLM to the players that need one."""
    for player in players:
        if offers(player, AsksLLM):
            if llm is None:
                raise InputError("this table has LLM players: pass llm=Client(model_name)")
            player.connect(llm)


def ask_everyone(game: Game, players: Sequence[Player | None], name: str) -> Matrix:
    """Each player's `suspicion` or `stated` row, where it offers one."""
    rows: list[tuple[float, ...] | None] = []
    for seat, player in enumerate(players):
        row = getattr(player, name)(game.view(seat)) if offers(player, QUESTIONS[name]) else None
        rows.append(None if row is None else tuple((np.rint(np.multiply(row, 1e4)) / 1e4).tolist()))
    return tuple(rows)
