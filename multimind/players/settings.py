"""The planner's settings and their defaults, for every kind of player that plans."""

from collections.abc import Mapping
from dataclasses import InitVar, dataclass
from typing import Any, TypeVar

from multimind.errors import one_of
from multimind.game import Emotion, Statement
from multimind.planner import Objective, Search
from multimind.planner.decision import EVERY_EMOTION

Part = TypeVar("Part")

_NEUTRAL = (list(Emotion).index(Emotion.NEUTRAL),)
# The faces and the tones that the planner may choose from; -1 shows none.
EMOTION_CHOICES = {
    "both": (EVERY_EMOTION, EVERY_EMOTION),
    "face": (EVERY_EMOTION, (-1,)),
    "tone": ((-1,), EVERY_EMOTION),
    "none": ((-1,), (-1,)),
    "fixed": (_NEUTRAL, _NEUTRAL),
    "random": (_NEUTRAL, _NEUTRAL),  # it plans the acts, and then draws the emotions
}


@dataclass(eq=False, kw_only=True)
class Settings:
    """`reasoner` is anything that `belief_model` takes. By default it is the `checkpoint`."""

    reasoner: InitVar[Any] = "transformer"
    checkpoint: Any = "auto"
    actor: Any = "advised"
    search: str | Search = "mcts"
    budget: int = 500
    depth: int = 3
    objective: str | Objective = "suspicion"
    emotions: str = "both"
    device: str = "auto"


def emotions_of(said: Statement) -> tuple[tuple[int], tuple[int]]:
    """This statement's face and tone, as the only choices."""
    face, tone = (list(Emotion).index(each) if each else -1 for each in (said.face, said.tone))
    return (face,), (tone,)


def part(choice: str | Part, named: Mapping[str, Part], what: str) -> Part:
    """One of ours by its name, or a function of your own as it is."""
    return choice if callable(choice) else named[one_of(named, str(choice), what)]  # type: ignore[return-value]
