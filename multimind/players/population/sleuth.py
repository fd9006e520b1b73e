"""A player who checks stories against each other, with no probabilities."""

from collections import Counter

import numpy as np

from multimind.game import Act, Action, Report, Role, Statement, View
from multimind.players.population.stranger import Stranger, is_last_round, seen_by_night
from multimind.players.signs import guilty, holdings


class SleuthPlayer(Stranger):
    """Accepts each story that fits those before it, and follows doubted cards through the swaps.

    It tells its own story at once. A sceptic also doubts a claim that nobody has backed. When it
    has no case, a conformist takes the crowd's.
    """

    def accepted(self, view: View) -> tuple[dict[int, Report], list[int]]:
        """The stories that it believes, its own night first, and the players whose story broke."""
        told = {s: story for s, story in self.notes(view).stories.items() if s != view.seat}
        believed, broken = {view.seat: view.night}, []
        for seat, story in told.items():
            if _fit(believed | {seat: story}, view.deck):
                believed[seat] = story
            else:
                broken.append(seat)
        return believed, broken

    def case(self, view: View) -> np.ndarray:
        """[seat]: the strength of its case that this player now holds a Werewolf card."""
        believed, broken = self.accepted(view)
        dealt, backed = _dealt(believed), self.notes(view).defences.sum(0)
        doubt = np.zeros(len(view.players))
        for seat in range(len(doubt)):
            if Role.WEREWOLF in dealt.get(seat, ()):
                doubt[seat] = 3
            elif seat in broken:
                doubt[seat] = 2
            elif seat not in dealt:
                doubt[seat] = 1
            elif seat != view.seat and not backed[seat]:
                doubt[seat] = 1 - self.traits.credulity
        return doubt[holdings(believed, len(doubt))]

    def target(self, view: View) -> tuple[int, bool]:
        """Whom it wants dead, and whether it has a case. As a Werewolf, it wants a villager."""
        case, crowd = self.case(view), self.notes(view).attacks.sum(0)
        if case[view.seat] >= 3 or (view.card is Role.MINION and guilty(view.night)):
            return self.favourite(view, crowd - 10 * (case >= 3) + seen_by_night(view)), True
        case[view.seat] = 0
        lean = 1.5 * self.traits.conformity * crowd / max(crowd.max(), 1)
        return self.favourite(view, case + lean * (case.max() < 2)), case.max() >= 2

    def speak(self, view: View) -> Statement:
        story = None if self.story else self.make_up_story(view)
        if self.story not in (None, view.night) and self.case(view)[view.seat] < 3:
            story = view.night if view.card is Role.WEREWOLF else None  # swapped away: come clean
        (target, has_case), (believed, broken) = self.target(view), self.accepted(view)
        accuses = is_last_round(view) or (has_case and len(view.statements) >= len(view.players))
        opinions = [Act(Action.POINT_AS_WEREWOLF, target)] if accuses else []
        opinions += [Act(Action.OPPOSE, seat) for seat in broken[:1]]
        opinions += [
            Act(Action.SUPPORT, s)
            for s, told in believed.items()
            if view.seat in (told.seats or ())
        ]
        return self.say(view, story, opinions)

    def vote(self, view: View) -> int:
        slip = 0.3 * self.traits.noise
        if self.vote_lot < slip:
            return view.others[int(self.vote_lot / slip * len(view.others))]
        return self.target(view)[0]


def _dealt(stories: dict[int, Report]) -> dict[int, set[Role]]:
    """The cards that these stories say each player was dealt."""
    dealt: dict[int, set[Role]] = {}
    for teller, (role, seats, seen) in stories.items():
        dealt.setdefault(teller, set()).add(role)
        if role in (Role.WEREWOLF, Role.MINION):
            seen = (Role.WEREWOLF,) * len(seats or ())
        for seat, card in zip(seats or (), seen, strict=False):
            dealt.setdefault(seat, set()).add(card)
    return dealt


def _fit(stories: dict[int, Report], deck: tuple[Role, ...]) -> bool:
    """Whether they give nobody two cards, and need no more of any card than the deck has."""
    dealt = _dealt(stories)
    cards = Counter(card for cards in dealt.values() for card in cards)
    seers = [story for story in stories.values() if story.role is Role.SEER and not story.seats]
    cards.update(card for story in seers for card in story.seen)
    return all(len(each) == 1 for each in dealt.values()) and cards <= Counter(deck)
