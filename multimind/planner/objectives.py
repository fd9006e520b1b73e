"""What a speaker may want. Each maps beliefs [batch, n, n] to rewards [batch]; more is better."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import product

import numpy as np

from multimind.game import InputError, Rules, vote_forecast

MOST_ENUMERATED_SEATS = 6


@dataclass(frozen=True, eq=False)
class Standpoint:
    """The speaker's seat, and its own belief about the cards, as K cases."""

    seat: int
    werewolves: np.ndarray | None = None  # [K, n]: who ends with a Werewolf card
    on_wolf_team: np.ndarray | None = None  # [K]: whether the speaker does
    chances: np.ndarray | None = None  # [K]
    rules: Rules = Rules.PAPER
    tanner: np.ndarray | None = None  # [K, n]: who ends with the Tanner's card, if the deck has one

    def likeliest(self, cases: int) -> "Standpoint":
        """The same belief, cut down to so many cases."""
        if self.werewolves is None or self.on_wolf_team is None or self.chances is None:
            return self
        kept = np.argsort(-self.chances.round(6), kind="stable")[:cases]
        chances = self.chances[kept] / self.chances[kept].sum()
        return replace(
            self,
            werewolves=self.werewolves[kept],
            on_wolf_team=self.on_wolf_team[kept],
            chances=chances,
            tanner=None if self.tanner is None else self.tanner[kept],
        )

    @cached_property
    def fear_of_death(self) -> float:
        """From 1, down to -1 for a speaker who is sure to be the Tanner, and so wins by dying."""
        if self.tanner is None or self.chances is None:
            return 1.0
        return 1 - 2 * float(self.tanner[:, self.seat] @ self.chances)

    @cached_property
    def payoffs(self) -> np.ndarray:
        """[2**n]: the speaker's chance of winning, for each set of seats that might die."""
        return self.stakes.sum(0)

    @cached_property
    def stakes(self) -> np.ndarray:
        """[K, 2**n]: each case's part in `payoffs`."""
        if self.werewolves is None or self.on_wolf_team is None or self.chances is None:
            raise InputError("this objective needs the speaker's belief about the cards")
        n = self.werewolves.shape[1]
        dead = np.array(list(product((0, 1), repeat=n)))[:, ::-1]  # seat 0 is the lowest bit
        caught, anyone = dead @ self.werewolves.T > 0, dead.any(1, keepdims=True)
        in_play = self.werewolves.any(1)
        if self.rules is Rules.PAPER:
            village, wolves = caught, in_play & anyone & ~caught
        else:
            another = np.delete(dead, self.seat, 1).any(1, keepdims=True)  # as a Minion needs
            village, wolves = caught | ~(in_play | anyone), ~caught & (in_play | another)
        won = np.where(self.on_wolf_team, wolves, village)
        if self.tanner is not None:
            tanner_died, is_tanner = dead @ self.tanner.T > 0, self.tanner[:, self.seat]
            won = np.where(is_tanner, tanner_died, won & ~(tanner_died & (self.on_wolf_team > 0)))
        return (won * self.chances).T


Objective = Callable[[np.ndarray, Standpoint], np.ndarray]


def over_cases(beliefs: np.ndarray, me: Standpoint) -> np.ndarray:
    """Beliefs [batch, n, n], from those or from beliefs [batch, n, n, K] for each case."""
    return beliefs @ me.chances if beliefs.ndim == 4 else beliefs


def suspicion(beliefs: np.ndarray, me: Standpoint) -> np.ndarray:
    """The paper's reward: minus the suspicion that the others hold of the speaker.

    A Tanner wants the opposite.
    """
    return me.fear_of_death * (beliefs[:, me.seat, me.seat] - beliefs[:, :, me.seat].sum(1))


def votes(beliefs: np.ndarray, me: Standpoint) -> np.ndarray:
    """Minus the number of votes that the speaker can expect. A Tanner wants the opposite."""
    return -me.fear_of_death * vote_forecast(beliefs)[:, :, me.seat].sum(1)


def team_win(beliefs: np.ndarray, me: Standpoint) -> np.ndarray:
    """The chance that the speaker's team wins, if the others vote by B and it votes its best."""
    return win_chances(beliefs, me).max(1)


def win_chances(beliefs: np.ndarray, me: Standpoint, samples: int = 64) -> np.ndarray:
    """[batch, n - 1]: that chance, for each of the others whom the speaker might vote for.

    Beliefs [batch, n, n, K] give the votes in each of the speaker's K cases. The chance is exact
    up to six seats. Past that, it is the mean over `samples` draws of the others' votes. It leaves
    out the Hunter's shot.
    """
    n, by_case = beliefs.shape[1], beliefs.ndim == 4
    others = [seat for seat in range(n) if seat != me.seat]
    payoffs = (me.stakes if by_case else me.payoffs[None]).astype(np.float32)  # [K or 1, 2**n]
    forecast = (beliefs if by_case else vote_forecast(beliefs)[..., None]).astype(np.float32).T
    if n <= MOST_ENUMERATED_SEATS:
        chances = np.ones((len(payoffs), 1, len(beliefs)), np.float32)
        for voter in others:
            row = np.ascontiguousarray(np.delete(forecast[:, :, voter], voter, 1))
            chances = (chances[:, :, None] * row[:, None]).reshape(len(payoffs), -1, len(beliefs))
        return (payoffs[:, _every_verdict(n, me.seat)].mT @ chances).sum(0).T
    # Every statement meets the same draws, so that chance does not favour one of them.
    draws = np.random.default_rng(0).random((samples, n - 1, 1))
    total = np.zeros((len(beliefs), n - 1))
    for case, payoff in zip(forecast, payoffs, strict=True):
        ballots = (case.T[:, None, others].cumsum(-1) < draws).sum(-1).clip(max=n - 1)
        total += payoff[verdicts(ballots, n, me.seat)].mean(1)
    return total


OBJECTIVES: dict[str, Objective] = {"suspicion": suspicion, "votes": votes, "win": team_win}


@cache
def _every_verdict(n: int, seat: int) -> np.ndarray:
    choices = [[s for s in range(n) if s != voter] for voter in range(n) if voter != seat]
    return verdicts(np.array(list(product(*choices))), n, seat)


def verdicts(ballots: np.ndarray, n: int, seat: int) -> np.ndarray:
    """From the others' votes [..., n - 1] to who dies, as bits, for each vote of this seat's."""
    # The seats come first here, since NumPy is slow to add along a short last axis.
    cast, seats = (
        ballots.reshape(-1, n - 1).T.astype(np.int8, order="C"),
        np.arange(n, dtype=np.int8),
    )
    own = np.delete(np.eye(n, dtype=np.int8), seat, 0)[..., None]
    tally = (cast == seats[:, None, None]).sum(1, dtype=np.int8) + own  # [own vote, target, ballot]
    dead = tally == np.maximum(tally.max(1, keepdims=True), 2)
    return (dead.astype(np.int16) << seats[:, None]).sum(1, dtype=np.int16).T.reshape(ballots.shape)
