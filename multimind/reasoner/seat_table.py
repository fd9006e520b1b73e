"""What Foresight reads: a table with a row for each speaker and a column for each player spoken of.

What holds of one player alone is on the diagonal. Checkpoints rest on the order of the features,
so a new one goes at the end.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from multimind.game import ACCUSATIONS, Action, Report, Role, Statement
from multimind.game.roles import CARDS
from multimind.game.statement import ACTION_CODES

ROLES = len(Role)
# The first features are the eight acts. Then come three stories, each as a role and the cards seen.
LATEST = len(Action)
EARLIER = LATEST + 2 * ROLES
NIGHT = EARLIER + 2 * ROLES  # the seat's own, if the table is one seat's
_NUMBERS = NIGHT + 2 * ROLES
JUST_ACCUSED, SELF, ME, TURNS_LEFT, WAITED, CHANGES, WOLF, GUILTY = range(_NUMBERS, _NUMBERS + 8)
CLASHES = GUILTY + 1  # the four of `clashes`
TIMES_ACCUSED, TIMES_SUPPORTED = CLASHES + 4, CLASHES + 5
# `players.knowledge` fills in the rest, with ME, WOLF and GUILTY. In a public table they are 0.
CONFLICT, BELIES_NIGHT, GAINS, WOLF_TEAM, OVERCLAIMED, UNCLAIMED = range(CLASHES + 6, CLASHES + 12)
FEATURES = UNCLAIMED + ROLES

COUNTS = [TURNS_LEFT, WAITED, CHANGES, TIMES_ACCUSED, TIMES_SUPPORTED]
MOST_COUNTED = 3
_SCARCE = [CARDS[role] for role in Role if role not in (Role.WEREWOLF, Role.VILLAGER, Role.MASON)]


def public_table(
    talk: Sequence[Statement],
    n_players: int,
    rounds: int = 3,
    stories: Mapping[int, Sequence[Report]] | None = None,
) -> np.ndarray:
    """[speaker, target, FEATURES]: the talk alone.

    `stories` are each speaker's, as a listener has sorted them out. By default, each that differs
    from the speaker's others counts as a new one.
    """
    table, seats = np.zeros((n_players, n_players, FEATURES), np.float32), np.arange(n_players)
    told: dict[int, list[Report]] = {seat: [] for seat in range(n_players)}
    table[seats, seats, SELF], table[seats, seats, TURNS_LEFT] = 1, rounds
    for statement in talk:
        i, story = statement.speaker, statement.report
        table[i, :, JUST_ACCUSED] = 0
        for action, j in statement.acts or ():
            if j != i:
                _mark(table[i, j], action)
            elif action.role and not story and all(s.role is not action.role for s in told[i]):
                story = Report(action.role)
        if story and story not in told[i]:
            told[i].append(story)
        table[i, i, TURNS_LEFT] -= 1
        if not told[i]:
            table[i, i, WAITED] += 1
    for i, its_stories in (stories or told).items():
        for place, story in enumerate(reversed(its_stories)):
            block = EARLIER if place else LATEST
            table[i, :, block : block + 2 * ROLES] += story_marks(story, i, n_players)
        table[i, i, CHANGES] = max(len(its_stories) - 1, 0)
    table[..., EARLIER : EARLIER + ROLES] = table[..., EARLIER : EARLIER + ROLES] > 0
    table[..., COUNTS] = table[..., COUNTS].clip(0, MOST_COUNTED)
    table[..., CLASHES : CLASHES + 4] = clashes(table[None])[0]
    return table


def _mark(cell: np.ndarray, action: Action) -> None:
    cell[ACTION_CODES[action]] = 1
    if action in ACCUSATIONS:
        cell[JUST_ACCUSED] += 1
        cell[TIMES_ACCUSED] += 1
    elif action is Action.SUPPORT:
        cell[TIMES_SUPPORTED] += 1


@lru_cache(maxsize=4096)
def story_marks(story: Report, teller: int, n_players: int) -> np.ndarray:
    """[seat, 2 * ROLES]: its role, at its teller and at each seat it names, then the cards seen."""
    marks = np.zeros((n_players, 2 * ROLES), np.float32)
    for seat in (teller, *(story.seats or ())):
        marks[seat, CARDS[story.role]] = 1
    for card in story.seen[:2]:
        marks[(story.seats or (teller,))[0], ROLES + CARDS[card]] += 1
    marks.flags.writeable = False
    return marks


def claimed_cards(tables: np.ndarray) -> np.ndarray:
    """[batch, n, ROLES]: 1 for the card that each player last claimed."""
    return tables[..., LATEST : LATEST + ROLES].diagonal(0, 1, 2).mT


def clashes(tables: np.ndarray) -> np.ndarray:
    """[batch, n, n, 4]: the ways in which two players' stories meet."""
    claims, seen = claimed_cards(tables), tables[..., LATEST + ROLES : EARLIER]
    scarce = claims[..., _SCARCE]
    agrees = (seen * claims[:, None]).sum(-1)
    ways = [
        scarce @ scarce.mT,  # both claim one card
        seen.diagonal(0, 1, 2).mT[..., _SCARCE] @ scarce.mT,  # one saw the other's card elsewhere
        agrees,
        seen.sum(-1) * claims.sum(-1)[:, None] - agrees,
    ]
    return np.stack(ways, -1)
