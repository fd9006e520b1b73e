"""Paired experiments: one seat is varied, and the deals, seats and opponents stay."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from multimind.arena.rows import seat_rows
from multimind.arena.run import play_games
from multimind.arena.table import Table, table_size
from multimind.game import GameRecord, InputError
from multimind.players import Kind

MEASURES = ("won", "votes_received", "suspicion")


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
    kinds = seated(player, opponents, table_size(n_players, deck))
    table = Table(kinds, seed, rules, deck=deck or None, suspicion=True, setting=setting or None)
    played = play_games(
        table, games, workers=workers, out=out, scheduler=scheduler, progress=games > 50
    )
    return pd.DataFrame(arm_row(game, n % len(table.players)) for n, game in enumerate(played))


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
    if isinstance(opponents, str) or callable(opponents):
        return [player, *[opponents] * (n_players - 1)]
    if n_players not in (5, 1 + len(opponents)):
        raise InputError(f"{len(opponents)} opponents do not make a table of {n_players}")
    return [player, *opponents]


def arm_row(game: GameRecord, seat: int) -> dict[str, object]:
    """One seat's row of `play_arm`. `cards_claimed` counts the roles that it gave as its own."""
    said = [each for each in game.statements if each.speaker == seat]
    cards = {each.report.role for each in said if each.report}
    cards |= {a.role for each in said for a, to in each.acts or () if to == seat and a.role}
    outcome, last = game.replay(), game.suspicion[-1] if game.suspicion else ()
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


def compare(arm: pd.DataFrame, reference: pd.DataFrame) -> pd.DataFrame:
    """For each measure, `arm` less `reference` over the games that both played, by a paired t test.

    `low` and `high` bound the 95% interval. `detectable` is the smallest true difference that
    these games would have found four times in five.
    """
    from scipy import stats

    if arm.game.duplicated().any() or reference.game.duplicated().any():
        raise InputError("an arm has one row a game: compare two arms at a time")
    pairs = arm.merge(reference, on="game", suffixes=("", " then"))
    if len(pairs) < 2:
        raise InputError("these arms share fewer than two games: give both the same seed")
    rows = {}
    for measure in (name for name in MEASURES if f"{name} then" in pairs):
        change = (pairs[measure] - pairs[f"{measure} then"]).dropna()
        if len(change) > 1:
            mean, error, t = change.mean(), change.sem(), stats.t(len(change) - 1)
            rows[measure] = {
                "games": len(change),
                "arm": pairs[measure].mean(),
                "reference": pairs[f"{measure} then"].mean(),
                "difference": mean,
                "low": mean - t.ppf(0.975) * error,
                "high": mean + t.ppf(0.975) * error,
                "p": 2 * t.sf(abs(mean) / error) if error else float(mean == 0),
                "detectable": (t.ppf(0.975) + t.ppf(0.8)) * error,
            }
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("measure")
