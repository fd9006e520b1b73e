"""What a seat says, given Foresight's scores. Play and training both choose here, in batches.

Every choice has a prior that favours what `script` would say, and the model's scores are added to
it. So an untrained model follows the script, and training only has to learn where to leave it.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from multimind.game import Report, Role, View
from multimind.players.mind import COMES_CLEAN_BELOW
from multimind.players.signs import guilty
from multimind.players.stories import every_story
from multimind.reasoner.foresight_pass import BOTH, OPPOSE, SUPPORT, WEREWOLF
from multimind.reasoner.seat_table import CARDS, ROLES

ANCHOR = 3.0  # the log odds by which the prior favours the script's choice
MOST_ACTS = 3
NO_STORY, TRUTH, FIRST_BLUFF = range(3)

# From the model's scores and the prior's, each [game, option], to an option for each game.
Choose = Callable[[Any, np.ndarray], np.ndarray]


def bluffs(view: View) -> list[Report]:
    """The lies that a seat chooses among: each story that an innocent player could tell."""
    return [story for story in every_story(view) if not guilty(story)]


@cache
def story_weights(lies: tuple[Report, ...], seat: int, n_players: int) -> np.ndarray:
    """[n * STORY_SCORES, option]: which of the model's scores add up to each story's."""
    weights = np.zeros((n_players, ROLES, 1 + ROLES, FIRST_BLUFF + len(lies)), np.float32)
    weights[seat, CARDS[Role.WEREWOLF], 0, NO_STORY] = 1  # no bluff claims that card
    weights[seat, CARDS[Role.WEREWOLF], 1, TRUTH] = 1
    for option, (role, seats, seen) in enumerate(lies, FIRST_BLUFF):
        weights[[seat, *(seats or ())], CARDS[role], 0, option] = 1
        for card in seen:
            weights[(seats or (seat,))[0], CARDS[role], 1 + CARDS[card], option] += 1
    return weights.reshape(-1, weights.shape[-1])


def story_prior(
    lies: tuple[Report, ...],
    wolf_team: np.ndarray,
    saw_guilt: np.ndarray,
    has_story: np.ndarray,
    has_lied: np.ndarray,
    may_wait: bool,
) -> np.ndarray:
    """[game, option]: log odds for telling no story, the truth, and each of the `lies`.

    `wolf_team` is the seat's chance of being on that team now. A seat with nothing to hide tells
    the truth at once. A story stands, unless it was a lie and the seat has since been swapped.
    """
    roles = [lie.role for lie in lies]
    prior = np.zeros((len(wolf_team), FIRST_BLUFF + len(lies)), np.float32)
    prior[:, FIRST_BLUFF:] = [-np.log(roles.count(role)) for role in roles]  # each card alike
    hides = wolf_team > 0.5
    may_lie = (hides | saw_guilt) & ~has_story
    prior[~may_lie, FIRST_BLUFF:] = -np.inf
    prior[~(has_story | may_lie & may_wait), NO_STORY] = -np.inf
    prior[has_story & (hides | ~has_lied), TRUTH] = -np.inf

    villager = FIRST_BLUFF + roles.index(Role.VILLAGER) if Role.VILLAGER in roles else NO_STORY
    comes_clean = has_lied & (wolf_team < COMES_CLEAN_BELOW)
    first, later = np.where(hides, villager, TRUTH), np.where(comes_clean, TRUTH, NO_STORY)
    prior[np.arange(len(prior)), np.where(has_story, later, first)] += ANCHOR
    return prior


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
