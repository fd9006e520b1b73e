"""`bayes`, changed in one way: it always accuses whom it would vote for."""

from dataclasses import replace

from multimind.game import Act, Action, Statement, View
from multimind.players import BayesPlayer


class Loud(BayesPlayer):
    def speak(self, view: View) -> Statement:
        said = super().speak(view)
        accusation = Act(Action.POINT_AS_WEREWOLF, self.vote(view))
        return replace(said, acts=(*(said.acts or ())[:2], accusation), text="")
