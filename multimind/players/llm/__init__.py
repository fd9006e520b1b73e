"""The paper's five players, on a language model."""

from multimind.players.llm import tactics

__all__ = ["tactics"]
