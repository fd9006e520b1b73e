"""Who sits at the table."""

from multimind.players import cloned, signs
from multimind.players.actors import ACTORS, Draft
from multimind.players.agent import Agent
from multimind.players.bayes import BayesPlayer, SilentPlayer
from multimind.players.kinds import KINDS, Kind, kind_name, make_player, player
from multimind.players.listener import Listener
from multimind.players.mind import Mind
from multimind.players.player import Player, RandomPlayer, random_statement
from multimind.players.voters import VOTERS
from multimind.players.worlds import all_worlds

__all__ = [
    "ACTORS",
    "Agent",
    "BayesPlayer",
    "Draft",
    "KINDS",
    "Kind",
    "Listener",
    "Mind",
    "Player",
    "RandomPlayer",
    "SilentPlayer",
    "VOTERS",
    "all_worlds",
    "cloned",
    "kind_name",
    "make_player",
    "player",
    "random_statement",
    "signs",
]
