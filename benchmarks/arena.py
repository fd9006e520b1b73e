"""Games a second at a few tables, and the peak memory. It needs Linux or macOS.

    python benchmarks/arena.py [OTHER_CHECKOUT]

Each checkout plays the same deals in a process of its own, on one thread. They take turns, a batch
at a time, so that a busy machine slows both alike. Times are CPU seconds. The first batch is not
counted, since it pays for loading the models and listing the worlds.
"""

import os
import subprocess
import sys
from contextlib import ExitStack, suppress
from pathlib import Path

BATCHES = 10
PAPER = "multimind:checkpoint=selfplay"
# Each table's players, and the games in a batch.
TABLES = {
    "multimind among bayes": (["multimind", *["bayes"] * 4], 30),
    "the paper's model among bayes": ([PAPER, *["bayes"] * 4], 10),
    "bayes alone": (["bayes"] * 5, 150),
    "multimind among bayes, seven seats": (["multimind", *["bayes"] * 6], 10),
    "bayes alone, seven seats": (["bayes"] * 7, 25),
}
# For each line that it reads, it plays those games, and prints its seconds and its peak memory.
PLAY = """
import resource, sys, time
from multimind.arena import Table

table = Table(sys.argv[1:]).pinned()
for line in sys.stdin:
    start = time.process_time()
    for number in range(*map(int, line.split())):
        table.play(number)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(time.process_time() - start, peak, flush=True)
"""
MEGABYTE = 2**20 if sys.platform == "darwin" else 2**10  # in the units of `ru_maxrss`


def start(checkout: Path, players: list[str]) -> "subprocess.Popen[bytes]":
    threads = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
    path = os.pathsep.join(map(str, [checkout, checkout / "kit"]))
    return subprocess.Popen(
        [sys.executable, "-c", PLAY, *players],
        cwd=checkout,
        env=os.environ | threads | {"PYTHONPATH": path},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        bufsize=0,
    )


def play(process: "subprocess.Popen[bytes]", first: int, games: int) -> tuple[float, float]:
    """The seconds that these games took, and the process's peak megabytes so far."""
    assert process.stdin and process.stdout
    with suppress(BrokenPipeError):
        process.stdin.write(f"{first} {first + games}\n".encode())
    if not (answer := process.stdout.readline()):
        sys.exit("a checkout could not play this table: its error is above")
    seconds, peak = map(float, answer.split())
    return seconds, peak / MEGABYTE


def measure(checkouts: list[Path], players: list[str], games: int) -> list[tuple[float, float]]:
    """Each checkout's games a second, and its peak megabytes."""
    with ExitStack() as stack:
        processes = [stack.enter_context(start(checkout, players)) for checkout in checkouts]
        _, *batches = [
            [play(process, batch * games, games) for process in processes]
            for batch in range(1 + BATCHES)
        ]
    by_checkout = zip(*batches, strict=True)
    return [(BATCHES * games / sum(s for s, _ in each), each[-1][1]) for each in by_checkout]


if __name__ == "__main__":
    checkouts = [Path(__file__).resolve().parents[1], *(Path(p).resolve() for p in sys.argv[1:])]
    for checkout in checkouts:
        if not (checkout / "multimind" / "arena").is_dir():
            sys.exit(f"{checkout} is not a checkout of multimind")
    for name, (players, games) in TABLES.items():
        (pace, megabytes), *others = measure(checkouts, players, games)
        line = f"{name}: {pace:.1f} games a second, {megabytes:.0f} MB"
        for checkout, (other, peak) in zip(checkouts[1:], others, strict=True):
            line += f"; {pace / other:.1f} times {checkout.name}'s {other:.1f}, in {peak:.0f} MB"
        print(line, flush=True)
