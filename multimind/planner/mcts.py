"""The paper's search, as a textbook has it: UCT over a face and a tone, then one act at a time."""

import math
from dataclasses import dataclass, field

import numpy as np

from multimind.planner.decision import Decision, Node, as_node
from multimind.planner.tree import Tree

STOP = -1  # the move that ends a statement


@dataclass(slots=True)
class Branch:
    node: Node
    untried: list[int]  # the moves that have no child yet
    children: list["Branch"] = field(default_factory=list)
    visits: int = 0
    total: float = 0.0  # of the rewards found below it


def mcts(
    tree: Tree, rng: np.random.Generator, *, exploration: float = 1.414, own_claims: bool = True
) -> None:
    """Select, expand, roll out and back up, until the budget is spent."""
    problem, stems = tree.problem, tree.problem.stems
    root = Branch(stems[0], rng.permutation(len(stems)).tolist())
    while tree.left:
        # Select: go down by the upper confidence bound, as far as a branch with an untried move.
        path = [root]
        while path[-1].children and not path[-1].untried:
            path.append(_most_promising(path[-1], exploration))

        # Expand: try one of its moves. The root's are the faces and tones.
        branch = path[-1]
        if branch.untried:
            move = branch.untried.pop(int(rng.random() * len(branch.untried)))
            if move == STOP:
                leaf = Branch(branch.node, [])
            else:
                node = stems[move] if branch is root else branch.node.then(move)
                leaf = Branch(node, moves_after(node, problem, own_claims))
            branch.children.append(leaf)
            tree.expanded.append(leaf.node)
            path.append(leaf)

        # Roll out: finish the statement at random, and score it.
        leaf = path[-1]
        [reward] = tree.score([roll_out(leaf.node, problem, rng) if leaf.untried else leaf.node])

        # Back up: every branch on the way down shares in the reward.
        for branch in path:
            branch.visits += 1
            branch.total += reward


def _most_promising(parent: Branch, exploration: float) -> Branch:
    def upper_bound(child: Branch) -> float:
        bonus = exploration * math.sqrt(math.log(parent.visits) / child.visits)
        return child.total / child.visits + bonus

    return max(parent.children, key=upper_bound)


def moves_after(node: Node, problem: Decision, own_claims: bool = True) -> list[int]:
    """To stop, or to add any act that fits. A statement of full length has no moves."""
    if len(node.acts) == problem.depth:
        return []
    barred = problem.barred(node.acts)
    acts = [act for act in range(len(problem.acts)) if act not in barred]
    if not own_claims:
        acts = [act for act in acts if problem.acts[act].target != problem.speaker]
    return [STOP, *acts]


def roll_out(node: Node, problem: Decision, rng: np.random.Generator) -> Node:
    """Finish a statement at random. Stopping is one choice among the acts."""
    n_acts, (face, tone, acts) = len(problem.acts), node
    while len(acts) < problem.depth:
        barred = problem.barred(acts)
        while (move := int(rng.random() * (n_acts + 1))) in barred:
            pass  # draw again
        if move == n_acts:
            break
        acts += (move,)
    return as_node((face, tone, acts))
