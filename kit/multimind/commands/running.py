"""The commands that build, play, time or fetch something."""

import os
import subprocess
import sys
import threading
import webbrowser
from argparse import Namespace
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

from multimind.corpora import CORPORA, corpus_folder, fetch
from multimind.game import InputError
from multimind.llm import Client, parse_options
from multimind.loopback import Loopback
from multimind.paths import out_folder
from multimind.terminal import say, say_rows, warn


def book(args: Namespace) -> int:
    from multimind.book.build import MARK, build, dry_run
    from multimind.book.pdf import find_browser, write_pdfs
    from multimind.book.runtime import write_runtime
    from multimind.book.serving import site_server

    options = {name: getattr(args, name) for name in ("profile", "fresh", "record", "out")}
    if args.dry_run:
        say(*dry_run(args.chapters, dict(args.parameter), **options))
        return 0
    site = Path(args.out or out_folder()).expanduser().resolve() / "html"
    changed = args.chapters or args.parameter or args.fresh or args.record or args.pdf
    as_it_is = args.serve and not changed and args.profile == "default"
    with ExitStack() as stack:  # a busy port or a missing browser is said before a long build
        server = stack.enter_context(site_server(site, args.port)) if args.serve else None
        if args.pdf:
            find_browser()
        if not (as_it_is and (site / MARK).exists() and (site / "play/runtime.js").exists()):
            page = build(args.chapters, dict(args.parameter), **options)
            say("The book is built. Open this in a browser:", f"  {page.as_uri()}")
            if not server:
                say("Its game and its Run buttons need a server: multimind book --serve")
        for file in write_pdfs(site) if args.pdf else ():
            say(f"Printed {file}")
        if not server:
            return 0
        if not write_runtime(site):  # the runtime may have come since the build
            warn("note: to play or run code in the book, first run `multimind runtime`")
        return _serve(server, "The book is at this address. Ctrl-C stops it.", browser=False)


def runtime(args: Namespace) -> int:
    from multimind.book.packages import fetch_runtime

    say(f"Python for the browser is in {fetch_runtime()}")
    return 0


def _serve(server: Loopback, about: str, *, browser: bool) -> int:
    say(about, f"  {server.address}")
    sys.stdout.flush()
    if browser:  # some browsers do not return until they are closed
        threading.Thread(target=webbrowser.open, args=[server.address], daemon=True).start()
    server.serve_forever()
    return 0


def init(args: Namespace) -> int:
    from multimind.book import init

    folder = init(args.folder, students=args.students)
    steps = (
        "`jupyter lab` opens them"
        if args.students
        else "`multimind book` builds it, and `jupyter lab notebooks` opens it"
    )
    say(
        f"The {'notebooks are' if args.students else 'book is'} in {folder}",
        f"From there, {steps}.",
    )
    return 0


def arena(args: Namespace) -> int:
    from multimind.arena import Table, estimate, fallback_warning, play_games, standings
    from multimind.arena.folder import check_not_retired

    if args.out and not args.estimate:  # before a retired player's name is taken for a slip
        check_not_retired(Path(args.out))
    names = ("seed", "rules", "rounds", "deck", "suspicion", "setting")
    options, llm = {name: getattr(args, name) for name in names}, None
    llm_options = parse_options(args.llm_option)
    if args.players and not (args.village or args.werewolves):
        table, by = Table(args.players, seating=args.seating, **options), ["player"]
    elif args.village and args.werewolves and not args.players and args.seating == "rotate":
        table, by = Table.of_teams(args.village, args.werewolves, **options), ["player", "team"]
    else:
        raise InputError("give --players, with any --seating; or both --village and --werewolves")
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
            client = Client(args.llm_model, cache=cache, options=llm_options, **caps)
            llm = stack.enter_context(client)
        where = {name: getattr(args, name) for name in ("workers", "out", "scheduler")}
        ranking = standings(play_games(table, args.games, llm=llm, **where), by)
        rows: Any = ranking.to_dict("records")
        say_rows(rows, args.json)
        if llm:
            warn("Spent in this folder: {:,} calls and {:,} tokens.".format(*llm.ledger.spent))
    if caution := fallback_warning(ranking):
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


def play(args: Namespace) -> int:
    from multimind.arena import Table
    from multimind.play import Setup, Study
    from multimind.play.host import Host
    from multimind.play.server import RoomServer
    from multimind.play.sitting import seated_as
    from multimind.play.uploads import Uploads
    from multimind.senses import Senses

    given = {"opponents": args.players, "emotions": args.emotions and args.emotions == "on"}
    given |= {name: getattr(args, name) for name in ("rules", "rounds", "deck")}
    given = {name: value for name, value in given.items() if value is not None}
    begun = Path(args.out, "study.json").exists()
    study = (
        replace(Study.load(args.out) if begun else Study(), **given)
        if begun or args.study
        else None
    )
    setup = study or Setup(**given)
    if begun:  # a study goes on with the players and the deck that it has
        table = Table(["random", *seated_as(setup.opponents, setup.full_names)])
    else:
        table = Table(["random", *setup.opponents], 0, setup.rules, setup.rounds, setup.deck)
    if table.needs_llm and not args.llm_model:
        raise InputError("LLM opponents need --llm-model")
    if study and (args.name or args.seed is not None):
        raise InputError("a study draws its own names and deals: leave out --name and --seed")
    given |= {"name": args.name} | ({} if args.seed is None else {"seed": args.seed})
    senses = Senses(args.speech_model, args.tone_model, args.face_model)
    uploads, folder = Uploads.under(study, senses, args.keep_recordings), Path(args.out).resolve()
    options, cache = parse_options(args.llm_option), folder / "replies.sqlite"
    client = Client(args.llm_model, cache=cache, options=options) if args.llm_model else None
    with ExitStack() as stack:
        llm = client and stack.enter_context(client)
        host = Host(folder, study=study, llm=llm, perceiver=uploads, **given)
        if host.study and host.study.why_closed:
            warn(f"note: {host.study.why_closed}")
        server = stack.enter_context(RoomServer(host, args.port))
        about = "Play at this address. Ctrl-C stops it, and your game is kept."
        return _serve(server, about, browser=not args.no_browser)


def withdraw(args: Namespace) -> int:
    from multimind.play import withdraw

    for file in withdraw(args.folder, args.code):
        warn(f"deleted {file}")
    return 0
