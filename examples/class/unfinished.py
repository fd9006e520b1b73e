"""An entry with a mistake in it: when it speaks first, there is no last statement."""

from multimind.game import Act, Action, Statement, View
from multimind.players import BayesPlayer


class Contrary(BayesPlayer):
    def speak(self, view: View) -> Statement:
        return Statement(view.seat, (Act(Action.OPPOSE, view.statements[-1].speaker),))
