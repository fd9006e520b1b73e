"""Lines that a person types at the table: from the tagger's tags to a statement."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from difflib import get_close_matches
from typing import NamedTuple

from multimind.game import (
    POINT_AS,
    GameRecord,
    InputError,
    Question,
    Role,
    Source,
    Statement,
    Topic,
)
from multimind.perceiver.acts import DEEDS, with_cues
from multimind.perceiver.clauses import Line, split_lines
from multimind.perceiver.cue import Cue
from multimind.perceiver.names import Names, plain
from multimind.perceiver.rules import cues
from multimind.perceiver.scope import either_or, reversals, reverse
from multimind.perceiver.tagger import OF_PLAYER, TAGS, Tagger, shipped_tagger, split_words

# By the word that the tagger is least sure of: where it gives way to the rules, and to nothing.
SURE, LOST = 0.7, 0.45
YOU = {"you", "u", "youre", "ur", "your", "ya", "yours"}
HE = {"he", "she", "hes", "shes", "him", "her", "his"}
THEY = {"they", "theyre", "them", "their", "those", "these", "both"}
EVERYONE = {"everyone", "everybody", "all", "yall", "guys", "anyone", "anybody"}
# Of the lines of a game. No transcript of speech in Lai et al.'s corpus has over 0.12.
CASUAL_SHARE = 0.25
_FULL_SENTENCE = re.compile(r"[^a-z].*[.?!…\"”\])-]", re.S)
_WHY = re.compile(r"\b(?:why|how come|how (?:do|can) (?:you|u)|what makes|evidence|proof)\b")
_OF_THE_NIGHT = re.compile(r"\b(?:rob|swap|switch|look|check|peek|story|claim|card)")


class Understood(NamedTuple):
    statement: Statement
    unsure: tuple[str, ...]  # the words that stand for a player, who could not be told


def perceive_lines(lines: Iterable[tuple[str, str]], players: Sequence[str]) -> list[Statement]:
    """The statements in some typed (speaker, text) pairs, at a table of these players."""
    talk = []
    for name, text in lines:
        if name not in players:
            raise InputError(f"{name!r} is not one of the players: {', '.join(players)}")
        talk.append((players.index(name), text))
    return [each.statement for each in understand(talk, players)]


def understand(
    talk: Sequence[tuple[int, str]], players: Sequence[str], tagger: Tagger | None = None
) -> Iterator[Understood]:
    """Each (seat, text), as the tagger reads it. The rules step in where it is lost."""
    statements = tuple(Statement(seat, None, text=text) for seat, text in talk)
    record = GameRecord("lines", Source.PEOPLE, tuple(players), statements)  # which checks them
    return understand_record(record, tagger)


def is_typed(record: GameRecord) -> bool:
    """Whether people typed this game of One Night casually, dropping capitals or full stops.

    The tagger reads such talk far better than the rules do, and transcribed speech worse.
    """
    texts = [said.text.strip() for said in record.statements if said.text]
    casual = sum(not _FULL_SENTENCE.fullmatch(text) for text in texts)
    is_one_night = record.source is Source.PEOPLE and record.earlier is None
    return is_one_night and casual > CASUAL_SHARE * len(texts)


def understand_record(record: GameRecord, tagger: Tagger | None = None) -> Iterator[Understood]:
    """Each statement of a record, as the tagger reads it. Acts that are known are kept."""
    players, talk = record.players, [(said.speaker, said.text) for said in record.statements]
    tagger, names, claimed = tagger or shipped_tagger(), Names(players), set[tuple[int, str]]()
    before: tuple[int, ...] = ()
    for said, line in zip(record.statements, split_lines(players, talk), strict=True):
        words = split_words(said.text, names, tagger.known)
        words = ["i" if word == f"@{line.speaker}" else word for word in words]
        words, reversed_seats = reversals(words, line.speaker)
        chances = tagger.chances(words)
        tags = [TAGS[number] for number in chances.argmax(1)]
        tagged = list(_Tagged(words, tags, line, before, players).cues())
        if reversed_seats:  # the rules have read the line as it stood
            found = list(reverse(tagged, reversed_seats))
        else:
            is_possible = tags.count("swapped") <= 2
            found = _settled(tagged, cues(line), chances.max(1).min() if is_possible else LOST)
        found = [cue for cue in found if not (cue.kind in DEEDS and line.speaker in cue.seats)]
        found = either_or(found, words)
        if said.acts is None:
            asks = (Question(Topic(c.role), s) for c in tagged if c.kind == "asks" for s in c.seats)
            denied = {cue.role for cue in found if cue[:2] == ("denies", (line.speaker,))}
            denies = tuple(role for role in Role if role in denied)
            said = replace(said, asks=tuple(dict.fromkeys(asks)), denies=denies)
        unsure = tuple(dict.fromkeys(cue.role for cue in found if cue.kind == "unsure"))
        yield Understood(with_cues(said, line, found, claimed), unsure)
        before = line.named


def _settled(tagged: list[Cue], ruled: list[Cue], sureness: float) -> list[Cue]:
    """The rules are the better judge of long sentences, and of what is only supposed or quoted."""
    if any(cue.kind == "unsure" for cue in tagged) and sureness > LOST:
        return tagged
    if {cue.kind for cue in ruled} - {"unsaid"}:
        return ruled if sureness < SURE or not tagged else tagged
    is_unsaid = any(cue.role in ("supposed", "reported") for cue in ruled)
    return [] if sureness < (0.98 if is_unsaid else LOST) else tagged


class _Tagged:
    """One line's words and tags. `before` are the players whom the line before it named."""

    def __init__(
        self,
        words: list[str],
        tags: list[str],
        line: Line,
        before: tuple[int, ...],
        players: Sequence[str],
    ) -> None:
        self.words, self.tags, self.me = words, tags, (line.speaker,)
        self.others = {plain(name): s for s, name in enumerate(players) if s != line.speaker}
        self.last = () if line.answers is None else (line.answers,)
        self.before = tuple(seat for seat in before if seat != line.speaker)
        self.names = [(place, int(word[1])) for place, word in enumerate(words) if word[0] == "@"]

    def cues(self) -> Iterator[Cue]:
        deed, swapped = Cue(""), list[int]()
        for place, (word, tag) in enumerate(zip(self.words, self.tags, strict=True)):
            if tag not in OF_PLAYER.split():
                yield from self._of_card(place) if word[0] == "#" else self._of_line(place)
                continue
            if not (seats := self._seats(place)) and word[0].isalpha() and word not in ("i", "me"):
                yield Cue("unsure", (), word)
            if tag == "swapped":
                swapped += seats
                yield Cue("claim", self.me, Role.TROUBLEMAKER)
            elif tag in ("robbed", "looked") and seats:
                yield (deed := Cue(tag, seats[:1]))
            elif seats and tag != "called":
                yield self._of_player(place, seats)
        if len(set(swapped)) == 2:
            yield Cue("swapped", tuple(sorted(set(swapped))))
        for card in self._cards("seen")[:1]:
            if deed.kind == "looked":
                yield Cue("role", deed.seats, card)
            elif deed.kind == "robbed":
                yield Cue("card", self.me, card)
        if (centre := self._cards("centre")) and not deed.kind:
            is_pair = len(centre) == 1 and {"two", "both", "2"} & set(self.words)
            yield Cue("looked")
            yield from (Cue("centre", (), card) for card in centre * (2 if is_pair else 1))

    def _of_player(self, place: int, seats: tuple[int, ...]) -> Cue:
        match tag := self.tags[place]:
            case "werewolf":
                return Cue("role", seats, Role.WEREWOLF)
            case "partner":
                return Cue("role", seats, Role.MASON)
            case "story" | "suspect":
                return self._question(place, () if self._is_asked_about(place) else seats, tag)
            case "role" if card := self._nearest(place, "of"):
                telling = (*POINT_AS, Role.MINION, Role.TANNER, *self._cards("claim"))
                return Cue("role", seats, card) if card in telling else Cue("support", seats)
        return Cue(tag, seats)

    def _of_card(self, place: int) -> Iterator[Cue]:
        tag, card = self.tags[place], self.words[place][1:]
        if tag in ("claim", "deny"):
            yield Cue("claim" if tag == "claim" else "denies", self.me, card)
        elif tag == "woke":
            yield from (Cue("woke"), Cue("card", self.me, card))

    def _of_line(self, place: int) -> Iterator[Cue]:
        whom, _, what = self.tags[place].rpartition("-")
        seats = self.last if whom == "last" else tuple(self.others.values())
        if whom and what in list(Topic):
            is_to_all = whom == "all" and (EVERYONE & {*self.words} or not YOU & {*self.words})
            yield self._question(
                place, seats if is_to_all else self._addressed(place) or seats, what
            )
        elif whom and seats:
            yield Cue(what, seats)
        elif self.words[place : place + 2] == ["why", "should"] and YOU & {*self.words[place:]}:
            yield Cue("asks", self._addressed(place) or self.last, Topic.REASON)
        elif what == "deny":
            yield Cue("denies", self.me, Role.WEREWOLF)
        elif what == "same":
            yield from (Cue("woke"), Cue("card", self.me, Role.INSOMNIAC))
        elif what == "echo" and (card := self._nearest(place, "none")):
            yield Cue("claim", self.me, card)

    def _question(self, place: int, seats: tuple[int, ...], topic: str) -> Cue:
        """The tagger has no tag for "why", so the sentence's own words tell."""
        before, after = (" ".join(part) for part in (self.words[:place], self.words[place:]))
        sentence = f"{re.split('[.?]', before)[-1]} {re.split('[.?]', after)[0]}"
        asks_why = _WHY.search(sentence) and not _OF_THE_NIGHT.search(sentence)
        return Cue("asks", seats, Topic.REASON if asks_why else topic)

    def _addressed(self, place: int) -> tuple[int, ...]:
        """The player who was last spoken to by name before this word, if any."""
        spoken_to = ("called", "story", "suspect")
        return tuple(s for p, s in self.names if p < place and self.tags[p] in spoken_to)[-1:]

    def _is_asked_about(self, place: int) -> bool:
        """As Bo is, in "Ann, why do you trust Bo?"."""
        is_object = place > 1 and self.words[place - 2] in YOU and self.words[place - 1].isalpha()
        return is_object and bool(self._addressed(place))

    def _seats(self, place: int) -> tuple[int, ...]:
        """Whom a word stands for. It is nobody if there is more than one answer."""
        word = self.words[place]
        earlier = tuple(dict.fromkeys(s for p, s in self.names if p < place and p > place - 30))
        if word[0] == "@":
            return (int(word[1]),)
        if word in YOU and self.words[place + 1 : place + 2] != ["two"]:
            near = [(abs(p - place), s) for p, s in self.names if self.tags[p] == "called"]
            return (min(near)[1],) if near else self.last
        if word in HE:
            meant = earlier or self.before or self.last
            return meant if len(meant) == 1 else ()
        if word in THEY | YOU:
            meant = earlier or self.before
            return meant if len(meant) == 2 or word.startswith("they") and len(meant) == 1 else ()
        close = get_close_matches(word[:30], self.others, 2, 0.85)
        return (self.others[close[0]],) if len(close) == 1 else ()

    def _cards(self, tag: str) -> list[str]:
        pairs = zip(self.words, self.tags, strict=True)
        return [word[1:] for word, its in pairs if word[0] == "#" and its == tag]

    def _nearest(self, place: int, tag: str) -> str:
        around = range(max(place - 12, 0), min(place + 12, len(self.words)))
        cards = [p for p in around if self.words[p][0] == "#" and self.tags[p] == tag]
        return self.words[min(cards, key=lambda p: abs(p - place - 1.5))][1:] if cards else ""
