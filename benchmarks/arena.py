"""Times the arena as a command, and measures its memory. It needs Linux or macOS.

Given the folder of another checkout, it also times that one, turn and turn about.
"""

import os
import subprocess
import sys
import tempfile
import time


def arena(players: str, games: int, workers: int, folder: str = ".") -> tuple[float, float]:
    """The seconds, and the peak megabytes of the largest process."""
    with tempfile.TemporaryDirectory() as out:
        command = [sys.executable, "-m", "multimind", "arena", "--players", players, "--out", out]
        command += ["--games", str(games), "--workers", str(workers)]
        start = time.perf_counter()
        quiet = subprocess.DEVNULL
        run = subprocess.Popen(command, stdout=quiet, stderr=quiet, cwd=folder)
        _, status, usage = os.wait4(run.pid, 0)
    if status:
        sys.exit(f"this failed: {' '.join(command)}")
    return time.perf_counter() - start, usage.ru_maxrss / 2 ** (
        20 if sys.platform == "darwin" else 10
    )


if __name__ == "__main__":
    for folder in [".", *sys.argv[1:]] * 2:
        seconds, megabytes = arena("multimind" + ",bayes" * 4, 400, 2, folder)
        print(
            f"400 games with multimind in {folder}: {seconds:.1f} s, {megabytes:.0f} MB", flush=True
        )
    seconds, _ = arena("multimind-win" + ",bayes" * 4, 400, 2)
    print(f"400 games with multimind-win: {seconds:.1f} s", flush=True)
    for games in (1000, 5000):
        _, megabytes = arena("multimind:budget=5" + ",random" * 4, games, 2)
        print(f"{games:,} games: {megabytes:.0f} MB", flush=True)
