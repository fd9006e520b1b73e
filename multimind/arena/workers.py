"""Where games are played: here, in local processes or threads, or on a Dask cluster."""

import sys
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import lru_cache, partial
from typing import Any, NamedTuple
from uuid import uuid4

import cloudpickle
from threadpoolctl import ThreadpoolController

from multimind.arena.processes import process_pool
from multimind.arena.table import Table
from multimind.extras import need
from multimind.game import GameRecord, InputError
from multimind.llm import Client
from multimind.own import loaded_files
from multimind.version import __version__

GAMES_A_TASK = 10
TASKS_A_WORKER = 4  # a short queue keeps memory flat
CONNECT_SECONDS = 10

PerGame = Callable[[Table, int], Any]  # from a table and the number of a game to its result


class Pool(NamedTuple):
    submit: Callable[[range], Any]  # gives a future of these games
    size: Callable[[], int]


def map_games(make: PerGame, table: Table, games: int, workers: int = 1) -> Iterator[Any]:
    """`make(table, number)` for each game in order, in so many processes."""
    if games < 1 or workers < 1:
        raise InputError(f"games and workers must be at least 1, not {games} and {workers}")
    for batch in in_order(table, table.pinned(), range(games), workers, None, None, make):
        yield from batch


def in_order(
    table: Table,
    pinned: Table,
    numbers: range,
    workers: int,
    llm: Client | None,
    scheduler: str | None,
    make: PerGame = Table.play,
) -> Generator[list[Any], None, None]:
    """The games in batches. One that ends before an earlier one waits its turn.

    This process plays the `pinned` table. Others are sent the `table`, and pin their own.
    """
    size = 1 if llm else GAMES_A_TASK
    tasks = (numbers[i : i + size] for i in range(0, len(numbers), size))
    if not numbers or (not scheduler and (workers == 1 or len(numbers) <= size)):
        yield from (_ask(pinned, llm, task) if llm else _play(make, pinned, task) for task in tasks)
        return
    place = _threads(pinned, workers, llm) if llm else _processes(make, table, workers)
    with _cluster(make, table, scheduler) if scheduler else place as pool:
        waiting: deque[Any] = deque()
        for task in tasks:
            waiting.append(pool.submit(task))
            if len(waiting) > TASKS_A_WORKER * pool.size():
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()


@contextmanager
def _threads(table: Table, workers: int, llm: Client) -> Iterator[Pool]:
    pool = ThreadPoolExecutor(workers)
    try:
        yield Pool(lambda task: pool.submit(_ask, table, llm, task), lambda: workers)
    finally:
        if sys.exception():
            llm.stop()
        pool.shutdown(cancel_futures=True)


@contextmanager
def _processes(make: PerGame, table: Table, workers: int) -> Iterator[Pool]:
    with process_pool(workers) as pool:
        payload = _payload(make, table)
        yield Pool(lambda task: pool.submit(_play_payload, payload, task), lambda: workers)


@contextmanager
def _cluster(make: PerGame, table: Table, address: str) -> Iterator[Pool]:
    """Dask gives a lost worker's games to another, and they come out the same."""
    distributed = need("distributed", "cluster", "--scheduler")
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address} ({error})") from None
    with client:
        if not client.nthreads():
            command = f"dask worker {address} --nthreads 1"
            print(f"Waiting for a worker. Start one with: {command}", file=sys.stderr)
        submit = partial(client.submit, _play_payload, _payload(make, table), pure=False)
        try:
            yield Pool(submit, lambda: max(sum(client.nthreads().values()), 1))
        except (distributed.KilledWorker, distributed.CancelledError, OSError) as error:
            raise InputError(f"the cluster at {address} gave up: {error}") from None


def _ask(table: Table, llm: Client, numbers: range) -> list[GameRecord]:
    return [table.play(number, llm) for number in numbers]


def _play(make: PerGame, table: Table, numbers: range) -> list[Any]:
    # More threads are no faster here, and round differently.
    with _thread_pools(len(sys.modules)).limit(limits=1):
        return [make(table, number) for number in numbers]


@lru_cache(maxsize=1)
def _thread_pools(modules: int) -> ThreadpoolController:
    """Finding them takes as long as a game, so it is done again only once `modules` has grown."""
    return ThreadpoolController()


def _payload(make: PerGame, table: Table) -> bytes:
    """The table for a worker, with any class from a notebook, and with what it has to match.

    Each run's payload is unlike any other, so that a cluster's workers read a user's files anew.
    """
    versions = _versions(table)
    for module in loaded_files():
        cloudpickle.register_pickle_by_value(module)
    return cloudpickle.dumps((make, table, versions, uuid4()))


def _versions(table: Table) -> dict[str, str]:
    models = {name: digest for name, digest in table.models().items() if not name.endswith(" code")}
    return models | {"multimind": __version__}


@lru_cache(maxsize=8)
def _unpack(payload: bytes) -> tuple[PerGame, Table]:
    make, table, wanted, _ = cloudpickle.loads(payload)  # from the run that we serve, never a file
    table = table.pinned()
    if other := [name for name, found in _versions(table).items() if wanted.get(name) != found]:
        raise InputError(f"a worker's copy of {other[0]} is not this machine's: install the same")
    return make, table


def _play_payload(payload: bytes, numbers: range) -> list[Any]:
    return _play(*_unpack(payload), numbers)
