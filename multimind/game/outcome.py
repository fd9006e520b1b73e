"""The vote: who dies and who wins."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from multimind.game.errors import IllegalMove
from multimind.game.roles import Role, Rules, Team, check_roles_exist

ABSTAIN = -1


@dataclass(frozen=True, slots=True)
class Outcome:
    """How a game ended. Only the paper's rules have draws; under the official, all can lose."""

    final: tuple[Role, ...]
    dead: tuple[int, ...]
    winners: tuple[Team, ...]
    draw: bool = False

    def won(self, seat: int) -> bool:
        """A player belongs to the team of the card that they hold at the end."""
        return self.final[seat].team in self.winners


def decide(final: Sequence[Role], votes: Sequence[int], rules: Rules) -> Outcome:
    """The outcome, given each seat's last card and its vote (a seat, or ABSTAIN)."""
    check_roles_exist(final, rules)
    tally = Counter(vote for vote in votes if vote != ABSTAIN)
    most = max(tally.values(), default=0)
    leaders = tuple(seat for seat in range(len(final)) if tally[seat] == most)
    if rules is Rules.PAPER:
        return _paper(tuple(final), leaders, most)
    for seat, vote in enumerate(votes):
        if vote == seat:
            raise IllegalMove(f"seat {seat} votes for itself, which the official rules forbid")
    return _official(tuple(final), leaders if most > 1 else (), votes)


def _paper(final: tuple[Role, ...], leaders: tuple[int, ...], most: int) -> Outcome:
    scattered = most == 1 and len(leaders) > 1
    dead = () if scattered else leaders
    if scattered or Role.WEREWOLF not in final:
        return Outcome(final, dead, (), draw=True)
    caught = any(final[seat] is Role.WEREWOLF for seat in dead)
    return Outcome(final, dead, (Team.VILLAGE if caught else Team.WEREWOLF,))


def _official(final: tuple[Role, ...], leaders: tuple[int, ...], votes: Sequence[int]) -> Outcome:
    shot = {votes[seat] for seat in leaders if final[seat] is Role.HUNTER} - {ABSTAIN}
    dead = tuple(sorted({*leaders, *shot}))
    lost = {final[seat] for seat in dead}
    if Role.WEREWOLF in final:
        village = Role.WEREWOLF in lost
        werewolves = not village
    else:
        village = not dead
        werewolves = Role.MINION in final and bool(lost - {Role.MINION})
    tanner = Role.TANNER in lost
    won = {Team.VILLAGE: village, Team.WEREWOLF: werewolves and not tanner, Team.TANNER: tanner}
    return Outcome(final, dead, tuple(team for team in Team if won[team]))
