"""What a player says by day."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cache, cached_property
from numbers import Integral
from typing import NamedTuple

from multimind.game.errors import InputError
from multimind.game.roles import Role

MAX_STATEMENTS = 10_000
MAX_CHARACTERS = 20_000


class Action(StrEnum):
    """The paper's eight actions. To claim a role is to point at oneself."""

    POINT_AS_WEREWOLF = "point_as_werewolf"
    POINT_AS_VILLAGER = "point_as_villager"
    POINT_AS_SEER = "point_as_seer"
    POINT_AS_TROUBLEMAKER = "point_as_troublemaker"
    POINT_AS_ROBBER = "point_as_robber"
    POINT_AS_INSOMNIAC = "point_as_insomniac"
    SUPPORT = "support"
    OPPOSE = "oppose"

    @cached_property
    def role(self) -> Role | None:
        """The role that this action points at, if any."""
        return _POINTED_AT.get(self)


ACTION_CODES = {action: code for code, action in enumerate(Action)}  # as tokens have them
POINT_AS = {Role(a.removeprefix("point_as_")): a for a in Action if a.startswith("point_as_")}
_POINTED_AT = {action: role for role, action in POINT_AS.items()}
ACCUSATIONS = frozenset({Action.POINT_AS_WEREWOLF, Action.OPPOSE})


class Emotion(StrEnum):
    """The paper's eight labels, for faces and for tones of voice alike."""

    SAD = "sad"
    ANGER = "anger"
    NEUTRAL = "neutral"
    HAPPY = "happy"
    SURPRISE = "surprise"
    FEAR = "fear"
    DISGUST = "disgust"
    OTHER = "other"


class Act(NamedTuple):
    """With the speaker, this is one of the paper's triplets."""

    action: Action
    target: int


class Report(NamedTuple):
    """One seat's night: what it really learned, or what it says that it learned.

    `seats` are the players whom it looked at, robbed, swapped or woke up with: `()` for
    nobody, and None if left unsaid. `seen` are the cards that it saw. So a Seer who looked
    at the centre has no seats and two cards.
    """

    role: Role
    seats: tuple[int, ...] | None = None
    seen: tuple[Role, ...] = ()


class Topic(StrEnum):
    """What a player can be asked for."""

    STORY = "story"  # their card, or their night
    SUSPECT = "suspect"  # whom they suspect, or will vote for
    REASON = "reason"  # why they said what they did


class Question(NamedTuple):
    topic: Topic
    target: int


@dataclass(frozen=True, slots=True)
class Statement:
    """One turn of public talk. None marks what is not known.

    `acts` is None for words that no perceiver has read yet, and `()` for words with no act.
    Five fields go beyond the paper's triplets: `report`, `mentions` (the seats talked about),
    `urges` (the seats that the speaker calls for a vote against), `asks`, and `denies` (the cards
    that the speaker says it does not have). `planned` is private: the acts that an LLM actor was
    asked to say. Views and public records leave it out.
    """

    speaker: int
    acts: tuple[Act, ...] | None = ()
    face: Emotion | None = None
    tone: Emotion | None = None
    text: str = ""
    report: Report | None = None
    mentions: tuple[int, ...] = ()
    urges: tuple[int, ...] = ()
    planned: tuple[Act, ...] | None = None
    asks: tuple[Question, ...] = ()
    denies: tuple[Role, ...] = ()

    def public(self) -> "Statement":
        return self if self.planned is None else replace(self, planned=None)


@cache
def possible_acts(speaker: int, n_players: int) -> tuple[Act, ...]:
    """Every act but supporting or opposing oneself: 38 at a table of five."""
    return tuple(
        Act(action, target)
        for action in Action
        for target in range(n_players)
        if action.role or target != speaker
    )


def describe(act: Act, speaker: int, players: Sequence[str]) -> str:
    """An act in a few words, such as "claims Seer" or "opposes Bo"."""
    name = players[act.target]
    if role := act.action.role:
        return f"claims {role.title()}" if act.target == speaker else f"{name} is {role.title()}"
    return f"{'supports' if act.action is Action.SUPPORT else 'opposes'} {name}"


def check_seat(seat: object, n_players: int) -> None:
    whole = type(seat) is int or (isinstance(seat, Integral) and not isinstance(seat, bool))
    if not whole or seat not in range(n_players):
        raise InputError(f"there is no seat {seat!r}: seats are 0 to {n_players - 1}")


def check_statement(statement: Statement, n_players: int) -> None:
    """Raise InputError unless the statement could be made at a table of this size."""
    if not isinstance(statement, Statement):
        raise InputError(f"expected a Statement, not {type(statement).__name__}")
    seats = [statement.speaker, *statement.mentions, *statement.urges]
    for act in (*(statement.acts or ()), *(statement.planned or ())):
        if not isinstance(act, Act) or not isinstance(act.action, Action):
            raise InputError(f"an act is Act(Action, seat), not {act!r}")
        seats.append(act.target)
    for question in statement.asks:
        if not isinstance(question, Question) or not isinstance(question.topic, Topic):
            raise InputError(f"a question is Question(Topic, seat), not {question!r}")
        seats.append(question.target)
    if statement.denies and not all(isinstance(role, Role) for role in statement.denies):
        raise InputError(f"a statement denies Roles, not {statement.denies!r}")
    if (report := statement.report) is not None:
        if not isinstance(report, Report) or not all(
            isinstance(role, Role) for role in (report.role, *report.seen)
        ):
            raise InputError(f"a report is Report(Role, seats, roles seen), not {report!r}")
        seats += report.seats or ()
    for seat in seats:
        if type(seat) is not int or not 0 <= seat < n_players:
            check_seat(seat, n_players)
    for emotion in (statement.face, statement.tone):
        if emotion is not None and not isinstance(emotion, Emotion):
            raise InputError(f"a face or tone is an Emotion or None, not {emotion!r}")
    if not isinstance(statement.text, str):
        raise InputError(f"a statement's text is a string, not {type(statement.text).__name__}")
    if len(statement.text) > MAX_CHARACTERS:
        raise InputError(
            f"a statement of {len(statement.text):,} characters is past the limit "
            f"of {MAX_CHARACTERS:,}"
        )
