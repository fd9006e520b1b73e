"""A seat at the table for a person: in a notebook, in the browser, or in a study."""

from typing import TYPE_CHECKING

from multimind.extras import lazy_names
from multimind.play.sitting import PERSON, Setup, Sitting, StaleGame, unfinished
from multimind.play.study import CONSENT, Study

if TYPE_CHECKING:
    from multimind.play.room import Room
    from multimind.play.withdrawal import withdraw

__all__ = [
    "CONSENT",
    "PERSON",
    "Room",
    "Setup",
    "Sitting",
    "StaleGame",
    "Study",
    "unfinished",
    "withdraw",
]

# These need Jupyter's widgets and `senses`, and Python in a browser has neither.
__getattr__ = lazy_names(__name__, {"play.room": "Room", "play.withdrawal": "withdraw"})
