"""From games to rows, and from rows to win rates with intervals."""

from collections.abc import Iterable

import pandas as pd

from multimind.game import GameRecord

MANY_FALLBACKS = 0.2  # a game, in which a seat makes four or five moves


def seat_rows(records: Iterable[GameRecord]) -> pd.DataFrame:
    """One row for each seat of each game. A draw counts as no win."""
    rows = []
    for record in records:
        outcome, n = record.replay(), len(record.players)
        rows += [
            (
                record.id,
                seat,
                (record.kinds or record.players)[seat],
                outcome.final[seat].team.value,
                int(outcome.won(seat)),
                (record.votes or ()).count(seat),
                (record.fallbacks or (0,) * n)[seat],
            )
            for seat in range(n)
        ]
    columns = ["game", "seat", "player", "team", "won", "votes_received", "fallbacks"]
    return pd.DataFrame(rows, columns=columns)


def fallback_warning(rows: pd.DataFrame) -> str:
    """Words of caution if any player made many fallback moves, and else nothing."""
    rates = rows.groupby("player", sort=False).fallbacks.mean()
    many = [f"{kind} {rate:.1f}" for kind, rate in rates.items() if rate > MANY_FALLBACKS]
    caution = "These results partly measure the fallbacks, and not the model. Fallback moves a game"
    return f"{caution}: {', '.join(many)}." if many else ""


def rate_interval(hits: pd.Series, clusters: pd.Series) -> tuple[float, float]:
    """A 95% interval for a rate whose trials come in clusters, such as the seats of a game.

    It is Wilson's, with as many independent trials as would give the clustered variance.
    """
    from statsmodels.stats.proportion import proportion_confint

    rate, n, groups = hits.mean(), len(hits), clusters.nunique()
    spread = ((hits - rate).groupby(clusters).sum() ** 2).sum()
    trials = groups
    if groups > 1 and spread > 1e-9:
        trials = min(rate * (1 - rate) * n**2 / spread * (groups - 1) / groups, n)
    low, high = proportion_confint(rate * trials, trials, method="wilson")
    return float(min(low, rate)), float(max(high, rate))


def standings(rows: pd.DataFrame, by: str | list[str] = "player") -> pd.DataFrame:
    """Wins, the win rate with its interval, and the mean votes received, for each group of rows."""

    def summarise(seats: pd.DataFrame) -> pd.Series:
        low, high = rate_interval(seats.won, seats.game)
        counts = {"seats": len(seats), "wins": seats.won.sum()}
        rates = {"win_rate": seats.won.mean(), "low": low, "high": high}
        rest = {"votes_received": seats.votes_received.mean(), "fallbacks": seats.fallbacks.sum()}
        return pd.Series(counts | rates | rest)

    columns = ["game", "won", "votes_received", "fallbacks"]
    table = rows.groupby(by, sort=False)[columns].apply(summarise).reset_index()
    return table.astype({"seats": int, "wins": int, "fallbacks": int})
