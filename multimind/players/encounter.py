"""A ToMnet in one seat at one moment: whom it takes the others for, and what follows from that."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from multimind.game import Action, Statement, View
from multimind.planner import Standpoint
from multimind.players.mind import Mind
from multimind.players.seated import seat_tables
from multimind.reasoner.common_sense import common_sense
from multimind.reasoner.fast_tomnet import FastToMnet, listeners_odds
from multimind.reasoner.manners import COUNTS_AS, ONCE, history, manners
from multimind.reasoner.seat_table import FEATURES, mark, vote_chances

FITTING_ROUNDS = 3
MOST_DOUBT = 0.5  # the share of a forecast that is left to common sense, for an utter stranger
_CODES = {action: code for code, action in enumerate(Action)}


def tomnet_tables(mind: Mind, view: View, talks: Sequence[Sequence[Statement]]) -> np.ndarray:
    """What a ToMnet reads after each talk: the insider's table, and its history."""
    histories = np.stack([history(talk, len(view.players)) for talk in talks])
    return np.concatenate([seat_tables(mind, view, talks), histories], -1)


class Encounter:
    """A belief model for talks that go on from this view. B [talks, n, n, K] is as the insider's.

    With `infers` off it is shown nobody's manners. If it is `wary`, it trusts its training less the
    more a player seems to be of no family that it knows, which is to say a hybrid.
    """

    def __init__(
        self,
        model: FastToMnet,
        mind: Mind,
        view: View,
        werewolves: np.ndarray | None = None,
        *,
        infers: bool = True,
        wary: bool = True,
    ) -> None:
        self.model, self.mind, self.view, self.werewolves = model, mind, view, werewolves
        watched = manners(view.statements if infers else (), len(view.players))
        self.characters = model.characters(watched, view.seat)
        is_new = [wary and family == "hybrid" for family in model.families]
        self.strangeness = model.likeness(self.characters) @ np.array(is_new, np.float32)
        self._tables: dict[Statement, np.ndarray] = {}  # by the next statement, less its acts

    def reweighed(self, me: Standpoint) -> Standpoint:
        """The listener's cases, with chances that fit the model's odds for each seat.

        This is iterative proportional fitting. A case that the night rules out stays out.
        """
        assert me.werewolves is not None and me.chances is not None
        [table] = tomnet_tables(self.mind, self.view, [self.view.statements])
        doubt, chances = self.strangeness[self.view.others].mean(), me.chances.copy()
        learned, plain = self.model.cards(table, self.characters), listeners_odds(table)
        odds = np.exp((1 - doubt) * learned + doubt * plain)
        for _ in range(FITTING_ROUNDS):
            for is_wolf, wanted in zip(me.werewolves.T == 1, odds, strict=True):
                yes, no = chances[is_wolf].sum(), chances[~is_wolf].sum()
                if yes and no:
                    chances[is_wolf] *= wanted * no / yes
                    chances /= chances.sum()
        return replace(me, chances=chances)

    def beliefs(self, talks: Sequence[Sequence[Statement]], n_players: int) -> np.ndarray:
        tables = np.stack([self._table(talk) for talk in talks])
        return self._tempered(self.model.votes(tables, self.characters).mean(0), tables)

    def each_member(self, talks: Sequence[Sequence[Statement]]) -> list[np.ndarray]:
        """B by each member of the ensemble alone."""
        tables = np.stack([self._table(talk) for talk in talks])
        return [self._tempered(own, tables) for own in self.model.votes(tables, self.characters)]

    def _tempered(self, scores: np.ndarray, tables: np.ndarray) -> np.ndarray:
        doubt = MOST_DOUBT * self.strangeness[:, None, None]
        learned, plain = (vote_chances(s, self.werewolves) for s in (scores, common_sense(tables)))
        return (1 - doubt) * learned + doubt * plain

    def _table(self, talk: Sequence[Statement]) -> np.ndarray:
        """Statements that differ only in their acts about others share most of a table."""
        if len(talk) != len(self.view.statements) + 1:
            return tomnet_tables(self.mind, self.view, [talk])[0]
        speaker, acts = talk[-1].speaker, talk[-1].acts or ()
        claims = tuple(act for act in acts if act.target == speaker)
        bare = Statement(speaker, claims, report=talk[-1].report)
        if bare not in self._tables:
            [self._tables[bare]] = tomnet_tables(self.mind, self.view, [[*talk[:-1], bare]])
        table = self._tables[bare].copy()
        for action, target in acts:
            if target != speaker:
                mark(table, speaker, _CODES[action], target)
                if action in COUNTS_AS:
                    table[speaker, target, FEATURES + COUNTS_AS[action]] += ONCE
        return table
