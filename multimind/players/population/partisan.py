"""A player who takes sides: the enemy of a friend is an enemy."""

import numpy as np

from multimind.game import Act, Action, Report, Statement, View
from multimind.players.population.stranger import Stranger, is_last_round, seen_by_night

STEPS = 3  # of friends' friends


class PartisanPlayer(Stranger):
    """Spreads liking along the graph of who backed or attacked whom, and votes with its side.

    It names a card, and gives no details. The credulous take over more of their friends' likes,
    and a conformist counts those of everyone.
    """

    def liking(self, view: View) -> np.ndarray:
        n, me, notes = len(view.players), view.seat, self.notes(view)
        claimed, ties = notes.claims, notes.defences - notes.attacks
        for seat, role in enumerate(claimed):
            if role and view.deck.count(role) == 1:  # two who claim one card are at odds
                ties[seat] -= [other != seat and claimed[other] is role for other in range(n)]
        ties = np.tanh(ties + ties.T / 2)
        first = ties[me] - 2 * seen_by_night(view)
        liking = first
        for _ in range(STEPS):
            voices = np.tanh(liking) * (0.3 + self.traits.credulity) + self.traits.conformity / 2
            voices[me] = 0
            liking = first + voices @ ties * 4 / (n - 1)
        return liking

    def speak(self, view: View) -> Statement:
        story = None
        if not self.story and (is_last_round(view) or self.rng.random() < 0.7):
            story = Report(self.make_up_story(view).role)
        liking = self.liking(view)
        friend, enemy = self.favourite(view, liking), self.favourite(view, -liking)
        opinions = [Act(Action.SUPPORT, friend)] if view.statements and liking[friend] >= 0 else []
        if liking[enemy] < -0.5 or is_last_round(view):
            hates = liking[enemy] < -1.5
            opinions.append(Act(Action.POINT_AS_WEREWOLF if hates else Action.OPPOSE, enemy))
        return self.say(view, story, opinions)

    def vote(self, view: View) -> int:
        """For the player whom its friends last accused, or else its own worst enemy."""
        liking = self.liking(view)
        bloc = np.zeros(len(liking))
        for seat in view.others:
            if liking[seat] > 0:
                bloc[self.notes(view).last_attacked[seat]] += 1
        return self.favourite(view, bloc - liking / 2, 0.6 * self.traits.noise)
