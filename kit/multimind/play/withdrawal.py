"""Deleting all that a participant said from a study's folder, and nothing else."""

import gzip
import json
import re
import zipfile
import zlib
from codecs import BOM_UTF16_LE
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from multimind.game import InputError
from multimind.llm.ledger import Ledger, is_cache
from multimind.play.sitting import SUFFIX
from multimind.play.study import read_code
from multimind.senses import MEDIA_SUFFIXES

# Files are searched and not parsed, so that a damaged game counts as much as a whole one.
_STRING = r'"(?:[^"\\]|\\["\\/bfnrt]|\\u[\da-fA-F]{4})*"'
_CODE = re.compile(rf'"(?:participant|group)": ?({_STRING}|null)')
_TEXT = re.compile(rf'"text": ?({_STRING})')
_ID = re.compile(r"\d{8}-\d{6}-[\da-f]{6}")
_GAME = re.compile(rf"(.+?)(?:\{SUFFIX}|\.jsonl)(?:\.part|\.bak|~)?")
_RECORDING = re.compile(r"(?:-\d+){1,2}(\.\w+)?")  # after its game's name
SHORTEST_QUOTE = 20  # characters. Anybody may have written a shorter sentence


class File(NamedTuple):
    path: Path
    game: str  # the name of the game, if this is a saved game or a record
    codes: set[str]  # of the participants whose games it holds, with "" for a game of no study
    ids: set[str]  # of the games that it names


def withdraw(folder: str | Path, participant: str) -> list[Path]:
    """Delete a participant's games from a folder and its subfolders. Returns the deleted files.

    Their recordings, and what an LLM replied in those games, go too. A table that is still
    running forgets those games. If another file holds part of one, as an export or an archive
    may, an InputError names that file, and nothing is deleted.
    """
    code, paths = read_code(participant), sorted(filter(Path.is_file, Path(folder).rglob("*")))
    caches = [path for path in paths if path.suffix == ".sqlite" and is_cache(path)]
    of_caches = {Path(f"{cache}{end}") for cache in caches for end in ("", "-wal", "-shm")}
    files = [_survey(path) for path in paths if path not in of_caches]
    games = [file for file in files if file.game and file.codes == {code}]
    theirs = [file for file in files if file in games or _belongs_to(games, file)]
    ids = {id for file in theirs for id in file.ids}
    rest = [file for file in files if file not in theirs]
    if doubts := list(_doubts(rest, code, ids, _sentences(theirs))):
        raise InputError("\n".join([*doubts, "Nothing was deleted: then run this again"]))
    if not theirs:
        raise InputError(f"{folder} has no game with the code {code}")

    studies = {f.path.parent for f in files if f in games or f.path.name == "study.json"}
    for cache in caches:
        # Earlier releases did not label a reply with its game, so any of those may be theirs.
        in_study = not studies.isdisjoint(cache.parents)
        with closing(Ledger(cache)) as ledger:
            ledger.forget(ids, unlabelled=in_study and not cache.with_name("run.json").exists())
    for file in sorted(theirs, key=lambda file: file in games):  # so that a rerun finds the rest
        file.path.unlink(missing_ok=True)
    for cache in caches:  # a running table may have had another reply meanwhile
        with closing(Ledger(cache)) as ledger:
            ledger.forget(ids)
    return [file.path for file in theirs]


def _survey(path: Path) -> File:
    text, named = _contents(path), _GAME.fullmatch(path.name)
    is_ours = re.search(r'"(setup|statements|speaker)":', text)
    codes = {(json.loads(code, strict=False) or "").upper() for code in _CODE.findall(text)}
    game = named[1] if named and (is_ours or not codes) else ""
    return File(path, game, codes, set(_ID.findall(f"{path.name} {text}")))


def _contents(path: Path) -> str:
    """A file's text, with that of what it packs."""
    parts = [path.read_bytes()]
    with suppress(zipfile.BadZipFile, OSError, EOFError, RuntimeError, zlib.error):
        if path.suffix in (".gz", ".tgz"):
            parts.append(gzip.decompress(parts[0]))
        else:
            with zipfile.ZipFile(path) as archive:
                parts += map(archive.read, archive.infolist())
    return "\n".join(
        part.decode("utf-16" if part[:2] == BOM_UTF16_LE else "utf-8", "replace") for part in parts
    )


def _belongs_to(games: Iterable[File], file: File) -> bool:
    """Whether a file with no code in it is a piece of one of these games, or a recording."""
    for game in () if file.codes else games:
        if file.game and file.ids and file.ids <= game.ids:
            return True
        if file.path.parent == game.path.parent and file.path.name.startswith(game.game):
            numbered = _RECORDING.fullmatch(file.path.name.removeprefix(game.game))
            if file.game == game.game or (numbered and numbered[1] in (None, *MEDIA_SUFFIXES)):
                return True
    return False


def _sentences(files: Iterable[File]) -> set[str]:
    """What was said in these games, cut at full stops and at all that a format might escape."""
    said = (text for file in files if file.game for text in _TEXT.findall(_contents(file.path)))
    parts = (re.split(r"""[.!?\n"'&<>\\]""", json.loads(text, strict=False)) for text in said)
    return {part.strip() for each in parts for part in each if len(part.strip()) >= SHORTEST_QUOTE}


def _doubts(rest: Sequence[File], code: str, ids: set[str], said: set[str]) -> Iterator[str]:
    """What to do about each of the other files that may hold the participant's words."""
    games = [file for file in rest if file.game and file.codes]
    common = "\n".join(_sentences(games))  # agents say the same things in other people's games
    quotes = {sentence for sentence in said if sentence not in common}
    quotes |= {json.dumps(quote)[1:-1] for quote in quotes}
    for file in rest:
        text = "" if file in games else _contents(file.path)
        if file in games and code in file.codes:
            yield f"{file.path} has other people's games too: take {code}'s out of it first"
        elif code in file.codes or file.ids & ids or any(quote in text for quote in quotes):
            yield f"{file.path} holds something of {code}'s: take that out, or delete the file"
        elif file.game and '"text":' in text and not _belongs_to(games, file):
            yield f"{file.path} has talk and no code, so it may be {code}'s: delete it, or move it"
