"""MultiMind rebuilt: a theory-of-mind agent for One Night Ultimate Werewolf."""

__version__ = "0.1.0"
