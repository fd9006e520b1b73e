"""The planner: a search for the statement that leaves the best beliefs behind."""

from multimind.planner.baselines import exhaustive
from multimind.planner.decision import Decision, Node
from multimind.planner.mcts import mcts as textbook_mcts
from multimind.planner.objectives import OBJECTIVES, Objective, Standpoint, win_chances
from multimind.planner.searches import SEARCHES, Search, decision_after, plan
from multimind.planner.tree import Tree

__all__ = [
    "Decision",
    "Node",
    "OBJECTIVES",
    "Objective",
    "SEARCHES",
    "Search",
    "Standpoint",
    "Tree",
    "decision_after",
    "exhaustive",
    "plan",
    "textbook_mcts",
    "win_chances",
]
