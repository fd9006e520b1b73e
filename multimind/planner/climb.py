"""Our search: climb by changing one act at a time, and leave the emotions until the end."""

from collections.abc import Iterable, Iterator
from heapq import heappop, heappush
from itertools import cycle, islice, permutations

import numpy as np

from multimind.planner.tree import Node, Tree

EMOTION_SHARE = 0.15  # of the budget


def climb(tree: Tree, rng: np.random.Generator) -> None:
    """Build a statement greedily under one face and tone, improve it, and then vary those.

    Each step is a sweep: all the acts are tried in one place, in one batch. Every token that
    the model reads is a statement that the search asked for and paid for.
    """
    stems = tree.problem.stems
    stem = stems[rng.integers(len(stems))]
    reserve = min(int(EMOTION_SHARE * tree.budget), (len(stems) - 1) * tree.problem.depth)
    _find_acts(tree, stem, reserve, rng)
    _find_emotions(tree)
    if tree.left and stem not in tree.scores:
        tree.score([stem])
    for other in stems:  # only a budget too large for one face and tone gets this far
        if tree.left >= tree.problem.depth:
            _find_acts(tree, other, 0, rng)


def _find_acts(tree: Tree, stem: Node, reserve: int, rng: np.random.Generator) -> None:
    depth = tree.problem.depth
    width = max((tree.left - reserve) // (depth + 1), 1)
    acts = rng.permutation(len(tree.problem.acts)).tolist()

    def sweep(before: tuple[int, ...], after: tuple[int, ...] = ()) -> Iterator[Node]:
        unused = (act for act in acts if act not in before and act not in after)
        return (Node(stem.face, stem.tone, (*before, act, *after)) for act in unused)

    if tree.left - reserve > depth:
        _pay(tree, [stem], reserve)  # silence is a choice too
    start, node = len(tree.trace), stem
    for _ in range(depth):
        tried = list(islice(sweep(node.acts), width if depth > 1 else None))
        _pay(tree, tried, reserve)
        node = max(tried, key=lambda n: tree.scores.get(n, -np.inf))
        # What an act is worth alone says which acts to try first everywhere else.
        acts.sort(key=lambda act: -tree.scores.get(stem.then(act), -np.inf))
    # An opening can be poor alone and the best once it is followed up, as greed never learns.
    _pay(tree, sweep((), node.acts[:-1]), reserve)

    # For each place in a statement, the best statements that have not been swept there.
    waiting: list[list[tuple[float, tuple[int, ...]]]] = [[] for _ in range(depth)]
    swept = set()
    for place in cycle(reversed(range(depth))):
        for found, reward in tree.trace[start:]:
            for queue in waiting if len(found.acts) == depth else ():
                heappush(queue, (-reward, found.acts))
        start = len(tree.trace)
        if tree.left - reserve < depth or not any(waiting):
            return
        while waiting[place]:
            _, best = heappop(waiting[place])
            if (gap := (best[:place], best[place + 1 :])) not in swept:
                swept.add(gap)
                orders = (stem._replace(acts=order) for order in islice(permutations(best), 6))
                _pay(tree, [*orders, *sweep(*gap)], reserve)
                break


def _find_emotions(tree: Tree) -> None:
    """Try each face and each tone alone, and then the pairs whose parts did best."""
    said = max(tree.scores, key=lambda node: (bool(node.acts), tree.scores[node]))
    pairs = [stem._replace(acts=said.acts) for stem in tree.problem.stems]
    _pay(tree, (n for n in pairs if n.face == said.face or n.tone == said.tone), 0)

    def promise(node: Node) -> float:
        parts = (said._replace(face=node.face), said._replace(tone=node.tone))
        return sum(tree.scores.get(part, tree.scores[said]) for part in parts)

    _pay(tree, sorted(pairs, key=promise, reverse=True), 0)


def _pay(tree: Tree, nodes: Iterable[Node], reserve: int) -> None:
    """Score the new ones, each with its new beginnings, while more than `reserve` is left."""
    bill: dict[Node, None] = {}
    for node in nodes:
        owed: list[Node] = []
        while node not in tree.scores and node not in bill and (node.acts or not owed):
            owed.append(node)
            node = node.parent
        if len(bill) + len(owed) <= tree.left - reserve:
            bill.update(dict.fromkeys(reversed(owed)))
    tree.score(list(bill))
