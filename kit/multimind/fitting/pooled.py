"""Fitting the pooled forecaster to games that each come with the number of a fold.

The shares, weights and penalties here were set on folds 0 and 1. The features are chosen by
cross-validation among the folds that are given.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from multimind.forecast import FEATURE_SETS, Pooled, Talk, scored_votes, top_suspects
from multimind.forecast.logit import Dataset, vote_as_choice
from multimind.forecast.pooled import SUSPECTS, tallies
from multimind.forecast.tally import FEATURES
from multimind.game import GameRecord, InputError
from multimind.perceiver import Classifier
from multimind.perceiver.scorer import Terms, fit_scorer

Games = Sequence[tuple[int, GameRecord, Talk]]
BySetting = dict[str, tuple[Dataset, np.ndarray]]  # its choices, and the fold of each row


class Recipe(NamedTuple):
    shares: tuple[float, ...]  # of the talk, after which the votes are examples
    weight: float  # of each example, since those of one game are much alike
    penalty: float  # on how far this setting's weights stray from the shared ones


SHARED_PENALTY = 100
RECIPES = {
    "llm": Recipe((0.67, 1), 0.6, 250),
    "people": Recipe((0.6, 0.7, 0.8, 0.9, 1), 0.3, 500),
    "llm mafia": Recipe((1,), 1, 25),
    "people mafia": Recipe((0.8, 1), 0.6, 300),
    SUSPECTS: Recipe((), 0.4, 15),
}


def fit_pooled(games: Games, classifier: Classifier) -> Pooled:
    """A setting that has no games gets the shared weights."""
    folds = sorted({fold for fold, _, _ in games})
    if len(folds) < 2:
        raise InputError("the pooled forecaster needs games in at least two folds")
    datasets = _datasets(games, classifier)
    fits, losses = {}, {}
    for name, features in FEATURE_SETS.items():
        columns = [FEATURES.index(feature) for feature in features]
        some = {
            setting: (data._replace(features=data.features[:, columns]), fold_of)
            for setting, (data, fold_of) in datasets.items()
        }
        losses[name] = dict.fromkeys(datasets, 0.0)
        for fold in folds:
            weights = _fit(some, leave_out=fold)
            for setting, (data, fold_of) in some.items():
                losses[name][setting] += data.loss(weights[setting], 1.0 * (fold_of == fold))[0]
        fits[name] = {s: w @ np.eye(len(FEATURES))[columns] for s, w in _fit(some).items()}

    def loss(name: str, setting: str) -> float:
        return losses[name].get(setting, sum(losses[name].values()))

    chosen = {s: min(FEATURE_SETS, key=lambda name: loss(name, s)) for s in RECIPES}
    weights = {setting: fits[name][setting] for setting, name in chosen.items()}
    return Pooled(fit_lexicon(games), weights, chosen, classifier)


def fit_lexicon(games: Games) -> np.ndarray:
    """Which words about a named player mean that the speaker will vote for them."""
    cases: list[Terms] = []
    answers: list[bool] = []
    for _, game, talk in games:
        votes = dict(scored_votes(game))
        for mentions in (each for each in talk.today if each.speaker in votes):
            cases += mentions.named.values()
            answers += [seat == votes[mentions.speaker] for seat in mentions.named]
    return fit_scorer(cases, answers, C=1.0)


def _datasets(games: Games, classifier: Classifier) -> BySetting:
    """A game is read with a lexicon that has not seen its fold, as a new game will be."""
    found: dict[str, list[tuple[tuple[np.ndarray, np.ndarray], int]]] = {}
    for fold in sorted({fold for fold, _, _ in games}):
        lexicon = fit_lexicon([each for each in games if each[0] != fold])
        for _, game, talk in (each for each in games if each[0] == fold):
            for setting, choice in _choices(game, talk, classifier, lexicon):
                found.setdefault(setting, []).append((choice, fold))
    datasets = {}
    for setting, pairs in found.items():
        choices, folds = zip(*pairs, strict=True)
        data = Dataset.of(choices, np.float32)
        datasets[setting] = data, np.array(folds)[data.choice]
    return datasets


def _choices(
    game: GameRecord, talk: Talk, classifier: Classifier, lexicon: np.ndarray
) -> Iterator[tuple[str, tuple[np.ndarray, np.ndarray]]]:
    length, suspects = len(game.statements), [[], *top_suspects(game)]
    moments = [round(share * length) for share in RECIPES[talk.setting].shares]
    for heard, tally in enumerate(tallies(talk, classifier, lexicon)):
        asked = [(talk.setting, vote) for vote in scored_votes(game)] if heard in moments else []
        if f"{talk.setting} suspects" in RECIPES and game.suspicion:
            asked += [(SUSPECTS, suspect) for suspect in suspects[heard]]
        if asked:
            features = tally.features()
            for setting, (player, target) in asked:
                yield setting, vote_as_choice(features[player], player, target)


def _fit(datasets: BySetting, leave_out: int | None = None) -> dict[str, np.ndarray]:
    """Each setting's weights are the shared ones plus its own, and both have a ridge penalty."""
    width = next(iter(datasets.values()))[0].features.shape[1]
    # The search runs on weights times the root of their penalty, where it takes far fewer steps.
    scales = np.array([SHARED_PENALTY, *(RECIPES[s].penalty for s in datasets)])[:, None] ** -0.5

    def loss(scaled: np.ndarray) -> tuple[float, np.ndarray]:
        shared, *own = scaled.reshape(-1, width) * scales
        total, slopes = scaled @ scaled / 2, []
        for (setting, (data, fold_of)), extra in zip(datasets.items(), own, strict=True):
            counts = RECIPES[setting].weight * (fold_of != leave_out)
            value, slope = data.loss(shared + extra, counts)
            total += value
            slopes.append(slope)
        return total, scaled + (np.array([sum(slopes), *slopes]) * scales).ravel()

    start = np.zeros(len(scales) * width)
    best = minimize(loss, start, jac=True, method="L-BFGS-B", options={"ftol": 1e-6}).x
    shared, *own = best.reshape(-1, width) * scales
    extras = dict(zip(datasets, own, strict=True))
    return {setting: shared + extras.get(setting, 0) for setting in RECIPES}
