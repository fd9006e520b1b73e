"""A seat at the table for a person: in a notebook, in the browser, or in a study."""

from multimind.play.room import Room
from multimind.play.sitting import PERSON, Setup, Sitting, unfinished
from multimind.play.study import CONSENT, Study

__all__ = ["CONSENT", "PERSON", "Room", "Setup", "Sitting", "Study", "unfinished"]
