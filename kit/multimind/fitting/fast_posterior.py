"""The listener's posterior for many games at once. Its likelihoods are `Listener`'s own.

A story is evidence about a world, but an opinion is evidence only about a *case*: who is guilty,
and who ends as a Werewolf. So the worlds are weighed once for each story, and summed into a few
hundred cases. All the opinions of a whole batch are then one matrix product.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from multimind.game import Act, Action, Report, Role
from multimind.game.statement import ACTION_CODES
from multimind.players import Listener, all_worlds
from multimind.players.listener import TALK_MODELS
from multimind.reasoner.seat_table import WAITED

OPINIONS = (Action.POINT_AS_WEREWOLF, Action.OPPOSE, Action.SUPPORT)


class Posteriors:
    """The `lenient` listener at one table. It ignores an act that only names a village card."""

    def __init__(self, deck: tuple[Role, ...], n_players: int) -> None:
        worlds, model = all_worlds(deck, n_players), TALK_MODELS["lenient"]
        facts = np.vstack([worlds.guilty, worlds.wolf, worlds.wolf_team]).astype(np.int64)
        case = np.unique(2 ** np.arange(len(facts)) @ facts, return_inverse=True)[1]
        self.worlds, self._case = worlds.where(np.argsort(case, kind="stable")), np.sort(case)
        self.cases = self.worlds.where(np.unique(self._case, return_index=True)[1])
        self._listener = Listener(self.worlds, deck, talk_model=model)

        of_cases, seats = Listener(self.cases, deck, talk_model=model), range(n_players)
        waits = (model.waits_first_turn, model.waits_second_turn)
        likelihoods = [
            [of_cases.act_likelihood(i, Act(action, j)) for j in seats for action in OPINIONS]
            + [self.cases.by_guilt(i, rate) for rate in waits]
            for i in seats
        ]
        self._log_likelihoods = np.log(likelihoods).reshape(-1, len(self.cases))
        self._story, self._night = cache(self._story_evidence), cache(self._night_evidence)

    def at_dawn(self) -> np.ndarray:
        """[W]: the weights of the worlds, in any unit, for one who has heard and seen nothing."""
        return self.worlds.prior / self.worlds.prior.mean()

    def after_story(
        self, weights: np.ndarray, teller: int, story: Report, again: bool
    ) -> np.ndarray:
        """Those weights once a story has been told, as the teller's first or `again`."""
        if_false, true, odds = self._story(teller, story, again)
        weights = weights * if_false
        weights[true] *= odds
        return weights

    def seen_from(self, weights: np.ndarray, seat: int, night: Report) -> np.ndarray:
        """[case]: the weights of the worlds that fit a seat's night, added up."""
        possible, likelihood, cases, starts = self._night(seat, night)
        found = np.zeros(len(self.cases), np.float32)
        found[cases] = np.add.reduceat(weights.take(possible) * likelihood, starts)
        return found / found.sum()

    def after_opinions(
        self, chances: np.ndarray, tables: np.ndarray, seat: int, heed: np.ndarray
    ) -> np.ndarray:
        """[game, case]: each game's `chances`, given who has waited and who took which side."""
        acts = tables[..., [ACTION_CODES[action] for action in OPINIONS]]
        waited = tables[..., WAITED].diagonal(0, 1, 2)[..., None] > [0, 1]
        events = np.concatenate([acts.reshape(*waited.shape[:2], -1), waited], -1, dtype=np.float32)
        events[:, seat] = 0  # its own words tell it nothing
        events *= heed[:, None, None]
        chances = chances * np.exp(events.reshape(len(events), -1) @ self._log_likelihoods)
        return chances / chances.sum(1, keepdims=True)

    def _story_evidence(self, teller: int, story: Report, again: bool) -> Sequence[np.ndarray]:
        """A story's likelihood where it is false, and how much more it has where it is true."""
        model = self._listener.talk_model
        lies = model.lies_again if again else model.lies
        odds = self._listener.story_likelihood(teller, story, lies)
        odds /= self.worlds.by_guilt(teller, lies)
        true = np.flatnonzero(self.worlds.agree(teller, story))
        # A change of story is as often a lie whoever makes it, so only the change is evidence.
        if_false = self.worlds.by_guilt(teller, model.changes_story if again else lies)
        return if_false, true, odds[true] / odds.min()

    def _night_evidence(self, seat: int, night: Report) -> Sequence[np.ndarray]:
        likelihood = self.worlds.night_likelihood(seat, night)
        possible = np.flatnonzero(likelihood > 0)
        return possible, likelihood[possible], *np.unique(self._case[possible], return_index=True)
