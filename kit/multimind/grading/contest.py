"""A class tournament: each file of a folder takes one seat, on the same deals."""

import math
import os
import secrets
from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import pandas as pd
from tqdm.auto import tqdm

from multimind.arena import Table, compare, rate_interval
from multimind.errors import InputError
from multimind.formats import read_json, write_json
from multimind.grading.entries import Entry, Fault, entries_in
from multimind.grading.resuming import FORMAT, finish, key_of
from multimind.grading.runner import Confinement
from multimind.grading.sandbox import sandbox_command
from multimind.grading.tables import Row, Series, generator
from multimind.players import Kind, kind_name
from multimind.sheets import write_sheet

REFERENCE = "bayes"
SEATS = 5
MOST_ROUNDS = 10  # head to head. The tables are drawn anew for each, and each starts every process
UNHEARD = "it says words with no acts and no report, which simulated listeners never hear"
Seating = tuple[Sequence[Entry | Kind], range, Sequence[int]]  # the arguments of `Series.play`


def contest(
    folder: str | Path,
    games: int = 500,
    *,
    opponents: Kind | Sequence[Kind] = "bayes",
    seed: int | None = None,
    rules: str = "paper",
    seconds: float = 2.0,
    workers: int = 1,
    head_to_head: bool = False,
    out: str | Path | None = None,
    risk_my_files: bool = False,
) -> pd.DataFrame:
    """Rank the players in a folder's `.py` files, with `bayes` beside them as a reference.

    Each runs in a sandbox. Where there is none, this raises an error unless you `risk_my_files`.
    The seed is a secret one by default, since an entry that guesses it knows every deal. `out`
    keeps that seed, each result as it finishes, and the ranking. The same call then resumes.

    An entry loses any game in which it raises, breaks a rule or takes over `seconds` for a move.
    `faults` counts those, and `problem` is the first. `gain` is the paired difference from `bayes`.
    `note` warns of talk that nobody hears. A notebook is not run, and forfeits its games.

    With `head_to_head`, the entries sit with each other, at tables drawn by lot. After a fault a
    random player takes over that seat, so that the others play on. There is then no `gain`.
    """
    if not (entries := entries_in(Path(folder))):
        raise InputError(f"{folder} is not a folder with .py files")
    if games < 2 or not 0 < seconds <= 3600:
        raise InputError("a contest needs at least 2 games, and a time limit of up to 3600 seconds")
    if head_to_head and opponents != REFERENCE:
        raise InputError("head to head, the entries are each other's opponents: name no others")
    others = (
        [opponents] * (SEATS - 1)
        if isinstance(opponents, str) or callable(opponents)
        else list(opponents)
    )
    models = Table([REFERENCE, *others], seed or 0, rules).models()  # which refuses a wrong kind
    home = Path(out) if out else None
    private = [Path(folder), *([home] if home else [])]
    confinement = Confinement(sandbox_command(private, risk_my_files=risk_my_files))
    secret = _secret_seed(home, Path(folder))
    series = Series(secret if seed is None else int(seed), rules, seconds, confinement)

    def play(seatings: Sequence[Seating], label: str = "") -> list[list[list[Row]]]:
        """For each table, each player's rows."""
        settings = [series.seed, str(rules), seconds, models, bool(confinement.command)]
        keys = [
            key_of(settings, list(map(_identity, table)), str(numbers), overruns)
            for table, numbers, overruns in seatings
        ]
        jobs = {key: partial(series.play, *each) for key, each in zip(keys, seatings, strict=True)}
        done = finish(jobs, home and home / "results", workers, confinement.stopping, label)
        return [done[key] for key in keys]

    if head_to_head:
        standings = _against_each_other(play, entries, games, series.seed)
    else:
        standings = _against_opponents(play, entries, games, others)
    ranked = pd.DataFrame(standings).sort_values("win_rate", ascending=False, kind="stable")
    ranked.insert(0, "rank", ranked.win_rate.rank(method="min", ascending=False).astype(int))
    if home:
        write_sheet(home / "ranking.csv", [list(ranked), *ranked.itertuples(index=False)])
    return ranked.reset_index(drop=True)


def _secret_seed(home: Path | None, folder: Path) -> int:
    """A seed too large to guess. `home` keeps its first one, for one folder of entries alone."""
    kept: dict[str, Any] = {"format": FORMAT, "seed": secrets.randbits(128)}
    if home:
        if (file := home / "seed.json").exists():
            kept = read_json(file, FORMAT, "a contest's seed")
        entries = os.path.relpath(folder.resolve(), home.resolve())
        if kept.setdefault("entries", entries) != entries:
            other = os.path.normpath(home / kept["entries"])
            raise InputError(f"{home} has the contest of {other}: choose another --out")
        write_json(file, kept)
    return kept["seed"]


def _against_opponents(
    play: Callable, entries: Sequence[Entry], games: int, opponents: Sequence[Kind]
) -> list[Row]:
    """An entry also loses a game in which its talk has broken an opponent."""
    players: list[Entry | Kind] = [*entries, REFERENCE]
    frames = []
    for own, *others in play(
        [([each, *opponents], range(games), ()) for each in players], "playing"
    ):
        for row, *theirs in zip(own, *others, strict=True):
            if problem := next((each["problem"] for each in theirs if each["problem"]), ""):
                row |= {"won": 0, "problem": row["problem"] or f"{problem} (in an opponent)"}
        frames.append(pd.DataFrame(own))
    return [_standing(_name(each), frames[i], frames[-1]) for i, each in enumerate(players)]


def _against_each_other(
    play: Callable, entries: Sequence[Entry], games: int, seed: int
) -> list[Row]:
    """Each entry plays at least `games` games, at tables of five. `bayes` fills the empty seats."""
    rounds = min(MOST_ROUNDS, math.ceil(games / SEATS)) if len(entries) > SEATS else 1
    length = SEATS * math.ceil(games / rounds / SEATS)  # so that everyone has every seat
    players: list[Entry | Kind] = [*entries, *[REFERENCE] * (-len(entries) % SEATS)]
    rows: dict[str, list[Row]] = {_name(each): [] for each in players}
    overruns = dict.fromkeys(rows, 0)
    for first in tqdm(range(0, rounds * length, length), "playing", unit="round"):
        draw = generator(seed, "tables", first).permutation(len(players)).reshape(-1, SEATS)
        tables = [[players[i] for i in table] for table in draw]
        numbers = range(first, first + length)
        played = play(
            [(table, numbers, [overruns[_name(each)] for each in table]) for table in tables]
        )
        for each, found in zip(chain(*tables), chain(*played), strict=True):
            rows[_name(each)] += found
            overruns[_name(each)] = found[-1]["overruns"]
    return [_standing(name, pd.DataFrame(found)) for name, found in rows.items()]


def _name(player: Entry | Kind) -> str:
    return player.file.name if isinstance(player, Entry) else kind_name(player)


def _identity(player: Entry | Kind) -> Any:
    """What a player's results depend on."""
    try:
        return player.contents() if isinstance(player, Entry) else kind_name(player)
    except Fault as error:
        return [_name(player), str(error)]


def _standing(name: str, rows: pd.DataFrame, reference: pd.DataFrame | None = None) -> Row:
    low, high = rate_interval(rows.won, rows.game)
    found = {"player": name, "seats": len(rows), "wins": int(rows.won.sum())}
    found |= {"win_rate": rows.won.mean(), "low": low, "high": high}
    if reference is not None:
        gain = compare(rows, reference).loc["won"]
        found |= {"gain": gain.difference, "gain_low": gain.low, "gain_high": gain.high}
    problems = rows.problem[rows.problem != ""]
    found |= {"faults": len(problems), "problem": next(iter(problems), "")}
    return found | {"note": UNHEARD if rows.unheard.any() else ""}
