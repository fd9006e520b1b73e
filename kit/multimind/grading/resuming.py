"""Jobs that run side by side, and whose results are kept as they finish."""

import hashlib
import json
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from threading import Event
from typing import Any

from tqdm.auto import tqdm

from multimind.errors import InputError
from multimind.formats import read_json, write_json
from multimind.version import __version__

FORMAT = 1


def key_of(*inputs: Any) -> str:
    """A name for the result of these inputs, which any change to them changes."""
    text = json.dumps([__version__, inputs], default=lambda data: hashlib.sha256(data).hexdigest())
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def finish(
    jobs: Mapping[str, Callable[[], Any]],
    folder: Path | None,
    workers: int,
    stopping: Event,
    label: str = "",
    is_stale: Callable[[str, Any], bool] = lambda key, result: False,
) -> dict[str, Any]:
    """Each job's result, by its key. A job is not run if `folder` has its result already."""
    results = {}
    for key in jobs if folder else ():
        try:
            kept = read_json(Path(folder or "", f"{key}.json"), FORMAT, "a result")["result"]
        except (FileNotFoundError, InputError):  # as after a power cut
            continue
        if not is_stale(key, kept):
            results[key] = kept
    with ThreadPoolExecutor(workers) as pool:
        try:
            keys = {pool.submit(job): key for key, job in jobs.items() if key not in results}
            shown = {"total": len(jobs), "initial": len(results), "disable": not (label and keys)}
            # Only this thread writes, so nothing is kept of a job that a signal has cut short.
            for job in tqdm(as_completed(keys), label, **shown):
                results[keys[job]] = result = job.result()
                if folder:
                    write_json(folder / f"{keys[job]}.json", {"format": FORMAT, "result": result})
        except BaseException:
            stopping.set()
            pool.shutdown(cancel_futures=True)
            raise
    return results
