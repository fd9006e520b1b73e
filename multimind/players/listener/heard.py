"""What has been said so far, and what was new in the last statement. All listeners share it."""

from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from multimind.game import Act, Report, Statement
from multimind.players.stories import is_news

MOST_CONTINUATIONS = 8


class NewStory(NamedTuple):
    story: Report
    is_change: bool  # its teller has told another
    adds_details: bool  # its teller's last story was the bare claim of this role


@dataclass(eq=False, slots=True)
class Heard:
    """The talk up to some statement. It never changes: `after` gives the next."""

    stories: dict[int, tuple[Report, ...]]
    turns: dict[int, int]
    acts: frozenset[tuple[int, Act]] = frozenset()  # about other players, each with its speaker
    new_acts: tuple[Act, ...] = ()
    new_stories: tuple[NewStory, ...] = ()
    evidence: dict[tuple, list] = field(default_factory=dict)  # for each kind of listener
    # By the statement's id. The statement is kept too, so that no other can take that id.
    _next: dict[int, tuple[Statement, "Heard"]] = field(default_factory=dict, repr=False)

    def after(self, statement: Statement) -> "Heard":
        """The talk with one more statement, worked out once for all who hear it."""
        found = self._next.get(id(statement))
        if found is None or found[0] is not statement:  # a copy has the ids of its original
            if len(self._next) >= MOST_CONTINUATIONS:
                self._next.clear()
            found = self._next[id(statement)] = statement, self._read(statement)
        return found[1]

    def _read(self, statement: Statement) -> "Heard":
        speaker, report = statement.speaker, statement.report
        claims = [report] if report else []
        acts, new_acts = self.acts, []
        for act in statement.acts or ():
            if act.target == speaker:
                if (role := act.action.role) and not (report and report.role is role):
                    claims.append(Report(role))
            elif (speaker, act) not in acts:  # saying it again is no new evidence
                acts |= {(speaker, act)}
                new_acts.append(act)
        stories, new_stories = self.stories, []
        for story in claims:
            if is_news(story, told := stories[speaker]):
                adds_details = bool(told) and told[-1] == Report(story.role)
                earlier = told[:-1] if adds_details else told
                stories = stories | {speaker: (*earlier, story)}
                new_stories.append(NewStory(story, bool(earlier), adds_details))
        turns = self.turns | {speaker: self.turns[speaker] + 1}
        return Heard(stories, turns, acts, tuple(new_acts), tuple(new_stories))


@cache
def nothing_heard(n_players: int) -> Heard:
    return Heard(dict.fromkeys(range(n_players), ()), dict.fromkeys(range(n_players), 0))
