"""The command that reads transcripts, recordings and photos."""

import re
from argparse import Namespace
from pathlib import Path
from typing import Any

from multimind.commands.reading import each_game, statement_row
from multimind.corpora.reader import READABLE
from multimind.game import MAX_CHARACTERS, MAX_PLAYERS, GameRecord, InputError, Role
from multimind.senses import MEDIA_SUFFIXES, Percept, Senses
from multimind.terminal import say, say_json, warn

UNKNOWN = "Unnamedspeaker"
# With no list of players, a name is a capitalised word that stands where a name would.
_NAME = re.compile(r"(?<=[a-z,] )([A-Z][a-z]+)|\b([A-Z][a-z]+)(?= (?:is|was|must|has|and)\b|'s\b)")
_NO_NAME = {
    *Role,
    "werewolves",
    *"he she it that this there what who let everyone someone nobody".split(),
}


def perceive(args: Namespace) -> int:
    senses, status = Senses(args.speech_model, args.tone_model, args.face_model), 0
    for path in map(Path, args.paths):
        files = sorted(f for f in path.rglob("[!.]*") if f.is_file()) if path.is_dir() else [path]
        media = [file for file in files if file.suffix.lower() in MEDIA_SUFFIXES]
        for file in media:
            try:
                _report(file, senses.perceive(file, _players(args)), args)
            except (InputError, OSError) as error:
                warn(f"error: {file}: {getattr(error, 'strerror', None) or error}")
                status = 1
        games = [file for file in files if READABLE.search(file.name)]
        if games or not media:
            status |= _games(Namespace(**vars(args) | {"paths": [str(path)]}))
    return status


def _games(args: Namespace) -> int:
    from multimind import perceiver

    def handle(record: GameRecord) -> None:
        names, statements = record.players, perceiver.perceive(record).statements
        if not args.json:
            say(f"{record.id}")
            for s in statements:
                acts = ", ".join(f"{action} {names[target]}" for action, target in s.acts or ())
                say(f"  {names[s.speaker]}: {s.text}", f"    -> {acts or 'no act'}")
            return
        for s, (accuses, declares) in zip(statements, perceiver.labels(record), strict=True):
            row = {"file": args.notes.file, "game": record.id} | statement_row(s, names)
            say_json(row | {"accusation": bool(accuses), "identity_declaration": bool(declares)})

    return each_game(args, handle, fill=True)


def _players(args: Namespace) -> list[str]:
    """With the speaker first, if there is one."""
    others = [name for name in args.players if name.casefold() != (args.speaker or "").casefold()]
    return [args.speaker, *others] if args.speaker else others


def _report(file: Path, percept: Percept, args: Namespace) -> None:
    row: dict[str, Any] = {"file": str(file), "speaker": args.speaker, "text": percept.text}
    row |= {"acts": None, "report": None} | (_read(percept.text, args) if percept.text else {})
    feelings = {"face": percept.face, "tone": percept.tone}
    for name, feeling in feelings.items():
        chances = feeling and {label: round(p, 4) for label, p in feeling.chances.items()}
        row |= {name: feeling and feeling.label, f"{name}_probabilities": chances}
        row[f"{name}_model"] = feeling and feeling.model
    warn(*(f"note: {file}: {note}" for note in percept.notes))
    if args.json:
        return say_json(row | {"notes": percept.notes})
    say(str(file))
    if percept.text:
        acts = (f"{act['action']} {act['target'] or 'the speaker'}" for act in row["acts"])
        say(f"  {args.speaker or 'words'}: {percept.text}", f"    -> {', '.join(acts) or 'no act'}")
    for name, feeling in feelings.items():
        if feeling:
            ranked = sorted(feeling.chances.items(), key=lambda item: -item[1])
            say(f"  {name}: " + ", ".join(f"{label} {p:.0%}" for label, p in ranked))
    return None if percept.text or percept.face else say("  nothing was perceived")


def _read(text: str, args: Namespace) -> dict[str, Any]:
    from multimind.perceiver import perceive_lines

    names = _players(args) if args.speaker else [UNKNOWN, *_players(args)]
    if not args.players:
        found = (first or second for first, second in _NAME.findall(text))
        taken = _NO_NAME | {name.casefold() for name in names}
        names += [name for name in dict.fromkeys(found) if name.casefold() not in taken]
    table = [*names, "Emptyseatone", "Emptyseattwo"][: min(max(len(names), 3), MAX_PLAYERS)]
    said = perceive_lines([(table[0], text[:MAX_CHARACTERS])], table)[0]
    row = statement_row(said, (args.speaker, *table[1:]))
    return {"acts": row["acts"], "report": row["report"]}
