"""The baseline: a conditional logit on counts of who named, accused or cleared whom."""

import re
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from multimind.forecast.labels import Choices
from multimind.forecast.logit import fit_logit, logit_forecast
from multimind.game import Statement

KEYWORDS = ("named", "accused", "cleared")
ACCUSES = re.compile(r"wolf|wolves|\b(mafia|lying|liar|suspici|suspect|sus\b|vot(e|ing)|kill)")
_KIND_WORD = r"(trust|believe|agree|innocent|truth|honest|good\b|clear)"
CLEARS = re.compile(rf"\b{_KIND_WORD}")
DOUBTS = re.compile(rf"(\b(dis|mis|un)|(n['’]t|\bnot|\bcannot|\bnever) (\w+ ){{0,2}}){_KIND_WORD}")


def keyword_hits(statement: Statement, players: Sequence[str]) -> np.ndarray:
    """[target, KEYWORDS]: how many of a statement's sentences do each to each other player."""
    hits = np.zeros((len(players), len(KEYWORDS)))
    names = [re.compile(rf"\b{re.escape(name.lower())}\b") for name in players]
    for sentence in re.split(r"[.!?]", statement.text.lower()):
        rest, doubts = DOUBTS.subn("", sentence)  # "distrust" and "don't trust" accuse
        for target, name in enumerate(names):
            if target != statement.speaker and name.search(sentence):
                hits[target] += 1, bool(doubts or ACCUSES.search(rest)), bool(CLEARS.search(rest))
    return hits


def keyword_features(counts: np.ndarray) -> np.ndarray:
    """From [speaker, target, KEYWORDS] to those by the voter, by the target, and by anyone."""
    return np.log1p(np.dstack(np.broadcast_arrays(counts, counts.swapaxes(0, 1), counts.sum(0))))


def keyword_counts(statements: Sequence[Statement], players: Sequence[str]) -> np.ndarray:
    """[voter, target, 9]: named, accused, cleared; by the voter, by the target, by anyone."""
    counts = np.zeros((len(players), len(players), len(KEYWORDS)))
    for t, statement in enumerate(statements, 1):
        counts[statement.speaker] += keyword_hits(statement, players) * (t / len(statements)) ** 2
    return keyword_features(counts)


def fit_keywords(
    cases: Iterable[tuple[Sequence[Statement], Sequence[str], Choices]],
) -> Callable[[Sequence[Statement], Sequence[str]], np.ndarray]:
    """From cases of (talk, players, their choices) to a forecaster of (talk, players)."""
    data = [(keyword_counts(talk, players), choices) for talk, players, choices in cases]
    weights = fit_logit(data, penalty=1e-3)
    return lambda talk, players: logit_forecast(keyword_counts(talk, players), weights)
