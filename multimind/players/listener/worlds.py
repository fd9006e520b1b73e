"""Every way that the night could have gone, as arrays."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import combinations, permutations
from typing import Any

import numpy as np

from multimind.game import Report, Role, Team
from multimind.game.roles import CARDS
from multimind.players.listener.cases import Cases, by_guilt, group
from multimind.players.signs import guilty

IS_GUILTY = np.array([role.team is not Team.VILLAGE for role in Role])
PASS_RATE = 0.03  # the prior chance that a Robber or a Troublemaker does nothing
MOST_ENUMERATED_SEATS = 6
SAMPLES = 200_000
MOST_REMEMBERED = 2048  # stories, with the worlds in which they are true
MOST_CACHED_WORLDS = 50_000  # past this, only the cards of each night's worlds are kept

# A factor of a likelihood, as where it applies and its numbers. That is None, with a number for
# each case; a seat's report, for the worlds in which it is true, with one number or one for each
# case; or a slice of the worlds, with a number for each.
Factor = tuple[tuple[int, Report] | slice | None, Any]


@dataclass(frozen=True, eq=False)
class Worlds:
    """A set of W worlds. Cards are codes, and the last axis is always the world."""

    prior: np.ndarray  # [W]
    dealt: np.ndarray  # [seat, W]
    centre: np.ndarray  # [3 or 0, W], as dealt
    final: np.ndarray  # [seat, W]
    robbed: np.ndarray  # [W]: a bit for the seat that was robbed, or 0
    swapped: np.ndarray  # [W]: a bit for each seat that the Troublemaker swapped
    case: np.ndarray  # [W]: its number among the `cases`
    cases: Cases
    _true: dict[tuple[int, Report], np.ndarray] = field(default_factory=dict, init=False)

    def __len__(self) -> int:
        return len(self.prior)

    def where(self, keep: np.ndarray) -> "Worlds":
        """The worlds that a mask or an array of indices selects."""
        index = np.arange(len(self))[keep]
        names = ("prior", "dealt", "centre", "final", "robbed", "swapped", "case")
        return replace(self, **{name: getattr(self, name).take(index, -1) for name in names})

    @cached_property
    def normalised_prior(self) -> np.ndarray:
        return self.prior / self.prior.sum()

    @cached_property
    def ones(self) -> np.ndarray:
        return np.ones_like(self.prior)

    @cached_property
    def wolf(self) -> np.ndarray:
        """[seat, W]: 1 where the seat ends with a Werewolf card."""
        return (self.final == CARDS[Role.WEREWOLF]).astype(np.float32)

    @cached_property
    def wolf_team(self) -> np.ndarray:
        """[seat, W]: 1 where the seat ends on the Werewolves' team."""
        minion = self.final == CARDS[Role.MINION]
        return self.wolf + minion if minion.any() else self.wolf

    @cached_property
    def tanner(self) -> np.ndarray:
        """[seat, W]: 1 where the seat ends with the Tanner's card."""
        return (self.final == CARDS[Role.TANNER]).astype(np.float32)

    @cached_property
    def guilty(self) -> np.ndarray:
        """[seat, W]: 1 where the last card that the seat saw as its own was not the village's."""
        return self.cases.guilty.astype(np.float32).take(self._case_index, 1)

    @cached_property
    def _case_index(self) -> np.ndarray:
        return self.case.astype(np.intp)  # which indexing would otherwise do every time

    def by_guilt(self, seat: int, rate: tuple[float, float]) -> np.ndarray:
        """[W]: the first number where this seat is innocent, and the second where it is guilty."""
        return self.product([(None, by_guilt(self.cases, seat, rate))])

    def product(self, factors: Sequence[Factor]) -> np.ndarray:
        """[W]: the factors multiplied together, as a new array."""
        (_, of_cases), *others = gathered(factors)
        product = self.ones.copy() if of_cases is None else of_cases.take(self._case_index)
        for where, values in others:
            if isinstance(where, tuple):
                true = self.where_true(*where)
                product[true] *= values if type(values) is float else values[self._case_index[true]]
            else:
                product[where] *= values
        return product

    def if_true(self, seat: int, report: Report, speaker: int, odds: tuple[float, float]) -> Factor:
        """`odds` by the speaker's guilt, for the worlds that `agree` with this seat's report."""
        if seat == speaker and _says_last_card(report):
            return (seat, report), float(odds[guilty(report)])
        return (seat, report), by_guilt(self.cases, speaker, odds)

    def where_true(self, seat: int, report: Report) -> np.ndarray:
        """The indices of the worlds that `agree` with a report."""
        if (found := self._true.get((seat, report))) is None:
            if len(self._true) > MOST_REMEMBERED:
                self._true.clear()
            found = self._true[seat, report] = self.agree(seat, report).nonzero()[0]
        return found

    def agree(self, seat: int, report: Report) -> np.ndarray:
        """[W]: the worlds in which this report, made by this seat, is true."""
        role, seats, seen = report
        true = self.dealt[seat] == CARDS[role]
        if seats is not None and role in (Role.ROBBER, Role.TROUBLEMAKER):
            moved = self.robbed if role is Role.ROBBER else self.swapped
            true &= moved == sum(1 << s for s in set(seats))
        elif seats is not None and role in (Role.WEREWOLF, Role.MINION, Role.MASON):
            sought = CARDS[Role.MASON if role is Role.MASON else Role.WEREWOLF]
            for other, card in enumerate(self.dealt):
                if other != seat:
                    true &= (card == sought) == (other in seats)
        if role is Role.INSOMNIAC and seen:
            true &= self.final[seat] == CARDS[seen[0]]
        elif role in (Role.SEER, Role.ROBBER) and seats and seen:
            true &= self.dealt[seats[0]] == CARDS[seen[0]]
        elif role in (Role.SEER, Role.WEREWOLF) and seats == ():
            for card in set(seen):
                true &= self._in_centre(card) >= seen.count(card)
        return true

    def _in_centre(self, card: Role) -> np.ndarray:
        """[W]: how many of this card were dealt to the centre."""
        return np.add.reduce((self.centre == CARDS[card]).view(np.int8), dtype=np.int8)

    def night_likelihood(self, seat: int, night: Report) -> np.ndarray:
        """[W]: how likely a seat was to learn this at night, in any unit."""
        true = self.agree(seat, night)
        if not true.any():  # a sample can miss a rare night
            true = self.agree(seat, Report(night.role))
        likelihood = true.astype(np.float32)
        if night.seats == ():
            # A centre with two Villagers shows a Villager twice as often as a centre with one.
            for card, count in Counter(night.seen).items():
                ways = np.array([math.comb(held, count) for held in range(4)], np.float32)
                if (weighted := likelihood * ways.take(self._in_centre(card))).any():
                    likelihood = weighted
        return likelihood


def gathered(factors: Sequence[Factor]) -> list[Factor]:
    """The same factors, with all that go by cases multiplied into the first."""
    of_cases, others = None, []
    for where, values in factors:
        if where is not None:
            others.append((where, values))
        elif values is not None:
            of_cases = values if of_cases is None else of_cases * values
    return [(None, of_cases), *others]


def _says_last_card(report: Report) -> bool:
    """Whether a report says which card its teller last saw as its own."""
    if report.role is Role.ROBBER:
        return bool(report.seats and report.seen)
    return report.role is not Role.INSOMNIAC or bool(report.seen)


@lru_cache(maxsize=8)
def all_worlds(deck: tuple[Role, ...], n_players: int) -> Worlds:
    """Each deal with each choice of swaps: 35,700 worlds for the paper's deck.

    Past six seats there are millions, and a fixed sample stands in for them.
    """
    cards = np.array([CARDS[card] for card in deck], np.int8)
    rng = None if n_players <= MOST_ENUMERATED_SEATS else np.random.default_rng(0)
    if rng is None:
        orders = cards[np.array(list(permutations(range(len(deck)))), np.int8)]
        orders[:, n_players:].sort(axis=1)  # nobody can tell one order of the centre from another
        _, first, counts = np.unique(
            orders @ len(Role) ** np.arange(len(deck)), return_index=True, return_counts=True
        )
        deals, prior = orders[first], counts.astype(float)
    else:
        deals, prior = rng.permuted(np.tile(cards, (SAMPLES, 1)), axis=1), np.ones(SAMPLES)

    # A row is the deal, then the cards as they now lie, then the robbed and the swapped seats.
    size = len(deck)
    table = np.hstack([deals, deals, np.zeros((len(deals), 2), np.int16)])
    for role, column in ((Role.ROBBER, -2), (Role.TROUBLEMAKER, -1), (Role.DRUNK, None)):
        idle = (table[:, :n_players] != CARDS[role]).all(1)
        parts = [(table[idle], prior[idle])]
        for seat in range(n_players):
            rows = np.flatnonzero(table[:, seat] == CARDS[role])
            swaps, chances = _swaps(role, seat, n_players, size)
            drawn = rng.choice(len(swaps), len(rows), p=chances) if rng and len(rows) else None
            for k, (a, b) in enumerate(swaps):
                chosen = rows if drawn is None else rows[drawn == k]
                part = table[chosen]
                part[:, [size + a, size + b]] = part[:, [size + b, size + a]]
                if column:
                    part[:, column] = sum(1 << s for s in {a, b} - {seat})
                parts.append((part, prior[chosen] * (chances[k] if drawn is None else 1)))
        table, prior = np.vstack([p[0] for p in parts]), np.hstack([p[1] for p in parts])
    columns = np.ascontiguousarray(table.T)
    dealt, centre = np.split(columns[:size].astype(np.int8), [n_players])
    final = columns[size : size + n_players].astype(np.int8)
    robbed, swapped = columns[-2:].copy()
    prior = (prior / prior.sum()).astype(np.float32)
    cases, case = group(_guilty(dealt, final, robbed), final == CARDS[Role.WEREWOLF])
    return Worlds(prior, dealt, centre, final, robbed, swapped, case, cases)


def _guilty(dealt: np.ndarray, final: np.ndarray, robbed: np.ndarray) -> np.ndarray:
    """[seat, W]: whether the last card that the seat saw as its own was not the village's."""
    seen = np.where(dealt == CARDS[Role.INSOMNIAC], final, dealt)
    for seat, card in enumerate(dealt):
        seen = np.where((dealt == CARDS[Role.ROBBER]) & (robbed == 1 << seat), card, seen)
    return IS_GUILTY[seen]


def _swaps(role: Role, seat: int, n: int, size: int) -> tuple[list[tuple[int, int]], list[float]]:
    """The places that a role may swap, and their chances. A pass swaps a seat with itself."""
    others = [s for s in range(n) if s != seat]
    if role is Role.DRUNK:
        return [(seat, place) for place in range(n, size)], [1 / 3] * (size - n)
    pairs = [(seat, s) for s in others] if role is Role.ROBBER else list(combinations(others, 2))
    return [*pairs, (seat, seat)], [(1 - PASS_RATE) / len(pairs)] * len(pairs) + [PASS_RATE]


def worlds_seen_from(deck: tuple[Role, ...], n_players: int, seat: int, night: Report) -> Worlds:
    """The worlds that agree with what one seat learned at night."""
    known = _seen_from(deck, n_players, seat, night)
    return known if len(all_worlds(deck, n_players)) <= MOST_CACHED_WORLDS else replace(known)


@lru_cache(maxsize=1024)
def _seen_from(deck: tuple[Role, ...], n_players: int, seat: int, night: Report) -> Worlds:
    worlds = all_worlds(deck, n_players)
    likelihood = worlds.night_likelihood(seat, night)
    known = worlds.where(possible := np.flatnonzero(likelihood > 0))
    known.prior[:] *= likelihood[possible]
    return known


@lru_cache(maxsize=8)
def some_worlds(deck: tuple[Role, ...], n_players: int, size: int = 5_000) -> Worlds:
    """A fixed sample, for a quick guess at what an onlooker would think."""
    worlds = all_worlds(deck, n_players)
    if len(worlds) <= size:
        return worlds
    return worlds.where(np.random.default_rng(0).choice(len(worlds), size, replace=False))
