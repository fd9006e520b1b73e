"""A player who goes by impressions, and never thinks about the cards."""

import numpy as np

from multimind.game import Act, Action, Role, Statement, View
from multimind.players.population.stranger import Stranger, is_last_round, seen_by_night, stances
from multimind.players.signs import claim_in

FADE = 0.7  # of an impression, over one round of talk


class GutPlayer(Stranger):
    """Keeps one fading impression of each player, hits back when accused, and votes on a whim.

    Silence, a changed claim, a claim of its own card, and an attack on itself all look bad.
    So does being accused, the more so to the credulous. A conformist dislikes a lone accuser.
    """

    def impressions(self, view: View) -> np.ndarray:
        n, me = len(view.players), view.seat
        bad, accusers = np.zeros(n), np.zeros(n)
        claimed: dict[int, Role] = {}
        for statement, stance in zip(view.statements, stances(view), strict=True):
            bad *= FADE ** (1 / n)
            if (speaker := statement.speaker) == me:
                continue
            if role := claim_in(statement):
                bad[speaker] += 2 * (role is Role.WEREWOLF) + (claimed.get(speaker, role) != role)
                bad[speaker] += role is view.card and view.deck.count(role) == 1
                claimed[speaker] = role
            bad[speaker] += 0.5 * (speaker not in claimed) + 0.7 * stance[me]
            bad += self.traits.credulity * stance
            is_alone = ((stance > 0) & (accusers == 0)).any() and accusers.any()
            bad[speaker] += 0.6 * self.traits.conformity * is_alone
            accusers += stance > 0
        return bad + 2 * seen_by_night(view)

    def speak(self, view: View) -> Statement:
        bad, recent = self.impressions(view), slice(-len(view.players), None)
        pairs = zip(view.statements[recent], stances(view)[recent], strict=True)
        attackers = [statement.speaker for statement, stance in pairs if stance[view.seat] > 0]
        # It says what it is only when pressed, or when the mood takes it.
        tells = not self.story and (attackers or is_last_round(view) or self.rng.random() < 0.4)
        worst, best = self.favourite(view, bad), self.favourite(view, -bad)
        opinions = [Act(Action.POINT_AS_WEREWOLF, worst)] if bad[worst] > 1.2 else []
        opinions += [Act(Action.OPPOSE, seat) for seat in attackers[-1:]]
        opinions += [Act(Action.OPPOSE, worst)] if bad[worst] > 0.6 else []
        opinions += [Act(Action.SUPPORT, best)] if bad[best] < -0.3 else []
        return self.say(view, self.make_up_story(view) if tells else None, opinions)

    def vote(self, view: View) -> int:
        return self.favourite(view, self.impressions(view), 0.1 + 0.7 * self.traits.noise)
