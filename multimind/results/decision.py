"""Whether to use an experiment's recorded rows, to compute them again, or to refuse."""

from dataclasses import dataclass
from enum import StrEnum


class Course(StrEnum):
    USE = "use"
    RECOMPUTE = "recompute"
    REFUSE = "refuse"


@dataclass(frozen=True, kw_only=True)
class Situation:
    recorded: bool  # there are rows for these very parameters and models
    edited: bool = False  # but the experiment's code has changed
    stale: bool = False  # or the module's, so that they no longer come out the same
    corpus_missing: bool = False
    keep: bool = False  # they cost hours or money
    redo: bool = False  # the user wants them computed even so
    fresh: bool = False  # --fresh
    record: bool = False  # --record


def decide(now: Situation) -> Course:
    """Stale rows are used, with a warning, unless the run is there to record new ones."""
    usable = now.recorded and not now.redo
    if now.corpus_missing:
        return Course.USE if usable else Course.REFUSE
    wanted_anew = now.fresh or now.edited or (now.stale and now.record)
    return Course.USE if usable and (now.keep or not wanted_anew) else Course.RECOMPUTE
