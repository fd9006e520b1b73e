"""From games to rows, and from rows to win rates with intervals."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping

import pandas as pd

from multimind.game import GameRecord

MANY_FALLBACKS = 0.2  # a game, in which a seat makes four or five moves
COLUMNS = ["game", "seat", "player", "team", "won", "votes_received", "fallbacks"]
STANDINGS = ["seats", "wins", "win_rate", "low", "high", "votes_received", "fallbacks"]


def seat_rows(records: Iterable[GameRecord]) -> pd.DataFrame:
    """One row for each seat of each game. A draw counts as no win."""
    return pd.DataFrame([row for record in records for row in _seats(record)], columns=COLUMNS)


def _seats(record: GameRecord) -> Iterator[tuple]:
    outcome, n = record.replay(), len(record.players)
    for seat in range(n):
        yield (
            record.id,
            seat,
            (record.kinds or record.players)[seat],
            outcome.final[seat].team.value,
            int(outcome.won(seat)),
            (record.votes or ()).count(seat),
            (record.fallbacks or (0,) * n)[seat],
        )


def fallback_warning(rows: pd.DataFrame) -> str:
    """Words of caution if any player of these rows or standings made many fallback moves."""
    players = rows.groupby("player", sort=False)
    rates = players.fallbacks.sum() / (players.seats.sum() if "seats" in rows else players.size())
    many = [f"{kind} {rate:.1f}" for kind, rate in rates.items() if rate > MANY_FALLBACKS]
    caution = "These results partly measure the fallbacks, and not the model. Fallback moves a game"
    return f"{caution}: {', '.join(many)}." if many else ""


def rate_interval(hits: pd.Series, clusters: pd.Series) -> tuple[float, float]:
    """A 95% interval for a rate whose trials come in clusters, such as the seats of a game.

    It is Wilson's, with as many independent trials as would give the clustered variance.
    """
    grouped = hits.groupby(clusters)
    return _wilson(Counter(zip(grouped.size(), grouped.sum(), strict=True)))


def _wilson(clusters: Mapping[tuple[int, int], int]) -> tuple[float, float]:
    """`clusters` says how many there are of each (trials, hits)."""
    from statsmodels.stats.proportion import proportion_confint

    groups, n = sum(clusters.values()), sum(size * count for (size, _), count in clusters.items())
    rate = sum(hits * count for (_, hits), count in clusters.items()) / n
    spread = sum((hits - rate * size) ** 2 * count for (size, hits), count in clusters.items())
    trials: float = groups
    if groups > 1 and spread > 1e-9:
        trials = min(rate * (1 - rate) * n**2 / spread * (groups - 1) / groups, n)
    low, high = proportion_confint(rate * trials, trials, method="wilson")
    return float(min(low, rate)), float(max(high, rate))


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
        games = ((dict(zip(COLUMNS, row, strict=True)) for row in _seats(game)) for game in rows)
    sums: dict[tuple, Counter] = defaultdict(Counter)
    clusters: dict[tuple, Counter] = defaultdict(Counter)
    for game in games:
        results = defaultdict(list)
        for seat in game:
            results[group := tuple(seat[key] for key in keys)].append(seat["won"])
            sums[group].update({name: seat[name] for name in COLUMNS[-3:]}, seats=1)
        for group, won in results.items():
            clusters[group][len(won), sum(won)] += 1
    table = [
        (*group, (seats := total["seats"]), total["won"], total["won"] / seats)
        + (*_wilson(clusters[group]), total["votes_received"] / seats, total["fallbacks"])
        for group, total in sums.items()
    ]
    return pd.DataFrame(table, columns=[*keys, *STANDINGS])
