"""Many games: tables, workers, standings and recorded results."""

from multimind.arena.arms import arm_row, compare, play_arm, play_teams
from multimind.arena.cost import Cost, estimate, rehearse
from multimind.arena.promises import promise, true_suspicion
from multimind.arena.rows import belief_rows, statement_rows
from multimind.arena.run import play_games, self_play
from multimind.arena.standings import fallback_warning, rate_interval, seat_rows, standings
from multimind.arena.table import Table, play_out, play_until, table_size
from multimind.extras import from_kit

__getattr__ = from_kit(
    __name__,
    {
        "contest": "grading.contest",
        "results": "results",
        "recorded": "results",
        "announce": "results",
    },
)

__all__ = [
    "Cost",
    "Table",
    "announce",
    "arm_row",
    "belief_rows",
    "compare",
    "contest",
    "estimate",
    "fallback_warning",
    "play_arm",
    "play_games",
    "play_out",
    "play_teams",
    "play_until",
    "promise",
    "rate_interval",
    "recorded",
    "rehearse",
    "results",
    "seat_rows",
    "self_play",
    "standings",
    "statement_rows",
    "table_size",
    "true_suspicion",
]
