"""Public talk as tokens: (speaker, action, target, face, tone), one for each act."""

from collections.abc import Iterator, Sequence

import numpy as np

from multimind.game import POINT_AS, Action, Emotion, InputError, Role, Statement
from multimind.game.statement import ACTION_CODES
from multimind.reasoner.config import Config

SPEAKER, ACTION, TARGET, FACE, TONE = range(5)
MISSING = -1  # a face or a tone that nobody saw or heard
PAD = len(Action)  # the ninth row of the paper's action table
TURN = PAD  # padding only ever follows the talk, so the row is free to begin a statement
# Our extension, for what the paper's eight actions cannot say.
LOOKED_AT, ROBBED, SWAPPED, CLAIMS_OTHER_ROLE, MENTIONS, URGES, N_EXTENDED = range(PAD + 1, PAD + 8)

_EMOTIONS = {None: MISSING} | {emotion: code for code, emotion in enumerate(Emotion)}
_NIGHT = {Role.ROBBER: ROBBED, Role.TROUBLEMAKER: SWAPPED}


def tokenize(
    statements: Sequence[Statement], *, extended: bool = False, turns: bool = False
) -> tuple[np.ndarray, np.ndarray]:
    """Tokens [T, 5], and for each statement how many tokens there are once it is over."""
    rows: list[tuple[int, ...]] = []
    ends = []
    for number, statement in enumerate(statements, 1):
        if statement.acts is None:
            raise InputError(f"statement {number} is only text: run the perceiver on it first")
        pairs = [(TURN, statement.speaker)] if turns else []
        if extended:
            pairs += _extras(statement)
        pairs += [(ACTION_CODES[action], target) for action, target in statement.acts]
        face, tone = _EMOTIONS[statement.face], _EMOTIONS[statement.tone]
        rows += [(statement.speaker, action, target, face, tone) for action, target in pairs]
        ends.append(len(rows))
    return np.array(rows, np.int64).reshape(-1, 5), np.array(ends, np.int64)


def tokens_for(config: Config, statements: Sequence[Statement]) -> tuple[np.ndarray, np.ndarray]:
    """`tokenize`, in the vocabulary of a model of this shape."""
    return tokenize(statements, extended=config.extended, turns=config.turns)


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


def last_window(tokens: np.ndarray, window: int, to_come: int = 0) -> np.ndarray:
    """Those of the tokens that the model still sees, once `to_come` more have been added."""
    return tokens[window_start(len(tokens) + to_come - 1, window) :]
