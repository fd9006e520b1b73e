"""What a run with LLM players will cost, counted by rehearsing it."""

from collections.abc import Callable
from typing import NamedTuple

from multimind.arena.table import Table
from multimind.llm import Client, Rehearsal


class Cost(NamedTuple):
    """What a run asks of an LLM."""

    calls: int
    prompt_tokens: int
    completion_tokens: int

    def __str__(self) -> str:
        return (
            f"about {self.calls:,} calls, with {self.prompt_tokens:,} tokens in and "
            f"{self.completion_tokens:,} out"
        )


def rehearse(work: Callable[[Client], object], times: float = 1) -> Cost:
    """The cost of doing `work` so many times, if no reply has to be asked for again."""
    with Rehearsal() as client:
        work(client)
        return Cost(*(round(times * count) for count in client.usage))


def estimate(table: Table, games: int, rehearsals: int = 10) -> Cost:
    """The cost of a table's games. A model that thinks before it answers will use more tokens."""
    tried = max(min(games, rehearsals), 1)
    return rehearse(lambda client: [table.play(n, client) for n in range(tried)], games / tried)
