"""Running the chosen chapters: first to learn what they must compute, and then in earnest."""

import os
import re
import shutil
import sys
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat

from multimind.book.chapters import Chapter, chapter_named, chapters, settings_for
from multimind.book.execute import Client, provenance, put_off, run_chapter
from multimind.paths import digest
from multimind.results.notes import about, duration

AT_ONCE = min(os.cpu_count() or 1, 2)  # chapters. Each takes up to a gigabyte
QUOTING = ("opening", "scorecard")  # these use the others' results, and so run last
Plan = dict[str, dict[str, float | None]]  # for each chapter, the seconds of each computation


@dataclass
class Run:
    """The chapters of one build, in order, each with its changes to its parameters."""

    chosen: list[Chapter]
    settings: dict[str, dict[str, Any]]
    profile: str
    out: Path
    in_order: bool  # whether a chapter may read what an earlier one makes
    fresh: bool = False
    record: bool = False

    @classmethod
    def of(
        cls,
        names: Sequence[str],
        parameters: Mapping[str, Any],
        profile: str,
        home: Path,
        out: Path,
        **switches: bool,
    ) -> "Run":
        book = chapters(home)
        stems = (re.sub(r"^\d+_", "", Path(name).stem.lower()) for name in names)
        asked = [chapter_named(book, stem) for stem in stems] or book.values()
        chosen = sorted((c for c in book.values() if c in asked), key=lambda c: c.name in QUOTING)
        settings = settings_for(chosen, parameters, profile, home)
        for chapter in chosen:
            chapter.check_current()
            for name in sorted(parameters.keys() & chapter.refusals.keys()):
                _say(f"{chapter.name} takes no {name}: {chapter.refusals[name]}")
        return cls(chosen, settings, profile, out, bool(parameters), **switches)

    def estimate(self) -> list[str]:
        """What would be computed. Nothing is kept."""
        return self._describe(self._plan(dry=True)) or ["Nothing long would be computed."]

    def to_the_end(self) -> None:
        """A chapter with nothing long to compute is through after the first pass."""
        if self.record:
            self._keep_settings()
        if self.fresh and not self._unfinished.exists():
            shutil.rmtree(self.out / "work" / "done", ignore_errors=True)
            self._unfinished.touch()
        plan = self._plan(dry=False)
        if lines := self._describe(plan):
            _say("\n".join(lines))
        for chapter in self.chosen:  # long experiments have workers of their own
            if chapter.name in plan:
                self._run(chapter)
        if self.fresh:
            self._unfinished.unlink()

    @property
    def _unfinished(self) -> Path:
        """While this is there, --fresh goes on from what it has already computed."""
        return self.out / "executed" / ".fresh"

    def _keep_settings(self) -> None:
        """Recorded rows are for the chapter's own parameters, so those have to change too."""
        for place, chapter in enumerate(self.chosen):
            given = self.settings[chapter.name]
            once = {name: value for name, value in given.items() if name.startswith("redo_")}
            if changes := {name: value for name, value in given.items() if name not in once}:
                self.chosen[place] = chapter.set_defaults(changes)
                self.settings[chapter.name] = once
                _say(f"{chapter.source.name} now has the recorded {', '.join(changes)} as its own")

    def _plan(self, dry: bool) -> Plan:
        """Run the chapters with their computations put off. Returns those that must run again."""
        plan: Plan = {}
        ask = dry or self.profile != "smoke"  # where nothing is long
        if self.in_order or self.record or len(self.chosen) == 1:
            for chapter in self.chosen:
                waits = bool(plan)  # on what an earlier chapter has yet to make
                if (found := self._run(chapter, ask, dry or waits)) or waits:
                    plan[chapter.name] = found
            return plan
        pool, threads = ThreadPoolExecutor(AT_ONCE), max((os.cpu_count() or 1) // AT_ONCE, 1)
        try:
            runs = {pool.submit(self._run, c, ask, dry, threads): c.name for c in self.chosen}
            for done in as_completed(runs):
                done.result()  # a failure stops the others
        finally:
            Client.stopping.set()
            pool.shutdown(cancel_futures=True)
            Client.stopping.clear()
        return {name: done.result() for done, name in runs.items() if done.result()}

    def _describe(self, plan: Plan) -> list[str]:
        lines, seen = [], dict[str, float | None]()
        for name, computations in plan.items():
            for what, seconds in computations.items():
                if what not in seen or seconds is None:  # chapters share some
                    lines.append(f"  {name}: {what}: {about(seconds)}")
                    seen[what] = seconds
        if not lines:
            return []
        total = sum(seconds or 0 for seconds in seen.values())
        least = "at least" if None in seen.values() else "about"
        lines = ["To be computed:", *lines, f"In all, {least} {duration(total)}."]
        if total > 120 and self.profile == "default":
            lines.append("For a first look with wider intervals, add --profile quick.")
        return lines

    def _run(
        self, chapter: Chapter, plan: bool = False, dry: bool = False, threads: int = 0
    ) -> dict[str, float | None]:
        """Returns what it put off. Unless there is any, or it is `dry`, its notebook is kept."""
        start, settings = time.perf_counter(), self.settings[chapter.name]
        switches = {"FRESH": self.fresh, "RECORD": self.record, "PLAN": plan, "DRY": dry}
        env = {k: v for k, v in os.environ.items() if k.removeprefix("MULTIMIND_") not in switches}
        env |= {f"MULTIMIND_{name}": "1" for name, is_on in switches.items() if is_on}
        env |= {"MULTIMIND_OUT": str(self.out), "MULTIMIND_CHAPTER": chapter.name}
        if threads:
            env |= {"OMP_NUM_THREADS": str(threads), "OPENBLAS_NUM_THREADS": str(threads)}
        env.pop("MPLBACKEND", None)  # figures have to reach the notebook
        finished = self.out / "executed" / f"{chapter.source.stem}.ipynb"
        running, source = finished.with_suffix(".unfinished.ipynb"), digest(chapter.source)
        notebook = run_chapter(chapter, settings, running, env)
        if (left := put_off(notebook)) or dry:
            running.unlink()
            return left
        run = {"source": source, "profile": self.profile, "settings": settings}
        notebook.metadata["multimind"] = run
        nbformat.write(notebook, running)
        running.replace(finished)
        _say(f"{chapter.name}: ran in {time.perf_counter() - start:.0f} s")
        for kind, text in provenance(notebook):
            if kind in ("stale", "kept"):
                _say(f"  {text}")
        return {}


def _say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)
