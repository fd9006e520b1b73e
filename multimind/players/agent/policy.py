"""What a seat says, given Foresight's scores. Play and training both choose here, in batches.

The model's scores are added to a prior that favours what `script` would do. So an untrained model
follows the script, and training only has to learn where to leave it. The exception is which lie to
tell: the script has only one, and a listener could learn it.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from multimind.game import Report, Role, View
from multimind.players.mind import COMES_CLEAN_BELOW
from multimind.players.signs import guilty
from multimind.players.stories import every_story
from multimind.reasoner import seat_table as feature
from multimind.reasoner.foresight_pass import BOTH, OPPOSE, SUPPORT, WEREWOLF
from multimind.reasoner.seat_table import CARDS, ROLES

ANCHOR = 3.0  # the log odds by which the prior favours the script's choice
MOST_ACTS = 3
TRUTH = -1
# In the prior for bluffs, as copies of a card that nobody has claimed:
SELDOM, WAITING, OWN_CARD = 0.1, 0.5, 3

# From the model's scores and the prior's, each [game, option], to an option for each game.
Choose = Callable[[Any, np.ndarray], np.ndarray]


def bluffs(view: View) -> tuple[Report | None, ...]:
    """What a seat may say in place of the truth: nothing, or any story of an innocent player's."""
    return (None, *(story for story in every_story(view) if not guilty(story)))


def choose_story(
    scores: Any,
    tables: np.ndarray,
    view: View,
    has_lied: np.ndarray,
    may_wait: bool,
    choose: Choose,
    draw: Choose,
) -> np.ndarray:
    """[game]: TRUTH, or the number of one of the `bluffs`, for a seat that has not told the truth.

    `view` is any of that seat's. With nothing to hide, it tells the truth at once. A lie stands,
    unless the seat has since been swapped. Whether to tell the truth is for `choose`, and which
    bluff to tell is for `draw`.
    """
    games, own = np.arange(len(tables)), tables[:, view.seat, view.seat]
    wolf_team = own[:, feature.WOLF_TEAM]
    hides = wolf_team > 0.5
    may_hide, may_tell = has_lied | hides | (own[:, feature.GUILTY] > 0.5), ~(has_lied & hides)
    script_tells = np.where(has_lied, wolf_team < COMES_CLEAN_BELOW, ~hides)
    prior = np.where(np.stack([may_hide, may_tell], 1), 0, -np.inf)
    prior[games, script_tells.astype(int)] += ANCHOR
    tells = choose(scores[:, view.seat, :2], prior) == 1

    roles, seats, cards = _parts(bluffs(view), view.seat)
    prior = _honest_odds(tables, view.seat, roles, seats, cards)
    prior[tells | has_lied, 1:] = -np.inf
    if not may_wait and len(roles) > 1:
        prior[~(tells | has_lied), 0] = -np.inf
    parts = scores[:, seats, roles[:, None] * (1 + ROLES) + 1 + cards]
    return np.where(tells, TRUTH, draw(parts.sum(-1), prior))


@cache
def _parts(stories: tuple[Report | None, ...], seat: int) -> tuple[np.ndarray, ...]:
    """Each bluff's role, and three seats with the card that it puts there, or -1 for none.

    The model has a score for each such part. A card seen in the centre is put at the teller's seat.
    """
    roles, places = [], []
    for story in stories:
        role, named, seen = story or Report(Role.MINION)  # no bluff claims that card
        details = [((named or (seat,))[0], CARDS[card]) for card in seen if card is not role]
        details += [(other, -1) for other in named or ()]
        roles.append(CARDS[role])
        places.append([(seat, -1), *details, (seat, -1), (seat, -1)][:3])
    return np.array(roles), *np.array(places).transpose(2, 0, 1)


def _honest_odds(
    tables: np.ndarray, seat: int, roles: np.ndarray, seats: np.ndarray, cards: np.ndarray
) -> np.ndarray:
    """[game, bluff]: roughly, the log odds that an honest player would now tell each story.

    It would claim a card that is still unclaimed, and would have seen what the others claim.
    """
    own, claims = tables[:, seat, seat], feature.claimed_cards(tables)
    spare = own[:, feature.UNCLAIMED :] + SELDOM
    unknown = (spare / spare.sum(1, keepdims=True))[:, None]
    holds = np.where(claims.any(-1, keepdims=True), claims + SELDOM * unknown, unknown)
    fits = np.where(cards < 0, 1, holds[:, seats, cards]).prod(-1)
    dealt = own[:, feature.NIGHT : feature.NIGHT + ROLES]  # nobody else can claim its own card
    by_role = (spare + OWN_CARD * dealt)[:, roles]
    by_role[:, 0] = WAITING
    return np.log(by_role * fits / (fits @ (roles[:, None] == roles)))


def choose_stances(
    scores: Any,
    allowed: np.ndarray,
    room: np.ndarray,
    gains: np.ndarray,
    seat: int,
    is_first: bool,
    choose: Choose,
) -> np.ndarray:
    """[game, target, STANCES]: at most one player to accuse, and then whom to support.

    `allowed` has the stances that the rules of talk leave open, and `room` is how many acts are
    left. The script accuses the player whose death `gains` most, unless it `is_first` to speak,
    and supports the others from the least gain up. To choose one's own seat is to say nothing.
    """
    games, taken = np.arange(len(room)), np.zeros_like(allowed)
    possible = allowed[..., :SUPPORT] & (room[:, None, None] >= [1, 1, 2])
    possible[:, seat, WEREWOLF] = True
    prior, worst = np.where(possible, 0, -np.inf), gains.argmax(1)
    scripted = np.where(possible[games, worst, WEREWOLF] & (not is_first), worst, seat)
    prior[games, scripted, WEREWOLF] += ANCHOR
    flat = (len(games), -1)
    target, way = np.divmod(choose(scores[..., :SUPPORT].reshape(flat), prior.reshape(flat)), 3)
    taken[games, target, way] = target != seat
    room = room - taken[..., [WEREWOLF, OPPOSE, BOTH, BOTH]].sum((1, 2))

    possible = allowed[..., SUPPORT] & ~taken.any(-1)
    while (possible := possible & (room > 0)[:, None]).any():
        order = np.where(possible, gains, np.inf)
        order[games, worst] = np.inf
        prior = np.where(possible, 0, -np.inf)
        prior[:, seat] = 0
        prior[games, np.where(order.min(1) < np.inf, order.argmin(1), seat)] += ANCHOR
        friend = choose(scores[..., SUPPORT], prior)
        taken[games, friend, SUPPORT], possible[games, friend] = friend != seat, False
        room = np.where(friend == seat, 0, room - 1)
    return taken
