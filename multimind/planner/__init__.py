"""The planner: a search for the statement that leaves the best beliefs behind."""

from multimind.planner.objectives import OBJECTIVES, Objective, Standpoint, win_chances
from multimind.planner.rivals import Optimum, exhaustive
from multimind.planner.searches import SEARCHES, Search, plan
from multimind.planner.tree import Node, Problem, Tree

__all__ = [
    "Node",
    "OBJECTIVES",
    "Objective",
    "Optimum",
    "Problem",
    "SEARCHES",
    "Search",
    "Standpoint",
    "Tree",
    "exhaustive",
    "plan",
    "win_chances",
]
