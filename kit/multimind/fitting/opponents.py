"""Deals for the fast table, and generated players in its seats."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from multimind.fitting.fast_table import NO_STORY, FastTable
from multimind.game import Game, Phase, Role, View
from multimind.game.roles import CARDS
from multimind.players.player import any_move_but_pass
from multimind.players.population import minds
from multimind.players.signs import guilty
from multimind.reasoner.layers import softmax

COPIES = 4  # games with one deal, the same opponents and the same luck
ONE_MIND = 0.6  # the share of tables at which all the opponents have the same mind
NIGHTS = 20_000  # for each table. They come up again, with other minds and other luck
REDEALT = 0.4  # the share of the learner's innocent nights, which have less to teach


class Setting(NamedTuple):
    """A table to train at."""

    n_players: int
    rules: str = "paper"
    deck: tuple[Role, ...] | None = None


def deal(
    setting: Setting, deals: int, learner: int, rng: np.random.Generator
) -> tuple[list[list[View]], list[tuple[Role, ...]]]:
    """Each deal's views and cards at dawn."""
    views: list[list[View]] = []
    cards = []
    while len(views) < deals:
        dawn, final = _night(setting, int(rng.integers(NIGHTS)))
        if guilty(dawn[learner].night) or rng.random() > REDEALT:
            views.append(dawn)
            cards.append(final)
    return views, cards


@cache
def _night(setting: Setting, number: int) -> tuple[list[View], tuple[Role, ...]]:
    """The ordinary engine plays it, once."""
    (n, rules, deck), rng = setting, np.random.default_rng(number)
    game = Game(n, deck=deck, rules=rules, seed=int(rng.integers(2**62)))
    while game.phase is Phase.NIGHT:
        game.act(game.turn, any_move_but_pass(game.view(game.turn), rng))
    return [game.view(seat) for seat in range(n)], game.cards


class Opponents:
    """A generated player for every seat of every deal. It plays as `GeneratedPlayer` does."""

    def __init__(
        self, table: FastTable, views: Sequence[Sequence[View]], rng: np.random.Generator
    ) -> None:
        self.table, self.rng, (deals, n) = table, rng, (len(views), len(views[0]))
        drawn, rows = minds.draw_minds(deals * n, rng), np.arange(deals * n).reshape(deals, n)
        rows = np.where(rng.random((deals, 1)) < ONE_MIND, rows[:, :1], rows)
        self.minds = [drawn.rows(rows[:, seat].repeat(COPIES)) for seat in range(n)]
        self.first_sight = rng.normal(size=(deals, n, n)).repeat(COPIES, 0)
        stories = [
            (view.seat, story)
            for view, row in zip(
                (v for deal in views for v in deal), rows.ravel().tolist(), strict=True
            )
            for story in minds.stories_at_dawn(drawn, row, view, rng)
        ]
        numbered = [(table.stories.number(*each), CARDS[each[1].role]) for each in stories]
        both = np.reshape(numbered, (deals, n, 2, 2)).repeat(COPIES, 0)
        self.stories, self.cards = both[..., 0], both[..., 1]  # [game, seat, first or spare]

    def speak(self, seat: int) -> None:
        table, mind, (games, n) = self.table, self.minds[seat], self.table.latest.shape
        lots = self.rng.random((games // COPIES, minds.LOTS)).repeat(COPIES, 0)
        noise = self.rng.gumbel(size=(games // COPIES, n)).repeat(COPIES, 0)
        scores = self._dislikes(seat) + mind.talk_noise[:, None] * noise
        acts = minds.opinions(mind, table.tables, seat, scores, lots)
        choices = minds.story_to_tell(mind, table.tables, seat, self.cards[:, seat], lots)
        table.tell(
            seat, np.choose(choices, [NO_STORY, *self.stories[:, seat].T, table.nights[:, seat]])
        )
        table.add(seat, acts)

    def vote_chances(self, seat: int) -> np.ndarray:
        """[game, target]"""
        scores = self._dislikes(seat) / self.minds[seat].vote_noise[:, None]
        scores[:, seat] = -np.inf
        return softmax(scores).astype(np.float32)

    def _dislikes(self, seat: int) -> np.ndarray:
        mind = self.minds[seat]
        return minds.dislikes(
            mind, self.table.show(seat, mind.heed), seat, self.first_sight[:, seat]
        )
