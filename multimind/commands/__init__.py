"""What each command does. Heavy imports wait until a command needs them."""

from multimind.commands.perceiving import perceive
from multimind.commands.reading import plan, predict, replay
from multimind.commands.running import arena, bench, book, contest, data, init, play, serve

__all__ = [
    "arena",
    "bench",
    "book",
    "contest",
    "data",
    "init",
    "perceive",
    "plan",
    "play",
    "predict",
    "replay",
    "serve",
]
