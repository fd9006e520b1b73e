"""One seat's table: the public talk, with that seat's night and what it has worked out."""

from collections.abc import Sequence

import numpy as np

from multimind.game import Role, Statement, View
from multimind.players.listener import Listener
from multimind.players.stories import conflict
from multimind.reasoner import seat_table as feature


def seat_table(
    view: View, talk: Sequence[Statement], listener: Listener, gains: np.ndarray
) -> np.ndarray:
    """[speaker, target, FEATURES], for a seat whose listener has heard this talk.

    `gains` are how much each player's death would serve this seat's team.
    """
    n, me, worlds = len(view.players), view.seat, listener.worlds
    table, seats = feature.public_table(talk, n, view.rounds, listener.stories), np.arange(n)
    table[me, me, feature.ME] = 1
    night = slice(feature.NIGHT, feature.NIGHT + 2 * feature.ROLES)
    table[me, :, night] = feature.story_marks(view.night, me, n)

    table[seats, seats, feature.WOLF] = listener.werewolves()
    table[seats, seats, feature.GUILTY] = worlds.guilty @ listener.weights
    table[seats, seats, feature.GAINS] = gains
    table[me, me, feature.WOLF_TEAM] = worlds.wolf_team[me] @ listener.weights

    latest = [(seat, stories[-1]) for seat, stories in listener.stories.items() if stories]
    for place, story in enumerate(latest):
        i = story[0]
        table[me, i, feature.BELIES_NIGHT] = i != me and conflict(
            (me, view.night), story, view.deck
        )
        for other in latest[:place]:
            j = other[0]
            table[[i, j], [j, i], feature.CONFLICT] = conflict(story, other, view.deck)
    count_claims(table[None], me, view.deck)
    return table


def count_claims(tables: np.ndarray, me: int, deck: Sequence[Role]) -> None:
    """Mark whose card has more claims than the deck has copies, and how many of each are left."""
    claims, seats = feature.claimed_cards(tables), np.arange(tables.shape[1])
    spare = np.array([deck.count(role) for role in Role], np.float32) - claims.sum(1)
    tables[:, seats, seats, feature.OVERCLAIMED] = (claims * (spare < 0)[:, None]).sum(-1)
    tables[:, me, me, feature.UNCLAIMED :] = spare.clip(0)
