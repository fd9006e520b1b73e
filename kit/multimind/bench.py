"""The planner's speed, beside a baseline that runs the whole model at every iteration."""

import sys
import time
from collections import defaultdict
from functools import partial
from statistics import median
from typing import Any

import numpy as np

from multimind.arena import Table
from multimind.game import InputError, Statement
from multimind.planner import Standpoint, Tree, decision_after, plan
from multimind.planner.objectives import suspicion
from multimind.players.planning import one_thread
from multimind.reasoner import Reasoner, load_model, preset
from multimind.reasoner.cache import CachedReasoner
from multimind.reasoner.fast import fast_copy

HISTORY = 21  # tokens


def benchmark(budget: int = 500, repeats: int = 5) -> list[dict[str, Any]]:
    """Seconds a decision for each case, in float32 on one CPU thread, starting with no cache.

    The baseline's passes are spread among the repeats of the other cases, so that a machine
    whose speed drifts is fair to all. Weights do not affect speed: the large model is untrained.
    """
    if repeats < 1:
        raise InputError(f"repeats must be at least 1, not {repeats}")
    talk, large, small = _talk(), Reasoner(preset("paper")), load_model("selfplay")
    quick = fast_copy(large)
    cases = {
        "paper": (quick, "climb", large),
        "paper-rollouts": (quick, "mcts", large),
        "default": (fast_copy(small), "climb", small),
    }

    def decide(model: Any, search: str, seed: int) -> Tree:
        me, cached = Standpoint(len(talk) % 5), CachedReasoner(model)
        reward = partial(suspicion, me=me)
        problem = decision_after(cached, talk, 5, opening=Statement(me.seat), reward=reward)
        return plan(problem, np.random.default_rng(seed), search=search, budget=budget)

    seconds: dict[str, list[float]] = defaultdict(list)
    with one_thread():
        trees = {case: decide(model, search, 0) for case, (model, search, _) in cases.items()}
        papers = trees["paper-rollouts"]
        asked = [papers.problem.statement(node) for node, _ in papers.trace]
        large.beliefs(talk, 5)  # every case has now run once, untimed
        for repeat in range(repeats):
            start = time.perf_counter()
            for statement in asked[repeat::repeats]:
                large.beliefs([*talk, statement], 5)
            seconds["baseline"].append(time.perf_counter() - start)
            for case, (model, search, _) in cases.items():
                start = time.perf_counter()
                trees[case] = decide(model, search, repeat + 1)
                seconds[case].append(time.perf_counter() - start)

    baseline = sum(seconds["baseline"])
    read = sum(HISTORY + len(statement.acts or ()) for statement in asked)
    rows = [("baseline", "mcts", baseline, large.n_parameters, len(asked), read)]
    for case, (_, search, original) in cases.items():
        spent = len(trees[case].trace), HISTORY + trees[case].tokens_read
        rows.append((case, search, median(seconds[case]), original.n_parameters, *spent))
    columns = ("case", "search", "seconds", "parameters", "evaluations", "tokens")
    shared = {"peak_mb": _peak_megabytes()}
    return [
        dict(zip(columns, r, strict=True)) | {"speedup": baseline / r[2]} | shared for r in rows
    ]


def _talk() -> list[Statement]:
    """The opening of the first simulated game that has a pause after exactly HISTORY tokens."""
    for number in range(1000):
        statements = Table(["bayes"] * 5).play(number).statements
        ends = np.cumsum([len(statement.acts or ()) for statement in statements]).tolist()
        if HISTORY in ends:
            return list(statements[: ends.index(HISTORY) + 1])
    raise InputError(f"no game of `bayes` has a history of {HISTORY} tokens")


def _peak_megabytes() -> int | None:
    """The most memory that this process has held, where the system tells."""
    if sys.platform == "win32":
        return None
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit // 10**6
