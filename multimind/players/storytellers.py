"""Actors that also plan the story of the night. `reports` is as for `WinPlayer`."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from multimind.game import Report, Statement, View, possible_acts
from multimind.players.actors import Draft, literal, stances_after
from multimind.players.bayes import plain_speech
from multimind.players.script import script_speech, script_story
from multimind.players.second_order import SecondOrderMind
from multimind.players.stories import every_story, story_acts
from multimind.reasoner.beliefs import reads_night


@dataclass
class Storyteller:
    """What the two share: choosing among stories by the agent's reward."""

    reports: str

    def opening(self, story: Report | None, view: View) -> Statement:
        """The opening statement for this story. The planner adds the rest."""
        acts = story_acts(story, view.seat) if story else []
        return Statement(view.seat, tuple(acts), report=story)

    def may_lie(self, agent: SecondOrderMind, view: View) -> bool:
        if self.reports == "bluffs":
            return agent.chance_of_wolf_team(view) > 0.5
        return self.reports == "plan"

    def best(
        self, agent: SecondOrderMind, view: View, stories: Iterable[Report | None]
    ) -> Report | None:
        stories = list(dict.fromkeys(stories))
        talks = [[*view.statements, self.opening(story, view)] for story in stories]
        beliefs = agent.belief_model(view).beliefs(talks, len(view.players))
        return stories[agent.reward(view)(beliefs).argmax()]


class FreeActor(Storyteller):
    """It may change its story at any turn, and add any act about the other players."""

    def __call__(self, agent: SecondOrderMind, view: View) -> Draft:
        if self.reports == "none":
            return literal(agent, view)
        story = self.story(agent, view)
        room = agent.depth - 1 if story else agent.depth  # its claim counts as one of the acts
        acts = possible_acts(view.seat, len(view.players)) if room else ()
        about_others = tuple(act for act in acts if act.target != view.seat)
        return Draft(self.opening(story, view), about_others, room)

    def opening(self, story: Report | None, view: View) -> Statement:
        whole = super().opening(story, view)
        return replace(whole, acts=(whole.acts or ())[:1])

    def story(self, agent: SecondOrderMind, view: View) -> Report | None:
        """The story to tell now, if any. Only a model that reads the night can weigh stories."""
        if self.reports == "none":
            return None
        if not (self.may_lie(agent, view) and reads_night(agent.model(view))):
            return agent.scripted_story(view)
        untold = (story for story in (view.night, *every_story(view)) if story != agent.story)
        return self.best(agent, view, [None, *untold])


@dataclass
class CoherentActor(Storyteller):
    """It plans only its first story, and adds only accusations and support that fit it.

    It says what `script` would, unless the plan's reward is better by the `margin`. If it is
    `cautious`, it says what `bayes` would, unless every member of its ensemble prefers the plan.
    """

    cautious: bool = False
    margin: float = -1.0  # so low that the plan always stands

    def __call__(self, agent: SecondOrderMind, view: View) -> Draft:
        self._script = plain_speech(agent, view)
        opening = self.opening(self._story(agent, view, self._script.report), view)
        return stances_after(opening, view, agent.story, agent.depth)._replace(ordered=False)

    def story(self, agent: SecondOrderMind, view: View) -> Report | None:
        """The story to tell now, if any."""
        return self._story(agent, view, agent.scripted_story(view))

    def overrule(self, agent: SecondOrderMind, view: View, planned: Statement) -> Statement | None:
        """What to say in place of the plan, if anything."""
        if not self.cautious:
            return self._unless_better(agent, view, planned)
        script = replace(self._script, text="")
        if self.reports == "none" and script.report:
            opinions = (script.acts or ())[len(story_acts(script.report, view.seat)) :]
            script = replace(script, acts=opinions, report=None)
        talks = [[*view.statements, said] for said in (planned, script)]
        rewards = map(agent.reward(view), agent.belief_model(view).each_member(talks))
        return None if all(ours > plain for ours, plain in rewards) else script

    def _unless_better(
        self, agent: SecondOrderMind, view: View, planned: Statement
    ) -> Statement | None:
        if self.margin <= -1:
            return None
        chooses = self.reports in ("bluffs", "plan")
        script = script_speech(
            agent, view, script_story(agent, view) if chooses else planned.report
        )
        talks = [[*view.statements, said] for said in (planned, script)]
        beliefs = agent.belief_model(view).beliefs(talks, len(view.players))
        ours, plain = agent.reward(view)(beliefs)
        return None if ours > plain + self.margin else script

    def _story(self, agent: SecondOrderMind, view: View, scripted: Report | None) -> Report | None:
        if self.reports == "none":
            return None
        if agent.story or self.reports == "script":
            return scripted
        lies = every_story(view) if self.may_lie(agent, view) else []
        return self.best(agent, view, [view.night, None, *lies])
