"""A recording or photo from the person at the table: its words, tone and face."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from multimind.game import InputError
from multimind.play.sitting import Sitting
from multimind.play.study import Study
from multimind.senses import MEDIA_SUFFIXES, Senses


@dataclass
class Uploads:
    """With `keep`, each file is saved beside its game."""

    senses: Senses
    keep: bool = False

    @classmethod
    def under(cls, study: Study | None, senses: Senses | None, keep: bool) -> "Uploads":
        if study and keep:
            raise InputError("a study keeps no recordings: its consent note promises that")
        return cls(senses or Senses(), keep)

    def __call__(self, sitting: Sitting, data: bytes, name: str) -> dict[str, Any]:
        try:
            percept = self.senses.perceive(data, sitting.view.players)
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
        if self.keep and sitting.path:
            _unused_name(sitting.path, len(sitting.view.statements) + 1, name).write_bytes(data)
        found: dict[str, Any] = {"text": percept.text, "notes": list(percept.notes)}
        for channel, feeling in (("face", percept.face), ("tone", percept.tone)):
            if feeling and sitting.setup.emotions:
                found[channel] = feeling.label
                found["notes"].append(
                    f"{channel} {feeling.label} ({feeling.chances[feeling.label]:.0%})"
                )
        return found


def _unused_name(game: Path, statement: int, uploaded: str) -> Path:
    suffix = Path(uploaded).suffix.lower()
    suffix = suffix if suffix in MEDIA_SUFFIXES else ""
    path, take = game.with_name(f"{game.stem}-{statement}{suffix}"), 1
    while path.exists():
        take += 1
        path = game.with_name(f"{game.stem}-{statement}-{take}{suffix}")
    return path
