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
    out = args.out or _contest_folder(Path(args.folder).resolve())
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


def _contest_folder(entries: Path) -> Path:
    """It has all of the entries' path, so that `monday/entries` is not `tuesday/entries`."""
    here = Path.cwd().resolve()
    inside = entries.relative_to(here if here in entries.parents else entries.anchor)
    return "runs/contests" / inside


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
    folder, target = marks.attrs["folder"], marks.attrs["target"]
    book, held = folder / "gradebook.csv", marks[marks["to settle"] != ""]
    warn(f"The gradebook, the feedback and the model answers are in {folder}")
    if marks.attrs["is retired"]:
        warn(
            "warning: this gradebook is of an earlier handout's tasks. Its points stand and your "
            "marks count, but no notebook was run: see 'Another handout' in docs/grading.md"
        )
    if copies := marks.attrs["copies"]:
        warn(f"Files that you may have typed in were replaced. Copies are in {copies[0].parent}")
    if waiting := (marks["to mark"] > 0).sum():
        warn(
            f"Students with written answers still to mark: {waiting}. Type the points into "
            f"{book}, save it, and run this command again."
        )
    if len(held):
        warn("These are not uploaded until you have emptied `to settle` in their rows:")
        warn(*(f"  {row['student']}: {row['to settle'][:400]}" for row in held.to_dict("records")))
    if by_hand := marks.attrs["by hand"]:
        warn(f"warning: these rows cannot be uploaded, so enter them by hand: {', '.join(by_hand)}")
    if marks.attrs["uploaded"]:
        warn(
            f"Marks ready to upload: {marks.attrs['uploaded']}, in canvas.csv, moodle.csv and "
            f"brightspace.csv. They are out of {target.most or marks['out of'][0]:g}."
        )
        if not target.most:
            warn(
                "warning: no roster gives this assignment's maximum. If your platform has another, "
                "see 'The scale' in docs/grading.md before you upload"
            )
        if not marks.attrs["has roster"]:
            warn("warning: with no --roster, nothing checks the IDs that the students typed")
    return 0
