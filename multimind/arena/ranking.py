"""From rows to win rates with intervals."""

from collections import Counter, defaultdict
from collections.abc import Iterable

import pandas as pd

from multimind.arena.rates import wilson
from multimind.arena.rows import seats_of
from multimind.game import GameRecord

MANY_FALLBACKS = 0.2  # a game, in which a seat makes four or five moves
STANDINGS = ["seats", "wins", "win_rate", "low", "high", "votes_received", "fallbacks"]


def fallback_warning(rows: pd.DataFrame) -> str:
    """Words of caution if any player of these rows or standings made many fallback moves."""
    players = rows.groupby("player", sort=False)
    rates = players.fallbacks.sum() / (players.seats.sum() if "seats" in rows else players.size())
    many = [f"{kind} {rate:.1f}" for kind, rate in rates.items() if rate > MANY_FALLBACKS]
    caution = "These results partly measure the fallbacks, and not the model. Fallback moves a game"
    return f"{caution}: {', '.join(many)}." if many else ""


def standings(
    rows: pd.DataFrame | Iterable[GameRecord], by: str | list[str] = "player"
) -> pd.DataFrame:
    """Wins, the win rate with its interval, and the mean votes received, for each group of rows.

    Given the games instead of their `seat_rows`, it keeps only sums, however many there are.
    """
    keys = [by] if isinstance(by, str) else by
    games: Iterable[Iterable[dict]]
    if isinstance(rows, pd.DataFrame):
        by_game = defaultdict(list)
        for row in rows.to_dict("records"):
            by_game[row["game"]].append(row)
        games = by_game.values()
    else:
        games = map(seats_of, rows)
    sums: dict[tuple, Counter] = defaultdict(Counter)
    clusters: dict[tuple, Counter] = defaultdict(Counter)
    for game in games:
        results = defaultdict(list)
        for seat in game:
            results[group := tuple(seat[key] for key in keys)].append(seat["won"])
            sums[group].update(
                {name: seat[name] for name in ("won", "votes_received", "fallbacks")}, seats=1
            )
        for group, won in results.items():
            clusters[group][len(won), sum(won)] += 1
    table = [
        (*group, (seats := total["seats"]), total["won"], total["won"] / seats)
        + (*wilson(clusters[group]), total["votes_received"] / seats, total["fallbacks"])
        for group, total in sums.items()
    ]
    return pd.DataFrame(table, columns=[*keys, *STANDINGS])
