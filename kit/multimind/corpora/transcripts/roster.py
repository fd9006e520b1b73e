"""Decides which of a transcript's speakers are its players, and makes each game's record."""

import re
import shlex
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from difflib import get_close_matches
from functools import partial
from unicodedata import is_normalized, normalize

from multimind.corpora.files import SPEAKERS, STATEMENTS, Notes, visible_length
from multimind.corpora.transcripts.audience import public_talk
from multimind.corpora.transcripts.layouts import fits
from multimind.corpora.transcripts.turns import Hints, Transcript, Turn
from multimind.corpora.vocabulary import BYSTANDERS, emotion_of, key
from multimind.game import MAX_CHARACTERS, MAX_PLAYERS, MAX_STATEMENTS, GameRecord, InputError
from multimind.game.record import MAX_NAME, Source, Statement


def transcript_games(
    id: str, transcript: Transcript, hints: Hints, notes: Notes
) -> Iterator[tuple[str, Callable[[], GameRecord]]]:
    """Each game's place in the file and a function that gives it. A passed limit stops the read."""
    (form, turns), games = transcript, dict[str, list[Turn]]()
    for turn in turns:
        games.setdefault(game := turn.game or "1", []).append(turn)
        if len(games[game]) > MAX_STATEMENTS:
            raise InputError(f"the talk is past the limit of {MAX_STATEMENTS:,} statements a game")
        if not turn.speaker:
            raise InputError(f"line {turn.line}: there is text but no speaker")
        for text, limit in ((turn.speaker, MAX_NAME), (turn.text, MAX_CHARACTERS)):
            if len(text) > limit:
                cause = f"{text[:20]!r}… is past the limit of {limit:,} characters"
                raise InputError(f"line {turn.line}: {cause}")
    heard = public_talk(list(games.values()), hints.public, notes)
    games = {game: talk for game, talk in zip(games, heard, strict=True) if talk}
    if not games and form != "Slack export":  # which has a file even for a day when one only joins
        raise InputError(f"read as {form}, it has no talk that everyone heard")
    for game, talk in games.items():
        place, name = (f", game {id}/{game}", f"{id}/{game}") if len(games) > 1 else ("", id)
        yield place, partial(_record, name, talk, form, hints, notes)


def _record(id: str, turns: list[Turn], form: str, hints: Hints, notes: Notes) -> GameRecord:
    counts = Counter(key(turn.speaker) for turn in turns)
    # Of a name's spellings the first is shown, unless it is in capitals or odd letters.
    by_spelling = sorted(
        turns, key=lambda t: t.speaker.isupper() or not is_normalized("NFKC", t.speaker)
    )
    first = {key(turn.speaker): turn for turn in reversed(by_spelling)}
    if hints.players:
        player_of = _listed_players(first, counts, hints.players)
    else:
        player_of = _likely_players(first, counts)
    players: dict[str, str] = {}
    for name in [*player_of.values(), *hints.silent]:
        players.setdefault(key(name), normalize("NFC", name))
    for letter in "ABC"[: max(3 - len(players), 0) if hints.fill else 0]:
        players[f"(empty chair {letter})"] = f"(empty chair {letter})"
    if not 3 <= len(players) <= MAX_PLAYERS:
        shown = "; ".join(list(players.values())[: 3 * MAX_PLAYERS])
        advice = "any who never speak with --silent" if len(players) < 3 else "them with --players"
        raise InputError(
            f"a game takes 3 to {MAX_PLAYERS} players, not {len(players)} ({shown}). It was read "
            f"as {form}. Name {advice}"
        )
    statements = []
    for turn in turns:
        if (player := player_of.get(key(turn.speaker))) is None:
            notes.skip(f"lines by {turn.speaker!r}, who is not a player, skipped", turn.whole)
            continue
        notes.add(f"lines by {turn.speaker!r}, given to {player}", key(player) != key(turn.speaker))
        said = visible_length(turn.text)
        named = min(visible_length(turn.speaker), visible_length(turn.whole) - said)
        notes.characters.update({STATEMENTS: said, SPEAKERS: named})
        notes.add_markup(turn.whole, less=said + named)
        face, tone = emotion_of(turn.face, notes), emotion_of(turn.tone, notes)
        seat, text = list(players).index(key(player)), normalize("NFC", turn.text)
        statements.append(Statement(seat, None, face, tone, text))
    record = GameRecord(id, Source.PEOPLE, tuple(players.values()), tuple(statements))
    lines = Counter(said.speaker for said in statements)
    each = ", ".join(f"{name} {lines[seat]}" for seat, name in enumerate(record.players))
    notes.found.append(f"{id} was read as {form}. Each player's lines: {each}")
    return record


def _likely_players(first: dict[str, Turn], counts: Counter[str]) -> dict[str, str]:
    """The speakers who play, by key. If any is in doubt, the error has both readings' options."""
    names = {k: first[k].speaker for k in counts if k not in BYSTANDERS or fits("doubtful", k)}
    sure, doubts = dict(names), list[str]()
    cutoff = 0.75 if max(counts.values()) > 2 else 0.85  # in a short game, many speak only once
    for name in reversed(names) if len(names) <= 2 * MAX_PLAYERS else ():
        turn = first[name]
        others = [sure[k] for k in sure if k != name and counts[k] >= counts[name]]
        likeness = cutoff if counts[name] == 1 else 1
        same = [] if turn.is_marked else _namesakes(turn.speaker, others, likeness)
        if same or turn.is_doubtful or fits("doubtful", name) or _is_group(turn, names):
            why = f"the same player as {same[0]!r}" if same else "a player, or may not"
            doubts.insert(0, f"line {turn.line}: {sure.pop(name)!r} may be {why}")
    if doubts:
        raise InputError(
            f"{'; '.join(doubts)}. Give {_option(sure.values())} if that is no further player, and "
            f"otherwise {_option(names.values())}"
        )
    return names


def _listed_players(
    first: dict[str, Turn], counts: Counter[str], players: Sequence[str]
) -> dict[str, str]:
    """The listed player whom each speaker is, by the speaker's key."""
    player_of = {key(player): player for player in players}
    for name, turn in first.items():
        if name not in player_of and not _is_group(turn, players):
            may_be_slip = counts[name] == 1 and not turn.is_marked
            found = _namesakes(turn.speaker, players, 0.75 if may_be_slip else 1)
            if len(found) > 1:
                either = f"{turn.speaker!r} may be {' or '.join(found)}"
                raise InputError(f"line {turn.line}: {either}. Write the name there in full")
            if found:
                player_of[name] = found[0]
    if not player_of.keys() & first:
        raise InputError(f"none of --players speaks. One speaker is {turn.speaker!r}")
    return player_of


def _namesakes(speaker: str, names: Sequence[str], cutoff: float) -> list[str]:
    """Who a speaker could be: `Nora Vance` may be `Nora`, and so may a spelling above `cutoff`."""
    words = {name: re.findall(r"[\w'’-]+", key(name)) or [name] for name in (speaker, *names)}
    found = [name for name in names if all(map(str.__eq__, words[name], words[speaker]))]
    if found or re.search(r"(?:\d|\b\w)$", speaker):  # as `Player 2` is no slip
        return found
    close = get_close_matches(key(speaker), map(key, names), 1, cutoff)
    return [name for name in names if key(name) in close]


def _is_group(turn: Turn, names: Iterable[str]) -> bool:
    """Whether it is by `Nora and Omar`, and so not one player's talk."""
    parts = re.split(r" and | ?[&/+,] ?", key(turn.speaker))
    return not turn.is_marked and len(parts) > 1 and set(parts) <= set(map(key, names))


def _option(names: Iterable[str]) -> str:
    listed = [name.replace(";", " ") for name in names]
    return "--players " + shlex.quote((";" if "," in "".join(listed) else ",").join(listed))
