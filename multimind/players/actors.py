"""Actors: each says how a statement begins, and which acts the planner may add to it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

from multimind.game import ACCUSATIONS, Act, Action, Report, Statement, View, possible_acts
from multimind.players.bayes import plain_speech
from multimind.players.coherence import Limits, coherent_additions
from multimind.players.second_order import SecondOrderMind
from multimind.players.stories import story_acts

STANCES = {*ACCUSATIONS, Action.SUPPORT}


class Draft(NamedTuple):
    """What an actor will say in any case, and the room that it leaves for a plan."""

    opening: Statement
    allowed: tuple[Act, ...]
    depth: int
    limits: Limits = ()
    ordered: bool = True  # whether the model minds the order of the acts


# From the agent and its view. It may also have `overrule`, as `CoherentActor` does.
Actor = Callable[[Any, View], Draft]


def advised(agent: SecondOrderMind, view: View) -> Draft:
    """It says all that the plain speaker would, and adds what fits of a plan."""
    return _after(plain_speech(agent, view), agent, view)


def obedient(agent: SecondOrderMind, view: View) -> Draft:
    """It tells the plain speaker's story, and the plan takes the place of its opinions."""
    said = plain_speech(agent, view)
    story = story_acts(said.report, view.seat) if said.report else []
    return _after(replace(said, acts=tuple(story)), agent, view)


def literal(agent: SecondOrderMind, view: View) -> Draft:
    """It recites the plan, whatever that is, and says nothing else."""
    return Draft(Statement(view.seat), possible_acts(view.seat, len(view.players)), agent.depth)


def _after(opening: Statement, agent: SecondOrderMind, view: View) -> Draft:
    allowed, limits = coherent_additions(view, opening, opening.report or agent.story)
    return Draft(replace(opening, text=""), allowed, min(agent.depth, len(allowed)), limits)


def stances_after(opening: Statement, view: View, story: Report | None, most: int = 3) -> Draft:
    """This opening, with room for coherent accusations and support, up to `most` acts in all."""
    allowed, limits = coherent_additions(view, opening, opening.report or story)
    room = most - len(opening.acts or ())
    stances = tuple(act for act in allowed if act.action in STANCES and room > 0)
    return Draft(opening, stances, min(max(room, 0), len(stances)), limits)


ACTORS: dict[str, Actor] = {"advised": advised, "obedient": obedient, "literal": literal}
