"""What each command does. Heavy imports wait until a command needs them."""

from multimind.commands.reading import perceive, plan, predict, replay
from multimind.commands.running import arena, bench, book, data, serve

__all__ = ["arena", "bench", "book", "data", "perceive", "plan", "predict", "replay", "serve"]
