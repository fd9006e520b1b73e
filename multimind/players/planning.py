"""The paper's agent with no LLM, and what a notebook needs to plan by hand."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from multimind.errors import one_of
from multimind.planner import OBJECTIVES, Decision, Objective, Standpoint
from multimind.players.agent import Agent
from multimind.players.emotions import EMOTION_CHOICES
from multimind.players.second_order import part
from multimind.reasoner import AttentionCache, checkpoint_path


class MultiMindPlayer(Agent):
    """The plain speaker `bayes`, plus a plan: what its belief model expects to work.

    `actor` is how closely it obeys. `advised` adds the plan to all that it would have said,
    `obedient` to its story alone, and `literal` says the plan and nothing else. The `auto`
    checkpoint is `foresight` at a table of five (`selfplay` for `literal`), and `tables` at
    any other. `untrained` is the paper's Transformer, with new random weights for each game.
    """


def model_file(checkpoint: str | Path, n_players: int) -> Path:
    """A checkpoint's file. `auto` is the model of the paper's recipe for a table of this size."""
    shipped = "selfplay" if n_players == 5 else "tables"
    return checkpoint_path(shipped if checkpoint == "auto" else checkpoint)


def pose(
    cache: AttentionCache,
    me: Standpoint,
    objective: str | Objective = "suspicion",
    emotions: str = "both",
) -> Decision:
    """The decision that faces a speaker after the talk that `cache` has heard."""
    wanted = part(objective, OBJECTIVES, "objective")
    faces, tones = EMOTION_CHOICES[one_of(EMOTION_CHOICES, emotions, "emotions")]
    return Decision(
        speaker=me.seat,
        belief=cache.belief,
        reward=lambda beliefs: wanted(beliefs, me),
        cache=cache,
        depth=cache.depth,
        faces=faces,
        tones=tones,
    )


@contextmanager
def one_thread() -> Iterator[None]:
    """Compute on one thread: small batches gain nothing from more, which round differently."""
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
