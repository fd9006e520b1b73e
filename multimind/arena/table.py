"""One game at a table of players."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from multimind.game import MOVES, Game, GameRecord, InputError, Matrix, Phase, Source
from multimind.llm import Client, LLMError
from multimind.paths import digest
from multimind.players import Kind, Player, kind_name, make_player
from multimind.players.kinds import code_digest
from multimind.players.own import describe_error

SEATINGS = ("rotate", "random")


@dataclass(frozen=True)
class Table:
    """The settings of a series of games. Game number i is fixed by these and by i alone.

    `players` has one kind for each seat: a name, or a class of your own. They move on a seat
    with every game, or with `seating="random"` each seat's kind is drawn from them, as in the
    paper. Tables with one seed get the same deals and seats, so they can be compared game by game.
    """

    players: Sequence[Kind]
    seed: int = 0
    rules: str = "paper"
    rounds: int = 3
    deck: Sequence[str] | None = None
    seating: str = "rotate"
    suspicion: bool = False  # whether to record what each player believes after each statement

    def __post_init__(self) -> None:
        if isinstance(self.players, str):
            raise InputError(f"players must be a list of kinds, not the text {self.players!r}")
        if self.seating not in SEATINGS:
            raise InputError(f"unknown seating {self.seating!r}: choose from {', '.join(SEATINGS)}")
        if not isinstance(self.seed, int | np.integer) or self.seed < 0:
            raise InputError(f"the seed must be a whole number from 0 up, not {self.seed!r}")
        self._one_of_each()  # a wrong kind, option or deck is refused before any game is played
        self.deal(0)

    def deal(self, number: int) -> tuple[Game, list[Player], tuple[str, ...]]:
        """Game `number` before its night, with its players and their kinds."""
        n = len(self.players)
        cards, seating, *seats = np.random.SeedSequence([self.seed, number]).spawn(2 + n)
        game = Game(n, deck=self.deck, rules=self.rules, rounds=self.rounds, seed=cards)
        order = (np.arange(n) - number) % n
        if self.seating == "random":
            order = np.random.default_rng(seating).integers(n, size=n)
        kinds = tuple(self.players[i] for i in order.tolist())
        rngs = map(np.random.default_rng, seats)
        return game, list(map(make_player, kinds, rngs)), tuple(map(kind_name, kinds))

    def play(self, number: int = 0, llm: Client | None = None) -> GameRecord:
        """`llm` serves the players that need one."""
        game, players, kinds = self.deal(number)
        connect(players, llm)
        try:
            return play_out(game, players, self.suspicion, id=f"{self.seed}-{number}", kinds=kinds)
        except Exception as error:
            own = [kind_name(kind) for kind in self._kinds() if code_digest(kind)]
            if not own or isinstance(error, LLMError):
                raise
            cause = f"game {number}, with {', '.join(own)}: {describe_error(error)}"
            raise InputError(cause) from error

    def models(self, llm: Client | None = None) -> dict[str, str]:
        """What the players rest on. A path can stay the same while its model changes."""
        players, found = self._one_of_each(), {}
        connect(players.values(), llm)
        for spec, (kind, player) in zip(self._kinds(), players.items(), strict=True):
            if code := code_digest(spec):
                found[f"{kind} code"] = code
            if hasattr(player, "model_file"):
                found[kind] = digest(player.model_file(len(self.players)))
            if hasattr(player, "identity"):
                found[f"{kind} asks"] = player.identity
        return found

    def _one_of_each(self) -> dict[str, Player]:
        rng = np.random.default_rng(0)
        return {kind_name(kind): make_player(kind, rng) for kind in self._kinds()}

    def _kinds(self) -> list[Kind]:
        named = {kind_name(kind): kind for kind in self.players}
        for kind in self.players:
            if not isinstance(kind, partial) and named[kind_name(kind)] != kind:
                raise InputError(f"two different players are called {kind_name(kind)}")
        return list(named.values())

    @property
    def needs_llm(self) -> bool:
        return any(hasattr(player, "connect") for player in self._one_of_each().values())


def connect(players: Iterable[Player], llm: Client | None) -> None:
    """Give the LLM to the players that need one."""
    for player in players:
        if hasattr(player, "connect"):
            if llm is None:
                raise InputError("this table has LLM players: pass llm=Client(model_name)")
            player.connect(llm)


def play_until(game: Game, players: Sequence[Player], statements: int) -> None:
    """Play the night, and the day until that many statements have been made."""
    while game.phase is Phase.NIGHT:
        game.act(game.turn, players[game.turn].night(game.view(game.turn)))
    while game.phase is Phase.DAY and len((view := game.view(game.turn)).statements) < statements:
        game.say(players[view.seat].speak(view))


def play_out(
    game: Game, players: Sequence[Player], suspicion: bool = False, **fields: Any
) -> GameRecord:
    """Play a game to its end, showing each player only its view. `fields` go in the record."""
    rows: dict[str, list[Matrix]] = {"suspicion": [], "stated": []}
    asked = [name for name in rows if suspicion and any(hasattr(p, name) for p in players)]
    play_until(game, players, 0)
    while game.phase is Phase.DAY:
        game.say(players[game.turn].speak(game.view(game.turn)))
        for name in asked:
            rows[name].append(ask_everyone(game, players, name))
    for seat, player in enumerate(players):
        game.vote(seat, player.vote(game.view(seat)))
    labels: dict[str, Any] = {name: tuple(rows[name]) for name in asked}
    return game.record(**labels | _accounts(players) | fields)


def ask_everyone(game: Game, players: Sequence[Player], name: str) -> Matrix:
    """Each player's `suspicion` or `stated` row, where it has one."""
    askable = (getattr(player, name, None) for player in players)
    rows = (ask and ask(game.view(seat)) for seat, ask in enumerate(askable))
    return tuple(
        None if row is None else tuple((np.rint(np.multiply(row, 1e4)) / 1e4).tolist())
        for row in rows
    )


def _accounts(players: Sequence[Player]) -> dict[str, Any]:
    """What the LLM players thought, spent and failed at."""
    lapses = [getattr(player, "lapses", ()) for player in players]
    found: dict[str, Any] = {
        "fallbacks": tuple(sum(lapse.step in MOVES for lapse in each) for each in lapses)
    }
    if any(usage := tuple(getattr(player, "usage", None) for player in players)):
        thoughts = tuple(t for player in players for t in getattr(player, "thoughts", ()))
        found |= {"source": Source.LLM, "usage": usage, "thoughts": thoughts}
        found["lapses"] = tuple(lapse for each in lapses for lapse in each)
    return found
