"""A run's folder: its games, and the settings that any further games have to share."""

import json
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from multimind.arena.inputs import Opened, contents_digest
from multimind.arena.table import Table
from multimind.formats import read_json, write_json
from multimind.game import GameRecord, InputError, load_records, save_records
from multimind.players import kind_name
from multimind.players.names import full_name, is_same_player
from multimind.upgrades import played_tanner_to_lose, retired_players, upgrade_run
from multimind.version import __version__

FORMAT = 3


def claim(folder: Path, table: Table, models: dict[str, str], stack: ExitStack) -> Path:
    """Lock a run's folder, and return its file of games, less any half-written last line."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        stack.enter_context(FileLock(folder / ".lock", timeout=0))
    except Timeout:
        raise InputError(f"another run is writing to {folder}") from None
    check_not_retired(folder)
    path, manifest = folder / "games.jsonl", folder / "run.json"
    names = list(map(kind_name, table.players))
    ours = json.loads(
        json.dumps({"format": FORMAT} | vars(table) | {"players": names}, default=int)
    )
    ours["full_names"] = {kind_name(kind): full_name(kind, table.size) for kind in table.players}
    ours |= {"models": models, "release": __version__}
    theirs = _read_run(manifest) if manifest.exists() else None
    if path.exists() and path.stat().st_size:
        if theirs is None:
            raise InputError(f"{folder} holds games but no run.json: use another folder")
        theirs = upgrade_run(theirs, table.players)
        if played_tanner_to_lose(theirs):
            raise InputError(
                f"{folder} holds games in which the Tanner was played to lose, as it no longer "
                "is. They still open and replay. For more games, use another folder"
            )
        if other := "; ".join(_differences(theirs, ours, table)):
            raise InputError(
                f"{folder} holds another run ({other}). To extend it, go back to those settings "
                "and files, and give its players by those full names. Or use another folder"
            )
        ours["files"] = theirs.get("files", {})
        with path.open("rb+") as file:
            file.truncate(sum(len(line) for line in file if line.endswith(b"\n")))
        if theirs["players"] != names:  # the same players under other names, which must not mix
            renamed = dict(zip(theirs["players"], names, strict=True))
            save_records((_with_names(game, renamed) for game in load_records(path)), path)
    write_json(manifest, ours, indent=1)
    path.touch()
    return path


def check_not_retired(folder: Path) -> None:
    """Raise InputError if the folder has games of a player that can no longer be seated."""
    path, manifest = folder / "games.jsonl", folder / "run.json"
    if not (manifest.exists() and path.exists() and path.stat().st_size):
        return
    if retired := retired_players(upgrade_run(_read_run(manifest), ())["full_names"]):
        reasons = "; ".join(dict.fromkeys(each.reason for each in retired.values()))
        raise InputError(
            f"the run in {folder} cannot be extended: {reasons}. Its games still open and replay. "
            "Play new ones in another folder"
        )


def note_files(folder: Path, opened: Opened) -> None:
    """Keep in `run.json` the first hash of each file that the players read and do not write."""
    run = _read_run(manifest := folder / "run.json")
    files = opened.read | run.get("files", {})
    ours = {manifest.resolve(), (folder / "games.jsonl").resolve()}
    files = {
        name: hashed
        for name, hashed in files.items()
        if name not in opened.written and Path(name).resolve() not in ours
    }
    if files != run.get("files", {}):
        write_json(manifest, run | {"files": files}, indent=1)


def _read_run(manifest: Path) -> dict[str, Any]:
    run = read_json(manifest, FORMAT, "the settings of a run")
    shapes = {"players": list, "models": dict} | ({"full_names": dict} if run["format"] > 2 else {})
    shapes |= {"files": dict} if "files" in run else {}
    if not all(isinstance(run.get(key), shape) for key, shape in shapes.items()):
        raise InputError(f"{manifest}: not the settings of a run: use another folder")
    return run


def _differences(theirs: dict[str, Any], ours: dict[str, Any], table: Table) -> Iterator[str]:
    """What the stored run has in place of our settings."""
    for key in vars(table):
        if key != "players" and theirs.get(key) != ours[key]:
            yield f"{key} {theirs.get(key)}"
    for file, then in theirs.get("files", {}).items():
        if contents_digest(file) != then:
            yield f"its players read another {file}"
    old, new = theirs["players"], ours["players"]
    # Seats that shared a name must still do so, and no others, or the games could not be renamed.
    if [old.index(name) for name in old] != [new.index(name) for name in new]:
        yield f"players {', '.join(old)}"
        return
    for name, kind in dict(zip(old, table.players, strict=True)).items():
        stored = theirs["full_names"].get(name, name)
        if not is_same_player(stored, kind, table.size):
            yield f"its {name} is {stored}"
        elif _hashes(theirs, name) != _hashes(ours, kind_name(kind)):
            yield f"its {name} had another model, code or prompt: {_hashes(theirs, name)}"


def _hashes(run: dict[str, Any], name: str) -> list[str]:
    found = (run["models"].get(name + suffix) for suffix in ("", " code", " asks"))
    return [each for each in found if each]


def _with_names(game: GameRecord, renamed: dict[str, str]) -> GameRecord:
    return replace(game, kinds=tuple(renamed.get(kind, kind) for kind in game.kinds or ()))
