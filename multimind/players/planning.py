"""The paper's agent with no LLM, and what a notebook needs to plan by hand."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from multimind.errors import one_of
from multimind.planner import OBJECTIVES, Objective, Problem, Standpoint
from multimind.planner.incremental import from_cache
from multimind.players.agent import Agent, model_file
from multimind.players.settings import EMOTION_CHOICES, part
from multimind.reasoner import AttentionCache

__all__ = ["MultiMindPlayer", "model_file", "one_thread", "pose"]


class MultiMindPlayer(Agent):
    """The plain speaker `bayes`, plus a plan: what its belief model expects to work.

    `actor` is how closely it obeys. `advised` adds the plan to all that it would have said,
    `obedient` to its story alone, and `literal` says the plan and nothing else. The `auto`
    checkpoint is `counterfactual` at a table of five (`selfplay` for `literal`), and `tables` at
    any other. `untrained` draws random weights for each game.
    """


def pose(
    cache: AttentionCache,
    me: Standpoint,
    objective: str | Objective = "suspicion",
    emotions: str = "both",
) -> Problem:
    """The decision that faces a speaker after the talk that `cache` has heard."""
    wanted = part(objective, OBJECTIVES, "objective")
    faces, tones = EMOTION_CHOICES[one_of(EMOTION_CHOICES, emotions, "emotions")]
    choices = {"depth": cache.depth, "faces": faces, "tones": tones}
    return from_cache(cache, speaker=me.seat, reward=lambda b: wanted(b, me), **choices)


@contextmanager
def one_thread() -> Iterator[None]:
    """Batches this small gain nothing from threads, and their number changes the rounding."""
    from threadpoolctl import threadpool_limits

    torch = sys.modules.get("torch")  # it keeps a count of its own
    threads = torch.get_num_threads() if torch else 0
    try:
        with threadpool_limits(1):
            if torch:
                torch.set_num_threads(1)
            yield
    finally:
        if torch:
            torch.set_num_threads(threads)
