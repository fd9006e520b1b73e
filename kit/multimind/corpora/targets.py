"""Who is accused in Werewolf Among Us, and which role is claimed: model-made labels."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from multimind.corpora.among_us import letters
from multimind.corpora.fetch import corpus_folder
from multimind.corpora.files import Notes, parse_json, read_text
from multimind.corpora.vocabulary import key
from multimind.game import GameRecord, InputError


class Meaning(NamedTuple):
    """One statement's labels."""

    werewolves: tuple[int, ...] = ()  # the seats that it calls a Werewolf
    liars: tuple[int, ...] = ()  # and those that it accuses of deceit
    claims: tuple[str, ...] = ()  # the roles that the speaker claims, in lower case


def read_meanings(games: list[GameRecord]) -> dict[str, list[Meaning]]:
    """For each of these games of Werewolf Among Us that is labelled: a Meaning a statement.

    Until `among-us-targets` has been fetched, none is.
    """
    folder = corpus_folder("among-us-targets")
    items: dict[str, dict[int, dict[str, Any]]] = {}
    for path, labels in _documents(folder, "*_targets/**/*.json"):
        try:
            game = letters(labels["metadata"]["session"] + labels["metadata"]["game"])
            for item in labels["items"]:
                items.setdefault(game, {}).setdefault(item["line_number"], {}).update(item)
        except (KeyError, TypeError) as error:
            raise InputError(f"{path}: not a file of targets ({error})") from None
    dialogues = {
        letters(f"{game.get('video_name') or game.get('EG_ID')}{game['Game_ID']}"): game["Dialogue"]
        for _, split in _documents(corpus_folder("werewolf-among-us"), "*/split/*.json")
        for game in split
    }
    return {
        game.id: list(_meanings(game, dialogues[letters(game.id)], items[letters(game.id)]))
        for game in games
        if letters(game.id) in items
    }


def _documents(folder: Path, pattern: str) -> Iterator[tuple[Path, Any]]:
    for path in sorted(folder.glob(pattern)):
        try:
            yield path, parse_json(read_text(path, Notes()))
        except InputError as error:
            raise InputError(f"{path}: {error}") from None


def _meanings(
    game: GameRecord, dialogue: list[dict[str, Any]], items: dict[int, dict[str, Any]]
) -> Iterator[Meaning]:
    """The labels go by line number. A record skips some lines, so we find each by its words."""
    seats, lines = {key(name): seat for seat, name in enumerate(game.players)}, iter(dialogue)
    for statement in game.statements:
        line = next(line for line in lines if (line.get("utterance") or "") == statement.text)
        item = items.get(line["Rec_Id"], {})
        accused: dict[str, set[int]] = {"werewolf": set(), "deception": set()}
        for relation in item.get("relations", ()):
            known = {seats[key(name)] for name in relation["accused"] if key(name) in seats}
            accused.get(relation["type"], set()).update(known - {statement.speaker})
        claims = tuple(map(key, item.get("claimed_roles", ())))
        yield Meaning(
            tuple(sorted(accused["werewolf"])), tuple(sorted(accused["deception"])), claims
        )
