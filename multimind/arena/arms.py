"""Paired experiments: one seat is varied, and the deals, seats and opponents stay."""

import hashlib
import json
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from tqdm.auto import tqdm

from multimind.arena.oracle import OracleTable
from multimind.arena.rows import seat_rows
from multimind.arena.run import play_games
from multimind.arena.table import Table, play_out, play_until, table_size
from multimind.arena.workers import map_games
from multimind.game import GameRecord, InputError, Matrix
from multimind.players import Kind, kind_name
from multimind.players.asking import ask_everyone, connect
from multimind.players.kinds import code_digest, split_name
from multimind.players.names import short_name
from multimind.results import results


def play_arm(
    player: Kind,
    opponents: Kind | Sequence[Kind] = "bayes",
    games: int = 1000,
    *,
    seed: int = 0,
    rules: str = "paper",
    workers: int = 1,
    out: str | Path | None = None,
    scheduler: str | None = None,
    n_players: int = 5,
    deck: Sequence[str] | None = None,
    setting: str | None = None,
) -> pd.DataFrame:
    """A row for each game of `player` among others of one kind, or among a list of opponents.

    Arms with one seed are paired by the column `game`. `suspicion` is the opponents' mean true
    suspicion of the player when the talk ends, and is missing if they keep no beliefs.
    """
    table = arm_table(
        player, opponents, seed=seed, rules=rules, n_players=n_players, deck=deck, setting=setting
    )
    if out or scheduler or code_digest(player):  # whole records are kept, sent or looked over
        table = replace(table, suspicion=True)
        played = play_games(
            table, games, workers=workers, out=out, scheduler=scheduler, progress=games > 50
        )
        return pd.DataFrame(arm_row(game, n % table.size) for n, game in enumerate(played))
    return _arm_rows(table, games, workers)


def arm_results(
    arms: Mapping[str, Kind],
    opponents: Kind | Sequence[Kind] = "bayes",
    games: int = 1000,
    *,
    workers: int = 1,
    **table: Any,
) -> dict[str, pd.DataFrame]:
    """The rows of `play_arm` for each of these players, through `results`: recorded, or played now.

    An arm is known by who plays at which table, so chapters that ask for the same one share it.
    `table` has the options of `arm_table`.
    """
    return {
        label: _arm_result(arm_table(kind, opponents, **table), games, workers)
        for label, kind in arms.items()
    }


def _arm_result(table: Table, games: int, workers: int) -> pd.DataFrame:
    def play(games: int, **settings: Any) -> pd.DataFrame:
        return _arm_rows(table, games, workers)

    names = [short_name(kind, table.size) for kind in table.players]
    settings = {"players": names, "games": games, "seed": table.seed, "rules": table.rules}
    settings |= {"n_players": table.size, "deck": table.deck, "setting": table.setting}
    name = re.sub(r"\W+", "-", f"arm {names[0][:70]} among {names[1][:20]}")
    name += "-" + hashlib.sha256(json.dumps(settings).encode()).hexdigest()[:6]
    size = games / min(workers, os.cpu_count() or 1)
    return results(name, play, settings, tables=[table], size=size, sample={"games": 10})


def arm_table(
    player: Kind,
    opponents: Kind | Sequence[Kind] = "bayes",
    *,
    n_players: int = 5,
    deck: Sequence[str] | None = None,
    setting: str | None = None,
    **table: Any,
) -> Table:
    """The table of one player among opponents. `table` has its `seed` and `rules`.

    The opponents are one kind, a kind for each other seat, or kinds with commas between them,
    which are repeated to fill the table. A planner with `reasoner=oracle` gets an `OracleTable`.
    """
    kinds = seated(player, opponents, table_size(n_players, deck))
    kind_of_table = OracleTable if "oracle" in split_name(kind_name(player))[1].values() else Table
    return kind_of_table(kinds, deck=deck or None, setting=setting or None, **table)


def _arm_rows(table: Table, games: int, workers: int) -> pd.DataFrame:
    rows = map_games(_play_row, table, games, workers)
    return pd.DataFrame(list(tqdm(rows, "playing", games, unit="game", disable=games <= 50)))


def _play_row(table: Table, number: int) -> dict[str, object]:
    """The players are asked whom they suspect only once, when the talk ends."""
    game, players, _ = table.deal(number)
    connect(players, None)
    play_until(game, players, table.rounds * table.size)
    last = ask_everyone(game, players, "suspicion")
    record = play_out(game, players, id=f"{table.seed}-{number}")
    return _row(record, number % table.size, last)


def play_teams(
    village: Kind,
    werewolves: Kind,
    games: int = 1000,
    *,
    workers: int = 1,
    out: str | Path | None = None,
    **table: Any,
) -> pd.DataFrame:
    """A row for each team of each game: whether it won, and its seats' mean votes received.

    `table` has the other settings of `Table.of_teams`, such as `seed` and `setting`. One team's
    rows can be given to `compare`.
    """
    teams = Table.of_teams(village, werewolves, **table)
    seats = seat_rows(play_games(teams, games, workers=workers, out=out, progress=games > 50))
    by_team = seats.groupby(["game", "team"], sort=False, as_index=False)
    return by_team.agg(won=("won", "max"), votes_received=("votes_received", "mean"))


def seated(player: Kind, opponents: Kind | Sequence[Kind], n_players: int = 5) -> list[Kind]:
    if isinstance(opponents, str):
        return [player, *islice(cycle(map(str.strip, opponents.split(","))), n_players - 1)]
    if callable(opponents):
        return [player, *[opponents] * (n_players - 1)]
    if n_players not in (5, 1 + len(opponents)):
        raise InputError(f"{len(opponents)} opponents do not make a table of {n_players}")
    return [player, *opponents]


def arm_row(game: GameRecord, seat: int) -> dict[str, object]:
    """One seat's row of `play_arm`. `cards_claimed` counts the roles that it gave as its own."""
    return _row(game, seat, game.suspicion[-1] if game.suspicion else ())


def _row(game: GameRecord, seat: int, last: Matrix) -> dict[str, object]:
    said = [each for each in game.statements if each.speaker == seat]
    cards = {each.report.role for each in said if each.report}
    cards |= {a.role for each in said for a, to in each.acts or () if to == seat and a.role}
    outcome = game.replay()
    held = [row[seat] for other, row in enumerate(last) if row and other != seat]
    return {
        "game": game.id,
        "seat": seat,
        "dealt": str((game.dealt or outcome.final)[seat]),
        "team": outcome.final[seat].team.value,
        "won": int(outcome.won(seat)),
        "votes_received": (game.votes or ()).count(seat),
        "suspicion": round(float(np.mean(held)), 3) if held else np.nan,
        "cards_claimed": len(cards),
    }
