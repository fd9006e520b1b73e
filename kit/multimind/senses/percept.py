"""All that one recording or photo gives."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from multimind.game import InputError
from multimind.senses.feelings import Feeling
from multimind.senses.hub import Rater
from multimind.senses.media import Media, load_pictures, load_sound

# It learned seven labels from photos of all sorts, and our own head two from posed portraits.
BEST_FACE_MODEL = "trpakov/vit-face-expression"


class Percept(NamedTuple):
    """The words, tone and face in a file. None marks what it lacks, and `notes` say why."""

    text: str | None = None
    tone: Feeling | None = None
    face: Feeling | None = None
    notes: tuple[str, ...] = ()


@dataclass
class Senses:
    """The models that perceive speech, tone and faces. Each is loaded when first needed.

    A model is a name on Hugging Face, or a folder.
    `tone_model` and `face_model` may also be `shipped`, or the file of a `Head`. The `auto`
    face model is BEST_FACE_MODEL, or `shipped` where that cannot be had.
    """

    speech_model: str = "openai/whisper-base"
    tone_model: str = "shipped"
    face_model: str = "auto"
    _notices: list[str] = field(default_factory=list, init=False, repr=False)

    def perceive(self, source: Media, players: Sequence[str] = ()) -> Percept:
        """What a path or a file's bytes hold. `players` help Whisper to spell their names."""
        sound, pictures = load_sound(source), load_pictures(source)
        if sound is None and not pictures:
            raise InputError("the file has neither sound nor picture")
        text = tone = face = None
        notes = []
        if sound is not None:
            from multimind.senses.voice import stretches, transcribe

            heard = [
                (part, transcribe(part, players, self.speech_model)) for part in stretches(sound)
            ]
            if spoken := [part for part, words in heard if words]:
                text, tone = " ".join(words for _, words in heard if words), self._tone(spoken)
            else:
                notes.append("no speech was heard")
        if pictures:
            from multimind.senses.face import find_faces

            found = [find_faces(picture) for picture in pictures]
            alone = [faces[0] for faces in found if len(faces) == 1]
            if sum(len(faces) > 1 for faces in found) > len(alone):
                notes.append("several faces were found: crop it to the speaker's")
            elif 2 * len(alone) < min(len(pictures), 4):  # one frame in five may be a false alarm
                notes.append("no face was found: it has to look towards the camera")
            else:
                face = self._face(alone)
        notices, self._notices = self._notices, []
        return Percept(text, tone, face, (*notes, *notices))

    @cached_property
    def _tone(self) -> Rater:
        from multimind.senses.voice import tone_rater

        return tone_rater(self.tone_model)

    @cached_property
    def _face(self) -> Rater:
        from multimind.senses.face import face_rater

        if self.face_model != "auto":
            return face_rater(self.face_model)
        try:
            return face_rater(BEST_FACE_MODEL)
        except InputError:
            self._notices.append(
                f"{BEST_FACE_MODEL} cannot be had, so faces are read by the shipped head, "
                "which knows only neutral and happy"
            )
            return face_rater("shipped")
