"""Cards, teams and decks."""

from collections import Counter
from collections.abc import Iterable
from enum import StrEnum
from functools import cached_property, lru_cache

from multimind.game.errors import InputError, member

MIN_PLAYERS, MAX_PLAYERS = 3, 10
CENTRE_CARDS = 3


class Rules(StrEnum):
    """`paper` is the authors' engine, and `official` is the boxed game."""

    PAPER = "paper"
    OFFICIAL = "official"


class Team(StrEnum):
    """Who wins together. The Minion is on the Werewolves' team."""

    VILLAGE = "village"
    WEREWOLF = "werewolf"
    TANNER = "tanner"


class Role(StrEnum):
    """The cards, in the order in which they wake. The last three sleep through the night."""

    WEREWOLF = "werewolf"
    MINION = "minion"
    MASON = "mason"
    SEER = "seer"
    ROBBER = "robber"
    TROUBLEMAKER = "troublemaker"
    DRUNK = "drunk"
    INSOMNIAC = "insomniac"
    VILLAGER = "villager"
    TANNER = "tanner"
    HUNTER = "hunter"

    @cached_property
    def team(self) -> Team:
        if self in (Role.WEREWOLF, Role.MINION):
            return Team.WEREWOLF
        return Team.TANNER if self is Role.TANNER else Team.VILLAGE


CARDS = {role: code for code, role in enumerate(Role)}  # as arrays have them, in waking order
OFFICIAL_ONLY = frozenset({Role.MINION, Role.TANNER, Role.HUNTER})

_BASE = (Role.WEREWOLF, Role.WEREWOLF, Role.SEER, Role.ROBBER, Role.TROUBLEMAKER, Role.VILLAGER)
PAPER_DECK = (*_BASE, Role.VILLAGER, Role.INSOMNIAC)
_MASONS = (*PAPER_DECK, Role.VILLAGER, Role.MASON, Role.MASON)
_DECKS = {
    3: _BASE,
    4: (*_BASE, Role.VILLAGER),
    5: PAPER_DECK,
    6: (*PAPER_DECK, Role.VILLAGER),
    7: (*PAPER_DECK, Role.MASON, Role.MASON),
    8: _MASONS,
    9: (*_MASONS, Role.DRUNK),
    10: (*_MASONS, Role.DRUNK, Role.VILLAGER),
}


def check_table_size(n_players: int) -> None:
    if not MIN_PLAYERS <= n_players <= MAX_PLAYERS:
        raise InputError(f"a game takes {MIN_PLAYERS} to {MAX_PLAYERS} players, not {n_players}")


def default_deck(n_players: int) -> tuple[Role, ...]:
    """The paper's deck for five, and a deck that is legal under both rule sets otherwise."""
    check_table_size(n_players)
    return _DECKS[n_players]


def check_roles_exist(cards: Iterable[Role], rules: Rules) -> None:
    if rules is Rules.PAPER and (extra := OFFICIAL_ONLY.intersection(cards)):
        raise InputError(f"the paper's rules have no {min(extra).title()}: use the official rules")


def check_deck(deck: Iterable[Role | str], n_players: int, rules: Rules) -> tuple[Role, ...]:
    """The deck as roles in waking order, or an error that says why it cannot be played."""
    check_table_size(n_players)
    cards = [card if type(card) is Role else member(Role, card) for card in deck]
    return _checked_deck(tuple(cards), n_players, rules)


@lru_cache(maxsize=64)
def _checked_deck(deck: tuple[Role, ...], n_players: int, rules: Rules) -> tuple[Role, ...]:
    cards = sorted(deck, key=CARDS.__getitem__)
    if len(cards) not in (n_players, n_players + CENTRE_CARDS):
        raise InputError(
            f"{n_players} players need {n_players + CENTRE_CARDS} cards "
            f"(or {n_players}, for a game with no centre), not {len(cards)}"
        )
    counts = Counter(cards)
    if not counts[Role.WEREWOLF]:
        raise InputError("the deck needs a Werewolf")
    if counts[Role.MASON] not in (0, 2):
        raise InputError(f"Masons come as a pair, and the deck has {counts[Role.MASON]}")
    for role, count in counts.items():
        if count > 1 and role not in (Role.WEREWOLF, Role.VILLAGER, Role.MASON):
            raise InputError(f"a deck has at most one {role.title()}, not {count}")
    if counts[Role.DRUNK] and len(cards) == n_players:
        raise InputError("the Drunk needs centre cards to swap with")
    check_roles_exist(cards, rules)
    return tuple(cards)
