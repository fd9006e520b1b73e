"""Games as tables: a row for each seat, for each statement, or for each belief."""

from collections.abc import Iterable, Iterator
from typing import Any

import pandas as pd

from multimind.game import GameRecord
from multimind.players.signs import claim_in

SEAT = ["game", "seat", "player", "team", "won", "votes_received", "fallbacks", "dealt", "vote"]
STATEMENT = ["game", "turn", "seat", "player", "claim", "acts", "face", "tone", "text"]
BELIEF = ["game", "turn", "observer", "target", "suspicion"]


def seat_rows(records: Iterable[GameRecord]) -> pd.DataFrame:
    """One row for each seat of each game. A draw counts as no win, and `vote` is a seat or -1."""
    return pd.DataFrame([row for record in records for row in seats_of(record)], columns=SEAT)


def seats_of(record: GameRecord) -> Iterator[dict[str, Any]]:
    outcome, votes = record.replay(), record.votes or ()
    for seat, kind in enumerate(record.kinds or record.players):
        dealt = record.dealt[seat] if record.dealt else None
        yield {
            "game": record.id,
            "seat": seat,
            "player": kind,
            "team": outcome.final[seat].team.value,
            "won": int(outcome.won(seat)),
            "votes_received": votes.count(seat),
            "fallbacks": record.fallbacks[seat] if record.fallbacks else 0,
            "dealt": dealt.value if dealt else None,
            "vote": votes[seat],
        }


def statement_rows(records: Iterable[GameRecord]) -> pd.DataFrame:
    """One row for each statement. `turn` counts from 1, and `acts` reads `oppose:2 support:0`."""
    rows = []
    for game in records:
        for turn, said in enumerate(game.statements, 1):
            kind = (game.kinds or game.players)[said.speaker]
            acts = " ".join(f"{action}:{target}" for action, target in said.acts or ())
            about = (game.id, turn, said.speaker, kind, claim_in(said))
            rows.append((*about, acts, said.face, said.tone, said.text))
    return pd.DataFrame(rows, columns=STATEMENT)


def belief_rows(records: Iterable[GameRecord]) -> pd.DataFrame:
    """Each observer's private suspicion of each seat after each turn, where it was recorded."""
    rows = [
        (game.id, turn, observer, target, suspicion)
        for game in records
        for turn, matrix in enumerate(game.suspicion or (), 1)
        for observer, row in enumerate(matrix)
        for target, suspicion in enumerate(row or ())
    ]
    return pd.DataFrame(rows, columns=BELIEF)
