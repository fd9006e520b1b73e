"""How the book shows things: plots, tables, the replay viewer and things to try."""

from multimind.display.effects import change, effects_table, plot_effects, verdict
from multimind.display.elements import PowerCalculator, StatementPad, TreeFilm
from multimind.display.live import knobs
from multimind.display.numbers import (
    Interval,
    bootstrap_interval,
    interval,
    mean_interval,
    overturned,
    percent_interval,
    show,
)
from multimind.display.plots import COLOURS, belief_map, draw_tree, keep_figure, use_style
from multimind.display.replay import Replay, describe, replay_page

__all__ = [
    "COLOURS",
    "Interval",
    "PowerCalculator",
    "Replay",
    "StatementPad",
    "TreeFilm",
    "belief_map",
    "bootstrap_interval",
    "change",
    "describe",
    "draw_tree",
    "effects_table",
    "interval",
    "keep_figure",
    "knobs",
    "mean_interval",
    "overturned",
    "percent_interval",
    "plot_effects",
    "replay_page",
    "show",
    "use_style",
    "verdict",
]
