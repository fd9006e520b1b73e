"""What a speaker may want. Each maps beliefs [batch, n, n] to rewards [batch]; more is better."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import product

import numpy as np

from multimind.game import InputError, Rules, vote_forecast
from multimind.planner.tallies import deaths, expected_stakes, verdicts_by_tally

MOST_ENUMERATED_SEATS = 6
MOST_TALLIED_SEATS = 8
SAMPLED_VOTES = 64


@dataclass(frozen=True, eq=False)
class Standpoint:
    """The speaker's seat, and its own belief about the cards, as K cases."""

    seat: int
    werewolves: np.ndarray | None = None  # [K, n]: who ends with a Werewolf card
    on_wolf_team: np.ndarray | None = None  # [K]: whether the speaker does
    chances: np.ndarray | None = None  # [K]
    rules: Rules = Rules.PAPER
    tallied: bool = False  # whether to count exactly at seven and eight seats, and not to sample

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
        )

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
            village, wolves = caught | ~(in_play | anyone), ~caught & (in_play | anyone)
        return (np.where(self.on_wolf_team, wolves, village) * self.chances).T

    @cached_property
    def stakes_by_tally(self) -> np.ndarray:
        """[K, own vote, one half's tally, the other half's]: `stakes`, by the votes cast."""
        n = self.stakes.shape[1].bit_length() - 1
        return self.stakes.astype(np.float32).take(verdicts_by_tally(n, self.seat), 1)


Objective = Callable[[np.ndarray, Standpoint], np.ndarray]


def over_cases(beliefs: np.ndarray, me: Standpoint) -> np.ndarray:
    """Beliefs [batch, n, n], from those or from beliefs [batch, n, n, K] for each case."""
    return beliefs @ me.chances if beliefs.ndim == 4 else beliefs


def suspicion(beliefs: np.ndarray, me: Standpoint) -> np.ndarray:
    """The paper's reward: minus the suspicion that the others hold of the speaker."""
    return beliefs[:, me.seat, me.seat] - beliefs[:, :, me.seat].sum(1)


def votes(beliefs: np.ndarray, me: Standpoint) -> np.ndarray:
    """Minus the number of votes that the speaker can expect."""
    return -vote_forecast(beliefs)[:, :, me.seat].sum(1)


def team_win(beliefs: np.ndarray, me: Standpoint) -> np.ndarray:
    """The chance that the speaker's team wins, if the others vote by B and it votes its best."""
    return win_chances(beliefs, me).max(1)


def win_chances(beliefs: np.ndarray, me: Standpoint) -> np.ndarray:
    """[batch, n - 1]: that chance, for each of the others whom the speaker might vote for.

    Beliefs [batch, n, n, K] give the votes in each of the speaker's K cases. The chance is exact
    up to six seats, or eight if `me.tallied`, and sampled past that.
    It leaves out the Tanner and the Hunter.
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
    if me.tallied and n <= MOST_TALLIED_SEATS:
        stakes = me.stakes_by_tally if by_case else me.stakes_by_tally.sum(0, keepdims=True)
        return expected_stakes(forecast, stakes, me.seat)
    # Every statement meets the same draws, so that chance does not favour one of them.
    draws = np.random.default_rng(0).random((SAMPLED_VOTES, n - 1, 1))
    total = np.zeros((len(beliefs), n - 1))
    for case, payoff in zip(forecast, payoffs, strict=True):
        ballots = (case.T[:, None, others].cumsum(-1) < draws).sum(-1).clip(max=n - 1)
        total += payoff[_verdicts(ballots, n, me.seat)].mean(1)
    return total


OBJECTIVES: dict[str, Objective] = {"suspicion": suspicion, "votes": votes, "win": team_win}


@cache
def _every_verdict(n: int, seat: int) -> np.ndarray:
    choices = [[s for s in range(n) if s != voter] for voter in range(n) if voter != seat]
    return _verdicts(np.array(list(product(*choices))), n, seat)


def _verdicts(ballots: np.ndarray, n: int, seat: int) -> np.ndarray:
    """From the others' votes [..., n - 1] to who dies, as bits, for each vote of this seat's."""
    return deaths(np.eye(n, dtype=np.int8)[ballots].sum(-2, dtype=np.int8), seat)
