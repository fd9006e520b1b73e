"""Actors: each says how a statement begins, and which acts the planner may add to it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from multimind.game import Statement, View, possible_acts
from multimind.players.agent.learned import learned
from multimind.players.population.bayes import plain_speech
from multimind.players.rules_of_talk import Draft, coherent_additions
from multimind.players.stories import story_acts

Actor = Callable[[Any, View], Draft]  # from the agent and its view


def advised(agent: Any, view: View) -> Draft:
    """It says all that the plain speaker would, and adds what fits of a plan."""
    return _after(plain_speech(agent, view), agent, view)


def obedient(agent: Any, view: View) -> Draft:
    """It tells the plain speaker's story, and the plan takes the place of its opinions."""
    said = plain_speech(agent, view)
    story = story_acts(said.report, view.seat) if said.report else []
    return _after(replace(said, acts=tuple(story)), agent, view)


def literal(agent: Any, view: View) -> Draft:
    """It recites the plan, whatever that is, and says nothing else."""
    return Draft(Statement(view.seat), possible_acts(view.seat, len(view.players)), agent.depth)


def _after(opening: Statement, agent: Any, view: View) -> Draft:
    allowed, limits = coherent_additions(view, opening, opening.report or agent.story)
    return Draft(replace(opening, text=""), allowed, min(agent.depth, len(allowed)), limits)


ACTORS: dict[str, Actor] = {
    "advised": advised,
    "obedient": obedient,
    "literal": literal,
    "learned": learned,
}
