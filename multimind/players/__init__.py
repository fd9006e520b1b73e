"""Who sits at the table."""

from multimind.players.actors import ACTORS, Draft
from multimind.players.agent import Agent
from multimind.players.bayes import BayesPlayer, SilentPlayer
from multimind.players.bayesian_models import Onlooker
from multimind.players.kinds import KINDS, Kind, kind_name, make_player, player
from multimind.players.listener import Listener
from multimind.players.listening import onlooker
from multimind.players.mind import Mind
from multimind.players.names import full_name
from multimind.players.player import Player, RandomPlayer, random_statement
from multimind.players.talk_model import Rate, TalkModel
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
    "Onlooker",
    "Player",
    "RandomPlayer",
    "Rate",
    "SilentPlayer",
    "TalkModel",
    "VOTERS",
    "all_worlds",
    "full_name",
    "kind_name",
    "make_player",
    "onlooker",
    "player",
    "random_statement",
]
