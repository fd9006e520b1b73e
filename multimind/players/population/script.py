"""The control: the strongest simple player that we could write, with no model of anyone's mind."""

from typing import Any

import numpy as np

from multimind.actor import voice
from multimind.errors import one_of
from multimind.game import Act, Action, Report, Role, Statement, View
from multimind.players.mind import Mind
from multimind.players.population.bayes import bayes_vote, best_seat
from multimind.players.rules_of_talk import Draft, made_consistent, stances_after
from multimind.players.stories import every_story, story_acts


class ScriptPlayer(Mind):
    """Tells its story at once, accuses the player whom it would vote for, and backs the others.

    Its `bluff` is `villager`, or the `best`: the story after which its own listener, as an
    onlooker, would suspect it least. It keeps to the rules of talk. `listener` is as for `Mind`.
    """

    def __init__(
        self, rng: np.random.Generator, *, bluff: str = "villager", listener: Any = "lenient"
    ) -> None:
        super().__init__(rng, listener=listener)
        self.bluff = one_of(("villager", "best"), bluff, "bluff")

    def speak(self, view: View) -> Statement:
        said = script_speech(self, view, script_story(self, view, self.bluff))
        self.story = said.report or self.story
        return voice(said, view.players, self.rng)

    def vote(self, view: View) -> int:
        return bayes_vote(self, view)


def script_story(mind: Mind, view: View, bluff: str = "villager") -> Report | None:
    """The story to tell now, if any: the truth, unless it is probably on the Werewolves' team."""
    if mind.story or mind.is_tanner(view):
        return mind.scripted_story(view)  # which may be to come clean
    if mind.chance_of_wolf_team(view) < 0.5:
        return view.night
    if bluff == "villager" and Role.VILLAGER in view.deck:
        return Report(Role.VILLAGER)
    return mind.best_bluff(view, every_story(view) or [Report(Role.VILLAGER)])


def script_speech(mind: Mind, view: View, story: Report | None) -> Statement:
    """This story, and as many of the script's opinions as fit it. It draws no random number."""
    said = Statement(view.seat, tuple(story_acts(story, view.seat) if story else ()), report=story)
    if mind.is_tanner(view):  # it keeps all eyes on its story
        return said
    gains = mind.gains_from_deaths(view)
    friends = sorted(view.others, key=lambda seat: round(gains[seat], 4))
    target = best_seat(gains, mind.vote_lot)
    opinions = [Act(Action.POINT_AS_WEREWOLF, target)] if view.statements else []
    for act in [*opinions, *(Act(Action.SUPPORT, seat) for seat in friends if seat != target)]:
        if act in stances_after(said, view, mind.story).allowed:
            said = Statement(view.seat, (*(said.acts or ()), act), report=story)
    return made_consistent(Draft(said, (), 0), view, mind.story).opening
