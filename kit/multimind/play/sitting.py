"""One game with a person in it, saved after every move. `docs/formats.md` has the format."""

import re
import secrets
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import KW_ONLY, asdict, dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np

from multimind.formats import read_json, write_json
from multimind.game import (
    NAMES,
    Game,
    GameRecord,
    IllegalMove,
    InputError,
    Matrix,
    NightMove,
    Phase,
    Source,
    Statement,
    View,
    load_records,
    save_records,
)
from multimind.game.roles import check_table_size
from multimind.game.storage import plain, statement_from
from multimind.llm import Client
from multimind.perceiver.names import plain as plain_text
from multimind.perceiver.tagger import CARD_WORDS
from multimind.perceiver.typed import EVERYONE, HE, THEY, YOU, Understood, understand
from multimind.play.conversation import TALKERS, decide, has_last_word, vote_of
from multimind.play.heard import Heard, story_of
from multimind.play.speech import worded
from multimind.players import RandomPlayer, full_name, kind_name, make_player
from multimind.players.asking import ask_everyone, check_cards, connect
from multimind.players.emotions import mask_emotions
from multimind.players.kinds import split_name
from multimind.players.offers import AsksLLM, Deliberates, offers
from multimind.upgrades import retired_players, upgrade_setup

FORMAT = 3
PERSON = "person"
SUFFIX = ".game"
LONGEST_NAME = 30


@dataclass(frozen=True)
class Setup:
    """The seats and the deal are drawn from `seed`, which is a secret one unless you give it."""

    opponents: Sequence[str] = ("multimind-win", "multimind", "bayes", "cloned")
    name: str = ""  # by default, that of the seat
    seed: int = field(default_factory=lambda: secrets.randbelow(2**53))
    rules: str = "paper"
    rounds: int = 3
    deck: Sequence[str] | None = None
    emotions: bool = True  # off, nobody's face or tone reaches anybody
    participant: str | None = None  # set in a study, where the opponents stay anonymous
    simulated: bool = False  # whether a program stands in for the person
    _: KW_ONLY
    guided: bool = False  # whether a guide explains each step
    replies: bool = True  # whether our simulated players answer questions and accusations
    # For an opponent's name, the player that it stood for when the game or the study began.
    full_names: Mapping[str, str] = field(default_factory=dict, compare=False)


class StaleGame(IllegalMove):
    """A move was made on a copy of a game that has gone on elsewhere."""


class DeletedGame(IllegalMove):
    """A move was made on a game whose file has been deleted, as when a participant withdraws."""


class Sitting:
    """Between calls it is always the person's move, or the game is over.

    With a `folder`, the game so far is kept there, and the finished one is a game record, which
    never changes. A move is refused if the game has gone on elsewhere since it was opened here.
    In a saved game, a successor takes the seat of a player that has since been `retired`.
    """

    def __init__(
        self, setup: Setup, folder: str | Path | None = None, llm: Client | None = None
    ) -> None:
        if not (setup.participant and setup.full_names):  # a study was checked when it began
            check_table(setup)
        self._deal(setup, llm)
        self.path = None if folder is None else Path(folder) / f"{self.id}{SUFFIX}"
        self._go_on()

    @classmethod
    def resume(cls, path: str | Path, llm: Client | None = None) -> "Sitting":
        """The agents think their moves through again, but the saved ones are what counts."""
        self = cls.__new__(cls)
        saved = read_saved(Path(path))
        try:
            self._deal(saved_setup(saved), llm)
            self.id, self.path = str(saved["id"]), Path(path)
            for move in saved["moves"]:
                if "suspicion" in move:
                    self._note(move["suspicion"])
                else:
                    self._replay(move)
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        except (KeyError, TypeError, ValueError, AttributeError, IndexError):
            raise InputError(f"{path}: the saved game is damaged") from None
        self._on_disk = saved["moves"]
        if self.retired and self.game.phase is Phase.OVER:  # only the record has what they believed
            with suppress(InputError, OSError, StopIteration):
                record = next(load_records(self.path.with_suffix(".jsonl")))
                self._beliefs = list(record.suspicion or self._beliefs)
        self._go_on()
        return self

    @property
    def view(self) -> View:
        """All that the person may know."""
        return self.game.view(self.seat)

    @property
    def name(self) -> str:
        """What it is asked for by: its file's name, which the user may have changed."""
        return self.path.stem if self.path else self.id

    @property
    def is_deleted(self) -> bool:
        """Whether it was saved, and its file is gone. It is then never written again."""
        return bool(self.path and self._on_disk is not None and not self.path.exists())

    @property
    def rating(self) -> list[float] | None:
        """The weights that the person last gave to `suspect`."""
        return next((move["suspicion"] for move in self._moves[::-1] if "suspicion" in move), None)

    @property
    def is_stale(self) -> bool:
        """Whether the saved game is no longer the one that was last read or written here."""
        if self.path is None or not self.path.exists():
            return False
        return read_saved(self.path).get("moves") != self._on_disk

    @property
    def succeeded(self) -> list[int]:
        """The seats of retired players in which a successor has moved, or is still to."""
        moved = {move["successor"] for move in self._moves if "successor" in move}
        return [seat for seat in self.retired if seat in moved or self.game.phase is not Phase.OVER]

    def act(self, move: NightMove) -> None:
        self._play({"night": move})

    def understand(self, text: str) -> Statement:
        """How the table would take these words. Correct it with `replace`, and then `say` it."""
        return self.hear(text).statement

    def hear(self, text: str) -> Understood:
        """That statement, and the words in it that name no player for certain."""
        talk, heard = self.view.statements, Heard(self.view)
        if re.fullmatch(r"\W*why\b[^.?]*\bme\W*", text, re.I):  # is for whoever last accused them
            charges = [
                n
                for (s, t), (_, n) in heard.sides.items()
                if t == self.seat and heard.accuses(s, t)
            ]
            talk = talk[: max(charges, default=len(talk)) + 1]
        before = [(said.speaker, said.text) for said in talk[-1:]]
        return [*understand([*before, (self.seat, text.strip())], self.view.players)][-1]

    def last_words(self) -> list[Statement]:
        """What the agents still have to answer, before the vote. Only the person hears it."""
        views = [self.game.view(seat) for seat in self.view.others if self.talks_back(seat)]
        return [
            self._spoken(Statement(view.seat), view)
            for view in views
            if has_last_word(self.players[view.seat], view, self.seat)
        ]

    def talks_back(self, seat: int) -> bool:
        kind = self.retired[seat].successor if seat in self.retired else self.kinds[seat]
        return (
            self.setup.replies and isinstance(kind, str) and split_name(kind)[0].lower() in TALKERS
        )

    def say(self, statement: Statement | str) -> None:
        if isinstance(statement, str):
            statement = self.understand(statement)
        if statement.speaker != self.seat or statement.acts is None:
            raise IllegalMove("say a statement of your own, as `understand` gives it")
        self._play({"say": statement})

    def suspect(self, weights: Sequence[float]) -> None:
        """Note in private how much the person suspects each seat. No player is told."""
        self._check_may_move()
        self._note(weights)
        self._save()

    def vote(self, target: int) -> None:
        self._play({"vote": [self.seat, target]})

    def record(self) -> GameRecord:
        source = Source.SIMULATED if self.setup.simulated else Source.PEOPLE
        known = {"kinds": self.kinds, "suspicion": tuple(self._beliefs), "source": source}
        return self.game.record(self.id, group=self.setup.participant, **known)

    def _deal(self, setup: Setup, llm: Client | None) -> None:
        self.game, self.kinds, seeds = deal(setup)
        self.setup = replace(setup, full_names=named_in_full(setup.opponents, setup.full_names))
        self.seat = self.kinds.index(PERSON)
        retired = retired_players(self.setup.full_names)
        self.retired = {s: retired[kind] for s, kind in enumerate(self.kinds) if kind in retired}
        agents = seated_as(self.kinds, self.setup.full_names)
        self.players = [
            RandomPlayer(rng) if seat == self.seat else make_player(agents[seat], rng)
            for seat, rng in enumerate(map(np.random.default_rng, seeds))
        ]
        connect(self.players, llm)
        self._llm = llm
        self.id = f"{datetime.now():%Y%m%d-%H%M%S}-{secrets.token_hex(3)}"
        # For each statement of a planner: what else it weighed, with the rewards.
        self.considered: dict[int, list[tuple[Statement, float]]] = {}
        self._moves: list[dict[str, Any]] = []
        self._on_disk: list[dict[str, Any]] | None = None  # the moves, as the file had them
        self._beliefs: list[Matrix] = []

    def _replay(self, move: dict[str, Any]) -> None:
        """Play a saved move. An agent who would not have said that takes on the story as told."""
        seat, thought = self.game.turn, {}
        is_inherited = seat in self.retired and "successor" not in move
        if seat != self.seat and "vote" not in move and not is_inherited:
            with self._asking():
                thought = self._decide()
        self._apply(move)
        if "say" not in move or seat == self.seat:
            return
        talk, player = self.view.statements, self.players[seat]
        if "say" not in thought or _gist(thought["say"]) != _gist(talk[-1]):
            self.considered.pop(len(talk) - 1, None)
            if hasattr(player, "story"):
                player.story = story_of(seat, talk)

    def _check_may_move(self) -> None:
        """A game that has a finished record is over, whatever its saved moves say."""
        has_record = self.path and self.path.with_suffix(".jsonl").exists()
        self._check_file()
        if has_record and self.game.phase is not Phase.OVER:
            raise StaleGame("this game has gone on in another window")

    def _check_file(self) -> None:
        if self.is_deleted:
            raise DeletedGame("that game is no longer among the saved ones")
        if self.is_stale:
            raise StaleGame("this game has gone on in another window")

    def _play(self, move: dict[str, Any]) -> None:
        self._check_may_move()
        self._apply(move, self.seat)
        self._go_on()

    def _go_on(self) -> None:
        """Let the agents move. They vote after the person, so that no vote is there to be seen."""
        self._save()
        while (phase := self.game.phase) is not Phase.OVER:
            if phase is Phase.VOTE:
                persons_move = not any("vote" in move for move in self._moves)
            else:
                persons_move = self.game.turn == self.seat
            if persons_move:
                return
            mark = {"successor": self.game.turn} if self.game.turn in self.retired else {}
            with self._asking():
                self._apply(self._decide() | mark)
                self._save()
        if self.path and not self.path.with_suffix(".jsonl").exists():
            save_records([self.record()], self.path.with_suffix(".jsonl"))

    @contextmanager
    def _asking(self) -> Iterator[None]:
        """An LLM may quote the person, so its replies are deleted with the game, even late ones."""
        if self._llm is None:
            yield
            return
        try:
            with self._llm.ledger.labelling(self.id):
                yield
        finally:
            if self.is_deleted:
                self._llm.ledger.forget([self.id])

    def _decide(self) -> dict[str, Any]:
        view = self.game.view(self.game.turn)
        player = self.players[view.seat]
        if view.phase is Phase.NIGHT:
            return {"night": player.night(view)}
        if view.phase is Phase.VOTE:
            vote = vote_of(player, view) if self.talks_back(view.seat) else player.vote(view)
            return {"vote": [view.seat, vote]}
        statement = plan = player.speak(view)
        if self.talks_back(view.seat):
            statement = self._spoken(plan, view)
            if statement.report not in (None, plan.report):  # which it must keep to from now on
                player.story = statement.report  # type: ignore[attr-defined]
        if not (statement.face or statement.tone):  # or it would stand out from those who show some
            own = np.random.default_rng([self.setup.seed, len(view.statements)])
            statement = mask_emotions("random", statement, own)
        if offers(player, Deliberates):
            self.considered[len(view.statements)] = player.considered
        return {"say": statement}

    def _spoken(self, plan: Statement, view: View) -> Statement:
        """In a study, where the words should differ only as the acts do, a reason needs a "why"."""
        player = self.players[view.seat]
        said = decide(plan, player, view, self.seat)
        return worded(said, player, view, self.seat, explains=not self.setup.participant)

    def _apply(self, move: dict[str, Any], seat: int | None = None) -> None:
        """Play a move, given as objects or as it was saved."""
        game = self.game
        if "night" in move:
            night = NightMove(**move["night"]) if isinstance(move["night"], dict) else move["night"]
            game.act(game.turn if seat is None else seat, night)
        elif "vote" in move:
            game.vote(*move["vote"])
        else:
            said = statement_from(move["say"]) if isinstance(move["say"], dict) else move["say"]
            channel = "both" if self.setup.emotions else "none"
            game.say(said := mask_emotions(channel, said, np.random.default_rng(0)))
            asked = [  # an LLM costs money, and a successor's beliefs are not the retired player's
                None if offers(player, AsksLLM) or place in self.retired else player
                for place, player in enumerate(self.players)
            ]
            self._beliefs.append(ask_everyone(game, asked, "suspicion"))
            move = move | {"say": said}
        self._moves.append(move)

    def _note(self, weights: Sequence[float]) -> None:
        row = np.array(weights, float)
        if row.shape != (len(self.kinds),) or not (row >= 0).all() or not 0 < row.sum() < np.inf:
            raise InputError("give each seat a weight from 0 up, and at least one above 0")
        if not self._beliefs or self.game.phase is Phase.OVER:
            raise IllegalMove("suspicion is noted between the first statement and the vote")
        rows = list(self._beliefs[-1])
        rows[self.seat] = tuple((row / row.sum()).round(4).tolist())
        self._beliefs[-1] = tuple(rows)
        self._moves.append({"suspicion": row.tolist()})

    def _save(self) -> None:
        if self.path is None or (self._on_disk and len(self._on_disk) == len(self._moves)):
            return
        self._check_file()
        saved = {"format": FORMAT, "id": self.id, "setup": asdict(self.setup)}
        write_json(self.path, saved | {"moves": self._moves}, default=plain)
        self._on_disk = read_saved(self.path)["moves"]


def deal(setup: Setup) -> tuple[Game, tuple[str, ...], list[np.random.SeedSequence]]:
    """The game before the night, the kind in each seat, and each seat's seed."""
    if isinstance(setup.opponents, str):
        raise InputError(f"opponents must be a list of kinds, not {setup.opponents!r}")
    if PERSON in setup.opponents:
        raise InputError("a table seats one person: the opponents are programs")
    if not isinstance(setup.seed, int | np.integer) or setup.seed < 0:
        raise InputError(f"the seed must be a whole number from 0 up, not {setup.seed!r}")
    kinds = [PERSON, *setup.opponents]
    check_table_size(len(kinds))
    cards, seating, *seeds = np.random.SeedSequence(setup.seed).spawn(2 + len(kinds))
    order = np.random.default_rng(seating).permutation(len(kinds)).tolist()
    seat, names = order.index(0), list(NAMES[: len(kinds)])
    if len(name := " ".join(setup.name.split())) > LONGEST_NAME:
        raise InputError(f"a name has at most {LONGEST_NAME} characters")
    if name:  # an agent who had that name takes the one that is now free
        names = [names[seat] if old.casefold() == name.casefold() else old for old in names]
        names[seat] = name
    game = Game(names, deck=setup.deck, rules=setup.rules, rounds=setup.rounds, seed=cards)
    return game, tuple(kinds[i] for i in order), seeds


def check_table(setup: Setup) -> None:
    """Raise InputError unless these opponents can begin a game with this deck."""
    deck, rng = deal(setup)[0].deck, np.random.default_rng(0)
    name = plain_text(setup.name)
    if CARD_WORDS.get(name) in deck or name in {"i", "me", *YOU, *HE, *THEY, *EVERYONE}:
        raise InputError(f"the table would mishear the name {setup.name.strip()!r}: take another")
    names = named_in_full(setup.opponents, setup.full_names)
    for reason, successor in retired_players(names).values():
        raise InputError(f"{reason}: seat another player, such as {successor}")
    players = {kind_name(kind): make_player(names.get(kind, kind), rng) for kind in setup.opponents}
    check_cards(players, deck)


def seated_as(kinds: Sequence[str], full_names: Mapping[str, str]) -> list[str]:
    """Who plays for each kind: the player that was stored, or a retired player's successor."""
    successors = {name: each.successor for name, each in retired_players(full_names).items()}
    return [successors.get(kind) or full_names.get(kind, kind) for kind in kinds]


def _gist(said: Statement) -> tuple[object, ...]:
    return set(said.acts or ()), said.report


def named_in_full(opponents: Sequence[str], known: Mapping[str, str]) -> dict[str, str]:
    """Each opponent's full name: the `known` one, or else the one that it has today."""
    names = (name for name in opponents if isinstance(name, str))  # a class cannot be stored
    return {name: known.get(name) or full_name(name, 1 + len(opponents)) for name in names}


def games_of(folder: str | Path, participant: str | None) -> list[Path]:
    """The saved games in a folder that have this participant's code, with the latest first."""
    found = []
    for path in Path(folder).glob(f"*{SUFFIX}"):
        try:
            theirs = read_saved(path)["setup"].get("participant")
        except (InputError, KeyError, AttributeError):
            theirs = None  # `resume` says what is wrong with it
        if theirs == participant:
            found.append(path)
    return sorted(found, key=lambda path: path.stat().st_mtime_ns, reverse=True)


def unfinished(folder: str | Path, participant: str | None = None) -> list[Path]:
    """The saved games in a folder that have not ended, with the latest first."""
    return [p for p in games_of(folder, participant) if not p.with_suffix(".jsonl").exists()]


def read_saved(path: Path) -> dict[str, Any]:
    return read_json(path, FORMAT, "a saved game")


def saved_setup(saved: dict[str, Any]) -> Setup:
    return Setup(**upgrade_setup(saved["setup"], saved["format"]))
