"""The night: who wakes, what they may do, and what they learn."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations

from multimind.game.errors import IllegalMove
from multimind.game.roles import CARDS, Role, Rules
from multimind.game.statement import Report


@dataclass(frozen=True, slots=True)
class NightMove:
    """The seats and the centre cards (0 to 2) that a player touches. Neither is a pass."""

    seats: tuple[int, ...] = ()
    centre: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "seats", tuple(sorted(self.seats)))
        object.__setattr__(self, "centre", tuple(sorted(self.centre)))


PASS = NightMove()


class Night:
    """The cards on the table, moved by each player in waking order."""

    def __init__(self, dealt: Sequence[Role], centre: Sequence[Role], rules: Rules) -> None:
        self.dealt, self.dealt_centre, self.rules = tuple(dealt), tuple(centre), rules
        self.cards, self.centre = list(dealt), list(centre)
        self.moves: dict[int, NightMove] = {}
        self.known = [Report(role) for role in dealt]
        self._asleep = sorted(range(len(dealt)), key=lambda seat: CARDS[dealt[seat]])
        self.options: tuple[NightMove, ...] = ()
        self._wake()

    @property
    def turn(self) -> int | None:
        """The seat with a choice to make among `options`, or None at dawn."""
        return self._asleep[0] if self._asleep else None

    def play(self, move: NightMove, *, recorded: bool = False) -> None:
        """The authors' engine lets a Troublemaker swap its own card, so a `recorded` one may."""
        seat = self._asleep[0]
        role = self.dealt[seat]
        own_swaps = (NightMove((seat, other)) for other in range(len(self.cards)) if other != seat)
        is_own_swap = recorded and role is Role.TROUBLEMAKER and move in own_swaps
        if move not in self.options and not is_own_swap:
            raise IllegalMove(f"the {role.title()} in seat {seat} cannot play {move!r}")
        seen: tuple[Role, ...] = ()
        if role in (Role.SEER, Role.WEREWOLF):
            seen = (*(self.cards[s] for s in move.seats), *(self.centre[c] for c in move.centre))
        elif role is Role.ROBBER and move.seats:
            self._swap(seat, move.seats[0])
            seen = (self.cards[seat],)
        elif role is Role.TROUBLEMAKER and move.seats:
            self._swap(*move.seats)
        elif role is Role.DRUNK:
            place = move.centre[0]
            self.cards[seat], self.centre[place] = self.centre[place], self.cards[seat]
        self.moves[seat] = move
        self.known[seat] = Report(role, move.seats, seen)
        self._asleep.pop(0)
        self._wake()

    def _swap(self, a: int, b: int) -> None:
        self.cards[a], self.cards[b] = self.cards[b], self.cards[a]

    def _wake(self) -> None:
        """Wake players, and show them what they see, until one has a choice to make."""
        self.options = ()
        while self._asleep:
            seat = self._asleep[0]
            role = self.dealt[seat]
            if role in (Role.WEREWOLF, Role.MINION, Role.MASON):
                sought = Role.MASON if role is Role.MASON else Role.WEREWOLF
                found = (s for s, card in enumerate(self.dealt) if card is sought and s != seat)
                self.known[seat] = Report(role, tuple(found))
            elif role is Role.INSOMNIAC:
                self.known[seat] = Report(role, None, (self.cards[seat],))
            may_look = self.rules is Rules.OFFICIAL and not self.known[seat].seats
            self.options = _choices(role, seat, len(self.dealt), len(self.centre), may_look)
            if self.options:
                return
            self._asleep.pop(0)


@cache
def _choices(role: Role, seat: int, n: int, n_centre: int, may_look: bool) -> tuple[NightMove, ...]:
    """A seat's night moves. `may_look` is whether a Werewolf may look at a centre card."""
    others, centre = [s for s in range(n) if s != seat], range(n_centre)
    match role:
        case Role.WEREWOLF if may_look:
            return (*(NightMove(centre=(c,)) for c in centre), PASS)
        case Role.SEER:
            pairs = (NightMove(centre=pair) for pair in combinations(centre, 2))
            return (*(NightMove((s,)) for s in others), *pairs, PASS)
        case Role.ROBBER:
            return (*(NightMove((s,)) for s in others), PASS)
        case Role.TROUBLEMAKER:
            return (*(NightMove(pair) for pair in combinations(others, 2)), PASS)
        case Role.DRUNK:
            return tuple(NightMove(centre=(c,)) for c in centre)
    return ()
