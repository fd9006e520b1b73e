"""Training the perceiver on labelled talk: what a line does, to whom, and with which role."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from multimind.game import InputError, Role
from multimind.perceiver.classifier import LABELS, Classifier
from multimind.perceiver.scorer import Terms, as_matrix, fit_scorer
from multimind.perceiver.targets import Targets
from multimind.perceiver.text import Reading

# For each statement of a game: the seats called a Werewolf, those called liars, the roles claimed.
Meanings = Mapping[str, Sequence[tuple[Sequence[int], Sequence[int], Sequence[str]]]]
C = {"werewolf": 20.0, "deception": 20.0, "meant": 10.0, "claimed": 10.0}  # scikit-learn's


def fit_classifier(readings: Sequence[Reading], meanings: Meanings | None = None) -> Classifier:
    """Train on games that have Lai et al.'s labels. From `meanings` it also learns who is meant."""
    labelled = [reading for reading in readings if reading.record.annotations]
    if len({reading.record.group for reading in labelled}) < 3:
        raise InputError("the classifier needs annotated games from at least three videos")
    lines = [(tags, r.record.group) for r in labelled for tags in r.record.annotations or ()]
    labels = np.array([[label in tags for label in LABELS] for tags, _ in lines])
    counts = as_matrix([terms for reading in labelled for terms in reading.terms])
    classifier = Classifier.fit(counts, labels, np.array([group for _, group in lines]))
    return replace(classifier, targets=fit_targets(readings, meanings)) if meanings else classifier


def fit_targets(readings: Sequence[Reading], meanings: Meanings) -> Targets:
    cases: dict[str, list[tuple[Terms, bool]]] = {name: [] for name in C}
    for reading in readings:
        for line, (werewolves, liars, claims) in enumerate(meanings.get(reading.record.id, ())):
            cases["werewolf"].append((reading.terms[line], bool(werewolves)))
            cases["deception"].append((reading.terms[line], bool(liars)))
            if accused := {*werewolves, *liars}:
                players = reading.players_meant[line].items()
                cases["meant"] += [(terms, seat in accused) for seat, terms in players]
            roles = {role if role in list(Role) else "other" for role in claims}
            for role, terms in reading.roles_meant[line].items():
                cases["claimed"].append((terms, role in roles))
    weights = {}
    for name, found in cases.items():
        weights[name] = fit_scorer([t for t, _ in found], [yes for _, yes in found], C[name])
    return Targets(**weights)
