"""Times what a person waits for: a recording to be perceived, and an agent to reply."""

import resource
import sys
import time

from multimind.arena import Table, play_until
from multimind.paths import HOME
from multimind.senses import Senses, load_sound

if __name__ == "__main__":
    for seats in (5, 10):
        for kind in ("multimind", "multimind-win", "bayes", "cloned"):
            table, waits = Table([kind] * seats), []
            table.play(0)
            game, players, _ = table.deal(1)
            for turn in range(3 * seats):
                start = time.perf_counter()
                play_until(game, players, turn + 1)
                waits.append(time.perf_counter() - start)
            print(f"{kind}, {seats} seats: the slowest reply takes {max(waits):.2f} s")
    senses, clip = Senses(), HOME / "data/clip.flac"
    senses.perceive(clip)
    start = time.perf_counter()
    senses.perceive(clip, ["Ann", "Robert", "Clara"])
    seconds, peak = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    gigabytes = peak / 2 ** (30 if sys.platform == "darwin" else 20)
    print(f"a clip of {len(load_sound(clip)) / 16000:.1f} s: {seconds:.1f} s, {gigabytes:.1f} GB")
