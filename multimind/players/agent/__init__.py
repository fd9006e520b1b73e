"""The agent and its parts. `players.kinds.PRESETS` has the parts of `multimind-win`."""

from multimind.players.agent.agent import Agent

__all__ = ["Agent"]
