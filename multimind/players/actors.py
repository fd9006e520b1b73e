"""Actors: each says how a statement begins, and which acts the planner may add to it."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from multimind.game import Act, Statement, View, possible_acts

if TYPE_CHECKING:
    from multimind.players.agent import Agent


class Draft(NamedTuple):
    """What an actor will say in any case, and the room that it leaves for a plan."""

    opening: Statement
    allowed: tuple[Act, ...]
    depth: int


Actor = Callable[["Agent", View], Draft]


def literal(agent: "Agent", view: View) -> Draft:
    """It recites the plan, whatever that is, and says nothing else."""
    return Draft(Statement(view.seat), possible_acts(view.seat, len(view.players)), agent.depth)


ACTORS: dict[str, Actor] = {"literal": literal}
