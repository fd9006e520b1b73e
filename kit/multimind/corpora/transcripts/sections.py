"""Finds the games in typed lines or a sheet's rows, and labels each line by where it stands."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise

from multimind.corpora.files import Notes
from multimind.corpora.transcripts.asides import with_notes
from multimind.corpora.transcripts.headings import Heading, find_headings, is_speech, title_of
from multimind.corpora.transcripts.labels import has_word, label_of
from multimind.corpora.transcripts.layouts import fits, pattern
from multimind.corpora.transcripts.lists import is_sentence, is_talk, with_lists
from multimind.corpora.transcripts.turns import TITLE, Hints, Label, Turn
from multimind.corpora.vocabulary import BYSTANDERS, key
from multimind.game import InputError

MAX_LINES = 50_000  # of a game


def labelled_games(lines: Iterable[Turn], hints: Hints, notes: Notes) -> Iterator[list[Turn]]:
    """Each game's lines with their labels, and without the headings."""
    games: dict[str, list[Turn]] = {}
    game, repeats = "", Counter[str]()
    for line in lines:
        if new := pattern("game").fullmatch(title_of(line)):
            repeats[game := new["game"]] += 1
            game += f" ({repeats[game]})" if repeats[game] > 1 else ""
            if not has_word("private", new["more"] or ""):
                notes.add_markup(line.whole)
                continue
        games.setdefault(name := line.game or game, []).append(line._replace(game=name))
        if len(games[name]) > MAX_LINES:
            raise InputError(f"the talk is past the limit of {MAX_LINES:,} lines a game")
    for talk in games.values():
        headings = find_headings(talk)
        talk = list(_with_calls(with_lists(talk, headings), headings))
        yield with_notes(list(_under(headings, talk, notes)), hints.players)


def _with_calls(lines: list[Turn], headings: dict[int, Heading]) -> Iterator[Turn]:
    """Labels the lines between a moderator's call of the night and that of the day."""
    night = None
    for place, line in enumerate(lines):
        if place in headings and not headings[place].label:
            night = None
        is_moderator = key(line.speaker) in BYSTANDERS or fits("doubtful", line.speaker)
        for call in pattern("call").finditer(line.text) if is_moderator else ():
            night = label_of(call["night"]) if call["night"] else None
        yield line.labelled(night)


def _under(headings: dict[int, Heading], lines: list[Turn], notes: Notes) -> Iterator[Turn]:
    """Labels each line by the headings above it."""
    gaps = [line.follows_gap for line in lines if is_talk(line)][1:]
    gaps_divide = sum(gaps) < len(gaps) / 2
    opening = next((place for place, line in enumerate(lines) if is_sentence(line)), len(lines))
    last_day = max((place for place in headings if not headings[place].label), default=-1)
    top = min(headings, default=len(lines))
    title = title_of(lines[top]) if headings else ""
    before = label_of(f"before {title}") if fits("first_day", title) else None
    yield from (line.labelled(before) for line in lines[:top])
    above: dict[int, Label] = {}  # by depth
    for start, end in pairwise([*headings, len(lines)]):
        label, depth, may_be_talk = headings[start]
        is_night = any(each.is_private and _is_phase(each) for each in above.values())
        above = {level: each for level, each in above.items() if level < depth}
        outer, body = list(above.values()), lines[start + (not may_be_talk) : end]
        notes.skip(TITLE, "" if may_be_talk else lines[start].whole)
        reach, after = len(body), None
        if label and not label.is_private and start < opening and not is_night:
            label = label._replace(may_be_title=True)
        if label and not (label.is_private and _is_phase(label) and end <= last_day):
            reach, after = _reach(label, body, gaps_divide, start < opening)
        if label and reach == len(body):  # A title with talk of its own is not over all the talk.
            has_talk = label.may_be_title and any(map(is_sentence, body))
            above[depth] = label_of(f"after {label.name}") if has_talk else label
        is_narrated = not may_be_talk
        for place, line in enumerate(body):
            is_narrated &= not (line.speaker or line.is_marked or line.text[:1].islower())
            if is_narrated and line.cells is None:
                notes.skip(TITLE, line.whole)
            else:
                yield line.labelled(*outer, label if place < reach else after)


def _reach(
    label: Label, body: list[Turn], gaps_divide: bool, is_opening: bool
) -> tuple[int, Label | None]:
    """How many lines a heading surely covers, and the label of the rest, as nothing marks its end.

    It may end at a blank line. A list or an aside may also end where the whole table talks again.
    """
    after, is_list = label_of(f"after {label.name}"), label.is_private and not _is_phase(label)
    is_brief = is_list and len({line.speaker for line in body if is_sentence(line)}) > 2
    listed, speakers = set[str](), set[str]()
    for place, line in enumerate(body):
        is_apart = line.follows_gap and gaps_divide
        if is_list and listed and not speakers and is_talk(line) and not line.labels:
            has_ended = is_apart or line.speaker in listed or (listed == {""} and is_speech(line))
            if has_ended and is_opening and has_word("list", label.name):
                return place, None  # the talk begins, below the players or the roles
            if is_speech(line):
                return place, after
        if (is_apart or is_brief) and speakers and is_talk(line):
            return (len(body), None) if label.may_be_title and len(speakers) > 2 else (place, after)
        (speakers if is_sentence(line) else listed).add(line.speaker)
    return len(body), None


def _is_phase(label: Label) -> bool:
    return has_word("{night}|{vote}", label.name)
