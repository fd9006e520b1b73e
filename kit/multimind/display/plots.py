"""The book's plot style, and the two pictures that several chapters draw."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# One colour for each kind of player through the whole book, from Okabe and Ito's palette.
COLOURS = {
    "random": "#999999",
    "silent": "#56B4E9",
    "bayes": "#0072B2",
    "cloned": "#009E73",
    "multimind": "#D55E00",
    "multimind-win": "#CC79A7",
    "GPT-4": "#E69F00",
    "people": "#000000",
}


def use_style() -> None:
    """Give all later plots the book's look."""
    import seaborn as sns

    settings = {"figure.dpi": 150, "figure.constrained_layout.use": True, "legend.frameon": False}
    settings |= {"axes.spines.top": False, "axes.spines.right": False}
    sns.set_theme(
        context="paper", style="ticks", palette="colorblind", font_scale=1.15, rc=settings
    )


def belief_map(belief: np.ndarray, players: Sequence[str], ax: "Axes", title: str = "") -> None:
    """A belief matrix: each row is one player's suspicion of the others."""
    import seaborn as sns

    names = [name.replace("$", r"\$") for name in players]
    labels: dict[str, Any] = {
        "xticklabels": names,
        "yticklabels": names,
        "annot": True,
        "fmt": ".2f",
        "annot_kws": {"size": min(10, 50 / len(names))},
    }
    sns.heatmap(belief, vmin=0, vmax=1, cmap="Oranges", cbar=False, square=True, ax=ax, **labels)
    ax.set(title=title, xlabel="suspect", ylabel="believer")
    ax.tick_params(length=0, rotation=0)
    if max(map(len, players)) * len(players) > 25:  # side by side, they would run together
        ax.tick_params(axis="x", rotation=45)


def draw_tree(scores: Mapping[Any, float], ax: "Axes", title: str = "") -> None:
    """Every (face, tone, acts) that a search scored, with the path to the best one in black."""
    from matplotlib.collections import LineCollection

    paths = {((face, tone), *acts): reward for (face, tone, acts), reward in scores.items()}
    below: dict[tuple, list[int]] = {}
    for place, path in enumerate(sorted(paths)):
        for length in range(len(path) + 1):
            below.setdefault(path[:length], []).append(place)
    at = {path: (len(path), sum(places) / len(places)) for path, places in below.items()}
    edges = [(at[path[:-1]], at[path]) for path in at if path]
    ax.add_collection(LineCollection(edges, colors="0.75", linewidths=0.3, zorder=0))
    x, y = zip(*(at[path] for path in paths), strict=True)
    ax.scatter(x, y, c=list(paths.values()), s=9, cmap="viridis", linewidths=0)
    best = max(paths, key=paths.__getitem__)
    ax.plot(*zip(*(at[best[:k]] for k in range(len(best) + 1)), strict=True), "k.-")
    levels = ["root", "face, tone", *(f"act {k}" for k in range(1, max(x)))]
    ax.set(title=title, yticks=[])
    ax.set_xticks(range(len(levels)), levels)
    ax.spines["left"].set_visible(False)
