"""What each command does. Heavy imports wait until a command needs them."""

from multimind.commands.marking import contest, grade
from multimind.commands.perceiving import perceive
from multimind.commands.planning import plan
from multimind.commands.reading import predict, replay
from multimind.commands.running import (
    arena,
    bench,
    book,
    data,
    init,
    play,
    runtime,
    serve,
    withdraw,
)

__all__ = [
    "arena",
    "bench",
    "book",
    "contest",
    "data",
    "grade",
    "init",
    "perceive",
    "plan",
    "play",
    "predict",
    "replay",
    "runtime",
    "serve",
    "withdraw",
]
