"""What a forecast is scored against. Both kinds of label are pairs of a player and its choice."""

from multimind.game import GameRecord, Source

Choices = list[tuple[int, int]]


def scored_votes(record: GameRecord) -> Choices:
    """(voter, target) for each vote for another. An LLM's vote never counts as a person's."""
    kinds = record.kinds if record.source is Source.PEOPLE else None
    return [vote for vote in record.cast_votes() if not kinds or kinds[vote[0]] != "llm"]


def top_suspects(record: GameRecord) -> list[Choices]:
    """After each statement, (observer, target) for each player with one sole top suspect."""
    return [
        [
            (observer, row.index(max(row)))
            for observer, row in enumerate(matrix)
            if row and row.count(max(row)) == 1 and row[observer] < max(row)
        ]
        for matrix in record.suspicion or ()
    ]
