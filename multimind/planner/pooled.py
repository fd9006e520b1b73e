"""Our search: acts before emotions, with what each act gains pooled across branches."""

import numpy as np

from multimind.planner.tree import Node, Tree

EMOTION_SHARE = 0.2  # of the budget
ROUNDS = 5  # of opening branches, before the emotions are chosen
FEWEST_A_ROUND = 12
EXPLORATION = 1.0  # standard errors added to a forecast


def pooled(tree: Tree, rng: np.random.Generator) -> None:
    """Find good acts under one face and tone, and only then look for better emotions.

    An act tends to gain about the same whatever came before it. So what it gained in one
    branch ranks it in all the others, and most branches are never opened. Every token that
    the model reads is a statement that the search asked for and paid for.
    """
    problem = tree.problem
    stems = problem.stems
    stem = stems[rng.integers(len(stems))]
    tree.score([stem] * (tree.left > 1))
    reserve = min(int(EMOTION_SHARE * tree.budget), len(stems) * problem.depth) * (len(stems) > 1)
    _find_acts(tree, stem, tree.left - reserve)
    if reserve:
        _find_emotions(tree)
    for other in [tree.best._replace(acts=()), *stems]:
        if tree.left:
            _find_acts(tree, other, tree.left)
