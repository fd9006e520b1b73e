"""How the book shows things: plots, tables, the replay viewer and things to try."""

from multimind.display.effects import change, effects_table, plot_intervals, verdict
from multimind.display.elements import PowerCalculator, StatementPad, TreeFilm
from multimind.display.figures import diagram, figure, panel, panels
from multimind.display.live import knobs
from multimind.display.numbers import (
    Interval,
    bootstrap_interval,
    interval,
    mean_interval,
    mean_p_value,
    percent_interval,
)
from multimind.display.plots import COLOURS, belief_map, draw_tree, use_style
from multimind.display.replay import Replay, replay_page
from multimind.display.text import overturned, prose, save_latex, show
from multimind.game.statement import describe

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
    "diagram",
    "draw_tree",
    "effects_table",
    "figure",
    "interval",
    "knobs",
    "mean_interval",
    "mean_p_value",
    "overturned",
    "panel",
    "panels",
    "percent_interval",
    "plot_intervals",
    "prose",
    "replay_page",
    "save_latex",
    "show",
    "use_style",
    "verdict",
]
