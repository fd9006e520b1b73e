"""A class tournament in which the entries sit at the same tables."""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event
from typing import Any

import numpy as np
import pandas as pd
from multimind.grading.remote import MOST_OVERRUNS, Fault, Overrun, RemotePlayer
from tqdm.auto import tqdm

from multimind.arena import rate_interval
from multimind.game import Game, GameRecord, InputError, Phase
from multimind.players import Player, RandomPlayer, make_player

SEATS = 5
MOST_ROUNDS = 10  # the tables are drawn anew for each, and each starts every entry's process
FILLER = "bayes"


class Entry:
    """A file's player, which takes no further part once it has overrun too often."""

    def __init__(self, file: Path, seconds: float) -> None:
        self.name, self.remote = file.name, RemotePlayer(file, seconds)
        self.overruns, self.problem = 0, ""

    def start(self) -> None:
        try:
            if self.overruns < MOST_OVERRUNS:
                self.remote.start()
        except Fault as error:
            self.overruns, self.problem = MOST_OVERRUNS, str(error)


def head_to_head(
    files: Sequence[Path], games: int, seed: int, rules: str, seconds: float, workers: int
) -> pd.DataFrame:
    """Each entry plays at least `games` games, at tables of five. `bayes` fills the empty seats."""
    entries = [Entry(file, seconds) for file in files]
    rounds = min(MOST_ROUNDS, math.ceil(games / SEATS)) if len(entries) > SEATS else 1
    each = SEATS * math.ceil(games / rounds / SEATS)  # so that everyone has every seat
    rng, stopping, rows = np.random.default_rng(seed), Event(), []

    def sit(table: list[Entry | None], numbers: range) -> list[dict[str, Any]]:
        try:
            return [
                r for n in numbers if not stopping.is_set() for r in _game(table, seed, n, rules)
            ]
        finally:
            for entry in filter(None, table):
                entry.remote.stop()

    with ThreadPoolExecutor(workers) as pool:
        try:
            for first in tqdm(range(0, rounds * each, each), "playing", unit="round"):
                seats = [*entries, *[None] * (-len(entries) % SEATS)]
                seats = [seats[i] for i in rng.permutation(len(seats))]
                tables = [seats[i : i + SEATS] for i in range(0, len(seats), SEATS)]
                for found in pool.map(sit, tables, [range(first, first + each)] * len(tables)):
                    rows += found
        finally:
            stopping.set()
    by_player = pd.DataFrame(rows).groupby("player", sort=False)
    return pd.DataFrame(_standing(str(name), seats) for name, seats in by_player)


def _game(table: list[Entry | None], seed: int, number: int, rules: str) -> list[dict[str, Any]]:
    """Five games in a row have one deal, with the table moved on by a seat each time."""
    table = table[number % SEATS :] + table[: number % SEATS]
    deal = int(np.random.default_rng([seed, number // SEATS]).integers(2**62))
    game, dice = Game(SEATS, seed=deal, rules=rules), np.random.default_rng([deal, number])
    players: list[Player] = []
    problems = [""] * SEATS
    for seat, (entry, rng) in enumerate(zip(table, dice.spawn(SEATS), strict=True)):
        if entry:
            entry.start()
        if entry and entry.overruns >= MOST_OVERRUNS:
            problems[seat] = entry.problem
            players.append(RandomPlayer(rng))
        else:
            players.append(entry.remote(rng) if entry else make_player(FILLER, rng))
    while game.phase is not Phase.OVER:
        seat = game.turn
        try:
            _move(game, players[seat])
        except InputError as error:  # it has lost this game, and the others play on
            if not (entry := table[seat]):
                raise
            entry.overruns += isinstance(error, Overrun)
            problems[seat] = entry.problem = f"game {number}, {error}"
            players[seat] = RandomPlayer(dice)
    record: GameRecord = game.record()
    return [
        {"player": entry.name if entry else FILLER, "deal": deal, "problem": problems[seat]}
        | {"won": int(record.replay().won(seat) and not problems[seat])}
        for seat, entry in enumerate(table)
    ]


def _move(game: Game, player: Player) -> None:
    view = game.view(game.turn)
    if game.phase is Phase.NIGHT:
        game.act(view.seat, player.night(view))
    elif game.phase is Phase.DAY:
        game.say(player.speak(view))
    else:
        game.vote(view.seat, player.vote(view))


def _standing(name: str, rows: pd.DataFrame) -> dict[str, Any]:
    low, high = rate_interval(rows.won, rows.deal)
    problems = rows.problem[rows.problem != ""]
    found = {"player": name, "seats": len(rows), "wins": int(rows.won.sum())}
    found |= {"win_rate": rows.won.mean(), "low": low, "high": high}
    return found | {"faults": len(problems), "problem": next(iter(problems), ""), "note": ""}
