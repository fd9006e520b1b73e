"""Who of a transcript's speakers are its players, and the game record that follows."""

import re
import shlex
from collections import Counter
from collections.abc import Sequence
from difflib import get_close_matches

from multimind.corpora.files import Notes
from multimind.corpora.transcripts.turns import Hints, Turn
from multimind.corpora.vocabulary import BYSTANDERS, emotion_of, key

from multimind.game import MAX_PLAYERS, GameRecord, InputError, Source, Statement

# These may be playing, or running the game, or several people.
PERHAPS_BYSTANDERS = frozenset(
    """teacher instructor tutor professor facilitator host interviewer researcher gm siri unknown
    students both several""".split()
) | {"unknown speaker", "unidentified speaker"}


def transcript_record(
    id: str, turns: list[Turn], form: str, hints: Hints, notes: Notes
) -> GameRecord:
    """Its players are its speakers, unless `hints` lists them. `notes` is told who they are."""
    if hints.players:
        turns, names = _of_listed(turns, hints.players, notes), list(hints.players)
    else:
        turns = _of_likely_players(turns, notes)
        names = [turn.speaker for turn in turns]
    players: dict[str, str] = {}
    for name in [*names, *hints.silent]:
        players.setdefault(key(name), name)
    if hints.fill:
        chairs = [f"(empty chair {letter})" for letter in "ABC"[: max(3 - len(players), 0)]]
        players |= {chair: chair for chair in chairs}
    if not 3 <= len(players) <= MAX_PLAYERS:
        shown = ", ".join(list(players.values())[: MAX_PLAYERS + 5])
        raise InputError(
            f"a game takes 3 to {MAX_PLAYERS} players, not {len(players)} ({shown}). It was read "
            f"as {form}. Name the players with --players"
        )
    seats = {name: seat for seat, name in enumerate(players)}
    statements = tuple(
        Statement(
            seats[key(turn.speaker)],
            None,
            emotion_of(turn.face, notes),
            emotion_of(turn.tone, notes),
            turn.text,
        )
        for turn in turns
    )
    record = GameRecord(id, Source.PEOPLE, tuple(players.values()), statements)
    lines = Counter(said.speaker for said in statements)
    each = ", ".join(f"{name} {lines[seat]}" for seat, name in enumerate(record.players))
    notes.found.append(f"{id} was read as {form}. Each player's lines: {each}")
    return record


def listed_as(speaker: str, players: Sequence[str], *, exactly: bool = False) -> list[str]:
    """The listed players whom a speaker could be: `Nora Vance` is `Nora`, and the other way."""
    if same := [name for name in players if key(name) == key(speaker)]:
        return same[:1]
    return [] if exactly else [name for name in players if _one_begins_the_other(name, speaker)]


def unclear(why: str, players: Sequence[str]) -> InputError:
    names = [name for name in players if key(name) not in BYSTANDERS][:MAX_PLAYERS]
    option = shlex.quote((";" if any("," in name for name in names) else ",").join(names))
    return InputError(f"{why}. Say who the players are, as in --players {option}")


def _of_listed(turns: list[Turn], players: Sequence[str], notes: Notes) -> list[Turn]:
    known = {speaker: listed_as(speaker, players) for speaker in {turn.speaker for turn in turns}}
    kept = []
    for turn in turns:
        if len(found := known[turn.speaker]) > 1:
            raise InputError(f"line {turn.line}: {turn.speaker!r} may be {' or '.join(found)}")
        if found:
            notes.add(f"lines by {turn.speaker!r}, given to {found[0]}", found[0] != turn.speaker)
            kept.append(turn._replace(speaker=found[0]))
        else:
            notes.add(f"lines by {turn.speaker!r}, who is not in --players, skipped")
    if not kept:
        raise unclear("none of --players speaks", list(dict.fromkeys(t.speaker for t in turns)))
    return kept


def _of_likely_players(turns: list[Turn], notes: Notes) -> list[Turn]:
    bystanders = BYSTANDERS - PERHAPS_BYSTANDERS
    kept = [turn for turn in turns if key(turn.speaker) not in bystanders]
    notes.add("lines by a moderator or a machine, skipped", len(turns) - len(kept))
    counts = Counter(key(turn.speaker) for turn in kept)
    first = {key(turn.speaker): turn for turn in reversed(kept)}
    for name in counts if len(counts) <= 2 * MAX_PLAYERS else ():
        if why := _doubt(name, counts):
            others = [first[other].speaker for other in counts if other != name]
            raise unclear(f"line {first[name].line}: {first[name].speaker!r} {why}", others)
    return kept


def _doubt(name: str, counts: Counter[str]) -> str:
    """Why this speaker may not be one more player, if there is a reason."""
    others = [other for other in counts if other != name]
    if name in PERHAPS_BYSTANDERS or any(part in others for part in re.split(" and | & |/", name)):
        return "may be a player, or may not"
    longer = [other for other in others if len(other) > len(name)]
    if same := [other for other in longer if _one_begins_the_other(name, other)]:
        return f"may be the same player as {same[0]!r}"
    regulars = [other for other in others if counts[other] > 2 and not other[-1].isdecimal()]
    if counts[name] == 1 and (same := get_close_matches(name, regulars, 1, 0.75)):
        return f"may be a slip for {same[0]!r}"
    return ""


def _one_begins_the_other(name: str, other: str) -> bool:
    first, second = sorted((re.findall(r"[\w'’-]+", key(each)) for each in (name, other)), key=len)
    return bool(first) and first == second[: len(first)]
