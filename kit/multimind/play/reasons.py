"""A piece of evidence, as the sentence that a speaker gives for its reason.

Each says only what the talk shows, in the past tense, so that it stays true.
"""

from collections.abc import Iterator

from multimind.game import ACCUSATIONS, Act, Action, Report, Role
from multimind.play.evidence import Grounds
from multimind.play.heard import Heard, story_in
from multimind.play.words import a_card, last_seen, listed, night_words
from multimind.players.signs import guilty
from multimind.players.stories import cards_in


def reason(grounds: Grounds, act: Act, you: int | None = None) -> str:
    """Why it takes this side, or "" if it has no evidence. It may be spoken to the seat `you`.

    To oppose a story that rules out its own, it needs no more reason than that.
    """
    case, piece = _Case(grounds.heard, act, you), grounds.strongest(act)
    clash = next(case.clashes(act.target, [case.me]), "") if case.against else ""
    if piece is None or (clash and act.action is Action.OPPOSE):
        words = clash
    elif piece.seat == case.me:
        is_told = case.stories.get(case.me) == piece.what
        words = case.night(case.me) if is_told else "I have my reasons"
    elif isinstance(piece.what, Act):
        words = case.of_act(piece.seat, piece.what)
    elif piece.what is None:
        silence = f"{case.who(piece.seat)} let a turn pass without claiming a card"
        words = silence if piece.seat == act.target else case.bearing(silence, piece.seat)
    else:
        words = case.of_story(piece.seat, piece.what, grounds.shifts[piece][piece.seat] > 0)
    return words and f"{'Y' + words[1:] if words.startswith(('you ', 'you,', 'your ')) else words}."


def _and(first: str, second: str) -> str:
    return f"{first}. And {second}" if "," in first + second else f"{first}, and {second}"


class _Case:
    """The case for or against one `target`, in the speaker's words."""

    def __init__(self, heard: Heard, act: Act, you: int | None) -> None:
        self.heard, self.stories, self.me, self.you = heard, heard.stories, heard.view.seat, you
        pronouns = {self.me: "me", you: "you"}
        self.names = [pronouns.get(seat, name) for seat, name in enumerate(heard.view.players)]
        self.target, self.name = act.target, self.names[act.target]
        self.against, self.deck = act.action in ACCUSATIONS, heard.view.deck

    def who(self, seat: int) -> str:
        return "I" if seat == self.me else self.names[seat]

    def whose(self, seat: int) -> str:
        return {self.me: "my", self.you: "your"}.get(seat, f"{self.names[seat]}'s")

    def claimed(self, seat: int, role: Role) -> str:
        return (
            f"{self.who(seat)} {'was dealt' if seat == self.me else 'claimed to be'} {a_card(role)}"
        )

    def night(self, seat: int, story: Report | None = None) -> str:
        story = story or self.stories[seat]
        deed = night_words(story, self.names)
        deed += f" as {a_card(story.role)}" if story.role in (Role.WEREWOLF, Role.MASON) else ""
        they = "you" if seat == self.you else "they"
        return f"I {deed}" if seat == self.me else f"{self.who(seat)} said {they} {deed}"

    def of_act(self, seat: int, act: Act) -> str:
        is_attack = act.action in ACCUSATIONS
        deed = f"{self.who(seat)} {'accused' if is_attack else 'backed'} {self.names[act.target]}"
        if seat == self.target:
            return f"{deed}, and that {'looked bad' if self.against else 'seemed honest'} to me"
        if act.target != self.target:
            return f"{deed}, and that counts {'against' if self.against else 'for'} {self.name}"
        if is_attack == self.against:
            return f"{deed} as well"
        return f"{deed}, {'as a partner would' if self.against else 'which may be a smear'}"

    def of_story(self, seat: int, story: Report, harms_teller: bool) -> str:
        claim = f"{self.whose(seat)} claim to be {a_card(story.role)}"
        flaw, theirs = next(self._flaws(seat, story), ""), self.stories.get(self.target)
        is_friend = self.heard.accuses(self.me, seat) is False
        crowd = self._crowd(story.role) if theirs and theirs.role is story.role else ""
        if seat == self.target and self.against:
            return flaw or crowd or f"{claim} did not convince me"
        if seat == self.target:
            return next(self._merits(seat, story), f"{claim} rang true to me")
        if self.target in (story.seats or ()):
            others = [s for s in story.seats or () if s not in (self.target, self.me)]
            flaws = [each for s in others for each in self._flaws(s, self.stories.get(s))]
            deed = self.night(seat, story)
            return _and(deed, flaws[0]) if flaws and self.against else deed
        if self.against and (clash := next(self.clashes(self.target, [seat], story), crowd)):
            return clash
        if flaw and (guilty(story) or (harms_teller and not is_friend)):
            return self.bearing(flaw, seat)
        if not self.against and story.seats == () and Role.WEREWOLF in story.seen:
            return self.night(seat, story)
        if self.against and not harms_teller and is_friend:
            return f"{claim} rang true, which leaves fewer suspects"
        if self.against and not harms_teller:
            return f"If {claim} is true, that points to {self.name}"
        return f"{claim} made me suspect {self.name} {'more' if self.against else 'less'}"

    def bearing(self, doubt: str, seat: int) -> str:
        """A doubt of one player bears on another through a swap, or since Werewolves are few."""
        tellers = [teller for teller, other in self.heard.swaps(seat) if other == self.target]
        if self.against and tellers:
            return _and(doubt, self.night(tellers[0]))
        return _and(doubt, f"that counts {'against' if self.against else 'for'} {self.name}")

    def clashes(self, seat: int, others: list[int], story: Report | None = None) -> Iterator[str]:
        """How a seat's story rules out each of the others'. `story` stands in for their latest."""
        for other in others:
            ours, theirs = self.stories.get(seat), story or self.stories.get(other)
            if not (ours and theirs and seat in self.heard.rivals(other, theirs)):
                continue
            if ours.role not in self.deck:
                yield f"{self.claimed(seat, ours.role)}, and the deck has none"
            elif ours.role is theirs.role and self.deck.count(ours.role) == 1:
                both = f"{self.who(seat)} and {self.who(other)} both claimed to be"
                yield f"{both} {a_card(ours.role)}, and there is only one"
            elif self._rules_out((other, theirs), seat, ours.role):
                yield f"{self.claimed(seat, ours.role)}, but {self.night(other, theirs)}"
            elif self._rules_out((seat, ours), other, theirs.role):
                yield f"{self.night(seat)}, but {self.claimed(other, theirs.role)}"
            elif theirs.role in self.deck:
                yield f"{self.whose(seat)} story and {self.whose(other)} story cannot both be true"

    def _rules_out(self, story: tuple[int, Report], seat: int, role: Role) -> bool:
        """Whether the story has another card at that seat, or all of those cards elsewhere."""
        at_seats, centre = cards_in(story)
        elsewhere = [card for place, card in at_seats.items() if place != seat].count(role)
        return (
            at_seats.get(seat, role) is not role
            or elsewhere + centre[role] >= self.deck.count(role) > 0
        )

    def _flaws(self, seat: int, story: Report | None) -> Iterator[str]:
        if story and guilty(story):
            yield f"{self.who(seat)} owned up to holding {a_card(last_seen(story))}"
        if story and story == self.stories[seat]:
            yield from self.clashes(seat, [self.me, *(s for s in self.stories if s != seat)])
        told = (story_in(said) for said in self.heard.view.statements if said.speaker == seat)
        if story and (first := next(filter(None, told)).role) is not self.stories[seat].role:
            yield f"{self.claimed(seat, first)}, and later {a_card(self.stories[seat].role)}"

    def _crowd(self, role: Role) -> str:
        seats = [seat for seat, story in self.stories.items() if story.role is role]
        if len(seats) <= max(copies := self.deck.count(role), 2):
            return ""
        names = listed(map(self.who, sorted(seats, key=lambda seat: seat == self.me)))
        return f"{names} all claimed to be {a_card(role)}, and the deck has {copies}"

    def _merits(self, seat: int, story: Report) -> Iterator[str]:
        for other, card in cards_in((seat, story))[0].items():
            if other != seat and other in self.stories and self.stories[other].role is card:
                yield f"{self.night(seat, story)}, and {self.claimed(other, card)}"
        claims = (story_in(said) for said in self.heard.view.statements if said.speaker != seat)
        if not guilty(story) and story.role not in {claim.role for claim in claims if claim}:
            yield f"{self.claimed(seat, story.role)}, and nobody else had"
