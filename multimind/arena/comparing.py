"""One arm less another, on the same deals."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from multimind.arena.arms import play_arm
from multimind.arena.seeds import seeded_difference
from multimind.errors import InputError, one_of
from multimind.players import Kind

MEASURES = ("won", "votes_received", "suspicion")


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

    An arm is a kind of player, or a list with one for each training seed. Wins and suspicion are in
    percentage points. `low` and `high` bound a 95% interval that covers both the seeds and the
    deals, and `holm` is `p` corrected for the number of arms. `table` has the other options of
    `play_arm`. With `out`, a stopped run resumes.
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
        scores[name] = np.array(played, float) * (1 if measure == "votes_received" else 100)
        if np.isnan(scores[name]).any():
            raise InputError("these opponents keep no beliefs, so there is no suspicion to compare")
    rows = pd.DataFrame(
        {"arm": name, "seeds": len(each), "games": games} | seeded_difference(each, scores[control])
        for name, each in scores.items()
        if name != control
    )
    return rows.assign(holm=multipletests(rows.p, method="holm")[1])
