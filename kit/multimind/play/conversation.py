"""What a simulated player says at a person's table. Games between agents have none of this.

Its own plan, its answers and its denials are settled here as one statement. `speech.py` words it.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from multimind.game import ACCUSATIONS, Act, Action, Report, Role, Statement, Topic, View
from multimind.play.heard import Heard, accused_in, sides_in, story_in
from multimind.players import Mind
from multimind.players.population.script import script_story
from multimind.players.signs import guilty
from multimind.players.stories import cards_in, invent, is_news, story_acts

TALKERS = {"multimind-win", "multimind", "bayes", "script", "cloned"}
TALKERS |= {"gut", "sleuth", "partisan", "lifelike", "generated"}


def decide(plan: Statement, player: Any, view: View, person: int) -> Statement:
    """The plan, with what the talk calls for, and without what would then contradict it.

    It tells its story if asked, denies a charge, and opposes a story that rules out its own.
    Asked for its suspect, it `urges` a vote on that player, and speaks up if it changes its mind.
    """
    heard, me = Heard(view), view.seat
    told, report = heard.stories.get(me), story_in(plan)
    if told and report and not is_news(report, [told]):
        report = told
    accusers, story = heard.accusers(person), report or told
    if heard.questions(Topic.STORY) or (not story and _is_impersonated(heard)):
        report = story = _whole_story(story, view)
    elif accusers and story and guilty(story):
        report = story

    is_asked, promise = heard.questions(Topic.SUSPECT), heard.promise()
    vote = vote_of(player, view) if is_asked or promise else None
    urges = (vote,) if vote is not None and (is_asked or (promise and promise[0] != vote)) else ()
    new_tellers = {said.speaker for said in view.statements[heard.answered :] if story_in(said)}
    rivals = [seat for seat in heard.rivals(me, story) if story != told or seat in new_tellers]

    said = Statement(me, tuple(story_acts(report, me) if report else ()), report=report)
    for act in sides_in(plan):
        if act.action in ACCUSATIONS or act.target != vote:
            said = _with(said, act) if _fits(act, said, story, heard) else said
    for seat in (*urges, *rivals):
        said = said if seat in accused_in(said) else _with(said, Act(Action.OPPOSE, seat))
    denies = (Role.WEREWOLF,) if accusers and not (story and guilty(story)) else ()
    return replace(said, face=plan.face, tone=plan.tone, urges=urges, denies=denies)


def vote_of(player: Any, view: View) -> int:
    """It keeps its word, unless another player has since told a new story or taken a new side."""
    if promise := Heard(view).promise():
        target, number = promise
        if _points(view.statements, view.seat) == _points(view.statements[:number], view.seat):
            return target
    return int(player.vote(view))


def has_last_word(player: Any, view: View, person: int) -> bool:
    """Whether it was asked or accused after its last turn, or will not vote as it said."""
    heard = Heard(view)
    if heard.accusers(person) or any(map(heard.questions, Topic)):
        return True
    return bool((promise := heard.promise()) and promise[0] != vote_of(player, view))


def _points(talk: tuple[Statement, ...], me: int) -> set[tuple[int, object]]:
    others = (said for said in talk if said.speaker != me)
    return {(s.speaker, point) for s in others for point in (s.report, *(s.acts or ())) if point}


def _with(said: Statement, act: Act) -> Statement:
    return replace(said, acts=tuple(dict.fromkeys((*(said.acts or ()), act))))


def _fits(act: Act, said: Statement, story: Report | None, heard: Heard) -> bool:
    """Whether it can add this act to a statement, and stay true to its story and its sides."""
    (action, target), me = act, said.speaker
    theirs, is_rival = heard.stories.get(target), target in heard.rivals(me, story)
    is_cleared = heard.is_cleared(target, story)
    if action is Action.POINT_AS_WEREWOLF:
        named = sum(each.action is action for each in sides_in(said))
        in_centre = cards_in((me, story))[1][Role.WEREWOLF] if story else 0
        return not is_cleared and named + in_centre < heard.view.deck.count(Role.WEREWOLF)
    if action is Action.OPPOSE:
        is_alibi = story and guilty(story) and target in dict(heard.swaps(me))
        return is_rival or not (is_cleared or is_alibi)
    backed = {each.target for each in sides_in(said) if each.action not in ACCUSATIONS}
    if not theirs or is_rival or heard.accuses(target, me) or target in accused_in(said):
        return False
    believed = [story, *(heard.stories[seat] for seat in backed - {target})]
    has_room = [each and each.role for each in believed].count(theirs.role) < heard.view.deck.count(
        theirs.role
    )
    return (
        action.role in (None, theirs.role)
        and has_room
        and backed.isdisjoint(heard.rivals(target, theirs))
    )


def _is_impersonated(heard: Heard) -> bool:
    view, claimed = heard.view, [story.role for story in heard.stories.values()]
    return view.card in claimed and view.deck.count(view.card) == 1 and not guilty(view.night)


def _whole_story(story: Report | None, view: View) -> Report:
    """Its story with the details, or the one that `script` would tell if it has none yet."""
    rng = np.random.default_rng(len(view.statements))
    story = story or script_story(Mind(rng), view, "best") or view.night
    if story != Report(story.role):
        return story
    is_true = story.role is view.card and not guilty(view.night)
    return view.night if is_true else invent(story.role, view, rng)
