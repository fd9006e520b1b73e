"""What a player may offer beyond its three moves. It offers one by having all of its members."""

from collections.abc import Collection, Sequence
from functools import cache
from pathlib import Path
from typing import Any, Protocol, TypeGuard, TypeVar

from multimind.game import Lapse, Role, Statement, Thought, Usage, View
from multimind.llm import Client

T = TypeVar("T")


class Suspects(Protocol):
    """It can be asked in private for its row of the belief matrix."""

    def suspicion(self, view: View) -> Sequence[float] | None: ...


class Admits(Protocol):
    """It can be asked for the row that it would admit to."""

    def stated(self, view: View) -> Sequence[float] | None: ...


class UsesModel(Protocol):
    """It rests on a file, whose hash a run has to keep."""

    def model_file(self, n_players: int) -> Path | None: ...


class RefusesCards(Protocol):
    """It would play these cards to lose, so no new table seats it with a deck that has one."""

    cannot_play: Collection[Role]


class AsksLLM(Protocol):
    """It is given the run's LLM before the night."""

    def connect(self, client: Client) -> None: ...


class KeepsAccounts(Protocol):
    """Once connected, it notes what it asked, spent, thought and failed at."""

    identity: str
    usage: Usage
    thoughts: list[Thought]
    lapses: list[Lapse]

    def connect(self, client: Client) -> None: ...


class Deliberates(Protocol):
    """It keeps the best statements of its last turn, with their rewards."""

    considered: list[tuple[Statement, float]]

    def think(self, view: View) -> Any: ...


def offers(player: object, extra: type[T]) -> TypeGuard[T]:
    """Whether the player has all the members of this protocol, with its methods callable."""
    for name, is_method in _members(extra):
        if not hasattr(player, name) or (is_method and not callable(getattr(player, name))):
            return False
    return True


@cache
def _members(extra: Any) -> list[tuple[str, bool]]:
    methods = [(name, True) for name in vars(extra) if not name.startswith("_")]
    return methods + [(name, False) for name in extra.__annotations__]
