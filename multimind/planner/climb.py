"""Our search: climb by changing one act at a time, and leave the emotions until the end."""

from collections.abc import Iterable, Iterator
from heapq import heappop, heappush
from itertools import cycle, islice, permutations

import numpy as np

from multimind.planner.decision import Node
from multimind.planner.tree import Tree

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
        barred = tree.problem.barred(before + after)
        fitting = (act for act in acts if act not in barred)
        return (Node(stem.face, stem.tone, (*before, act, *after)) for act in fitting)

    if tree.left - reserve > depth:
        _score_within_budget(tree, [stem], reserve)  # silence is a choice too
    start, node = len(tree.trace), stem
    for _ in range(depth):
        tried = list(islice(sweep(node.acts), width if depth > 1 else None))
        if not tried:  # nothing else fits
            break
        _score_within_budget(tree, tried, reserve)
        node = tree.ranked(tried)[0]
        # What an act is worth alone says which acts to try first everywhere else.
        if len(node.acts) == 1:
            acts = [alone.acts[0] for alone in tree.ranked([stem.then(act) for act in acts])]
    if not tree.problem.ordered:  # most of what follows would be the same acts over again
        return
    # A first act can be poor alone and the best with a second, which a greedy search misses.
    _score_within_budget(tree, sweep((), node.acts[:-1]), reserve)

    # For each place in a statement, the best statements that have not been swept there.
    waiting: list[list[tuple[float, tuple[int, ...]]]] = [[] for _ in range(depth)]
    swept = set()
    for place in cycle(reversed(range(depth))):
        for found, reward in tree.trace[start:]:
            if len(found.acts) == depth:
                for queue in waiting:
                    heappush(queue, (-reward, found.acts))
        start = len(tree.trace)
        if tree.left - reserve < depth or not any(waiting):
            return
        while waiting[place]:
            _, best = heappop(waiting[place])
            if (gap := (best[:place], best[place + 1 :])) not in swept:
                swept.add(gap)
                orders = (
                    Node(stem.face, stem.tone, order) for order in islice(permutations(best), 6)
                )
                _score_within_budget(tree, [*orders, *sweep(*gap)], reserve)
                break


def _find_emotions(tree: Tree) -> None:
    """Try each face and each tone alone, and then the pairs whose parts did best."""
    said = max(tree.scores, key=lambda node: (bool(node.acts), tree.scores[node]))
    pairs = [Node(face, tone, said.acts) for face, tone, _ in tree.problem.stems]
    faces = {pair.face: pair for pair in pairs if pair.tone == said.tone}
    tones = {pair.tone: pair for pair in pairs if pair.face == said.face}
    _score_within_budget(tree, (n for n in pairs if n.face == said.face or n.tone == said.tone), 0)

    def estimate(node: Node) -> float:
        known, usual = tree.scores, tree.scores[said]
        return known.get(faces[node.face], usual) + known.get(tones[node.tone], usual)

    _score_within_budget(tree, sorted(pairs, key=estimate, reverse=True), 0)


def _score_within_budget(tree: Tree, nodes: Iterable[Node], reserve: int) -> None:
    """Score the new ones, each with its new beginnings, while more than `reserve` is left."""
    batch: dict[Node, None] = {}
    room, scores = tree.left - reserve, tree.scores
    for node in nodes:
        if len(batch) >= room:
            break
        needed: list[Node] = []
        face, tone, acts = node
        while node not in scores and node not in batch:
            needed.insert(0, node)
            acts = acts[:-1]
            if not acts or (face, tone, acts) in scores:
                break
            node = Node(face, tone, acts)
        if len(batch) + len(needed) <= room:
            for each in needed:
                batch[each] = None
    tree.score(list(batch))
