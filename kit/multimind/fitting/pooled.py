"""Fitting the pooled forecaster, so that it holds up on players that it has never met.

The penalty on the votes' weights was chosen by the loss on folds 0 and 1 of each corpus, with
that whole corpus left out.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence

import numpy as np

from multimind.forecast import Pooled, Talk, scored_votes, top_suspects
from multimind.forecast.events import SETTINGS
from multimind.forecast.logit import Dataset, vote_as_choice
from multimind.forecast.pooled import SUSPECTS, tallies
from multimind.game import GameRecord, InputError
from multimind.perceiver import Classifier
from multimind.perceiver.scorer import Terms, fit_scorer

Games = Sequence[tuple[Hashable, GameRecord, Talk]]
Choice = tuple[np.ndarray, np.ndarray]

PENALTIES = {"votes": 0.06, "suspects": 0.02}
FILMED_SHARE = 0.8  # of people's talk at One Night, whose end often runs on into the vote


def fit_pooled(games: Games, classifier: Classifier) -> Pooled:
    """A forecaster from (fold, game, its `Talk`). To travel well, make each source a fold.

    Each fold is read with a lexicon that was fitted to the others, so the weights learn how far
    to trust the lexicon on new talk. A fold counts by the root of its size.
    """
    folds = list(dict.fromkeys(fold for fold, _, _ in games))
    if len(folds) < 2:
        raise InputError("the pooled forecaster needs games in at least two folds")
    choices: dict[str, dict[Hashable, list[Choice]]] = defaultdict(lambda: defaultdict(list))
    for fold in folds:
        lexicon = fit_lexicon([each for each in games if each[0] != fold])
        for _, game, talk in (each for each in games if each[0] == fold):
            for task, choice in _choices(game, talk, classifier, lexicon):
                choices[task][fold].append(choice)
    weights = dict.fromkeys(SETTINGS, _fit(list(choices["votes"].values()), PENALTIES["votes"]))
    if "suspects" in choices:
        weights[SUSPECTS] = _fit(list(choices["suspects"].values()), PENALTIES["suspects"])
    return Pooled(fit_lexicon(games), weights, classifier)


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


def _choices(
    game: GameRecord, talk: Talk, classifier: Classifier, lexicon: np.ndarray
) -> Iterator[tuple[str, Choice]]:
    end = round(len(game.statements) * (FILMED_SHARE if talk.setting == "people" else 1))
    suspects = [[], *top_suspects(game)]
    for heard, tally in enumerate(tallies(talk, classifier, lexicon)):
        asked = [("votes", vote) for vote in scored_votes(game)] if heard == end else []
        if f"{talk.setting} suspects" == SUSPECTS and game.suspicion:
            asked += [("suspects", suspect) for suspect in suspects[heard]]
        if asked:
            features = tally.features()
            for task, (player, target) in asked:
                yield task, vote_as_choice(features[player], player, target)


def _fit(folds: Sequence[list[Choice]], penalty: float) -> np.ndarray:
    data = Dataset.of([choice for fold in folds for choice in fold], np.float32)
    sizes = np.array([len(fold) for fold in folds])
    return data.fit(penalty, (sizes**-0.5).repeat(sizes))
