"""The commands that build, play, time or fetch something."""

import os
import subprocess
from argparse import Namespace
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from multimind.corpora import CORPORA, corpus_folder, fetch
from multimind.game import InputError
from multimind.llm import Client
from multimind.terminal import say, say_rows, warn


def book(args: Namespace) -> int:
    from multimind.book import build

    options = {name: getattr(args, name) for name in ("profile", "fresh", "record", "out")}
    page = build(args.chapters, dict(args.parameter), **options)
    say("The book is built. Open this in a browser; it needs no server:", f"  {page.as_uri()}")
    return 0


def arena(args: Namespace) -> int:
    from multimind.arena import Table, estimate, fallback_warning, play_games, seat_rows, standings

    options = {name: getattr(args, name) for name in ("rounds", "deck", "seating", "suspicion")}
    table, llm = Table(args.players, args.seed, args.rules, **options), None
    if args.estimate:
        say_rows([{"games": args.games} | estimate(table, args.games)._asdict()], args.json)
        return 0
    with ExitStack() as stack:
        if table.needs_llm:
            if not args.out:
                raise InputError("LLM players need --out, so that no call is paid for twice")
            warn(f"The whole run will take {estimate(table, args.games)}.")
            caps = {name: getattr(args, name) for name in ("max_calls", "max_tokens", "timeout")}
            cache = Path(args.out) / "replies.sqlite"
            llm = stack.enter_context(Client(args.llm_model, cache=cache, **caps))
        seats = seat_rows(
            play_games(table, args.games, workers=args.workers, out=args.out, llm=llm)
        )
        rows: Any = standings(seats).to_dict("records")
        say_rows(rows, args.json)
        if llm:
            warn("Spent in this folder: {:,} calls and {:,} tokens.".format(*llm.ledger.spent))
    if caution := fallback_warning(seats):
        warn(f"warning: {caution}")
    return 0


def serve(args: Namespace) -> int:
    from multimind.serve import server_command

    command = server_command(args.size, args.bits, args.port, args.slots)
    if os.name == "posix":  # so that whoever stops this process stops the server
        os.execv(command[0], command)
    return subprocess.call(command)


def bench(args: Namespace) -> int:
    from multimind.bench import benchmark

    warn("Timing the baseline and three cases. This takes up to a minute.")
    say_rows(benchmark(args.budget, args.repeats), args.json)
    return 0


def data(args: Namespace) -> int:
    status = 0
    for name in [args.name] if args.name else CORPORA:
        folder = corpus_folder(name)
        say(f"{name}: {CORPORA[name].terms}")
        try:
            fetch(name, mirror=args.mirror)
            say(f"{name} is in {folder}")
        except InputError as error:
            warn(f"error: {error}")
            status = 1
    return status
