"""Keeps the talk that everyone heard, and asks about any part whose label leaves that in doubt."""

import shlex
from collections.abc import Iterable, Iterator, Sequence

from multimind.corpora.files import MARKUP, Notes, tidy, visible_length
from multimind.corpora.transcripts.asides import asides_in
from multimind.corpora.transcripts.cells import column_labels
from multimind.corpora.transcripts.columns import MAX_COLUMNS
from multimind.corpora.transcripts.labels import first_names, judge
from multimind.corpora.transcripts.layouts import fits
from multimind.corpora.transcripts.turns import Label, Turn
from multimind.corpora.vocabulary import BYSTANDERS, key
from multimind.game import InputError

MOST_SHOWN = 12  # labels, in a question


def public_talk(
    games: list[list[Turn]], public: Sequence[str] | None, notes: Notes
) -> list[list[Turn]]:
    """Each game's public talk. `public` names the labels of parts that everyone heard after all."""
    given = {key(name) for name in public or ()} - {"none"}
    left_out: dict[Label, int] = {}  # with the line where each first kept talk out
    games = [_heard(turns, given, left_out, notes) for turns in games]
    has_talk = any(key(turn.speaker) not in BYSTANDERS for turns in games for turn in turns)
    doubts = {label.name: line for label, line in left_out.items() if not label.is_private}
    if public is None and (doubts or (left_out and not has_talk)):
        raise InputError(_question(doubts or {label.name: n for label, n in left_out.items()}))
    return games


def _heard(
    turns: list[Turn], given: set[str], left_out: dict[Label, int], notes: Notes
) -> list[Turn]:
    names = first_names(turns)
    turns = list(_labelled(turns, names))
    spoken = [set(turn.labels) for turn in turns if key(turn.speaker) not in BYSTANDERS]
    unhidden = [labels for labels in spoken if not any(label.is_private for label in labels)]
    # What stands over all of the talk does not divide it.
    titles = {label for label in set.intersection(*unhidden or [set()]) if label.may_be_title}

    def is_left_out(labels: Iterable[Label], turn: Turn, text: str) -> bool:
        against = [label for label in labels if label not in titles and not _is_in(label, given)]
        against = [label for label in against if label.is_private] or against
        for label in against if key(turn.speaker) not in BYSTANDERS else ():
            left_out.setdefault(label, turn.line)
        if against:
            notes.skip(f"talk marked {against[0].name!r}, left out", text)
        return bool(against)

    kept = []
    for turn in turns:
        if is_left_out(turn.labels, turn, turn.whole):
            continue
        pieces = list(asides_in(turn, names))
        heard = [text for text, label in pieces if not (label and is_left_out([label], turn, text))]
        if len(heard) < len(pieces):
            text = tidy(" ".join(heard))
            notes.characters[MARKUP] -= visible_length(turn.text) - visible_length(text)
            if not text:
                notes.add_markup(turn.whole)
                continue
            turn = turn._replace(text=text)
        kept.append(turn)
    return kept


def _labelled(turns: list[Turn], names: set[str]) -> Iterator[Turn]:
    """The turns with the labels of their cells, and of whom they are to."""
    headers = dict.fromkeys(header for turn in turns for header in turn.cells or ())
    if len(headers) > MAX_COLUMNS:
        raise InputError(f"the talk is past the limit of {MAX_COLUMNS} columns or fields")
    speakers = [key(turn.speaker) for turn in turns]
    columns = [
        column_labels(header, [(turn.cells or {}).get(header, "") for turn in turns], speakers)
        for header in headers
    ]
    # Only where some lines are to everyone is it plain that `to` says who can hear.
    says_who_hears = any(fits("everyone", turn.to) for turn in turns)
    for turn, *labels in zip(turns, *columns, strict=True):
        if not fits("{everyone}|{blank}|", turn.to) and (to := judge(f"to {turn.to}", names)):
            labels.append(Label(to.name, to.is_private or says_who_hears, may_be_title=True))
        yield turn.labelled(*labels)


def _is_in(label: Label, given: set[str]) -> bool:
    """A cell's label, such as `channel=#dev`, may be given without its header."""
    names = {key(label.name), key(label.name.partition("=")[2])}
    return bool(names & given) or ("all" in given and not label.is_private)


def _question(doubts: dict[str, int]) -> str:
    shown = [f"{name!r} (line {line})" for name, line in doubts.items()][:MOST_SHOWN]
    more = f" and {len(doubts) - MOST_SHOWN} more" if len(doubts) > MOST_SHOWN else ""
    return (
        f"it is not plain that everyone heard the talk marked {', '.join(shown)}{more}. Give "
        "--public none to leave it out, or --public with the parts that everyone heard, "
        f"such as {shlex.quote(next(iter(doubts)))} or all"
    )
