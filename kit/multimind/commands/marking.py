"""The commands that run a class's code."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from multimind.terminal import say_rows, warn

GUESSABLE = 2**64


def contest(args: Namespace) -> int:
    from multimind.grading.contest import contest

    if args.seed is not None and args.seed < GUESSABLE:
        warn("warning: an entry could guess this seed, and know the deals. Leave it out for marks")
    names = ("seed", "rules", "seconds", "workers", "head_to_head", "risk_my_files")
    options = {name: getattr(args, name) for name in names}
    opponents = args.opponents[0] if len(args.opponents) == 1 else args.opponents
    out = args.out or Path("runs/contests", Path(args.folder).resolve().name)
    ranking = contest(args.folder, args.games, opponents=opponents, out=out, **options)
    shown = ranking if args.json else ranking.drop(columns=["problem", "note"])
    rows: Any = shown.to_dict("records")
    say_rows(rows, args.json)
    for entry in ranking[ranking.faults > 0].itertuples():
        warn(f"warning: {entry.player} forfeited {entry.faults} games. The first: {entry.problem}")
    for entry in ranking[ranking.note != ""].itertuples():
        warn(f"warning: {entry.player}: {entry.note}")
    warn(f"The ranking is in {Path(out, 'ranking.csv')}")
    return 0


def grade(args: Namespace) -> int:
    from multimind.grading import grade

    names = ("roster", "out", "seconds", "workers", "regrade", "risk_my_files")
    marks = grade(args.assignment, args.folder, **{name: getattr(args, name) for name in names})
    shown = marks if args.json else marks[["student", "file", "points", "out of", "to mark"]]
    rows: Any = shown.to_dict("records")
    say_rows(rows, args.json)
    for row in marks.to_dict("records"):
        for said in filter(None, (row["notes"].split(" | ")[0], row["flags"])):
            warn(f"warning: {row['student']}: {said[:300]}")
    folder = marks.attrs["folder"]
    warn(f"The gradebook, the feedback and the model answers are in {folder}")
    if waiting := (marks["to mark"] > 0).sum():
        warn(
            f"Students with written answers still to mark: {waiting}. Type the points into "
            f"{folder / 'gradebook.csv'}, save it, and run this command again."
        )
    if waiting < (marks.file != "").sum():
        warn("The finished marks are ready to upload, in canvas.csv and moodle.csv.")
    if by_hand := marks.attrs["by hand"]:
        warn(
            f"warning: left out of both, since whose they are is not certain: {', '.join(by_hand)}"
        )
    return 0
