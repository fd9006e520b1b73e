"""The paper's study with people, as a class can run it."""

import json
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

from multimind.formats import read_json, write_json
from multimind.game import InputError
from multimind.play.sitting import SUFFIX, Setup, check_table, named_in_full
from multimind.upgrades import retired_players, upgrade_setup

FORMAT = 3
CONSENT = (
    "You are invited to play One Night Ultimate Werewolf against computer players, for a study of "
    "how such players are judged. A game takes about ten minutes. The players may lie, and so may "
    "you. We keep what you say in the game, your moves, any suspicion that you choose to give, and "
    "any face or tone label, under your participant code and not your name. So please type nothing "
    "personal. A recording or photo is read on this computer and is not kept. Taking part is up to "
    "you and does not affect your grade. You may stop at any time, and have your games deleted by "
    "giving your code to the person who runs the study."
)


@dataclass(frozen=True)
class Study:
    """What every participant's games share. A folder holds one study, so none is mixed in."""

    opponents: Sequence[str] = Setup.opponents
    emotions: bool = False
    rules: str = "paper"
    rounds: int = 3
    deck: Sequence[str] | None = None
    full_names: dict[str, str] = field(default_factory=dict, compare=False)  # `claim` fills it in
    replies: bool = field(default=True, compare=False)  # a study goes on as it began

    def claim(self, folder: str | Path) -> "Study":
        """Make the folder this study's, with a consent note to edit, unless it is another's."""
        manifest, consent = Path(folder, "study.json"), Path(folder, "consent.md")
        if manifest.exists():
            begun = Study.load(folder)
            ours, theirs = (json.loads(json.dumps(asdict(each))) for each in (self, begun))
            del ours["full_names"], ours["replies"]
            if other := [f"{key} {theirs[key]}" for key in ours if theirs[key] != ours[key]]:
                raise InputError(f"{folder} holds another study ({'; '.join(other)})")
            self = begun
        elif any(path.suffix in (SUFFIX, ".jsonl") for path in Path(folder).glob("*")):
            raise InputError(f"{folder} holds games that are of no study: use a new folder")
        else:
            check_table(self.setup("anyone"))
            self.full_names.update(named_in_full(self.opponents, self.full_names))
            write_json(manifest, {"format": FORMAT} | asdict(self), indent=1)
        if not consent.exists():
            consent.write_text(CONSENT + "\n", "utf-8")
        return self

    @classmethod
    def load(cls, folder: str | Path) -> "Study":
        manifest = Path(folder, "study.json")
        saved = read_json(manifest, FORMAT, "the settings of a study")
        version = saved.pop("format")
        try:
            return cls(**upgrade_setup(saved, version))
        except (TypeError, KeyError):
            raise InputError(f"{manifest}: not the settings of a study") from None

    @property
    def why_closed(self) -> str:
        """Why no new game may begin, or nothing if one may."""
        reasons = dict.fromkeys(each.reason for each in retired_players(self.full_names).values())
        if not reasons:
            return ""
        return (
            f"this study takes no new games: {'; '.join(reasons)}. Its unfinished games can still "
            "be finished. Begin a new study in another folder"
        )

    def setup(self, participant: str) -> Setup:
        """A new game for a participant."""
        if self.why_closed:
            raise InputError(self.why_closed)
        return Setup(participant=read_code(participant), **asdict(self))


def read_code(typed: str) -> str:
    """A participant's code, without case or spaces."""
    code = re.sub(r"\s+", "", typed).upper()
    if not re.fullmatch(r"[\w-]{1,20}", code):
        raise InputError("a participant code is 1 to 20 letters, digits or hyphens")
    return code
