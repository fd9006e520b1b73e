"""What a simulated face or tone gives away, and how much of that a player shows and notices."""

from dataclasses import replace

import numpy as np

from multimind.game import Emotion, Statement
from multimind.players.player import EMOTIONS, pick

__all__ = ["TELLS", "mask_emotions", "through"]

# What slips out of an innocent speaker, and out of a guilty one.
TELLS = (Emotion.HAPPY, Emotion.FEAR)


def expression(guilty: bool, tell: float, rng: np.random.Generator) -> Emotion:
    """With the chance `tell`, the emotion that betrays the speaker. Otherwise, any."""
    return TELLS[guilty] if tell and rng.random() < tell else pick(EMOTIONS, rng)


def expression_chances(emotion: Emotion, tell: float) -> tuple[float, float]:
    """The chance that `expression` gives this emotion, to the innocent and to the guilty."""
    by_chance = (1 - tell) / len(EMOTIONS)
    innocent, guilty = (by_chance + tell if emotion is each else by_chance for each in TELLS)
    return innocent, guilty


def mask_emotions(channel: str, statement: Statement, rng: np.random.Generator) -> Statement:
    """The statement with the face and the tone that a player's `emotions` option lets through."""
    match channel:
        case "both":
            return statement
        case "fixed":
            return replace(statement, face=Emotion.NEUTRAL, tone=Emotion.NEUTRAL)
        case "random":
            return replace(statement, face=pick(EMOTIONS, rng), tone=pick(EMOTIONS, rng))
    face = statement.face if channel == "face" else None
    return replace(statement, face=face, tone=statement.tone if channel == "tone" else None)


through = mask_emotions
