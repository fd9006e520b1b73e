"""Turns recordings and photos into words, a tone and a face, for the perceiver.

This needs the `senses` extra. Models are downloaded once, and no recording leaves the machine.
"""

from multimind.senses.feelings import Feeling, Head, map_labels
from multimind.senses.media import MEDIA_SUFFIXES, load_pictures, load_sound
from multimind.senses.percept import Percept, Senses

__all__ = [
    "Feeling",
    "Head",
    "MEDIA_SUFFIXES",
    "Percept",
    "Senses",
    "load_pictures",
    "load_sound",
    "map_labels",
]
