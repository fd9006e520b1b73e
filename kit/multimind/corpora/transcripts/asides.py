"""Finds the notes that stand beside a speaker's name, and the asides inside what they say."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from multimind.corpora.transcripts.labels import first_names, has_word, judge, label_of, words_of
from multimind.corpora.transcripts.layouts import fits, occurs, pattern
from multimind.corpora.transcripts.turns import Label, Turn
from multimind.corpora.vocabulary import key


def with_notes(turns: list[Turn], players: Sequence[str] = ()) -> list[Turn]:
    """The turns with each note, such as `(in secret)` or `'s reasoning`, made a label."""
    heads, names = {turn.speaker: turn.is_posted for turn in turns}, first_names(turns)
    known = _bare_names(heads, players)
    parts = {head: _name_and_note(head, known, is_posted) for head, is_posted in heads.items()}
    pairs = [(parts[t.speaker][0], f"{t.note} {parts[t.speaker][1]}".strip()) for t in turns]
    lines, with_note = Counter(name for name, _ in pairs), Counter(pairs)
    are_usual = sum(bool(judge(note, is_note=True)) for _, note in with_note) > len(lines) / 2

    def noted(turn: Turn, name: str, note: str) -> Turn:
        if to := re.fullmatch(r"(?i)(?:to |-> ?|→ ?)(.+)", note):
            return turn._replace(speaker=name, to=to[1])
        if note:  # On each of a speaker's lines, as their role or model is, it belongs to the name.
            is_own = with_note[name, note] == lines[name] and not has_word("private", note)
            is_usual = are_usual and (turn.note or occurs("bracketed", turn.speaker))
            is_name = is_own and (is_usual or fits("role", note))
        else:  # The head may be a note itself, as `Thought:` is.
            note = name if has_word("unheard", name) and not turn.is_posted else ""
            is_name = turn.is_marked
        label = judge(note, names, is_note=True) if note else None
        if label and (label.is_private or not (is_name or fits("everyone", turn.to))):
            return turn._replace(speaker=name).labelled(label)
        return turn if turn.is_marked or name == turn.speaker else turn._replace(speaker=name)

    return [noted(turn, *pair) for turn, pair in zip(turns, pairs, strict=True)]


def _bare_names(heads: Collection[str], players: Sequence[str]) -> set[str]:
    """The heads, and the names in them: `Bo says` and `Bo muses` show that there is a Bo."""
    bare = Counter(key(pattern(r"{bracketed}|^.* \| ").sub("", head)) for head in heads)
    split = [found.groups() for found in map(pattern("name_and_verb").fullmatch, heads) if found]
    counts = Counter(part for parts in split for part in parts)
    names = [*heads, *players, *(name for name in bare if bare[name] > 1)]
    names += [name for name, verb in split if counts[name] + counts[verb] > 2 or not verb.isalpha()]
    return {key(name) for name in names if not fits("{label}|{opener}|{private}|", name)}


def _name_and_note(head: str, known: Collection[str], is_posted: bool) -> tuple[str, str]:
    """A head in two parts, if it is another speaker's name with more before or after it."""
    name = " ".join(pattern("bracketed").sub(" ", head[:200]).split())
    note = " ".join(found[1:-1] for found in pattern("bracketed").findall(head[:200]))
    is_prefix = head.startswith(("[", "(")) and not is_posted
    if note and name and (key(name) in known or is_prefix or has_word("{unheard}|night", note)):
        return name, note
    for cut in re.finditer(r"['’]s? | ?(?=->|→)|,? |[_@/]", head[:200]):
        first, last = head[: cut.start()], head[cut.end() :]
        for name, note in ((first, last), (last, first)):
            # `Ann Lee` is a name. In a chat, so are `ann lee` and `Ann's mum`.
            is_surname = cut[0] in (" ", ", ") and note[:1].isalnum() and not note[0].islower()
            is_surname &= name.isupper() or not fits("(?-i:[A-Z]{4,})", note)
            is_name = is_posted or is_surname or cut[0] in tuple("_@/") or fits("no_note", note)
            is_note = not is_name or has_word("unheard", note) or occurs("^(?:to |->|→)", note)
            if key(name) in known and is_note and words_of(note):
                return name, re.sub(r"^[-–—|] | [-–—|]$", "", note)
    return head, ""


def asides_in(turn: Turn, names: Collection[str]) -> Iterator[tuple[str, Label | None]]:
    """The turn's text in pieces, with a label for each that not everyone may have heard.

    An aside such as `(thinks: …)` holds its own words. One such as `(whispers)` is about the words
    after it, or about those before if it comes last.
    """
    start, text = 0, turn.text
    is_to_all = turn.is_posted and fits("everyone", turn.to)
    for found in () if is_to_all else pattern("aside_in_text").finditer(text):
        inside = found["tag"] or found[0].strip('()[]{}*_|`<!->" ')
        title, colon, _ = inside.partition(":")
        label = None if key(title) in names else judge(title, names, is_note=True)
        is_marked, is_last = found["tag"] or found["hidden"], found.end() == len(text)
        has_words = is_marked or colon or occurs("pronoun", inside)
        # Speech has brackets and emphasis of its own, though seldom between its sentences.
        before = text[max(found.start() - 4, start) : found.start()].rstrip()
        is_between = not before or occurs("finished", before)
        if is_marked:
            is_aside = True
        elif found[0][0] == "(":
            is_aside = not before or (is_between and bool(colon or not occurs("speech", inside)))
        elif found[0][0] in "[{":
            is_aside = is_between or is_last or bool(has_words)
        else:
            is_aside = is_between and not (inside.isalpha() and inside[0].isupper())
        is_secret = has_word("unheard", title) and not occurs("pronoun", title)
        is_secret &= bool(is_between or is_last or colon or is_marked)
        if turn.is_posted:  # Its readers saw every word, unless the file is no real export.
            is_aside = is_aside and has_word("to", title) and words_of(title)[-1] in names
        if label and (is_aside or (is_secret and (label.is_private or not before))):
            is_plain = label.is_private and is_secret and not (turn.is_posted or found["field"])
            begin = start if is_last and not has_words else found.start()
            end = found.end() if has_words else len(text)
            yield from (
                (text[start:begin], None),
                (text[begin:end], label_of(title, bool(is_plain))),
            )
            if (start := end) == len(text):
                return
    yield text[start:], None
