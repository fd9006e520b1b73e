"""Many games: in worker processes, saved as they finish, and resumed if stopped."""

import sys
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from itertools import islice
from pathlib import Path
from statistics import mode

from tqdm.auto import tqdm

from multimind.actor import is_only_words
from multimind.arena.folder import claim, note_files
from multimind.arena.inputs import Opened, play_watched
from multimind.arena.table import Table, table_size
from multimind.arena.workers import in_order
from multimind.game import GameRecord, InputError, load_records, to_json
from multimind.llm import Client, LLMError
from multimind.players import Kind, player

UNHEARD = "says words with no acts and no report, which simulated listeners never hear"
RECENT_GAMES, FEWEST_MOVES = 10, 20  # from which a model's share of fallbacks is judged


def play_games(
    table: Table,
    games: int,
    *,
    workers: int = 1,
    out: str | Path | None = None,
    progress: bool = True,
    llm: Client | None = None,
    scheduler: str | None = None,
) -> Iterator[GameRecord]:
    """Games 0 to `games` - 1, in order, and the same for any number of workers.

    With `out`, each is added to `out/games.jsonl`, and those already there are not played again.
    Workers are processes; or, for a table that waits on `llm`, games played at once in threads.
    With the address of a Dask `scheduler`, its workers play instead.
    If most of a model's recent moves are fallbacks, an LLMError ends the run.
    """
    if games < 1 or workers < 1:
        raise InputError(f"games and workers must be at least 1, not {games} and {workers}")
    if scheduler and table.needs_llm:
        raise InputError("LLM games share one cache and one cap, so they cannot go to a cluster")
    with ExitStack() as stack:
        done, file, llm = 0, None, llm if table.needs_llm else None
        pinned = table.pinned()
        models = pinned.models(llm)
        if out is not None:
            path = claim(Path(out), pinned, models, stack)
            for record in islice(load_records(path), games):
                if record.id != f"{table.seed}-{done}":
                    raise InputError(f"{path}: game {record.id!r} is out of place in this run")
                done += 1
                yield record
            file = stack.enter_context(path.open("a", encoding="utf-8", newline="\n"))
        bar = tqdm(desc="playing", unit="game", total=games, initial=done, disable=not progress)
        stack.enter_context(bar)
        own = {key.removesuffix(" code") for key in models if " code" in key}
        watched = set() if llm else set(own)
        opened = Opened.named_by(pinned) if own and out is not None else None
        make = play_watched if opened and not llm else Table.play
        batches = in_order(table, pinned, range(done, games), workers, llm, scheduler, make)
        recent: deque[GameRecord] = deque(maxlen=RECENT_GAMES)
        for finished in stack.enter_context(closing(batches)):
            if opened and out is not None:
                finished = finished if llm else [opened.take(*each) for each in finished]
                note_files(Path(out), opened)
            if file:
                file.writelines(to_json(record) + "\n" for record in finished)
                file.flush()
            for kind in [kind for kind in watched if goes_unheard(kind, finished)]:
                tqdm.write(f"warning: {kind} {UNHEARD}", sys.stderr)
                watched.remove(kind)
            bar.update(len(finished))
            done += len(finished)
            if llm and done < games:
                recent.extend(finished)
                check_fallbacks(recent)
            yield from finished


def check_fallbacks(games: Iterable[GameRecord]) -> None:
    """Raise LLMError if most of any model's speeches and votes in these games were fallbacks."""
    moves, causes = Counter[str](), dict[str, list[str]]()
    for game in games:
        for seat, usage in enumerate(game.usage or ()):
            if not usage:
                continue
            moves[usage.model] += 1 + sum(said.speaker == seat for said in game.statements)
            causes.setdefault(usage.model, []).extend(
                lapse.cause
                for lapse in game.lapses or ()
                if lapse.seat == seat and lapse.step in ("speech", "vote")
            )
    for model, count in moves.items():
        if count >= FEWEST_MOVES and 2 * len(causes[model]) > count:
            raise LLMError(
                f"{model}: {len(causes[model])} of its last {count} speeches and votes were "
                f"fallbacks, so the run stops. The usual fault: {mode(causes[model])}. "
                "Try another model, --llm-option or :max_tokens=, with a new --out"
            )


def goes_unheard(kind: str, games: Sequence[GameRecord]) -> bool:
    """Whether that kind of player made a statement with words, and no acts or report."""
    return any(
        game.kinds and game.kinds[said.speaker] == kind and is_only_words(said)
        for game in games
        for said in game.statements
    )


def self_play(
    games: int,
    *,
    seed: int = 0,
    n_players: int = 5,
    noise: float = 0.1,
    workers: int = 1,
    progress: bool = True,
    tell: float = 0.0,
    deck: Sequence[str] | None = None,
    setting: str | None = None,
    players: Sequence[Kind] = (),
) -> list[GameRecord]:
    """Training games between `bayes` players, labelled with what each of them believed.

    A share `noise` of the statements is random, and one seat talks mostly at random. A model
    that never met such statements would be exploited by the planner, which tries them all.
    `players` seats those kinds instead, one to a seat.
    """
    if players and (tell or noise != 0.1 or n_players not in (5, len(players))):
        raise InputError("with `players`, leave out n_players, and give each its noise and tell")
    noisy, usual = (
        player("bayes", noise=share) for share in (max(noise, 0.8) if noise else 0, noise)
    )
    if tell:
        noisy, usual = player(noisy, tell=tell), player(usual, tell=tell)
    n = table_size(n_players, deck)
    table = Table(
        players or [noisy, *[usual] * (n - 1)],
        seed,
        deck=deck or None,
        suspicion=True,
        setting=setting or None,
    )
    return list(play_games(table, games, workers=workers, progress=progress))
