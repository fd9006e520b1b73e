"""Voters: from an agent's view to the seat that it votes for."""

from collections.abc import Callable
from typing import Any

from multimind.game import View
from multimind.planner import win_chances
from multimind.players.bayes import bayes_vote, best_seat
from multimind.players.second_order import SecondOrderMind

Voter = Callable[[Any, View], int]  # from the agent and its view


def planned_vote(agent: SecondOrderMind, view: View) -> int:
    """The vote with which its team most likely wins, if the others vote as its model expects."""
    beliefs = agent.belief_model(view).beliefs([agent.noticed(view)], len(view.players))
    chances = win_chances(agent.trusted(view, beliefs), agent.standpoint(view))[0]
    return view.others[best_seat(chances, agent.vote_lot)]


VOTERS: dict[str, Voter] = {"bayes": bayes_vote, "plan": planned_vote}
