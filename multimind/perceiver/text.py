"""The text perceiver: words in, the paper's triplets and our night reports out."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, cached_property
from typing import Any

import numpy as np

from multimind.game import GameRecord, Source
from multimind.perceiver.acts import DEEDS, with_cues
from multimind.perceiver.classifier import Classifier, line_terms
from multimind.perceiver.clauses import Line, split_lines
from multimind.perceiver.cue import Cue, is_attack
from multimind.perceiver.rules import cues
from multimind.perceiver.scorer import Terms, as_matrix
from multimind.perceiver.targets import Targets, player_candidates, role_candidates
from multimind.perceiver.typed import is_typed, understand_record

SURE_OF_CHARGE, SURE_OF_CLAIM = 0.25, 0.35  # the chances from which a learned act is added


class Reading:
    """A game's talk once the rules have been through it, ready for any classifier."""

    def __init__(self, record: GameRecord) -> None:
        self.record = record
        talk = [(statement.speaker, statement.text) for statement in record.statements]
        self.lines = list(split_lines(record.players, talk))
        self.cues = [cues(line) for line in self.lines]
        self.terms = line_terms(self.lines, self.cues)

    @property
    def counts(self) -> Any:
        """`terms` as a sparse matrix."""
        return as_matrix(self.terms)

    @cached_property
    def players_meant(self) -> list[dict[int, Terms]]:
        return list(player_candidates(self.lines, self.cues, len(self.record.players)))

    @cached_property
    def roles_meant(self) -> list[dict[str, Terms]]:
        return list(role_candidates(self.lines, self.cues))

    def flags(self, classifier: Classifier | None) -> np.ndarray:
        """[statement, 2]: whether the classifier takes it for an accusation; for a claim."""
        if classifier is None or not self.lines:
            return np.zeros((len(self.lines), 2), bool)
        return classifier.judge(self.terms) >= classifier.thresholds

    def findings(self, classifier: Classifier | None) -> Iterator[list[Cue]]:
        """For each line: the rules' cues, as the classifier has aimed them and added to them."""
        if classifier is None or classifier.targets is None:
            for line, found, flags in zip(
                self.lines, self.cues, self.flags(classifier), strict=True
            ):
                yield found + list(_second_opinion(line, found, *flags))
            return
        targets = classifier.targets
        for number, charges in enumerate(targets.charges(self.terms)):
            line, who = self.lines[number], self.who(number, targets)
            found, seat = list(self.cues[number]), int(who.argmax())
            if (who == who[seat]).sum() == 1:  # else nothing tells the players apart
                found = _aimed(line, found, seat)
                found += _charge(found, charges * who[seat], seat)
            yield found + _claims(line, found, targets.roles(self.roles_meant[number]))

    def who(self, line: int, targets: Targets) -> np.ndarray:
        """For each seat, the chance that an accusation in this line would be of that player."""
        return targets.who(self.players_meant[line], len(self.record.players))

    def perceived(self, classifier: Classifier | None) -> GameRecord:
        """The record with its statements filled in. With no classifier, the rules work alone.

        Talk that was typed casually goes to the tagger instead, as it does at the table.
        """
        if classifier is not None and is_typed(self.record):
            understood = understand_record(self.record)
            return replace(self.record, statements=tuple(each.statement for each in understood))
        claimed: set[tuple[int, str]] = set()
        parts = zip(self.record.statements, self.lines, self.findings(classifier), strict=True)
        return replace(self.record, statements=tuple(with_cues(*part, claimed) for part in parts))


def perceive(record: GameRecord, classifier: Classifier | None = None) -> GameRecord:
    """Read a game's words, by default with the shipped classifier. Known acts are kept."""
    if record.source is Source.SIMULATED and all(s.acts is not None for s in record.statements):
        return record
    return Reading(record).perceived(classifier or shipped_classifier())


def labels(record: GameRecord) -> np.ndarray:
    """[statement, 2]: whether the shipped classifier takes it for an accusation; for a claim."""
    return Reading(record).flags(shipped_classifier())


@cache
def shipped_classifier() -> Classifier:
    return Classifier.load()


def _aimed(line: Line, found: list[Cue], meant: int) -> list[Cue]:
    """An attack with no name in it falls on the player who is most likely meant."""
    guessed = {seat for cue in found for seat in cue.seats} - {line.speaker}
    if line.named or len(guessed) != 1:
        return found
    return [
        cue._replace(seats=(meant,)) if is_attack(cue) and set(cue.seats) == guessed else cue
        for cue in found
    ]


def _charge(found: list[Cue], charges: np.ndarray, seat: int) -> list[Cue]:
    """An accusation that the rules missed, of a player about whom they found nothing."""
    is_read = any(seat in cue.seats or cue.kind == "unsaid" for cue in found)
    if is_read or charges.max() < SURE_OF_CHARGE:
        return []
    return [Cue("role", (seat,), "werewolf") if charges.argmax() == 0 else Cue("oppose", (seat,))]


def _claims(line: Line, found: list[Cue], chances: dict[str, float]) -> list[Cue]:
    """A claim that the rules missed."""
    if not chances or {cue.kind for cue in found} & {"claim", "denies", *DEEDS}:
        return []
    role = max(chances, key=chances.__getitem__)
    return [Cue("claim", (line.speaker,), role)] if chances[role] >= SURE_OF_CLAIM else []


def _second_opinion(line: Line, found: list[Cue], accuses: bool, declares: bool) -> Iterator[Cue]:
    """All that a classifier with no targets can add, and only where the rules found nothing."""
    kinds = {cue.kind for cue in found}
    roles = re.findall(r"#(\w+)", line.words)
    if declares and roles and not kinds & {"claim", "denies", "unsaid", *DEEDS}:
        yield Cue("claim", (line.speaker,), roles[0])
    elif accuses and line.about is not None and not kinds:
        yield Cue("oppose", (line.about,))
