"""The paper's five players, and a listener, on a language model."""

from multimind.players.llm import tactics

__all__ = ["tactics"]
