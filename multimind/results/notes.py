"""What a notebook says about its experiments: where their rows came from, and what is to come."""

import os
import sys
import time
from collections.abc import Mapping
from html import escape
from typing import Any

from multimind.errors import InputError
from multimind.paths import switched_on
from multimind.results.probe import Seating

LONG = 20  # seconds. A run that should take longer is announced
TIMED_GAMES = 4


class PutOff(Exception):
    """A run was left for later, since the chapter is only being asked what it will compute."""


def announce(text: str) -> None:
    """A note on the page that whoever runs the build sees at once."""
    note("announcement", text)


def announce_run(what: str, seconds: float) -> None:
    """Say that a long computation follows, such as "training on 3,000 games", and for how long.

    If it is short, nothing is said. In a dry run, the rest of the cell is left out.
    """
    if seconds > LONG:
        if is_put_off(what, seconds):
            raise PutOff(what)
        note("starting", f"Computing {what}: {about(seconds)}.")


def is_put_off(what: str, seconds: float | None) -> bool:
    """Whether the build only wants to know what will be computed. If so, it is told of this."""
    if not switched_on("PLAN"):
        return False
    os.environ["MULTIMIND_DRY"] = "1"  # what the chapter goes on to make is not to be kept
    note("planned", f"{what}: {about(seconds)}", what=what, seconds=seconds)
    return True


def seconds_a_game(table: Seating) -> float:
    """How long one of this table's games takes here, on one core."""
    table.play(0)  # which loads the models
    start = time.thread_time()
    for number in range(1, 1 + TIMED_GAMES):
        table.play(number)
    return (time.thread_time() - start) / TIMED_GAMES


def refuse_parameters(names: Mapping[str, Any], **reasons: str) -> None:
    """Refuse the book's usual parameters that make no sense in this chapter, each with its reason.

    `names` is `globals()`, where papermill puts whatever it is given.
    """
    for name, reason in reasons.items():
        if name in names:
            raise InputError(f"this chapter takes no {name}: {reason}")


def duration(seconds: float) -> str:
    if seconds >= 6000:
        return f"{seconds / 3600:.1f} hours"
    return f"{seconds:.0f} s" if seconds < 100 else f"{seconds / 60:.0f} min"


def about(seconds: float | None) -> str:
    return "its time is not known" if seconds is None else f"about {duration(max(seconds, 1))}"


def note(kind: str, text: str, **facts: Any) -> None:
    if "ipykernel" not in sys.modules:
        print(text, file=sys.stderr)
        return
    from IPython.display import display

    html = f'<p class="provenance {kind}"><small>{escape(text)}</small></p>'
    display({"text/plain": text, "text/html": html}, raw=True, metadata={"multimind": kind} | facts)
