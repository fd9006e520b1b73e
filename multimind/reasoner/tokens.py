"""Public talk as tokens: (speaker, action, target, face, tone), one for each act."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

import numpy as np

from multimind.game import POINT_AS, Action, Emotion, InputError, Report, Role, Statement

SPEAKER, ACTION, TARGET, FACE, TONE = range(5)
MISSING = -1  # a face or a tone that nobody saw or heard
PAD = len(Action)  # the ninth row of the paper's action table
# Our extension, for what the paper's eight actions cannot say.
LOOKED_AT, ROBBED, SWAPPED, CLAIMS_OTHER_ROLE, MENTIONS, URGES, N_EXTENDED = range(PAD + 1, PAD + 8)
# An insider's vocabulary: a row for each turn of the day, and one for each role with each card that
# it may have seen or none, first as told at the table and then as the insider's own secret.
TURNS, STORIES = 16, len(Role) * (1 + len(Role))
TURN, TOLD, SECRET = PAD + 1, PAD + 1 + TURNS, PAD + 1 + TURNS + STORIES
N_INSIDER = SECRET + STORIES

_CARDS = {card: code for code, card in enumerate((*Role, None))}
_ACTIONS = {action: code for code, action in enumerate(Action)}
_EMOTIONS = {None: MISSING} | {emotion: code for code, emotion in enumerate(Emotion)}
_NIGHT = {Role.ROBBER: ROBBED, Role.TROUBLEMAKER: SWAPPED}


def tokenize(
    statements: Sequence[Statement], *, extended: bool = False
) -> tuple[np.ndarray, np.ndarray]:
    """Tokens [T, 5], and for each statement how many tokens there are once it is over."""
    rows: list[tuple[int, ...]] = []
    ends = []
    for number, statement in enumerate(statements, 1):
        if statement.acts is None:
            raise InputError(f"statement {number} is only text: run the perceiver on it first")
        pairs = list(_extras(statement)) if extended else []
        pairs += [(_ACTIONS[action], target) for action, target in statement.acts]
        face, tone = _EMOTIONS[statement.face], _EMOTIONS[statement.tone]
        rows += [(statement.speaker, action, target, face, tone) for action, target in pairs]
        ends.append(len(rows))
    return np.array(rows, np.int64).reshape(-1, 5), np.array(ends, np.int64)


def with_secret(seat: int, night: Report, talk: Sequence[Statement]) -> tuple[Statement, ...]:
    """What an insider model reads: one seat's true night, and then the talk."""
    return (Statement(seat, report=night), *talk)


def insider_tokens(statements: Sequence[Statement]) -> tuple[np.ndarray, np.ndarray]:
    """As `tokenize`, for talk `with_secret`. It has every turn and whole stories, and no emotion."""
    rows: list[tuple[int, ...]] = []
    ends = []
    for turn, statement in enumerate(statements, -1):
        speaker, report = statement.speaker, statement.report
        if statement.acts is None:
            raise InputError(f"statement {turn + 1} is only text: run the perceiver on it first")
        if turn >= 0:
            rows.append((speaker, TURN + min(turn, TURNS - 1), speaker, MISSING, MISSING))
        if report:
            rows += story_tokens(speaker, report, TOLD if turn >= 0 else SECRET)
        for action, target in statement.acts:
            if not (report and target == speaker and action.role is report.role):
                rows.append((speaker, _ACTIONS[action], target, MISSING, MISSING))
        ends.append(len(rows))
    return np.array(rows, np.int64).reshape(-1, 5), np.array(ends, np.int64)


def story_tokens(speaker: int, story: Report, first_row: int = TOLD) -> list[tuple[int, ...]]:
    """A token for each seat or card in the story. A card of no seat's is set at the speaker's."""
    row = first_row + _CARDS[story.role] * len(_CARDS)
    return [
        (speaker, row + _CARDS[card], speaker if seat is None else seat, MISSING, MISSING)
        for seat, card in zip_longest(story.seats or [None], sorted(story.seen))
    ]


def _extras(statement: Statement) -> Iterator[tuple[int, int]]:
    covered = {act.target for act in statement.acts or ()}
    if report := statement.report:
        if report.role not in POINT_AS:
            yield CLAIMS_OTHER_ROLE, statement.speaker
        yield from ((_NIGHT.get(report.role, LOOKED_AT), seat) for seat in report.seats or ())
        covered.update(report.seats or ())
    yield from ((MENTIONS, seat) for seat in statement.mentions if seat not in covered)
    yield from ((URGES, seat) for seat in statement.urges)


def window_start(position: int, window: int) -> int:
    """The first token that the model sees when it reads the token at `position`.

    The window moves on by half its length at a time, and never depends on later talk.
    """
    stride = max(window // 2, 1)
    return max(0, (position - window) // stride + 1) * stride
