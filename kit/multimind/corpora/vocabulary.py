"""Other people's words for roles and emotions. What is not ours is marked missing, and counted."""

import unicodedata

from multimind.corpora.files import Notes
from multimind.game import Emotion, Role

ROLES = {role.value: role for role in Role}
EMOTIONS = {emotion.value: emotion for emotion in Emotion} | {
    "angry": Emotion.ANGER,
    "sadness": Emotion.SAD,
    "happiness": Emotion.HAPPY,
    "surprised": Emotion.SURPRISE,
    "fearful": Emotion.FEAR,
    "disgusted": Emotion.DISGUST,
}
# Speakers who are no players: their lines are skipped.
BYSTANDERS = frozenset(
    {"moderator", "narrator", "announcer", "game master", "all", "everyone", "app", "timer"}
    | {"audio", "game audio", "automated", "voiceover", "siri", "siri voice"}
)


def key(word: object) -> str:
    """A word or a name, whatever its letter case, spacing and Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", str(word)).split()).casefold()


def role_of(word: object, notes: Notes) -> Role | None:
    role = ROLES.get(key(word))
    notes.add("cards that are unknown or not in our rules, marked missing", role is None)
    return role


def emotion_of(word: object, notes: Notes) -> Emotion | None:
    if word is None or not key(word):
        return None
    emotion = EMOTIONS.get(key(word))
    notes.add("faces or tones outside the eight labels, marked missing", emotion is None)
    return emotion
