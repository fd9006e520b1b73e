"""The commands that run a class's code."""

from argparse import Namespace
from typing import Any

from multimind.terminal import say_rows, warn


def contest(args: Namespace) -> int:
    from multimind.grading.contest import contest

    names = ("seed", "rules", "seconds", "workers", "head_to_head")
    options = {name: getattr(args, name) for name in names}
    opponents = args.opponents[0] if len(args.opponents) == 1 else args.opponents
    ranking = contest(args.folder, args.games, opponents=opponents, **options)
    rows: Any = (ranking if args.json else ranking.drop(columns=["problem", "note"])).to_dict(
        "records"
    )
    say_rows(rows, args.json)
    for entry in ranking[ranking.faults > 0].itertuples():
        warn(f"warning: {entry.player} forfeited {entry.faults} games. The first: {entry.problem}")
    for entry in ranking[ranking.note != ""].itertuples():
        warn(f"warning: {entry.player}: {entry.note}")
    return 0


def grade(args: Namespace) -> int:
    from multimind.grading import grade

    options = {name: getattr(args, name) for name in ("out", "seconds", "workers")}
    marks = grade(args.assignment, args.folder, **options)
    shown = marks if args.json else marks[["student", "file", "points", "out of"]]
    rows: Any = shown.to_dict("records")
    say_rows(rows, args.json)
    for row in marks[marks.notes != ""].itertuples():
        warn(f"warning: {row.file}: {row.notes.split(' | ')[0]}")
    warn(f"The gradebook, the feedback and the model answers are in {marks.attrs['folder']}")
    return 0
