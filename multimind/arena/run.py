"""Many games: in worker processes, saved as they finish, and resumed if stopped."""

import json
import multiprocessing
import sys
from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import asdict
from itertools import islice
from pathlib import Path

from filelock import FileLock, Timeout
from threadpoolctl import threadpool_limits
from tqdm.auto import tqdm

from multimind.arena.table import Table
from multimind.game import GameRecord, InputError, load_records, to_json
from multimind.llm import Client

FORMAT = 1
GAMES_A_TASK = 10


def play_games(
    table: Table,
    games: int,
    *,
    workers: int = 1,
    out: str | Path | None = None,
    progress: bool = True,
    llm: Client | None = None,
) -> Iterator[GameRecord]:
    """Games 0 to `games` - 1, in order, and the same for any number of workers.

    With `out`, each is added to `out/games.jsonl`, and those already there are not played again.
    Workers are processes; or, for a table that waits on `llm`, games played at once in threads.
    """
    if games < 1 or workers < 1:
        raise InputError(f"games and workers must be at least 1, not {games} and {workers}")
    with ExitStack() as stack:
        done, file, llm = 0, None, llm if table.needs_llm else None
        models = table.models(llm)
        if out is not None:
            path = _claim(Path(out), table, models, stack)
            for record in islice(load_records(path), games):
                if record.id != f"{table.seed}-{done}":
                    raise InputError(f"{path}: game {record.id!r} is out of place in this run")
                done += 1
                yield record
            file = stack.enter_context(path.open("a", encoding="utf-8", newline="\n"))
        bar = tqdm(desc="playing", unit="game", total=games, initial=done, disable=not progress)
        stack.enter_context(bar)
        batches = _in_order(table, range(done, games), workers, llm)
        for finished in stack.enter_context(closing(batches)):
            if file:
                file.writelines(to_json(record) + "\n" for record in finished)
                file.flush()
            bar.update(len(finished))
            yield from finished


def self_play(
    games: int, *, seed: int = 0, n_players: int = 5, noise: float = 0.1, workers: int = 1,
    progress: bool = True,
) -> list[GameRecord]:  # fmt: skip
    """Training games between `bayes` players, labelled with what each of them believed.

    A share `noise` of the statements is random, and one seat talks mostly at random. A model
    that never met such statements would be exploited by the planner, which tries them all.
    """
    kinds = [f"bayes:noise={max(noise, 0.8) if noise else 0}"]
    kinds += [f"bayes:noise={noise}"] * (n_players - 1)
    table = Table(kinds, seed, suspicion=True)
    return list(play_games(table, games, workers=workers, progress=progress))


def _play(table: Table, numbers: range, llm: Client | None) -> list[GameRecord]:
    if llm:
        return [table.play(number, llm) for number in numbers]
    with threadpool_limits(1):  # more threads are no faster here, and round differently
        return [table.play(number) for number in numbers]


def _in_order(
    table: Table, numbers: range, workers: int, llm: Client | None
) -> Generator[list[GameRecord], None, None]:
    """An LLM game that ends before an earlier one waits its turn. The cache has all its calls."""
    size = 1 if llm else GAMES_A_TASK
    tasks = (numbers[i : i + size] for i in range(0, len(numbers), size))
    if workers == 1 or len(numbers) <= size:
        yield from (_play(table, task, llm) for task in tasks)
        return
    spawn = multiprocessing.get_context("spawn")
    pool: Executor = ThreadPoolExecutor(workers) if llm else ProcessPoolExecutor(workers, spawn)
    waiting: deque[Future[list[GameRecord]]] = deque()
    try:
        for task in tasks:
            waiting.append(pool.submit(_play, table, task, llm))
            if len(waiting) > 4 * workers:  # a short queue keeps memory flat
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        if llm and sys.exception():
            llm.stop()
        pool.shutdown(cancel_futures=True)


def _claim(folder: Path, table: Table, models: dict[str, str], stack: ExitStack) -> Path:
    """The run's file of games, locked, with any half-written last line cut off."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        stack.enter_context(FileLock(folder / ".lock", timeout=0))
    except Timeout:
        raise InputError(f"another run is writing to {folder}") from None
    path, manifest = folder / "games.jsonl", folder / "run.json"
    settings = json.loads(json.dumps({"format": FORMAT} | asdict(table), default=int))
    settings["models"] = models
    if not path.exists() or not path.stat().st_size:
        manifest.write_text(json.dumps(settings, indent=1) + "\n", "utf-8")
        path.touch()
    try:
        theirs = dict(json.loads(manifest.read_text("utf-8")))
    except (FileNotFoundError, ValueError, TypeError):
        raise InputError(
            f"{folder} holds games but no readable run.json: use another folder"
        ) from None
    if other := [
        f"{key} {theirs.get(key)}" for key in settings if theirs.get(key) != settings[key]
    ]:
        raise InputError(f"{folder} holds another run ({'; '.join(other)}): use another folder")
    with path.open("rb+") as file:
        file.truncate(sum(len(line) for line in file if line.endswith(b"\n")))
    return path
