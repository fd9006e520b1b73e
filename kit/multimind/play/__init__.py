"""A seat at the table for a person: in a notebook, in the browser, or in a study."""

from typing import TYPE_CHECKING, Any

from multimind.play.sitting import PERSON, Setup, Sitting, StaleGame, unfinished
from multimind.play.study import CONSENT, Study

if TYPE_CHECKING:
    from multimind.play.room import Room

__all__ = ["CONSENT", "PERSON", "Room", "Setup", "Sitting", "StaleGame", "Study", "unfinished"]


def __getattr__(name: str) -> Any:
    """`Room` needs Jupyter's widgets, and Python in a browser has none."""
    if name == "Room":
        from multimind.play.room import Room

        return Room
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
