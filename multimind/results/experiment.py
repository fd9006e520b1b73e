"""One experiment, as `results` was asked for it: what its rows rest on, and computing them."""

import hashlib
import inspect
import json
import shutil
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from multimind.paths import SOURCES, digest, out_folder, product
from multimind.players.fingerprint import is_own
from multimind.players.kinds import recipe
from multimind.results.code import code_hash
from multimind.results.files import FORMAT, read_results, write_results
from multimind.results.notes import seconds_a_game
from multimind.results.parameters import full_names
from multimind.results.probe import Seating, probe
from multimind.results.provenance import commit, folder_digest, hardware, model_digests


@dataclass(frozen=True)
class Experiment:
    """The fields are the arguments of `results`."""

    name: str
    compute: Callable[..., pd.DataFrame]
    parameters: dict[str, Any]
    tables: Sequence[Seating]
    models: Sequence[str]
    makes: Sequence[str]
    corpora: Sequence[Path]
    size: float | None

    @cached_property
    def code(self) -> str:
        kinds = [kind for table in self.tables for kind in table.players]
        return code_hash(self.compute, self.parameters, kinds)

    def probes(self) -> list[dict[str, list[float]]]:
        """A user's own player may not repeat its games, and is known by its code alone."""
        return [
            {} if any(is_own(recipe(kind).build) for kind in table.players) else probe(table)
            for table in self.tables
        ]

    @cached_property
    def pace(self) -> float | None:
        """The seconds that a game takes here, on average over its tables."""
        return sum(map(seconds_a_game, self.tables)) / len(self.tables) if self.tables else None

    def seconds(self, then: Mapping[str, Any]) -> float | None:
        """How long it should take, judged by a recorded run if there is one."""
        if not then:
            return self.size * self.pace if self.size and self.pace else None
        larger = self.size / then["size"] if self.size and then.get("size") else 1
        slower = self.pace / then["pace"] if self.pace and then.get("pace") else 1
        return then["seconds"] * larger * slower

    def is_done(self) -> bool:
        """Whether an earlier run in this folder has computed these very rows."""
        return (self._done / "rows.json").exists()

    def rows(self) -> tuple[pd.DataFrame, dict[str, Any]]:
        """The rows with their provenance. The models that it makes are put in their places."""
        if not self.is_done():
            self._run()
        for file in self.makes:
            shutil.copy(self._done / file, model_product(file))
        finished = read_results(self._done / "rows")
        if "ipykernel" not in sys.modules:  # only a notebook is run again and again
            shutil.rmtree(self._done)
        return finished

    def _run(self) -> None:
        work = out_folder() / "work" / self._done.name
        work.mkdir(parents=True, exist_ok=True)
        about = {"format": FORMAT, "parameters": self.parameters}
        about |= {"full_names": full_names(self.parameters), "code": self.code}
        about |= {"corpora": self._corpora, "commit": commit(), "date": str(date.today())}
        about |= {"hardware": hardware(), "size": self.size, "pace": self.pace}
        about |= {"probes": self.probes()}
        start = time.perf_counter()
        wants_folder = "work" in inspect.signature(self.compute).parameters
        rows = self.compute(**self.parameters, **({"work": work} if wants_folder else {}))
        about["seconds"] = round(max(time.perf_counter() - start, rows.attrs.get("seconds", 0)), 1)
        self._done.mkdir(parents=True, exist_ok=True)
        made = [Path(shutil.copy(model_product(file), self._done)) for file in self.makes]
        about["models"] = model_digests(self.models) | {file.stem: digest(file) for file in made}
        write_results(self._done / "rows", rows, about)
        shutil.rmtree(work)

    @cached_property
    def _corpora(self) -> dict[str, str]:
        return {folder.name: folder_digest(folder) for folder in self.corpora}

    @cached_property
    def _done(self) -> Path:
        inputs = [self.parameters, model_digests(self.models), self._corpora, self.code, _module()]
        key = hashlib.sha256(json.dumps(inputs).encode()).hexdigest()[:12]
        return out_folder() / "work" / "done" / f"{self.name}-{key}"


def model_product(file: str) -> Path:
    return product(f"data/models/{file}")


@cache  # a running notebook goes on with the code that it imported
def _module() -> list[str]:
    return [folder_digest(root, "*.py") for root in SOURCES]
