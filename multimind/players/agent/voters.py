"""Voters: from an agent's view to the seat that it votes for."""

from collections.abc import Callable
from typing import Any

from multimind.game import View
from multimind.planner import win_chances
from multimind.players.population.bayes import bayes_vote, best_seat

SAMPLED_VOTES = 1000  # at a table too large to list every way that the others might vote

Voter = Callable[[Any, View], int]  # from the agent and its view


def planned_vote(agent: Any, view: View) -> int:
    """The vote with which its team most likely wins, if the others vote as its model expects."""
    beliefs = agent.belief_model(view).beliefs([agent.noticed(view)], len(view.players))
    chances = win_chances(beliefs, agent.standpoint(view), SAMPLED_VOTES)[0]
    return view.others[best_seat(chances, agent.vote_lot)]


VOTERS: dict[str, Voter] = {"bayes": bayes_vote, "plan": planned_vote}
