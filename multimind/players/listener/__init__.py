"""The listener: the possible worlds, a model of how players talk, and Bayes' rule over them."""

from multimind.players.listener.parts import listen, listener_part, new_listener, onlooker
from multimind.players.listener.posterior import Listener
from multimind.players.listener.talk_model import TALK_MODELS, Rate, TalkModel
from multimind.players.listener.worlds import all_worlds

__all__ = [
    "Listener",
    "Rate",
    "TALK_MODELS",
    "TalkModel",
    "all_worlds",
    "listen",
    "listener_part",
    "new_listener",
    "onlooker",
]
