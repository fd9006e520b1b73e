"""A trained second opinion on each line: is it an accusation, and is it an identity claim?"""

import re
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy import sparse

from multimind.formats import read_arrays, write_arrays
from multimind.game import InputError
from multimind.paths import MODELS
from multimind.perceiver.clauses import Line
from multimind.perceiver.rules import Cue

LABELS = ("Accusation", "Identity Declaration")  # as Lai et al.'s annotators named them
BUCKETS = 2**15  # words are hashed, so the weights hold no text of the corpus


def features(lines: Sequence[Line], found: Sequence[list[Cue]]) -> sparse.csr_array:
    """[line, BUCKETS]: its words and pairs of words, what the rules found, and the line before."""
    rows = [
        sorted({zlib.crc32(term.encode(errors="replace")) % BUCKETS for term in _terms(*row)})
        for row in zip(lines, found, [None, *lines], strict=False)
    ]
    columns = np.array([column for row in rows for column in row], int)
    starts = np.cumsum([0, *map(len, rows)])
    return sparse.csr_array((np.ones(len(columns)), columns, starts), (len(rows), BUCKETS))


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

    def scale(self, counts: sparse.csr_array) -> sparse.csr_array:
        weighted = sparse.csr_array(counts * self.idf)
        return sparse.csr_array(weighted / np.sqrt((weighted**2).sum(1) + 1e-9)[:, None])

    def chances(self, counts: sparse.csr_array) -> np.ndarray:
        """[line, 2]: the probability of each of LABELS."""
        return 1 / (1 + np.exp(-(self.scale(counts) @ self.weights + self.bias)))

    @classmethod
    def fit(cls, counts: sparse.csr_array, labels: np.ndarray, groups: np.ndarray) -> "Classifier":
        """Fit to labels [line, 2]. The thresholds give the best F1 on held-out groups."""
        from sklearn.linear_model import LogisticRegression
        from sklearn.metrics import precision_recall_curve
        from sklearn.model_selection import GroupKFold, cross_val_predict

        idf = np.log((1 + len(labels)) / (1 + counts.sum(0))) + 1
        model = cls(idf.astype(np.float32), np.zeros((BUCKETS, 2), np.float32), *np.zeros((2, 2)))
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
        write_arrays(path, vars(self), {})

    @classmethod
    def load(cls, path: str | Path = MODELS / "perceiver.safetensors") -> "Classifier":
        arrays, _ = read_arrays(path)
        try:
            return cls(**arrays)
        except TypeError:
            raise InputError(f"{path}: not the weights of a text perceiver") from None
