"""Our best agent: it plans its story, its acts and its vote for its team's win."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from multimind.errors import one_of
from multimind.game import ACCUSATIONS, Report, Statement, View, possible_acts, vote_forecast
from multimind.planner import Decision, Objective, Search, Standpoint, Tree
from multimind.planner.objectives import over_cases
from multimind.players.actors import Draft, literal
from multimind.players.agent import Agent
from multimind.players.seated import SeatedInsider, seat_tables
from multimind.players.stories import every_story, story_acts
from multimind.players.voters import Voter

__all__ = ["WinPlayer"]

MOST_CASES = 8
FOLLOWS_MODEL = 0.8  # the prior chance that an opponent is of the kind that the model knows


@dataclass(eq=False, repr=False, kw_only=True)
class WinPlayer(Agent):
    """Plays the night as `bayes` does. It sees only its own view, and asks no opponent anything.

    `reports` is `plan` to choose its story of the night, `script` to tell the one that `bayes`
    would, `bluffs` to choose only while it is probably on the Werewolves' team, or `none`. Only an
    insider model can weigh stories, so any other follows the script. `voting` is `plan` or `bayes`.
    With `adapt=true` it trusts the model's forecast of each opponent only as far as the model has
    foreseen that opponent's accusations.

    The `auto` checkpoint is `insider`, which reads no face or tone. Any belief model works too.
    """

    search: str | Search = "climb"
    budget: int = 100
    objective: str | Objective = "win"
    emotions: str = "none"
    reports: str = "bluffs"
    voting: str = "plan"
    adapt: bool = False
    actor: Any = field(default="literal", init=False)  # `reports` and `voting` set these
    voter: str | Voter = field(default="plan", init=False)

    def __post_init__(self, reasoner: Any) -> None:
        self.tells = one_of(("bluffs", "plan", "script", "none"), self.reports, "reports")
        self.voter = self.voting
        super().__post_init__(reasoner)
        if self.checkpoint == "auto":
            self.checkpoint = "insider"
        self._foreseen: dict[int, np.ndarray] = {}  # by how many statements it had heard

    def think(self, view: View) -> Tree:
        tree = self.solve(self.problem(view, self.story_for(view)))
        if self.adapt:
            forecast = over_cases(tree.belief(tree.best)[None], self.standpoint(view))[0]
            self._foreseen[len(view.statements)] = vote_forecast(forecast)
        return tree

    def problem(self, view: View, story: Report | None = None) -> Decision:
        """What to add to this story, if there is one. Its claim counts as one of the acts."""
        if self.tells == "none":
            return self.pose(view, literal(self, view))
        room = self.depth - 1 if story else self.depth
        acts = possible_acts(view.seat, len(view.players)) if room else ()
        about_others = tuple(act for act in acts if act.target != view.seat)
        return self.pose(view, Draft(_telling(story, view), about_others, room))

    def story_for(self, view: View) -> Report | None:
        """The story of the night to tell now, if any."""
        if self.tells == "none":
            return None
        honest = self.tells == "bluffs" and self.chance_of_wolf_team(view) <= 0.5
        model = None if honest or self.tells == "script" else self.belief_model(view)
        if not isinstance(model, SeatedInsider):
            return self.scripted_story(view)
        untold = (s for s in dict.fromkeys([view.night, *every_story(view)]) if s != self.story)
        stories = [None, *untold]
        talks = [[*view.statements, _telling(story, view)] for story in stories]
        return stories[self.reward(view)(model.beliefs(talks, len(view.players))).argmax()]

    def standpoint(self, view: View) -> Standpoint:
        """Only the likeliest cases, since each needs a forecast of its own."""
        return super().standpoint(view).likeliest(MOST_CASES if len(view.players) <= 6 else 3)

    def trusted(self, view: View, beliefs: np.ndarray) -> np.ndarray:
        return _adapted(beliefs, self._foreseen, view) if self._foreseen else beliefs

    def tables(self, view: View, *continuations: Sequence[Statement]) -> np.ndarray:
        """What an insider model reads, after the talk and each of these ways to go on."""
        return seat_tables(self, view, [[*view.statements, *more] for more in continuations])


def _telling(story: Report | None, view: View) -> Statement:
    claim = story_acts(story, view.seat)[:1] if story else []
    return Statement(view.seat, tuple(claim), report=story)


def _adapted(beliefs: np.ndarray, foreseen: dict[int, np.ndarray], view: View) -> np.ndarray:
    """Each row, mixed with a plain guess as far as the model failed to foresee that player."""
    n = len(view.players)
    odds = np.full((n, 1), FOLLOWS_MODEL / (1 - FOLLOWS_MODEL))
    plain = (1 - np.eye(n)) / (n - 1)  # what to expect of a player whom the model cannot read
    for heard, forecast in foreseen.items():
        for statement in view.statements[heard + 1 : heard + n]:
            i, acts = statement.speaker, statement.acts or ()
            if accused := [j for action, j in acts if action in ACCUSATIONS and j != i]:
                odds[i] *= 0.2 + 0.8 * (n - 1) * forecast[i, accused[0]]
                plain[i] = (plain[i] + np.eye(n)[accused[0]]) / 2
    trust = odds / (1 + odds)
    if beliefs.ndim == 3:
        return trust * vote_forecast(beliefs) + (1 - trust) * plain
    return trust[..., None] * beliefs + ((1 - trust) * plain)[..., None]
