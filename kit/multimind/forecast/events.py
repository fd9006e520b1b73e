"""From each statement to numbers: what it did to each player."""

import re
from collections.abc import Sequence
from copy import copy
from typing import NamedTuple

import numpy as np

from multimind.forecast.keywords import keyword_hits
from multimind.game import Action, GameRecord, Role, Source, Statement
from multimind.perceiver import Classifier, Reading
from multimind.perceiver.clauses import tag_words
from multimind.perceiver.names import Names
from multimind.perceiver.scorer import Terms, hashed, score, sigmoid
from multimind.perceiver.targets import around, general

SETTINGS = ("llm", "people", "llm mafia", "people mafia")
ACTS = ("called werewolf", "opposed", "urged a vote on", "supported")
MENTIONS = ("named", "spoke against", "spoke firmly against", "spoke firmly for")
DETAILS = ("gave a role", "moved", "named first", "named alone", "hinted at")
EVENTS = (*ACTS, *MENTIONS, *DETAILS)
OF_ONESELF = ("spoke", "claimed a role", "claimed Werewolf", "claimed Tanner or Minion")
_EVENT_OF = {
    Action.POINT_AS_WEREWOLF: "called werewolf",
    Action.OPPOSE: "opposed",
    Action.SUPPORT: "supported",
}


class Mentions(NamedTuple):
    speaker: int
    length: int  # of the statement, in words
    named: dict[int, Terms]  # the words about each other player, in the order of their naming


class Turn(NamedTuple):
    speaker: int
    length: int
    events: np.ndarray  # [target, EVENTS]
    of_oneself: np.ndarray  # [OF_ONESELF]


class Talk:
    """A game's public talk, read once so that it can be scored by many models."""

    def __init__(self, record: GameRecord) -> None:
        self._public = public = record.public()
        self.n_players, self.reading = len(record.players), Reading(public)
        self.setting = setting_of(record)
        self.keywords = [keyword_hits(said, record.players) for said in public.statements]
        self.today, self.earlier = self._all_mentions("")

    def by_setting(self) -> "Talk":
        """The talk for a lexicon that has a copy of each term for each of the SETTINGS."""
        twin = copy(self)
        twin.today, twin.earlier = self._all_mentions(self.setting)
        return twin

    def turns(self, classifier: Classifier, lexicon: np.ndarray) -> list[Turn]:
        """Today's statements. `lexicon` scores how hostile the words about a named player are."""
        statements, targets = self.reading.perceived(classifier).statements, classifier.targets
        turns = [self._named(mentions, lexicon) for mentions in self.today]
        for turn, statement in zip(turns, statements, strict=True):
            _add_acts(turn, statement)
        if targets:
            for line, charge in enumerate(targets.charges(self.reading.terms).sum(1)):
                hints = charge * self.reading.who(line, targets)
                turns[line].events[:, EVENTS.index("hinted at")] = hints
        return turns

    def earlier_turns(self, lexicon: np.ndarray) -> list[Turn]:
        """Of earlier days we keep only who named whom, and how."""
        return [self._named(mentions, lexicon) for mentions in self.earlier]

    def _named(self, mentions: Mentions, lexicon: np.ndarray) -> Turn:
        events, seats = np.zeros((self.n_players, len(EVENTS))), list(mentions.named)
        if seats:
            hostile = sigmoid(score(lexicon, list(mentions.named.values())))
            found = (np.ones(len(seats)), hostile, hostile**3, (1 - hostile) ** 3)
            for event, amount in zip(MENTIONS, found, strict=True):
                events[seats, EVENTS.index(event)] = amount
            events[seats[0], EVENTS.index("named first")] = 1
            events[seats, EVENTS.index("named alone")] = 1 / len(seats)
        return Turn(mentions.speaker, mentions.length, events, np.zeros(len(OF_ONESELF)))

    def _all_mentions(self, setting: str) -> tuple[list[Mentions], list[Mentions]]:
        names = Names(self._public.players)
        today = [_mentions(line.speaker, line.words, setting) for line in self.reading.lines]
        earlier = [
            _mentions(said.speaker, tag_words(names, said.text), setting)
            for said in self._public.earlier or ()
        ]
        return today, earlier


def setting_of(record: GameRecord) -> str:
    """Which of the SETTINGS a game is in."""
    who = "people" if record.source is Source.PEOPLE else "llm"
    return who if record.earlier is None else f"{who} mafia"


def _mentions(speaker: int, tagged: str, setting: str) -> Mentions:
    words = tagged.split()
    sentences = [sentence.split() for sentence in re.split(r"(?<= [.!?]) ", tagged)]
    seats = dict.fromkeys(int(seat) for seat in re.findall(r"@(\d)", tagged))
    seats.pop(speaker, None)
    named = {}
    for place, seat in enumerate(seats):
        terms = [*around(words, f"@{seat}"), *_sentence_terms(sentences, f"@{seat}")]
        terms.append(f"place {min(place, 2)} of {min(len(seats), 3)}")
        terms.append(f"times {min(words.count(f'@{seat}'), 4)}")
        named[seat] = hashed([*terms, *(f"{setting} {term}" for term in terms if setting)])
    return Mentions(speaker, len(words), named)


def _sentence_terms(sentences: Sequence[list[str]], tag: str) -> list[str]:
    """The words of each sentence with this player in it, and whether they come first there."""
    terms = []
    for sentence in (sentence for sentence in sentences if tag in sentence):
        first = next(word for word in sentence if word.startswith("@")) == tag
        terms += [f"with {first} {general(word)}" for word in sentence]
    return terms


def _add_acts(turn: Turn, statement: Statement) -> None:
    report = statement.report
    found = [(seat, _EVENT_OF.get(action, "gave a role")) for action, seat in statement.acts or ()]
    found += [(seat, "urged a vote on") for seat in statement.urges]
    found += [(seat, "moved") for seat in (report and report.seats) or ()]
    for seat, event in found:
        if seat != statement.speaker:
            turn.events[seat, EVENTS.index(event)] = 1
    role = report.role if report else None
    turn.of_oneself[:] = 1, bool(role), role is Role.WEREWOLF, role in (Role.TANNER, Role.MINION)
