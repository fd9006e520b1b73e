"""What a table's players believe and do in a few fixed games, so that a change to them shows.

A search breaks its near ties by the machine's rounding, so its own games would not repeat
elsewhere. Here the belief model is only asked about fixed plans, and the search runs on a stand-in
whose beliefs are exact. The numbers then repeat within rounding, and the moves repeat exactly.
"""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Protocol

import numpy as np

from multimind.game import Game, Phase, Statement, View
from multimind.planner import Decision, plan
from multimind.planner.unordered import Acts, Indexes
from multimind.players import Kind, Player
from multimind.players.offers import Suspects, offers

GAMES = 5
PLANS = 8  # scored at each turn of a planner
ROUNDING = 2e-4  # how far a sum of float32 numbers may differ between machines


class Seating(Protocol):
    """What `results` needs of a `Table`."""

    @property
    def players(self) -> Sequence[Kind]: ...

    @property
    def needs_llm(self) -> bool: ...

    def deal(self, number: int) -> tuple[Game, list[Player], tuple[str, ...]]: ...

    def play(self, number: int) -> Any: ...

    def model_names(self) -> list[str]: ...


def probe(table: Seating) -> dict[str, list[float]]:
    """For each game: a sum of its players' beliefs, one of its rewards, and a hash of its moves."""
    found = defaultdict(list)
    for number in range(GAMES):
        for what, numbers in _watch(*table.deal(number)[:2]).items():
            weights = np.cos(np.arange(len(numbers)))  # unequal, as a row of beliefs sums to one
            found[what].append(round(float(weights @ numbers), 5))
    return dict(found)


def difference(now: Mapping[str, list[float]], then: Mapping[str, list[float]]) -> str:
    """What differs between two probes by more than rounding, or nothing."""
    for what, numbers in then.items():
        if what not in now or not np.allclose(now[what], numbers, rtol=0, atol=ROUNDING):
            return what
    return ""


def _watch(game: Game, players: Sequence[Any]) -> dict[str, list[float]]:
    seen: dict[str, list[float]] = {"beliefs": [], "rewards": []}
    for player in players:
        if hasattr(player, "problem") and hasattr(player, "solve"):
            player.problem = partial(_exact_problem, player.problem, seen)
    moves: list[object] = []
    while game.phase is Phase.NIGHT:
        game.act(game.turn, players[game.turn].night(game.view(game.turn)))
    while game.phase is Phase.DAY:
        game.say(said := players[game.turn].speak(game.view(game.turn)))
        moves += [_gist(said), said.report]
    for seat, player in enumerate(players):
        view = game.view(seat)
        if offers(player, Suspects) and (row := player.suspicion(view)) is not None:
            seen["beliefs"] += list(row)
        game.vote(seat, vote := player.vote(view))
        moves += [vote, view.night]
    outcome = game.record().replay()
    moves += [int(outcome.won(seat)) for seat in range(len(players))]
    return seen | {"moves": [zlib.crc32(repr(moves).encode()) % 10**6]}


def _exact_problem(real: Any, seen: dict[str, list[float]], view: View) -> Decision:
    """Note what the model makes of some random plans, and then put the stand-in in its place."""
    problem: Decision = real(view)
    tree = plan(problem, np.random.default_rng(0), search="random", budget=PLANS)
    if problem.belief.ndim == 2:  # with one for each case, rounding decides the order of the cases
        seen["beliefs"] += problem.belief.ravel().tolist()
    seen["rewards"] += [reward for _, reward in tree.trace]
    stand_in = _StandIn(len(view.players), getattr(problem.cache, "reads_emotions", True))
    cache = stand_in if hasattr(problem.cache, "after") else None  # so that it takes the same path
    return replace(problem, cache=cache, hear=stand_in.hear, belief=stand_in.belief)


class _StandIn:
    """A belief model whose B is a hash of what is said."""

    def __init__(self, n: int, reads_emotions: bool) -> None:
        self.belief, self.reads_emotions = np.eye(n), reads_emotions

    def hear(self, statements: Sequence[Statement]) -> np.ndarray:
        return self._beliefs(map(_gist, statements))

    def after(
        self, claims: Acts, acts: Acts, plans: Sequence[Indexes], face: int, tone: int
    ) -> np.ndarray:
        return self._beliefs(
            f"{len(claims)} {sorted(map(int, plan))} {face} {tone}" for plan in plans
        )

    def _beliefs(self, texts: Iterable[str]) -> np.ndarray:
        codes, n = np.array([zlib.crc32(text.encode()) for text in texts]), len(self.belief)
        scores = 1.0 + codes[:, None, None] % (1000 + np.arange(n * n).reshape(n, n))
        return scores / scores.sum(-1, keepdims=True)


def _gist(said: Statement) -> str:
    acts = " ".join(f"{action}:{target}" for action, target in said.acts or ())
    return f"{acts} {said.face} {said.tone}"
