"""The agent's seat at the fast table. It draws its choices, and keeps their log chances."""

from functools import partial

import numpy as np
import torch
from torch import Tensor

from multimind.fitting.fast_table import NO_STORY, FastTable
from multimind.game import Action, View
from multimind.players.agent import policy
from multimind.players.agent.learned import ACTIONS
from multimind.reasoner import seat_table as feature
from multimind.reasoner.foresight import Foresight
from multimind.reasoner.foresight_pass import OWN_VOTE

EVERY_GAME = slice(None)
SURE_OF_GAINS = 5  # the weight of the script's vote, as a prior for its own
_ACTS = np.array([[action in actions for action in Action] for actions in ACTIONS])


class Learner:
    """It chooses as the actor `learned` does, but draws every choice, so that it explores.

    `view` is any of its seat's. `straying` is how far its choices have diverged from their prior,
    in nats a game, and `unmixing` is the same for which bluff it told.
    """

    def __init__(
        self, model: Foresight, table: FastTable, view: View, rng: np.random.Generator
    ) -> None:
        self.model, self.table, self.view, self.seat, self.rng = model, table, view, view.seat, rng
        self.log_chance = torch.zeros(len(table.latest))
        self.divergence = {"straying": torch.zeros(()), "unmixing": torch.zeros(())}

    def look(self) -> np.ndarray:
        """Have the table shown to this seat. Returns its gain [game, n] from each death."""
        tables = self.table.show(self.seat, heed=np.ones(len(self.log_chance)))
        return tables[..., feature.GAINS].diagonal(0, 1, 2).copy()

    def read(self, games: np.ndarray | slice = EVERY_GAME) -> tuple[Tensor, Tensor]:
        return self.model.read_tables(torch.from_numpy(self.table.for_model(games)))

    def speak(self, turn: int) -> None:
        table, me, gains = self.table, self.seat, self.look()
        table.tell(me, self._stories(turn))
        allowed, used = table.open_stances(me)
        scores, _ = self.model.speech_head(*self.read(), me)
        gains = gains.round(4) + 1e-5 * self.rng.random(gains.shape)
        draw = partial(self._draw, np.arange(len(gains)), "straying")
        room, is_first = policy.MOST_ACTS - used, turn == me == 0
        table.add(
            me, policy.choose_stances(scores, allowed, room, gains, me, is_first, draw) @ _ACTS
        )

    def quick_vote(self, read: tuple[Tensor, Tensor], gains: np.ndarray) -> Tensor:
        """[game, n - 1]: log chances for its own vote. In training, this stands in for planning."""
        scores, _ = self.model.speech_head(*read, self.seat)
        odds = scores[..., OWN_VOTE] + SURE_OF_GAINS * torch.from_numpy(gains)
        return odds[:, self.view.others].log_softmax(1)

    def _stories(self, turn: int) -> np.ndarray:
        table, me = self.table, self.seat
        told, truth, own = table.latest[:, me], table.nights[:, me], table.tables[:, me, me]
        hides, saw_guilt = (own[:, index] > 0.5 for index in (feature.WOLF_TEAM, feature.GUILTY))
        has_lied = told != NO_STORY
        stories = np.where(has_lied, NO_STORY, truth)
        games = np.flatnonzero((told != truth) & np.where(has_lied, ~hides, hides | saw_guilt))
        if len(games):  # the others have no choice
            _, scores = self.model.speech_head(*self.read(games), me)
            facts = table.tables[games], self.view, has_lied[games], turn == 0
            choose, draw = (partial(self._draw, games, price) for price in self.divergence)
            choices = policy.choose_story(scores, *facts, choose, draw)
            lies = [
                table.stories.number(me, s) if s else NO_STORY for s in policy.bluffs(self.view)
            ]
            stories[games] = np.where(choices == policy.TRUTH, truth[games], np.take(lies, choices))
        return stories

    def _draw(self, games: np.ndarray, price: str, scores: Tensor, prior: np.ndarray) -> np.ndarray:
        anchor = torch.from_numpy(prior.clip(-1e4)).float().log_softmax(1)
        log_chances = (scores + anchor).log_softmax(1)
        choices = (log_chances.detach().numpy() + self.rng.gumbel(size=prior.shape)).argmax(1)
        chosen = log_chances[np.arange(len(games)), choices]
        self.log_chance = self.log_chance.index_add(0, torch.from_numpy(games), chosen)
        divergence = (log_chances.exp() * (log_chances - anchor)).sum() / len(self.log_chance)
        self.divergence[price] = self.divergence[price] + divergence
        return choices
