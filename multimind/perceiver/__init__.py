"""The perceiver: from what was said to a statement."""

from multimind.perceiver.classifier import Classifier
from multimind.perceiver.text import Reading, fit_classifier, labels, perceive, perceive_lines

__all__ = ["Classifier", "Reading", "fit_classifier", "labels", "perceive", "perceive_lines"]
