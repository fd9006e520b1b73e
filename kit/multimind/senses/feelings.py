"""Emotion labels with their probabilities: from our small heads, or from anyone's classifier."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from multimind.formats import read_arrays, write_arrays
from multimind.game import Emotion, InputError

_WORDS = {
    Emotion.SAD: "sad sadness",
    Emotion.ANGER: "anger angry ang",
    Emotion.NEUTRAL: "neutral neu neutrality calm",
    Emotion.HAPPY: "happy happiness hap joy joyful smile smiling excited exc",
    Emotion.SURPRISE: "surprise surprised sur",
    Emotion.FEAR: "fear fearful fea afraid scared anxiety anxious",
    Emotion.DISGUST: "disgust disgusted dis",
}
_OURS = {word: emotion for emotion, words in _WORDS.items() for word in words.split()}


def map_labels(labels: Sequence[str]) -> list[Emotion]:
    """Our label for each of a model's own. One that we lack, such as boredom, is `other`."""
    ours = [_OURS.get(label.strip().lower(), Emotion.OTHER) for label in labels]
    if set(ours) <= {Emotion.OTHER}:
        raise InputError(f"none of its labels is an emotion that we know: {', '.join(labels[:5])}")
    return ours


class Feeling(NamedTuple):
    """The probability of each emotion label that `model` can give."""

    chances: Mapping[Emotion, float]
    model: str

    @property
    def label(self) -> Emotion:
        return max(self.chances, key=self.chances.__getitem__)

    @classmethod
    def pooled(cls, chances: np.ndarray, labels: Sequence[Emotion], model: str) -> "Feeling":
        """The mean of chances [part, label], over frames or stretches of sound."""
        mean, theirs = chances.mean(0), np.array(labels)
        return cls({e: float(mean[theirs == e].sum()) for e in Emotion if e in labels}, model)


@dataclass(frozen=True, eq=False)
class Head:
    """A logistic regression on the features of a frozen `encoder`."""

    encoder: str
    labels: tuple[Emotion, ...]
    weights: np.ndarray  # [feature, label]
    bias: np.ndarray

    def chances(self, features: np.ndarray) -> np.ndarray:
        return softmax(features @ self.weights + self.bias, -1)

    def predict(self, features: np.ndarray) -> np.ndarray:
        return np.array(self.labels)[self.chances(features).argmax(-1)]

    @classmethod
    def fit(
        cls,
        encoder: str,
        features: np.ndarray,
        labels: Sequence[str],
        penalty: float = 100.0,
        other: float = 1.0,
    ) -> "Head":
        """Fit a head with balanced class weights. `other` multiplies the odds of that label."""
        from sklearn.linear_model import LogisticRegression

        mean, std = features.mean(0), features.std(0) + 1e-6
        model = LogisticRegression(C=1 / penalty, class_weight="balanced", max_iter=500)
        model.fit((features - mean) / std, [str(label) for label in map_labels(list(labels))])
        weights, bias = model.coef_.T / std[:, None], model.intercept_
        if len(model.classes_) == 2:  # scikit-learn then gives only the second label's score
            weights, bias = np.hstack([0 * weights, weights]), np.append(0, bias)
        bias = np.where(model.classes_ == Emotion.OTHER, bias + np.log(other), bias)
        return cls(encoder, tuple(map(Emotion, model.classes_)), weights, bias - mean @ weights)

    def save(self, path: str | Path) -> None:
        arrays = {"weights": self.weights.astype(np.float32), "bias": self.bias.astype(np.float32)}
        write_arrays(path, arrays, {"encoder": self.encoder, "labels": self.labels})

    @classmethod
    def load(cls, path: str | Path) -> "Head":
        if not Path(path).is_file():
            raise InputError(f"{path}: there is no such file")
        arrays, header = read_arrays(path)
        try:
            return cls(header["encoder"], tuple(map(Emotion, header["labels"])), **arrays)
        except (KeyError, TypeError, ValueError):
            raise InputError(f"{path}: not an emotion head") from None
