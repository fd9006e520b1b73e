"""A trained second opinion on each line: is it an accusation, and is it an identity claim?"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from multimind.formats import read_arrays, write_arrays
from multimind.game import InputError
from multimind.paths import MODELS
from multimind.perceiver.clauses import Line
from multimind.perceiver.cue import Cue
from multimind.perceiver.scorer import BUCKETS, Terms, hashed, sigmoid
from multimind.perceiver.targets import Targets

LABELS = ("Accusation", "Identity Declaration")  # as Lai et al.'s annotators named them


def line_terms(lines: Sequence[Line], found: Sequence[list[Cue]]) -> list[Terms]:
    """For each line: its words and pairs of words, what the rules found, and the line before."""
    return [hashed(_terms(*row)) for row in zip(lines, found, [None, *lines], strict=False)]


def _terms(line: Line, found: list[Cue], before: Line | None) -> Iterator[str]:
    words = re.sub(r"@\d", "@", line.words).split()
    general = ["^", *(word[0] if word[0] == "#" else word for word in words), "$"]
    yield from words
    yield from general
    yield from map(" ".join, pairwise(general))
    yield from (
        " ".join(general[i : i + 3]) for i in range(len(words)) if "#" in general[i : i + 3]
    )
    for copy in range(3):  # thrice, so that a cue is not drowned by the words of a long line
        yield from (f"{copy}:{c.kind}:{c.role if c.kind == 'unsaid' else ''}" for c in found)
    if before:
        asked = {w[0] for w in before.words.split() if w[0] in "#?"}
        yield from (f"after {mark} {len(words) < 5} {'#' in general}" for mark in asked)


@dataclass(frozen=True, eq=False)
class Classifier:
    """Two logistic regressions on TF-IDF features, and the chance at which each says yes."""

    idf: np.ndarray  # [BUCKETS]
    weights: np.ndarray  # [BUCKETS, 2]
    bias: np.ndarray  # [2]
    thresholds: np.ndarray  # [2]
    targets: Targets | None = None

    def judge(self, lines: Sequence[Terms]) -> np.ndarray:
        """[line, 2]: the probability of each of LABELS."""
        log_odds = np.zeros((len(lines), len(LABELS)))
        for number, terms in enumerate(lines):
            idf = self.idf[terms].astype(float)
            log_odds[number] = idf @ self.weights[terms] / np.sqrt(idf @ idf + 1e-9)
        return sigmoid(log_odds + self.bias)

    def scale(self, counts: Any) -> Any:
        """TF-IDF, from a sparse [line, BUCKETS]."""
        from scipy import sparse

        weighted = sparse.csr_array(counts * self.idf)
        return sparse.csr_array(weighted / np.sqrt((weighted**2).sum(1) + 1e-9)[:, None])

    def chances(self, counts: Any) -> np.ndarray:
        """`judge`, for a sparse [line, BUCKETS]."""
        return sigmoid(self.scale(counts) @ self.weights + self.bias)

    @classmethod
    def fit(cls, counts: Any, labels: np.ndarray, groups: np.ndarray) -> "Classifier":
        """Fit to labels [line, 2]. The thresholds give the best F1 on held-out groups."""
        from scipy import sparse
        from sklearn.linear_model import LogisticRegression
        from sklearn.metrics import precision_recall_curve
        from sklearn.model_selection import GroupKFold, cross_val_predict

        idf = np.log((1 + len(labels)) / (1 + counts.sum(0))) + 1
        weights = np.zeros((BUCKETS, 2), np.float32)
        model = cls(idf.astype(np.float32), weights, np.zeros(2), np.zeros(2))
        x = sparse.csr_matrix(model.scale(counts))
        x.indices, x.indptr = x.indices.astype(np.int32), x.indptr.astype(np.int32)
        for k, y in enumerate(labels.T):
            fitter = LogisticRegression(C=4, solver="liblinear", random_state=0)
            guesses = cross_val_predict(
                fitter, x, y, groups=groups, cv=GroupKFold(3), method="predict_proba"
            )
            precision, recall, cuts = precision_recall_curve(y, guesses[:, 1])
            model.thresholds[k] = cuts[(precision * recall / (precision + recall + 1e-9)).argmax()]
            fitter.fit(x, y)
            model.weights[:, k], model.bias[k] = fitter.coef_[0], fitter.intercept_[0]
        return model

    def save(self, path: str | Path) -> None:
        arrays = {name: array for name, array in vars(self).items() if name != "targets"}
        if self.targets:
            arrays |= {f"targets.{name}": array for name, array in vars(self.targets).items()}
        write_arrays(path, arrays, {})

    @classmethod
    def load(cls, path: str | Path = MODELS / "perceiver.safetensors") -> "Classifier":
        arrays, _ = read_arrays(path)
        learned = [name for name in arrays if name.startswith("targets.")]
        targets = {name.removeprefix("targets."): arrays.pop(name) for name in learned}
        try:
            return cls(**arrays, targets=Targets(**targets) if targets else None)
        except TypeError:
            raise InputError(f"{path}: not the weights of a text perceiver") from None
