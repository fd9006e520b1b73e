"""A player who goes by impressions, and never thinks about the cards."""

import numpy as np

from multimind.game import Act, Action, Role, Statement, View
from multimind.players.notes import claim_in, stances
from multimind.players.population.stranger import Stranger, Traits, is_last_round, seen_by_night

FADE = 0.7  # of an impression, over one round of talk


class Impressions:
    """How bad each player seems from the talk, kept up to date a statement at a time."""

    def __init__(self, view: View, traits: Traits) -> None:
        self.view, self.traits, self.heard = view, traits, 0
        self.bad, self.accusers = np.zeros((2, len(view.players)))
        self.claimed: dict[int, Role] = {}

    def catch_up(self, view: View) -> np.ndarray:
        for statement in view.statements[self.heard :]:
            self.bad *= FADE ** (1 / len(view.players))
            if statement.speaker != view.seat:
                self._hear(statement, view)
        self.view, self.heard = view, len(view.statements)
        return self.bad

    def _hear(self, statement: Statement, view: View) -> None:
        bad, speaker, claimed = self.bad, statement.speaker, self.claimed
        sides = np.zeros(len(view.players))
        for target, side in stances(statement).items():
            sides[target] = side
        if role := claim_in(statement):
            bad[speaker] += 2 * (role is Role.WEREWOLF) + (claimed.get(speaker, role) != role)
            bad[speaker] += role is view.card and view.deck.count(role) == 1
            claimed[speaker] = role
        bad[speaker] += 0.5 * (speaker not in claimed) + 0.7 * sides[view.seat]
        bad += self.traits.credulity * sides
        is_alone = ((sides > 0) & (self.accusers == 0)).any() and self.accusers.any()
        bad[speaker] += 0.6 * self.traits.conformity * is_alone
        self.accusers += sides > 0


class GutPlayer(Stranger):
    """Keeps one fading impression of each player, hits back when accused, and votes on a whim.

    Silence, a changed claim, a claim of its own card, and an attack on itself all look bad.
    So does being accused, the more so to the credulous. A conformist dislikes a lone accuser.
    """

    _impressions: Impressions | None = None

    def impressions(self, view: View) -> np.ndarray:
        """[seat]: how bad each player seems."""
        if self._impressions is None or not view.continues(self._impressions.view):
            self._impressions = Impressions(view, self.traits)
        return self._impressions.catch_up(view) + 2 * seen_by_night(view)

    def speak(self, view: View) -> Statement:
        bad, n = self.impressions(view), len(view.players)
        attackers = [s.speaker for s in view.statements[-n:] if stances(s).get(view.seat) == 1]
        # It says what it is only when pressed, or when the mood takes it.
        claims = not self.story and (attackers or is_last_round(view) or self.rng.random() < 0.4)
        worst, best = self.favourite(view, bad), self.favourite(view, -bad)
        opinions = [Act(Action.POINT_AS_WEREWOLF, worst)] if bad[worst] > 1.2 else []
        opinions += [Act(Action.OPPOSE, seat) for seat in attackers[-1:]]
        opinions += [Act(Action.OPPOSE, worst)] if bad[worst] > 0.6 else []
        opinions += [Act(Action.SUPPORT, best)] if bad[best] < -0.3 else []
        return self.say(view, self.make_up_story(view) if claims else None, opinions)

    def vote(self, view: View) -> int:
        return self.favourite(view, self.impressions(view), 0.1 + 0.7 * self.traits.noise)
