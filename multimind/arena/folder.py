"""A run's folder: its games, and the settings that any further games have to share."""

import json
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from multimind.arena.table import Table
from multimind.formats import read_json, write_json
from multimind.game import GameRecord, InputError, load_records, save_records
from multimind.players import kind_name
from multimind.players.fingerprint import first_fingerprint
from multimind.players.kinds import is_renamed, recipe

FORMAT = 2
FIRST_AGENT = (
    "holds another run, begun with the first release's agents: to go on with those, name them "
    "multimind:actor=literal and multimind-win:checkpoint=insider. Or use another folder"
)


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
        renamed = _new_names(theirs, ours) if theirs["format"] == 1 else {}
        if theirs["format"] == 1:
            if any(key.endswith(" actor") for key in models):
                raise InputError(f"{folder} {FIRST_AGENT}")
            theirs = _from_format_1(theirs, table, models, renamed)
        if other := [f"{key} {theirs.get(key)}" for key in ours if theirs.get(key) != ours[key]]:
            raise InputError(f"{folder} holds another run ({'; '.join(other)}): use another folder")
        with path.open("rb+") as file:
            file.truncate(sum(len(line) for line in file if line.endswith(b"\n")))
        if renamed:
            save_records((_with_names(game, renamed) for game in load_records(path)), path)
    write_json(manifest, ours, indent=1)
    path.touch()
    return path


def _new_names(theirs: dict[str, Any], ours: dict[str, Any]) -> dict[str, str]:
    """In format 1, a planner's actor was literal and our own agent's model was the insider."""
    pairs = zip(theirs.get("players") or (), ours["players"], strict=False)
    return {old: new for old, new in pairs if is_renamed(str(old), new)}


def _with_names(game: GameRecord, renamed: dict[str, str]) -> GameRecord:
    return replace(game, kinds=tuple(renamed.get(kind, kind) for kind in game.kinds or ()))


def _from_format_1(
    theirs: dict[str, Any], table: Table, models: dict[str, str], renamed: dict[str, str]
) -> dict[str, Any]:
    """It knew a user's code by a weaker hash. Where that still fits, the new one takes over."""
    keys = {old + end: new + end for old, new in renamed.items() for end in ("", " code", " asks")}
    hashes = {keys.get(key, key): value for key, value in (theirs.get("models") or {}).items()}
    for kind in table.players:
        key, build = f"{kind_name(kind)} code", recipe(kind).build
        first_hash = first_fingerprint(getattr(build, "func", build))
        if key in models and hashes.get(key, "") == first_hash:
            hashes[key] = models[key]
    players = [renamed.get(kind, kind) for kind in theirs.get("players") or ()]
    return theirs | {"format": FORMAT, "players": players, "models": hashes}
