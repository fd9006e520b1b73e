"""Running totals of the talk, so that a turn costs the same however long the day has been."""

import numpy as np

from multimind.game import ACCUSATIONS, Action, Report, Role, Statement, View


def claim_in(statement: Statement) -> Role | None:
    """The role that a statement claims for its speaker, if any."""
    own = (act.action.role for act in statement.acts or () if act.target == statement.speaker)
    return statement.report.role if statement.report else next(filter(None, own), None)


def stances(statement: Statement) -> dict[int, int]:
    """For each other player whom a statement takes a side on: 1 to accuse, and -1 to support."""
    return {
        target: 1 if action in ACCUSATIONS else -1
        for action, target in statement.acts or ()
        if target != statement.speaker and (action in ACCUSATIONS or action is Action.SUPPORT)
    }


class Notes:
    """What has been said, summed up. Matrices are [speaker, target]."""

    def __init__(self, view: View) -> None:
        n = len(view.players)
        self.view, self.heard = view, 0
        self.claims: list[Role | None] = [None] * n  # the latest
        self.stories: dict[int, Report] = {}  # the latest report, or else the first claim
        self.detailed: dict[int, Report] = {}  # the latest report that names other players
        self.spoken = np.zeros(n, bool)
        self.accused, self.supported = np.zeros((2, n, n), bool)  # in any act
        self.attacks, self.defences = np.zeros((2, n, n))  # how many statements had that stance
        self.last_attacked: list[list[int]] = [[] for _ in range(n)]

    def hear(self, statement: Statement) -> None:
        speaker, report = statement.speaker, statement.report
        self.spoken[speaker] = True
        if role := claim_in(statement):
            self.claims[speaker] = role
            self.stories[speaker] = report or self.stories.get(speaker, Report(role))
        if report and report.seats:
            self.detailed[speaker] = report
        for action, target in statement.acts or ():
            if target != speaker and action in ACCUSATIONS:
                self.accused[speaker, target] = True
            elif target != speaker and action is Action.SUPPORT:
                self.supported[speaker, target] = True
        attacked = []
        for target, side in stances(statement).items():
            if side > 0:
                self.attacks[speaker, target] += 1
                attacked.append(target)
            else:
                self.defences[speaker, target] += 1
        self.last_attacked[speaker] = attacked or self.last_attacked[speaker]

    @classmethod
    def after(cls, view: View, earlier: "Notes | None" = None) -> "Notes":
        """The notes on this view's talk. They go on from `earlier` if the talk does."""
        notes = earlier if earlier and view.continues(earlier.view) else cls(view)
        for statement in view.statements[notes.heard :]:
            notes.hear(statement)
        notes.view, notes.heard = view, len(view.statements)
        return notes
