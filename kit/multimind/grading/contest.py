"""A class tournament: each file of a folder takes one seat, on the same deals."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event
from typing import Any

import pandas as pd
from multimind.grading.head_to_head import head_to_head as meet
from multimind.grading.remote import MOST_OVERRUNS, Fault, Overrun, RemotePlayer
from tqdm.auto import tqdm

from multimind.arena import rate_interval
from multimind.arena.arms import arm_row, compare, play_arm, seated
from multimind.arena.run import UNHEARD, goes_unheard
from multimind.arena.table import Table, play_out
from multimind.game import InputError
from multimind.players import Kind

REFERENCE = "bayes"


def contest(
    folder: str | Path,
    games: int = 500,
    *,
    opponents: Kind | Sequence[Kind] = "bayes",
    seed: int = 0,
    rules: str = "paper",
    seconds: float = 2.0,
    workers: int = 1,
    head_to_head: bool = False,
) -> pd.DataFrame:
    """Rank the players in a folder's `.py` files, with `bayes` beside them as a reference.

    An entry loses any game in which it raises, breaks a rule or takes over `seconds` for a move.
    `faults` counts those, and `problem` is the first. `gain` is the paired difference from `bayes`.
    `note` warns of talk that nobody hears. A notebook is not run, and forfeits its games.

    With `head_to_head`, the entries sit with each other, at tables drawn by lot. After a fault a
    random player takes over that seat, so that the others play on. There is then no `gain`.
    """
    found = sorted(Path(folder).glob("[!._]*"))
    scripts = {file.stem for file in found if file.suffix.lower() == ".py"}
    files = [f for f in found if f.suffix.lower() == (".py" if f.stem in scripts else ".ipynb")]
    if not files:
        raise InputError(f"{folder} is not a folder with .py files")
    if games < 2 or not 0 < seconds <= 3600:
        raise InputError("a contest needs at least 2 games, and a time limit of up to 3600 seconds")
    if head_to_head:
        if opponents != REFERENCE:
            raise InputError("head to head, the entries are each other's opponents: name no others")
        return _ranked(meet(files, games, seed, rules, seconds, workers))
    reference = play_arm(REFERENCE, opponents, games, seed=seed, rules=rules)
    stopping = Event()

    def enter(file: Path) -> dict[str, Any]:
        entry = RemotePlayer(file, seconds)
        try:
            rows = _play(entry, Table(seated(entry, opponents), seed, rules), reference, stopping)
        finally:
            entry.stop()
        return _standing(file.name, rows, reference)

    with ThreadPoolExecutor(workers) as pool:
        try:
            entries = list(tqdm(pool.map(enter, files), "playing", len(files), unit="entry"))
        finally:
            stopping.set()
    entries.append(_standing(REFERENCE, reference.assign(problem=""), reference))
    return _ranked(pd.DataFrame(entries))


def _ranked(entries: pd.DataFrame) -> pd.DataFrame:
    ranked = entries.sort_values("win_rate", ascending=False, kind="stable")
    ranked.insert(0, "rank", ranked.win_rate.rank(method="min", ascending=False).astype(int))
    return ranked.reset_index(drop=True)


def _play(entry: RemotePlayer, table: Table, deals: pd.DataFrame, stopping: Event) -> pd.DataFrame:
    rows: list[dict[str, Any]] = []
    overruns, problem = 0, ""
    try:
        if not stopping.is_set():
            entry.start()
    except Fault as error:
        overruns, problem = MOST_OVERRUNS, str(error)
    for number, (name, seat) in enumerate(zip(deals.game, deals.seat, strict=True)):
        row = {"game": name, "won": 0, "votes_received": float("nan"), "problem": problem}
        if overruns < MOST_OVERRUNS and not stopping.is_set():
            try:
                game, players, kinds = table.deal(number)
                record = play_out(game, players, id=name, kinds=kinds)
                row |= arm_row(record, seat) | {"problem": ""}
                row["unheard"] = goes_unheard(kinds[seat], [record])
            except InputError as error:
                if isinstance(error, Overrun):
                    overruns += 1
                row["problem"] = problem = f"game {number}, {error}"
        rows.append(row)
    return pd.DataFrame(rows)


def _standing(name: str, rows: pd.DataFrame, reference: pd.DataFrame) -> dict[str, Any]:
    low, high = rate_interval(rows.won, rows.game)
    gain, problems = compare(rows, reference).loc["won"], rows.problem[rows.problem != ""]
    found = {"player": name, "seats": len(rows), "wins": int(rows.won.sum())}
    found |= {"win_rate": rows.won.mean(), "low": low, "high": high}
    found |= {"gain": gain.difference, "gain_low": gain.low, "gain_high": gain.high}
    found |= {"faults": len(problems), "problem": next(iter(problems), "")}
    return found | {"note": f"it {UNHEARD}" if "unheard" in rows and rows.unheard.any() else ""}
