"""Who sits at the table."""

from multimind.players.agent import Agent
from multimind.players.agent.actors import ACTORS
from multimind.players.agent.bayesian_models import Onlooker
from multimind.players.agent.voters import VOTERS
from multimind.players.kinds import KINDS, Kind, kind_name, make_player, player
from multimind.players.listener import Listener, onlooker
from multimind.players.listener.talk_model import Rate, TalkModel
from multimind.players.listener.worlds import all_worlds
from multimind.players.mind import Mind
from multimind.players.names import full_name
from multimind.players.player import Player, RandomPlayer, random_statement
from multimind.players.population.bayes import BayesPlayer, SilentPlayer
from multimind.players.rules_of_talk import Draft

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
