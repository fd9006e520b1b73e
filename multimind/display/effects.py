"""Paired differences between arms, as `arena.compare` gives them: in words, tables and plots."""

from collections.abc import Mapping

import pandas as pd

from multimind.display.numbers import Interval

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


def plot_effects(effects: Effects, reference: str | None = None) -> None:
    """A panel for each measure, with a row for each arm: its difference and 95% interval."""
    import matplotlib.pyplot as plt

    arms = {name: effect for name, effect in effects.items() if name != reference}
    measures = [name for name in UNITS if any(name in effect.index for effect in effects.values())]
    size = (2 + 2.2 * len(measures), 1 + 0.28 * max(len(arms), 2))
    _, (axes,) = plt.subplots(1, len(measures), figsize=size, sharey=True, squeeze=False)
    for ax, measure in zip(axes, measures, strict=True):
        for place, effect in enumerate(arms.values()):
            if measure in effect.index:
                mean, low, high = change(effect, measure)
                ax.errorbar(mean, place, xerr=[[mean - low], [high - mean]], fmt="o", color="0.15")
        ax.axvline(0, color="grey", lw=1)
        ax.set(xlabel="change in " + UNITS[measure][0].replace("%", "points"))
    axes[0].set_yticks(range(len(arms)), [name.replace("$", r"\$") for name in arms])
    axes[0].set(ylim=(max(len(arms), 1) - 0.5, -0.5))
