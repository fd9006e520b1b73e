"""Our best agent: it plans its story, its acts and its vote for its team's win."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from multimind.actor import voice
from multimind.errors import InputError, one_of
from multimind.game import ACCUSATIONS, Report, Statement, View, possible_acts, vote_forecast
from multimind.planner import Decision, Objective, Search, Standpoint, Tree
from multimind.planner.objectives import MOST_TALLIED_SEATS, over_cases
from multimind.players.actors import Draft, literal, stances_after
from multimind.players.agent import Agent
from multimind.players.bayes import plain_speech
from multimind.players.emotions import mask_emotions
from multimind.players.encounter import Encounter
from multimind.players.seated import SeatedInsider, seat_tables
from multimind.players.stories import every_story, story_acts
from multimind.players.voters import Voter
from multimind.reasoner import BeliefModel, belief_model
from multimind.reasoner.fast_tomnet import FastToMnet

__all__ = ["WinPlayer"]

MOST_CASES = 8
FOLLOWS_MODEL = 0.8  # the prior chance that an opponent is of the kind that the model knows


@dataclass(eq=False, repr=False, kw_only=True)
class WinPlayer(Agent):
    """Plays the night as `bayes` does. It sees only its own view, and asks no opponent anything.

    `reports` is `plan` to choose its story of the night, `script` to tell the one that `bayes`
    would, `bluffs` to choose only while it is probably on the Werewolves' team, or `none`. Only a
    ToMnet or an insider can weigh stories, so any other model follows the script. `voting` is
    `plan` or `bayes`. With `adapt=true` it trusts the model's forecast of each opponent only as far
    as the model has foreseen that opponent's accusations.

    The `auto` checkpoint is `tomnet`, which reads no face or tone. With a ToMnet it keeps to the
    actor's rules of coherence. `infers` lets it judge each opponent by their manners. `reweighs`
    lets it correct its posterior over the cards. If it is `wary`, it falls back on common sense for
    players whom it cannot place. If it is `cautious`, it leaves `bayes`'s script only where every
    member of the ensemble agrees. With `insider`, or any other belief model, it says what it plans.
    """

    search: str | Search = "climb"
    budget: int = 100
    objective: str | Objective = "win"
    emotions: str = "none"
    reports: str = "bluffs"
    voting: str = "plan"
    adapt: bool = False
    infers: bool = True
    reweighs: bool = True
    wary: bool = True
    cautious: bool = False
    actor: Any = field(default="literal", init=False)  # the model, `reports` and `voting` set these
    voter: str | Voter = field(default="plan", init=False)

    def __post_init__(self, reasoner: Any) -> None:
        self.tells = one_of(("bluffs", "plan", "script", "none"), self.reports, "reports")
        self.voter = self.voting
        super().__post_init__(reasoner)
        if self.checkpoint == "auto":
            self.checkpoint = "tomnet"
        path = self.model_file(5)
        model = belief_model(path, "cpu") if path else None
        self.tomnet = model if isinstance(model, FastToMnet) else None
        if self.tomnet:
            self.actor = "coherent"
        self._foreseen: dict[int, np.ndarray] = {}  # by how many statements it had heard
        self._met: tuple[View, Encounter, Standpoint] | None = None

    def speak(self, view: View) -> Statement:
        if not self.tomnet:
            return super().speak(view)
        script = plain_speech(self, view)
        tree = self._think(view, self._story(view, script.report))
        said, self.considered = self.chosen(tree), tree.shortlist()
        if self.cautious and not self._all_prefer(view, said, script):
            said = mask_emotions(self.emotions, replace(script, text=""), self.plan_rng)
        self.story = said.report or self.story
        return voice(said, view.players, self.plan_rng)

    def think(self, view: View) -> Tree:
        return self._think(view, self.story_for(view))

    def problem(self, view: View, story: Report | None = None) -> Decision:
        """What to add to this story, if there is one. Its claim counts as one of the acts."""
        if self.tomnet:
            opening = self._telling(story, view)
            draft = stances_after(opening, view, self.story, self.depth)
            return replace(self.pose(view, draft), ordered=False)
        if self.tells == "none":
            return self.pose(view, literal(self, view))
        room = self.depth - 1 if story else self.depth
        acts = possible_acts(view.seat, len(view.players)) if room else ()
        about_others = tuple(act for act in acts if act.target != view.seat)
        return self.pose(view, Draft(self._telling(story, view), about_others, room))

    def story_for(self, view: View) -> Report | None:
        """The story of the night to tell now, if any."""
        if self.tomnet:
            return self._story(view, self.scripted_story(view))
        if self.tells == "none":
            return None
        if not self._plans_story(view) or not isinstance(self.belief_model(view), SeatedInsider):
            return self.scripted_story(view)
        untold = (s for s in dict.fromkeys([view.night, *every_story(view)]) if s != self.story)
        return self._best_story(view, [None, *untold])

    def belief_model(self, view: View) -> BeliefModel:
        return self._meet(view)[0] if self.tomnet else super().belief_model(view)

    def standpoint(self, view: View) -> Standpoint:
        """Only the likeliest cases, since each needs a forecast of its own."""
        if self.tomnet:
            return self._meet(view)[1]
        return super().standpoint(view).likeliest(MOST_CASES if len(view.players) <= 6 else 3)

    def likeness(self, view: View) -> dict[str, np.ndarray]:
        """For each family that its ToMnet knows, the chance [n] that each other player is of it."""
        if not self.tomnet:
            raise InputError(f"only a ToMnet tells families apart, and not {self.checkpoint}")
        characters = self._meet(view)[0].characters
        return dict(zip(self.tomnet.families, self.tomnet.likeness(characters).T, strict=True))

    def trusted(self, view: View, beliefs: np.ndarray) -> np.ndarray:
        return _adapted(beliefs, self._foreseen, view) if self._foreseen else beliefs

    def tables(self, view: View, *continuations: Sequence[Statement]) -> np.ndarray:
        """What an insider model reads, after the talk and each of these ways to go on."""
        return seat_tables(self, view, [[*view.statements, *more] for more in continuations])

    def _think(self, view: View, story: Report | None) -> Tree:
        tree = self.solve(self.problem(view, story))
        if self.adapt:
            forecast = over_cases(tree.belief(tree.best)[None], self.standpoint(view))[0]
            self._foreseen[len(view.statements)] = vote_forecast(forecast)
        return tree

    def _meet(self, view: View) -> tuple[Encounter, Standpoint]:
        """What the ToMnet makes of this view, worked out once."""
        assert self.tomnet
        if self._met is None or self._met[0] is not view:
            encounter = Encounter(self.tomnet, self, view, infers=self.infers, wary=self.wary)
            me = super().standpoint(view)
            me = encounter.reweighed(me) if self.reweighs else me
            cases = MOST_CASES if len(view.players) <= MOST_TALLIED_SEATS else 3
            me = replace(me.likeliest(cases), tallied=True)
            encounter.werewolves = me.werewolves
            self._met = view, encounter, me
        return self._met[1:]

    def _story(self, view: View, scripted: Report | None) -> Report | None:
        """It plans only its first story. After that it changes it only as the script would."""
        if self.tells == "none":
            return None
        if self.story or self.tells == "script":
            return scripted
        lies = every_story(view) if self._plans_story(view) else []
        return self._best_story(view, list(dict.fromkeys([view.night, None, *lies])))

    def _plans_story(self, view: View) -> bool:
        if self.tells == "bluffs":
            return self.chance_of_wolf_team(view) > 0.5
        return self.tells == "plan"

    def _best_story(self, view: View, stories: list[Report | None]) -> Report | None:
        talks = [[*view.statements, self._telling(story, view)] for story in stories]
        beliefs = self.belief_model(view).beliefs(talks, len(view.players))
        return stories[self.reward(view)(beliefs).argmax()]

    def _telling(self, story: Report | None, view: View) -> Statement:
        """The insider's player leaves all but the claim to its plan."""
        acts = story_acts(story, view.seat) if story else []
        return Statement(view.seat, tuple(acts if self.tomnet else acts[:1]), report=story)

    def _all_prefer(self, view: View, planned: Statement, script: Statement) -> bool:
        talks = [[*view.statements, said] for said in (planned, script)]
        rewards = map(self.reward(view), self._meet(view)[0].each_member(talks))
        return all(ours > plain for ours, plain in rewards)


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
