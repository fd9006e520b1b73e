"""One game at a table of players."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from multimind.errors import one_of
from multimind.game import MOVES, Game, GameRecord, InputError, Matrix, Phase, Source, Team
from multimind.game.roles import CENTRE_CARDS
from multimind.game.settings import game_in_setting
from multimind.llm import Client, LLMError
from multimind.own import describe_error, forget_files
from multimind.paths import digest
from multimind.players import BayesPlayer, Kind, Player, kind_name, make_player
from multimind.players.asking import QUESTIONS, ask_everyone, check_cards, connect
from multimind.players.kinds import code_digest, recipe
from multimind.players.offers import AsksLLM, KeepsAccounts, UsesModel, offers
from multimind.reasoner.checkpoint import checkpoint_name

SEATINGS = ("rotate", "random", "teams")


@dataclass(frozen=True)
class Table:
    """The settings of a series of games. Game number i is fixed by these and by i alone.

    `players` has one kind for each seat: a name, or a class of your own. They move on a seat
    with every game, or with `seating="random"` each seat's kind is drawn from them, as in the
    paper. Tables with one seed get the same deals and seats, so they can be compared game by game.

    `setting` is one of the paper's: `hard` or `easy`, each one deal with one night, or
    `hard-shuffled`. `of_teams` seats one kind for the village and one for the Werewolves.
    """

    players: Sequence[Kind]
    seed: int = 0
    rules: str = "paper"
    rounds: int = 3
    deck: Sequence[str] | None = None
    seating: str = "rotate"
    suspicion: bool = False  # whether to record what each player believes after each statement
    setting: str | None = None
    n_players: int | None = None  # with random seating; by default, as many as there are kinds

    @classmethod
    def of_mix(cls, kinds: Sequence[Kind], n_players: int = 5, **table: Any) -> "Table":
        """Each seat's kind is drawn at random, from any number of kinds."""
        size = None if n_players == len(kinds) else n_players
        return cls(kinds, seating="random", n_players=size, **table)

    @property
    def size(self) -> int:
        return self.n_players or len(self.players)

    @classmethod
    def of_teams(cls, village: Kind, werewolves: Kind, n_players: int = 5, **table: Any) -> "Table":
        """Kinds go by the card held at dawn. Unless the night is fixed, `bayes` plays it first."""
        n = table_size(n_players, table.get("deck"))
        return cls([werewolves, *[village] * (n - 1)], seating="teams", **table)

    def __post_init__(self) -> None:
        if isinstance(self.players, str):
            raise InputError(f"players must be a list of kinds, not the text {self.players!r}")
        one_of(SEATINGS, self.seating, "seating")
        if not isinstance(self.seed, int | np.integer) or self.seed < 0:
            raise InputError(f"the seed must be a whole number from 0 up, not {self.seed!r}")
        if self.n_players and self.seating != "random":
            raise InputError("n_players is for random seating: otherwise give a kind for each seat")
        if self.seating == "teams" and len(set(map(kind_name, self.players[1:]))) > 1:
            raise InputError("teams are of one kind each: seat them with Table.of_teams")
        # A wrong kind, option or deck is refused before any game is played.
        check_cards(self._one_of_each(), self.deal(0)[0].deck)

    def deal(self, number: int) -> tuple[Game, list[Player], tuple[str, ...]]:
        """Game `number` with its players and their kinds. Only a fixed or teams' night is over."""
        n = self.size

        def stream(*key: int) -> np.random.SeedSequence:
            return np.random.SeedSequence([self.seed, number], spawn_key=key)

        cards = stream(0)
        if self.setting:
            game = game_in_setting(self.setting, n, self.deck, cards, self.rules, self.rounds)
        else:
            game = Game(n, deck=self.deck, rules=self.rules, rounds=self.rounds, seed=cards)
        order = [(seat - number) % n for seat in range(n)]
        if self.seating == "random":
            order = np.random.default_rng(stream(1)).integers(len(self.players), size=n).tolist()
        elif self.seating == "teams":
            play_until(
                game, [BayesPlayer(np.random.default_rng(stream(1, s))) for s in range(n)], 0
            )
            order = [0 if card.team is Team.WEREWOLF else 1 for card in game.cards]
        kinds = tuple(self.players[i] for i in order)
        rngs = (np.random.default_rng(stream(2 + seat)) for seat in range(n))
        return game, list(map(make_player, kinds, rngs)), tuple(map(kind_name, kinds))

    def play(self, number: int = 0, llm: Client | None = None) -> GameRecord:
        """Play game `number`. `llm` serves the players that need one."""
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

    def pinned(self) -> "Table":
        """The same table with its players' files read anew, so that no later edit reaches it."""
        forget_files()
        recipes = {kind_name(kind): recipe(kind) for kind in self._kinds()}
        return replace(self, players=[recipes[kind_name(kind)] for kind in self.players])

    def models(self, llm: Client | None = None) -> dict[str, str]:
        """A hash of each model, file and prompt that the players use, which a path cannot give."""
        found = {kind: digest(path) for kind, path in self.model_files().items()}
        found |= {f"{kind_name(k)} code": code for k in self._kinds() if (code := code_digest(k))}
        players = self._one_of_each()
        connect(players.values(), llm)
        return found | {
            f"{kind} asks": each.identity
            for kind, each in players.items()
            if offers(each, KeepsAccounts)
        }

    def model_files(self) -> dict[str, Path]:
        """The checkpoint of each kind that has one."""
        return {
            kind: path
            for kind, each in self._one_of_each().items()
            if offers(each, UsesModel) and (path := each.model_file(self.size))
        }

    def model_names(self) -> list[str]:
        """Those checkpoints as `results` takes them: by name, or if they have none by path."""
        return list(dict.fromkeys(map(checkpoint_name, self.model_files().values())))

    def _one_of_each(self) -> dict[str, Player]:
        rng = np.random.default_rng(0)
        return {kind_name(kind): make_player(kind, rng) for kind in self._kinds()}

    def _kinds(self) -> list[Kind]:
        named = {kind_name(kind): kind for kind in self.players}
        for kind in self.players:
            namesake = named[kind_name(kind)]
            if namesake != kind and code_digest(namesake) != code_digest(kind):
                raise InputError(f"two different players are called {kind_name(kind)}")
        return list(named.values())

    @property
    def needs_llm(self) -> bool:
        return any(offers(player, AsksLLM) for player in self._one_of_each().values())


def table_size(n_players: int = 5, deck: Sequence[str] | None = None) -> int:
    """`n_players`, unless that is left at five and the deck is for another number."""
    if n_players == 5 and deck and len(deck) not in (5, 8):
        return len(deck) - CENTRE_CARDS
    return n_players


def play_move(game: Game, player: Player) -> None:
    """Have a player make the game's next move, from its own view."""
    view = game.view(game.turn)
    if view.phase is Phase.NIGHT:
        game.act(view.seat, player.night(view))
    elif view.phase is Phase.DAY:
        game.say(player.speak(view))
    else:
        game.vote(view.seat, player.vote(view))


def play_until(game: Game, players: Sequence[Player], statements: int) -> None:
    """Play the night, and the day until that many statements have been made."""
    while game.phase is Phase.NIGHT:
        play_move(game, players[game.turn])
    while game.phase is Phase.DAY and len((view := game.view(game.turn)).statements) < statements:
        game.say(players[view.seat].speak(view))


def play_out(
    game: Game, players: Sequence[Player], suspicion: bool = False, **fields: Any
) -> GameRecord:
    """Play a game to its end, showing each player only its view. `fields` go in the record."""
    asked: dict[str, list[Matrix]] = {
        name: []
        for name, extra in QUESTIONS.items()
        if suspicion and any(offers(player, extra) for player in players)
    }
    play_until(game, players, 0)
    while game.phase is Phase.DAY:
        game.say(players[game.turn].speak(game.view(game.turn)))
        for name, matrices in asked.items():
            matrices.append(ask_everyone(game, players, name))
    for seat, player in enumerate(players):
        game.vote(seat, player.vote(game.view(seat)))
    labels: dict[str, Any] = {name: tuple(matrices) for name, matrices in asked.items()}
    return game.record(**labels | _accounts(players) | fields)


def _accounts(players: Sequence[Player]) -> dict[str, Any]:
    """What the LLM players thought, spent and failed at."""
    accounts = [player if offers(player, KeepsAccounts) else None for player in players]
    fallbacks = [sum(lapse.step in MOVES for lapse in a.lapses) if a else 0 for a in accounts]
    if not any(accounts):
        return {"fallbacks": tuple(fallbacks)}
    return {
        "source": Source.LLM,
        "fallbacks": tuple(fallbacks),
        "usage": tuple(each.usage if each else None for each in accounts),
        "thoughts": tuple(thought for each in accounts if each for thought in each.thoughts),
        "lapses": tuple(lapse for each in accounts if each for lapse in each.lapses),
    }
