"""The pooled forecaster: one conditional logit, learned from all the corpora at once."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from multimind.forecast.events import Talk
from multimind.forecast.logit import logit_forecast
from multimind.forecast.tally import FEATURES, Tally
from multimind.formats import read_arrays, write_arrays
from multimind.game import InputError
from multimind.perceiver import Classifier
from multimind.perceiver.text import shipped_classifier
from multimind.reasoner import checkpoint_path

SUSPECTS = "llm mafia suspects"  # the one setting in which players were asked


@dataclass(frozen=True, eq=False)
class Pooled:
    """It forecasts votes and top suspects from a game's public talk."""

    lexicon: np.ndarray
    weights: dict[str, np.ndarray]  # for each setting, one for each of FEATURES
    classifier: Classifier
    by_setting: bool = False  # whether its lexicon has terms for each setting, as earlier ones do

    def votes(self, talk: Talk) -> np.ndarray:
        """[voter, target]: the chance of each vote."""
        *_, tally = self._tallies(talk)
        return logit_forecast(tally.features(), self.weights[talk.setting])

    def beliefs(self, talk: Talk) -> np.ndarray:
        """[1 + statements, observer, target]: the top suspect, before the talk and as it goes on.

        In a setting where nobody was asked, the vote that the observer would cast stands in.
        """
        weights = self.weights.get(f"{talk.setting} suspects", self.weights[talk.setting])
        return np.array([logit_forecast(each.features(), weights) for each in self._tallies(talk)])

    def save(self, path: str | Path) -> None:
        """The perceiver is not saved with it."""
        header = {"features": FEATURES, "by_setting": self.by_setting}
        write_arrays(path, self.weights | {"lexicon": self.lexicon}, header)

    @classmethod
    def load(cls, name: str | Path = "pooled") -> "Pooled":
        arrays, header = read_arrays(path := checkpoint_path(name))
        if "lexicon" not in arrays:
            raise InputError(f"{path}: not the weights of a pooled forecaster")
        if unknown := set(header["features"]) - set(FEATURES):
            raise InputError(f"{path} uses the feature {min(unknown)!r}: upgrade multimind")
        lexicon, weights = arrays.pop("lexicon"), {}
        for setting, values in arrays.items():
            named = dict(zip(header["features"], values, strict=True))
            weights[setting] = np.array([named.get(feature, 0.0) for feature in FEATURES])
        return cls(lexicon, weights, shipped_classifier(), header.get("by_setting", True))

    def _tallies(self, talk: Talk) -> Iterator[Tally]:
        return tallies(
            talk.by_setting() if self.by_setting else talk, self.classifier, self.lexicon
        )


def tallies(talk: Talk, classifier: Classifier, lexicon: np.ndarray) -> Iterator[Tally]:
    """One tally, before the talk and then after each statement. It changes as it goes."""
    tally = Tally(talk.n_players, talk.earlier_turns(lexicon))
    yield tally
    for turn, keywords in zip(talk.turns(classifier, lexicon), talk.keywords, strict=True):
        tally.hear(turn, keywords)
        yield tally
