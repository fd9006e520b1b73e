"""A run's folder: its games, and the settings that any further games have to share."""

import json
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from multimind.arena.table import Table
from multimind.formats import read_json, write_json
from multimind.game import InputError
from multimind.players import kind_name
from multimind.players.fingerprint import first_fingerprint
from multimind.players.kinds import recipe

FORMAT = 2


def claim(folder: Path, table: Table, models: dict[str, str], stack: ExitStack) -> Path:
    """The run's file of games, locked, with any half-written last line cut off."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        stack.enter_context(FileLock(folder / ".lock", timeout=0))
    except Timeout:
        raise InputError(f"another run is writing to {folder}") from None
    path, manifest = folder / "games.jsonl", folder / "run.json"
    ours = {"format": FORMAT} | vars(table) | {"players": list(map(kind_name, table.players))}
    ours = json.loads(json.dumps(ours, default=int)) | {"models": models}
    if path.exists() and path.stat().st_size:
        if not manifest.exists():
            raise InputError(f"{folder} holds games but no run.json: use another folder")
        theirs = read_json(manifest, FORMAT, "the settings of a run")
        if theirs["format"] == 1:
            theirs = _from_format_1(theirs, table, models)
        if other := [f"{key} {theirs.get(key)}" for key in ours if theirs.get(key) != ours[key]]:
            raise InputError(f"{folder} holds another run ({'; '.join(other)}): use another folder")
    write_json(manifest, ours, indent=1)
    path.touch()
    with path.open("rb+") as file:
        file.truncate(sum(len(line) for line in file if line.endswith(b"\n")))
    return path


def _from_format_1(theirs: dict[str, Any], table: Table, models: dict[str, str]) -> dict[str, Any]:
    """It knew a user's code by a weaker hash. Where that still fits, the new one takes over."""
    hashes = dict(theirs.get("models") or {})
    for kind in table.players:
        key, build = f"{kind_name(kind)} code", recipe(kind).build
        if key in models and hashes.get(key, "") == first_fingerprint(
            getattr(build, "func", build)
        ):
            hashes[key] = models[key]
    return theirs | {"format": FORMAT, "models": hashes}
