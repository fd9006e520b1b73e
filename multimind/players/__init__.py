"""Who sits at the table."""

from multimind.players.bayes import BayesPlayer, SilentPlayer
from multimind.players.kinds import KINDS, Kind, kind_name, make_player
from multimind.players.listener import Listener
from multimind.players.player import Player, RandomPlayer, random_statement
from multimind.players.worlds import all_worlds

__all__ = [
    "BayesPlayer",
    "KINDS",
    "Kind",
    "Listener",
    "Player",
    "RandomPlayer",
    "SilentPlayer",
    "all_worlds",
    "kind_name",
    "make_player",
    "random_statement",
]
