"""Many games: tables, workers, standings and recorded results."""

from typing import TYPE_CHECKING

from multimind.arena.cost import Cost, estimate, rehearse
from multimind.arena.oracle import OracleTable
from multimind.arena.rates import rate_interval
from multimind.arena.table import Table, play_out, play_until, table_size
from multimind.extras import lazy_names

if TYPE_CHECKING:
    from multimind.arena.arms import arm_results, arm_row, arm_table, play_arm, play_teams
    from multimind.arena.comparing import compare, compare_arms
    from multimind.arena.examples import training_examples
    from multimind.arena.promises import promise, true_suspicion
    from multimind.arena.ranking import fallback_warning, standings
    from multimind.arena.rows import belief_rows, seat_rows, statement_rows
    from multimind.arena.run import play_games, self_play
    from multimind.results import announce, recorded, results

# A `Table` plays on NumPy alone. These need pandas or worker processes.
__getattr__ = lazy_names(
    __name__,
    {
        "arena.arms": "arm_results arm_row arm_table play_arm play_teams",
        "arena.comparing": "compare compare_arms",
        "arena.examples": "training_examples",
        "arena.promises": "promise true_suspicion",
        "arena.rows": "belief_rows seat_rows statement_rows",
        "arena.run": "play_games self_play",
        "arena.ranking": "fallback_warning standings",
        "results": "announce recorded results",
    },
)

__all__ = [
    "Cost",
    "OracleTable",
    "Table",
    "announce",
    "arm_results",
    "arm_row",
    "arm_table",
    "belief_rows",
    "compare",
    "compare_arms",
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
    "training_examples",
    "true_suspicion",
]
