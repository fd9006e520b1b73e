"""Many games: tables, workers, standings and recorded results."""

from multimind.arena.results import results
from multimind.arena.run import play_games, self_play
from multimind.arena.standings import rate_interval, seat_rows, standings
from multimind.arena.table import Table, play_out, play_until

__all__ = [
    "Table",
    "play_games",
    "play_out",
    "play_until",
    "rate_interval",
    "results",
    "seat_rows",
    "self_play",
    "standings",
]
