"""A listener's model of how the other players talk, as data."""

import hashlib
import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import NamedTuple

from multimind.errors import InputError
from multimind.formats import read_json, write_json
from multimind.game import Report
from multimind.paths import MODELS

FORMAT = 1
CHANCES = ("lies", "lies_again", "changes_story", "waits_first_turn", "waits_second_turn")


class Rate(NamedTuple):
    """A number for an innocent speaker, and for a guilty one.

    A speaker is guilty if the last card that it saw as its own was not the village's.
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

    `bluffs` has the share of lies that are of each `sort_of` story. The rest are taken to be drawn
    at random from the village's cards.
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
    bluffs: Mapping[str, float] = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        shares = list(self.bluffs.values()) if isinstance(self.bluffs, Mapping) else [None]
        if not all(isinstance(s, int | float) and s >= 0 for s in shares) or not sum(shares) < 1:
            raise InputError(f"bluffs must give shares that sum to under 1, not {self.bluffs!r}")
        for name, rate in self.rates.items():
            is_pair = isinstance(rate, tuple) and len(rate) == 2
            if not is_pair or not all(isinstance(each, int | float) for each in rate):
                raise InputError(f"{name} must be Rate(innocent, guilty), not {rate!r}")
            if not all(0 < each < math.inf for each in rate):
                raise InputError(f"{name} must be finite and above 0, not {tuple(rate)}")
            if name in CHANCES and max(rate) > 1:
                raise InputError(f"{name} is a chance, so at most 1, and not {tuple(rate)}")

    def __hash__(self) -> int:
        return hash(self.lies)  # enough to tell most apart, and it is asked for at every turn

    @property
    def rates(self) -> dict[str, Rate]:
        return {name: rate for name, rate in vars(self).items() if name != "bluffs"}

    @property
    def __name__(self) -> str:
        """What it is called in a player's name. Other rates give another name."""
        rates = [*(list(map(float, r)) for r in self.rates.values()), *sorted(self.bluffs.items())]
        return f"TalkModel-{hashlib.sha256(repr(rates).encode()).hexdigest()[:8]}"

    def save(self, path: str | Path) -> None:
        """Write it as JSON, for `listener=PATH`."""
        write_json(path, {"format": FORMAT} | asdict(self), indent=1)

    @classmethod
    def load(cls, path: str | Path) -> "TalkModel":
        """Read a saved one, or a shipped one by its name, such as `level-1`.

        A rate that the file leaves out keeps its default.
        """
        path = talk_model_file(path)
        rates = read_json(path, FORMAT, 'a talk model (JSON, with "format": 1)')
        del rates["format"]
        bluffs = rates.pop("bluffs", {})
        for name, pair in rates.items():
            if name not in vars(cls()):
                raise InputError(f"{path}: {name!r} is none of {', '.join(vars(cls()))}")
            if not isinstance(pair, list) or len(pair) != 2:
                raise InputError(f"{path}: {name} must be [innocent, guilty], not {pair!r}")
        try:
            return cls(**{name: Rate(*pair) for name, pair in rates.items()}, bluffs=bluffs)
        except InputError as error:
            raise InputError(f"{path}: {error}") from None


def shipped_talk_models() -> list[str]:
    return sorted(path.stem for path in MODELS.glob("level-*.json"))


def talk_model_file(source: str | Path) -> Path:
    """The file of a shipped talk model's name. Anything else is a path."""
    name = str(source).lower()
    is_shipped = not Path(source).is_file() and name in shipped_talk_models()
    return MODELS / f"{name}.json" if is_shipped else Path(source)


def sort_of(story: Report) -> str:
    """A story less the seats that it names, as in `seer centre robber werewolf`."""
    place = ["centre"] if story.seats == () and story.seen else []
    return " ".join([story.role, *place, *sorted(story.seen)])


TALK_MODELS = {
    "bayes": TalkModel(),
    # For strangers, who lie more, wait longer and accuse with less reason. Set by hand.
    "lenient": TalkModel(
        lies=Rate(0.15, 0.85),
        waits_first_turn=Rate(0.3, 0.35),
        waits_second_turn=Rate(0.3, 0.35),
        accuses_other=Rate(0.92, 1.05),
        accuses_werewolf=Rate(1.25, 0.8),
        defends_other=Rate(1.05, 0.97),
        defends_werewolf=Rate(0.85, 1.1),
    ),
    "credulous": TalkModel(lies=Rate(0.04, 0.04), lies_again=Rate(0.04, 0.04)),
    "deaf": TalkModel(**dict.fromkeys(TalkModel().rates, Rate(1, 1)), bluffs={}),
}
