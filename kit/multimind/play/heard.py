"""What one seat has heard so far: the stories, the sides taken, and what it still has to answer."""

from collections.abc import Sequence

from multimind.game import ACCUSATIONS, Act, Action, Report, Role, Statement, Topic, View
from multimind.players.notes import claim_in
from multimind.players.stories import cards_in, conflict, is_news, story_acts

HARSHEST_FIRST = {Action.POINT_AS_WEREWOLF: 0, Action.OPPOSE: 1}


class Heard:
    def __init__(self, view: View) -> None:
        self.view, talk = view, view.statements
        told = {seat: story_of(seat, talk) for seat in range(len(view.players))}
        self.stories = {seat: story for seat, story in told.items() if story}
        # For a speaker and a target: the latest side taken, and the number of its statement.
        self.sides = {
            (said.speaker, act.target): (act, number)
            for number, said in enumerate(talk)
            for act in reversed(sides_in(said))
        }
        self.own = [number for number, said in enumerate(talk) if said.speaker == view.seat]
        self.answered = self.own[-1] + 1 if self.own else 0  # statements, up to its last turn

    def questions(self, topic: Topic) -> list[Statement]:
        """The statements since its last turn that ask it this."""
        news = self.view.statements[self.answered :]
        return [said for said in news if (topic, self.view.seat) in said.asks]

    def accusers(self, person: int) -> list[int]:
        """Who has accused it since its last turn. Only the person is answered a second time."""
        charges = [
            (number, said.speaker)
            for number, said in enumerate(self.view.statements)
            if self.view.seat in accused_in(said)
        ]
        old = {seat for number, seat in charges if number < self.answered and seat != person}
        return [seat for number, seat in charges if number >= self.answered and seat not in old]

    def accuses(self, speaker: int, target: int) -> bool | None:
        """Whether the speaker's latest word on the target was against them, if there was one."""
        side = self.sides.get((speaker, target))
        return side and side[0].action in ACCUSATIONS

    def rivals(self, seat: int, story: Report | None) -> list[int]:
        """The players whose stories cannot be true with this story of this seat's."""
        others = (theirs for theirs in self.stories.items() if theirs[0] != seat)
        return [
            each[0] for each in others if story and conflict((seat, story), each, self.view.deck)
        ]

    def swaps(self, seat: int) -> list[tuple[int, int]]:
        """Who says that they moved this seat's card, and to whom. The last to move it is first."""
        return [
            (teller, pair[pair[0] == seat])
            for role in (Role.TROUBLEMAKER, Role.ROBBER)
            for teller, story in self.stories.items()
            if story.role is role
            and seat in (pair := (*(story.seats or ()), teller)[:2])
            and len(story.seats or ()) == 1 + (role is Role.TROUBLEMAKER)
        ]

    def is_cleared(self, target: int, story: Report | None) -> bool:
        """Whether this story of its own leaves the target innocent, and nobody claims a swap."""
        seen = cards_in((self.view.seat, story))[0] if story else {}
        if (
            not story
            or target not in seen
            or any(t != self.view.seat for t, _ in self.swaps(target))
        ):
            return False
        return story.role is Role.ROBBER or seen[target] is not Role.WEREWOLF

    def promise(self) -> tuple[int, int] | None:
        """The player whom it last said it would vote for, and the number of that statement."""
        talk = self.view.statements
        return next(((talk[n].urges[0], n) for n in reversed(self.own) if talk[n].urges), None)


def story_in(said: Statement) -> Report | None:
    role = claim_in(said)
    return said.report or (Report(role) if role else None)


def story_of(seat: int, talk: Sequence[Statement]) -> Report | None:
    """A player's latest story. To name the card again does not take its details back."""
    story = None
    for report in (story_in(said) for said in talk if said.speaker == seat):
        if report and (not story or is_news(report, [story])):
            story = report
    return story


def sides_in(said: Statement) -> list[Act]:
    """Its acts about others, the harshest first. Of a story's, only a Seer's Werewolf is a side."""
    told = story_acts(said.report, said.speaker) if said.report else []
    if said.report and said.report.role is Role.SEER:
        told = [act for act in told if act.action not in ACCUSATIONS]
    acts = (act for act in said.acts or () if act.target != said.speaker and act not in told)
    return sorted(acts, key=lambda act: HARSHEST_FIRST.get(act.action, 2))


def accused_in(said: Statement) -> list[int]:
    return list(dict.fromkeys(seat for action, seat in sides_in(said) if action in ACCUSATIONS))
