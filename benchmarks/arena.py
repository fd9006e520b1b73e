"""Times the arena as a command, and measures its memory. It needs Linux or macOS."""

import os
import subprocess
import sys
import tempfile
import time


def arena(players: str, games: int, workers: int) -> tuple[float, float]:
    """The seconds, and the peak megabytes of the largest process."""
    with tempfile.TemporaryDirectory() as out:
        command = [sys.executable, "-m", "multimind", "arena", "--players", players, "--out", out]
        command += ["--games", str(games), "--workers", str(workers)]
        start = time.perf_counter()
        run = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(run.pid, 0)
    if status:
        sys.exit(f"this failed: {' '.join(command)}")
    return time.perf_counter() - start, usage.ru_maxrss / 2 ** (
        20 if sys.platform == "darwin" else 10
    )


if __name__ == "__main__":
    for kind, workers in [("multimind", 2), ("multimind", 1), ("multimind-win", 2)]:
        seconds, _ = arena(kind + ",bayes" * 4, 400, workers)
        print(f"400 games with {kind}, {workers} workers: {seconds:.0f} s", flush=True)
    for games in (4000, 40000):
        print(f"{games:,} games: {arena('random' + ',random' * 4, games, 2)[1]:.0f} MB", flush=True)
