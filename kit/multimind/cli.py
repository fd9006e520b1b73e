"""The `multimind` command: its arguments, and its errors. `commands/` does the work."""

import argparse
import os
import re
import sys
from collections.abc import Callable, Sequence

from multimind.stopping import Stopped, stoppable
from multimind.version import __version__

__all__ = ["main", "parser"]


def _at_least(least: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not text.isdecimal() or int(text) < least:
            raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from {least} up")
        return int(text)

    return number


def _names(text: str) -> list[str]:
    """Semicolons, if there are any, let a name hold a comma."""
    return [name.strip() for name in text.split(";" if ";" in text else ",") if name.strip()]


def _add_models(add: Callable) -> None:
    add("--speech-model", default="openai/whisper-base", metavar="NAME", help="a Whisper model")
    add("--tone-model", default="shipped", metavar="NAME", help="or an audio classifier")
    add("--face-model", default="auto", metavar="NAME", help="or shipped, or an image classifier")


def _add_llm_option(add: Callable) -> None:
    about = "one of the server's own options, such as reasoning_effort=low"
    add("--llm-option", action="append", default=[], metavar="NAME=VALUE", help=about)


def _add_risk(add: Callable) -> None:
    about = "if this computer has no sandbox, let students' code read and change all that you can"
    add("--risk-my-files", action="store_true", help=about)


def parser() -> argparse.ArgumentParser:
    """Every command, with its flags."""
    top = argparse.ArgumentParser(
        "multimind", description="Theory-of-mind agents for One Night Ultimate Werewolf."
    )
    top.add_argument("--version", action="version", version=__version__)
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")
    count, whole = _at_least(1), _at_least(0)

    def command(name: str, about: str, *, table: bool = True, paths: int | str = 0) -> Callable:
        sub = commands.add_parser(name, help=about, description=about, allow_abbrev=False)
        sub._negative_number_matcher = re.compile(r"-\.?\d")  # or -1e-1 is taken for a flag
        if table:
            sub.add_argument("--json", action="store_true", help="print JSON Lines")
        if paths:
            sub.add_argument("paths", nargs=paths, metavar="PATH", help="a file or folder of games")
            sub.add_argument("--game", metavar="ID", help="only the game with this id")
            silent = "players of a typed transcript who never speak"
            sub.add_argument("--silent", type=_names, default=[], metavar="NAME,…", help=silent)
            players = "who plays, in a transcript or a recording; other speakers are skipped"
            sub.add_argument("--players", type=_names, default=[], metavar="NAME,…", help=players)
            public = "the parts in doubt that everyone heard, or all, or none; the rest is left out"
            sub.add_argument("--public", type=_names, metavar="LABEL,…", help=public)
            for column in ("speaker", "text"):
                about = f"of a sheet: the {column}'s header, or its number from 1"
                sub.add_argument(f"--{column}-column", default="", metavar="COLUMN", help=about)
        return sub.add_argument

    rules = {"choices": ["paper", "official"], "default": "paper", "type": str.lower}

    add = command("book", "run the chapters and build the site", table=False)
    add("chapters", nargs="*", metavar="CHAPTER", help="by default, all")
    pair = {"nargs": 2, "action": "append", "default": [], "metavar": ("NAME", "VALUE")}
    add("-p", "--parameter", **pair, help="set a parameter in the chapters that have it")
    add("--profile", default="default", help="quick for a first look, with wider intervals")
    add("--dry-run", action="store_true", help="only say what would be computed, and for how long")
    add("--fresh", action="store_true", help="compute the recorded results again")
    add("--record", action="store_true", help="write what is computed to data/ and figures/")
    add("--out", metavar="DIR", help="by default, _build")
    add("--serve", action="store_true", help="serve the site here; alone, the last build as it is")
    add("--pdf", action="store_true", help="then print the book and the slides as PDF")
    add("--port", type=whole, default=0, help="for --serve; by default, the folder's own")

    command("runtime", "fetch what the book's pages run on: Python, an editor, slides", table=False)

    add = command("init", "make an editable copy of the book", table=False)
    add("folder", metavar="DIR", help="a new or empty folder")
    add("--students", action="store_true", help="a handout: the notebooks without solutions")

    add = command("arena", "play many games, and print win rates with intervals")
    kinds = "one for each seat, such as multimind:budget=100,bayes,bayes,cloned,my_agent:Mine"
    add("--players", type=_names, metavar="KIND,…", help=kinds)
    add("--village", metavar="KIND", help="with --werewolves, whole teams in place of --players")
    add("--werewolves", metavar="KIND", help="kinds go by the card held at dawn")
    add("--setting", type=str.lower, help="the paper's: hard, easy or hard-shuffled")
    add("--games", type=count, default=100, metavar="N")
    add("--seed", type=whole, default=0)
    add("--out", metavar="DIR", help="keep the games in DIR/games.jsonl; the same command resumes")
    add("--rules", **rules)
    add("--workers", type=count, default=1, metavar="N", help="processes, or LLM games at once")
    add("--scheduler", metavar="ADDRESS", help="play on this Dask cluster, as in tcp://host:8786")
    add("--seating", choices=["rotate", "random"], default="rotate", help="random draws each seat")
    add("--deck", type=_names, metavar="ROLE,…", help="three more cards than players")
    add("--rounds", type=whole, default=3, help="of talk")
    add("--suspicion", action="store_true", help="also record what the players believed")

    add("--llm-model", default="", metavar="NAME", help="for the LLM seats that name no :model=")
    _add_llm_option(add)
    add("--estimate", action="store_true", help="only count the LLM calls and tokens")
    add("--max-calls", type=whole, metavar="N", help="a hard cap on all that DIR ever spends")
    add("--max-tokens", type=whole, metavar="N", help="likewise, in and out together")
    add("--timeout", type=count, default=300, metavar="SECONDS", help="for one LLM call")

    add = command("contest", "rank a folder of your own players, one to a .py file")
    add("folder", metavar="DIR")
    add("--games", type=_at_least(2), default=500, metavar="N", help="for each entry")
    opponents = "one kind for all four, or one for each other seat"
    add("--opponents", type=_names, default=["bayes"], metavar="KIND,…", help=opponents)
    add("--seconds", type=float, default=2.0, help="the time limit for a move")
    add("--seed", type=whole, help="by default, a secret one")
    add("--rules", **rules)
    add("--workers", type=count, default=1, metavar="N", help="entries that play at once")
    add("--head-to-head", action="store_true", help="seat the entries against each other")
    kept = "keeps the seed and the results, and resumes; by default, runs/contests/DIR"
    add("--out", metavar="DIR", help=kept)
    _add_risk(add)

    add = command("grade", "mark a class's notebooks, and write a gradebook")
    add("assignment", metavar="ASSIGNMENT", help="assignment1 to assignment4")
    add(
        "folder", nargs="+", metavar="FOLDER", help="or a course platform's zip; then any late work"
    )
    add("--roster", metavar="FILE", help="the platform's gradebook export, or IDs; remembered")
    add("--out", default="runs/grades", metavar="DIR", help="the same command resumes, or updates")
    add("--regrade", type=_names, default=[], metavar="ID,…", help="run these notebooks again")
    add("--seconds", type=float, default=30.0, help="the time limit for a cell")
    add("--workers", type=count, default=2, metavar="N", help="notebooks that run at once")
    _add_risk(add)

    add = command("serve", "run a small open LLM on this computer, with llama.cpp", table=False)
    add("--size", choices=["135M", "360M", "1.7B"], default="1.7B", type=str.upper)
    add("--bits", type=int, choices=[8, 4], default=8, help="4 is rougher, and with AVX faster")
    add("--port", type=count, default=8080)
    add("--slots", type=count, default=1, help="requests served at once")

    add = command("replay", "work out each game's result from its moves", paths=1)
    add("--rules", **rules | {"default": None}, help="by default, those that each game names")
    add("--html", metavar="FILE", help="write a page on which to step through the games")

    add = command("predict", "forecast the votes from public talk alone", paths=1)
    add("--checkpoint", help="a shipped model's name or a path; by default, one for the source")
    add(
        "--beliefs",
        action="store_true",
        help="also each player's top suspect, after each statement",
    )

    add = command("perceive", "read transcripts, recordings and photos", paths="+")
    add("--speaker", metavar="NAME", help="who speaks in the recordings")
    _add_models(add)

    add = command("play", "take a seat at the table, in the browser", table=False)
    add("--players", type=_names, metavar="KIND,…", help="your opponents, two to nine of them")
    add("--name", default="", help="yours")
    add("--rules", **rules | {"default": None})
    add("--deck", type=_names, metavar="ROLE,…", help="three more cards than players")
    add("--rounds", type=whole, help="of talk; by default, 3")
    add("--seed", type=whole, help="for the first game; by default, a secret one")
    add("--emotions", choices=["on", "off"], type=str.lower, help="on, but off in a new study")
    add("--out", default="runs/play", metavar="DIR", help="where games are kept and resumed from")
    add("--study", action="store_true", help="consent, participant codes, anonymous opponents")
    add("--keep-recordings", action="store_true", help="save what you upload beside the game")
    add("--llm-model", default="", metavar="NAME", help="for LLM opponents")
    _add_llm_option(add)
    add("--port", type=whole, default=0, help="by default, the folder's own")
    add("--no-browser", action="store_true", help="only print the address")
    _add_models(add)

    add = command("withdraw", "delete a participant's games from a study", table=False)
    add("folder", metavar="DIR")
    add("code", metavar="CODE", help="the participant's")

    add = command("plan", "say what the agent would say next", paths=1)
    add("--speaker", required=True, metavar="NAME")
    add("--after", type=whole, metavar="N", help="after N statements; by default, after all")
    add("--search", default="climb", help="climb, mcts, authors, beam, greedy, random, …")
    add("--budget", type=count, default=500, help="statements to score")
    add("--depth", type=count, default=3, help="most acts in a statement")
    add("--objective", default="suspicion", help="suspicion, votes or win")
    add("--actor", default="literal", help="literal gives the plan alone; or advised, or obedient")
    add("--card", metavar="ROLE", help="for win or an actor: the card, if the file lacks the night")
    add("--emotions", default="both", help="both, face, tone, none, fixed or random")
    add("--checkpoint", default="auto", help="a shipped model's name, a path, or FILE:NAME")
    add("--device", default="auto", help="auto, cpu, cuda, …")
    add("--seed", type=whole, default=0)

    add = command("bench", "time the planner beside a baseline with no cache")
    add("--budget", type=count, default=500, help="statements to score")
    add("--repeats", type=count, default=5)

    add = command("data", "download a corpus from its publisher", table=False)
    add("action", choices=["fetch"])
    add("name", nargs="?", help="such as onuw-gpt4 or mafiascope; by default, all five")
    add("--mirror", metavar="URL", help="an address to use instead of the publisher's")
    return top


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command. The exit status is 1 if any input was wrong, and 2 for a wrong argument."""
    if argv is None and sys.argv[1:2] in (["grade"], ["contest"]) and sys.path[0] == os.getcwd():
        del sys.path[0]  # or `python -m` would import a student's `json.py` from this folder
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):  # a name that the terminal cannot show is no error
            stream.reconfigure(errors="backslashreplace")
    try:
        with stoppable(whole_process=argv is None):
            return _run(parser().parse_args(argv))
    except Stopped as stop:
        return stop.status
    except KeyboardInterrupt:  # raised by code, and not by a signal
        print("stopped", file=sys.stderr)
        return 130


def _run(arguments: argparse.Namespace) -> int:
    from multimind import commands
    from multimind.game import InputError
    from multimind.llm import LLMError
    from multimind.terminal import warn

    try:
        status = getattr(commands, arguments.command)(arguments)
        sys.stdout.flush()
        return status
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (InputError, LLMError) as error:
        warn(*f"error: {error}".splitlines())
    except OSError as error:
        warn(f"error: {error.filename}: {error.strerror}" if error.filename else f"error: {error}")
    return 1
