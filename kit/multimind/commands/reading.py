"""The commands that read files of games."""

from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from multimind.corpora import Notes, read_games
from multimind.formats import replacing
from multimind.game import (
    GameRecord,
    InputError,
    Outcome,
    Rules,
    Statement,
)
from multimind.terminal import say, say_json, say_table, warn

MOST_REPLAYS = 500  # on one page
HINTS = ("players", "silent", "speaker_column", "text_column", "public")


def replay(args: Namespace) -> int:
    shown: list[GameRecord] = []

    def handle(record: GameRecord) -> None:
        if args.html and len(shown) <= MOST_REPLAYS:
            shown.append(record)
        try:
            outcome = record.replay(args.rules)
        except InputError as error:
            if not args.html:
                raise InputError(f"{error}. --html shows its talk all the same") from None
            return warn(f"note: {record.id} has no result, as it {error}")
        _compare(record, outcome, args.rules or record.rules or Rules.PAPER)
        final = dict(zip(record.players, (role.title() for role in outcome.final), strict=True))
        dead = [record.players[seat] for seat in outcome.dead]
        if args.json:
            row = {"game": record.id, "final_roles": final, "dead": dead}
            return say_json(row | {"winners": outcome.winners, "draw": outcome.draw})
        result = "a draw" if outcome.draw else f"won by {' and '.join(outcome.winners) or 'nobody'}"
        cards = ", ".join(f"{name} {role}" for name, role in final.items())
        return say(f"{record.id}: {result}; voted out: {', '.join(dead) or 'nobody'}", f"  {cards}")

    if args.html and Path(args.html).suffix.lower() not in (".html", ".htm"):
        raise InputError(f"--html names the page to write, which must end in .html: {args.html}")
    status = each_game(args, handle)
    if len(shown) > MOST_REPLAYS:
        raise InputError(f"a page holds at most {MOST_REPLAYS} games: choose one with --game")
    if shown:
        from multimind.display import Replay, replay_page
        from multimind.predict import follow

        page = replay_page([Replay(*follow(record), rules=args.rules) for record in shown])
        with replacing(args.html) as partial:
            partial.write_text(page, "utf-8")
        warn(f"Open {Path(args.html).resolve().as_uri()}")
    return status


def predict(args: Namespace) -> int:
    def handle(record: GameRecord) -> None:
        from multimind.predict import predict, predict_with_beliefs

        if args.beliefs:
            chances, beliefs = predict_with_beliefs(record, args.checkpoint)
        else:
            chances, beliefs = predict(record, args.checkpoint), np.empty(0)
        names, votes = record.players, _by_name(chances, record.players)
        if args.json:
            row = {"game": record.id, "votes": votes}
            more = {"beliefs": [_by_name(belief, names) for belief in beliefs]}
            return say_json(row | more if args.beliefs else row)
        if args.beliefs:
            say(f"{record.id}: each player's likeliest top suspect, after each statement")
            say_table(["after", *names], _top_suspects(record, beliefs))
        say(f"{record.id}: the chance that each row's player votes for each column's")
        rows = ([v, *(f"{votes[v][t]:.0%}" if t != v else "-" for t in names)] for v in names)
        say_table(["", *names], rows)
        return say("")

    if args.checkpoint:
        from multimind.predict import load_forecaster

        args.checkpoint = load_forecaster(args.checkpoint)
    return each_game(args, handle)


def _by_name(chances: np.ndarray, names: tuple[str, ...]) -> dict[str, dict[str, float]]:
    return {
        player: {target: p for target, p in zip(names, row, strict=True) if target != player}
        for player, row in zip(names, chances.tolist(), strict=True)
    }


def _top_suspects(record: GameRecord, beliefs: Iterable[np.ndarray]) -> Iterator[list[str]]:
    names = record.players
    for number, (said, belief) in enumerate(zip(record.statements, beliefs, strict=True), 1):
        cells = (f"{names[row.argmax()]} {row.max():.0%}" for row in belief)
        yield [f"{number}. {names[said.speaker]}", *cells]


def each_game(args: Namespace, handle: Callable[[GameRecord], None], fill: bool = False) -> int:
    """Handle every game that can be read, and then account for the rest."""
    args.notes = notes = Notes()
    found, handled = 0, 0
    hints = {name: getattr(args, name) for name in HINTS}
    for path in args.paths:
        try:
            for record in read_games(path, notes, fill=fill, **hints):
                if args.game in (None, record.id):
                    found += 1
                    try:
                        handle(record)
                        handled += 1
                    except InputError as error:
                        notes.errors.append(f"{notes.file}, game {record.id}: {error}")
        except InputError as error:
            notes.errors.append(str(error))
    if not found and not notes.errors:
        wanted = f"no game has the id {args.game!r}" if args.game else "there is no game in it"
        notes.errors.append(f"{', '.join(args.paths)}: {wanted}")
    if not handled:  # the error says what was wrong with it
        notes.found.clear()
    warn(*(f"note: {line}" for line in notes.lines()), *(f"error: {e}" for e in notes.errors))
    return int(bool(notes.errors))


def _compare(record: GameRecord, outcome: Outcome, rules: str) -> None:
    if any(
        said not in (None, card)
        for said, card in zip(record.final or (), outcome.final, strict=False)
    ):
        warn(f"warning: {record.id}: the file's final cards are not those that its moves give")
    if record.winners is not None and set(record.winners) != set(outcome.winners):
        theirs, ours = (" and ".join(w) or "nobody" for w in (record.winners, outcome.winners))
        warn(f"warning: {record.id}: the file says {theirs} won; by the {rules} rules, {ours} did")


def statement_row(statement: Statement, names: tuple[str, ...]) -> dict[str, Any]:
    report = statement.report and {
        "role": statement.report.role,
        "players": [names[seat] for seat in statement.report.seats or ()],
        "seen": statement.report.seen,
    }
    return {
        "speaker": names[statement.speaker],
        "text": statement.text,
        "acts": [{"action": a, "target": names[target]} for a, target in statement.acts or ()],
        "face": statement.face,
        "tone": statement.tone,
        "report": report,
    }
