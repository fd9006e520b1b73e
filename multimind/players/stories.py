"""Stories about the night, true or made up."""

from functools import cache

import numpy as np

from multimind.game import POINT_AS, Act, Report, Role, Team, View
from multimind.players.player import pick


@cache
def village_cards(deck: tuple[Role, ...]) -> tuple[Role, ...]:
    return tuple(card for card in deck if card.team is Team.VILLAGE)


def story_acts(story: Report, speaker: int) -> list[Act]:
    """As much of a story as the paper's eight actions can say."""
    acts = [Act(POINT_AS[story.role], speaker)] if story.role in POINT_AS else []
    if story.seats and story.seen and story.seen[0] in POINT_AS:
        acts.append(Act(POINT_AS[story.seen[0]], story.seats[0]))
    return acts


def invent(role: Role, view: View, rng: np.random.Generator) -> Report:
    """A night that someone with this role might have had."""
    a, b = (int(seat) for seat in rng.permutation(view.others)[:2])
    rest = [card for card in view.deck if card is not role]
    rest = rest if len(rest) > 1 else list(view.deck)
    first, second = (rest[i] for i in rng.permutation(len(rest))[:2])
    match role:
        case Role.SEER if rng.random() < 0.5 and len(view.deck) > len(view.players):
            return Report(role, (), (first, second))
        case Role.SEER:
            return Report(role, (a,), (first,))
        case Role.ROBBER:
            harmless = [card for card in village_cards(view.deck) if card is not role]
            return Report(role, (a,), (pick(harmless or [Role.VILLAGER], rng),))
        case Role.TROUBLEMAKER:
            return Report(role, (min(a, b), max(a, b)))
        case Role.INSOMNIAC:
            return Report(role, None, (role,))
        case Role.MASON | Role.DRUNK:
            return Report(role, ())
    return Report(role)
