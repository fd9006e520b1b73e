"""The five folds of the real games. One deal, video or game of Mafia never spans two."""

import csv
import hashlib
from collections.abc import Sequence
from pathlib import Path

from multimind.corpora.among_us import letters
from multimind.corpora.fetch import corpus_folder
from multimind.corpora.files import Notes
from multimind.corpora.reader import read_games
from multimind.errors import one_of
from multimind.game import GameRecord, InputError
from multimind.paths import HOME

STUDY = HOME / "data" / "study-games.csv"
FOLDS = 5
DEVELOPMENT_FOLD = 0  # the only one that was read while the perceiver's rules were written
PARTS = {
    "gpt4": ("onuw-gpt4", ""),
    "youtube": ("werewolf-among-us", "Youtube"),
    "ego4d": ("werewolf-among-us", "Ego4D"),
    "mafiascope": ("mafiascope", ""),
    "llmafia": ("llmafia", ""),
}


def assign_folds(records: Sequence[GameRecord]) -> dict[str, int]:
    """Each game's fold. The groups are dealt out in the order of their names' hashes."""
    groups = {record.id: record.group or record.id for record in records}
    order = sorted(set(groups.values()), key=lambda name: hashlib.sha256(name.encode()).digest())
    folds = {group: place % FOLDS for place, group in enumerate(order)}
    return {id: folds[group] for id, group in groups.items()}


def part_folder(part: str) -> Path:
    """Where the games of `gpt4`, `youtube`, `ego4d`, `mafiascope` or `llmafia` are kept."""
    corpus, folder = PARTS[one_of(PARTS, part, "part")]
    return corpus_folder(corpus) / folder


def study_games(part: str, *, everything: bool = False) -> list[tuple[int, GameRecord]]:
    """(fold, game) for the games of a part that the book's results use.

    `data/study-games.csv` names them and fixes their folds. With `everything`, all the games
    in the corpus are used, and dealt into folds anew.
    """
    games = {record.id: record for record in read_games(part_folder(part), Notes())}
    if everything:
        folds = assign_folds(list(games.values()))
    else:
        with STUDY.open(encoding="utf-8", newline="") as file:
            folds = {r["game"]: int(r["fold"]) for r in csv.DictReader(file) if r["part"] == part}
    found = {letters(id): record for id, record in games.items()}
    if missing := [id for id in folds if letters(id) not in found]:
        raise InputError(f"{part_folder(part)} lacks {len(missing)} games, such as {missing[0]}")
    return [(folds[id], found[letters(id)]) for id in sorted(folds)]
