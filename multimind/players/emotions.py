"""What a simulated face or tone gives away, and how much of that a player shows and notices."""

from dataclasses import replace

import numpy as np

from multimind.game import Emotion, Statement
from multimind.players.player import EMOTIONS, pick

# What slips out of an innocent speaker, and out of a guilty one.
TELLS = (Emotion.HAPPY, Emotion.FEAR)

_EVERY, _NEUTRAL = tuple(range(len(EMOTIONS))), (EMOTIONS.index(Emotion.NEUTRAL),)
# The faces and the tones that the planner may choose from; -1 shows none.
EMOTION_CHOICES = {
    "both": (_EVERY, _EVERY),
    "face": (_EVERY, (-1,)),
    "tone": ((-1,), _EVERY),
    "none": ((-1,), (-1,)),
    "fixed": (_NEUTRAL, _NEUTRAL),
    "random": (_NEUTRAL, _NEUTRAL),  # it plans the acts, and then draws the emotions
}


def emotions_of(said: Statement) -> tuple[tuple[int], tuple[int]]:
    """This statement's face and tone, as the planner's only choices."""
    face, tone = (EMOTIONS.index(each) if each else -1 for each in (said.face, said.tone))
    return (face,), (tone,)


def expression(guilty: bool, tell: float, rng: np.random.Generator) -> Emotion:
    """With the chance `tell`, the emotion that betrays the speaker. Otherwise, any."""
    if tell and rng.random() < tell:
        return TELLS[1] if guilty else TELLS[0]
    return pick(EMOTIONS, rng)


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
