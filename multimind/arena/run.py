"""Many games: in worker processes, saved as they finish, and resumed if stopped."""

import json
from collections.abc import Iterator
from contextlib import ExitStack, closing
from itertools import islice
from pathlib import Path

from filelock import FileLock, Timeout
from tqdm.auto import tqdm

from multimind.arena.table import Table
from multimind.arena.workers import in_order
from multimind.game import GameRecord, InputError, load_records, to_json
from multimind.llm import Client
from multimind.players import kind_name

FORMAT = 1


def play_games(
    table: Table,
    games: int,
    *,
    workers: int = 1,
    out: str | Path | None = None,
    progress: bool = True,
    llm: Client | None = None,
    scheduler: str | None = None,
) -> Iterator[GameRecord]:
    """Games 0 to `games` - 1, in order, and the same for any number of workers.

    With `out`, each is added to `out/games.jsonl`, and those already there are not played again.
    Workers are processes; or, for a table that waits on `llm`, games played at once in threads.
    With the address of a Dask `scheduler`, its workers play instead.
    """
    if games < 1 or workers < 1:
        raise InputError(f"games and workers must be at least 1, not {games} and {workers}")
    if scheduler and table.needs_llm:
        raise InputError("LLM games share one cache and one cap, so they cannot go to a cluster")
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
        batches = in_order(table, range(done, games), workers, llm, scheduler)
        for finished in stack.enter_context(closing(batches)):
            if file:
                file.writelines(to_json(record) + "\n" for record in finished)
                file.flush()
            bar.update(len(finished))
            yield from finished


def self_play(
    games: int, *, seed: int = 0, n_players: int = 5, noise: float = 0.1, workers: int = 1,
    progress: bool = True, tell: float = 0.0,
) -> list[GameRecord]:  # fmt: skip
    """Training games between `bayes` players, labelled with what each of them believed.

    A share `noise` of the statements is random, and one seat talks mostly at random. A model
    that never met such statements would be exploited by the planner, which tries them all.
    """
    kinds = [f"bayes:noise={max(noise, 0.8) if noise else 0}"]
    kinds += [f"bayes:noise={noise}"] * (n_players - 1)
    table = Table([kind + f":tell={tell}" * bool(tell) for kind in kinds], seed, suspicion=True)
    return list(play_games(table, games, workers=workers, progress=progress))


def _claim(folder: Path, table: Table, models: dict[str, str], stack: ExitStack) -> Path:
    """The run's file of games, locked, with any half-written last line cut off."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        stack.enter_context(FileLock(folder / ".lock", timeout=0))
    except Timeout:
        raise InputError(f"another run is writing to {folder}") from None
    path, manifest = folder / "games.jsonl", folder / "run.json"
    settings = {"format": FORMAT} | vars(table) | {"players": list(map(kind_name, table.players))}
    settings = json.loads(json.dumps(settings, default=int))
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
