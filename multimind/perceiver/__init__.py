"""The perceiver: from what was said to a statement."""

from multimind.perceiver.classifier import LABELS, Classifier
from multimind.perceiver.text import Reading, labels, perceive
from multimind.perceiver.training import fit_classifier
from multimind.perceiver.typed import perceive_lines

__all__ = [
    "Classifier",
    "LABELS",
    "Reading",
    "fit_classifier",
    "labels",
    "perceive",
    "perceive_lines",
]
