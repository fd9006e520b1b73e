"""It tells the truth unless it woke as a Werewolf, and doubts a card that too many claim."""

import numpy as np

from multimind.game import Act, Action, NightMove, Report, Role, Statement, View


class Cautious:
    def __init__(self, rng: np.random.Generator) -> None:
        self.rng = rng  # draw from this alone, and your games can be replayed

    def night(self, view: View) -> NightMove:
        return view.options[self.rng.integers(len(view.options))]

    def speak(self, view: View) -> Statement:
        story = Report(Role.VILLAGER) if view.card is Role.WEREWOLF else view.night
        return Statement(view.seat, (Act(Action.OPPOSE, self.vote(view)),), report=story)

    def vote(self, view: View) -> int:
        claims = {said.speaker: said.report.role for said in view.statements if said.report}
        roles = list(claims.values())

        def doubt(seat: int) -> int:
            role = claims.get(seat)
            return roles.count(role) - view.deck.count(role) if role else 1

        return max(view.others, key=doubt)
