"""A listener's model of how the other players talk, as data."""

import hashlib
import math
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NamedTuple

from multimind.errors import InputError
from multimind.formats import read_json, write_json

FORMAT = 1
CHANCES = ("lies", "lies_again", "changes_story", "waits_first_turn", "waits_second_turn")


class Rate(NamedTuple):
    """A number for an innocent speaker, and for a guilty one.

    A speaker is guilty if the last card that it saw as its own was on the Werewolves' team.
    """

    innocent: float
    guilty: float


@dataclass(frozen=True, kw_only=True)
class TalkModel:
    """The rates from which a listener works out how likely each statement was.

    The first five are chances: that a first story is false, that a changed one is, that a story
    is changed, and that none has been told after one turn and after two. The rest say how much
    likelier than average an act is, by what its target really holds. None may be 0, since one
    statement could then rule out every world. The defaults are set by hand, for `bayes`.
    """

    lies: Rate = Rate(0.04, 0.85)
    lies_again: Rate = Rate(0.3, 0.3)
    changes_story: Rate = Rate(0.04, 0.2)
    waits_first_turn: Rate = Rate(0.12, 0.3)
    waits_second_turn: Rate = Rate(0.1, 0.2)
    accuses_other: Rate = Rate(0.85, 1.1)
    accuses_werewolf: Rate = Rate(1.45, 0.6)
    defends_other: Rate = Rate(1.1, 0.95)
    defends_werewolf: Rate = Rate(0.7, 1.2)
    names_wrong_role: Rate = Rate(0.92, 1.0)
    names_right_role: Rate = Rate(1.4, 1.0)

    def __post_init__(self) -> None:
        for name, rate in vars(self).items():
            is_pair = isinstance(rate, tuple) and len(rate) == 2
            if not is_pair or not all(isinstance(each, int | float) for each in rate):
                raise InputError(f"{name} must be Rate(innocent, guilty), not {rate!r}")
            if not all(0 < each < math.inf for each in rate):
                raise InputError(f"{name} must be finite and above 0, not {tuple(rate)}")
            if name in CHANCES and max(rate) > 1:
                raise InputError(f"{name} is a chance, so at most 1, and not {tuple(rate)}")

    @property
    def __name__(self) -> str:
        """What it is called in a player's name. Other rates give another name."""
        rates = [[float(each) for each in rate] for rate in vars(self).values()]
        return f"TalkModel-{hashlib.sha256(repr(rates).encode()).hexdigest()[:8]}"

    def save(self, path: str | Path) -> None:
        """Write it as JSON, for `listener=PATH`."""
        write_json(path, {"format": FORMAT} | asdict(self), indent=1)

    @classmethod
    def load(cls, path: str | Path) -> "TalkModel":
        """Read a saved one. A rate that the file leaves out keeps its default."""
        rates = read_json(Path(path), FORMAT, 'a talk model (JSON, with "format": 1)')
        del rates["format"]
        for name, pair in rates.items():
            if name not in vars(cls()):
                raise InputError(f"{path}: {name!r} is none of {', '.join(vars(cls()))}")
            if not isinstance(pair, list) or len(pair) != 2:
                raise InputError(f"{path}: {name} must be [innocent, guilty], not {pair!r}")
        try:
            return cls(**{name: Rate(*pair) for name, pair in rates.items()})
        except InputError as error:
            raise InputError(f"{path}: {error}") from None


TALK_MODELS = {
    "bayes": TalkModel(),
    "credulous": TalkModel(lies=Rate(0.04, 0.04), lies_again=Rate(0.04, 0.04)),
    "deaf": TalkModel(**dict.fromkeys(vars(TalkModel()), Rate(1, 1))),
}
