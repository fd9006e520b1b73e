"""What the insider model reads: a row for each speaker, and a column for each player spoken of."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from multimind.game import ACCUSATIONS, Action, InputError, Report, Role, Statement, View
from multimind.game.statement import ACTION_CODES

_CARDS = {role: code for code, role in enumerate(Role)}
# The table's features: the acts, three stories (a role and the cards seen), and single numbers.
ROLES = len(Role)
LATEST = len(Action)
EARLIER = LATEST + 2 * ROLES
SECRET = EARLIER + 2 * ROLES
_NUMBERS = SECRET + 2 * ROLES
JUST_ACCUSED, SELF, ME, TURNS_LEFT, WAITED, CHANGES, WOLF, CREDENCE = range(_NUMBERS, _NUMBERS + 8)
FEATURES = CREDENCE + 1
_SCARCE = [_CARDS[role] for role in Role if role not in (Role.WEREWOLF, Role.VILLAGER, Role.MASON)]
_ACCUSING = {ACTION_CODES[action] for action in ACCUSATIONS}


def tabulate(
    view: View, talk: Sequence[Statement], werewolves: np.ndarray, credences: Sequence[float | None]
) -> np.ndarray:
    """[speaker, target, FEATURES]: the talk, this seat's night, and what this seat believes."""
    table, seats = public_table(talk, len(view.players), view.rounds), np.arange(len(view.players))
    table[view.seat, view.seat, ME], table[seats, seats, WOLF] = 1, werewolves
    table[seats, seats, CREDENCE] = [0 if c is None else 2 * c - 1 for c in credences]
    _write_story(table, view.seat, view.night, SECRET)
    return table


def public_table(talk: Sequence[Statement], n_players: int, rounds: int = 3) -> np.ndarray:
    """[speaker, target, FEATURES]: the talk alone."""
    table, seats = np.zeros((n_players, n_players, FEATURES), np.float32), np.arange(n_players)
    told: list[list[Report]] = [[] for _ in seats]
    table[seats, seats, SELF], table[seats, seats, TURNS_LEFT] = 1, rounds
    for statement in talk:
        i, story = statement.speaker, statement.report
        table[i, :, JUST_ACCUSED] = 0
        for action, j in statement.acts or ():
            if j != i:
                mark(table, i, ACTION_CODES[action], j)
            elif action.role and not story and all(s.role is not action.role for s in told[i]):
                story = Report(action.role)
        if story and story not in told[i]:
            told[i].append(story)
        table[i, i, TURNS_LEFT] -= 1
        if not told[i]:
            table[i, i, WAITED] += 1
    for i, stories in enumerate(told):
        for place, story in enumerate(reversed(stories)):
            _write_story(table, i, story, EARLIER if place else LATEST)
        table[i, i, CHANGES] = max(len(stories) - 1, 0)
    table[..., [TURNS_LEFT, WAITED, CHANGES]] = table[..., [TURNS_LEFT, WAITED, CHANGES]].clip(0, 3)
    return table


def mark(table: np.ndarray, speaker: int, action: int, target: int) -> None:
    """Add an act to a table, in place."""
    table[speaker, target, action] = 1
    if action in _ACCUSING:
        table[speaker, target, JUST_ACCUSED] += 1


def _write_story(table: np.ndarray, speaker: int, story: Report, block: int) -> None:
    for seat in (speaker, *(story.seats or ())):
        table[speaker, seat, block + _CARDS[story.role]] = 1
    for card in story.seen[:2]:
        table[speaker, (story.seats or (speaker,))[0], block + ROLES + _CARDS[card]] += 1


def clashes(tables: Any) -> list[Any]:
    """Four ways [batch, n, n] in which two players' stories meet. It takes arrays or tensors."""
    claims = tables[..., LATEST : LATEST + ROLES].diagonal(0, 1, 2).mT
    seen = tables[..., LATEST + ROLES : EARLIER]
    scarce = claims[..., _SCARCE]
    agrees = (seen * claims[:, None]).sum(-1)
    return [
        scarce @ scarce.mT,  # both claim one card
        seen.diagonal(0, 1, 2).mT[..., _SCARCE] @ scarce.mT,  # one saw the other's card elsewhere
        agrees,
        seen.sum(-1) * claims.sum(-1)[:, None] - agrees,
    ]


def vote_chances(scores: np.ndarray, werewolves: np.ndarray | None) -> np.ndarray:
    """From scores [batch, n, n, 4] to each vote's chance, in K cases of `werewolves` [K, n]."""
    if werewolves is None:
        raise InputError("an insider model needs the speaker's belief about the cards")
    seats, wolves = np.arange(scores.shape[1]), werewolves.T
    weights = np.exp(scores - scores.max((2, 3), keepdims=True)) + 1e-30
    weights[:, seats, seats] = 0
    weights = weights[:, seats[:, None, None], seats[:, None], 2 * wolves[:, None] + wolves]
    return weights / weights.sum(2, keepdims=True)
