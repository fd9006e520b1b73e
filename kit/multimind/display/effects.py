"""Paired differences between arms, as `arena.compare` gives them: in words, tables and plots."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import pandas as pd

from multimind.display.numbers import Interval
from multimind.display.plots import COLOURS

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Each measure's name, what it is multiplied by, and its decimals.
UNITS = {
    "won": ("wins, %", 100, 1),
    "votes_received": ("votes received", 1, 2),
    "suspicion": ("true suspicion, %", 100, 1),
}
Effects = Mapping[str, pd.DataFrame]


def change(effect: pd.DataFrame, measure: str = "won") -> Interval:
    """One measure's difference. Wins and suspicion are in percentage points."""
    return Interval(*(UNITS[measure][1] * effect.loc[measure, ["difference", "low", "high"]]))


def verdict(
    found: Interval, above: str = "more", below: str = "less", neither: str = "no clearly different"
) -> str:
    """The word for where an interval lies beside zero."""
    return above if found.low > 0 else below if found.high < 0 else neither


def effects_table(effects: Effects, reference: str | None = None) -> pd.DataFrame:
    """The reference's own levels, and under them each other arm's difference from it."""
    rows = []
    for name in sorted(effects, key=lambda name: name != reference):
        row, effect, smallest = {"arm": name}, effects[name], []
        for measure in effect.index:
            title, scale, digits = UNITS[measure]
            level, least = scale * effect.loc[measure, ["arm", "detectable"]]
            found = change(effect, measure)
            sign = "+" if round(found.mean, digits) > 0 else ""
            row[title] = f"{level:.{digits}f}" if name == reference else sign + found.text(digits)
            smallest.append(f"{least:.{digits}f}")
        rows.append(row | {"could detect": "" if name == reference else ", ".join(smallest)})
    return pd.DataFrame(rows).fillna("")


def plot_intervals(
    found: Mapping[str, Interval], ax: "Axes", label: str, *, line: float | None = 0
) -> None:
    """A row for each name, with its dot and its bar. A kind of player has its own colour."""
    for place, (name, (mean, low, high)) in enumerate(found.items()):
        colour = COLOURS.get(name, "0.15")
        ax.errorbar(mean, place, xerr=[[mean - low], [high - mean]], fmt="o", color=colour)
    if line is not None:
        ax.axvline(line, color="grey", lw=1, zorder=0)
    ax.set_yticks(range(len(found)), [name.replace("$", r"\$") for name in found])
    ax.set(xlabel=label, ylim=(max(len(found), 1) - 0.5, -0.5))
