"""MultiMind rebuilt: a theory-of-mind agent for One Night Ultimate Werewolf."""

from pathlib import Path

__version__ = "0.2.0"

# A checkout keeps the book's tools in `kit/multimind`. A wheel merges them into this folder.
if (_kit := Path(__file__).parents[1] / "kit" / "multimind").is_dir():
    __path__.append(str(_kit))
