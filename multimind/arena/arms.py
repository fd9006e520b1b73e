"""Paired experiments: one seat is varied, and the deals, seats and opponents stay."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from multimind.arena.rows import seat_rows
from multimind.arena.run import play_games
from multimind.arena.seeds import seeded_difference
from multimind.arena.table import Table, table_size
from multimind.errors import one_of
from multimind.game import GameRecord, InputError
from multimind.players import Kind

MEASURES = ("won", "votes_received", "suspicion")


def play_arm(
    player: Kind,
    opponents: Kind | Sequence[Kind] = "bayes",
    games: int = 1000,
    *,
    seed: int = 0,
    rules: str = "paper",
    workers: int = 1,
    out: str | Path | None = None,
    scheduler: str | None = None,
    n_players: int = 5,
    deck: Sequence[str] | None = None,
    setting: str | None = None,
) -> pd.DataFrame:
    """A row for each game of `player` among others of one kind, or among a list of opponents.

    Arms with one seed are paired by the column `game`. `suspicion` is the opponents' mean true
    suspicion of the player when the talk ends, and is missing if they keep no beliefs.
    """
    kinds = seated(player, opponents, table_size(n_players, deck))
    table = Table(kinds, seed, rules, deck=deck or None, suspicion=True, setting=setting or None)
    played = play_games(
        table, games, workers=workers, out=out, scheduler=scheduler, progress=games > 50
    )
    return pd.DataFrame(arm_row(game, n % len(table.players)) for n, game in enumerate(played))


def play_teams(
    village: Kind,
    werewolves: Kind,
    games: int = 1000,
    *,
    workers: int = 1,
    out: str | Path | None = None,
    **table: Any,
) -> pd.DataFrame:
    """A row for each team of each game: whether it won, and its seats' mean votes received.

    `table` has the other settings of `Table.of_teams`, such as `seed` and `setting`. One team's
    rows can be given to `compare`.
    """
    teams = Table.of_teams(village, werewolves, **table)
    seats = seat_rows(play_games(teams, games, workers=workers, out=out, progress=games > 50))
    by_team = seats.groupby(["game", "team"], sort=False, as_index=False)
    return by_team.agg(won=("won", "max"), votes_received=("votes_received", "mean"))


def seated(player: Kind, opponents: Kind | Sequence[Kind], n_players: int = 5) -> list[Kind]:
    if isinstance(opponents, str) or callable(opponents):
        return [player, *[opponents] * (n_players - 1)]
    if n_players not in (5, 1 + len(opponents)):
        raise InputError(f"{len(opponents)} opponents do not make a table of {n_players}")
    return [player, *opponents]


def arm_row(game: GameRecord, seat: int) -> dict[str, object]:
    """One seat's row of `play_arm`. `cards_claimed` counts the roles that it gave as its own."""
    said = [each for each in game.statements if each.speaker == seat]
    cards = {each.report.role for each in said if each.report}
    cards |= {a.role for each in said for a, to in each.acts or () if to == seat and a.role}
    outcome, last = game.replay(), game.suspicion[-1] if game.suspicion else ()
    held = [row[seat] for other, row in enumerate(last) if row and other != seat]
    return {
        "game": game.id,
        "seat": seat,
        "dealt": str((game.dealt or outcome.final)[seat]),
        "team": outcome.final[seat].team.value,
        "won": int(outcome.won(seat)),
        "votes_received": (game.votes or ()).count(seat),
        "suspicion": round(float(np.mean(held)), 3) if held else np.nan,
        "cards_claimed": len(cards),
    }


def compare(arm: pd.DataFrame, reference: pd.DataFrame) -> pd.DataFrame:
    """For each measure, `arm` less `reference` over the games that both played, by a paired t test.

    `low` and `high` bound the 95% interval. `detectable` is the smallest true difference that
    these games would have found four times in five.
    """
    from scipy import stats

    if arm.game.duplicated().any() or reference.game.duplicated().any():
        raise InputError("an arm has one row a game: compare two arms at a time")
    pairs = arm.merge(reference, on="game", suffixes=("", " then"))
    if len(pairs) < 2:
        raise InputError("these arms share fewer than two games: give both the same seed")
    rows = {}
    for measure in (name for name in MEASURES if f"{name} then" in pairs):
        ours, theirs = pairs[[measure, f"{measure} then"]].dropna().to_numpy(float).T
        if len(ours) > 1:
            means = {"games": len(ours), "arm": ours.mean(), "reference": theirs.mean()}
            found = rows[measure] = means | seeded_difference(ours[None], theirs[None])
            t = stats.t(len(ours) - 1)
            found["detectable"] = (found["high"] - found["difference"]) * (
                1 + t.ppf(0.8) / t.ppf(0.975)
            )
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("measure")


def compare_arms(
    arms: Mapping[str, Kind | Sequence[Kind]],
    control: str,
    opponents: Kind | Sequence[Kind] = "bayes",
    games: int = 1000,
    *,
    measure: str = "won",
    out: str | Path | None = None,
    **table: Any,
) -> pd.DataFrame:
    """Play every arm on the same deals, and return a row for each, less the `control`.

    An arm is a kind of player, or a list with one for each training seed. `low` and `high` bound a
    95% interval that covers both the seeds and the deals, and `holm` is `p` corrected for the
    number of arms. `table` has the other options of `play_arm`. With `out`, a stopped run resumes.
    """
    from statsmodels.stats.multitest import multipletests

    one_of(arms, control, "control")
    one_of(MEASURES, measure, "measure")
    seeds = {k: [v] if isinstance(v, str) or callable(v) else list(v) for k, v in arms.items()}
    if len(arms) < 2 or games < 2 or not all(seeds.values()):
        raise InputError("a comparison needs two arms, a player in each, and two games")
    scores = {}
    for number, (name, kinds) in enumerate(seeds.items()):
        folders = [out and Path(out, f"arm-{number}-seed-{k}") for k in range(len(kinds))]
        played = [
            play_arm(kind, opponents, games, out=folder, **table)[measure]
            for kind, folder in zip(kinds, folders, strict=True)
        ]
        scores[name] = np.array(played, float)
        if np.isnan(scores[name]).any():
            raise InputError("these opponents keep no beliefs, so there is no suspicion to compare")
    rows = pd.DataFrame(
        {"arm": name, "seeds": len(each), "games": games} | seeded_difference(each, scores[control])
        for name, each in scores.items()
        if name != control
    )
    return rows.assign(holm=multipletests(rows.p, method="holm")[1])
