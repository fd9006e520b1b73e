"""Who is meant, and which role is claimed: what the perceiver learns from labelled talk."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from multimind.perceiver.clauses import Line
from multimind.perceiver.cue import Cue, is_attack
from multimind.perceiver.scorer import Terms, hashed, score, sigmoid

_AGES = (1, 2, 3, 5, 9, 20)  # in lines
Event = tuple[str, int | None, int | None]  # what, by whom and to whom. None is anyone


@dataclass(frozen=True, eq=False)
class Targets:
    """The weights of four scorers."""

    werewolf: np.ndarray  # does a line call someone a Werewolf?
    deception: np.ndarray  # does it call someone a liar?
    meant: np.ndarray  # if so, is this the player?
    claimed: np.ndarray  # does the speaker claim this role?

    def charges(self, lines: Sequence[Terms]) -> np.ndarray:
        """[line, 2]: the chance that it calls someone a Werewolf; a liar."""
        return sigmoid(np.stack([score(self.werewolf, lines), score(self.deception, lines)], 1))

    def who(self, candidates: dict[int, Terms], n_players: int) -> np.ndarray:
        """For each seat, the chance that a line's accusation would be of that player."""
        chances = np.zeros(n_players)
        chances[list(candidates)] = sigmoid(score(self.meant, list(candidates.values())))
        return chances

    def roles(self, candidates: dict[str, Terms]) -> dict[str, float]:
        chances = sigmoid(score(self.claimed, list(candidates.values())))
        return dict(zip(candidates, chances.tolist(), strict=True))


def player_candidates(
    lines: Sequence[Line], found: Sequence[list[Cue]], n_players: int
) -> Iterator[dict[int, Terms]]:
    """For each line and each other player, all that tells whether that player is meant."""
    last: dict[Event, int] = {}  # the line at which each kind of event last happened
    for number, (line, cues) in enumerate(zip(lines, found, strict=True)):
        me, words = line.speaker, line.words.split()
        form, candidates = _form(line), {}
        for seat in range(n_players):
            if seat == me:
                continue
            events: dict[str, Event] = {
                "spoke": ("spoke", seat, None),
                "claimed": ("claimed", seat, None),
                "was named": ("named", None, seat),
                "I named": ("named", me, seat),
                "named me": ("named", seat, me),
                "was attacked": ("attacked", None, seat),
                "I attacked": ("attacked", me, seat),
                "attacked me": ("attacked", seat, me),
            }
            terms = [f"{name} {_age(number, last.get(event))}" for name, event in events.items()]
            terms += [f"about {seat == line.about}", f"answers {seat == line.answers}"]
            terms += [
                f"cue {cue.kind} {cue.role == 'werewolf'}" for cue in cues if seat in cue.seats
            ]
            candidates[seat] = hashed(
                [*terms, *(f"{form} {term}" for term in terms), *around(words, f"@{seat}")]
                + [f"{form} named {seat in line.named} of {min(len(line.named), 3)}"]
            )
        yield candidates
        last |= dict.fromkeys(_events(line, cues), number)


def role_candidates(
    lines: Sequence[Line], found: Sequence[list[Cue]]
) -> Iterator[dict[str, Terms]]:
    """For each line, the roles that it speaks of, or else that the line before did."""
    claimed: set[tuple[int, str]] = set()
    for line, cues, before in zip(lines, found, [None, *lines], strict=False):
        is_reply = "#" not in line.words and before is not None and before.speaker != line.speaker
        words = (before if is_reply and before else line).words.split()
        candidates = {}
        for role in sorted({word[1:] for word in words if re.fullmatch(r"#\w+", word)}):
            terms = [*around(words, f"#{role}"), f"again {(line.speaker, role) in claimed}", role]
            terms += [f"cue {cue.kind} {cue.role == role}" for cue in cues] or ["no cue"]
            terms += [f"word {general(word)}" for word in line.words.split()[:12]]
            candidates[role] = hashed([f"{is_reply} {term}" for term in terms] + [str(is_reply)])
        yield candidates
        claimed |= {(line.speaker, cue.role) for cue in cues if cue.kind == "claim"}


def around(words: Sequence[str], tag: str) -> Iterator[str]:
    """The one, two and three words on each side of every place where `tag` stands."""
    for place in (place for place, word in enumerate(words) if word == tag):
        before = ["^", *map(general, words[max(place - 3, 0) : place])]
        after = [*map(general, words[place + 1 : place + 4]), "$"]
        for length in (1, 2, 3):
            yield f"{' '.join(before[-length:])} _"
            yield f"_ {' '.join(after[:length])}"
        yield f"{before[-1]} _ {after[0]}"


def general(word: str) -> str:
    """Any player is @, and any role but the Werewolf is #."""
    return word[0] if word[0] in "@#" and word != "#werewolf" else word


def _form(line: Line) -> str:
    if line.named:
        return "name"
    if re.search(r"\b(?:s?he|hi[ms]|her)\b", line.words):
        return "he"
    return "you" if re.search(r"\b(?:your?|u)\b", line.words) else "nobody"


def _age(now: int, then: int | None) -> str:
    return "never" if then is None else next((str(a) for a in _AGES if now - then <= a), "long ago")


def _events(line: Line, cues: list[Cue]) -> Iterator[Event]:
    yield "spoke", line.speaker, None
    if any(cue.kind == "claim" for cue in cues):
        yield "claimed", line.speaker, None
    attacked = [seat for cue in cues if is_attack(cue) for seat in cue.seats]
    for what, seats in [("named", line.named), ("attacked", attacked)]:
        for seat in seats:
            yield what, line.speaker, seat
            yield what, None, seat
