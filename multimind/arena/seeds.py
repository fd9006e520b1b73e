"""Comparisons of trained agents, with intervals that cover both the training and the deals."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from multimind.arena.arms import MEASURES, play_arm
from multimind.errors import InputError, one_of
from multimind.players import Kind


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


def seeded_difference(arm: np.ndarray, control: np.ndarray) -> dict[str, float]:
    """The mean of `arm` less `control`, from scores [seed, deal] on the same deals.

    Seeds and deals are crossed random effects. The variance is that of the paired deals, plus
    each side's variance between seeds beyond what the deals explain. The degrees of freedom are
    Satterthwaite's. With one seed a side, this is the paired t test.
    """
    from scipy import stats

    by_deal = arm.mean(0) - control.mean(0)
    variance = by_deal.var(ddof=1) / len(by_deal)
    noise = variance**2 / (len(by_deal) - 1)  # of that estimate, for the degrees of freedom
    for scores in (arm, control):
        if (seeds := len(scores)) > 1:
            between = scores.mean(1).var(ddof=1) / seeds
            residuals = scores - scores.mean(0) - scores.mean(1, keepdims=True) + scores.mean()
            within = (residuals**2).sum() / ((seeds - 1) * (len(by_deal) - 1)) / scores.size
            variance += max(between - within, 0)
            noise += between**2 / (seeds - 1)
    mean, error = float(by_deal.mean()), float(np.sqrt(variance))
    if not error:
        return {"difference": mean, "low": mean, "high": mean, "p": float(mean == 0)}
    t = stats.t(variance**2 / noise)
    reach, p = t.ppf(0.975) * error, 2 * t.sf(abs(mean) / error)
    return {"difference": mean, "low": mean - reach, "high": mean + reach, "p": p}
