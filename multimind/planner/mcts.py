"""The paper's search: UCT over a face and a tone, then one act at a time."""

import math
from dataclasses import dataclass, field

import numpy as np

from multimind.planner.tree import Node, Problem, Tree

STOP = -1


@dataclass(slots=True)
class Branch:
    node: Node
    untried: list[int] | None = None  # the moves not yet expanded, listed at the first visit
    stopped: bool = False
    children: list["Branch"] = field(default_factory=list)
    visits: int = 0  # counted on the way down, so that one batch spreads out
    returns: int = 0
    total: float = 0.0
    # The children's mean rewards and visits as arrays, which hold until the next back-up.
    tally: tuple[np.ndarray, np.ndarray] | None = None


def mcts(
    tree: Tree,
    rng: np.random.Generator,
    *,
    exploration: float = 1.414,
    batch: int = 64,
    own_claims: bool = True,
) -> None:
    """Select, expand, roll out at random, and back up, for `batch` leaves at a time."""
    problem = tree.problem
    stems = problem.stems
    root = Branch(stems[0], rng.permutation(len(stems)).tolist())
    moves = [i for i, act in enumerate(problem.acts) if own_claims or act.target != problem.speaker]

    def descend() -> list[Branch]:
        path = [branch := root]
        while not branch.stopped:
            if branch.untried is None:
                branch.untried = [STOP, *(i for i in moves if i not in branch.node.acts)]
            if branch.untried:
                move = branch.untried.pop(int(rng.random() * len(branch.untried)))
                node = stems[move] if branch is root else branch.node
                node = node if branch is root or move == STOP else node.then(move)
                leaf = Branch(node, stopped=move == STOP or len(node.acts) == problem.depth)
                branch.children.append(leaf)
                tree.expanded.append(node)
                return [*path, leaf]
            path.append(branch := _select(branch, exploration))
        return path

    while tree.left:
        paths = []
        for _ in range(min(batch, tree.left)):
            paths.append(descend())
            for branch in paths[-1]:
                branch.visits += 1
        leaves = (path[-1] for path in paths)
        ends = [leaf.node if leaf.stopped else roll_out(leaf.node, problem, rng) for leaf in leaves]
        for path, reward in zip(paths, tree.score(ends), strict=True):
            for branch in path:
                branch.returns += 1
                branch.total += reward
                branch.tally = None


def authors(tree: Tree, rng: np.random.Generator) -> None:
    """The tree as the authors' code builds it: a leaf at a time, own claims only in roll-outs."""
    mcts(tree, rng, batch=1, own_claims=False)


def roll_out(node: Node, problem: Problem, rng: np.random.Generator) -> Node:
    """Finish a statement at random. Stopping is one choice among the acts."""
    n_acts, (face, tone, acts) = len(problem.acts), node
    while len(acts) < problem.depth:
        move = int(rng.random() * (n_acts + 1))
        if move == n_acts:
            break
        if move not in acts:
            acts += (move,)
    return Node(face, tone, acts)


def _select(branch: Branch, exploration: float) -> Branch:
    """The child with the highest upper confidence bound."""
    children = branch.children
    if branch.tally is None:
        usual = branch.total / max(branch.returns, 1)  # stands in while a reward is pending
        means = [child.total / child.returns if child.returns else usual for child in children]
        branch.tally = np.array(means), np.sqrt([child.visits for child in children])
    rewards, roots = branch.tally
    best = (rewards + exploration * math.sqrt(math.log(branch.visits)) / roots).argmax()
    roots[best] = math.sqrt(children[best].visits + 1)
    return children[best]
