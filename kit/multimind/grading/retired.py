"""Gradebooks of tasks that are no longer set. Their points stand, and no notebook is run."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from multimind.grading.returns import feedback_name

# The tasks of 0.2.0 and earlier. Each was worth 2 points.
RETIRED = {
    "assignment1": ("prior", "likelihood", "listener", "numbers"),
    "assignment2": ("attention", "loss", "model", "training"),
    "assignment3": ("select", "steps", "search", "numbers"),
    "assignment4": ("interval", "size", "holm", "numbers"),
}


def retired_worth(name: str, columns: Iterable[str], tasks: Iterable[str]) -> dict[str, float]:
    """The points of each retired task, if a gradebook has their columns and none of today's."""
    found, retired = set(columns), RETIRED.get(name, ())
    is_retired = found.isdisjoint(tasks) and not found.isdisjoint(retired)
    return dict.fromkeys(retired, 2.0) if is_retired else {}


def told_before(folder: Path, file: str, worth: Mapping[str, float]) -> dict[str, list[str]]:
    """The lines under each task in the feedback that a file already has."""
    path = folder / feedback_name(file)
    text = path.read_text("utf-8", errors="replace") if path.is_file() else ""
    sections = re.findall(r"^(\w+): .*\n((?:  .*\n)*)", text, re.MULTILINE)
    return {task: lines.splitlines() for task, lines in sections if task in worth}
