"""Stories about the night, true or made up."""

from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import combinations, combinations_with_replacement

import numpy as np

from multimind.game import POINT_AS, Act, Report, Role, Team, View
from multimind.players.player import pick

Story = tuple[int, Report]  # with its teller's seat


@cache
def village_cards(deck: tuple[Role, ...]) -> tuple[Role, ...]:
    return tuple(card for card in deck if card.team is Team.VILLAGE)


def story_acts(story: Report, speaker: int) -> list[Act]:
    """As much of a story as the paper's eight actions can say."""
    acts = [Act(POINT_AS[story.role], speaker)] if story.role in POINT_AS else []
    if story.seats and story.seen and story.seen[0] in POINT_AS:
        acts.append(Act(POINT_AS[story.seen[0]], story.seats[0]))
    return acts


def is_news(story: Report, told: Sequence[Report]) -> bool:
    """Whether a story adds to those told before. "I am the Seer" may only repeat one of them."""
    if not told or story.seats is not None or story.seen:
        return story not in told
    claimed = [old.role for old in told]
    held = [card for old in told if old.role in (Role.ROBBER, Role.INSOMNIAC) for card in old.seen]
    return story.role not in claimed + held


def conflict(first: Story, second: Story, deck: Sequence[Role]) -> bool:
    """Whether two stories give one seat two cards, or need more of a card than the deck has."""
    (ours, our_centre), (theirs, their_centre) = cards_in(first), cards_in(second)
    if any(ours[seat] is not theirs[seat] for seat in ours.keys() & theirs.keys()):
        return True
    needed = [*(ours | theirs).values()]
    if our_centre or their_centre:
        needed += (our_centre | their_centre).elements()
    return any(needed.count(card) > deck.count(card) for card in needed)


@lru_cache(maxsize=4096)
def cards_in(story: Story) -> tuple[dict[int, Role], Counter[Role]]:
    """What a story says of the deal: at the seats, and in the centre."""
    teller, (role, seats, seen) = story
    cards = {teller: role}
    if role in (Role.SEER, Role.ROBBER) and seats and seen:  # both wake before any card has moved
        cards[seats[0]] = seen[0]
    elif role in (Role.WEREWOLF, Role.MASON):
        cards |= dict.fromkeys(seats or (), role)
    in_centre = seen if role in (Role.SEER, Role.WEREWOLF) and seats == () else ()
    return cards, Counter(in_centre)


def every_story(view: View) -> list[Report]:
    """Each night that the deck allows a player of the village to say that it had."""
    stories = []
    for role in dict.fromkeys(village_cards(view.deck)):
        rest = list(view.deck)
        rest.remove(role)
        cards = list(dict.fromkeys(rest))
        if role in (Role.SEER, Role.ROBBER):
            stories += [Report(role, (seat,), (card,)) for seat in view.others for card in cards]
        if role is Role.SEER and len(view.deck) > len(view.players):
            pairs = combinations_with_replacement(cards, 2)
            for a, b in pairs:
                needed = 2 if a is b else 1
                if rest.count(a) >= needed:
                    stories.append(Report(role, (), (a, b)))
        elif role is Role.TROUBLEMAKER:
            stories += [Report(role, pair) for pair in combinations(view.others, 2)]
        elif role is Role.INSOMNIAC:
            stories += [Report(role, None, (card,)) for card in (role, *cards)]
        elif role not in (Role.SEER, Role.ROBBER):
            stories.append(Report(role))
    return stories


def invent(role: Role, view: View, rng: np.random.Generator) -> Report:
    """A night that someone with this role might have had."""
    others, rest = view.others, [card for card in view.deck if card is not role]
    rest = rest if len(rest) > 1 else list(view.deck)
    rng.shuffle(others)
    rng.shuffle(rest)
    (a, b), (first, second) = others[:2], rest[:2]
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
